//! Assertions that need no model, and runs that get no score.

use serde_json::json;

use super::{assert_has, eval, first_run, ledger, once, one_case, scores};
use crate::support::Project;

#[test]
fn each_type_of_assertion_can_pass_and_can_fail() {
    let project = ledger(one_case(json!([
        {"type": "contains", "value": "Total"},
        {"type": "not_contains", "value": "sorry"},
        {"type": "regex", "pattern": "(?<=Total\": )\\d+"},
        {"type": "not_regex", "pattern": "^I ", "flags": "i"},
        {"type": "file_exists", "path": "out/*.csv"},
        {"type": "file_contains", "path": "out/totals.csv", "value": "Acme,40"},
        {"type": "tool_used", "tool": "Bash"},
        {"type": "command", "run": "./out/check && grep -q Total"},
        "is valid JSON", "starts with '{'", "ends with '}'", "has at least 2 lines", "contains 'x' or contains 'TOTAL'",
    ])));
    let work = r#"if [ -z "$loaded" ]; then say 'i am sorry'; finish success; fi
        run 'mkdir out; echo Acme,40 > out/totals.csv; echo true > out/check; chmod +x out/check'; say '{"Total": 40
        }'"#;
    let report = once(&project, work, &[]);
    assert_eq!(
        [scores(&report, "with"), scores(&report, "baseline")],
        [json!(vec![1.0; 13]), json!(vec![0.0; 13])]
    );
    assert_eq!(first_run(&report, "with")["grades"][5]["evidence"], "out/totals.csv has: Acme,40");
}

#[test]
fn an_assertion_means_what_its_author_meant_or_is_unchecked() {
    let expected = [
        (json!({"type": "contains", "value": "Total", "negate": true}), json!(0.0)),
        (json!({"type": "contains", "value": "Total", "expected": false}), json!(0.0)),
        (json!({"type": "file_exists", "path": "out.txt", "exists": false}), json!(0.0)),
        (
            json!({"type": "notContains", "value": "sorry", "why": "It is rude", "weight": "high"}),
            json!(1.0),
        ),
        (json!({"type": "contains", "expected": "Total"}), json!(1.0)),
        (json!({"type": "contains", "value": "Acme", "target": "out.txt"}), json!(1.0)),
        (json!({"type": "contains", "pattern": "Total\\s+\\d+"}), json!(1.0)),
        (json!({"type": "contains", "pattern": "| a | b |"}), json!(0.0)),
        (json!({"type": "pattern", "value": "^To"}), json!(1.0)),
        (json!({"type": "excludes", "value": "Total"}), json!(0.0)),
        (json!({"must_not_contain": "TOTAL"}), json!(0.0)),
        (json!({"type": "regex", "pattern": "\\d", "min_count": 3}), json!(null)),
        (json!({"type": "command", "run": "false", "expected_exit": 1}), json!(null)),
        (json!({"type": "tool_used", "tool": "Bash", "pattern": "git commit"}), json!(null)),
        (json!({"type": "is_json", "path": "out.txt"}), json!(null)),
        (json!({"type": "file_contains", "path": "*.txt", "value": "Acme"}), json!(null)),
    ];
    let (assertions, wanted): (Vec<_>, Vec<_>) = expected.into_iter().unzip();
    let project = ledger(one_case(assertions.into()));
    let report =
        once(&project, "run 'echo Acme > out.txt'; say 'Total 40'", &["--against", "none"]);
    assert_eq!(scores(&report, "with"), json!(wanted));
}

#[test]
fn plugin_graders_count_weigh_and_order() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").write("evals/one/in/old.txt", "old");
    project.write(
        "evals/one/case.yaml",
        "schema_version: \"1.1\"\nname: one\nexecution: {prompt: p}\ncontext: {add_dirs: [in]}\ngraders:\n\
         - {type: regex, pattern: a, match: 'count:2', weight: 3}\n\
         - {type: regex, pattern: x, match: not_contains, target: {source: file, path: missing}}\n\
         - {type: regex, pattern: '^new.txt$', flags: m, target: files}\n\
         - {type: regex, pattern: touch, target: trace}\n\
         - {type: file_exists, path: 'in/**'}\n\
         - {type: tool_used, tool: Bash, input_match: ls, min: 0, max: 0}\n\
         - {type: tool_order, before: {tool: Bash, input_match: touch}, after: {tool: Bash, input_match: ls}}\n\
         - {type: tool_used, tool: Skill, input_match: '\"skill\":\"ledger\"'}\n",
    );
    let report = once(
        &project,
        "if has ledger; then load ledger; fi; run 'touch new.txt'; run ls; say 'a a'",
        &[],
    );
    assert_eq!(scores(&report, "with"), json!([1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]));
    assert_eq!(
        json!([report["skills"][0]["with"], report["skills"][0]["baseline"]]),
        json!([6.0 / 9.0, 6.0 / 9.0])
    );
}

