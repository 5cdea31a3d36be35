//! Each format of the report, and skill-creator's workspace.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{HELPED, assert_has, eval, first_run, ledger, once, one_case, three_cases};
use crate::support::{Project, assert_valid};

const MARKUP: &str = "</script><b>@all</b>";

/// A run in which some assertion has each weakness, saved as run.json.
fn saved_run(flags: &[&str]) -> Project {
    let mut cases = three_cases();
    cases[0]["name"] = MARKUP.into();
    let more = json!([format!("contains '{MARKUP} twice'"), "contains 'even'", "The skill is loaded", {"type": "pixel_diff", "value": "a"}]);
    cases[0]["assertions"].as_array_mut().unwrap().extend(more.as_array().unwrap().clone());
    let project = ledger(cases);
    let work = format!(
        r#"mkdir out; echo '{MARKUP}' > out/page.html; word=odd; [ $nth = 2 ] && word=even
        if [ -n "$loaded" ]; then run ls; say "Total 40, net of refunds, $word {MARKUP}"; else say "Total 70."; fi"#
    );
    eval(&project, &work, &[&["-j", "1", "-o", "run.json"], flags].concat()).exits(0);
    project
}

#[test]
fn every_format_tells_the_lift_and_keeps_text_as_text() {
    let project = saved_run(&[]);
    let render = |args: &[&str]| project.run(&[&["report", "run.json"], args].concat());
    insta::with_settings!({filters => vec![(r"\d+\.\d s ", "T s "), (r"(?m)^.*the run took .*\n", "")]}, {
        insta::assert_snapshot!("console", render(&["--verbose"]));
        insta::assert_snapshot!("markdown", render(&["-f", "markdown"]));
    });
    assert_valid(&project, "eval", &render(&["-f", "json"]).json());
    assert_valid(&project, "cases", &project.run(&["eval", "--list", "-f", "json"]).json());

    let page = render(&["-f", "html"]).stdout;
    assert_eq!(page.matches("<div class=\"version\">").count(), 6);
    assert!(
        page.contains("out/page.html (21 bytes)</summary><pre>&lt;/script&gt;")
            && !page.contains(MARKUP)
    );
    assert!(page.contains("<blockquote>the answer has: Total 40, net of refunds"));

    let failing = |format| render(&["--min-lift", "0.9", "-f", format]).exits(1);
    let xml = failing("junit").stdout;
    let junit = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        ["tests", "failures"].map(|key| junit.root_element().attribute(key)),
        [Some("4"), Some("1")]
    );
    assert_eq!(failing("sarif").json()["runs"][0]["results"][0]["ruleId"], "eval.gate");
    failing("github").says(
        "::error file=skills/ledger/evals/evals.json,line=1,title=eval.gate::ledger on claude",
    );
}

/// The folders that hold `outputs/`, which is how the viewer finds runs.
fn runs_in(folder: &Path) -> Vec<PathBuf> {
    if folder.join("outputs").is_dir() {
        return vec![folder.into()];
    }
    let inner = fs::read_dir(folder).into_iter().flatten().flatten();
    inner.flat_map(|entry| runs_in(&entry.path())).collect()
}

#[test]
fn every_run_of_the_workspace_has_what_the_viewer_and_the_aggregator_read() {
    let project = ledger(json!([{"id": "long", "prompt": "p", "assertions": ["contains 'end'"]}]));
    let work = r#"seq 201 | xargs touch; echo own > metrics.json; say "$(seq 5000 | xargs) end""#;
    let report = once(&project, work, &["--workspace", "ws"]);
    assert_eq!(first_run(&report, "with")["more_files"], 2);
    let read = |file: PathBuf| serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap();
    let has = |value: &Value, keys: &str| {
        assert!(keys.split(' ').all(|key| !value[key].is_null()), "not all of {keys} in {value}");
    };
    let runs = runs_in(&project.path("ws/iteration-1"));
    assert_eq!(runs.len(), 2);
    for run in runs {
        assert!(run.ancestors().nth(2).unwrap().ends_with("eval-1-long") && run.ends_with("run-1"));
        let metadata = read(run.with_file_name("eval_metadata.json"));
        assert_eq!(
            metadata,
            json!({"eval_id": 1, "eval_name": "long", "prompt": "p", "assertions": ["contains 'end'"]})
        );
        let grading = read(run.join("grading.json"));
        has(&grading["expectations"][0], "text passed evidence");
        has(&grading["summary"], "passed failed total pass_rate");
        assert!(grading.get("timing").is_none());
        has(&read(run.join("timing.json")), "total_tokens duration_ms total_duration_seconds");
        // Nothing is cut, and nothing has a name that the viewer hides.
        let outputs = run.join("outputs");
        assert!(fs::read_to_string(outputs.join("answer.md")).unwrap().ends_with("5000 end"));
        assert_eq!(fs::read_dir(&outputs).unwrap().count(), 203);
        assert!(outputs.join("_metrics.json").exists());
    }
    let benchmark = read(project.path("ws/iteration-1/benchmark.json"));
    has(&benchmark["metadata"], "skill_name timestamp evals_run runs_per_configuration");
    has(&benchmark["runs"][0], "eval_id eval_name configuration run_number expectations");
    has(
        &benchmark["runs"][0]["result"],
        "pass_rate passed failed total time_seconds tokens tool_calls errors",
    );
    let summary = benchmark["run_summary"].as_object().unwrap();
    let arms: Vec<_> = summary.keys().filter(|key| *key != "delta").collect();
    assert_eq!(arms, ["with_skill", "without_skill"]);
    for measure in ["pass_rate", "time_seconds", "tokens"] {
        arms.iter().for_each(|arm| has(&summary[*arm][measure], "mean stddev min max"));
        assert!(summary["delta"][measure].as_str().unwrap().starts_with(['+', '-']));
    }
}

