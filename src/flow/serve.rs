//! A skill written in Rust, behind the `start`/`advance` protocol.

use std::io::{self, Write};
use std::process::ExitCode;
use std::{env, iter};

use clap::{Args, CommandFactory, Parser, Subcommand};
use serde::Deserialize;
use serde_json::{Value, json};

use super::define::{References, Skill};
use super::engine::{Engine, Setup};
use super::error::{Fault, RunErrorKind};
use super::host::Host;
use super::protocol::{Acceptance, Body, HARNESS_VARIABLE, Machine, Reply, Stop, Turn};
use super::store::Record;
use crate::text::did_you_mean;

/// Serves `skill` to an agent, or to `skillcue flow`: answers the call in this process's arguments.
///
/// ```no_run
/// use std::process::ExitCode;
/// use skillcue::flow::{BuildError, Next, Skill, Step, serve};
///
/// fn main() -> Result<ExitCode, BuildError> {
///     let greet = Step::new("greet").prompt("Greet the user.").next(Next::End);
///     Ok(serve(&Skill::builder("hello").step(greet).build()?))
/// }
/// ```
///
/// `start` and `advance` print one line of JSON and succeed, even on an invalid answer. Whatever
/// ends the run prints `error: …` to standard error and exits with 1. Nothing is kept between
/// calls: each `advance` replays its `--history`, without running actions again.
pub fn serve(skill: &Skill) -> ExitCode {
    let args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    let printed = respond(skill, args, env::var_os(HARNESS_VARIABLE).is_some())
        .and_then(|text| writeln!(io::stdout(), "{text}").map_err(bad_call));
    let Err(fault) = printed else { return ExitCode::SUCCESS };
    // With standard error closed, the exit code still tells.
    let _ = writeln!(io::stderr(), "error: {fault}");
    ExitCode::FAILURE
}

/// A workflow skill. Call `start`, then `advance` with each answer until `kind` is `done`.
#[derive(Parser)]
#[command(name = "run", override_usage = "run [SUB-SKILL] <COMMAND>", color = clap::ColorChoice::Never)]
enum Call {
    /// Print the first prompt
    Start(Opening),
    /// Submit an answer, and print the next prompt
    Advance {
        /// The step that was asked
        #[arg(long)]
        step: String,
        #[command(flatten)]
        submission: Submission,
        /// Read {"output", "history", "params"} from standard input, where size has no limit
        #[arg(long, conflicts_with_all = ["output", "history", "params"])]
        stdin: bool,
        #[command(flatten)]
        opening: Opening,
    },
    #[command(flatten)]
    Topic(TopicCall),
}

#[derive(Subcommand)]
enum TopicCall {
    /// List the topics
    Topics,
    /// Print a topic
    Topic { name: String },
}

#[derive(Args)]
struct Opening {
    /// The skill's params; repeat them on every call
    #[arg(long, value_name = "JSON", value_parser = parse)]
    params: Option<Value>,
    /// Your name, such as claude-code
    #[arg(long, default_value = "generic")]
    host: String,
    /// The tools that you have, with commas between
    #[arg(long, value_delimiter = ',')]
    tools: Vec<String>,
    /// Say that you are a subagent
    #[arg(long)]
    subagent: bool,
}

#[derive(Args)]
struct Submission {
    /// The answer
    #[arg(long, value_name = "JSON", value_parser = parse, allow_hyphen_values = true)]
    #[arg(required_unless_present = "stdin")]
    output: Option<Value>,
    /// Every `completed` and `autoAdvanced` entry so far, as one list
    #[arg(long, value_name = "JSON", value_parser = parse)]
    history: Option<Value>,
}

fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text)
}

