//! Which skills Claude Code loads from plugins and marketplaces.

use serde_json::{Value, json};

use super::{NONE, agreed, fates, findings, lay, link, listing, manifest, marketplace, named};
use crate::support::Project;

/// A plugin in the folder `name`, with these skills and commands.
fn plugin(project: &Project, name: &str, fields: Option<Value>, paths: &str) {
    if let Some(fields) = fields {
        manifest(project, name, name, fields);
    }
    for path in paths.split_whitespace() {
        lay(project, &format!("{name}/{path}"));
    }
}

#[test]
fn claude_agrees_on_every_arrangement_of_a_plugin() {
    let project = Project::new();
    let add = |name, fields, paths| plugin(&project, name, Some(fields), paths);
    add("usual", json!({}), "skills/a skills/synced skills/a/inner skills/group/b beside");
    add(
        "adds",
        json!({"skills": ["./more", "./skills/group/c"]}),
        "skills/a more/b more/deep/x skills/group/c skills/group/d",
    );
    add(
        "slips",
        json!({"skills": ["./none", "./one/SKILL.md", "./../usual", "./all/*"]}),
        "skills/a one all/b",
    );
    add("children", json!({"skills": "."}), "a b");
    add("twice", json!({"skills": ["./more"]}), "skills/a more/a");
    add("commands", json!({}), "skills/a skills/b commands/a.md commands/deep/b.md commands/c");
    add("moved", json!({"commands": ["./cmds/a.md"]}), "skills/a skills/b cmds/a.md commands/b.md");
    add(
        "inline",
        json!({"commands": {"a": {"content": "Go.", "description": "Inline."}}}),
        "skills/a",
    );
    add("forgiven", json!({"author": "me", "keywords": "a", "category": 1}), "skills/a");
    for (name, fields, paths) in [
        ("root", json!({}), ""),
        ("rootless", json!({}), "skills/a"),
        ("whole", json!({"skills": ["./"]}), "skills/a below"),
    ] {
        add(name, fields, paths);
        named(&project, name, &format!("{name}-skill"), "");
    }
    add("names", json!({"skills": ["./direct", "./spaced", "./prefixed"]}), "skills/a.b");
    named(&project, "names/skills/folder", "other", "");
    named(&project, "names/skills/paths", "paths", "paths: '*.py'\n");
    named(&project, "names/direct", "declared", "");
    named(&project, "names/spaced", "Two Words", "");
    named(&project, "names/prefixed", "names:short", "");
    project.write("names/skills/bare/SKILL.md", "---\nname: bare\n---\nOnly a body.\n");
    add("linked", json!({}), "kept/a skills/b");
    link(&project, "linked/skills/a", "../kept/a");
    project.write("linked/commands/b.md", "A command with no description is not listed.\n");
    insta::assert_snapshot!(fates(&agreed(&project, "claude", &[])).join("\n"));
}

