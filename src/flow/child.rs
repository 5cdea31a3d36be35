//! A skill in another program, driven over the `start`/`advance` protocol.
//!
//! Calls are stateless, each with the whole history: skill-kit's session mode loses the answered
//! step whenever one without a prompt follows it.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::{Fault, RunErrorKind as Kind};
use super::protocol::{Acceptance, Body, Graph, HARNESS_VARIABLE, Machine, Reply, Stop, Turn};
use super::store::Record;
use crate::process::{self, Ending, Environment, Limits};
use crate::text::{MIB, parse_output, shorten};
use crate::transcript::redact;

const MAX_OUTPUT: u64 = 16 * MIB;
/// Every prompt is kept for the report, so a loop of large ones needs a limit of its own.
const MAX_CASE_OUTPUT: u64 = 64 * MIB;
const STDERR_KEPT: usize = 4096;
/// A whole case may take as long as this many calls that each just meet their time limit.
const CALLS_IN_CASE_TIME: u32 = 30;
/// Linux allows 128 KiB for one argument. Windows allows 32 KiB for all, and quoting adds to them.
const MAX_ARGUMENT: usize = if cfg!(windows) { 12 << 10 } else { (128 << 10) - 1 };

/// The command that serves a skill.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub executable: PathBuf,
    pub args: Vec<OsString>,
    /// The skill's folder, in which it runs.
    pub dir: PathBuf,
}

/// What a skill's program is given, and what must not be repeated of its output.
pub(super) struct Surroundings {
    environment: Environment,
    pub secrets: Vec<String>,
}

impl Surroundings {
    pub fn new(passed: &[String]) -> Self {
        let environment = Environment::current();
        Self { secrets: environment.secrets(), environment: environment.without_secrets(passed) }
    }
}

/// What every call of one run repeats.
pub(super) struct Opening<'a> {
    pub subskill: Option<&'a str>,
    pub params: Option<&'a Value>,
    pub host: Option<&'a str>,
    pub tools: &'a [String],
    pub subagent: bool,
}

pub(super) struct Child<'a> {
    program: &'a Program,
    surroundings: &'a Surroundings,
    opening: Opening<'a>,
    call_time: Duration,
    started: Instant,
    received: u64,
    history: Vec<Value>,
    /// Only a skill served by this crate tells its graph.
    pub graph: Option<Graph>,
    /// The end of the last call's standard error.
    pub stderr: String,
}

impl<'a> Child<'a> {
    pub fn new(
        program: &'a Program,
        surroundings: &'a Surroundings,
        opening: Opening<'a>,
        call_time: Duration,
    ) -> Self {
        let (received, history, graph, stderr) = Default::default();
        let started = Instant::now();
        Self {
            program,
            surroundings,
            opening,
            call_time,
            started,
            received,
            history,
            graph,
            stderr,
        }
    }

    fn command(&self, verb: &str, args: &[&str], params: Option<&Value>) -> Command {
        let Opening { subskill, host, tools, subagent, .. } = self.opening;
        let mut command = self.surroundings.environment.command(&self.program.executable);
        command.current_dir(&self.program.dir).env(HARNESS_VARIABLE, "1");
        command.env("SKILL_DIR", &self.program.dir);
        command.args(&self.program.args).args(subskill).arg(verb).args(args);
        if let Some(params) = params {
            command.args(["--params", &params.to_string()]);
        }
        if let Some(host) = host {
            command.args(["--host", host]);
        }
        if !tools.is_empty() {
            command.args(["--tools", &tools.join(",")]);
        }
        command.args(subagent.then_some("--subagent"));
        command
    }

