//! Why a skill would or would not take a prompt.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Predictor;
use super::words::words;

/// The words behind a prediction, strongest first and spelled as in the prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Explanation {
    /// What the prediction rests on.
    pub basis: Basis,
    /// Words that the skill's name or description has.
    pub words_for: Vec<String>,
    /// Words that the description has only where it says what the skill is not for.
    pub words_against: Vec<String>,
    /// The other skill that would take the prompt.
    pub rival: Option<Rival>,
    /// The prompt's telling words that the name and description lack.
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

impl Predictor<'_> {
    /// The only part of the predictor that reads a body, and only to mark missing words.
    pub fn explain(&self, prompt: &str, skill: usize) -> Explanation {
        let said = words(prompt);
        let shared = |skill: usize| {
            let shared = said.iter().filter(|word| self.terms[skill].contains(&word.term));
            shared.map(|word| prompt[word.span.clone()].to_owned()).collect()
        };
        let body = words(self.roster.skills[skill].body());
        let missing = said.iter().filter(|word| !self.terms[skill].contains(&word.term));
        let missing = missing.map(|word| MissingWord {
            word: prompt[word.span.clone()].to_owned(),
            in_body: body.iter().any(|other| other.term == word.term),
        });
        let winner = self.predict(prompt, skill).winner.filter(|&winner| winner != skill);
        Explanation {
            words_for: shared(skill),
            rival: winner.map(|rival| Rival {
                skill: self.roster.skills[rival].id.clone(),
                probability: self.predict(prompt, rival).probability,
                words: shared(rival),
            }),
            missing: missing.take(6).collect(),
            ..Explanation::default()
        }
    }
}
