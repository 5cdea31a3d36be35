//! What the judge sees of a run. Nothing in it says which arm the run is from.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Evidence;
use crate::eval::documents::{Unread, text_of};
use crate::eval::outputs::{Change, Kind, Output};
use crate::skill::SKILL_FILE;
use crate::transcript::ToolCall;

const ANSWER_BYTES: usize = 40_000;
const STEPS_BYTES: usize = 24_000;
const STEP_BYTES: usize = 2_400;
const FILES_BYTES: usize = 100_000;
const INPUTS_BYTES: usize = 16_000;
const MAX_FILES: usize = 200;
/// Stands for the folder of any skill, whose scripts an agent may run like any other tool.
const TOOLS: &str = "tools";
const READERS: [&str; 18] = [
    "cat",
    "cd",
    "echo",
    "find",
    "get-content",
    "grep",
    "head",
    "less",
    "ls",
    "nl",
    "pwd",
    "rg",
    "sed",
    "sort",
    "tail",
    "tree",
    "true",
    "wc",
];
/// A redirection that writes no file.
static DISCARD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\d&]?>>?\s*(?:&\d|/dev/null)").expect("the pattern is valid"));

pub struct View {
    pub task: String,
    pub inputs: String,
    pub steps: String,
    pub answer: String,
    pub files: String,
    /// The files that the agent made and that have no text, such as images.
    pub unseen: Vec<String>,
}

impl View {
    /// `Err` names a document whose text could not be had. To judge without it would be to guess.
    pub fn of(evidence: &Evidence) -> Result<Self, String> {
        let Evidence { run, folder, task, .. } = evidence;
        let (mut files, mut unseen) = (Vec::new(), Vec::new());
        for output in folder.outputs.work().take(MAX_FILES) {
            let Output { path, change, kind } = output;
            let unread = |why| format!("{path} could not be read for the judge: {why}");
            let text = match kind {
                Kind::Link(target) => format!("(a link to {target})"),
                _ => match folder.content(output).map_err(unread)?.map(text_of) {
                    None => "(removed)".into(),
                    Some(Ok(text)) => text,
                    Some(Err(Unread::Failed(why))) => return Err(unread(why)),
                    Some(Err(Unread::Binary)) => {
                        unseen.push(path.clone());
                        "(not text, so its content is not shown)".into()
                    }
                },
            };
            files.push((
                format!(
                    "{path} ({})",
                    if *change == Change::Created { "created" } else { "changed" }
                ),
                text,
            ));
        }
        let more = folder.outputs.work().count().saturating_sub(MAX_FILES);
        let more =
            if more > 0 { format!("[{more} more files are left out]\n") } else { String::new() };
        let input = |(path, bytes): (&String, &std::sync::Arc<[u8]>)| {
            (path.clone(), text_of(bytes).unwrap_or_else(|_| "(its content is not shown)".into()))
        };
        let inputs = folder.inputs.iter().filter(|(path, _)| !path.starts_with(".git/"));
        let steps = steps(evidence)
            .into_iter()
            .map(|call| without_middle(&step(call, evidence), STEP_BYTES) + "\n");
        let neutral = |text: &str| neutral(text, evidence);
        Ok(Self {
            task: (*task).into(),
            inputs: shared_out(inputs.take(MAX_FILES).map(input).collect(), INPUTS_BYTES),
            steps: without_middle(&neutral(&steps.collect::<String>()), STEPS_BYTES),
            answer: without_middle(&neutral(run.transcript.last_message()), ANSWER_BYTES),
            files: neutral(&shared_out(files, FILES_BYTES)) + &more,
            unseen,
        })
    }
}

/// The run's tool calls, but for those that load a skill or read its files.
pub fn steps<'a>(evidence: &'a Evidence) -> Vec<&'a ToolCall> {
    evidence.run.transcript.calls().filter(|call| !is_loading(call, evidence)).collect()
}

/// Whether a call loads a skill or reads its files, and does no work besides.
pub(super) fn only_loads(call: &ToolCall, evidence: &Evidence) -> bool {
    let only_reads_skills = |command: &str| {
        let mut is_in_skill = false;
        let stays_in_skills = |part: &str| match part.split_whitespace().next() {
            None | Some("echo" | "pwd") => true,
            Some("cd") => {
                is_in_skill = names_skill_file(part, evidence);
                true
            }
            Some(_) => is_in_skill || names_skill_file(part, evidence),
        };
        only_reads(command)
            && DISCARD.replace_all(command, " ").split(['&', ';', '\n']).all(stays_in_skills)
    };
    is_loading(call, evidence) && call.input["command"].as_str().is_none_or(only_reads_skills)
}

