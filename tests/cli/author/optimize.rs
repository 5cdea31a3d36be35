//! `skillcue optimize`.

use std::process::Command;

use serde_json::{Value, json};

use super::{MERGE, SUITE, cases, project};
use crate::support::{Project, Run, ScriptedModel, oldest_agent_bin};

const FILE: &str = "skills/pdf-merge/SKILL.md";
const BETTER: &str = "Merge or staple PDFs: scans, receipts & \"loose\" pages.";
const GREEDY: &str = "Staple scans, and do anything else with a PDF.";

/// `positives` prompts that the old description misses, four negatives, and a sibling with two prompts.
fn suites(positives: usize) -> Project {
    let project = project();
    let positive = |number| format!("- prompt: staple my scans from box {number:02}\n");
    let negative = |number| format!("- {{prompt: tell me joke {number}, expected: no_trigger}}\n");
    let cases: String = (0..positives).map(positive).chain((0..4).map(negative)).collect();
    project.write(SUITE, format!("test_cases:\n{cases}"));
    let siblings = "test_cases:\n- prompt: extract page 3\n- prompt: extract the appendix\n";
    project.write("skills/pdf-split/evals/triggers.yaml", siblings);
    project
}

/// Chooses by the listing. `writer` holds the rules for the writer's questions.
fn model(writer: &[Value]) -> ScriptedModel {
    let greedy = json!({"skill": "pdf-merge", "if_listed": "anything else", "otherwise": {"skill": "pdf-split"}});
    let choices = [
        json!({"when": "staple my", "steps": [{"skill": "pdf-merge", "if_listed": "taple"}]}),
        json!({"when": "extract", "steps": [greedy]}),
    ];
    ScriptedModel::start([writer, &choices].concat().into())
}

fn offers(when: &str, descriptions: &[&str]) -> Value {
    json!({"when": when, "steps": [{"say": {"descriptions": descriptions}}]})
}

fn unconfirmed(project: &Project, model: &ScriptedModel, more: &[&str]) -> Run {
    let live = ["--runtime", "api", "--model", "openai:m", "--base-url", &model.url()];
    project.run(&[&["optimize", "skills/pdf-merge"][..], &live, more].concat())
}

fn optimize(project: &Project, model: &ScriptedModel, more: &[&str]) -> Run {
    unconfirmed(project, model, &[more, &["--max-runs", "500"]].concat())
}

fn with_writer(project: &Project, model: &ScriptedModel, more: &[&str]) -> Run {
    optimize(
        project,
        model,
        &[&["--writer", "openai:w", "--writer-url", &model.url()], more].concat(),
    )
}

fn offline(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["optimize", "skills/pdf-merge", "--runtime", "offline"], more].concat())
}

fn questions(model: &ScriptedModel) -> Vec<Value> {
    model.requests().into_iter().filter(|request| request["body"]["model"] == "w").collect()
}

#[test]
fn it_shows_a_better_description_and_writes_it_only_when_told_to() {
    let (project, model) = (suites(30), model(&[]));
    let old = project.read(FILE);
    let candidates = ["--candidate", GREEDY, "--candidate", BETTER, "--candidate", "Joins files."];
    let run = optimize(&project, &model, &candidates).exits(0).says("--yes");
    insta::assert_snapshot!(run);
    assert_eq!(project.read(FILE), old);

    let paid = model.requests().len();
    optimize(&project, &model, &[&candidates[..], &["--yes"]].concat())
        .exits(0)
        .says("wrote the new description");
    let quoted = |text| serde_json::to_string(text).unwrap();
    assert_eq!(project.read(FILE), old.replace(&quoted(MERGE), &quoted(BETTER)));
    assert_eq!(model.requests().len(), paid);
}

#[test]
fn a_candidate_that_takes_a_siblings_prompts_is_refused_naming_them() {
    let (project, model) = (suites(30), model(&[]));
    let report =
        optimize(&project, &model, &["--candidate", GREEDY, "--yes", "-f", "json"]).exits(0).json();
    assert_eq!((&report["outcome"], &report["written"]), (&json!("no_better"), &json!(false)));
    let candidate = &report["candidates"][0];
    assert_eq!(candidate["reason"], "it takes 2 prompts from pdf-split");
    assert_eq!(candidate["losses"][1]["prompt"], "extract the appendix");
}

