//! What Claude Code's older versions, its editors and its desktop app write.

use serde_json::json;

use super::records::{
    attachment, body, command, listing, meta, reply, result, skill, tool, user, with,
};
use super::{Home, counts, findings, row, turns};

#[test]
fn only_what_a_person_typed_is_a_prompt() {
    let home = Home::new();
    let text = |text: &str| json!({"type": "text", "text": text});
    let queued = |prompt, mode| {
        attachment(json!({"type": "queued_command", "prompt": prompt, "commandMode": mode}))
    };
    home.claude("s", &[
        json!({"type": "summary", "summary": "An earlier session"}),
        user(json!([text("<ide_opened_file>a.rs is open</ide_opened_file>"), text("Fix <b> in the lexer")])),
        user("<ide_selection>1\n2</ide_selection> Explain it<system-reminder>Be brief</system-reminder>"),
        with(user("From the desktop app"), json!({"entrypoint": "claude-desktop", "promptSource": "sdk"})),
        user("See <pasted_content id=\"1\">\nthe log\n</pasted_content id=\"1\"> please"),
        queued(json!([text("Queued, with a picture")]), "prompt"),
        queued(json!("A task has ended"), "task-notification"),
        user("<system-reminder>Only a reminder</system-reminder>"),
        user("Implement the following plan:\n\n# Plan"),
        user("Stop hook feedback:\nlint failed"),
        user("Operation stopped by hook: no"),
        user("<ci-monitor-event>red</ci-monitor-event>"),
        user("<task-notification>done</task-notification>"),
        user("[Request interrupted by user]"),
        with(user("From another agent"), json!({"origin": {"kind": "peer"}})),
        with(user("A subagent's task"), json!({"isSidechain": true})),
        with(user("A summary"), json!({"isCompactSummary": true})),
        user(json!([text("Beside a result"), {"type": "tool_result", "tool_use_id": "x"}])),
        json!({"type": "progress", "data": {"message": skill("a")}}),
    ]);
    let report = home.report(&["--prompts"]);
    let prompts = [
        "Fix <b> in the lexer",
        "Explain it",
        "From the desktop app",
        "See the log please",
        "Queued, with a picture",
    ];
    assert_eq!(turns(&report), prompts.map(|prompt| format!("{prompt} -> none")));
    assert_eq!(
        (&report["skills"], &report["passed_over"]["unknown_records"]),
        (&json!([]), &json!(0))
    );
}

#[test]
fn a_slash_is_a_call_by_hand_only_where_a_skills_body_follows() {
    let home = Home::new();
    home.claude(
        "s",
        &[
            command("model", "opus"),
            user("<local-command-stdout>Set the model</local-command-stdout>"),
            command("clear", ""),
        json!({"type": "system", "subtype": "local_command", "content": "<local-command-stdout>"}),
        meta("Continue from where you left off."),
        command("git:commit", "the docs"),
            body("commit"),
            reply(),
            command("standup", ""),
            meta("Write my standup."),
            skill("notes"),
            result("notes", "Launching skill: notes", false),
            user("<command-message>The \"notes\" skill is loading</command-message>\n<command-name>notes</command-name>"),
        // With no `sourceToolUseID`, it still belongs to the model's call.
            body("notes"),
            user("/etc/hosts looks wrong"),
            reply(),
        ],
    );
    let report = home.report(&["--prompts"]);
    let expected = [
        "/git:commit the docs -> explicit git:commit",
        "/standup -> model notes",
        "/etc/hosts looks wrong -> none",
    ];
    assert_eq!(turns(&report), expected);
    assert_eq!(report["skills"].as_array().unwrap().len(), 2);
    assert_eq!(counts(&home.report(&["--skill", "commit"]), "claude", "git:commit"), [0, 1, 0, 0]);
}

#[test]
fn a_load_with_no_prompt_before_it_still_counts() {
    let home = Home::new();
    home.claude(
        "plan",
        &[user("Implement the following plan:\n1. Test"), skill("tdd"), skill("tdd")],
    );
    home.claude("other", &[user("Hello"), reply()]);
    let report = home.report(&[]);
    assert_eq!(counts(&report, "claude", "tdd"), [1, 0, 0, 0]);
    assert_eq!((&report["sessions"], &report["prompts"]), (&json!(2), &json!(1)));
}

