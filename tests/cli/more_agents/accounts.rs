//! Who pays: the provider in the user's own settings, and logins that trials share.

use std::fs;

use serde_json::{Value, json};

use super::{column, project, scripted, trigger, write_in_home};
use crate::support::{Project, Run, ScriptedModel, agent_bin};

const OWN: &str = "key-of-the-gateway";
const OLD: &str = "old-personal-login";

/// A user who once logged in to each agent with a personal account.
fn with_old_logins() -> Project {
    let project = project("pdf", &["go"]);
    let claude = json!({"accessToken": OLD, "expiresAt": 4_000_000_000_000_u64, "scopes": ["user:inference"]});
    write_in_home(&project, ".claude/.credentials.json", json!({"claudeAiOauth": claude}));
    write_in_home(&project, ".codex/auth.json", json!({"OPENAI_API_KEY": OLD}));
    write_in_home(
        &project,
        ".pi/agent/auth.json",
        json!({"anthropic": {"type": "api_key", "key": OLD}}),
    );
    write_in_home(&project, ".gemini/oauth_creds.json", json!({"access_token": OLD}));
    project
}

/// Runs the real agent with no `--base-url`, and returns the one model that it asked for.
fn reaches_the_gateway(
    agent: &str,
    settings: impl Fn(&str) -> Vec<(&'static str, String)>,
) -> Value {
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
    let project = with_old_logins();
    settings(&model.url()).iter().for_each(|(file, text)| write_in_home(&project, file, text));
    let mut command = trigger(&project, agent, &agent_bin(agent));
    // Should the settings be lost, the request goes nowhere.
    command
        .env("HTTPS_PROXY", "http://127.0.0.1:9")
        .env("NO_PROXY", "127.0.0.1")
        .args(["--timeout", "60"]);
    let run = Run::of(command.env("GATEWAY_KEY", OWN)).exits(0);
    assert!(!run.to_string().contains(OWN), "{run}");
    let request = &model.requests()[0];
    let headers = request["headers"].to_string();
    assert!(headers.contains(OWN) && !headers.contains(OLD), "{agent}: {headers}");
    request["body"]["model"].clone()
}

#[test]
fn claude_codes_gateway_and_key_helper_are_carried_over() {
    reaches_the_gateway("claude", |url| {
        let settings = json!({"env": {"ANTHROPIC_BASE_URL": url}, "apiKeyHelper": "cat ~/key"});
        vec![(".claude/settings.json", settings.to_string()), ("key", OWN.into())]
    });
}

#[test]
fn codexs_provider_is_carried_over_with_its_model() {
    let asked = reaches_the_gateway("codex", |url| {
        let provider = format!("name = 'Work'\nbase_url = '{url}/v1'\nenv_key = 'GATEWAY_KEY'");
        let config =
            format!("model = 'ours'\nmodel_provider = 'work'\n[model_providers.work]\n{provider}");
        vec![(".codex/config.toml", config)]
    });
    assert_eq!(asked, "ours");
}

#[test]
fn pis_provider_is_carried_over_with_its_model() {
    let asked = reaches_the_gateway("pi", |url| {
        let work = json!({"baseUrl": url, "api": "anthropic-messages", "apiKey": OWN, "models": [{"id": "ours"}]});
        vec![
            (".pi/agent/models.json", json!({"providers": {"work": work}}).to_string()),
            (
                ".pi/agent/settings.json",
                json!({"defaultProvider": "work", "defaultModel": "ours"}).to_string(),
            ),
        ]
    });
    assert_eq!(asked, "ours");
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn opencodes_provider_is_carried_over_with_its_model() {
    let asked = reaches_the_gateway("opencode", |url| {
        let options = json!({"baseURL": format!("{url}/v1"), "apiKey": "{file:~/key}"});
        let work = json!({"npm": "@ai-sdk/anthropic", "options": options, "models": {"ours": {}}});
        let config = json!({"model": "work/ours", "provider": {"work": work}});
        vec![(".config/opencode/opencode.jsonc", format!("// Ours\n{config}")), ("key", OWN.into())]
    });
    assert_eq!(asked, "ours");
}

/// The run, and the variables and arguments that the agent was started with.
fn started_with(
    project: &Project,
    agent: &str,
    variables: &[(&str, &str)],
    flags: &[&str],
) -> (Run, String) {
    let seen = project.path("seen");
    let _ = fs::remove_file(&seen);
    let mut command =
        scripted(project, agent, &format!("{{ env; echo \"$@\"; }} >'{}'", seen.display()));
    let run = Run::of(command.envs(variables.iter().copied()).args(flags));
    (run, fs::read_to_string(seen).unwrap_or_default())
}

#[test]
fn claude_codes_cloud_and_the_variables_that_gateways_need_reach_it() {
    let project = with_old_logins();
    for cloud in ["BEDROCK", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY"] {
        let variable = format!("CLAUDE_CODE_USE_{cloud}");
        let env = json!({&variable: 1, "AWS_PROFILE": "work", "EDITOR": "unrelated"});
        write_in_home(
            &project,
            ".claude/settings.json",
            format!("\u{feff}{}", json!({"env": env})),
        );
        let (run, seen) = started_with(&project, "claude", &[], &[]);
        run.says(&format!("{variable} selects, as set in"));
        assert!(
            seen.contains(&format!("{variable}=1\n")) && seen.contains("AWS_PROFILE=work"),
            "{seen}"
        );
        assert!(!seen.contains("unrelated"), "{seen}");
    }
    let needed =
        ["DISABLE_EXPERIMENTAL_BETAS", "CERT_STORE", "PROXY_RESOLVES_HOSTS", "MAX_OUTPUT_TOKENS"];
    let needed = needed.map(|name| format!("CLAUDE_CODE_{name}"));
    let variables = needed.each_ref().map(|name| (name.as_str(), "1"));
    let (_, seen) = started_with(&project, "claude", &variables, &[]);
    assert!(needed.iter().all(|name| seen.contains(name)), "{seen}");
}

#[test]
fn another_endpoint_gets_neither_the_settings_token_nor_the_old_login() {
    let project = with_old_logins();
    let env = json!({"ANTHROPIC_BASE_URL": "http://127.0.0.1:8", "ANTHROPIC_AUTH_TOKEN": OWN});
    write_in_home(&project, ".claude/settings.json", json!({"env": env}));
    let (_, seen) = started_with(&project, "claude", &[], &["--base-url", "http://127.0.0.1:9"]);
    assert!(seen.contains("ANTHROPIC_API_KEY=none") && !seen.contains(OWN), "{seen}");
    let (_, seen) = started_with(&project, "claude", &[], &["--base-url", "http://127.0.0.1:8/v1"]);
    assert!(seen.contains(OWN), "{seen}");
}

#[test]
fn codex_takes_the_gateway_of_its_key_and_an_access_token() {
    let project = project("pdf", &["go"]);
    let gateway = [("OPENAI_API_KEY", OWN), ("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")];
    let (_, seen) = started_with(&project, "codex", &gateway, &[]);
    assert!(seen.contains(r#"base_url="http://127.0.0.1:9/v1""#), "{seen}");
    let (run, seen) = started_with(&project, "codex", &[("CODEX_ACCESS_TOKEN", OWN)], &[]);
    run.says("the access token in CODEX_ACCESS_TOKEN");
    assert!(
        seen.contains(&format!("CODEX_ACCESS_TOKEN={OWN}")) && !seen.contains("CODEX_API_KEY"),
        "{seen}"
    );
}

#[test]
fn a_provider_that_cannot_be_carried_over_refuses_the_run() {
    let unset = "model_provider = 'w'\n[model_providers.w]\nenv_key = 'WORK_KEY'";
    for (agent, file, text, says) in [
        ("claude", ".claude/settings.json", r#"{"env": {"#, "which account would pay"),
        ("codex", ".codex/config.toml", "model_provider =", "which account would pay"),
        ("codex", ".codex/config.toml", unset, "WORK_KEY, which is not set"),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"security": {"auth": {"selectedType": "gemini-api-key"}}}"#,
            "selects an API key",
        ),
    ] {
        let project = with_old_logins();
        write_in_home(&project, file, text);
        let (run, seen) = started_with(&project, agent, &[], &[]);
        run.exits(2).says(file).says(says);
        assert_eq!(seen, "");
    }
    let project = project("pdf", &["go"]);
    write_in_home(&project, ".codex/config.toml", "cli_auth_credentials_store = 'keyring'");
    started_with(&project, "codex", &[("OPENAI_API_KEY", OLD)], &[]).0.exits(2).says("keyring");
}

// No request is made here: the agent is a script that only writes down what it was given.
#[test]
fn another_providers_host_gets_its_own_key_or_the_run_is_refused() {
    let project = with_old_logins();
    let flags = ["--base-url", "https://OpenRouter.ai:443/api"];
    for (agent, key) in
        [("claude", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY"), ("gemini", "GEMINI_API_KEY")]
    {
        let (run, seen) = started_with(&project, agent, &[], &flags);
        run.exits(2).says("another provider, at openrouter.ai").says("set OPENROUTER_API_KEY");
        assert_eq!(seen, "");
        let (run, seen) =
            started_with(&project, agent, &[(key, OLD), ("OPENROUTER_API_KEY", OWN)], &flags);
        run.says("the API key in OPENROUTER_API_KEY");
        assert!(seen.matches(OWN).count() == 2 && !seen.contains(OLD), "{seen}");
    }
    let variables = [
        ("ANTHROPIC_API_KEY", OLD),
        ("COPILOT_PROVIDER_API_KEY", OLD),
        ("GH_TOKEN", "github-token"),
    ];
    let (_, seen) = started_with(&project, "copilot", &variables, &flags);
    assert!(
        seen.contains("COPILOT_PROVIDER_API_KEY=none") && !seen.contains("github-token"),
        "{seen}"
    );
}

#[test]
fn each_runtime_can_have_its_own_endpoint() {
    let project = project("pdf", &["go"]);
    let flags = ["--base-url", "claude=http://127.0.0.1:8", "--base-url", "http://127.0.0.1:9"];
    let (_, seen) = started_with(&project, "claude", &[], &flags);
    assert!(seen.contains("ANTHROPIC_BASE_URL=http://127.0.0.1:8\n"), "{seen}");
    started_with(&project, "pi", &[], &flags)
        .0
        .exits(2)
        .says("claude=URL is for a runtime that is not run");
    started_with(&project, "pi", &[], &["--base-url", "pi=localhost"])
        .0
        .exits(2)
        .says("expected a URL");
}

/// A Codex whose refresh token works once, and which takes a second to save the next.
fn refreshing(project: &Project) -> std::process::Command {
    let tokens =
        |access, refresh| json!({"tokens": {"access_token": access, "refresh_token": refresh}});
    write_in_home(project, ".codex/auth.json", tokens("expired", "first-refresh-token"));
    let script = format!(
        r#"login=$CODEX_HOME/auth.json
        if grep -q expired "$login"; then
            mkdir '{spent}' || {{ echo '{refused}'; exit 1; }}
            sleep 1
            echo '{renewed}' >"$login"
            sleep 0.3
        fi
        grep -c second-refresh-token "$login" >>'{holders}'
        echo '{{"type":"turn.completed"}}'"#,
        spent = project.path("spent").display(),
        holders = project.path("holders").display(),
        refused = json!({"type": "turn.failed", "error": {"message": "Please sign in again."}}),
        renewed = tokens("fresh", "second-refresh-token"),
    );
    project.script("agent", &format!("#!/bin/sh\n[ \"$1\" = --version ] && exit\n{script}\n"));
    project.command(&[
        "trigger",
        "-r",
        "codex",
        "-f",
        "json",
        "--yes",
        "--retries",
        "0",
        "--agent-bin",
        "./agent",
    ])
}

#[test]
fn one_trial_alone_refreshes_a_shared_login() {
    let project = project("pdf", &["a", "b", "c", "d"]);
    let report = Run::of(refreshing(&project).args(["-j", "4"])).exits(1).json();
    assert_eq!(column(&report, "verdict"), json!(vec!["fail"; 4]));
    assert_eq!(project.read("holders"), "1\n0\n0\n0\n");
    assert!(project.read("../home/.codex/auth.json").contains("second-refresh-token"));
}

#[test]
fn the_trial_that_refreshes_outlasts_its_time_limit_until_it_has_saved() {
    let project = project("pdf", &["a"]);
    Run::of(refreshing(&project).args(["--timeout", "0.2"]));
    assert!(project.read("../home/.codex/auth.json").contains("second-refresh-token"));
}