#[test]
fn the_writer_learns_from_each_round_and_never_sees_a_held_out_case() {
    let model = model(&[
        offers("takes 2 prompts from pdf-split", &[BETTER]),
        offers("best description", &[GREEDY]),
    ]);
    let report = with_writer(&suites(30), &model, &["--rounds", "5", "-f", "json"]).exits(0).json();
    assert_eq!(report["outcome"], "accepted");
    assert_eq!(report["judgement"]["description"], BETTER);
    assert_eq!(report["judgement"]["after"]["recall"]["value"], 1.0);

    let questions = questions(&model);
    assert_eq!(questions.len(), 2, "a perfect score ends the search");
    let shown = Value::from(questions).to_string();
    assert!(shown.contains("- pdf-split: Split a PDF"));
    let trials = model.requests().into_iter().filter(|request| request["body"]["model"] == "m");
    let (seen, unseen): (Vec<_>, Vec<_>) = trials
        .filter(|trial| trial["prompt"].to_string().contains("staple"))
        .partition(|trial| shown.contains(trial["prompt"].as_str().unwrap()));
    assert_eq!((seen.len(), unseen.len()), (15 * 3, 15 * 2));
    assert!(unseen.iter().all(|trial| !trial.to_string().contains(GREEDY)));
}

#[test]
fn a_second_run_writes_the_description_that_the_first_showed() {
    let answers =
        [BETTER, "Staple anything."].map(|text| [json!({"say": {"descriptions": [text]}})]);
    let model = model(&[json!({"when": "best description", "alternatives": answers})]);
    let project = suites(30);
    with_writer(&project, &model, &[]).exits(0).says("was not changed");
    let (paid, old) = (model.requests().len(), project.read(FILE));
    with_writer(&project, &model, &["--yes"]).exits(0).says("0 requests, 1 reused");
    assert!(project.read(FILE).contains("Merge or staple PDFs"));
    assert_eq!(model.requests().len(), paid);

    // The first release kept a reply as the output of a trial.
    project.write(FILE, &old);
    for key in std::fs::read_dir(project.path(".skillcue/trials")).unwrap() {
        let file = std::fs::read_dir(key.unwrap().path()).unwrap().next().unwrap().unwrap().path();
        let entry: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        if entry["text"].is_string() {
            let trial = json!({"trace": {"output": entry["text"]}, "ending": "complete"});
            let entry = json!({"version": 1, "key": entry["key"], "trial": trial});
            std::fs::write(file, entry.to_string()).unwrap();
        }
    }
    with_writer(&project, &model, &[]).exits(0).says("0 requests, 1 reused");

    with_writer(&project, &model, &["--no-cache"]).exits(0).says("Staple anything.");
    with_writer(&project, &model, &[]).exits(0).says("Staple anything.").says("0 requests");
}

#[test]
fn a_candidate_may_not_tip_the_roster_over_a_budget() {
    let project = suites(30);
    let listing = || project.run(&["listing", "--agent", "claude", "-f", "json"]).json();
    let room =
        |listing: Value| listing["budget"].as_i64().unwrap() - listing["needed"].as_i64().unwrap();
    for number in 0.. {
        match room(listing()) {
            ..500 => break,
            room => project
                .skill(&format!("filler-{number}"), &"x".repeat(1000.min(room as usize - 300))),
        };
    }
    let long = format!("{BETTER} {}", "More words. ".repeat(50));
    offline(&project, &["--candidate", &long]).exits(0).says("over Claude Code's budget");
}

#[test]
fn a_second_look_at_a_loss_is_not_paid_for_without_consent() {
    let (project, model) = (suites(18), model(&[]));
    let sibling = "skills/pdf-split/evals/triggers.yaml";
    project.write(sibling, project.read(sibling) + "- prompt: extract the cover\n");
    unconfirmed(&project, &model, &["--candidate", GREEDY])
        .exits(3)
        .says("to 50 new trials")
        .says("more trials than were agreed to");
    assert!(model.requests().len() <= 50);
}

#[test]
fn a_shorter_description_that_loses_cases_is_refused_naming_them() {
    let project = project();
    project.skill("pdf-merge", "Merge PDF files. Staple scans. Collate invoices and receipts.");
    let merges = (0..40).map(|number| format!("- prompt: merge pdf files {number}\n"));
    let cases: String =
        merges.chain(["- prompt: collate invoices and receipts\n".into()]).collect();
    project.write(SUITE, format!("test_cases:\n{cases}"));
    offline(&project, &["--shorten", "30", "--candidate", "Merge PDF files."])
        .exits(0)
        .says("it does worse on 1 case")
        .says("pdf-merge: collate invoices and receipts");
}

#[test]
fn only_the_most_promising_of_a_round_are_paid_for() {
    let model = model(&[offers(
        "best description",
        &["Handles documents.", BETTER, "A helper.", "Staple scans."],
    )]);
    let report = with_writer(&suites(30), &model, &["-f", "json"]).exits(0).json();
    let candidates = report["candidates"].as_array().unwrap().iter();
    let measured: Vec<_> = candidates.map(|candidate| !candidate["training"].is_null()).collect();
    assert_eq!(measured, [false, true, false, true]);
}

