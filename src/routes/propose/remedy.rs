//! For what no safe step mends: the edit that a person could make, and what it would cost.

use std::iter::repeat_n;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Search;
use super::guard::Harm;
use super::narrow::{Cut, without};
use crate::routes::explain::shares;
use crate::routes::report::{KeyChange, Remedy, Source};
use crate::routes::score::Key;
use crate::routes::scores::Change;
use crate::routes::verdict::Hit;
use crate::routes::words::{bare_words, is_common};
use crate::routes::{Match, RouteVerdict};
use crate::text::{Order, shorten};

/// An edit to more routes than this is no small one.
const MOST_ROUTES: usize = 4;
const MOST_WORDS: usize = 5;
const MOST_REPEATS: usize = 4;
const QUOTED_WIDTH: usize = 60;

/// Changes, and the doubt about a word that they add.
type Widening = (Vec<Change>, Option<String>);

/// An edit that would make a prompt pass.
struct Candidate {
    changes: Vec<Change>,
    harms: Vec<Harm>,
    /// A word that it adds and that is unsafe as a keyword, with the reason.
    doubt: Option<String>,
}

impl Search<'_> {
    /// The prompts that another target wins or ties for.
    pub(super) fn misrouted(&self) -> FxHashSet<usize> {
        let prompts = self.board.tested_targets().flat_map(|(_, prompts)| prompts);
        prompts.filter(|&prompt| self.is_misrouted(prompt)).collect()
    }

    fn is_misrouted(&self, prompt: usize) -> bool {
        let verdict = self.board.outcome(prompt).verdict;
        matches!(verdict, RouteVerdict::Misroute | RouteVerdict::Conflict)
    }

    /// One for each failing prompt that is or was misrouted, and one for each target with no route.
    pub(super) fn remedies(&self, were_misrouted: &FxHashSet<usize>) -> Vec<Remedy> {
        let mut remedies = Vec::new();
        for (at, prompts) in self.board.tested_targets() {
            let target = &self.framework.catalog.targets[at];
            if target.protected {
                continue;
            }
            let misrouted = self
                .failing(prompts.clone())
                .filter(|prompt| self.is_misrouted(*prompt) || were_misrouted.contains(prompt));
            remedies.extend(misrouted.map(|prompt| self.remedy(prompt, self.cheapest(prompt))));
            if !self.board.has_route(target.address) {
                let own = self
                    .failing(prompts)
                    .filter(|&at| self.board.prompts[at].expect.avoid.is_none());
                let edits = own.map(|prompt| (prompt, self.cheapest(prompt)));
                let best = edits.min_by_key(|(_, edit)| {
                    edit.as_ref().map_or(usize::MAX, |edit| edit.harms.len())
                });
                remedies.extend(best.map(|(prompt, edit)| self.remedy(prompt, edit)));
            }
        }
        remedies
    }

    fn failing(&self, prompts: Range<usize>) -> impl Iterator<Item = usize> {
        prompts.filter(|&at| self.board.prompts[at].reported && self.board.needs_mending(at))
    }

    fn remedy(&self, prompt: usize, edit: Option<Candidate>) -> Remedy {
        let (own, scorer) = (&self.board.prompts[prompt], self.framework.options.scoring.scorer);
        let taken_by = self.obstacles(prompt).first().map(|&hit| {
            let key = &self.board.routes[hit.route].key;
            Match {
                intent: key.written.clone(),
                routed_to: self.destination(Some(hit)).into(),
                score: hit.score,
                ties: Vec::new(),
                parts: shares(key, self.board.words(prompt), scorer),
            }
        });
        let changes = edit.iter().flat_map(|edit| &edit.changes).filter_map(|change| {
            Some(KeyChange {
                skill: self.framework.catalog.at(change.owner?).skill.name.clone(),
                old_key: self.board.routes.get(change.route).map(|old| old.key.written.clone()),
                key: change.key.written.clone(),
            })
        });
        Remedy {
            skill: self.framework.catalog.targets[own.target].skill.name.clone(),
            prompt: own.text.clone(),
            verdict: self.board.outcome(prompt).verdict,
            taken_by,
            changes: changes.collect(),
            risk: edit.and_then(|edit| self.risk(edit)),
        }
    }

    /// Of narrowing the routes in its way and two ways to widen its own: the one that moves least.
    fn cheapest(&self, prompt: usize) -> Option<Candidate> {
        let cleared = self.cleared(prompt).filter(|changes| !changes.is_empty());
        let words = self.telling_words(prompt);
        let narrower = cleared.and_then(|changes| match self.mends(prompt, &changes) {
            true => Some((changes, None)),
            false => self.widened(prompt, &words, &changes),
        });
        let edits = [narrower, self.widened(prompt, &words, &[]), self.repeated(prompt, &words)];
        let candidates = edits.into_iter().flatten().map(|(changes, doubt)| {
            let broken = self.board.try_out(&changes).broken.into_iter().map(|(at, after)| Harm {
                text: self.board.prompts[at].text.clone(),
                before: self.board.outcome(at).taken_by,
                after: after.taken_by,
            });
            let harms = broken.chain(self.disturbance(&changes).harms).collect();
            Candidate { changes, harms, doubt }
        });
        let cost = |edit: &Candidate| (edit.harms.len(), edit.doubt.is_some());
        let mut cheapest: Option<Candidate> = None;
        for edit in candidates {
            if cost(&edit) == (0, false) {
                return Some(edit);
            }
            cheapest = cheapest.into_iter().chain([edit]).min_by_key(cost);
        }
        cheapest
    }

    fn mends(&self, prompt: usize, changes: &[Change]) -> bool {
        self.are_distinct(changes) && self.board.would_pass(prompt, changes)
    }

    /// The routes in a prompt's way, without the words that put them there.
    fn cleared(&self, prompt: usize) -> Option<Vec<Change>> {
        let (words, scoring) = (self.board.words(prompt), self.framework.options.scoring);
        let obstacles = Some(self.obstacles(prompt)).filter(|all| all.len() <= MOST_ROUTES)?;
        let expected = self.board.expected(prompt);
        let own = self.board.hits(prompt).filter(|hit| expected.is_some() && hit.owner == expected);
        let limit = own.map(|hit| hit.score).fold(scoring.threshold, f64::max);
        let cleared = obstacles.into_iter().map(|Hit { route, .. }| {
            let (owner, mut key) = (self.editable(route)?, self.board.routes[route].key.clone());
            while key.score(words, scoring.scorer) >= limit {
                let earned = key.parts.iter().filter_map(|part| part.earn(words, scoring.scorer));
                let word = earned.max_by(|a, b| a.weight.total_cmp(&b.weight))?.found;
                key = without(&key, word, Cut::Mute, |_| true)?;
            }
            Some(Change { route, owner: Some(owner), key })
        });
        cleared.collect()
    }

    /// The words of a prompt that could be keywords for its target, best first.
    fn telling_words(&self, prompt: usize) -> Vec<&str> {
        let own = &self.board.prompts[prompt];
        // A name stands in for a prompt where a file has none, and nobody would type it.
        let Some(owner) = own.expect.reach.filter(|_| own.source != Source::Name) else {
            return Vec::new();
        };
        let (target, mut seen) = (self.framework.catalog.position(owner), FxHashSet::default());
        let words = bare_words(&self.board.words(prompt).text);
        let ranked = words.filter(|word| !is_common(word) && seen.insert(*word)).map(|word| {
            let claim = self.framework.vocabulary.claim(target, word);
            // A file's name belongs to this one prompt.
            (word, (word.contains('.'), -claim.weight / (1.0 + claim.contested)))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.order_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().take(MOST_WORDS).map(|(word, _)| word).collect()
    }

    /// `base` with the shortest phrase of these words by which the prompt's target would win.
    fn widened(&self, prompt: usize, words: &[&str], base: &[Change]) -> Option<Widening> {
        let owner = self.board.prompts[prompt].expect.reach?;
        (1..=words.len()).find_map(|length| {
            let mut chosen = words[..length].to_vec();
            chosen.order_by_key(|word| self.board.words(prompt).text.find(word));
            let mut changes = base.to_vec();
            self.add_keyword(&mut changes, owner, &chosen.join("-"));
            self.mends(prompt, &changes).then(|| (changes, self.doubt(&chosen)))
        })
    }

    /// The best word, as often as it takes: a keyword scores each time that its key has it.
    fn repeated(&self, prompt: usize, words: &[&str]) -> Option<Widening> {
        let (owner, word) = (self.board.prompts[prompt].expect.reach?, words.first()?);
        let route = self.homes.get(&owner).copied().unwrap_or(self.board.routes.len());
        let old = self.board.routes.get(route).map(|old| old.key.written.as_str());
        (1..=MOST_REPEATS).find_map(|times| {
            let parts: Vec<_> = old.into_iter().chain(repeat_n(*word, times)).collect();
            let changes =
                vec![Change { route, owner: Some(owner), key: Key::new(&parts.join("/")) }];
            self.mends(prompt, &changes).then(|| (changes, self.doubt(&[word])))
        })
    }

    /// Why a keyword of these words is unsafe, whatever the prompts at hand.
    fn doubt(&self, words: &[&str]) -> Option<String> {
        let lexicon = self.framework.lexicon();
        let everyday =
            words.iter().find(|word| lexicon.is_everyday(word) || lexicon.is_topic(word));
        match (everyday, words) {
            (Some(word), _) => Some(format!("`{word}` turns up in requests on other subjects")),
            (None, [word]) => {
                Some(format!("`{word}` is also found in \"{}\"", lexicon.host(word)?))
            }
            _ => None,
        }
    }

    fn risk(&self, Candidate { harms, doubt, .. }: Candidate) -> Option<String> {
        let Some(Harm { text, before, after }) = harms.first() else { return doubt };
        let (from, to) = (self.destination(*before), self.destination(*after));
        let fate = match (before, after) {
            _ if from == to => format!("would do worse with {to}"),
            (None, _) => format!("would go to {to}"),
            (_, None) => format!("would no longer reach {from}"),
            _ => format!("would go to {to}, not {from}"),
        };
        let others = match harms.len() - 1 {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        Some(format!("\"{}\" {fate}{others}", shorten(text, QUOTED_WIDTH)))
    }

    fn destination(&self, hit: Option<Hit>) -> &str {
        match hit {
            None => "no route",
            Some(Hit { owner: Some(owner), .. }) => &self.framework.catalog.at(owner).skill.name,
            Some(Hit { route, .. }) => &self.framework.table.routes[route].target,
        }
    }
}
