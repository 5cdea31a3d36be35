//! What `check` found.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baseline::Comparison;
use super::rules;
use crate::agent::Agent;
use crate::settings::Profile;
use crate::text::{Order, SCHEMA_VERSION, timestamp};

/// The report of `skillcue check`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CheckReport {
    /// The version of this report's format.
    pub schema_version: String,
    /// Always `check`.
    pub kind: String,
    /// The time of the run, in ISO 8601 and UTC.
    pub generated_at: String,
    /// What was checked, and for which agents.
    pub scope: Scope,
    /// The totals. They leave out the findings that a baseline has too.
    pub summary: Summary,
    /// Sorted by name, then path.
    pub skills: Vec<SkillReport>,
    /// Findings that belong to no one skill, such as a listing that is over its budget.
    pub other_findings: Vec<Finding>,
    /// Findings that the repository silences. They do not affect the result.
    #[serde(default)]
    pub silenced: Vec<Finding>,
    /// Null unless findings were compared with those of an earlier report or a git ref.
    #[serde(default)]
    pub baseline: Option<Comparison>,
}

/// What was checked.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// `single` for one skill; `all` for any other number, and under `--installed`.
    pub mode: Mode,
    /// The folders that were searched.
    pub input: String,
    /// The agents that frontmatter was judged for; empty when it was judged by the specification.
    pub agents: Vec<Agent>,
    /// Which rules ran, and how they were graded.
    #[serde(default)]
    pub profile: Profile,
    /// The model that the listing's budget was worked out for; null for each agent's own.
    #[serde(default)]
    pub model: Option<String>,
    #[serde(flatten)]
    pub installed: Option<InstalledScope>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Single,
    All,
}

/// Where `--installed` looked.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InstalledScope {
    /// The folder from which the project's skills were looked for.
    pub cwd: String,
    /// The agent's own folder.
    pub agent_dir: String,
    /// Whether the skills that the agent's settings turn off were left out.
    pub enabled_only: bool,
    /// Whether the agent's settings were read.
    pub include_settings: bool,
    /// The further folders that were searched.
    pub extra_roots: Vec<String>,
    /// What went wrong in the search.
    pub discovery_warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Skills checked: the sum of the next three.
    pub evaluated: usize,
    /// Skills with no failure and no warning.
    pub passed: usize,
    /// Skills with a warning and no failure.
    pub warned: usize,
    /// Skills with a failure, or whose plugin is refused.
    pub failed: usize,
    /// Findings of the severity `failure`, which fail the check.
    pub hard_failures: usize,
    /// Findings that warn.
    pub warnings: usize,
    /// Findings that are only notes.
    #[serde(default)]
    pub notes: usize,
    /// Findings that the repository silences.
    #[serde(default)]
    pub silenced: usize,
    /// Findings that `--fix` repairs.
    pub fixable: usize,
    /// Skills whose Python tests should have run and could not.
    pub unmeasured: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillReport {
    /// The skill's name.
    pub name: String,
    /// The description in its frontmatter.
    pub description: String,
    /// Its SKILL.md.
    pub skill_path: Arc<str>,
    /// Its folder.
    pub skill_dir: String,
    /// Also `fail` when a failure among `other_findings` says that its plugin is refused.
    pub status: Status,
    /// For a skill that has a failure and could be read, the agents that do not load it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dropped_by: Option<Vec<Agent>>,
    /// The findings that fail the check.
    pub failures: Vec<Finding>,
    /// The findings that fail it only under `--strict`.
    pub warnings: Vec<Finding>,
    /// Advice on style, and facts that are not problems. They do not affect the result.
    pub notes: Vec<Finding>,
    /// What the rules saw of the skill.
    pub info: Info,
    /// What to do first.
    pub recommendation: Cow<'static, str>,
    #[serde(flatten)]
    pub origin: Option<Origin>,
    /// The places in manifests for which an agent refuses the skill's plugin.
    #[serde(skip)]
    pub(super) refused_at: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Fail,
    Warn,
    Pass,
}

/// How `--installed` found a skill.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Origin {
    /// False when the agent's settings turn the skill off.
    pub enabled: bool,
    /// `user`, `project`, `extra`, `settings` or `package` for pi; `user`, `project`, `plugin` or
    /// `source` for the others.
    pub provenance: String,
    /// The folder, settings entry or plugin that led to it.
    pub source: String,
    /// The name that the model sees. Absent for pi, and for a skill that is not listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed_as: Option<String>,
    /// An estimate of what the skill adds to every request. Absent for pi.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<usize>,
}

/// What the rules saw of a skill.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Info {
    /// The headings of its body, in order.
    pub headings: Vec<String>,
    /// Paths that were taken to mean the skill's own files.
    pub referenced_paths: Vec<String>,
    /// Paths that were taken as placeholders, examples or files of the user's project.
    pub skipped_reference_patterns: Vec<String>,
    /// The suites that hold the skill's cases.
    pub routing_fixtures: Vec<String>,
    /// Whether it has a `tests` folder.
    pub has_tests: bool,
    /// Whether it has a `scripts` folder.
    pub has_scripts: bool,
    /// Whether it has a `references` folder.
    pub has_references: bool,
    #[serde(flatten)]
    pub tests: Option<Box<TestInfo>>,
}

