//! The gate from end to end: Python tests, then every rule on every tested skill.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::CheckOptions;
use super::contract::{self, TestRun};
use super::report::{CheckReport, Finding, Mode, Scope, Severity, Silencer, SkillReport};
use super::rule::{Fault, MAX_FAULTS, Rule};
use super::rules::{self, RULES};
use super::shared::Shared;
use super::subject::Subject;
use crate::agent::{Agent, Cause, Entry, Role, State, Stray, Survey};
use crate::error::Result;
use crate::settings::Profile;
use crate::skill::{Roster, Selection, Skill};
use crate::suite::Suites;
use crate::text::show_path;

/// Unlike [`Roster::require_skills`], goes on when the only skill is unreadable: that is a finding.
pub fn reportable(mut roster: Roster, selection: &Selection) -> Result<Roster> {
    if !selection.skills.is_empty() {
        // None of these is the skill that was asked for, or it would not have been found.
        let passed_over = roster
            .errors
            .drain(..)
            .map(|error| format!("skipped {}: {}", error.place(), error.message));
        roster.notices.extend(passed_over);
        roster.misnamed_files.clear();
    }
    let has_findings =
        !roster.roots.is_empty() && roster.errors.len() + roster.misnamed_files.len() > 0;
    if has_findings { Ok(roster) } else { Stray::require_skills(roster) }
}

/// Whether a roster with no skill has a blocking finding all the same: a skill that lies flat.
pub fn blocks_with_no_skill(roster: &Roster, options: &CheckOptions) -> bool {
    let is_on =
        options.grading.profile != Profile::Pi && options.grading.selects(rules::OF_FLAT_FILES);
    let mut agents = Agent::ALL.into_iter().filter(|agent| options.surveys(*agent));
    is_on
        && roster.skills.is_empty()
        && agents.any(|agent| Survey::of(roster, agent).strays.iter().any(Stray::blocks))
}

/// Checks the tested skills of `roster`. Input that could not be read is among the findings.
pub fn run(roster: &Roster, suites: &Suites, options: &CheckOptions) -> CheckReport {
    let tested: Vec<_> = roster.tested().collect();
    let tests = run_tests(&tested, options);
    let mut shared = Shared::new(roster, suites, options);
    shared.compare(roster);
    let selected: Vec<_> = RULES.iter().filter(|rule| options.grading.selects(rule)).collect();
    let (mut skills, silenced): (Vec<_>, Vec<_>) = tested
        .par_iter()
        .map(|skill| {
            let subject = Subject::new(skill, &shared, tests.get(skill.id.as_str()));
            check_skill(&subject, rules::for_skill(skill, &selected))
        })
        .unzip();

    let mut other = Vec::new();
    for (rule, fault) in rules::outside_skills(roster, suites) {
        let Some(file) = fault.location.as_ref().map(|location| location.file.clone()) else {
            continue;
        };
        let Some(finding) = grade(rule, fault, &file, options) else { continue };
        match unread_skill(&file) {
            Some((name, dir)) => skills.push(SkillReport::new(name, file, dir, vec![finding])),
            None => other.push(finding),
        }
    }
    for (rule, fault) in rules::of_whole_roster(&tested, &shared) {
        other.extend(grade(rule, fault, &roster.shown_roots().into(), options));
    }
    let scope = Scope {
        mode: if skills.len() == 1 { Mode::Single } else { Mode::All },
        input: roster.shown_roots(),
        agents: options.agents.clone(),
        profile: options.grading.profile,
        model: options.model.clone(),
        installed: None,
    };
    let mut report =
        CheckReport::new(scope, skills, other, silenced.into_iter().flatten().collect());
    shared.loading.describe(&mut report);
    report.summary.unmeasured =
        tests.values().filter(|run| matches!(run, TestRun::Unmeasured(_))).count();
    report
}

