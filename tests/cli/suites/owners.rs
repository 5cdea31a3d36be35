//! Whose suite is it, and which suites does a path bring in?

use super::{Read, two_skills};
use crate::support::Project;

const QUERIES: &str = r#"[{"query": "a", "should_trigger": true}]"#;

fn for_skill(name: &str, prompt: &str) -> String {
    format!(r#"{{"skill": "{name}", "should_trigger": ["{prompt}"]}}"#)
}

#[test]
fn content_counts_first_then_the_name_then_the_folders() {
    Read::file("skills/merge/evals/merge.json", for_skill("split", "a")).gives(&["split +a"]);
    Read::file("evals/merge/split.json", QUERIES).gives(&["split +a"]);
    for path in [
        "skills/split/evals/deep/down/x.json",
        "evals/trigger-split.json",
        "evals/split_trigger_evals.json",
        "evals/splitTriggers.json",
        "evals/split_eval_ko (1).json",
        "misc/evals/split/triggering.json",
        "split-workspace/eval_set.json",
    ] {
        Read::file(path, QUERIES).gives(&["split +a"]);
    }
    Read::file("evals/x.yaml", "metadata: {skill: split}\npositive: [a]").gives(&["split +a"]);
    for header in ["config: {skill: split}", "target: split", r"skill_path: skills\split"] {
        Read::file("evals/x.yaml", format!("{header}\npositive: [a]")).gives(&["split +a"]);
    }
    Read::file(
        "evals/x.jsonl",
        "{\"skill\": \"split\"}\n{\"query\": \"a\", \"should_trigger\": true}",
    )
    .gives(&["split +a"]);
    for name in ["Split", "$split", "pdf:split", "skills/split/SKILL.md", "../skills/split"] {
        Read::file("evals/x.json", for_skill(name, "a")).gives(&["split +a"]);
    }
}

#[test]
fn a_skill_with_an_everyday_name_takes_no_suite_of_another() {
    let project = two_skills();
    project.skill("triggers", "t").skill("evals", "e").skill("test", "t");
    project
        .write("skills/merge/evals/triggers.json", QUERIES)
        .write("evals/triggers/test.json", QUERIES);
    project.write("evals/evals/trigger_eval.json", for_skill("evals", "b"));
    Read::of(&project, &[]).gives(&["evals +b", "merge +a", "test +a"]);
}

#[test]
fn an_owner_that_is_unclear_is_not_guessed() {
    Read::file("evals/triggers.json", QUERIES)
        .refuses(&["it could belong to several skills", "evals/triggers.json"]);

    let project = Project::new();
    project
        .skill("merge", "m")
        .write("evals/triggers.json", QUERIES)
        .write("evals/ghost.json", QUERIES);
    let read = Read::of(&project, &[]);
    assert_eq!(read.cases(), ["merge +a"]);
    assert!(read.skipped()[0].starts_with("1 it could belong to several skills"));
}

#[test]
fn among_namesakes_the_nearest_is_meant() {
    let project = Project::new();
    for plugin in ["one", "two"] {
        project.write(
            &format!("{plugin}/skills/review/SKILL.md"),
            format!("---\ndescription: Review {plugin}\n---\n"),
        );
    }
    project
        .write("one/evals/review.json", QUERIES)
        .write("evals/a.json", for_skill("two:review", "b"))
        .write("evals/b.json", for_skill("review", "c"));
    let skipped = "1 it could belong to several skills: `review` could be `one:review` or `two:review`; write the one that is meant";
    Read::of(&project, &[]).gives_and_skips(&["one:review +a", "two:review +b"], &[skipped]);
}

#[test]
fn a_skills_own_suite_outlives_a_renaming() {
    Read::file("skills/merge/evals/x.json", for_skill("old-name", "a"))
        .gives(&["merge +a"])
        .says("no skill is named `old-name`");
}

#[test]
fn a_pooled_file_is_not_taken_to_be_about_the_only_skill_present() {
    let project = Project::new();
    project.skill("merge", "m").write(
        "evals/triggers.yaml",
        "cases:\n- {prompt: a, expect: merge}\n- {prompt: b, expect: gone}",
    );
    Read::of(&project, &[]).gives_and_skips(&["merge +a"], &["1 unknown skill `gone`"]);
}

#[test]
fn one_skill_brings_in_its_suites_from_the_whole_repository_and_no_others() {
    let project = two_skills();
    project
        .write("evals/merge.json", QUERIES)
        .write("evals/split.json", "{broken")
        .write("evals/triggers.json", QUERIES)
        .write(
            "evals/all.yaml",
            "skills:\n  merge: {negative: [b]}\n  split: {positive: [c]}\n  gone: {positive: [d]}",
        )
        .write("skills/split/evals/triggers.yaml", "test_cases: [{prompt: e, expected: maybe}]")
        .write("far/skills/other/SKILL.md", "---\ndescription: o\n---\n")
        .write("far/skills/other/evals/triggers.json", QUERIES);
    let absolute = project.path("skills/merge");
    for args in [
        &["skills/merge"][..],
        &["skills/merge/SKILL.md", "--isolated"],
        &[absolute.to_str().unwrap()],
    ] {
        Read::of(&project, args).gives(&["merge -b", "merge +a"]);
    }
}

#[test]
fn suites_of_rivals_fixtures_and_unreadable_skills_are_passed_over() {
    let project = two_skills();
    project
        .write("skills/merge/evals/x.json", QUERIES)
        .write("skills/merge/tests/sample/SKILL.md", "---\ndescription: s\n---\n")
        .write("skills/merge/tests/sample/evals/triggers.json", "{broken")
        .write("skills/merge/tests/sample/evals/x.json", for_skill("merge", "b"))
        .write("skills/split/evals/triggers.json", "{broken")
        .write("skills/split/evals/x.yaml", "ambiguous: [c]\nshould_trigger: [d]");
    Read::of(&project, &["--skill", "merge"]).gives(&["merge +a"]);

    project
        .write("skills/merge/inner/SKILL.md", [0xff, 0x00, 0xc3])
        .write("skills/merge/inner/evals/x.json", QUERIES.replace("\"a\"", "\"e\""));
    assert_eq!(Read::of(&project, &["--skill", "merge"]).cases(), ["merge +a"]);
}

#[test]
fn copies_of_a_suite_count_once() {
    let project = two_skills();
    let skill = project.read("skills/merge/SKILL.md");
    let suite = "should_trigger: [a]\nambiguous: [b]";
    project
        .write("skills/merge/evals/x.yaml", suite)
        .write(".claude/skills/merge/SKILL.md", &skill)
        .write(".claude/skills/merge/evals/x.yaml", suite)
        .write(".codex/skills/merge/SKILL.md", &skill)
        .write(".codex/skills/merge/evals/x.yaml", "should_trigger: [a, c]");
    Read::of(&project, &[]).gives_and_skips(&["merge +a", "merge +c"], &["1 marked ambiguous"]);
}

#[test]
fn a_given_suite_replaces_the_search() {
    let project = two_skills();
    project
        .write("skills/merge/evals/x.json", for_skill("merge", "found"))
        .write("mine.txt", QUERIES)
        .write("mine.yaml", "skill: split\ntest_cases: [{prompt: b}]")
        .write("package.json", "{}");
    Read::of(&project, &["skills/merge", "--suite", "mine.txt"]).gives(&["merge +a"]);
    Read::of(&project, &["--suite", "mine.yaml"]).gives(&["split +b"]);
    Read::of(&project, &["skills/merge", "--suite", "mine.yaml"]).refuses(&["not under test"]);
    Read::of(&project, &["--suite", "package.json"]).refuses(&["package.json: holds no cases"]);
    Read::of(&project, &["--suite", "missing.yaml"]).refuses(&["missing.yaml: cannot be read"]);
}

#[test]
fn a_task_belongs_to_the_skill_that_its_eval_names() {
    let project = two_skills();
    project.write("evals/nightly/eval.yaml", "skill: split\ntasks: ['tasks/*.yaml']").write(
        "evals/nightly/tasks/one.yaml",
        "inputs: {prompt: a}\nexpected: {should_trigger: true}",
    );
    Read::of(&project, &[]).gives(&["split +a"]);
}

#[test]
fn a_plugin_named_like_a_folder_of_output_keeps_its_suites() {
    let project = Project::new();
    project
        .write("plugins/reports/skills/chart/SKILL.md", "---\ndescription: c\n---\n")
        .write("plugins/reports/evals/chart.json", QUERIES);
    Read::of(&project, &[]).gives(&["chart +a"]);
}

#[test]
fn a_namesake_elsewhere_in_the_repository_keeps_its_own_suite() {
    let project = two_skills();
    project
        .write("skills/merge/evals/x.json", for_skill("merge", "ours"))
        .write("other/merge/SKILL.md", "---\nname: merge\ndescription: Merge branches.\n---\n")
        .write("other/merge/evals/x.json", for_skill("merge", "theirs"));
    Read::of(&project, &["skills/merge"]).gives(&["merge +ours"]);
}
