//! `--baseline`.

use super::*;

/// Four positives that fire only while the agent is told so from outside, and one steady negative.
fn with_baseline(trials: &str) -> Project {
    let project = roster(json!([
        positive("a"),
        positive("b"),
        positive("c"),
        positive("d"),
        negative("load:pdf")
    ]));
    let mut command = fake_command(&project, &["--trials", trials, "-o", "base.json"]);
    Run::of(command.env("FAKE_WORDS", "load:pdf")).exits(1);
    project
}

#[test]
fn a_case_that_always_failed_is_no_regression() {
    let report = fake(&with_baseline("1"), &["--baseline", "base.json"]).exits(0).json();
    assert_eq!(
        (&report["baseline"]["cases_compared"], &report["baseline"]["cases"]),
        (&json!(5), &json!([]))
    );
}

#[test]
fn flipped_cases_get_further_trials_and_a_real_fall_fails() {
    for (trials, steady) in [("1", 1), ("auto", 3)] {
        let project = with_baseline(trials);
        let mut command =
            fake_command(&project, &["--baseline", "base.json", "--trials", trials, "--yes"]);
        let report = Run::of(command.env("FAKE_VERSION", "2.0.0"))
            .exits(1)
            .says("it was 1.0.0 and is now 2.0.0")
            .json();
        assert_eq!(column(&report, "trials"), json!([9, 9, 9, 9, steady]));
        assert_eq!(report["baseline"]["skills"][0]["direction"], "worse");
    }
}

#[test]
fn a_flip_that_further_trials_undo_is_noise() {
    let project = roster(json!([positive("cycle:pdf,-,pdf,pdf")]));
    fake(&project, &["-o", "base.json"]).exits(0);
    let report =
        fake(&project, &["--baseline", "base.json", "--no-cache", "-j", "1"]).exits(0).json();
    assert_eq!(
        (column(&report, "trials"), column(&report, "verdict")),
        (json!([3]), json!(["pass"]))
    );
}

#[test]
fn offline_an_edit_that_takes_a_rivals_prompts_fails() {
    let project = Project::new();
    let splitting = "Split a PDF into separate pages or chapters, or extract a page range.";
    project
        .skill("pdf-split", splitting)
        .skill("dinner", "Plan weekly meals and write a grocery list.");
    suite(&project, "pdf-split", json!([positive("extract a page range into separate chapters")]));
    let offline = |args: &[&str]| project.run(&[&["trigger", "-r", "offline"], args].concat());
    offline(&["-o", "base.json"]).exits(0);
    offline(&["--baseline", "base.json"]).exits(0).says("no regression");
    project.skill("pdf-split", "Bake sourdough bread.").skill("dinner", splitting);
    offline(&["--baseline", "base.json"])
        .exits(1)
        .says("dinner now fits 1 prompt better than pdf-split");
}

#[test]
fn cases_that_the_baseline_lacks_are_not_called_unchanged() {
    let project = with_baseline("1");
    suite(&project, "pdf", json!([positive("new"), positive("newer")]));
    let run = fake(&project, &["--baseline", "base.json", "-f", "console"])
        .exits(0)
        .says("the baseline has no result for 2 cases");
    assert!(!run.stdout.contains("no regression"), "{run}");
}

#[test]
fn a_baseline_that_cannot_be_compared_is_refused() {
    let project = with_baseline("1");
    project
        .run(&["trigger", "-r", "offline", "--baseline", "base.json"])
        .exits(2)
        .says("another runtime");
    project.write("other.json", "{}").write("torn.json", "{\"kind\":");
    fake(&project, &["--baseline", "other.json"])
        .exits(2)
        .says("other.json: holds no trigger report");
    fake(&project, &["--baseline", "torn.json"]).exits(2).says("torn.json:1:8");
}
