//! The sessions in tests/fixtures/history, which real agents wrote against a scripted model.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::records::{listing, reply, skill, user, with};
use super::{Home, SAMPLES, counts, each, findings, row, text, turns};
use crate::support::{Run, schema_faults};

/// The rows of expected.tsv, without their numbers and notes.
fn expected() -> Vec<String> {
    let table = fs::read_to_string(format!("{SAMPLES}/expected.tsv")).unwrap();
    let row = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        [0, 1, 3, 4, 5].map(|at| cells[at]).join("|").replace("\\n", "\n")
    };
    let mut rows: Vec<_> = table.lines().skip(1).map(row).collect();
    rows.sort();
    rows
}

fn found(report: &Value) -> Vec<String> {
    let row = |turn: &Value| {
        let skills = each(turn, "skills").map(text).collect::<Vec<_>>().join(",");
        let [agent, session, prompt, how] =
            ["agent", "session", "prompt", "how"].map(|key| text(&turn[key]));
        [agent, session, prompt, &skills, how].join("|")
    };
    let mut rows: Vec<_> = each(report, "turns").map(row).collect();
    rows.sort();
    rows
}

#[test]
fn every_turn_is_as_expected_and_the_counts_follow() {
    let home = Home::with_samples();
    let report = home.report(&["--prompts"]);
    assert_eq!(found(&report), expected());
    assert_eq!((&report["sessions"], &report["prompts"]), (&json!(18), &json!(45)));
    assert_eq!(counts(&report, "claude", "pdf-merge"), [3, 0, 0, 9]);
    assert_eq!(row(&report, "claude", "pdf-merge")["read_loads"], 1);
    assert_eq!(counts(&report, "claude", "licence-audit"), [1, 2, 0, 9]);
    assert_eq!(counts(&report, "claude", "deploy"), [0, 0, 1, 0]);
    assert_eq!(counts(&report, "codex", "release-notes"), [2, 0, 0, 8]);
    assert_eq!(row(&report, "codex", "release-notes")["last_used"], "2026-12-25T11:22:28Z");
    let schema = home.0.run(&["schema", "usage"]).exits(0).json();
    assert_eq!(schema_faults(schema, &report), [""; 0]);
}

#[test]
fn console() {
    insta::assert_snapshot!(Home::with_samples().run(&[]));
}

#[test]
fn one_skills_prompts() {
    insta::assert_snapshot!(Home::with_samples().run(&["skills/pdf-split", "--prompts"]));
}

/// As another program leaves a file that it has filtered or shared.
#[test]
fn sorted_keys_spaces_crlf_and_a_byte_order_mark_change_nothing() {
    let home = Home::with_samples();
    let files = ignore::Walk::new(home.0.home()).map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "jsonl")) {
        let resaved = |line: &str| {
            let mut record: Value = serde_json::from_str(line).unwrap();
            record.sort_all_objects();
            format!("{record:#}").replace('\n', " ")
        };
        let lines: Vec<_> = fs::read_to_string(&file).unwrap().lines().map(resaved).collect();
        fs::write(&file, format!("\u{feff}{}", lines.join("\r\n\r\n"))).unwrap();
    }
    let report = home.report(&["--prompts"]);
    assert_eq!(found(&report), expected());
    assert_eq!(report["passed_over"]["broken_lines"], 0);
}

#[test]
fn the_agents_folders_are_found_in_the_home_and_a_copy_counts_once() {
    let home = Home::with_samples();
    let dir = home.0.home();
    std::os::unix::fs::symlink("-home-dev-project", dir.join("claude/projects/-moved")).unwrap();
    for agent in ["claude", "codex"] {
        fs::rename(dir.join(agent), dir.join(format!(".{agent}"))).unwrap();
    }
    let mut command = home.command(&["--prompts", "-f", "json"]);
    let report =
        Run::of(command.env_remove("CLAUDE_CONFIG_DIR").env_remove("CODEX_HOME")).exits(0).json();
    assert_eq!(found(&report), expected());
    assert_eq!(counts(&report, "claude", "licence-audit"), [1, 2, 0, 9]);
}

