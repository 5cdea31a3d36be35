//! An error is never a result, and bad input spends nothing.

use std::process::Stdio;

use super::*;
use crate::support::wait_until_gone;

fn assert_nothing_is_left(project: &Project) {
    fake_log(project, "hanging").join(" ").split_whitespace().for_each(wait_until_gone);
    assert_eq!(fs::read_dir(project.tmp()).unwrap().count(), 0);
}

#[test]
fn no_negative_case_passes_on_a_fault() {
    let project = roster(
        ["crash", "rubbish", "cut", "status:500", "status:429", "fine"].map(negative).into(),
    );
    let report = fake(&project, &["--retries", "0"]).exits(3).json();
    assert_eq!(
        column(&report, "verdict"),
        json!(["error", "error", "error", "error", "error", "pass"])
    );
    assert_eq!((&report["tests_errored"], &report["tests_failed"]), (&json!(5), &json!(0)));
    assert!(
        report["results"][0]["message"]
            .as_str()
            .unwrap()
            .contains("exited with code 134: out of memory")
    );
    // One prompt is behind this rate, and not six.
    assert_eq!(report["skills"][0]["false_positive_rate"]["high"], 0.9751);
}

#[test]
fn a_hanging_agent_times_out_and_is_gone() {
    let project = roster(json!([negative("hang")]));
    fake(&project, &["--timeout", "1", "--retries", "0"]).exits(3).says("timed out after 1 s");
    assert_nothing_is_left(&project);
}

#[test]
fn a_failed_trial_is_tried_again() {
    let project =
        roster(json!([positive("first:crash load:pdf"), positive("first:status:429 load:pdf")]));
    let report = fake(&project, &[]).exits(0).says("rate limited").json();
    assert_eq!(
        (column(&report, "errors"), column(&report, "trials")),
        (json!([1, 1]), json!([1, 1]))
    );
}

#[test]
fn the_first_refusal_of_the_key_stops_the_run() {
    let project = roster((0..20).map(|n| negative(&format!("refuse {n}"))).collect());
    let report = fake(&project, &["-j", "2"]).exits(3).says("ANTHROPIC_API_KEY").json();
    assert_eq!(report["tests_errored"], 20);
    assert!(started(&project) <= 2);
    assert_nothing_is_left(&project);
}

#[test]
fn many_errors_in_a_row_stop_the_run() {
    let project = roster((0..40).map(|n| negative(&format!("crash {n}"))).collect());
    fake(&project, &["-j", "1"]).exits(3).says("too many trials in a row");
    assert_eq!(started(&project), 12);
}

#[test]
fn no_key_is_ever_written() {
    let project = roster(json!([negative("crash")]));
    let run = fake(&project, &[]).exits(3).says("the key was [redacted]");
    assert!(!run.to_string().contains(KEY));
    let files = files_under(&project.path(".skillcue"));
    assert!(
        files.len() > 2
            && files.iter().all(|file| !fs::read_to_string(file).unwrap().contains(KEY))
    );
}

#[test]
fn a_key_is_hidden_as_an_event_spells_it() {
    let project = roster(json!([negative("x")]));
    let key = "BEGIN KEY\nprivate\"part\nEND KEY";
    let result = json!({"type": "result", "subtype": "success", "num_turns": 1, "result": key});
    project.script("agent", &format!("#!/bin/sh\ncat <<'END'\n{result}\nEND\n"));
    let mut command = project.command(&["trigger", "--agent-bin", "./agent"]);
    Run::of(command.env("A_TOKEN", "BEGIN KEY").env("DEPLOY_KEY", key)).exits(0);
    let files = files_under(&project.path(".skillcue"));
    let written: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    assert!(written.contains("[redacted]") && !written.contains("private"), "{written}");
}

#[test]
fn a_password_that_is_part_of_a_skills_name_hides_no_load() {
    let project = roster(json!([]));
    project.skill("postgres-tuning", "Tune slow queries.");
    let prompt = "load:postgres-tuning";
    suite(&project, "pdf", json!([negative("quiet")]));
    suite(&project, "postgres-tuning", json!([positive(prompt), negative(&format!("{prompt} 2"))]));
    let run = Run::of(fake_command(&project, &[]).env("POSTGRES_PASSWORD", "postgres"));
    assert_eq!(column(&run.exits(1).json(), "verdict"), json!(["pass", "pass", "fail"]));
}

