//! Whether a prompt would mean the same in a new session.

use crate::skill::Skill;
use crate::text::{is_unspaced, words};

/// A longer prompt is mostly what was pasted into it.
pub const MAX_PROMPT_BYTES: usize = 2000;

/// Fewer words are an answer. Up to `SHORT` words they may be one.
const LEAST_WORDS: usize = 4;
const SHORT: usize = 5;

/// A prompt that starts with one of these answers what the model said.
const ANSWERS: [&str; 16] = [
    "agreed", "approved", "continue", "correct", "lgtm", "nah", "no", "nope", "proceed", "retry",
    "sure", "y", "yeah", "yep", "yes", "yup",
];

/// These often lean on what came before, and sometimes only ease into a new request.
const LEANING_STARTS: [&str; 16] = [
    "and", "but", "cool", "do", "fine", "go", "good", "great", "looks", "nice", "ok", "okay",
    "perfect", "sounds", "that", "try",
];
const LEANING_WORDS: [&str; 10] = [
    "above",
    "again",
    "ahead",
    "earlier",
    "instead",
    "previous",
    "same",
    "suggested",
    "them",
    "those",
];

/// `fits` is asked only in doubt: whether the prompt's own words point at the skill that took it.
pub fn stands_alone(prompt: &str, is_first: bool, fits: impl FnOnce() -> bool) -> bool {
    let lower = prompt.to_lowercase();
    let words: Vec<_> = words(&lower).collect();
    // A word of an unspaced script has about two characters.
    let length =
        words.iter().map(|word| if word.starts_with(is_unspaced) { 1 } else { 2 }).sum::<usize>()
            / 2;
    let is_call = prompt.starts_with(['/', '$', '!']);
    if length < LEAST_WORDS
        || prompt.len() > MAX_PROMPT_BYTES
        || is_call
        || ANSWERS.contains(&words[0])
    {
        return false;
    }
    // What these stand for is not in the text.
    if prompt.contains("[Image #") || prompt.contains("[Pasted text #") {
        return false;
    }
    let leans =
        LEANING_STARTS.contains(&words[0]) || words.iter().any(|word| LEANING_WORDS.contains(word));
    (length > SHORT && (is_first || !leans)) || fits()
}

/// Whether `prompt` has the skill's name. Its words apart, as in "the release notes", are only a
/// request, unless "skill" follows them.
pub fn names(prompt: &str, skill: &Skill) -> bool {
    let prompt = prompt.to_lowercase();
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let has = |name: &str| {
        prompt.match_indices(name).any(|(at, _)| {
            // `report.pdf` does not name a skill called `pdf`.
            !prompt[..at].ends_with(|c| is_in_word(c) || c == '.')
                && !prompt[at + name.len()..].starts_with(is_in_word)
        })
    };
    let own = [&skill.name, &skill.folder_name].into_iter().filter(|name| !name.is_empty());
    own.map(|name| name.to_lowercase())
        .any(|name| has(&name) || has(&format!("{} skill", name.replace(['-', '_'], " "))))
}