    /// The `advance` call and its standard input, in a form that the system lets through.
    fn submission(&self, step: &str, answer: &Value) -> (Command, String) {
        let (params, output) = (self.opening.params, answer.to_string());
        let mut history = list(self.history.iter());
        if history.len().max(output.len()) > MAX_ARGUMENT {
            if self.graph.is_some() {
                let input = json!({"output": answer, "history": self.history, "params": params});
                let command = self.command("advance", &["--step", step, "--stdin"], None);
                return (command, input.to_string());
            }
            history = list(self.history.iter().map(without_result));
        }
        let args = ["--step", step, "--output", &output, "--history", &history];
        (self.command("advance", &args, params), String::new())
    }

    /// Makes one call, which messages name as `call`.
    fn call(&mut self, call: &str, command: Command, input: &str) -> Result<Reply, Fault> {
        self.check_case_limits()?;
        let limits =
            Limits { output: MAX_OUTPUT, tail: MAX_OUTPUT as usize, ..Limits::new(self.call_time) };
        let finished = process::run(command, input.as_bytes(), limits)
            .map_err(|error| self.unstarted(call, &error))?;
        self.received += finished.stdout.len() as u64;
        // It is redacted first, or the cut could fall inside a secret.
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let stderr = redact(&stderr, &self.surroundings.secrets);
        let start = stderr.ceil_char_boundary(stderr.len().saturating_sub(STDERR_KEPT));
        self.stderr = stderr[start..].trim().to_owned();
        self.check_ending(call, finished.ending)?;
        parse_reply(&String::from_utf8_lossy(&finished.stdout)).map_err(|cause| {
            let help = "`start` and `advance` must print one line of JSON with a `kind`";
            broken(format!("{call} {cause}"), help)
        })
    }

    fn check_case_limits(&self) -> Result<(), Fault> {
        let case_time = self.call_time.saturating_mul(CALLS_IN_CASE_TIME);
        if self.started.elapsed() > case_time {
            let message = format!("the case timed out after {} s", case_time.as_secs_f64());
            return Err(broken(message, "give its loop a way out, or raise --timeout"));
        }
        if self.received > MAX_CASE_OUTPUT {
            let limit = MAX_CASE_OUTPUT / MIB;
            let message = format!("the case passed the limit of {limit} MiB of output");
            return Err(broken(message, "give its loop a way out, or shorten its prompts"));
        }
        Ok(())
    }

    fn unstarted(&self, call: &str, error: &io::Error) -> Fault {
        if error.kind() == io::ErrorKind::ArgumentListTooLong {
            let message = format!(
                "{call} cannot be made: its history, answer or params pass the system's limit \
                 of {} KiB for one argument",
                MAX_ARGUMENT.div_ceil(1024)
            );
            return broken(message, "use shorter answers, or test one sub-skill with `subskill`");
        }
        let message = format!("cannot run {}: {error}", self.program.executable.display());
        broken(message, "check its `#!` line and line endings, or pass --run COMMAND")
    }

