use std::sync::{Arc, Mutex};

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

#[test]
fn a_self_loop_takes_its_fallback_at_the_limit() {
    let skill =
        skill([ask("a").next("self").max_visits(3).on_max_visits("z"), ask("z").next(Next::End)]);
    assert_eq!(run_skill(&skill, agreeing(&["a", "z"])).unwrap().path, ["a", "a", "a", "z"]);
}

#[test]
fn every_kind_of_loop_is_stopped() {
    let loops = [
        (vec![ask("a").next(Next::Repeat)], 10),
        (vec![ask("a").next_with(["a"], |_, _| Next::Repeat)], 10),
        (vec![ask("a").next("b"), ask("b").next("a")], 20),
        (vec![ask("a").next("a").max_visits(2)], 2),
        (vec![ask("a").next("a").max_visits(2).on_max_visits("a")], 10),
        (vec![ask("a").next("a").max_visits(usize::MAX)], 1000),
        (vec![Step::new("a").next("a").max_visits(usize::MAX)], 0),
    ];
    for (steps, length) in loops {
        let outcome = run_skill(&skill(steps), agreeing(&["a", "b"]));
        assert_eq!(assert_stops(outcome, RunErrorKind::Limit, "`a`").path.len(), length);
    }
}

#[test]
fn twenty_steps_in_a_row_may_lack_a_prompt() {
    let looping =
        |visits| skill([Step::new("a").next("a").max_visits(visits).on_max_visits(Next::End)]);
    assert_eq!(run_skill(&looping(20), mock_model()).unwrap().path.len(), 20);
    assert_stops(run_skill(&looping(21), mock_model()), RunErrorKind::Limit, "20 steps in a row");
}

proptest! {
    #![proptest_config(seeded(128))]
    #[test]
    fn any_machine_ends_by_its_own_limits(
        wiring in prop::collection::vec((0..4_usize, 1..15_usize, 0..4_usize), 4),
    ) {
        let steps = wiring.iter().enumerate().map(|(index, (target, limit, fallback))| {
            Step::new(index.to_string())
                .prompt("?")
                .next_if(|_, cx| cx.attempts() == 1, ((index + 1) % 4).to_string())
                .next(target.to_string())
                .max_visits(*limit)
                .on_max_visits(fallback.to_string())
        });
        let outcome = run_skill(&skill(steps), agreeing(&["0", "1", "2", "3"]));
        assert_stops(outcome, RunErrorKind::Limit, "has reached its limit");
    }
}

