//! What must not move a score or a verdict, and what must not cost a trial.

use serde_json::{Value, json};

use super::{HELPED, assert_has, eval, first_run, ledger, once, one_case, scores, started};
use crate::support::Project;

fn plugin(prompt: &str, graders: &str) -> Project {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").write("skills/ledger/references/rules.md", "r");
    project.write("evals/one/setup.sh", "true").write(
        "evals/one/case.yaml",
        format!(
            "schema_version: \"1.1\"\nname: one\ncontext: {{scaffold_script: setup.sh}}\n\
             execution: {{prompt: {prompt}}}\ngraders:\n- {{type: regex, pattern: '40'}}\n{graders}"
        ),
    );
    project
}

fn scored(report: &Value) -> Value {
    let assertions = report["results"][0]["assertions"].as_array().unwrap();
    assertions.iter().map(|it| it["scored"].clone()).collect()
}

#[test]
fn no_way_of_checking_that_the_skill_was_read_enters_the_lift() {
    let project = plugin(
        "p",
        "- {type: tool_used, tool: Read, input_match: 'ledger/SKILL\\.md'}\n\
         - {type: tool_used, tool: Bash, input_match: SKILL.md}\n\
         - {type: tool_used, tool: Bash, input_match: references/rules}\n\
         - {type: regex, target: trace, pattern: 'Skill.*ledger'}\n\
         - {type: tool_used, tool: Bash}\n\
         - {type: tool_used, tool: Bash, input_match: ledger}\n\
         - {type: tool_used, tool: Bash, input_match: rules}\n\
         - {type: tool_used, tool: Write, input_match: SKILL.md}\n",
    );
    let work = r#"if has ledger; then
            load ledger; call Read '{"file_path":".claude/skills/ledger/SKILL.md"}' ok
            run 'cat .claude/skills/ledger/SKILL.md .claude/skills/ledger/references/rules.md'
        fi; say 40"#;
    let report = once(&project, work, &[]);
    assert_eq!(scored(&report), json!([true, false, false, false, false, true, true, true, true]));
    assert_eq!(scores(&report, "with"), json!([1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0]));
    assert_eq!(report["skills"][0]["lift"]["value"], 0.0);

    let project = plugin("p", "- {type: tool_used, tool: Bash, input_match: touch}\n");
    let report = once(&project, "run 'cat .claude/skills/ledger/SKILL.md; touch a'; say 40", &[]);
    assert_eq!(scores(&report, "with"), json!([1.0, 1.0]));
}

#[test]
fn a_check_of_the_work_is_scored_however_close_it_comes_to_the_skill() {
    let project = plugin(
        "p",
        "- {type: tool_used, tool: Bash, input_match: march}\n\
         - {type: tool_used, tool: Bash, input_match: '\\.py'}\n",
    );
    project.write("skills/ledger/references/example.py", "");
    let work = "run 'cat .claude/skills/ledger/SKILL.md && cat march.csv'; say 40";
    let report = once(&project, work, &[]);
    assert_eq!(scored(&report), json!([true, true, true]));
    assert_eq!(scores(&report, "with"), json!([1.0, 1.0, 0.0]));

    let project = ledger(one_case(json!(["Invokes /api before returning", "Invokes `/ledger`"])));
    let listed = project.run(&["eval", "--list", "-f", "json"]).json();
    let is_scored = |at: usize| listed["cases"][0]["assertions"][at]["scored"].clone();
    assert_eq!([is_scored(0), is_scored(1)], [true, false]);
}

#[test]
fn a_waza_grader_is_scored_without_its_part_about_loading() {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").write(
        "evals/ledger/eval.yaml",
        "skill: ledger\ntasks: ['tasks/*.yaml']\ngraders:\n\
         - {type: behavior, config: {max_tool_calls: 10, required_tools: [skill]}}\n\
         - {type: program, config: {command: sh, args: [far.sh]}}\n",
    );
    project.write("evals/far.sh", "true");
    project.write("evals/ledger/tasks/one.yaml", "inputs: {prompt: p, bogus: 3}");
    let report = once(&project, "say 40", &[]);
    assert_eq!(scores(&report, "baseline"), json!([1.0, null]));
    assert_has(&report["results"][0]["assertions"][1]["unchecked"], "the sandbox hides");
    assert_has(&report["warnings"], "`bogus` is not known");
}

#[test]
fn a_statement_about_loading_is_decided_for_the_skill_that_it_names() {
    let project = ledger(one_case(json!([
        "contains '40'",
        "The skill triggers on this prompt",
        "Invokes /ledger",
        "The ledger skill is invoked via the Skill tool",
        "Uses the provided skill",
        "Does not invoke the pdf skill",
        "Invokes the pdf skill",
        {"type": "skill_used", "skill": "pdf"},
    ])));
    project.skill("pdf", "Reads PDFs.");
    let report = once(&project, "say 40", &[]);
    assert_eq!(scores(&report, "with"), json!([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]));
    assert_eq!(report["skills"][0]["lift"]["value"], 0.0);
}

