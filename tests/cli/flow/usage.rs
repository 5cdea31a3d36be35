//! Finding cases, flags, and the report in each format.

use super::{REPLIES, project};
use crate::support::Project;

const PASSING: &str = "cases: [{name: passes, expect: {path: []}}]";

/// `a` leads to `left` or `right`, and both end the run.
fn forking() -> Project {
    let script = format!(
        r#"{REPLIES}
        case "$3:$5" in
          :) ask a ;;
          a:*left*) ask left ;;
          a:*crash*) echo 'Error: <boom> ```' >&2; exit 1 ;;
          a:*) echo '{{"kind":"prompt","step":"right","prompt":"Why?","schema":{{"type":"object","properties":{{"why":{{"type":"string"}}}},"required":["why"]}}}}' ;;
          *) finish ;;
        esac"#
    );
    let cases = "\
cases:
  - name: goes left | with *spare* answers
    model: {a: {replies: [left, left]}, left: {reply: 1}}
    expect: {path: [a, left]}
  - name: takes the wrong turn
    model: {a: {reply: right}, right: {reply: 1}}
    expect: {path: [a, left], output: {ok: false}, prompt_contains: {right: How}}
  - name: has no answer
    model: {a: {reply: right}}
    expect: {path: [a, right]}
  - name: \"crashes \\e[2J\"
    model: {a: {reply: crash}}
    expect: {path: [a, left]}
";
    project(&script, cases)
}

#[test]
fn the_report_in_each_format() {
    let project = forking();
    for format in ["console", "markdown", "json"] {
        insta::assert_snapshot!(format, project.run(&["flow", "-f", format]).exits(1).stdout);
    }
}

#[test]
fn warnings_fail_only_under_strict() {
    let project = forking();
    project.run(&["flow", "--case", "spare"]).exits(0).says("never used");
    project.run(&["flow", "--case", "spare", "--strict"]).exits(1);
    project.run(&["flow", "--case", "absent"]).exits(2).says("no case has \"absent\"");
}

#[test]
fn help_says_that_the_skills_code_runs() {
    Project::new().run(&["flow", "--help"]).exits(0).says("runs the skill's own code");
}

#[test]
fn the_host_and_its_tools_reach_every_call() {
    let script =
        format!("{REPLIES}echo \"$*\" >>calls; if [ $1 = start ]; then ask a; else finish; fi");
    let case = "host: codex, tools: [A, B], subagent: true, model: {a: {reply: 1}}";
    let project = project(&script, &format!("cases: [{{name: n, {case}, expect: {{path: [a]}}}}]"));
    project.run(&["flow"]).exits(0);
    let flags = "--host codex --tools A,B --subagent";
    assert_eq!(
        project.read("skills/demo/calls"),
        format!("start {flags}\nadvance --step a --output 1 --history [] {flags}\n")
    );
}

#[test]
fn cases_run_at_the_same_time() {
    // Each call waits for the other to have begun.
    let script =
        format!("{REPLIES}touch $3; until [ -e a ] && [ -e b ]; do sleep 0.02; done; finish");
    let case = |host| format!("{{name: {host}, host: {host}, expect: {{path: []}}}}");
    project(&script, &format!("cases: [{}, {}]", case("a"), case("b"))).run(&["flow"]).exits(0);
}

#[test]
fn run_replaces_the_script_and_finds_files_from_either_folder() {
    let project = project("exit 1", PASSING);
    let script = format!("{REPLIES}finish");
    project.write("skills/demo/bin/own.sh", &script).write("my tools/shared.sh", &script);
    project.run(&["flow", "--run", "sh bin/own.sh"]).exits(0);
    project.run(&["flow", "--run", "sh 'my tools/shared.sh'"]).exits(0);
    project.run(&["flow", "--run", "no-such-program"]).exits(2).says("is not a program");
    project.run(&["flow", "--run", "sh 'open"]).exits(2).says("open quote");
}

#[test]
fn bad_input_is_reported_and_the_rest_still_runs() {
    let mixed = "cases:\n  - {name: typo, expcet: {}}\n  - {name: fine, expect: {path: []}}";
    let project = project(&format!("{REPLIES}finish"), mixed);
    let utf16: Vec<_> =
        format!("\u{feff}{PASSING}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("skills/demo/tests/flows/a.yml", utf16);
    project.write("skills/demo/tests/flows/b.yaml", "cases: [");
    project.skill("unbuilt", "Has no program.").write("skills/unbuilt/tests/flows.yaml", PASSING);
    project.skill("zipped", "Lost its mode.").write("skills/zipped/tests/flows.yaml", PASSING);
    project.write("skills/zipped/scripts/run", "#!/bin/sh");
    project
        .run(&["flow"])
        .exits(2)
        .says("tests/flows.yaml:2:18: `expcet` is not a key of a case")
        .says("did you mean `expect`?")
        .says("tests/flows/b.yaml:")
        .says("unbuilt/scripts/run: does not exist")
        .says("chmod +x skills/zipped/scripts/run")
        .says("2 cases: 2 passed, 4 input errors");
}

#[test]
fn no_cases_is_nothing_to_test() {
    let project = Project::new();
    project.skill("plain", "Has no cases.").run(&["flow"]).exits(2).says("found no flow cases");
}
