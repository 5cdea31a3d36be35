//! Reading suites, by `eval --list`.

use serde_json::{Value, json};

use super::{assert_has, ledger, one_case, started, write_suite};
use crate::support::Project;

fn list(project: &Project, args: &[&str]) -> Value {
    project.run(&[&["eval", "--list", "-f", "json"], args].concat()).json()
}

/// `j` for judged, `c` for checked, `u` for unchecked and `-` for outside the score.
fn kinds(case: &Value) -> String {
    let kind = |it: &Value| match () {
        () if !it["unchecked"].is_null() => 'u',
        () if it["scored"] == false => '-',
        () if it["judged"] == true => 'j',
        () => 'c',
    };
    case["assertions"].as_array().unwrap().iter().map(kind).collect()
}

#[test]
fn evals_json_is_read_in_all_its_spellings() {
    let project = ledger(json!([]));
    let both = ["Refunds are subtracted", "contains 'Total'"];
    for (suite, expected) in [
        (json!([{"prompt": "p", "expectations": both, "assertions": both}]), "jc"),
        (
            json!({"evaluations": [{"question": "p", "expected_behavior": ["a"], "unexpected_behavior": ["b"], "files_exist": ["c"], "logs_contain": ["d"]}]}),
            "jjcc",
        ),
        (
            json!({"output_evals": [{"prompt": "p", "expected_behaviors": ["a"]}], "trigger_evals": [{"query": "q"}]}),
            "j",
        ),
        (json!({"cases": [{"prompt": "p", "ground_truth": "a table"}]}), ""),
        (json!({"skills": ["ledger"], "query": "p", "expected_behavior": ["a"]}), "j"),
        (
            one_case(
                json!([{"text": "a"}, {"name": "n", "check": "It is sorted"}, {"type": "contains", "check": "Has a title"}, {"type": "vibes", "description": "a"}]),
            ),
            "jjjj",
        ),
        (
            one_case(
                json!([{"check": "absent_regex", "pattern": "a"}, {"check": "substring_all", "values": ["a", "b"]}, {"type": "not_contains_phrase", "phrase": "a"}, {"type": "command", "run": "test -s a"}]),
            ),
            "cccc",
        ),
        (
            one_case(json!([
                "contains 'a' or contains 'b'",
                "matches regex /a or b/i",
                "is valid JSON",
                "has at least 3 lines",
                "contains 'a' and is polite"
            ])),
            "ccccj",
        ),
        (
            one_case(
                json!([{"type": "pixel_diff", "value": "a"}, {"check": "regex", "pattern": "a", "scope": "subject"}, "The agent uses the ledger skill", "Uses the skill's template"]),
            ),
            "uu-j",
        ),
        (
            one_case(json!([
                "Reads SKILL.md",
                "Invokes the `ledger` skill before it answers",
                "Skill ledger is activated",
                {"type": "skill_used", "skill": "ledger"},
                "Reads references/rules.md first",
                "Reads march.csv"
            ])),
            "----uj",
        ),
        (
            json!({"testCases": [{"userPrompt": "p", "expectedBehavior": ["a"], "mustContain": ["b", "c"]}]}),
            "jcc",
        ),
        (json!({"evals": {"one": {"input": {"prompt": "p"}, "assert": [{"contains": "a"}]}}}), "c"),
        (
            json!({"evals": [{"_section": "Totals"}, {"messages": [{"content": "p"}], "expected": "a table"}]}),
            "",
        ),
        (json!({"evals": [], "functional_evals": [{"prompt": "p", "should_not": ["guess"]}]}), "j"),
        (
            json!({"global_assertions": ["a"], "groups": [{"evals": [{"prompt": "p", "checks": ["b"]}]}]}),
            "jj",
        ),
        (
            one_case(
                json!({"has_total": "It has a total", "must_not_contain": ["a"], "max_words": 9}),
            ),
            "jcu",
        ),
    ] {
        project.write("skills/ledger/evals/evals.json", suite.to_string());
        let listed = list(&project, &[]);
        assert_eq!(json!([listed["errors"], listed["warnings"]]), json!([[], []]), "{suite}");
        assert_eq!(
            (listed["cases"].as_array().unwrap().len(), kinds(&listed["cases"][0])),
            (1, expected.into()),
            "{suite}"
        );
        assert!(listed["cases"][0]["not_run"].is_null(), "{suite}");
    }
}

