use crate::support::Project;

const BROKEN: &str = "\u{feff}\r\n---\r\nname:   a # kept\r\ndescription: Post to #general\r\n---\r\nBody \t\r\nno end";
const MENDED: &str =
    "---\r\nname:   a # kept\r\ndescription: \"Post to #general\"\r\n---\r\nBody \t\r\nno end";

#[test]
fn a_fix_changes_no_other_byte_and_then_nothing() {
    let project = Project::new();
    project.write("a/SKILL.md", BROKEN).write(".claude/skills/a/SKILL.md", BROKEN);
    project.run(&["check", "--fix"]).exits(0).says("fixed a/SKILL.md");
    assert_eq!(project.read("a/SKILL.md"), MENDED);
    assert_eq!(project.read(".claude/skills/a/SKILL.md"), MENDED);
    assert_eq!(project.run(&["check", "--fix"]).exits(0).stderr, "");
    assert_eq!(project.run(&["check", "--diff"]).exits(0).stdout, "");
}

#[test]
fn a_diff_writes_nothing() {
    let project = Project::new();
    project.write("a/SKILL.md", BROKEN);
    for args in [&["check", "--diff"][..], &["check", "--fix", "--diff"]] {
        project
            .run(args)
            .exits(1)
            .says("+description: \"Post to #general\"\r\n")
            .says("-\u{feff}\r\n");
    }
    assert_eq!(project.read("a/SKILL.md"), BROKEN);
}

#[test]
fn rivals_and_rules_that_are_off_are_left_alone() {
    let project = Project::new();
    project.write("a/SKILL.md", BROKEN).write("b/SKILL.md", BROKEN.replace("a # kept", "b"));
    project.write("skillcue.toml", "[check.rules]\nfrontmatter.bom = \"off\"");
    project.run(&["check", "a", "--fix"]).exits(0);
    assert_eq!(project.read("a/SKILL.md"), format!("\u{feff}{MENDED}"));
    assert!(project.read("b/SKILL.md").contains("description: Post"));
}

#[test]
fn hundreds_of_values_are_all_quoted_in_one_run() {
    let project = Project::new();
    let values: String = (0..100).map(|number| format!("k{number}: a: b\n")).collect();
    project.write("a/SKILL.md", format!("---\nname: a\ndescription: Adds.\n{values}---\n"));
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(project.read("a/SKILL.md").matches(": \"a: b\"\n").count(), 100);
}
