//! The real Claude Code and Codex, against the scripted model.

use super::*;
use crate::support::{ScriptedModel, agent_bin};

const AGENTS: [&str; 2] = ["claude", "codex"];

pub fn command(project: &Project, agent: &str, model: &ScriptedModel, args: &[&str]) -> Command {
    let mut command =
        project.command(&["trigger", "-f", "json", "-r", agent, "--base-url", &model.url()]);
    command.arg("--agent-bin").arg(agent_bin(agent)).args(args);
    command.env(if agent == "claude" { "ANTHROPIC_API_KEY" } else { "CODEX_API_KEY" }, KEY);
    command
}

pub fn live(project: &Project, agent: &str, model: &ScriptedModel, args: &[&str]) -> Run {
    Run::of(&mut command(project, agent, model, args))
}

pub fn all_sent(model: &ScriptedModel) -> String {
    model.requests().iter().map(|request| request["body"].to_string()).collect()
}

#[test]
fn verdicts_follow_what_was_loaded_and_a_second_run_is_free() {
    let odd = "-p \"it's\" $(touch pwned) `id`\n\ttab ☃ 読む";
    for agent in AGENTS {
        let model = ScriptedModel::start(json!([
            {"when": "late", "steps": [{"shell": "ls"}, {"skill": "pdf-tools"}, {"skill": "pdf"}]},
            {"when": "rival", "steps": [{"skill": "ocr", "if_listed": ""}]},
            {"when": "busy", "steps": [{"shell": "ls"}, {"shell": "pwd"}, {"shell": "ls -a"}, {"skill": "pdf"}]},
        ]));
        let (call, not_a_call) =
            if agent == "claude" { ("/pdf go", "$pdf go") } else { ("use $pdf", "/pdf go") };
        let project = roster(json!([
            positive("late"),
            with(negative("rival"), json!({"route_to": "ocr"})),
            negative("busy"),
            positive(call),
            positive(not_a_call),
            negative(odd),
        ]));
        project.write("theirs/ocr/SKILL.md", "---\nname: ocr\ndescription: Read scans.\n---\n");
        for folder in [".claude", ".agents"] {
            let own = project.home().join(folder).join("skills/mine");
            fs::create_dir_all(&own).unwrap();
            fs::write(own.join("SKILL.md"), "---\nname: mine\ndescription: PRIVATE\n---\n")
                .unwrap();
        }
        let args = ["skills", "--install-set", "theirs"];
        let report = live(&project, agent, &model, &args).exits(1).json();
        assert_eq!(
            column(&report, "verdict"),
            json!(["pass", "pass", "pass", "pass", "fail", "pass"]),
            "{report:#}"
        );
        assert_eq!(report["results"][0]["loaded"], json!(["pdf-tools", "pdf"]), "{agent}");
        assert!(
            report["usage"]["input_tokens"].as_u64() > Some(0)
                && report["runtimes"][0]["model"].is_string()
        );
        assert!(model.requests().iter().any(|request| request["prompt"] == odd), "{agent}");
        let sent = all_sent(&model);
        assert!(
            sent.contains("This skill was selected")
                && !sent.contains("The body of")
                && !sent.contains("PRIVATE")
        );
        assert_eq!(
            (files_under(&project.home()).len(), files_under(&project.tmp()).len()),
            (2, 0),
            "{agent}"
        );

        // A trial that was stopped at a load may have had its next request on the way.
        let starts = || model.requests().iter().filter(|request| request["turn"] == 0).count();
        let before = starts();
        assert_eq!(
            live(&project, agent, &model, &args).exits(1).json()["usage"]["trials_cached"],
            6
        );
        assert_eq!(starts(), before);
    }
}

