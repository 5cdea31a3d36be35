//! `skillcue add`.

use serde_json::{Value, json};

use super::{SUITE, project};
use crate::support::{Project, Run};

const ODD: &str = "-x: \"it's\" #1, a|b\n\ttab \\n ☃ --- ";

fn add(project: &Project, prompt: &str, more: &[&str]) -> Run {
    project.run(&[&["add", "--skill", "pdf-merge"], more, &["--", prompt]].concat())
}

/// The label and the file of each of pdf-merge's cases with this prompt.
fn found(project: &Project, prompt: &str) -> Value {
    let list = project.run(&["trigger", "--list", "-f", "json"]).exits(0).json();
    let cases = list["cases"].as_array().unwrap().iter();
    let same = cases.filter(|case| case["prompt"] == prompt && case["skill"] == "pdf-merge");
    same.map(|case| json!([case["expected_trigger"], case["file"]])).collect()
}

/// Each file with its text, in which `«»` mark what adding `join a b` and then `not c d` inserts.
const SHAPES: [(&str, &str); 12] = [
    (
        "triggers.yaml",
        "# mine\nskill: pdf-merge\ntest_cases:\n  - id: one\n    type: contextual\n    prompt: |\n      \
         staple it\n    expected: trigger # why\n«  - id: join-a-b\n    type: implicit\n    prompt: \"join a b\"\n    \
         expected: trigger\n  - id: not-c-d\n    type: negative\n    prompt: \"not c d\"\n    expected: no_trigger\n»",
    ),
    (
        "trigger_eval.json",
        "[\r\n\t{\r\n\t\t\"query\": \"staple it\",\r\n\t\t\"should_trigger\": true,\r\n\t\t\"why\": \"core\"\r\n\t}«,\r\n\t\
         {\r\n\t\t\"query\": \"join a b\",\r\n\t\t\"should_trigger\": true\r\n\t},\r\n\t\
         {\r\n\t\t\"query\": \"not c d\",\r\n\t\t\"should_trigger\": false\r\n\t}»\r\n]",
    ),
    (
        "triggers.json",
        r#"{"should_trigger": ["staple it"«, "join a b"»], "should_not_trigger": [«"not c d"»]}"#,
    ),
    (
        "triggers.jsonl",
        "{\"id\":7,\"prompt\":\"staple it\",\"should_trigger\":true}\n\
         «{\"id\":8,\"prompt\":\"join a b\",\"should_trigger\":true}\n\
         {\"id\":9,\"prompt\":\"not c d\",\"should_trigger\":false}\n»",
    ),
    (
        "trigger_tests.yaml",
        "should_trigger_prompts:\n- prompt: staple it\n  reason: core\n«- prompt: \"join a b\"\n»\n\
         # near misses\nshould_not_trigger_prompts:\n- prompt: cut it\n«- prompt: \"not c d\"\n»",
    ),
    (
        "triggers.yml",
        "positive:\n  - staple it\n«  - \"join a b\"\n»negative: [cut it«, \"not c d\"»]\n",
    ),
    (
        "prompts.csv",
        "id;should_trigger;prompt;note\r\nt1;TRUE;\"staple; it\";core«\r\njoin-a-b;TRUE;join a b;\r\nnot-c-d;FALSE;not c d;»",
    ),
    (
        "triggers.toml",
        "[[cases]]\nprompt = 'staple it'\nshould_trigger = true\n«\n[[cases]]\nprompt = \"join a b\"\n\
         should_trigger = true\n\n[[cases]]\nprompt = \"not c d\"\nshould_trigger = false\n»",
    ),
    (
        "triggers.md",
        "## Should trigger\n\n1. \"staple it\"\n«2. \"join a b\"\n»\n## Should not trigger\n\n- cut it up\n«- not c d\n»",
    ),
    (
        "trigger-table.md",
        "| Prompt | Should trigger |\n|---|---|\n| `staple it` | yes |\n«| `join a b` | yes |\n| `not c d` | no |\n»",
    ),
    (
        "trigger-nested.json",
        r#"[{"input": {"prompt": "staple it"}, "expected": {"should_trigger": true}}«, {"input": {"prompt": "join a b"}, "expected": {"should_trigger": true}}, {"input": {"prompt": "not c d"}, "expected": {"should_trigger": false}}»]"#,
    ),
    (
        "../../../evals/routing.yaml",
        "pdf-merge:\n  should_trigger:\n    - staple it\n«    - \"join a b\"\n»  should_not_trigger:\n    - cut it\n«    - \"not c d\"\n»\
         pdf-split:\n  should_trigger:\n    - cut it\n",
    ),
];