/// What a call prints. A harness is also told the skill's graph.
pub(super) fn respond(
    skill: &Skill,
    mut args: Vec<String>,
    harness: bool,
) -> Result<String, Fault> {
    let is_call = |word: &String| word == "start" || word == "advance";
    let names_subskill = args.get(1).is_some_and(is_call)
        && args.first().is_some_and(|word| word != "topic" && word != "help");
    let subskill = names_subskill.then(|| args.remove(0));
    if args.is_empty() {
        return Ok(help(skill));
    }
    let reply = match Call::try_parse_from(iter::once("run".into()).chain(args)) {
        Ok(Call::Start(opening)) => {
            let turn = Engine::new(skill, &opening.setup(subskill))?.start()?;
            Reply { graph: harness.then(|| skill.0.graph()), ..reply(None, turn) }
        }
        Ok(Call::Advance { step, mut submission, stdin, mut opening }) => {
            if stdin {
                let input: Value = serde_json::from_reader(io::stdin().lock()).map_err(bad_call)?;
                let field = |name| input.get(name).cloned();
                submission = Submission { output: field("output"), history: field("history") };
                opening.params = field("params").filter(|params| !params.is_null());
            }
            advance(skill, &opening.setup(subskill), step, submission)?
        }
        Ok(Call::Topic(call)) => return topic(skill, call),
        Err(error) if error.use_stderr() => {
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            return Err(bad_call(cause.trim_start_matches("error: ")));
        }
        Err(help) => return Ok(help.to_string()),
    };
    serde_json::to_string(&reply).map_err(bad_call)
}

impl Opening {
    fn setup(self, subskill: Option<String>) -> Setup {
        let tools = self.tools.iter().map(|tool| tool.trim());
        let host = Host::new(self.host).tools(tools).subagent(self.subagent);
        Setup { params: self.params, host, references: None, subskill }
    }
}

fn advance(skill: &Skill, setup: &Setup, step: String, given: Submission) -> Result<Reply, Fault> {
    let history = given.history.map_or(Ok(Vec::new()), Vec::<Record>::deserialize);
    let history = history.map_err(|error| bad_call(format!("invalid --history: {error}")))?;
    let mut engine = Engine::new(skill, setup)?;
    engine.replay(history)?;
    let (error, message, retry) = match engine.due(&step) {
        Err(cause) => ("step", format!("{cause}; check --step and --history"), false),
        Ok(_) => match engine.advance(&step, &given.output.unwrap_or_default())? {
            Acceptance::Accepted(record, turn) => return Ok(reply(Some(*record), *turn)),
            Acceptance::Invalid(cause) => ("validation", cause, true),
        },
    };
    Ok(Body::Error { error: error.into(), step, message, retry }.into())
}

fn reply(completed: Option<Record>, Turn { passed, warnings, stop }: Turn) -> Reply {
    let passed: Vec<_> = passed.iter().map(|record| json!(record)).collect();
    Reply {
        body: match stop {
            Stop::Ask(question) => Body::Prompt(question),
            Stop::Done { output, .. } => Body::Done { done: true, final_output: output },
        },
        completed: completed.map(|record| json!(record)),
        auto_advanced: (!passed.is_empty()).then_some(passed),
        warnings,
        graph: None,
    }
}

fn topic(Skill(skill): &Skill, call: TopicCall) -> Result<String, Fault> {
    let TopicCall::Topic { name } = call else {
        let lines = skill.topics.iter().map(|topic| format!("{}: {}", topic.name, topic.label));
        return Ok(lines.collect::<Vec<_>>().join("\n"));
    };
    let topic = skill.topic(&name).ok_or_else(|| {
        let help = did_you_mean(&name, skill.topic_names());
        Fault::new(RunErrorKind::Protocol, format!("no topic is named `{name}`"), help)
    })?;
    (topic.content)(skill.references.as_ref().unwrap_or(References::in_skill_dir()))
        .map_err(|error| Fault::in_code(&format!("the topic `{name}`"), &error))
}

fn help(skill: &Skill) -> String {
    let subskills: Vec<_> = skill.0.subskill_names().collect();
    let help = format!("{}\n\n{}", skill.name(), Call::command().render_help());
    if subskills.is_empty() {
        help
    } else {
        format!("{help}\nSub-skills: {}", subskills.join(", "))
    }
}

fn bad_call(cause: impl ToString) -> Fault {
    Fault::new(RunErrorKind::Protocol, cause.to_string(), "see `start --help` and `advance --help`")
}
