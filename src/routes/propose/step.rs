//! One step of the search: a few changes that are tried, and made, together.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Search;
use super::narrow::Cut;
use crate::routes::board::Effect;
use crate::routes::catalog::Address;
use crate::routes::edit::is_muted;
use crate::routes::js;
use crate::routes::score::Key;
use crate::routes::scores::Change;
use crate::routes::verdict::Hit;

/// How often a step that breaks something is adjusted and tried again.
const MOST_ATTEMPTS: usize = 6;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Step {
    /// Words that leave every route that does not own them. Taken from one route alone, a word
    /// would only hand its prompts to the next.
    pub drop: Vec<String>,
    pub add: Vec<(Address, String)>,
}

/// What a step must achieve, besides doing no harm.
#[derive(Clone, Copy)]
pub enum Aim {
    /// More prompts pass than are drawn astray.
    Mend,
    /// That, or more texts are let go by routes that have no claim to them.
    Release,
    /// No prompt is drawn astray.
    Tidy,
}

/// For each route, how many ways to cut it have failed.
type Cuts = BTreeMap<usize, usize>;

impl Search<'_> {
    /// Whether the step, as it stands, would make this one prompt pass.
    pub(super) fn would_mend(&self, prompt: usize, step: &Step) -> bool {
        // A route that does not match the prompt has no bearing on it, with a word less or not.
        let owners = step.add.iter().filter_map(|(owner, _)| self.homes.get(owner).copied());
        let matching = self.board.hits(prompt).map(|hit| hit.route);
        let routes: FxHashSet<_> = matching.chain(owners).collect();
        let changes = self.changes(step, &Cuts::new(), |route| routes.contains(&route));
        !changes.is_empty() && self.board.would_pass(prompt, &changes)
    }

    /// Makes a step if it can be made harmless and meets its aim.
    pub(super) fn take(&mut self, mut step: Step, aim: Aim) -> bool {
        let lone_word = (step.add.is_empty() && step.drop.len() == 1).then(|| step.drop[0].clone());
        let Some((changes, effect, released)) = self.made_harmless(&mut step) else {
            self.needed.extend(lone_word);
            return false;
        };
        let mends = effect.mended.len() > effect.strays;
        let is_worth = match aim {
            Aim::Mend => mends,
            Aim::Release => mends || released > effect.strays,
            Aim::Tidy => effect.strays == 0,
        };
        if is_worth {
            self.make(changes, &effect);
        }
        is_worth
    }

    /// The step's changes, their effect, and how many texts of the guard they release.
    ///
    /// Where dropping a word breaks a prompt, that prompt's route gets a keyword in return, or is
    /// cut in another way, or keeps the word.
    fn made_harmless(&self, step: &mut Step) -> Option<(Vec<Change>, Effect, usize)> {
        let mut cuts = Cuts::new();
        for _ in 0..MOST_ATTEMPTS {
            let changes = self.changes(step, &cuts, |_| true);
            if changes.is_empty() || !self.are_distinct(&changes) {
                return None;
            }
            let (mut effect, disturbance) =
                (self.board.try_out(&changes), self.disturbance(&changes));
            effect.broken.retain(|&(prompt, _)| !self.passes_by_luck(prompt));
            if effect.broken.is_empty() && disturbance.harms.is_empty() {
                return Some((changes, effect, disturbance.released));
            }
            if step.drop.is_empty() {
                return None;
            }
            let is_changed = |hit: &Hit| changes.iter().any(|change| change.route == hit.route);
            let culprit = |before: Option<Hit>, after: Option<Hit>| {
                before.filter(is_changed).or(after.filter(is_changed)).map(|hit| hit.route)
            };
            let harms = disturbance.harms.iter();
            let mut culprits: BTreeSet<_> =
                harms.filter_map(|harm| culprit(harm.before, harm.after)).collect();
            let added = step.add.len();
            for &(prompt, after) in &effect.broken {
                if !self.make_up_for(prompt, &changes, step) {
                    culprits.extend(culprit(self.board.outcome(prompt).taken_by, after.taken_by));
                }
            }
            if culprits.is_empty() && step.add.len() == added {
                return None;
            }
            culprits.into_iter().for_each(|route| *cuts.entry(route).or_default() += 1);
        }
        None
    }

    /// Whether an unreported derived prompt reaches its target only by a word such as `create`.
    fn passes_by_luck(&self, prompt: usize) -> bool {
        let is_unclaimed = |hit| self.claim_on(hit, self.board.words(prompt)) == 0.0;
        !self.board.prompts[prompt].is_goal()
            && self.board.outcome(prompt).taken_by.is_some_and(is_unclaimed)
    }

    /// Adds to a step a keyword by which a prompt would still pass after `changes`, if there is one.
    fn make_up_for(&self, prompt: usize, changes: &[Change], step: &mut Step) -> bool {
        // Only these bear on the prompt, and copying all the changes for each keyword is slow.
        let reach = self.board.prompts[prompt].expect.reach;
        let matches =
            |change: &Change| self.board.hits(prompt).any(|hit| hit.route == change.route);
        let (words, scorer) = (self.board.words(prompt), self.framework.options.scoring.scorer);
        let bears = |change: &&Change| {
            change.owner == reach
                || change.route >= self.board.routes.len()
                || matches(change)
                || change.key.score(words, scorer) > 0.0
        };
        let changes: Vec<_> = changes.iter().filter(bears).cloned().collect();
        let mut additions =
            self.additions(prompt).into_iter().chain(self.reinforcements(prompt, |_| true));
        let addition = additions.find(|(owner, keyword)| {
            let mut changes = changes.to_vec();
            self.add_keyword(&mut changes, *owner, keyword);
            self.board.has_route(*owner) && self.board.would_pass(prompt, &changes)
        });
        addition.map(|addition| step.add.push(addition)).is_some()
    }

    /// Words are dropped only from the routes that are `wanted`.
    fn changes(&self, step: &Step, cuts: &Cuts, wanted: impl Fn(usize) -> bool) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        let holders = step.drop.iter().flat_map(|word| self.board.routes_with(word));
        let holders = holders.filter(|route| wanted(route.route));
        for route in
            holders.map(|route| (route.route, route)).collect::<BTreeMap<_, _>>().into_values()
        {
            let attempt = cuts.get(&route.route).copied().unwrap_or_default();
            let mut narrower: Option<Change> = None;
            for word in &step.drop {
                if let Some(cut) = Cut::at(attempt, word)
                    && let Some(key) = self.narrowed(narrower.as_ref().unwrap_or(route), word, cut)
                {
                    narrower = Some(Change { key, ..*route });
                }
            }
            changes.extend(narrower);
        }
        for (owner, keyword) in &step.add {
            self.add_keyword(&mut changes, *owner, keyword);
        }
        changes
    }

    /// Puts a keyword into a target's route, or into a new one, on top of `changes`.
    pub(super) fn add_keyword(&self, changes: &mut Vec<Change>, owner: Address, keyword: &str) {
        let route = self.homes.get(&owner).copied().unwrap_or(self.board.routes.len());
        let changed = changes.iter().position(|change| change.route == route);
        let key = match changed.map(|at| &changes[at]).or(self.board.routes.get(route)) {
            Some(old) => with(&old.key, keyword),
            None => Some(Key::new(keyword)),
        };
        if let Some(key) = key {
            changes.retain(|change| change.route != route);
            changes.push(Change { route, owner: Some(owner), key });
        }
    }

    /// A key that is there twice would replace a route, and an index would jump the queue.
    pub(super) fn are_distinct(&self, changes: &[Change]) -> bool {
        let mut new = BTreeSet::new();
        changes.iter().map(|change| &change.key.written).all(|key| {
            new.insert(key) && !self.keys.contains(key) && js::array_index(key).is_none()
        })
    }

    fn make(&mut self, changes: Vec<Change>, effect: &Effect) {
        for &prompt in &effect.mended {
            let (expect, taker) =
                (self.board.prompts[prompt].expect, self.board.outcome(prompt).taken_by);
            let narrowed = |change: &&Change| taker.is_some_and(|hit| hit.route == change.route);
            let own = |change: &&Change| change.owner == expect.reach;
            let cause = changes.iter().find(narrowed).or_else(|| changes.iter().find(own));
            self.mended.entry(cause.unwrap_or(&changes[0]).route).or_default().push(prompt);
        }
        for change in changes {
            if let Some(old) = self.board.routes.get(change.route) {
                self.keys.remove(&old.key.written);
            }
            self.keys.insert(change.key.written.clone());
            self.mended.entry(change.route).or_default();
            if let Some(owner) = change.owner {
                self.homes.entry(owner).or_insert(change.route);
            }
            self.guard.apply(&change);
            self.board.apply(change);
        }
    }
}

/// `None` where the key has the keyword already, in any order and whatever is in its brackets.
fn with(key: &Key, keyword: &str) -> Option<Key> {
    fn sorted<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut words: Vec<_> =
            words.map(|word| if is_muted(word) { "()" } else { word }).collect();
        words.sort_unstable();
        words
    }
    let words = sorted(keyword.split('-'));
    let is_there =
        key.parts.iter().any(|part| sorted(part.term.pieces.iter().map(|word| &**word)) == words);
    (!is_there).then(|| Key::new(&format!("{}/{keyword}", key.written)))
}
