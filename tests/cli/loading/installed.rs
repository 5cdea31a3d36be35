//! `--installed=claude` and `=codex`, against homes that the real agents have set up.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{findings, lay, listing, manifest, marketplace, named};
use crate::support::{Project, Run, ScriptedModel, agent_bin};

/// Runs the real agent in the project, with its scratch home and the scripted model.
fn run(project: &Project, model: &ScriptedModel, agent: &str, args: &[&str]) -> Run {
    let mut command = Command::new(agent_bin(agent));
    command.args(args).current_dir(project.path("")).stdin(Stdio::null()).env_clear();
    command
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", project.home())
        .env("TMPDIR", project.tmp());
    command.env("ANTHROPIC_BASE_URL", model.url()).env("ANTHROPIC_API_KEY", "dummy");
    let quiet =
        ["DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"];
    Run::of(command.envs(quiet.map(|name| (name, "1")))).exits(0)
}

fn text_with<'a>(value: &'a Value, mark: &str) -> Option<&'a str> {
    match value {
        Value::String(text) => Some(text.split_once(mark)?.1),
        Value::Array(items) => items.iter().find_map(|item| text_with(item, mark)),
        Value::Object(fields) => fields.values().find_map(|field| text_with(field, mark)),
        _ => None,
    }
}

/// Asserts that the listing that follows `mark` in `sent` has just the lines that we expect.
#[track_caller]
fn assert_sent(listing: &Value, sent: &Value, mark: &str) {
    let block = text_with(sent, mark).unwrap().trim_start().split("\n\n").next().unwrap();
    let all = |key: &str| listing[key].as_array().into_iter().flatten();
    let by_name = |line: &str| {
        let mut names =
            all("builtins").chain(all("others")).map(|one| one["name"].as_str().unwrap());
        names.find(|name| line.starts_with(&format!("{name}: "))).map(str::to_owned)
    };
    let lines = block.lines().filter_map(|line| line.strip_prefix("- ")?.split(" (file: ").next());
    let mut sent: Vec<_> =
        lines.map(|line| by_name(line).unwrap_or(line.trim_end_matches(':').into())).collect();
    let skills = all("skills").filter_map(|skill| {
        let line = format!("{}: {}", skill["listed_as"].as_str()?, skill["description"].as_str()?);
        Some(line.trim_end_matches(": ").to_owned())
    });
    let rest = all("builtins").chain(all("others")).map(|one| one["name"].as_str().unwrap().into());
    let mut expected: Vec<String> = skills.chain(rest).collect();
    sent.sort();
    expected.sort();
    assert_eq!(sent, expected);
}

/// `NAME SCOPE STATE` for each skill.
fn summary(listing: &Value) -> Vec<String> {
    let line = |skill: &Value| {
        ["name", "scope", "state"].map(|key| skill[key].as_str().unwrap()).join(" ")
    };
    listing["skills"].as_array().unwrap().iter().map(line).collect()
}

fn claude_home(model: &ScriptedModel) -> Project {
    let project = Project::new();
    lay(
        &project,
        ".claude/skills/ledger .claude/skills/tide .claude/commands/ship.md .agents/skills/unread",
    );
    lay(
        &project,
        "../home/.claude/skills/ledger ../home/.claude/skills/quiet ../home/.claude/skills/kit/skills/saw",
    );
    manifest(&project, "../home/.claude/skills/kit", "kit", json!({}));
    let names = ["garden", "disabled", "vetoed", "local", "absent"];
    for name in names {
        manifest(&project, &format!("../market/{name}"), name, json!({"version": "1.0.0"}));
        lay(&project, &format!("../market/{name}/skills/ledger"));
    }
    lay(
        &project,
        "../market/garden/skills/kiln ../market/garden/commands/kiln.md ../market/garden/skills/group/left",
    );
    marketplace(
        &project,
        "../market",
        names.map(|name| json!({"name": name, "source": format!("./{name}")})).into(),
    );
    let steps = [
        "marketplace add ../market",
        "install garden@orchard",
        "install disabled@orchard",
        "disable disabled@orchard",
        "install vetoed@orchard",
        "install local@orchard --scope local",
    ];
    for step in steps {
        run(&project, model, "claude", &format!("plugin {step}").split(' ').collect::<Vec<_>>());
    }
    let settings =
        json!({"enabledPlugins": {"vetoed@orchard": false}, "skillOverrides": {"quiet": "off"}});
    project.write(".claude/settings.json", settings.to_string());
    project
}