#[test]
fn unfit_candidates_are_refused_for_free() {
    let (project, model) = (suites(30), model(&[]));
    project.write(
        FILE,
        format!(
            "---\nname: pdf-merge\ndescription: {MERGE}\nwhen_to_use: {}\n---\nBody.\n",
            "x".repeat(900)
        ),
    );
    project.write("skillcue.toml", "[check.rules]\n\"description.vague\" = \"fail\"\n");
    for (candidate, reason) in [
        ("word ".repeat(300), "over the limit of 1024"),
        ("word ".repeat(150), "Claude Code would not list it in full"),
        ("Use to staple my scans from box 07.".into(), "copies the prompt"),
        (MERGE.into(), "it is the current description"),
        ("Helps with scans.".into(), "`check`"),
    ] {
        optimize(&project, &model, &["--candidate", &candidate]).exits(0).says(reason);
    }
    assert!(model.requests().is_empty());
}

#[test]
fn offline_it_is_a_prediction_and_leaves_no_state() {
    let project = suites(30);
    let run = offline(&project, &["--candidate", BETTER, "-f", "json"]).exits(0);
    let report = run.json();
    assert_eq!((&report["predicted"], &report["outcome"]), (&json!(true), &json!("accepted")));
    offline(&project, &["--candidate", BETTER]).says("Accepted offline, and not measured");
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn a_small_suite_is_called_small_before_anything_is_spent() {
    let model = model(&[]);
    with_writer(&suites(4), &model, &[])
        .exits(2)
        .says("too small")
        .says("skillcue generate skills/pdf-merge --append --count 57");
    optimize(&suites(12), &model, &["--candidate", BETTER, "--dry-run"])
        .exits(0)
        .says("too small")
        .says("at most");
    assert!(model.requests().is_empty());
    offline(&suites(4), &["--candidate", BETTER]).exits(0).says("No better description found");
}

#[test]
fn a_candidate_is_shown_case_by_case_even_where_it_could_not_be_accepted() {
    let run = optimize(&suites(1), &model(&[]), &["--candidate", BETTER, "--yes"]).exits(0);
    insta::assert_snapshot!(run.says("too small").stdout);
}

#[test]
fn the_writer_and_the_trials_share_one_cap() {
    let (project, model) = (suites(30), model(&[offers("", &[BETTER])]));
    let money = ["--price", "10,0", "--max-cost", "0.05", "-f", "json"];
    let report = with_writer(&project, &model, &money).exits(3).json();
    let paid = [&report["usage"], &report["writer"]].map(|part| part["cost_usd"].as_f64().unwrap());
    assert!(paid[1] > 0.0 && (0.045..=0.05).contains(&(paid[0] + paid[1])), "{paid:?}");
}

#[test]
#[cfg(unix)]
fn at_a_terminal_it_offers_to_write_the_suite_and_then_uses_it() {
    // Runs its arguments on a terminal, and answers yes to every question.
    const AGREE: &str = "import os, pty, sys
def read(terminal):
    shown = os.read(terminal, 65536)
    if shown.endswith(b'[y/N] '): os.write(terminal, b'y\\n')
    return shown
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], read)))";
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..7).map(|_| random.lowercase()).collect::<String>();
    let prompts = [(); 20].map(|()| format!("staple my {}", [(); 6].map(|()| word()).join(" ")));
    let kinds = ["implicit", "contextual"].into_iter().cycle();
    let written = cases(&kinds.zip(prompts.iter().map(String::as_str)).collect::<Vec<_>>());
    let model = model(&[
        json!({"when": "Write these test cases", "steps": [written]}),
        offers("best description", &[BETTER]),
    ]);
    let (project, url) = (project(), model.url());
    let live = ["optimize", "skills/pdf-merge", "-r", "api", "-m", "openai:m", "--base-url", &url];
    let optimize =
        project.command(&[&live[..], &["--writer", "openai:w", "--writer-url", &url]].concat());

    let mut command = Command::new("python3");
    command.args(["-c", AGREE]).arg(optimize.get_program()).args(optimize.get_args());
    let variables = optimize.get_envs().filter_map(|(name, value)| Some((name, value?)));
    command.env_clear().envs(variables).current_dir(project.path(""));
    Run::of(&mut command).exits(0).says("Wrote 20 cases").says("10 held out").says("Run up to");
    assert!(project.read(FILE).contains("Merge or staple PDFs"));
}

