//! Finding `skillcue.toml`, and mistakes in it.

use crate::support::{Project, Run};

fn with_settings(text: &str) -> Project {
    let project = Project::new();
    project
        .skill("merge", "Merge PDF files into one.")
        .write("skills/merge/evals/triggers.yaml", "test_cases: [{prompt: fix my wifi}]")
        .write("skillcue.toml", text);
    project
}

fn trigger(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["trigger", "--runtime", "offline"], args].concat())
}

#[test]
fn a_flag_comes_first_then_the_nearest_file() {
    let project = with_settings("[trigger]\nmin_recall = 1");
    trigger(&project, &["skills/merge"]).exits(1);
    trigger(&project, &["skills/merge", "--min-recall", "0"]).exits(0);
    project.write("skills/skillcue.toml", "");
    trigger(&project, &["skills/merge"]).exits(0);
}

#[test]
fn a_mistake_is_named_with_its_place_and_its_cure() {
    for (text, place, cure) in [
        ("[trigger]\nmin_recal = 1", "2:1", "did you mean `min_recall`?"),
        ("min-recall = 1", "1:1", "move it under [trigger]"),
        ("[check]\nprotect = []", "2:1", "move it above the first table"),
        ("[trigger]\nmin_recall = 80", "2:14", "a number from 0 to 1"),
        ("[trigger]\nmin_recall = 'high'", "2:14", "expected a number"),
        ("[trigger]\nruntime = 'codex'", "2:1", "pass --runtime"),
        ("version = 2\nnew_key = 1", "", "upgrade skillcue"),
    ] {
        let run = trigger(&with_settings(text), &[]).exits(2);
        run.says(&format!("error: skillcue.toml:{place}")).says(cure);
    }
}
