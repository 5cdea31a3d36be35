//! The targets' prompts with their verdicts, and what a change to the routes would do to them.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Framework;
use super::catalog::Address;
use super::prompts::Prompt;
use super::report::Source;
use super::score::Words;
use super::scores::{Change, Scores};
use super::verdict::{Hit, RouteVerdict, Routing};

pub struct Board<'a> {
    pub prompts: &'a [Prompt],
    /// The last change to each route: the table's in the router's order, then any that were added.
    pub routes: Vec<Change>,
    scores: Scores,
    routed: FxHashSet<Address>,
    /// The routes whose keys have each word.
    by_word: FxHashMap<Box<str>, BTreeSet<usize>>,
    /// The negative cases that name each rival.
    passed_on: FxHashMap<Address, Vec<usize>>,
}

/// What some changes would do.
#[derive(Default)]
pub struct Effect {
    /// Prompts that fail now and would pass.
    pub mended: Vec<usize>,
    /// Prompts that pass now and would fare worse, with how they would fare.
    pub broken: Vec<(usize, Routing)>,
    /// How many failing prompts a changed route would draw from elsewhere, though not its own.
    pub strays: usize,
}

impl<'a> Board<'a> {
    pub fn new(framework: &Framework, prompts: &'a [Prompt]) -> Self {
        let texts = prompts.iter().map(|prompt| prompt.text.as_str());
        let mut board = Self {
            prompts,
            routes: Vec::new(),
            scores: Scores::new(texts, framework.options.scoring),
            routed: FxHashSet::default(),
            by_word: FxHashMap::default(),
            passed_on: FxHashMap::default(),
        };
        for (at, Prompt { expect, .. }) in prompts.iter().enumerate() {
            if let (Some(rival), Some(_)) = (expect.reach, expect.avoid) {
                board.passed_on.entry(rival).or_default().push(at);
            }
        }
        for (at, route) in framework.table.routes.iter().enumerate() {
            let owner = framework.catalog.resolve(&route.target);
            board.apply(Change { route: at, owner, key: route.key.clone() });
        }
        board
    }

    pub fn words(&self, prompt: usize) -> &Words {
        self.scores.words(prompt)
    }

    pub fn hits(&self, prompt: usize) -> impl Iterator<Item = Hit> + Clone {
        self.scores.hits(prompt).iter().copied()
    }

    /// The routes whose keys have this word, in the router's order.
    pub fn routes_with(&self, word: &str) -> impl Iterator<Item = &Change> {
        self.by_word.get(word).into_iter().flatten().map(|&route| &self.routes[route])
    }

    pub fn has_route(&self, target: Address) -> bool {
        self.routed.contains(&target)
    }

    /// The target that must take a prompt, as the routes stand.
    pub fn expected(&self, prompt: usize) -> Option<Address> {
        let expect = self.prompts[prompt].expect;
        expect.due(self.has_route(expect.reach?))
    }

    pub fn outcome(&self, prompt: usize) -> Routing {
        self.judge(prompt, self.scores.hits(prompt), &[])
    }

    /// `hits` are those after `changes`.
    fn judge(&self, prompt: usize, hits: &[Hit], changes: &[Change]) -> Routing {
        let expect = self.prompts[prompt].expect;
        let has_route = expect.reach.is_some_and(|target| {
            self.has_route(target) || changes.iter().any(|change| change.owner == Some(target))
        });
        expect.judge(hits.iter().copied(), has_route, self.scores.scoring.threshold)
    }

    pub fn needs_mending(&self, prompt: usize) -> bool {
        self.prompts[prompt].is_goal() && !self.outcome(prompt).verdict.passes()
    }

    /// Each target that is under test, with the positions of all its prompts.
    pub fn tested_targets(&self) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let mut end = 0;
        self.prompts.chunk_by(|a, b| a.target == b.target).filter_map(move |own| {
            end += own.len();
            own[0].reported.then_some((own[0].target, end - own.len()..end))
        })
    }

    /// The worst verdict among one target's prompts, and the share that pass to three decimals.
    ///
    /// A derived prompt that no route takes is only a guess at a request. It counts as WEAK
    /// beside any that a route does take, so that UNREACHABLE points to a route that is missing.
    pub fn verdict_and_accuracy(&self, prompts: &[usize]) -> (RouteVerdict, f64) {
        let verdicts: Vec<_> = prompts.iter().map(|&prompt| self.outcome(prompt).verdict).collect();
        let passed = verdicts.iter().filter(|verdict| verdict.passes()).count();
        let share = passed as f64 / verdicts.len().max(1) as f64;
        let is_within_reach = verdicts.iter().zip(prompts).any(|(&verdict, &prompt)| {
            verdict != RouteVerdict::Unreachable && self.prompts[prompt].expect.avoid.is_none()
        });
        let weighed = verdicts.iter().zip(prompts).map(|(&verdict, &prompt)| {
            let is_guess = self.prompts[prompt].source != Source::Suite;
            match verdict {
                RouteVerdict::Unreachable if is_guess && is_within_reach => RouteVerdict::Weak,
                _ => verdict,
            }
        });
        (weighed.max().unwrap_or(RouteVerdict::Pass), (share * 1000.0).round() / 1000.0)
    }

    /// Whether the changes would make this one prompt pass. Far cheaper than [`Self::try_out`].
    pub fn would_pass(&self, prompt: usize, changes: &[Change]) -> bool {
        self.judge(prompt, &self.scores.hits_after(prompt, changes), changes).verdict.passes()
    }

    /// Tries changes, all together, against all prompts.
    pub fn try_out(&self, changes: &[Change]) -> Effect {
        // A rival's first route makes it answer for these, whether or not its key matches them.
        let owners = changes.iter().filter_map(|change| change.owner);
        let newcomers = owners.filter(|&owner| !self.has_route(owner));
        let passed_on: Vec<_> =
            newcomers.filter_map(|owner| self.passed_on.get(&owner)).flatten().collect();

        let mut effect = Effect::default();
        let mut weigh = |prompt, hits: &[Hit]| {
            let (before, after) = (self.outcome(prompt), self.judge(prompt, hits, changes));
            match (before.verdict.passes(), after.verdict.passes()) {
                (true, _) if after.verdict > before.verdict => effect.broken.push((prompt, after)),
                (false, true) if self.prompts[prompt].is_goal() => effect.mended.push(prompt),
                (false, false) => {
                    let is_drawn = |hit: Hit| {
                        hit.owner != self.prompts[prompt].expect.reach
                            && before
                                .taken_by
                                .is_none_or(|old| old.route != hit.route && old.score < hit.score)
                    };
                    effect.strays += usize::from(after.taken_by.is_some_and(is_drawn));
                }
                _ => {}
            }
        };
        self.scores.preview(changes, |prompt, hits| {
            if !passed_on.contains(&&prompt) {
                weigh(prompt, hits);
            }
        });
        for &prompt in passed_on {
            weigh(prompt, &self.scores.hits_after(prompt, changes));
        }
        effect
    }

    pub fn apply(&mut self, change: Change) {
        self.scores.apply(&change);
        self.routed.extend(change.owner);
        let old = self.routes.get(change.route).into_iter().flat_map(|old| &old.key.parts);
        for word in old.flat_map(|part| &part.term.pieces) {
            self.by_word.entry(word.clone()).or_default().remove(&change.route);
        }
        for word in change.key.parts.iter().flat_map(|part| &part.term.pieces) {
            self.by_word.entry(word.clone()).or_default().insert(change.route);
        }
        match self.routes.get_mut(change.route) {
            Some(old) => *old = change,
            None => self.routes.push(change),
        }
    }
}
