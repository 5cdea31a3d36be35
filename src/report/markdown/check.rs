//! `check` as Markdown, and the reference of its rules.

use super::{escape, table};
use crate::check::{CheckReport, Finding, Rule, SkillReport, Status};
use crate::report::check::{
    asides, grading, is_shown, is_style, message, severity_title, silenced,
};
use crate::text::{Order, count};

pub fn check(report: &CheckReport, verbose: bool) -> String {
    let summary = &report.summary;
    let old = report.with_only_old_findings();
    let is_old = |skill: &SkillReport| old.contains(&*skill.skill_dir);
    let counts = [
        summary.evaluated,
        summary.passed.saturating_sub(old.len()),
        summary.warned,
        summary.failed,
        summary.hard_failures,
        summary.warnings,
    ];
    let mut out = format!(
        "# Skill check\n\n{}\n",
        table(
            ["Evaluated", "Passed", "Warned", "Failed", "Failures", "Warnings"],
            [counts.map(|n| n.to_string())]
        )
    );
    out.extend(asides(report).iter().map(|aside| escape(aside) + "\n\n"));
    let mut skills: Vec<_> = report.skills.iter().collect();
    skills.order_by_key(|skill| skill.status);
    let rows = skills.iter().map(|skill| {
        let [failures, warnings] =
            [&skill.failures, &skill.warnings].map(|list| list.len().to_string());
        [
            escape(&skill.name),
            status(skill, is_old(skill)).into(),
            failures,
            warnings,
            escape(&skill.skill_path),
        ]
    });
    out += &table(["Skill", "Status", "Failures", "Warnings", "Path"], rows);
    let others = report.other_findings.iter().filter(|finding| is_shown(finding, report, verbose));
    let others: String = others.map(item).collect();
    if !others.is_empty() {
        out += &format!("\n## Outside any skill\n\n{others}");
    }
    let silenced: String = silenced(report, verbose).map(item).collect();
    if !silenced.is_empty() {
        out += &format!("\n## Silenced\n\n{silenced}");
    }
    out.extend(skills.iter().map(|skill| section(skill, is_old(skill), report, verbose)));
    out
}

fn status(skill: &SkillReport, is_old: bool) -> &'static str {
    match skill.status {
        Status::Fail => "fail",
        Status::Warn => "warn",
        Status::Pass if is_old => "only old findings",
        Status::Pass => "pass",
    }
}

fn section(skill: &SkillReport, is_old: bool, report: &CheckReport, verbose: bool) -> String {
    let (style, shown): (Vec<_>, Vec<_>) = skill
        .findings()
        .filter(|finding| is_shown(finding, report, verbose))
        .partition(|finding| !verbose && is_style(finding));
    let mut items: String = shown.into_iter().map(item).collect();
    if !style.is_empty() {
        let mut ids: Vec<_> = style.iter().map(|finding| rule_id(finding)).collect();
        ids.dedup();
        items += &format!("- {}: {}\n", count(style.len(), "style warning"), ids.join(", "));
    }
    let none = if is_old { "No new findings.\n" } else { "No findings.\n" };
    let items = if items.is_empty() { none } else { &items };
    format!("\n## {}: {}\n\n{items}", escape(&skill.name), status(skill, is_old))
}

fn item(finding: &Finding) -> String {
    format!(
        "- **{}** {} at {}: {}\n  - help: {}\n",
        severity_title(finding.severity),
        rule_id(finding),
        escape(&finding.place()),
        escape(&message(finding)),
        escape(&finding.recommendation),
    )
}

/// A saved report may hold any id at all.
fn rule_id(finding: &Finding) -> String {
    format!("`{}`", finding.check.replace(|c: char| c == '`' || c.is_control(), ""))
}

pub fn rules(rules: &[&Rule]) -> String {
    let mut rules = rules.to_vec();
    rules.order_by_key(|rule| rule.id);
    let rows = rules.iter().map(|rule| {
        let link = format!("[`{}`](#{})", rule.id, rule.id.replace('.', ""));
        [
            link,
            rule.summary.into(),
            grading(rule).into(),
            if rule.fixes { "yes" } else { "" }.into(),
        ]
    });
    let mut out = format!(
        "# Rules\n\nThe rules of [`skillcue check`](check.md). `skillcue check --explain all -o docs/rules.md` writes this page.\n\n\
         Frontmatter harms an agent when the agent drops the skill or loses text from its description.\n\n{}",
        table(["Rule", "Finds that", "By default it", "`--fix`"], rows)
    );
    out.extend(rules.iter().map(|rule| format!("\n## {}\n{}", rule.id, rule.explanation)));
    out
}