#[test]
fn the_api_is_not_said_to_need_a_login() {
    let model = crate::support::ScriptedModel::start(json!([{"fail": {"status": 401}}]));
    let project = roster(json!([negative("x")]));
    let mut command = project.command(&["trigger", "-r", "api", "--base-url", &model.url()]);
    Run::of(command.args(["--model", "anthropic:any"]).env("ANTHROPIC_API_KEY", KEY))
        .exits(3)
        .says("the model's API got no key, or the key was refused");
}

#[test]
fn a_signal_leaves_nothing_behind_and_reports_what_had_finished() {
    for signal in ["-INT", "-TERM"] {
        let project = roster(json!([positive("load:pdf"), negative("hang"), negative("later")]));
        let mut command = fake_command(&project, &["-j", "1"]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("the agent hangs", || !fake_log(&project, "hanging").is_empty());
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let report =
            Run::from(child.wait_with_output().unwrap()).exits(3).says("interrupted").json();
        assert_eq!(column(&report, "verdict"), json!(["pass", "error", "error"]));
        assert_nothing_is_left(&project);
    }
}

#[test]
fn a_missing_agent_is_exit_3_with_the_way_to_install_it() {
    let project = roster(json!([negative("x")]));
    project
        .run(&["trigger", "--agent-bin", "./missing"])
        .exits(3)
        .says("npm install -g @anthropic-ai/claude-code");
}

#[test]
fn refusals_spend_nothing() {
    let project = roster(json!([with(positive("x"), json!({"commands_include": ["qpdf"]}))]));
    fake(&project, &[]).exits(2).says("--allowed-tools Bash");
    fake(&project, &["--provider", "docker"]).exits(2).says("--provider local");
    fake(&project, &["--effort", "hihg"]).exits(2).says("did you mean `high`");
    for path in [".claude/settings.json", ".git/config", "../outside"] {
        suite(&project, "pdf", json!([with(positive("x"), json!({"fixture": {path: "{}"}}))]));
        fake(&project, &[]).exits(2).says(path);
    }
    suite(&project, "pdf", (0..51).map(|n| positive(&format!("load:pdf {n}"))).collect());
    fake(&project, &[]).exits(2).says("--yes");
    project.write("skillcue.toml", "[trigger]\ntrials = 9\n");
    fake(&project, &["--yes"]).exits(2).says("pass --trials");
    assert_eq!(started(&project), 0);
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn one_unreadable_skill_is_reported_and_the_rest_run() {
    let project = roster(json!([positive("load:pdf")]));
    project.write("skills/broken/SKILL.md", b"\xff\x00\x00\xfe");
    let report = fake(&project, &[]).exits(2).says("skills/broken/SKILL.md").json();
    assert_eq!(report["tests_passed"], 1);
}

#[test]
fn control_characters_cannot_drive_the_terminal() {
    let project = roster(json!([]));
    project.write(
        "skills/pdf/evals/triggers.yaml",
        r#"test_cases: [{id: "\e]1;", prompt: "\e]0;x\a\x9b2J"}]"#,
    );
    let run =
        Run::of(fake_command(&project, &["-f", "console"]).env("CLICOLOR_FORCE", "1")).exits(1);
    assert!(!run.stdout.contains(['\u{7}', '\u{9b}']) && !run.stdout.contains("\u{1b}]"), "{run}");
    assert!(run.stdout.contains("\\u{1b}]0;x"), "{run}");
}

#[test]
fn a_model_or_program_that_would_be_ignored_is_refused() {
    let project = roster(json!([positive("load:pdf")]));
    for flag in ["--model", "--agent-bin"] {
        fake(&project, &[flag, "codex=x"]).exits(2).says("a runtime that is not run");
    }
    fake(&project, &["--model", ""]).exits(2);
    assert_eq!(started(&project), 0);
}
