use super::{NONE, check, findings, ids, ledger, texts};
use crate::support::{Project, Run};

const CASE: &str = "import unittest\nclass T(unittest.TestCase):\n    def test_ok(self):\n        open('SKILL.md').close()\n";

fn with_test(source: &str) -> Project {
    let project = ledger("");
    project.write("ledger/tests/test_contract.py", source);
    project
}

#[test]
fn tests_run_after_a_notice_and_leave_nothing_behind() {
    let project = with_test(CASE);
    project
        .write("ledger/helper.py", "")
        .write("ledger/tests/deep/test_more.py", "import helper\nasync def test_a(): pass\n");
    let run = project.run(&["check", "-f", "json"]).exits(0).says("about to run code");
    let skill = &run.json()["skills"][0];
    assert_eq!((&skill["status"], &skill["info"]["tests_run"]), (&"pass".into(), &2.into()));
    assert_eq!(skill["info"]["test_runner"], "unittest");
    assert!(!project.path("ledger/__pycache__").exists());
    assert_eq!(project.tmp().read_dir().unwrap().count(), 0);
    project.run(&["check", "--help"]).says("This runs code");
}

#[test]
fn a_failing_function_beside_passing_cases_is_found_at_its_line() {
    let report =
        check(&with_test(&format!("{CASE}def test_sum():\n    assert 1 + 1 == 3, 'no'\n")), &[]);
    assert_eq!(
        texts(&report, "failures", "message"),
        ["the Python test `test_sum` failed: AssertionError: no"]
    );
    let finding = findings(&report, "failures")[0];
    assert_eq!(
        (&finding["file"], &finding["line"]),
        (&"ledger/tests/test_contract.py".into(), &6.into())
    );
}

#[test]
fn a_run_that_breaks_off_is_no_pass() {
    for source in [
        "import no_such_module",
        "def broken(:",
        "import sys\nsys.exit(0)",
        "import os\ndef test_a(): os._exit(0)",
    ] {
        assert_eq!(ids(&check(&with_test(source), &[]), "failures"), ["tests.run"], "{source}");
    }
}

#[test]
fn tests_that_cannot_be_run_are_named() {
    for source in ["x = 1", "def test_a(tmp_path): pass\ndef test_b(): pass"] {
        assert_eq!(ids(&check(&with_test(source), &[]), "notes"), ["tests.discover"], "{source}");
    }
    with_test(CASE)
        .run(&["check", "--python", "no-such-python"])
        .exits(3)
        .says("`no-such-python` was not found");
}

#[test]
fn skipping_runs_no_code() {
    let project = with_test("open('ran', 'w')");
    assert_eq!(ids(&check(&project, &["--skip-tests"]), "notes"), NONE);
    project.run(&["check", "--diff"]).exits(0);
    project.run(&["check", "--rule", "frontmatter"]).exits(0);
    assert!(!project.path("ledger/ran").exists());
}

#[test]
fn secrets_are_withheld_and_output_is_capped() {
    let project = with_test(
        "import os\ndef test_a():\n    print('é' * 100000, [v for k, v in os.environ.items() if k.startswith('MY_')])",
    );
    let variables =
        [("MY_API_KEY", "a"), ("MY_TOKEN", "b"), ("MY_DB", "pg://me:c@host"), ("MY_MODE", "kept")];
    let report = Run::of(project.command(&["check", "-f", "json"]).envs(variables)).exits(0).json();
    let info = &report["skills"][0]["info"];
    let tail = info["test_stdout_tail"].as_str().unwrap();
    assert!(tail.ends_with("é ['kept']\n"), "{tail}");
    assert_eq!(
        (tail.chars().count(), &info["test_runner"]),
        (4000, &"python-function-fallback".into())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_timeout_kills_the_whole_tree() {
    // A shell stands in for Python, so that the child has started well before the time is up.
    let project = with_test(CASE);
    project.script("slow", "#!/bin/sh\nsetsid sleep 600 &\necho $! > pid\nwait\n");
    assert_eq!(
        ids(&check(&project, &["--python", "./slow", "--test-timeout", "4"]), "failures"),
        ["tests.timeout"]
    );
    crate::support::wait_until_gone(&project.read("ledger/pid"));
}
