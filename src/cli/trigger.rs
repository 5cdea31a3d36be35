//! `skillcue trigger`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::agent_version::AgentVersionFlag;
use super::args::RosterArgs;
use super::criteria::tell_stop;
use super::exit::Exit;
use super::live::runtime_parser;
use super::output::{ALL_FORMATS, OutputArgs};
use super::pick::PickArgs;
use super::run::{RunArgs, conclude, old_tree};
use super::terminal;
use crate::agent::Agent;
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::project::Past;
use crate::report::plan::PlanReport;
use crate::report::{Format, console};
use crate::settings::Settings;
use crate::skill::Roster;
use crate::suite::{self, CaseList, PromptType};
use crate::trigger::live::Plan;
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{
    self, RunResult, Shard, TriggerOptions, TriggerReport, add_rivals, picked_cases,
};

const BASELINE_HELP: &str = "Fail only for a real regression since this saved JSON report, or since this git ref, whose skills are then run too";

#[derive(Args)]
#[command(mut_arg("baseline", |arg| arg.value_name("FILE|REF").help(BASELINE_HELP)))]
pub struct TriggerArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent or API that runs the prompts; several may be joined by commas. All but `offline`
    /// cost money
    #[arg(short, long, default_value = "claude", value_delimiter = ',', value_parser = runtime_parser())]
    runtime: Vec<RuntimeKind>,
    /// Read this suite, and look for no other (repeatable)
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    /// Show the cases, the files that they come from and all that is skipped, and run nothing
    #[arg(long, conflicts_with_all = ["dry_run", "shard"])]
    list: bool,
    /// Run only the cases of this type
    #[arg(short, long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<PromptType>,
    #[command(flatten)]
    pick: PickArgs,
    /// Add a plugin's or a folder's skills as competing skills (repeatable)
    #[arg(long, value_name = "DIR")]
    install_set: Vec<PathBuf>,
    /// In place of PATH: a plugin, installed as it is, with its commands and agents
    #[arg(long, value_name = "DIR", conflicts_with_all = ["paths", "skills_dir"])]
    plugin_dir: Option<PathBuf>,
    /// In place of PATH: a folder of loose skills
    #[arg(long, value_name = "DIR", conflicts_with = "paths")]
    skills_dir: Option<PathBuf>,
    /// Run the hooks of the --plugin-dir plugin; this runs its code
    #[arg(long, requires = "plugin_dir")]
    hooks: bool,
    /// Offline, compare prompts with what this agent would list, even where it cuts descriptions
    #[arg(long)]
    agent: Option<Agent>,
    #[command(flatten)]
    agent_version: AgentVersionFlag,
    /// Run part K of N, and leave gates and baseline to `skillcue report`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// As in Skill Lab; only `local` is supported
    #[arg(long, default_value = "local", hide_possible_values = true)]
    provider: Provider,
    /// Also list every case, and shorten no list
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Provider {
    Local,
    Docker,
}

