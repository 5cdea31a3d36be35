//! Every prompt scored against every route, kept up to date as routes change.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Address;
use super::index::PromptIndex;
use super::prompts::Prompt;
use super::score::{Key, Words};
use super::verdict::{Hit, RouteVerdict, Routing};
use super::{Framework, Scoring};

/// A route as it stands on the board.
pub struct Placed {
    pub key: Key,
    pub owner: Option<Address>,
    /// The prompts that it matches, in order.
    matched: Vec<usize>,
}

pub struct Board<'a> {
    pub prompts: &'a [Prompt],
    /// The table's routes in the router's order, then any that were added.
    pub routes: Vec<Placed>,
    scoring: Scoring,
    index: PromptIndex,
    routed: FxHashSet<Address>,
    /// The negative cases that name each rival.
    passed_on: FxHashMap<Address, Vec<usize>>,
    hits: Vec<Vec<Hit>>,
}

/// Another key for a route, or a new route if `route` is one past the last.
pub struct Change {
    pub route: usize,
    pub owner: Option<Address>,
    pub key: Key,
}

/// What a change would do.
#[derive(Default)]
pub struct Effect {
    /// Prompts that fail now and would pass.
    pub mended: Vec<usize>,
    /// How many more of other targets' failing prompts the route would take; below zero for fewer.
    pub strays: isize,
}

impl<'a> Board<'a> {
    pub fn new(framework: &Framework, prompts: &'a [Prompt]) -> Self {
        let mut board = Self {
            prompts,
            routes: Vec::new(),
            scoring: framework.options.scoring,
            index: PromptIndex::new(prompts.iter().map(|prompt| prompt.text.as_str())),
            routed: FxHashSet::default(),
            passed_on: FxHashMap::default(),
            hits: vec![Vec::new(); prompts.len()],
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
        self.index.prompt(prompt)
    }

    pub fn hits(&self, prompt: usize) -> impl Iterator<Item = Hit> + Clone {
        self.hits[prompt].iter().copied()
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
        let expect = self.prompts[prompt].expect;
        let has_route = expect.reach.is_some_and(|target| self.has_route(target));
        expect.judge(self.hits(prompt), has_route, self.scoring.threshold)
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

    /// The worst verdict among these prompts, and the share that pass to three decimals.
    pub fn verdict_and_accuracy(
        &self,
        prompts: impl Iterator<Item = usize>,
    ) -> (RouteVerdict, f64) {
        let verdicts: Vec<_> = prompts.map(|prompt| self.outcome(prompt).verdict).collect();
        let passed = verdicts.iter().filter(|verdict| verdict.passes()).count();
        let share = passed as f64 / verdicts.len().max(1) as f64;
        (
            verdicts.into_iter().max().unwrap_or(RouteVerdict::Pass),
            (share * 1000.0).round() / 1000.0,
        )
    }

    /// Whether the change would make this one prompt pass. Far cheaper than [`Self::try_out`].
    pub fn would_pass(&self, prompt: usize, change: &Change) -> bool {
        let score = change.key.score(self.words(prompt), self.scoring.scorer);
        self.outcome_with(prompt, change, score).verdict.passes()
    }

    /// Tries a change against all prompts. `None` if any that passes would fare worse.
    pub fn try_out(&self, change: &Change) -> Option<Effect> {
        let mut scores = self.index.scores(&change.key, self.scoring.scorer);
        let matched = self.routes.get(change.route).into_iter().flat_map(|route| &route.matched);
        // A rival's first route makes it answer for these, whether or not its key matches them.
        let passed_on = change.owner.and_then(|owner| self.passed_on.get(&owner));
        scores.extend(matched.chain(passed_on.into_iter().flatten()).map(|&prompt| (prompt, 0.0)));
        scores.sort_by_key(|&(prompt, _)| prompt);
        scores.dedup_by_key(|&mut (prompt, _)| prompt);

        let mut effect = Effect::default();
        for (prompt, score) in scores {
            let (before, after) = (self.outcome(prompt), self.outcome_with(prompt, change, score));
            if before.verdict.passes() && after.verdict > before.verdict {
                return None;
            }
            if after.verdict.passes() && !before.verdict.passes() && self.prompts[prompt].is_goal()
            {
                effect.mended.push(prompt);
            }
            let is_stray = |outcome: Routing| {
                !outcome.verdict.passes()
                    && self.prompts[prompt].expect.reach != change.owner
                    && outcome.taken_by.is_some_and(|hit| hit.route == change.route)
            };
            effect.strays += isize::from(is_stray(after)) - isize::from(is_stray(before));
        }
        Some(effect)
    }

    fn outcome_with(&self, prompt: usize, change: &Change, score: f64) -> Routing {
        let changed = Hit { route: change.route, owner: change.owner, score };
        let others = self.hits(prompt).filter(|hit| hit.route != change.route);
        let expect = self.prompts[prompt].expect;
        let has_route = expect.reach == change.owner
            || expect.reach.is_some_and(|target| self.has_route(target));
        let hits = others.chain((score > 0.0).then_some(changed));
        expect.judge(hits, has_route, self.scoring.threshold)
    }

    pub fn apply(&mut self, Change { route, owner, key }: Change) {
        for &prompt in self.routes.get(route).into_iter().flat_map(|old| &old.matched) {
            self.hits[prompt].retain(|hit| hit.route != route);
        }
        let mut matched = Vec::new();
        for (prompt, score) in self.index.scores(&key, self.scoring.scorer) {
            self.hits[prompt].push(Hit { route, owner, score });
            matched.push(prompt);
        }
        self.routed.extend(owner);
        let placed = Placed { key, owner, matched };
        match self.routes.get_mut(route) {
            Some(old) => *old = placed,
            None => self.routes.push(placed),
        }
    }
}
