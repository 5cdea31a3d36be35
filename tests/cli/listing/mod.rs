//! `skillcue listing`.

mod capture;
mod odd;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Project;

const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "opencode", "pi", "copilot"];

fn listing(project: &Project, agent: &str, flags: &[&str]) -> Value {
    project.run(&[&["listing", "-f", "json", "--agent", agent], flags].concat()).exits(0).json()
}

fn skills(listing: &Value) -> &[Value] {
    listing["skills"].as_array().unwrap()
}

fn count(listing: &Value, state: &str) -> usize {
    skills(listing).iter().filter(|skill| skill["state"] == state).count()
}

/// A roster whose descriptions differ in length, and in bytes and columns to the character.
fn generated(size: usize) -> Project {
    const NAMES: [&str; 5] = ["merge", "Split", "re_view", "re-port", "étude"];
    const WORDS: [&str; 8] = ["merge", "the", "scanned", "données", "数据", "<b>", "✅", "reports"];
    let mut random = fastrand::Rng::with_seed(size as u64);
    let project = Project::new();
    for index in 0..size {
        let words: Vec<_> = (0..random.usize(3..110)).map(|_| WORDS[random.usize(..8)]).collect();
        project.skill(&format!("{}-{index}", NAMES[random.usize(..5)]), &words.join(" "));
    }
    project
}

/// One skill in each state that Claude Code has, given a budget of 260.
fn mixed() -> Project {
    let project = Project::new();
    let write = |folder: &str, yaml: &str| {
        project.write(&format!("skills/{folder}/SKILL.md"), format!("---\n{yaml}\n---\n# Title\n"));
    };
    write("deploy", "name: deploy\ndescription: Ship it.\ndisable-model-invocation: true");
    write("pdf", "name: pdf-merge\ndescription: Joins <scans> | pages into one PDF.");
    write("slack", "name: slack\ndescription: Post to #general when a release is out");
    write("synced", "name: synced\ndescription: Syncs.");
    project.skill("wordy", &"Writes long reports. ".repeat(12));
    project
}

#[test]
fn reports_say_what_becomes_of_each_skill_and_why() {
    let project = mixed();
    let run = |flags: &[&str]| {
        project.run(&[&["listing", "--no-builtins", "--budget", "260"], flags].concat())
    };
    insta::assert_snapshot!("console", run(&[]));
    insta::assert_snapshot!(
        "markdown",
        run(&["--agent", "codex", "--agent-version", "0.169.0", "-f", "markdown"])
    );
    insta::assert_snapshot!("json", run(&["-f", "json"]));
}

#[test]
fn every_odd_file_has_a_state_and_a_cause_in_every_agent() {
    let mut rows: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for agent in AGENTS {
        let project = odd::project(agent);
        let budget: &[_] = match agent {
            "codex" => &["--budget", "40000", "--agent-version", "0.169.0"],
            "copilot" => &["--budget", "40000"],
            _ => &[],
        };
        for skill in skills(&listing(&project, agent, budget)) {
            let folder = skill["path"].as_str().unwrap().rsplit('/').nth(1).unwrap();
            let words = [&skill["state"], &skill["cause"]].map(Value::as_str);
            let cell = words.into_iter().flatten().collect::<Vec<_>>().join(":");
            rows.entry(folder.into()).or_default().push(cell);
        }
    }
    let rows = rows.iter().map(|(folder, cells)| format!("{folder} | {}", cells.join(" | ")));
    let table = rows.collect::<Vec<_>>().join("\n");
    insta::assert_snapshot!(format!("folder | {}\n{table}", AGENTS.join(" | ")));
}

#[test]
fn the_model_or_a_flag_sets_the_budget() {
    let project = mixed();
    let budget = |agent, flags: &[&str]| listing(&project, agent, flags)["budget"].clone();
    assert_eq!(budget("claude", &[]), 30_000);
    assert_eq!(budget("claude", &["--model", "claude-sonnet-4-5"]), 8_000);
    assert_eq!(budget("codex", &[]), 21_760);
    assert_eq!(budget("codex", &["--model", "gpt-6.1-terra"]), 40_000);
    assert_eq!(budget("pi", &[]), json!(null));
    project
        .run(&["listing", "--agent", "codex", "--budget", "99999"])
        .exits(0)
        .says("99999 to 40000");
    project.run(&["listing", "--agent", "pi", "--budget", "9"]).exits(2).says("pi has no budget");
}

#[test]
fn the_advice_is_enough_to_make_everything_fit() {
    let old_codex = ["--agent-version", "0.169.0"];
    for (agent, flags) in
        [("claude", &[][..]), ("codex", &old_codex), ("copilot", &["--no-builtins"])]
    {
        let listing = |project, agent, _: &[&str]| listing(project, agent, flags);
        let project = Project::new();
        let write = |longest: usize| {
            for index in 0..120 {
                project.skill(&format!("s{index}"), &"x".repeat((index * 7 + 1).min(longest)));
            }
        };
        write(usize::MAX);
        let over = listing(&project, agent, &[]);
        assert!(count(&over, "whole") < 120);
        let needed = over["needed"].as_u64().unwrap();
        assert_eq!(over["excess"], needed - over["budget"].as_u64().unwrap());

        let length = over["fitting_length"].as_u64().unwrap() as usize;
        write(length);
        assert_eq!(count(&listing(&project, agent, &[]), "whole"), 120, "{agent}");
        write(length + 8);
        assert_ne!(listing(&project, agent, &[])["excess"], 0, "{agent}");
    }
}

