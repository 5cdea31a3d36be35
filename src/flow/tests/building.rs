use super::*;

fn problems(builder: SkillBuilder) -> Vec<String> {
    builder.build().unwrap_err().problems().to_vec()
}

#[test]
fn a_mistyped_target_and_what_it_cuts_off_are_both_reported() {
    assert_eq!(
        problems(builder([ask("a").next("reprot"), ask("report").next(Next::End)])),
        [
            "step `a` leads to `reprot`, which does not exist; did you mean `report`?",
            "step `report` is unreachable from `a`",
        ]
    );
}

#[test]
fn every_kind_of_mistake_fails_the_build() {
    let end = |name| ask(name).next(Next::End);
    let one_option = AskUser::structured("Which?", [("a", "A")]);
    let mistakes = [
        (builder([]), "no step"),
        (builder([end("a")]).entry("b"), "entry `b` is not a step"),
        (builder([end("a"), end("a")]), "`a` is used twice"),
        (builder([end("a/b")]), "`a/b` must start"),
        (builder([end("self")]), "reserved"),
        (builder([ask("a")]), "leads nowhere"),
        (builder([end("a").next_if(|_, _| true, "a")]), "never taken"),
        (builder([ask("a").next_with(["b"], |_, _| "b")]), "`b`, which does not exist"),
        (builder([end("a").max_visits(2).on_max_visits("z")]), "`z`, which does not exist"),
        (builder([ask("a").next("subskill:x")]), "`subskill:x`, which does not exist"),
        (builder([ask("a").next("topic:x")]), "`topic:x`, which does not exist"),
        (builder([end("a").on_max_visits("a")]), "without `max_visits`"),
        (builder([end("a").max_visits(0)]), "the least is 1"),
        (builder([end("a").response_schema(json!({"type": "text"}))]), "of step `a` is invalid"),
        (builder([end("a")]).params_schema(json!(5)), "of the params is invalid"),
        (builder([Step::new("a").response_schema(json!({})).next(Next::End)]), "has no prompt"),
        (builder([end("a").prompt(one_option)]), "2 to 4 options"),
        (builder([end("a").prompt(AskUser::open("?").header("thirteen char"))]), "longer than 12"),
        (builder([end("a")]).subskill(composite().build().unwrap()), "cannot have sub-skills"),
    ];
    for (builder, expected) in mistakes {
        let problems = problems(builder);
        assert!(matches!(&problems[..], [only] if only.contains(expected)), "{problems:?}");
    }
}

#[test]
fn skills_and_their_errors_can_cross_threads() {
    let skill = skill([ask("a").next(Next::End)]);
    let outcome =
        std::thread::scope(|scope| scope.spawn(|| run_skill(&skill, mock_model())).join());
    assert_stops(outcome.unwrap(), RunErrorKind::NoAnswer, "step `a`");
}
