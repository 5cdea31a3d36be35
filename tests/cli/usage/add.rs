//! `usage --add`.

use std::process::Command;

use serde_json::{Value, json};

use super::records::{body, command, event, exec, header, listing, meta, reply, skill, tool, user};
use super::{Home, each, text};
use crate::support::Run;

fn offered(home: &Home, skill: &str) -> Vec<String> {
    let line = |one: &Value| format!("{}: {}", text(&one["kind"]), text(&one["prompt"]));
    let mut lines: Vec<_> =
        each(&home.report(&["--add", "--skill", skill]), "candidates").map(line).collect();
    lines.sort();
    lines
}

/// The cases that a run would have, each as its prompt and whether it should fire.
fn cases(home: &Home) -> Vec<(String, bool)> {
    let list = home.0.run(&[
        "trigger",
        "--list",
        "--runtime",
        "offline",
        "--skill",
        "pdf-split",
        "-f",
        "json",
    ]);
    let case = |case: &Value| (text(&case["prompt"]).into(), case["expected_trigger"] == true);
    each(&list.exits(0).json(), "cases").map(case).collect()
}

#[test]
fn without_a_terminal_the_candidates_are_printed_and_nothing_is_written() {
    let home = Home::with_samples();
    insta::assert_snapshot!(home.run(&["--add", "--skill", "pdf-split"]));
    assert!(!home.0.path("skills/pdf-split/evals").exists());
    assert_eq!(offered(&home, "csv-clean"), ["likely_miss: Tidy the headers in customers.csv"]);
    // A subagent loaded it too, on a task that the user never wrote.
    assert_eq!(offered(&home, "release-notes"), ["fired: Now write up what changed since v1.2"]);
    home.run(&["--add"]).exits(2).says("pass --skill with one of");
    assert_eq!(home.report(&["skills/csv-clean", "--add"])["candidates"][0]["skill"], "csv-clean");
    home.run(&["--add", "--skill", "pdf-splat"]).exits(2).says("did you mean `pdf-split`?");
}

#[test]
fn yes_takes_only_what_fired_and_only_once() {
    let home = Home::with_samples();
    let args = ["--add", "--skill", "pdf-split", "--yes"];
    home.run(&args).exits(0).says("added 1 case to skills/pdf-split/evals/triggers.yaml");
    assert_eq!(cases(&home), [("Then cut out the cover of report.pdf".into(), true)]);
    let suite = home.0.read("skills/pdf-split/evals/triggers.yaml");
    assert!(
        each(&home.report(&args), "candidates")
            .all(|one| one["kind"] != "fired" && one["added"] == false)
    );
    assert_eq!(home.0.read("skills/pdf-split/evals/triggers.yaml"), suite);
}

#[test]
fn at_a_terminal_each_is_asked_about() {
    const ANSWER: &str = "import os, pty, sys
answers, seen = iter([b'n', b'', b'y', b'y', b'q']), b''
def read(terminal):
    global seen
    text = os.read(terminal, 4096)
    seen += text
    if seen.endswith(b'q to stop] '):
        os.write(terminal, next(answers) + b'\\n')
    return text
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], read)))";
    let home = Home::with_samples();
    let mut python = Command::new(which::which("python3").unwrap());
    home.isolate(&mut python);
    python.args([
        "-c",
        ANSWER,
        env!("CARGO_BIN_EXE_skillcue"),
        "usage",
        "--add",
        "--skill",
        "pdf-split",
    ]);
    Run::of(&mut python).exits(0).says("added 2 cases");
    let expected = [
        ("I only need page 3 of report.pdf", true),
        ("Also glue the appendix onto report.pdf", false),
    ];
    let written = cases(&home);
    assert_eq!(written, expected.map(|(prompt, fires)| (prompt.to_owned(), fires)));
    assert!(home.0.read("skills/pdf-split/evals/triggers.yaml").contains("pdf-merge"));
}