#[test]
fn skills_that_share_a_name_are_both_listed_or_one_is_dropped() {
    let project = Project::new();
    for (folder, description) in [("a", "First."), ("b", "Second.")] {
        let text = format!("---\nname: twin\ndescription: {description}\n---\n");
        project.write(&format!("skills/{folder}/SKILL.md"), text);
    }
    let dropped = AGENTS.map(|agent| count(&listing(&project, agent, &[]), "dropped"));
    assert_eq!(dropped, [0, 0, 1, 1, 1, 1]);
    project.run(&["listing", "--agent", "pi"]).says("`skills/a` has the same name");
}

#[test]
fn rules_go_by_version() {
    let project = Project::new();
    project.write("skills/marked/SKILL.md", "\u{feff}---\nname: marked\ndescription: Text.\n---\n");
    project.skill("plain", "Text.");
    for (agent, version, rules, states) in [
        ("codex", "0.177.3", "0.177.3", ["dropped", "name_only"]),
        ("codex", "1.0", "0.177.3", ["dropped", "name_only"]),
        ("codex", "v0.172.0", "0.169.0", ["dropped", "whole"]),
        ("pi", "0.84.3", "1.10.0", ["whole", "whole"]),
        ("pi", "0.84.2", "0.73.1", ["dropped", "whole"]),
    ] {
        let listed = listing(&project, agent, &["--agent-version", version]);
        let found = [0, 1].map(|at| listed["skills"][at]["state"].as_str().unwrap());
        assert_eq!((found, &listed["rules_version"]), (states, &json!(rules)), "{agent} {version}");
    }
    let check = |flags: &[&str]| project.run(&[&["check", "--agent", "pi"], flags].concat());
    check(&[]).exits(0);
    check(&["--agent-version", "0.73.1"]).exits(1).says("pi drop");
    check(&["--agent", "codex", "--agent-version", "1"]).exits(2).says("name one agent");
    check(&["--agent-version", "latest"]).exits(2).says("expected a version");
    project
        .run(&["listing", "--agent", "opencode", "--agent-version", "2.2.5"])
        .exits(2)
        .says("not supported");
}

#[test]
fn that_codex_lists_names_only_is_said_once_and_is_no_finding() {
    let project = Project::new();
    for name in ["merge", "split"] {
        project.skill(
            name,
            &format!("Use when asked to {name} scanned PDF files, invoices or reports."),
        );
        let suite = json!([{"query": "tidy the scanned invoices", "should_trigger": true}]);
        project.write(&format!("skills/{name}/evals/triggers.json"), suite.to_string());
    }
    for command in
        [&["check", "--strict"][..], &["which", "merge these"], &["trigger", "-r", "offline"]]
    {
        let said = |flags: &[&str]| {
            let run = project.run(&[command, &["--agent", "codex"], flags].concat());
            assert!(!run.stdout.contains("never reached"), "{run}");
            run.to_string().matches("only the names of skills").count()
        };
        assert_eq!([said(&[]), said(&["--agent-version", "0.169.0"])], [1, 0], "{command:?}");
    }
    project.run(&["check", "--strict", "--agent", "codex"]).exits(0);
    let report = project.run(&["test", "-f", "json"]).json();
    let codex =
        report["listings"].as_array().unwrap().iter().find(|one| one["agent"] == "codex").unwrap();
    assert_eq!((&codex["names_only"], &codex["losses"]), (&json!(true), &json!([])));
}

#[test]
fn what_only_copilot_drops_blocks_only_a_skill_that_is_meant_for_it() {
    let project = Project::new();
    let text = "---\nname: merge\ndescription: Use when asked to merge scanned PDF files.\nargument-hint: [file]\n---\nMerge.\n";
    project.write(".claude/skills/merge/SKILL.md", text);
    project.run(&["check", "--strict", "--rule", "agent.loading"]).exits(0);
    project.run(&["check", "--agent", "copilot"]).exits(1).says("Copilot CLI drops this skill");
}

#[test]
fn rivals_use_the_budget_but_are_not_shown() {
    let run = mixed().run(&["listing", "--skill", "slack"]).exits(0).says("5 skills");
    assert!(run.stdout.contains("#general") && !run.stdout.contains("wordy"), "{run}");
}

#[test]
fn an_unreadable_skill_is_reported_and_the_rest_are_listed() {
    let project = mixed();
    project.write("skills/binary/SKILL.md", b"\x00\xff\xfe\x80\x00\x00\x01");
    project.run(&["listing"]).exits(2).says("skills/binary/SKILL.md").says("5 skills");
    Project::new().run(&["listing"]).exits(2).says("found no skill");
}

#[test]
fn a_description_cannot_drive_the_terminal() {
    let project = Project::new();
    project.skill("loud", "Clears \u{1b}[2J the \u{202e}screen");
    let run = project.run(&["listing", "--agent", "pi", "--verbose"]).exits(0);
    assert!(run.stdout.contains(r"Clears \u{1b}[2J the \u{202e}screen"), "{run}");
}