#[test]
fn skills_are_narrowed_by_path_or_by_name() {
    let home = Home::with_samples();
    let names = |args: &[&str]| -> Vec<String> {
        let row = |row: &Value| format!("{} {}", text(&row["name"]), text(&row["agent"]));
        each(&home.report(args), "skills").map(row).collect()
    };
    assert_eq!(names(&["skills/pdf-merge"]), ["pdf-merge claude", "pdf-merge codex"]);
    assert_eq!(names(&["--skill", "pdf-sign", "--agent", "codex"]), ["pdf-sign codex"]);
    assert_eq!(names(&["skills", "--agent", "claude"]).len(), 5);

    let report = home.report(&["--skill", "pdf-mrege", "--agent", "claude"]);
    assert_eq!(findings(&report), ["never_seen pdf-mrege"]);
    assert_eq!(report["findings"][0]["did_you_mean"], "pdf-merge");
    home.run(&["--agent", "pi"]).exits(2).says("pass --agent claude or --agent codex");
}

#[test]
fn sessions_are_narrowed_by_project_and_trials_are_left_out() {
    let home = Home::new();
    for (at, cwd) in ["/work/app", "/work/app/docs", "/work/apple", "/tmp/skillcue-trial-x/project"]
        .iter()
        .enumerate()
    {
        let place = |record| with(record, json!({"cwd": cwd}));
        home.claude(
            &at.to_string(),
            &[user(format!("In {cwd}")), listing("- a: A."), skill("a")].map(place),
        );
    }
    assert_eq!(counts(&home.report(&[]), "claude", "a"), [3, 0, 0, 3]);
    let report = home.report(&["--project", "/work/app/", "--prompts"]);
    assert_eq!(turns(&report), ["In /work/app -> model a", "In /work/app/docs -> model a"]);
    assert_eq!(counts(&report, "claude", "a"), [2, 0, 0, 2]);
    home.run(&["--project", "/wrok"]).exits(0).says("no turn under /wrok, in 4 session files");
}

#[test]
fn since_keeps_later_turns_and_opens_no_older_file() {
    let home = Home::new();
    let on = |day: &str, record| with(record, json!({"timestamp": format!("{day}T09:00:00.000Z")}));
    let (early, late) = ("2020-01-05", "2020-02-01");
    home.claude(
        "resumed",
        &[
            on(early, user("Early")),
            on(early, skill("a")),
            on(late, user("Late")),
            on(late, reply()),
        ],
    );
    // Were it opened, its turn would count and its last line would be reported.
    let old = home.claude("old", &[on(late, user("In an old file"))]);
    fs::write(&old, fs::read_to_string(&old).unwrap() + "{broken\n").unwrap();
    File::open(&old)
        .unwrap()
        .set_modified(UNIX_EPOCH + Duration::from_secs(1_500_000_000))
        .unwrap();

    let report = home.report(&["--since", late, "--prompts"]);
    assert_eq!(turns(&report), ["Late -> none"]);
    assert_eq!(
        (&report["skills"], &report["passed_over"]["broken_lines"]),
        (&json!([]), &json!(0))
    );
    home.run(&[]).exits(0).says("3 prompts in 2 sessions, from 2020-01-05 to 2020-02-01");
    assert_eq!(home.report(&["--since", "2w"])["prompts"], 0);
    assert_eq!(home.report(&["--since", "900y"])["prompts"], 3);
    home.run(&["--since", "lately"]).exits(2).says("a span such as");
}

#[test]
fn a_time_with_an_offset_is_taken_to_utc_and_a_missing_one_from_the_turn_before() {
    let home = Home::new();
    let times = [
        ("2020-02-01T08:59:59.999+09:00", None),
        ("2020-01-31T19:30:00-0530", Some("2020-02-01T01:00:00Z")),
        ("2020-02-01T05:00:00.123456+02", Some("2020-02-01T03:00:00Z")),
        ("yesterday", Some("2020-02-01T03:00:00Z")),
        ("9999-12-31T23:00:00-05:00", Some("2020-02-01T03:00:00Z")),
    ];
    home.claude("s", &times.map(|(time, _)| with(user("Hello"), json!({"timestamp": time}))));
    for since in ["2020-02-01", "2020-02-01T01:00:00+01:00"] {
        let report = home.report(&["--since", since, "--prompts"]);
        let found: Vec<_> = each(&report, "turns").map(|turn| text(&turn["time"])).collect();
        assert_eq!(found, times.iter().filter_map(|(_, utc)| *utc).collect::<Vec<_>>());
    }
}
