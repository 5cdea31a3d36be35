//! Sessions that the current agents record afresh. The model is scripted, so these show how an
//! agent writes a load down, and not what a real model would choose.

use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::json;

use super::{Home, counts, turns};
use crate::support::{Run, ScriptedModel, agent_bin};

const PROMPT: &str = "Staple january.pdf and february.pdf together";

/// `start` and `resume` are the arguments before the first prompt and before the second.
fn record(agent: &str, skills: &str, start: &[&str], resume: &[&str], call: &str) {
    let home = Home::new();
    for name in ["pdf-merge", "pdf-split"] {
        let text = format!("---\nname: {name}\ndescription: Works on PDF files.\n---\n\nSteps.\n");
        home.0.write(&format!("{skills}/{name}/SKILL.md"), text);
    }
    let steps = json!([{"skill": "pdf-merge"}, {"skill": "pdf-sign"}, {"say": "Done."}]);
    let model = ScriptedModel::start(
        json!([{"when": "page 3", "steps": []}, {"when": "Staple", "steps": steps}]),
    );
    let settings = format!(
        "model_provider = 'scripted'\ncheck_for_update_on_startup = false\n\
         sandbox_mode = 'danger-full-access'\nanalytics.enabled = false\n\
         features = {{plugins = false, apps = false}}\n\
         model_providers.scripted = {{name = 'scripted', base_url = '{}/v1'}}\n",
        model.url()
    );
    home.write("codex/config.toml", settings);
    fs::create_dir(home.0.home().join("claude")).unwrap();
    for (arguments, prompt) in [(start, PROMPT), (resume, call)] {
        let mut command = Command::new(agent_bin(agent));
        home.isolate(&mut command);
        command.env("PATH", env::var_os("PATH").unwrap()).env("TMPDIR", home.0.tmp());
        command.env("ANTHROPIC_BASE_URL", model.url()).env("ANTHROPIC_API_KEY", "none");
        let quiet = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_AUTOUPDATER",
            "DISABLE_TELEMETRY",
        ];
        command.envs(quiet.map(|name| (name, "1")));
        Run::of(command.args(arguments).arg(prompt).stdin(Stdio::null())).exits(0);
    }

    let report = home.report(&["--prompts"]);
    assert_eq!(
        turns(&report),
        [format!("{PROMPT} -> model pdf-merge"), format!("{call} -> explicit pdf-split")]
    );
    assert_eq!(counts(&report, agent, "pdf-merge"), [1, 0, 0, 1]);
    assert_eq!(counts(&report, agent, "pdf-split"), [0, 1, 0, 1]);
    assert_eq!(counts(&report, agent, "pdf-sign"), [0, 0, 1, 0]);
    let nothing =
        json!({"unknown_records": 0, "broken_lines": 0, "long_lines": 0, "unreadable_files": []});
    assert_eq!(report["passed_over"], nothing);
}

#[test]
fn claude() {
    let start = ["--allowedTools=Skill", "-p"];
    record("claude", ".claude/skills", &start, &["--continue", "-p"], "/pdf-split page 3");
}

#[test]
fn codex() {
    let start = ["exec", "--skip-git-repo-check"];
    let resume = ["exec", "resume", "--last", "--skip-git-repo-check"];
    record("codex", ".agents/skills", &start, &resume, "$pdf-split page 3");
}
