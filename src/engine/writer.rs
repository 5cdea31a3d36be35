//! A model that writes or judges, and how it is brought to a usable reply.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answers::{Asking, Question};
use super::{Answers, Engine, Monitor, Policy, Purse, Quote, Retries, Silent, Spend, Stop};
use crate::error::{Error, Result};
use crate::provider::{Failure, Model};
use crate::text::{Node, parse_json, parse_yaml};
use crate::transcript::Tokens;

/// A few descriptions, or a short list of cases.
const SHORTEST_REPLY_TOKENS: u64 = 200;

/// What the writing model was asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WriterUsage {
    /// As `BACKEND:MODEL`.
    pub model: String,
    /// Those that it answered.
    pub requests: usize,
    /// Answers that were taken from the store, and not paid for again.
    pub reused: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
}

pub struct Writer {
    pub(super) model: Box<dyn Model>,
    pub(super) max_tokens: u32,
    pub(super) timeout: Duration,
    retries: Retries,
    pub billing: Billing,
    pub usage: WriterUsage,
    /// Where [`Writer::ask_once`] keeps its answers.
    pub answers: Option<Answers>,
}

/// How a writer is paid for.
#[derive(Default)]
pub struct Billing {
    /// The name by which its price is looked up.
    pub model: Option<String>,
    /// What an agent adds to each request.
    pub overhead_bytes: usize,
    /// Such as "the API key in ANTHROPIC_API_KEY".
    pub payer: String,
    /// Its login may be a subscription.
    pub uses_quota: bool,
    /// Only the cap in dollars and the price are of use.
    pub policy: Policy,
    pub purse: Purse,
}

type Answered<T> = Result<T, WriterError>;

pub enum WriterError {
    /// One more request could have gone over `--max-cost`.
    Capped(Stop),
    /// It gave no reply.
    Failed(Failure),
    /// Its reply could not have been kept or priced, so it was not asked.
    NotAsked(Error),
    /// It replied, with nothing that could be used.
    Unusable(String),
    /// Its last reply ran into the limit on tokens.
    CutOff(String),
}

impl From<WriterError> for Error {
    fn from(error: WriterError) -> Self {
        let (message, help) = match error {
            WriterError::Failed(failure) => return Self::unmeasured(failure.message, failure.help),
            WriterError::Capped(stop) => return Self::unmeasured(stop.message, "raise --max-cost"),
            WriterError::NotAsked(error) => return error,
            WriterError::Unusable(message) => (message, "choose a stronger model with --writer"),
            WriterError::CutOff(message) => {
                (message, "raise --writer-max-tokens, or choose another model with --writer")
            }
        };
        Self::unmeasured(format!("{message}; nothing was written"), help)
    }
}

impl Writer {
    pub fn new(
        name: String,
        model: Box<dyn Model>,
        retries: Retries,
        max_tokens: u32,
        timeout: Duration,
    ) -> Self {
        Self {
            model,
            max_tokens,
            timeout,
            retries,
            billing: Billing::default(),
            answers: None,
            usage: WriterUsage { model: name, requests: 0, reused: 0, tokens: Tokens::default() },
        }
    }

    /// For one request with this many bytes of text.
    pub fn quote(&self, bytes: usize) -> Quote {
        let Billing { model, overhead_bytes, policy, .. } = &self.billing;
        let bytes = (bytes + overhead_bytes) as u64;
        let least = Tokens::new(bytes / 4, SHORTEST_REPLY_TOKENS.min(self.max_tokens.into()));
        let most = Tokens::new(bytes / 3, self.max_tokens.into()).cached(0, bytes / 3);
        Quote::new(model.as_deref(), policy, least, most)
    }

