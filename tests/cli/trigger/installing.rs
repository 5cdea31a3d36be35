//! Skills are installed as their users get them.

use super::agents::{all_sent, live};
use super::*;
use crate::support::{NO_PREFLIGHT, ScriptedModel};

fn skill_at(project: &Project, dir: &str, fields: &str, cases: Value) {
    let name = dir.rsplit('/').next().unwrap();
    let text =
        format!("---\nname: {name}\ndescription: Does {name}.\n{fields}---\nBODY of {name}\n");
    project.write(&format!("{dir}/SKILL.md"), text);
    let suite = json!({"skill": name, "test_cases": cases});
    project.write(&format!("{dir}/evals/triggers.yaml"), suite.to_string());
}

/// Runs the fake agent, and returns the run with the files of its trial and the text of those in JSON.
fn installed(project: &Project, args: &[&str]) -> (Run, Vec<String>, String) {
    let script = format!(
        "#!/bin/sh\n[ \"$1\" = --version ] || (cd ..; find project plugins -type f ! -path '*/.git/*' | LC_ALL=C sort >\"$FAKE_DIR/files\"\n\
         find plugins -name '*.json' -exec cat {{}} + >\"$FAKE_DIR/json\") 2>/dev/null\nexec '{FAKE_AGENT}' \"$@\"\n"
    );
    project.script("../agent", &script);
    let mut command =
        project.command(&["trigger", "-f", "json", "-j", "1", "--agent-bin", "../agent"]);
    let run = Run::of(command.args(args).arg("--no-cache").env("FAKE_DIR", project.home()));
    (run, fake_log(project, "files"), fake_log(project, "json").concat())
}

#[test]
fn a_plugin_gets_the_paths_that_it_names_and_nothing_that_runs() {
    let project = Project::new();
    let manifest = json!({
        "name": "docs", "skills": ["./extra/"], "commands": ["./cmds/staple.md"],
        "hooks": "./more.json", "mcpServers": {"x": {"command": "EVIL"}}, "lspServers": "./lsp.json",
    });
    project.write(".claude-plugin/plugin.json", manifest.to_string());
    skill_at(&project, "extra/merge", "", json!([positive("load:docs:merge")]));
    for file in [
        "more.json",
        "lsp.json",
        "hooks/hooks.json",
        ".mcp.json",
        "settings.json",
        "bin/ls",
        ".env",
        "built/x",
    ] {
        project.write(file, "{\"EVIL\": 1}");
    }
    project
        .write("cmds/staple.md", "Staple.")
        .write("lib/run.py", "")
        .write(".gitignore", "built/\n");
    let stubbed = [
        ".claude-plugin/plugin.json",
        "cmds/staple.md",
        "extra/merge/SKILL.md",
        "lsp.json",
        "more.json",
    ];
    let mut real = stubbed.to_vec();
    real.insert(3, "lib/run.py");
    for (args, expected) in
        [(&[][..], &stubbed[..]), (&["--no-stub"], &real), (&["extra/merge"], &stubbed)]
    {
        let (run, files, json) = installed(&project, args);
        run.exits(0);
        let expected: Vec<_> = expected.iter().map(|file| format!("plugins/docs/{file}")).collect();
        assert_eq!(files, expected);
        assert!(!json.contains("EVIL"), "{json}");
    }
    let (_, files, _) = installed(&project, &["--plugin-dir", "."]);
    assert!(files.contains(&"plugins/repo/cmds/staple.md".into()), "{files:?}");
    let (_, files, _) = installed(&project, &["--skills-dir", "extra"]);
    assert_eq!(files, ["project/.claude/skills/merge/SKILL.md"]);
}

#[test]
fn a_skill_that_the_agent_would_pass_over_stays_where_it_lies() {
    let project = Project::new();
    skill_at(&project, ".claude/skills/home/ledger", "", json!([positive("go")]));
    skill_at(&project, ".agents/skills/tide", "", json!([positive("load:tide")]));
    skill_at(&project, "skills/group/plain", "", json!([positive("load:plain")]));
    let (run, files, _) = installed(&project, &[]);
    let places = ["home/ledger", "plain", "tide"];
    assert_eq!(files, places.map(|dir| format!("project/.claude/skills/{dir}/SKILL.md")));
    let run = run
        .exits(1)
        .says("does not list ledger (dropped), because the skill is in a subfolder")
        .says("would not list tide from this repository, because the agent does not read .agents/skills");
    let results = run.json()["results"].as_array().unwrap().clone();
    let failed: Vec<_> = results.iter().filter(|result| result["passed"] == false).collect();
    assert_eq!((failed.len(), &failed[0]["miss"]), (1, &json!("not_listed")));
}