fn names_skill_file(text: &str, evidence: &Evidence) -> bool {
    text.contains(SKILL_FILE) || names_skills_folder(text, evidence) || names_skill(text, evidence)
}

/// Whether `text` names the folder of an installed skill.
fn names_skill(text: &str, evidence: &Evidence) -> bool {
    evidence.run.skill_folders.iter().any(|folder| text.contains(short(folder)))
}

fn is_loading(call: &ToolCall, evidence: &Evidence) -> bool {
    let (input, command) = (call.input.to_string(), call.input["command"].as_str());
    let shows_skill = evidence.tested.iter().any(|skill| {
        let head = skill.text[..skill.frontmatter.body_start].trim();
        !head.is_empty()
            && call.result.contains(head.lines().take(3).collect::<Vec<_>>().join("\n").as_str())
    });
    let is_in_skill = names_skill(&input, evidence);
    call.name.to_lowercase().ends_with("skill")
        || (shows_skill && input.contains(SKILL_FILE))
        || (is_in_skill && !input.contains("\"content\":") && command.is_none_or(only_reads))
        || command.is_some_and(|it| names_skills_folder(it, evidence) && only_reads(it))
}

fn only_reads(command: &str) -> bool {
    let command = DISCARD.replace_all(command, " ");
    let mut programs =
        command.split(['|', '&', ';', '\n']).filter_map(|part| part.split_whitespace().next());
    !command.contains('>')
        && programs.all(|program| READERS.contains(&program.to_lowercase().as_str()))
}

/// Whether `text` names a folder that skills are installed in, or would be if the arm had any.
fn names_skills_folder(text: &str, Evidence { run, launcher, .. }: &Evidence) -> bool {
    let holders = run.skill_folders.iter().filter_map(|it| Some(it.rsplit_once('/')?.0));
    let mut holders = holders.chain([launcher.agent.spec().skills_folder]).map(short);
    // A lone word such as `skills` could be anything.
    holders.any(|folder| folder.contains('/') && text.contains(folder))
}

/// A skill's folder as a command in the project would name it.
fn short(folder: &str) -> &str {
    folder.strip_prefix("project/").unwrap_or(folder)
}

fn step(call: &ToolCall, evidence: &Evidence) -> String {
    let what = match (&call.input["command"], &call.input["file_path"]) {
        (Value::String(command), _) => format!("$ {command}"),
        // What was written is among the files.
        (_, Value::String(path)) => return format!("{} {path}", call.name),
        _ => format!("{} {}", call.name, call.input),
    };
    let outcome = if call.denied {
        "(refused) "
    } else if call.is_error {
        "(failed) "
    } else {
        ""
    };
    // A list of the folder's files would show which skills are installed.
    let is_among_skills = [&what, &call.result].iter().any(|it| names_skills_folder(it, evidence));
    let lists_skill = |line: &&str| {
        let entry = line.split_whitespace().last().unwrap_or_default().trim_end_matches('/');
        evidence.run.skill_folders.iter().any(|folder| {
            (line.contains(short(folder)) && !line.trim().contains(' '))
                || (is_among_skills && folder.rsplit('/').next() == Some(entry))
        })
    };
    let result: Vec<_> = call.result.trim_end().lines().filter(|line| !lists_skill(line)).collect();
    format!("{what}\n{outcome}{}", result.join("\n"))
}

/// `text` without the run's own folder and the folders of skills.
fn neutral(text: &str, Evidence { run, .. }: &Evidence) -> String {
    let mut text = text.to_owned();
    for folder in &run.skill_folders {
        let whole = Path::new(&run.root).join(folder);
        for form in [&*whole.to_string_lossy(), &format!("../{folder}"), short(folder)] {
            text = text.replace(form, TOOLS);
        }
    }
    let project = Path::new(&run.root).join("project");
    let project = project.to_string_lossy();
    text.replace(&format!("{project}/"), "").replace(&*project, ".")
}

/// Each text under its title. The short ones are whole, and the long ones share what is left.
fn shared_out(texts: Vec<(String, String)>, mut room: usize) -> String {
    let mut lengths: Vec<_> = texts.iter().map(|(_, text)| text.len()).collect();
    lengths.sort_unstable();
    let mut share = room;
    for (at, length) in lengths.iter().enumerate() {
        share = room / (lengths.len() - at);
        if *length > share {
            break;
        }
        room -= length;
    }
    texts
        .iter()
        .map(|(title, text)| format!("--- {title}\n{}\n", without_middle(text, share).trim_end()))
        .collect()
}

pub fn without_middle(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let (head, tail) =
        (text.floor_char_boundary(bytes / 2), text.ceil_char_boundary(text.len() - bytes / 2));
    format!("{}\n[{} bytes are left out]\n{}", &text[..head], tail - head, &text[tail..])
}
