//! Suites in Markdown, plain text and TOML.

use super::{Read, two_skills};

const DOCUMENT: &str = "skills/merge/tests/trigger-tests.md";
const BOTH: [&str; 2] = ["merge +join the scans", "merge -fix my wifi"];

#[test]
fn markdown_as_people_lay_it_out() {
    for text in [
        "# Tests\n\n## Should trigger\n\n- \"join the scans\"\n\n## Should NOT trigger\n\n- \"fix my wifi\"\n",
        "## ✅ Should Trigger (1)\n1. join the scans\n## ❌ Shouldn't trigger\n1) fix my wifi\n",
        "**Should trigger:**\n- [ ] “join the scans” — a paraphrase\n\n**Should not trigger:**\n- [x] `fix my wifi` (unrelated)\n",
        "Positive cases\n---\n* join the\n  scans\n\nNegative cases\n---\n* fix my wifi\n  * has nothing to do with PDFs\n",
        "- Should trigger:\n  - \"join the scans\"\n- Should not trigger:\n  - \"fix my wifi\"\n",
        "## Prompts that should trigger the skill\n### Obvious\n- T1: \"join the scans\"\n### Notes\n- run these weekly\n## Near misses\n> \"fix my wifi\"\n",
        "Should trigger: \"join the scans\"\nShould NOT trigger: \"fix my wifi\"\n",
        "## Should trigger\n\n| # | Query | Why |\n|---|---|---|\n| 1 | \"join the scans\" | direct |\n\n## Should not trigger\n\n| # | Query | Skill |\n|---|---|---|\n| 1 | fix my wifi | split |\n",
        "| Prompt | Should trigger? |\n|---|---|\n| join the scans | ✅ Yes |\n| fix my wifi | **No** |\n",
        "| Should trigger | Should not trigger |\n|---|---|\n| join the scans | fix my wifi |\n",
        "### Test 1\n**Prompt:** \"join the scans\"\n**Expected:** should trigger\n\n### Test 2\n- Prompt:\n\n  > fix my wifi\n- Should trigger: no\n",
        "---\ntitle: Tests\n---\n- \"join the scans\" → should trigger\n- \"fix my wifi\" → no trigger\n",
        "## Should trigger\n```\n\"join the scans\"\n```\n## Should not trigger\n- The user asks about networks\n- fix my wifi\n",
        "## When it should trigger\n- any PDF job\n- \"join the scans\"\n## Should not trigger: other skills own these\n- fix my wifi\n",
        "## Should trigger\n```\n# direct\njoin the scans\n```\n## Should not trigger\n> fix my wifi\n",
        "## Should trigger\n```sh\nmake evals\n```\n- join the scans\n## Should not trigger - false positives\n- fix my wifi\n",
        "## Should trigger\n- join the scans\n## Should not trigger\n- fix my wifi\n\nRun each and check:\n\n- no error is shown\n",
        "## Should trigger\n**Expected:**\n- one file\n\n**Prompt:** join the scans\n## For other skills, should not trigger\n- fix my wifi\n",
        "| Prompt | Should trigger? |\n|---|---|\n| join the scans | Yes - direct |\n| fix my wifi | **No** — networks |\n",
        "## 应该触发\n- join the scans\n## 不应该触发的场景\n- fix my wifi\n",
        "# id\tphrase\texpected_reference\nT1\tjoin the scans\tscans\nT2\tfix my wifi\tnone\n",
    ] {
        println!("{text}");
        Read::file(DOCUMENT, text).gives(&BOTH);
        Read::file(DOCUMENT, format!("\u{feff}{}", text.replace('\n', "\r\n"))).gives(&BOTH);
    }
}

#[test]
fn a_prompt_keeps_its_own_quotes_and_marks_and_its_line() {
    let text = "## Should trigger\n- \"say \"hi\" in *bold*, then `merge`\"\n- don't lose 'page 2' of a_b_c.pdf\n";
    let cases =
        ["merge +say \"hi\" in *bold*, then `merge`", "merge +don't lose 'page 2' of a_b_c.pdf"];
    let read = Read::file(DOCUMENT, text).gives(&cases);
    assert_eq!(read.list("results")[1]["line"], 3);
}

#[test]
fn headings_and_arrows_name_skills() {
    let text = "## merge\n### Should trigger\n- a\n### Should not trigger\n- b → split\n## `split`: should trigger\n- c\n";
    let read =
        Read::file("tests/trigger-tests.md", text).gives(&["merge +a", "merge -b", "split +c"]);
    assert_eq!(read.list("results")[1]["route_to"], "split");
}

#[test]
fn a_heading_with_no_verdict_gives_none() {
    let text = "## Should trigger\n- \"a\"\n## Edge cases\n- \"b\"\n## Ambiguous\n- \"c\"\n## Others\n- \"d\"\n";
    let skipped = ["1 an edge case with no label", "1 marked ambiguous", "1 no label"];
    Read::file(DOCUMENT, text).gives_and_skips(&["merge +a"], &skipped);
}

