//! Finds changes to the table that mend prompts and break none.
//!
//! Each step is tried against all prompts on top of the steps before it, so the whole set is as
//! safe as each of them. Steps are taken until none is left, so a second run proposes nothing.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Board, Change, Effect};
use super::catalog::Address;
use super::keywords::Keyword;
use super::report::{Proposal, Source};
use super::score::{Key, is_tie};
use super::words::{is_common, is_grammar};
use super::{Framework, js};

/// What has been done to one route.
#[derive(Default)]
struct Edits {
    added: Vec<String>,
    removed: Vec<String>,
    mended: Vec<usize>,
}

struct Search<'a> {
    framework: &'a Framework<'a>,
    board: Board<'a>,
    /// The prompts of the targets under test.
    goals: Vec<usize>,
    /// For each target, the route that new keywords join.
    homes: FxHashMap<Address, usize>,
    keys: FxHashSet<String>,
    edits: BTreeMap<usize, Edits>,
}

impl Framework<'_> {
    pub(super) fn propose(&self, board: Board) -> Vec<Proposal> {
        let mut search = Search {
            framework: self,
            goals: board.tested_targets().flat_map(|(_, prompts)| prompts).collect(),
            homes: FxHashMap::default(),
            keys: board.routes.iter().map(|route| route.key.written.clone()).collect(),
            edits: BTreeMap::new(),
            board,
        };
        for route in 0..self.table.routes.len() {
            if let Some(owner) = search.editable(route) {
                search.homes.entry(owner).or_insert(route);
            }
        }
        // A step mends a prompt or shortens a key, and undoes no mend, so this ends.
        while search.drop_filler() + search.narrow_rivals() + search.add_keywords() > 0 {}
        search.proposals()
    }
}

