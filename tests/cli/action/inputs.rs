//! Inputs are data, and bad ones are refused.

use super::*;

#[test]
fn no_expression_is_pasted_into_a_script() {
    for step in runner::action()["runs"]["steps"].as_array().unwrap() {
        assert!(!step["run"].as_str().unwrap_or_default().contains("${{"), "{step}");
    }
}

#[test]
fn paths_and_flags_arrive_as_they_were_typed() {
    let project = origin(&[SPLIT_PROMPT]);
    let odd = "-my \"skills\" $(touch made); é";
    fs::create_dir(project.path(odd)).unwrap();
    fs::rename(project.path("skills/dinner"), project.path(odd).join("dinner")).unwrap();
    let paths = format!("skills\r\n\n  {odd}\n");
    let with = [("path", &*paths), ("args", "--skill 'dinner' \\\n--skip-tests")];
    let report = Runner::default().job(&project, &with).exits(0).report();
    assert_eq!(report["check"]["skills"][0]["skill_path"], format!("{odd}/dinner/SKILL.md"));

    let job = Runner::default().job(&project, &[("args", "--skill '$(touch made)' --skill $HOME")]);
    job.exits(2).annotates(&["::error ", "$(touch made)"]);
    assert!(!project.path("made").exists());
}

#[test]
fn strictness_and_gates_reach_the_summary() {
    let project = origin(&["bake sourdough bread"]);
    let job = |args| Runner::default().job(&project, &[("args", args)]);
    assert!(job("").exits(0).summary.starts_with("**Passed**"));
    assert!(job("--strict").exits(1).summary.starts_with("**Failed**"));
    let gated = job("--min-recall 0.9").exits(1).annotates(&["::error ", "at least 90.0%25"]);
    assert!(gated.summary.contains("at least 90.0%"), "{}", gated.summary);
}

#[test]
fn bad_inputs_are_refused_with_the_next_step() {
    let project = origin(&[SPLIT_PROMPT]);
    let refusals: [(&[(&str, &str)], &str); 14] = [
        (&[("args", "--skill 'open")], "close each quote"),
        (&[("args", "--stirct")], "--strict"),
        (&[("only-changed", "yes")], "write true or false"),
        (&[("only-changed", "true"), ("baseline", "none")], "needs a baseline"),
        (&[("shard", "2")], "write it as K/N"),
        (&[("shard", "1/2"), ("merge", "shards")], "merge in a later job"),
        (&[("merge", "shards")], "no shards' results in shards"),
        (&[("runtime", "api"), ("api-key", "dummy")], "under `env`"),
        (&[("runtime", "claude"), ("eval", "codex"), ("api-key", "dummy")], "under `env`"),
        (&[("eval", "true")], "name an agent such as claude"),
        (&[("eval-args", "--min-lift 0")], "name an agent in `eval`"),
        (&[("max-cost", "nan")], "such as 2.50"),
        (&[("max-cost", "1"), ("args", "--max-cost=2")], "keep only `max-cost`"),
        (&[("program", "no-such-program")], "no-such-program was not found"),
    ];
    for (with, help) in refusals {
        Runner::default().job(&project, with).exits(2).annotates(&["::error ", help]);
    }
}
