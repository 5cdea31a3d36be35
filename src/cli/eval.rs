//! `skillcue eval`.

use std::path::PathBuf;

use clap::{Arg, Args, ValueEnum};

use super::args::RosterArgs;
use super::criteria::share;
use super::exit::Exit;
use super::judge::JudgeArgs;
use super::live::{LiveArgs, runtime_parser};
use super::output::{ALL_FORMATS, OutputArgs};
use super::pick::{PickArgs, remember, way_to};
use super::terminal;
use crate::engine::Policy;
use crate::error::{Error, Result};
use crate::eval::report::{Gates, Verdict};
use crate::eval::{
    Against, Case, EvalOptions, EvalReport, Load, OutcomeList, Sandboxing, Session, Suites,
    write_workspace,
};
use crate::files::{check_writable, name_input, name_output};
use crate::recap::CaseName;
use crate::report::console::skipped;
use crate::report::plan::PlanReport;
use crate::report::{Format, recaps, show};
use crate::stats::{Looks, Trials};
use crate::text::show_path;
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{Shard, add_rivals};

/// Runs an arm, where their number cannot go by the verdict: in a shard, or with no baseline.
const FIXED_RUNS: usize = 3;

#[derive(Args)]
#[command(mut_args(for_outcomes))]
pub struct EvalArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent that does the work; several may be joined by commas
    #[arg(short, long, default_value = "claude", value_delimiter = ',', value_parser = runtime_parser(), hide_possible_values = true)]
    runtime: Vec<RuntimeKind>,
    /// Read this suite or folder of suites, and look for no other (repeatable)
    #[arg(long, value_name = "PATH")]
    suite: Vec<PathBuf>,
    /// Show the cases, and what is wrong with them, and run nothing
    #[arg(long, conflicts_with_all = ["dry_run", "shard"])]
    list: bool,
    #[command(flatten)]
    pick: PickArgs,
    /// Compare with the skill as it is at this git ref or in this folder, or with `none` [default: no skill]
    #[arg(long, value_name = "REF|DIR|none")]
    against: Option<String>,
    /// How the skill gets to the agent [default: as the suite's format intends]
    #[arg(long, value_name = "HOW")]
    load: Option<Load>,
    /// Add a plugin's or a folder's skills to every trial (repeatable)
    #[arg(long, value_name = "DIR")]
    install_set: Vec<PathBuf>,
    /// Run part K of N, and leave the verdict to `skillcue report`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Also write the trials to this folder, as skill-creator's viewer reads them
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Show every assertion of every case
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    #[command(flatten)]
    gates: OutcomeGates,
    /// Let the agent's commands reach this host, or these with `*.` (repeatable)
    #[arg(long, value_name = "HOST", value_parser = host, help_heading = "Sandbox")]
    allow_host: Vec<String>,
    /// Let commands read this folder, such as a toolchain in your home (repeatable)
    #[arg(long, value_name = "DIR", help_heading = "Sandbox")]
    allow_read: Vec<PathBuf>,
    /// Let the agent and the suite's scripts act with your own rights
    #[arg(long, help_heading = "Sandbox")]
    no_sandbox: bool,
    /// Show what a run would cost, and spend nothing
    #[arg(long, help_heading = "Spending")]
    dry_run: bool,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    live: LiveArgs,
}

#[derive(Args, Clone, Copy)]
pub struct OutcomeGates {
    /// Fail if an outcome test scores less than this with the skill, from 0 to 1
    #[arg(long, value_name = "SCORE", value_parser = share, help_heading = "Gates")]
    min_score: Option<f64>,
    /// Fail if its lift is less than this: 0.1 is ten points
    #[arg(long, value_name = "LIFT", value_parser = lift, allow_negative_numbers = true, help_heading = "Gates")]
    min_lift: Option<f64>,
}

impl OutcomeGates {
    pub fn any(self) -> bool {
        self.min_score.or(self.min_lift).is_some()
    }

    /// Each takes the place of the one in `saved`.
    pub fn over(self, saved: Gates, against: Option<&str>) -> Result<Gates> {
        if self.min_lift.is_some() && against == Some("none") {
            return Err(Error::usage(
                "--min-lift has no lift to judge under `--against none`",
                "use --min-score",
            ));
        }
        Ok(Gates {
            min_score: self.min_score.or(saved.min_score),
            min_lift: self.min_lift.or(saved.min_lift),
        })
    }
}

