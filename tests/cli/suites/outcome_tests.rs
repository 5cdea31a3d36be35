//! Outcome tests, whose prompts are positives only when nothing in them suggests otherwise.

use serde_json::json;

use super::{Read, two_skills};

/// The remarks that leave their test a positive, of an `evals.json` with a test for each.
fn kept<'a>(remarks: &[&'a str]) -> (Vec<String>, Read) {
    let test = |remark: &&'a str| json!({"prompt": remark, "expected_output": remark});
    let suite = json!({"evals": remarks.iter().map(test).collect::<Vec<_>>()});
    let project = two_skills();
    project.skill("knot-guide", "Knots.").write("skills/merge/evals/evals.json", suite.to_string());
    let read = Read::of(
        project.write("skills/split/evals/triggers.yaml", "test_cases: [{prompt: a}]"),
        &[],
    );
    let kept =
        read.cases().iter().filter_map(|case| Some(case.strip_prefix("merge +")?.into())).collect();
    (kept, read)
}

#[test]
fn words_that_send_the_prompt_elsewhere_make_it_no_case() {
    let remarks = [
        "Routes away from merge, as this is about knots.",
        "The skill should NOT be triggered.",
        "Must not auto-activate because this is a question.",
        "It shouldn’t fire here",
        "Answers directly without using the skill.",
        "Does not load the merge skill",
        "This skill is not needed.",
        "Defers to knot-guide.",
        "Should use the split skill instead.",
        "Out of scope: says so.",
        "Negative test: a question about wifi.",
        "The skill stays silent.",
        "Avoids triggering the skill.",
        "The skill should be skipped.",
        "Loads knot-guide, not merge.",
        "不应触发该技能",
    ];
    let (kept, read) = kept(&remarks);
    assert_eq!(kept, [""; 0]);
    assert_eq!(read.skipped(), [format!("{} no label", remarks.len())]);
}

#[test]
fn the_same_letters_in_other_words_change_nothing() {
    let remarks = [
        "The agent triggers the skill and gives a file.",
        "Negative heights lie below chart datum.",
        "The event triggers a merge, and it cannot be undone.",
        "Does not trigger a reload of the page.",
        "The skill does not use tabs.",
        "Avoids triggering a reload.",
        "Never invokes AskUserQuestion.",
        "Uses qpdf instead of a script, and does not split pages.",
        "Defers the bookmarks to a later step.",
    ];
    assert_eq!(kept(&remarks).0, remarks);
}

#[test]
fn a_run_says_that_the_assertions_were_not_checked() {
    let project = two_skills();
    project.write(
        "skills/merge/evals/evals.json",
        r#"{"evals": [{"prompt": "a", "assertions": ["one file"]}]}"#,
    );
    for command in [&["trigger", "-r", "offline"][..], &["test"], &["test", "-f", "markdown"]] {
        project.run(command).says("1 outcome test, this compares only the prompt");
    }
}