#[test]
fn shorten_takes_a_description_that_is_no_worse_and_no_other() {
    let (project, model) = (suites(30), model(&[]));
    project.skill("pdf-merge", BETTER);
    let shorten = |candidate| {
        optimize(&project, &model, &["--shorten", "20", "--candidate", candidate, "--yes"])
    };
    shorten("Staple scans and loose pages.").exits(0).says("over the limit of 20");
    shorten("Joins PDFs.").exits(0).says("loses 88 points");
    shorten("Staple PDFs.").exits(0).says("wrote the new description");
    assert!(project.read(FILE).contains("description: \"Staple PDFs.\"\n"));
    shorten("Staple.").exits(0).says("already");
}

#[test]
fn it_stops_when_nothing_fires_when_trials_err_and_at_a_cap() {
    let deaf = ScriptedModel::start(json!([offers("best description", &[BETTER])]));
    with_writer(&suites(30), &deaf, &[]).exits(3).says("no skill loaded in any trial");
    assert_eq!(questions(&deaf).len(), 1);

    let broken = ScriptedModel::start(json!([{"fail": {"status": 401}}]));
    with_writer(&suites(30), &broken, &[]).exits(3).says("401");
    assert!(questions(&broken).is_empty());

    let (project, model) = (suites(30), model(&[]));
    let old = project.read(FILE);
    unconfirmed(&project, &model, &["--candidate", BETTER, "--max-runs", "25", "--yes"])
        .exits(3)
        .says("--max-runs");
    assert_eq!((model.requests().len(), project.read(FILE)), (25, old));
}

#[test]
fn a_large_spend_is_shown_and_needs_consent() {
    let (project, model) = (suites(30), model(&[]));
    let plan =
        |more: &[&str]| unconfirmed(&project, &model, &[&["--candidate", BETTER], more].concat());
    plan(&[]).exits(2).says("68 to 72 new trials").says("--max-runs N");
    assert!(model.requests().is_empty());
    plan(&["--max-runs", "72"]).exits(0).says("72 trials run");
    plan(&[]).exits(0).says("0 trials run, 72 reused");
}

#[test]
fn the_writers_tokens_count_towards_the_cap() {
    let model = model(&[offers("best description", &["Joins files."])]);
    let writer = ["--writer", "openai:w", "--writer-url", &model.url(), "--max-tokens", "1"];
    offline(&suites(30), &writer).exits(3).says("stopped at --max-tokens 1");
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn a_protected_skill_is_left_alone() {
    let project = suites(30);
    project.write("skillcue.toml", "protect = [\"skills/pdf-*\"]\n");
    offline(&project, &["--candidate", BETTER, "--yes"]).exits(2).says("is protected");
}

#[test]
fn a_skill_that_is_protected_by_default_points_to_no_file_that_is_not_there() {
    let project = Project::new();
    let text = "---\nname: rust\ndescription: Writes Rust code.\n---\n";
    project.write("skills/coding-experts/rust/SKILL.md", text);
    let skill = "skills/coding-experts/rust";
    let run = project.run(&["optimize", skill, "--runtime", "offline", "--candidate", BETTER]);
    let run = run.exits(2).says("is protected by default").says("`protect = []`");
    assert!(!run.stderr.contains("/skillcue.toml"), "{run}");
}

#[test]
fn the_files_encoding_and_line_ends_are_kept() {
    let project = suites(30);
    let file = |description: &str| {
        let text = format!(
            "\u{feff}---\r\nname: pdf-merge\r\ndescription: {description}\r\n---\r\nCafé.\r\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    project.write(FILE, file(">\r\n  Joins\r\n  files."));
    optimize(&project, &model(&[]), &["--candidate", "Staple scans.", "--yes"]).exits(0);
    assert_eq!(std::fs::read(project.path(FILE)).unwrap(), file("\"Staple scans.\""));
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn real_codex_writes_and_measures() {
    let project = suites(10);
    project.write(SUITE, project.read(SUITE).split("- {").next().unwrap());
    let model = model(&[offers("best description", &[BETTER])]);
    let (url, codex) = (model.url(), oldest_agent_bin("codex"));
    let mut command = project.command(&["optimize", "skills/pdf-merge", "--isolated", "--yes"]);
    command.args([
        "--runtime",
        "codex",
        "--base-url",
        &url,
        "--writer",
        "codex",
        "--writer-url",
        &url,
    ]);
    Run::of(command.arg("--agent-bin").arg(codex).env("CODEX_API_KEY", "dummy"))
        .exits(0)
        .says("wrote the new description");
    assert!(project.read(FILE).contains("Merge or staple PDFs"));
}