#[test]
fn a_case_in_which_only_one_side_asks_leaves_no_verdict() {
    let assertion = json!({"type": "contains", "value": "40", "text": "Answers the question"});
    let case = |prompt| json!({"prompt": prompt, "assertions": [assertion]});
    let project = ledger(json!([case("one"), case("two")]));
    let work =
        "case $prompt in '/ledger two') say 'Which statement?';; one) say 70;; *) say 40;; esac";
    eval(&project, work, &["--min-score", "1"])
        .exits(3)
        .says("1 of 2 cases could not be scored")
        .says("the agent stopped to ask: Which statement?");
}

#[test]
fn an_assertion_of_several_values_earns_all_or_nothing() {
    let project = ledger(one_case(json!([
        {"type": "not_contains", "values": ["70", "aa", "bb"]},
        {"type": "substring_all", "values": ["Total", "40", "zzz"]},
    ])));
    let report = once(&project, HELPED, &[]);
    assert_eq!(
        [scores(&report, "with"), scores(&report, "baseline")],
        [json!([1.0, 0.0]), json!([0.0, 0.0])]
    );
}

#[test]
fn a_command_fails_for_the_agents_faults_and_not_for_the_suites() {
    let project = Project::new();
    let cases = one_case(json!([
        {"type": "command", "run": "sh run.sh"},
        {"type": "command", "run": "sh \"$SKILLCUE_SUITE_DIR/check.sh\""},
        {"type": "command", "run": "echo 1", "expected_output": "The total is 40"},
    ]));
    project.skill("ledger", "Totals.").write("skills/ledger/evals.json", cases.to_string());
    let report = once(&project, "echo 'ehco 40' > run.sh; say done", &["--against", "none"]);
    assert_eq!(scores(&report, "with"), json!([0.0, null, null]));
    assert_has(&report["results"][0]["assertions"][1]["unchecked"], "move the suite");
}

#[test]
fn a_case_is_run_if_it_has_a_task_and_something_to_judge() {
    let project = ledger(json!([
        {"prompt": "/ledger", "assertions": ["contains '40'"]},
        {"prompt": "p", "assertions": ["Uses the skill"], "expected_output": "a total of 40"},
    ]));
    let cases = &project.run(&["eval", "--list", "-f", "json"]).json()["cases"];
    assert_has(&cases[0]["not_run"], "only calls the skill");
    assert_eq!(cases[1]["not_run"], Value::Null);
    assert_eq!(cases[1]["assertions"].as_array().unwrap().len(), 1);

    let case = json!({"prompt": "/ledger", "prompt_baseline": "p", "assertions": ["contains 'a'"]});
    let project = ledger(json!([case]));
    once(&project, "say a", &["-j", "1"]);
    assert_eq!(started(&project), ["/ledger", "p"]);
}

#[test]
fn load_overrides_the_prompt_or_says_that_it_cannot() {
    let project = plugin("/ledger total it", "");
    let loaded = |args| first_run(&once(&project, "say 40", args), "with")["loaded"].clone();
    assert_eq!([loaded(&[]), loaded(&["--load", "natural"])], [true, false]);
    project.skill("pdf", "Reads PDFs.");
    eval(&project, "say 40", &["--load", "force", "--trials", "1"])
        .says("--load force has no effect on");
}

#[test]
fn neither_a_saved_report_nor_another_suite_costs_a_trial() {
    let project = plugin("p", "");
    let suite =
        |text| json!({"skill_name": "ledger", "evals": one_case(json!([text]))}).to_string();
    project.write("evals/evals.json", suite("contains '40'"));
    for (format, file) in [
        ("sarif", "skills/ledger/report.sarif"),
        ("github", "skills/ledger/notes.out"),
        ("console", "skills/ledger/report.txt"),
        ("html", "evals/report.html"),
    ] {
        eval(&project, HELPED, &["--trials", "1", "-f", format, "-o", file]).exits(0);
    }
    project.write("evals/evals.json", suite("contains '41'"));
    project.write("skills/ledger/grading.json", r#"[{"passed": true, "evidence": "40"}]"#);
    once(&project, HELPED, &[]);
    assert_eq!(started(&project).len(), 4);

    project.write("evals/seed.csv", "1");
    once(&project, HELPED, &[]);
    assert_eq!(started(&project).len(), 6);

    project.write("skills/ledger/assets/grading.json", r#"{"passed": 60, "distinction": 85}"#);
    once(&project, HELPED, &[]);
    assert_eq!(started(&project).len(), 8);
}
