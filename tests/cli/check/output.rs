use serde_json::{Value, json};

use super::{ledger, ledger_with};
use crate::support::Project;

fn faulty() -> Project {
    ledger_with(
        "name: books\ndescription: Reconcile invoice payments, post to #general",
        "See [forms](forms.md), then\trun `rm -rf données`.\u{200b}",
    )
}

#[test]
fn console() {
    insta::assert_snapshot!(faulty().run(&["check"]));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(faulty().run(&["check", "-f", "markdown"]));
}

#[test]
fn what_repeats_is_folded_and_the_rare_fault_stays_on_top() {
    let project = Project::new();
    for number in 0..12 {
        project.skill(&format!("S{number}"), &format!("topic{number}"));
    }
    project.write("skills/z/SKILL.md", "---\nname: z\n---\n");
    insta::assert_snapshot!(project.run(&["check"]));
    for flag in ["--verbose", "--rule=frontmatter.name"] {
        assert_eq!(project.run(&["check", flag]).stdout.matches("has capital letters").count(), 12);
    }
}

#[test]
fn a_long_line_is_clipped_around_the_fault() {
    let (english, chinese) = ("Reconciles invoices. ".repeat(9), "核对发票".repeat(30));
    let project = ledger_with(
        &format!("name: ledger\ndescription: {english}Use when: asked. {english}"),
        &format!("{chinese} [a](a.md) {chinese}\n\nSee [b](references/{}.md).", "b".repeat(120)),
    );
    insta::assert_snapshot!(project.run(&["check"]));
}

#[test]
fn after_three_findings_of_a_rule_the_rest_are_brief() {
    let links = |count| (0..count).map(|n| format!("[a]({n}.md)\n")).collect::<String>();
    let project = ledger(&links(5));
    insta::assert_snapshot!(project.run(&["check"]));
    ledger(&links(30)).run(&["check"]).says("`3.md` is broken (and 26 more in this file)");
}

#[test]
fn files_are_written_beside_the_console_report() {
    let project = faulty();
    project
        .run(&["check", "--json-output", "out/r.json", "--markdown-output", "out/r.md"])
        .exits(1)
        .says("Checked 1 skill");
    let report: Value = serde_json::from_str(&project.read("out/r.json")).unwrap();
    assert_eq!(
        (&report["kind"], &report["summary"]["hard_failures"]),
        (&json!("check"), &json!(3))
    );
    assert!(project.read("out/r.md").contains("| books | fail | 3 |"));
}

#[test]
fn sarif_ties_each_result_to_its_rule_and_place() {
    let project = faulty();
    std::fs::rename(project.path("ledger"), project.path("my ledger")).unwrap();
    let root = project.path("").canonicalize().unwrap();
    let log = project.run(&["check", root.to_str().unwrap(), "-f", "sarif"]).exits(1).json();
    let run = &log["runs"][0];
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
    }
    let first = &run["results"][0];
    assert_eq!((&first["ruleId"], &first["level"]), (&json!("frontmatter.cut"), &json!("error")));
    let place = json!({"artifactLocation": {"uri": "my%20ledger/SKILL.md"}, "region": {"startLine": 3, "startColumn": 50}});
    assert_eq!(first["locations"][0]["physicalLocation"], place);
}

#[cfg(unix)]
#[test]
fn users_text_stays_text_in_every_format() {
    let project = Project::new();
    project.write(
        "a,b:\n::error::c/SKILL.md",
        "---\nname: \"<b>|%0A\\n::error::\\e[2J\"\ndescription: \u{1b}[2J\n---\n",
    );
    for format in ["console", "markdown", "sarif", "github", "json"] {
        let out = project.run(&["check", "--verbose", "-f", format]).exits(1).stdout;
        assert!(!out.contains('\u{1b}') && !out.contains("\n::error::"), "{out}");
        assert!(format != "markdown" || !out.contains("<b>"), "{out}");
    }
    let out = project.run(&["check", "-f", "github", "--rule", "frontmatter.name"]).stdout;
    let start = "::error file=a%2Cb%3A%0A%3A%3Aerror%3A%3Ac/SKILL.md,line=2,col=7,title=frontmatter.name::the name `<b>|%250A%0A";
    assert!(out.starts_with(start) && out.lines().count() == 1, "{out}");
}

#[test]
fn a_rule_explains_itself() {
    let project = Project::new();
    project.run(&["check", "--explain", "frontmatter.bom"]).exits(0).says("Codex, and pi");
    project
        .run(&["check", "--explain", "frontmater.bom"])
        .exits(2)
        .says("did you mean `frontmatter.bom`?");
}

#[test]
fn the_rule_reference_is_current() {
    let generated =
        Project::new().run(&["check", "--explain", "all", "-f", "markdown"]).exits(0).stdout;
    let is_current = generated.lines().eq(include_str!("../../../docs/rules.md").lines());
    assert!(is_current, "run: cargo run -- check --explain all -o docs/rules.md");
}