/// A run of a skill's Python tests.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TestInfo {
    /// How its Python tests were started. Absent, like the other test fields, if they were not.
    pub test_command: String,
    /// `unittest`, or `python-function-fallback` when there were only plain functions.
    pub test_runner: String,
    /// Null when the run was stopped.
    pub test_exit_code: Option<i32>,
    /// How many tests ran.
    pub tests_run: usize,
    /// The end of their standard output.
    pub test_stdout_tail: String,
    /// The end of their standard error.
    pub test_stderr_tail: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// The rule's id.
    pub check: Cow<'static, str>,
    /// Its grade, after the settings and the profile.
    pub severity: Severity,
    /// What is wrong. The wording may change between releases.
    pub message: Cow<'static, str>,
    /// The text or the path that shows it; null if the message says all.
    pub evidence: Option<String>,
    /// What it is about within its file, such as a prompt. A baseline knows the finding by this,
    /// however it is worded. Absent where the source line or the message tells it from the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Box<str>>,
    /// How to fix it.
    pub recommendation: Cow<'static, str>,
    /// The file that it is in.
    pub file: Arc<str>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The agents that it affects; empty when it does not depend on the agent.
    pub agents: Vec<Agent>,
    /// Whether `--fix` repairs it.
    pub fixable: bool,
    /// The source line. Absent where there is none to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Box<Snippet>>,
    /// What silences it. Present only in `silenced`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silenced_by: Option<Silencer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Silencer {
    /// A `skillcue: ignore` comment.
    Comment,
    /// `skillcue.toml`. Only the rules about a stranger's skill are still reported when it turns them off.
    Settings,
}

/// Worst first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Failure,
    Warning,
    Note,
}

/// The source line in three parts. A long line is clipped with `…`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Snippet {
    /// The line up to the marked part.
    pub before: String,
    /// The part that the finding is about.
    pub marked: String,
    /// The rest of the line.
    pub after: String,
}

