//! The baseline from the target branch.

use super::*;

fn hand_over_the_prompt(project: &Project) {
    project.skill("pdf-split", "Bake sourdough bread.").skill("dinner", SPLITTING);
}

#[test]
fn an_offline_change_is_annotated_in_a_shallow_clone_and_fails_only_under_strict() {
    let origin = origin(&[SPLIT_PROMPT]);
    let (project, event) = pull_request(&origin, hand_over_the_prompt);
    let mut runner = runner_for(event);
    let job = runner.job(&project, &[]).exits(0);
    assert!(job.summary.contains("dinner now fits 1 prompt better than pdf"), "{}", job.summary);
    let job =
        job.annotates(&["::warning file=skills/pdf-split/SKILL.md", "trigger.offline-change"]);
    assert!(!job.run.stdout.contains("::error"), "{}", job.run);
    let job = runner.job(&project, &[("args", "--strict")]).exits(1);
    job.annotates(&["::error file=skills/pdf-split/SKILL.md", "trigger.regression"]);

    let absolute = project.path("skills");
    let job = runner.job(&project, &[("path", absolute.to_str().unwrap())]).exits(0);
    assert_eq!(job.report()["trigger"]["baseline"]["regressed"], true);
    let job = runner.job(&project, &[("baseline", "none")]).exits(0);
    assert_eq!(job.report()["trigger"]["baseline"], Value::Null);
}

#[test]
fn a_regression_that_the_target_already_has_is_not_the_pull_requests() {
    let origin = origin(&[SPLIT_PROMPT]);
    let stale = git(&origin, &["rev-parse", "main"]);
    hand_over_the_prompt(&origin);
    commit(&origin);
    let (project, mut event) = pull_request(&origin, |project| {
        project.write("README.md", "Skills");
    });
    event["pull_request"]["base"]["sha"] = stale.into();
    let job = runner_for(event).job(&project, &[]).exits(0);
    assert_eq!(job.report()["trigger"]["baseline"]["cases_compared"], 1);
}

#[test]
fn a_merge_queue_a_head_checkout_and_a_named_ref_have_a_baseline_too() {
    let origin = origin(&[SPLIT_PROMPT]);
    let (_, event) = pull_request(&origin, hand_over_the_prompt);
    let queued = json!({"merge_group": {"base_sha": event["pull_request"]["base"]["sha"]}});
    for (event, baseline) in [(queued, "target"), (event, "target"), (json!({}), "origin/main")] {
        let job = runner_for(event).job(&checkout(&origin, "topic"), &[("baseline", baseline)]);
        assert_eq!(job.exits(0).report()["trigger"]["baseline"]["regressed"], true);
    }
}

#[test]
fn the_first_skill_and_the_first_suite_need_no_baseline() {
    let origin = origin(&[SPLIT_PROMPT]);
    git(&origin, &["rm", "-r", "skills/pdf-split"]);
    commit(&origin);
    let (project, event) = pull_request(&origin, |project| {
        suite(project.skill("pdf-split", SPLITTING), "pdf-split", &[SPLIT_PROMPT]);
    });
    for path in ["skills", "skills/pdf-split"] {
        let job = runner_for(event.clone()).job(&project, &[("path", path)]).exits(0);
        assert!(!job.run.stdout.contains("::warning title=skillcue"), "{}", job.run);
        let trigger = &job.report()["trigger"];
        assert_eq!(
            json!([trigger["tests_run"], trigger["baseline"]["cases_compared"]]),
            json!([1, 0])
        );
    }
}

#[test]
fn a_baseline_that_cannot_be_fetched_is_an_error_and_no_pass() {
    let (project, event) = pull_request(&origin(&[SPLIT_PROMPT]), hand_over_the_prompt);
    let mut runner = runner_for(event);
    let job = runner.job(&project, &[]).exits(2);
    assert!(runner.github.only().contains("cannot get the baseline"));
    job.annotates(&["::error ", "cannot get the baseline", "fetch-depth: 0"]);
}

#[test]
fn only_changed_leaves_out_a_skill_that_was_broken_before() {
    let origin = origin(&[SPLIT_PROMPT]);
    origin.write("skills/old/SKILL.md", "---\nname: old\n---\n");
    commit(&origin);
    let (project, event) = pull_request(&origin, |project| {
        project.skill("dinner", "Plan a week of meals, and write the grocery list.");
    });
    let mut runner = runner_for(event);
    runner.job(&project, &[("baseline", "none")]).exits(1);
    let report = runner.job(&project, &[("only-changed", "true")]).exits(0).report();
    assert_eq!(report["check"]["skills"][0]["name"], "dinner");
}
