//! One reading of the repository, and each part that applies to it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::changed::Diff;
use super::parts::Run;
use super::{Changes, Part, Past, Scope, TestReport, changed};
use crate::agent::{Agent, Listing, ListingOptions, ListingSummary};
use crate::check::{self, CheckOptions};
use crate::error::{Error, Result};
use crate::files::Checkout;
use crate::flow::cases::{FlowOptions, with_cases};
use crate::predict::{LookAlike, Predictor};
use crate::process::interrupt;
use crate::routes;
use crate::settings::Settings;
use crate::skill::{Roster, Selection, Skill};
use crate::suite::{self, Suites};
use crate::text::{Order, show_path};
use crate::trigger::live::Observer;
use crate::trigger::{self, Stop, TriggerOptions};

/// What to read.
pub struct Sources {
    pub selection: Selection,
    /// The only suites to read; all that are found when empty.
    pub suites: Vec<PathBuf>,
    /// Folders of further rivals.
    pub rivals: Vec<PathBuf>,
}

pub struct TestOptions {
    /// Its `skip_tests` holds for flows too.
    pub check: CheckOptions,
    /// Set to fail only on the findings that are new since then.
    pub past: Option<Past>,
    pub trigger: TriggerOptions,
    pub flow: FlowOptions,
    /// Told which skills' workflows are about to run, if any are.
    pub before_flows: fn(&[&Skill]),
}

impl TestOptions {
    /// Whether the skills' tests and flows run.
    pub fn runs_code(&self) -> bool {
        !self.check.skip_tests && !self.trigger.dry_run
    }
}

/// Everything that the parts share, read once.
pub struct Project {
    pub(super) selection: Selection,
    pub roster: Roster,
    pub(super) suites: Suites,
    /// The only suites that were read; empty for all.
    pub(super) suite_files: Vec<PathBuf>,
    pub settings: Settings,
    pub(super) table: Option<PathBuf>,
    pub(super) changes: Option<Changes>,
    pub(super) diff: Option<Diff>,
    /// The roster before `--changed` narrowed it, if the change bears on every route.
    pub(super) all_routed: Option<(Roster, Suites)>,
    /// By git ref.
    pub(super) checkouts: RefCell<BTreeMap<String, Arc<Checkout>>>,
    started: Instant,
}

impl Project {
    /// Fails only with no skill at all. One that cannot be read is reported with the rest.
    pub fn read(Sources { selection, suites, rivals }: &Sources) -> Result<Self> {
        let started = Instant::now();
        let first = selection.paths.first().cloned().unwrap_or_else(|| ".".into());
        let settings = Settings::find(&first)?;
        let mut roster = check::reportable(Roster::discover(selection)?, selection)?;
        let clashes = trigger::add_rivals(&mut roster, rivals)?;
        roster.notices.splice(..0, clashes);
        Ok(Self { started, ..Self::of(selection, roster, settings, suites) })
    }

    pub fn of(
        selection: &Selection,
        roster: Roster,
        settings: Settings,
        suites: &[PathBuf],
    ) -> Self {
        Self {
            selection: selection.clone(),
            suites: suite::load(&roster, suites),
            suite_files: suites.into(),
            table: routes::find_table(&roster),
            roster,
            settings,
            changes: None,
            diff: None,
            all_routed: None,
            checkouts: RefCell::default(),
            started: Instant::now(),
        }
    }

