//! Which findings are new since an earlier report, however lines have moved.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grading::Grading;
use super::report::{CheckReport, Finding, Severity};
use crate::text::{real_place, show_path};

/// These say one thing of a file, in words that change with its text or with the other skills.
const ONCE_A_FILE: [&str; 6] = [
    "body.size",
    "frontmatter.cut",
    "frontmatter.description",
    "roster.duplicate_name",
    "roster.similar_description",
    "tests.timeout",
];

/// The failures and warnings of an earlier run.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// The file or git ref, as it was given.
    pub source: String,
    pub findings: Vec<Finding>,
}

/// How a report's failures and warnings compare with a baseline's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FindingsBaseline")]
pub struct Comparison {
    /// The file or git ref, as it was given.
    pub source: String,
    /// How many the baseline lacks, or has at a lower grade.
    pub new: usize,
    /// How many are in `old_findings`.
    pub old: usize,
    /// How many are in `fixed_findings`.
    pub fixed: usize,
    /// Those that the baseline has too. They are in no other list, and fail nothing.
    pub old_findings: Vec<Finding>,
    /// Those that only the baseline has, with the places that they had there.
    #[serde(default)]
    pub fixed_findings: Vec<Finding>,
}

/// What two findings must share, beside their rule, to be the same. `None` if it cannot be said.
type Likeness = fn(&Finding, &Path) -> Option<String>;

/// The strictest first, so that of two alike findings the one that was there is the old one.
const LIKENESSES: [Likeness; 4] = [
    |finding, file| {
        let line = finding
            .snippet
            .as_ref()
            .map(|line| [&*line.before, &line.marked, &line.after].concat());
        Some(format!("{}\0{}\0{}", file.display(), gist(finding), line?.trim()))
    },
    |finding, file| Some(format!("{}\0{}", file.display(), gist(finding))),
    |finding, file| match () {
        () if finding.is_of_roster() => Some(String::new()),
        () if ONCE_A_FILE.contains(&&*finding.check) => Some(file.display().to_string()),
        () if finding.is_always_shown() => None,
        () => Some(format!("{}\0{}", file.display(), finding.snippet.as_ref()?.marked)),
    },
    |finding, file| Some(format!("{}\0{}", file.display(), finding.subject.as_ref()?)),
];

/// For an old finding whose file is gone: its skill was renamed, or is reached by another path.
const MOVED: Likeness =
    |finding, file| Some(format!("{}\0{}", file.file_name()?.display(), gist(finding)));

/// What it says, without the counts and line numbers, however the paths were given.
fn gist(finding: &Finding) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    let here = here.map(|here| show_path(&here) + "/");
    let plain = |text: &str| here.as_ref().map_or(text.into(), |here| text.replace(here, ""));
    let message = plain(&finding.message);
    let words = message.split('`').enumerate().map(|(at, part)| match at % 2 {
        0 => part.replace(|c: char| c.is_ascii_digit(), ""),
        _ => part.to_owned(),
    });
    let evidence = finding.evidence.as_deref().unwrap_or_default();
    let quoted = evidence.strip_prefix("line ").and_then(|rest| rest.split_once(": "));
    words.chain([plain(quoted.map_or(evidence, |(_, line)| line))]).collect()
}

/// Release 0.1.0 saved no subject, so it is read from the words of that release.
fn released_subject(finding: &Finding) -> Option<&str> {
    let message = &*finding.message;
    match &*finding.check {
        "routing.fixture.coverage" => match message.split('`').nth(1)? {
            "should_trigger" => Some("should fire"),
            _ => Some("should not fire"),
        },
        "routing.fixture.weak_trigger_overlap" | "routing.fixture.possible_false_positive" => {
            finding.evidence.as_deref()
        }
        "suite.conflict" => {
            Some(message.strip_prefix('"')?.rsplit_once("\" must not trigger here")?.0)
        }
        _ => None,
    }
}

impl Baseline {
    pub fn of(source: String, report: &CheckReport) -> Self {
        let set_aside = report.baseline.iter().flat_map(|earlier| &earlier.old_findings);
        let findings = report.faults().into_iter().chain(set_aside).map(|finding| {
            let subject = finding.subject.as_deref().or_else(|| released_subject(finding));
            Finding { subject: subject.map(Box::from), ..finding.clone() }
        });
        Self { source, findings: findings.collect() }
    }

