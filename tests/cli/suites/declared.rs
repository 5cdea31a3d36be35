//! `[[suites]]` and `exclude`, which have the last word.

use serde_json::json;

use super::{Read, two_skills};
use crate::support::Project;

const QUERIES: &str = r#"[{"query": "a", "should_trigger": true}]"#;

fn with(path: &str, content: &str, keys: &str) -> Project {
    let project = two_skills();
    project
        .write(path, content)
        .write("skillcue.toml", format!("[[suites]]\npath = '{path}'\n{keys}"));
    project
}

#[test]
fn a_table_says_whose_a_file_is_and_how_to_read_it() {
    let keys = "skill = 'merge'\nprompt_key = 'Said'\nlabel_key = 'ok'";
    for (path, content) in [
        (
            "qa/a.json",
            r#"{"skill": "old", "rows": [{"said": "a", "ok": true, "prompt": "x"}, {"said": "b", "ok": false, "expected": true}]}"#,
        ),
        ("qa/results/a.csv", "said,ok,passed\na,yes,true\nb,no,true\n"),
        ("notes.md", "| Said | OK |\n|-|-|\n| a | yes |\n| b | no |\n"),
    ] {
        let project = with(path, content, keys);
        for args in [&[][..], &["skills/merge"], &["--suite", path]] {
            Read::of(&project, args).gives(&["merge +a", "merge -b"]);
        }
    }
    let nested = r#"[{"in": {"words": "a"}, "goes": "split"}]"#;
    Read::of(&with("a.json", nested, "prompt_key = 'in.words'\nlabel_key = 'goes'"), &[])
        .gives(&["split +a"]);
}

#[test]
fn a_label_is_for_the_cases_that_have_none() {
    let content = r#"[{"prompt": "a"}, {"prompt": "b", "should_trigger": true}]"#;
    Read::of(&with("a.json", content, "skill = 'split'\nlabel = 'no_trigger'"), &[])
        .gives(&["split -a", "split +b"]);
    Read::of(&with("asks.list", "a\nb\n", "skill = 'split'\nlabel = true"), &[])
        .gives(&["split +a", "split +b"]);
    Read::of(&with("a.txt", "a\n", "label = 'negative'"), &[]).gives(&["merge -a", "split -a"]);
}

#[test]
fn the_lines_that_a_skip_prints_cure_it() {
    for (path, content) in [
        ("evals/odd [1].json", QUERIES),
        ("skills/merge/evals/prompts.json", r#"[{"prompt": "a"}]"#),
        ("skills/merge/evals/prompts.json", r#"[{"prompt": "a", "wanted": "yes"}]"#),
        ("skills/merge/evals/set.json", r#"[{"says": "a b c", "wanted": true}]"#),
        ("skills/merge/tests/fixtures/set.json", QUERIES),
        ("evals/x.json", r#"{"skill": "merger", "should_trigger": ["a"]}"#),
    ] {
        let project = two_skills();
        let list =
            project.write(path, content).run(&["trigger", "--list", "-f", "json"]).exits(0).json();
        assert_eq!(
            (&list["cases"], &list["skipped"][0]["count"]),
            (&json!([]), &json!(1)),
            "{path}"
        );
        let table = list["skipped"][0]["settings"].as_str().unwrap().replace("NAME", "merge");
        let read = Read::of(project.write("skillcue.toml", table), &[]);
        assert_eq!(
            (read.column("skill"), read.skipped()),
            (vec!["merge"], vec![]),
            "{path}: {}",
            read.run
        );
    }
}

#[test]
fn a_mistake_in_a_table_is_named() {
    Read::of(&with("a.json", QUERIES, "skill = 'merg'"), &[])
        .refuses(&["skillcue.toml:3:", "did you mean `merge`?"]);
    Read::of(&with("a.json", QUERIES, "label = 'triger'"), &[])
        .refuses(&["skillcue.toml:3:", "did you mean `trigger`?"]);
    Read::of(&with("a.json", QUERIES, "promt_key = 'q'"), &[])
        .refuses(&["did you mean `prompt_key`?"]);
    let project = two_skills();
    project
        .write("evals/merge.json", QUERIES)
        .write("skillcue.toml", "[[suites]]\npath = '../gone.json'");
    project.write("../gone.json", QUERIES);
    Read::of(&project, &[]).gives(&["merge +a"]).says("`../gone.json` matches no file");
    project
        .write("skillcue.toml", "exclude = ['a[']")
        .run(&["check"])
        .exits(2)
        .says("skillcue.toml");
}

#[test]
fn exclude_leaves_suites_and_skills_out_of_every_command() {
    let project = two_skills();
    project
        .write("evals/merge.json", QUERIES)
        .write("evals/split.json", "{broken")
        .write("vendor/fax/SKILL.md", "no frontmatter")
        .skill("draft", "Merge PDF files.")
        .write("skillcue.toml", "exclude = ['vendor/**', 'skills/draft', '**/split.json']");
    for args in [&[][..], &["skills/merge"]] {
        assert_eq!(Read::of(&project, args).gives(&["merge +a"]).report["roster_size"], 2);
    }
    for command in [&["check"][..], &["test"], &["listing"], &["which", "merge PDF files"]] {
        let run = project.run(&[command, &["-f", "json"]].concat()).exits(0);
        assert!(!run.stdout.contains("draft") && !run.stdout.contains("fax"), "{run}");
    }
    // A path that is asked for by name is still read.
    project.run(&["check", "vendor"]).exits(1).says("vendor/fax/SKILL.md");
}
