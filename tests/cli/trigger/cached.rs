//! The real agents against the scripted model's simulated cache, and the whole loop on Claude Code.

use super::*;
use crate::project::changed::{commit, git};
use crate::support::{ScriptedModel, agent_bin};

fn live(project: &Project, agent: &str, model: &ScriptedModel, args: &[&str]) -> Run {
    let mut command = project.command(args);
    command.args(["-r", agent, "--base-url", &model.url(), "--agent-bin"]).arg(agent_bin(agent));
    Run::of(command.env(if agent == "claude" { "ANTHROPIC_API_KEY" } else { "CODEX_API_KEY" }, KEY))
}

#[test]
fn a_repeat_is_read_from_the_cache_and_the_cost_is_as_planned() {
    for agent in ["claude", "codex"] {
        let steps = json!([[{"say": "Let me see."}, {"shell": "ls"}], {"say": "No."}]);
        let model = ScriptedModel::with_cache(json!([{"steps": steps}]));
        let project = roster(json!([negative("tell a joke")]));
        let run = |more: &[&str]| {
            let args = [&["trigger", "--trials", "2", "-f", "json"], more].concat();
            live(&project, agent, &model, &args).exits(0).json()
        };
        let (planned, usage) =
            (run(&["--dry-run"])["plans"][0]["cost_usd"].take(), run(&[])["usage"].take());

        let requests = model.requests();
        let bills: Vec<_> = requests.iter().map(|request| &request["bill"]).collect();
        assert_eq!(
            (&bills[0]["read"], &bills[2]["read"]),
            (&json!(0), &bills[2]["total"]),
            "{agent}"
        );
        for (field, part) in [("cache_read_tokens", "read"), ("cache_write_tokens", "written")] {
            assert_eq!(
                usage[field],
                bills.iter().filter_map(|bill| bill[part].as_u64()).sum::<u64>()
            );
        }
        let [low, cost, high] =
            [&planned["low"], &usage["cost_usd"], &planned["high"]].map(Value::as_f64);
        assert!(low.is_some() && low < cost && cost < high, "{agent}: {usage} for {planned}");
        let shown = project.run(&["show", "joke", "-f", "json"]).json();
        let steps = shown["cases"][0]["trials"][1]["steps"].as_array().unwrap().iter();
        assert_eq!(
            steps.map(|step| &step["kind"]).collect::<Vec<_>>(),
            ["message", "call", "message"]
        );
    }
}

#[test]
fn five_commands_take_a_miss_to_a_proved_fix() {
    let choice = json!({"skill": "pdf-merge", "if_listed": "staple", "otherwise": {"say": "Use a stapler."}});
    let model = ScriptedModel::with_cache(json!([{"when": "staple", "steps": [choice]}]));
    let project = Project::new();
    project.skill("pdf-merge", "Merge PDF files.").skill("pdf-split", "Split PDF files.");
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    let run = |args: &[&str]| live(&project, "claude", &model, args);

    run(&["which", "staple these scans"]).exits(0).says("no skill loaded").says("Use a stapler.");
    project.run(&["add", "staple these scans", "--skill", "pdf-merge"]).exits(0);
    run(&["trigger"]).exits(1).says("0 new trials").says("skillcue show pdf-merge:staple");
    project
        .run(&["show", "pdf-merge:staple"])
        .exits(0)
        .says("Use a stapler.")
        .says("cause   the model answered by itself");
    project.skill("pdf-merge", "Merge or staple PDF files.");
    run(&["trigger", "--failed", "--baseline", "HEAD", "--max-trials", "1"])
        .exits(0)
        .says("1 case at HEAD on claude")
        .says("fail (fired 0/1) → pass (fired 1/1)")
        .says("1 trial run, 1 reused");
}
