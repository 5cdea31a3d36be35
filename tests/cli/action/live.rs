//! Live runs on a fake agent: logins, the cached trial store and shards.

use super::runner::{Job, copy};
use super::*;

const FAKE_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_agent");
const KEY: &str = "dummy-key-0123456789";
const PROMPTS: [&str; 4] = ["one", "two", "three", "four"];

/// Jobs whose agent loads `pdf-split`, unless that skill has become one for bread.
struct Live {
    runner: Runner,
    /// Holds the agent and its logs.
    outside: Project,
}

impl Live {
    fn new() -> Self {
        let outside = Project::new();
        let agent = r#"#!/bin/sh
            env >"$FAKE_DIR/environment"
            grep -qs Crashes .claude/skills/pdf-split/SKILL.md && exit 134
            grep -qs bread .claude/skills/pdf-split/SKILL.md || export FAKE_WORDS=load:pdf-split
            exec "$FAKE_AGENT" "$@""#;
        outside.script("agent", agent);
        let mut runner = Runner::default();
        let folder = outside.path("").display().to_string();
        runner.variables = vec![("FAKE_DIR", folder), ("FAKE_AGENT", FAKE_AGENT.into())];
        Self { runner, outside }
    }

    fn job(&mut self, project: &Project, with: &[(&str, &str)]) -> Job {
        let args = format!("--yes --agent-bin '{}'", self.outside.path("agent").display());
        let usual = [("runtime", "claude"), ("api-key", KEY), ("args", &args)];
        self.runner.job(project, &[&usual, with].concat())
    }

    fn trials(&self) -> usize {
        self.outside.read("started").lines().filter(|line| !line.contains("preflight")).count()
    }

    /// Runs these shards, and downloads their results to `shards`.
    fn shards(&mut self, project: &Project, shards: &[&str]) {
        for shard in shards {
            let job = self.job(project, &[("shard", shard)]).exits(0);
            assert_eq!(job.summary, "");
            copy(job.results(), &project.path("shards").join(&shard[..1]));
        }
    }
}

fn turn_to_bread(project: &Project) {
    project.skill("pdf-split", "Bake sourdough bread.");
}

