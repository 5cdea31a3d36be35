//! Which steps are tried, and in what order.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Search;
use super::keywords::in_context;
use super::step::{Aim, Step};
use crate::routes::catalog::{Address, Target};
use crate::routes::is_muted;
use crate::routes::prose::is_occasion;
use crate::routes::report::{Source, TargetKind};
use crate::routes::verdict::{Hit, best};
use crate::routes::words::is_common;
use crate::text::Order;

/// A new route is filled up to this many keywords, to serve more than the prompts at hand.
const NEW_ROUTE_PARTS: usize = 6;
/// A prompt that loses by more words than this is no near miss.
const MOST_DROPPED: usize = 3;

impl Search<'_> {
    /// Takes steps until none is left. Each mends a prompt for good, drops a common word that no
    /// step adds, or fills a new route, so this ends.
    pub(super) fn run(&mut self) {
        while self.drop_common_words() + self.start_routes() + self.mend_prompts() > 0 {}
    }

    /// Takes empty parts and words such as `to` out of keys. These need no failing prompt as proof.
    fn drop_common_words(&mut self) -> usize {
        self.needed.clear();
        let targets = &self.framework.catalog.targets;
        let tested: FxHashSet<_> =
            self.board.tested_targets().map(|(at, _)| Some(targets[at].address)).collect();
        let routes = self.board.routes.iter().filter(|route| tested.contains(&route.owner));
        let words = routes.flat_map(|route| &route.key.parts).flat_map(|part| &part.term.pieces);
        let common: BTreeSet<_> =
            words.filter(|word| word.is_empty() || is_common(word)).cloned().collect();
        let taken = common.into_iter().filter(|word| {
            let aim = if word.is_empty() { Aim::Tidy } else { Aim::Release };
            self.take(Step { drop: vec![word.to_string()], add: Vec::new() }, aim)
        });
        taken.count()
    }

    /// Gives each target that had no route one from its name and the phrases that its author listed.
    fn start_routes(&mut self) -> usize {
        let (framework, mut steps) = (self.framework, 0);
        for (at, _) in self.board.tested_targets() {
            let target = &framework.catalog.targets[at];
            if target.protected || framework.has_route(target.address) {
                continue;
            }
            let listed = target.wording.phrases.iter().filter(|phrase| phrase.listed);
            let name = framework.words_of_name(at);
            for text in listed.map(|phrase| &phrase.text).chain(&name) {
                steps += self.fill_route(at, text);
            }
            if target.kind == TargetKind::Skill && !self.board.has_route(target.address) {
                let occasions = target.wording.claims.iter().filter(|claim| is_occasion(claim));
                steps += occasions.map(|claim| self.fill_route(at, claim)).sum::<usize>();
            }
        }
        steps
    }

    fn fill_route(&mut self, target: usize, text: &str) -> usize {
        let Target { address: owner, kind, .. } = self.framework.catalog.targets[target];
        // Agents are mostly called by skills, so an agent's keyword needs a prompt to show its use.
        let needs_proof = kind == TargetKind::Agent;
        let keywords = self.framework.keywords(target, &text.to_lowercase(), Source::Trigger);
        let taken = keywords.into_iter().filter(|keyword| {
            let home = self.homes.get(&owner).map(|&route| &self.board.routes[route].key.parts);
            let parts = home.map_or(&[][..], Vec::as_slice);
            let is_new = |word: &str| {
                let mut old = parts.iter().flat_map(|part| matching_words(&part.written));
                old.all(|old| !old.contains(word) && !word.contains(old))
            };
            let step = Step { drop: Vec::new(), add: vec![(owner, keyword.clone())] };
            parts.len() < NEW_ROUTE_PARTS
                && matching_words(keyword)
                    .all(|word| is_new(word) && !self.is_elsewhere(owner, word))
                && ((!needs_proof && self.take(step.clone(), Aim::Tidy))
                    || self.take(step, Aim::Mend))
        });
        taken.count()
    }

    fn mend_prompts(&mut self) -> usize {
        let (mut tried, mut steps) = (FxHashSet::default(), 0);
        for (target, prompts) in self.board.tested_targets() {
            if self.framework.catalog.targets[target].protected {
                continue;
            }
            for prompt in prompts {
                if !self.board.needs_mending(prompt) {
                    continue;
                }
                steps += usize::from(self.steps_for(prompt).into_iter().any(|step| {
                    !tried.contains(&step)
                        && self.would_mend(prompt, &step)
                        && tried.insert(step.clone())
                        && self.take(step, Aim::Mend)
                }));
            }
        }
        steps
    }

    /// The least that could mend a prompt comes first: fewer words, then more, then both.
    fn steps_for(&self, prompt: usize) -> Vec<Step> {
        let loose = self.loose_words(prompt);
        let mut drops: Vec<_> = loose.iter().map(|word| vec![word.clone()]).collect();
        drops.extend((2..=MOST_DROPPED).contains(&loose.len()).then_some(loose));
        let additions = self.additions(prompt);
        let step = |drop: &Vec<String>, add: Option<&(Address, String)>| Step {
            drop: drop.clone(),
            add: add.into_iter().cloned().collect(),
        };
        let mut steps: Vec<_> = drops.iter().map(|drop| step(drop, None)).collect();
        for drop in [Vec::new()].iter().chain(&drops) {
            steps.extend(additions.iter().map(|add| step(drop, Some(add))));
        }
        steps
    }

    /// The keywords that could bring a prompt to its target, best first.
    pub(super) fn additions(&self, prompt: usize) -> Vec<(Address, String)> {
        let (framework, own) = (self.framework, &self.board.prompts[prompt]);
        let Some(owner) = own.expect.reach.filter(|&at| !framework.catalog.at(at).protected) else {
            return Vec::new();
        };
        let (target, words) = (framework.catalog.position(owner), self.board.words(prompt));
        if own.source == Source::Name {
            return Vec::new();
        }
        let find = || framework.keywords(target, &words.text, own.source);
        let mut keywords = self.keywords[prompt].get_or_init(find).clone();
        keywords
            .retain(|keyword| !matching_words(keyword).any(|word| self.is_elsewhere(owner, word)));
        let is_telling = |word: &str| {
            framework.is_named_for(target, word) || !framework.lexicon().is_everyday(word)
        };
        let new = keywords.into_iter().map(|keyword| (owner, keyword));
        new.chain(self.reinforcements(prompt, is_telling)).collect()
    }

    /// Phrases of words that the target's route has already, and no other does. They add to its
    /// score for this prompt, and cannot catch one that the route does not match now.
    pub(super) fn reinforcements(
        &self,
        prompt: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<(Address, String)> {
        let Some(owner) = self.board.prompts[prompt].expect.reach else { return Vec::new() };
        let Some(route) = self.homes.get(&owner).map(|&at| &self.board.routes[at]) else {
            return Vec::new();
        };
        let pieces = route.key.parts.iter().flat_map(|part| &part.term.pieces);
        let words: BTreeSet<&str> =
            pieces.map(|word| &**word).filter(|word| !is_muted(word)).collect();
        let is_own = |word: &&str| self.owns(route, word) && !self.is_elsewhere(owner, word);
        let said = &self.board.words(prompt).pieces;
        let matched = words.iter().copied().filter(|word| said.iter().any(|own| **own == **word));
        let phrases = matched.filter(is_own).filter(|word| is_wanted(word)).filter_map(|word| {
            let mut rare = words
                .iter()
                .copied()
                .filter(|other| *other != word && !self.framework.lexicon().is_everyday(other));
            let paired = rare.find(is_own).map(|other| format!("{word}-{other}"));
            Some((owner, paired.or_else(|| in_context(word, &self.board.words(prompt).text))?))
        });
        phrases.collect()
    }

    /// Whether a route to any other target has this word.
    fn is_elsewhere(&self, owner: Address, word: &str) -> bool {
        self.board.routes_with(word).any(|route| route.owner != Some(owner))
    }

    /// The routes that stand between a prompt and a pass, the winner first.
    pub(super) fn obstacles(&self, prompt: usize) -> Vec<Hit> {
        let (expect, hits) = (self.board.prompts[prompt].expect, self.board.hits(prompt));
        let is_own = |hit: &Hit| hit.owner.is_some() && hit.owner == expect.reach;
        let own = best(hits.clone().filter(is_own)).map_or(0.0, |hit| hit.score);
        let least = own.max(self.framework.options.scoring.threshold);
        let only_avoids = expect.avoid.is_some() && self.board.expected(prompt).is_none();
        let is_in_way =
            |hit: &Hit| if only_avoids { hit.owner == expect.avoid } else { !is_own(hit) };
        let mut obstacles: Vec<_> =
            hits.filter(|hit| hit.score >= least && is_in_way(hit)).collect();
        obstacles.order_by(|a, b| b.score.total_cmp(&a.score).then(a.route.cmp(&b.route)));
        obstacles
    }

    /// The words by which those routes match the prompt, and that are not theirs.
    fn loose_words(&self, prompt: usize) -> Vec<String> {
        let (words, scorer) = (self.board.words(prompt), self.framework.options.scoring.scorer);
        let mut loose = BTreeSet::new();
        for hit in self.obstacles(prompt) {
            let route = &self.board.routes[hit.route];
            let found = route.key.parts.iter().filter_map(|part| part.earn(words, scorer));
            for word in found.flat_map(|earned| earned.found.split(' ')) {
                if !loose.contains(word) && !self.needed.contains(word) && !self.owns(route, word) {
                    loose.insert(word);
                }
            }
        }
        loose.into_iter().map(str::to_owned).collect()
    }
}

/// The words that set a keyword off.
fn matching_words(keyword: &str) -> impl Iterator<Item = &str> {
    keyword.split('-').filter(|word| !is_muted(word))
}
