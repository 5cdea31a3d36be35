//! `skillcue man`.

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_mangen::Man;

use super::exit::Exit;
use super::terminal;
use crate::error::{Error, Result};
use crate::files::stream_atomic;
use crate::text::{count, did_you_mean, show_path};

const DESCRIPTION: &str = "\
skillcue answers four questions about an Agent Skill. Does it load in each agent (check)? Does it \
fire on the prompts that it should, and only on those (trigger)? Does it help the agent's work \
(eval)? And is it used in your own sessions (usage)?

Start with `skillcue test` in any repository of skills. It needs no settings, and costs nothing.";

const EXIT_STATUS: &str = "\
.SH \"EXIT STATUS\"
.TP
0
Nothing failed. Offline hints fail a run only if you ask for that.
.TP
1
A check, a case or a gate failed, or a skill regressed against the baseline.
.TP
2
Bad usage, a refused run, nothing to test, or input that could not be read.
.TP
3
The run was cut short, or a case could not be measured.
";

const FILES: &str = "\
.SH FILES
.TP
.I skillcue.toml
Settings: the nearest one, up to the git root. Flags override it.
.TP
.I SKILL/evals/triggers.yaml
A skill's suite of prompts. Other tools' suites are read where they are.
.TP
.I .skillcue/
Stored trials and their traces, at the git root. Only live runs write here.
";

#[derive(Args)]
pub struct ManArgs {
    /// The command whose page is printed [default: skillcue's own]
    command: Option<String>,
    /// Write every page into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    dir: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self, program: Command) -> Result<Exit> {
        let mut program = program.disable_help_subcommand(true).long_about(DESCRIPTION);
        // Gives each command its full name, such as `skillcue-check`.
        program.build();
        let commands = || program.get_subcommands().filter(|command| !command.is_hide_set());
        if let Some(dir) = &self.dir {
            let pages: Vec<_> = iter::once(&program).chain(commands()).collect();
            for &command in &pages {
                let file = dir.join(Man::new(command.clone()).get_filename());
                stream_atomic(&file, |out| write_page(command, out))?;
            }
            terminal::note(format!("wrote {} to {}", count(pages.len(), "page"), show_path(dir)));
            return Ok(Exit::Passed);
        }
        let command = match &self.command {
            None => &program,
            Some(name) => program.find_subcommand(name).ok_or_else(|| {
                let help = did_you_mean(name, commands().map(Command::get_name));
                Error::usage(format!("there is no command `{name}`"), help)
            })?,
        };
        terminal::print_stream(|out| write_page(command, out))?;
        Ok(Exit::Passed)
    }
}

fn write_page(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let source = concat!("skillcue ", env!("CARGO_PKG_VERSION"));
    // An empty date would be left out of the title line, and the source would be read in its place.
    Man::new(command.clone()).date("\"\"").source(source).render(out)?;
    if command.has_subcommands() {
        write!(out, "{EXIT_STATUS}{FILES}")
    } else {
        writeln!(out, ".SH \"SEE ALSO\"\n.BR skillcue (1)")
    }
}
