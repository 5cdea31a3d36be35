//! Keeps out prompts that would make poor tests.

use super::NewCase;
use super::call::as_call;
use crate::agent::Agent;
use crate::author::Subject;
use crate::author::likeness::{names, pastes, same_words, same_words_in_order};
use crate::stats::first_close;
use crate::suite::{Case, PromptType};
use crate::text::shorten;
use crate::trigger::MIN_DISTANCE;

/// A longer prompt is a model that has lost its way.
const MAX_PROMPT_CHARS: usize = 2000;

pub struct Vetter<'a> {
    subject: Subject<'a>,
    /// Explicit cases are spelled for this one, and kept to it.
    agent: Agent,
    /// The prompts that the skill has, old and new, each with whether it is a negative.
    known: Vec<(String, bool)>,
}

impl<'a> Vetter<'a> {
    pub fn new(subject: Subject<'a>, agent: Agent, kept: &[&Case]) -> Self {
        let known = kept.iter().map(|case| (case.prompt.clone(), !case.should_trigger));
        Self { subject, agent, known: known.collect() }
    }

    /// Newest first.
    pub fn prompts(&self) -> impl Iterator<Item = &str> {
        self.known.iter().rev().map(|(prompt, _)| prompt.as_str())
    }

    /// The case as it should be written, or why it should not be.
    pub fn admit(&mut self, case: &NewCase) -> Result<NewCase, String> {
        let mut case = NewCase { route_to: self.owner(case)?, ..case.clone() };
        self.check_wording(&case)?;
        if case.prompt_type == PromptType::Explicit {
            case.prompt = as_call(&case.prompt, self.subject.skill, self.agent);
            case.runtime = Some(self.agent.name().into());
        }
        self.admit_as_it_is(case)
    }

    /// Refuses only a repeat.
    pub fn admit_as_it_is(&mut self, case: NewCase) -> Result<NewCase, String> {
        let is_negative = case.prompt_type == PromptType::Negative;
        if let Some(earlier) = self.repeated(&case.prompt, is_negative) {
            return Err(format!("repeats \"{}\"", shorten(earlier, 60)));
        }
        self.known.push((case.prompt.clone(), is_negative));
        Ok(case)
    }

    /// As strict as the guard on a gated run, so that a generated suite passes it.
    fn repeated(&self, prompt: &str, is_negative: bool) -> Option<&str> {
        let side = |negative| {
            let side = self.known.iter().filter(move |known| known.1 == negative);
            side.map(|(earlier, _)| earlier.as_str())
        };
        // A near miss is meant to be close to a positive.
        let contrary = side(!is_negative).find(|earlier| same_words_in_order(prompt, earlier));
        contrary
            .or_else(|| side(is_negative).find(|earlier| same_words(prompt, earlier)))
            .or_else(|| first_close(side(is_negative), prompt, MIN_DISTANCE))
    }

    fn check_wording(&self, case: &NewCase) -> Result<(), String> {
        let (skill, prompt) = (self.subject.skill, case.prompt.as_str());
        let mut listed = [&skill.description].into_iter().chain(&skill.when_to_use);
        if !prompt.contains(char::is_alphanumeric) {
            Err("has no words".into())
        } else if prompt.chars().count() > MAX_PROMPT_CHARS {
            Err(format!("is longer than {MAX_PROMPT_CHARS} characters"))
        } else if listed.any(|text| pastes(prompt, text)) {
            Err("copies the description".into())
        } else if case.prompt_type == PromptType::Explicit {
            Ok(())
        } else if names(prompt, &skill.name) || names(prompt, &skill.folder_name) {
            Err("names the skill".into())
        } else if case.route_to.as_ref().is_some_and(|rival| names(prompt, rival)) {
            Err("names the competing skill, which makes it too easy".into())
        } else {
            Ok(())
        }
    }

    /// The rival that owns a negative. One that the model made up is dropped: the case still holds.
    fn owner(&self, case: &NewCase) -> Result<Option<String>, String> {
        let name = case.route_to.as_deref().filter(|_| case.prompt_type == PromptType::Negative);
        match name.map(|name| self.subject.roster.named(name)).as_deref() {
            Some([owner]) if owner.id == self.subject.skill.id => {
                Err("should not fire the skill, but is routed to it".into())
            }
            Some([owner]) if !owner.is_manual_only() => Ok(Some(owner.id.clone())),
            _ => Ok(None),
        }
    }
}
