//! Tries an agent against the stub model before anything is spent, so that a fault of the agent
//! or of skillcue is never taken for one of a skill.
//!
//! `control` proves that loads are seen, in one or two starts of the agent. `inspection` takes
//! another to learn what it lists of a roster. What they find is remembered, unless it is a failure.

mod control;
mod escape;
mod inspection;
mod probe;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use inspection::Sighting;
pub use inspection::{Inspection, Tested};
use probe::Probe;

use super::Launcher;
use crate::error::Result;

/// Has the effect of `--no-preflight`, for every command and for the library.
const OFF_VARIABLE: &str = "SKILLCUE_NO_PREFLIGHT";
/// A record of any other version is passed over, and made again.
const RECORD_VERSION: u64 = 1;
const UNREACHED: &str = "it never reached the preflight's stub model";

/// What is known of an agent once its preflight has not failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preflight {
    pub status: PreflightStatus,
    /// The agent shows its model the names of skills, and no descriptions.
    pub names_only: bool,
    /// Its listing has a form that skillcue can read.
    has_known_listing: bool,
    /// The size of its first request, with one short skill and a short prompt.
    pub request_bytes: Option<usize>,
    /// The model that this request named, if trials will name it too.
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PreflightStatus {
    /// The agent listed a test skill, and skillcue could tell a run that loaded it from one that
    /// did not.
    Passed,
    /// It could not be proven either way, as when the program never reached the stub model.
    Unverified,
    /// Only from `doctor --probe`, since a run stops instead.
    Failed,
}

/// Where the results of preflights are kept. To lose one costs only time.
pub trait Memory {
    fn recall(&self, key: &str) -> Option<Vec<u8>>;

    fn remember(&self, key: &str, record: &[u8]);
}

/// A preflight, as this process came by it.
#[derive(Clone)]
pub(super) struct Proof {
    preflight: Preflight,
    key: String,
    /// False for one that was recalled.
    is_fresh: bool,
    /// Why the agent is unverified, where that may pass, as a crash or a time-out may.
    mishap: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u64,
    preflight: Preflight,
    /// Of the latest rosters, oldest first.
    sightings: Vec<Sighting>,
}

impl Launcher {
    /// Makes the preflight, unless it is remembered. `None` if it is turned off.
    ///
    /// `timeout` is that of a trial. The error names the cause and the cure.
    pub fn preflight(&self, memory: &dyn Memory, timeout: Duration) -> Result<Option<&Preflight>> {
        self.preflight_with(memory, timeout, &|| {})
    }

    /// If a preflight is made, `on_reach` is called as soon as the agent asks the stub.
    fn preflight_with(
        &self,
        memory: &dyn Memory,
        timeout: Duration,
        on_reach: &(dyn Fn() + Sync),
    ) -> Result<Option<&Preflight>> {
        let is_off = self.environment.get(OFF_VARIABLE).is_some_and(|value| value != "0");
        if self.proof.get().is_none() && self.options.preflight && !is_off {
            let probe = Probe::of(self, timeout);
            let key = probe.key();
            let proof = match Record::recall(memory, &key) {
                Some(Record { preflight, .. }) => {
                    Proof { preflight, key, is_fresh: false, mishap: None }
                }
                None => {
                    let proof = Proof::make(&probe, on_reach)?;
                    if proof.mishap.is_none() {
                        Record::new(&proof.preflight).remember(memory, &key);
                    }
                    proof
                }
            };
            self.proof.get_or_init(|| proof);
        }
        Ok(self.proven())
    }

    /// Makes the preflight whatever is remembered or turned off, and stores nothing.
    pub(super) fn fresh_preflight(&self, timeout: Duration) -> Result<PreflightStatus> {
        let proof = Proof::make(&Probe::of(self, timeout), &|| {})?;
        Ok(self.proof.get_or_init(|| proof).preflight.status)
    }

    /// The preflight, once it has been made.
    pub fn proven(&self) -> Option<&Preflight> {
        self.proof.get().map(|proof| &proof.preflight)
    }

    /// Whether this process has started the agent, and some other model may have answered it.
    pub fn may_have_paid(&self) -> bool {
        self.proof.get().is_some_and(|Proof { preflight, is_fresh, mishap, .. }| {
            let is_unreached = mishap.as_ref().is_none_or(|why| why.starts_with(UNREACHED));
            *is_fresh && preflight.status != PreflightStatus::Passed && is_unreached
        })
    }

    /// What the user should know of the preflight's result.
    pub fn preflight_warning(&self) -> Option<String> {
        let Proof { preflight, mishap, .. } = self.proof.get()?;
        let agent = format!("{} {}", self.agent.title(), self.version);
        if preflight.status == PreflightStatus::Passed {
            let names_only = format!(
                "{agent} shows its model no descriptions, so only the names of skills have an effect"
            );
            return preflight.names_only.then_some(names_only);
        }
        let why = mishap.as_deref().unwrap_or(UNREACHED);
        let cost = match self.may_have_paid() {
            true => "; if it has an endpoint of its own, that one start may have been billed",
            false => "",
        };
        Some(format!("{agent} is unverified: {why}{cost}"))
    }
}

impl Preflight {
    const UNVERIFIED: Self = Self {
        status: PreflightStatus::Unverified,
        names_only: false,
        has_known_listing: false,
        request_bytes: None,
        model: None,
    };
}

impl Proof {
    fn make(probe: &Probe, on_reach: &(dyn Fn() + Sync)) -> Result<Self> {
        let (preflight, mishap) = control::prove(probe, on_reach)?;
        Ok(Self { preflight, key: probe.key(), is_fresh: true, mishap })
    }
}

impl Record {
    fn new(preflight: &Preflight) -> Self {
        Self { version: RECORD_VERSION, preflight: preflight.clone(), sightings: Vec::new() }
    }

    fn recall(memory: &dyn Memory, key: &str) -> Option<Self> {
        let record: Self = serde_json::from_slice(&memory.recall(key)?).ok()?;
        let is_sound = record.preflight.status != PreflightStatus::Failed;
        (record.version == RECORD_VERSION && is_sound).then_some(record)
    }

    fn remember(&self, memory: &dyn Memory, key: &str) {
        memory.remember(key, &serde_json::to_vec(self).unwrap_or_default());
    }
}
