//! One run of one prompt, and the form in which the store keeps it.

use serde::{Deserialize, Serialize};

use crate::engine::Record;
use crate::transcript::{End, Trace, Transcript};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Entry", from = "Entry")]
pub struct Trial {
    pub transcript: Transcript,
    /// `None` when the agent did not exit by itself.
    pub exit_code: Option<i32>,
    /// What the project folder held at the end, after a run with real bodies.
    pub files: Vec<String>,
}

impl Record for Trial {
    const VERSION: u64 = 1;
}

#[derive(Serialize, Deserialize)]
struct Entry {
    trial: StoredTrial,
}

/// What the trace cannot tell, and a summary that stands in for a trace that is lost.
#[derive(Serialize, Deserialize)]
struct StoredTrial {
    trace: Trace,
    ending: Ending,
    exit_code: Option<i32>,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    session_entries: usize,
    #[serde(default)]
    at_turn_limit: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    /// The agent finished, or reached the turn limit.
    Complete,
    /// It was stopped once the trial was decided.
    Cut,
}

impl From<Trial> for Entry {
    fn from(Trial { transcript, exit_code, files }: Trial) -> Self {
        let ending = if transcript.end == End::Stopped { Ending::Cut } else { Ending::Complete };
        let (trace, session_entries) = (Trace::from(&transcript), transcript.session_entries);
        let at_turn_limit = transcript.end == End::TurnLimit;
        Self {
            trial: StoredTrial { trace, ending, exit_code, files, session_entries, at_turn_limit },
        }
    }
}

impl From<Entry> for Trial {
    fn from(entry: Entry) -> Self {
        let StoredTrial { trace, ending, exit_code, files, session_entries, at_turn_limit } =
            entry.trial;
        let end = match ending {
            Ending::Cut => End::Stopped,
            Ending::Complete if at_turn_limit => End::TurnLimit,
            Ending::Complete => End::Finished,
        };
        Self { transcript: Transcript { end, session_entries, ..trace.into() }, exit_code, files }
    }
}