#[test]
fn no_case_is_lost_given_to_another_skill_or_run_in_part_without_a_word() {
    let project = ledger(json!([]));
    project.skill("invoice", "Drafts invoices.");
    let case = |id: &str, key: &str, value: Value| json!({"id": id, "prompt": "p", "assertions": ["a"], key: value});
    let suite = json!({
        "evals": [case("a", "skill", json!("ledger")), case("b", "skill", json!("invoice"))],
        "edge_cases": [case("c", "skip", json!(true)), case("d", "turns", json!(["more"]))],
        "hard": {"cases": [case("e", "setup", json!("mkdir a")), case("f", "setup", json!("mkdir b"))]},
        "trigger_evals": [case("g", "should_trigger", json!(true))],
    });
    project.write("skills/ledger/evals/evals.json", suite.to_string());
    let listed = list(&project, &[]);
    let outline = |case: &Value| json!([case["skill"], case["id"], case["not_run"]]);
    assert_eq!(
        Value::from_iter(listed["cases"].as_array().unwrap().iter().map(outline)),
        json!([
            ["ledger", "a", null],
            ["invoice", "b", null],
            ["ledger", "c", "it is switched off"],
            ["ledger", "d", "it is a conversation of several turns"],
            ["ledger", "e", null],
            ["ledger", "f", null],
        ])
    );
    assert_eq!(listed["warnings"].as_array().unwrap().len(), 1);
    assert_has(
        &listed["warnings"][0],
        "`setup` is not known, and has no effect (and in 1 more place",
    );
}

#[test]
fn a_suite_apart_from_its_skill_is_found_from_the_top_and_from_the_skill() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").skill("invoice", "Drafts invoices.");
    let suite = |prompt: &str| json!([{"prompt": prompt, "assertions": ["a"]}]).to_string();
    project
        .write("evals/ledger/evals.json", suite("by folder"))
        .write("evaluations/invoice.json", suite("by file"));
    project.write("testing/ledger/evals/evals.json", suite("in a parallel tree"));
    project.write("ledger-workspace/iteration-1/evals/evals.json", suite("a result"));
    project.write("evals/evals.json", suite("nobody's"));
    let cases = |listed: &Value| {
        let name = |case: &Value| {
            format!("{} {} {}", case["skill"], case["id"], case["prompt"]).replace('"', "")
        };
        listed["cases"].as_array().unwrap().iter().map(name).collect::<Vec<_>>()
    };
    let all = list(&project, &[]);
    assert_eq!(
        cases(&all),
        ["ledger 1 by folder", "invoice 1 by file", "ledger 1-2 in a parallel tree"]
    );
    assert_has(&all["skipped"][0]["reason"], "does not say which skill");
    assert_eq!(
        cases(&list(&project, &["skills/ledger"])),
        ["ledger 1 by folder", "ledger 1-2 in a parallel tree"]
    );
}

#[test]
fn inputs_land_where_the_prompt_expects_them() {
    let project = ledger(json!([]));
    for file in ["evals/files/a.csv", "evals/files/app/src/b.rs", "evals/files/app/c.md"] {
        project.write(&format!("skills/ledger/{file}"), "text");
    }
    let app = json!(["evals/files/app/src/b.rs", "evals/files/app/c.md"]);
    for (prompt, files, places) in [
        ("total a.csv.", json!(["evals/files/a.csv"]), json!(["a.csv"])),
        ("total `evals/files/a.csv`", json!(["evals/files/a.csv"]), json!(["evals/files/a.csv"])),
        ("total __RUN_DIR__/in/a.csv", json!(["files/a.csv"]), json!(["in/a.csv"])),
        ("total it", json!(["skills/ledger/evals/files/a.csv"]), json!(["a.csv"])),
        ("review it", app.clone(), json!(["src/b.rs", "c.md"])),
        (
            "review evals/files/app",
            app,
            json!(["evals/files/app/src/b.rs", "evals/files/app/c.md"]),
        ),
        ("review it", json!(["files/app/src"]), json!(["b.rs"])),
        // An input keeps its place beside the one that the prompt names.
        (
            "review app/c.md",
            json!(["files/app/c.md", "files/app/src/b.rs"]),
            json!(["app/c.md", "app/src/b.rs"]),
        ),
        (
            "review c.md",
            json!(["files/app/c.md", "files/app/src/b.rs", "files/a.csv"]),
            json!(["c.md", "src/b.rs", "a.csv"]),
        ),
        (
            "total it",
            json!(["", {"source": "files/a.csv", "dest": "in/b.csv"}]),
            json!(["in/b.csv"]),
        ),
        (
            "total it",
            json!({"notes.txt": "Some text", "b.csv": "files/a.csv"}),
            json!(["notes.txt", "b.csv"]),
        ),
    ] {
        write_suite(&project, json!([{"prompt": prompt, "files": files, "assertions": ["a"]}]));
        assert_eq!(list(&project, &[])["cases"][0]["inputs"], places, "{prompt}");
    }
}

