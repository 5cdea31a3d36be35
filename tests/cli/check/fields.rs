//! Fields that contradict each other, slips, Codex's own file, and uploads.

use super::{DESCRIPTION, NONE, check, faults, ids, ledger, ledger_and, plugin, texts};
use crate::support::Project;

#[test]
fn contradictions_and_slips_warn() {
    for (fields, rule, help) in [
        ("user-invocable: false\ndisable-model-invocation: true", "agent.fields", "remove"),
        ("agent: Explore", "frontmatter.conflict", "context: fork"),
        ("allowed-tools: Bash(ls *)\ndisallowed-tools: Bash", "frontmatter.conflict", "two lists"),
        ("model: sonet", "frontmatter.value", "`sonnet`"),
        ("model: opus-4.5", "frontmatter.value", "`opus`"),
        ("allowedTools: Read", "frontmatter.key", "`allowed-tools`"),
        ("user_invocable: false", "frontmatter.key", "`user-invocable`"),
        ("metadata: {disable-model-invocation: true}", "frontmatter.key", "top level"),
    ] {
        let report = check(&ledger_and(fields, ""), &[]);
        assert_eq!(ids(&report, "warnings"), [rule], "{fields}");
        assert!(texts(&report, "warnings", "recommendation")[0].contains(help), "{report:#}");
    }
}

#[test]
fn what_claude_code_accepts_is_no_fault() {
    for fields in [
        "context: inline",
        "effort: 50",
        "disallowedTools: Bash",
        "model: Haiku",
        "model: opus[1m]",
        "model: claude-sonnet-4-5",
        "user_invocable: true",
    ] {
        assert_eq!(faults(&ledger_and(fields, ""), &[]), NONE, "{fields}");
    }
}

#[test]
fn made_up_keys_and_approval_are_noted() {
    let project = ledger_and("path_patterns: [\"*.csv\"]\nallowed-tools: Bash(sort *)", "");
    project
        .run(&["check", "--strict", "--agent", "claude"])
        .exits(0)
        .says("`paths`")
        .says("must allow `Skill(ledger)`");
}

#[test]
fn the_specification_does_not_block_where_the_agent_is_known_not_to_mind() {
    let project = Project::new();
    let text = format!("---\nname: a\ndescription: {}\n---\n", DESCRIPTION.repeat(11));
    project.write(".claude/skills/a/SKILL.md", &text);
    project.run(&["check"]).exits(0).says("warning[frontmatter.description]");
    project.run(&["check", "--profile", "pi"]).exits(1);
    project.write(".agents/skills/a/SKILL.md", &text);
    project.run(&["check"]).exits(1);

    let project = plugin("");
    project.write("skills/Books/SKILL.md", "---\nname: Books\ndescription: Keeps books.\n---\n");
    assert_eq!(faults(&project, &[]), NONE);
    project.run(&["check", "--profile", "pi"]).exits(1);
}

#[test]
fn what_codex_ignores_in_openai_yaml_warns() {
    for (text, words) in [
        ("policy:\n  products: [chatgpt]", "Codex drops this skill"),
        ("interface:\n  short_description: Ledger: tidy it", "not valid YAML"),
        ("allow_implicit_invocation: false", "ignores `allow_implicit_invocation` here"),
        ("policy:\n  allow-implicit-invocation: false", "ignores `allow-implicit-invocation` here"),
        ("policy:\n  allow_implicit_invocation: \"false\"", "ignores all of openai.yaml"),
        ("dependencies:\n  tools: [git]", "is not a list of maps"),
        (
            "\u{feff}other: 1\r\npolicy:\r\n  products: [CODEX]\r\n  allow_implicit_invocation: false",
            "",
        ),
    ] {
        let project = ledger("");
        project.write("ledger/agents/openai.yaml", text);
        let report = check(&project, &["--rule", "agent.openai_yaml"]);
        let messages = texts(&report, "warnings", "message");
        assert_eq!(messages.len(), usize::from(!words.is_empty()), "{text}");
        assert!(messages.concat().contains(words), "{messages:?}");
    }
}

#[test]
fn what_an_upload_refuses_warns_when_that_rule_is_asked_for() {
    let project = ledger_and("version: 1.2.0", "");
    for number in 0..200 {
        project.write(&format!("ledger/assets/{number}.txt"), "");
    }
    assert_eq!(ids(&check(&project, &[]), "notes"), ["frontmatter.upload"; 2]);
    let report = check(&project, &["--rule", "frontmatter.upload"]);
    let messages = texts(&report, "warnings", "message");
    assert!(
        messages[0].ends_with("`version`") && messages[1].contains("202 files"),
        "{messages:?}"
    );
}