#[test]
fn a_subagent_with_no_prompt_id_goes_to_the_turn_that_was_running() {
    let home = Home::new();
    let at = |minute: u32, record| {
        with(record, json!({"timestamp": format!("2026-03-01T11:0{minute}:00.000Z")}))
    };
    let aside =
        |minute, record| at(minute, with(record, json!({"isSidechain": true, "sessionId": "s"})));
    home.claude("s", &[at(0, user("First")), at(2, user("Second")), at(5, user("Third"))]);
    home.claude(
        "beside",
        &[aside(1, with(user("A task"), json!({"agentId": "1"}))), aside(6, skill("a"))],
    );
    home.claude("s/subagents/agent-below", &[aside(3, user("A task")), aside(4, skill("b"))]);
    let report = home.report(&["--prompts"]);
    assert_eq!(turns(&report), ["First -> model a", "Second -> model b", "Third -> none"]);
    assert_eq!(report["sessions"], 1);
}

#[test]
fn a_read_counts_only_at_an_installed_path_and_not_before_an_edit() {
    let home = Home::new();
    let file = |name, path: &str| tool(path, name, json!({"file_path": path}));
    home.claude("s", &[
        user("Improve it"),
        file("Read", "/work/.claude/skills/a/SKILL.md"),
        file("Edit", "/work/.claude/skills/a/SKILL.md"),
        tool("again", "Bash", json!({"command": "head .claude/skills/a/SKILL.md"})),
        user("Review the sources"),
        file("Read", "/work/skills/a/SKILL.md"),
        file("Read", "/work/.claude/worktrees/w/skills/a/SKILL.md"),
        tool("ls", "Bash", json!({"command": "wc -l .claude/skills/a/SKILL.md; cat .claude/skills/*/SKILL.md"})),
        user("Follow them"),
        file("Read", r"C:\Users\dev\.claude\skills\a\SKILL.md"),
        file("Read", "/home/dev/.claude/plugins/cache/market/kit/1.0/skills/b/SKILL.md"),
        tool("cat", "Bash", json!({"command": "cd ~/.claude/skills/c && cat SKILL.md"})),
        file("Read", "/work/.claude/skills/gone/SKILL.md"),
        result("/work/.claude/skills/gone/SKILL.md", "File does not exist.", true),
    ]);
    let report = home.report(&["--prompts"]);
    assert_eq!(
        turns(&report),
        ["Improve it -> none", "Review the sources -> none", "Follow them -> model a,kit:b,c"]
    );
    assert_eq!(counts(&report, "claude", "gone"), [0, 0, 1, 0]);
}

#[test]
fn the_report_leads_with_what_to_act_on() {
    let home = Home::new();
    let entries = "- git:commit: Commits.\n- idle: Does things.\n\nUse it for:\n- odd jobs: all\n- bare\n- long: Starts well and…\n- init: Built in.";
    for session in ["a", "b", "c"] {
        let added = attachment(
            json!({"type": "skill_listing", "content": "- late: Added.", "isInitial": false}),
        );
        let mut records = vec![user("Commit"), listing(entries), skill("commit")];
        records.push(result(
            "commit",
            "<tool_use_error>Unknown skill: commit</tool_use_error>",
            true,
        ));
        records.extend([
            skill("git:commit"),
            skill("bare"),
            listing(entries),
            command("long", ""),
            body("long"),
        ]);
        records.extend((session == "a").then_some(added));
        home.claude(session, &records);
    }
    home.claude("unlisted", &[user("Hello"), reply()]);
    let report = home.report(&[]);
    assert_eq!(
        findings(&report),
        ["never_fired idle", "only_by_hand long", "no_description bare", "unknown_name commit"]
    );
    assert_eq!(counts(&report, "claude", "late"), [0, 0, 0, 1]);
    assert_eq!(row(&report, "claude", "long")["sessions_cut"], 3);
    insta::assert_snapshot!(home.run(&["--agent", "claude"]));
}

#[test]
fn a_skill_that_fired_without_its_prefix_is_not_said_never_to_have() {
    let home = Home::new();
    for session in ["a", "b", "c"] {
        home.claude(
            session,
            &[user("Plan"), listing("- kit:plan: Plans.\n- kit:idle: Waits."), skill("plan")],
        );
    }
    assert_eq!(findings(&home.report(&[])), ["never_fired kit:idle"]);
}