/// The flags of a live run, with the words and defaults that suit whole tasks.
fn for_outcomes(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "trials" => arg.help("Trials of each case with the skill, and again without it; `auto` makes two, and more while the result is inconclusive [default: auto]"),
        "max_trials" => arg.default_value("6").help("The most that `--trials auto` goes up to"),
        "max_turns" => arg.help("Turns that a trial may take [default: 50, or fewer if the case says so]"),
        "timeout" => arg.default_value("600"),
        "allowed_tools" => arg.help("With --no-sandbox, approve tools besides commands, reading and writing"),
        // Bodies are always real.
        "no_stub" => arg.hide(true),
        _ => arg,
    }
}

impl EvalArgs {
    pub fn run(self) -> Result<Exit> {
        let mut roster = self.roster.roster()?;
        add_rivals(&mut roster, &self.install_set)?.iter().for_each(terminal::warning);
        let against = Against::named(self.against.as_deref(), &mut roster)?;
        self.suite.iter().for_each(|path| name_input(path));
        let mut suites = Suites::load(&roster, &self.suite);
        suites.errors.splice(0..0, roster.errors.iter().cloned());
        let state_dir = self.live.state_dir(self.roster.first_path());
        let pick = self.pick.pick("eval", &state_dir)?;
        let names: Vec<_> = suites
            .cases
            .iter()
            .map(|Case { skill, id, prompt, .. }| CaseName { skill, id, prompt })
            .collect();
        let mut picked = pick.apply(&names)?.into_iter();
        suites.cases.retain(|_| picked.next() == Some(true));
        suites.errors.iter().for_each(terminal::error);
        terminal::warnings(&suites.warnings, self.verbose || self.list);
        let bad_input = Exit::BadInput.when(!suites.errors.is_empty());
        if self.list {
            self.output.emit(&OutcomeList::of(&suites), self.verbose)?;
            return Ok(bad_input);
        }

        let options = self.options(against, state_dir)?;
        let cases: Vec<_> = suites.cases.iter().filter(|case| case.obstacle.is_none()).collect();
        if cases.is_empty() && self.pick.failed {
            terminal::note("none of these cases failed last time, so nothing was run");
            if self.output.format() != Format::Console {
                self.output.emit(&EvalReport::blank(&suites, &options), false)?;
            }
            return Ok(bad_input);
        } else if cases.is_empty() {
            terminal::aside(&skipped::of_command("eval", &suites.all_skipped(), self.verbose));
            let help = "write evals/evals.json in the skill's folder, or have `skillcue generate --outcomes` draft it";
            return Err(Error::usage(
                format!("found no outcome case to run under {}", roster.shown_roots()),
                help,
            ));
        }
        let session = Session::new(&roster, &suites, &cases, &options)?;
        let connect = || self.judge.connect(&options.runtimes, options.policy, &options.state_dir);
        let mut judge = session.needs_judge().then(connect).transpose()?;
        let unusable = &session.errors()[suites.errors.len()..];
        unusable.iter().for_each(terminal::error);
        if self.dry_run {
            let plans = session.plans(judge.as_ref())?;
            let report = PlanReport::new(&plans, None, self.live.money.max_cost);
            self.output.save_dry_run(&report, false)?;
            self.output.print(&report, false)?;
            terminal::aside(&skipped::of_command("eval", &suites.all_skipped(), self.verbose));
            return Ok(Exit::BadInput.when(!session.errors().is_empty()));
        }
        if self.no_sandbox && !self.live.trust.allows(|| roster.tested().cloned().collect()) {
            return Err(Error::usage(
                "the repository's code was not trusted to run",
                "leave out --no-sandbox, or pass --trust",
            ));
        }
        let report = session.run(judge.as_mut(), &self.live.observer())?;
        let way = way_to(&options.state_dir);
        let recaps = recaps(&report, &[self.arguments(), way.clone()].concat());
        let fell_short =
            recaps.iter().find(|case| !case.passed).map(|it| show::command(it.name(), &way));
        let has_all = pick.is_all() && self.shard.is_none() && report.stopped.is_none();
        remember("eval", &options.state_dir, &roster, recaps, has_all);
        self.output.emit(&report, self.verbose)?;
        if let Some(command) = fell_short.filter(|_| self.output.format() == Format::Console) {
            terminal::note(format!(
                "to see what the agent did in a case that fell short, run `{command}`"
            ));
        }
        if let Some(dir) = &self.workspace {
            write_workspace(&report, dir)?
                .iter()
                .for_each(|it| terminal::note(format!("wrote {}", show_path(it))));
        }
        Ok(conclude(&report))
    }