impl CheckReport {
    pub(super) fn new(
        scope: Scope,
        mut skills: Vec<SkillReport>,
        other: Vec<Finding>,
        silenced: Vec<Finding>,
    ) -> Self {
        skills.order_by(|a, b| (&a.name, &a.skill_path).cmp(&(&b.name, &b.skill_path)));
        let mut report = Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "check".into(),
            generated_at: timestamp(),
            scope,
            summary: Summary::default(),
            skills,
            other_findings: other,
            silenced,
            baseline: None,
        };
        report.count();
        report
    }

    /// Removes some failures and warnings, and counts again.
    pub(super) fn take_faults(&mut self, is_taken: impl Fn(&Finding) -> bool) -> Vec<Finding> {
        let mut taken = Vec::new();
        for skill in &mut self.skills {
            for list in [&mut skill.failures, &mut skill.warnings] {
                taken.extend(list.extract_if(.., |finding| is_taken(finding)));
            }
            skill.conclude();
        }
        taken.extend(self.other_findings.extract_if(.., |finding| is_taken(finding)));
        self.count();
        taken
    }

    /// The fault of a refused plugin is reported once, and none of its skills passes.
    fn fail_refused_skills(&mut self) {
        let blocking = self.other_findings.iter().filter(|one| one.severity == Severity::Failure);
        let by_place: FxHashMap<_, _> = blocking.map(|one| (one.place(), one)).collect();
        for skill in &mut self.skills {
            if let Some(fault) = skill.refused_at.iter().find_map(|place| by_place.get(place)) {
                (skill.status, skill.recommendation) = (Status::Fail, fault.recommendation.clone());
            }
        }
    }

    fn count(&mut self) {
        self.fail_refused_skills();
        let skills = |status| self.skills.iter().filter(|skill| skill.status == status).count();
        let findings = |severity| self.findings().filter(|f| f.severity == severity).count();
        self.summary = Summary {
            evaluated: self.skills.len(),
            passed: skills(Status::Pass),
            warned: skills(Status::Warn),
            failed: skills(Status::Fail),
            hard_failures: findings(Severity::Failure),
            warnings: findings(Severity::Warning),
            notes: findings(Severity::Note),
            silenced: self.silenced.len(),
            fixable: self.findings().filter(|finding| finding.fixable).count(),
            unmeasured: self.summary.unmeasured,
        };
    }

    /// Reports with no skill in common, as one. `other` takes the place of their other findings.
    pub fn join(reports: Vec<Self>, other: Vec<Finding>) -> Option<Self> {
        let mut inputs: Vec<_> = reports.iter().map(|report| report.scope.input.as_str()).collect();
        inputs.dedup();
        let scope =
            Scope { mode: Mode::All, input: inputs.join(", "), ..reports.first()?.scope.clone() };
        let unmeasured = reports.iter().map(|report| report.summary.unmeasured).max()?;
        let mut silenced: Vec<_> =
            reports.iter().flat_map(|report| report.silenced.clone()).collect();
        silenced.order_by_key(|finding| (finding.place(), finding.check.clone()));
        silenced.dedup_by_key(|finding| (finding.place(), finding.check.clone()));
        // Shards of one run all hold the same comparison.
        let baseline = reports.iter().find_map(|report| report.baseline.clone());
        let skills = reports.into_iter().flat_map(|report| report.skills).collect();
        let mut joined = Self::new(scope, skills, other, silenced);
        (joined.summary.unmeasured, joined.baseline) = (unmeasured, baseline);
        Some(joined)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.skills.iter().flat_map(SkillReport::findings).chain(&self.other_findings)
    }

    /// Gives the folder of the checked skill that a file is in.
    pub fn folder_finder<'a>(&'a self) -> impl Fn(&str) -> Option<&'a str> {
        let folders: FxHashSet<_> = self.skills.iter().map(|skill| &*skill.skill_dir).collect();
        move |file: &str| {
            let above = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
            above.chain(["."]).find_map(|folder| folders.get(folder).copied())
        }
    }

    /// The folders of the skills that pass only because the baseline has their findings too.
    pub fn with_only_old_findings(&self) -> FxHashSet<&str> {
        let Some(baseline) = &self.baseline else { return FxHashSet::default() };
        let old = baseline.old_findings.iter().filter(|finding| !finding.is_of_roster());
        let folder_of = self.folder_finder();
        let folders: FxHashSet<_> = old.clone().filter_map(|it| folder_of(&it.file)).collect();
        let places: FxHashSet<_> = old.map(Finding::place).collect();
        let has_old = |skill: &&SkillReport| {
            folders.contains(&*skill.skill_dir)
                || skill.refused_at.iter().any(|place| places.contains(place))
        };
        let passed = self.skills.iter().filter(|skill| skill.status == Status::Pass);
        passed.filter(has_old).map(|skill| &*skill.skill_dir).collect()
    }

    /// The failures and warnings, worst first.
    pub fn faults(&self) -> Vec<&Finding> {
        let mut faults: Vec<_> = self.findings().filter(|f| f.severity != Severity::Note).collect();
        sort_worst_first(&mut faults);
        faults
    }

    /// The findings that count for nothing, and that must be shown all the same.
    pub fn for_installers(&self) -> impl Iterator<Item = &Finding> {
        let notes = self.findings().filter(|finding| finding.severity == Severity::Note);
        self.silenced.iter().chain(notes).filter(|finding| finding.is_always_shown())
    }

    /// Whether the gate is shut. With `strict`, a warning shuts it too.
    pub fn failed(&self, strict: bool) -> bool {
        self.summary.hard_failures > 0 || (strict && self.summary.warnings > 0)
    }
}

impl SkillReport {
    pub(super) fn new(name: String, file: Arc<str>, dir: String, findings: Vec<Finding>) -> Self {
        let [mut failures, mut warnings, mut notes] =
            [Severity::Failure, Severity::Warning, Severity::Note].map(|severity| {
                Vec::with_capacity(findings.iter().filter(|one| one.severity == severity).count())
            });
        for finding in findings {
            match finding.severity {
                Severity::Failure => failures.push(finding),
                Severity::Warning => warnings.push(finding),
                Severity::Note => notes.push(finding),
            }
        }
        let mut report = Self {
            name,
            description: String::new(),
            skill_path: file,
            skill_dir: dir,
            status: Status::Pass,
            dropped_by: None,
            failures,
            warnings,
            notes,
            info: Info::default(),
            recommendation: Cow::default(),
            origin: None,
            refused_at: Vec::new(),
        };
        report.conclude();
        report
    }

    fn conclude(&mut self) {
        (self.status, self.recommendation) = match (self.failures.first(), self.warnings.first()) {
            (Some(first), _) => (Status::Fail, first.recommendation.clone()),
            (None, Some(first)) => (Status::Warn, first.recommendation.clone()),
            (None, None) => (Status::Pass, "nothing to fix".into()),
        };
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.failures.iter().chain(&self.warnings).chain(&self.notes)
    }
}

impl Finding {
    /// Whether someone who installs a stranger's skill must see it, whatever the repository says.
    pub fn is_always_shown(&self) -> bool {
        rules::is_of_strangers(&self.check)
    }

    /// Whether it is a fault of all the skills together, which only happens to be shown at one.
    pub fn is_of_roster(&self) -> bool {
        self.check == rules::OF_WHOLE_ROSTER.id
    }

    /// `file:line:column`.
    pub fn place(&self) -> String {
        format!("{}:{}:{}", self.file, self.line, self.column)
    }
}

/// By severity, and then by the rule's place in the table.
pub fn sort_worst_first(findings: &mut [&Finding]) {
    findings.order_by_key(|finding| (finding.severity, rules::rank(&finding.check)));
}
