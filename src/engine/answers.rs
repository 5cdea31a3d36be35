//! One question to the writer, as an experiment: it is due until a reply can be used.
//!
//! `optimize` keeps the replies in the store. Without them, running a search again would bring
//! other candidates: its stored trials would be wasted, and `--yes` would write a description that
//! the author has never seen.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::{Attempt, Experiment, Quote, Record, Slot, Stop, Store, Task, Writer, WriterError};
use crate::provider::{Failure, FinishReason, Request};
use crate::text::{Digest, one_line, shorten};

/// How many replies to one question may be malformed before the command ends.
const MAX_REPLIES: usize = 3;

/// Where a writer's replies are kept.
pub struct Answers {
    pub store: Store,
    /// Sets apart the writers that share a name.
    pub endpoint: Option<String>,
    /// False under `--no-cache`, whose replies then take the place of the old.
    pub reuse: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(from = "StoredAnswer")]
pub struct Answer {
    text: String,
    finish: FinishReason,
}

impl Record for Answer {
    const VERSION: u64 = 2;
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredAnswer {
    Reply {
        text: String,
        finish: FinishReason,
    },
    /// Version 1 kept a usable reply as the output of a trial.
    Trial {
        trial: serde_json::Value,
    },
}

impl From<StoredAnswer> for Answer {
    fn from(stored: StoredAnswer) -> Self {
        match stored {
            StoredAnswer::Reply { text, finish } => Self { text, finish },
            StoredAnswer::Trial { trial } => {
                let text = trial["trace"]["output"].as_str().unwrap_or_default();
                Self { text: text.into(), finish: FinishReason::Finished }
            }
        }
    }
}

pub struct Question<'a, T> {
    writer: &'a Writer,
    system: &'a str,
    question: &'a str,
    /// Reads a reply, or says what is wrong with it.
    read: &'a dyn Fn(&str) -> Result<T, String>,
    /// The question, and then the fault in the last reply.
    prompt: String,
    /// The new replies, usable or not.
    pub replies: usize,
    /// The last failure, and how many there have been since the last reply.
    failures: Option<(Failure, usize)>,
    answer: Option<Result<T, WriterError>>,
}

impl<'a, T> Question<'a, T> {
    pub fn new(
        writer: &'a Writer,
        system: &'a str,
        question: &'a str,
        read: &'a dyn Fn(&str) -> Result<T, String>,
    ) -> Self {
        let prompt = question.to_owned();
        Self { writer, system, question, read, prompt, replies: 0, failures: None, answer: None }
    }

    pub fn into_answer(self) -> Result<T, WriterError> {
        self.answer.unwrap_or_else(|| {
            let (mut failure, attempts) =
                self.failures.unwrap_or_else(|| (Failure::interrupted(), 0));
            if attempts > 1 && failure.kind.is_transient() {
                failure.message += &format!(" (tried {attempts} times)");
            }
            Err(WriterError::Failed(failure))
        })
    }

    /// The answer, or `None` if the question is to be put again with the fault in this reply.
    fn take(&mut self, Answer { text, finish }: Answer) -> Option<Result<T, WriterError>> {
        let name = &self.writer.usage.model;
        let fault = match finish {
            FinishReason::Refused => {
                let words = shorten(&text, 200);
                let colon = if words.is_empty() { "" } else { ": " };
                return Some(Err(WriterError::Unusable(format!("{name} refused{colon}{words}"))));
            }
            FinishReason::CutOff => format!("it was cut off at {} tokens", self.writer.max_tokens),
            FinishReason::Finished => match (self.read)(&text) {
                Ok(answer) => return Some(Ok(answer)),
                Err(fault) => fault,
            },
        };
        if self.replies < MAX_REPLIES {
            self.prompt = format!(
                "{}\n\nYour last reply could not be used: {fault}. It began: {}\n\
                 Answer again, briefly, with the JSON alone.",
                self.question,
                shorten(&text, 300)
            );
            return None;
        }
        let error = if finish == FinishReason::CutOff {
            WriterError::CutOff
        } else {
            WriterError::Unusable
        };
        Some(Err(error(format!(
            "{name} gave no usable reply in {MAX_REPLIES} attempts; the last could not be used because {}",
            one_line(&fault)
        ))))
    }
}

impl<'a, T> Experiment for Question<'a, T> {
    type Task = Call<'a>;
    type Record = Answer;

    fn keys(&self) -> Vec<String> {
        let endpoint = self.writer.answers.as_ref().and_then(|kept| kept.endpoint.as_deref());
        let mut digest = Digest::default();
        digest.add("answer").add(&self.writer.usage.model).add(endpoint.unwrap_or_default());
        vec![digest.add(self.system).add(self.question).hex()]
    }

    fn due(&self, _: usize) -> usize {
        usize::from(self.answer.is_none())
    }

    fn task(&self, _: usize) -> Call<'a> {
        Call { writer: self.writer, system: self.system, prompt: self.prompt.clone() }
    }

    fn quote(&self, _: usize) -> Quote {
        self.writer.quote(self.system.len() + self.prompt.len())
    }

    fn reuse(&mut self, _: usize, _: &Slot, stored: Answer) -> bool {
        if stored.finish == FinishReason::Finished {
            self.answer = (self.read)(&stored.text).ok().map(Ok);
        }
        self.answer.is_some()
    }

    fn record(&mut self, _: usize, _: &Slot, attempt: Attempt<Answer>) -> ControlFlow<Stop> {
        let before = self.failures.take().map_or(0, |(_, count)| count);
        if let Some(failure) = attempt.failure {
            self.failures = Some((failure, before + 1));
        } else {
            self.replies += 1;
            self.answer = self.take(attempt.record);
        }
        ControlFlow::Continue(())
    }

    fn explain(&self, failure: &Failure) -> Stop {
        Stop::new(&failure.message, &failure.help)
    }
}

/// One request to the writer.
pub struct Call<'a> {
    writer: &'a Writer,
    system: &'a str,
    prompt: String,
}

impl Task for Call<'_> {
    type Record = Answer;

    fn run(self, _: &Slot, cancel: &AtomicBool) -> Attempt<Answer> {
        let Writer { ref model, max_tokens, timeout, .. } = *self.writer;
        let (system, prompt) = (self.system, self.prompt.as_str());
        let request = Request { system, prompt, tool: None, max_tokens, timeout, cancel };
        model.reply(&request).map_or_else(Attempt::failed, |reply| {
            Attempt::new(Answer { text: reply.text, finish: reply.stop }, reply.tokens)
        })
    }
}
