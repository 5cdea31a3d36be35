//! Labels that are spelled as a short sentence, such as `should_be_triggered` or `do_not_use`.
//! There are too many of those to list, so their words are listed.

use super::{Label, MAX_KEY_BYTES};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Demand,
    Negation,
    /// A verb that is said of skills and little else.
    SkillVerb,
    Verb,
    Skill,
    Link,
}

const WORDS: &[(Word, &[&str])] = &[
    (Word::Demand, &["should", "must", "expect", "expects", "expected", "will", "want", "wants"]),
    (Word::Negation, &["not", "nt", "no", "non", "never", "anti"]),
    (
        Word::SkillVerb,
        &["trigger", "triggers", "triggered", "triggering", "fire", "fires", "fired"],
    ),
    (Word::SkillVerb, &["activate", "activates", "activated", "activation"]),
    (Word::SkillVerb, &["invoke", "invokes", "invoked", "invocation"]),
    (Word::Verb, &["load", "loads", "loaded", "select", "selected", "use", "uses", "used", "call"]),
    (Word::Verb, &["match", "matches", "matched", "route", "routed", "apply", "applies"]),
    (Word::Skill, &["skill"]),
    (Word::Link, &["be", "is", "to", "do", "does", "auto", "the", "this", "here"]),
];

pub struct Phrase(Vec<Word>);

impl Phrase {
    /// `None` unless all of `folded` is such a sentence.
    pub fn parse(folded: &str) -> Option<Self> {
        let phrase = Self(split(Some(folded).filter(|text| text.len() <= MAX_KEY_BYTES)?)?);
        let verbs = phrase.count(Word::SkillVerb) + phrase.count(Word::Verb);
        let wants_skill = verbs == 0 && phrase.has(Word::Skill) && phrase.has(Word::Demand);
        ((verbs == 1 || wants_skill) && phrase.count(Word::Negation) <= 1).then_some(phrase)
    }

    pub fn label(&self) -> Label {
        Label {
            verdict: (!self.has(Word::Negation)).into(),
            is_specific: self.has(Word::SkillVerb) || self.has(Word::Skill),
        }
    }

    /// Whether it is a verb alone, such as `triggers`, which could name anything.
    pub fn is_bare(&self) -> bool {
        !self.has(Word::Demand) && !self.has(Word::Negation)
    }

    fn has(&self, word: Word) -> bool {
        self.0.contains(&word)
    }

    fn count(&self, wanted: Word) -> usize {
        self.0.iter().filter(|word| **word == wanted).count()
    }
}

/// The words of `text`, last first. Every fitting start is tried: `notrigger` begins with `not`.
fn split(text: &str) -> Option<Vec<Word>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    WORDS.iter().find_map(|(word, spellings)| {
        let mut words =
            spellings.iter().find_map(|spelling| split(text.strip_prefix(spelling)?))?;
        words.push(*word);
        Some(words)
    })
}
