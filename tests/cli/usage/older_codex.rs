//! What Codex wrote from 0.104 on, and what its editor extension writes.

use serde_json::json;

use super::records::{
    asked, event, exec, function, header, injected, message, output, response, started, with,
};
use super::{Home, counts, findings, row, turns};

const READ: &str = "Process exited with code 0\nOutput:\n---\nname: a\ndescription: A.\n";

fn listing(entries: &str) -> String {
    format!("<skills_instructions>\n### Available skills\n{entries}\n</skills_instructions>")
}

#[test]
fn prompts_come_from_events_without_what_the_editor_adds() {
    let home = Home::new();
    let item = json!({"item": {"type": "UserMessage", "content": [{"type": "text", "text": "Both ways"}]}});
    home.codex("s", &[
        header("s", json!({"source": "vscode"})),
        message("user", "<environment_context>\n</environment_context>"),
        message("user", "Go on"),
        asked("Go on"),
        asked("Go on"),
        asked("# Context from my IDE setup:\n\n## Open tabs:\n- a.rs\n\n## My request for Codex:\nFix the lexer\n"),
        asked("Generate a file named AGENTS.md that serves as a contributor guide for this repository."),
        asked("Both ways"),
        event("item_completed", item),
        json!({"type": "compacted", "payload": {"replacement_history": [asked("Go on"), injected("a")]}}),
    ]);
    let prompts = ["Go on", "Go on", "Fix the lexer", "/init", "Both ways"];
    assert_eq!(
        turns(&home.report(&["--prompts"])),
        prompts.map(|prompt| format!("{prompt} -> none"))
    );
}

#[test]
fn a_shell_read_counts_once_in_a_turn_and_only_if_it_worked() {
    let home = Home::new();
    let code = r#"await tools.exec_command({cmd: "cat \".agents/skills/e/SKILL.md\""})"#;
    let patch = "*** Begin Patch\n*** Update File: .agents/skills/a/SKILL.md\n*** End Patch";
    home.codex("s", &[
        header("s", json!({})),
        asked("In ranges"),
        exec("1", "sed -n '1,200p' .agents/skills/a/SKILL.md"),
        output("1", READ),
        exec("2", "sed -n '200,400p' .agents/skills/a/SKILL.md; rg nothing"),
        output("2", "Process exited with code 1\nOutput:\nThe rest."),
        asked("$a reread"),
        injected("a"),
        exec("3", "cat .agents/skills/a/SKILL.md"),
        asked("Other tools"),
        function("4", "shell_command", json!({"command": "cat SKILL.md", "workdir": "/home/dev/.codex/skills/b"})),
        function("5", "shell", json!({"command": ["bash", "-lc", "nl -ba ~/.codex/skills/c/SKILL.md"]})),
        function("6", "shell_command", json!({"command": r"Get-Content C:\Users\dev\.codex\skills\.system\d\SKILL.md"})),
        asked("After other words"),
        exec("if", "if [ -d .agents ]; then LC_ALL=C cat .agents/skills/f/SKILL.md; fi"),
        asked("From code"),
        response("custom_tool_call", json!({"name": "exec", "input": code, "call_id": "js"})),
        asked("In vain"),
        exec("7", "cat .agents/skills/gone/SKILL.md"),
        function("8", "shell_command", json!({"command": "cat .agents/skills/b/SKILL.md"})),
        output("8", "Exit code: 1\nWall time: 0 seconds\nOutput:\nbwrap: not permitted"),
        output("7", "Process exited with code 1\nOutput:\ncat: .agents/skills/gone/SKILL.md: No such file or directory"),
        asked("Work on it"),
        exec("9", "cat skills/a/SKILL.md .agents/skills/a/SKILL.md"),
        response("custom_tool_call", json!({"name": "apply_patch", "input": patch, "call_id": "10"})),
    ]);
    let report = home.report(&["--prompts"]);
    let expected = [
        "In ranges -> model a",
        "$a reread -> explicit a",
        "Other tools -> model b,c,d",
        "After other words -> model f",
        "From code -> model e",
        "In vain -> none",
        "Work on it -> none",
    ];
    assert_eq!(turns(&report), expected);
    assert_eq!(counts(&report, "codex", "a"), [1, 1, 0, 0]);
    assert_eq!(counts(&report, "codex", "b"), [1, 0, 1, 0]);
    assert_eq!(findings(&report), ["unknown_name gone"]);
}

#[test]
fn a_late_command_goes_to_its_own_turn_and_the_users_shell_loads_nothing() {
    let home = Home::new();
    let ran = |turn: &str, skill: &str, source: &str| {
        let command = ["/bin/zsh", "-lc", &format!("cat .agents/skills/{skill}/SKILL.md")];
        let item = json!({"type": "CommandExecution", "id": skill, "command": command, "source": source, "status": "completed"});
        event("item_completed", json!({"turn_id": turn, "item": item}))
    };
    let turns_run = [
        started("1"),
        asked("One"),
        started("2"),
        asked("Two"),
        ran("1", "a", "agent"),
        ran("2", "b", "user_shell"),
    ];
    home.codex("s", &[&[header("s", json!({}))], &turns_run[..]].concat());
    assert_eq!(turns(&home.report(&["--prompts"])), ["One -> model a", "Two -> none"]);
}

