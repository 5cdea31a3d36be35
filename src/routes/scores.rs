//! A list of prompts scored against every route, kept up to date as routes change.

use super::Scoring;
use super::catalog::Address;
use super::index::PromptIndex;
use super::score::{Key, Part, Words};
use super::verdict::Hit;
use crate::settings::Scorer;
use crate::text::Order;

/// Another key for a route, or a new route if `route` is one past the last.
#[derive(Clone)]
pub struct Change {
    pub route: usize,
    pub owner: Option<Address>,
    pub key: Key,
}

pub struct Scores {
    pub scoring: Scoring,
    index: PromptIndex,
    /// By prompt: the routes that match it.
    hits: Vec<Vec<Hit>>,
    /// By route: its key, and the prompts that it matches.
    routes: Vec<(Key, Vec<usize>)>,
}

impl Scores {
    pub fn new<'a>(prompts: impl ExactSizeIterator<Item = &'a str>, scoring: Scoring) -> Self {
        let hits = vec![Vec::new(); prompts.len()];
        Self { scoring, index: PromptIndex::new(prompts), hits, routes: Vec::new() }
    }

    pub fn words(&self, prompt: usize) -> &Words {
        self.index.prompt(prompt)
    }

    pub fn hits(&self, prompt: usize) -> &[Hit] {
        &self.hits[prompt]
    }

    /// The hits that one prompt would have after `changes`.
    pub fn hits_after(&self, prompt: usize, changes: &[Change]) -> Vec<Hit> {
        let mut hits = self.hits[prompt].clone();
        hits.retain(|hit| changes.iter().all(|change| change.route != hit.route));
        for &Change { route, owner, ref key } in changes {
            let score = key.score(self.words(prompt), self.scoring.scorer);
            hits.extend((score > 0.0).then_some(Hit { route, owner, score }));
        }
        hits
    }

    /// Calls `visit` for each prompt whose scores `changes` may alter, with its hits as they
    /// would then be.
    pub fn preview(&self, changes: &[Change], mut visit: impl FnMut(usize, &[Hit])) {
        let mut altered = Vec::new();
        for &Change { route, owner, ref key } in changes {
            let old = self.routes.get(route).map_or(&[][..], |(old, _)| &old.parts);
            // With `mtest` a part earns the same whatever the others are, so most prompts are spared.
            let is_same = |part: &&Part| {
                let times =
                    |parts: &[Part]| parts.iter().filter(|own| own.written == part.written).count();
                self.scoring.scorer == Scorer::Mtest && times(old) == times(&key.parts)
            };
            let [lost, gained] = [old, &key.parts]
                .map(|parts| Vec::from_iter(parts.iter().filter(|part| !is_same(part))));
            let candidates = self.index.candidates(lost.iter().chain(&gained).copied());
            altered.extend(candidates.into_iter().filter_map(|prompt| {
                let (words, scorer) = (self.words(prompt), self.scoring.scorer);
                let earned = |parts: &[&Part]| -> f64 {
                    parts
                        .iter()
                        .filter_map(|part| part.earn(words, scorer))
                        .map(|one| one.weight)
                        .sum()
                };
                let before = self.hits[prompt].iter().find(|hit| hit.route == route);
                let score = match scorer {
                    // Its weights are whole numbers, so this is exact.
                    Scorer::Mtest => {
                        before.map_or(0.0, |hit| hit.score - earned(&lost)) + earned(&gained)
                    }
                    Scorer::Hook => key.score(words, scorer),
                };
                let is_concerned = score > 0.0 || before.is_some();
                is_concerned.then_some((prompt, Hit { route, owner, score }))
            }));
        }
        altered.order_by_key(|&(prompt, hit)| (prompt, hit.route));
        let mut hits = Vec::new();
        for own in altered.chunk_by(|a, b| a.0 == b.0) {
            let prompt = own[0].0;
            let stays =
                |hit: &&Hit| own.binary_search_by_key(&hit.route, |new| new.1.route).is_err();
            hits.clear();
            hits.extend(self.hits[prompt].iter().filter(stays));
            hits.extend(own.iter().map(|&(_, hit)| hit).filter(|hit| hit.score > 0.0));
            visit(prompt, &hits);
        }
    }

    pub fn apply(&mut self, &Change { route, owner, ref key }: &Change) {
        for &prompt in self.routes.get(route).into_iter().flat_map(|(_, matched)| matched) {
            self.hits[prompt].retain(|hit| hit.route != route);
        }
        let mut matched = Vec::new();
        for (prompt, score) in self.index.scores(key, self.scoring.scorer) {
            self.hits[prompt].push(Hit { route, owner, score });
            matched.push(prompt);
        }
        match self.routes.get_mut(route) {
            Some(old) => *old = (key.clone(), matched),
            None => self.routes.push((key.clone(), matched)),
        }
    }
}
