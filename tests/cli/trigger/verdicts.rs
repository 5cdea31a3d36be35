//! From trials to verdicts and reports.

use super::*;

fn mixed() -> Project {
    roster(json!([
        with(positive("$pdf load:pdf"), json!({"id": "by-name", "type": "explicit"})),
        with(positive("load:pdf-tools load:pdf"), json!({"id": "second"})),
        with(positive("just talk"), json!({"id": "narrow"})),
        with(positive("a long story"), json!({"id": "noisy", "type": "contextual"})),
        with(positive("load:pdf-tools"), json!({"id": "stolen"})),
        with(negative("load:pdf please"), json!({"id": "broad"})),
        with(negative("load:pdf-tools too"), json!({"id": "routed", "route_to": "pdf-tools"})),
        with(negative("nothing"), json!({"id": "unrouted", "route_to": "pdf-tools"})),
    ]))
}

#[test]
fn the_json_report_has_skill_labs_fields_and_ours() {
    let report = fake(&mixed(), &["--provider", "local", "-r", "claude"]).exits(1).json();
    assert_eq!(
        column(&report, "passed"),
        json!([true, true, false, false, false, false, true, false])
    );
    assert_eq!(
        column(&report, "winner"),
        json!(["pdf", "pdf-tools", null, null, "pdf-tools", "pdf", "pdf-tools", null])
    );
    let expected = json!({
        "kind": "trigger", "skill_name": "pdf", "skill_path": "skills/pdf", "runtime": "claude", "provider": "local",
        "tests_run": 8, "tests_passed": 3, "tests_failed": 5, "tests_errored": 0, "overall_pass": false, "pass_rate": 0.375,
        "runtimes": [{"name": "claude", "version": "1.0.0", "model": "claude-sonnet-fake"}],
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
    assert_eq!(report["summary_by_type"]["negative"]["failed"], 2);
    // The explicit case is counted apart.
    assert_eq!(report["skills"][0]["recall"]["value"], 0.25);
    assert_eq!(report["skills"][0]["explicit_rate"]["value"], 1.0);
    assert_eq!(report["skills"][0]["precision"]["value"], 0.5);
}

#[test]
fn the_console_report_advises_on_each_kind_of_failure() {
    let run = fake(&mixed(), &["-f", "console"]).exits(1);
    let filters = vec![(r"agreed on .*", "agreed on [as its model has it]")];
    insta::with_settings!({filters => filters}, { insta::assert_snapshot!(run) });
}

#[test]
fn a_type_chooses_cases_and_an_output_file_takes_the_report() {
    let project = mixed();
    let run = fake(&project, &["-t", "explicit", "-o", "out/report.json"]).exits(0);
    assert_eq!((run.stdout.as_str(), started(&project)), ("", 1));
    assert!(project.read("out/report.json").contains("\"tests_run\": 1"));
}

#[test]
fn skill_lab_suites_get_their_traces_beside_their_tests() {
    let project = Project::new();
    let suite = "test_cases:\n- {id: a, prompt: load:pdf}\n- {id: ../../../out, prompt: hello}\n";
    project.skill("pdf", "PDFs.").write("skills/pdf/.skill-lab/tests/triggers.yaml", suite);
    let report = fake(&project, &["--trials", "2"]).exits(1).json();
    assert_eq!(report["results"][0]["trace_path"], "skills/pdf/.skill-lab/traces/a.jsonl");
    assert!(project.path("skills/pdf/.skill-lab/traces/a.2.jsonl").exists());
    assert_eq!(files_under(&project.path("skills/pdf/.skill-lab/traces")).len(), 8);
    for line in project.read("skills/pdf/.skill-lab/traces/a.jsonl").lines() {
        assert!(serde_json::from_str::<Value>(line).unwrap().is_object());
    }
}

#[test]
fn a_further_trial_never_takes_the_trace_file_of_another_case() {
    let project = Project::new();
    let suite = "test_cases:\n- {id: a.2, prompt: load:pdf}\n- {id: a, prompt: hello}\n";
    project.skill("pdf", "PDFs.").write("skills/pdf/.skill-lab/tests/triggers.yaml", suite);
    fake(&project, &["--trials", "2"]).exits(1);
    assert_eq!(files_under(&project.path("skills/pdf/.skill-lab/traces")).len(), 8);
    assert!(project.read("skills/pdf/.skill-lab/traces/a.2.jsonl").contains("tool_use"));
}

#[test]
fn a_decided_case_stops_the_agent() {
    let project = roster(json!([positive("load:pdf hang"), negative("load:pdf hang too")]));
    let report = fake(&project, &[]).exits(1).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail"]));
    assert_eq!(report["usage"]["lower_bound"], true);
}

#[test]
fn a_case_for_another_runtime_is_counted_as_skipped() {
    let project =
        roster(json!([positive("load:pdf"), with(positive("x"), json!({"runtime": "codex"}))]));
    let report = fake(&project, &[]).exits(0).json();
    assert_eq!(report["skipped"][0]["reason"], "meant for the runtime codex");
}

#[test]
fn rivals_join_the_roster_and_lose_name_clashes() {
    let project = Project::new();
    project.skill("pdf", "PDFs.");
    suite(&project, "pdf", json!([positive("load:pdf")]));
    fake(&project, &["skills", "-f", "console"]).exits(0).says("real recall may be lower");
    for name in ["pdf", "ocr"] {
        project.write(
            &format!("theirs/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: x\n---\n"),
        );
    }
    let run = fake(&project, &["--skills-dir", "skills", "--install-set", "theirs"])
        .exits(0)
        .says("name clash");
    assert_eq!(run.json()["skills"][0]["competitors"], 1);
    fake(&project, &["skills", "--install-set", "missing"]).exits(2).says("missing");
    fake(&project, &["--skills-dir", "skills", "--plugin-dir", "theirs"]).exits(2);
}
