//! `skillcue schema`.

use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, schema_for};

use super::exit::Exit;
use super::terminal;
use crate::error::Result;
use crate::report::Json;
use crate::report::plan::PlanReport;
use crate::report::show::ShowReport;
use crate::{agent, author, check, flow, project, routes, sandbox, settings, suite, trigger};

#[derive(Args)]
pub struct SchemaArgs {
    /// A kind of file that you write, or a command for its JSON report
    of: Subject,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    /// evals/triggers.yaml
    Suite,
    /// tests/flows.yaml
    FlowCases,
    /// skillcue.toml
    Settings,
    Test,
    Trigger,
    /// The report of `trigger --list` and `eval --list`
    Cases,
    Eval,
    Check,
    Which,
    Add,
    Show,
    Listing,
    Usage,
    Routes,
    /// The report of `routes --batch`
    RoutesBatch,
    /// The report of `routes --prompt`
    RoutesPrompt,
    Flow,
    Generate,
    /// The report of `generate --outcomes`
    GenerateOutcomes,
    Optimize,
    Doctor,
    /// The report of `--dry-run`, on any command other than `test`
    Plan,
}

/// The cases that a run would have.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is wanted")]
enum Cases {
    Trigger(suite::CaseList),
    Eval(crate::eval::OutcomeList),
}

impl SchemaArgs {
    pub fn run(&self) -> Result<Exit> {
        let schema = match self.of {
            Subject::Suite => suite::schema(),
            Subject::FlowCases => flow::cases::schema(),
            Subject::Settings => schema_for!(settings::Settings),
            Subject::Test => written::<project::TestReport>(),
            Subject::Trigger => written::<trigger::TriggerReport>(),
            Subject::Cases => written::<Cases>(),
            Subject::Eval => written::<crate::eval::EvalReport>(),
            Subject::GenerateOutcomes => written::<author::generate::OutcomesDraft>(),
            Subject::Check => written::<check::CheckReport>(),
            Subject::Which => written::<trigger::WhichReport>(),
            Subject::Add => written::<author::AddReport>(),
            Subject::Show => written::<ShowReport>(),
            Subject::Listing => written::<agent::Listing>(),
            Subject::Usage => written::<crate::usage::UsageReport>(),
            Subject::Routes => written::<routes::Report>(),
            Subject::RoutesBatch => written::<routes::BatchReport>(),
            Subject::RoutesPrompt => written::<Option<routes::PromptReport>>(),
            Subject::Flow => written::<flow::cases::FlowReport>(),
            Subject::Generate => written::<author::generate::Generated>(),
            Subject::Optimize => written::<author::optimize::OptimizeReport>(),
            Subject::Plan => written::<PlanReport>(),
            Subject::Doctor => written::<sandbox::Checkup>(),
        };
        terminal::print_stream(|out| schema.write_json(out))?;
        Ok(Exit::Passed)
    }
}

/// What a report always holds when it is written, which is more than reading it asks for.
fn written<T: JsonSchema>() -> Schema {
    SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<T>()
}
