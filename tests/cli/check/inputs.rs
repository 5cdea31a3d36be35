//! Paths, bad input and settings.

use serde_json::json;

use super::{check, ids, ledger};
use crate::support::Project;

#[test]
fn bad_input_is_a_finding_and_the_rest_is_checked() {
    let project = ledger("");
    project
        .write("binary/SKILL.md", b"\x89PNG\0\xff\xfe\xfd")
        .write("huge/SKILL.md", "x".repeat(3 << 20));
    project
        .write("lower/skill.md", "---\nname: lower\ndescription: x\n---\n")
        .write("docs/skill.md", "# On skills");
    let report = check(&project, &[".", "nowhere"]);
    assert_eq!(ids(&report, "failures"), ["skill_path.read", "skill_path.read", "skill_path.name"]);
    assert_eq!(report["other_findings"][0]["check"], "skill_path.exists");
    assert_eq!(
        (&report["summary"]["evaluated"], &report["summary"]["passed"]),
        (&json!(4), &json!(1))
    );
    project.run(&["check", "huge", "--isolated"]).exits(1).says("limit of 2 MiB");
}

#[test]
fn nothing_to_check_is_bad_usage() {
    let project = Project::new();
    project.run(&["check"]).exits(2).says("found no skill");
    project.run(&["check", "nowhere"]).exits(2).says("nowhere");
    project.write("docs/skill.md", "# On skills").run(&["check"]).exits(2).says("found no skill");
}

#[test]
fn another_encoding_is_read_and_reported() {
    let project = ledger("");
    let units = [0xfeff]
        .into_iter()
        .chain(project.read("ledger/SKILL.md").encode_utf16().collect::<Vec<_>>());
    project.write("ledger/SKILL.md", units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let report = check(&project, &[]);
    assert_eq!(
        (ids(&report, "failures"), ids(&report, "warnings")),
        (vec!["skill_path.read"], vec![])
    );
}

#[test]
fn a_path_may_start_with_an_at_sign_or_a_tilde() {
    let project = ledger("");
    for path in ["@ledger/SKILL.md", "@~/../repo/ledger"] {
        assert_eq!(check(&project, &[path])["scope"]["mode"], "single");
    }
}

#[test]
fn installed_skills_are_found_as_pi_finds_them() {
    let project = Project::new();
    let skill = |name: &str| format!("---\nname: {name}\ndescription: About {name}.\n---\n");
    for (file, name) in [
        ("../home/.pi/agent/skills/user/SKILL.md", "user"),
        ("../home/.pi/agent/skills/lone.md", "lone"),
        ("../home/.pi/agent/more/off/SKILL.md", "off"),
        ("../home/.pi/agent/kit/skills/packed/SKILL.md", "packed"),
        (".agents/skills/local/SKILL.md", "local"),
        ("skills/uninstalled/SKILL.md", "uninstalled"),
    ] {
        project.write(file, skill(name));
    }
    let settings =
        json!({"skills": ["more", "!o*", "-user", "+user"], "packages": ["kit", "npm:gone@1"]});
    project.write("../home/.pi/agent/settings.json", settings.to_string());
    let found = |flag| {
        let report = check(&project, &[flag]);
        let skills = report["skills"].as_array().unwrap().iter();
        let shown = skills.map(|s| {
            format!("{} {} {}", s["name"], s["provenance"], s["enabled"]).replace('"', "")
        });
        shown.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        found("--installed"),
        "local project true, lone user true, off settings false, packed package true, user user true"
    );
    assert!(!found("--enabled-only").contains("off"));
    assert_eq!(found("--no-settings"), "local project true, lone user true, user user true");
    project.run(&["check", "--installed"]).says("`npm:gone@1` was not found");
}

#[test]
fn settings_grade_rules_by_family_and_by_path() {
    let project = Project::new();
    project.skill("Own", "Mine.").skill("Vendored", "Theirs.");
    project.write(
        "skillcue.toml",
        r#"[check.rules]
           body = "off"
           description = "off"
           "body.section.safety" = "fail"
           tests.missing = "note"
           [[check.overrides]]
           paths = ["skills/Vend*"]
           rules = { "*" = "off", "frontmatter.name" = "warn" }"#,
    );
    let report = check(&project, &[]);
    assert_eq!(ids(&report, "failures"), ["frontmatter.name", "body.section.safety"]);
    assert_eq!(
        (ids(&report, "warnings"), ids(&report, "notes")),
        (vec!["frontmatter.name"], vec!["tests.missing"])
    );
}

#[test]
fn a_mistake_in_the_settings_names_its_place_and_the_nearest_word() {
    let project = ledger("");
    for (text, help) in [
        ("[check.rules]\n\"references.exists\" = \"off\"", "`references.exist`"),
        ("[check.rules]\nbody = \"of\"", "`off`"),
        ("[check]\nagents = [\"codx\"]", "`codex`"),
    ] {
        project
            .write("skillcue.toml", text)
            .run(&["check"])
            .exits(2)
            .says("skillcue.toml:2:")
            .says(help);
    }
}
