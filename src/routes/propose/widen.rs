//! Steps that add keywords, and with them new routes.

use std::ops::Range;

use super::Search;
use super::keywords::Keyword;
use crate::routes::board::{Change, Effect};
use crate::routes::catalog::Address;
use crate::routes::score::Key;

/// A new route is filled up to this many keywords, to serve more than the prompts at hand.
const NEW_ROUTE_PARTS: usize = 4;

/// A keyword for a target, and the prompt that it comes from.
struct Idea {
    prompt: usize,
    owner: Address,
    keyword: Keyword,
}

impl Search<'_> {
    pub(super) fn add_keywords(&mut self) -> usize {
        let mut steps = 0;
        for (_, prompts) in self.board.tested_targets() {
            let failing = prompts.clone().filter(|&prompt| self.board.needs_mending(prompt));
            for idea in self.ideas(failing) {
                steps += usize::from(self.board.needs_mending(idea.prompt) && self.mend(idea));
            }
            steps += self.fill_new_route(prompts);
        }
        steps
    }

    /// The best first, whichever prompt they are in.
    fn ideas(&self, prompts: impl Iterator<Item = usize>) -> Vec<Idea> {
        let mut ideas = Vec::new();
        for prompt in prompts {
            let expected = self.board.prompts[prompt].expect.reach;
            if let Some(owner) = expected.filter(|&at| !self.framework.catalog.at(at).protected) {
                let keywords = self.framework.keywords(&self.board, prompt).into_iter();
                ideas.extend(keywords.map(|keyword| Idea { prompt, owner, keyword }));
            }
        }
        ideas.sort_by(|a, b| a.keyword.order(&b.keyword));
        ideas
    }

    fn mend(&mut self, idea: Idea) -> bool {
        // A doubtful word may start a route, as that is better than none, but not join one.
        if !idea.keyword.is_sound && self.board.has_route(idea.owner) {
            return false;
        }
        let change = self.change(&idea).filter(|change| self.board.would_pass(idea.prompt, change));
        let is_worth = |effect: &Effect| effect.mended.len().cast_signed() > effect.strays.max(0);
        change.is_some_and(|change| self.add(idea, change, is_worth))
    }

    /// Gives a target that had no route more of its own words, though no goal needs them.
    /// With no goal to speak for it, only a word of the name may start the route.
    fn fill_new_route(&mut self, prompts: Range<usize>) -> usize {
        let owner =
            self.framework.catalog.targets[self.board.prompts[prompts.start].target].address;
        let route = self.homes.get(&owner).copied().unwrap_or(self.board.routes.len());
        if self.framework.has_route(owner) {
            return 0;
        }
        let mut steps = 0;
        for idea in self.ideas(prompts) {
            let parts = self.board.routes.get(route).map_or(&[][..], |placed| &placed.key.parts);
            let word = &idea.keyword.word;
            let is_news = |term: &String| !term.contains(word) && !word.contains(term);
            if parts.len() < NEW_ROUTE_PARTS
                && idea.owner == owner
                && idea.keyword.is_sound
                && (idea.keyword.in_name || !parts.is_empty())
                && parts.iter().all(|part| is_news(&part.term.text))
                && let Some(change) = self.change(&idea)
                && self.board.would_pass(idea.prompt, &change)
            {
                steps += usize::from(self.add(idea, change, |effect| effect.strays <= 0));
            }
        }
        steps
    }

    /// `None` where the route has the keyword already.
    fn change(&self, Idea { owner, keyword, .. }: &Idea) -> Option<Change> {
        let route = self.homes.get(owner).copied().unwrap_or(self.board.routes.len());
        let (word, term) = (&keyword.word, keyword.word.replace('-', " "));
        let key = match self.board.routes.get(route).map(|placed| &placed.key) {
            Some(key) if key.parts.iter().any(|part| part.term.text == term) => return None,
            Some(key) => Key::new(&format!("{}/{word}", key.written)),
            None => Key::new(word),
        };
        Some(Change { route, owner: Some(*owner), key })
    }

    fn add(&mut self, idea: Idea, change: Change, is_worth: impl Fn(&Effect) -> bool) -> bool {
        let route = change.route;
        let Some(edits) = self.take(change, is_worth) else { return false };
        edits.added.push(idea.keyword.word);
        self.homes.insert(idea.owner, route);
        true
    }
}