fn with_shape(name: &str, marked: &str) -> (Project, String) {
    let project = project();
    let file = match name.strip_prefix("../../../") {
        Some(pooled) => pooled.to_owned(),
        None => format!("skills/pdf-merge/evals/{name}"),
    };
    project.write(&file, marked.split(['«', '»']).step_by(2).collect::<String>());
    (project, file)
}

#[test]
fn a_case_is_written_as_its_neighbours_are_and_no_other_byte_changes() {
    for (name, marked) in SHAPES {
        let (project, file) = with_shape(name, marked);
        add(&project, "join a b", &[]).exits(0).says(&file);
        add(&project, "not c d", &["--negative"]).exits(0).says(&file);
        assert_eq!(project.read(&file), marked.replace(['«', '»'], ""));
        assert_eq!(found(&project, "not c d"), json!([[false, file]]));
    }
}

#[test]
fn any_text_survives_and_what_a_format_cannot_hold_goes_to_a_suite_beside_it() {
    for (name, marked) in SHAPES {
        let (project, file) = with_shape(name, marked);
        add(&project, ODD, &[]).exits(0);
        let holder = if name.ends_with(".md") { SUITE } else { &file };
        assert_eq!(found(&project, ODD), json!([[true, holder]]), "{name}");

        add(&project, "page 3 alone", &["--route-to", "pdf-split"]).exits(0);
        let run = project.run(&["trigger", "-r", "offline", "--skill", "pdf-merge", "-f", "json"]);
        let report = run.json();
        let mut results = report["results"].as_array().unwrap().iter();
        let routed = results.find(|result| result["prompt"] == "page 3 alone").unwrap();
        assert_eq!(routed["route_to"], "pdf-split", "{name}");
    }
}

#[test]
fn a_suite_keeps_its_encoding() {
    let project = project();
    let utf16 = |text: &str| -> Vec<u8> {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    project.write(SUITE, utf16("should_trigger:\r\n- café\r\n"));
    add(&project, "読む", &[]).exits(0);
    let now = std::fs::read(project.path(SUITE)).unwrap();
    assert_eq!(now, utf16("should_trigger:\r\n- café\r\n- \"読む\"\r\n"));
}

#[test]
fn a_duplicate_or_a_contradiction_is_refused() {
    let project = project();
    add(&project, "Staple these scans", &[]).exits(0).says("pdf-merge:staple-these-scans");
    project.run(&["add", "cut it", "skills/pdf-split", "--route-to", "pdf-merge"]).exits(0);
    let before = project.read(SUITE);
    add(&project, " staple  these scans", &[])
        .exits(2)
        .says("is already the case pdf-merge:staple");
    add(&project, "staple these scans", &["--negative"]).exits(2).says("it should fire pdf-merge");
    add(&project, "cut it", &["--negative"]).exits(2).says("contradicts pdf-split:cut-it");
    add(&project, "x", &["--route-to", "pdf-merge"])
        .exits(2)
        .says("cannot be routed to the same skill");
    add(&project, "x", &["--route-to", "pdf-slpit"]).exits(2).says("did you mean `pdf-split`?");
    add(&project, " ", &[]).exits(2).says("is empty");
    project.run(&["add", "x"]).exits(2).says("pass --skill");
    assert_eq!(project.read(SUITE), before);
    add(&project, "staple these scans twice", &[]).exits(0).says("staple-these-scans-2");
}

#[test]
fn an_outcome_suite_is_left_alone_and_a_suite_that_git_ignores_gets_a_warning() {
    let project = project();
    let outcomes = r#"{"skill_name": "pdf-merge", "evals": [{"id": 1, "prompt": "a b", "expected_output": "c"}]}"#;
    project.write("skills/pdf-merge/evals/evals.json", outcomes);
    project.write(".gitignore", "evals/\n");
    add(&project, "join a b", &[]).exits(0).says(&format!("git ignores {SUITE}"));
    assert_eq!(project.read("skills/pdf-merge/evals/evals.json"), outcomes);
    project.write("skills/.gitignore", "!evals/\n");
    assert!(!add(&project, "join c d", &[]).exits(0).stderr.contains("warning"));
}
