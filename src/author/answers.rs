//! The writer's answers, kept in the trial store.
//!
//! Without them, running a search again would bring other candidates: its stored trials would be
//! wasted, and `--yes` would write a description that the author has never seen.

use crate::agent::Trace;
use crate::agent::live::{Ending, Trial};
use crate::error::Result;
use crate::text::Digest;
use crate::trigger::live::{Slot, Store};

pub struct Answers {
    pub store: Store,
    /// Sets apart the writers that share a name.
    pub endpoint: Option<String>,
    /// False under `--no-cache`, whose answers then take the place of the old.
    pub reuse: bool,
}

impl Answers {
    pub(super) fn key(&self, writer: &str, system: &str, question: &str) -> String {
        let endpoint = self.endpoint.as_deref().unwrap_or_default();
        Digest::default().add("answer").add(writer).add(endpoint).add(system).add(question).hex()
    }

    /// The stored answer. If there is none, makes sure that one can be kept before it is paid for.
    pub(super) fn recall(&self, key: &str) -> Result<Option<String>> {
        let stored = |slot: &Slot| {
            let trial = self.store.read(slot).ok()??;
            self.store.touch(slot);
            Some(trial.trace.output)
        };
        match self.store.slots(key).iter().filter(|_| self.reuse).find_map(stored) {
            Some(answer) => Ok(Some(answer)),
            None => self.store.create().map(|()| None),
        }
    }

    pub(super) fn keep(&self, key: &str, answer: String) {
        let newest = self.store.slots(key).first().map(|slot| slot.generation);
        let slot = Slot::new(key, newest.map_or(0, |newest| newest.saturating_add(1)));
        let trial = Trial {
            trace: Trace { output: answer, ..Trace::default() },
            ending: Ending::Complete,
            exit_code: None,
            files: Vec::new(),
            stderr: String::new(),
        };
        // A full disk must not cost this run its answer too.
        let _ = self.store.save(&slot, &trial);
    }
}
