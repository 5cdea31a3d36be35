//! Tests of a keyword route table, and repairs that break nothing.

mod batch;
mod board;
mod cache;
mod catalog;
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
mod run;
mod score;
mod table;
mod tally;
mod verdict;
mod vocabulary;
mod words;

pub use batch::{Batch, BatchReport, CacheUse, Row};
pub use explain::{Match, PromptReport, points, route_prompt};
pub use framework::{Framework, Options, Scoring};
pub use lint::{Finding, FindingKind};
pub use report::{
    Mode, PromptKind, PromptResult, Proposal, Repair, Report, Source, Summary, TargetResult,
};
pub use run::{Scope, quick};
pub use score::Rule;
pub use table::{Table, find_table};
pub use verdict::RouteVerdict;
