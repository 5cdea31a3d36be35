//! Which parts run, what the screen says, and the exit code.

use serde_json::json;

use super::{repository, suite, with_flow, with_table};
use crate::support::{FAKE_AGENT, Project, Run};

#[test]
fn parts_that_do_not_apply_are_null_and_nothing_is_written() {
    let project = repository();
    let report = project.run(&["test", "-f", "json"]).exits(0).json();
    assert_eq!((&report["kind"], &report["outcome"]), (&json!("test"), &json!("passed")));
    assert_eq!(report["check"]["summary"]["evaluated"], 3);
    assert_eq!(report["trigger"]["runtime"], "offline");
    assert_eq!([report.get("routes"), report.get("flow")], [Some(&json!(null)); 2]);
    assert_eq!(report["without_cases"], json!({"pdf-split": "skills/pdf-split"}));
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn each_part_is_the_report_of_its_own_command() {
    let project = repository();
    with_flow(&project, true);
    with_table(&project, "taxes");
    let whole = project.run(&["test", "-f", "json"]).json();
    let alone = [
        ("check", &["check"][..], "skills"),
        ("trigger", &["trigger", "--runtime", "offline"], "skills"),
        ("routes", &["routes"], "results"),
        ("flow", &["flow"], "results"),
    ];
    for (part, command, field) in alone {
        let own = project.run(&[command, &["-f", "json"]].concat()).json();
        assert!(own[field].as_array().is_some_and(|list| !list.is_empty()), "{own}");
        assert_eq!(whole[part][field], own[field], "{part}");
    }
}

#[test]
fn the_screen_has_what_is_broken_what_is_likely_wrong_and_what_to_run() {
    let project = repository();
    project
        .write("skills/notes/SKILL.md", "---\nname: notes\ndescription: Post to #general\n---\n");
    project.skill("tickets", "File support tickets. Use when a customer reports a fault.");
    suite(&project, "tickets", "work out the quarterly sales tax on my invoices", "tune a harp");
    with_flow(&project, false);
    insta::assert_snapshot!(project.run(&["test"]).exits(1));
}

#[test]
fn a_repository_with_no_suite_gets_checks_budget_and_look_alikes() {
    let project = Project::new();
    let filler = "Covers ledgers, audits, payroll and forecasts. ".repeat(15);
    for number in 0..60 {
        project.skill(&format!("books-{number}"), &format!("Use for branch {number}. {filler}"));
    }
    let run = project.run(&["test"]).exits(0);
    assert!(run.stdout.lines().count() <= 40, "{run}");
    run.says("Hard to tell apart")
        .says("name only")
        .says("Does it fire?  not tested: no skill has a suite of prompts")
        .says("skillcue listing --agent claude")
        .says("skillcue generate skills/books-0 --scaffold");
}

#[test]
fn skip_tests_runs_neither_contract_tests_nor_flows() {
    let project = repository();
    with_flow(&project, false);
    let contract = "def test_it():\n    open('ran', 'w')\n    assert False\n";
    project.write("skills/pdf-merge/tests/test_it.py", contract);
    let traces = [project.home().join("ran"), project.path("skills/pdf-merge/ran")];

    let run = project
        .run(&["test", "--skip-tests", "--profile", "pi"])
        .exits(0)
        .says("check --skip-tests");
    assert!(!run.stderr.contains("about to run") && !traces.iter().any(|file| file.exists()));
    project.run(&["test"]).exits(1).says("the workflows of 1 skill").says("the Python tests of");
    assert!(traces.iter().all(|file| file.exists()));
}

#[test]
fn an_unreadable_file_is_told_once_and_the_rest_still_runs() {
    let project = repository();
    project.write("skills/taxes/evals/triggers.json", "[{\"query\": \"a\",\n");
    let run = project.run(&["test"]).exits(2).says("Incomplete").says("2 cases");
    assert_eq!(run.to_string().matches("skills/taxes/evals/triggers.json").count(), 1, "{run}");
    project.run(&["test", "-f", "junit"]).exits(2).says("<error");
}

#[test]
fn nothing_to_test_is_an_error() {
    Project::new().run(&["test"]).exits(2).says("found no skill");
    let project = Project::new();
    project.skill("pdf", "Read PDF files. Use when asked about a PDF.");
    project.run(&["test", "--min-recall", "0.5"]).exits(2).says("no trigger case to judge");
}

#[test]
fn predictions_fail_a_run_only_when_asked() {
    let project = repository();
    suite(&project, "pdf-split", "work out the quarterly sales tax on my invoices", "tune a harp");
    project.run(&["test"]).exits(0).says("not measured");
    project.run(&["test", "--strict"]).exits(1);
    project.run(&["test", "--min-recall", "0.5"]).exits(1).says("trigger.gate");
}

#[test]
fn a_suggested_command_survives_the_shell() {
    let project = Project::new();
    project.write("my $skills/a/SKILL.md", "---\nname: a\ndescription: Use for x.\n---\n");
    project.run(&["test", "my $skills"]).says("skillcue generate 'my $skills/a' --scaffold");
}

#[test]
fn a_runtime_makes_the_trigger_part_live() {
    let project = repository();
    suite(&project, "taxes", "load:taxes", "load:pdf-merge");
    let live = |args: &[&str]| {
        let mut command = project.command(&["test", "-r", "claude", "--agent-bin", FAKE_AGENT]);
        Run::of(command.args(args).env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", "x"))
    };
    live(&["--dry-run"]).exits(0).says("4 new trials");
    assert!(!project.home().join("started").exists());
    live(&["--skill", "taxes"]).exits(0).says("measured on claude");
    live(&[]).exits(1).says("trigger.fail").says("skillcue optimize skills/pdf-merge");
}

#[test]
fn a_missing_agent_costs_only_the_trigger_part() {
    let project = repository();
    let args = ["test", "-r", "claude", "--agent-bin", "./nowhere"];
    project.run(&args).exits(3).says("Claude Code was not found").says("3 skills: ");
    project.run(&[&args[..], &["-f", "junit"]].concat()).exits(3).says("<error");
}
