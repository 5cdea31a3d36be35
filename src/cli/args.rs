//! Flags that several commands share.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::terminal;
use crate::error::Result;
use crate::files::{stream_atomic, write_atomic};
use crate::report::{Parts, console, json};
use crate::settings::Settings;
use crate::skill::{Roster, Selection};

#[derive(Args, Clone, Debug)]
pub struct RosterArgs {
    /// A SKILL.md, a skill, a folder of skills, a plugin, a marketplace or a repository [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Test only this skill, and keep the rest as rivals (repeatable)
    #[arg(long = "skill", value_name = "NAME")]
    pub skills: Vec<String>,
    /// Keep only this plugin of a marketplace (repeatable)
    #[arg(long = "plugin", value_name = "NAME")]
    pub plugins: Vec<String>,
    /// Leave out the folders beside a single skill, which otherwise join as rivals
    #[arg(long)]
    pub isolated: bool,
}

impl RosterArgs {
    pub fn selection(&self) -> Selection {
        Selection {
            paths: self.paths.clone(),
            skills: self.skills.clone(),
            plugins: self.plugins.clone(),
            isolated: self.isolated,
        }
    }

    /// Finds at least one skill, and prints the roster's notices. Its `errors` are the caller's.
    pub fn roster(&self) -> Result<Roster> {
        let roster = Roster::discover(&self.selection())?.require_skills()?;
        terminal::notes(&roster.notices, false);
        Ok(roster)
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings::find(self.first_path())?)
    }

    /// Where the settings and the state folder are looked for.
    pub fn first_path(&self) -> &Path {
        self.paths.first().map_or(Path::new("."), PathBuf::as_path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Console,
    Json,
    Junit,
    Markdown,
    Html,
    Sarif,
    Github,
}

/// Sets of formats, for [`OutputArgs`].
pub mod formats {
    use super::Format;

    pub const fn of(formats: &[Format]) -> u8 {
        match formats {
            [] => 0,
            [first, rest @ ..] => 1 << *first as u8 | of(rest),
        }
    }

    pub const ALL: u8 = u8::MAX;
    pub const CONSOLE_AND_JSON: u8 = of(&[Format::Console, Format::Json]);
}

/// `-f` and `-o` for a command that offers the set `FORMATS`.
#[derive(Args, Clone, Debug)]
pub struct OutputArgs<const FORMATS: u8> {
    /// The report's format [default: by the --output file's extension, else console]
    #[arg(short, long, value_parser = format_parser(FORMATS))]
    format: Option<Format>,
    /// Write the report to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn format_parser(offered: u8) -> impl TypedValueParser<Value = Format> {
    let formats = Format::value_variants()
        .iter()
        .filter(move |&&format| offered & formats::of(&[format]) != 0);
    PossibleValuesParser::new(formats.filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, true))
}

impl<const FORMATS: u8> OutputArgs<FORMATS> {
    pub fn format(&self) -> Format {
        let by_extension = || match self.output.as_ref()?.extension()?.to_str()? {
            "json" => Some(Format::Json),
            "xml" => Some(Format::Junit),
            "md" => Some(Format::Markdown),
            "html" | "htm" => Some(Format::Html),
            "sarif" => Some(Format::Sarif),
            _ => None,
        };
        let offered = |format: &Format| FORMATS & formats::of(&[*format]) != 0;
        self.format.or_else(|| by_extension().filter(offered)).unwrap_or(Format::Console)
    }

    pub fn goes_to_file(&self) -> bool {
        self.output.is_some()
    }

    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Sends a report that has every format.
    pub fn emit_any(
        &self,
        report: &impl serde::Serialize,
        parts: &Parts,
        console: impl FnOnce() -> String,
    ) -> Result<()> {
        self.emit(&match self.format() {
            Format::Json => return self.emit_json(report),
            Format::Console => console(),
            Format::Junit => parts.junit(),
            Format::Markdown => parts.markdown(),
            Format::Html => parts.html(),
            Format::Sarif => parts.sarif(),
            Format::Github => parts.github(),
        })
    }

    /// Sends a report that was rendered in [`Self::format`] where the user asked.
    pub fn emit(&self, rendered: &str) -> Result<()> {
        match (&self.output, self.format()) {
            (None, Format::Console) => terminal::print_styled(rendered),
            (None, _) => terminal::print_plain(rendered),
            (Some(file), Format::Console) => {
                write_atomic(file, anstream::adapter::strip_str(rendered).to_string().as_bytes())
            }
            (Some(file), _) => write_atomic(file, rendered.as_bytes()),
        }
    }

    /// Sends a report as JSON while it is being written, as it may run to many megabytes.
    pub fn emit_json(&self, report: &impl serde::Serialize) -> Result<()> {
        match &self.output {
            Some(file) => stream_atomic(file, |out| json::write(report, out)),
            None => terminal::print_stream(|out| json::write(report, out)),
        }
    }

    /// Sends a unified diff: coloured to a terminal, and elsewhere byte for byte, for `patch`.
    pub fn emit_diff(&self, diff: &str) -> Result<()> {
        match &self.output {
            Some(file) => write_atomic(file, diff.as_bytes()),
            None if io::stdout().is_terminal() => terminal::print_styled(&console::diff(diff)),
            None => terminal::print_plain(diff),
        }
    }
}

/// Parses a time in seconds, such as `60` or `0.5`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}
