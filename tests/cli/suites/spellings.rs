//! Words for prompts and labels that no table lists whole.

use serde_json::{Value, json};

use super::{Read, two_skills};

const SUITE: &str = "skills/merge/evals/triggers.json";
const BOTH: [&str; 2] = ["merge +join the scans", "merge -fix my wifi"];

/// Reads all the suites in one run. Each gets the two prompts that it must label as positive and negative.
#[track_caller]
fn all_label_rightly<T: Copy + std::fmt::Debug>(
    spellings: &[T],
    suite: impl Fn(T, &str, &str) -> Value,
) {
    let project = two_skills();
    let mut wanted = Vec::new();
    for (index, spelling) in spellings.iter().enumerate() {
        let (yes, no) = (format!("join with {spelling:?}"), format!("wifi with {spelling:?}"));
        let text = suite(*spelling, &yes, &no).to_string();
        project.write(&format!("skills/merge/evals/triggers-{index:02}.json"), text);
        wanted.extend([format!("merge +{yes}"), format!("merge -{no}")]);
    }
    Read::of(&project, &[]).gives(&wanted.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn keys_of_prompts() {
    all_label_rightly(
        &["user_text", "sampleQuery", "input_text", "prompt_en", "提示词"],
        |key, yes, no| json!([{key: yes, "should_trigger": true}, {key: no, "should_trigger": false}]),
    );
}

#[test]
fn keys_of_labels() {
    let keys = [
        "should_be_triggered",
        "expected_to_fire",
        "skill_expected",
        "use_this_skill",
        "is_positive",
    ];
    all_label_rightly(
        &keys,
        |key, yes, no| json!([{"query": yes, key: true}, {"query": no, key: false}]),
    );
    let denials = ["negative", "no_trigger", "must_never_activate", "should_skip"];
    all_label_rightly(
        &denials,
        |key, yes, no| json!([{"query": yes, key: false}, {"query": no, key: true}]),
    );
    all_label_rightly(
        &["metadata", "outputs", "expected_output"],
        |key, yes, no| json!([{"input": yes, key: {"should_trigger": true}}, {"input": no, key: {"should_trigger": false}}]),
    );
}

#[test]
fn values_of_labels() {
    let values = [
        ("invoked", "not_invoked"),
        ("use", "do not use"),
        ("Yes.", "No."),
        ("✅ yes", "❌ no"),
        ("triggers", "doesn't trigger"),
    ];
    for key in ["expected", "verdict"] {
        all_label_rightly(
            &values,
            |(load, stay), yes, no| json!([{"prompt": yes, key: load}, {"prompt": no, key: stay}]),
        );
    }
    all_label_rightly(
        &[("positive", "negative"), ("should-trigger", "near-miss")],
        |(load, stay), yes, no| json!([{"prompt": yes, "tags": ["negative-numbers", load]}, {"prompt": no, "tags": [stay]}]),
    );
}

#[test]
fn keys_of_lists() {
    let keys = [
        ("positive_test_cases", "negative_test_cases"),
        ("activates_on", "does_not_activate_on"),
        ("prompts_that_should_trigger", "prompts_that_should_not_trigger"),
        ("explicit_triggers", "adversarial_negatives"),
        ("must_match", "must_not_match"),
        ("yes", "no"),
    ];
    all_label_rightly(&keys, |(load, stay), yes, no| json!({load: [yes], stay: [no]}));
}

#[test]
fn keys_that_name_skills() {
    for key in ["target", "winner", "correct", "route_to", "skill", "should_select"] {
        let suite = json!([{"prompt": "a", key: "merge"}, {"prompt": "b", key: "split"}]);
        Read::file("evals/routing.json", suite.to_string()).gives(&["merge +a", "split +b"]);
    }
    for case in [
        "expect: merge, not: [split]",
        "expected: {include: [merge], exclude: [split]}",
        "expected_skills: [{name: merge}], forbid: split",
    ] {
        Read::file("evals/routing.yaml", format!("- {{prompt: a, {case}}}"))
            .gives(&["merge +a", "split -a"]);
    }
}

#[test]
fn cases_without_keys() {
    for text in [
        r#"[["query", "should_trigger"], ["join the scans", true], ["fix my wifi", false]]"#,
        r#"{"cases": {"join the scans": true, "fix my wifi": false}}"#,
        r#"{"should_trigger": {"t1": "join the scans"}, "should_not_trigger": {"t2": "fix my wifi"}}"#,
    ] {
        Read::file(SUITE, text).gives(&BOTH);
    }
    let project = two_skills();
    project
        .write("evals/merge.positive.json", r#"["join the scans"]"#)
        .write("skills/merge/evals/negative/wifi.yaml", "prompt: fix my wifi");
    Read::of(&project, &[]).gives(&BOTH);
}

#[test]
fn a_loose_word_never_overrules_a_label_or_settles_a_doubt() {
    Read::file(
        SUITE,
        r#"[{"query": "a", "should_trigger": true, "relevant": false, "target": "split"}]"#,
    )
    .gives(&["merge +a"]);
    Read::file(SUITE, r#"[{"query": "a", "relevant": true, "in_scope": false}]"#)
        .refuses(&["no label"]);
    Read::file(SUITE, r#"[{"query": "a", "skill": "merge", "mystery": false}]"#)
        .refuses(&["no label"]);
    Read::file(SUITE, r#"{"should_trigger": ["a"], "tricky_prompts": ["b c"], "notes": ["d e"]}"#)
        .gives_and_skips(&["merge +a"], &["1 no label"]);
}

#[test]
fn an_outcome_test_that_denies_the_skill_is_no_positive() {
    let read = |denial: &str| {
        let text = format!(r#"{{"evals": [{{"prompt": "a"}}, {{"prompt": "b", {denial}}}]}}"#);
        Read::file("skills/merge/evals/evals.json", text)
    };
    for denial in
        [r#""negative": true"#, r#""tags": ["negative"]"#, r#""should_not_trigger": true"#]
    {
        read(denial).gives(&["merge +a", "merge -b"]);
    }
    for denial in [r#""id": "neg-1""#, r#""assertions": [{"text": "Does not load the skill"}]"#] {
        read(denial).gives_and_skips(&["merge +a"], &["1 no label"]);
    }
}

#[test]
fn a_conversation_is_counted_and_left_out() {
    let text = "- {messages: [{role: user, content: [{type: text, text: a}]}], should_trigger: true}\n\
                - {messages: [{role: user, content: b}, {role: user, content: c}], should_trigger: true}";
    Read::file("skills/merge/evals/x.yaml", text)
        .gives_and_skips(&["merge +a"], &["1 a conversation of several turns"]);
}
