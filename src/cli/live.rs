//! The flags of a live run, for every command that can make one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{
    NonEmptyStringValueParser, PossibleValuesParser, RangedU64ValueParser, TypedValueParser,
};

use super::args::seconds;
use super::models::{Addressed, addressee};
use super::money::MoneyArgs;
use super::progress::Progress;
use super::trust::TrustArgs;
use crate::agent::RunOptions;
use crate::engine::{Policy, Retries, state_dir};
use crate::error::{Error, Result};
use crate::stats::Trials;
use crate::suite::read_fixture_dir;
use crate::text::show_path;
use crate::trigger::live::LiveOptions;
use crate::trigger::runtime::RuntimeKind;

const MAX_TRIALS: u64 = 1000;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Live runs")]
pub struct LiveArgs {
    /// The model, or A,B to compare two [default: sonnet on Claude Code]; with several runtimes, RUNTIME=MODEL
    #[arg(short, long, value_name = "MODEL", value_parser = NonEmptyStringValueParser::new())]
    model: Vec<String>,
    /// The model's reasoning effort, such as low or high
    #[arg(long, value_name = "LEVEL")]
    effort: Option<String>,
    /// Send requests to this gateway or local model; with several runtimes, RUNTIME=URL
    #[arg(long, value_name = "URL", value_parser = addressed_url)]
    base_url: Vec<String>,
    /// The agent's program, if not the one on PATH; with several runtimes, RUNTIME=FILE
    #[arg(long, value_name = "FILE")]
    agent_bin: Vec<String>,
    /// Trials for each case, or `auto` to repeat a case until its result is clear [default: 1]
    #[arg(long, value_name = "N|auto", value_parser = trial_count)]
    trials: Option<TrialCount>,
    /// The most trials for a case under `auto`, or for one that changed since the baseline
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = up_to(MAX_TRIALS))]
    max_trials: usize,
    /// Turns that the model gets to load a skill [default: 3]
    #[arg(long, value_name = "N", value_parser = up_to(10_000))]
    max_turns: Option<usize>,
    /// The time limit of one trial
    #[arg(long, value_name = "SECS", default_value = "240", value_parser = time_limit)]
    timeout: Duration,
    /// How many trials run at once
    #[arg(short = 'j', long, value_name = "N", default_value_t = 4, value_parser = up_to(1024))]
    concurrency: usize,
    /// Pause after each trial
    #[arg(long, value_name = "SECS", default_value = "0", value_parser = seconds)]
    spacing: Duration,
    /// How many times a trial that ends in an error is retried; twice as many after a rate limit
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::new().range(0..=20))]
    retries: usize,
    /// Approve tools besides loading a skill and reading, such as "Write,Bash(git *)"
    #[arg(long, value_name = "TOOLS")]
    allowed_tools: Vec<String>,
    /// Install each skill's real body, and not a one-line stub
    #[arg(long)]
    no_stub: bool,
    /// Turn off the agent's built-in skills, which otherwise compete
    #[arg(long)]
    no_builtins: bool,
    /// Copy this folder into every trial's folder; it may be a git repository
    #[arg(long, value_name = "DIR")]
    fixture: Option<PathBuf>,
    /// Skip the free self-test that proves that the agent can load skills
    #[arg(long)]
    no_preflight: bool,
    /// Start at most N trials, retries included, without asking for confirmation
    #[arg(long, value_name = "N", help_heading = "Spending")]
    max_runs: Option<usize>,
    /// Start no trial once N tokens are spent
    #[arg(long, value_name = "N", help_heading = "Spending")]
    max_tokens: Option<u64>,
    #[command(flatten)]
    pub money: MoneyArgs,
    /// Measure again, and do not reuse stored trials
    #[arg(long, help_heading = "Spending")]
    no_cache: bool,
    /// Where trials and traces are kept [default: .skillcue at the git root]
    #[arg(long, value_name = "DIR", help_heading = "Spending")]
    state_dir: Option<PathBuf>,
    /// Do not ask for confirmation
    #[arg(short, long, help_heading = "Spending")]
    pub yes: bool,
    #[command(flatten)]
    pub trust: TrustArgs,
}

#[derive(Clone, Copy, Debug)]
enum TrialCount {
    Fixed(usize),
    Auto,
}

impl LiveArgs {
    pub fn options(&self) -> Result<LiveOptions> {
        Ok(LiveOptions {
            trials: match self.trials.unwrap_or(TrialCount::Fixed(1)) {
                TrialCount::Fixed(count) => Trials::Fixed(count),
                TrialCount::Auto => Trials::Auto { max: self.max_trials },
            },
            max_trials: self.max_trials,
            max_turns: self.max_turns,
            timeout: self.timeout,
            policy: Policy {
                concurrency: self.concurrency,
                spacing: self.spacing,
                retries: Retries::for_trials(self.retries),
                reuse: !self.no_cache,
                max_runs: self.max_runs,
                max_tokens: self.max_tokens,
                ..self.money.policy()
            },
            stub: !self.no_stub,
            fixture: self.fixture.as_deref().map(read_fixture_dir).transpose()?.unwrap_or_default(),
            ..LiveOptions::default()
        })
    }

