//! `generate --outcomes`: a model's draft of `evals/evals.json`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{IfExists, Rejected};
use crate::author::plan::{Requests, writer_plan};
use crate::engine::{Writer, WriterUsage, list_in};
use crate::error::{Error, Result};
use crate::eval::names_skill;
use crate::files::{check_writable, edit_text, read_text, replace_text, write_atomic};
use crate::skill::Skill;
use crate::suite::{MAX_SUITE_BYTES, confine};
use crate::text::{
    Decoded, InputError, Node, Pattern, SCHEMA_VERSION, parse_json, prompt_key, show_path,
    timestamp,
};
use crate::trigger::live::Plan;

pub const DEFAULT_OUTCOMES: usize = 5;
const SUITE: &str = "evals/evals.json";
const BODY_CHARS: usize = 24_000;
const SYSTEM: &str = r#"You write tests that show whether a skill makes an AI agent's work better.
Each test is run with the skill and without it, in an empty folder with no network.

- A prompt is a whole task, as a user would type it. It never names the skill, and never states the rules that the skill teaches.
- Supply any input as a small text file, and name it in the prompt.
- Give three to five assertions. Each is about the outcome, and is one that a capable agent without the skill would be likely to miss. None is about using the skill.
- Where a plain check will do, write {"type": "contains" or "not_contains", "value": TEXT}, {"type": "regex" or "not_regex", "pattern": PATTERN}, {"type": "file_exists", "path": PATH} or {"type": "file_contains", "path": PATH, "value": TEXT}. Otherwise write one sentence for a judge.

Reply with JSON alone:
{"evals": [{"prompt": "...", "expected_output": "...", "files": [{"path": "data.csv", "content": "..."}], "assertions": ["...", {"type": "file_exists", "path": "out.csv"}]}]}"#;

/// The report of `skillcue generate --outcomes`.
#[derive(Serialize, JsonSchema)]
pub struct OutcomesDraft {
    pub schema_version: &'static str,
    /// Always `generate_outcomes`.
    pub kind: &'static str,
    pub skill: String,
    pub file: String,
    /// The new cases, as they were written to the suite.
    pub cases: Vec<Value>,
    pub rejected: Vec<Rejected>,
    /// How many fewer cases were written than were asked for.
    pub missing: usize,
    pub writer: WriterUsage,
}

/// The suite to write, settled before anything is spent.
pub struct OutcomesFile {
    file: PathBuf,
    /// What it holds, if cases are to be added to that.
    existing: Option<(Decoded, Node)>,
}

impl OutcomesFile {
    pub fn choose(skill: &Skill, if_exists: IfExists) -> Result<Self> {
        let file = skill.dir.join(SUITE);
        let existing = match if_exists {
            _ if file.symlink_metadata().is_err() => None,
            IfExists::Replace => None,
            IfExists::Refuse => return Err(super::destination::already_there(&file)),
            IfExists::Append => {
                let suite = read_text(&file, MAX_SUITE_BYTES)?;
                let root =
                    parse_json(&suite.text).map_err(|error| error.in_file(&file, &suite.text))?;
                let list = root.get("evals").unwrap_or(&root).clone();
                if list.items().is_none() {
                    let help = "give it a top-level `evals` list, or move it away";
                    return Err(InputError::new(
                        &file,
                        "has no list that cases can be added to",
                        help,
                    )
                    .into());
                }
                Some((suite, list))
            }
        };
        check_writable(&file)?;
        Ok(Self { file, existing })
    }

    fn cases(&self) -> &[Node] {
        self.existing.as_ref().and_then(|(_, list)| list.items()).unwrap_or_default()
    }

    fn write(&self, skill: &Skill, cases: &[Value]) -> Result<()> {
        let Some((suite, list)) = &self.existing else {
            return replace_text(
                &self.file,
                &format!("{:#}\n", json!({"skill_name": skill.name, "evals": cases})),
            );
        };
        let line_end = if suite.text.contains("\r\n") { "\r\n" } else { "\n" };
        let written = cases
            .iter()
            .map(|case| format!("\n{case:#}").replace('\n', &format!("{line_end}    ")));
        let (at, comma) =
            self.cases().last().map_or((list.span.start + 1, ""), |last| (last.span.end, ","));
        let (before, after) = suite.text.split_at(at);
        edit_text(
            &self.file,
            suite,
            &format!("{before}{comma}{}{after}", written.collect::<Vec<_>>().join(",")),
        )
    }
}

pub fn outcomes_plan(skill: &Skill, count: usize, writer: &Writer) -> Plan {
    let bytes = SYSTEM.len() + skill.text.len().min(BODY_CHARS);
    writer_plan(writer, count, &[Requests { bytes, fewest: 1, most: 1 }])
}

