//! Repeated trials, gates, guards and caps.

use super::*;

const NO_GUARDS: [&str; 4] = ["--min-prompts", "1", "--min-distance", "0"];

#[test]
fn a_fixed_count_goes_by_the_majority() {
    let project = roster(["cycle:pdf,pdf,pdf,-", "cycle:pdf,-"].map(positive).into());
    let report = fake(&project, &["--trials", "4", "-j", "1"]).exits(0).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "inconclusive"]));
    assert_eq!(report["skills"][0]["recall"]["value"], 0.625);
    fake(&project, &["--trials", "4", "--strict"]).exits(1);
}

#[test]
fn auto_goes_on_only_while_a_case_is_undecided() {
    let project = roster(
        ["load:pdf", "never", "cycle:pdf,-,pdf,pdf,pdf", "cycle:pdf,-"].map(positive).into(),
    );
    let report = fake(&project, &["--trials", "auto", "-j", "1"])
        .exits(1)
        .says("12 to 36 new trials")
        .json();
    assert_eq!(column(&report, "trials"), json!([3, 3, 5, 9]));
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail", "pass", "inconclusive"]));
    // Four of five, less the bias of having stopped on a run of luck.
    assert!((report["results"][2]["rate"]["value"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-9);
}

#[test]
fn repeats_of_a_prompt_do_not_narrow_the_interval() {
    let recall = |prompts: &[&str], trials| {
        let project = roster(prompts.iter().map(|prompt| positive(prompt)).collect());
        fake(&project, &["--trials", trials]).exits(0).json()["skills"][0]["recall"].clone()
    };
    assert_eq!(recall(&["load:pdf"], "1"), recall(&["load:pdf", "load:pdf"], "5"));
}

#[test]
fn gates_replace_single_verdicts() {
    let project = roster(json!([positive("load:pdf"), positive("a miss"), negative("quiet")]));
    let gated = |gates: &[&str]| fake(&project, &[&NO_GUARDS, gates].concat());
    gated(&["--min-recall", "0.5", "--max-false-positive", "0", "--min-precision", "1"]).exits(0);
    gated(&["--min-recall", "0.51"]).exits(1).says("recall is 50.0%, and must be at least 51.0%");
    gated(&["--min-recall", "0.5", "--confident"]).exits(1);
    gated(&["--max-false-positive", "1", "-t", "implicit"])
        .exits(1)
        .says("no case from which to work out its false-positive rate");
    gated(&["--min-recall", "80"]).exits(2).says("from 0 to 1");
    project.write("skillcue.toml", "[trigger]\nmin_recall = 0.5\n");
    gated(&[]).exits(0);
}

#[test]
fn guards_refuse_together_and_otherwise_say_nothing() {
    let prompts = ["fix the failing test in parser.rs", "fix the failing test in lexer.rs"];
    let project = roster(json!([positive(prompts[0]), positive(prompts[1]), negative("add docs")]));
    insta::assert_snapshot!(fake(&project, &["--min-recall", "0.5", "--model", "haiku"]));
    let named = fake(&project, &["--min-distance", "0.3"]).exits(2);
    assert!(!named.stderr.contains("too few"), "{named}");
    assert_eq!(started(&project), 0);
    let run = fake(&project, &["--model", "haiku"]).exits(1);
    assert_eq!(run.stderr.lines().count(), 1, "only the plan is told: {run}");
}

#[test]
fn the_model_that_the_agent_reports_is_held_to_the_floor() {
    let project = roster(json!([positive("load:pdf"), positive("load:pdf too")]));
    for _ in ["measured", "stored"] {
        let mut command = fake_command(&project, &["--min-model", "sonnet", "-j", "1"]);
        Run::of(command.env("FAKE_MODEL", "claude-haiku-9"))
            .exits(2)
            .says("claude-haiku-9 is weaker than sonnet");
    }
    assert_eq!(started(&project), 1);
}

#[test]
fn caps_are_hard_and_leave_what_was_measured() {
    let project = roster((0..60).map(|n| negative(&format!("first:crash {n}"))).collect());
    fake(&project, &["--max-runs", "5"]).exits(3).says("stopped at --max-runs 5");
    assert_eq!(started(&project), 5);

    let project = roster((0..9).map(|n| negative(&format!("prompt {n}"))).collect());
    let report = fake(&project, &["--max-tokens", "200", "-j", "1"]).exits(3).json();
    assert_eq!(
        (&report["tests_passed"], &report["usage"]["input_tokens"]),
        (&json!(2), &json!(200))
    );
    fake(&project, &["--max-runs", "7"]).exits(0);
}

#[test]
fn only_inconclusive_pays_for_no_sure_prediction() {
    let project = roster(json!([
        positive("extract the text and tables from this PDF file load:pdf"),
        negative("book me a flight to Lisbon"),
        positive("これを読んで load:pdf"),
    ]));
    let offline = project.run(&["trigger", "-r", "offline", "-f", "json"]).json();
    let unsure = offline["tests_inconclusive"].as_u64().unwrap() as usize;
    assert!((1..3).contains(&unsure), "{offline:#}");
    let report = fake(&project, &["--only-unsure"])
        .exits(0)
        .says("real failures are often among them")
        .json();
    assert_eq!(started(&project), unsure);
    let sure: Value = column(&offline, "verdict")
        .as_array()
        .unwrap()
        .iter()
        .map(|verdict| verdict != "inconclusive")
        .collect();
    assert_eq!(column(&report, "predicted"), sure);
    assert_eq!(report["predictor_agreement"]["cases"], unsure);
}