    /// Asks for JSON that `read` accepts. A reply that it does not is sent back with the fault.
    pub fn ask<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
    ) -> Result<T, WriterError> {
        self.put(system, question, read, false)
    }

    /// Like [`Writer::ask`], but a question that has a stored answer is not put again.
    pub fn ask_once<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
    ) -> Result<T, WriterError> {
        self.put(system, question, read, true)
    }

    fn put<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
        is_kept: bool,
    ) -> Result<T, WriterError> {
        let asking = [Asking { question: question.into(), about: None, read: Box::new(read) }];
        let asked = self.ask_each(system, &asking, is_kept, 1, &Silent);
        let (mut answers, _) = asked.map_err(WriterError::NotAsked)?;
        answers.pop().unwrap_or_else(|| Err(WriterError::Failed(Failure::interrupted())))
    }

    /// Puts several questions at once. With the answers comes the reason, if it gave up on them.
    pub fn ask_each<T>(
        &mut self,
        system: &str,
        askings: &[Asking<T>],
        is_kept: bool,
        concurrency: usize,
        monitor: &dyn Monitor,
    ) -> Result<(Vec<Answered<T>>, Option<Stop>)> {
        let answers = self.answers.as_ref().filter(|_| is_kept);
        let reuse = answers.is_some_and(|answers| answers.reuse);
        let (Policy { max_cost, price, .. }, retries) = (self.billing.policy, self.retries);
        let policy = Policy { concurrency, retries, reuse, max_cost, price, ..Policy::default() };
        let questions: Vec<_> = askings.iter().map(|it| Question::new(self, system, it)).collect();
        let mut engine = Engine::new(questions, policy, answers.map(|answers| &answers.store));
        let mut spend = Spend { purse: self.billing.purse.clone(), ..Spend::default() };
        engine.run(&mut spend, monitor)?;
        let replies: usize = engine.experiment.iter().map(|question| question.replies).sum();
        let is_stored = answers.is_some();
        let answer = |question: Question<T>| match &spend.stopped {
            Some(stop) if spend.is_out_of_money && !question.is_answered() => {
                // With no store, the same command would only pay for the same answers again.
                let help = if is_stored { stop.help.as_str() } else { "raise --max-cost" };
                Err(WriterError::Capped(Stop::new(&stop.message, help)))
            }
            _ => question.into_answer(),
        };
        let answers = engine.experiment.into_iter().map(answer).collect();
        self.usage.requests += replies;
        self.usage.reused += spend.usage.trials_cached;
        self.usage.tokens += spend.usage.tokens;
        Ok((answers, spend.stopped))
    }
}

/// The JSON in a reply, without the reasoning, prose or code fence that models put around it.
pub(super) fn data_in(reply: &str) -> Result<Node, String> {
    let reply = reply.split_once("</think>").map_or(reply, |(_, answer)| answer).trim();
    if reply.is_empty() {
        return Err("it was empty".into());
    }
    let fenced = reply.split_once("```").and_then(|(_, rest)| rest.split_once('\n'));
    let fenced = fenced.and_then(|(_, rest)| rest.rsplit_once("```")).map(|(inside, _)| inside);
    let between = |open, close| reply.get(reply.find(open)?..=reply.rfind(close)?);
    let parts = [Some(reply), fenced, between('{', '}'), between('[', ']')];
    let is_data = |node: &Node| node.items().is_some() || node.entries().is_some();
    let json = parts.iter().flatten().find_map(|part| parse_json(part).ok().filter(is_data));
    // Models that know the suite's format often answer in it.
    let yaml = || parse_yaml(fenced.unwrap_or(reply)).ok().filter(is_data);
    json.or_else(yaml).ok_or_else(|| match between('{', '}').map(parse_json) {
        Some(Err(error)) => format!("it is not valid JSON ({})", error.message),
        _ => "it holds no JSON object".into(),
    })
}

/// The list under `key`. The list alone will do, as will another name for it.
pub fn list_in<'a>(data: &'a Node, key: &str) -> Result<&'a [Node], String> {
    let only_value = data.entries().filter(|entries| entries.len() == 1).map(|only| &only[0].value);
    let list = data.get(key).or(only_value).unwrap_or(data).items();
    list.filter(|items| !items.is_empty()).ok_or_else(|| format!("it has no list under \"{key}\""))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_list_is_found_however_it_is_wrapped() {
        for reply in [
            r#"{"items": ["a"]}"#,
            r#"["a"]"#,
            r#"{"other": ["a"]}"#,
            "Sure [1]:\n```json\n{\"items\": [\"a\"]}\n```\nHave {fun}.",
            r#"Here it is: {"items": ["a"]}. Anything else?"#,
            r#"<think>{"items": ["b"]}</think> {"items": ["a"]}"#,
            "```yaml\nitems:\n  - a\n```",
        ] {
            let data = data_in(reply).unwrap();
            assert_eq!(list_in(&data, "items").unwrap()[0].text(), Some("a"), "{reply}");
        }
    }

    #[test]
    fn the_fault_in_a_reply_is_named() {
        assert_eq!(data_in(" \n").unwrap_err(), "it was empty");
        assert_eq!(data_in("I would love to help.").unwrap_err(), "it holds no JSON object");
        assert!(data_in(r#"{"a": "b" "c"}}"#).unwrap_err().starts_with("it is not valid JSON"));
    }

    proptest! {
        #![proptest_config(seeded(500))]
        #[test]
        fn any_reply_is_data_or_has_a_fault(reply in "(```|\n|[{}\\[\\]\":,é]|</think>|a){0,20}") {
            match data_in(&reply) {
                Ok(data) => prop_assert!(data.text().is_none()),
                Err(fault) => prop_assert!(fault.starts_with("it ")),
            }
        }
    }
}
