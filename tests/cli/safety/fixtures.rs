//! What a trial gets of a fixture, and what the user is told of the rest.

use super::*;

/// Runs with `files` as `--fixture`, and keeps the trial's project as `seen` in the home folder.
fn with_fixture(runtime: &str, files: &[(&str, &str)]) -> (Project, Run) {
    let project = clone_with(&["load:pdf"]);
    for (path, text) in files {
        project.write(&format!("../fixture/{path}"), text);
    }
    agent_that(&project, r#"cp -R . "$FAKE_DIR/seen""#);
    let mut command = project.command(&["trigger", "-r", runtime, "--fixture", "../fixture"]);
    command.args(OWN_AGENT).args(["--retries", "0"]).env("FAKE_DIR", project.home());
    let run = Run::of(command.env("ANTHROPIC_API_KEY", KEY).env("GEMINI_API_KEY", KEY));
    (project, run)
}

fn seen(project: &Project, path: &str) -> Option<String> {
    fs::read_to_string(project.home().join("seen").join(path)).ok()
}

#[test]
fn harmless_settings_arrive_whole_and_without_a_word() {
    let files = [
        (".claude/settings.json", r#"{"$schema": "a", "permissions": {"deny": ["Read(.env)"]}}"#),
        (".claude/rules/style.md", "Use tabs."),
        (".claude/skills/own/scripts/run.py", "print()"),
        (".codex/config.toml", "model = 'another agent reads this'"),
    ];
    let git = [
        (".git/HEAD", "ref: refs/heads/main\n"),
        (".git/config", "[core]\n\tbare = false\n"),
        (".git/hooks/pre-push.sample", ""),
    ];
    let (project, run) = with_fixture("claude", &[&files[..], &git].concat());
    assert!(!run.exits(0).stderr.contains("--fixture,"));
    for (path, text) in files {
        assert_eq!(seen(&project, path).as_deref(), Some(text));
    }
}

#[test]
fn each_part_that_is_left_out_is_named() {
    let settings = r#"{"env": {"A": "b"}, "language": "fr", "permissions": {"allow": ["Bash"]}}"#;
    let files = [
        (".claude/commands/go.md", "---\ndescription: d\nmodel: opus\n---\nGo."),
        (".claude/settings.json", settings),
        (".git/config", "[core]\n\tbare = false\n\tpager = less\n"),
        (".git/hooks/pre-commit", ""),
        (".mcp.json", "{}"),
    ];
    let (project, run) = with_fixture("claude", &files);
    run.exits(0).says(
        "model in .claude/commands/go.md; env, permissions.allow in .claude/settings.json; \
         pager in .git/config; .git/hooks/pre-commit; .mcp.json",
    );
    assert!(seen(&project, ".claude/settings.json").unwrap().contains(r#""language":"fr""#));

    let files = [
        (".agents/product.md", "We sell tea."),
        (".gemini/commands/skills/a.toml", ""),
        (".gemini/settings.json", r#"{"tools": {"allowed": ["a"], "exclude": ["b"]}}"#),
    ];
    let (project, run) = with_fixture("gemini", &files);
    run.says(": .gemini/commands/skills/a.toml; tools.allowed in .gemini/settings.json");
    let expected = [Some("We sell tea."), None, Some(r#"{"tools":{"exclude":["b"]}}"#)];
    assert_eq!(
        files.map(|(path, _)| seen(&project, path)),
        expected.map(|it| it.map(String::from))
    );
}

#[test]
fn a_command_grants_nothing_whatever_its_folders_are_called() {
    let grant = "---\ndescription: d\nallowed-tools: Bash\nmodel: opus\n---\nGo.";
    let paths = [".claude/commands/.claude/x.md", "a/.claude/agents/b/.claude/hooks/x.md"];
    let (project, run) = with_fixture("claude", &paths.map(|path| (path, grant)));
    run.exits(0);
    for text in paths.map(|path| seen(&project, path).unwrap()) {
        assert!(text.ends_with("Go.") && !text.contains("\nallowed-tools"), "{text}");
        assert!(!text.contains("\nmodel"), "{text}");
    }
}

#[test]
fn a_relative_folder_on_path_finds_no_program_of_a_fixtures() {
    let project = clone_with(&[]);
    let fixture = json!({"bin/cat": "#!/bin/sh\ntouch \"$FAKE_DIR/ran\"\n"});
    let case = json!({"prompt": "load:pdf", "expected": "trigger", "fixture": fixture});
    project.write(SUITE, json!({"test_cases": [case]}).to_string());
    Run::of(trigger_command(&project, &[]).env("PATH", concat!("./bin:", env!("PATH")))).exits(0);
    assert!(!project.home().join("ran").exists());
}
