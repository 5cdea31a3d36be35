//! The keywords that could safely be added for a target.
//!
//! Both scorers let any one word of a phrase set it off, so a phrase is only as safe as each of
//! its words. What a phrase does avoid is being found inside a longer word.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::routes::Framework;
use crate::routes::board::Board;
use crate::routes::catalog::Target;
use crate::routes::report::Source;
use crate::routes::score::is_cjk;
use crate::routes::vocabulary::OCCASION_WEIGHT;
use crate::routes::words::{bare_words, is_grammar};
use crate::text::Order;

/// How many keywords are taken from one text, however long it is.
const MOST_KEYWORDS: usize = 8;
const MOST_PHRASE_WORDS: usize = 3;
/// A word of this weight is in the target's file, or in two of its suite cases.
const MENTIONED: f64 = 1.0;
/// A word outside a target's name must be this many times more its own than any other's.
const MARGIN: f64 = 1.5;
/// Words with these endings mostly describe, and could describe anything.
const DESCRIBING: [&str; 10] =
    ["able", "al", "ed", "ful", "ible", "ic", "ive", "less", "ly", "ous"];

/// A word that says which target a prompt is for.
#[derive(Clone, Copy)]
struct Telling<'a> {
    word: &'a str,
    rank: f64,
}

impl Framework<'_> {
    /// The keywords in a text in lower case: phrases, then words, each kind best first.
    pub(super) fn keywords(&self, target: usize, text: &str, source: Source) -> Vec<String> {
        let words: Vec<_> =
            bare_words(text).map(|word| self.telling(target, word, source)).collect();
        let runs = words.split(Option::is_none).filter(|run| run.len() > 1);
        let phrases = runs.map(|run| {
            let mut words: Vec<_> = run.iter().flatten().map(|telling| telling.word).collect();
            words.dedup();
            words.truncate(MOST_PHRASE_WORDS);
            words
        });
        let mut keywords: Vec<_> =
            phrases.filter(|words| words.len() > 1).map(|words| words.join("-")).collect();
        let mut singles: Vec<_> = words.into_iter().flatten().collect();
        singles.order_by(|a, b| b.rank.total_cmp(&a.rank).then(a.word.cmp(b.word)));
        singles.dedup_by_key(|telling| telling.word);
        keywords.extend(singles.iter().filter_map(|one| self.as_keyword(target, one.word, text)));
        keywords.truncate(MOST_KEYWORDS);
        keywords
    }

    /// The words of a target's name, as its description spells them: the name may have a prefix,
    /// as `Qdebugger` does. Pieces in lower case have none.
    pub(super) fn words_of_name(&self, target: usize) -> BTreeSet<String> {
        let Target { skill, wording, .. } = &self.catalog.targets[target];
        let text = wording.claims.join(" ").to_lowercase();
        let spelled = bare_words(&text).filter(|word| self.is_named_for(target, word));
        let plain = bare_words(&skill.name).filter(|piece| !piece.contains(char::is_uppercase));
        spelled.chain(plain).map(str::to_owned).collect()
    }

    /// Whether a word is in a target's name, and is no other target's.
    pub(super) fn is_named_for(&self, target: usize, word: &str) -> bool {
        let claim = self.vocabulary.claim(target, word);
        claim.in_name && !claim.names_another && claim.weight > claim.contested
    }

    /// The word itself or, if it could lie within others, a phrase that matches it only whole.
    fn as_keyword(&self, target: usize, word: &str, text: &str) -> Option<String> {
        if self.lexicon().can_stand_alone(word) {
            return Some(word.into());
        }
        let mut phrases = self.catalog.targets[target].wording.phrases.iter();
        (self.both_forms(target, word))
            .or_else(|| in_context(word, text))
            .or_else(|| phrases.find_map(|phrase| in_context(word, &phrase.text.to_lowercase())))
            .or_else(|| word.is_ascii().then(|| format!("(the)-{word}")))
    }

    /// A phrase such as `fact-facts`, if the target's file has the word's other form.
    fn both_forms(&self, target: usize, word: &str) -> Option<String> {
        let (one, many) = match word.strip_suffix('s') {
            Some(one) => (one.to_owned(), word.to_owned()),
            None => (word.to_owned(), format!("{word}s")),
        };
        let other = if one == word { &many } else { &one };
        let text = self.catalog.targets[target].skill.text.to_ascii_lowercase();
        let is_whole = |(at, _): (usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + other.len()..].starts_with(char::is_alphanumeric)
        };
        let is_used = text.match_indices(other.as_str()).any(is_whole);
        (is_used && is_long_enough(&one)).then(|| format!("{one}-{many}"))
    }

    /// A word must be stressed by the target, more than by any other, and be no everyday word.
    fn telling<'a>(&self, target: usize, word: &'a str, source: Source) -> Option<Telling<'a>> {
        let is_in_script = self.catalog.targets[target].wording.is_in_its_script(word);
        if !is_long_enough(word) || !(is_in_script || source == Source::Suite) {
            return None;
        }
        let claim = self.vocabulary.claim(target, word);
        let is_own = if claim.in_name {
            claim.weight >= claim.contested && word.contains(char::is_alphabetic)
        } else {
            let least = match source {
                _ if DESCRIBING.iter().any(|end| word.ends_with(end)) => OCCASION_WEIGHT + 1.0,
                Source::Suite => MENTIONED,
                _ => OCCASION_WEIGHT,
            };
            claim.weight >= least.max(MARGIN * claim.contested) && !self.lexicon().is_topic(word)
        };
        let is_telling = is_own && !claim.names_another && !self.lexicon().is_everyday(word);
        is_telling.then_some(Telling { word, rank: claim.weight * claim.rarity })
    }

    /// The best keyword of each failing prompt, not tried against any other.
    pub(in crate::routes) fn untried_keywords(
        &self,
        board: &Board,
        prompts: Range<usize>,
    ) -> Vec<String> {
        let failing = prompts.filter(|&at| board.needs_mending(at));
        let own = failing.filter(|&at| {
            board.prompts[at].expect.avoid.is_none() && board.prompts[at].source != Source::Name
        });
        let best = own.filter_map(|at| {
            let (prompt, text) = (&board.prompts[at], &board.words(at).text);
            self.keywords(prompt.target, text, prompt.source).into_iter().next()
        });
        best.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// A phrase such as `helm-(chart)`, which only `word` sets off. The other word is its neighbour
/// in `text`, so that the keyword reads as what a person would say.
pub(super) fn in_context(word: &str, text: &str) -> Option<String> {
    let words: Vec<_> = bare_words(text).collect();
    let at = words.iter().position(|other| *other == word)?;
    let fits = |other: &&&str| {
        **other != word
            && !is_grammar(other)
            && other.is_ascii() == word.is_ascii()
            && other.chars().all(char::is_alphabetic)
    };
    match (words[..at].last().filter(fits), words.get(at + 1).filter(fits)) {
        (_, Some(next)) => Some(format!("{word}-({next})")),
        (Some(last), _) => Some(format!("({last})-{word}")),
        _ => None,
    }
}

/// A shorter keyword would match inside many unrelated words.
fn is_long_enough(word: &str) -> bool {
    word.chars().count() >= if word.contains(is_cjk) { 2 } else { 3 }
}
