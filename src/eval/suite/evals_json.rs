//! skill-creator's `evals.json`, in the spellings that people give it.

use std::path::Path;

use super::inputs::{Inputs, place_as_prompted};
use super::sentence;
use super::source::{Source, each, first, text};
use crate::eval::case::{AT_LEAST_ONCE, Assertion, Call, Case, Check, Load, NEVER, Target};
use crate::text::{Node, Pattern, nearest};

const CASES: &str = "evals evaluations output_evals cases test_cases tests scenarios";
const PROMPT: &str = "prompt question query task user_prompt input";
const EXPECTED: &str = "expected_output ground_truth expected_outcome expected_result";
const ASSERTIONS: &str = "expectations assertions expected_behavior expected_behaviors \
    expected_behaviour criteria success_criteria rubric checks";
const FORBIDDEN: &str = "unexpected_behavior unexpected_behaviors";
const LITERAL: &str = "files_exist logs_contain";
const PROSE: &str = "text description assertion criterion statement";
const OPERAND: &str = "pattern phrase value values regex substring";
const SHOULD_TRIGGER: &str = "should_trigger skill_should_trigger";
/// Stands in some prompts for the folder of the run.
const RUN_FOLDER: &str = "__RUN_DIR__";

/// The entries that may be cases.
pub fn entries(root: &Node) -> &[Node] {
    let under_key = || CASES.split(' ').find_map(|key| root.get(key)?.items());
    let lone = || text(root, PROMPT).map(|_| std::slice::from_ref(root));
    root.items().or_else(under_key).or_else(lone).unwrap_or_default()
}

/// Whether some entry has a prompt, and says what should come of it.
pub fn has_outcomes(root: &Node) -> bool {
    let says_outcome = |entry| {
        [EXPECTED, ASSERTIONS, FORBIDDEN, LITERAL].iter().any(|keys| first(entry, keys).is_some())
    };
    entries(root).iter().any(|entry| text(entry, PROMPT).is_some() && says_outcome(entry))
}

/// Whether all that its entries say is whether a skill should fire.
pub fn has_triggers_only(root: &Node) -> bool {
    !has_outcomes(root) && entries(root).iter().any(|entry| first(entry, SHOULD_TRIGGER).is_some())
}

pub fn named_skill(root: &Node) -> Option<&str> {
    let of_first_case = || first(entries(root).first()?, "skill_name skill skills")?.texts().next();
    text(root, "skill_name skill").or_else(of_first_case)
}

pub fn read(source: &Source, inputs: &Inputs) -> Vec<Case> {
    let entries = entries(source.root).iter().enumerate();
    entries.filter_map(|(at, entry)| case(source, inputs, entry, at + 1)).collect()
}

fn case(source: &Source, inputs: &Inputs, entry: &Node, number: usize) -> Option<Case> {
    let Some(prompt) = text(entry, PROMPT) else {
        source.error(entry, "the case has no prompt", "give it a `prompt` that is text");
        return None;
    };
    warn_of_slips(source, entry);
    let in_folder = |text: &str| text.replace(RUN_FOLDER, ".");
    let id = text(entry, "id name").map_or_else(|| number.to_string(), str::to_owned);
    let mut case = source.case(entry, &id, &in_folder(prompt));
    case.name = text(entry, "name eval_name").filter(|name| *name != id).map(str::to_owned);
    case.baseline_prompt = text(entry, "prompt_baseline").map(in_folder);
    if first(entry, SHOULD_TRIGGER).and_then(Node::flag) == Some(false) {
        case.load = Load::Natural;
    }
    let replies: Vec<_> = each(entry, "user_replies").filter_map(Node::text).collect();
    if !replies.is_empty() {
        let replies = replies.join("\n- ");
        case.postscript
            .push(format!("If you have questions, my replies are, in order:\n- {replies}"));
    }

    let mut listed = Vec::new();
    for file in ["files", "input_files"].iter().flat_map(|key| each(entry, key)) {
        let path = file.text().or_else(|| text(file, "path name"));
        match (path, file.get("content").and_then(Node::text)) {
            (Some(path), Some(content)) => inputs.add_text(source, file, &mut case, path, content),
            (Some(path), None) => {
                listed.extend(inputs.find(source, file, &mut case, path).map(|it| (path, it)));
            }
            (None, _) => inputs.refuse(source, file, &mut case, "an input is not a path"),
        }
    }
    let places = place_as_prompted(&mut case, &listed);
    for ((_, found), to) in listed.iter().zip(places) {
        inputs.add(source, entry, &mut case, Path::new(found), &to);
    }

    case.assertions = assertions(source, entry);
    if let Some(expected) = first(entry, EXPECTED).filter(|_| case.assertions.is_empty()) {
        let described =
            expected.text().map_or_else(|| expected.to_json().to_string(), str::to_owned);
        if !described.trim().is_empty() {
            let statement = format!("The outcome is as described: {}", described.trim());
            case.assertions.push(source.assertion(
                expected,
                &statement,
                Check::Judged(statement.clone()),
            ));
            case.is_judged_whole = true;
        }
    }
    Some(case)
}

