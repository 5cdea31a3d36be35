//! skill-creator's `evals.json`, in the spellings that people give it.

mod assertions;
mod keys;
mod layout;
mod typed;

pub use layout::{Entry, entries, has_outcomes, has_triggers_only};

use super::inputs::{Inputs, place_as_prompted};
use super::source::Source;
use crate::eval::case::{Case, Check, Load};
use crate::text::{Node, nearest};
use keys::{
    ASSERTIONS, EXPECTED, FILES, GIVEN, PROMPT, SHOULD_TRIGGER, TURNS, first, flag, is_among,
    is_blank, is_label, text, values,
};

/// The keys of a case that are read, besides those that have a list of their own.
const OTHER_KEYS: &str =
    "skill_name skill skills expected prompt_baseline user_replies skip disabled enabled";
/// Stands in some prompts for the folder of the run.
const RUN_FOLDER: &str = "__RUN_DIR__";

pub fn read(source: &Source, inputs: &Inputs, entry: &Entry) -> Option<Case> {
    let node = entry.node;
    let mut turns = layout::turns(node);
    let Some(prompt) = turns.next() else {
        source.error(node, "the case has no prompt", "give it a `prompt` that is text");
        return None;
    };
    warn_of_unread_keys(source, node);
    let in_folder = |text: &str| text.replace(RUN_FOLDER, ".");
    let id = text(node, "id eval_id").or(entry.key).or_else(|| text(node, "name"));
    let id = id.map_or_else(|| entry.number.to_string(), str::to_owned);
    let mut case = source.case(node, &id, &in_folder(prompt));
    case.name = text(node, "name eval_name title").filter(|name| *name != id).map(str::to_owned);
    case.baseline_prompt = text(node, "prompt_baseline").map(in_folder);
    if flag(node, "skip disabled") == Some(true) || flag(node, "enabled") == Some(false) {
        case.block_as_switched_off();
    }
    if turns.any(|turn| turn != prompt) {
        case.block_as_conversation();
    }
    let replies: Vec<_> = values(node, "user_replies").flat_map(Node::texts).collect();
    if !replies.is_empty() {
        let replies = replies.join("\n- ");
        case.postscript
            .push(format!("If you have questions, my replies are, in order:\n- {replies}"));
    }
    add_files(source, inputs, node, &mut case);

    case.assertions = assertions::of_case(source, node);
    let checks_no_work = case.assertions.iter().all(|it| it.check.is_about_loading());
    if let Some((expected, words)) = expected_output(node).filter(|_| checks_no_work) {
        let statement = format!("The outcome is as described: {}", words.trim());
        case.assertions.push(source.assertion(
            expected,
            &statement,
            Check::Judged(statement.clone()),
        ));
        case.is_judged_whole = entry.shared_assertions.is_none();
    }
    case.assertions
        .extend(entry.shared_assertions.into_iter().flat_map(|it| assertions::listed(source, it)));
    if let Some(should_fire) = flag(node, SHOULD_TRIGGER) {
        case.load = if should_fire { Load::Force } else { Load::Natural };
        if case.assertions.is_empty() {
            case.block(
                "it only says whether the skill should fire",
                "run it with `skillcue trigger`",
            );
        }
    }
    Some(case)
}

/// In suites that only say when a skill fires, `expected` is a label such as `should trigger`.
fn expected_output(entry: &Node) -> Option<(&Node, String)> {
    let is_prose = |text: &str| text.trim().contains(' ') && !text.contains("trigger");
    let loose =
        first(entry, "expected").filter(|it| it.entries().is_some() || it.texts().any(is_prose));
    let node = values(entry, EXPECTED).chain(loose).find(|node| !is_blank(node))?;
    Some((node, node.text().map_or_else(|| node.to_json().to_string(), str::to_owned)))
}

fn add_files(source: &Source, inputs: &Inputs, entry: &Node, case: &mut Case) {
    let holders = [entry].into_iter().chain(values(entry, GIVEN));
    let files = holders.flat_map(|holder| values(holder, FILES)).flat_map(Node::each);
    let mut listed = Vec::new();
    for file in files.filter(|file| !is_blank(file)) {
        let from = file.text().or_else(|| text(file, "source src from"));
        let to = text(file, "dest destination to path name");
        match (from, to, first(file, "content").and_then(Node::text)) {
            (_, Some(to), Some(content)) => inputs.add_text(source, file, case, to, content),
            (Some(from), Some(to), _) => inputs.add_found(source, file, case, from, to),
            (Some(path), None, _) | (None, Some(path), _) => {
                listed.extend(inputs.find(source, file, case, path).map(|it| (path, it)));
            }
            (None, None, _) => add_named(source, inputs, file, case),
        }
    }
    let places = place_as_prompted(case, &listed);
    for ((_, found), to) in listed.iter().zip(places) {
        inputs.add(source, entry, case, found, &to);
    }
}

/// A map from each file's name to its content, or to where it comes from.
fn add_named(source: &Source, inputs: &Inputs, map: &Node, case: &mut Case) {
    let Some(fields) = map.entries() else {
        return inputs.refuse(source, map, case, "an input is not a path");
    };
    for field in fields {
        let (to, node) = (&field.key, &field.value);
        match node.text() {
            Some(from) if inputs.locate(from).is_ok_and(|found| found.is_file()) => {
                inputs.add_found(source, node, case, from, to);
            }
            Some(content) => inputs.add_text(source, node, case, to, content),
            None => inputs.refuse(source, node, case, "an input is not a path"),
        }
    }
}

fn warn_of_unread_keys(source: &Source, entry: &Node) {
    let lists = [PROMPT, TURNS, FILES, EXPECTED, SHOULD_TRIGGER, ASSERTIONS, OTHER_KEYS];
    for field in entry.entries().unwrap_or_default() {
        let key = field.key.as_str();
        let is_read = lists.iter().any(|keys| is_among(key, keys))
            || assertions::is_list_of_assertions(key)
            || (is_among(key, GIVEN) && text(&field.value, PROMPT).is_some());
        if is_read || is_label(key) || is_blank(&field.value) {
            continue;
        }
        let meant = nearest(key, lists.into_iter().flat_map(str::split_whitespace));
        let help = match meant.filter(|it| strsim::osa_distance(key, it) <= 1 + key.len() / 10) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                "put what the agent needs in `prompt` or `files`, and what to check in `assertions`"
                    .into()
            }
        };
        source.warn(&field.value, &format!("`{key}` is not known, and has no effect"), &help);
    }
}
