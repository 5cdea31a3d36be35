//! Outcome tests on a fake agent, and the cap on a job's cost.

use super::runner::{Job, copy};
use super::*;

const WORKER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_worker");
/// Good work, but for an installed skill that says to be careless.
const WORK: &str = r#"if grep -rqs careless --include=SKILL.md ..; then say "Total 70."; else say "Total 40."; fi"#;

/// Both skills have an outcome suite. Each run of the agent costs a cent.
fn with_suites() -> Project {
    let origin = origin(&[SPLIT_PROMPT]);
    for skill in ["dinner", "pdf-split"] {
        let case = |id| json!({"id": id, "prompt": format!("{skill} {id}"), "assertions": [{"type": "contains", "value": "40"}]});
        let suite = json!({"skill_name": skill, "evals": [case(1), case(2)]});
        origin.write(&format!("skills/{skill}/evals/evals.json"), suite.to_string());
    }
    commit(&origin);
    origin
}

fn spoil_dinner(project: &Project) {
    project.skill("dinner", "Plan weekly meals, and be careless.");
}

fn job(runner: &mut Runner, project: &Project, with: &[(&str, &str)]) -> Job {
    let folder = project.home().display().to_string();
    runner.variables = vec![
        ("FAKE_DIR", folder),
        ("FAKE_WORK", WORK.into()),
        ("SKILLCUE_PASS_ENV", "FAKE_*".into()),
        (crate::support::NO_PREFLIGHT, "1".into()),
    ];
    let args = format!("--agent-bin '{WORKER}' --trials 1 --min-lift 0");
    let usual = [("eval", "claude"), ("eval-args", &args), ("api-key", "dummy-key-0123456789")];
    runner.job(project, &[&usual, with].concat())
}

#[test]
fn a_changed_skill_is_compared_with_its_old_self_in_the_same_comment() {
    let origin = with_suites();
    let (project, event) = pull_request(&origin, |project| {
        project.write("README.md", "Skills").write("skillcue.toml", "");
    });
    let mut runner = runner_for(event);
    job(&mut runner, &project, &[]).exits(0).annotates(&["::notice ", "no outcome test ran"]);
    assert_eq!(runner.github.bodies(), [""; 0]);

    let (project, event) = pull_request(&origin, spoil_dinner);
    runner.event = event;
    let done = job(&mut runner, &project, &[]).exits(1);
    let comment = runner.github.only();
    for text in ["| dinner on claude", "| dinner 2 on claude", "-100", "$0.040 for 4 new results"] {
        assert!(comment.contains(text), "no {text} in {comment}");
    }
    assert!(!comment.contains("pdf-split"), "{comment}");
    assert_eq!(done.outputs["cost"], "0.0400");
    assert!(done.results().join("eval.html").exists() && done.report()["outcome"] == "passed");
    assert_eq!(job(&mut runner, &project, &[]).exits(1).outputs["cost"], "0.0000");
}

#[cfg(unix)]
#[test]
fn an_edit_behind_a_link_is_a_change_to_the_skill() {
    let origin = with_suites();
    origin.write("texts/dinner.md", origin.read("skills/dinner/SKILL.md"));
    let link = origin.path("skills/dinner/SKILL.md");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../../texts/dinner.md", link).unwrap();
    commit(&origin);
    let (project, event) = pull_request(&origin, spoil_dinner);
    let mut runner = runner_for(event);
    // The fake agent's search follows no link, so both versions score the same.
    job(&mut runner, &project, &[]).exits(0);
    assert!(runner.github.only().contains("| dinner on claude"));
}

#[test]
fn a_pull_request_cannot_bring_its_own_baseline() {
    let origin = with_suites();
    let (project, event) = pull_request(&origin, spoil_dinner);
    let base = event["pull_request"]["base"]["sha"].as_str().unwrap();
    project.write(&base[..12], "{}");
    let refused = runner_for(event).job(&project, &[]).exits(2);
    refused.annotates(&["::error ", "is both a file and the baseline's commit"]);
}

#[test]
fn a_new_skill_is_compared_with_having_none() {
    let origin = with_suites();
    let (project, event) = pull_request(&origin, |project| {
        spoil_dinner(project);
        let suite = project.read("skills/dinner/evals/evals.json").replace("dinner", "boats");
        project
            .skill("boats", "Plan a sailing trip.")
            .write("skills/boats/evals/evals.json", suite);
    });
    let mut runner = runner_for(event);
    let done = job(&mut runner, &project, &[]).exits(1);
    let comment = runner.github.only();
    assert!(comment.contains("| boats on claude") && comment.contains("| dinner on claude"));
    assert!(done.results().join("new-eval.json").exists());
}

#[test]
fn outcome_tests_get_only_what_the_trigger_cases_left_of_the_cap() {
    let origin = with_suites();
    let (project, event) = pull_request(&origin, spoil_dinner);
    let spy = format!(
        "#!/bin/sh\necho \"$*\" >>\"$HOME/calls\"\nexec '{}' \"$@\"",
        env!("CARGO_BIN_EXE_skillcue")
    );
    project.script("../spy", &spy);
    let (program, args) = (project.path("../spy"), format!("--agent-bin '{WORKER}'"));
    let with = [
        ("program", program.to_str().unwrap()),
        ("runtime", "claude"),
        ("args", &args),
        ("max-cost", "$50"),
    ];
    let done = job(&mut runner_for(event), &project, &with).exits(1);
    let spent = done.report()["trigger"]["usage"]["cost_usd"].as_f64().unwrap();
    let calls = project.read("../home/calls");
    let caps = calls.split("--max-cost ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    let caps: Vec<f64> = caps.map(|cap| cap.parse().unwrap()).collect();
    assert!(spent > 0.0 && caps[0] == 50.0 && (caps[1] + spent - 50.0).abs() < 1e-4, "{calls}");
}

#[test]
fn the_shards_of_an_outcome_test_are_judged_as_one_and_a_refused_one_is_no_pass() {
    let origin = with_suites();
    let (project, event) = pull_request(&origin, spoil_dinner);
    let mut runner = runner_for(event);
    for shard in ["1/2", "2/2"] {
        let done = job(&mut runner, &project, &[("shard", shard)]);
        copy(done.results(), &project.path("../shards"));
    }
    runner.job(&project, &[("merge", "../shards")]).exits(1);
    assert!(runner.github.only().contains("$0.040 for 4 new results"));

    let refused = job(&mut runner, &project, &[("shard", "1/1"), ("eval-args", "--typo")]);
    copy(refused.exits(2).results(), &project.path("../refused"));
    let merged = runner.job(&project, &[("merge", "../refused")]).exits(2);
    merged.annotates(&["::error ", "shard 1/1 did not finish"]);
}