/// People add keys of their own, so only those that are nearly one of ours get a warning.
fn warn_of_slips(source: &Source, entry: &Node) {
    let known = || {
        [EXPECTED, ASSERTIONS, FORBIDDEN, LITERAL, "files"]
            .into_iter()
            .flat_map(str::split_whitespace)
    };
    for field in entry.entries().unwrap_or_default() {
        let key = field.key.as_str();
        let meant = nearest(key, known()).filter(|meant| *meant != key);
        if let Some(meant) =
            meant.filter(|meant| strsim::osa_distance(key, meant) <= 1 + key.len() / 10)
        {
            source.warn(
                &field.value,
                &format!("`{key}` is not read"),
                &format!("did you mean `{meant}`?"),
            );
        }
    }
}

fn assertions(source: &Source, entry: &Node) -> Vec<Assertion> {
    let under = |keys: &'static str| keys.split_whitespace().flat_map(|key| each(entry, key));
    let mut all: Vec<Assertion> = Vec::new();
    // Some suites give one list under two keys, for two tools.
    for key in ASSERTIONS.split_whitespace() {
        let earlier = all.len();
        for assertion in each(entry, key).filter_map(|node| assertion(source, node)) {
            if all[..earlier].iter().all(|other| other.text != assertion.text) {
                all.push(assertion);
            }
        }
    }
    for node in under(FORBIDDEN) {
        let what = node.text().or_else(|| text(node, PROSE));
        let statement = what.map(|what| format!("The agent does not do this: {what}"));
        all.extend(statement.map(|it| source.assertion(node, &it, Check::Judged(it.clone()))));
    }
    for (node, path) in under("files_exist").filter_map(|node| Some((node, node.text()?))) {
        let check = source.file_exists(node, path, false, true);
        all.push(source.assertion(node, &format!("{path} exists"), check));
    }
    for (node, words) in under("logs_contain").filter_map(|node| Some((node, node.text()?))) {
        // The trace is JSON, where a quote or a line end is escaped.
        let quoted = serde_json::Value::from(words).to_string();
        let pattern = Pattern::literal(&quoted[1..quoted.len() - 1], true);
        let check = source.search(node, &Target::Trace, pattern, AT_LEAST_ONCE);
        all.push(source.assertion(node, &format!("the log contains {quoted}"), check));
    }
    all
}

fn assertion(source: &Source, node: &Node) -> Option<Assertion> {
    if let Some(words) = node.text() {
        return (!words.trim().is_empty()).then(|| sentence::read(source, node, words));
    }
    // `check` holds a kind in some suites, and the sentence in others.
    let check = text(node, "check").map(str::trim);
    let (check_as_kind, check_as_prose) =
        (check.filter(|it| is_identifier(it)), check.filter(|it| !is_identifier(it)));
    let prose = text(node, PROSE).or(check_as_prose);
    let kind = text(node, "type kind")
        .or(check_as_kind)
        .map(|kind| kind.trim().to_lowercase().replace('-', "_"));
    let typed = kind.as_deref().and_then(|kind| typed(source, node, kind));
    let label = prose.or_else(|| text(node, "name id"));
    Some(match (typed, prose.or_else(|| text(node, "name").filter(|_| kind.is_none()))) {
        (Some(check), _) => source.assertion(
            node,
            &label.map_or_else(|| describe(node, kind), str::to_owned),
            check,
        ),
        (None, Some(words)) => sentence::for_judge(source, node, words),
        (None, None) => {
            let check = match (kind.as_deref(), text(node, "value")) {
                (
                    Some("llm" | "judge" | "llm_judge" | "llm_rubric" | "rubric" | "semantic"),
                    Some(words),
                ) => {
                    return Some(sentence::for_judge(source, node, words));
                }
                (Some(kind), _) if Kind::of(kind).is_some() => source.lacks(node, needed_by(kind)),
                (Some(kind), _) => Check::Unchecked(format!("the type `{kind}` is not known")),
                (None, _) => source.broken(
                    node,
                    "the assertion says nothing",
                    "write a sentence, or an object with `type`",
                ),
            };
            source.assertion(
                node,
                &label.map_or_else(|| describe(node, kind), str::to_owned),
                check,
            )
        }
    })
}

