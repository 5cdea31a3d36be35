//! Files that are damaged, huge or of a format that is not known.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::records::{
    asked, claude_file, codex_file, event, header, listing, reply, result, skill, user, with,
};
use super::{Home, SAMPLES, counts, turns};

const COMPRESSED: &str = "codex/archived_sessions/rollout-2026-12-25T11-16-53-01a2aceb-06e5-7c11-b84a-edde3c1ddefe.jsonl.zst";

#[test]
fn what_cannot_be_read_is_counted_and_the_rest_still_counts() {
    let home = Home::new();
    let lines = |records: &[_]| claude_file("s", records).into_bytes();
    let cut = lines(&[user("Cut off by a crash")]);
    let parts = [
        &lines(&[user("Before"), json!({"type": "hologram"}), skill("a")])[..],
        b"not JSON\n\0\0\0\n[1]\n",
        // A resumed session appends to the half that a crash left.
        &cut[..cut.len() / 2],
        &lines(&[reply()]),
        br#"{"type":"user","message":{"content":"Half a pair \ud83d"}}"#,
        b"\n{\"type\":\"user\",\"message\":{\"content\":\"Latin \xe9\"}}\n",
        br#"{"type":"system","inner":{}"#,
    ];
    home.write("claude/projects/-work/s.jsonl", parts.concat());
    let folder = home.write("claude/projects/-work/empty.jsonl", "").with_file_name("");
    std::os::unix::fs::symlink("nowhere", folder.join("dangling.jsonl")).unwrap();
    assert!(Command::new("mkfifo").arg(folder.join("pipe.jsonl")).status().unwrap().success());
    home.write("codex/sessions/rollout-bad.jsonl.zst", "not compressed");

    let report = home.report(&["--prompts"]);
    assert_eq!((&report["prompts"], counts(&report, "claude", "a")), (&json!(3), [1, 0, 0, 0]));
    assert_eq!(turns(&report)[2], "Latin \u{fffd} -> none");
    let summary = "Skipped: 1 unknown record, 5 broken lines, 3 unreadable files.";
    home.run(&[]).exits(0).says(summary).says("pipe.jsonl: it is not a regular file");
}

#[test]
fn a_long_line_is_read_and_one_over_the_limit_is_counted() {
    let home = Home::new();
    let filler = |bytes: usize| "x".repeat(bytes);
    let picture = json!([{"type": "image", "source": {"data": filler(3 << 20)}}, {"type": "text", "text": "With a picture"}]);
    let failed = result("a", &filler(300_000), true);
    home.claude(
        "s",
        &[user(picture), skill("a"), failed, result("b", &filler(300_000), false), user("After")],
    );
    let huge = format!("{{\"type\":\"compacted\",\"payload\":\"{}\"}}\n", filler(64 << 20));
    let parts = [codex_file(&[header("c", json!({}))]), huge, codex_file(&[asked("Still here")])];
    home.write("codex/sessions/rollout-c.jsonl", parts.concat());

    let report = home.report(&["--prompts"]);
    assert_eq!(turns(&report), ["With a picture -> none", "After -> none", "Still here -> none"]);
    assert_eq!(counts(&report, "claude", "a"), [0, 0, 1, 0]);
    let passed_over =
        json!({"unknown_records": 0, "broken_lines": 0, "long_lines": 1, "unreadable_files": []});
    assert_eq!(report["passed_over"], passed_over);
}

#[test]
fn a_compressed_file_is_read_through_its_frames_as_far_as_it_goes() {
    let home = Home::new();
    let frame = fs::read(format!("{SAMPLES}/{COMPRESSED}")).unwrap();
    home.write(COMPRESSED, [&frame, &frame[..frame.len() / 2]].concat());
    let run = home.run(&["--prompts", "--verbose"]).exits(0);
    run.says("Why is the sky blue?").says("it is cut off");
}

#[test]
fn a_version_with_no_prompts_is_not_understood_and_no_skill_is_blamed() {
    let home = Home::new();
    for session in ["a", "b", "c"] {
        let records =
            [with(user("Hello"), json!({"type": "person"})), listing("- idle: Waits."), reply()];
        home.claude(session, &records.map(|record| with(record, json!({"version": "9.0.0"}))));
    }
    home.codex(
        "s",
        &[header("s", json!({"cli_version": "9.1.0"})), event("said", json!({"text": "Hello"}))],
    );
    home.write("claude/projects/-work/only-a-title.jsonl", "{\"type\":\"summary\"}\n");
    let run = home
        .run(&[])
        .exits(3)
        .says("not understood: no prompt was found in 3 files from Claude Code 9.0.0");
    let run = run.says("1 file from Codex 9.1.0");
    assert!(!run.stdout.contains("never fired") && !run.stdout.contains("No skill"), "{run}");

    assert_eq!(home.run(&["--skill", "idle", "-f", "json"]).exits(3).json()["findings"], json!([]));

    home.claude("known", &[user("Hello"), listing("- idle: Waits."), reply()]);
    let report = home.report(&[]);
    assert_eq!(report["not_understood"].as_array().unwrap().len(), 2);
    assert_eq!(counts(&report, "claude", "idle"), [0, 0, 0, 1]);
}

#[test]
fn with_no_history_it_says_where_it_looked() {
    let home = Home::new();
    let folder = home.0.home().join("codex");
    home.run(&[]).exits(0).says(&format!("Codex: no session files in {}", folder.display()));
}

#[test]
fn no_line_is_lost_where_a_read_ends() {
    let home = Home::new();
    let line = |length: usize| {
        let start = format!(r#"{{"type":"user","message":{{"content":"{length}"}},"padding":""#);
        format!("{start}{}\"}}\n", "x".repeat(length - start.len() - 2))
    };
    let lengths: Vec<_> =
        [1 << 15, 1 << 16, 1 << 17].into_iter().flat_map(|size| size - 2..size + 2).collect();
    let lines: String = lengths.iter().map(|&length| line(length)).collect();
    home.write("claude/projects/-work/s.jsonl", lines.trim_end());
    let expected: Vec<_> = lengths.iter().map(|length| format!("{length} -> none")).collect();
    assert_eq!(turns(&home.report(&["--prompts"])), expected);
}
