//! `--watch`.

use std::fs::{self, File};
use std::process::{Child, Command};

use super::{TAXES, repository};
use crate::support::{FAKE_AGENT, Project, wait_until};

/// A watch whose output goes to a log outside the repository.
struct Watch<'a>(&'a Project, Child);

impl<'a> Watch<'a> {
    fn start(project: &'a Project) -> Self {
        let log = File::create(project.home().join("log")).unwrap();
        let mut command = project.command(&["test", "--watch"]);
        Self(project, command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    /// Waits for a finished run whose report has `text`.
    #[track_caller]
    fn reports(&self, text: &str) {
        wait_until(text, || {
            let log = fs::read_to_string(self.0.home().join("log")).unwrap();
            log.rsplit("watching for changes").nth(1).is_some_and(|last| last.contains(text))
        });
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.1.kill();
        let _ = self.1.wait();
    }
}

#[test]
fn each_save_starts_a_run_and_a_bad_one_does_not_end_the_watch() {
    let project = repository();
    let mut watch = Watch::start(&project);
    watch.reports("Passed: no failures in 3 skills");
    project.write("skills/taxes/SKILL.md", "no frontmatter");
    watch.reports("Failed");
    project.write("skillcue.toml", "nonsense = 1");
    watch.reports("nonsense");
    project.write("skillcue.toml", "").skill("taxes", TAXES);
    watch.reports("Passed: no failures in 3 skills");
    project.skill("tickets", "File support tickets. Use when a customer reports a fault.");
    watch.reports("Passed: no failures in 4 skills");
    // The new folder is watched too.
    project.write("skills/tickets/SKILL.md", "no frontmatter");
    watch.reports("Failed");

    Command::new("kill").args(["-INT", &watch.1.id().to_string()]).status().unwrap();
    assert_eq!(watch.1.wait().unwrap().code(), Some(1));
}

#[test]
fn it_never_runs_a_paid_runtime() {
    let project = repository();
    let args = ["test", "--watch", "-r", "offline,claude", "--agent-bin", FAKE_AGENT, "--yes"];
    project.run(&args).exits(2).says("--watch never runs `claude`");
}
