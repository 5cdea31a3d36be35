//! What the commands that edit leave of a file.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::*;

const SKILL: &str = "skills/pdf/SKILL.md";
const BROKEN: &str =
    "---\nname: pdf\ndescription: Use when: joining scans  # keep short\n---\nBody.\n";
const GENERATE: [&str; 3] = ["generate", "skills/pdf", "--scaffold"];

fn set_mode(project: &Project, file: &str, mode: u32) {
    fs::set_permissions(project.path(file), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_read_only_file_is_refused() {
    let project = clone_with(&["join scans"]);
    project.write(SKILL, BROKEN);
    let [force, append] = ["--force", "--append"].map(|flag| [&GENERATE[..], &[flag]].concat());
    for (file, args) in [(SKILL, vec!["check", "--fix"]), (SUITE, force), (SUITE, append)] {
        let before = project.read(file);
        set_mode(&project, file, 0o444);
        project.run(&args).exits(2).says(&format!("{file}: is read-only"));
        assert_eq!(project.read(file), before);
    }
}

#[test]
fn a_fix_keeps_hard_links_and_mode_and_leaves_a_comment_a_comment() {
    let project = clone_with(&[]);
    project.write(SKILL, BROKEN);
    set_mode(&project, SKILL, 0o640);
    fs::hard_link(project.path(SKILL), project.path("twin.txt")).unwrap();
    project.run(&["check", "--fix"]).exits(0);
    assert!(
        project
            .read("twin.txt")
            .contains("description: \"Use when: joining scans\"  # keep short\n")
    );
    assert_eq!(project.path(SKILL).metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(project.path("skills/pdf")).unwrap().count(), 2);
}

#[test]
fn a_suite_that_is_replaced_keeps_its_encoding_and_line_ends() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = clone_with(&[]);
    project.write(SUITE, utf16("\u{feff}test_cases: []\r\n"));
    project.run(&[&GENERATE[..], &["--force"]].concat()).exits(0);
    let (bytes, line) = (fs::read(project.path(SUITE)).unwrap(), utf16("test_cases:\r\n"));
    assert!(bytes.starts_with(&[0xff, 0xfe]) && bytes.windows(line.len()).any(|part| part == line));
}

#[test]
fn a_second_scaffold_adds_nothing() {
    let project = clone_with(&[]);
    fs::remove_file(project.path(SUITE)).unwrap();
    let things = [
        "receipt",
        "passport photo",
        "whiteboard",
        "old letter",
        "menu",
        "street sign",
        "map",
        "ticket",
    ];
    let verbs = [
        "read my",
        "what does this say:",
        "type up the",
        "transcribe a",
        "decipher that",
        "copy words off one",
        "list towns on our",
        "when is the",
    ];
    let cases: Value = verbs
        .iter()
        .zip(things)
        .map(|(verb, thing)| json!({"prompt": format!("{verb} {thing}"), "expected": "trigger"}))
        .collect();
    project
        .skill("ocr", "Reads text in scans.")
        .write("skills/ocr/evals/triggers.yaml", json!({"test_cases": cases}).to_string());
    let append = [&GENERATE[..], &["--append", "--count", "6"]].concat();
    project.run(&append).exits(0);
    let first = project.read(SUITE);
    assert!((1..things.len()).contains(&first.matches("route_to: ").count()), "{first}");
    project.run(&append).exits(0);
    assert_eq!(project.read(SUITE), first);
}
