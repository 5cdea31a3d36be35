//! Finding and reading the table, and its faults.

use super::{TABLE, column, example, report, skill_with_cases, with_routes};
use crate::support::Project;

#[test]
fn a_malformed_table_names_the_place_and_the_cause() {
    for (text, said) in [
        ("", "is empty"),
        ("{\"routes\": {\n\"a\": \"b\",\n}}", "intent-routes.json:3:1: invalid JSON"),
        ("// note\n{\"routes\": {}}", "strict JSON"),
        ("[]", "has no `routes`"),
        (r#"{"routes": ["a"]}"#, "`routes` is not an object"),
        ("{\"routes\": {\n\"a\": 7}}", "json:2:6: the route `a` names no skill"),
        (r#"{"routes": {"a": {"agent": "b"}}}"#, "names no skill"),
        (&"[".repeat(100_000), "limit of 64"),
    ] {
        Project::new().skill("b", "B.").write(TABLE, text).run(&["routes"]).exits(2).says(said);
    }
}

#[test]
fn the_table_is_found_anywhere_under_the_root_unless_there_are_two() {
    let project = Project::new();
    let args = ["routes", "--root", "app", "--prompt", "pdf"];
    project.run(&args).exits(2).says("app: is not a folder");
    project.write("app/README.md", "").run(&args).exits(2).says("found no route table");
    project.write("app/a/intent-routes.json", r#"{"routes": {"pdf": "first"}}"#);
    project.run(&args).exits(0).says("first");
    project.write("app/b/intent-routes.json", r#"{"routes": {"pdf": "second"}}"#);
    project.run(&args).exits(2).says("several route tables");
    for table in ["app/b/intent-routes.json", "b/intent-routes.json"] {
        project.run(&[&args[..], &["--table", table]].concat()).exits(0).says("second");
    }
    project.run(&["routes", "--table", "gone.json"]).exits(2).says("gone.json: cannot be read");
}

#[test]
fn each_kind_of_fault_is_found_with_its_line() {
    let project = with_routes(
        r#"
        "scan": "scaner",
        "merge": "scanner",
        "merge": "scanner",
        "Merge": "scanner",
        "crop/": "scanner",
        "photo-to-pdf": "scanner",
        "staple": "stapler"
        "#,
    );
    project
        .skill("scanner", "Scans.")
        .skill("lonely", "Waits.")
        .write("agents/deep/stapler.md", "Staples.");
    project.write("skills/coding-experts/go/SKILL.md", "---\nname: go\n---\n");
    let findings = &report(&project, &[])["findings"];
    let found = findings.as_array().unwrap().iter();
    let found: Vec<_> =
        found.map(|f| (f["kind"].as_str().unwrap(), f["line"].as_u64().unwrap())).collect();
    let expected = [
        ("unknown-target", 2),
        ("duplicate-key", 4),
        ("duplicate-key", 5),
        ("empty-part", 6),
        ("common-word", 7),
        ("no-route", 1),
    ];
    assert_eq!(found, expected);
    assert_eq!(column(findings, "help")[0], "did you mean `scanner`?");
    assert_eq!(column(findings, "skill")[5], "lonely");
    let with_hook = report(&project, &["--scorer", "hook"]);
    assert!(!column(&with_hook["findings"], "kind").contains(&"common-word"), "hook ignores `to`");
}

#[test]
fn warnings_fail_only_a_strict_run() {
    let project = with_routes(r#""invoice": "bills""#);
    skill_with_cases(&project, "bills", &["an invoice"]);
    project.run(&["routes", "--strict"]).exits(0);
    project.run(&["routes", "--threshold", "9"]).exits(0).says("WEAK");
    project.run(&["routes", "--threshold", "9", "--strict"]).exits(1);
    project.skill("lonely", "Waits.").run(&["routes"]).exits(0);
    project.run(&["routes", "--strict"]).exits(1);
}

#[test]
fn nothing_to_test_and_unknown_names_are_refused() {
    let project = with_routes("");
    project.run(&["routes"]).exits(2).says("found no skill or agent");
    project.skill("bills", "Bills.").run(&["routes"]).exits(2).says("no skill has a route");
    example().run(&["routes", "travel-plna"]).exits(2).says("did you mean `travel-plan`?");
}

#[test]
fn an_unreadable_skill_is_reported_and_the_rest_still_run() {
    let project = example();
    project.write("skills/broken/SKILL.md", b"\xff\x00\xfe\x00\x00");
    let run = project.run(&["routes", "-f", "json"]).exits(2).says("skills/broken/SKILL.md");
    assert_eq!(run.json()["summary"]["total"], 8);
    let batch = ["routes", "--root", "./../repo", "--batch", "skills/*"];
    project.run(&batch).exits(2).says("skills/broken/SKILL.md").says("| skills/travel-plan/");
}
