//! `skillcue check`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::agent_version::AgentVersionFlag;
use super::args::{RosterArgs, seconds};
use super::criteria::read_report;
use super::exit::Exit;
use super::installed::require_same;
use super::output::{self, ALL_FORMATS, OutputArgs};
use super::terminal;
use super::trust::TrustArgs;
use crate::agent::Agent;
use crate::check::{self, CheckOptions, CheckReport, Installed, PiHome, RULES, Repair, Rule};
use crate::error::{Error, Result};
use crate::files::name_output;
use crate::process::interrupt;
use crate::project::{Past, Project};
use crate::report::{Format, console, grades, markdown};
use crate::settings::{Profile, Settings};
use crate::skill::{Home, Roster, Selection, Skill};
use crate::text::{count, did_you_mean, shorten, show_path};

#[derive(Args, Debug)]
#[command(
    after_help = "This runs code: each skill's Python tests (tests/**/test*.py) are executed with your \
                        rights. For skills that you do not trust, pass --skip-tests."
)]
pub struct CheckArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// Report only what goes wrong in this agent (repeatable)
    #[arg(long = "agent", value_name = "AGENT", value_delimiter = ',')]
    agents: Vec<Agent>,
    #[command(flatten)]
    agent_version: AgentVersionFlag,
    /// Check the listing's budget for this model [default: each agent's own]
    #[arg(long)]
    model: Option<String>,
    #[command(flatten)]
    grading: GradingArgs,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Fail only on findings that are new since this saved JSON report or git ref
    #[arg(long, value_name = "FILE|REF")]
    baseline: Option<PathBuf>,
    /// Check only the skills changed since this git ref
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// Run only this rule or family of rules, and show each finding in full (repeatable)
    #[arg(long = "rule", value_name = "RULE", value_delimiter = ',')]
    rules: Vec<String>,
    /// Show every finding in full, with the notes and what the repository silences
    #[arg(short, long)]
    verbose: bool,
    /// Explain a rule, a family of rules or `all`, and check nothing
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = "all")]
    explain: Option<String>,
    /// Make the safe repairs, such as quoting a value or correcting a path, then check
    #[arg(long)]
    fix: bool,
    /// Show what --fix would change, and change nothing; exit with 1 if there is something to fix
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    /// Also write the report as JSON to this file
    #[arg(long, value_name = "FILE")]
    json_output: Option<PathBuf>,
    /// Also write the report as Markdown to this file
    #[arg(long, value_name = "FILE")]
    markdown_output: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    installed: InstalledArgs,
}

/// The flags of the gate that `check` and `test` share.
#[derive(Args, Debug)]
pub struct GradingArgs {
    /// Which rules run, and how they are graded
    #[arg(long)]
    profile: Option<Profile>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "The skills' own code")]