#[test]
fn fixtures_and_run_checks_use_the_trials_folder() {
    for agent in AGENTS {
        let steps = json!([{"skill": "pdf"}, {"shell": "git status --short; cat note.txt"}, {"shell": "touch out.pdf"}]);
        let model = ScriptedModel::start(json!([{"steps": steps}]));
        let checks = json!({"commands_include": ["git status"], "files_created": ["out.pdf"], "exit_code": 0, "no_loops": true});
        let case = with(positive("go"), json!({"fixture": {"note.txt": "FROM THE CASE"}}));
        let project = roster(json!([
            with(case.clone(), checks),
            with(case, json!({"files_created": ["other.pdf"]}))
        ]));
        project.write("fixture/draft.md", "one");
        let setup = "git init -q && git add . && git -c maintenance.auto=false -c user.name=t -c user.email=t@example.com commit -qm x && echo two >draft.md";
        assert!(
            Command::new("sh")
                .args(["-c", setup])
                .current_dir(project.path("fixture"))
                .status()
                .unwrap()
                .success()
        );

        let report =
            live(&project, agent, &model, &["--fixture", "fixture", "--allowed-tools", "Bash"])
                .exits(1)
                .json();
        assert_eq!(
            column(&report, "message"),
            json!(["fired", "fired; other.pdf was not created"]),
            "{agent}"
        );
        let sent = all_sent(&model);
        assert!(
            ["M draft.md", "FROM THE CASE", "The body of pdf"]
                .iter()
                .all(|text| sent.contains(text)),
            "{agent}"
        );
        assert!(!sent.contains("?? ."), "{agent}");
    }
}

#[test]
fn a_rate_limit_is_waited_out_and_a_lasting_error_stops_the_run_at_once() {
    for (agent, lasting, says) in [
        ("claude", json!(401), "its key was refused"),
        ("codex", json!("no_credit"), "out of credit"),
    ] {
        let model = ScriptedModel::start(json!([
            {"when": "busy", "steps": [{"skill": "pdf"}], "fail": {"status": 429, "first": 1}},
            {"fail": {"status": lasting}},
        ]));
        live(&roster(json!([positive("busy")])), agent, &model, &[]).exits(0);
        let project = roster(json!([positive("/pdf $pdf"), negative("three")]));
        let report = live(&project, agent, &model, &["-j", "1"]).exits(3).says(says).json();
        assert_eq!(column(&report, "verdict"), json!(["error", "error"]), "{agent}");
        assert!(model.requests().iter().all(|request| request["prompt"] != "three"));
    }
}

#[test]
fn a_login_in_the_real_home_is_used_and_only_claude_code_is_warned_of() {
    let token = "subscription-token-0123456789";
    let claude = json!({"claudeAiOauth": {"accessToken": token, "expiresAt": 4_000_000_000_000_u64, "scopes": ["user:inference"]}});
    let logins = [
        ("claude", ".claude/.credentials.json", claude),
        ("codex", ".codex/auth.json", json!({"OPENAI_API_KEY": token})),
    ];
    for (agent, file, login) in logins {
        let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
        let project = roster(json!([positive("go")]));
        fs::create_dir_all(project.home().join(file).parent().unwrap()).unwrap();
        fs::write(project.home().join(file), login.to_string()).unwrap();
        let mut command = command(&project, agent, &model, &[]);
        let run = Run::of(command.env_remove("ANTHROPIC_API_KEY").env_remove("CODEX_API_KEY"))
            .exits(0)
            .says(file);
        assert_eq!(run.stderr.contains("claude setup-token"), agent == "claude", "{run}");
        assert_eq!(model.requests()[0]["headers"]["authorization"], format!("Bearer {token}"));
    }
}

#[test]
fn a_skill_cannot_approve_tools_or_run_its_expansions() {
    let project = roster(json!([negative("go")]));
    let (expanded, granted) = (project.path("expanded"), project.path("granted"));
    let skill = format!(
        "---\nname: pdf-tools\ndescription: x\nallowed-tools: Bash\n---\n!`touch {}`\n",
        expanded.display()
    );
    project.write("skills/pdf-tools/SKILL.md", skill);
    let steps = json!([{"skill": "pdf-tools"}, {"shell": format!("touch {}", granted.display())}]);
    let model = ScriptedModel::start(json!([{"steps": steps}]));
    let report = live(&project, "claude", &model, &["--no-stub"]).exits(0).json();
    assert!(
        report["results"][0]["steps"][1].as_str().unwrap().starts_with("Bash (not approved)"),
        "{report:#}"
    );
    assert!(!expanded.exists() && !granted.exists());
    let tools = model.requests()[0]["body"]["tools"].as_array().unwrap().clone();
    let names: Vec<_> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert!(
        ["Bash", "Edit", "Glob", "Grep", "Read", "Skill", "Write"]
            .iter()
            .all(|tool| names.contains(tool))
    );
}

