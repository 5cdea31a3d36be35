//! What a skill's own tests and flows are given, and when they run.

use super::*;

const SECRETS: [(&str, &str); 5] = [
    ("ANTHROPIC_API_KEY", "CANARY-key-0123"),
    ("MYSQL_PWD", "CANARY-pwd-0123"),
    ("SENTRY_DSN", "https://CANARY0123@o1.example.test/2"),
    ("ALERTS", "https://hooks.slack.com/services/CANARY/0123"),
    ("SSH_AUTH_SOCK", "/nowhere/CANARY.sock"),
];

/// Its test and its flow each keep their variables in a file, print them, and fail.
fn with_code() -> Project {
    let project = clone_with(&["join my scans"]);
    let test = "import os\n\
        def test_a():\n    \
            seen = ''.join(f'{name}={value}\\n' for name, value in os.environ.items())\n    \
            open('by-test', 'w').write(seen)\n    \
            print(seen)\n    \
            assert False, 'x' * 270 + os.environ.get('MYSQL_PWD', '')\n";
    project.write("skills/pdf/tests/test_a.py", test);
    let cases =
        "cases: [{name: a, host: fails, expect: {path: []}}, {name: b, expect: {output: 1}}]";
    project.write("skills/pdf/tests/flows.yaml", cases);
    let script = r#"#!/bin/sh
case "$*" in *fails*) env | tee by-flow >&2; echo ::error::x >&2; exit 1 ;; esac
echo '{"kind":"done","done":true,"finalOutput":{"'"$MYSQL_PWD"'":"'"$MYSQL_PWD"'"}}'"#;
    project.script("skills/pdf/scripts/run", script);
    project
}

fn run(project: &Project, args: &[&str]) -> Run {
    Run::of(project.command(args).envs(SECRETS).env("APP_MODE", "kept"))
}

/// The variables that the test and the flow were given, or nothing for one that did not run.
fn seen(project: &Project) -> [String; 2] {
    ["by-test", "by-flow"].map(|name| {
        let file = project.path("skills/pdf").join(name);
        let text = fs::read_to_string(&file).unwrap_or_default();
        let _ = fs::remove_file(file);
        text
    })
}

#[test]
fn secrets_are_withheld_from_tests_and_flows() {
    let project = with_code();
    run(&project, &["test"]).exits(1);
    for variables in seen(&project) {
        assert!(
            variables.contains("APP_MODE=kept") && !variables.contains("CANARY"),
            "{variables}"
        );
    }
}

#[test]
fn a_secret_that_is_passed_is_redacted_in_every_format() {
    let project = with_code();
    for format in ["console", "json", "junit", "markdown", "html", "sarif", "github"] {
        let args = ["test", "--verbose", "--pass-env", "MYSQL_PWD", "-f", format];
        without_canary(run(&project, &args)).exits(1).says("redacted");
    }
    for variables in seen(&project) {
        assert_eq!(
            Vec::from_iter(variables.lines().filter(|line| line.contains("CANARY"))),
            ["MYSQL_PWD=CANARY-pwd-0123"]
        );
    }
    for command in ["check", "flow"] {
        without_canary(run(&project, &[command, "--pass-env", "MYSQL_*"])).says("redacted");
    }
}

#[test]
fn markdown_has_no_line_that_a_ci_runner_would_obey() {
    let run = run(&with_code(), &["flow", "-f", "markdown"]).exits(1).says("::error::x");
    assert!(run.stdout.lines().all(|line| !line.trim_start().starts_with("::")), "{run}");
}

#[test]
fn a_dry_run_and_skip_tests_run_no_code() {
    let project = with_code();
    run(&project, &["test", "--dry-run"]).exits(0);
    let skipped = run(&project, &["test", "--skip-tests", "--strict", "--verbose"]).exits(0);
    assert!(
        !skipped.stdout.contains("tests.skipped")
            && !skipped.stdout.contains("without --skip-tests")
    );
    assert_eq!(seen(&project), ["", ""]);
}

/// Runs skillcue on a terminal, on which `answer` is typed.
fn at_terminal(project: &Project, args: &[&str], answer: &str) -> Run {
    let script = "import os, pty, subprocess, sys\n\
        ours, theirs = pty.openpty()\n\
        os.write(ours, sys.argv[1].encode() + b'\\n')\n\
        child = subprocess.Popen(sys.argv[2:], stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL)\n\
        os.close(theirs)\n\
        try:\n    while chunk := os.read(ours, 4096): sys.stdout.buffer.write(chunk)\n\
        except OSError: pass\n\
        sys.exit(child.wait())";
    Run::of(&mut started_by(&["python3", "-c", script, answer], &project.command(args)))
}

#[test]
fn a_terminal_is_asked_once_and_the_answer_is_kept_outside_the_repository() {
    let project = with_code();
    for (command, code) in [("test", 0), ("check", 0), ("flow", 2)] {
        at_terminal(&project, &[command], "n").says("[y/N]").exits(code);
    }
    assert_eq!(seen(&project), ["", ""]);

    at_terminal(&project, &["test"], "y").says("[y/N]").exits(1);
    assert!(seen(&project).iter().all(|variables| !variables.is_empty()));
    assert!(!at_terminal(&project, &["flow"], "n").exits(1).stdout.contains("[y/N]"));

    fs::remove_dir_all(project.home().join(".local/state/skillcue")).unwrap();
    at_terminal(&project, &["flow"], "n").exits(2);
    assert!(!at_terminal(&project, &["flow", "--trust"], "n").exits(1).stdout.contains("[y/N]"));
    assert!(!at_terminal(&clone_with(&[]), &["check"], "n").exits(0).stdout.contains("[y/N]"));
}
