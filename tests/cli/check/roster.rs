//! Suites, and the skills set against each other.

use super::{DESCRIPTION, check, findings, ids, ledger, texts};
use crate::support::Project;

#[test]
fn a_malformed_fixture_or_suite_blocks() {
    for (file, text, rule) in [
        ("tests/routing.json", "{\"should_trigger\": [", "routing.fixture.parse"),
        ("tests/routing.json", "[]", "routing.fixture.schema"),
        (
            "tests/routing/more.json",
            r#"{"should_trigger": [1], "should_not_trigger": 2}"#,
            "routing.fixture.should_trigger",
        ),
        (
            "tests/fixtures/my-routing.json",
            r#"{"should_trigger": ["a"]}"#,
            "routing.fixture.should_not_trigger",
        ),
        (
            "evals/triggers.yaml",
            "test_cases:\n  - {prompt: a, expected: perhaps}",
            "suite.malformed",
        ),
    ] {
        let project = ledger("");
        project.write(&format!("ledger/{file}"), text);
        let report = check(&project, &["--skip-tests"]);
        assert_eq!(ids(&report, "failures"), [rule]);
        assert_eq!(texts(&report, "failures", "file"), [format!("ledger/{file}")]);
    }
}

#[test]
fn a_thin_or_ill_matched_suite_warns() {
    let project = ledger("");
    project.write(
        "ledger/tests/routing.json",
        r#"{"should_trigger": ["one invoice", "water the plants"],
            "should_not_trigger": ["design a bank ledger invoice", "one invoice", "b"]}"#,
    );
    let expected = [
        "suite.conflict",
        "routing.fixture.coverage",
        "routing.fixture.weak_trigger_overlap",
        "routing.fixture.possible_false_positive",
    ];
    assert_eq!(ids(&check(&project, &[]), "warnings"), expected);

    std::fs::remove_dir_all(project.path("ledger/tests")).unwrap();
    assert_eq!(ids(&check(&project, &[]), "warnings"), ["tests.missing"]);
}

#[test]
fn rivals_count_but_are_not_checked() {
    let project = Project::new();
    project
        .skill("a", DESCRIPTION)
        .skill("b", DESCRIPTION)
        .skill("c", &DESCRIPTION.replace("monthly", "the monthly"));
    project.write("skills/other/SKILL.md", "---\nname: c\ndescription: Draws cats #1\n---\n");
    let report = check(&project, &["skills/a", "--rule", "roster,frontmatter"]);
    assert_eq!(
        texts(&report, "warnings", "message"),
        ["the description is identical to that of `b`"]
    );
    let report = check(&project, &["skills/c", "--rule", "roster"]);
    assert_eq!(ids(&report, "warnings"), ["roster.duplicate_name", "roster.similar_description"]);
    assert_eq!(
        check(&project, &["skills/c", "--rule", "roster", "--isolated"])["summary"]["warnings"],
        0
    );
}

#[test]
fn a_listing_over_budget_warns_the_skills_that_suffer() {
    let project = Project::new();
    for number in 0..30 {
        project.skill(&format!("s{number}"), &format!("w{number}x ").repeat(200));
    }
    let report = check(&project, &["--rule", "roster.listing_budget", "--agent", "codex"]);
    assert_eq!(report["summary"]["warned"], 30);
    let finding = findings(&report, "warnings")[0];
    assert!(
        finding["message"].as_str().unwrap().contains("Codex cuts this description to"),
        "{finding}"
    );
    assert_eq!(
        check(&project, &["--rule", "roster.listing_budget", "--agent", "pi"])["summary"]["warned"],
        0
    );
}