    /// Sets aside the findings of `report` that are old, if `may_be_old` says so too.
    pub fn apply(
        &self,
        report: &mut CheckReport,
        grading: &Grading,
        may_be_old: impl Fn(&Finding) -> bool,
    ) {
        let earlier =
            self.findings.iter().filter_map(|finding| Some((grading.regrade(finding)?, finding)));
        let mut earlier: Vec<_> = earlier
            .filter(|(severity, _)| *severity != Severity::Note)
            .map(|(severity, finding)| Earlier::new(severity, finding))
            .collect();
        let faults = report.faults();
        let is_old = pair(&mut earlier, &faults);
        let old =
            faults.iter().zip(is_old).filter(|(finding, is_old)| *is_old && may_be_old(finding));
        let old: FxHashSet<_> = old.map(|(finding, _)| identity(finding)).collect();

        // What is now a note, is silenced or was not looked at has not been fixed.
        let rules: FxHashSet<_> = earlier.iter().map(|old| &old.finding.check).collect();
        let notes = report.findings().filter(|finding| finding.severity == Severity::Note);
        let quiet: Vec<_> = notes
            .chain(&report.silenced)
            .filter(|finding| rules.contains(&finding.check))
            .collect();
        pair(&mut earlier, &quiet);
        let checked: FxHashSet<_> =
            report.skills.iter().map(|skill| real(&skill.skill_dir)).collect();
        let is_over_budget = report.findings().any(Finding::is_of_roster);
        let is_fixed = |old: &&Earlier| {
            let was_checked =
                old.is_gone || old.file.ancestors().any(|folder| checked.contains(folder));
            !old.is_paired && was_checked && !(is_over_budget && old.finding.is_of_roster())
        };
        let fixed_findings: Vec<_> =
            earlier.iter().filter(is_fixed).map(|old| old.finding.clone()).collect();

        let old_findings = report.take_faults(|finding| old.contains(&identity(finding)));
        let new = report.summary.hard_failures + report.summary.warnings;
        let source = self.source.clone();
        let (old, fixed) = (old_findings.len(), fixed_findings.len());
        report.baseline =
            Some(Comparison { source, new, old, fixed, old_findings, fixed_findings });
    }
}

/// Tells a finding from the others of its own report.
fn identity(finding: &Finding) -> (String, String, String) {
    (finding.check.to_string(), finding.place(), finding.message.to_string())
}

fn real(path: &str) -> PathBuf {
    Path::new(path).canonicalize().unwrap_or_else(|_| real_place(Path::new(path)))
}

struct Earlier<'a> {
    finding: &'a Finding,
    severity: Severity,
    file: PathBuf,
    is_gone: bool,
    is_paired: bool,
}

impl<'a> Earlier<'a> {
    fn new(severity: Severity, finding: &'a Finding) -> Self {
        let file = real(&finding.file);
        Self { finding, severity, is_gone: !file.exists(), file, is_paired: false }
    }
}

/// Whether each of `now` has an earlier finding of its own. One that has become graver has none.
fn pair(earlier: &mut [Earlier], now: &[&Finding]) -> Vec<bool> {
    let files: Vec<_> = now.iter().map(|finding| real(&finding.file)).collect();
    let mut is_old = vec![false; now.len()];
    let rounds = LIKENESSES.map(|likeness| (likeness, false)).into_iter().chain([(MOVED, true)]);
    for (likeness, must_be_gone) in rounds {
        let mut free: FxHashMap<_, VecDeque<&mut Earlier>> = FxHashMap::default();
        for old in earlier.iter_mut().filter(|old| !old.is_paired && (old.is_gone || !must_be_gone))
        {
            if let Some(key) = likeness(old.finding, &old.file) {
                free.entry((old.finding.check.clone(), key)).or_default().push_back(old);
            }
        }
        for ((finding, file), is_old) in
            now.iter().zip(&files).zip(&mut is_old).filter(|(_, is_old)| !**is_old)
        {
            let alike =
                likeness(finding, file).and_then(|key| free.get_mut(&(finding.check.clone(), key)));
            let taken = alike.and_then(|alike| {
                alike.remove(alike.iter().position(|old| old.severity <= finding.severity)?)
            });
            if let Some(old) = taken {
                (old.is_paired, *is_old) = (true, true);
            }
        }
    }
    is_old
}