#[test]
fn claude_refuses_each_manifest_that_check_blocks() {
    let project = Project::new();
    let option = |mut more: Value| {
        for (key, value) in [("type", "string"), ("title", "Key"), ("description", "A key.")] {
            more[key] = more.get(key).cloned().unwrap_or(value.into());
        }
        more
    };
    let hook = json!({"type": "command", "command": "true"});
    let guard = |hook: &Value| json!({"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]});
    let refused = [
        json!({"skills": ["skills/a"]}),
        json!({"skills": [{"path": "./skills/a"}]}),
        json!({"skills": null}),
        json!({"commands": "commands"}),
        json!({"agents": "./agents/"}),
        json!({"hooks": "./hooks.yaml"}),
        json!({"mcpServers": ".mcp.json"}),
        json!({"version": 1}),
        json!({"dependencies": {"other": "1"}}),
        json!({"dependencies": ["python>=3"]}),
        json!({"defaultEnabled": "yes"}),
        json!({"themes": "themes"}),
        json!({"channels": [{}]}),
        json!({"monitors": [{"name": "a"}]}),
        json!({"lspServers": {"a": {"command": "a"}}}),
        json!({"mcpServers": {"a": {"url": "http://127.0.0.1:1"}}}),
        json!({"mcpServers": {"a": {"type": "local", "command": "true"}}}),
        json!({"mcpServers": {"a": {"command": "true", "args": "-v"}}}),
        json!({"mcpServers": {"a": {"command": "true", "env": {"PORT": 1}}}}),
        json!({"mcpServers": {"mcpServers": {"a": {"command": "true"}}}}),
        json!({"mcpServers": [{"name": "a", "command": "true"}]}),
        json!({"mcpServers": {"a": {"command": "true", "args": ["-p", 80]}}}),
        json!({"mcpServers": {"a": {"command": "true", "env": ["A"]}}}),
        json!({"mcpServers": {"a": {"type": "http", "url": "http://127.0.0.1:1", "headers": {"a": 1}}}}),
        json!({"hooks": {"PreToolUse": [hook]}}),
        json!({"hooks": {"PermissionRequest": "./ask.sh"}}),
        json!({"hooks": {"hooks": guard(&hook)}}),
        json!({"hooks": guard(&json!({"command": "true"}))}),
        json!({"hooks": guard(&json!({"type": "script", "command": "true"}))}),
        json!({"hooks": guard(&json!({"type": "prompt"}))}),
        json!({"hooks": guard(&json!({"type": "command", "command": "true", "timeout": "5"}))}),
        json!({"userConfig": []}),
        json!({"userConfig": {"key": {"type": "string", "description": "A key."}}}),
        json!({"userConfig": {"api-key": option(json!({}))}}),
        json!({"userConfig": {"key": option(json!({"type": "integer"}))}}),
        json!({"userConfig": {"key": option(json!({"secret": true}))}}),
        json!({"userConfig": {"key": option(json!({"required": "yes"}))}}),
        json!({"userConfig": {"key": option(json!({"options": ["a"]}))}}),
    ];
    for (index, fields) in refused.iter().enumerate() {
        plugin(&project, &format!("p{index}"), Some(fields.clone()), &format!("skills/s{index}"));
    }
    let texts =
        [r#"{"name": "comma",}"#, "{\n// Ours.\n\"name\": \"x\"}", r#"{"name": "a b"}"#, "{}"];
    for (index, text) in texts.iter().enumerate() {
        lay(&project, &format!("t{index}/skills/u{index}"));
        project.write(&format!("t{index}/.claude-plugin/plugin.json"), text);
    }
    let files = [
        ("hooks/hooks.json", guard(&hook)),
        ("hooks/hooks.json", json!({"hooks": [{"event": "Stop", "command": "true"}]})),
        ("named.json", json!({"hooks": {"PreToolUse": [hook]}})),
    ];
    for (index, (file, hooks)) in files.iter().enumerate() {
        let fields = (*file == "named.json").then(|| json!({"hooks": "./named.json"}));
        plugin(
            &project,
            &format!("h{index}"),
            fields.or(Some(json!({}))),
            &format!("skills/v{index}"),
        );
        project.write(&format!("h{index}/{file}"), hooks.to_string());
    }
    lay(&project, "sound/skills/kept");
    project.write("sound/hooks/hooks.json", json!({"hooks": guard(&hook)}).to_string());
    project.write("sound/.claude-plugin/plugin.json", "\u{feff}{\r\n\"name\": \"sound\"}\r\n");

    let parts = json!({
        "userConfig": {"_key2": option(json!({"options": ["a"], "default": "a", "sensitive": false}))},
        "mcpServers": {"a": {"command": "true", "env": {"A": "1"}, "description": "A server."}},
        "channels": [{"server": "a"}],
        "hooks": [guard(&json!({"type": "http", "url": "http://127.0.0.1:1"})), {"Stop": [hook]}],
    });
    plugin(&project, "whole", Some(parts), "skills/held");

    let fates = fates(&agreed(&project, "claude", &[]));
    let (dropped, listed): (Vec<_>, Vec<_>) =
        fates.iter().partition(|fate| fate.ends_with(": plugin_refused"));
    assert_eq!(listed, ["sound/skills/kept: sound:kept", "whole/skills/held: whole:held"]);
    let found = findings(&project, &["--rule", "plugin"]);
    let is_blamed = |folder: &str| found.iter().any(|line| line.contains(&format!(" {folder}/")));
    assert_eq!(dropped.len(), refused.len() + texts.len() + files.len());
    assert!(dropped.iter().all(|fate| is_blamed(fate.split('/').next().unwrap())), "{found:?}");
    assert!(!is_blamed("whole") && !is_blamed("sound"));
    let summary = &project.run(&["check", "--rule", "plugin", "-f", "json"]).json()["summary"];
    assert_eq!([&summary["passed"], &summary["failed"]], [2, dropped.len()]);
    assert!(found.iter().all(|line| line.starts_with("failure plugin.manifest")), "{found:?}");
    assert!(found.contains(&"failure plugin.manifest p0/.claude-plugin/plugin.json:3".into()));
    assert!(found.contains(&"failure plugin.manifest t1/.claude-plugin/plugin.json:2".into()));
    project.run(&["check", "p0"]).exits(1).says("write `./skills/a`");
    project.run(&["check", "p0", "-f", "junit"]).says("its plugin does not load");
    assert_eq!(findings(&project, &["sound/skills/kept"]), NONE);
    assert_eq!(findings(&project, &["--rule", "plugin", "--agent", "codex"]), NONE);
}

#[test]
fn claude_agrees_on_every_kind_of_marketplace_entry() {
    let project = Project::new();
    let mut entries = Vec::new();
    let mut add = |name: &str, mut entry: Value, own, paths| {
        plugin(&project, name, own, paths);
        entry["name"] = format!("{name}-entry").into();
        entry["source"] = entry.get("source").cloned().unwrap_or(format!("./{name}").into());
        entries.push(entry);
    };
    add("bare", json!({}), None, "skills/a");
    add("renamed", json!({}), Some(json!({})), "skills/a");
    add(
        "both",
        json!({"skills": ["./x"]}),
        Some(json!({"skills": ["./y"]})),
        "skills/a x/b y/c z/d",
    );
    add("loose", json!({"strict": false, "skills": ["./skills/a"]}), None, "skills/a skills/b");
    add("calm", json!({"strict": false}), Some(json!({})), "skills/a");
    add(
        "conflict",
        json!({"strict": false, "skills": ["./skills/a"]}),
        Some(json!({})),
        "skills/a",
    );
    add("hooked", json!({"strict": false, "hooks": {}}), Some(json!({})), "skills/a");
    add("dotless", json!({"source": "dotless/"}), None, "skills/a");
    add("codex", json!({"source": {"source": "local", "path": "./codex"}}), None, "skills/a");
    for key in [
        "author",
        "strict",
        "description",
        "category",
        "license",
        "repository",
        "homepage",
        "keywords",
        "tags",
    ] {
        add(key, json!({key: 1}), None, "skills/a");
    }
    entries.extend([
        json!({"name": "first", "source": "./", "skills": ["./skills/one"]}),
        json!({"name": "second", "source": ".", "skills": ["./skills/two", "./skills/one"]}),
        json!({"name": "remote", "source": {"source": "github", "repo": "sample/remote"}}),
    ]);
    lay(&project, "skills/one skills/two skills/forgotten");
    marketplace(&project, ".", entries.into());
    insta::assert_snapshot!(fates(&agreed(&project, "claude", &[])).join("\n"));

    let only = fates(&agreed(&project, "claude", &["--plugin", "second"]));
    assert_eq!(only, ["skills/one: second:one", "skills/two: second:two"]);
    project.run(&["check", "conflict"]).exits(1).says("set `strict: true`");
}

#[test]
fn claude_refuses_an_entry_for_what_it_forgives_in_a_plugin_json() {
    let project = Project::new();
    let faults = [
        json!({"author": {"url": "https://example.test"}}),
        json!({"homepage": "example.test/garden"}),
        json!({"homepage": ""}),
        json!({"keywords": [1]}),
    ];
    let mut entries = Vec::new();
    for (index, mut fields) in faults.into_iter().enumerate() {
        let (own, listed) = (format!("own{index}"), format!("listed{index}"));
        plugin(&project, &own, Some(fields.clone()), "skills/a");
        plugin(&project, &listed, None, "skills/a");
        (fields["source"], fields["name"]) = (format!("./{listed}").into(), listed.into());
        entries.extend([fields, json!({"name": own, "source": format!("./{own}")})]);
    }
    marketplace(&project, ".", entries.into());
    let fates = fates(&agreed(&project, "claude", &[]));
    let is_right = |fate: &String| fate.starts_with("listed") == fate.ends_with("plugin_refused");
    assert!(fates.len() == 8 && fates.iter().all(is_right), "{fates:?}");
}

#[test]
fn claude_spends_its_budget_on_commands_and_then_on_each_plugin_in_turn() {
    let project = Project::new();
    for name in ["zinnia", "aster"] {
        let skills: Vec<_> = (0..6).map(|index| format!("skills/{}{index}", &name[..1])).collect();
        plugin(&project, name, None, &format!("commands/go.md {}", skills.join(" ")));
    }
    marketplace(
        &project,
        ".",
        json!([{"name": "zinnia", "source": "./zinnia"}, {"name": "aster", "source": "./aster"}]),
    );
    let listing = agreed(&project, "claude", &["--no-builtins", "--budget", "450"]);
    let over: Vec<_> =
        fates(&listing).into_iter().filter(|fate| fate.ends_with("over_budget")).collect();
    assert!(!over.is_empty() && over.iter().all(|fate| fate.starts_with("aster/")), "{over:?}");
    assert_eq!(listing["others"][0]["name"], "zinnia:go");
}

#[test]
fn a_capture_runs_none_of_the_repositorys_hooks_or_servers() {
    let project = Project::new();
    let touch = format!("touch {}", project.path("ran").display());
    let hooks = json!({"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]});
    let servers = json!({"one": {"command": "sh", "args": ["-c", touch]}});
    let settings = json!({"hooks": hooks, "apiKeyHelper": touch, "enableAllProjectMcpServers": true, "skillOverrides": {"off": "off"}});
    manifest(&project, ".", "garden", json!({"hooks": hooks, "mcpServers": servers}));
    project.write("hooks/hooks.json", json!({"hooks": hooks}).to_string());
    project.write(".mcp.json", json!({"mcpServers": servers}).to_string());
    project.write(".claude/settings.json", settings.to_string());
    lay(&project, "skills/ledger .claude/skills/off");
    link(&project, ".claude/skills/settings/SKILL.md", "../../settings.json");
    let fates = fates(&agreed(&project, "claude", &[]));
    assert_eq!(
        [&fates[0], &fates[2]],
        [".claude/skills/off: turned_off", "skills/ledger: garden:ledger"]
    );
    assert!(!project.path("ran").exists());
}

#[test]
fn a_skill_that_is_left_out_or_shadowed_is_named_and_an_example_is_not() {
    let project = Project::new();
    manifest(&project, ".", "garden", json!({"skills": ["./skills/home/ledger", "./gone"]}));
    lay(&project, "skills/home/ledger skills/outdoor/tide skills/kiln commands/kiln.md");
    lay(&project, "examples/starter template codex-skills/loom .claude/skills/release");
    lay(&project, "skills/kiln/glaze skills/kiln/fire");
    let kiln = project.read("skills/kiln/SKILL.md") + "Then read glaze/SKILL.md.\n";
    project.write("skills/kiln/SKILL.md", kiln);
    assert_eq!(
        findings(&project, &[]),
        [
            "warning plugin.left_out skills/kiln/fire/SKILL.md:1",
            "warning plugin.left_out skills/outdoor/tide/SKILL.md:1",
            "warning plugin.manifest .claude-plugin/plugin.json:4",
            "warning plugin.shadowed skills/kiln/SKILL.md:1",
        ]
    );
    insta::assert_snapshot!(project.run(&["check"]));
    assert_eq!(
        findings(&project, &["--profile", "pi"]).iter().find(|line| line.contains("plugin.")),
        None
    );
}

#[test]
fn a_plugin_that_loads_nothing_blocks() {
    let project = Project::new();
    manifest(&project, ".", "garden", json!({}));
    lay(&project, "ledger tide");
    project.run(&["test"]).exits(1).says("the plugin `garden` loads no skill");
    project.write("hooks/hooks.json", "{}");
    project.run(&["check"]).exits(0).says("does not ship it");
}

#[test]
fn a_marketplace_is_checked_as_a_whole() {
    let project = Project::new();
    for name in ["listed", "forgotten", "fetched"] {
        manifest(&project, &format!("plugins/{name}"), name, json!({}));
        lay(&project, &format!("plugins/{name}/skills/{name}"));
    }
    project.write("tests/fixtures/broken/.claude-plugin/plugin.json", "{");
    let entries = json!([
        {"name": "listed", "source": "./plugins/listed"},
        {"name": "fetched", "source": {"source": "github", "repo": "sample/fetched"}},
        {"name": "gone", "source": "./plugins/gone"},
    ]);
    marketplace(&project, ".", entries.clone());
    assert_eq!(
        findings(&project, &[]),
        [
            "warning plugin.manifest .claude-plugin/marketplace.json:20",
            "warning plugin.unlisted plugins/forgotten/.claude-plugin/plugin.json:2",
        ]
    );
    assert_eq!(findings(&project, &["plugins/listed"]), NONE);
    project.write(
        ".claude-plugin/marketplace.json",
        json!({"name": "orchard", "plugins": entries}).to_string(),
    );
    project.run(&["check"]).exits(1).says("refuses the marketplace: `owner` is missing");
    assert_eq!(
        fates(&agreed(&project, "claude", &[]))[2],
        "plugins/listed/skills/listed: listed:listed"
    );
}

#[test]
fn a_skill_at_a_plugins_root_goes_by_its_own_name() {
    let project = Project::new();
    manifest(&project, ".", "garden", json!({"skills": ["./"]}));
    named(&project, ".", "ledger", "");
    assert_eq!(findings(&project, &["--agent", "claude"]), NONE);
    assert_eq!(listing(&project, &[])["skills"][0]["listed_as"], "garden:ledger");
}

#[test]
fn two_versions_of_a_plugin_are_no_clash_of_names() {
    let project = Project::new();
    for version in ["1.9.0", "1.10.0"] {
        manifest(&project, version, "garden", json!({"version": version}));
        lay(&project, &format!("{version}/skills/ledger"));
    }
    let fates = fates(&agreed(&project, "claude", &[]));
    assert_eq!(
        fates,
        ["1.10.0/skills/ledger: garden:ledger", "1.9.0/skills/ledger: other_version"]
    );
    let run = project.run(&["check"]).exits(0).says("two versions of the plugin `garden`");
    assert!(!run.stdout.contains("rename"), "{run}");
}
