//! Why a skill did not fire, and the advice that fits.

use super::*;

#[test]
fn each_miss_is_named_from_its_transcript() {
    let cases = [
        ("unloadable:pdf load:pdf-tools", json!("load_failed")),
        ("read:.claude/skills/pdf/SKILL.md", json!("load_failed")),
        ("load:pdf-tools", json!("rival")),
        ("load:code-review", json!("rival")),
        ("say:Which_file_do_you_mean?", json!("asked")),
        ("say:Please_attach_the_file.", json!("asked")),
        ("say:どのファイルですか？", json!("asked")),
        ("say:It_has_two_pages._Want_me_to_go_on?", json!("answered")),
        ("say:Run_```qpdf```._Which_version_have_you?", json!("answered")),
        ("just answer", json!("answered")),
        ("unloadable:other", json!("worked")),
        ("load:pdf", Value::Null),
    ];
    let mut suite: Vec<_> = cases.iter().map(|(prompt, _)| positive(prompt)).collect();
    suite.extend([negative("load:pdf now"), negative("quiet")]);
    let report = fake(&roster(suite.into()), &[]).exits(1).json();
    let expected = cases.into_iter().map(|(_, miss)| miss).chain([Value::Null, Value::Null]);
    assert_eq!(column(&report, "miss"), expected.collect::<Value>());
    assert!(report["results"][0]["message"].as_str().unwrap().contains("failed: No such file"));
}

#[test]
fn the_most_common_cause_is_named_and_its_trial_is_shown() {
    let project = roster(json!([positive("cycle:pdf-tools,-,-")]));
    let report = fake(&project, &["--trials", "3", "-j", "1"]).exits(1).json();
    let result = &report["results"][0];
    assert_eq!((&result["miss"], &result["loaded"]), (&json!("answered"), &json!([])));
}

#[test]
fn a_file_that_the_agent_looked_for_suggests_a_fixture() {
    let project = roster(json!([
        positive("total data/march.csv, e.g. by payee read:march.csv"),
        with(positive("total april.csv read:april.csv"), json!({"fixture": {"april.csv": "a"}})),
        positive("total may.csv as https://example.com/how.html says"),
    ]));
    let report = fake(&project, &[]).exits(1).json();
    assert_eq!(column(&report, "missing_file"), json!(["data/march.csv", null, null]));
    fake(&project, &["-f", "console"]).says("the agent looked for data/march.csv");
}

#[test]
fn one_trial_a_case_is_said_to_be_noisy() {
    let project = roster(json!([positive("load:pdf")]));
    fake(&project, &["-f", "console"]).exits(0).says("noisy; `--trials auto`");
    let repeated = fake(&project, &["-f", "console", "--trials", "2"]).exits(0);
    assert!(!repeated.stdout.contains("noisy"), "{repeated}");
}

#[test]
fn a_skill_that_only_a_call_loads_is_not_blamed_for_its_words() {
    let project = roster(json!([positive("unloadable:pdf")]));
    let skill = "---\nname: pdf\ndescription: Read PDFs.\ndisable-model-invocation: true\n---\n";
    project.write("skills/pdf/SKILL.md", skill);
    let run =
        fake(&project, &[]).exits(1).says("does not list pdf (hidden), because `disable-model");
    assert_eq!(column(&run.json(), "miss"), json!(["not_listed"]));
}
