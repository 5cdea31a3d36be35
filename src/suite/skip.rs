//! Why cases were left out, and what would bring them in.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{count, folder_of, real_place, show_path};

/// Cases of one file that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// The suite.
    pub file: String,
    /// Why they were left out.
    pub reason: String,
    /// 0 for a file that was not read, so that its cases could not be counted.
    pub count: usize,
    /// What would bring the cases in.
    #[serde(default)]
    pub help: String,
    /// The lines to paste into skillcue.toml, where a setting would fix it.
    #[serde(default)]
    pub settings: Option<String>,
}

impl Skipped {
    /// Such as `skipped 3 cases: no label`.
    pub fn summary(&self) -> String {
        match self.count {
            0 => format!("not read: {}", self.reason),
            cases => format!("skipped {}: {}", count(cases, "case"), self.reason),
        }
    }

    /// The help, which leads on to the `settings` if there are any.
    pub fn cure(&self) -> String {
        let place = if self.settings.is_some() { ", in skillcue.toml:" } else { "" };
        format!("help: {}{place}", self.help)
    }
}

/// A file among the suites that was not read as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PassedOver {
    pub file: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// With a key that may hold the label.
    NoLabel(Option<String>),
    /// An outcome test whose words suggest that the skill should stay out.
    Doubtful,
    Ambiguous,
    Edge,
    SwitchedOff,
    Conversation,
    NoPrompt,
    CutPrompt,
    UnfilledTemplate,
    NotUnderTest,
    OtherRuntime(String),
    /// A case names it.
    UnknownSkill(String),
    /// The file as a whole names it.
    UnknownOwner(String),
    UnclearOwner(String),
    /// With why the file may be no suite.
    Suspect(&'static str),
    /// With the keys that seem to hold the prompt and the label.
    UnknownKeys(String, Option<String>),
    /// Such as "test code".
    UnreadForm(&'static str),
}

impl Skip {
    fn reason(&self) -> String {
        match self {
            Self::NoLabel(_) | Self::Doubtful => "no label".into(),
            Self::Ambiguous => "marked ambiguous".into(),
            Self::Edge => "an edge case with no label".into(),
            Self::SwitchedOff => "switched off".into(),
            Self::Conversation => "a conversation of several turns".into(),
            Self::NoPrompt => "no prompt".into(),
            Self::CutPrompt => "YAML has cut the prompt short".into(),
            Self::UnfilledTemplate => "its prompt needs more than `{{variable}}` filled in".into(),
            Self::NotUnderTest => "for a skill that is not under test".into(),
            Self::OtherRuntime(runtime) => format!("meant for the runtime {runtime}"),
            Self::UnknownSkill(name) | Self::UnknownOwner(name) => {
                format!("unknown skill `{name}`")
            }
            Self::UnclearOwner(why) => format!("it could belong to several skills: {why}"),
            Self::Suspect(why) => (*why).into(),
            Self::UnknownKeys(..) => "its keys are not known".into(),
            Self::UnreadForm(form) => {
                format!("it looks like a suite, but is {form}")
            }
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::NoLabel(Some(_)) => {
                "add `should_trigger` to each case, or name the key of the label"
            }
            Self::NoLabel(None) | Self::Edge => {
                "add `should_trigger` to each case, or give them all one label"
            }
            Self::Doubtful => {
                "the text suggests that the skill should not fire; add `should_trigger: true` or `false`"
            }
            Self::Ambiguous => {
                "leave it if either result is fine; otherwise label it `true` or `false`"
            }
            Self::SwitchedOff => "switch it on again to run it",
            Self::Conversation => "write the turn that matters as one `prompt`",
            Self::NoPrompt => "give each case a `prompt`, or set `prompt_key` under [[suites]]",
            Self::CutPrompt => "put the prompt in quotes",
            Self::UnfilledTemplate => "use a template of plain variables, or write the prompt out",
            Self::NotUnderTest => "give a PATH or --skill that includes that skill",
            Self::OtherRuntime(_) => "pass that --runtime, or remove `runtime` from the case",
            Self::UnknownSkill(_) => "correct the name, or give a PATH that holds that skill",
            Self::UnknownOwner(_) | Self::UnclearOwner(_) => "say which skill it is for",
            Self::Suspect(_) => "if it is a suite, say so",
            Self::UnknownKeys(..) => "say how to read it",
            Self::UnreadForm(_) => {
                "move its prompts to a JSON, YAML or CSV file, or list it under `exclude`"
            }
        }
    }

    /// The keys of a `[[suites]]` table that would cure it. `None` where no table would.
    fn keys(&self, likely_skill: impl Fn() -> String) -> Option<String> {
        let line = |key, value: &str| format!("{key} = {}\n", quoted(value));
        let label = |key: &Option<String>| match key {
            Some(key) => line("label_key", key),
            None => "label = \"trigger\"  # or \"no_trigger\"\n".into(),
        };
        Some(match self {
            Self::NoLabel(key) => label(key),
            Self::UnknownOwner(_) | Self::UnclearOwner(_) => line("skill", &likely_skill()),
            Self::Suspect(_) => String::new(),
            Self::UnknownKeys(prompt, key) => line("prompt_key", prompt) + &label(key),
            _ => return None,
        })
    }

    pub fn of_file(&self, file: &Path, count: usize) -> Skipped {
        let (file, help) = (show_path(file), self.help().into());
        Skipped { file, reason: self.reason(), count, help, settings: None }
    }

    /// The table that cures it for `file`, in the settings at `settings_file`.
    pub fn table(
        &self,
        file: &Path,
        settings_file: &Path,
        likely_skill: impl Fn() -> String,
    ) -> Option<String> {
        let keys = self.keys(likely_skill)?;
        let (file, settings_file) = (real_place(file), real_place(settings_file));
        let path = show_path(file.strip_prefix(folder_of(&settings_file)).ok()?);
        Some(format!("[[suites]]\npath = {}\n{keys}", quoted(&globset::escape(&path))))
    }
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
