//! `skillcue.toml`.
//!
//! A cloned repository is not trusted, so no setting here may spend money, pick a program or an
//! endpoint, or approve a tool. Those come from flags and the environment only.

mod check;
mod explain;
mod globs;
mod routes;
mod suites;
mod trigger;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

pub use check::{CheckSettings, Grade, Grades, Profile};
pub use globs::PathGlobs;
pub use routes::{RoutesSettings, Scorer};
pub use suites::{DefaultLabel, SuiteSettings};
pub use trigger::TriggerSettings;

use crate::files::read_text;
use crate::text::{InputError, MIB, Position, did_you_mean};

const FILE_NAME: &str = "skillcue.toml";
const VERSION: u32 = 1;

/// The settings of a skills repository. A flag overrides its setting.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this file's format.
    #[schemars(range(min = 1, max = 1))]
    version: u32,
    /// Globs of skills that `routes --fix` and `optimize` leave alone, relative to this file.
    protect: Vec<String>,
    /// Globs of files and folders that every command leaves out, relative to this file.
    exclude: Vec<String>,
    /// Suites that would not be found or understood without help.
    pub suites: Vec<SuiteSettings>,
    /// Settings for `skillcue check`.
    pub check: CheckSettings,
    /// Settings for `skillcue routes`.
    pub routes: RoutesSettings,
    /// Settings for `skillcue trigger`.
    pub trigger: TriggerSettings,
    /// Where the settings were read, or would have been.
    #[serde(skip)]
    pub file: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            protect: vec!["**/coding-experts/**".into()],
            exclude: Vec::new(),
            suites: Vec::new(),
            check: CheckSettings::default(),
            routes: RoutesSettings::default(),
            trigger: TriggerSettings::default(),
            file: FILE_NAME.into(),
        }
    }
}

impl Settings {
    /// Reads the nearest settings file at or above `start`, going no higher than the git root.
    pub fn find(start: &Path) -> Result<Self, InputError> {
        let start = start.canonicalize().unwrap_or_else(|_| start.to_owned());
        let working_dir = Path::new(".").canonicalize().unwrap_or_default();
        let file_in =
            |folder: &Path| folder.strip_prefix(&working_dir).unwrap_or(folder).join(FILE_NAME);
        for folder in start.ancestors() {
            let file = file_in(folder);
            if file.is_file() {
                return Self::read(&file);
            }
            if folder.join(".git").exists() {
                return Ok(Self { file, ..Self::default() });
            }
        }
        let top = start.ancestors().last().unwrap_or(&start);
        Ok(Self { file: top.join(FILE_NAME), ..Self::default() })
    }

    fn read(file: &Path) -> Result<Self, InputError> {
        let text = read_text(file, MIB)?.text;
        // A later format has keys that this one does not know, so its version is the first thing to tell.
        let version = || text.parse::<toml::Table>().ok()?.get("version")?.as_integer();
        if let Some(version) = version().filter(|version| *version != i64::from(VERSION)) {
            let message =
                format!("has format version {version}, and this skillcue reads {VERSION}");
            return Err(InputError::new(file, message, "upgrade skillcue"));
        }
        let settings: Self = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let (message, help) = explain::explain(error.message());
            InputError::new(file, message, help)
                .at(Position::of(&text, error.span().map_or(0, |span| span.start)))
        })?;
        let settings = Self { file: file.to_owned(), ..settings };
        settings.globs(&settings.exclude)?;
        Ok(settings)
    }

    /// For a word in this file that only a later module can tell is wrong, such as a rule's id.
    pub fn unknown_word<'a>(
        &self,
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> InputError {
        let error = InputError::new(
            &self.file,
            format!("unknown {what} `{word}`"),
            did_you_mean(word, known),
        );
        let text = read_text(&self.file, MIB).map(|file| file.text).unwrap_or_default();
        match text.find(word) {
            Some(offset) => error.at(Position::of(&text, offset)),
            None => error,
        }
    }

    /// The skills that must not be edited.
    pub fn protected(&self) -> Result<PathGlobs, InputError> {
        self.globs(&self.protect)
    }

    /// What a search of `folder` leaves out. A folder that is itself excluded was asked for by
    /// name, and is searched whole.
    pub fn excluded_under(folder: &Path) -> Option<PathGlobs> {
        let settings = Self::find(folder).ok().filter(|settings| !settings.exclude.is_empty())?;
        let whole_folders = settings.exclude.iter().map(|glob| glob.trim_end_matches("/**").into());
        let globs = settings.globs(&whole_folders.collect::<Vec<_>>()).ok()?;
        (!globs.matches(folder)).then_some(globs)
    }

    /// Compiles globs that were written in this file.
    pub fn globs(&self, patterns: &[String]) -> Result<PathGlobs, InputError> {
        PathGlobs::new(patterns, &self.file).map_err(|error| {
            InputError::new(&self.file, error.to_string(), "write a glob such as `vendor/**`")
        })
    }
}