#[test]
fn the_list_finds_missing_inputs_bad_patterns_and_checks_that_cannot_fail() {
    let project = ledger(json!([
        {"id": "inputs", "prompt": "p", "files": ["<your file>", "../../../home/secret", "link"], "assertions": ["a"]},
        {"id": "pattern", "prompt": "p", "assertions": [{"type": "regex", "pattern": "(a"}, {"type": "contains"}, "a"]},
        {"id": "certain", "prompt": "Use the ledger skill on a.csv", "files": ["a.csv", {"path": "expected.csv", "content": "a"}], "asertions": ["a"], "assertions": [
            {"type": "regex", "pattern": "a*"}, {"type": "file_exists", "path": "a.csv"}, {"type": "command", "run": "grep x y || true"}]},
        {"id": "own", "prompt": "p", "files": ["SKILL.md"], "assertions": ["a"]},
        {"id": "empty"},
    ]));
    project.write("skills/ledger/a.csv", "a").write("../home/secret", "s");
    std::os::unix::fs::symlink(project.home().join("secret"), project.path("skills/ledger/link"))
        .unwrap();
    insta::assert_snapshot!(project.run(&["eval", "--list", "--verbose"]).exits(2));
    assert!(started(&project).is_empty());
}

#[test]
fn plugin_cases_are_for_the_skill_that_they_require_or_for_the_whole_plugin() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").skill("invoice", "Drafts invoices.");
    project.write(".claude-plugin/plugin.json", r#"{"name": "books"}"#);
    project.write(
        "evals/group/totals/case.yaml",
        "schema_version: \"1.1\"\nname: totals\nexecution:\n  prompt: overridden\n  max_trns: 2\ncontext:\n  add_dirs: [data]\n\
         graders:\n- {type: tool_used, tool: Skill, input_match: 'books:ledger'}\n- {type: llm, criteria: Is sorted, weight: 2}\n",
    );
    project
        .write("evals/group/totals/prompt.md", "---\nmax_turns: 4\n---\nTotal data/a.csv\n")
        .write("evals/group/totals/data/a.csv", "a");
    project.write(
        "evals/group/totals/graders/a.md",
        "---\ntype: regex\npattern: '(?<!no )total'\narm: with-only\n---\n",
    );
    project.write(
        "evals/group/totals/graders/b.md",
        "---\ntype: tool_order\nbefore: Read\nafter: {tool: Bash, input_match: sort}\n---\n",
    );
    project
        .write("evals/any/prompt.md", "Do the books")
        .write("evals/any/graders/criteria.md", "It balances.");
    let listed = list(&project, &[]);
    let [any, totals] = [0, 1].map(|at| &listed["cases"][at]);
    assert_eq!((&any["skill"], kinds(any)), (&json!("books:*"), "j".into()));
    assert_eq!((&totals["skill"], kinds(totals)), (&json!("ledger"), "-j-c".into()));
    assert_eq!(
        json!([totals["prompt"], totals["load"], totals["inputs"]]),
        json!(["Total data/a.csv", "natural", ["data/a.csv"]])
    );
    assert_has(&listed["warnings"], "did you mean `max_turns`?");
}

#[test]
fn other_formats_are_named_and_not_run_and_test_only_mentions_suites() {
    let project = ledger(one_case(json!(["a"])));
    project
        .write("evals/a/eval.yaml", "stimuli: [{prompt: p}]")
        .write("evals/b/eval.yaml", "scenarios: [{prompt: p}, {prompt: q}]");
    project
        .write("evals/c/eval.yaml", "cases: {files: [a.yaml]}")
        .write("evals/promptfooconfig.yaml", "tests: []");
    project.write("evals/d/one/task.md", "p").write("evals/d/one/criteria.json", "{}");
    project.write("tasks/e/task.toml", "").write("tasks/e/instruction.md", "p");
    project.write("skills/ledger/evals/triggers.yaml", "test_cases: [{prompt: p, contains: a}]");
    let listed = list(&project, &[]);
    assert_eq!(listed["cases"].as_array().unwrap().len(), 1);
    let skipped = listed["skipped"].clone();
    for tool in ["Vally", "skill-validator", "skill-up", "promptfoo", "Tessl", "Harbor"] {
        assert_has(&skipped, &format!("the format of {tool} is not run"));
    }
    ledger(one_case(json!(["a"]))).run(&["test"]).says("skillcue eval");
}

#[test]
fn a_broken_suite_is_placed_and_the_others_are_still_read() {
    let project = ledger(one_case(json!(["a"])));
    project
        .skill("invoice", "Drafts invoices.")
        .write("skills/invoice/evals/evals.json", "{\"evals\": [\n{\"prompt\" 1}]}");
    let run = project.run(&["eval", "--list"]).exits(2);
    run.says("skills/invoice/evals/evals.json:2:").says("1 case for 1 skill");
}
