//! The output that the pages show is what the program prints.

use std::path::Path;
use std::process::Command;

use super::pages;
use super::session::Session;
use crate::support::{Project, ROOT, Run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_skillcue");
const TUTORIAL: &str = "docs/tutorial.md";

/// The agent is the real Claude Code. The scripted model picks a skill by the descriptions that the
/// agent lists, and follows the skill's rules only where the agent has sent them.
#[cfg(target_os = "linux")]
#[test]
fn the_tutorial_can_be_followed() {
    let mut shell = Command::new(Path::new(ROOT).join("scripts/tutorial-shell"));
    let session = Session::of(TUTORIAL, &["sh", "console"]);
    let typed = session.assert_shown(&Project::new(), shell.arg(PROGRAM));

    // The prose tells this story, so it must still hold when the output is rewritten.
    let steps = |command| typed.iter().filter(move |step| step.script.starts_with(command));
    for command in ["skillcue test", "skillcue trigger"] {
        let succeeded: Vec<_> = steps(command).map(|step| step.succeeded).collect();
        assert_eq!(succeeded, [false, true], "{command} fails, and passes after the fix");
    }
    assert!(steps("skillcue show").any(|step| step.output.contains("Skill: expense-report")));
    assert!(steps("skillcue eval").any(|step| step.output.contains("helps")));
}

/// Each page starts beside a copy of `examples` and of the skills in `tests/fixtures/samples`.
#[test]
fn the_other_pages_show_what_is_printed() {
    let others = pages().into_iter().filter(|page| page != TUTORIAL);
    let sessions = others.map(|page| Session::of(&page, &["console"]));
    let sessions: Vec<_> = sessions.filter(|session| !session.is_empty()).collect();
    assert!(!sessions.is_empty());
    for session in sessions {
        let project = Project::new();
        let mut copy = Command::new("cp");
        copy.current_dir(ROOT).args(["-R", "examples", "tests/fixtures/samples/."]);
        Run::of(copy.arg(project.path(""))).exits(0);

        // Nothing else is on `PATH`, so no sample can start an agent.
        let bin = project.tmp();
        std::os::unix::fs::symlink(PROGRAM, bin.join("skillcue")).unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.current_dir(project.path("")).env_clear();
        session.assert_shown(&project, shell.env("PATH", bin).env("HOME", project.home()));
    }
}