#[test]
fn an_invalid_answer_is_observed_and_asked_for_again() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let skill = builder([ask("a").response_schema(requiring("name", "string")).next(Next::End)])
        .on_step_validation_failed(move |failure| log.lock().unwrap().push(failure.answer.clone()))
        .build()
        .unwrap();
    let answers = [json!({"name": 5}), json!({"name": "Al", "extra": 1})];
    let run = run_skill(&skill, mock_model().replies("a", answers.clone())).unwrap();

    assert_eq!(*seen.lock().unwrap(), answers[..1]);
    assert_eq!((run.path.len(), run.history.len(), &run.output), (1, 1, &answers[1]));
    let prompts: Vec<_> = run.prompts("a").collect();
    assert!(!prompts[0].contains("validation") && !run.preamble.contains("validation"));
    assert!(prompts[1].starts_with(prompts[0]));
    assert!(prompts[1].contains(r#"validation: name: 5 is not of type "string""#), "{prompts:?}");

    let outcome = run_skill(&skill, RunOptions::new(agreeing(&["a"])).max_retries(2));
    assert_stops(outcome, RunErrorKind::InvalidAnswer, "failed validation 3 times");
    assert_eq!(seen.lock().unwrap().len(), 4);
}

#[test]
fn what_fits_the_schema_but_not_the_type_is_invalid_too() {
    let step = Step::new("a").prompt("?").response::<std::net::IpAddr>().next(Next::End);
    let skill = Skill::builder("test").step(step).build().unwrap();
    let run = run_skill(&skill, mock_model().replies("a", ["home", "::1"])).unwrap();
    assert_eq!((run.validation_failures(), run.output), (1, json!("::1")));
}

#[test]
fn a_bad_variant_is_explained_by_its_type_and_refused_without_one() {
    let typed = Step::new("a").prompt("?").response::<Redirect>().next(Next::End);
    let typed = Skill::builder("test").step(typed).build().unwrap();
    let untyped = ask("a").response_schema(schemars::schema_for!(Redirect).to_value());
    let model = || mock_model().reply("a", json!({"kind": "topic"}));
    assert_stops(run_skill(&typed, model()), RunErrorKind::InvalidAnswer, "missing field `name`");
    let outcome = run_skill(&skill([untyped.next(Next::End)]), model());
    assert_stops(outcome, RunErrorKind::InvalidAnswer, "oneOf");
}

#[test]
fn results_come_from_the_closure_then_the_action_then_the_answer() {
    let skill = skill([
        ask("a").action(|_, _| Ok(1)).result(|_, cx| json!([cx.action_result()])).next("b"),
        ask("b").action(|answer, _| Ok(answer["n"].clone())).next("c"),
        ask("c").next("d"),
        Step::new("d").prompt("no schema").next(Next::End),
    ]);
    let model = ["a", "b", "c", "d"]
        .iter()
        .fold(mock_model(), |model, step| model.reply(*step, json!({"n": 2})));
    let run = run_skill(&skill, model).unwrap();
    let results: Vec<_> = run.history.iter().map(|record| &record.result).collect();
    assert_eq!(json!(results), json!([[1], 2, {"n": 2}, {}]));
    assert_eq!(run.history, run.store.history());
}

#[test]
fn stores_merge_deeply_replace_arrays_and_only_warn() {
    let schema = json!({"properties": {"n": {"type": "number"}}, "required": ["later"]});
    let skill = builder([
        Step::new("a").save("s", |_, _| json!({"deep": {"x": 1, "list": [1, 2]}})).next("b"),
        Step::new("b").save("s", |_, _| json!({"deep": {"list": [3]}, "n": "two"})).next(Next::End),
    ]);
    let run = run_skill(&skill.store_schema("s", schema).build().unwrap(), mock_model()).unwrap();
    assert_eq!(run.store["s"], json!({"deep": {"x": 1, "list": [3]}, "n": "two"}));
    assert!(
        matches!(&run.warnings[..], [only] if only.starts_with("after step `b`, the store `s`"))
    );
    assert!(run.outputs.is_empty() && run.store["other"].is_null());
}

#[test]
fn each_fault_has_its_kind() {
    use RunErrorKind::*;
    let end = || ask("a").next(Next::End);
    let faults = [
        (builder([end()]).params_schema(requiring("id", "string")), InvalidParams, "\"id\""),
        (builder([end()]).final_output_schema(requiring("id", "string")), InvalidOutput, "\"id\""),
        (builder([ask("a").next_if(|_, _| false, Next::End)]), NoTransition, "none of its"),
        (builder([ask("a").next_with([Next::End], |_, _| "b")]), NoTransition, "`b` is not among"),
        (
            builder([end().action(|_, _| Err::<(), _>("boom".into()))]),
            Skill,
            "step `a` failed: boom",
        ),
        (builder([end().try_prompt_with(|cx| cx.references().load("../x"))]), Skill, "is outside"),
        (builder([end().prompt_with(|_| Survey::new([]))]), Skill, "at least one question"),
    ];
    for (builder, kind, text) in faults {
        assert_stops(run_skill(&builder.build().unwrap(), agreeing(&["a"])), kind, text);
    }
}

#[test]
fn running_out_is_an_error_and_leftovers_are_warnings() {
    let skill = skill([ask("ask").next("ask").max_visits(2).on_max_visits(Next::End)]);
    let replies = |number| mock_model().replies("ask", vec![json!({}); number]);
    assert_stops(run_skill(&skill, replies(1)), RunErrorKind::NoAnswer, "ran out after 1 answer");
    assert_stops(
        run_skill(&skill, agreeing(&["asks"])),
        RunErrorKind::NoAnswer,
        "for `asks` to `ask`",
    );
    assert_eq!(
        run_skill(&skill, replies(3).reply("b", 1)).unwrap().warnings,
        [
            "1 of the 3 replies for step `ask` was never used",
            "the answer for step `b` was never used"
        ]
    );
}
