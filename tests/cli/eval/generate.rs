//! `generate --outcomes`.

use serde_json::{Value, json};

use super::assert_has;
use crate::support::{Project, Run, ScriptedModel, assert_valid};

#[test]
fn a_draft_is_vetted_and_can_be_listed_and_added_to() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.");
    let assertions = json!(["Refunds are subtracted", {"type": "command", "run": "make"}, {"type": "regex", "pattern": "(40"}, {"type": "contains"}, {"type": "file_exists", "path": "out.csv"}]);
    let model = ScriptedModel::start(json!([
        {"when": "these prompts already", "steps": [{"say": [{"prompt": "Total A.csv", "assertions": ["a"]}, {"prompt": "sum it", "assertions": ["a"]}]}]},
        {"steps": [{"say": {"evals": [
            {"prompt": "total a.csv", "files": [{"path": "a.csv", "content": "x,1"}], "assertions": assertions},
            {"prompt": "use the ledger skill", "assertions": ["a"]},
            {"prompt": "read it", "files": [{"path": "../../SKILL.md", "content": ""}], "assertions": ["a"]},
        ]}}]},
    ]));
    let generate = |flags: &[&str]| {
        let args = [
            "generate",
            "--outcomes",
            "--count",
            "1",
            "--writer",
            "anthropic:m",
            "--writer-url",
            &model.url(),
        ];
        Run::of(project.command(&args).args(flags).env("ANTHROPIC_API_KEY", "dummy"))
    };
    let report = generate(&["-f", "json"]).exits(0).json();
    assert_valid(&project, "generate-outcomes", &report);
    assert_has(&report["rejected"][0]["reason"], "names the skill");
    assert_has(&report["rejected"][1]["reason"], "no plain path");
    assert_has(&report["cases"][0]["source"], "model-written by anthropic:m");
    generate(&[]).exits(2).says("already exists");
    generate(&["--append"]).exits(0).says("repeats another prompt");

    let listed = project.run(&["eval", "--list", "-f", "json"]).exits(0).json();
    let outline = |case: &Value| {
        json!([case["id"], case["inputs"], case["assertions"].as_array().unwrap().len()])
    };
    let cases: Vec<_> = listed["cases"].as_array().unwrap().iter().map(outline).collect();
    assert_eq!(cases, [json!(["1", ["a.csv"], 2]), json!(["2", [], 1])]);
}
