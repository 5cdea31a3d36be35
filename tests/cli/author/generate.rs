//! `skillcue generate`.

use serde_json::{Value, json};

use super::{MERGE, SPLIT, SUITE, cases, generate, project, two_cases};
use crate::support::{Project, Run, ScriptedModel};

fn always(step: Value) -> ScriptedModel {
    ScriptedModel::start(json!([{"steps": [step]}]))
}

fn thirteen() -> Value {
    let mut step = cases(&[
        ("negative", "Shrink this report so that it fits in an email"),
        ("explicit", "$pdf-merge a.pdf b.pdf"),
        ("explicit", "everything in ./scans, oldest first"),
        ("explicit", "/pdf-merge put the cover letter before my CV"),
        ("implicit", "Staple these scans together"),
        ("implicit", "I need the twelve invoices as a single attachment"),
        ("implicit", "Add the appendix to the end of \"thesis: final\" #2"),
        ("contextual", "The portal takes one upload, but I have a passport, a lease and a payslip"),
        (
            "contextual",
            "Board meets at 9.\nEach department sent its own slides and Ana wants a pack",
        ),
        ("contextual", "ugh, the copier emailed me 40 separate pages again"),
        ("negative", "Resolve the merge conflict on my branch"),
        ("negative", "Combine two spreadsheets by customer id"),
        ("negative", "Pull chapter 3 out of handbook.pdf"),
    ]);
    step["say"]["test_cases"][0]["route_to"] = "made-up".into();
    step["say"]["test_cases"][12]["route_to"] = "pdf-split".into();
    step
}

fn steady(text: impl ToString) -> String {
    let varying = regex::Regex::new(r"\d{4}-\d\d-\d\d|127\.0\.0\.1:\d+|\d+ input").unwrap();
    varying.replace_all(&text.to_string(), "…").into_owned()
}

#[test]
fn writes_thirteen_cases_after_showing_the_model_the_rivals() {
    let (project, model) = (project(), always(thirteen()));
    let run = generate(&project, &model, &[]).exits(0);
    insta::assert_snapshot!(steady(format!("{run}--- suite\n{}", project.read(SUITE))));

    let [request] = &model.requests()[..] else { panic!("one request is enough") };
    let system = request["body"]["messages"][0]["content"].as_str().unwrap();
    assert!([MERGE, SPLIT, "The body of pdf-merge."].iter().all(|part| system.contains(part)));
    let asked = "Write these test cases: 3 explicit, 3 implicit, 3 contextual, 4 negative.";
    assert_eq!(request["prompt"], asked);
}

#[test]
fn poor_prompts_are_rejected_and_replaced() {
    let first = cases(&[
        ("implicit", "please merge several PDF files into one document"),
        ("implicit", "Run pdf-merge on my scans"),
        ("contextual", "I have a pile of receipts and finance wants them as one thing"),
        ("implicit", "I have a pile of invoices and finance wants them as one thing"),
        ("negative", "..."),
    ]);
    let second = cases(&[("implicit", "Staple these scans"), ("negative", "Rotate page 4")]);
    let model = ScriptedModel::start(json!([
        {"when": "were rejected", "steps": [second]},
        {"steps": [first]},
    ]));
    let report = generate(&project(), &model, &["--count", "3", "-f", "json"]).exits(0).json();

    let reasons = report["rejected"].as_array().unwrap().iter();
    let reasons: Vec<_> =
        reasons.map(|rejected| &rejected["reason"].as_str().unwrap()[..9]).collect();
    assert_eq!(reasons, ["copies th", "names the", "repeats \"", "has no wo"]);
    assert_eq!(report["cases"][0]["prompt"], "Staple these scans");
    let again = model.requests()[1]["prompt"].to_string();
    assert!(again.contains("1 implicit, 1 negative.") && again.contains("names the skill"));
}

