//! Whether a prompt would mean the same in a new session.

use crate::skill::Skill;
use crate::text::{is_unspaced, words};

/// A longer prompt is mostly what was pasted into it.
pub const MAX_PROMPT_BYTES: usize = 2000;

/// Fewer words are an answer. Up to `SHORT` words they may be one.
const LEAST_WORDS: usize = 4;
const SHORT: usize = 5;

/// A prompt that starts with one of these answers what the model said.
const ANSWERS: &str =
    "agreed approved continue correct lgtm nah no nope proceed retry sure y yeah yep yes yup";

/// These often lean on what came before, and sometimes only ease into a new request.
const LEANING_STARTS: &str = "actually alright and awesome but cool do fine go good great hmm \
    looks nice ok okay perfect so sounds thank thanks that try wait";
const LEANING_WORDS: &str = "above again ahead earlier instead mentioned option other previous \
    proposed recommended said same suggested them these those too";
/// So near the start, "it" stands for nothing that the prompt itself has named.
const OPENING_WORDS: usize = 4;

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
        || is_among(words[0], ANSWERS)
    {
        return false;
    }
    // What these stand for is not in the text.
    if prompt.contains("[Image #") || prompt.contains("[Pasted text #") {
        return false;
    }
    // A number at the start answers one of the model's questions.
    let leans = is_among(words[0], LEANING_STARTS)
        || words[0].starts_with(|c: char| c.is_ascii_digit())
        || words.iter().take(OPENING_WORDS).any(|word| *word == "it")
        || words.iter().any(|word| is_among(word, LEANING_WORDS));
    (length > SHORT && (is_first || !leans)) || fits()
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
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
