//! Why a skill would or would not take a prompt.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::index::telling;
use super::offered::is_builtin;
use super::predictor::{Forecast, rounded};
use super::query::QueryTerm;
use super::words::{Term, Word, words};
use crate::text::{Order, is_unspaced};

const MOST_WORDS: usize = 8;
/// Words that are commoner than this, such as "file", are not worth adding to a description.
const TELLING_RARITY: f32 = 0.42;

/// The words behind a prediction, strongest first and spelled as in the prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Explanation {
    /// What the prediction rests on.
    pub basis: Basis,
    /// Words that the skill's name or description has, or has a synonym or translation for.
    pub words_for: Vec<String>,
    /// Words that the description has only where it says what the skill is not for.
    pub words_against: Vec<String>,
    /// The other skill that would take the prompt.
    pub rival: Option<Rival>,
    /// The prompt's distinctive words that the name and description lack.
    pub missing: Vec<MissingWord>,
}

/// What a prediction rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The words that the prompt shares with each skill.
    #[default]
    Words,
    /// Those words, which say little: the prompt and the description are in different languages.
    OtherLanguage,
    /// The prompt calls a skill by name, as `$name` or `/name`.
    Call,
    /// The model is not offered this skill.
    NotOffered,
}

/// A skill that would take the prompt from the one under test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rival {
    /// Its name.
    pub skill: String,
    /// It is one of the agent's own skills.
    #[serde(default)]
    pub builtin: bool,
    /// That it fires.
    pub probability: f64,
    /// The words that it wins on.
    pub words: Vec<String>,
}

/// A word that the description could use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MissingWord {
    /// As spelled in the prompt.
    pub word: String,
    /// The skill's body has it, where the model does not look when it chooses.
    pub in_body: bool,
}

