//! `--changed REF`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{MERGE, repository, suite};
use crate::support::{Project, Run};

pub fn git(project: &Project, args: &[&str]) {
    let mut command = Command::new("git");
    command.current_dir(project.path("")).env("HOME", project.home());
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    Run::of(command.args(args)).exits(0);
}

pub fn commit(project: &Project) {
    git(project, &["add", "-A"]);
    git(project, &["commit", "-qm", "change"]);
}

pub fn committed() -> Project {
    let project = repository();
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    project
}

fn changed(project: &Project, since: &str) -> Value {
    project.run(&["test", "--changed", since, "-f", "json"]).json()
}

#[test]
fn with_no_change_nothing_is_tested_and_old_faults_do_not_count() {
    let project = committed();
    project.write("skills/old/SKILL.md", "no frontmatter");
    project.write("skills/taxes/evals/triggers.json", "[{");
    commit(&project);
    project.run(&["test", "--changed", "HEAD"]).exits(0).says("no skill changed");
    project.run(&["test", "--changed", "HEAD~1"]).exits(2).says("skills/old/SKILL.md");
}

#[test]
fn a_new_description_brings_its_rivals_and_a_new_body_does_not() {
    let project = committed();
    let file = "skills/pdf-split/SKILL.md";
    project.write(file, project.read(file) + "More of the body.\n");
    let changes = &changed(&project, "main")["changed"];
    assert_eq!((&changes["skills"], &changes["rivals"]), (&json!(["pdf-split"]), &json!({})));

    project.skill("pdf-split", &format!("{MERGE} Also splits."));
    let report = changed(&project, "main");
    assert_eq!(report["changed"]["rivals"]["pdf-merge"], "pdf-split");
    assert_eq!(report["trigger"]["roster_size"], 3);
    assert_eq!(report["trigger"]["skill_name"], "pdf-merge");
}

#[test]
fn new_files_and_suites_count_before_they_are_committed() {
    let project = committed();
    suite(&project, "pdf-split", "extract page 3 of this PDF", "bake bread");
    assert_eq!(changed(&project, "main")["changed"]["skills"], json!(["pdf-split"]));
}

#[test]
fn a_removed_skill_brings_its_rivals() {
    let project = committed();
    fs::remove_dir_all(project.path("skills/pdf-split")).unwrap();
    let changes = &changed(&project, "main")["changed"];
    assert_eq!(changes["removed"], json!(["pdf-split"]));
    assert_eq!(changes["rivals"]["pdf-merge"], "pdf-split");
}

#[test]
fn later_work_on_the_other_branch_is_left_out() {
    let project = committed();
    git(&project, &["branch", "topic"]);
    project.write("skills/taxes/notes.md", "on main");
    commit(&project);
    git(&project, &["checkout", "-q", "topic"]);
    project.write("skills/pdf-merge/notes.md", "on the branch");
    commit(&project);
    assert_eq!(changed(&project, "main")["changed"]["skills"], json!(["pdf-merge"]));
}

#[test]
fn a_bad_ref_is_refused() {
    let project = committed();
    for name in ["mian", "main..HEAD", "--output=x"] {
        let run = project.run(&["test", &format!("--changed={name}")]);
        run.exits(2).says("is not a branch, tag or commit");
    }
}

#[test]
fn programs_named_by_the_repository_do_not_run() {
    let project = committed();
    project.script(".git/spy", "#!/bin/sh\ntouch \"$HOME/ran\"\ncat\n");
    project.write(".gitattributes", "* filter=spy\n");
    for key in ["core.fsmonitor", "filter.spy.clean"] {
        git(&project, &["config", key, ".git/spy"]);
    }
    project.skill("pdf-merge", &MERGE.replace("Merge", "Unite"));
    assert_eq!(changed(&project, "main")["changed"]["skills"], json!(["pdf-merge"]));
    assert!(!project.home().join("ran").exists());
}
