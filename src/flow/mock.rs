//! Canned answers in place of a model.

use std::fmt;

use schemars::JsonSchema;
use serde_json::Value;

use super::error::{Fault, RunErrorKind};
use crate::text::{count, nearest};

/// A model with no answers yet. Add them step by step.
///
/// ```
/// use serde_json::json;
/// use skillcue::flow::mock_model;
///
/// let model = mock_model()
///     .reply("greet", json!({"name": "Al"}))
///     .replies("ask-hobby", [json!({"more": true}), json!({"more": false})])
///     .reply_with("report", |prompt| json!({"mentions_al": prompt.contains("Al")}));
/// ```
pub fn mock_model<'a>() -> MockModel<'a> {
    MockModel::default()
}

/// Canned answers, by step; see [`mock_model`].
///
/// A sub-skill's steps are named `doctor/diagnose`. A step with no answer fails the run, and an
/// answer that is never used is one of its warnings.
#[derive(Debug, Default)]
#[must_use]
pub struct MockModel<'a> {
    scripts: Vec<Script<'a>>,
}

/// The answers to one step.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Canned {
    /// The same answer on every visit.
    Reply(Value),
    /// Answers in order. Running out fails the case.
    Replies(Vec<Value>),
    /// The first rule that fits the prompt gives the answer.
    Rules(Vec<Rule>),
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    /// Text that the prompt must hold. Without it, the rule always fits.
    pub prompt_contains: Option<String>,
    /// The answer.
    pub reply: Value,
}

enum Source<'a> {
    Canned(Canned),
    Closure(Box<dyn FnMut(&str) -> Value + 'a>),
}

struct Script<'a> {
    step: String,
    source: Source<'a>,
    /// The position of the reply or rule that gave each answer so far.
    used: Vec<usize>,
}

impl<'a> MockModel<'a> {
    /// Gives `step` the same answer whenever it asks.
    pub fn reply(self, step: impl Into<String>, answer: impl Into<Value>) -> Self {
        self.canned(step, Canned::Reply(answer.into()))
    }

    /// Gives `step` these answers in order, retries included. Running out fails the run.
    pub fn replies(
        self,
        step: impl Into<String>,
        answers: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        self.canned(step, Canned::Replies(answers.into_iter().map(Into::into).collect()))
    }

    /// Gives `step` whatever `answer` makes of its prompt.
    pub fn reply_with(
        self,
        step: impl Into<String>,
        answer: impl FnMut(&str) -> Value + 'a,
    ) -> Self {
        self.set(step.into(), Source::Closure(Box::new(answer)))
    }

    pub(super) fn canned(self, step: impl Into<String>, canned: Canned) -> Self {
        self.set(step.into(), Source::Canned(canned))
    }

    /// A later answer replaces an earlier one, so that tests can vary a shared model.
    fn set(mut self, step: String, source: Source<'a>) -> Self {
        self.scripts.retain(|script| script.step != step);
        self.scripts.push(Script { step, source, used: Vec::new() });
        self
    }

    pub(super) fn answer(&mut self, step: &str, prompt: &str) -> Result<Value, Fault> {
        if let Some(script) = self.scripts.iter_mut().find(|script| script.step == step) {
            return script.answer(prompt);
        }
        let unasked = || {
            let scripts = self.scripts.iter().filter(|script| script.used.is_empty());
            scripts.map(|script| script.step.as_str())
        };
        let unprefixed = unasked().find(|name| step.ends_with(&format!("/{name}")));
        let slip = || nearest(step, unasked()).filter(|name| strsim::levenshtein(name, step) <= 2);
        let help = match unprefixed.or_else(slip) {
            Some(name) => format!("add one, or rename the answer for `{name}` to `{step}`"),
            None => "add one to the model".into(),
        };
        Err(no_answer(format!("the model has no answer for step `{step}`"), &help))
    }

    /// A warning for each answer that was never given.
    pub(super) fn unused(&self) -> impl Iterator<Item = String> {
        self.scripts.iter().flat_map(Script::unused)
    }
}

impl Script<'_> {
    fn answer(&mut self, prompt: &str) -> Result<Value, Fault> {
        let (step, asked) = (&self.step, self.used.len());
        let (position, answer) = match &mut self.source {
            Source::Closure(answer) => (0, answer(prompt)),
            Source::Canned(Canned::Reply(answer)) => (0, answer.clone()),
            Source::Canned(Canned::Replies(answers)) => {
                let answer = answers.get(asked).ok_or_else(|| {
                    let given = count(asked, "answer");
                    let message = format!("the replies for step `{step}` ran out after {given}");
                    no_answer(message, "add another, or check why the step is asked again")
                })?;
                (asked, answer.clone())
            }
            Source::Canned(Canned::Rules(rules)) => {
                let fits =
                    |rule: &Rule| rule.prompt_contains.iter().all(|text| prompt.contains(text));
                let (position, rule) =
                    rules.iter().enumerate().find(|(_, rule)| fits(rule)).ok_or_else(|| {
                        let message = format!("no rule for step `{step}` fits its prompt");
                        no_answer(message, "add a last rule without `prompt_contains`")
                    })?;
                (position, rule.reply.clone())
            }
        };
        self.used.push(position);
        Ok(answer)
    }

    fn unused(&self) -> Vec<String> {
        let (step, asked) = (&self.step, self.used.len());
        match &self.source {
            _ if asked == 0 => vec![format!("the answer for step `{step}` was never used")],
            Source::Canned(Canned::Replies(answers)) if asked < answers.len() => {
                let (left, all) = (answers.len() - asked, answers.len());
                let verb = if left == 1 { "was" } else { "were" };
                vec![format!("{left} of the {all} replies for step `{step}` {verb} never used")]
            }
            Source::Canned(Canned::Rules(rules)) => (0..rules.len())
                .filter(|position| !self.used.contains(position))
                .map(|position| format!("rule {} for step `{step}` was never used", position + 1))
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Debug for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.step.fmt(f)
    }
}

fn no_answer(message: String, help: &str) -> Fault {
    Fault::new(RunErrorKind::NoAnswer, message, help)
}
