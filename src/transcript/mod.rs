//! What happened in one run of an agent, in terms that are the same for every agent.

mod asking;
mod event;
pub mod fields;
mod index;
mod lines;
mod raw;
mod shell;
mod tokens;
mod trace;

pub use asking::asked;
pub use event::{End, Event, HookRun, ToolCall};
pub use index::{IndexedSkill, SkillIndex};
pub use lines::{JsonLines, Stream, redact};
pub use raw::Raw;
pub use shell::{
    printed_files, simple_commands, skills_read, split_script, unwrap_shell, was_missing,
};
pub use tokens::Tokens;
pub use trace::Trace;

use serde_json::Value;

// A flooding agent must not fill memory or the store. The trace file still has everything.
const MAX_OF_A_KIND: usize = 500;
const MAX_RESULT_BYTES: usize = 4 << 10;
const MAX_TEXT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    /// In the order that they happened.
    pub events: Vec<Event>,
    pub end: End,
    /// The model that the agent says it used.
    pub model: Option<String>,
    pub tokens: Tokens,
    /// What the agent says went wrong as it loaded its plugins.
    pub plugin_errors: Vec<String>,
    /// How many lines of the agent's output, and of its session file, this was read from.
    pub printed_events: usize,
    pub session_entries: usize,
}

/// The part of each event that is of this variant.
macro_rules! events_of {
    ($events:expr, $variant:path) => {
        $events.filter_map(|event| if let $variant(inner) = event { Some(inner) } else { None })
    };
}

impl Transcript {
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &str> {
        events_of!(self.events.iter(), Event::Message).map(String::as_str)
    }

    pub fn last_message(&self) -> &str {
        self.messages().next_back().unwrap_or_default()
    }

    pub fn calls(&self) -> impl Iterator<Item = &ToolCall> {
        events_of!(self.events.iter(), Event::Call)
    }

    /// The shell commands that were allowed to run.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let ran = self.calls().filter(|call| call.name == "Bash" && !call.denied);
        ran.filter_map(|call| call.input["command"].as_str())
    }

    pub fn loads(&self) -> impl Iterator<Item = &str> {
        events_of!(self.events.iter(), Event::Load).map(String::as_str)
    }

    pub fn loaded(&self, skill: &str) -> bool {
        self.loads().any(|loaded| loaded == skill)
    }

    pub fn hooks(&self) -> impl Iterator<Item = &HookRun> {
        events_of!(self.events.iter(), Event::Hook)
    }

    /// Past the limit, a message replaces the one before it, so that the last is always kept.
    pub fn add_message(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let text = clip(text, MAX_TEXT_BYTES).to_owned();
        match events_of!(self.events.iter_mut(), Event::Message).nth(MAX_OF_A_KIND - 1) {
            Some(last) => *last = text,
            None => self.events.push(Event::Message(text)),
        }
    }

    /// Adds the agent's final answer, which often only repeats its last message.
    pub fn conclude(&mut self, answer: &str) {
        if clip(answer, MAX_TEXT_BYTES) != self.last_message() {
            self.add_message(answer);
        }
    }

    /// Adds a piece of a message that is streamed. Any other event ends the message.
    pub fn extend_message(&mut self, piece: &str) {
        match self.events.last_mut() {
            Some(Event::Message(text)) => *text += clip(piece, MAX_TEXT_BYTES - text.len()),
            _ => self.add_message(piece),
        }
    }

    pub fn add_load(&mut self, skill: &str) {
        if !self.loaded(skill) && self.loads().count() < MAX_OF_A_KIND {
            self.events.push(Event::Load(skill.to_owned()));
        }
    }

    pub fn add_hook(&mut self, hook: HookRun) {
        self.events.push(Event::Hook(hook));
    }

    /// Returns the call's position for [`Self::finish_call`], unless it is past the limit.
    pub fn start_call(&mut self, name: &str, mut input: Value) -> Option<usize> {
        if self.calls().count() == MAX_OF_A_KIND {
            return None;
        }
        clip_strings(&mut input);
        self.events.push(Event::Call(ToolCall { name: name.into(), input, ..ToolCall::default() }));
        Some(self.events.len() - 1)
    }

    pub fn finish_call(&mut self, position: Option<usize>, result: &str, status: CallStatus) {
        if let Some(Event::Call(call)) = position.and_then(|at| self.events.get_mut(at)) {
            call.result = clip(result, MAX_RESULT_BYTES).to_owned();
            call.is_error = status != CallStatus::Done;
            call.denied = status == CallStatus::Denied;
        }
    }
}

/// How a tool call came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallStatus {
    Done,
    Failed,
    /// The agent refused to run it, for want of approval.
    Denied,
}

fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn clip_strings(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > MAX_TEXT_BYTES => {
            *text = clip(text, MAX_TEXT_BYTES).to_owned()
        }
        Value::Array(items) => items.iter_mut().for_each(clip_strings),
        Value::Object(fields) => fields.values_mut().for_each(clip_strings),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_messages_is_bounded_and_keeps_the_first_and_the_last() {
        let mut transcript = Transcript::default();
        (0..900).for_each(|number| transcript.add_message(&number.to_string()));
        (0..3).for_each(|_| transcript.extend_message(&"é".repeat(MAX_TEXT_BYTES)));
        assert_eq!((transcript.events.len(), transcript.messages().next()), (500, Some("0")));
        let last = transcript.last_message();
        assert!(last.starts_with("899é") && last.len() <= MAX_TEXT_BYTES);
    }
}