fn is_identifier(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Such as `file_contains totals.csv Acme,40`, for an object with no words of its own.
fn describe(node: &Node, kind: Option<String>) -> String {
    let values =
        ["path file tool", "run command", OPERAND].into_iter().filter_map(|keys| first(node, keys));
    let words = kind.into_iter().chain(values.flat_map(Node::texts).map(str::to_owned));
    words.collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Contains,
    /// Whatever the case of its letters.
    Phrase,
    ContainsAny,
    Regex,
    FileExists,
    ToolUsed,
    Command,
    Json,
}

impl Kind {
    /// The kind, and whether it is turned around.
    fn of(name: &str) -> Option<(Self, bool)> {
        let is_negation = |word: &&str| matches!(*word, "not" | "absent" | "no");
        let words = name
            .split('_')
            .filter(|word| !is_negation(word) && !matches!(*word, "output" | "does"));
        let kind = match words.collect::<Vec<_>>().join("_").as_str() {
            "contains" | "contain" | "contains_all" | "substring" | "substring_all"
            | "file_contains" => Self::Contains,
            "contains_phrase" | "icontains" => Self::Phrase,
            "contains_any" | "substring_any" => Self::ContainsAny,
            "regex" | "contains_pattern" | "matches" | "regex_match" | "matches_regex"
            | "file_matches" => Self::Regex,
            "file_exists" => Self::FileExists,
            "tool_used" | "tool_called" => Self::ToolUsed,
            "command" => Self::Command,
            "is_json" | "valid_json" | "json_valid" => Self::Json,
            _ => return None,
        };
        Some((kind, name.split('_').any(|word| is_negation(&word))))
    }
}

fn needed_by(kind: &str) -> &'static str {
    match Kind::of(kind) {
        Some((Kind::Regex, _)) => "pattern",
        Some((Kind::FileExists, _)) => "path",
        Some((Kind::ToolUsed, _)) => "tool",
        Some((Kind::Command, _)) => "run",
        _ => "value",
    }
}

/// `None` where the kind is not known or has no operand, which leaves any prose to the judge.
fn typed(source: &Source, node: &Node, name: &str) -> Option<Check> {
    let (kind, is_negated) = Kind::of(name)?;
    let times = if is_negated { NEVER } else { AT_LEAST_ONCE };
    match kind {
        Kind::FileExists => {
            return Some(source.file_exists(
                node,
                text(node, "path file value pattern")?,
                false,
                !is_negated,
            ));
        }
        Kind::ToolUsed => {
            return Some(Check::Tool { call: Call::of(text(node, "tool value")?), times });
        }
        Kind::Command | Kind::Json if is_negated => return None,
        Kind::Command => {
            return Some(Check::Command(
                source.script(node, &["sh", "-c", text(node, "run command")?]),
            ));
        }
        Kind::Json => return Some(Check::IsJson),
        Kind::Contains | Kind::Phrase | Kind::ContainsAny | Kind::Regex => {}
    }
    let operand = first(node, OPERAND)?;
    let target = match (text(node, "path file"), text(node, "scope target")) {
        (Some(path), _) => Target::File(path.into()),
        _ if name.starts_with("file_") => return Some(source.lacks(node, "path")),
        (None, None | Some("full" | "output" | "response" | "answer")) => Target::Answer,
        (None, Some(scope)) => {
            return Some(Check::Unchecked(format!(
                "its scope `{scope}` means nothing outside its own runner"
            )));
        }
    };
    let mut flags = text(node, "flags").unwrap_or_default().to_owned();
    let is_set = |key| node.get(key).and_then(Node::flag);
    if is_set("ignore_case")
        .or(is_set("case_sensitive").map(|it| !it))
        .unwrap_or(kind == Kind::Phrase)
    {
        flags.push('i');
    }
    let checks = operand.texts().map(|value| {
        let pattern = match kind {
            Kind::Regex => Pattern::new(value, &flags),
            _ => Pattern::literal(value, flags.contains('i')),
        };
        source.search(operand, &target, pattern, times.clone())
    });
    Some(match Check::all(checks.collect()) {
        Check::All(checks) if kind == Kind::ContainsAny && !is_negated => Check::Any(checks),
        check => check,
    })
}