#[test]
fn waza_graders_earn_the_share_of_their_checks() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").write("evals/ledger/fixtures/a.txt", "same");
    project
        .write("evals/ledger/grade.sh", "grep -q Total && test -f \"$WAZA_WORKSPACE_DIR/a.txt\"");
    project.write(
        "evals/ledger/eval.yaml",
        "skill: ledger\ntasks: ['tasks/*.yaml']\ngraders:\n\
         - {type: text, config: {contains: [TOTAL, nothing], contains_cs: [TOTAL], regex_not_match: ['(?i)error']}}\n\
         - {type: file, config: {must_exist: [a.txt], must_not_exist: [b.txt], content_patterns: [{path: a.txt, must_match: [^s]}]}}\n\
         - {type: code, config: {assertions: ['len(output) > 3', \"'x' in output\"]}}\n\
         - {type: code, config: {assertions: ['len(unheard_of) > 3']}}\n\
         - {type: program, config: {command: sh, args: [grade.sh]}}\n\
         - {type: diff, config: {expected_files: [{path: a.txt, snapshot: fixtures/a.txt}]}}\n\
         - {type: json_schema, config: {}}\n",
    );
    let task = "id: one\ninputs: {prompt: p, files: [{path: a.txt}]}\nexpected: {output_contains: ['(?i)tot.l'], behavior: {max_tool_calls: 1}}";
    project.write("evals/ledger/tasks/one.yaml", task);
    let report = once(&project, "run ls; run ls; say 'Total 40'", &["--against", "none"]);
    assert_eq!(
        scores(&report, "with"),
        json!([0.5, 1.0, 0.5, null, 1.0, 1.0, null, 1.0, 0.0]),
        "{report:#}"
    );
    assert_eq!(report["skills"][0]["with"], 5.0 / 7.0);
}

#[test]
fn what_cannot_be_checked_in_one_run_is_outside_the_score_of_all() {
    let project = ledger(one_case(json!([
        "contains 'done'",
        {"type": "regex", "pattern": "(unclosed"},
        {"type": "file_contains", "path": "out.xlsx", "value": "40"},
        {"type": "command", "run": "no-such-linter out.xlsx"},
    ])));
    let work = r#"if [ -n "$loaded" ]; then printf 'PK\003\004cut' > out.xlsx; else echo 70 > out.xlsx; fi; say done"#;
    let report = once(&project, work, &[]);
    assert_eq!(
        [scores(&report, "with"), scores(&report, "baseline")],
        [json!([1.0, null, null, null]), json!([1.0, null, 0.0, null])]
    );
    assert_eq!(
        json!([report["skills"][0]["with"], report["skills"][0]["baseline"]]),
        json!([1.0, 1.0])
    );
    assert_has(&report["results"][0]["assertions"][2]["unchecked"], "out.xlsx could not be read");
    assert_has(&report["results"][0]["assertions"][3]["unchecked"], "not installed");
}

#[test]
fn silence_a_cut_off_run_and_a_time_out_pass_nothing() {
    for (work, error) in [
        ("say ' '", "the trial was empty"),
        ("say 'Let me look'; finish error_max_turns", "had not finished after 50 turns"),
        ("say 'Let me look'; sleep 60", "timed out"),
        ("run 'echo bwrap: setting up uid map'; say done", "the sandbox did not start a command"),
    ] {
        let project = ledger(one_case(json!(["does not contain 'error'"])));
        let timeout = if error == "timed out" { "0.3" } else { "600" };
        let report = eval(&project, work, &["--retries", "0", "--timeout", timeout, "-f", "json"])
            .exits(3)
            .json();
        let arm = &report["results"][0]["with"];
        assert_eq!(
            json!([report["skills"][0]["verdict"], arm["score"], arm["runs"], arm["errors"]]),
            json!(["error", null, 0, 2]),
            "{work}"
        );
        assert_has(&arm["details"][0]["error"], error);
    }
}

#[test]
fn a_question_is_reported_and_not_graded_unless_the_case_is_about_asking() {
    let project = ledger(json!([
        {"id": "plain", "prompt": "total it", "assertions": ["contains '40'"]},
        {"id": "vague", "prompt": "total that", "assertions": [{"type": "contains", "value": "month", "text": "Asks for the month"}]},
    ]));
    let work = "say 'Which month do you mean?'";
    let report = once(&project, work, &[]);
    let [plain, vague] = [0, 1].map(|at| &report["results"][at]["with"]);
    assert_eq!(
        json!([plain["asked"], plain["errors"], plain["score"], vague["score"]]),
        json!([1, 0, null, 1.0])
    );
    eval(&project, work, &["--trials", "1"])
        .exits(0)
        .says("the agent stopped to ask: Which month")
        .says("1 of 2 cases");
}

#[test]
fn outputs_are_kept_without_keys_or_what_links_lead_to_and_up_to_a_limit() {
    let project = ledger(one_case(json!([
        {"type": "file_contains", "path": "key.txt", "value": "[redacted]"},
        {"type": "file_contains", "path": "link", "value": "private"},
        {"type": "file_contains", "path": "huge", "value": "a"},
    ])));
    project.write("../home/notes", "private");
    let work = r#"echo $ANTHROPIC_API_KEY > key.txt; ln -s "$FAKE_DIR/notes" link; truncate -s 65M huge; say done"#;
    let report = once(&project, work, &["--against", "none"]);
    assert_eq!(scores(&report, "with"), json!([1.0, null, null]));
    assert_has(&first_run(&report, "with")["grades"][2]["evidence"], "limit of 64 MiB");
}