#[test]
fn claude_lists_what_is_said_to_be_installed() {
    let model = ScriptedModel::start(json!([]));
    let project = claude_home(&model);
    let agrees = || {
        let listed = listing(&project, &["--installed=claude"]);
        run(&project, &model, "claude", &["-p", "--model", "sonnet", "--max-turns", "1", "hello"]);
        assert_sent(
            &listed,
            &model.requests().last().unwrap()["body"],
            "for use with the Skill tool:",
        );
        listed
    };
    let listed = agrees();
    assert_eq!(
        summary(&listed),
        [
            "garden:kiln plugin dropped",
            "garden:ledger plugin whole",
            "kit:saw plugin whole",
            "ledger user whole",
            "local:ledger plugin whole",
            "project:ledger project dropped",
            "quiet user hidden",
            "tide project whole",
        ]
    );
    let tide = &listed["skills"][7];
    assert_eq!(tide["tokens"], tide["size"].as_u64().unwrap().div_ceil(3));
    project
        .run(&["listing", "--installed"])
        .says("tokens are estimates")
        .says("user, ~")
        .says("not enabled here: disabled@orchard, vetoed@orchard");

    let report = project.run(&["check", "--installed=claude", "-f", "json"]).exits(0).json();
    let own = &report["skills"][1];
    assert_eq!(
        (&own["name"], &own["provenance"], &own["tokens"]),
        (&json!("garden:ledger"), &json!("plugin"), &listed["skills"][1]["tokens"])
    );
    let found = findings(&project, &["--installed=claude"]);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with("warning plugin.shadowed"), "{found:?}");
    assert_eq!(found[1], "warning roster.duplicate_name .claude/skills/ledger/SKILL.md:2");
    let enabled =
        project.run(&["check", "--installed=claude", "--enabled-only", "-f", "json"]).json();
    assert_eq!(enabled["summary"]["evaluated"], 7);

    let which = project
        .run(&[
            "which",
            "--installed=claude",
            "--no-builtins",
            "-f",
            "json",
            "marketgardenskillsledger",
        ])
        .exits(0)
        .json();
    assert_eq!(
        (&which["skills"][0]["name"], &which["offered"]),
        (&json!("garden:ledger"), &json!(5))
    );

    // A marketplace that was fetched, as most are, has its plugins read from the cache.
    let mut known: Value =
        serde_json::from_str(&project.read("../home/.claude/plugins/known_marketplaces.json"))
            .unwrap();
    let clone = project.home().join(".claude/plugins/marketplaces/orchard");
    std::fs::create_dir_all(clone.parent().unwrap()).unwrap();
    std::fs::rename(project.path("../market"), &clone).unwrap();
    known["orchard"]["source"] =
        json!({"source": "git", "url": format!("{}/orchard.git", model.url())});
    known["orchard"]["installLocation"] = json!(clone);
    project.write("../home/.claude/plugins/known_marketplaces.json", known.to_string());
    project.write(
        "../home/.claude/settings.json",
        json!({"enabledPlugins": {"garden@orchard": true}}).to_string(),
    );
    let path = agrees()["skills"][1]["path"].to_string();
    assert!(path.contains("/plugins/cache/orchard/garden/1.0.0/"), "{path}");
}

