//! `skillcue schema`.

use serde_json::{Value, json};

use super::{repository, with_flow, with_table};
use crate::support::{FAKE_AGENT, Project, schema_faults};

fn faults(project: &Project, subject: &str, document: &Value) -> Vec<String> {
    let schema = project.run(&["schema", subject]).exits(0).json();
    schema_faults(schema, document)
}

#[test]
fn the_published_schemas_are_current() {
    for subject in ["suite", "flow-cases", "settings"] {
        let file = format!("schemas/{subject}.schema.json");
        let published = std::fs::read_to_string(format!("{}/{file}", env!("CARGO_MANIFEST_DIR")));
        let is_current = published.unwrap() == Project::new().run(&["schema", subject]).stdout;
        assert!(is_current, "run: cargo run -- schema {subject} > {file}");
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
fn the_schema_of_the_settings_knows_their_keys() {
    let project = Project::new();
    let settings = json!({"protect": ["a/**"], "trigger": {"min_recall": 0.8}});
    assert_eq!(faults(&project, "settings", &settings), [""; 0]);
    assert_eq!(faults(&project, "settings", &json!({"trigger": {"min_recal": 0.8}})).len(), 1);
}
