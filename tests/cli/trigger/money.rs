//! Prices, plans and `--max-cost`. A finished trial of the fake agent reports $0.01.

use super::*;

fn ten_negatives() -> Project {
    roster((0..10).map(|number| negative(&format!("case {number}"))).collect())
}

fn plan(project: &Project, args: &[&str]) -> Value {
    fake(project, &[args, &["--dry-run"]].concat()).exits(0).json()["plans"][0].take()
}

fn dollars(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no amount"))
}

#[test]
fn a_plan_is_priced_by_the_model_the_roster_and_the_trials_that_are_not_stored() {
    let project = ten_negatives();
    let high = |args: &[&str]| dollars(&plan(&project, args)["cost_usd"]["high"]);
    let (sonnet, low) = (high(&[]), dollars(&plan(&project, &[])["cost_usd"]["low"]));
    assert!(0.02 < low && low < sonnet && sonnet < 0.6, "{low} to {sonnet}");
    assert!((high(&["-m", "opus"]) / sonnet - 2.0).abs() < 1e-9);
    // Later trials read from the cache, so they cost less than the first, and repeats less still.
    assert!(sonnet < low * 4.5, "{low} to {sonnet}");
    assert!((2.0..2.7).contains(&(high(&["--trials", "3"]) / sonnet)));
    assert!(dollars(&plan(&project, &["--trials", "3"])["cost_usd"]["low"]) < low * 2.0);
    fake(&project, &["--max-runs", "5"])
        .exits(3)
        .says("10 new trials, 0 already stored, about $0.");
    let half = high(&[]);
    assert!((0.5..0.6).contains(&(half / sonnet)), "{half} of {sonnet}");
    for number in 0..20 {
        project.skill(&format!("long-{number}"), &"A long description. ".repeat(50));
    }
    assert!(high(&[]) > sonnet * 1.3);
}

#[test]
fn with_no_price_a_plan_shows_tokens_and_a_cap_in_dollars_is_refused() {
    let project = ten_negatives();
    assert_eq!(plan(&project, &["-m", "local"])["cost_usd"], Value::Null);
    fake(&project, &["-m", "local", "--dry-run", "-f", "console"])
        .says("tokens (no price is known");
    fake(&project, &["-m", "local", "--max-cost", "1"]).exits(2).says("no price for local");
    for bad in [["--price", "3"], ["--max-cost", "NaN"], ["--price", "1,-1"]] {
        fake(&project, &bad).exits(2).says("expected");
    }
    assert_eq!(started(&project), 0);
    let report =
        fake(&project, &["-m", "local", "--max-cost", "1", "--price", "1,10"]).exits(0).json();
    assert!((dollars(&report["usage"]["cost_usd"]) - 10.0 * 300.0 / 1e6).abs() < 1e-9);
}

#[test]
fn a_cap_runs_what_fits_and_the_next_run_pays_only_for_the_rest() {
    let project = ten_negatives();
    let run = fake(&project, &["--max-cost", "0.08", "-j", "8"]).exits(3);
    let usage = run.says("stopped at --max-cost 0.08").json()["usage"].take();
    let ran = started(&project);
    assert!((4..8).contains(&ran) && usage["trials_run"] == ran, "{usage}");
    assert!((dollars(&usage["cost_usd"]) - 0.01 * ran as f64).abs() < 1e-9);
    fake(&project, &["--max-cost", "0"]).exits(3).says("raise --max-cost");
    fake(&project, &["--max-cost", "$5", "--trials", "6"]).exits(0);
    assert_eq!(started(&project), 60);
}

#[test]
fn a_run_says_so_when_a_trial_far_dearer_than_its_quote_passes_the_cap() {
    let project = roster(json!([negative("one")]));
    fake(&project, &["-m", "haiku", "--max-cost", "0.005"])
        .exits(0)
        .says("$0.010 is spent, which is over --max-cost 0.005");
    let within = fake(&project, &["-m", "haiku", "--max-cost", "0.01", "--no-cache"]).exits(0);
    assert!(!within.to_string().contains("over --max-cost"));
}

#[test]
fn a_stopped_trial_is_priced_from_its_tokens() {
    let project = roster(json!([positive("load:pdf hang")]));
    let usage = fake(&project, &[]).exits(0).json()["usage"].take();
    assert_eq!((&usage["input_tokens"], &usage["lower_bound"]), (&json!(100), &json!(true)));
    assert!((dollars(&usage["cost_usd"]) - (100.0 * 2.0 + 10.0) / 1e6).abs() < 1e-12);
}

#[test]
fn a_subscription_is_told_that_it_uses_its_quota() {
    let project = ten_negatives();
    let mut command = fake_command(&project, &["--dry-run", "-f", "console"]);
    assert!(!Run::of(&mut command).exits(0).stdout.contains("quota"));
    command.env_remove("ANTHROPIC_API_KEY").env("CLAUDE_CODE_OAUTH_TOKEN", KEY);
    Run::of(&mut command).exits(0).says("uses its plan's quota");
}