/// The skills whose Python tests a run would start, each with its test files.
pub fn tests_to_run<'a>(
    skills: &[&'a Skill],
    options: &CheckOptions,
) -> Vec<(&'a Skill, Vec<PathBuf>)> {
    if options.skip_tests {
        return Vec::new();
    }
    skills
        .par_iter()
        .map(|skill| (*skill, contract::test_files(&skill.dir)))
        .filter(|(skill, files)| {
            let is_on = |rule: &&Rule| !options.grading.is_off(rule, &skill.file);
            !files.is_empty() && rules::OF_TEST_RUNS.iter().any(is_on)
        })
        .collect()
}

fn run_tests<'a>(skills: &[&'a Skill], options: &CheckOptions) -> FxHashMap<&'a str, TestRun> {
    let (with_tests, files): (Vec<_>, Vec<_>) = tests_to_run(skills, options).into_iter().unzip();
    if !with_tests.is_empty() {
        (options.before_tests)(&with_tests);
    }
    let runs = with_tests.par_iter().zip(&files).with_max_len(1);
    runs.map(|(skill, files)| (skill.id.as_str(), contract::run(&skill.dir, files, options)))
        .collect()
}

/// The skill's report, and the findings that are silenced.
fn check_skill(subject: &Subject, rules: &[&Rule]) -> (SkillReport, Vec<Finding>) {
    let (mut findings, mut silenced) = (Vec::new(), Vec::new());
    for rule in rules {
        for (fault, number) in (rule.check)(subject).into_iter().zip(1..=MAX_FAULTS) {
            let comment = subject.silences(rule, &fault).then_some(Silencer::Comment);
            let Some(mut found) = grade(rule, fault, &subject.file, subject.shared.options) else {
                continue;
            };
            if number == MAX_FAULTS {
                *found.recommendation.to_mut() += &format!(
                    "; a rule stops at {MAX_FAULTS} findings in one skill, so there may be more"
                );
            }
            match found.silenced_by.or(comment) {
                None => findings.push(found),
                silenced_by => silenced.push(Finding { silenced_by, fixable: false, ..found }),
            }
        }
    }
    let skill = subject.skill;
    let refused_at = subject.shared.loading.refusals(skill);
    let fails =
        !refused_at.is_empty() || findings.iter().any(|it| it.severity == Severity::Failure);
    let report = SkillReport {
        description: skill.description.clone(),
        info: subject.info(),
        dropped_by: fails.then(|| dropped_by(subject)),
        refused_at,
        ..SkillReport::new(skill.id.clone(), subject.file.clone(), show_path(&skill.dir), findings)
    };
    (report, silenced)
}

/// The agents that do not load the skill. One that it was never installed for is not among them.
fn dropped_by(subject: &Subject) -> Vec<Agent> {
    let Shared { loading, options, .. } = subject.shared;
    let drops_in_place = |agent| {
        loading.entries(subject.skill).any(|(whose, Entry { role, reading, .. })| {
            whose == agent
                && matches!(role, Role::Skill(_))
                && reading.state == State::Dropped
                && !matches!(reading.cause, Some(Cause::FolderNotRead { .. }))
        })
    };
    let agents = Agent::ALL.into_iter().filter(|agent| options.is_for(*agent));
    agents.filter(|agent| subject.impact().drops(*agent) || drops_in_place(*agent)).collect()
}

fn grade(
    rule: &Rule,
    fault: Fault,
    skill_file: &Arc<str>,
    options: &CheckOptions,
) -> Option<Finding> {
    let file = fault.location.as_ref().map_or(skill_file, |location| &location.file);
    let (severity, silenced_by) =
        options.grading.grade(rule, &fault, Path::new(&**file), &options.agents)?;
    Some(Finding { silenced_by, ..fault.into_finding(rule, severity, skill_file) })
}

/// The name and folder of the skill that `file` would have been, had it been read.
fn unread_skill(file: &str) -> Option<(String, String)> {
    let file = Path::new(file);
    let dir = file
        .parent()
        .filter(|_| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("md")))?;
    let real = Path::new(".").join(dir).canonicalize().unwrap_or_else(|_| dir.to_owned());
    let name = dir.file_name().or(real.file_name())?;
    Some((name.to_string_lossy().into_owned(), show_path(dir)))
}