#[test]
fn each_trial_is_paid_for_once_across_formats_jobs_and_branches() {
    let (origin, mut live) = (origin(&PROMPTS), Live::new());
    let job = live.job(&checkout(&origin, "main"), &[]).exits(0);
    assert!(job.summary.contains("measured on claude"), "{}", job.summary);
    assert_eq!(live.trials(), 4);

    let (project, event) = pull_request(&origin, |project| {
        suite(project, "pdf-split", &[&PROMPTS[..], &["five"]].concat());
    });
    live.runner.event = event;
    let report = live.job(&project, &[]).exits(0).report();
    assert_eq!((live.trials(), &report["trigger"]["baseline"]["cases_compared"]), (5, &json!(5)));
    let comment = live.runner.github.only();
    assert!(comment.contains("for 1 new result, with 4 stored results reused"), "{comment}");
    assert_eq!(git(&project, &["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_failed_job_keeps_its_trials() {
    let (origin, mut live) = (origin(&PROMPTS), Live::new());
    let (project, event) = pull_request(&origin, turn_to_bread);
    live.runner.event = event;
    let report = live.job(&project, &[]).exits(1).report();
    assert_eq!(report["trigger"]["baseline"]["regressed"], true);
    let (paid, comment) = (live.trials(), live.runner.github.only());
    for text in ["4 changed cases", "| pass (fired ", &format!("for {paid} new results")] {
        assert!(comment.contains(text), "no {text} in {comment}");
    }
    let job = live.job(&project, &[]).exits(1);
    assert_eq!((live.trials(), &*job.outputs["cost"]), (paid, "0.0000"));
    assert!(live.runner.github.only().contains("**Cost:** nothing, with"));
}

#[test]
fn a_key_or_a_token_reaches_the_agent_and_nothing_that_is_kept() {
    let project = origin(&["one"]);
    for (input, variable) in
        [("api-key", "ANTHROPIC_API_KEY"), ("oauth-token", "CLAUDE_CODE_OAUTH_TOKEN")]
    {
        let mut live = Live::new();
        let job = live.job(&project, &[("api-key", ""), (input, &format!("{KEY}\n"))]).exits(0);
        let environment = live.outside.read("environment");
        let holders: Vec<_> = environment.lines().filter(|line| line.contains(KEY)).collect();
        assert_eq!(holders, [format!("{variable}={KEY}")]);
        assert!(!job.run.to_string().contains(KEY));
        let mut search = Command::new("grep");
        Run::of(search.args(["-rF", KEY]).arg(job.results().join(".."))).exits(1);
    }
}

#[test]
fn a_failure_that_the_baseline_could_not_measure_is_no_pass() {
    let (origin, mut live) = (origin(&["one"]), Live::new());
    commit(origin.skill("pdf-split", "Crashes the agent."));
    let (project, event) = pull_request(&origin, turn_to_bread);
    live.runner.event = event;
    let args = format!("--retries 0 --agent-bin '{}'", live.outside.path("agent").display());
    let job = live.job(&project, &[("args", &args)]).exits(3);
    job.annotates(&["::error ", "fails, and could not be measured on the baseline"]);
    let job = live.job(&project, &[("args", &args), ("shard", "1/1")]);
    job.annotates(&["::warning ", "no baseline"]);
    assert_eq!(git(&project, &["worktree", "list"]).lines().count(), 1);
}

#[test]
fn the_comment_has_the_failing_case_of_a_new_skill_and_not_one_that_failed_before() {
    let (origin, mut live) = (origin(&["an old prompt"]), Live::new());
    turn_to_bread(&origin);
    commit(&origin);
    let (project, event) = pull_request(&origin, |project| {
        suite(project.skill("taxes", "File a tax return."), "taxes", &["a new prompt"]);
    });
    live.runner.event = event;
    live.job(&project, &[]).exits(0);
    let comment = live.runner.github.only();
    assert!(comment.contains("a new prompt") && !comment.contains("an old prompt"), "{comment}");
    assert!(comment.contains("only a gate") && !comment.contains("--state-dir"), "{comment}");
}

#[test]
fn a_refused_run_says_why_and_spends_nothing() {
    let (origin, mut live) = (origin(&PROMPTS), Live::new());
    let (project, event) = pull_request(&origin, turn_to_bread);
    live.runner.event = event;
    let args = format!("--trials 20 --agent-bin '{}'", live.outside.path("agent").display());
    let job = live.job(&project, &[("args", &args)]).exits(2);
    assert!(job.summary.starts_with("**Bad input or usage**"), "{}", job.summary);
    job.annotates(&["::error ", "not confirmed"]).run.says("--max-cost");
    assert_eq!(live.trials(), 0);
}

#[test]
fn shards_are_judged_as_one_run_against_their_baselines() {
    let (origin, mut live) = (origin(&PROMPTS), Live::new());
    let (project, event) = pull_request(&origin, turn_to_bread);
    live.runner.event = event;
    live.shards(&project, &["1/2"]);
    assert!(live.runner.github.bodies().is_empty());
    let merge = [("merge", "shards")];
    live.runner.job(&project, &merge).exits(2).annotates(&["::error ", "missing shard 2/2"]);

    live.shards(&project, &["2/2"]);
    let paid = live.trials();
    let job = live.runner.job(&project, &merge).exits(1);
    let baseline = &job.report()["baseline"];
    assert_eq!((&baseline["cases_compared"], &baseline["regressed"]), (&json!(4), &json!(true)));
    assert!(job.summary.contains("4 cases worse"), "{}", job.summary);
    let comment = live.runner.github.only();
    assert!(comment.contains(&format!("for {paid} new results")), "{comment}");
    assert_eq!(live.trials(), paid);
}

#[test]
fn the_merging_job_holds_the_gates() {
    let (project, mut live) = (origin(&["one"]), Live::new());
    // The second shard has no case.
    live.shards(&project, &["1/2", "2/2"]);
    let mut merge = |args| live.runner.job(&project, &[("merge", "shards"), ("args", args)]);
    merge("--min-recall 0.9").exits(0);
    merge("--min-recall 0.9 --confident").exits(1);
}
