//! Questions to a writer, as an experiment: each is due until a reply can be used.
//!
//! `optimize` keeps the replies in the store. Without them, running a search again would bring
//! other candidates: its stored trials would be wasted, and `--yes` would write a description that
//! the author has never seen.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::writer::data_in;
use super::{Attempt, Experiment, Quote, Record, Slot, Stop, Store, Task, Writer, WriterError};
use crate::provider::{Failure, FinishReason, Request};
use crate::text::{Digest, Node, one_line, shorten};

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

/// What is to be asked.
pub struct Asking<'a, T> {
    pub question: String,
    /// Sets it apart from an equal question that must get an answer of its own.
    pub about: Option<String>,
    pub read: Box<Read<'a, T>>,
}

/// Reads a reply, or says what is wrong with it.
type Read<'a, T> = dyn Fn(&Node) -> Result<T, String> + 'a;

pub struct Question<'a, T> {
    writer: &'a Writer,
    system: &'a str,
    question: &'a str,
    about: Option<&'a str>,
    read: &'a dyn Fn(&Node) -> Result<T, String>,
    /// The question, and then the fault in the last reply.
    prompt: String,
    /// The new replies, usable or not.
    pub replies: usize,
    /// The last failure, and how many there have been since the last reply.
    failures: Option<(Failure, usize)>,
    answer: Option<Result<T, WriterError>>,
}

impl<'a, T> Question<'a, T> {
    pub fn new(writer: &'a Writer, system: &'a str, asking: &'a Asking<'a, T>) -> Self {
        let Asking { question, about, read } = asking;
        let (about, read, prompt) = (about.as_deref(), &**read, question.clone());
        Self {
            writer,
            system,
            question,
            about,
            read,
            prompt,
            replies: 0,
            failures: None,
            answer: None,
        }
    }

    fn read(&self, reply: &str) -> Result<T, String> {
        (self.read)(&data_in(reply)?)
    }

    pub fn is_answered(&self) -> bool {
        self.answer.is_some()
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
            FinishReason::Finished => match self.read(&text) {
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

/// A job for each question.
impl<'a, T> Experiment for Vec<Question<'a, T>> {
    type Task = Call<'a>;
    type Record = Answer;

    fn keys(&self) -> Vec<String> {
        let key = |Question { writer, system, question, about, .. }: &Question<T>| {
            let endpoint = writer.answers.as_ref().and_then(|kept| kept.endpoint.as_deref());
            let mut digest = Digest::default();
            digest.add("answer").add(&writer.usage.model).add(endpoint.unwrap_or_default());
            digest.add(system).add(question);
            about.iter().fold(&mut digest, Digest::add).hex()
        };
        self.iter().map(key).collect()
    }

    fn due(&self, job: usize) -> usize {
        usize::from(self[job].answer.is_none())
    }

    fn task(&self, job: usize) -> Call<'a> {
        let Question { writer, system, prompt, .. } = &self[job];
        Call { writer, system, prompt: prompt.clone() }
    }

    fn quote(&self, job: usize) -> Quote {
        self[job].writer.quote(self[job].system.len() + self[job].prompt.len())
    }

    fn reuse(&mut self, job: usize, _: &Slot, stored: Answer) -> bool {
        let question = &mut self[job];
        if stored.finish == FinishReason::Finished {
            question.answer = question.read(&stored.text).ok().map(Ok);
        }
        question.answer.is_some()
    }

    fn record(&mut self, job: usize, _: &Slot, attempt: Attempt<Answer>) -> ControlFlow<Stop> {
        let question = &mut self[job];
        let before = question.failures.take().map_or(0, |(_, count)| count);
        if let Some(failure) = attempt.failure {
            question.failures = Some((failure, before + 1));
        } else {
            question.replies += 1;
            question.answer = question.take(attempt.record);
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
