//! `--dry-run` with `--output`.

use super::repository;
use crate::support::FAKE_AGENT;

const TEST: &[&str] = &["test", "-r", "claude", "--agent-bin", FAKE_AGENT];
const TRIGGER: &[&str] = &["trigger", "--agent-bin", FAKE_AGENT];
const OPTIMIZE: &[&str] = &["optimize", "skills/taxes", "-r", "offline", "--candidate", "Tax."];

#[test]
fn a_dry_run_writes_a_new_file_or_replaces_a_dry_run_but_never_a_report() {
    let plans = &["json", "txt"][..];
    let all = &["json", "txt", "html", "md", "xml", "sarif"][..];
    for (command, extensions) in [(TEST, all), (TRIGGER, plans), (OPTIMIZE, plans)] {
        let project = repository();
        for file in extensions.iter().map(|extension| format!("out.{extension}")) {
            let dry_run = || project.run(&[command, &["--dry-run", "-o", &file]].concat()).exits(0);
            dry_run();
            let marked = format!("   {}", project.read(&file));
            project.write(&file, &marked);
            dry_run();
            assert!(!project.read(&file).starts_with("   "), "{command:?} {file}");

            project.run(&["test", "-o", &file]).exits(0);
            let report = project.read(&file);
            let run = dry_run().says("a dry run replaces only an earlier dry run");
            assert_eq!(project.read(&file), report, "{command:?} {file}");
            assert_ne!(run.stdout, "");
        }
    }
}

#[test]
fn a_dry_run_that_was_merged_with_results_is_a_report() {
    let project = repository();
    project.run(&[TEST, &["--dry-run", "-o", "plan.json"]].concat()).exits(0);
    project.run(&["trigger", "-r", "offline", "-o", "run.json"]).exits(0);
    project.run(&["report", "plan.json", "run.json", "-o", "all.json"]).exits(0);
    project.run(&[TEST, &["--dry-run", "-o", "all.json"]].concat()).says("was not written");
}

#[test]
fn a_plan_is_printed_where_it_has_no_form_in_the_files_format() {
    let project = repository();
    let run = project.run(&[TRIGGER, &["--dry-run", "-o", "out.html"]].concat()).exits(0);
    assert!(run.says("a plan has no html form").stdout.ends_with("nothing was spent\n"));
    assert!(!project.path("out.html").exists());
}
