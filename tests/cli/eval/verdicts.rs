//! The verdict, the number of runs, and what is spent on them.

use serde_json::{Value, json};

use super::{HELPED, eval, ledger, started, three_cases};
use crate::support::Run;

fn outline(report: &Value) -> Value {
    let skill = &report["skills"][0];
    json!([skill["verdict"], skill["runs"], skill["lift"]["value"]])
}

#[test]
fn runs_are_added_only_while_the_verdict_is_open() {
    let harmed = HELPED.replace("-n", "-z");
    let noisy =
        r#"if [ $((nth % 2)) = 0 ]; then say 'Total 40, net of refunds'; else say 'Total 70'; fi"#;
    for (work, code, expected) in [
        (HELPED, 0, json!(["helps", 2, 0.75])),
        (&harmed, 1, json!(["hurts", 2, -0.75])),
        ("say 'Total 40'", 0, json!(["no_difference", 3, 0.0])),
        (noisy, 0, json!(["inconclusive", 4, 0.0])),
    ] {
        let project = ledger(three_cases());
        let run = || {
            eval(&project, work, &["--max-trials", "4", "-j", "1", "-f", "json"]).exits(code).json()
        };
        let report = run();
        assert_eq!(outline(&report), expected);
        let paid = 6 * expected[1].as_u64().unwrap() as usize;
        assert_eq!(started(&project).len(), paid);
        // Stored runs lead to the same verdict by the same steps, so asking again cannot fish for another.
        assert_eq!((&run()["skills"], started(&project).len()), (&report["skills"], paid));
    }
}

#[test]
fn gates_fail_a_run_and_a_saved_report() {
    let project = ledger(three_cases());
    eval(&project, HELPED, &["--min-score", "1", "--min-lift", "0.75", "-o", "run.json"]).exits(0);
    eval(&project, HELPED, &["--min-lift", "0.8"])
        .exits(1)
        .says("its lift of 0.750 is below --min-lift 0.8")
        .says("Failed: ledger on claude (sonnet) helps: +75 points");
    project.run(&["report", "run.json"]).exits(0).says("helps");
    project.run(&["report", "run.json", "--min-lift", "0.8"]).exits(1);
    eval(&project, "say Total", &["--no-cache", "--trials", "1", "--min-score", "0.6"])
        .exits(1)
        .says("its score of 0.500");
}

#[test]
fn a_dry_run_prices_the_plan_and_a_cap_stops_a_run_that_can_be_resumed() {
    let project = ledger(three_cases());
    let plan =
        eval(&project, HELPED, &["--dry-run", "-f", "json"]).exits(0).json()["plans"][0].clone();
    assert_eq!(json!([plan["trials_new"], plan["trials_new_at_most"]]), json!([12, 36]));
    assert!(
        plan["cost_usd"]["low"].as_f64() > Some(0.0)
            && plan["cost_usd"]["high"].as_f64() > plan["cost_usd"]["low"].as_f64()
    );
    eval(&project, HELPED, &["--max-trials", "9"]).exits(2).says("need a confirmation");
    eval(&project, HELPED, &["--max-cost", "0.001"]).exits(3).says("stopped at --max-cost");
    assert!(started(&project).is_empty());

    let report = eval(&project, HELPED, &["--max-runs", "5", "-f", "json"])
        .exits(3)
        .says("stopped at --max-runs 5")
        .json();
    assert_eq!(report["skills"][0]["verdict"], "error");
    eval(&project, HELPED, &[]).exits(0).says("7 trials run, 5 reused");
}

#[test]
fn a_case_that_a_cap_kept_from_running_is_no_error_and_no_failure() {
    let project = ledger(three_cases());
    let flags = ["--trials", "1", "-j", "1", "--no-cache", "-f", "json"];
    eval(&project, HELPED, &flags).exits(0);
    // Only the first case is reached, and this time it fails.
    let report =
        eval(&project, "say Total", &[&flags[..], &["--max-runs", "2"]].concat()).exits(3).json();
    let unreached = &report["results"][2]["with"];
    assert_eq!(
        json!([unreached["runs"], unreached["errors"], unreached["details"]]),
        json!([0, 0, []])
    );
    project.run(&["show"]).says("1 of 3 cases did not pass");
    eval(&project, HELPED, &["--failed", "--trials", "1", "-j", "1"]).exits(0);
    assert_eq!(started(&project)[8..], ["/ledger total statement 1", "total statement 1"]);
}

#[test]
fn the_command_that_show_gives_runs_the_failed_case_in_the_same_way() {
    let project = ledger(three_cases());
    let work = r#"case $prompt in *2) say Total ;; *) say 'Total 40, net of refunds' ;; esac"#;
    let flags = "skills/ledger --against none --load natural --model haiku --trials 1 --allow-host example.com --state-dir state --judge claude:opus";
    eval(&project, work, &Vec::from_iter(flags.split(' '))).exits(0).says("scores 83%");
    let shown = project.run(&["show", "2", "--state-dir", "state", "-f", "json"]).json();
    let rerun = shown["cases"][0]["rerun"].as_str().unwrap();
    assert!(flags.split(" --").all(|flag| rerun.contains(flag)), "{rerun}");
    let mut again = project.command(&[]);
    again.args(&shlex::split(rerun).unwrap()[1..]);
    again
        .env("FAKE_WORK", work)
        .env("FAKE_DIR", project.home())
        .env("ANTHROPIC_API_KEY", "sk-dummy-key-1234");
    Run::of(&mut again).exits(0);
    assert_eq!(started(&project)[3..], ["total statement 2"]);
}

#[test]
fn shards_get_their_verdict_when_they_are_joined() {
    let project = ledger(three_cases());
    for shard in ["1", "2"] {
        eval(
            &project,
            HELPED,
            &[
                "--shard",
                &format!("{shard}/2"),
                "--min-lift",
                "0.9",
                "-o",
                &format!("{shard}.json"),
            ],
        )
        .exits(0);
    }
    assert_eq!(started(&project).len(), 18);
    project.run(&["report", "1.json"]).exits(2).says("missing shard 2/2");
    let joined = project.run(&["report", "2.json", "1.json", "-f", "json"]).exits(1).json();
    let whole =
        eval(&project, HELPED, &["--trials", "3", "--min-lift", "0.9", "-f", "json"]).json();
    assert_eq!(
        (outline(&joined), &joined["skills"]),
        (json!(["helps", 3, 0.75]), &whole["skills"])
    );
    assert_eq!(joined["results"], whole["results"]);
}

#[test]
fn several_models_are_compared_and_failed_cases_can_be_shown_and_run_again() {
    let project = ledger(three_cases());
    let work = r#"case "$* $prompt" in *haiku*2) say 'Total 40' ;; *) say 'Total 40, net of refunds' ;; esac"#;
    let report = eval(&project, work, &["--model", "sonnet,haiku", "--trials", "1", "-f", "json"])
        .exits(0)
        .json();
    let skills: Vec<_> = report["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["model"], it["with"]]))
        .collect();
    assert_eq!(skills, [json!(["sonnet", 1.0]), json!(["haiku", 2.75 / 3.0])]);
    project
        .run(&["show", "2"])
        .exits(0)
        .says("not met: contains 'refunds'")
        .says("without it, score 75");
    eval(&project, work, &["--failed", "--trials", "1", "-j", "1"]).exits(0);
    assert_eq!(started(&project)[12..], ["/ledger total statement 2", "total statement 2"]);
    eval(&project, work, &["--failed"]).exits(0).says("nothing was run");
}
