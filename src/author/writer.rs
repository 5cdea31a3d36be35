//! The model that writes, and how it is brought to a usable reply.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Answers;
use crate::agent::Tokens;
use crate::error::{Error, Result};
use crate::model::{Model, ModelError, Request, Stop};
use crate::skill::Skill;
use crate::text::{Node, one_line, parse_json, parse_yaml, shorten};

/// How many times one question is put before its malformed replies end the command.
const ATTEMPTS: usize = 3;
const BODY_CHARS: usize = 4000;
const DESCRIPTION_CHARS: usize = 1536;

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
    model: Box<dyn Model>,
    max_tokens: u32,
    timeout: Duration,
    pub usage: WriterUsage,
    /// Where [`Writer::ask_once`] keeps its answers.
    pub answers: Option<Answers>,
}

pub enum WriterError {
    /// It gave no reply.
    Failed(ModelError),
    /// It replied, with nothing that could be used.
    Unusable(String),
    /// Its last reply ran into the limit on tokens.
    CutOff(String),
}

impl From<WriterError> for Error {
    fn from(error: WriterError) -> Self {
        let (message, help) = match error {
            WriterError::Failed(error) => return error.into(),
            WriterError::Unusable(message) => (message, "choose a stronger model with --writer"),
            WriterError::CutOff(message) => {
                (message, "raise --writer-max-tokens, or choose another model with --writer")
            }
        };
        Self::unmeasured(format!("{message}; nothing was written"), help)
    }
}

impl Writer {
    pub fn new(name: String, model: Box<dyn Model>, max_tokens: u32, timeout: Duration) -> Self {
        Self {
            model,
            max_tokens,
            timeout,
            answers: None,
            usage: WriterUsage { model: name, requests: 0, reused: 0, tokens: Tokens::default() },
        }
    }

    /// Asks for JSON that `read` accepts. A reply that it does not is sent back with the fault.
    pub fn ask<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
    ) -> Result<T, WriterError> {
        self.usable_reply(system, question, read).map(|(answer, _)| answer)
    }

    /// Like [`Writer::ask`], but a question that has a stored answer is not put again.
    pub fn ask_once<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
    ) -> Result<T> {
        let Some(answers) = &self.answers else { return Ok(self.ask(system, question, read)?) };
        let key = answers.key(&self.usage.model, system, question);
        if let Some(answer) =
            answers.recall(&key)?.and_then(|text| read(&data_in(&text).ok()?).ok())
        {
            self.usage.reused += 1;
            return Ok(answer);
        }
        let (answer, text) = self.usable_reply(system, question, read)?;
        if let Some(answers) = &self.answers {
            answers.keep(&key, text);
        }
        Ok(answer)
    }

    /// The answer, and the text that it was read from.
    fn usable_reply<T>(
        &mut self,
        system: &str,
        question: &str,
        read: impl Fn(&Node) -> Result<T, String>,
    ) -> Result<(T, String), WriterError> {
        let mut prompt = question.to_owned();
        let (mut fault, mut stop) = (String::new(), Stop::Finished);
        for _ in 0..ATTEMPTS {
            let request = Request {
                system,
                prompt: &prompt,
                tool: None,
                max_tokens: self.max_tokens,
                timeout: self.timeout,
            };
            let reply = self.model.reply(&request).map_err(WriterError::Failed)?;
            self.usage.requests += 1;
            self.usage.tokens += reply.tokens;
            stop = reply.stop;
            fault = match stop {
                Stop::Refused => {
                    let said = shorten(&reply.text, 200);
                    let said = if said.is_empty() { said } else { format!(": {said}") };
                    return Err(WriterError::Unusable(format!(
                        "{} refused{said}",
                        self.usage.model
                    )));
                }
                Stop::CutOff => format!("it was cut off at {} tokens", self.max_tokens),
                Stop::Finished => match data_in(&reply.text).and_then(|data| read(&data)) {
                    Ok(answer) => return Ok((answer, reply.text)),
                    Err(fault) => fault,
                },
            };
            prompt = format!(
                "{question}\n\nYour last reply could not be used: {fault}. It began: {}\n\
                 Answer again, briefly, with the JSON alone.",
                shorten(&reply.text, 300)
            );
        }
        let error = if stop == Stop::CutOff { WriterError::CutOff } else { WriterError::Unusable };
        Err(error(format!(
            "{} gave no usable reply in {ATTEMPTS} attempts; the last could not be used because {}",
            self.usage.model,
            one_line(&fault)
        )))
    }
}

/// The JSON in a reply, without the reasoning, prose or code fence that models put around it.
fn data_in(reply: &str) -> Result<Node, String> {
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

/// What a writer is told of a skill and its rivals.
pub fn briefing(skill: &Skill, rivals: &[&Skill]) -> String {
    let described = |skill: &Skill| {
        let when = skill.when_to_use.as_deref().unwrap_or_default();
        shorten(&format!("{} {when}", skill.description), DESCRIPTION_CHARS)
    };
    let body: String = skill.body().trim().chars().take(BODY_CHARS).collect();
    let rivals: String =
        rivals.iter().map(|rival| format!("- {}: {}\n", rival.id, described(rival))).collect();
    format!(
        "<the_skill>\nname: {}\ndescription: {}\n\n{body}\n</the_skill>\n\n<rivals>\n{}</rivals>",
        skill.name,
        described(skill),
        if rivals.is_empty() { "There are none.\n" } else { &rivals },
    )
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
