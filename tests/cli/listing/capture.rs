//! Holds skillcue's account to the listings that the real agents send.

use serde_json::{Value, json};

use super::{count, generated, listing, mixed, odd, skills};
use crate::support::{Project, Run, agent_bin, oldest_agent_bin, tests_newest_agents};

/// The agent's own listing, which must agree with the account in every skill's state and text.
fn agreed(project: &Project, agent: &str, flags: &[&str]) -> Value {
    let is_oldest = flags.contains(&"--agent-version");
    let program = if is_oldest { oldest_agent_bin(agent) } else { agent_bin(agent) };
    let capture = ["--capture", "--agent-bin", program.to_str().unwrap()];
    let captured = listing(project, agent, &[flags, &capture].concat());
    assert_eq!(captured["capture"]["differences"], json!([]), "{agent} {flags:?}");
    assert!(captured["capture"]["version"] == captured["rules_version"] || tests_newest_agents());
    captured
}

fn agrees_on_odd_files(agent: &str, flags: &[&str]) {
    let project = odd::project(agent);
    let captured = agreed(&project, agent, flags);
    assert_eq!(skills(&captured), skills(&listing(&project, agent, flags)));
    let listed: &[_] =
        if captured["names_only"] == true { &["name_only"] } else { &["whole", "cut"] };
    assert!(listed.iter().chain(&["dropped"]).all(|state| count(&captured, state) > 0));
}

#[test]
fn claude_agrees_on_odd_files() {
    agrees_on_odd_files("claude", &[]);
    agrees_on_odd_files("claude", &["--agent-version", "2.1.328"]);
}

#[test]
fn codex_agrees_on_odd_files() {
    agrees_on_odd_files("codex", &[]);
    agrees_on_odd_files("codex", &["--budget", "40000", "--agent-version", "0.169.0"]);
}

#[test]
fn gemini_agrees_on_odd_files() {
    agrees_on_odd_files("gemini", &[]);
}

#[test]
fn opencode_agrees_on_odd_files() {
    agrees_on_odd_files("opencode", &[]);
}

#[test]
fn pi_agrees_on_odd_files() {
    agrees_on_odd_files("pi", &[]);
    agrees_on_odd_files("pi", &["--agent-version", "0.73.1"]);
}

#[test]
fn copilot_agrees_on_odd_files_and_on_a_roster_over_budget() {
    agrees_on_odd_files("copilot", &["--budget", "40000"]);
    let over = agreed(&generated(100), "copilot", &["--no-builtins"]);
    assert!(count(&over, "whole") > 20 && count(&over, "name_only") > 20);
}

#[test]
fn claude_agrees_on_rosters_within_and_over_budget() {
    let name_only = |size, flags| count(&agreed(&generated(size), "claude", flags), "name_only");
    assert!(name_only(20, &["--model", "claude-sonnet-4-5"]) > 0);
    assert!(name_only(100, &["--no-builtins", "--budget", "12345"]) > 50);
    assert!(name_only(500, &[]) > 400);
}

#[test]
fn codex_agrees_on_rosters_within_and_over_budget() {
    let counted = |size, flags, state| count(&agreed(&generated(size), "codex", flags), state);
    let oldest = ["--agent-version", "0.169.0", "--no-builtins", "--budget", "12344"];
    assert!(counted(100, &oldest[..], "cut") > 50);
    assert!(counted(500, &[], "dropped") > 0);
}

#[test]
fn long_paths_come_out_of_codexs_budget_and_are_no_difference() {
    let project = generated(100);
    let tmp = project.tmp().join("long".repeat(30));
    std::fs::create_dir(&tmp).unwrap();
    let mut command = project.command(&["listing", "--agent", "codex", "--capture", "--agent-bin"]);
    Run::of(command.arg(oldest_agent_bin("codex")).env("TMPDIR", tmp))
        .exits(0)
        .says("no difference");
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn built_in_skills_can_be_left_out() {
    for agent in ["gemini", "opencode"] {
        assert_eq!(agreed(&mixed(), agent, &["--no-builtins"])["builtins"], json!([]));
    }
}

/// A stand-in for pi that runs `script`, with the stub's address in `$URL`.
#[cfg(unix)]
fn with_fake_pi(project: &Project, script: &str) -> Run {
    let url = r#"$(sed 's/.*"baseUrl":"\([^"]*\)".*/\1/' "$PI_CODING_AGENT_DIR/models.json")"#;
    let version = r#"[ "$1" = --version ] && echo 9.0.0 && exit"#;
    project.script("pi", &format!("#!/bin/sh\n{version}\nexport URL={url}\n{script}\n"));
    let mut command = project.command(&["listing", "--agent=pi", "--capture", "--agent-bin=./pi"]);
    Run::of(command.env("ANTHROPIC_API_KEY", "the-users-own-key"))
}

#[cfg(unix)]
fn posting(project: &Project, text: &str) -> String {
    project.write("request.json", json!({"system": text}).to_string());
    let post = "import os, sys, urllib.request as web; web.urlopen(os.environ['URL'] + '/v1/messages', sys.stdin.buffer.read())";
    format!("python3 -c \"{post}\" <'{}'", project.path("request.json").display())
}

#[cfg(unix)]
#[test]
fn what_another_version_does_differently_is_reported() {
    let project = Project::new();
    project
        .skill("kept", "Joins scans.")
        .skill("short", "Splits one PDF into pages.")
        .skill("gone", "Signs.");
    let entry = |name: &str, description: &str, root: &str| {
        let place = format!("<location>{root}/{name}/SKILL.md</location>");
        format!(
            "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    {place}\n"
        )
    };
    let entries = [
        entry("kept", "Joins scans.", "/p/.agents/skills"),
        entry("short", "Splits one", "/p/.agents/skills"),
        entry("extra", "Ships with pi.", "/pi"),
    ];
    let script = posting(&project, &format!("<available_skills>\n{}", entries.concat()));
    insta::assert_snapshot!(with_fake_pi(&project, &script));
}

#[cfg(unix)]
#[test]
fn the_agent_gets_no_key_or_login_and_a_failed_capture_is_no_listing() {
    let project = mixed();
    std::fs::create_dir_all(project.home().join(".pi/agent")).unwrap();
    std::fs::write(project.home().join(".pi/agent/auth.json"), r#"{"key":"the-users-own"}"#)
        .unwrap();
    let seen = project.path("seen").display().to_string();
    let script =
        format!("{{ env; cat \"$PI_CODING_AGENT_DIR\"/*; }} >'{seen}'; echo broken >&2; exit 1");
    let run = with_fake_pi(&project, &script).exits(3).says("sent no request").says("broken");
    assert_eq!(run.stdout, "");
    let seen = project.read("seen");
    assert!(seen.contains("http://127.0.0.1:") && !seen.contains("the-users-own"), "{seen}");

    with_fake_pi(&project, &posting(&project, "no skills here")).exits(3).says("found no listing");
    project.run(&["listing", "--capture", "--agent-bin", "./absent"]).exits(3).says("npm install");
}