pub struct CodeArgs {
    /// Run no code from any skill
    #[arg(long)]
    skip_tests: bool,
    /// Seconds for the tests of one skill [default: 60]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    test_timeout: Option<Duration>,
    /// The interpreter for the tests [default: python3, else python]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Installed skills (each of these implies --installed)")]
struct InstalledArgs {
    /// Check the skills that pi, or with =claude or =codex that agent, would find from here: the
    /// user's, the project's, and those that its settings add
    #[arg(long, alias = "all", value_name = "AGENT", num_args = 0..=1, require_equals = true, default_missing_value = "pi")]
    installed: Option<Agent>,
    /// Leave out the skills that the agent's settings turn off
    #[arg(long)]
    enabled_only: bool,
    /// Look for the project's skills from this folder up [default: .]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// The agent's own folder [default: for pi, $PI_CODING_AGENT_DIR or else ~/.pi/agent]
    #[arg(long, value_name = "DIR")]
    agent_dir: Option<PathBuf>,
    /// Look under this folder too (repeatable)
    #[arg(long = "skill-root", value_name = "DIR")]
    skill_roots: Vec<PathBuf>,
    /// Do not read the agent's settings
    #[arg(long)]
    no_settings: bool,
}

impl CheckArgs {
    pub fn run(&self) -> Result<Exit> {
        if let Some(name) = &self.explain {
            return self.explain(name);
        }
        let mut selection = self.roster.selection();
        selection.paths = selection.paths.iter().map(|path| PiHome::expand(path)).collect();
        let settings =
            Settings::find(selection.paths.first().map_or(Path::new("."), PathBuf::as_path))?;
        let mut options = self.options(&settings)?;
        let installed = self.installed.find(&mut selection)?;
        let past = self.baseline.as_deref().map(past).transpose()?;
        let read = || -> Result<Project> {
            let mut roster = self.installed.roster(&selection, installed.as_ref())?;
            if !check::blocks_with_no_skill(&roster, &options) {
                roster = check::reportable(roster, &selection)?;
            }
            let mut project = Project::of(&selection, roster, settings.clone(), &[]);
            self.changed.as_ref().map(|since| project.keep_changed(since)).transpose()?;
            Ok(project)
        };
        let mut project = read()?;
        terminal::notes(&project.roster.notices, self.verbose);

        let mut exit = Exit::Passed;
        if self.diff {
            return self.preview(&check::repairs(&project.own_changes(), &options));
        } else if self.fix {
            exit = apply(&check::repairs(&project.own_changes(), &options));
            project = read()?;
        }
        options.skip_tests |= !self.trust.allows(|| project.skills_with_code(&options, false));
        let mut report = project.check(&options, past.as_ref())?;
        // The skills' text is most of the memory in use, and rendering is about to need its own.
        drop(project);
        if let Some(installed) = installed {
            installed.describe(&mut report);
        }
        let checked = Exit::of_check(&report, self.strict || settings.check.strict);
        let exit = exit.max(checked).max(Exit::Unmeasured.when(interrupt::requested()));
        self.emit(&report, exit)?;
        // The process is about to end, and freeing a large report piece by piece takes a while.
        std::mem::forget(report);
        Ok(exit)
    }

    fn options(&self, settings: &Settings) -> Result<CheckOptions> {
        let mut options = CheckOptions::from_settings(settings)?;
        grades::grades(settings)?;
        if !self.agents.is_empty() {
            options.agents.clone_from(&self.agents);
        }
        for name in &self.rules {
            options.grading.keep_only(rules_named(name)?);
        }
        options.model.clone_from(&self.model);
        self.grading.apply(&mut options);
        self.code.apply(&mut options);
        options.pass_env.clone_from(&self.trust.pass_env);
        if let Some(agent) = self.installed.other_than_pi() {
            require_same(agent, &self.agents)?;
            options.agents = vec![agent];
            // A look at what is installed is no reason to run the code of every plugin.
            options.skip_tests = true;
        }
        options.agent_version = self.agent_version.of(&options.agents)?;
        let names_only =
            options.agents.iter().filter(|agent| options.edition(**agent).lists_names_only());
        names_only.for_each(|agent| terminal::note(agent.names_only_note()));
        Ok(options)
    }

    fn explain(&self, name: &str) -> Result<Exit> {
        let kinds = grades::kinds_named(name);
        if !kinds.is_empty() {
            self.output.emit_text(console::kinds(&kinds))?;
            return Ok(Exit::Passed);
        }
        let rules = rules_named(if name == "all" { "*" } else { name })?;
        self.output.emit_text(match self.output.format() {
            Format::Console => console::rules(&rules),
            Format::Markdown => markdown::rules(&rules),
            _ => {
                return Err(Error::usage(
                    "--explain writes text",
                    "choose --format console or markdown",
                ));
            }
        })?;
        Ok(Exit::Passed)
    }

    fn preview(&self, repairs: &[Repair]) -> Result<Exit> {
        let diff: String = repairs.iter().map(|repair| repair.diff.as_str()).collect();
        self.output.emit_diff(&diff)?;
        terminal::note(format!("--fix would change {}", count(repairs.len(), "file")));
        Ok(Exit::Failed.when(!repairs.is_empty()))
    }

