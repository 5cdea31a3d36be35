//! Skills that misbehave.

use std::process::Stdio;

use super::{REPLIES, project};
use crate::support::{Project, Run, wait_until, wait_until_gone};

/// The case `bad` makes the skill run `misdeed`, and the case `good` does not.
fn misbehaving(misdeed: &str, expect: &str) -> Project {
    let script = format!(
        "{REPLIES}case \"$*\" in *bad*) echo 'last words' >&2; {misdeed} ;; *) finish ;; esac"
    );
    let cases = format!(
        "cases:
           - {{name: bad, host: bad, model: {{a: {{reply: 1}}}}, expect: {expect}}}
           - {{name: good, expect: {{output: {{ok: true}}}}}}"
    );
    project(&script, &cases)
}

#[test]
fn each_misdeed_fails_its_own_case_only() {
    let misdeeds = [
        ("exit 3", "`start` exited with code 3"),
        ("kill -9 $$", "ended by a signal"),
        ("yes", "more than the limit of 16 MiB"),
        ("true", "printed no JSON"),
        ("echo Usage: run", "printed no JSON reply, but: Usage: run"),
        (r#"echo '{"kind":"prompt"}'"#, "missing field `step`"),
        (r#"echo '{"kind":"error","message":"no such step","retry":false}'"#, "no such step"),
        (r#"echo '{"kind":"redirect","redirect":"subskill:x"}'"#, "unknown target `subskill:x`"),
        ("ask a", "limit of 9 steps"),
        ("head -c 10000000 /dev/zero; echo; ask a", "limit of 64 MiB"),
    ];
    for (misdeed, message) in misdeeds {
        let project = misbehaving(misdeed, "{output: 1}");
        let run =
            project.run(&["flow", "-f", "json", "--max-steps", "9", "--timeout", "600"]).exits(1);
        let results = &run.json()["results"];
        assert!(results[0]["message"].as_str().unwrap().contains(message), "{run}");
        assert_eq!(results[0]["stderr"], "last words", "{run}");
        assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["fail", "pass"]);
    }
}

#[test]
fn a_hang_leaves_no_process_and_cannot_be_expected() {
    let project = misbehaving("sleep 600 & echo $! >pid; wait", "{error_contains: last words}");
    project.run(&["flow", "--timeout", "4", "--case", "bad"]).exits(1).says("timed out after 4 s");
    wait_until_gone(&project.read("skills/demo/pid"));
}

#[test]
fn a_reported_error_can_be_expected() {
    misbehaving("exit 1", "{error_contains: last words}").run(&["flow"]).exits(0);
    misbehaving("exit 1", "{error_contains: other}")
        .run(&["flow"])
        .exits(1)
        .says("not the expected");
    misbehaving("finish", "{error_contains: last}").run(&["flow"]).exits(1).says("there was none");
}

#[test]
fn an_interrupt_is_no_verdict_on_the_skill() {
    let project = misbehaving("sleep 600 & echo $! >tmp; mv tmp pid; wait", "{output: 1}");
    let mut command = project.command(&["flow", "-f", "json", "--timeout", "600"]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the skill hangs", || project.path("skills/demo/pid").exists());
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(3);
    assert_eq!(run.json()["results"][0]["verdict"], "error");
    wait_until_gone(&project.read("skills/demo/pid"));
}

#[test]
fn logging_around_the_reply_is_passed_over() {
    let project = misbehaving("echo starting; echo '{}'; finish; echo bye", "{output: {ok: true}}");
    project.run(&["flow"]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_history_is_slimmed_and_then_refused_by_name() {
    let script = format!(
        r#"{REPLIES}
        case "$3" in
          '') ask a ;;
          a) printf '{{"kind":"prompt","step":"b","prompt":"","completed":{{"step":"a","response":%s,"result":%s}}}}' "$5" "$5" ;;
          b) ask c ;;
        esac"#
    );
    let answer = format!("{{reply: {}}}", "x".repeat(100_000));
    let model = format!("{{a: {answer}, b: {answer}, c: {{reply: 1}}}}");
    let project = project(
        &script,
        &format!("cases: [{{name: long, model: {model}, expect: {{output: 1}}}}]"),
    );
    project.run(&["flow"]).exits(1).says("at step `c` cannot be made").says("128 KiB");
}

#[test]
fn half_an_emoji_and_fields_of_the_skills_own_do_not_spoil_a_reply() {
    let reply = r#"{"kind":"done","finalOutput":"cut \ud83d","warnings":[{"code":7}]}"#;
    misbehaving(&format!("printf '%s' '{reply}'"), "{path: []}").run(&["flow"]).exits(0);
}

#[test]
fn a_run_that_was_cut_short_is_not_shown_as_ended() {
    for format in ["console", "markdown"] {
        let says_stopped = |misdeed| {
            let run = misbehaving(misdeed, "{path: [a]}").run(&["flow", "-f", format]).exits(1);
            run.stdout.contains("stopped")
        };
        assert_eq!(["exit 3", "finish"].map(says_stopped), [true, false], "{format}");
    }
}