#[test]
fn codex_lists_what_is_said_to_be_installed() {
    let (model, project) = (ScriptedModel::start(json!([])), Project::new());
    lay(&project, ".agents/skills/ledger .codex/skills/tide .claude/skills/unread");
    lay(
        &project,
        "../home/.agents/skills/ledger ../home/.codex/skills/by-name ../home/.codex/skills/by-path",
    );
    lay(
        &project,
        "../market/garden/skills/group/kiln ../market/garden/commands/ship.md ../market/disabled/skills/loom",
    );
    lay(&project, "../market/moved/skills/replaced");
    named(&project, "../market/moved/more/folder", "saw", "");
    let plugins =
        [("garden", json!({})), ("disabled", json!({})), ("moved", json!({"skills": "./more"}))];
    let entries = plugins.map(|(name, fields)| {
        manifest(&project, &format!("../market/{name}"), name, fields);
        json!({"name": name, "source": {"source": "local", "path": format!("./{name}")}})
    });
    project.write(
        "../market/.agents/plugins/marketplace.json",
        json!({"name": "orchard", "plugins": entries}).to_string(),
    );
    let provider = format!(
        "model_provider = 'mock'\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n[model_providers.mock]\nname = 'mock'\nbase_url = '{}/v1'\n",
        model.url()
    );
    project.write("../home/.codex/config.toml", provider);
    for step in [
        "marketplace add ../market",
        "add garden@orchard",
        "add disabled@orchard",
        "add moved@orchard",
    ] {
        run(&project, &model, "codex", &format!("plugin {step}").split(' ').collect::<Vec<_>>());
    }
    let config = project
        .read("../home/.codex/config.toml")
        .replace("disabled@orchard\"]\nenabled = true", "disabled@orchard\"]\nenabled = false");
    let path = project.home().join(".codex/skills/by-path/SKILL.md");
    let switches = format!(
        "\n[[skills.config]]\nname = 'by-name'\nenabled = false\n[[skills.config]]\npath = '{}'\nenabled = false\n",
        path.display()
    );
    project.write("../home/.codex/config.toml", config + &switches);

    let sent = run(&project, &model, "codex", &["debug", "prompt-input", "hello"]).json();
    let listed = listing(&project, &["--installed=codex"]);
    assert_sent(&listed, &sent, "\n### Available skills\n");
    assert_eq!(
        summary(&listed),
        [
            "by-name user hidden",
            "by-path user hidden",
            "garden:kiln plugin name_only",
            "garden:source-command-ship plugin name_only",
            "ledger project name_only",
            "moved:saw plugin name_only",
            "tide project name_only",
            "user:ledger user name_only",
        ]
    );
    let found = findings(&project, &["--installed=codex", "--rule", "roster"]);
    assert_eq!(found.len(), 2, "{found:?}");
}

#[test]
fn a_path_joins_the_installed_skills_and_a_variable_moves_the_home() {
    let project = Project::new();
    lay(&project, "../moved/skills/ledger drafts/ledger drafts/tide");
    let mut command = project.command(&["listing", "--installed=claude", "drafts", "-f", "json"]);
    let listed =
        Run::of(command.env("CLAUDE_CONFIG_DIR", project.path("../moved"))).exits(0).json();
    assert_eq!(
        summary(&listed),
        ["ledger user whole", "source:ledger source dropped", "tide source whole"]
    );
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let project = Project::new();
    project
        .run(&["listing", "--installed=claude"])
        .exits(2)
        .says("Claude Code has no skills installed");
    project.run(&["which", "x", "--installed=gemini"]).exits(2).says("--installed=claude or");
    project.run(&["listing", "--installed=claude", "--capture"]).exits(2).says("cannot be used");
    project.run(&["check", "--installed=codex", "--agent", "claude"]).exits(2).says("disagree");
    // Alone, it means pi's skills whatever the agent.
    lay(&project, "../home/.pi/agent/skills/ledger ../home/.claude/skills/tide");
    let report = project.run(&["check", "--installed", "--agent", "claude", "-f", "json"]).json();
    assert_eq!(report["skills"][0]["name"], "ledger");
}
