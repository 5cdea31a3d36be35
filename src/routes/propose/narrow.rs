//! Steps that take words out of keys.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Search;
use crate::routes::board::{Change, Effect};
use crate::routes::js;
use crate::routes::score::{Key, Part, is_tie};
use crate::routes::words::{is_common, is_grammar};

impl Search<'_> {
    /// Takes empty parts and words such as `to` out of keys. These need no failing prompt as proof.
    pub(super) fn drop_filler(&mut self) -> usize {
        let targets = &self.framework.catalog.targets;
        let tested: FxHashSet<_> =
            self.board.tested_targets().map(|(at, _)| targets[at].address).collect();
        let mut steps = 0;
        for route in 0..self.board.routes.len() {
            if !self.editable(route).is_some_and(|owner| tested.contains(&owner)) {
                continue;
            }
            let parts = self.board.routes[route].key.parts.iter();
            let words = parts.flat_map(|part| &part.term.pieces);
            let filler = words.filter(|word| word.is_empty() || is_grammar(word));
            for word in filler.cloned().collect::<BTreeSet<_>>() {
                steps += usize::from(self.remove(route, &word, |_| true));
            }
        }
        steps
    }

    /// Takes out of other routes the words by which they win or tie for a failing prompt.
    pub(super) fn narrow_rivals(&mut self) -> usize {
        let mut tried = FxHashSet::default();
        let mut steps = 0;
        for prompt in self.board.tested_targets().flat_map(|(_, prompts)| prompts) {
            for (route, word) in self.culprits(prompt) {
                let common = is_common(&word);
                let is_worth =
                    |effect: &Effect| !effect.mended.is_empty() || (common && effect.strays < 0);
                if tried.insert((route, word.clone())) {
                    steps += usize::from(self.remove(route, &word, is_worth));
                }
            }
        }
        steps
    }

    fn culprits(&self, prompt: usize) -> Vec<(usize, String)> {
        let (framework, board) = (self.framework, &self.board);
        let is_protected = framework.catalog.targets[board.prompts[prompt].target].protected;
        let is_open = board.needs_mending(prompt) && !is_protected;
        let Some(winner) = board.outcome(prompt).taken_by.filter(|_| is_open) else {
            return Vec::new();
        };
        let (source, mut culprits) = (board.prompts[prompt].source, Vec::new());
        for hit in board.hits(prompt).filter(|hit| is_tie(hit.score, winner.score)) {
            let expected = board.prompts[prompt].expect.reach;
            let Some(owner) = self.editable(hit.route).filter(|&owner| Some(owner) != expected)
            else {
                continue;
            };
            let (words, scorer) = (board.words(prompt), framework.options.scoring.scorer);
            let parts = board.routes[hit.route].key.parts.iter();
            let found =
                parts.filter_map(|part| part.earn(words, scorer)).map(|earned| earned.found);
            let owner = framework.catalog.position(owner);
            let loose = found.filter(|word| !framework.belongs_to(owner, word, source));
            culprits.extend(loose.map(|word| (hit.route, word.to_owned())));
        }
        culprits
    }

    fn remove(&mut self, route: usize, word: &str, is_worth: impl Fn(&Effect) -> bool) -> bool {
        let placed = &self.board.routes[route];
        let Some(key) = without(&placed.key, word) else { return false };
        let change = Change { route, owner: placed.owner, key };
        let Some(edits) = self.take(change, is_worth) else { return false };
        match edits.added.iter().position(|added| added == word) {
            Some(at) => drop(edits.added.remove(at)),
            None => edits.removed.push(word.into()),
        }
        true
    }
}

/// `key` without a word, or a whole phrase. `None` if it is not there, or nothing would be left.
fn without(key: &Key, word: &str) -> Option<Key> {
    let has_word =
        |part: &Part| part.term.text == word || part.term.pieces.iter().any(|own| **own == *word);
    let untouched = key.parts.iter().filter(|part| !has_word(part));
    let mut covered: FxHashSet<_> = untouched.flat_map(|part| &part.term.pieces).collect();
    let mut parts: Vec<String> = Vec::new();
    for part in &key.parts {
        if !has_word(part) {
            parts.push(part.written.clone());
            continue;
        }
        // What is left of the part stays only if it has a telling word that no other part has.
        let telling = part.term.pieces.iter().filter(|own| !own.is_empty() && !is_common(own));
        let news: Vec<_> =
            telling.filter(|own| ***own != *word && !covered.contains(own)).collect();
        if !news.is_empty() && part.term.text != word {
            let pieces = part.written.split(|c| c == '-' || js::is_space(c));
            let kept: Vec<_> =
                pieces.filter(|p| !p.is_empty() && p.to_lowercase() != word).collect();
            parts.push(kept.join("-"));
            covered.extend(news);
        }
    }
    let written = parts.join("/");
    (!written.is_empty() && written.len() < key.written.len()).then(|| Key::new(&written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_leaves_every_part_and_takes_hollow_parts_with_it() {
        for (key, word, left) in [
            ("Audio-to-Text/how-to/mp3", "to", Some("Audio-Text/mp3")),
            ("slides/create-slides", "create", Some("slides")),
            ("write-test/unit-test", "write", Some("unit-test")),
            ("new-agent/agent-new", "new", Some("agent")),
            ("root-cause/trace", "root cause", Some("trace")),
            ("pdf//-scan", "", Some("pdf/scan")),
            ("how-to", "to", None),
            ("pdf", "doc", None),
        ] {
            assert_eq!(without(&Key::new(key), word).map(|key| key.written).as_deref(), left);
        }
    }
}