impl TriggerArgs {
    pub fn run(mut self) -> Result<Exit> {
        if self.provider == Provider::Docker {
            let help = "use `--provider local`, which gives each trial a private folder and home, or run skillcue inside your container";
            return Err(Error::usage("the docker provider is not supported", help));
        }
        if let Some(dir) = self.plugin_dir.as_ref().or(self.skills_dir.as_ref()) {
            self.roster.paths = vec![dir.clone()];
            self.roster.isolated = true;
        }
        let mut settings = self.roster.settings()?;
        let pick = self.pick.pick("trigger", &self.run.live.state_dir(self.roster.first_path()))?;
        if !pick.is_all() {
            settings.trigger.keep_for_single_cases();
        }
        let past = self.run.judge.baseline.as_deref().and_then(Past::git_ref);
        self.run.judge.baseline.take_if(|_| past.is_some());
        let mut roster = self.roster.roster()?;
        let options = (!self.list).then(|| self.options(&settings)).transpose()?;
        add_rivals(&mut roster, &self.install_set)?.iter().for_each(terminal::warning);
        let may_fold = pick.is_all()
            && past.is_none()
            && options.as_ref().is_some_and(TriggerOptions::takes_folded_cases);
        let mut suites =
            if may_fold { suite::load_folded } else { suite::load }(&roster, &self.suite);
        roster.errors.iter().chain(&suites.errors).for_each(terminal::error);
        suites.notices.iter().for_each(terminal::warning);
        let has_errors = !roster.errors.is_empty() || !suites.errors.is_empty();
        let picked = picked_cases(suites.of_types(&self.types).collect(), &pick)?;
        let Some(mut options) = options else {
            suites.cases = picked.into_iter().cloned().collect();
            self.output.emit(&CaseList::of(&roster, &suites, &self.types), self.verbose)?;
            return Ok(Exit::BadInput.when(has_errors));
        };
        if suites.cases.is_empty() {
            self.show_look_alikes(&roster);
        } else if self.pick.failed && picked.is_empty() {
            terminal::note("none of these cases failed last time, so nothing was run");
            let exit = Exit::BadInput.when(has_errors);
            if self.output.format() != Format::Console {
                self.output.conclude(&TriggerReport::of_nothing(), false, exit)?;
            }
            return Ok(exit);
        }
        // Any other run has a listing to say this from.
        if self.runtime == [RuntimeKind::Offline]
            && self.agent.is_none()
            && self.skills_dir.is_none()
        {
            trigger::misplaced_skills(&roster).iter().for_each(terminal::warning);
        }
        options.old_tree = old_tree(past.as_ref(), &self.roster, &self.install_set)?;
        options.pick = pick;
        match trigger::run(&roster, &suites, &options, &self.run.live.observer())? {
            RunResult::Planned(plans) => {
                self.show_plans(&plans)?;
                terminal::aside(&console::skipped::render(&suites.skipped, self.verbose));
                Ok(Exit::BadInput.when(has_errors))
            }
            RunResult::Finished(mut report) => {
                conclude(&mut report, &roster, &options, &self.run.live);
                let exit = Exit::of_trigger(&report, &options.judge);
                self.output.conclude(&*report, self.verbose, exit)?;
                tell_stop(&report);
                Ok(exit)
            }
        }
    }

    fn options(&self, settings: &Settings) -> Result<TriggerOptions> {
        let format = self.output.format();
        let mut options =
            self.run.options(&self.runtime, settings, self.roster.first_path(), format)?;
        for (kind, run) in &mut options.runtimes {
            (run.plugin_dir, run.hooks) = (self.plugin_dir.clone(), self.hooks);
            (run.loose_skills, run.suites) = (self.skills_dir.is_some(), self.suite.clone());
            if self.plugin_dir.is_some()
                && !matches!(kind, RuntimeKind::Agent(Agent::Claude) | RuntimeKind::Offline)
            {
                terminal::note(format!(
                    "{kind} cannot install a Claude Code plugin, so it gets only the plugin's skills"
                ));
            }
        }
        options.offline.explain_all |= self.verbose && format == Format::Console;
        let mut arguments =
            self.roster.words(&[("--suite", &self.suite), ("--install-set", &self.install_set)]);
        // Either flag has become the one path, which is the first word.
        for (flag, dir) in [("--plugin-dir", &self.plugin_dir), ("--skills-dir", &self.skills_dir)]
        {
            if dir.is_some() {
                arguments.insert(0, flag.into());
            }
        }
        arguments.extend(self.types.iter().flat_map(|kind| ["--type".into(), kind.name().into()]));
        Ok(TriggerOptions {
            arguments,
            agent: self.agent,
            agent_version: self.agent_version.of(self.agent.as_slice())?,
            all_listings: matches!(format, Format::Html | Format::Markdown),
            types: self.types.clone(),
            shard: self.shard,
            ..options
        })
    }

    /// The one thing that can be predicted with no suite at all.
    fn show_look_alikes(&self, roster: &Roster) {
        if self.runtime.contains(&RuntimeKind::Offline) {
            terminal::aside(&console::look_alikes(&Predictor::new(roster).look_alikes(), 10));
        }
    }

    /// The plan is printed even when `--output` gets a copy.
    fn show_plans(&self, plans: &[Plan]) -> Result<()> {
        plans.iter().filter_map(|plan| plan.warning.as_ref()).for_each(terminal::warning);
        let report = PlanReport::new(plans, None, self.run.live.money.max_cost);
        self.output.save_dry_run(&report, false)?;
        self.output.print(&report, false)
    }
}
