//! What the formats of `check` share.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::annotation::RuleHelp;
use crate::agent::Agent;
use crate::check::{
    CheckReport, Finding, Level, Rule, Severity, Status, Summary, rule, sort_worst_first,
};
use crate::text::{Order, count, counts};

/// A rule is folded once it fails or warns in this many files.
const MANY_FILES: usize = 10;

/// The findings of one rule at one severity.
pub(super) struct Group<'a> {
    pub findings: Vec<&'a Finding>,
    pub files: usize,
}

impl<'a> Group<'a> {
    /// Worst first. Failures that harm different agents stay apart, so that a rare one is not lost.
    pub fn all(report: &'a CheckReport, verbose: bool) -> Vec<Self> {
        let mut findings: Vec<_> =
            report.findings().filter(|f| is_shown(f, report, verbose)).collect();
        sort_worst_first(&mut findings);
        let is_same_rule =
            |a: &&Finding, b: &&Finding| (a.severity, &a.check) == (b.severity, &b.check);
        let mut groups = Vec::new();
        for of_rule in findings.chunk_by_mut(is_same_rule) {
            let blocks = of_rule[0].severity == Severity::Failure;
            of_rule.order_by_key(|finding| blocks && finding.agents.is_empty());
            for findings in
                of_rule.chunk_by(|a, b| !blocks || a.agents.is_empty() == b.agents.is_empty())
            {
                let files =
                    findings.iter().map(|finding| &finding.file).collect::<FxHashSet<_>>().len();
                groups.push(Self { findings: findings.to_vec(), files });
            }
        }
        groups
    }

    pub fn first(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn is_folded(&self) -> bool {
        match self.first().severity {
            Severity::Failure => self.files >= MANY_FILES,
            Severity::Warning => self.files >= MANY_FILES || is_style(self.first()),
            Severity::Note => true,
        }
    }

    /// `3 files`, or `7 in 3 files`.
    pub fn size(&self) -> String {
        match self.findings.len() {
            findings if findings == self.files => count(findings, "file"),
            findings => format!("{findings} in {}", count(self.files, "file")),
        }
    }

    /// The message that all the findings share, or else their rule's.
    pub fn gist(&self) -> &'a str {
        let first = self.first();
        rule(&first.check).filter(|_| self.differs()).map_or(&first.message, |rule| rule.summary)
    }

    /// `95 in Claude Code, 153 in Codex`, where the gist does not say whom the findings affect.
    pub fn agents(&self) -> Option<String> {
        let first = self.first();
        let is_uniform = self.findings.iter().all(|finding| finding.agents == first.agents);
        let shares = Agent::ALL.into_iter().filter_map(|agent| {
            match self.findings.iter().filter(|finding| finding.agents.contains(&agent)).count() {
                0 => None,
                _ if is_uniform => Some(agent.title().to_owned()),
                affected => Some(format!("{affected} in {}", agent.title())),
            }
        });
        let shares: Vec<_> = shares.collect();
        (!shares.is_empty() && self.differs()).then(|| shares.join(", "))
    }

    fn differs(&self) -> bool {
        self.findings.iter().any(|finding| finding.message != self.first().message)
    }
}

/// Notes are left out unless they are asked for, as `--agent` does for those about that agent.
pub(super) fn is_shown(finding: &Finding, report: &CheckReport, verbose: bool) -> bool {
    let is_of_named = || finding.agents.iter().any(|agent| report.scope.agents.contains(agent));
    verbose || finding.severity != Severity::Note || finding.is_always_shown() || is_of_named()
}

pub(super) const NO_MALWARE_SCAN: &str =
    "This is not a malware scan: read a stranger's skill before you install it.";

/// Those that a report lists, and does not only count.
pub(super) fn silenced(report: &CheckReport, verbose: bool) -> impl Iterator<Item = &Finding> {
    report.silenced.iter().filter(move |finding| verbose || finding.is_always_shown())
}

/// What the totals leave out, a sentence each.
pub(super) fn asides(report: &CheckReport) -> Vec<String> {
    let silenced = (report.summary.silenced > 0).then(|| {
        format!(
            "The repository silences {}; --verbose shows all.",
            count(report.summary.silenced, "finding")
        )
    });
    let is_suspect = report.findings().chain(&report.silenced).any(Finding::is_always_shown);
    let compared = report.baseline.iter().map(|found| {
        format!(
            "Since {}: {}, {} old and {} fixed.",
            found.source,
            count(found.new, "new finding"),
            found.old,
            found.fixed
        )
    });
    compared.chain(silenced).chain(is_suspect.then(|| NO_MALWARE_SCAN.into())).collect()
}

