//! Tests of a keyword route table, and repairs that break nothing.

mod batch;
mod board;
mod cache;
mod catalog;
mod edit;
mod everyday;
mod explain;
mod framework;
mod index;
mod js;
mod lint;
mod phrases;
mod prompts;
mod propose;
mod prose;
mod repair;
mod report;
mod requests;
mod run;
mod score;
mod scores;
mod table;
mod tally;
mod verdict;
mod vocabulary;
mod words;

pub use batch::{Batch, BatchReport, CacheUse, Row};
pub use edit::{Edit, edits, is_muted};
pub use explain::{Match, PromptReport, points, route_prompt};
pub use framework::{Framework, Options, Scoring};
pub use lint::{Finding, FindingKind};
pub use report::{
    HeldAgainst, KeyChange, Mode, PromptKind, PromptResult, Proposal, Remedy, Repair, Report,
    Source, Summary, TargetResult,
};
pub use run::{Scope, quick};
pub use score::Rule;
pub use table::{Table, find_table};
pub use verdict::RouteVerdict;
