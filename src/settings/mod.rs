//! `skillcue.toml`.
//!
//! A cloned repository is not trusted, so no setting here may spend money, pick a program or an
//! endpoint, or approve a tool. Those come from flags and the environment only.

mod check;
mod routes;
mod trigger;

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

pub use check::{CheckSettings, Grade, Grades};
pub use routes::{RoutesSettings, Scorer};
pub use trigger::TriggerSettings;

use crate::text::{InputError, MIB, Position, did_you_mean, read_text};

const FILE_NAME: &str = "skillcue.toml";
const VERSION: u32 = 1;

/// Keys that people may expect here, and that only a flag can set.
const FLAG_ONLY: [&str; 18] = [
    "agent-bin",
    "allowed-tools",
    "base-url",
    "concurrency",
    "effort",
    "hooks",
    "max-runs",
    "max-tokens",
    "max-trials",
    "max-turns",
    "model",
    "no-stub",
    "run",
    "runtime",
    "trials",
    "writer",
    "writer-url",
    "yes",
];

/// The settings of a skills repository. A flag overrides its setting.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this file's format.
    #[schemars(range(min = 1, max = 1))]
    version: u32,
    /// Globs of skills that `routes --fix` and `optimize` leave alone, relative to this file.
    protect: Vec<String>,
    pub check: CheckSettings,
    pub routes: RoutesSettings,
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
        let mut top = start.as_path();
        for folder in start.ancestors() {
            top = folder;
            if folder.join(FILE_NAME).is_file() {
                return Self::read(&folder.join(FILE_NAME));
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self { file: top.join(FILE_NAME), ..Self::default() })
    }

    fn read(file: &Path) -> Result<Self, InputError> {
        let text = read_text(file, MIB)?.text;
        let settings: Self = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let (message, help) = explain(error.message());
            InputError::new(file, message, help)
                .at(Position::of(&text, error.span().map_or(0, |span| span.start)))
        })?;
        if settings.version != VERSION {
            let message = format!(
                "has format version {}, and this skillcue reads {VERSION}",
                settings.version
            );
            return Err(InputError::new(file, message, "upgrade skillcue"));
        }
        Ok(Self { file: file.to_owned(), ..settings })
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

    /// Compiles globs that were written in this file.
    pub fn globs(&self, patterns: &[String]) -> Result<PathGlobs, InputError> {
        let invalid = |error: globset::Error| {
            InputError::new(&self.file, error.to_string(), "write a glob such as `vendor/**`")
        };
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?);
        }
        let base = self.file.parent().map(Path::to_owned).unwrap_or_default();
        Ok(PathGlobs { set: set.build().map_err(invalid)?, base })
    }
}

/// Globs relative to the settings file.
pub struct PathGlobs {
    set: GlobSet,
    base: PathBuf,
}

impl PathGlobs {
    /// Whether a glob matches `path` or a folder above it.
    pub fn matches(&self, path: &Path) -> bool {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let relative = path.strip_prefix(&self.base).unwrap_or(&path);
        relative.ancestors().any(|part| self.set.is_match(part))
    }
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a cause and a next step.
fn explain(message: &str) -> (String, String) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            let flag = key.replace('_', "-");
            let help = if FLAG_ONLY.contains(&flag.as_str()) {
                format!(
                    "pass --{flag}: a repository's settings may not spend money, pick programs or approve tools"
                )
            } else {
                did_you_mean(key, quoted)
            };
            (format!("unknown key `{key}`"), help)
        }
        Some(value) if message.starts_with("unknown variant") => {
            (format!("unknown value `{value}`"), did_you_mean(value, quoted))
        }
        _ => (
            message.trim().into(),
            "mend it there; `skillcue schema settings` lists every key".into(),
        ),
    }
}
