//! Rates from a Rust test.

use skillcue::{Error, Gates, RateTest};

use super::*;

fn rate_test(project: &Project) -> RateTest {
    // The library passes on this process's variables, so the wrapper empties them.
    let wrapper = format!(
        "#!/bin/sh\nexec env -i PATH=\"$PATH\" FAKE_DIR='{}' '{FAKE_AGENT}' \"$@\"\n",
        project.home().display()
    );
    project.script("agent", &wrapper);
    RateTest::skills_dir(project.path("skills"))
        .agent_bin(project.path("agent"))
        .preflight(false)
        .prompts(["load:pdf", "something else entirely"])
        .irrelevant_prompts(["load:pdf-tools", "what is for dinner?"])
}

#[test]
fn a_test_asserts_on_a_rate() {
    let project = roster(json!([]));
    let report = rate_test(&project).skill("pdf").min_prompts(2).trials(2).measure().unwrap();
    assert_eq!((report.recall().unwrap().value, report.precision().unwrap().value), (0.5, 1.0));
    assert_eq!((report.competitors(), report.trials_run(), report.prompts()[0].fired), (1, 8, 2));
    assert_eq!(report.failures(Gates::new().min_recall(0.5).max_false_positive(0.0)), [""; 0]);
    assert_eq!(report.failures(Gates::new().min_recall(0.9)).len(), 1);
}

#[test]
fn automatic_trials_stop_once_one_outcome_leads_by_three() {
    let project = roster(json!([]));
    let test = rate_test(&project).skill("pdf").min_prompts(2).stub_bodies(false).auto_trials(9);
    assert_eq!(test.measure().unwrap().trials_run(), 4 * 3);
}

#[test]
fn a_closure_decides_what_fired() {
    let project = roster(json!([]));
    let test = rate_test(&project)
        .min_prompts(2)
        .fired(|trace| trace.used_tool("Skill") && trace.output() == "Done.");
    assert_eq!(test.measure().unwrap().false_positive_rate().unwrap().value, 0.5);
}

#[test]
fn guards_and_faults_are_errors() {
    let project = roster(json!([]));
    let test = rate_test(&project).skill("pdf");
    assert!(matches!(test.clone().measure(), Err(Error::Usage { .. })));
    assert!(matches!(
        test.clone().min_prompts(2).fixture("../x", "").measure(),
        Err(Error::Usage { .. })
    ));
    assert!(matches!(
        test.min_prompts(2).prompts(["crash"]).measure(),
        Err(Error::Unmeasured { .. })
    ));
}

#[test]
fn a_measurement_starts_with_the_preflight() {
    let project = roster(json!([]));
    rate_test(&project).skill("pdf").min_prompts(2).preflight(true).measure().unwrap();
    let prompts = fake_log(&project, "started");
    assert!(prompts.len() == 5 && prompts[0].contains("preflight"), "{prompts:?}");
}