#[test]
fn the_workspace_has_the_layout_that_skill_creator_reads() {
    let project = saved_run(&["--workspace", "ws"]);
    let read = |path: &str| {
        serde_json::from_str::<Value>(&project.read(&format!("ws/iteration-1/{path}"))).unwrap()
    };
    let benchmark = read("benchmark.json");
    assert_eq!(benchmark["metadata"]["runs_per_configuration"], 2);
    assert_eq!(
        (
            benchmark["runs"].as_array().unwrap().len(),
            &benchmark["run_summary"]["delta"]["pass_rate"]
        ),
        (12, &json!("+0.69"))
    );
    assert_eq!(read("eval-2-total-statement-2/without_skill/eval_metadata.json")["eval_id"], 2);
    let grading = read("eval-2-total-statement-2/without_skill/run-2/grading.json");
    assert_eq!(
        grading["summary"],
        json!({"passed": 1, "failed": 3, "total": 4, "pass_rate": 0.25})
    );
    assert_eq!(
        grading["expectations"][1],
        json!({"text": "contains '40'", "passed": false, "evidence": "\"40\" is not in the answer"})
    );
    assert_eq!(read("eval-2-total-statement-2/with_skill/run-1/timing.json")["total_tokens"], 320);

    let file = |path: &str| {
        project.read(&format!("ws/iteration-1/eval-2-total-statement-2/with_skill/run-1/{path}"))
    };
    assert_has(&file("outputs/answer.md").into(), "Total 40");
    assert!(
        !file("outputs/out__page.html").contains("</script")
            && file("files/out/page.html").trim() == MARKUP
    );

    eval(
        &project,
        "say a",
        &["--workspace", "ws", "--against", "skills/ledger", "--case", "2", "--trials", "1"],
    )
    .exits(0);
    assert!(
        ["new_skill", "old_skill"]
            .iter()
            .all(|arm| project.path("ws/iteration-2/eval-2-total-statement-2").join(arm).is_dir())
    );
}

#[test]
fn test_and_show_tell_what_the_last_eval_found() {
    let project = ledger(three_cases());
    project.run(&["test"]).says("Does it help?  not measured");
    eval(&project, HELPED, &[]).exits(0);
    let found = "Does it help?  measured earlier: ledger on claude (sonnet) helps: +";
    let screen = project.run(&["test"]).exits(0).says(found).says(", over 3 cases\n").stdout;
    assert!(!screen.contains("skillcue eval --dry-run"), "{screen}");
    project.run(&["show", "-v"]).says("pass  eval  ledger:1");
    project.skill("notes", "Takes notes.");
    project.write("skills/notes/evals/evals.json", json!({"evals": three_cases()}).to_string());
    project
        .run(&["test"])
        .says("not measured yet: 1 outcome suite")
        .says("skillcue eval --dry-run");
    project.skill("ledger", "Totals statements.");
    project.run(&["test"]).says("3 cases ran before an edit to ledger");
}

#[test]
fn a_comparison_with_an_older_version_is_not_taken_for_one_without_the_skill() {
    let project = ledger(three_cases());
    project.write("../old/SKILL.md", "---\nname: ledger\ndescription: Old.\n---\nOld rules.\n");
    let found = "ledger on claude (sonnet) is no different than in ../old: 0 points";
    eval(&project, HELPED, &["--against", "../old"]).says(found);
    project.run(&["test"]).says(found);
}

#[test]
fn the_price_is_for_whole_tasks_and_says_so() {
    let project = ledger(one_case(json!(["The total is right"])));
    let plans = eval(&project, HELPED, &["--dry-run", "-f", "json"]).exits(0).json();
    assert_eq!(plans["plans"].as_array().unwrap().len(), 2, "{plans}");
    for cost in plans["plans"].as_array().unwrap().iter().map(|plan| &plan["cost_usd"]) {
        assert!(cost["high"].as_f64().unwrap() < 15.0 * cost["low"].as_f64().unwrap(), "{plans}");
    }
    eval(&project, HELPED, &["--dry-run"]).says(" if each takes 4 to 12 turns;");
    eval(&project, HELPED, &["--dry-run", "--max-turns", "2"]).says(" if each takes 2 turns;");
}
