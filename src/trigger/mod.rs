//! Trigger tests: cases go to a runtime, trials become verdicts, and verdicts a report.

mod ask;
mod baseline;
mod gates;
mod guards;
pub mod live;
mod offline;
mod old_tree;
mod rate_test;
mod report;
mod rivals;
mod run;
pub mod runtime;
mod shard;

pub use crate::engine::{Stop, Usage};
pub use ask::{Asked, WhichReport, ask};
pub use baseline::{Baseline, CaseChange, Comparison, Direction, Firing, NewCase, SkillChange};
pub use gates::{Criteria, GateResult, Gates};
pub use guards::{Guards, MIN_DISTANCE, MIN_PROMPTS, MODEL_TIERS};
pub use offline::{OfflineOptions, predict_cases};
pub use old_tree::OldTree;
pub use rate_test::{PromptRate, RateReport, RateTest};
pub use report::{
    Agreement, CaseResult, Evidence, Measured, Miss, ModelTag, OFFLINE, Predicted, Remark,
    RuntimeInfo, SkillRates, TriggerReport, TypeCounts, Verdict,
};
pub use rivals::add_rivals;
pub use run::{RunResult, TriggerOptions, misplaced_skills, picked_cases, run};
pub use shard::{Shard, ShardInfo, add_new, add_usage, check_shards, merge};
