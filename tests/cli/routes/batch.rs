//! `--batch` and its cache.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{TABLE, column, example, report, skill_with_cases, with_routes};
use crate::support::Project;

const TRAVEL: &str = "skills/travel-plan/SKILL.md";

fn cache_use(project: &Project, flags: &[&str]) -> String {
    let report = report(project, &[&["--batch", "skills/travel-*"], flags].concat());
    column(&report["rows"], "cache").concat()
}

fn only_entry(project: &Project) -> PathBuf {
    let mut entries = fs::read_dir(project.path(".qe/mtest-cache")).unwrap();
    let entry = entries.next().unwrap().unwrap().path();
    assert!(entries.next().is_none());
    entry
}

#[test]
fn rows_are_sorted_and_written_out_as_printed() {
    let project = example();
    let run = project.run(&["routes", "--batch", "./skills/*/", "--out", "out/rows.md"]).exits(1);
    assert_eq!(project.read("out/rows.md"), run.stdout);
    insta::with_settings!({filters => vec![(r"\d{4}-\S+Z", "TIME")]}, {
        insta::assert_snapshot!(run);
    });
    let again = project.run(&["routes", "--batch", "skills"]).exits(1);
    assert_eq!(again.stdout, run.stdout.replace("MISS ", "HIT "));
}

#[test]
fn an_entry_has_the_hash_and_fields_of_the_original() {
    let project = with_routes(r#""demo": "demo""#);
    project.write("skills/a_b/demo/SKILL.md", "---\r\nname: demo  \r\n---\r\nBody\t\r\n\r\n");
    project
        .run(&["routes", "--batch", "skills/*"])
        .says("| skills/a_b/demo/SKILL.md | sha256:8f0d41fb |");
    let hash = "8f0d41fbe7486f5c82df9aa724023430d1df0c49b0fedbfd2ad4fbb171888522";
    let text = project.read(&format!(".qe/mtest-cache/{hash}.json"));
    let start = format!(
        "{{\n  \"skill_path\": \"skills/a_b/demo/SKILL.md\",\n  \"content_hash\": \"sha256:{hash}\",\n  \
         \"verdict\": \"WEAK\",\n  \"accuracy\": 1.0,\n  \"timestamp\": \""
    );
    assert!(text.starts_with(&start) && text.ends_with("}\n"), "{text}");
}

#[test]
fn line_ends_and_unrelated_edits_are_a_hit() {
    let project = example();
    assert_eq!(cache_use(&project, &[]), "MISS");
    let (skill, table) = (project.read(TRAVEL), project.read(TABLE));
    for end in ["\r\n", "\r", " \t\n"] {
        project.write(TRAVEL, skill.replace('\n', end)).write(TABLE, table.replace('\n', end));
        assert_eq!(cache_use(&project, &[]), "HIT", "{end:?}");
    }
    assert_eq!(cache_use(project.skill("baker", "Bakes bread."), &[]), "HIT");
}

#[test]
fn whatever_the_result_depends_on_is_a_miss() {
    let project = example();
    let flags: [&[&str]; 4] =
        [&["--threshold", "3"], &["--scorer", "hook"], &["--prompts", "1"], &[]];
    for flags in flags {
        assert_eq!([0; 2].map(|_| cache_use(&project, flags)), ["MISS", "HIT"], "{flags:?}");
    }
    project.write(TABLE, project.read(TABLE).replace("payslip", "wages"));
    assert_eq!(cache_use(&project, &[]), "MISS");
    for label in [true, false] {
        let suite = json!([{"query": "a hotel", "should_trigger": label}]);
        project.write("skills/travel-plan/evals/triggers.json", suite.to_string());
        assert_eq!(cache_use(&project, &[]), "MISS");
    }
}

#[test]
fn foreign_and_corrupt_entries_are_misses_and_get_replaced() {
    let project = example();
    cache_use(&project, &[]);
    let file = only_entry(&project);
    let good: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let with = |field: &str, value| {
        let mut entry = good.clone();
        entry[field] = value;
        entry.to_string()
    };
    let mut original = good.clone();
    original
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["fingerprint", "format_version"].contains(&&**key));
    for text in [
        "{".into(),
        original.to_string(),
        with("verdict", json!("GREAT")),
        with("accuracy", json!(7)),
        with("timestamp", json!("| x")),
        with("content_hash", json!("sha256:0")),
        with("format_version", json!(2)),
    ] {
        fs::write(&file, &text).unwrap();
        assert_eq!([0; 2].map(|_| cache_use(&project, &[])), ["MISS", "HIT"], "{text}");
    }
    fs::write(&file, with("timestamp", json!("2020-01-02T03:04:05Z"))).unwrap();
    project.run(&["routes", "--batch", TRAVEL]).says("HIT | 2020-01-02T03:04:05Z");
    let named = project.run(&["routes", "travel-plan"]).says("BYPASS");
    assert!(!named.stdout.contains("2020") && fs::read_to_string(&file).unwrap().contains("2020"));
}