pub fn draft_outcomes(
    skill: &Skill,
    suite: &OutcomesFile,
    count: usize,
    writer: &mut Writer,
) -> Result<OutcomesDraft> {
    let mut prompts: Vec<_> = suite
        .cases()
        .iter()
        .filter_map(|case| Some(case.get("prompt")?.text()?.to_owned()))
        .collect();
    let text: String = skill.text.chars().take(BODY_CHARS).collect();
    let known = if prompts.is_empty() {
        String::new()
    } else {
        format!(" The suite has these prompts already:\n- {}", prompts.join("\n- "))
    };
    let question = format!("<the_skill>\n{text}\n</the_skill>\n\nWrite {count} tests.{known}");
    let drafts = writer.ask(SYSTEM, &question, |reply| {
        Ok(list_in(reply, "evals")?.iter().map(Node::to_json).collect::<Vec<_>>())
    })?;

    let highest =
        suite.cases().iter().filter_map(|case| case.get("id")?.text()?.parse::<u32>().ok()).max();
    let mut id = (highest.unwrap_or(0) as usize).max(suite.cases().len());
    let source = format!("model-written by {} on {}", writer.usage.model, &timestamp()[..10]);
    let (mut cases, mut rejected) = (Vec::new(), Vec::new());
    for draft in &drafts {
        let prompt = draft["prompt"].as_str().unwrap_or_default().trim();
        match vet(draft, prompt, skill, &prompts) {
            Err(reason) => rejected.push(Rejected { prompt: prompt.into(), reason: reason.into() }),
            Ok(_) if cases.len() == count => {}
            Ok(Vetted { assertions, files }) => {
                id += 1;
                let files = write_inputs(&skill.dir, id, &files)?;
                let expected = draft["expected_output"].as_str().unwrap_or_default();
                cases.push(json!({"id": id, "source": source, "prompt": prompt, "expected_output": expected, "files": files, "assertions": assertions}));
                prompts.push(prompt.into());
            }
        }
    }
    if let (true, Some(first)) = (cases.is_empty(), rejected.first()) {
        let message = format!(
            "none of the writer's cases could be used, the first because {}; nothing was written",
            first.reason
        );
        return Err(Error::unmeasured(message, "choose a stronger model with --writer"));
    }
    suite.write(skill, &cases)?;
    Ok(OutcomesDraft {
        schema_version: SCHEMA_VERSION,
        kind: "generate_outcomes",
        skill: skill.id.clone(),
        file: show_path(&suite.file),
        missing: count - cases.len(),
        writer: writer.usage.clone(),
        cases,
        rejected,
    })
}

struct Vetted<'a> {
    assertions: Vec<&'a Value>,
    /// Each path with its content.
    files: Vec<(String, &'a str)>,
}

/// Whether it is a sentence, or of a type that the writer was offered and has what that needs.
/// A draft holds no `command`: that would be a model's code, which nobody has read.
fn is_usable(assertion: &Value) -> bool {
    let has = |key: &str| assertion[key].as_str().is_some_and(|text| !text.is_empty());
    match assertion["type"].as_str() {
        Some("contains" | "not_contains") => has("value"),
        Some("regex" | "not_regex") => {
            assertion["pattern"].as_str().is_some_and(|pattern| Pattern::new(pattern, "").is_ok())
        }
        Some("file_exists") => has("path"),
        Some("file_contains") => has("path") && has("value"),
        _ => assertion.is_string(),
    }
}

fn vet<'a>(
    draft: &'a Value,
    prompt: &str,
    skill: &Skill,
    prompts: &[String],
) -> Result<Vetted<'a>, &'static str> {
    let list = |key: &str| draft[key].as_array().into_iter().flatten();
    let assertions: Vec<_> = list("assertions").filter(|it| is_usable(it)).collect();
    let file = |file: &'a Value| {
        Some((
            confine(file["path"].as_str()?).filter(|path| !path.starts_with('.'))?,
            file["content"].as_str()?,
        ))
    };
    if prompt.is_empty() {
        Err("it has no prompt")
    } else if names_skill(prompt, &skill.name) {
        Err("it names the skill, which would tip off the run without the skill")
    } else if prompts.iter().any(|other| prompt_key(other) == prompt_key(prompt)) {
        Err("it repeats another prompt")
    } else if assertions.is_empty() {
        Err("it has no usable assertion")
    } else {
        let files = list("files").map(file).collect::<Option<_>>();
        Ok(Vetted { assertions, files: files.ok_or("an input has no content, or no plain path")? })
    }
}

/// Writes them to a folder that is not there yet. Returns their paths from the skill.
fn write_inputs(skill: &Path, id: usize, files: &[(String, &str)]) -> Result<Vec<String>> {
    let mut folder = format!("evals/files/{id}");
    while skill.join(&folder).symlink_metadata().is_ok() {
        folder += "-new";
    }
    let write = |(path, content): &(String, &str)| {
        let path = format!("{folder}/{path}");
        write_atomic(&skill.join(&path), content.as_bytes()).map(|()| path)
    };
    files.iter().map(write).collect()
}
