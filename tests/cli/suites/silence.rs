//! Files that are no suites.

use super::{Read, two_skills};

const OTHER_FILES: &[(&str, &str)] = &[
    (
        "skills/merge/evals/trigger-run.json",
        r#"{"results":[{"query":"x","should_trigger":true,"trigger_rate":1.0,"pass":true}]}"#,
    ),
    ("skills/merge/evals/last.json", r#"[{"query":"x","should_trigger":true,"triggered":false}]"#),
    ("skills/merge/evals/last.csv", "prompt,should_trigger,passed\nx,true,false\n"),
    ("skills/merge/evals/trigger-results.json", "{cut off"),
    ("skills/merge/evals/results/triggers.json", r#"[{"query":"x","should_trigger":true}]"#),
    ("skills/merge/evals/files/broken.json", "{on purpose"),
    ("skills/merge/evals/config.json", r#"{"runs": 3, "should_trigger": 10, "model": "m"}"#),
    ("skills/merge/evals/empty.json", ""),
    ("skills/merge/.sklab/evals/1.json", "{cut off"),
    ("skills/merge/.sklab/traces/a.jsonl", "{\n\"type\": \"system\"\n}\n{\n}"),
    (
        "skills/merge/assets/trigger-evals.template.json",
        r#"[{"query":"TODO","should_trigger":true}]"#,
    ),
    ("skills/merge/assets/words.json", r#"{"positive":["good day"],"negative":["bad day"]}"#),
    ("skills/merge/tests/reviews.csv", "text,label\nloved it,positive\nhated it,negative\n"),
    (
        "skills/merge/tests/cases.json",
        r#"[{"input":"a@b.c","expected":true},{"input":"a","expected":false}]"#,
    ),
    (
        "skills/merge/tests/scenarios.yaml",
        "scenarios:\n- {given: a cart, when: I pay, then: it ships}",
    ),
    (
        "skills/merge/tests/flows.yaml",
        "cases:\n- {name: n, params: {query: x, should_trigger: true}, expect: {path: [a]}}",
    ),
    (
        "skills/merge/agents/openai.yaml",
        "interface: {default_prompt: Use $merge}\npolicy: {allow_implicit_invocation: true}",
    ),
    (
        "skills/merge/manifest.json",
        r#"{"name":"merge","triggers":["merge pdf"],"prompts":["join them"]}"#,
    ),
    (
        "skills-index.json",
        r#"{"skills":[{"name":"merge","triggers":["merge pdf"],"prompts":["join them"]}]}"#,
    ),
    (
        "skill-rules.json",
        r#"{"skills":{"merge":{"promptTriggers":{"keywords":["merge pdf"]}},"split":["a b"]}}"#,
    ),
    ("hooks/intent-routes.json", r#"{"routes":{"join/staple":"merge","cut":{"skill":"split"}}}"#),
    ("skills/merge/evals/out.json", r#"[{"query":"x","should_trigger":true,"result":"PASS"}]"#),
    ("skills/merge/evals/got.json", r#"[{"query":"x","expected":"merge","actual":["split"]}]"#),
    ("skills/merge/evals/old-results.json", r#"[{"query":"x","should_trigger":true,"n":3}]"#),
    ("skills/merge/evals/rubric.yaml", "must_use: [the pdf library]\nmust_not_use: [a scanner]"),
    ("skills/merge/evals/tsconfig.json", "{cut off"),
    ("skills/merge/evals/._triggers.json", "\0\u{5}\u{16}\u{7}"),
    ("app/tests/search.json", r#"[{"query":"select 1","expected":true}]"#),
    ("app/tests/tone.json", r#"{"positive":["good day"],"negative":["bad day"]}"#),
    ("package-lock.json", r#"{"packages":{"expect":{"version":"1"}}"#),
    (".github/workflows/trigger-evals.yml", "on: {{ not yaml"),
    ("chart/triggers.yaml", "{{- if .Values.trigger }}\n- a: ["),
    ("docs/suite.schema.json", r#"{"examples":[{"query":"x","should_trigger":true}]}"#),
];

#[test]
fn are_passed_over_without_a_word() {
    let project = two_skills();
    project.write("skills/merge/evals/triggers.yaml", "test_cases: [{prompt: a}]");
    let alone = Read::of(&project, &[]);
    project.write("skills/merge/evals/saved.json", &alone.run.stdout);
    for (path, text) in OTHER_FILES {
        project.write(path, text);
    }
    let read = Read::of(&project, &[]).gives(&["merge +a"]);
    assert_eq!(read.run.stderr, alone.run.stderr);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_never_opened() {
    let project = two_skills();
    project.write("skills/merge/evals/triggers.yaml", "test_cases: [{prompt: a}]");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path("pipe.json"))
            .status()
            .unwrap()
            .success()
    );
    Read::of(&project, &[]).gives(&["merge +a"]);
}
