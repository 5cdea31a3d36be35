//! `--format` and `--output`: where a report goes, and in what form.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum, arg, value_parser};

use super::exit::Exit;
use super::terminal;
use crate::error::{Error, Result};
use crate::files::{check_writable, name_output, read_text, stream_atomic, write_atomic};
use crate::report::{Format, Rendered, Report, console, plan, render};
use crate::text::{MIB, show_path};

/// Sets of formats, a bit for each.
pub const CONSOLE_AND_JSON: u8 = 1 << Format::Console as u8 | 1 << Format::Json as u8;
pub const WITH_MARKDOWN: u8 = CONSOLE_AND_JSON | 1 << Format::Markdown as u8;
pub const ALL_FORMATS: u8 = u8::MAX;

/// For a command that offers the set `FORMATS`. `--format` takes no other.
#[derive(Clone, Debug)]
pub struct OutputArgs<const FORMATS: u8> {
    format: Format,
    /// False where the format was only taken from the file's name.
    is_named: bool,
    file: Option<PathBuf>,
}

impl<const FORMATS: u8> Args for OutputArgs<FORMATS> {
    fn augment_args(command: Command) -> Command {
        let names = Self::offered().filter_map(|format| format.to_possible_value());
        let parser = PossibleValuesParser::new(names).try_map(|name| Format::from_str(&name, true));
        let format =
            "The report's format [default: by the --output file's extension, else console]";
        let file = "Write the report to this file, not to standard output";
        command
            .arg(arg!(-f --format <FORMAT>).help(format).value_parser(parser))
            .arg(arg!(-o --output <FILE>).help(file).value_parser(value_parser!(PathBuf)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const FORMATS: u8> FromArgMatches for OutputArgs<FORMATS> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let file: Option<PathBuf> = matches.get_one("output").cloned();
        let named: Option<Format> = matches.get_one("format").copied();
        let format = named.or_else(|| Format::of_file(file.as_ref()?)).unwrap_or(Format::Console);
        Ok(Self { format, is_named: named.is_some(), file })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl<const FORMATS: u8> OutputArgs<FORMATS> {
    fn offered() -> impl Iterator<Item = Format> {
        Format::value_variants().iter().copied().filter(|&format| FORMATS & 1 << format as u8 != 0)
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn goes_to_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// For a report that has no verdict, or that holds its own.
    pub fn emit(&self, report: &dyn Report, verbose: bool) -> Result<()> {
        self.conclude(report, verbose, Exit::Passed).map(drop)
    }

    /// Emits a report that flags and settings have judged, so that it says what `exit` says.
    pub fn conclude(&self, report: &dyn Report, verbose: bool, exit: Exit) -> Result<Exit> {
        match render(report, self.format, verbose, exit) {
            Some(rendered) => send(rendered, self.file())?,
            None if self.is_named => return Err(refusal(report, self.format)),
            None => {
                terminal::warning(format!(
                    "writing console text, as {}",
                    unsuited(report, self.format)
                ));
                emit(report, Format::Console, verbose, self.file())?;
            }
        }
        self.tell_outcome(report);
        Ok(exit)
    }

    /// A report that goes to a file still leaves its outcome on the screen.
    pub fn tell_outcome(&self, report: &dyn Report) {
        if self.goes_to_file() {
            terminal::aside(&(report.summary() + "\n"));
        }
    }

    /// Sends text that is already in [`Self::format`], and is no report.
    pub fn emit_text(&self, text: String) -> Result<()> {
        send(Rendered::Styled(text), self.file())
    }

    /// What [`Self::save_dry_run`] does not save is printed.
    pub fn emit_dry_run(&self, report: &dyn Report, verbose: bool) -> Result<()> {
        if !self.goes_to_file() {
            return self.emit(report, verbose);
        }
        if !self.save_dry_run(report, verbose)? {
            return self.print(report, verbose);
        }
        self.tell_outcome(report);
        Ok(())
    }

    /// Never replaces a report, which may have been paid for. Returns whether it wrote the file.
    pub fn save_dry_run(&self, report: &dyn Report, verbose: bool) -> Result<bool> {
        let Some(file) = self.file() else { return Ok(false) };
        let why_not = match render(report, self.format, verbose, Exit::Passed) {
            None => format!("a plan has no {} form", self.format.name()),
            Some(_) if holds_results(file) => "a dry run replaces only an earlier dry run".into(),
            Some(rendered) => return send(rendered, Some(file)).map(|()| true),
        };
        terminal::note(format!("{} was not written: {why_not}", show_path(file)));
        Ok(false)
    }

    /// Prints a report whatever `--output` says: as JSON if that was asked for, else for a person.
    pub fn print(&self, report: &dyn Report, verbose: bool) -> Result<()> {
        let format = if self.format == Format::Json { Format::Json } else { Format::Console };
        emit(report, format, verbose, None)
    }

    /// Sends a unified diff: coloured to a terminal, and elsewhere byte for byte, for `patch`.
    pub fn emit_diff(&self, diff: &str) -> Result<()> {
        match &self.file {
            Some(file) => write_atomic(file, diff.as_bytes()),
            None if io::stdout().is_terminal() => terminal::print_styled(&console::diff(diff)),
            None => terminal::print_plain(diff),
        }
    }
}

/// Makes sure that each file which the command is to write can be, before any work is paid for.
pub fn prepare(matches: &ArgMatches) -> Result<()> {
    let Some((_, flags)) = matches.subcommand() else { return Ok(()) };
    let given = |id| flags.try_get_one::<PathBuf>(id).ok().flatten();
    given("state_dir").inspect(|folder| name_output(folder));
    ["output", "out"].into_iter().filter_map(given).try_for_each(|file| {
        name_output(file);
        check_writable(file)
    })
}

/// Writes a report to `file`, or else to standard output, in a format that gives no verdict.
pub fn emit(report: &dyn Report, format: Format, verbose: bool, file: Option<&Path>) -> Result<()> {
    let rendered = render(report, format, verbose, Exit::Passed);
    send(rendered.ok_or_else(|| refusal(report, format))?, file)
}

fn refusal(report: &dyn Report, format: Format) -> Error {
    Error::usage(unsuited(report, format), "name one with --format")
}

fn send(rendered: Rendered, file: Option<&Path>) -> Result<()> {
    let Some(file) = file else {
        return match rendered {
            Rendered::Styled(text) => terminal::print_styled(&text),
            Rendered::Exact(fill) => terminal::print_stream(fill),
        };
    };
    match rendered {
        Rendered::Styled(text) => {
            write_atomic(file, anstream::adapter::strip_str(&text).to_string().as_bytes())?;
        }
        Rendered::Exact(fill) => stream_atomic(file, fill)?,
    }
    terminal::note(format!("wrote {}", show_path(file)));
    Ok(())
}

/// Whether the command that was parsed writes JSON, whose paths stay as they were typed.
pub fn writes_json(flags: &ArgMatches) -> bool {
    let given = |id| flags.try_get_one::<PathBuf>(id).ok().flatten();
    let named = flags.try_get_one::<Format>("format").ok().flatten().copied();
    named.or_else(|| Format::of_file(given("output")?)) == Some(Format::Json)
        || given("json_output").is_some()
}

fn unsuited(report: &dyn Report, format: Format) -> String {
    let all = Format::value_variants().iter().copied();
    let suited = all.filter(|&format| render(report, format, false, Exit::Passed).is_some());
    let suited: Vec<_> = suited.map(Format::name).collect();
    format!("this report has no {} form; its formats are {}", format.name(), suited.join(", "))
}

/// A file that cannot be read is taken to hold some. A device or an empty file holds none.
fn holds_results(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
        && !read_text(file, 1024 * MIB).is_ok_and(|saved| plan::is_dry_run(&saved.text))
}
