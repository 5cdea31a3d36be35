//! Reads any agent's trace into a transcript, as it is printed or long afterwards.

use std::io::Read;

use serde_json::Value;

use super::Agent;
use crate::provider::Failure;
use crate::transcript::{End, JsonLines, SkillIndex, Transcript};

/// What a reader knows of a run, besides its trace.
#[derive(Clone, Copy)]
pub(super) struct ReadContext<'a> {
    pub prompt: &'a str,
    pub skills: &'a SkillIndex,
}

/// Knows one agent's events.
pub(super) trait EventReader {
    fn read(&mut self, event: &Value, run: &mut RunState);

    fn read_session(&mut self, _entry: &Value) {}
}

/// A run, as far as it has been read.
#[derive(Debug, Default, PartialEq)]
pub struct RunState {
    pub transcript: Transcript,
    /// Finished rounds of tool calls, for agents that have no turn limit of their own.
    pub rounds: usize,
    /// The model's replies, for agents whose events tell them apart.
    pub replies: usize,
    /// The model replied at least once. Until then nothing has been measured.
    pub answered: bool,
    /// The provider asked the agent to slow down, even if it then recovered.
    pub throttled: bool,
    pub failure: Option<Failure>,
}

impl RunState {
    /// Whether the agent has said that it finished, or reached its turn limit.
    pub fn has_ended(&self) -> bool {
        self.transcript.end != End::Stopped
    }

    pub(super) fn say(&mut self, text: &str) {
        self.answered = true;
        self.transcript.add_message(text);
    }

    pub(super) fn end(&mut self, end: End) {
        self.answered = true;
        self.transcript.end = end;
    }
}

/// Takes one agent's events in order.
pub struct TraceReader<'a> {
    reader: Box<dyn EventReader + 'a>,
    /// What it has read so far.
    pub run: RunState,
}

impl<'a> TraceReader<'a> {
    /// For a run of `agent` on `prompt`.
    pub fn new(agent: Agent, prompt: &'a str, skills: &'a SkillIndex) -> Self {
        Self {
            reader: (agent.spec().reader)(ReadContext { prompt, skills }),
            run: RunState::default(),
        }
    }

    pub(crate) fn event(&mut self, event: &Value) {
        self.run.transcript.printed_events += 1;
        self.reader.read(event, &mut self.run);
    }

    /// An entry of the session file. It takes effect with the next event.
    pub(crate) fn session_entry(&mut self, entry: &Value) {
        self.run.transcript.session_entries += 1;
        self.reader.read_session(entry);
    }

    /// Reads a trace that was kept.
    pub fn read_whole(mut self, events: impl Read, session: impl Read) -> RunState {
        JsonLines::new(&[]).read(session, |entry, _| self.session_entry(entry));
        JsonLines::new(&[]).read(events, |event, _| self.event(event));
        self.run
    }
}
