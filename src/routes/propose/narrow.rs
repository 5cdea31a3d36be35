//! Takes a word out of a key, and decides what becomes of the keywords that had it.

use super::Search;
use crate::routes::edit::is_muted;
use crate::routes::js;
use crate::routes::score::{Key, Part};
use crate::routes::scores::Change;
use crate::routes::words::{is_common, is_grammar};

/// A word that another target stresses this much more is that one's.
const OUTWEIGHED: f64 = 2.0;

/// What becomes of a keyword that has to give up a word. A keyword scores by its length, so one
/// that gets shorter also loses prompts that are rightly its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// `create-skill` becomes `(create)-skill`: no shorter, but no prompt has that word.
    Mute,
    /// It becomes `skill`, or goes altogether if another keyword has that word.
    Remove,
}

impl Cut {
    /// The way to try at this attempt, if any is left. A word such as `to` is short enough to go.
    pub fn at(attempt: usize, word: &str) -> Option<Self> {
        let order = match word {
            "" => &[Self::Remove][..],
            _ if is_grammar(word) => &[Self::Remove, Self::Mute],
            _ => &[Self::Mute, Self::Remove],
        };
        order.get(attempt).copied()
    }
}

impl Search<'_> {
    /// How far a word is a route's own: above all else if it is a keyword by itself, and zero if
    /// it is a common word, or an everyday word that is rather another target's.
    pub(super) fn claim(&self, route: &Change, word: &str) -> f64 {
        let is_keyword = route.key.parts.iter().any(|part| part.term.text == word);
        let owner = match route.owner {
            _ if word.is_empty() || (is_common(word) && !is_keyword) => return 0.0,
            Some(owner) if !is_keyword => owner,
            _ => return f64::INFINITY,
        };
        let framework = self.framework;
        let claim = framework.vocabulary.claim(framework.catalog.position(owner), word);
        let weight = claim.weight.max(1.0);
        let is_own = claim.in_name
            || claim.contested < OUTWEIGHED * weight
            || !framework.lexicon().is_everyday(word);
        if is_own { weight } else { 0.0 }
    }

    pub(super) fn owns(&self, route: &Change, word: &str) -> bool {
        self.claim(route, word) > 0.0
    }

    /// The route's key without a word that it does not own. `None` if it cannot lose the word.
    pub(super) fn narrowed(&self, route: &Change, word: &str, cut: Cut) -> Option<Key> {
        let has_word = route.key.parts.iter().any(|part| has(part, word));
        if !has_word || self.owns(route, word) {
            return None;
        }
        self.editable(route.route)?;
        // A lone word also matches inside other words, which the phrase that had it did not.
        let lexicon = self.framework.lexicon();
        let can_stand_alone = |lone: &str| {
            word.is_empty() || (!lexicon.is_everyday(lone) && lexicon.can_stand_alone(lone))
        };
        without(&route.key, word, cut, can_stand_alone)
    }
}

pub fn has(part: &Part, word: &str) -> bool {
    part.term.pieces.iter().any(|own| **own == *word)
}

/// `key` without a word, or a whole phrase. `None` if the word is not there, or nothing would be
/// left.
pub fn without(
    key: &Key,
    word: &str,
    cut: Cut,
    can_stand_alone: impl Fn(&str) -> bool,
) -> Option<Key> {
    let loses = |part: &Part| has(part, word) || part.term.text == word;
    let mut staying: Vec<_> = key.parts.iter().filter(|part| !loses(part)).cloned().collect();
    let mut parts = Vec::new();
    for part in &key.parts {
        if !loses(part) {
            parts.push(part.written.clone());
            continue;
        }
        let pieces = part.written.split(|c| c == '-' || js::is_space(c)).filter(|p| !p.is_empty());
        let is_lost = |piece: &str| piece.to_lowercase() == word;
        let rest: Vec<_> = pieces.clone().filter(|piece| !is_lost(piece)).collect();
        let is_hollow = |piece: &&str| is_muted(piece) || is_common(&piece.to_lowercase());
        let muted = || {
            let mute = |piece| if is_lost(piece) { format!("({piece})") } else { piece.into() };
            pieces.clone().map(mute).collect::<Vec<String>>().join("-")
        };
        let left = match (cut, &rest[..]) {
            _ if part.term.text == word || rest.iter().all(is_hollow) => continue,
            (Cut::Mute, _) => muted(),
            (_, [lone]) if staying.iter().any(|other| has(other, &lone.to_lowercase())) => continue,
            (_, [lone]) if !can_stand_alone(&lone.to_lowercase()) => muted(),
            _ => rest.join("-"),
        };
        if !staying.iter().any(|other| other.written.eq_ignore_ascii_case(&left)) {
            staying.extend(Key::new(&left).parts);
            parts.push(left);
        }
    }
    let written = parts.join("/");
    (!written.is_empty() && written != key.written).then(|| Key::new(&written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_leaves_every_keyword_and_takes_hollow_ones_with_it() {
        for (key, word, cut, left) in [
            ("Audio-to-Text/how-to/mp3", "to", Cut::Remove, Some("Audio-Text/mp3")),
            ("slides/Create-slides", "create", Cut::Mute, Some("slides/(Create)-slides")),
            ("write-test/unit-test", "write", Cut::Remove, Some("unit-test")),
            ("new-agent/agent-new", "new", Cut::Remove, Some("agent")),
            ("(new)-agent/bot", "agent", Cut::Mute, Some("bot")),
            ("root-cause/trace", "root cause", Cut::Remove, Some("trace")),
            ("pdf//-scan", "", Cut::Remove, Some("pdf/scan")),
            ("fact-check", "check", Cut::Remove, Some("fact-(check)")),
            ("how-to", "to", Cut::Remove, None),
            ("pdf", "doc", Cut::Remove, None),
        ] {
            let found = without(&Key::new(key), word, cut, |lone| lone != "fact");
            assert_eq!(found.map(|key| key.written).as_deref(), left, "{key}");
        }
    }
}
