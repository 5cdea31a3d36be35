//! `skillcue optimize`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::args::RosterArgs;
use super::exit::Exit;
use super::live::{LiveArgs, runtime_parser};
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use super::writer::WriterArgs;
use crate::agent::{Agent, RunOptions};
use crate::author::generate::{Destination, Generator, IfExists, generate};
use crate::author::optimize::{
    self, Goal, Live, Offline, OptimizeReport, Options, SearchEnd, Shortfall, Task,
};
use crate::author::{Answers, Subject, Writer, roster_suites, writer_plan};
use crate::engine::{Purse, Store};
use crate::error::{Error, Result};
use crate::files::check_writable;
use crate::predict::Predictor;
use crate::report::plan::{self, PlanReport};
use crate::report::{Format, console};
use crate::skill::{Roster, Skill};
use crate::suite::{self, Case};
use crate::text::show_path;
use crate::trigger::MIN_PROMPTS;
use crate::trigger::live::LiveOptions;
use crate::trigger::runtime::{Runtime, RuntimeKind};

const DEFAULT_ROUNDS: usize = 3;

#[derive(Args)]
#[command(mut_arg("yes", |arg| arg.help("Spend, and write an accepted description, without asking")))]
pub struct OptimizeArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent or API that measures the descriptions. All but `offline` cost money
    #[arg(short, long, default_value = "claude", value_parser = runtime_parser())]
    runtime: RuntimeKind,
    /// A description of your own to compare (repeatable). No model writes, unless --writer is given
    #[arg(long = "candidate", value_name = "TEXT", allow_hyphen_values = true, value_parser = some_words)]
    candidates: Vec<String>,
    /// How many times the writer is asked for candidates [default: 3]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=50))]
    rounds: Option<usize>,
    /// Look for the best description within N characters that is no worse
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    shorten: Option<usize>,
    /// Decides which half of the cases is held out
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Check for harm on the whole suites of the N most similar skills; of the rest, only on the
    /// cases that look at risk
    #[arg(long, value_name = "N", default_value_t = 8)]
    siblings: usize,
    /// Take the skill's cases from this suite, and from no other (repeatable)
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
    #[command(flatten)]
    writer: WriterArgs,
    #[command(flatten)]
    live: LiveArgs,
    /// Show the planned spend, then stop
    #[arg(long, help_heading = "Spending")]
    dry_run: bool,
}

fn some_words(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("expected a description") } else { Ok(text.into()) }
}

/// Here `--yes` agrees to more than the spend, so the usual advice would mislead.
fn unconfirmed(error: Error) -> Error {
    let help = "agree to a limit with --max-cost USD or --max-runs N, or pass --yes, which also writes what is accepted";
    match error {
        Error::Usage { message, .. } => Error::usage(message, help),
        other => other,
    }
}

impl OptimizeArgs {
    pub fn run(&self) -> Result<Exit> {
        let roster = self.roster.roster()?;
        let subject = Subject::of(&roster)?;
        if self.live.yes {
            check_writable(&subject.skill.file)?;
        }
        let settings = self.roster.settings()?;
        let live = self.live.options()?;
        let options = self.options(live.policy.max_tokens);
        let mut cases = self.cases(subject)?;
        let mut task = Task::new(subject, &cases, &settings, options.clone())?;
        if task.is_short_enough() {
            return self.conclude(subject.skill, optimize::optimize(&task, &mut Offline, None)?);
        }
        let Ok([(_, run)]) = <[_; 1]>::try_from(self.live.runtimes(&[self.runtime])?) else {
            return Err(Error::usage("`optimize` measures on one model", "give --model one name"));
        };
        let run = RunOptions { suites: self.suite.clone(), ..run };
        let runtime = self.runtime.open(&run)?;
        if let Some(launcher) = runtime.as_ref().and_then(|runtime| runtime.launcher()) {
            let warnings =
                optimize::require_description(launcher, subject, &self.store(), live.timeout)?;
            warnings.iter().for_each(terminal::warning);
            launcher.fixture_warning(&live.fixture).iter().for_each(terminal::warning);
        }
        let mut writer = (self.rounds() > 0).then(|| self.connect(&run, &live)).transpose()?;
        if writer.is_none() && self.rounds.is_some() {
            terminal::warning("with --candidate, --rounds has no effect unless --writer is given");
        }
        let with_new_suite;
        if let Some((shortfall, writer)) = task.shortfall().zip(writer.as_mut())
            && self.offer_cases(subject, &cases, shortfall, writer)?
        {
            // A roster knows only the files that were there when it was found.
            with_new_suite = Roster::discover(&self.roster.selection())?;
            let subject = Subject::of(&with_new_suite)?;
            cases = self.cases(subject)?;
            task = Task::new(subject, &cases, &settings, options)?;
        }
        if let Some(shortfall) = task.shortfall() {
            self.object(subject.skill, shortfall, writer.is_some())?;
        }

        match self.search(&task, runtime.as_deref(), live, writer.as_mut())? {
            Some(report) => self.conclude(subject.skill, report),
            None => Ok(Exit::Passed),
        }
    }

