//! `--runtime offline`.

use super::*;

fn offline(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["trigger", "--runtime", "offline"], args].concat())
}

#[test]
fn predictions_say_so_write_nothing_and_fail_a_run_only_when_asked() {
    let project = roster(json!([
        positive("extract the text and tables from these PDF files"),
        positive("book me a flight to Lisbon on Friday"),
    ]));
    let report = offline(&project, &["-f", "json"]).exits(0).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail"]));
    assert_eq!(
        (column(&report, "predicted"), column(&report, "rank")),
        (json!([true, true]), json!([1, 2]))
    );
    assert_eq!(column(&report, "winner"), json!(["pdf", null]));
    offline(&project, &[]).exits(0).says("not measurements").says("Lisbon");
    offline(&project, &["--strict"]).exits(1);
    offline(&project, &["--min-recall", "0.6"]).exits(1);
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn with_an_agent_it_predicts_from_what_that_agent_lists() {
    let project = roster(json!([positive("extract the text and tables from these PDF files")]));
    project
        .write("skills/pdf/SKILL.md", format!("\u{feff}{}", project.read("skills/pdf/SKILL.md")));
    assert_eq!(offline(&project, &["--agent", "claude", "-f", "json"]).json()["tests_passed"], 1);
    offline(&project, &["--agent", "codex"])
        .exits(0)
        .says("its description never reached the model");
}

#[test]
fn no_cases_is_exit_2_and_says_where_it_looked() {
    let project = Project::new();
    offline(&project, &[]).exits(2).says("found no skill under .");
    project.skill("pdf", "PDFs.");
    offline(&project, &[]).exits(2).says("evals/triggers.yaml").says("skillcue generate");
}

#[test]
fn the_examples_pass() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/skills");
    let report = offline(&Project::new(), &[examples, "-f", "json"]).exits(0).json();
    assert_eq!((&report["skill_name"], &report["errors"]), (&Value::Null, &json!([])));
    assert!(report["tests_passed"].as_u64() > report["tests_failed"].as_u64());
}