    fn check_ending(&self, call: &str, ending: Ending) -> Result<(), Fault> {
        let (cause, help) = match ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(code) => {
                let help = "fix the skill, or expect this error with `error_contains`";
                return Err(Fault::new(
                    Kind::Skill,
                    format!("{call} exited with code {code}"),
                    help,
                ));
            }
            Ending::Signalled => ("was ended by a signal".into(), "run it by hand to see why"),
            Ending::TimedOut => (
                format!("timed out after {} s", self.call_time.as_secs_f64()),
                "look for what it waits on, or raise --timeout",
            ),
            Ending::Flooded => (
                format!("printed more than the limit of {} MiB of output", MAX_OUTPUT / MIB),
                "a call should print one line of JSON",
            ),
            Ending::Interrupted | Ending::Stopped => ("was interrupted".into(), "run it again"),
        };
        Err(broken(format!("{call} {cause}"), help))
    }

    /// Appends `entry` to the history that later calls send.
    fn remember(&mut self, entry: Value) -> Result<Record, Fault> {
        let record = Record::deserialize(&entry).map_err(|error| {
            let message = format!("the skill sent a bad history entry: {error}");
            broken(message, "each entry needs a `step` and a `response`")
        })?;
        self.history.push(entry);
        Ok(record)
    }

    fn turn(&mut self, reply: Reply) -> Result<Turn, Fault> {
        let passed = reply.auto_advanced.into_iter().flatten().map(|entry| self.remember(entry));
        let passed = passed.collect::<Result<_, _>>()?;
        let stop = match reply.body {
            Body::Prompt(question) => Stop::Ask(question),
            Body::Done { final_output: output, .. } => {
                Stop::Done { topic: self.topic_in(&output), output }
            }
            Body::Error { message, .. } => {
                let help = "fix the skill, or expect this error with `error_contains`";
                return Err(Fault::new(Kind::Skill, format!("the skill gave up: {message}"), help));
            }
            Body::Redirect { redirect } => {
                let message = format!("the skill redirected to an unknown target `{redirect}`");
                let help = "a dispatcher leads to its own steps, `subskill:NAME` or `topic:NAME`";
                return Err(Fault::new(Kind::NoTransition, message, help));
            }
        };
        Ok(Turn { passed, warnings: reply.warnings, stop })
    }

    /// The protocol does not mark a topic. Its output is `{topic, content}`, and no step's answer.
    fn topic_in(&self, output: &Value) -> Option<String> {
        let is_answer = self.history.last().is_some_and(|entry| entry["response"] == *output);
        let fields = output.as_object().filter(|fields| fields.len() == 2 && !is_answer)?;
        fields.get("content").and(fields.get("topic")?.as_str()).map(str::to_owned)
    }
}

impl Machine for Child<'_> {
    fn start(&mut self) -> Result<Turn, Fault> {
        let mut reply =
            self.call("`start`", self.command("start", &[], self.opening.params), "")?;
        self.graph = reply.graph.take();
        self.turn(reply)
    }

    fn advance(&mut self, step: &str, answer: &Value) -> Result<Acceptance, Fault> {
        let (command, input) = self.submission(step, answer);
        let mut reply = self.call(&format!("`advance` at step `{step}`"), command, &input)?;
        if let Body::Error { message, retry: true, .. } = reply.body {
            return Ok(Acceptance::Invalid(message));
        }
        // In skill-kit, `completed` names a later step when one without a prompt follows.
        let completed = reply.completed.take().filter(|entry| entry["step"] == step);
        let record =
            self.remember(completed.unwrap_or_else(|| json!({"step": step, "response": answer})))?;
        Ok(Acceptance::Accepted(Box::new(record), Box::new(self.turn(reply)?)))
    }
}

fn broken(message: String, help: &str) -> Fault {
    Fault::new(Kind::Protocol, message, help)
}

fn list(entries: impl Iterator<Item = impl serde::Serialize>) -> String {
    serde_json::to_string(&entries.collect::<Vec<_>>()).unwrap_or_default()
}

/// A replay works `result` out again, so it is the part of an entry that can be spared.
fn without_result(entry: &Value) -> Value {
    let fields = entry.as_object().into_iter().flatten().filter(|(key, _)| *key != "result");
    fields.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// The reply in a call's output, which the skill's own logging may surround.
fn parse_reply(stdout: &str) -> Result<Reply, String> {
    let stdout = stdout.trim_start_matches('\u{feff}').trim();
    if stdout.is_empty() {
        return Err("printed no JSON, nor anything else".into());
    }
    let candidates = std::iter::once(stdout).chain(stdout.lines().rev());
    let objects = candidates.filter(|text| text.trim_start().starts_with('{'));
    let mut values = objects.filter_map(|text| parse_output(text).ok());
    let value = values.find(|value| value.get("kind").is_some());
    let shown = || shorten(&stdout[..stdout.floor_char_boundary(1024)], 200);
    let value = value.ok_or_else(|| format!("printed no JSON reply, but: {}", shown()))?;
    Reply::deserialize(value)
        .map_err(|error| format!("printed JSON that is not a reply ({error}): {}", shown()))
}
