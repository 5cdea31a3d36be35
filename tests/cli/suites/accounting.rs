//! Every case is read or accounted for, and none is made up.

use insta::assert_snapshot;
use serde_json::json;

use super::{Read, two_skills};
use crate::support::Project;

const QUERIES: &str =
    r#"[{"query": "a", "should_trigger": true}, {"query": "b", "should_trigger": false}]"#;
const BOTH: [&str; 2] = ["merge +a", "merge -b"];

fn one_skill() -> Project {
    let project = Project::new();
    project.skill("merge", "Merge PDF files into one.");
    project
}

fn with_losses() -> Project {
    let project = two_skills();
    project
        .write("evals/triggers.json", QUERIES)
        .write("evals/results/run-1.json", QUERIES)
        .write("tests/test_triggers.py", "SHOULD_TRIGGER = [\n  'join these two scans',\n]\n")
        .write(
            "tests/run_triggers.py",
            "if case['should_trigger']:\n  should_trigger = case.get('should_trigger')\n",
        );
    project
}

#[test]
fn the_list_has_each_file_its_cases_and_each_skip_with_its_cure() {
    let project = with_losses();
    project.write("skills/merge/evals/x.yaml", "should_trigger: [join them]\nambiguous: [do it]");
    assert_snapshot!(project.run(&["trigger", "--list"]));
    let list = project.run(&["trigger", "--list", "-f", "json"]).exits(0).json();
    let case = json!({"skill": "merge", "id": "positive-1", "file": "skills/merge/evals/x.yaml", "line": 1, "prompt": "join them", "expected_trigger": true});
    assert_eq!((&list["kind"], &list["cases"]), (&json!("cases"), &json!([case])));
    project
        .write("skills/split/evals/x.json", "{")
        .run(&["trigger", "--list"])
        .exits(2)
        .says("join them");
}

#[test]
fn test_says_what_was_skipped_even_when_nothing_is_left() {
    let project = with_losses();
    for format in ["console", "markdown", "html", "junit", "github", "sarif", "json"] {
        project
            .run(&["test", "-f", format])
            .exits(0)
            .says("evals/triggers.json")
            .says("tests/test_triggers.py");
    }
    project
        .run(&["test"])
        .says("Passed: no failures in 2 skills; 2 cases skipped in 1 file, and 1 file not read");
    project.run(&["trigger", "-r", "offline"]).exits(2).says("skipped 2 cases").says("[[suites]]");
}

#[test]
fn a_plain_label_outranks_a_loose_key() {
    let suite = r#"[{"prompt": "a", "should_trigger": true, "expected_route": "quick"}, {"prompt": "b", "should_trigger": false}]"#;
    Read::of(one_skill().write("evals/trigger_cases.json", suite), &[]).gives(&BOTH);
    Read::file("skills/merge/evals/x.json", suite.replace("quick", "split")).gives(&BOTH);
}

#[test]
fn any_of_several_skills_may_take_a_prompt() {
    let suite = "- {prompt: a, expected_skills_any_of: [merge]}\n- {prompt: b, any_of: [split, merge]}\n\
                 - {prompt: c, expected_skill: merge, acceptable_skills: [split]}";
    let read = Read::file("evals/loading.yaml", suite).gives(&["merge +a", "merge +c", "split +b"]);
    assert_eq!(read.list("results")[2]["needs_live_run"], true);
}

#[test]
fn variants_of_one_skill_are_one_owner_and_no_rivals() {
    let project = Project::new();
    for (agent, ending) in [("one", "."), ("two", ", quickly.")] {
        let text = format!(
            "---\ndescription: Merge several PDF files into one document{ending}\n---\nFor {agent}.\n"
        );
        project.write(&format!("{agent}/skills/merge/SKILL.md"), text);
    }
    project.write("evals/trigger/merge.json", QUERIES);
    assert_eq!(
        Read::of(&project, &[]).gives(&["one:merge +a", "one:merge -b"]).report["roster_size"],
        1
    );
}