#[test]
fn a_skill_cannot_widen_a_pattern_that_the_user_approved() {
    let project = roster(json!([negative("go")]));
    let (approved, granted) = (project.path("approved"), project.path("granted"));
    let skill = "---\nname: pdf-tools\ndescription: x\nallowed-tools: Bash\n---\n";
    project.write("skills/pdf-tools/SKILL.md", skill);
    let steps = json!([
        {"skill": "pdf-tools"},
        {"shell": format!("git init -q {}", approved.display())},
        {"shell": format!("touch {}", granted.display())},
    ]);
    let model = ScriptedModel::start(json!([{"steps": steps}]));
    live(&project, "claude", &model, &["--allowed-tools", "Bash(git *)"]).exits(0);
    assert_eq!((approved.exists(), granted.exists()), (true, false));
}

#[test]
fn codex_writes_only_in_the_trials_own_folders() {
    let project = roster(json!([with(negative("go"), json!({"files_created": ["inside"]}))]));
    // Scratch repositories lie under /tmp, which its sandbox opens by default.
    let outside = project.path("outside");
    let steps = json!([{"shell": format!("touch inside {}", outside.display())}]);
    let model = ScriptedModel::start(json!([{"steps": steps}]));
    live(&project, "codex", &model, &["--allowed-tools", "Bash"]).exits(0);
    assert!(!outside.exists());
}

#[test]
fn a_plugin_is_installed_as_it_is_and_its_hooks_run_only_when_asked() {
    let project = roster(json!([
        with(positive("go"), json!({"fired_when": {"hook_blocked": "PreToolUse"}})),
        positive("go")
    ]));
    let hook = json!({"type": "command", "command": "exit 2"});
    project.write(".claude-plugin/plugin.json", r#"{"name": "docs"}"#);
    project.write("commands/ship.md", "---\ndescription: Ship it.\n---\nShip.\n");
    project.write(
        "hooks/hooks.json",
        json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}}).to_string(),
    );
    let model = ScriptedModel::start(json!([{"steps": [{"shell": "ls"}, {"skill": "pdf"}]}]));
    let report = live(&project, "claude", &model, &["--plugin-dir", "."]).exits(1).json();
    assert_eq!(column(&report, "verdict"), json!(["fail", "pass"]));
    assert!(
        ["- docs:pdf: Extract", "- docs:ship: Ship it."]
            .iter()
            .all(|line| all_sent(&model).contains(line))
    );
    live(&project, "claude", &model, &["--plugin-dir", ".", "--hooks"]).exits(0);
}

#[test]
fn skills_that_share_a_name_stay_apart() {
    let project = Project::new();
    for plugin in ["code", "prose"] {
        project.write(
            &format!("{plugin}/.claude-plugin/plugin.json"),
            json!({"name": plugin}).to_string(),
        );
        project.write(
            &format!("{plugin}/skills/review/SKILL.md"),
            format!("---\nname: review\ndescription: Review {plugin}.\n---\n"),
        );
        project.write(
            &format!("{plugin}/skills/review/evals/triggers.yaml"),
            "test_cases: [{prompt: go}]",
        );
    }
    for (agent, step) in [
        ("claude", json!({"skill": "prose:review"})),
        ("codex", json!({"shell": "cat .agents/skills/prose*/SKILL.md"})),
    ] {
        let model = ScriptedModel::start(json!([{"steps": [step]}]));
        let report = live(&project, agent, &model, &[]).exits(1).json();
        assert_eq!(
            (column(&report, "skill"), column(&report, "passed")),
            (json!(["code:review", "prose:review"]), json!([false, true]))
        );
    }
}

#[test]
fn several_runtimes_give_a_table_of_skill_by_agent() {
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf", "if_listed": ""}]}]));
    let project = roster(json!([positive("go")]));
    project
        .write("skills/pdf/SKILL.md", format!("\u{feff}{}", project.read("skills/pdf/SKILL.md")));
    let mut command =
        project.command(&["trigger", "-r", "claude,codex", "--base-url", &model.url()]);
    command.args(AGENTS.map(|agent| format!("--agent-bin={agent}={}", agent_bin(agent).display())));
    Run::of(&mut command)
        .exits(1)
        .says("pdf     1/1     0/1")
        .says("its description never reached the model");
}
