//! Flags that several commands share.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgMatches, Args};

use super::{output, terminal};
use crate::agent::Stray;
use crate::error::Result;
use crate::settings::Settings;
use crate::skill::{Roster, Selection};
use crate::text::show_path;

#[derive(Args, Clone, Debug)]
pub struct RosterArgs {
    /// A skill, a folder of skills, a plugin, a marketplace or a repository [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Test only this skill; the others stay installed and compete with it (repeatable)
    #[arg(long = "skill", value_name = "NAME")]
    pub skills: Vec<String>,
    /// Keep only this plugin of a marketplace (repeatable)
    #[arg(long = "plugin", value_name = "NAME")]
    pub plugins: Vec<String>,
    /// Install a single skill alone, without the skills in the folders next to it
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

    /// As they would be typed, with the flags that name further files.
    pub fn words(&self, files: &[(&str, &[PathBuf])]) -> Vec<String> {
        let mut words: Vec<_> = self.paths.iter().map(|path| show_path(path)).collect();
        for (flag, names) in [("--skill", &self.skills), ("--plugin", &self.plugins)] {
            words.extend(names.iter().flat_map(|name| [flag.into(), name.clone()]));
        }
        words.extend(self.isolated.then(|| "--isolated".into()));
        for &(flag, paths) in files {
            words.extend(paths.iter().flat_map(|path| [flag.into(), show_path(path)]));
        }
        words
    }

    /// Finds at least one skill, and prints the roster's notices. Its `errors` are the caller's.
    pub fn roster(&self) -> Result<Roster> {
        let roster = Stray::require_skills(Roster::discover(&self.selection())?)?;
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

/// Makes the absolute paths to skills and suites relative, if they are under the working folder, so
/// that all paths in the report are. Returns whether that changed any of the command line's `words`.
///
/// It is too late to do this when printing: by then paths are inside sentences and commands, next to
/// prompts and transcripts that must stay as they are.
pub fn shorten_paths(words: &mut [OsString], matches: &ArgMatches) -> bool {
    const IDS: [&str; 7] =
        ["paths", "path", "suite", "install_set", "plugin_dir", "skills_dir", "root"];
    let (Some((_, flags)), Ok(here)) = (matches.subcommand(), env::current_dir()) else {
        return false;
    };
    // With --cwd, the user stands somewhere else.
    if output::writes_json(flags) || flags.try_contains_id("cwd").unwrap_or(false) {
        return false;
    }
    let mut has_changed = false;
    for given in IDS.iter().filter_map(|id| flags.try_get_raw(id).ok().flatten()).flatten() {
        let Ok(rest) = Path::new(given).strip_prefix(&here) else { continue };
        // A prompt may be spelled like the path, and comes before it.
        if let Some(word) = words.iter_mut().rfind(|word| *word == given) {
            let is_plain =
                rest.to_str().is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            *word = if is_plain { rest.into() } else { Path::new(".").join(rest).into() };
            has_changed = true;
        }
    }
    has_changed
}

/// Parses a time in seconds, such as `60` or `0.5`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}