#[test]
fn only_a_prompt_that_stands_alone_is_offered() {
    let home = Home::new();
    home.0.skill("release-notes", "Writes release notes and a changelog from the git history.");
    let alone = [
        "Draft the changelog for version 2",
        "Great, now the release notes for the mobile app",
        "Tell our users what is new this month",
        "Write the release notes",
    ];
    let not_alone = [
        "Yes",
        "commit",
        "ship it now please",
        "Yes, and put the fixes at the top of the changelog",
        "Thanks, that works. Can you carry on for me",
        "Option B sounds right to me, go with that",
        "1 and 3 please, but skip the second",
        "Can you do it before we leave today",
        "What about the two files you mentioned",
        "Do the same for the other one as well",
        "Run release-notes on the main branch for me",
        "Please use the release notes skill for version 2",
        "Write a changelog like the one in [Image #1]",
        &format!("Write a changelog from this log: {}", "fix it ".repeat(400)),
    ];
    let fired =
        alone.iter().chain(&not_alone).flat_map(|&prompt| [user(prompt), skill("release-notes")]);
    let indirect = [
        user("Plan the launch of the new version with me"),
        skill("brainstorm"),
        skill("release-notes"),
        user("Make the failing build green on the main branch"),
        reply(),
        user("Stop hook feedback: the changelog is missing"),
        skill("release-notes"),
        user("Check the nightly build every ten minutes for me"),
        reply(),
        meta("Check the nightly build"),
        skill("release-notes"),
        command("launch", "the new version of the mobile app"),
        skill("release-notes"),
    ];
    home.claude("s", &fired.chain(indirect).collect::<Vec<_>>());
    assert_eq!(offered(&home, "release-notes"), alone.map(|prompt| format!("fired: {prompt}")));
}

#[test]
fn a_miss_must_fit_and_a_negative_needs_a_close_competitor() {
    let home = Home::new();
    home.0.skill("review", "Reviews a pull request for bugs and style.");
    let by_hand = |prompt| [user(prompt), reply(), command("review", ""), body("review"), reply()];
    let others = "- kit:pr-text: Writes the title and summary of a pull request.\n- dinner: Plans weekly meals.";
    let records = [
        &[listing(others)][..],
        &by_hand("Push the branch and wait for the build"),
        &by_hand("Look over this pull request for any bugs"),
        &[user("Write a summary for my pull request"), skill("kit:pr-text")],
        &[user("Plan my meals for the coming week"), skill("dinner")],
        &[
            user("Write a title for the pull request, and check it"),
            skill("kit:pr-text"),
            skill("review"),
        ],
    ];
    home.claude("s", &records.concat());
    let expected = [
        "likely_miss: Look over this pull request for any bugs",
        "negative: Write a summary for my pull request",
    ];
    assert_eq!(offered(&home, "review"), expected);
    assert_eq!(
        home.report(&["--add", "--skill", "review"])["candidates"][1]["rival"],
        json!("kit:pr-text")
    );
}

#[test]
fn a_prompt_with_a_picture_or_a_mere_look_at_the_file_is_not_offered() {
    let home = Home::new();
    home.0.skill("release-notes", "Writes release notes and a changelog from the git history.");
    let read = |id| tool(id, "Read", json!({"file_path": ".claude/skills/release-notes/SKILL.md"}));
    let pictured = "Write a changelog that looks like the screenshot";
    home.claude(
        "s",
        &[
            user("Check every document in the repository for spelling"),
            read("1"),
            user("Draft the changelog for version 2"),
            read("2"),
            user(json!([{"type": "image", "source": {}}, {"type": "text", "text": pictured}])),
            skill("release-notes"),
        ],
    );
    let cat = |id| exec(id, "cat .agents/skills/release-notes/SKILL.md");
    let parts =
        json!([{"type": "local_image", "path": "a.png"}, {"type": "text", "text": pictured}]);
    home.codex(
        "s",
        &[
            header("s", json!({})),
            event("user_message", json!({"message": pictured, "local_images": ["a.png"]})),
            cat("1"),
            event("user_message", json!({"message": "Tell our users what is new this month"})),
            cat("2"),
            event("item_completed", json!({"item": {"type": "UserMessage", "content": parts}})),
            cat("3"),
        ],
    );
    assert_eq!(
        offered(&home, "release-notes"),
        [
            "fired: Draft the changelog for version 2",
            "fired: Tell our users what is new this month"
        ]
    );
}