impl Forecast<'_> {
    /// The only part of the predictor that reads a body, and only to mark missing words.
    pub fn explain(&self, skill: usize) -> Explanation {
        let basis = self.basis(skill);
        let rival = self.winner.filter(|&winner| winner != skill && self.chances.of(skill) < 1.0);
        let rival = rival.map(|rival| Rival {
            skill: self.predictor.roster.skills[rival].id.clone(),
            builtin: is_builtin(&self.predictor.roster.skills[rival]),
            probability: rounded(self.chances.of(rival)),
            words: self.winning_words(rival, skill),
        });
        if matches!(basis, Basis::Call | Basis::NotOffered) {
            return Explanation { basis, rival, ..Explanation::default() };
        }
        let is_ruled_out = |term: &QueryTerm| self.rules_out(skill, term);
        Explanation {
            basis,
            words_for: self.words_for(skill),
            words_against: self.strongest(|term| is_ruled_out(term).then_some(term.rarity)),
            rival,
            missing: self.missing(skill, |term| {
                !self.has(skill, term) && !self.translates(skill, term) && !is_ruled_out(term)
            }),
        }
    }

    /// See [`Explanation::words_for`].
    pub fn words_for(&self, skill: usize) -> Vec<String> {
        self.strongest(|term| self.support(skill, term).filter(|_| !self.rules_out(skill, term)))
    }

    fn rules_out(&self, skill: usize, term: &QueryTerm) -> bool {
        self.predictor.index.ruled_out.holds(skill, term.term) && !self.has(skill, term)
    }

    fn has(&self, skill: usize, term: &QueryTerm) -> bool {
        self.predictor.index.has(skill, term.term)
    }

    fn translates(&self, skill: usize, term: &QueryTerm) -> bool {
        let mut translations = term.translations(&self.predictor.index);
        translations.any(|(postings, english)| postings.holds(skill, english))
    }

    /// How much a word of the prompt does for a skill, roughly and always less than 2.
    fn support(&self, skill: usize, term: &QueryTerm) -> Option<f32> {
        let index = &self.predictor.index;
        let weight = |held: Term| {
            let in_name = if index.names.holds(skill, held) { 1.9 } else { 1.0 };
            let weight = in_name * term.rarity * index.distinctness(index.terms.of(held));
            index.has(skill, held).then_some(weight)
        };
        let by_synonym = || term.synonyms.iter().find_map(|&synonym| weight(synonym));
        let by_translation = || self.translates(skill, term).then_some(term.rarity);
        weight(term.term).or_else(by_translation).or_else(|| Some(by_synonym()? / 2.0))
    }

    /// The rival's words, with those that `loser` lacks first.
    fn winning_words(&self, rival: usize, loser: usize) -> Vec<String> {
        let edge = |term: &QueryTerm| if self.has(loser, term) { 0.0 } else { 2.0 };
        self.strongest(|term| {
            Some(self.support(rival, term).filter(|_| !self.is_call)? + edge(term))
        })
    }

    /// Those that the body has come first: the author has already found them apt.
    fn missing(&self, skill: usize, lacks: impl Fn(&QueryTerm) -> bool) -> Vec<MissingWord> {
        let body = self.predictor.roster.skills[skill].body().to_lowercase();
        let found = self.spans(|term, word| {
            let is_telling = term.rarity >= TELLING_RARITY
                && !term.is_declined
                && word.text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some();
            (is_telling && lacks(term)).then(|| term.rarity + f32::from(mentions(&body, word)))
        });
        let missing = |(span, strength): (Range<usize>, f32)| MissingWord {
            word: self.prompt[span].to_owned(),
            in_body: strength > 1.0,
        };
        found.into_iter().map(missing).collect()
    }

    fn strongest(&self, strength: impl Fn(&QueryTerm) -> Option<f32>) -> Vec<String> {
        let spans = self.spans(|term, _| strength(term));
        spans.into_iter().map(|(span, _)| self.prompt[span].to_owned()).collect()
    }

    /// Where the prompt first spells the terms that have a strength, strongest first.
    fn spans(
        &self,
        strength: impl Fn(&QueryTerm, &Word) -> Option<f32>,
    ) -> Vec<(Range<usize>, f32)> {
        let mut terms = self.query.terms.iter().peekable();
        let found = telling(&self.query.words).filter_map(|word| {
            let term = terms.next_if(|term| term.term == word.term).filter(|_| !word.is_dull())?;
            let end = term.translation.map_or(word.span.end, |whole| whole.end);
            Some((word.span.start..end, strength(term, word)?))
        });
        strongest_spans(found.collect(), MOST_WORDS)
    }
}

/// The `most` strongest of `found`, which is in the order of its text. Words that overlap, such as
/// `GitHub`, `Git` and `Hub`, become one.
pub(super) fn strongest_spans(
    found: Vec<(Range<usize>, f32)>,
    most: usize,
) -> Vec<(Range<usize>, f32)> {
    // Four characters of three bytes: a longer run of an unspaced script is a clause, not a word.
    const LONGEST_RUN: usize = 12;
    let mut spans: Vec<(Range<usize>, f32)> = Vec::new();
    for (span, strength) in found {
        match spans.last_mut().filter(|(last, _)| span.start < last.end) {
            Some((last, _)) if last.len() < LONGEST_RUN => last.end = last.end.max(span.end),
            Some(_) => {}
            None => spans.push((span, strength)),
        }
    }
    spans.order_by(|a, b| b.1.total_cmp(&a.1));
    spans.truncate(most);
    spans
}

/// Whether `body`, in lower case, has a form of the word. Stems only what starts like it.
fn mentions(body: &str, word: &Word) -> bool {
    const LONGEST_ENDING: usize = 16;
    if word.is_unspaced() {
        return body.contains(&word.text);
    }
    let start: String = word.text.chars().take(3).collect();
    let mut starts = body.match_indices(&start).map(|(at, _)| body.split_at(at));
    starts.any(|(before, rest)| {
        let rest = &rest[..rest.floor_char_boundary(word.text.len() + LONGEST_ENDING)];
        let length = || rest.find(char::is_whitespace).unwrap_or(rest.len());
        !before.ends_with(|c: char| c.is_alphanumeric() && !is_unspaced(c))
            && words(&rest[..length()]).first().is_some_and(|found| found.term == word.term)
    })
}
