//! `skillcue generate`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::args::RosterArgs;
use super::exit::Exit;
use super::money::MoneyArgs;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::progress::Progress;
use super::terminal;
use super::writer::WriterArgs;
use crate::agent::Agent;
use crate::author::generate::{
    DEFAULT_COUNT, DEFAULT_OUTCOMES, Destination, Generated, Generator, IfExists, MAX_COUNT,
    OutcomesFile, draft_outcomes, generate, outcomes_plan,
};
use crate::author::{Subject, Writer, roster_suites, writer_plan};
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::provider::ModelSpec;
use crate::report::console::writer_usage;
use crate::report::plan::PlanReport;
use crate::skill::Roster;
use crate::text::count;
use crate::trigger::MIN_PROMPTS;
use crate::trigger::live::Observer;

#[derive(Args, Debug)]
pub struct GenerateArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// How many cases to write: 9 in 13 should fire, and 4 should not. A gate such as --min-recall needs 32
    /// [default: 13, or 5 with --outcomes]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_COUNT as u64))]
    count: Option<usize>,
    /// Write evals/evals.json for `skillcue eval`, and not a trigger suite
    #[arg(long, conflicts_with = "scaffold")]
    outcomes: bool,
    /// Write a starter for free, from the skill's name, the phrases that its description quotes,
    /// and other skills' prompts
    #[arg(long, conflicts_with_all = ["writer", "writer_url", "writer_bin", "model"])]
    scaffold: bool,
    /// The agent whose syntax to use in prompts that call the skill by name
    #[arg(short, long, value_name = "AGENT", default_value = "claude")]
    runtime: Agent,
    /// Add to the suite that is there, keeping its comments
    #[arg(long, conflicts_with = "force")]
    append: bool,
    /// Replace the suite that is there
    #[arg(long)]
    force: bool,
    /// Skill Lab's name for --writer
    #[arg(short, long, hide = true, conflicts_with = "writer")]
    model: Option<ModelSpec>,
    /// `trigger`'s name for --writer-bin
    #[arg(long, hide = true, conflicts_with = "writer_bin")]
    agent_bin: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
    #[command(flatten)]
    writer: WriterArgs,
    #[command(flatten)]
    money: MoneyArgs,
    /// Show what the writer would cost, and write nothing
    #[arg(long, help_heading = "Spending")]
    dry_run: bool,
    /// Do not ask for confirmation
    #[arg(short, long, help_heading = "Spending")]
    yes: bool,
}

impl GenerateArgs {
    pub fn run(&self) -> Result<Exit> {
        let roster = self.roster.roster()?;
        if self.outcomes {
            return self.draft_outcomes(Subject::of(&roster)?);
        }
        let targets = self.targets(&roster)?;
        let suites = roster_suites(&roster);
        roster.errors.iter().chain(&suites.errors).for_each(terminal::warning);
        let generator = Generator {
            predictor: Predictor::new(&roster),
            cases: &suites.cases,
            count: self.count.unwrap_or(DEFAULT_COUNT),
            agent: self.runtime,
            min_prompts: self
                .roster
                .settings()
                .ok()
                .and_then(|it| it.trigger.min_prompts)
                .unwrap_or(MIN_PROMPTS),
        };
        let mut writer = (!self.scaffold).then(|| self.connect()).transpose()?;
        let plans = Vec::from_iter(writer.as_ref().map(|writer| {
            let requests = targets.iter().map(|(subject, _)| generator.requests(*subject));
            writer_plan(writer, generator.count * targets.len(), &requests.collect::<Vec<_>>())
        }));
        if self.dry_run {
            self.output.emit_dry_run(&PlanReport::new(&plans, None, self.money.max_cost), false)?;
            return Ok(Exit::Passed);
        }
        Progress::new(self.yes || self.money.max_cost.is_some()).approve(&plans)?;
        if roster.tested().count() > 1 {
            return self.write_each(&generator, &targets, writer);
        }
        let (subject, destination) = &targets[0];
        let report = generate(&generator, *subject, destination, writer.as_mut())
            .inspect_err(|_| writer.iter().for_each(tell_cost))?;
        let exit = Exit::Unmeasured.when(report.missing > 0);
        self.output.emit(&Generated::One(Box::new(report)), false).map(|()| exit)
    }