impl Search<'_> {
    /// The route's target, if its key may be changed.
    fn editable(&self, route: usize) -> Option<Address> {
        let written = self.framework.table.routes.get(route);
        // Another key would bring a replaced route back, or move an index in the router's order.
        let is_fixed = written.is_some_and(|route| {
            !route.replaces.is_empty() || js::array_index(&route.key.written).is_some()
        });
        let owner = self.board.routes[route].owner;
        owner.filter(|&owner| !is_fixed && !self.framework.catalog.at(owner).protected)
    }

    fn is_failing(&self, prompt: usize) -> bool {
        !self.board.outcome(prompt).verdict.passes()
    }

    /// Takes empty parts and words such as `to` out of keys. These need no failing prompt as proof.
    fn drop_filler(&mut self) -> usize {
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
            for word in filler.cloned().collect::<Vec<_>>() {
                steps += usize::from(self.remove(route, &word, |_| true));
            }
        }
        steps
    }

    /// Takes out of other routes the words by which they win or tie for a failing prompt.
    fn narrow_rivals(&mut self) -> usize {
        let mut tried = FxHashSet::default();
        let mut steps = 0;
        for prompt in self.goals.clone() {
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
        let outcome = board.outcome(prompt);
        let is_protected = framework.catalog.targets[board.prompts[prompt].target].protected;
        let Some(winner) = outcome.taken_by.filter(|_| !outcome.verdict.passes() && !is_protected)
        else {
            return Vec::new();
        };
        let mut culprits = Vec::new();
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
            let loose = found.filter(|word| !framework.is_stressed(owner, word));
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

    fn add_keywords(&mut self) -> usize {
        let mut steps = 0;
        for (_, prompts) in self.board.tested_targets() {
            // The target's best words go first, whichever of its prompts they are in.
            let failing = prompts.filter(|&prompt| self.is_failing(prompt));
            let mut ideas: Vec<_> = failing.flat_map(|prompt| self.ideas(prompt)).collect();
            ideas.sort_by(|a, b| b.2.rank.total_cmp(&a.2.rank));
            for (prompt, owner, keyword) in ideas {
                steps += usize::from(self.is_failing(prompt) && self.add(prompt, owner, keyword));
            }
        }
        steps
    }

    fn ideas(&self, prompt: usize) -> Vec<(usize, Address, Keyword)> {
        let expected = self.board.prompts[prompt].expect.reach;
        let Some(owner) = expected.filter(|&owner| !self.framework.catalog.at(owner).protected)
        else {
            return Vec::new();
        };
        let keywords = self.framework.keywords(&self.board, prompt).into_iter();
        keywords.map(|keyword| (prompt, owner, keyword)).collect()
    }

    fn add(&mut self, prompt: usize, owner: Address, keyword: Keyword) -> bool {
        // A weak word may start a route, as anything is better than none, but not join one.
        if !keyword.is_sound && self.board.has_route(owner) {
            return false;
        }
        let route = self.homes.get(&owner).copied().unwrap_or(self.board.routes.len());
        let key = match self.board.routes.get(route).map(|placed| &placed.key) {
            Some(key) if key.parts.iter().any(|part| part.term.text == keyword.word) => {
                return false;
            }
            Some(key) => Key::new(&format!("{}/{}", key.written, keyword.word)),
            None => Key::new(&keyword.word),
        };
        let change = Change { route, owner: Some(owner), key };
        if !self.board.would_pass(prompt, &change) {
            return false;
        }
        let is_worth = |effect: &Effect| effect.mended.len().cast_signed() > effect.strays.max(0);
        let Some(edits) = self.take(change, is_worth) else { return false };
        edits.added.push(keyword.word);
        self.homes.insert(owner, route);
        true
    }

    /// Makes a change if it breaks nothing and is worth making.
    fn take(&mut self, change: Change, is_worth: impl Fn(&Effect) -> bool) -> Option<&mut Edits> {
        let key = &change.key.written;
        if self.keys.contains(key) || js::array_index(key).is_some() {
            return None;
        }
        let effect = self.board.try_out(&change).filter(is_worth)?;
        if let Some(old) = self.board.routes.get(change.route) {
            self.keys.remove(&old.key.written);
        }
        self.keys.insert(key.clone());
        let edits = self.edits.entry(change.route).or_default();
        edits.mended.extend(effect.mended);
        self.board.apply(change);
        Some(edits)
    }

    fn proposals(self) -> Vec<Proposal> {
        let (framework, prompts) = (self.framework, self.board.prompts);
        let with_cases: FxHashSet<_> = (prompts.iter())
            .filter(|prompt| prompt.source == Source::Suite)
            .filter_map(|prompt| prompt.expect.reach)
            .collect();
        let proposals = self.edits.into_iter().filter_map(|(route, edits)| {
            let (placed, old) = (&self.board.routes[route], framework.table.routes.get(route));
            let owner = placed.owner?;
            let mends_a_case = edits.mended.iter().any(|&at| prompts[at].source == Source::Suite);
            Some(Proposal {
                skill: framework.catalog.at(owner).skill.name.clone(),
                old_key: old.map(|old| old.key.written.clone()),
                line: old.map(|old| old.line),
                key: placed.key.written.clone(),
                added: edits.added,
                removed: edits.removed,
                mends: edits.mended.len(),
                derived_only: !mends_a_case && !with_cases.contains(&owner),
            })
        });
        proposals.filter(|proposal| proposal.old_key.as_ref() != Some(&proposal.key)).collect()
    }
}

/// `key` without a word, or a whole phrase. `None` if it is not there, or nothing would be left.
fn without(key: &Key, word: &str) -> Option<Key> {
    let mut parts: Vec<String> = Vec::new();
    for part in &key.parts {
        if !part.term.pieces.iter().any(|piece| **piece == *word) && part.term.text != word {
            parts.push(part.written.clone());
            continue;
        }
        let pieces = part.written.split(|c| c == '-' || js::is_space(c));
        let kept: Vec<_> = pieces.filter(|p| !p.is_empty() && p.to_lowercase() != word).collect();
        let is_telling = kept.iter().any(|piece| !is_common(&piece.to_lowercase()));
        let rest = kept.join("-");
        let mut others = key.parts.iter().map(|part| &part.written).chain(&parts);
        let is_new = others.all(|other| !other.eq_ignore_ascii_case(&rest));
        if is_telling && is_new && part.term.text != word {
            parts.push(rest);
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