#[test]
fn text_with_a_prompt_to_a_line_or_to_a_file() {
    let project = two_skills();
    project
        .write(
            "skills/merge/evals/should-trigger.txt",
            "# direct\njoin the scans\n\n\"staple them\"\n",
        )
        .write("evals/triggers/merge-negative.txt", "fix my wifi\nbake a cake\n")
        .write("tests/skill-triggering/prompts/split.txt", "I have a book.\r\n\r\nCut it up.\r\n");
    let cases = [
        "merge -fix my wifi",
        "merge -bake a cake",
        "merge +join the scans",
        "merge +staple them",
        "split +I have a book.\n\nCut it up.",
    ];
    Read::of(&project, &[]).gives(&cases);
    for text in [
        "# should trigger\njoin the scans\n\n# should not trigger\nfix my wifi\n",
        "[positive]\njoin the scans\n[negative]\nfix my wifi\n",
        "+ join the scans\n- fix my wifi\n",
        "YES: join the scans\nNO: fix my wifi\n",
        "yes|join the scans\nno|fix my wifi\n",
    ] {
        Read::file("skills/merge/evals/triggers.txt", text).gives(&BOTH);
    }
}

#[test]
fn a_skills_own_tests_need_no_word_of_triggers_in_their_names() {
    let lists = "## Should trigger\n- join the scans\n## Should not trigger\n- fix my wifi\n";
    Read::file("skills/merge/tests/README.md", lists).gives(&BOTH);
    let lists = "## Positive\n- join the scans\n## Negative\n- fix my wifi\n";
    Read::file("skills/merge/evals/prompts.md", lists).gives(&BOTH);
}

#[test]
fn quotes_under_a_doubtful_subheading_are_counted() {
    let text = "## Should trigger\n- \"a\"\n### Setup questions\n- \"b\"\n";
    Read::file(DOCUMENT, text).gives_and_skips(&["merge +a"], &["1 no label"]);
}

#[test]
fn a_file_for_each_case_has_its_label_in_the_frontmatter() {
    let project = two_skills();
    project
        .write("skills/merge/evals/cases/1.md", "---\nshould_trigger: true\n---\njoin the scans\n")
        .write(
            "skills/merge/evals/cases/2.md",
            "---\nquery: fix my wifi\nshould_trigger: no\n---\n# Why\n",
        )
        .write(
            "skills/merge/evals/cases/3.md",
            "---\nshould_trigger: true\n---\n# Story\nA user.\n",
        );
    let unread = "0 it looks like a suite, but is in an unknown layout";
    Read::of(&project, &[]).gives_and_skips(&BOTH, &[unread]);
}

#[test]
fn a_table_needs_no_header_where_its_columns_leave_no_doubt() {
    for (path, text) in [
        ("skills/merge/evals/triggers.tsv", "# a\tb\njoin the scans\ttrue\nfix my wifi\tfalse\n"),
        ("skills/merge/evals/cases.csv", "t1,trigger,join the scans\nt2,no_trigger,fix my wifi\n"),
        ("evals/routing.tsv", "merge\tyes\tjoin the scans\nmerge\tno\tfix my wifi\n"),
    ] {
        Read::file(path, text).gives(&BOTH);
    }
    Read::file("evals/routing.tsv", "join the scans\tmerge\ncut it up\tsplit\n")
        .gives(&["merge +join the scans", "split +cut it up"]);
    for text in ["join the scans\tmerge\tPASS\n", "join the scans\tmerge\tsplit\n"] {
        assert_eq!(Read::file("evals/routing.tsv", text).cases(), [""; 0]);
    }
}

#[test]
fn toml_is_read_like_json() {
    let text = "[[cases]]\nprompt = 'join the scans'\nshould_trigger = true\n[[cases]]\nprompt = 'fix my wifi'\nshould_trigger = false\n";
    Read::file("skills/merge/evals/triggers.toml", text).gives(&BOTH);
    Read::file("skills/merge/evals/triggers.toml", "a = [\n")
        .refuses(&["triggers.toml:", "invalid TOML"]);
}

#[test]
fn instructions_guides_and_saved_runs_are_no_suites() {
    let lists =
        "## Should trigger\n- \"set up a workspace\"\n## Should not trigger\n- \"write a poem\"\n";
    let project = two_skills();
    for path in [
        "README.md",
        "skills/merge/routing.md",
        "skills/merge/references/testing.md",
        "evals/results/merge.md",
    ] {
        project.write(path, lists);
    }
    project
        .write(
            "skills/merge/evals/README.md",
            "# Evals\n\n- Run `make evals` first\n\n```md\n## Should trigger\n- \"a b c\"\n```\n",
        )
        .write("skills/merge/evals/requirements.txt", "pytest\nrequests\n")
        .write(
            "skills/merge/evals/last-triggers.md",
            "| Prompt | Should trigger | Result |\n|-|-|-|\n| b | yes | PASS |\n",
        )
        .write(
            "skills/merge/tests/plan.md",
            "## Negative cases\n- \"empty input\"\n## Positive cases\n- \"two files\"\n",
        )
        .write("tests/skill-triggering/output/merge.txt", "Skill loaded.\n")
        .write("skills/merge/evals/triggers.yaml", "test_cases: [{prompt: a}]");
    Read::of(&project, &[]).gives(&["merge +a"]);
}