/// A finding's message, marked if it is silenced.
pub(super) fn message(finding: &Finding) -> Cow<'_, str> {
    match finding.silenced_by {
        Some(_) => format!("{} (silenced by the repository)", finding.message).into(),
        None => Cow::Borrowed(&finding.message),
    }
}

/// A matter of style that a profile or the settings have made a warning.
pub(super) fn is_style(finding: &Finding) -> bool {
    finding.severity == Severity::Warning
        && rule(&finding.check).is_some_and(|rule| rule.level == Level::Style)
}

pub(super) fn severity_title(severity: Severity) -> &'static str {
    match severity {
        Severity::Failure => "failure",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// How a rule is graded by default, to follow "It".
pub(super) fn grading(rule: &Rule) -> &'static str {
    match rule.level {
        Level::Failure => "fails",
        Level::Specification => "fails; with `--agent`, only if it harms that agent",
        Level::Portability => "fails if it harms all agents or one named by `--agent`",
        Level::Warning => "warns",
        Level::IfNamed => "is a note, and warns if `--agent` names an agent that it affects",
        Level::Style => "is a note on style",
        Level::Note => "is a note",
    }
}

pub(super) fn rule_help(finding: &Finding) -> RuleHelp<'_> {
    let (summary, help) = rule(&finding.check)
        .map_or((&*finding.check, ""), |rule| (rule.summary, rule.explanation.trim()));
    RuleHelp { id: &finding.check, summary, help }
}

/// Such as `1 failure and 2 warnings`. `None` if there are neither.
pub(super) fn findings(summary: &Summary) -> Option<String> {
    counts(&[(summary.hard_failures, "failure"), (summary.warnings, "warning")])
}

/// How many skills failed in each way, with words to follow the number, as in `1 does not load`.
pub(super) fn failed_skills(report: &CheckReport) -> Vec<(usize, String)> {
    const AGENTS_NAMED: usize = 2;
    let mut failed: BTreeMap<[String; 2], usize> = BTreeMap::new();
    for skill in report.skills.iter().filter(|skill| skill.status == Status::Fail) {
        let words = match skill.dropped_by.as_deref() {
            None => ["failed", "failed"].map(String::from),
            Some([]) => ["loads but has a failure", "load but have failures"].map(String::from),
            Some(agents) => {
                let titles = Vec::from_iter(agents.iter().map(|agent| agent.title()));
                let place = match titles.len() {
                    all if all == Agent::ALL.len() => String::new(),
                    ..=AGENTS_NAMED => format!(" in {}", titles.join(" or ")),
                    _ => " in some agents".into(),
                };
                ["does", "do"].map(|verb| format!("{verb} not load{place}"))
            }
        };
        *failed.entry(words).or_default() += 1;
    }
    let share =
        |([one, many], skills): ([String; 2], usize)| (skills, if skills > 1 { many } else { one });
    failed.into_iter().map(share).collect()
}

/// How many skills passed, and how many more did so only because all their findings are old.
pub(super) fn passed_and_old(report: &CheckReport) -> (usize, usize) {
    let old = report.with_only_old_findings().len();
    (report.summary.passed.saturating_sub(old), old)
}

/// The words that follow a number of such skills.
pub(super) fn only_old(skills: usize) -> &'static str {
    if skills == 1 { "has only old findings" } else { "have only old findings" }
}

/// Such as `6 skills: 3 passed, 1 does not load in pi, 2 load but have failures`.
pub(super) fn loading(report: &CheckReport) -> String {
    let Summary { evaluated, warned, .. } = report.summary;
    let (passed, old) = passed_and_old(report);
    let mut shares =
        Vec::from_iter((passed > 0 || evaluated == 0).then(|| format!("{passed} passed")));
    shares.extend(failed_skills(report).iter().map(|(skills, words)| format!("{skills} {words}")));
    shares.extend((warned > 0).then(|| format!("{warned} with warnings")));
    shares.extend((old > 0).then(|| format!("{old} {}", only_old(old))));
    format!("{}: {}", count(evaluated, "skill"), shares.join(", "))
}
