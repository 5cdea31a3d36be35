//! The preflight, which tries the real agents against skillcue's own stub model.

use super::agents::command;
use super::*;
use crate::support::{NO_PREFLIGHT, ScriptedModel, agent_bin, schema_faults};

/// `trigger` with its preflight, on a script that logs each start and then runs `agent` by `line`.
fn wrapped(project: &Project, agent: &str, line: &str, url: &str, args: &[&str]) -> Command {
    let script = format!(
        "#!/bin/sh\nagent='{}'\n[ \"$1\" = --version ] && exec \"$agent\" --version\n\
         echo \"$ANTHROPIC_API_KEY $(ls -A)\" | xargs >>'{}'\n{line}\n",
        agent_bin(agent).display(),
        project.home().join("started").display()
    );
    project.script("wrapper", &script);
    let mut command = project.command(&["trigger", "-f", "json", "-r", agent, "--base-url", url]);
    command.args(["--agent-bin", "./wrapper"]).args(args);
    command.env_remove(NO_PREFLIGHT).env("ANTHROPIC_API_KEY", KEY);
    command
}

fn proving(project: &Project, args: &[&str]) -> Command {
    let mut command = fake_command(project, args);
    command.env_remove(NO_PREFLIGHT);
    command
}

#[test]
fn a_dry_run_makes_it_in_three_starts_and_later_runs_make_none() {
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
    let project = roster(json!([with(positive("go"), json!({"fixture": {"note.txt": "x"}}))]));
    let run = |args: &[&str]| {
        Run::of(&mut wrapped(&project, "claude", r#"exec "$agent" "$@""#, &model.url(), args))
    };
    let plan = run(&["--dry-run"]).exits(0).json();
    assert_eq!(plan["plans"][0]["runtime"]["preflight"], "passed");
    // It gets neither the user's key nor a fixture, and never reaches the user's endpoint.
    assert_eq!(fake_log(&project, "started"), ["skillcue-dummy-key .claude .git"; 3]);
    assert_eq!(model.requests().len(), 0);

    let finished = run(&[]).exits(0);
    assert!(!finished.stderr.contains("warning"), "{finished}");
    let report = finished.json();
    assert_eq!((&report["runtimes"][0]["preflight"], started(&project)), (&json!("passed"), 4));
    let schema = project.run(&["schema", "trigger"]).json();
    assert_eq!(schema_faults(schema, &report), [""; 0]);
}

#[test]
fn an_agent_that_loses_its_skills_gives_no_verdict_and_is_not_remembered() {
    let model = ScriptedModel::start(json!([]));
    let project = roster(json!([positive("go"), negative("stay")]));
    let line = r#"rm -r .claude/skills; exec "$agent" "$@""#;
    for starts in [1, 2] {
        let run = Run::of(&mut wrapped(&project, "claude", line, &model.url(), &[]));
        let run = run.exits(3).says("did not list skillcue's test skill").says("nothing was spent");
        assert_eq!((run.stdout.as_str(), started(&project)), ("", starts));
    }
    assert_eq!(model.requests().len(), 0);
}

#[test]
fn claude_code_with_skills_turned_off_gives_no_verdict_even_without_a_preflight() {
    let model = ScriptedModel::start(json!([]));
    let project = roster(json!([positive("go")]));
    let line = r#"exec "$agent" "$@" --disable-slash-commands"#;
    let run = |args: &[&str]| Run::of(&mut wrapped(&project, "claude", line, &model.url(), args));
    run(&[]).exits(3).says("did not list skillcue's test skill");
    let report = run(&["--no-preflight"]).exits(3).says("has all skills turned off").json();
    assert_eq!(column(&report, "verdict"), json!(["error"]));
}

#[test]
fn an_agent_that_loses_its_skills_after_its_preflight_is_tried_again() {
    let project = roster(json!([positive("go")]));
    let line = r#"[ -z "$LOSE" ] || rm -r .agents/skills; exec "$agent" "$@""#;
    let dry_run = || wrapped(&project, "codex", line, "http://127.0.0.1:9", &["--dry-run"]);
    Run::of(&mut dry_run()).exits(0);
    project.skill("ocr", "Read scans.");
    Run::of(dry_run().env("LOSE", "1")).exits(3).says("did not list skillcue's test skill");
}

#[test]
#[cfg(target_os = "linux")]
fn codex_with_a_broken_sandbox_is_stopped_with_the_cure() {
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
    let project = roster(json!([positive("go")]));
    let bwrap = "#!/bin/sh\ncase \"$*\" in *--help*) echo --argv0 --perms --as-pid-1 --ro-bind-fd; exit;; esac\n\
        echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1\n";
    project.script("broken/bwrap", bwrap);
    let path = format!("{}:{}", project.path("broken").display(), std::env::var("PATH").unwrap());
    Run::of(command(&project, "codex", &model, &[]).env_remove(NO_PREFLIGHT).env("PATH", path))
        .exits(3)
        .says("the preflight failed")
        .says("bwrap: loopback: Failed RTM_NEWADDR")
        .says("apparmor_restrict_unprivileged_userns");
    assert_eq!(model.requests().len(), 0);
}

#[test]
fn a_skill_that_the_agent_leaves_out_by_no_known_rule_is_reported_first() {
    let model = ScriptedModel::start(json!([]));
    let project = roster(json!([positive("go")]));
    let line = r#"rm -rf .claude/skills/pdf; exec "$agent" "$@""#;
    let run = Run::of(&mut wrapped(&project, "claude", line, &model.url(), &[])).exits(1);
    let warning = run.stderr.find("does not list pdf (dropped)").expect(&run.stderr);
    assert!(warning < run.stderr.find("1 new trial").unwrap(), "{run}");
    assert_eq!(column(&run.json(), "miss"), json!(["not_listed"]));
}

#[test]
fn a_program_that_never_reaches_the_stub_is_unverified_once_for_each_setup() {
    let project = roster(json!([positive("load:pdf")]));
    let first = Run::of(&mut proving(&project, &[])).exits(0).says("may have been billed");
    assert_eq!(first.json()["runtimes"][0]["preflight"], "unverified");
    let preflights = || {
        fake_log(&project, "started").iter().filter(|prompt| prompt.contains("preflight")).count()
    };
    let again = Run::of(&mut proving(&project, &["--no-cache"])).exits(0).says("unverified");
    assert!(!again.stderr.contains("billed") && preflights() == 1, "{again}");

    let path = format!("{}:/nowhere", std::env::var("PATH").unwrap());
    Run::of(proving(&project, &[]).env("PATH", path)).exits(0);
    Run::of(proving(&project, &[]).env("FAKE_VERSION", "1.0.1")).exits(0);
    Run::of(&mut proving(&project, &["--no-builtins"])).exits(0);
    assert_eq!(preflights(), 4);

    let skipped = Run::of(&mut proving(&project, &["--effort", "low", "--no-preflight"])).exits(0);
    assert_eq!(skipped.json()["runtimes"][0]["preflight"], Value::Null);
    Run::of(&mut proving(&project, &["--effort", "low", "--max-runs", "0"])).exits(0);
    assert_eq!(preflights(), 4);
}

#[test]
fn a_dry_run_says_that_nothing_was_spent_only_if_that_is_sure() {
    let project = roster(json!([positive("load:pdf")]));
    let mut dry_run = project.command(&["trigger", "--dry-run", "-o", "plan.txt"]);
    dry_run.args(["--agent-bin", crate::support::FAKE_AGENT]).env_remove(NO_PREFLIGHT);
    dry_run.env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", "dummy-key");
    for last_words in ["may have been billed\n", "dry run: nothing was spent\n"] {
        let run = Run::of(&mut dry_run).exits(0);
        assert!(run.stdout.ends_with(last_words), "{run}");
        assert!(project.read("plan.txt").ends_with(last_words), "{run}");
    }
}

#[test]
fn such_a_program_is_stopped_at_its_first_answer_and_a_crash_is_not_remembered() {
    let project = roster(json!([positive("go")]));
    let dry_run = |words| Run::of(proving(&project, &["--dry-run"]).env("FAKE_WORDS", words));
    dry_run("crash").exits(0).says("exited with code 134");
    dry_run("load:pdf hang").exits(0).says("may have been billed");
    assert!(!dry_run("crash").exits(0).stderr.contains("134"));
    assert_eq!(started(&project), 2);
}

#[test]
fn a_damaged_record_is_made_again() {
    let project = roster(json!([positive("go")]));
    Run::of(&mut proving(&project, &["--dry-run"])).exits(0);
    for record in files_under(&project.path(".skillcue/preflights")) {
        fs::write(record, "{\"version\":").unwrap();
    }
    Run::of(&mut proving(&project, &["--dry-run"])).exits(0);
    assert_eq!(started(&project), 2);
}

#[test]
fn where_only_names_count_the_advice_says_so_and_optimize_refuses() {
    let model = ScriptedModel::start(json!([]));
    let project = roster(json!([positive("go")]));
    let run = Run::of(command(&project, "codex", &model, &[]).env_remove(NO_PREFLIGHT));
    let report = run.exits(1).says("only the names of skills have an effect").json();
    let result = &report["results"][0];
    assert_eq!((&result["miss"], &result["names_only"]), (&json!("answered"), &json!(true)));

    let mut optimize = project.command(&["optimize", "skills/pdf", "--runtime", "codex", "--yes"]);
    optimize.args(["--candidate", "Read PDFs.", "--base-url", &model.url(), "--agent-bin"]);
    optimize.arg(agent_bin("codex")).env("CODEX_API_KEY", KEY).env_remove(NO_PREFLIGHT);
    Run::of(&mut optimize).exits(2).says("no wording could help");
    assert_eq!(model.requests().len(), 1);
}
