//! The files that come with a skill.

use super::{NONE, check, faults, ids, ledger, plugin, texts};

#[cfg(unix)]
#[test]
fn a_script_that_is_run_directly_needs_its_run_bit() {
    use std::os::unix::fs::PermissionsExt;

    for (text, is_direct) in [
        ("```sh\n${CLAUDE_SKILL_DIR}/scripts/a.sh book.csv\n```", true),
        ("See `scripts/a.sh`. Then run `./scripts/a.sh`.", true),
        ("```sh\nbash scripts/a.sh\ncp x \\\n  scripts/a.sh\n```", false),
        ("```\nscripts/a.sh   # adds up\n```", false),
    ] {
        let project = ledger(text);
        project.write("ledger/scripts/a.sh", "#!/bin/sh\n");
        assert_eq!(faults(&project, &[]), ["scripts.run_bit"][..usize::from(is_direct)], "{text}");
        let executable = std::fs::Permissions::from_mode(0o755);
        std::fs::set_permissions(project.path("ledger/scripts/a.sh"), executable).unwrap();
        assert_eq!(faults(&project, &[]), NONE);
    }
}

#[cfg(unix)]
#[test]
fn windows_line_endings_in_a_shell_script_warn_and_are_mended() {
    let project = ledger("Run `python3 scripts/b.py`.");
    project.write("ledger/scripts/a.sh", "set -e\r\nls\r\n");
    project.write("ledger/scripts/b.py", "#!/usr/bin/env python3\r\nprint(1)\r\n");
    project.write("outside.sh", "ls\r\n");
    assert_eq!(texts(&check(&project, &[]), "warnings", "file"), ["ledger/scripts/a.sh"]);

    std::os::unix::fs::symlink("../../outside.sh", project.path("ledger/scripts/c.sh")).unwrap();
    project.run(&["check", "--fix"]).exits(0).says("fixed ledger/scripts/a.sh");
    assert_eq!(project.read("ledger/scripts/a.sh"), "set -e\nls\n");
    assert_eq!(project.read("outside.sh"), "ls\r\n");
}

#[test]
fn a_path_that_only_one_file_fits_is_mended() {
    let text = "See [references/forms.md](references/forms.md#top), `scripts/sum.py` and \
                `references/rates.md`. Then read [the audit](../../audit/SKILL.md).";
    let project = ledger(text);
    for file in ["references/Forms.md", "scripts/lib/sum.py", "assets/rates.md", "docs/rates.md"] {
        project.write(&format!("ledger/{file}"), "");
    }
    project.write("audit/SKILL.md", "---\nname: audit\ndescription: Audits.\n---\n");
    project.run(&["check"]).exits(1).says("is in the wrong case").says("--fix repairs 3 findings");
    project.run(&["check", "--fix"]).exits(1).says("did you mean `assets/rates.md`?");
    let mended =
        text.replace("forms", "Forms").replace("scripts/", "scripts/lib/").replace("../../", "../");
    assert!(
        project.read("ledger/SKILL.md").contains(&mended),
        "{}",
        project.read("ledger/SKILL.md")
    );
    project.run(&["check", "--diff"]).exits(0);
}

#[test]
fn a_broken_link_inside_a_reference_warns() {
    let project = ledger("Read [rounding](references/rounding.md).");
    let links = "Follow [the list](../lists/close.md) and [rates](rates.md).\r\n\
                 [Up](../SKILL.md), [self](references/rounding.md), `[code](a.md)`.\r\n\
                 ## Example\r\n[ADR 1](0001-use-csv.md)\r\n";
    project
        .write("ledger/references/rounding.md", links)
        .write("ledger/assets/rates.md", "[a](b.md)");
    let report = check(&project, &[]);
    assert_eq!(ids(&report, "warnings"), ["references.nested"; 2]);
    assert_eq!(texts(&report, "warnings", "evidence"), ["../lists/close.md", "rates.md"]);
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(
        project.read("ledger/references/rounding.md"),
        links.replace("(rates", "(../assets/rates")
    );
}

#[test]
fn a_plugins_path_must_not_start_from_its_repository() {
    let project = plugin(
        "Read `references/columns.md`, then run:\n\n```sh\nsh skills/ledger/scripts/own.sh\n\
         sh ${CLAUDE_PLUGIN_ROOT}/skills/ledger/scripts/own.sh\n```",
    );
    project.write("references/columns.md", "").write("skills/ledger/scripts/own.sh", "");
    let expected = [
        "write `${CLAUDE_PLUGIN_ROOT}/references/columns.md`",
        "write `${CLAUDE_SKILL_DIR}/scripts/own.sh`",
    ];
    assert_eq!(texts(&check(&project, &[]), "warnings", "recommendation"), expected);
    std::fs::remove_dir_all(project.path(".claude-plugin")).unwrap();
    assert_eq!(faults(&project, &[]), NONE);
}

#[test]
fn a_bare_name_in_the_wrong_case_warns_and_is_mended() {
    let project =
        ledger("To fill a form, read FORMS.md. `FORMS.md` has the fields. See CLAUDE.md.");
    project.write("ledger/forms.md", "").write("ledger/claude.md", "");
    assert_eq!(texts(&check(&project, &[]), "warnings", "evidence"), ["FORMS.md"; 2]);
    project.run(&["check", "--fix"]).exits(0);
    let mended = project.read("ledger/SKILL.md");
    assert!(
        mended.contains("read forms.md. `forms.md` has the fields. See CLAUDE.md."),
        "{mended}"
    );

    let project = ledger("Read design.md, and then open DESIGN.md in the project.");
    assert_eq!(faults(project.write("ledger/design.md", ""), &[]), NONE);
}

#[test]
fn a_doubtful_path_is_not_mended_to_a_template() {
    let project = ledger("```sh\n./scripts/deploy.sh\n```");
    project.write("ledger/templates/deploy.sh", "");
    project.run(&["check"]).says("did you mean `templates/deploy.sh`?");
    project.run(&["check", "--diff"]).exits(0);
}

#[test]
fn a_reference_with_lone_carriage_returns_has_lines() {
    let project = ledger("Read [rounding](references/rounding.md).");
    project.write("ledger/references/rounding.md", "```\r[a](a.md)\r```\r\rSee [b](b.md).\r");
    let report = check(&project, &[]);
    assert_eq!(texts(&report, "warnings", "evidence"), ["b.md"]);
    assert_eq!(report["skills"][0]["warnings"][0]["line"], 5);
}
