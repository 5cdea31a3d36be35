//! Suites with mistakes in them, and suites past the limits.

use super::{Read, two_skills};

const OURS: &str = "skills/merge/evals/triggers.yaml";

#[test]
fn a_bad_case_names_its_line_and_the_accepted_values_and_the_rest_still_run() {
    for (case, message) in [
        (
            "{prompt: b, expected: maybe}",
            "`expected` must be `trigger` or `no_trigger`, not `maybe`",
        ),
        ("{prompt: b, expected: }", "`expected` must be `trigger` or `no_trigger`"),
        (
            "{prompt: b, type: implict}",
            "`explicit`, `implicit`, `contextual` or `negative`, not `implict`",
        ),
        (
            "{prompt: b, type: negative, expected: trigger}",
            "type `negative` cannot expect `trigger`",
        ),
        ("{prompt: b, expcted: no_trigger}", "unknown key `expcted`"),
        ("{prompt: b, expected: trigger, expected: no_trigger}", "contradicts"),
        ("{id: a, prompt: b}", "duplicate id `a`, first used on line 2"),
        ("{prompt: ' '}", "the prompt is empty"),
        ("{prompt: }", "the prompt is empty"),
        ("{prompt: [b]}", "the prompt must be text"),
        (r#"{prompt: "a\0b"}"#, "NUL"),
        ("{id: b, expected: trigger}", "has no `prompt`"),
        ("{id: b, description: about b}", "has no `prompt`"),
        ("just text", "has no `prompt`"),
        ("{prompt: b, runtime: cursor}", "must be one of claude, codex"),
        ("{prompt: b, exit_code: zero}", "`exit_code` must be a whole number"),
        ("{prompt: b, files_created: [../x]}", "`../x` leaves the trial's folder"),
        ("{prompt: b, fixture: {/etc/x: y}}", "`/etc/x` leaves the trial's folder"),
        ("{prompt: b, fixture: {a: x, a/b: y}}", "is under a path that is a file"),
        ("{prompt: b, fixture: folder}", "must map each path"),
        ("{prompt: b, route_to: split}", "`route_to` needs `expected: no_trigger`"),
        ("{prompt: b, fired_when: {tool_usd: Bash}}", "did you mean `tool_used`?"),
        ("{prompt: b, fired_when: {tool_used: Bash, input_matches: '('}}", "unclosed group"),
        ("{prompt: b, fired_when: {any: []}}", "a condition is needed"),
        ("{prompt: b, fired_when: {request_contains: x}}", "not supported"),
    ] {
        let read = Read::file(OURS, format!("test_cases:\n- {{id: a, prompt: a}}\n- {case}\n"))
            .refuses(&["skills/merge/evals/triggers.yaml:3:", message]);
        assert_eq!(read.cases(), ["merge +a"], "{case}");
    }
}

#[test]
fn other_formats_are_as_strict_about_labels() {
    let json = "skills/merge/evals/x.json";
    Read::file(json, "[\n{\"query\": \"a\", \"should_trigger\": \"maybe\"}]")
        .refuses(&["x.json:2:", "`true` or `false`"]);
    Read::file(json, r#"[{"query": "a", "should_trigger": -1}]"#).refuses(&["not `-1`"]);
    Read::file(json, r#"[{"q": "a", "expect": "trigger"}, {"q": "b", "expect": "triger"}]"#)
        .refuses(&["not `triger`"]);
    Read::file(json, r#"[{"qery": "a", "should_trigger": true}]"#).refuses(&["has no `prompt`"]);
    Read::file(json, r#"{"should_trigger": ["a", null]}"#).refuses(&["a prompt must be text"]);
    Read::file(json, r#"{"should_trigger": "a b", "should_not_trigger": ["c d"]}"#)
        .refuses(&["must be a list"]);
    Read::file(json, r#"{"should_trigger_prompts": [{"prompt": "a", "confidence": "low"}]}"#)
        .refuses(&["`high` or `medium`"]);
}

#[test]
fn a_file_that_will_not_parse_is_an_error_where_a_suite_belongs() {
    for path in [
        OURS,
        "skills/merge/tests/routing.json",
        "skills/merge/eval.yaml",
        "evals/triggers/merge.json",
        "trigger-evals.json",
    ] {
        let project = two_skills();
        project
            .write(path, "{\n\"a\": [")
            .write("skills/split/evals/triggers.yaml", "test_cases: [{prompt: a}]");
        let read = Read::of(&project, &[]).refuses(&[&format!("{path}:"), "invalid"]);
        assert_eq!(read.cases(), ["split +a"]);
    }
    Read::file(OURS, "test_cases: 5").refuses(&["`test_cases` must be a list"]);
    Read::file(OURS, "skill: merge\ntestcase:\n- {prompt: a}").refuses(&["no label"]);
    Read::file(OURS, "version: 2\ntest_cases: [{prompt: a}]").refuses(&["the accepted value is 1"]);
}

#[test]
fn a_broken_row_is_named_and_never_misread() {
    let csv = "skills/merge/evals/triggers.csv";
    let read = Read::file(csv, "should_trigger,prompt\ntrue,a\nfalse,b, c\n")
        .refuses(&["triggers.csv:3:", "more cells"]);
    assert_eq!(read.cases(), ["merge +a"]);
    Read::file(csv, "should_trigger,prompt\ntrue,\"a\nfalse,b\n")
        .refuses(&["triggers.csv:2:", "never closed"]);
    Read::file(csv, "should_trigger,prompt\ntrue,\n").refuses(&["triggers.csv:2:", "prompt"]);
    Read::file(csv, "true,a\nfalse,b\n").refuses(&["no column is headed `prompt`"]);
    let lines = "{\"query\":\"a\",\"should_trigger\":true}\n{\"query\":\"b\",\"sho\n";
    let read = Read::file("skills/merge/evals/x.jsonl", lines).refuses(&["x.jsonl:2:"]);
    assert_eq!(read.cases(), ["merge +a"]);
}

#[test]
fn each_limit_is_named() {
    let prompt = |bytes| format!("test_cases: [{{prompt: {}}}]", "a".repeat(bytes));
    assert_eq!(Read::file(OURS, prompt(256 * 1024)).cases().len(), 1);
    Read::file(OURS, prompt(256 * 1024 + 1)).refuses(&["limit of 256 KiB"]);
    Read::file("skills/merge/evals/x.json", "[".repeat(100_000)).refuses(&["limit of 64"]);
    let levels = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    Read::file(OURS, format!("a0: &a0 x\n{}", levels.collect::<String>()))
        .refuses(&["aliases expand past the limit"]);

    let names: Vec<_> = (0..2000).map(|n| format!("s{n}")).collect();
    let repeated = format!("- {{prompt: {}, expected_skills: {names:?}}}", "a".repeat(200_000));
    Read::file(OURS, repeated).refuses(&["expand past the limit of 256 MiB"]);

    let project = two_skills();
    project.write(OURS, "");
    std::fs::File::options()
        .write(true)
        .open(project.path(OURS))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    Read::of(&project, &[]).refuses(&["limit of 64 MiB"]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let text = format!("test_cases:\n{}", "- {prompt: a, expected: maybe}\n".repeat(50));
    Read::file(OURS, text).refuses(&["triggers.yaml:21:", "has 30 more errors"]);
}

#[test]
fn slips_in_yaml_are_named_and_lose_no_prompt_in_silence() {
    for (text, cure) in [
        ("should_trigger:\n- Note: join them\n- a", "quote one that holds `: `"),
        ("- should_trigger: join them", "must be a list of prompts"),
        ("skill:\u{a0}merge\nshould_trigger: [a]", "no-break space"),
        ("should_trigger:\n\t- a", "indent with spaces"),
    ] {
        Read::file(OURS, text).refuses(&[cure]);
    }
    Read::file(OURS, "positive: [a]\nnegative: [{pattern: b}]")
        .gives_and_skips(&["merge +a"], &["1 no prompt"]);
}

#[test]
fn cases_for_a_skill_with_no_description_come_with_a_warning() {
    let project = two_skills();
    project.write("skills/merge/SKILL.md", "# Merge").write(OURS, "test_cases: [{prompt: a}]");
    Read::of(&project, &[]).gives(&["merge +a"]).says("skills/merge/SKILL.md has no description");
}
