//! Where a skill lies in a project.

use serde_json::json;

use super::{NONE, agreed, fates, findings, lay, link, listing, manifest, named};
use crate::support::Project;

/// Skills in several agents' folders, in a package, behind links and in a source folder.
fn scattered() -> Project {
    let project = Project::new();
    lay(&project, ".claude/skills/claude .claude/skills/group/grouped .agents/skills/shared");
    lay(
        &project,
        ".codex/skills/codex .gemini/skills/gemini .opencode/skills/opencode .pi/skills/pi",
    );
    lay(
        &project,
        ".agents/skills/shared/assets/starter .agents/skills/shared/node_modules/lib/dependency",
    );
    lay(&project, ".agents/skills/1/2/3/4/5/6/deep packages/books/.claude/skills/package");
    lay(&project, "packages/books/.agents/skills/other-package skills/source skills/linked");
    link(&project, ".claude/skills/linked", "../../skills/linked");
    link(&project, ".agents/skills/linked", "../../skills/linked");
    link(&project, ".claude/skills/dead", "../../skills/gone");
    project.write(".claude/skills/flat.md", "---\nname: flat\ndescription: Lies flat.\n---\nGo.\n");
    project.write(".claude/skills/README.md", "# Our skills\n");
    project
}

fn agrees_on_where_skills_lie(agent: &str) {
    insta::assert_snapshot!(agent, fates(&agreed(&scattered(), agent, &[])).join("\n"));
}

#[test]
fn claude_agrees_on_where_skills_lie() {
    agrees_on_where_skills_lie("claude");
}

#[test]
fn codex_agrees_on_where_skills_lie() {
    agrees_on_where_skills_lie("codex");
}

#[test]
fn gemini_agrees_on_where_skills_lie() {
    agrees_on_where_skills_lie("gemini");
}

#[test]
fn opencode_agrees_on_where_skills_lie() {
    agrees_on_where_skills_lie("opencode");
}

#[test]
fn pi_agrees_on_where_skills_lie() {
    agrees_on_where_skills_lie("pi");
}

#[test]
fn check_names_what_an_agent_passes_over_or_finds_besides() {
    let project = scattered();
    assert_eq!(
        findings(&project, &["--rule", "layout"]),
        [
            "failure layout.flat_file .claude/skills/flat.md:1",
            "warning layout.extra_skill .agents/skills/shared/assets/starter/SKILL.md:1",
            "warning layout.extra_skill .agents/skills/shared/node_modules/lib/dependency/SKILL.md:1",
            "warning layout.folder .agents/skills/1/2/3/4/5/6/deep/SKILL.md:1",
            "warning layout.link .claude/skills/dead:1",
        ]
    );
    assert_eq!(findings(&project, &["--skill", "source"]), NONE);
    project
        .run(&["check", "--agent", "claude", "--skill", "shared"])
        .exits(0)
        .says("Claude Code does not read .agents/skills");
    assert_eq!(
        findings(&project, &["--agent", "claude", "--skill", "linked", "--skill", "package"]),
        NONE
    );
}

#[test]
fn a_linked_skills_folder_counts_whichever_path_is_given() {
    let project = Project::new();
    lay(&project, ".agents/skills/ledger");
    link(&project, ".claude/skills", "../.agents/skills");
    for path in [".", ".agents/skills", ".agents/skills/ledger", ".claude/skills"] {
        assert_eq!(findings(&project, &[path, "--agent", "claude,codex"]), NONE, "{path}");
    }
    assert_eq!(fates(&agreed(&project, "claude", &[])), [".agents/skills/ledger: ledger"]);
}

#[test]
fn a_link_that_was_checked_out_as_text_is_called_one() {
    let project = Project::new();
    lay(&project, "skills/ledger");
    project.write(".claude/skills/ledger/SKILL.md", "../../../skills/ledger/SKILL.md");
    project.write(".agents/skills", "../skills");
    assert_eq!(
        findings(&project, &[]),
        [
            "failure layout.link .claude/skills/ledger/SKILL.md:1",
            "warning layout.link .agents/skills:1"
        ]
    );
    project.run(&["check"]).says("core.symlinks");
    let fates = fates(&agreed(&project, "claude", &[]));
    assert_eq!(fates, [".claude/skills/ledger: ledger link_as_text", "skills/ledger: name_taken"]);
}