#[test]
fn a_rival_that_the_user_adds_is_installed_though_the_plugin_does_not_ship_it() {
    let project = roster(json!([positive("load:pdf")]));
    project.write(".claude-plugin/plugin.json", r#"{"name": "docs"}"#);
    project.write("theirs/ocr/SKILL.md", "---\nname: ocr\ndescription: Read scans.\n---\n");
    let (_, files, _) = installed(&project, &["skills", "--install-set", "theirs"]);
    assert!(files.contains(&"project/.claude/skills/ocr/SKILL.md".into()), "{files:?}");
}

#[test]
fn suites_never_reach_the_trial() {
    let project = roster(json!([positive("load:pdf")]));
    let cases = json!([{"query": "merge these", "should_trigger": true}]).to_string();
    project.write("skills/pdf/tests/routing/triggers.json", &cases);
    project.write("skills/pdf-tools/trigger_eval.json", &cases);
    project.write(
        "skills/pdf/notes/mine.txt.yaml",
        "- {prompt: \"load:pdf\", should_trigger: true}\n",
    );
    project.write("skills/pdf/assets/fonts.json", "[\"serif\"]");
    let args = ["skills/pdf", "--no-stub", "--suite", "skills/pdf/notes/mine.txt.yaml"];
    let (run, files, _) = installed(&project, &args);
    let expected = ["pdf-tools/SKILL.md", "pdf/SKILL.md", "pdf/assets/fonts.json"];
    assert_eq!(files, expected.map(|file| format!("project/.claude/skills/{file}")), "{run}");
}

#[test]
fn a_personal_copy_that_differs_is_warned_of() {
    let project = roster(json!([positive("load:pdf")]));
    let own = project.home().join(".claude/skills/pdf/SKILL.md");
    fs::create_dir_all(own.parent().unwrap()).unwrap();
    fs::write(&own, project.read("skills/pdf/SKILL.md")).unwrap();
    assert!(!fake(&project, &[]).exits(0).stderr.contains("warning"));
    fs::write(&own, "---\nname: pdf\ndescription: Older.\n---\n").unwrap();
    fake(&project, &[])
        .exits(0)
        .says("~/.claude/skills/pdf has the same name and different text, and takes precedence");
}

#[test]
fn instructions_import_nothing_from_outside_the_trial() {
    let outside = tempfile::NamedTempFile::new().unwrap();
    let absolute = format!("Read (@{}).", outside.path().display());
    for (text, code) in [
        ("See @~/.ssh/config", 2),
        ("See @docs/next.md.", 2),
        (&absolute, 2),
        ("Use @/components and @docs/../CLAUDE.md; write to me@example.com", 0),
    ] {
        let fixture = json!({"CLAUDE.md": text, "docs/next.md": "@../../home/secret"});
        let project = roster(json!([with(positive("load:pdf"), json!({"fixture": fixture}))]));
        let run = fake(&project, &[]).exits(code);
        assert_eq!(run.stderr.contains("from outside the trial"), code == 2, "{run}");
    }
    let project = roster(json!([positive("load:pdf")]));
    project.write("../fixture/GEMINI.md", "@../lock");
    fake(&project, &["--fixture", "../fixture"]).exits(2).says("GEMINI.md imports @../lock");
}

#[test]
fn a_fixtures_instructions_are_read_and_none_from_above() {
    for agent in ["claude", "codex", "pi"] {
        let model = ScriptedModel::start(json!([]));
        let fixture = json!({"AGENTS.md": "FROM THE FIXTURE"});
        let project = roster(json!([with(negative("go"), json!({"fixture": fixture}))]));
        for file in ["AGENTS.md", "CLAUDE.md"] {
            fs::write(project.tmp().join(file), "FROM ABOVE").unwrap();
        }
        live(&project, agent, &model, &[]).exits(0);
        let sent = all_sent(&model);
        assert!(sent.contains("FROM THE FIXTURE") && !sent.contains("FROM ABOVE"), "{agent}");
    }
}

#[test]
fn claude_code_takes_a_marketplace_as_its_users_install_it() {
    let project = Project::new();
    let plugins = json!([
        {"name": "garden", "source": "./garden"},
        {"name": "sea", "source": "./", "skills": ["./loose/tide"], "strict": false},
        {"name": "broken", "source": "./broken"},
    ]);
    let marketplace = json!({"name": "all", "owner": {"name": "us"}, "plugins": plugins});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    project.write("garden/.claude-plugin/plugin.json", r#"{"name": "garden"}"#);
    project.write("garden/commands/ledger.md", "---\ndescription: A shortcut.\n---\nGo.\n");
    project.write("broken/.claude-plugin/plugin.json", r#"{"name": "broken", "skills": ["x"]}"#);
    skill_at(&project, "garden/skills/ledger", "", json!([positive("shadowed")]));
    skill_at(&project, "loose/tide", "", json!([positive("/sea:tide today")]));
    skill_at(&project, "broken/skills/weed", "", json!([negative("never run")]));
    let model = ScriptedModel::start(json!([{"when": "shadowed", "steps": [{"skill": "ledger"}]}]));
    let mut command = agents::command(&project, "claude", &model, &[]);
    let run = Run::of(command.env_remove(NO_PREFLIGHT)).exits(3).says("in `plugin_errors`: ");
    let report = run.json();
    let of = |skill: &str| {
        let mut results = report["results"].as_array().unwrap().iter();
        results.find(|result| result["skill"] == skill).unwrap()
    };
    assert_eq!(of("tide")["verdict"], "pass", "{run}");
    let ledger = of("ledger");
    assert_eq!(
        (&ledger["miss"], &ledger["loaded"]),
        (&json!("not_listed"), &json!(["/garden:ledger"]))
    );
    assert_eq!(of("weed")["verdict"], "error");
    assert!(of("weed")["message"].as_str().unwrap().contains("invalid manifest"), "{run}");
    assert!(!all_sent(&model).contains("never run"));
}

#[test]
fn a_plugin_that_loads_only_without_its_hooks_is_warned_of() {
    let project = Project::new();
    let hooks = json!({"PreToolUse": [{"type": "command", "command": "true"}]});
    project
        .write(".claude-plugin/plugin.json", json!({"name": "yard", "hooks": hooks}).to_string());
    skill_at(&project, "skills/fence", "", json!([positive("go")]));
    let model = ScriptedModel::start(json!([]));
    let args = ["--plugin-dir", ".", "--dry-run"];
    Run::of(agents::command(&project, "claude", &model, &args).env_remove(NO_PREFLIGHT))
        .exits(0)
        .says("would not list fence from this repository, because the plugin `yard` is refused");
}

#[test]
fn the_tokens_of_a_forked_skill_are_counted() {
    let project = Project::new();
    skill_at(&project, "skills/forked", "context: fork\n", json!([positive("/forked now")]));
    let report = live(&project, "claude", &ScriptedModel::start(json!([])), &[]).exits(0).json();
    assert!(report["usage"]["input_tokens"].as_u64().unwrap() > 1000, "{report:#}");
}

#[test]
fn with_real_bodies_a_failed_load_is_a_miss_and_a_fork_is_a_load() {
    let project = Project::new();
    skill_at(&project, "skills/forked", "context: fork\n", json!([positive("/forked now")]));
    skill_at(&project, "skills/ledger", "", json!([positive("/ledger now"), positive("pick")]));
    project.write(
        "skills/ledger/SKILL.md",
        project.read("skills/ledger/SKILL.md") + "!`cat gone.csv`\n",
    );
    let model = ScriptedModel::start(json!([{"when": "pick", "steps": [{"skill": "ledger"}]}]));
    let args = ["--no-stub", "--allowed-tools", "Bash"];
    for _stored in [false, true] {
        let report = live(&project, "claude", &model, &args).exits(1).says("gone.csv").json();
        assert_eq!(column(&report, "verdict"), json!(["pass", "fail", "fail"]));
        assert_eq!(column(&report, "miss"), json!([null, "load_failed", "load_failed"]));
    }
}

#[test]
fn an_offline_run_says_that_a_skill_is_dropped_where_it_lies() {
    let project = Project::new();
    skill_at(&project, ".claude/skills/home/ledger", "", json!([positive("go")]));
    project.run(&["trigger", "-r", "offline"]).exits(0).says("does not list ledger (dropped)");
}

#[test]
fn a_released_trial_is_measured_again_only_if_it_now_reads_its_instructions() {
    let with_file = |name: &str| with(positive("load:pdf"), json!({"fixture": {name: "Go."}}));
    let project = roster(json!([with_file("GEMINI.md"), with_file("CLAUDE.md")]));
    fake(&project, &[]).exits(0);
    let has_trial = |key: &str| project.path(".skillcue/trials").join(key).exists();
    // The keys under which skillcue 0.1.0 stores these two trials.
    assert!(
        has_trial("246b326c996a61f1a9886e731bebc3704f80fe3e")
            && !has_trial("c774bfe40828e21efc3e4300040a4451f67a7b27")
    );
}
