//! What users stored with an earlier release still opens, whole.
//!
//! Each folder of `tests/fixtures/stored` is a repository as one version of the formats left it.
//! Those files are never edited: a new version gets a new folder.

use std::process::Command;

use serde_json::Value;

use crate::support::{FAKE_AGENT, Project, Run};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stored");

fn each_version(test: impl Fn(&Project)) {
    let versions: Vec<_> = std::fs::read_dir(STORED).unwrap().map(Result::unwrap).collect();
    assert!(!versions.is_empty());
    for version in versions {
        let project = Project::new();
        let mut copy = Command::new("cp");
        Run::of(copy.arg("-R").arg(version.path().join(".")).arg(project.path(""))).exits(0);
        test(&project);
    }
}

/// The first place at which `now` lacks or changes something that `saved` holds.
fn loss(saved: &Value, now: &Value, place: &str) -> Option<String> {
    match (saved, now) {
        (Value::Object(fields), _) => {
            fields.iter().find_map(|(key, field)| loss(field, &now[key], &format!("{place}.{key}")))
        }
        (Value::Array(saved), Value::Array(now)) if saved.len() == now.len() => {
            saved.iter().zip(now).find_map(|(saved, now)| loss(saved, now, &format!("{place}[]")))
        }
        _ => (saved != now).then(|| format!("{place}: {saved} became {now}")),
    }
}

#[test]
fn stored_trials_are_not_paid_for_again() {
    each_version(|project| {
        let mut command = project.command(&["trigger", "--agent-bin", FAKE_AGENT, "-f", "json"]);
        command.args(["--state-dir", "state", "--max-runs", "0"]).env("ANTHROPIC_API_KEY", "x");
        let report = Run::of(&mut command).exits(0).json();
        assert_eq!(report["usage"]["trials_cached"], 2);
    });
}

#[test]
fn saved_reports_lose_nothing() {
    each_version(|project| {
        for file in ["reports/test.json", "reports/trigger.json"] {
            let saved = serde_json::from_str(&project.read(file)).unwrap();
            let now = project.run(&["report", file, "-f", "json"]).json();
            assert_eq!(loss(&saved, &now, file), None);
        }
    });
}

#[test]
fn suites_settings_and_flow_cases_are_read_as_they_were() {
    each_version(|project| {
        let report = project.run(&["test", "-f", "json"]).json();
        assert_eq!(report["errors"], serde_json::json!([]));
        assert_eq!(report["trigger"]["tests_run"], 2);
        assert_eq!(report["trigger"]["gates"][0]["bound"], 0.5);
        assert_eq!(report["flow"]["summary"]["passed"], 1);
    });
}