#[test]
fn a_flat_file_is_named_even_when_there_is_no_other_skill() {
    let project = Project::new();
    project.write(".claude/skills/ledger.md", "---\ndescription: Keeps books.\n---\nGo.\n");
    project.run(&["check"]).exits(1).says("move it to .claude/skills/ledger/SKILL.md");
    project.run(&["listing"]).exits(2).says("move it to .claude/skills/ledger/SKILL.md");
    project.run(&["check", "--profile", "pi"]).exits(2);
}

#[test]
fn claude_agrees_on_the_projects_settings_and_commands() {
    let project = Project::new();
    lay(
        &project,
        ".claude/skills/off .claude/skills/bare .claude/skills/back .claude/skills/people",
    );
    lay(&project, ".claude/commands/back.md .claude/commands/git/push.md");
    let overrides = json!({"off": "off", "bare": "name-only", "back": "off", "people": "user-invocable-only", "loop": "off", "run": "name-only"});
    project.write(".claude/settings.json", json!({"skillOverrides": overrides}).to_string());
    let local = json!({"skillOverrides": {"back": "on"}, "skillListingBudgetFraction": 0.02});
    project.write(".claude/settings.local.json", local.to_string());
    let listed = agreed(&project, "claude", &[]);
    assert_eq!(
        fates(&listed),
        [
            ".claude/skills/back: back",
            ".claude/skills/bare: bare set_to_name_only",
            ".claude/skills/off: turned_off",
            ".claude/skills/people: turned_off",
        ]
    );
    assert_eq!(
        (&listed["budget"], &listed["others"][0]["name"]),
        (&json!(60_000), &json!("git:push"))
    );
    assert_eq!(findings(&project, &["--agent", "claude"]), NONE);

    let short = json!({"skillListingMaxDescChars": 12, "disableBundledSkills": true});
    project.write(".claude/settings.local.json", short.to_string());
    project.write(".claude/settings.json", r#"{"skillOverrides": {"off": "off", "bare": "no"}}"#);
    assert_eq!(agreed(&project, "claude", &[])["skills"][2]["description"], "Use for cla…");
    project.run(&["listing"]).says("Claude Code ignores .claude/settings.json");
}

#[test]
fn codex_agrees_on_products_copies_and_a_manifest_above_its_folder() {
    let project = Project::new();
    lay(&project, ".agents/skills/kiln .agents/skills/loom .agents/skills/tide skills/source");
    for (name, products) in
        [("kiln", "[chatgpt]"), ("loom", "[CODEX, atlas]"), ("tide", "[unknown]")]
    {
        project.write(
            &format!(".agents/skills/{name}/agents/openai.yaml"),
            format!("policy:\n  products: {products}\n"),
        );
    }
    project.write(".codex/skills/tide/SKILL.md", project.read(".agents/skills/tide/SKILL.md"));
    manifest(&project, ".", "garden", json!({}));
    let listed = agreed(&project, "codex", &[]);
    assert_eq!(
        fates(&listed),
        [
            ".agents/skills/kiln: other_products",
            ".agents/skills/loom: garden:loom",
            ".agents/skills/tide: garden:tide",
            "skills/source: source",
        ]
    );
    assert_eq!(listed["others"][0]["path"], ".codex/skills/tide/SKILL.md");
}

#[test]
fn a_built_ins_name_warns_only_where_the_skill_replaces_it() {
    let project = Project::new();
    lay(&project, ".claude/skills/code-review .claude/skills/help skills/debug tools/skills/init");
    named(&project, ".claude/skills/ours", "ours", "");
    manifest(&project, "tools", "tools", json!({}));
    let warned = ["code-review", "help"]
        .map(|name| format!("warning roster.builtin_name .claude/skills/{name}/SKILL.md:2"));
    assert_eq!(findings(&project, &[]), warned);
    assert_eq!(findings(&project, &["--agent", "claude"]), warned);
    project.run(&["check", "--agent", "claude"]).says("note[roster.builtin_name]");
    assert_eq!(listing(&project, &[])["builtins"].as_array().unwrap().len(), 12);
}

#[test]
fn a_packed_skill_warns_unless_it_lies_beside_its_source() {
    let project = Project::new();
    lay(&project, ".claude/skills/tide");
    project.write(".claude/skills/tide-v1.2.skill", "PK");
    project.write(".claude/skills/tide.skill", "PK").write(".claude/skills/kiln.skill", "PK");
    assert_eq!(findings(&project, &[]), ["warning layout.flat_file .claude/skills/kiln.skill:1"]);
    project.run(&["check"]).exits(0).says("unzip it");
}
