//! What an offline run does not show, and properties of the reader. tests/cli/suites has the rest.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::skill::{Roster, Selection, Skill};
use crate::testing::seeded;
use crate::text::{Decoded, Encoding, parse_yaml};

/// `merge` and `split`, on no disk.
fn roster() -> Roster {
    let skill = |name| {
        let file = PathBuf::from(format!("/nowhere/{name}/SKILL.md"));
        Skill::parse(&file, Decoded { text: String::new(), encoding: Encoding::Utf8 })
    };
    Roster { skills: vec![skill("merge"), skill("split")], ..Roster::default() }
}

fn read_as(name: &str, text: &str) -> Suites {
    load_text(&roster(), &Path::new("/nowhere/merge").join(name), text)
}

fn cases(text: &str) -> Vec<Case> {
    let suites = read_as("evals/triggers.yaml", text);
    assert_eq!(suites.errors, []);
    suites.cases
}

/// Searches a real folder that has the skill `merge` and these files in it.
fn search(files: &[(&str, &str)]) -> Suites {
    let scratch = tempfile::tempdir().unwrap();
    for (name, text) in [("SKILL.md", "")].iter().chain(files) {
        let path = scratch.path().join("merge").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let selection = Selection { paths: vec![scratch.path().into()], ..Selection::default() };
    load(&Roster::discover(&selection).unwrap(), &[])
}

fn files(case: &Case) -> Vec<(&str, &str)> {
    case.fixture
        .iter()
        .map(|(path, bytes)| (path.as_str(), str::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn a_cases_files_lie_on_top_of_the_suites() {
    let cases = cases(
        "fixture: {a: one, ./b: two}\ntest_cases:\n- {prompt: p, fixture: {b: three, c/d: }}\n- {prompt: q}",
    );
    assert_eq!(files(&cases[0]), [("a", "one"), ("b", "three"), ("c/d", "")]);
    assert_eq!(files(&cases[1]), [("a", "one"), ("b", "two")]);
}

#[test]
fn an_outcome_tests_files_are_copied_from_within_the_skill() {
    let listed = ["evals/files/a.txt", "evals/files/b.txt", "gone.txt", "../outside.txt"];
    let suite = json!({"evals": [{"prompt": "a.txt and evals/files/b.txt", "files": listed}]});
    let suites = search(&[
        ("evals/evals.json", &suite.to_string()),
        ("evals/files/a.txt", "A"),
        ("evals/files/b.txt", "B"),
        ("../outside.txt", "private"),
    ]);
    assert_eq!(files(&suites.cases[0]), [("a.txt", "A"), ("evals/files/b.txt", "B")]);
    assert!(suites.notices[0].contains("`gone.txt` was not found"));
    assert!(suites.notices[1].contains("`../outside.txt` leaves the skill's folder"));
}

#[test]
fn a_scenario_carries_its_checks_runtime_and_trace_folder() {
    let text = "scenarios:\n\n- given: [{runtime: Codex}]\n  when: [{prompt: p}]\n  then: [{exit_code: 0}, \
                {commands_include: [qpdf]}, {files_created: ./out.pdf}, {no_loops: true}]";
    let case = &read_as(".sklab/tests/scenarios.yaml", text).cases[0];
    let (commands_include, files_created) = (vec!["qpdf".into()], vec!["out.pdf".into()]);
    assert_eq!(
        case.checks,
        RunChecks { exit_code: Some(0), commands_include, files_created, no_loops: true }
    );
    assert_eq!((case.runtime.as_deref(), case.line), (Some("codex"), 3));
    assert_eq!(case.trace_dir, Some("/nowhere/merge/.sklab/traces".into()));
    assert_eq!(read_as("evals/scenarios.yaml", text).cases[0].trace_dir, None);
}

#[test]
fn a_rival_that_is_not_here_binds_only_under_our_own_key() {
    let text = "should_not_trigger:\n- {prompt: a, route_to: $Split}\n- {prompt: b, route_to: gone}\n- {prompt: c, owner: split}\n\
                - {prompt: d, owner: gone}\n- {prompt: e, expected_skill: split}\n- {prompt: f, route_to: none}";
    let cases = cases(text);
    let rivals: Vec<_> = cases.iter().map(|case| case.route_to.as_deref()).collect();
    assert_eq!(rivals, [Some("split"), Some("gone"), Some("split"), None, Some("split"), None]);
}

#[test]
fn every_condition_is_read_and_fits_the_schema() {
    let text = "version: 1\ntest_cases:\n- prompt: p\n  fired_when:\n    any:\n\
        \x20   - {tool_used: Bash, input_matches: 'qpdf .*'}\n\
        \x20   - {tool_used: {regex: '^mcp'}, input_contains: 'a.b', exactly: 2}\n\
        \x20   - {tool_used: Write, max: 3}\n\
        \x20   - {skill: Split, tool_not_used: Edit}\n\
        \x20   - {not: {tool_order: [Read, Bash]}}\n\
        \x20   - all: [{output_contains: done}, {output_matches: '\\d'}, {hook_fired: Stop}, {hook_blocked: 'PreToolUse:Edit'}]";
    assert!(schema_errors(text).is_empty());
    let Some(Predicate::Any(conditions)) = &cases(text)[0].fired_when else { unreachable!() };
    let shown: Vec<_> = conditions.iter().map(|condition| format!("{condition:?}")).collect();
    insta::assert_snapshot!(shown.join("\n"), @r#"
    ToolUsed { tool: Text("Bash"), input: Some(Regex(Regex("qpdf .*"))), min: 1, max: None }
    ToolUsed { tool: Regex(Regex("^mcp")), input: Some(Text("a.b")), min: 2, max: Some(2) }
    ToolUsed { tool: Text("Write"), input: None, min: 0, max: Some(3) }
    All([Skill("split"), Not(ToolUsed { tool: Text("Edit"), input: None, min: 1, max: None })])
    Not(ToolOrder([Text("Read"), Text("Bash")]))
    All([OutputContains(Text("done")), OutputContains(Regex(Regex("\\d"))), HookFired(Text("Stop")), HookBlocked(Text("PreToolUse:Edit"))])
    "#);
}

fn schema_errors(yaml: &str) -> Vec<String> {
    let validator = crate::text::Validator::new(schema().as_value()).unwrap();
    let mismatches = validator.mismatches(&parse_yaml(yaml).unwrap().to_json());
    mismatches.into_iter().map(|mismatch| mismatch.message).collect()
}

#[test]
fn the_schema_accepts_the_examples_and_catches_slips() {
    for skill in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/skills")).unwrap() {
        let text = fs::read_to_string(skill.unwrap().path().join("evals/triggers.yaml")).unwrap();
        assert_eq!(schema_errors(&text), [""; 0]);
    }
    assert_eq!(schema_errors("test_cases: [{prompt: p, expected: maybe, rout_to: x}]").len(), 2);
}

#[test]
fn a_routing_fixture_has_one_fault_and_is_an_error_only_if_its_cases_are_lost() {
    for (text, kind, is_error) in [
        ("{", RoutingFault::Parse, true),
        ("", RoutingFault::Parse, true),
        ("[]", RoutingFault::Schema, true),
        (
            r#"{"should_trigger": "a b", "should_not_trigger": 5}"#,
            RoutingFault::ShouldTrigger,
            true,
        ),
        (
            r#"{"should_trigger": [{"prompt": "a"}], "should_not_trigger": []}"#,
            RoutingFault::ShouldTrigger,
            false,
        ),
        (r#"{"should_trigger": ["a"]}"#, RoutingFault::ShouldNotTrigger, false),
    ] {
        let suites = search(&[("tests/fixtures/my-routing.json", text)]);
        let faults: Vec<_> =
            suites.faults.iter().map(|fault| (fault.skill.as_deref(), fault.routing)).collect();
        assert_eq!(faults, [(Some("merge"), Some(kind))], "{text}");
        assert_eq!(
            (!suites.errors.is_empty(), suites.routing_fixtures.len()),
            (is_error, 1),
            "{text}"
        );
    }
    let other = search(&[("evals/triggers.yaml", "a: [")]);
    assert_eq!((other.faults[0].skill.as_deref(), other.faults[0].routing), (Some("merge"), None));
}

#[test]
fn other_files_in_the_trial_make_a_prompt_another_prompt() {
    let suite =
        |rest| format!("test_cases:\n- {{prompt: p}}\n- {{prompt: P, type: negative{rest}}}");
    let conflicts = |text: String| read_as("evals/triggers.yaml", &text).conflicts;
    let found = conflicts(suite(""));
    assert_eq!((found.len(), found[0].positive.1, found[0].negative.1), (1, 2, 3));
    assert_eq!(conflicts(suite(", fixture: {a: b}")), []);
}

/// Trees made of the reader's own words, which reach far deeper into it than random text does.
fn suite_like() -> impl Strategy<Value = Value> {
    let words = |table: &'static str| prop::sample::select(table.split(' ').collect::<Vec<_>>());
    let keys = "test_cases scenarios evals skills skill merge prompt prompts input id type expected should_trigger \
                should_not_trigger negative expected_skill when then fixture fired_when not tool_used tests vars assert value \
                target not tags metadata messages should_be_loaded";
    let values =
        "merge split gone trigger no_trigger negative skill-used $merge {{input}} ../x é ( ";
    let leaf = prop_oneof![4 => words(values).prop_map(Value::from), 1 => any::<bool>().prop_map(Value::from), 1 => Just(Value::Null)];
    leaf.prop_recursive(5, 80, 5, move |inner| {
        let entries = prop::collection::vec((words(keys), inner.clone()), 1..6);
        prop_oneof![1 => prop::collection::vec(inner, 0..4).prop_map(Value::from), 2 => entries.prop_map(Value::from_iter)]
    })
}

fn assert_sound(suites: &Suites) {
    let mut ids = std::collections::HashSet::new();
    for case in &suites.cases {
        assert!(ids.insert((&case.skill, &case.id)), "{case:?}");
        assert!(roster().get(&case.skill).is_some() && !case.prompt.trim().is_empty(), "{case:?}");
        assert!(case.fixture.keys().all(|path| confine(path).is_some()), "{case:?}");
        assert!(!(case.should_trigger && case.prompt_type == PromptType::Negative), "{case:?}");
    }
}

/// The same cases in one of the shapes, with the file's name.
fn write(cases: &[(String, bool)], shape: usize) -> (&'static str, String) {
    let each = |entry: fn(&str, bool) -> Value| {
        cases.iter().map(move |(prompt, label)| entry(prompt, *label))
    };
    let query = |prompt: &str, label| json!({"query": prompt, "should_trigger": label});
    let side = |wanted| {
        cases.iter().filter(|case| case.1 == wanted).map(|case| &case.0).collect::<Vec<_>>()
    };
    match shape {
        0 => ("a.json", Value::from_iter(each(query)).to_string()),
        1 => ("a.jsonl", each(query).map(|case| format!("{case}\n")).collect()),
        2 => (
            "a.json",
            json!({"should_trigger": side(true), "should_not_trigger": side(false)}).to_string(),
        ),
        3 => {
            let ours = each(
                |prompt, label| json!({"prompt": prompt, "expected": if label { "trigger" } else { "no_trigger" }}),
            );
            ("triggers.yaml", json!({"test_cases": Value::from_iter(ours)}).to_string())
        }
        _ => {
            let rows = cases
                .iter()
                .map(|(prompt, label)| format!("\"{}\",{label}\n", prompt.replace('"', "\"\"")));
            ("a.csv", format!("prompt,should_trigger\n{}", rows.collect::<String>()))
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_tree_gives_sound_cases(tree in suite_like(), name in "(triggers.yaml|evals.json)") {
        assert_sound(&read_as(&name, &format!("{tree:#}")));
        assert_sound(&read_as(&name, &json!({"test_cases": [{"prompt": "p", "then": tree}, tree]}).to_string()));
    }

    #[test]
    fn a_suite_that_was_cut_off_or_overtyped_never_panics(
        shape in 0..5usize, at in any::<prop::sample::Index>(), junk in r#"[\[\]{}",:;&*#é\n\r -]{0,4}"#, cut in any::<bool>()
    ) {
        let (name, text) = write(&[("é, \"a\"\nb".into(), true), ("c".into(), false)], shape);
        let (head, tail) = text.split_at(text.floor_char_boundary(at.index(text.len())));
        assert_sound(&read_as(name, &[head, &junk, if cut { "" } else { tail }].concat()));
    }

    #[test]
    fn prompts_and_labels_come_back_unchanged_from_every_shape(
        mut written in prop::collection::vec((r#"[ \n]?[-a$#"'é日](prompt|true|[ ,;|\t\n"'\\(){}:é🚀]){0,8}"#, any::<bool>()), 1..6),
        shape in 0..5usize,
    ) {
        let (name, text) = write(&written, shape);
        let suites = read_as(name, &text);
        let mut read: Vec<_> = suites.cases.into_iter().map(|case| (case.prompt, case.should_trigger)).collect();
        read.sort();
        written.sort();
        prop_assert_eq!((read, suites.errors), (written, Vec::new()));
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_markdown_or_text_gives_sound_cases(
        pieces in prop::collection::vec(prop::sample::select(PROSE.split('~').collect::<Vec<_>>()), 0..40),
        name in "triggers\\.(md|txt)",
    ) {
        assert_sound(&read_as(&name, &pieces.concat()));
    }
}

const PROSE: &str = "\n~\n\n~## ~Should trigger~should not trigger~- ~  - ~1. ~> ~```~|~|-|-|~\"~“~”~**~Prompt:~Expected: ~ → ~merge~é 合~\t~+~yes";