    /// Each of `kinds`, once for each of its models, with the options that are meant for it.
    pub fn runtimes(&self, kinds: &[RuntimeKind]) -> Result<Vec<(RuntimeKind, RunOptions)>> {
        let agents = kinds.iter().filter(|kind| matches!(kind, RuntimeKind::Agent(_))).count();
        let programs = Addressed::single("--agent-bin", &self.agent_bin);
        let models = Addressed::lists("--model", &self.model)?;
        if let Some(file) = programs.unaddressed().filter(|_| agents > 1) {
            let message = format!("--agent-bin {file} does not say which runtime it is for");
            return Err(Error::usage(
                message,
                format!("write it as `--agent-bin {}={file}`", kinds[0]),
            ));
        }
        models.check(kinds)?;
        programs.check(kinds)?;
        let urls = Addressed::single("--base-url", &self.base_url);
        urls.check(kinds)?;
        let distinct = kinds.iter().enumerate().filter(|(at, kind)| !kinds[..*at].contains(kind));
        let with_models = distinct.flat_map(|(_, &kind)| {
            let named = models.of(kind);
            let runs = if kind == RuntimeKind::Offline { 1 } else { named.len().max(1) };
            (0..runs).map(move |at| (kind, named.get(at)))
        });
        let with_options = with_models.map(|(kind, model)| {
            let options = RunOptions {
                program: programs.of(kind).first().map(PathBuf::from),
                model: model.map(|&model| model.into()),
                effort: self.effort.clone(),
                base_url: urls.of(kind).first().map(|&url| url.into()),
                allowed_tools: self
                    .allowed_tools
                    .iter()
                    .flat_map(|list| split_tools(list))
                    .collect(),
                builtins: !self.no_builtins,
                // A wrapper's one start could be billed, and such a run may start nothing.
                preflight: !self.no_preflight && self.max_runs != Some(0),
                pass_env: self.trust.pass_env.clone(),
                ..RunOptions::default()
            };
            (kind, options)
        });
        Ok(with_options.collect())
    }

    /// The flags that another command needs to make the same trials.
    pub fn trial_flags(&self) -> Vec<String> {
        let trials = self.trials.map(|trials| match trials {
            TrialCount::Fixed(count) => count.to_string(),
            TrialCount::Auto => "auto".into(),
        });
        let flags: [(&str, Vec<String>); 8] = [
            ("--model", self.model.clone()),
            ("--effort", Vec::from_iter(self.effort.clone())),
            // A URL may hold a password.
            ("--base-url", vec!["URL".into(); self.base_url.len()]),
            ("--agent-bin", self.agent_bin.clone()),
            ("--trials", Vec::from_iter(trials)),
            ("--max-turns", Vec::from_iter(self.max_turns.map(|turns| turns.to_string()))),
            ("--allowed-tools", self.allowed_tools.clone()),
            ("--fixture", Vec::from_iter(self.fixture.as_deref().map(show_path))),
        ];
        let mut words = Vec::new();
        for (flag, values) in flags {
            words.extend(values.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        words.extend(self.no_stub.then(|| "--no-stub".to_owned()));
        words.extend(self.no_builtins.then(|| "--no-builtins".to_owned()));
        words
    }

    /// Whether `--trials` was given.
    pub fn names_trials(&self) -> bool {
        self.trials.is_some()
    }

    /// The state folder for a run on `path`.
    pub fn state_dir(&self, path: &Path) -> PathBuf {
        self.state_dir.clone().unwrap_or_else(|| state_dir(path))
    }

    /// Shows the plan and the progress, and asks before a large spend.
    pub fn observer(&self) -> Progress {
        Progress::new(self.yes || self.max_runs.is_some() || self.money.max_cost.is_some())
    }
}

pub fn runtime_parser() -> impl TypedValueParser<Value = RuntimeKind> {
    PossibleValuesParser::new(RuntimeKind::all().map(RuntimeKind::name))
        .try_map(|name| name.parse::<RuntimeKind>())
}

/// Splits at commas and spaces, but not inside `Bash(git commit *)`.
fn split_tools(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let is_break = |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub((c == ')').into());
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    list.split(is_break).filter(|tool| !tool.is_empty()).map(str::to_owned).collect()
}

fn up_to(max: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max)
}

fn trial_count(text: &str) -> Result<TrialCount, String> {
    match text.parse::<u64>() {
        Ok(count @ 1..=MAX_TRIALS) => Ok(TrialCount::Fixed(count as usize)),
        _ if text == "auto" => Ok(TrialCount::Auto),
        _ => Err(format!("expected `auto`, or a number from 1 to {MAX_TRIALS}")),
    }
}

fn time_limit(text: &str) -> Result<Duration, String> {
    seconds(text).and_then(|time| {
        if time.is_zero() { Err("expected more than 0 seconds".into()) } else { Ok(time) }
    })
}

fn addressed_url(text: &str) -> Result<String, String> {
    web_address(addressee(text).1).map(|_| text.into())
}

pub fn web_address(text: &str) -> Result<String, String> {
    let has_host = ["http://", "https://"]
        .iter()
        .any(|scheme| text.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty()));
    if has_host && !text.contains(char::is_whitespace) {
        Ok(text.into())
    } else {
        Err("expected a URL such as http://localhost:8080".into())
    }
}
