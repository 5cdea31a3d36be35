//! The daily loop: `which --runtime`, `show`, `--case`, `--failed`, `--baseline REF` and several
//! models.

use super::*;
use crate::project::changed::{commit, git};
use crate::support::schema_faults;

/// Any command but `trigger`, on the fake agent.
fn live(project: &Project, args: &[&str]) -> Run {
    let mut command = project.command(args);
    command.args(["--agent-bin", FAKE_AGENT]);
    Run::of(command.env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", KEY))
}

fn named(id: &str, case: Value) -> Value {
    with(case, json!({"id": id}))
}

/// `staple` fires `pdf` only once its description has that word.
fn with_a_miss() -> Project {
    roster(json!([
        named("read", positive("load:pdf")),
        named("staple-scans", positive("my scans listed:pdf:staple load:pdf-tools")),
        named("quiet", negative("tell a joke")),
    ]))
}

fn steady(run: Run) -> String {
    let varying = regex::Regex::new(r"\d{4}-\d\d-\d\dT[\d:]+Z|\$[\d.]+ to \$[\d.]+").unwrap();
    varying.replace_all(&run.to_string(), "…").replace(FAKE_AGENT, "…")
}

#[test]
fn which_asks_the_agent_and_its_trials_serve_any_case_that_is_added_later() {
    let (project, prompt) = (with_a_miss(), "split it cycle:pdf-tools,-,pdf-tools");
    let ask = ["which", prompt, "-r", "claude", "--trials", "3"];
    insta::assert_snapshot!(steady(live(&project, &ask).exits(0)));
    let report = live(&project, &[&ask[..], &["-f", "json"]].concat()).exits(0).json();
    assert_eq!(report["measured"][0]["loads"], json!({"pdf-tools": 2}));
    assert_eq!(schema_faults(project.run(&["schema", "which"]).json(), &report), [""; 0]);

    project.run(&["add", prompt, "--skill", "pdf-tools"]).exits(0);
    project.run(&["add", prompt, "--skill", "pdf", "--negative"]).exits(0);
    let report = fake(&project, &["--case", "split*", "--trials", "3"]).json();
    assert_eq!((column(&report, "fired"), started(&project)), (json!([0, 2]), 3));
    live(&project, &["which", "crash", "-r", "claude"]).exits(3).says("not measured");
    project.run(&["which", "x", "--trials", "3"]).exits(2).says("--runtime");
}

#[test]
fn show_lists_the_failures_and_prints_a_case_by_any_name_that_is_unique() {
    let project = with_a_miss();
    project.run(&["show"]).exits(2).says("found no live run");
    suite(&project, "pdf-tools", json!([named("read", negative("crash \u{1b}[2J"))]));
    let run = fake(&project, &["-f", "console", "--trials", "2", "--retries", "0"]).exits(3);
    assert!(!run.says("transcript: skillcue show pdf:staple-scans").stdout.contains(".jsonl"));
    let shown = ["", "staple", "pdf-tools:read"].map(|case| {
        let run = project.run(&["show", case][..1 + usize::from(!case.is_empty())]).exits(0);
        regex::Regex::new(r"\S+\.jsonl").unwrap().replace(&steady(run), "[trace]").into_owned()
    });
    insta::assert_snapshot!(shown.concat());

    project.run(&["show", "pdf:a joke"]).exits(0).says("pass pdf:quiet");
    project.run(&["show", "read"]).exits(2).says("name one of: pdf-tools:read, pdf:read");
    project.run(&["show", "quite"]).exits(2).says("did you mean `quiet`?");
    let report = project.run(&["show", "quiet", "skills", "-f", "json"]).exits(0).json();
    assert_eq!(report["cases"][0]["trials"][1]["steps"][0]["text"], "Done.");
    assert_eq!(schema_faults(project.run(&["schema", "show"]).json(), &report), [""; 0]);

    let elsewhere = fake(&project, &["--case", "staple*", "--state-dir", "my state"]).json();
    assert_eq!(
        elsewhere["results"][0]["show"],
        "skillcue show pdf:staple-scans --state-dir 'my state'"
    );
    project.write(".skillcue/runs/trigger.json", "{").run(&["show"]).exits(2).says("is damaged");
}

#[test]
fn failed_measures_afresh_what_did_not_pass_when_it_last_ran() {
    let project = with_a_miss();
    fake(&project, &["--failed"]).exits(2).says("no earlier live run");
    fake(&project, &[]).exits(1);
    // Neither a gate on rates nor a run of another case gets in the way.
    project.write("skillcue.toml", "[trigger]\nmin_recall = 0.9\n");
    let report = fake(&project, &["--case", "pdf:re?d", "--case", "quiet"]).exits(0).json();
    assert_eq!((column(&report, "test_id"), started(&project)), (json!(["read", "quiet"]), 3));
    fake(&project, &["--case", "stapel-scans"]).exits(2).says("did you mean `staple-scans`?");
    let listed = fake(&project, &["--failed", "--list"]).exits(0).json();
    assert_eq!(listed["cases"].as_array().unwrap().len(), 1);

    let report = fake(&project, &["--failed"]).exits(1).json();
    assert_eq!((column(&report, "test_id"), started(&project)), (json!(["staple-scans"]), 4));
    project.skill("pdf", "Read or staple PDF files.");
    fake(&project, &["--failed"]).exits(0);
    let report = fake(&project, &["--failed"]).exits(0).says("nothing was run").json();
    assert_eq!((&report["tests_run"], started(&project)), (&json!(0), 5));
}

#[test]
fn a_case_that_a_capped_run_never_reached_keeps_its_last_result() {
    let project = with_a_miss();
    fake(&project, &[]).exits(1);
    fake(&project, &["--no-cache", "--max-runs", "1"])
        .exits(3)
        .says("without --failed or --no-cache, which start over");
    project.run(&["show"]).exits(0).says("1 of 3 cases did not pass");
    project.run(&["show", "staple"]).exits(0).says("loaded  pdf-tools");
    let report = fake(&project, &["--failed"]).exits(1).json();
    assert_eq!(column(&report, "test_id"), json!(["staple-scans"]));
}

#[test]
fn show_names_a_rerun_that_makes_the_same_trials() {
    let project = with_a_miss();
    git(&project, &["init", "-qb", "main"]);
    let flags = ["-m", "opus", "--no-builtins", "--base-url", "http://127.0.0.1:9/private"];
    fake(&project, &[&["--skills-dir", "skills"], &flags[..]].concat()).exits(1);
    let shown = project.run(&["show", "staple", "-f", "json"]).exits(0).json();
    assert_eq!(
        shown["cases"][0]["rerun"].as_str().unwrap().replace(FAKE_AGENT, "AGENT"),
        "skillcue trigger --skills-dir skills --isolated --model opus --base-url URL --agent-bin AGENT --no-builtins --failed"
    );
}

#[test]
fn a_git_ref_is_run_from_a_copy_on_todays_cases_and_reuses_the_store() {
    let project = with_a_miss();
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    let same = fake(&project, &["--baseline", "main"]).exits(0).json();
    assert_eq!((&same["baseline"]["cases_compared"], started(&project)), (&json!(3), 3));

    project.skill("pdf", "Extract text and tables from PDF files, or staple them.");
    project.run(&["add", "new listed:pdf:staple", "--skill", "pdf"]).exits(0);
    let plans =
        fake(&project, &["--baseline", "main", "--dry-run"]).exits(0).json()["plans"].take();
    let counts =
        |plan: &Value| json!([plan["baseline"], plan["trials_new"], plan["trials_cached"]]);
    assert_eq!([&plans[0], &plans[1]].map(counts), [json!([null, 4, 0]), json!(["main", 1, 3])]);
    let run = fake(&project, &["--baseline", "main", "-f", "console"]).exits(0);
    let changes = run.stdout.split("\n\n").find(|part| part.starts_with("Against main"));
    insta::assert_snapshot!(changes.unwrap());

    commit(&project);
    project.skill("pdf", "Extract text from PDF files.");
    suite(&project, "pdf-tools", json!([positive("load:pdf-tools")]));
    let report = fake(&project, &["--baseline", "HEAD", "--skill", "pdf"]).exits(1).json();
    assert_eq!(report["baseline"]["cases"][0]["trials"][1]["rival"], "pdf-tools");
    assert_eq!(report["baseline"]["unprotected"], json!([]));
    fake(&project, &["--baseline", "nowhere"]).exits(2).says("nowhere");
    fake(&project, &["--baseline", "HEAD", "--shard", "1/2"]).exits(2).says("a shard cannot");
    assert_eq!(files_under(&project.tmp()), [] as [std::path::PathBuf; 0]);
}

#[test]
fn several_models_are_planned_rated_gated_merged_and_compared_each_by_itself() {
    let project = roster(json!([positive("on:opus:load:pdf"), negative("quiet")]));
    let both = ["-m", "sonnet,opus", "--min-recall", "1", "--min-prompts", "1"];
    let of = |list: &Value, field: &str| -> Value {
        list.as_array().unwrap().iter().map(|one| json!([one["model"], one[field]])).collect()
    };
    let plans = fake(&project, &[&both[..], &["--dry-run"]].concat()).json()["plans"].take();
    assert_eq!([0, 1].map(|at| plans[at]["runtime"]["model"].clone()), ["sonnet", "opus"]);
    let report = fake(&project, &both).exits(1).json();
    assert_eq!(of(&report["gates"], "passed"), json!([["opus", true], ["sonnet", false]]));
    assert_eq!(column(&report, "model"), json!(["sonnet", "opus", "sonnet", "opus"]));
    assert_eq!(report["runtime"], "claude");
    fake(&project, &[&both[..], &["-f", "console"]].concat())
        .says("passed  claude/sonnet  claude/opus");
    fake(&project, &[&both[..], &["-f", "junit"]].concat()).says("trigger.claude/opus.pdf");

    for shard in ["1", "2"] {
        fake(&project, &["-m", "sonnet,opus", "--shard", &format!("{shard}/2"), "-o", shard]);
    }
    project.run(&["report", "1", "2", "-o", "base.json"]).exits(1);
    let merged: Value = serde_json::from_str(&project.read("base.json")).unwrap();
    assert_eq!(merged["skills"], report["skills"]);
    let again = fake(&project, &["-m", "opus,sonnet", "--baseline", "base.json"]).exits(0).json();
    assert_eq!(
        (&again["baseline"]["cases_compared"], &again["baseline"]["cases"]),
        (&json!(4), &json!([]))
    );

    fake(&project, &["-m", "sonnet", "-m", "opus"]).exits(0).says("so opus replaces sonnet");
    assert_eq!(started(&project), 4);
    fake(&project, &["-m", "sonnet,"]).exits(2).says("an empty name");
}
