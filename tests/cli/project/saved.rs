//! `report` on the JSON of each command.

use super::{repository, suite, with_flow, with_table};
use crate::support::untimed;

#[test]
fn a_saved_report_renders_and_exits_as_its_run_did() {
    let project = repository();
    with_flow(&project, false);
    with_table(&project, "pdf-merge");
    for command in ["test", "check", "routes", "flow"] {
        let direct = project.run(&[command]);
        project.run(&[command, "-o", "../saved.json"]);
        let again = project.run(&["report", "../saved.json"]);
        let [saved, first] = [&again, &direct].map(|run| (run.code, untimed(&run.stdout)));
        assert_eq!(saved, first, "{command}");
        for format in ["html", "junit", "markdown", "sarif", "github"] {
            assert_eq!(project.run(&["report", "../saved.json", "-f", format]).code, direct.code);
        }
    }
}

#[test]
fn reports_of_several_commands_become_one_test_report() {
    let project = repository();
    with_flow(&project, false);
    project.run(&["check", "--skill", "taxes", "-o", "../a.json"]);
    project.run(&["check", "--skill", "taxes", "--skill", "pdf-merge", "-o", "../b.json"]);
    project.run(&["flow", "-o", "../c.json"]);
    let run = project.run(&["report", "../a.json", "../b.json", "../c.json", "-f", "json"]);
    let report = run.exits(1).json();
    assert_eq!(report["kind"], "test");
    assert_eq!(report["check"]["summary"]["evaluated"], 2);
    assert_eq!(report["flow"]["summary"]["failed"], 1);
}

#[test]
fn reports_that_disagree_or_hold_no_results_are_refused() {
    let project = repository();
    project.run(&["check", "-o", "../a.json"]);
    project.skill("taxes", "Taxes.");
    project.run(&["check", "-o", "../b.json"]);
    project.run(&["report", "../a.json", "../b.json"]).exits(2).says("have different results");
    project.run(&["which", "hello", "-o", "../c.json"]);
    project.run(&["report", "../c.json"]).exits(2).says("holds no test results");
    project.write("d.json", r#"{"kind": "test", "schema_version": "2.0"}"#);
    project.run(&["report", "d.json"]).exits(2).says("upgrade skillcue");
    project.write("e.json", r#"{"kind": "test", "schema_version": "1.0"}"#);
    project.run(&["report", "e.json"]).exits(2).says("is a damaged report");
}

#[test]
fn a_test_report_serves_as_a_baseline() {
    let project = repository();
    project.run(&["test", "-o", "../before.json"]).exits(0);
    project.run(&["test", "--baseline", "../before.json"]).exits(0).says("no regression");
    project.skill("pdf-merge", "Grow tomatoes on a balcony. Use when asked about gardening.");
    project.skill("pdf-split", &format!("{} Say \"merge these PDF files\".", super::MERGE));
    suite(&project, "pdf-split", "cut this PDF apart", "bake bread");
    project.run(&["test", "-o", "../after.json"]).exits(0);
    let run = project.run(&["report", "../after.json", "--baseline", "../before.json"]);
    run.exits(1).says("trigger.regression");
}
