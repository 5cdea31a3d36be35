//! `<!-- skillcue: ignore RULE -->`.

use super::{NONE, check, faults, findings, ledger, ledger_and, ledger_with, texts};

const IGNORE: &str = "<!-- skillcue: ignore references.exist -->";

#[test]
fn a_comment_silences_one_place() {
    for text in [
        format!("{IGNORE}\nSee [a](a.md).\nSee [b](b.md)."),
        format!("{IGNORE}\r\n\r\nSee [b](b.md).\r\n\r\nSee [b](b.md)."),
        format!("See [a](a.md). {IGNORE}\nSee [b](b.md)."),
        "<!--skillcue: ignore body.size, references -- made by CI-->\nSee [a](a.md).\nSee [b](b.md).".into(),
    ] {
        let report = check(&ledger(&text), &[]);
        assert_eq!(texts(&report, "failures", "evidence"), ["b.md"], "{text}");
        assert_eq!(report["summary"]["silenced"], 1);
        assert!(findings(&report, "failures")[0]["line"].as_u64() > report["silenced"][0]["line"].as_u64());
    }
    for text in [
        format!("`{IGNORE}`\nSee [b](b.md)."),
        "<!-- skillcue: ignore body -->\nSee [b](b.md).".into(),
    ] {
        assert_eq!(faults(&ledger(&text), &[]), ["references.exist"], "{text}");
    }
}

#[test]
fn a_block_a_script_and_the_frontmatter_can_be_silenced() {
    let project =
        ledger("<!-- skillcue: ignore safety -->\n```sh\nls\ngit clean -fd\ngit push -f\n```");
    project.write("ledger/scripts/a.sh", "# skillcue: ignore safety\nrm -rf data\n");
    let run = project.run(&["check"]).exits(0).says("The repository silences 3 findings");
    assert!(!run.stdout.contains("git clean"), "{}", run.stdout);
    project.run(&["check", "--verbose"]).says("`git clean -fd` deletes untracked files");

    let project = ledger_and("# skillcue: ignore frontmatter.value\nargument-hint: [month]", "");
    assert_eq!(faults(&project, &[]), NONE);
    project.run(&["check", "--diff"]).exits(0);

    let project = ledger_with("name: Ledger\ndescription: Adds up.", "");
    let text = project
        .read("ledger/SKILL.md")
        .replace("---\n##", "---\n<!-- skillcue: ignore frontmatter.name -->\n##");
    assert_eq!(faults(project.write("ledger/SKILL.md", text), &[]), NONE);
}

#[test]
fn a_misspelt_rule_is_reported() {
    let project = ledger("<!-- skillcue: ignore refrences.exist -->\nSee [a](a.md).");
    project.run(&["check"]).exits(1).says("did you mean `references.exist`?");
}

#[test]
fn a_comment_that_never_ends_on_a_huge_line_is_read() {
    let project = ledger(&format!("<!-- skillcue: ignore body.size {}", "é ".repeat(3000)));
    assert_eq!(faults(&project, &[]), NONE);
}
