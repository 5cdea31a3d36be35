//! `skillcue schema`.

use serde_json::{Value, json};

use super::{repository, with_flow, with_table};
use crate::support::{FAKE_AGENT, Project, ROOT, Run, assert_current, schema_faults};

fn faults(project: &Project, subject: &str, document: &Value) -> Vec<String> {
    let schema = project.run(&["schema", subject]).exits(0).json();
    schema_faults(schema, document)
}

#[test]
fn every_schema_is_published_and_current() {
    let project = Project::new();
    let refusal = project.run(&["schema", "?"]).exits(2).stderr;
    let known = refusal.split_once("[possible values: ").unwrap().1.split_once(']').unwrap().0;
    let subjects: Vec<_> = known.split(',').map(str::trim).collect();
    for subject in &subjects {
        let schema = project.run(&["schema", subject]).exits(0).stdout;
        assert_current(&format!("schemas/{subject}.schema.json"), &schema);
    }
    let published = std::fs::read_dir(format!("{ROOT}/schemas")).unwrap().count();
    assert_eq!(published, subjects.len(), "schemas/ has a file for none of {subjects:?}");
}

/// The fields of `schema` that have no description. Those of a described variant need none.
fn undescribed(schema: &Value) -> Vec<&str> {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let own = fields.filter(|(_, field)| field.get("description").is_none());
    let types = schema["$defs"].as_object().into_iter().flat_map(|types| types.values());
    own.map(|(name, _)| name.as_str()).chain(types.flat_map(undescribed)).collect()
}

#[test]
fn the_files_that_users_write_and_the_reports_of_the_four_questions_describe_every_field() {
    let project = Project::new();
    let written = ["settings", "suite", "flow-cases"];
    for subject in written.into_iter().chain(["check", "trigger", "eval", "usage"]) {
        let schema = project.run(&["schema", subject]).exits(0).json();
        assert_eq!(undescribed(&schema), [""; 0], "{subject}");
    }
}

#[test]
fn every_report_fits_its_schema() {
    let project = repository();
    with_flow(&project, false);
    with_table(&project, "taxes");
    let commands = [
        ("test", &["test"][..]),
        ("trigger", &["trigger", "--runtime", "offline"]),
        ("plan", &["trigger", "--agent-bin", FAKE_AGENT, "--dry-run"]),
        (
            "plan",
            &["optimize", "skills/taxes", "-r", "offline", "--candidate", "Tax.", "--dry-run"],
        ),
        ("cases", &["trigger", "--list"]),
        ("check", &["check"]),
        ("which", &["which", "merge these files"]),
        ("listing", &["listing", "--agent", "codex"]),
        ("routes", &["routes", "--full"]),
        ("routes-batch", &["routes", "--batch", "skills/*"]),
        ("routes-prompt", &["routes", "--prompt", "sales tax"]),
        ("flow", &["flow"]),
        ("generate", &["generate", "skills/pdf-split", "--scaffold"]),
        ("optimize", &["optimize", "skills/taxes", "-r", "offline", "--candidate", "Tax."]),
        ("add", &["add", "join these two", "--skill", "pdf-split"]),
    ];
    for (subject, command) in commands {
        let mut report = project.run(&[command, &["-f", "json"]].concat()).json();
        assert_eq!(faults(&project, subject, &report), [""; 0], "{subject}");
        report.as_object_mut().unwrap().remove("schema_version").unwrap();
        assert_ne!(faults(&project, subject, &report), [""; 0], "{subject}");
    }
}

#[test]
fn the_report_of_doctor_fits_its_schema() {
    let project = Project::new();
    // No agent is on this `PATH`, so none is started.
    let run = Run::of(project.command(&["doctor", "-f", "json"]).env("PATH", project.tmp()));
    assert_eq!(faults(&project, "doctor", &run.exits(0).json()), [""; 0]);
}

#[test]
fn the_schema_of_the_settings_knows_their_keys() {
    let project = Project::new();
    let settings = json!({"protect": ["a/**"], "trigger": {"min_recall": 0.8}});
    assert_eq!(faults(&project, "settings", &settings), [""; 0]);
    assert_eq!(faults(&project, "settings", &json!({"trigger": {"min_recal": 0.8}})).len(), 1);
}
