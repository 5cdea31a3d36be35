//! `skillcue check`.

mod body;
mod bundled;
#[cfg(unix)]
mod contract;
mod expansion;
mod fields;
mod fix;
mod frontmatter;
mod inputs;
mod output;
mod roster;
mod silence;
mod stranger;

use serde_json::Value;

use crate::support::Project;

const DESCRIPTION: &str = "Reconciles invoices against a bank ledger and lists unmatched payments. \
                           Use when closing monthly accounts.";
const BODY: &str = "## When to use\n\nAt the end of a month.\n\n## Workflow\n\nMatch each payment to \
                    an invoice.\n\n## Verification\n\nThe totals agree.\n\n## Safety\n\nChange no entry.\n";
const FIXTURE: &str = r#"{"skill": "ledger",
  "should_trigger": ["match this invoice", "reconcile March", "find unmatched payments"],
  "should_not_trigger": ["fix my wifi", "write a poem", "resize a photo"]}"#;

/// A project with one skill, `ledger`, that has no finding until `more` is added to its body.
fn ledger(more: &str) -> Project {
    ledger_with(&format!("name: ledger\ndescription: {DESCRIPTION}"), more)
}

fn ledger_with(yaml: &str, more: &str) -> Project {
    let project = Project::new();
    project.write("ledger/SKILL.md", format!("---\n{yaml}\n---\n{BODY}\n{more}\n"));
    project.write("ledger/tests/routing.json", FIXTURE);
    project
}

/// The JSON report, whose failures must agree with the exit code.
#[track_caller]
fn check(project: &Project, args: &[&str]) -> Value {
    let run = project.run(&[&["check", "--format", "json"], args].concat());
    let report = run.json();
    run.exits(i32::from(report["summary"]["hard_failures"] != 0));
    report
}

/// The `failures`, `warnings` or `notes` of all skills.
fn findings<'a>(report: &'a Value, list: &str) -> Vec<&'a Value> {
    report["skills"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|skill| skill[list].as_array().unwrap())
        .collect()
}

fn texts<'a>(report: &'a Value, list: &str, field: &str) -> Vec<&'a str> {
    findings(report, list).into_iter().map(|finding| finding[field].as_str().unwrap()).collect()
}

fn ids<'a>(report: &'a Value, list: &str) -> Vec<&'a str> {
    texts(report, list, "check")
}

/// The rules that block or warn.
#[track_caller]
fn faults(project: &Project, args: &[&str]) -> Vec<String> {
    let report = check(project, args);
    ["failures", "warnings"].iter().flat_map(|list| ids(&report, list)).map(Into::into).collect()
}

/// `ledger` with more lines in its frontmatter.
fn ledger_and(fields: &str, more: &str) -> Project {
    ledger_with(&format!("name: ledger\ndescription: {DESCRIPTION}\n{fields}"), more)
}

const PLUGIN: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
const NONE: [&str; 0] = [];

/// A plugin whose one skill, `skills/ledger`, has this body.
fn plugin(body: &str) -> Project {
    let project = Project::new();
    let text = format!("---\nname: ledger\ndescription: {DESCRIPTION}\n---\n{body}\n");
    project.write(PLUGIN.0, PLUGIN.1).write("skills/ledger/SKILL.md", text);
    project
}

#[test]
fn a_sound_skill_passes_even_when_strict_and_nothing_is_written() {
    let project = ledger("");
    let run = project.run(&["check", "--strict"]).exits(0);
    assert_eq!(run.stdout, "Checked 1 skill: 1 passed\n");
    assert_eq!(run.stderr, "");
    assert!(!project.path(".skillcue").exists());
}