    fn emit(&self, report: &CheckReport, exit: Exit) -> Result<()> {
        let verbose = self.verbose || !self.rules.is_empty();
        self.output.conclude(report, verbose, exit)?;
        let copies = [(Format::Json, &self.json_output), (Format::Markdown, &self.markdown_output)];
        for (format, file) in copies {
            if let Some(file) = file {
                let file = PiHome::expand(file);
                name_output(&file);
                output::emit(report, format, verbose, Some(&file))?;
            }
        }
        Ok(())
    }
}

impl GradingArgs {
    pub fn apply(&self, options: &mut CheckOptions) {
        if let Some(profile) = self.profile {
            options.grading.choose_profile(profile);
        }
    }
}

impl CodeArgs {
    pub fn apply(&self, options: &mut CheckOptions) {
        options.skip_tests |= self.skip_tests;
        options.test_timeout = self.test_timeout.unwrap_or(options.test_timeout);
        options.python.clone_from(&self.python);
        options.before_tests = |skills| announce_code("Python tests", skills);
    }
}

impl InstalledArgs {
    fn other_than_pi(&self) -> Option<Agent> {
        self.installed.filter(|agent| *agent != Agent::Pi)
    }

    fn roster(&self, selection: &Selection, of_pi: Option<&Installed>) -> Result<Roster> {
        let Some(agent) = self.other_than_pi() else {
            let mut roster = Roster::discover(selection)?;
            of_pi.inspect(|installed| installed.narrow(&mut roster));
            return Ok(roster);
        };
        let usual = agent.home(&self.cwd.as_deref().map_or(".".into(), PiHome::expand))?;
        let home = Home {
            agent_dir: self.agent_dir.as_deref().map_or(usual.agent_dir, PiHome::expand),
            reads_settings: !self.no_settings,
            enabled_only: self.enabled_only,
            extra_roots: self.skill_roots.iter().map(|root| PiHome::expand(root)).collect(),
            ..usual
        };
        agent.installed(home, selection)
    }

    /// If pi's installed skills were asked for, finds them and points `selection` at them.
    fn find(&self, selection: &mut Selection) -> Result<Option<Installed>> {
        let has_place =
            self.cwd.is_some() || self.agent_dir.is_some() || !self.skill_roots.is_empty();
        let is_asked_for =
            self.installed.is_some() || self.enabled_only || self.no_settings || has_place;
        if !is_asked_for || self.other_than_pi().is_some() {
            return Ok(None);
        }
        let extra_roots = self.skill_roots.iter().map(|root| PiHome::expand(root));
        let installed = Installed::find(PiHome {
            cwd: self.cwd.as_deref().map_or(".".into(), PiHome::expand),
            agent_dir: self
                .agent_dir
                .as_deref()
                .map_or_else(PiHome::default_agent_dir, PiHome::expand),
            extra_roots: extra_roots.chain(selection.paths.drain(..)).collect(),
            use_settings: !self.no_settings,
            enabled_only: self.enabled_only,
        });
        installed.warnings.iter().for_each(terminal::warning);
        (selection.paths, selection.isolated) = (installed.paths(), true);
        if selection.paths.is_empty() {
            return Err(Error::usage(
                "found no folder of installed skills",
                "name one with --agent-dir or --skill-root",
            ));
        }
        Ok(Some(installed))
    }
}

fn past(given: &Path) -> Result<Past> {
    match Past::git_ref(given) {
        Some(past) => Ok(past),
        None => Ok(Past::report(given, read_report(given)?)?),
    }
}

fn rules_named(name: &str) -> Result<Vec<&'static Rule>> {
    let rules = check::rules_named(name);
    if rules.is_empty() {
        let help = did_you_mean(
            name,
            RULES.iter().map(|rule| rule.id).chain(grades::kind_ids().filter(|id| *id != name)),
        );
        return Err(Error::usage(format!("there is no rule `{name}`"), help));
    }
    Ok(rules)
}

/// One file that cannot be written does not keep the others from being repaired.
fn apply(repairs: &[Repair]) -> Exit {
    let mut exit = Exit::Passed;
    for repair in repairs {
        match repair.apply() {
            Ok(()) => terminal::note(format!(
                "fixed {} ({})",
                show_path(&repair.file),
                repair.rules.join(", ")
            )),
            Err(error) => {
                terminal::error(&error);
                exit = Exit::from(&error);
            }
        }
    }
    exit
}

pub fn announce_code(what: &str, skills: &[&Skill]) {
    let names: Vec<_> = skills.iter().map(|skill| skill.id.as_str()).collect();
    terminal::note(format!(
        "about to run code: the {what} of {} ({}); --skip-tests runs none",
        count(skills.len(), "skill"),
        shorten(&names.join(", "), 60),
    ));
}