    /// The words that another command needs to run the same cases in the same way.
    fn arguments(&self) -> Vec<String> {
        let mut words = self.roster.words(&[
            ("--suite", &self.suite),
            ("--install-set", &self.install_set),
            ("--allow-read", &self.allow_read),
        ]);
        let runtimes = Vec::from_iter(self.runtime.iter().map(RuntimeKind::to_string)).join(",");
        let load = self.load.and_then(|load| load.to_possible_value());
        for (flag, values) in [
            ("--runtime", Vec::from_iter(Some(runtimes).filter(|names| names != "claude"))),
            ("--against", Vec::from_iter(self.against.clone())),
            ("--load", Vec::from_iter(load.map(|value| value.get_name().to_owned()))),
            ("--allow-host", self.allow_host.clone()),
            ("--pass-env", self.live.trust.pass_env.clone()),
        ] {
            words.extend(values.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        words.extend(self.no_sandbox.then(|| "--no-sandbox".into()));
        [words, self.live.trial_flags(), self.judge.words()].concat()
    }

    fn options(&self, against: Against, state_dir: PathBuf) -> Result<EvalOptions> {
        let live = self.live.options()?;
        let agent = |(kind, options)| match kind {
            RuntimeKind::Agent(agent) => Ok((agent, options)),
            _ => Err(Error::usage(
                format!("`{kind}` is not an agent, and cannot do a task"),
                "use `--runtime claude` or `codex`; `eval --list` needs none",
            )),
        };
        let is_adaptive = self.shard.is_none() && !matches!(against, Against::Nothing);
        let looks = match live.trials {
            Trials::Fixed(runs) if self.live.names_trials() => Looks::once(runs),
            _ if is_adaptive => Looks::up_to(live.max_trials),
            _ => Looks::once(FIXED_RUNS.min(live.max_trials)),
        };
        if self.no_sandbox && !(self.allow_host.is_empty() && self.allow_read.is_empty()) {
            let message = "--allow-host and --allow-read are refused with --no-sandbox, under which nothing is limited";
            return Err(Error::usage(message, "leave out one or the other"));
        }
        if let Some(missing) = self.allow_read.iter().find(|path| !path.exists()) {
            return Err(Error::usage(
                format!("--allow-read {} does not exist", show_path(missing)),
                "check the path",
            ));
        }
        if let Some(dir) = self.workspace.as_ref().filter(|_| !self.dry_run) {
            name_output(dir);
            check_writable(&dir.join("benchmark.json"))?;
        }
        let options = EvalOptions {
            runtimes: self
                .live
                .runtimes(&self.runtime)?
                .into_iter()
                .map(agent)
                .collect::<Result<_>>()?,
            gates: self.gates.over(Gates::default(), against.name())?,
            load: self.load,
            max_turns: live.max_turns,
            timeout: live.timeout,
            policy: Policy { reuse: live.policy.reuse && !self.pick.failed, ..live.policy },
            fixture: live.fixture,
            sandboxing: (!self.no_sandbox).then(|| Sandboxing {
                hosts: self.allow_host.clone(),
                readable: self.allow_read.clone(),
            }),
            shard: self.shard,
            destinations: self
                .workspace
                .iter()
                .cloned()
                .chain(self.output.file().map(PathBuf::from))
                .collect(),
            against,
            looks,
            state_dir,
        };
        options.check().map(|()| options)
    }
}

/// Says why the run was cut short, if it was, and chooses the exit code.
pub fn conclude(report: &EvalReport) -> Exit {
    if let Some(stop) = &report.stopped {
        terminal::error(format!("{}\n  help: {}", stop.message, stop.help));
    }
    let is_unmeasured =
        report.stopped.is_some() || report.skills.iter().any(|it| it.verdict == Verdict::Error);
    let has_failed = report.skills.iter().any(|skill| skill.has_failed());
    Exit::Unmeasured
        .when(is_unmeasured)
        .max(Exit::BadInput.when(!report.errors.is_empty()))
        .max(Exit::Failed.when(has_failed))
}

fn lift(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|lift| (-1.0..=1.0).contains(lift))
        .ok_or("expected a number from -1 to 1; 0.1 is ten points")
}

fn host(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("*.").unwrap_or(text);
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    is_name
        .then(|| text.to_lowercase())
        .ok_or("expected a host's name alone, such as pypi.org or *.example.com")
}
