//! `skillcue completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use super::exit::Exit;
use super::terminal;
use crate::error::Result;

#[derive(Args)]
#[command(after_help = "For fish, write it to ~/.config/fish/completions/skillcue.fish.")]
pub struct CompletionsArgs {
    /// The shell that will load the script
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut program: Command) -> Result<Exit> {
        // The generator panics on a closed pipe, so it writes to memory.
        let (name, mut script) = (program.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        terminal::print_stream(|out| out.write_all(&script))?;
        Ok(Exit::Passed)
    }
}
