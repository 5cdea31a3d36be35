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

/// The skill's blocks of code in one language.
#[cfg(unix)]
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    SKILL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// It is run on a copy of itself, and on a fake agent.
#[cfg(unix)]
#[test]
fn every_command_that_it_teaches_runs_and_spends_nothing() {
    let project = installed();
    let outcome_suite = blocks("json").next().unwrap().replace("NAME", "skillcue");
    project.write("skills/skillcue/evals/evals.json", outcome_suite);
    project.write("skills/skillcue/evals/march.csv", "payee,amount\n");
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    let lines = blocks("sh").flat_map(str::lines);
    let taught: Vec<_> = lines.filter_map(|line| line.trim().strip_prefix("skillcue ")).collect();
    for question in ["check", "trigger", "eval", "usage"] {
        assert!(taught.iter().any(|line| line.starts_with(question)), "{question}");
    }
    for line in taught {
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
