//! `skillcue test`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::agent_version::AgentVersionFlag;
use super::args::RosterArgs;
use super::check::{CodeArgs, GradingArgs, announce_code};
use super::criteria::read_report;
use super::exit::Exit;
use super::live::runtime_parser;
use super::output::{ALL_FORMATS, OutputArgs};
use super::pick::way_to;
use super::run::{RunArgs, conclude};
use super::terminal;
use crate::agent::Agent;
use crate::check::CheckOptions;
use crate::error::{Error, Result};
use crate::flow::cases::FlowOptions;
use crate::project::{EarlierRun, Past, Project, Sources, TestOptions, TestReport, Watch};
use crate::recap::LastRun;
use crate::report::{grades, plan};
use crate::settings::Settings;
use crate::skill::Skill;
use crate::text::shorten;
use crate::trigger::TriggerReport;
use crate::trigger::runtime::RuntimeKind;

const BASELINE_HELP: &str = "With a saved JSON report, fail only for a real regression of trigger cases; with a git ref, also only on new findings";

#[derive(Args)]
#[command(after_help = "\
This runs code: each skill's Python tests and workflows are executed with your rights. For skills \
that you do not trust, pass --skip-tests.")]
#[command(mut_arg("baseline", |arg| arg.value_name("FILE|REF").help(BASELINE_HELP)))]
pub struct TestArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent or API that runs the prompts; several may be joined by commas. All but `offline`
    /// cost money
    #[arg(short, long, default_value = "offline", value_delimiter = ',', value_parser = runtime_parser())]
    runtime: Vec<RuntimeKind>,
    /// Test only the skills changed since this git ref, and the skills that they compete with
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// Run again on each save; never with a runtime that costs money
    #[arg(short, long)]
    watch: bool,
    /// Check the skills for this agent only, and compare prompts with what it would list
    #[arg(long)]
    agent: Option<Agent>,
    #[command(flatten)]
    agent_version: AgentVersionFlag,
    #[command(flatten)]
    grading: GradingArgs,
    /// Read this suite, and look for no other (repeatable)
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    /// Add a plugin's or a folder's skills as competing skills (repeatable)
    #[arg(long, value_name = "DIR")]
    install_set: Vec<PathBuf>,
    /// Show each part's whole report above the summary
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    run: RunArgs,
    /// Fail only on the findings that the report given to --baseline does not have
    #[arg(long, requires = "baseline", help_heading = "Gates")]
    new_findings: bool,
    #[arg(skip)]
    past: Option<Past>,
}

impl TestArgs {
    pub fn run(mut self) -> Result<Exit> {
        self.past = self.take_past()?;
        if self.watch {
            return self.keep_running();
        }
        let report = self.test(&self.read()?)?;
        self.emit(&report)?;
        Ok(report.outcome)
    }

    /// What findings are compared with. `--baseline` is left only if it has trigger cases to compare.
    fn take_past(&mut self) -> Result<Option<Past>> {
        let baseline = &mut self.run.judge.baseline;
        if let Some(past) = baseline.as_deref().and_then(Past::git_ref) {
            *baseline = None;
            return Ok(Some(past));
        }
        let Some(file) = baseline.clone().filter(|_| self.new_findings) else { return Ok(None) };
        let saved = read_report(&file)?;
        baseline.take_if(|_| saved["trigger"].is_null());
        Ok(Some(Past::report(&file, saved)?))
    }

    fn read(&self) -> Result<Project> {
        let mut project = Project::read(&Sources {
            selection: self.roster.selection(),
            suites: self.suite.clone(),
            rivals: self.install_set.clone(),
        })?;
        if let Some(since) = &self.changed {
            project.keep_changed(since)?;
        }
        Ok(project)
    }

    fn test(&self, project: &Project) -> Result<TestReport> {
        let mut options = self.options(&project.settings)?;
        options.trigger.old_tree = project.old_tree(self.past.as_ref(), &self.install_set)?;
        let with_code = || project.skills_with_code(&options.check, true);
        options.check.skip_tests |= options.runs_code() && !self.run.live.trust.allows(with_code);
        terminal::notes(&project.roster.notices, self.verbose);
        // The report has these too, but it comes after the money is spent, and only if a case runs.
        let suites = project.suites();
        if self.runtime.iter().any(|kind| *kind != RuntimeKind::Offline) {
            suites.errors.iter().for_each(terminal::error);
            suites.notices.iter().for_each(terminal::warning);
        } else if suites.cases.is_empty() {
            suites.notices.iter().for_each(terminal::warning);
        }
        let grades = grades::grades(&project.settings)?;
        let mut report = TestReport { grades, ..project.test(&options, &self.run.live.observer()) };
        report.trigger.iter_mut().for_each(|trigger| {
            conclude(trigger, &project.roster, &options.trigger, &self.run.live)
        });
        grades::conclude_by_grades(&mut report, project.settings.check.strict);
        add_earlier_runs(&mut report, project, &options.trigger.state_dir);
        Ok(report)
    }

