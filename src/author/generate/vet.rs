//! Keeps out prompts that would make poor tests.

use super::NewCase;
use crate::author::Subject;
use crate::author::likeness::{is_same, names, pastes, same_words};
use crate::stats::close_pairs;
use crate::suite::{Case, PromptType};
use crate::text::shorten;
use crate::trial::MIN_DISTANCE;

/// A longer prompt is a model that has lost its way.
const MAX_PROMPT_CHARS: usize = 2000;

pub struct Vetter<'a> {
    subject: Subject<'a>,
    /// The prompts that the skill has, old and new, each with whether it is a negative.
    known: Vec<(String, bool)>,
}

impl<'a> Vetter<'a> {
    pub fn new(subject: Subject<'a>, kept: &[&Case]) -> Self {
        let known = kept.iter().map(|case| (case.prompt.clone(), !case.should_trigger));
        Self { subject, known: known.collect() }
    }

    /// Newest first.
    pub fn prompts(&self) -> impl Iterator<Item = &str> {
        self.known.iter().rev().map(|(prompt, _)| prompt.as_str())
    }

    /// The case as it should be written, or why it should not be.
    pub fn admit(&mut self, case: &NewCase) -> Result<NewCase, String> {
        let mut case = NewCase { route_to: self.owner(case)?, ..case.clone() };
        self.check_wording(&case)?;
        let call = format!("${}", self.subject.skill.name);
        if case.prompt_type == PromptType::Explicit && !case.prompt.contains(&call) {
            let slashed = format!("/{}", self.subject.skill.name);
            let task = case.prompt.strip_prefix(&slashed).unwrap_or(&case.prompt).trim_start();
            case.prompt = format!("{call} {task}").trim_end().into();
        }
        let is_negative = case.prompt_type == PromptType::Negative;
        let is_repeated = |(earlier, was_negative): &&(String, bool)| {
            // A near miss is meant to be close to a positive.
            if *was_negative == is_negative {
                is_close(&case.prompt, earlier)
            } else {
                is_same(&case.prompt, earlier)
            }
        };
        if let Some((earlier, _)) = self.known.iter().find(is_repeated) {
            return Err(format!("repeats \"{}\"", shorten(earlier, 60)));
        }
        self.known.push((case.prompt.clone(), is_negative));
        Ok(case)
    }

    fn check_wording(&self, case: &NewCase) -> Result<(), String> {
        let (skill, prompt) = (self.subject.skill, case.prompt.as_str());
        let mut listed = [&skill.description].into_iter().chain(&skill.when_to_use);
        if !prompt.contains(char::is_alphanumeric) {
            Err("has no words".into())
        } else if prompt.chars().count() > MAX_PROMPT_CHARS {
            Err(format!("is longer than {MAX_PROMPT_CHARS} characters"))
        } else if listed.any(|text| pastes(prompt, text)) {
            Err("pastes the description".into())
        } else if case.prompt_type == PromptType::Explicit {
            Ok(())
        } else if names(prompt, &skill.name) || names(prompt, &skill.folder_name) {
            Err("names the skill".into())
        } else if case.route_to.as_ref().is_some_and(|rival| names(prompt, rival)) {
            Err("names the rival, so it is no near miss".into())
        } else {
            Ok(())
        }
    }

    /// The rival that owns a negative. One that the model made up is dropped: the case still holds.
    fn owner(&self, case: &NewCase) -> Result<Option<String>, String> {
        let name = case.route_to.as_deref().filter(|_| case.prompt_type == PromptType::Negative);
        match name.map(|name| self.subject.roster.named(name)).as_deref() {
            Some([owner]) if owner.id == self.subject.skill.id => {
                Err("is a negative that routes to the skill itself".into())
            }
            Some([owner]) => Ok(Some(owner.id.clone())),
            _ => Ok(None),
        }
    }
}

/// As strict as the guard on a gated run, so that a generated suite passes it.
fn is_close(prompt: &str, earlier: &str) -> bool {
    same_words(prompt, earlier) || close_pairs(&[earlier, prompt], MIN_DISTANCE).next().is_some()
}
