//! `skillcue doctor`, with a PATH that holds only what each test puts there.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Project, Run, agent_bin};

fn doctor(project: &Project, flags: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = project.command(&["doctor"]);
    Run::of(command.args(flags).env("PATH", project.path("bin")).envs(variables.iter().copied()))
}

#[test]
fn the_real_agents_are_the_tested_versions_pass_the_preflight_and_leave_the_home_alone() {
    let project = Project::new();
    fs::create_dir(project.path("bin")).unwrap();
    symlink(agent_bin("node"), project.path("bin/node")).unwrap();
    for name in ["claude", "codex", "gemini", "opencode", "pi", "copilot"] {
        symlink(agent_bin(name), project.path("bin").join(name)).unwrap();
    }
    let ripgrep = which::which("rg").ok();
    for tool in ["sh", "bash", "cat"].map(|name| which::which(name).unwrap()).iter().chain(&ripgrep)
    {
        symlink(tool, project.path("bin").join(tool.file_name().unwrap())).unwrap();
    }
    let report = doctor(&project, &["-f", "json", "--probe"], &[]).exits(0).json();
    let agents = report["agents"].as_array().unwrap();
    assert_eq!(agents.len(), 6);
    for agent in agents {
        assert_eq!(agent["version"], agent["tested_version"]);
        let can_load = agent["name"] != "opencode" || ripgrep.is_some();
        assert_eq!(agent["preflight"], if can_load { "passed" } else { "unverified" }, "{agent}");
        assert!(agent["login"].is_null() && agent["ready"] == false, "{agent}");
    }
    assert_eq!(fs::read_dir(project.home()).unwrap().count(), 0);
}

#[test]
fn it_says_what_each_agent_lacks_and_only_asks_for_versions() {
    let project = Project::new();
    let log = project.path("calls").display().to_string();
    for (name, version) in
        [("claude", "2.1.328 (Claude Code)"), ("codex", "codex-cli 0.1.0"), ("pi", "0.73.1")]
    {
        let script =
            format!("#!/bin/sh\necho \"$*$ANTHROPIC_API_KEY\" >>'{log}'\necho '{version}'\n");
        project.script(&format!("bin/{name}"), &script);
    }
    project.script("bin/gemini", "#!/bin/sh\necho 'env: node: not found' >&2\nexit 127\n");
    fs::create_dir_all(project.home().join(".pi/agent")).unwrap();
    fs::write(project.home().join(".pi/agent/auth.json"), r#"{"x":{"key":"stored-secret"}}"#)
        .unwrap();

    let run = doctor(&project, &[], &[("ANTHROPIC_API_KEY", "secret-key")]).to_string();
    let run = run.replace(project.home().to_str().unwrap(), "~");
    insta::assert_snapshot!(run.replace(project.path("bin").to_str().unwrap(), "bin"));
    assert_eq!(project.read("calls"), "--version\n".repeat(3));
}
