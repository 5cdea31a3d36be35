//! Trigger tests: cases go to a runtime, trials become verdicts, and verdicts a report.

mod baseline;
mod gates;
mod guards;
pub mod live;
mod offline;
mod rate_test;
mod report;
mod rivals;
mod run;
pub mod runtime;
mod shard;

pub use crate::engine::{Stop, Usage};
pub use baseline::{Baseline, CaseChange, Comparison, Direction, SkillChange};
pub use gates::{Criteria, GateResult, Gates};
pub use guards::{Guards, MIN_DISTANCE, MODEL_TIERS};
pub use offline::{OfflineOptions, predict_cases};
pub use rate_test::{PromptRate, RateReport, RateTest};
pub use report::{
    Agreement, CaseResult, Evidence, Measured, Miss, OFFLINE, Predicted, Remark, RuntimeInfo,
    SkillRates, TriggerReport, TypeCounts, Verdict,
};
pub use rivals::add_rivals;
pub use run::{RunResult, TriggerOptions, run};
pub use shard::{Shard, add_new, merge};