    fn emit(&self, report: &TestReport) -> Result<()> {
        if report.scope.dry_run {
            self.output.emit_dry_run(report, self.verbose)?;
            plan::totals(&report.plans, self.run.live.money.max_cost)
                .iter()
                .for_each(terminal::note);
            return Ok(());
        }
        self.output.emit(report, self.verbose)
    }

    fn options(&self, settings: &Settings) -> Result<TestOptions> {
        let mut check = CheckOptions::from_settings(settings)?;
        check.agents = self.agent.map_or(check.agents, |agent| vec![agent]);
        check.agent_version = self.agent_version.of(&check.agents)?;
        self.grading.apply(&mut check);
        self.code.apply(&mut check);
        let pass_env = self.run.live.trust.pass_env.clone();
        check.pass_env.clone_from(&pass_env);
        let (path, format) = (self.roster.first_path(), self.output.format());
        let mut trigger = self.run.options(&self.runtime, settings, path, format)?;
        trigger.agent = self.agent;
        trigger.agent_version.clone_from(&check.agent_version);
        trigger.arguments =
            self.roster.words(&[("--suite", &self.suite), ("--install-set", &self.install_set)]);
        check.model = trigger.runtimes.iter().find_map(|(_, run)| run.model.clone());
        Ok(TestOptions {
            check,
            past: self.past.clone(),
            trigger,
            flow: FlowOptions { pass_env, ..FlowOptions::default() },
            before_flows,
        })
    }

    /// Ends on Ctrl-C, with the exit code of the last run.
    fn keep_running(&self) -> Result<Exit> {
        if let Some(paid) = self.runtime.iter().find(|kind| **kind != RuntimeKind::Offline) {
            return Err(Error::usage(
                format!("--watch never runs `{paid}`, which would cost money on each save"),
                "leave out --runtime to watch offline, or --watch to measure once",
            ));
        }
        // A mistyped path or ref is for the command line to mend, not for a save.
        let mut project = Ok(self.read()?);
        let mut watch = Watch::start(&self.roster.paths, self.output.file())?;
        let mut exit = Exit::Unmeasured;
        loop {
            let report = project.and_then(|project| {
                watch.follow(&project)?;
                self.test(&project)
            });
            if let Some(file) = watch.end_run() {
                terminal::warning(format!(
                    "{file} changes during every run, so changes to it are ignored"
                ));
            }
            match report {
                Ok(_) if watch.is_over() => return Ok(exit),
                Ok(report) => {
                    self.emit(&report)?;
                    exit = report.outcome;
                }
                Err(error) => {
                    terminal::error(&error);
                    exit = Exit::from(&error);
                }
            }
            terminal::note("watching for changes; Ctrl-C ends this");
            let Some(saved) = watch.next_save()? else { return Ok(exit) };
            if io::stdout().is_terminal() && !self.output.goes_to_file() {
                terminal::clear_screen()?;
            }
            terminal::note(format!("changed: {}", shorten(&saved.join(", "), 90)));
            project = self.read();
        }
    }
}

fn add_earlier_runs(report: &mut TestReport, project: &Project, state_dir: &Path) {
    let stored = |command| {
        let stored = LastRun::of(command, state_dir).read_dated(&project.roster);
        stored.map_err(terminal::warning).unwrap_or_default()
    };
    let with_way = |run| EarlierRun { show_arguments: way_to(state_dir), ..run };
    if report.trigger.as_ref().is_none_or(TriggerReport::is_prediction) {
        report.last_trigger = project.earlier_trigger_run(stored("trigger")).map(with_way);
    }
    report.last_eval = project.earlier_eval(&stored("eval"), &report.outcome_suites).map(with_way);
}

fn before_flows(skills: &[&Skill]) {
    announce_code("workflows", skills);
}
