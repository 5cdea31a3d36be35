//! Where prompts come from, and how many each mode takes.

use super::{TABLE, column, example, report, skill_with_cases, with_routes};

#[test]
fn quick_takes_routed_skills_and_full_takes_everyone() {
    let project = example();
    let (quick, full) = (report(&project, &[]), report(&project, &["--full"]));
    let routed = ["expense-claim", "invoice-draft", "meeting-minutes", "travel-plan"];
    assert_eq!(column(&quick["results"], "skill"), routed.map(|name| [name; 2]).concat());
    assert_eq!(column(&quick["results"], "kind")[2..], ["normal", "boundary"].repeat(3));
    assert_eq!(column(&full["skills"], "name").len(), 6);
    assert_eq!(full["summary"]["derived"], 13);
    assert_eq!(full["summary"]["total"], 13 + 3 + 4);
    assert!(!project.path(".qe").exists() && !project.path(".skillcue").exists());
}

#[test]
fn cases_beyond_the_modes_number_are_counted_and_can_be_asked_for() {
    let project = with_routes(r#""invoice": "bills""#);
    skill_with_cases(&project, "bills", &["invoice 1", "invoice 2", "hello", "!bye"]);
    project.run(&["routes"]).exits(0).says("Not run: 2 suite cases");
    assert_eq!(column(&report(&project, &[])["results"], "prompt"), ["invoice 1", "bye"]);
    project.run(&["routes", "--prompts", "4"]).exits(1);
    project.run(&["routes", "bills"]).exits(1);
}

#[test]
fn derived_prompts_come_from_the_skill_and_never_from_the_table() {
    let project = with_routes(r#""zebra/quagga": "scans""#);
    project.write(
        "skills/scans/SKILL.md",
        "---\nname: scans\ndescription: Joins scanned pages. Use when the user says 'staple these'. \
         Not for photos.\nkeywords: [collate, loop]\nmetadata:\n  triggers: merge scans\n---\n\
         ## Examples\nUser: put these in one file\n## When not to use\n- \"crop this\"\n",
    );
    let results = report(&project, &["--full"])["results"].clone();
    let expected =
        ["put these in one file", "merge scans", "staple these", "join scanned pages", "collate"];
    assert_eq!(column(&results, "prompt"), expected);
    assert_eq!(
        column(&results, "source"),
        ["example", "trigger", "description", "description", "keyword"]
    );
    assert_eq!(results[0]["line"], 9);
    project.write(TABLE, r#"{"routes": {}}"#);
    assert_eq!(column(&report(&project, &["--full"])["results"], "prompt"), expected);
}

#[test]
fn a_skill_has_few_prompts_rather_than_scraps_or_padding() {
    let project = with_routes(r#""handoff": "handoff""#);
    project.skill(
        "handoff",
        "Session keeper. When invoked manually, it is thorough. Supports many modes. \
         Use when opening, reading, or writing a handoff.",
    );
    assert_eq!(column(&report(&project, &["--full"])["results"], "prompt"), ["write a handoff"]);
}

#[test]
fn the_boundary_prompt_is_the_one_nearest_to_the_most_similar_skill() {
    let project = with_routes(r#""merge": "merger""#);
    project.skill("merger", "Use for 'join files', 'staple scans' or 'reorder pdf pages'.");
    project.skill("splitter", "Cuts pdf pages apart.").skill("baker", "Bakes bread.");
    let boundary = &report(&project, &[])["results"][1];
    assert_eq!([&boundary["prompt"], &boundary["rival"]], ["reorder pdf pages", "splitter"]);
}

#[test]
fn only_skills_and_agents_under_the_root_count() {
    let project = with_routes(r#""audit": "auditor", "fold": "folder-name""#);
    project.write("skills/group/folder-name/SKILL.md", "---\nname: other-name\n---\n");
    project.write("agents/auditor.md", "---\ndescription: Runs an audit.\n---\n");
    project
        .write("agents/references/notes.md", "# Notes\n")
        .write("vendor/x/SKILL.md", "---\nname: x\n---\n");
    let full = report(&project, &["--full"]);
    assert_eq!(column(&full["skills"], "name"), ["other-name", "auditor"]);
    assert_eq!(column(&full["coverage"], "category"), ["agents", "group"]);
    assert_eq!(full["findings"], serde_json::json!([]));
}

#[cfg(unix)]
#[test]
fn a_skill_that_is_linked_into_the_skills_folder_counts() {
    let project = with_routes(r#""baker": "baker", "bills": "bills""#);
    project
        .skill("bills", "Pays bills.")
        .write("packages/baker/SKILL.md", "---\nname: baker\n---\n");
    std::os::unix::fs::symlink("../packages/baker", project.path("skills/baker")).unwrap();
    assert_eq!(column(&report(&project, &[])["skills"], "name"), ["baker", "bills"]);
    project.run(&["routes", "skills/baker/"]).exits(0).says("| skills/baker/SKILL.md |");
}