#[test]
fn a_large_count_is_asked_for_in_batches() {
    let batch = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut word = || (0..7).map(|_| random.lowercase()).collect::<String>();
        let prompts: Vec<_> = (0..32).map(|_| [(); 6].map(|()| word()).join(" ")).collect();
        let kinds = ["explicit", "implicit", "contextual", "negative"].into_iter().cycle();
        cases(&kinds.zip(prompts.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    let model = ScriptedModel::start(json!([
        {"when": "has these already", "steps": [batch(2)]},
        {"steps": [batch(1)]},
    ]));
    let project = project();
    generate(&project, &model, &["--count", "39"]).exits(0).says("Wrote 39 cases");
    assert_eq!(project.read(SUITE).matches("expected: no_trigger").count(), 12);
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_malformed_reply_is_sent_back_with_its_fault() {
    let fenced = format!("Here you go:\n```json\n{}\n```", two_cases()["say"]);
    let model = ScriptedModel::start(json!([
        {"when": "\"type\" is not explicit", "steps": [{"say": fenced}]},
        {"when": "holds no JSON object", "steps": [cases(&[("positive", "Join these")])]},
        {"steps": [{"say": "Happy to help with tests"}]},
    ]));
    generate(&project(), &model, &["--count", "2"]).exits(0).says("3 requests");
}

#[test]
fn after_three_malformed_replies_the_old_suite_is_still_there() {
    let (project, model) = (project(), always(json!({"say": "{\"test_cases\": 7}"})));
    project.write(SUITE, "test_cases: []\n");
    generate(&project, &model, &["--force"])
        .exits(3)
        .says("nothing was written")
        .says(": 3 requests, ");
    assert_eq!((model.requests().len(), &*project.read(SUITE)), (3, "test_cases: []\n"));
}

#[test]
fn a_model_that_only_repeats_itself_leaves_a_short_suite_and_says_so() {
    let (project, model) = (project(), always(two_cases()));
    generate(&project, &model, &[]).exits(3).says("--append --count 11");
    assert_eq!((model.requests().len(), project.read(SUITE).matches("- id:").count()), (4, 2));
}

#[test]
fn a_suite_is_replaced_only_by_force() {
    let (project, model) = (project(), always(two_cases()));
    project.write(SUITE, "test_cases:\n  - prompt: How do I rotate page 4?\n");
    generate(&project, &model, &["--count", "2"]).exits(2).says("--append").says("--force");
    assert!(model.requests().is_empty());
    generate(&project, &model, &["--count", "2", "--force"]).exits(0);
    assert!(project.read(SUITE).starts_with("# These cases are model-written"));
}

#[test]
fn append_keeps_every_byte_and_counts_on_from_the_ids() {
    let old = "\u{feff}# Ours.\r\ntest_cases:\r\n- id: negative-7 # from a user\r\n  \
        prompt: Crop the margins\r\n  expected: no_trigger\r\n";
    let suite = "skills/pdf-merge/.sklab/tests/triggers.yaml";
    let (project, model) = (project(), always(two_cases()));
    project.write(suite, old);
    generate(&project, &model, &["--count", "2", "--append"]).exits(0).says("Added 2 cases");

    let new = project.read(suite);
    let added = new.strip_prefix(old).unwrap();
    assert!(
        added.contains("model-written") && added.contains("\r\n- id: negative-8\r\n"),
        "{added}"
    );
    assert!(model.requests()[0]["prompt"].to_string().contains("Crop the margins"));
}

#[test]
fn a_destination_that_cannot_be_written_is_refused_before_spending() {
    let model = always(two_cases());
    for (file, fault) in [(SUITE, "triggers.yaml:"), ("skills/pdf-merge/evals", "cannot write")] {
        let project = project();
        project.write(file, "test_cases: [\n");
        generate(&project, &model, &["--append"]).exits(2).says(fault);
    }
    assert!(model.requests().is_empty());
}

#[test]
fn a_suite_of_another_shape_gets_a_second_file_and_both_run() {
    let json = "skills/pdf-merge/evals/triggers.json";
    for (file, old) in [
        (json, r#"[{"query": "Join these", "should_trigger": true}]"#),
        (SUITE, "should_trigger:\n  - Join these\n"),
        (SUITE, "skill: pdf-split\ntest_cases:\n  - {prompt: Join these, skill: pdf-merge}\n"),
    ] {
        let (project, model) = (project(), always(two_cases()));
        project.write(file, old);
        generate(&project, &model, &["--count", "2", "--append"]).exits(0).says("still run");
        scaffold(&project, &["--append"]).exits(0).says("Added 3 cases");
        assert_eq!(project.read(file), old);
        let run = project.run(&["trigger", "skills/pdf-merge", "-r", "offline", "-f", "json"]);
        assert_eq!(run.exits(0).json()["results"].as_array().unwrap().len(), 6, "{old}");
    }
}

#[test]
fn cases_that_were_paid_for_outlive_a_failure_but_replace_no_suite() {
    let model = ScriptedModel::start(json!([
        {"when": "has these already", "fail": {"status": "no_credit"}},
        {"steps": [two_cases()]},
    ]));
    let project = project();
    generate(&project, &model, &[]).exits(3).says("Wrote 2 cases").says("11 fewer than asked for");
    project.write(SUITE, "test_cases: []\n");
    generate(&project, &model, &["--force"]).exits(3).says("add credit");
    assert_eq!(project.read(SUITE), "test_cases: []\n");
}

#[test]
fn a_hostile_reply_stays_text_in_the_suite_and_on_the_screen() {
    let prompt = "x\"\n---\nskill: pdf-split\n# \u{1b}[2J\u{85}\u{2028}*a {{b}} \\ end";
    let mut step = cases(&[("contextual", prompt), ("negative", "Rotate page 4")]);
    step["say"]["test_cases"][0]["fixture"] = json!({"run.sh": "exit 1"});
    step["say"]["test_cases"][1]["route_to"] = "x\nexpected: trigger".into();
    let project = project();
    let run = generate(&project, &always(step), &["--count", "2"]).exits(0);
    assert!(!run.to_string().contains('\u{1b}') && !project.read(SUITE).contains("run.sh"));

    let report = project.run(&["trigger", "-r", "offline", "-f", "json"]).exits(0).json();
    assert_eq!(report["results"][0]["prompt"], prompt);
    assert_eq!(report["results"][0]["skill"], "pdf-merge");
    assert_eq!(report["results"][1]["expected_trigger"], false);
}

#[test]
fn a_skill_that_only_a_user_may_call_gets_a_warning_and_no_search() {
    let (project, model) = (project(), always(two_cases()));
    let manual = "---\nname: pdf-merge\ndescription: Joins.\ndisable-model-invocation: true\n---\n";
    project.write("skills/pdf-merge/SKILL.md", manual);
    generate(&project, &model, &["--count", "2"]).exits(0).says("disable-model-invocation");
    let optimize = ["optimize", "skills/pdf-merge", "-r", "offline", "--candidate", "Staples."];
    project.run(&optimize).exits(2).says("may only be called by name");
}

fn scaffold(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["generate", "--skill", "pdf-merge", "--scaffold"], more].concat())
}

#[test]
fn a_scaffold_borrows_negatives_from_rivals() {
    let project = project();
    let rivals = json!([
        {"query": "Cut this PDF into several files, one for each chapter", "should_trigger": true},
        {"query": "Use pdf-split on the manual", "should_trigger": true},
        {"query": "Join these two PDFs", "should_trigger": false},
    ]);
    project.write("skills/pdf-split/evals/triggers.json", rivals.to_string());
    let run = scaffold(&project, &[]).exits(0);
    let suite = project.read(SUITE);
    insta::assert_snapshot!(format!("{run}--- suite\n{suite}"));

    scaffold(&project, &["--append"]).exits(0).says("has every case");
    assert_eq!(project.read(SUITE), suite);
}

#[test]
fn a_scaffold_of_many_skills_uses_quoted_phrases_and_calls_as_the_runtime_does() {
    let project = project();
    project.skill(
        "pdf-merge",
        "Joins PDFs. Use for \"staple these scans\". Not for 'crop this page'.",
    );
    project
        .skill("taxes", "Files a return.")
        .write("skills/taxes/evals/triggers.yaml", "test_cases: []");
    let run = project.run(&["generate", "--scaffold", "-r", "codex", "-f", "json"]).exits(0);
    let report = run.says("skipping 1 skill").json();
    let cases = |skill: usize| -> Vec<_> {
        let all = report["skills"][skill]["cases"].as_array().unwrap().iter().skip(2);
        all.map(|case| json!([case["type"], case["prompt"], case["route_to"], case["runtime"]]))
            .collect()
    };
    let call = "$pdf-merge I have never used this: what do you need from me?";
    let own = [
        json!(["explicit", call, null, "codex"]),
        json!(["implicit", "staple these scans", null, null]),
        json!(["negative", "crop this page", null, null]),
    ];
    assert_eq!(cases(0), own);
    assert_eq!(cases(1)[1], json!(["negative", "staple these scans", "pdf-merge", null]));
    assert_eq!(
        report["skills"][0]["gate_needs"],
        json!({"min_prompts": 10, "count": 32, "count_to_append": 29})
    );
    project.run(&["generate", "--scaffold"]).exits(2).says("already exists");
}

#[test]
fn the_writer_is_priced_first_and_one_cap_holds_for_all_skills() {
    let (project, model) = (project(), always(two_cases()));
    let run = |more: &[&str]| {
        let writer =
            ["--writer", "openai:m", "--writer-url", &model.url(), "--writer-max-tokens", "100"];
        project.run(&[&["generate", "--count", "2"], &writer[..], more].concat())
    };
    let plan =
        run(&["--dry-run", "--price", "1000,0", "-f", "json"]).exits(0).json()["plans"][0].take();
    let [low, high] = ["low", "high"].map(|end| plan["cost_usd"][end].as_f64().unwrap());
    run(&["--max-cost", "9"]).exits(2).says("no price for m");
    assert!(model.requests().is_empty() && !project.path(SUITE).exists());

    // There is room for one request at its dearest, and not for two.
    let cap = (high / 8.0 * 1.2).to_string();
    let run = run(&["--price", "1000,0", "--max-cost", &cap, "-f", "json"]).exits(3);
    let report = run.says("stopped at pdf-split").says("--max-cost").json();
    let paid = report["writer"]["cost_usd"].as_f64().unwrap();
    assert!(low / 2.0 * 0.9 < paid && paid < high / 8.0, "{low} {paid} {high}");
    assert!(project.path(SUITE).exists() && model.requests().len() == 1);
}

#[test]
fn it_asks_which_model() {
    let project = project();
    let mut command = project.command(&["generate", "skills/pdf-merge"]);
    Run::of(command.env("PATH", "")).exits(2).says("found no model").says("--scaffold");
}
