use serde_json::json;

use super::{DESCRIPTION, check, findings, ids, ledger, ledger_with, texts};
use crate::support::Project;

const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "opencode", "pi", "copilot"];

/// The agents for which `--agent` makes `rule` block.
fn blocked(project: &Project, rule: &str) -> String {
    let blocks =
        |agent: &&str| ids(&check(project, &["--agent", agent]), "failures").contains(&rule);
    AGENTS.into_iter().filter(blocks).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_odd_file_blocks_for_the_agents_that_it_harms() {
    let described = |description: &str| format!("name: ledger\ndescription: {description}");
    let long = |length: usize| described(&"word ".repeat(length / 5));
    let all = "claude gemini opencode pi copilot";
    for (yaml, rule, by_default, agents) in [
        (described("Use when: asked"), "frontmatter.yaml", true, "pi copilot"),
        (
            described("Use when: asked\n  twice"),
            "frontmatter.yaml",
            true,
            "claude codex pi copilot",
        ),
        (
            described("\"Quoted\" then more"),
            "frontmatter.yaml",
            true,
            "claude codex opencode pi copilot",
        ),
        (described("[beta] text"), "frontmatter.yaml", true, "opencode pi copilot"),
        (described("x\nmetadata:\n\ta: b"), "frontmatter.yaml", true, "codex pi copilot"),
        (
            described("first\ndescription: last"),
            "frontmatter.yaml",
            true,
            "codex opencode pi copilot",
        ),
        (described("Closes issue #12"), "frontmatter.cut", true, all),
        (described("one --- two"), "frontmatter.cut", false, "claude"),
        (long(1100), "frontmatter.description", true, "copilot"),
        (long(1600), "frontmatter.description", true, "claude copilot"),
        ("name: ledger".into(), "frontmatter.description", true, "codex gemini opencode pi"),
        ("description: x".into(), "frontmatter.name", true, "gemini opencode"),
        (
            format!("name: {}\ndescription: x", "a".repeat(65)),
            "frontmatter.name",
            true,
            "codex copilot",
        ),
        ("name: Ledger\ndescription: x".into(), "frontmatter.name", true, ""),
        ("name: led--ger\ndescription: x".into(), "frontmatter.name", true, ""),
        ("name: café\ndescription: x".into(), "frontmatter.name", false, ""),
        ("name: books\ndescription: x".into(), "frontmatter.name_matches_directory", false, ""),
    ] {
        let project = ledger_with(&yaml, "");
        let report = check(&project, &[]);
        assert!(
            ids(&report, if by_default { "failures" } else { "warnings" }).contains(&rule),
            "{yaml}"
        );
        assert_eq!(ids(&report, "failures").len(), usize::from(by_default), "{yaml}");
        assert_eq!(blocked(&project, rule), agents, "{yaml}");
    }
}

#[test]
fn what_stands_before_the_frontmatter_is_found() {
    for (start, rule, by_default, agents) in [
        ("\u{feff}", "frontmatter.bom", false, "codex"),
        ("\n", "frontmatter.exists", true, "claude codex gemini opencode pi copilot"),
        ("# Title\n", "frontmatter.exists", true, "claude codex gemini opencode pi copilot"),
    ] {
        let project = ledger("");
        project.write("ledger/SKILL.md", format!("{start}{}", project.read("ledger/SKILL.md")));
        assert_eq!(
            ids(&check(&project, &[]), if by_default { "failures" } else { "warnings" }),
            [rule]
        );
        assert_eq!(blocked(&project, rule), agents);
    }
}

#[test]
fn a_finding_says_where_it_is_and_what_each_agent_does() {
    let report = check(&ledger_with("name: ledger\ndescription: Post to #général", ""), &[]);
    let finding = findings(&report, "failures")[0];
    assert_eq!(
        [&finding["file"], &finding["line"], &finding["column"]],
        [&json!("ledger/SKILL.md"), &json!(3), &json!(22)]
    );
    assert_eq!(finding["agents"], json!(["claude", "gemini", "opencode", "pi", "copilot"]));
    assert!(finding["message"].as_str().unwrap().ends_with("the model sees only: Post to"));
}

#[test]
fn one_fault_does_not_hide_another() {
    let project = ledger("");
    project.write(
        "ledger/SKILL.md",
        "\u{feff}---\nname: ledger\ndescription: Post to #general\n---\n",
    );
    let report = check(&project, &[]);
    assert_eq!(ids(&report, "failures"), ["frontmatter.cut"]);
    assert!(texts(&report, "warnings", "message")[0].ends_with("Codex drops this skill"));
}

#[test]
fn valid_yaml_and_vendor_fields_are_no_faults() {
    let yaml = format!(
        "name: 'ledger' # as the folder\ndescription: >\n  {DESCRIPTION} See #12: a\nwhen_to_use: At month end\n\
         allowed-tools: [Read, Grep]\nargument-hint: \"[month]\"\ndisable-model-invocation: yes\nuser-invocable: true\n\
         effort: xhigh\ncontext: fork\nagents: [x]\nversion: 1.0\nmetadata:\n  openclaw: {{requires: {{bins: [jq]}}}}"
    );
    let project = ledger_with(&yaml, "");
    project.write("ledger/SKILL.md", project.read("ledger/SKILL.md").replace('\n', "\r\n"));
    let report = check(&project, &["--agent", "claude,codex,gemini,opencode,pi"]);
    assert_eq!(report["skills"][0]["status"], "pass", "{report:#}");
    assert_eq!(ids(&report, "notes").iter().filter(|id| **id == "agent.fields").count(), 2);
}

#[test]
fn vendors_rules_warn() {
    for (field, rule) in [
        ("effort: huge".into(), "frontmatter.value"),
        ("argument-hint: [month]".into(), "frontmatter.value"),
        ("user-invocable: maybe".into(), "frontmatter.value"),
        ("disable_model_invocation: true".into(), "frontmatter.key"),
        (format!("compatibility: {}", "x".repeat(501)), "frontmatter.compatibility"),
        ("  Reads <month>.".into(), "frontmatter.upload"),
    ] {
        let project =
            ledger_with(&format!("name: ledger\ndescription: {DESCRIPTION}\n{field}"), "");
        assert_eq!(ids(&check(&project, &["--profile", "pi"]), "warnings"), [rule]);
    }
}

#[test]
fn style_is_a_hidden_note_and_a_warning_under_the_pi_profile() {
    let project =
        ledger_with("name: ledger\ndescription: Helps with invoice payments, reconciling", "");
    let expected = [
        "description.triggers",
        "description.vague",
        "description.specificity",
        "description.keywords",
    ];
    assert_eq!(ids(&check(&project, &[]), "notes"), expected);
    let quiet = project.run(&["check", "--strict"]).exits(0).says("--verbose shows 4 notes");
    assert!(!quiet.stdout.contains("description."), "{}", quiet.stdout);
    project.run(&["check", "--verbose"]).says("note[description.vague]");
    project.run(&["check", "--rule", "description"]).says("note[description.vague]");

    assert_eq!(ids(&check(&project, &["--profile", "pi"]), "warnings"), expected);
    project.write("skillcue.toml", "[check]\nprofile = \"pi\"");
    project.run(&["check", "--strict"]).exits(1);
    project.run(&["check", "--strict", "--profile", "default"]).exits(0);
}

#[test]
fn a_description_that_no_model_sees_gets_no_advice() {
    let project =
        ledger_with("name: ledger\ndescription: Close.\ndisable-model-invocation: true", "");
    let advice = |args: &[&str]| {
        check(&project, &[&["--rule", "description"], args].concat())["summary"]["notes"].clone()
    };
    assert_eq!([advice(&[]), advice(&["--agent", "claude"])], [0, 0]);
    assert_eq!(advice(&["--agent", "codex"]), 3);
}

#[cfg(unix)]
#[test]
fn a_place_where_an_agent_does_not_look_blocks_for_that_agent() {
    let text = format!("---\nname: a\ndescription: {DESCRIPTION}\n---\n");
    let nested = Project::new();
    nested.write(".claude/skills/group/a/SKILL.md", &text);
    assert_eq!(blocked(&nested, "agent.loading"), "claude gemini");

    let linked = Project::new();
    linked.write("a/real.txt", &text);
    std::os::unix::fs::symlink("real.txt", linked.path("a/SKILL.md")).unwrap();
    assert_eq!(blocked(&linked, "agent.loading"), "codex");
}
