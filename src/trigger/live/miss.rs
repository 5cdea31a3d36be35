//! Why a skill did not fire in one trial, as far as the transcript shows it.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::suite::{Case, Fixture};
use crate::text::shorten;
use crate::transcript::{SkillIndex, ToolCall, Transcript, asked};
use crate::trigger::{Miss, Remark};

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?-u)[\w./:@-]*[A-Za-z0-9_]\.[A-Za-z][A-Za-z0-9]{0,7}\b";
    Regex::new(name).expect("the pattern is valid")
});

/// What one trial shows of why the skill did not fire.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub miss: Miss,
    /// A file that the prompt mentions, that the agent looked for, and that no fixture has.
    pub missing_file: Option<String>,
    pub remarks: Vec<Remark>,
}

impl Diagnosis {
    /// `None` unless the case's skill should have loaded and did not. `fixture` is the run's own.
    pub fn of(
        transcript: &Transcript,
        case: &Case,
        skills: Option<&SkillIndex>,
        fixture: &Fixture,
    ) -> Option<Self> {
        if !case.should_trigger || transcript.loaded(&case.skill) {
            return None;
        }
        let is_failed_load = |call: &&ToolCall| {
            call.is_error && skills.is_some_and(|skills| is_load_of(call, &case.skill, skills))
        };
        let failed = transcript.calls().find(is_failed_load);
        let miss = if failed.is_some() {
            Miss::LoadFailed
        } else if transcript.loads().next().is_some() {
            Miss::Rival
        } else if asked(transcript) {
            Miss::Asked
        } else if transcript.calls().next().is_some() {
            Miss::Worked
        } else {
            Miss::Answered
        };
        let is_there = |name: &str| {
            case.fixture.keys().chain(fixture.keys()).any(|path| Path::new(path).ends_with(name))
        };
        let mut files = files_in(&case.prompt).filter(|name| !is_there(name));
        let missing_file = files.find(|name| looked_for(name, transcript, miss)).map(str::to_owned);
        let failure = failed.map(|call| Remark::LoadFailed(shorten(&call.result, 200)));
        let errors = transcript.plugin_errors.iter().take(3).cloned().map(Remark::PluginError);
        Some(Self { miss, missing_file, remarks: failure.into_iter().chain(errors).collect() })
    }
}

fn arguments(call: &ToolCall) -> impl Iterator<Item = &str> {
    call.input.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str())
}

fn is_load_of(call: &ToolCall, id: &str, skills: &SkillIndex) -> bool {
    let mut meant = arguments(call).filter_map(|argument| match call.name.as_str() {
        "Skill" => skills.named(argument),
        "Read" => skills.at_path(argument),
        "Bash" => argument.split([' ', '\'', '"', ';']).find_map(|word| skills.at_path(word)),
        _ => None,
    });
    meant.any(|skill| skill.id == id)
}

/// The names and relative paths of files in a prompt, without addresses on the web or of mail.
fn files_in(prompt: &str) -> impl Iterator<Item = &str> {
    let words = FILE_NAME.find_iter(prompt).map(|found| found.as_str().trim_start_matches('@'));
    let files = words.filter(|word| !word.contains([':', '@']) && !word.starts_with('/'));
    files.map(|path| path.trim_start_matches("./")).filter(|path| path.len() > "e.g".len())
}

fn looked_for(path: &str, transcript: &Transcript, miss: Miss) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let pattern = format!("*.{}", name.rsplit('.').next().unwrap_or_default());
    let writes = |call: &ToolCall| {
        arguments(call).any(|argument| {
            let before = argument.split_once(path).map_or("", |(before, _)| before.trim_end());
            before.ends_with('>')
                || before.ends_with(" -o")
                || before.ends_with("touch")
                || (call.name == "Write" && argument.ends_with(name))
        })
    };
    let looks = |call: &ToolCall| {
        let is_search = ["Read", "Glob", "Grep", "Bash", "ls"].contains(&call.name.as_str());
        is_search && arguments(call).any(|one| one.contains(name) || one.contains(&pattern))
    };
    // It may only have listed the folder, and then have asked for the file.
    let asks_for_it = miss == Miss::Asked
        && transcript.calls().next().is_some()
        && transcript.last_message().contains(name);
    !transcript.calls().any(writes) && (asks_for_it || transcript.calls().any(looks))
}