    fn connect(&self) -> Result<Writer> {
        self.writer.connect(self.model.as_ref(), self.money.policy(), |_| self.agent_bin.as_deref())
    }

    fn if_exists(&self) -> IfExists {
        match (self.append, self.force) {
            (true, _) => IfExists::Append,
            (_, true) => IfExists::Replace,
            _ => IfExists::Refuse,
        }
    }

    fn draft_outcomes(&self, Subject { skill, .. }: Subject) -> Result<Exit> {
        let suite = OutcomesFile::choose(skill, self.if_exists())?;
        let (count, mut writer) = (self.count.unwrap_or(DEFAULT_OUTCOMES), self.connect()?);
        let plans = [outcomes_plan(skill, count, &writer)];
        if self.dry_run {
            return self
                .output
                .emit_dry_run(&PlanReport::new(&plans, None, self.money.max_cost), false)
                .map(|()| Exit::Passed);
        }
        Progress::new(true).approve(&plans)?;
        let draft = draft_outcomes(skill, &suite, count, &mut writer)
            .inspect_err(|_| tell_cost(&writer))?;
        self.output.emit(&draft, false).map(|()| Exit::Unmeasured.when(draft.missing > 0))
    }

    /// Among several skills, one that has a suite is passed over, unless a flag says what to do.
    fn targets<'a>(&self, roster: &'a Roster) -> Result<Vec<(Subject<'a>, Destination)>> {
        let if_exists = self.if_exists();
        let is_new = |subject: &Subject| {
            if_exists != IfExists::Refuse || Destination::existing(subject.skill).is_none()
        };
        let (mut subjects, mut done): (Vec<_>, Vec<_>) = Subject::each(roster).partition(is_new);
        if subjects.is_empty() {
            subjects = std::mem::take(&mut done);
        }
        if !done.is_empty() {
            let skills = count(done.len(), "skill");
            terminal::note(format!("skipping {skills} with a suite; --append adds to those"));
        }
        for Subject { skill, .. } in
            subjects.iter().filter(|it| it.skill.is_manual_only() && !self.scaffold)
        {
            terminal::warning(format!(
                "{} sets `disable-model-invocation`, so in agents that honour it \
                 the implicit and contextual cases will fail",
                skill.id
            ));
        }
        let with_file =
            |subject: Subject<'a>| Ok((subject, Destination::choose(subject.skill, if_exists)?));
        subjects.into_iter().map(with_file).collect()
    }

    /// Stops at the first skill that gets nothing, and reports the suites that were written by then.
    fn write_each(
        &self,
        generator: &Generator,
        targets: &[(Subject, Destination)],
        mut writer: Option<Writer>,
    ) -> Result<Exit> {
        let mut skills = Vec::new();
        let written = targets.iter().try_for_each(|(subject, destination)| {
            skills.push(generate(generator, *subject, destination, writer.as_mut())?);
            Ok::<_, Error>(())
        });
        if let Some((subject, _)) = targets.get(skills.len()) {
            let left = count(targets.len() - skills.len(), "skill");
            terminal::note(format!("stopped at {}, with {left} left", subject.skill.id));
        }
        let exit = Exit::Unmeasured.when(skills.iter().any(|report| report.missing > 0));
        self.output.emit(&Generated::several(skills, writer.map(|writer| writer.usage)), false)?;
        written.map(|()| exit)
    }
}

/// For a run that ends in an error, and so has no report to say what it cost.
fn tell_cost(Writer { usage, .. }: &Writer) {
    if usage.requests > 0 {
        terminal::note(writer_usage(usage));
    }
}
