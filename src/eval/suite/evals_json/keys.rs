//! The names that people give the parts of an `evals.json`. Each list is separated by spaces.
//!
//! A key is known by its letters and digits, so `expectedOutput` is `expected_output`.

use crate::text::Node;

pub const CASES: &str =
    "evals evaluations output_evals eval_cases cases test_cases tests scenarios";
pub const SKILL: &str = "skill_name skill";
pub const PROMPT: &str = "prompt question query task user_prompt user_message user_input input";
/// Holds a case's prompt and files in some suites.
pub const GIVEN: &str = "input inputs";
pub const TURNS: &str = "turns messages conversation prompts follow_ups follow_up_prompts";
pub const FILES: &str = "files input_files";
pub const EXPECTED: &str = "expected_output ground_truth expected_outcome expected_result expected_response expected_answer";
pub const SHOULD_TRIGGER: &str = "should_trigger skill_should_trigger";
pub const ASSERTIONS: &str = "expectations assertions expected_behavior expected_behaviors \
    expected_behaviour expected_behaviours criteria success_criteria acceptance_criteria \
    grading_criteria evaluation_criteria rubric checks assert";
/// Beside the list of cases, for every one of them.
pub const SHARED_ASSERTIONS: &str = "global_assertions shared_assertions common_assertions \
    global_expectations shared_expectations common_expectations";
/// What is written for people, and changes neither a run nor its grade.
pub const LABELS: &str = "id name eval_id eval_name title label description summary note notes \
    comment comments rationale reason why purpose category dimension group tags difficulty priority \
    severity critical required points version author source metadata";

pub fn is_among(key: &str, keys: &str) -> bool {
    keys.split_whitespace().any(|known| letters(known).eq(letters(key)))
}

fn letters(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}

/// Whether a key is a label, or is marked as a comment in the way that JSON files mark them.
pub fn is_label(key: &str) -> bool {
    key.starts_with(['_', '$', '/', '#']) || is_among(key, LABELS)
}

/// The values that `map` has under `keys`, in the order of those.
pub fn values<'a>(map: &'a Node, keys: &'static str) -> impl Iterator<Item = &'a Node> {
    let value = move |key| {
        let mut fields = map.entries()?.iter().filter(|field| !field.key.starts_with('_'));
        fields.rfind(|field| is_among(&field.key, key)).map(|field| &field.value)
    };
    keys.split_whitespace().filter_map(value).filter(|node| !node.is_null())
}

pub fn first<'a>(map: &'a Node, keys: &'static str) -> Option<&'a Node> {
    values(map, keys).next()
}

/// The first of those values that is text, and not blank.
pub fn text<'a>(map: &'a Node, keys: &'static str) -> Option<&'a str> {
    values(map, keys).filter_map(Node::text).find(|text| !text.trim().is_empty())
}

pub fn flag(map: &Node, keys: &'static str) -> Option<bool> {
    first(map, keys)?.flag()
}

/// Whether a value is null, blank, or a list or a map of nothing.
pub fn is_blank(node: &Node) -> bool {
    node.is_null()
        || node.text().is_some_and(|text| text.trim().is_empty())
        || node.items().is_some_and(<[_]>::is_empty)
        || node.entries().is_some_and(<[_]>::is_empty)
}

/// Whether a text has enough words to be a statement, and not a name or a value.
pub fn is_sentence(text: &str) -> bool {
    text.split_whitespace().nth(2).is_some()
}
