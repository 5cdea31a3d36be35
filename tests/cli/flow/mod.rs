//! `skillcue flow`, against stand-ins written in shell, recordings of skill-kit, and the examples.

#[path = "../../../examples/flows/doctor/src/skill.rs"]
mod doctor;
#[path = "../../../examples/flows/interview/src/skill.rs"]
mod interview;

mod examples;
mod faults;
mod recordings;
mod usage;

use crate::support::Project;

/// A project with one skill, whose `scripts/run` is this shell code.
fn project(script: &str, cases: &str) -> Project {
    let project = Project::new();
    project.skill("demo", "A demo.").write("skills/demo/tests/flows.yaml", cases);
    project.script("skills/demo/scripts/run", &format!("#!/bin/sh\n{script}"));
    project
}

/// Shell functions that print a reply.
const REPLIES: &str = r#"
ask() { echo '{"kind":"prompt","step":"'"$1"'","prompt":"Say '"$1"'","schema":null}'; }
finish() { echo '{"kind":"done","done":true,"finalOutput":{"ok":true}}'; }
"#;
