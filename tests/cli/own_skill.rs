//! skills/skillcue, which teaches an agent to use this program.

use crate::project::changed::{commit, git};
use crate::support::Project;

const SKILL: &str = include_str!("../../skills/skillcue/SKILL.md");
const SUITE: &str = include_str!("../../skills/skillcue/evals/triggers.yaml");

fn installed() -> Project {
    let project = Project::new();
    project.write("skills/skillcue/SKILL.md", SKILL);
    project.write("skills/skillcue/evals/triggers.yaml", SUITE);
    project
}

#[test]
fn it_passes_a_strict_test() {
    let report = installed().run(&["test", "--strict", "-f", "json"]).exits(0).json();
    assert_eq!(report["check"]["summary"]["passed"], 1);
    assert_eq!(report["trigger"]["tests_run"], SUITE.matches("prompt:").count());
}

/// It is run on a copy of itself, and on a fake agent.
#[cfg(unix)]
#[test]
fn every_command_that_it_teaches_runs_and_spends_nothing() {
    let project = installed();
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    let taught: Vec<_> =
        SKILL.lines().filter_map(|line| line.trim().strip_prefix("skillcue ")).collect();
    let is_prose = |line: &&str| line.ends_with('.');
    for line in taught.into_iter().filter(|line| !is_prose(line)) {
        let mut words = shlex::split(line).unwrap();
        // `generate` is for a skill that has no suite.
        let name = if words[0] == "generate" { "dinner" } else { "skillcue" };
        project.skill("dinner", "Plan weekly meals and write a grocery list.");
        words.iter_mut().filter(|word| *word == "NAME").for_each(|word| *word = name.into());
        if line.contains("--runtime claude") {
            let agent = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_agent");
            words.extend(["--agent-bin".into(), agent.into()]);
        }
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let run = crate::support::Run::of(project.command(&words).env("FAKE_DIR", project.home()));
        assert_eq!(run.code, Some(0), "skillcue {line}\n{run}");
    }
    assert!(!project.home().join("started").exists());
    assert_eq!(project.read("skills/skillcue/SKILL.md"), SKILL);
}
