//! Suites, and the skills set against each other.

use serde_json::json;

use super::{DESCRIPTION, FIXTURE, check, ids, ledger, texts};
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
fn a_thin_or_ill_matched_suite_is_noted() {
    let project = ledger("");
    project.write(
        "ledger/tests/routing.json",
        r#"{"should_trigger": ["one invoice", "water the plants"],
            "should_not_trigger": ["design a bank ledger invoice", "one invoice", "b"]}"#,
    );
    let expected = [
        "routing.fixture.coverage",
        "routing.fixture.weak_trigger_overlap",
        "routing.fixture.possible_false_positive",
    ];
    let report = check(&project, &[]);
    assert_eq!(ids(&report, "warnings"), ["suite.conflict"]);
    assert_eq!(ids(&report, "notes"), expected);

    std::fs::remove_dir_all(project.path("ledger/tests")).unwrap();
    assert_eq!(ids(&check(&project, &[]), "notes"), ["tests.missing"]);
}

#[test]
fn a_synonym_is_a_shared_word_except_under_the_pi_profile() {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files.");
    project.write("skills/pdf/evals/triggers.yaml", "should_trigger: [combine the documents]\n");
    let is_found = |profile: &[&str]| {
        let rule = ["check", "-v", "--rule", "routing.fixture.weak_trigger_overlap"];
        project.run(&[&rule, profile].concat()).stdout.contains("shares no keyword")
    };
    assert!(!is_found(&[]) && is_found(&["--profile", "pi"]));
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

fn crowded(words: usize) -> Project {
    let project = Project::new();
    for number in 0..30 {
        project.skill(&format!("s{number}"), &format!("w{number}x ").repeat(words));
    }
    project
}

#[test]
fn a_listing_over_budget_is_one_finding() {
    let project = crowded(200);
    let report = check(&project, &["--agent", "codex", "--agent-version", "0.169.0"]);
    assert_eq!(
        (&report["summary"]["warnings"], &report["summary"]["passed"]),
        (&json!(1), &json!(30))
    );
    let message = report["other_findings"][0]["message"].as_str().unwrap();
    assert!(message.contains("Codex cuts 30 descriptions"), "{message}");
    assert_eq!(check(&project, &["--agent", "pi"])["summary"]["warnings"], 0);

    let args = ["--rule", "roster.listing_budget", "--agent", "codex", "--profile", "pi"];
    let report = check(&project, &[&args[..], &["--agent-version", "0.169.0"]].concat());
    assert_eq!(
        (&report["summary"]["warnings"], &report["summary"]["warned"]),
        (&json!(30), &json!(30))
    );
    assert!(texts(&report, "warnings", "message")[0].contains("Codex cuts this description to"));
}

#[test]
fn the_budget_is_that_of_the_named_model_and_comes_first_in_test() {
    let project = crowded(80);
    assert_eq!(check(&project, &["--agent", "claude"])["summary"]["warnings"], 0);
    for args in [
        &["--agent", "claude", "--model", "claude-sonnet-4-5"][..],
        &["--model", "claude-haiku-4-5"],
    ] {
        assert_eq!(check(&project, args)["other_findings"][0]["agents"], json!(["claude"]));
    }
    let run = project.run(&["test", "--agent", "claude", "--model", "claude-sonnet-4-5"]).exits(0);
    assert!(
        run.stdout.starts_with("When the skills are installed together\n  roster.listing_budget"),
        "{}",
        run.stdout
    );
    assert!(!run.stdout.contains("Codex"), "{}", run.stdout);
    run.says("Next\n  skillcue listing --agent claude --model claude-sonnet-4-5");
}

#[test]
fn a_fixture_that_is_not_strict_json_is_read_and_warns() {
    for loose in [FIXTURE.replace("]}", "],}"), FIXTURE.replace('"', "'")] {
        let project = ledger("");
        project.write("ledger/tests/routing.json", loose);
        let report = check(&project, &[]);
        assert_eq!(ids(&report, "warnings"), ["routing.fixture.parse"]);
        assert!(texts(&report, "warnings", "message")[0].ends_with("other tools will refuse it"));
        assert_eq!(
            project.run(&["test", "-f", "json"]).json()["trigger"]["results"]
                .as_array()
                .unwrap()
                .len(),
            6
        );
        assert_eq!(
            ids(&check(&project, &["--profile", "pi"]), "failures"),
            ["routing.fixture.parse"]
        );
    }
}