    /// The roster without the rivals that `--changed` brings in, whose own files are as they were.
    pub fn own_changes(&self) -> Cow<'_, Roster> {
        let mut roster = Cow::Borrowed(&self.roster);
        if let Some(changes) = self.changes.as_ref().filter(|changes| !changes.rivals.is_empty()) {
            let skills = roster.to_mut().skills.iter_mut();
            skills.for_each(|skill| skill.tested = changes.skills.contains(&skill.id));
        }
        roster
    }

    pub fn suites(&self) -> &Suites {
        &self.suites
    }

    /// Leaves under test only what changed since a git ref, and the rivals that it could affect.
    pub fn keep_changed(&mut self, since: &str) -> Result<()> {
        self.changes = Some(changed::narrow(self, since)?);
        Ok(())
    }

    /// A part that cannot run is noted in the report, and keeps no other from running.
    pub fn test(&self, options: &TestOptions, observer: &dyn Observer) -> TestReport {
        let mut report = TestReport {
            repository: self.roster.repository(),
            scope: self.scope(options),
            changed: self.changes.clone(),
            errors: self.roster.errors.iter().chain(&self.suites.errors).cloned().collect(),
            skipped: self.suites.skipped.clone(),
            without_cases: self.without_cases(),
            outcome_suites: crate::eval::usual_suites(&self.roster),
            ..TestReport::new()
        };
        let mut parts = Part::ALL;
        // The only part that can cost money comes last.
        parts.order_by_key(|&part| part == Part::Trigger);
        for part in parts {
            let run = Run { project: self, options, observer };
            let reason = match part.runner().reason_to_leave_out(self, options) {
                Some(reason) => reason,
                None if interrupt::requested() => "interrupted",
                None => match part.runner().run(run, &mut report) {
                    Ok(()) => continue,
                    Err(error) => {
                        add_error(&mut report, part, error);
                        "could not run"
                    }
                },
            };
            report.not_run.insert(part, reason.into());
        }
        if let Err(error) = self.set_aside_old_failures(&mut report, options) {
            let part = if report.flow.is_some() { Part::Flow } else { Part::Routes };
            add_error(&mut report, part, error);
        }
        if options.past.is_some() {
            report.forgive_old_input();
        }
        report.stops.extend(self.stop(&report, options));
        if report.scope.tested > 0 {
            report.listings = self.listings(&report, options);
            report.look_alikes = self.look_alikes(&report);
        }
        report.duration_ms = self.started.elapsed().as_millis() as u64;
        report.conclude(&options.trigger.judge, self.settings.check.strict);
        report
    }

    /// Why no skill is under test, if none is.
    pub(super) fn reason_to_be_idle(&self) -> Option<&'static str> {
        let reason =
            if self.changes.is_some() { "no skill changed" } else { "no skill could be read" };
        self.roster.tested().next().is_none().then_some(reason)
    }

    /// What keeps the run from passing, though no part says so.
    fn stop(&self, report: &TestReport, options: &TestOptions) -> Option<Stop> {
        if interrupt::requested() {
            let is_told = report.trigger.as_ref().is_some_and(|run| run.stopped.is_some());
            return (!is_told).then(|| Stop::new("the run was interrupted", "run it again"));
        }
        // A change to a skill with no suite is no reason to fail the gates of the others.
        let is_unjudged = options.trigger.judge.gates.any()
            && self.suites.cases.is_empty()
            && self.changes.is_none();
        let help = "write a suite with `skillcue generate`, or leave out the gates";
        let stop = Stop::new("the gates have no trigger case to judge", help);
        is_unjudged.then_some(Stop { refused: true, ..stop })
    }

    /// The skills whose tests, and whose flows if `with_flows`, would run.
    pub fn skills_with_code(&self, options: &CheckOptions, with_flows: bool) -> Vec<Skill> {
        let roster = self.own_changes();
        let tests = check::tests_to_run(&roster.tested().collect::<Vec<_>>(), options);
        let flows = with_cases(&roster).filter(|_| with_flows && !options.skip_tests);
        let all = tests.into_iter().map(|(skill, _)| skill).chain(flows);
        let by_id: BTreeMap<_, _> = all.map(|skill| (&skill.id, skill)).collect();
        by_id.into_values().cloned().collect()
    }

    fn scope(&self, options: &TestOptions) -> Scope {
        let Selection { paths, skills, plugins, isolated } = self.selection.clone();
        Scope {
            paths: paths.iter().map(|path| show_path(path)).collect(),
            skills,
            plugins,
            isolated,
            skip_tests: options.check.skip_tests,
            strict: options.trigger.judge.strict,
            dry_run: options.trigger.dry_run,
            tested: self.roster.tested().count(),
            roster_size: self.roster.skills.len(),
        }
    }

    /// A skill with a suite that cannot be read needs that mended, not another written.
    fn without_cases(&self) -> BTreeMap<String, String> {
        let with_cases = self.suites.cases.iter().map(|case| &case.skill);
        let with_faults = self.suites.faults.iter().filter_map(|fault| fault.skill.as_ref());
        let covered: HashSet<_> = with_cases.chain(with_faults).collect();
        let uncovered = self.roster.tested().filter(|skill| !covered.contains(&skill.id));
        uncovered.map(|skill| (skill.id.clone(), show_path(&skill.dir))).collect()
    }

    /// A live run's listings are those of the models that it ran on.
    fn listings(&self, report: &TestReport, options: &TestOptions) -> Vec<ListingSummary> {
        if let Some(live) = report.trigger.as_ref().filter(|run| !run.is_prediction()) {
            return live.listings.clone();
        }
        let builtins = options.trigger.runtimes.iter().all(|(_, run)| run.builtins);
        let listing = |agent| ListingOptions { builtins, ..options.check.listing(agent) };
        let agents = Agent::ALL.into_iter().filter(|agent| options.check.is_for(*agent));
        let of = |agent| match options.check.agents.is_empty() {
            true => Listing::wherever_read(&self.roster, agent, &listing(agent)),
            false => Listing::in_place(&self.roster, agent, &listing(agent)),
        };
        agents.map(|agent| ListingSummary::of(&of(agent))).collect()
    }

    fn look_alikes(&self, report: &TestReport) -> Vec<LookAlike> {
        match report.trigger.as_ref().filter(|run| run.is_prediction()) {
            Some(offline) => offline.look_alikes.clone(),
            None => Predictor::new(&self.roster).look_alikes_of_tested(),
        }
    }
}

fn add_error(report: &mut TestReport, part: Part, error: Error) {
    let (message, help, refused) = match error {
        Error::Input(error) => return report.errors.push(error),
        Error::Usage { message, help } => (message, help, true),
        Error::Unmeasured { message, help } => (message, help, false),
        Error::Write { path, source } => (
            format!("cannot write {}: {source}", show_path(&path)),
            "check the path, its permissions and the free space".into(),
            true,
        ),
    };
    let message = format!("{} did not run: {message}", part.name());
    report.stops.push(Stop { message, help, refused });
}