#[test]
fn a_listing_in_the_instructions_names_the_skills_and_says_where_they_lie() {
    let home = Home::new();
    let instructions = "# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\n- Be brief (file: none\n## Skills\n\
        ### Available skills\n- kit:plan: Plans (well). (file: /home/dev/kit/planning/SKILL.md)\n\
        - idle: Waits. (file: /home/dev/kit/idle/SKILL.md)\n### How to use skills\n- Discovery: read it.\n</INSTRUCTIONS>";
    home.codex(
        "s",
        &[
            header("s", json!({"cli_version": "0.104.0"})),
            message("user", instructions),
            asked("Plan it"),
            exec("1", "cat ~/kit/planning/SKILL.md"),
            asked("Through a link"),
            exec("3", "cat .agents/skills/planning/SKILL.md"),
            exec("2", "cat ~/.codex/skills/idle/SKILL.md"),
            output("2", "cat: /home/dev/.codex/skills/idle/SKILL.md: No such file or directory"),
        ],
    );
    let report = home.report(&[]);
    assert_eq!(counts(&report, "codex", "kit:plan"), [2, 0, 0, 1]);
    // It exists, and was only looked for in the wrong place.
    assert_eq!(counts(&report, "codex", "idle"), [0, 0, 1, 1]);
    assert_eq!((report["skills"].as_array().unwrap().len(), &report["findings"]), (2, &json!([])));
}

#[test]
fn a_description_that_was_cut_without_a_mark_is_noticed() {
    let home = Home::new();
    let entry = |(name, description)| format!("- {name}: {description}(file: /s/{name}/SKILL.md)");
    let listings = [
        &[
            ("a", "Joins several fi "),
            ("b", "Splits a file in "),
            ("c", "Signs a file wi "),
            ("d", "Short. "),
        ][..],
        &[("a", "Joins several files into one. "), ("b", ""), ("d", "Short. And now longer. ")],
        &[("a", "Joins several files in ")],
    ];
    for (at, entries) in listings.iter().enumerate() {
        let entries: Vec<_> = entries.iter().copied().map(entry).collect();
        let id = at.to_string();
        home.codex(
            &id,
            &[
                header(&id, json!({})),
                message("developer", &listing(&entries.join("\n"))),
                asked("Hello"),
            ],
        );
    }
    let report = home.report(&[]);
    let states = |name| {
        ["sessions_listed", "sessions_cut", "sessions_name_only"]
            .map(|key| row(&report, "codex", name)[key].as_u64().unwrap())
    };
    assert_eq!(["a", "b", "c", "d"].map(states), [[3, 2, 0], [2, 1, 1], [1, 1, 0], [2, 0, 0]]);
}

#[test]
fn an_unmarked_copy_in_a_subagent_or_a_fork_counts_once() {
    let home = Home::new();
    let cat = |id, skill| exec(id, &format!("cat .agents/skills/{skill}/SKILL.md"));
    let at = |minute: u32, records: &[serde_json::Value]| -> Vec<_> {
        let time = json!({"timestamp": format!("2026-03-01T11:0{minute}:00.000Z")});
        records.iter().map(|record| with(record.clone(), time.clone())).collect()
    };
    let spawned = |id, parent| {
        header(id, json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}}))
    };
    let first =
        [header("p", json!({})), started("1"), asked("$a now"), injected("a"), cat("1", "b")];
    let second = [started("2"), asked("Delegate")];
    home.codex(
        "p",
        &[at(0, &first), at(1, &second), at(5, &[started("3"), asked("Later")])].concat(),
    );
    let task = [started("4"), asked("A task"), cat("2", "c")];
    home.codex("child", &at(2, &[&[spawned("child", "p")], &first[..], &second, &task].concat()));
    home.codex(
        "grandchild",
        &at(3, &[spawned("grandchild", "child"), started("5"), asked("Use $d"), injected("d")]),
    );
    let fork = header("fork", json!({"forked_from_id": "p"}));
    home.codex("fork", &at(7, &[&[fork], &first[..], &[started("6"), asked("Forked")]].concat()));

    let report = home.report(&["--prompts"]);
    assert_eq!(
        turns(&report),
        ["$a now -> explicit a,b", "Delegate -> model c,d", "Later -> none", "Forked -> none"]
    );
    assert_eq!(["a", "b"].map(|name| counts(&report, "codex", name)), [[0, 1, 0, 0], [1, 0, 0, 0]]);
    assert_eq!(report["sessions"], 2);
}

#[test]
fn a_version_that_lists_only_names_takes_one_row() {
    let home = Home::new();
    let entries = listing("- a: (file: /s/a/SKILL.md)\n- kit:b: (file: /s/b/SKILL.md)");
    home.codex("s", &[header("s", json!({})), message("developer", &entries), asked("Hello")]);
    assert_eq!(findings(&home.report(&[])), ["no_description a", "no_description kit:b"]);
    let run = home.run(&[]).exits(0).says("every skill  codex  in up to 1 session");
    assert!(!run.stdout.contains("in 1 of 1 session"), "{run}");
    home.run(&["--skill", "a"]).exits(0).says("a  codex  in 1 of 1 session");
}