    /// Shows the plan and, unless this is a dry run, carries it out.
    fn search(
        &self,
        task: &Task,
        runtime: Option<&dyn Runtime>,
        mut live: LiveOptions,
        mut writer: Option<&mut Writer>,
    ) -> Result<Option<OptimizeReport>> {
        let observer = self.live.observer();
        let mut purse = Purse::default();
        if let Some((runtime, writer)) = runtime.zip(writer.as_deref_mut()) {
            let (billing, measuring) = (&mut writer.billing, runtime.expected_model());
            let models = [measuring.as_deref(), billing.model.as_deref()];
            [live.policy, billing.policy] = models.map(|it| live.policy.for_model(it, &models));
            purse = billing.purse.clone();
        }
        let paid = |runtime| Live::new(runtime, live, purse, self.store(), &observer);
        let mut live = runtime.map(paid);
        let spend = live.as_ref().map(|live| live.plan(task)).transpose()?;
        let writing = writer.as_deref().map(|writer| writer_plan(writer, 0, &[task.requests()]));
        if self.dry_run {
            let mut report =
                PlanReport::new(spend.as_slice(), Some(task.plan()), self.live.money.max_cost);
            report.writer = writing.as_ref();
            return self.output.emit_dry_run(&report, false).map(|()| None);
        }
        terminal::note(plan::search(&task.plan(), spend.is_some()));
        writing.iter().map(plan::spend).for_each(terminal::note);
        if let Some((live, spend)) = live.as_mut().zip(spend) {
            live.approve(&spend).map_err(unconfirmed)?;
        }
        let report = match live {
            Some(mut live) => optimize::optimize(task, &mut live, writer)?,
            None => optimize::optimize(task, &mut Offline, writer)?,
        };
        Ok(Some(report))
    }

    fn store(&self) -> Store {
        Store::at(self.live.state_dir(self.roster.first_path()))
    }

    fn rounds(&self) -> usize {
        let wants_writer = self.candidates.is_empty() || self.writer.writer.is_some();
        if wants_writer { self.rounds.unwrap_or(DEFAULT_ROUNDS) } else { 0 }
    }

    fn options(&self, max_tokens: Option<u64>) -> Options {
        Options {
            goal: self.shorten.map_or(Goal::Improve, Goal::Shorten),
            candidates: self.candidates.clone(),
            rounds: self.rounds(),
            seed: self.seed,
            siblings: self.siblings,
            runtime: self.runtime,
            max_tokens,
        }
    }

    fn connect(&self, run: &RunOptions, live: &LiveOptions) -> Result<Writer> {
        // --agent-bin is the runtime's program if the runtime is an agent, and else the writer's.
        let mut writer = self.writer.connect(None, live.policy, |agent| match self.runtime {
            RuntimeKind::Agent(measuring) if measuring != agent => None,
            _ => run.program.as_deref(),
        })?;
        let endpoint = self.writer.writer_url.clone();
        writer.answers = Some(Answers { store: self.store(), endpoint, reuse: live.policy.reuse });
        Ok(writer)
    }

