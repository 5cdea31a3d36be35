//! Texts that are no target's prompts, and that a change must not disturb.

use std::collections::BTreeSet;

use super::Search;
use crate::routes::catalog::Address;
use crate::routes::report::HeldAgainst;
use crate::routes::score::Words;
use crate::routes::scores::{Change, Scores};
use crate::routes::verdict::{Hit, best};
use crate::routes::words::{is_common, is_grammar};
use crate::routes::{Scoring, everyday};

/// Where a route leads. One that names no target leads to a place of its own.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Target(Address),
    Unknown { route: usize },
}

impl Place {
    fn of(route: usize, owner: Option<Address>) -> Self {
        owner.map_or(Self::Unknown { route }, Self::Target)
    }
}

#[derive(Clone, Copy)]
enum Kind {
    /// A keyword of the table, and where its route leads.
    Keyword(Place),
    /// One word of a longer keyword, or the plural of a keyword.
    Word,
    Request,
}

pub struct Guard {
    kinds: Vec<Kind>,
    keywords: usize,
    scores: Scores,
}

/// A text that would go somewhere else than it should.
pub struct Harm {
    pub text: String,
    pub before: Option<Hit>,
    pub after: Option<Hit>,
}

#[derive(Default)]
pub struct Disturbance {
    pub harms: Vec<Harm>,
    /// How many texts would no longer be taken by a route that had no claim to them.
    pub released: usize,
}

impl Guard {
    pub fn new(routes: &[Change], scoring: Scoring) -> Self {
        let (mut texts, mut words, mut keywords) = (Vec::new(), BTreeSet::new(), 0);
        for route in routes {
            let kind = Kind::Keyword(Place::of(route.route, route.owner));
            for part in &route.key.parts {
                // People type a keyword without the brackets that an earlier fix put in.
                let typed = part.term.text.replace(['(', ')'], "");
                let term = typed.trim();
                if term.is_empty() {
                    continue;
                }
                keywords += 1;
                texts.push((term.to_owned(), kind));
                let Some((first, rest)) = term.split_once(' ') else {
                    texts.push((format!("{term}s"), Kind::Word));
                    continue;
                };
                words.extend(term.split_whitespace().map(str::to_owned));
                if is_common(first) && !is_grammar(first) {
                    texts.push((format!("{first} a {rest}"), kind));
                }
            }
        }
        for (keyword, _) in &texts {
            words.remove(keyword.as_str());
        }
        texts.extend(everyday::requests().map(|request| (request.into(), Kind::Request)));
        texts.extend(words.into_iter().map(|word| (word, Kind::Word)));
        let mut scores = Scores::new(texts.iter().map(|(text, _)| text.as_str()), scoring);
        routes.iter().for_each(|route| scores.apply(route));
        Self { kinds: texts.into_iter().map(|(_, kind)| kind).collect(), keywords, scores }
    }

    pub fn apply(&mut self, change: &Change) {
        self.scores.apply(change);
    }

    pub fn held_against(&self, prompts: usize) -> HeldAgainst {
        let everyday_requests = everyday::requests().count();
        HeldAgainst { prompts, keywords: self.keywords, everyday_requests }
    }

    fn taker(&self, hits: &[Hit]) -> Option<Hit> {
        best(hits.iter().copied()).filter(|hit| hit.score >= self.scores.scoring.threshold)
    }
}

impl Search<'_> {
    /// What changes, made together, would do to the guard.
    pub(super) fn disturbance(&self, changes: &[Change]) -> Disturbance {
        let (guard, mut found) = (&self.guard, Disturbance::default());
        guard.scores.preview(changes, |at, hits| {
            let (before, after) = (guard.taker(guard.scores.hits(at)), guard.taker(hits));
            if place(before) == place(after) {
                return;
            }
            if self.may_move(at, before, after) {
                found.released += usize::from(after.is_none());
            } else {
                found.harms.push(Harm { text: guard.scores.words(at).text.clone(), before, after });
            }
        });
        found
    }

    fn may_move(&self, at: usize, before: Option<Hit>, after: Option<Hit>) -> bool {
        let scores = &self.guard.scores;
        let text = scores.words(at);
        let claim = |hit: Option<Hit>| hit.map_or(0.0, |hit| self.claim_on(hit, text));
        match self.guard.kinds[at] {
            // A keyword stays where it is, or goes to its own route at last. Only one such as
            // `how-to`, which says nothing and never reached its route, may go nowhere.
            Kind::Keyword(home) => {
                let says_nothing = text.pieces.iter().all(|word| is_common(word));
                place(after) == Some(home)
                    || (after.is_none() && says_nothing && place(before) != Some(home))
            }
            // Were a word dropped from all routes but one, that one would inherit its prompts.
            Kind::Word if after.is_some() => {
                let matched_before =
                    |new: Hit| scores.hits(at).iter().any(|old| old.route == new.route);
                after.is_some_and(matched_before) && claim(after) > claim(before)
            }
            Kind::Word => claim(before) == 0.0,
            Kind::Request => {
                let Some(new) = after else { return claim(before) == 0.0 };
                // Only a route that would have taken the request anyway, but for the winner, may
                // get it: by a better claim, or as the runner-up to a route that had none.
                let old = scores.hits(at).iter().find(|old| old.route == new.route);
                old.filter(|old| old.score >= scores.scoring.threshold).is_some_and(|old| {
                    let had = claim(before);
                    claim(after) > had || (had == 0.0 && old.score >= new.score)
                })
            }
        }
    }

    /// How far the words by which a route matches a text are its own. Zero where none is.
    pub(super) fn claim_on(&self, hit: Hit, text: &Words) -> f64 {
        let Some(route) = self.board.routes.get(hit.route) else { return 0.0 };
        let scorer = self.framework.options.scoring.scorer;
        let found = route.key.parts.iter().filter_map(|part| part.earn(text, scorer));
        let words = found.flat_map(|earned| earned.found.split(' '));
        words.map(|word| self.claim(route, word)).fold(0.0, f64::max)
    }
}

fn place(hit: Option<Hit>) -> Option<Place> {
    hit.map(|hit| Place::of(hit.route, hit.owner))
}
