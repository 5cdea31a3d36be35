//! Tools go by Claude Code's names in flags, suites and traces, whatever an agent calls them.

use serde_json::Value;

use super::{RunOptions, RunState};
use crate::skill::SKILL_FILE;
use crate::transcript::{CallStatus, SkillIndex, skills_read};

/// Pairs of the common name and one agent's own.
pub struct ToolNames(pub &'static [(&'static str, &'static str)]);

/// One `--allowed-tools` rule in an agent's own terms.
pub struct Approval<'a> {
    pub tool: &'a str,
    /// The `git *` of `Bash(git *)`.
    pub pattern: Option<String>,
}

impl ToolNames {
    pub fn common<'a>(&self, own: &'a str) -> &'a str {
        self.0.iter().find(|(_, name)| *name == own).map_or(own, |(common, _)| common)
    }

    pub fn approvals<'a>(&self, options: &'a RunOptions) -> Vec<Approval<'a>> {
        let approval = |rule: &'a String| {
            let (name, pattern) = match rule.strip_suffix(')').and_then(|r| r.split_once('(')) {
                Some((name, pattern)) => (name, Some(pattern.replace(":*", " *"))),
                None => (rule.as_str(), None),
            };
            let own = self.0.iter().find(|(common, _)| *common == name);
            Approval { tool: own.map_or(name, |(_, own)| own), pattern }
        };
        options.allowed_tools.iter().map(approval).collect()
    }
}

/// A tool call that has no result yet.
pub struct OpenCall {
    /// In the transcript, unless that is full.
    pub position: Option<usize>,
    /// The common name.
    pub tool: String,
    pub input: Value,
}

impl OpenCall {
    pub fn start(tool: &str, input: &Value, run: &mut RunState) -> Self {
        run.answered = true;
        let position = run.transcript.start_call(tool, input.clone());
        Self { position, tool: tool.to_owned(), input: input.clone() }
    }

    /// Records the result, and any SKILL.md that the call read as a load of that skill.
    pub fn finish(
        &self,
        result: &str,
        status: CallStatus,
        skills: &SkillIndex,
        run: &mut RunState,
    ) {
        run.transcript.finish_call(self.position, result, status);
        let argument = |keys: &[&str]| keys.iter().find_map(|&key| self.input[key].as_str());
        let read = match self.tool.as_str() {
            "Read" if status == CallStatus::Done => {
                let path = argument(&["path", "file_path", "filePath"]);
                path.and_then(|path| skills.at_path(path)).into_iter().collect()
            }
            "Bash" => skills_read(skills, argument(&["command"]).unwrap_or_default(), result),
            _ => Vec::new(),
        };
        read.iter().for_each(|skill| run.transcript.add_load(&skill.id));
    }

    /// Records the load of the skill that this call names. Its `folder` tells namesakes apart.
    pub fn load_named(&self, folder: Option<&str>, skills: &SkillIndex, run: &mut RunState) {
        let name = self.input["name"].as_str().unwrap_or_default();
        let skill = match folder {
            Some(folder) => skills.at_path(&format!("{folder}/{SKILL_FILE}")),
            None => skills.named(name),
        };
        run.transcript.add_load(skill.map_or(name, |skill| &skill.id));
    }
}