#[test]
fn the_owner_may_be_named_next_door_or_without_its_prefix() {
    let project = two_skills();
    project
        .write("evals/evals.json", r#"{"skill_name": "merge", "evals": []}"#)
        .write("evals/trigger_eval.json", QUERIES);
    Read::of(&project, &[]).gives(&BOTH);
    let project = Project::new();
    project
        .skill("pdf-merge", "m")
        .skill("pdf-split", "s")
        .write("evals/merge/triggers.json", QUERIES);
    Read::of(&project, &[]).gives(&["pdf-merge +a", "pdf-merge -b"]);
}

#[test]
fn negatives_with_no_owner_are_for_every_skill() {
    let negatives = r#"[{"query": "b", "should_trigger": false}]"#;
    Read::file("eval/negatives.json", negatives).gives(&["merge -b", "split -b"]);
    Read::file("evals/triggers.yaml", "skills: {merge: {positive: [a]}}\nnegative: [b]")
        .gives(&["merge +a", "merge -b", "split -b"]);
    Read::file("evals/ghost/negatives.json", negatives)
        .refuses(&["it could belong to several skills"]);
}

#[test]
fn a_word_in_a_files_name_hides_no_suite() {
    for name in ["merge-vs-schema-design", "file-lock-cases", "template-picking"] {
        Read::file(
            &format!("testing/{name}.json"),
            r#"[{"prompt": "a", "expected_skill": "merge"}]"#,
        )
        .gives(&BOTH[..1]);
    }
}

#[test]
fn saved_results_test_data_and_other_projects_give_no_case() {
    let outcomes = r#"{"skill_name": "merge", "evals": [{"prompt": "x", "expected_output": "y"}]}"#;
    let project = one_skill();
    project
        .write("evals/triggers.json", QUERIES)
        .write(
            "eval/results-embed/20260225-232711/none.csv",
            "prompt,expected_skill,mode\nx,merge,none\n",
        )
        .write("eval/last.csv", "prompt,expected_skill,delivered\nx,merge,true\n")
        .write("skills/merge/tests/fixtures/v1.0-evals.json", outcomes)
        .write("skills/merge/evals/evals.example.json", outcomes)
        .write("skills/merge/references/example-evals.json", outcomes)
        .write("services/ml/evals/config.yaml", "model: {{ model }}\n{% if a %}\n")
        .write(
            "services/ml/evals/evals.json",
            r#"{"evals": [{"prompt": "x", "expected_output": "y"}]}"#,
        )
        .write("services/ml/tests/cases.json", r#"[{"query": "x", "expected": true}]"#)
        .write("evals/config.yaml", "model: {{ model }}\n{% if a %}\n");
    assert_eq!(Read::of(&project, &[]).gives(&BOTH).run.stderr, "");
    project.run(&["test"]).exits(0);

    let skipped = ["2 it is among test data or saved copies"];
    for path in [
        "evals/2026-01-05/triggers.json",
        "evals/archive/triggers.json",
        "tests/fixtures/repo/evals/triggers.json",
    ] {
        let project = one_skill();
        project
            .write("evals/triggers.json", QUERIES)
            .write(path, QUERIES.replace("\"a\"", "\"old\""));
        Read::of(&project, &[]).gives_and_skips(&BOTH, &skipped);
    }
}

#[test]
fn a_suite_that_only_may_be_something_else_is_counted() {
    let noted = "- {query: x, should_trigger: true, observed: flaky}\n- {query: y, should_trigger: true}\n- {query: z, should_trigger: false}";
    let loose = r#"{"positive": ["x"], "negative": ["y"]}"#;
    let code = "[{prompt: 'join the scans', skill: 'merge'},\n{prompt: 'staple them all', skill: 'merge'}]";
    for (path, text, skip) in [
        ("evals/noted.yaml", noted, "3 some of them seem to hold the results of a run"),
        ("evals/structured-output/merge.json", QUERIES, "2 it is among test data or saved copies"),
        ("harness/evals/trigger-cases.json", loose, "2 it seems to be another project's"),
        ("tests/skills.test.ts", code, "0 it looks like a suite, but is test code"),
        (
            "tests/triggers.csv",
            "name,event\nt1,insert\n",
            "0 it looks like a suite, but is in an unknown layout",
        ),
    ] {
        let project = one_skill();
        project.write("evals/triggers.json", QUERIES).write(path, text);
        Read::of(&project, &[]).gives_and_skips(&BOTH, &[skip]);
    }
}

#[test]
fn a_description_is_the_prompt_only_where_no_case_has_another() {
    let path = "skills/merge/evals/triggers.json";
    Read::file(path, QUERIES.replace("query", "description")).gives(&BOTH);
    Read::file(path, QUERIES.replacen("query", "description", 1)).refuses(&["has no `prompt`"]);
}

#[test]
fn a_clone_next_door_is_a_rival_only_in_an_agents_folder() {
    for (folder, roster_size) in [("code", 1), (".claude/skills", 2)] {
        let project = Project::new();
        for name in ["merge", "split"] {
            project.write(&format!("{folder}/{name}/SKILL.md"), "---\ndescription: d\n---\n");
            project.write(&format!("{folder}/{name}/.git/HEAD"), "");
        }
        project.write(&format!("{folder}/merge/evals/x.json"), QUERIES);
        let read = Read::of(&project, &[&format!("{folder}/merge")]).gives(&BOTH);
        assert_eq!(read.report["roster_size"], roster_size);
    }
}

#[test]
fn a_result_is_told_by_what_it_records_and_a_case_by_what_it_asks() {
    let with = |keys| {
        Read::of(
            two_skills()
                .write("evals/x.yaml", format!("- {{prompt: a, expected_skill: merge, {keys}}}")),
            &[],
        )
    };
    for keys in [
        "hit: true",
        "top1: split",
        "best_score: 0.4",
        "elapsed_s: 3",
        "triggers: 2, runs: 3",
        "status: PASS",
        "rate: 2/3",
        "should_trigger: true, did_fire: false",
        "should_trigger: true, runs: [true, false]",
        "response: Done, model: m",
    ] {
        assert_eq!(with(keys).cases(), [""; 0], "{keys}");
    }
    for keys in [
        "min_score: 0.4",
        "max_tokens: 9",
        "runs: 3",
        "should_trigger: true, runs: 1",
        "timeout_ms: 9",
        "status: active",
        "points: 5",
        "actual: ",
    ] {
        with(keys).gives(&BOTH[..1]);
    }
}

#[test]
fn a_key_that_demands_skills_is_a_label_however_it_is_spelt() {
    for keys in [
        "expected_skill_ids: [merge], avoid_skills: [split]",
        "should_activate_skills: [merge], should_not_activate_skills: [split]",
        "expectedPrimary: merge, expectedSecondary: [merge], expectedNot: split",
    ] {
        Read::file("evals/x.yaml", format!("- {{prompt: a, {keys}}}"))
            .gives(&["merge +a", "split -a"]);
    }
}
