use super::*;

fn choosing(answer: Value) -> MockModel<'static> {
    agreeing(&["doc/d1", "doc/d2"]).reply("choose", answer)
}

#[test]
fn a_sub_skill_has_mapped_params_a_fresh_store_and_prefixed_steps() {
    let skill = composite().build().unwrap();
    let run = run_composite(&skill, choosing(json!({"to": "subskill:doc", "id": "x1"}))).unwrap();
    assert_eq!(run.path, ["choose", "doc/gate", "doc/d1", "doc/d2"]);
    assert!(run.history.iter().map(|record| &record.step).eq(&run.path));
    assert!(run.outputs.keys().eq(["choose", "doc/d1", "doc/d2"]));
    assert_eq!(run.redirected_to, Some(Redirect::Subskill("doc".into())));
    assert!(run.prompts("doc/d2").eq(["<prompt>\nd2 \"x1\"\n</prompt>"]));
    assert!(run.store.ran("d1") && !run.store.ran("choose") && run.store["seen"].is_null());

    let outcome = run_composite(&skill, choosing(json!({"to": "subskill:doc"})));
    assert_stops(outcome, RunErrorKind::InvalidParams, "the skill `doc`");
}

#[test]
fn direct_entry_skips_the_dispatcher_and_is_no_redirect() {
    let skill = composite().build().unwrap();
    let direct =
        |name, model| RunOptions::new(model).direct_subskill(name).params(json!({"id": "x"}));
    let run = run_composite(&skill, direct("doc", agreeing(&["doc/d1", "doc/d2"]))).unwrap();
    assert_eq!((run.path.len(), run.redirected_to), (3, None));

    let mistyped = run_composite(&skill, direct("docs", mock_model()));
    assert_stops(mistyped, RunErrorKind::UnknownSubskill, "did you mean `doc`?");
    let unprefixed = run_composite(&skill, direct("doc", agreeing(&["d1"])));
    assert_stops(unprefixed, RunErrorKind::NoAnswer, "for `d1` to `doc/d1`");
    let plain = run_composite(&super::skill([ask("a").next(Next::End)]), mock_model());
    assert_stops(plain, RunErrorKind::UnknownSubskill, "use `run_skill`");
}

#[test]
fn a_runs_references_replace_the_skills() {
    let skill = composite().build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let with_folder = || {
        RunOptions::new(choosing(json!({"to": "topic:faq"}))).refs(References::dir(folder.path()))
    };
    assert_stops(
        run_composite(&skill, with_folder()),
        RunErrorKind::Skill,
        "faq.md cannot be read",
    );
    std::fs::write(folder.path().join("faq.md"), "\u{feff}on disk").unwrap();
    let run = run_composite(&skill, with_folder()).unwrap();
    assert_eq!(run.output, json!({"topic": "faq", "content": "on disk"}));
}

#[test]
fn coverage_names_what_was_missed() {
    let skill = composite().build().unwrap();
    let topic = run_composite(&skill, choosing(json!({"to": "topic:faq"}))).unwrap();
    let coverage = skill.coverage([&topic]);
    let names = |all: &[Transition]| all.iter().map(Transition::to_string).collect::<Vec<_>>();
    assert_eq!(names(&coverage.transitions), ["choose → topic:faq"]);
    assert_eq!(coverage.missed_steps, ["doc/gate", "doc/d1", "doc/d2"]);
    assert_eq!(
        names(&coverage.missed_transitions),
        ["choose → doc/gate", "doc/gate → doc/d1", "doc/d1 → doc/d2", "doc/d2 → (end)"]
    );
    let doc = run_composite(&skill, choosing(json!({"to": "subskill:doc", "id": "x"}))).unwrap();
    assert!(!coverage.is_complete() && skill.coverage([&topic, &doc]).is_complete());
}
