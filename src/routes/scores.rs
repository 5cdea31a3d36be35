//! A list of prompts scored against every route, kept up to date as routes change.

use super::Scoring;
use super::catalog::Address;
use super::index::PromptIndex;
use super::score::{Key, Words};
use super::verdict::Hit;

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
    /// By route: the prompts that it matches, in order, with their scores.
    matched: Vec<Vec<(usize, f64)>>,
}

impl Scores {
    pub fn new<'a>(prompts: impl ExactSizeIterator<Item = &'a str>, scoring: Scoring) -> Self {
        let hits = vec![Vec::new(); prompts.len()];
        Self { scoring, index: PromptIndex::new(prompts), hits, matched: Vec::new() }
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

    /// Calls `visit` for each prompt whose scores `changes` would alter, with its hits as they
    /// would then be.
    pub fn preview(&self, changes: &[Change], mut visit: impl FnMut(usize, &[Hit])) {
        let mut altered = Vec::new();
        for &Change { route, owner, ref key } in changes {
            let old = self.matched.get(route).map_or(&[][..], Vec::as_slice);
            let new = self.index.scores(key, self.scoring.scorer);
            let score_in = |scores: &[(usize, f64)], prompt| {
                scores.binary_search_by_key(&prompt, |&(at, _)| at).ok().map(|at| scores[at].1)
            };
            let lost = old.iter().filter(|&&(prompt, _)| score_in(&new, prompt).is_none());
            let moved = new.iter().filter(|&&(prompt, score)| score_in(old, prompt) != Some(score));
            let scores = lost.map(|&(prompt, _)| (prompt, 0.0)).chain(moved.copied());
            altered.extend(scores.map(|(prompt, score)| (prompt, Hit { route, owner, score })));
        }
        altered.sort_by_key(|&(prompt, hit)| (prompt, hit.route));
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
        if route == self.matched.len() {
            self.matched.push(Vec::new());
        }
        for &(prompt, _) in &self.matched[route] {
            self.hits[prompt].retain(|hit| hit.route != route);
        }
        self.matched[route] = self.index.scores(key, self.scoring.scorer);
        for &(prompt, score) in &self.matched[route] {
            self.hits[prompt].push(Hit { route, owner, score });
        }
    }
}