#[test]
fn a_row_has_the_worst_verdict_and_the_share_that_pass() {
    let project = with_routes(r#""invoice/tax": "bills", "spreadsheet": "other""#);
    skill_with_cases(&project, "bills", &["an invoice", "tax", "a spreadsheet"]);
    project.run(&["routes", "--batch", "skills/*"]).exits(1).says("| MISROUTE | 0.667 | MISS |");
}

#[test]
fn one_derived_prompt_that_goes_nowhere_does_not_make_a_skill_unreachable() {
    let project = with_routes(r#""invoice": "bills""#);
    project.skill("bills", "Use for 'an invoice' or 'what is owed'.").skill("lonely", "Waits.");
    let rows = &report(&project, &["--batch", "skills"])["rows"];
    assert_eq!(column(rows, "verdict"), ["WEAK", "UNREACHABLE"]);
    let fields = [&rows[0]["accuracy"], &rows[0]["registered"], &rows[1]["registered"]];
    assert_eq!(fields, [&json!(0.5), &json!(true), &json!(false)]);
}

#[test]
fn a_glob_may_match_skills_outside_the_skills_folder() {
    let project = example();
    project.write(".claude/skills/travel-plan/SKILL.md", project.read(TRAVEL));
    project.write("extra/baker/SKILL.md", "---\nname: baker\n---\n");
    let rows = &report(&project, &["--batch", "{.claude,extra}"])["rows"];
    assert_eq!(
        column(rows, "skill"),
        [".claude/skills/travel-plan/SKILL.md", "extra/baker/SKILL.md"]
    );
    assert_eq!(column(rows, "verdict")[1], "UNREACHABLE");
}

#[test]
fn a_glob_must_match_and_stay_under_the_root() {
    let project = example();
    for (glob, said) in [
        ("skills/zz*", "matches no skill"),
        ("../*", "leaves the root"),
        ("skills/../../x", "leaves the root"),
        ("/skills/*", "leaves the root"),
        ("skills/[", "is not valid"),
        ("", "is empty"),
    ] {
        project.run(&["routes", "--batch", glob]).exits(2).says(said);
    }
    assert!(!project.path(".qe").exists());
}

#[cfg(unix)]
#[test]
fn links_lead_neither_the_glob_nor_the_cache_out_of_the_root() {
    use std::os::unix::fs::symlink;

    let project = example();
    project.write("../home/away/x/SKILL.md", "---\nname: x\n---\n");
    symlink(project.home().join("away"), project.path("away")).unwrap();
    project.run(&["routes", "--batch", "away/*"]).exits(2).says("leaves the root");

    symlink(project.home(), project.path(".qe")).unwrap();
    project.run(&["routes", "--batch", TRAVEL]).says("MISS").says("the cache was not updated");
    assert!(!project.home().join("mtest-cache").exists());
}

#[test]
fn out_asks_for_a_mode_that_has_rows() {
    let run = example().run(&["routes", "--out", "rows.md"]).exits(2).says("--batch");
    assert!(!run.to_string().contains("--full"), "{run}");
}