    /// The whole roster's cases. A suite that cannot be read could hide harm, so it ends the run.
    fn cases(&self, subject: Subject) -> Result<Vec<Case>> {
        let mut suites = roster_suites(subject.roster);
        if !self.suite.is_empty() {
            let own = suite::load(subject.roster, &self.suite);
            suites.cases.retain(|case| case.skill != subject.skill.id);
            suites.cases.extend(own.cases);
            suites.errors.extend(own.errors);
        }
        suites.notices.iter().for_each(terminal::warning);
        match subject.roster.errors.iter().chain(&suites.errors).next() {
            Some(error) => {
                terminal::note(
                    "harm to other skills can be checked only if every installed skill can be read",
                );
                Err(error.clone().into())
            }
            None => Ok(suites.cases),
        }
    }

    /// Offers to have the writer make up a small suite. Returns whether it did.
    fn offer_cases(
        &self,
        subject: Subject,
        cases: &[Case],
        shortfall: Shortfall,
        writer: &mut Writer,
    ) -> Result<bool> {
        let (problem, count) =
            (console::optimize::too_small(&shortfall), shortfall.cases_to_generate);
        let question = format!("{problem}\nHave the writer add {count} cases first?");
        let may_ask = !self.live.yes && !self.dry_run && self.suite.is_empty();
        if !may_ask || terminal::confirm(&question) != Some(true) {
            return Ok(false);
        }
        let destination = Destination::choose(subject.skill, IfExists::Append)?;
        let agent =
            if let RuntimeKind::Agent(agent) = self.runtime { agent } else { Agent::Claude };
        let predictor = Predictor::new(subject.roster);
        let generator = Generator { predictor, cases, count, agent, min_prompts: MIN_PROMPTS };
        let report = generate(&generator, subject, &destination, Some(writer))?;
        terminal::aside(&console::generate(&report));
        Ok(true)
    }

    /// Warns of a small suite, and refuses a search on one that could show nothing.
    fn object(&self, skill: &Skill, shortfall: Shortfall, has_writer: bool) -> Result<()> {
        let (problem, count) =
            (console::optimize::too_small(&shortfall), shortfall.cases_to_generate);
        let dir = show_path(&skill.dir);
        let dir = shlex::try_quote(&dir).unwrap_or_default();
        let help = format!("add cases with `skillcue generate {dir} --append --count {count}`");
        // The author's own candidates are still worth seeing, case by case.
        if shortfall.sides.total() == 0 || (shortfall.is_hopeless && has_writer) {
            return Err(Error::usage(format!("{problem}; no trial was run"), help));
        }
        terminal::warning(format!("{problem}\n  help: {help}"));
        Ok(())
    }

    /// Shows the result, and writes an accepted description if the author agrees.
    fn conclude(&self, skill: &Skill, mut report: OptimizeReport) -> Result<Exit> {
        let is_json = self.output.format() == Format::Json;
        let shown = console::optimize::render(&report);
        if !is_json {
            self.output.emit(&report, false)?;
        }
        let is_on_screen = !is_json && !self.output.goes_to_file();
        let written = match report.outcome {
            SearchEnd::Accepted => {
                self.write(skill, &mut report, if is_on_screen { "" } else { &shown })
            }
            _ => Ok(()),
        };
        if is_json {
            self.output.emit(&report, false)?;
        }
        written.map(|()| {
            Exit::Unmeasured
                .when(matches!(report.outcome, SearchEnd::NothingFires | SearchEnd::CutShort))
        })
    }

    /// `unseen` is what the author must be shown before they are asked.
    fn write(&self, skill: &Skill, report: &mut OptimizeReport, unseen: &str) -> Result<()> {
        let file = show_path(&skill.file);
        let question = format!("{}Write it to {file}?", anstream::adapter::strip_str(unseen));
        if !self.live.yes && terminal::confirm(&question) != Some(true) {
            let again = "run it again with --yes to write it; what is stored is not paid for again";
            terminal::note(format!("{file} was not changed; {again}"));
            return Ok(());
        }
        optimize::apply(skill, report)?;
        terminal::note(format!("wrote the new description to {file}"));
        for copy in &skill.copies {
            terminal::warning(format!(
                "the copy in {} still has the old description",
                show_path(copy)
            ));
        }
        Ok(())
    }
}
