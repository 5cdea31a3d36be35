//! One test for each family of shapes.

use super::{Read, two_skills};

const BOTH: [&str; 2] = ["merge +join them", "merge -fix wifi"];

#[track_caller]
fn each_gives_both(path: &str, texts: &[&str]) {
    for text in texts {
        println!("{text}");
        Read::file(path, text).gives(&BOTH);
    }
}

#[test]
fn query_lists_with_any_wrapper_and_keys() {
    each_gives_both(
        "skills/merge/evals/set.json",
        &[
            r#"[{"query":"join them","should_trigger":true},{"query":"fix wifi","should_trigger":false}]"#,
            r#"{"skill_name":"merge","description":"d","queries":[{"q":"join them","expect":"trigger"},{"q":"fix wifi","expect":"no-trigger"}]}"#,
            r#"{"anything":{"deeper":[{"userPrompt":"join them","shouldFire":1},{"userPrompt":"fix wifi","shouldFire":0}]}}"#,
            r#"{"cases":[{"input":"join them","expected":{"should_trigger":true}},{"input":"fix wifi","expected":{"should_trigger":false}}]}"#,
            r#"{"tests":[{"prompt":"join them","kind":"positive"},{"prompt":"fix wifi","kind":"hard_negative"}]}"#,
            r#"{"a":{"prompt":"join them","should_trigger":true},"b":{"prompt":"fix wifi","should_not_trigger":true}}"#,
            r#"{"test_cases":[{"prompt":"join them","type":"should_trigger"},{"prompt":"fix wifi","type":"should_not_trigger"}]}"#,
            r#"[{"messages":[{"role":"user","content":"join them"}],"should_activate":"yes"},{"text":"fix wifi","should_activate":"no"}]"#,
            r#"[{"should_trigger":true,"prompts":["join them"]},{"should_trigger":false,"cases":[{"prompt":"fix wifi"}]}]"#,
            r#"{"task":"a title","train":[{"query":"join them","should_trigger":true}],"holdout":[{"query":"fix wifi","should_trigger":false}]}"#,
            r#"[{"prompt":"join them","should_trigger":true,"expected_route":"fast","should":["keep the order"]},{"prompt":"fix wifi","should_trigger":false,"expected_triggers":["a b"]}]"#,
        ],
    );
}

#[test]
fn labelled_lists_with_any_names() {
    each_gives_both(
        "skills/merge/eval.yaml",
        &[
            "should_trigger: [join them]\nshould_not_trigger: [fix wifi]",
            "skill_name: merge\nmodel: m\nshould_fire: [join them]\nshould_not_fire: [fix wifi]",
            "should_trigger_prompts: [{prompt: join them, confidence: high}]\nshould_not_trigger_prompts: [{prompt: fix wifi}]",
            "positive_examples: [join them]\nnegative_examples: [fix wifi]\nnegative_patterns: [x y]",
            "should_trigger: [{text: join them, family: f}]\nnear_neighbor: [{text: fix wifi}]",
            "trigger_positive: [join them]\nshould_not_trigger_en: [{prompt: fix wifi, skill: split}]",
            "implicit: [join them]\nnegative: [fix wifi]",
            "triggers: [join them]\nnon_triggers: [fix wifi]",
            "triggering: {should: [join them], should_not: [fix wifi]}",
            "should_trigger: {obvious: [join them]}\nshould_not_trigger: {unrelated: [fix wifi]}",
            "positive: [{topic: t, tags: [a b], prompts: [join them]}]\nnegative: {prompts: [fix wifi]}",
            "prompt: a system prompt\nshould_trigger: [join them]\nshould_not_trigger: [fix wifi]",
        ],
    );
}

#[test]
fn skill_lab_reads_scenarios_first_and_fills_in_defaults() {
    for folder in
        ["skills/merge/.skill-lab/tests", "skills/merge/.sklab/tests", "skills/merge/evals"]
    {
        let project = two_skills();
        project.write(
            &format!("{folder}/triggers.yaml"),
            "skill: merge\ntest_cases:\n- prompt: a\n- {id: own, name: Mine, type: contextual, prompt: b}\n\
             - {type: negative, prompt: c}\n- {prompt: d, skill: split}",
        );
        project.write(
            &format!("{folder}/scenarios.yaml"),
            "scenarios:\n- name: Direct\n  given: [{skill: merge}]\n  when: [{prompt: e}, {trigger_type: explicit}]\n  \
             then: [{skill_triggered: true}]\n- {when: {prompt: f}, then: {skill_triggered: false}}",
        );
        let read = Read::of(&project, &[])
            .gives(&["merge +e", "merge -f", "merge +a", "merge +b", "merge -c", "split +d"]);
        assert_eq!(
            read.column("test_id"),
            ["scenario-1", "scenario-2", "test-1", "own", "test-3", "test-4"]
        );
        assert_eq!(read.column("test_name")[..4], ["Direct", "scenario-2", "test-1", "Mine"]);
        assert_eq!(
            read.column("trigger_type")[..5],
            ["explicit", "implicit", "implicit", "contextual", "negative"]
        );
    }
}

#[test]
fn names_in_place_of_booleans() {
    let path = "evals/routing.yaml";
    Read::file(path, "- {prompt: a, should_trigger: merge, should_not_trigger: [split]}")
        .gives(&["merge +a", "split -a"]);
    Read::file(path, "- {prompt: a, expected: merge}\n- {prompt: b, expected: null}\n- {prompt: c, expected: ghost}")
        .gives_and_skips(&["merge +a", "merge -b", "split -b"], &["1 unknown skill `ghost`"]);
    Read::file(
        path,
        "- {prompt: a, expected_skills: [merge, split]}\n- {prompt: b, expected_skill: none}",
    )
    .gives(&["merge +a", "merge -b", "split +a", "split -b"]);
    Read::file(path, "- {prompt: a, should_trigger: true, expected_skill: split}\n- {prompt: b, should_trigger: false, expected_skill: null}")
        .gives(&["merge -b", "split +a", "split -b"]);
    // In a skill's own suite, another's name is a negative.
    Read::file("skills/merge/evals/x.yaml", "- {prompt: a, expected_skill: merge}\n- {prompt: b, expected_skill: split}\n- {prompt: c, expected_skill: null}")
        .gives(&["merge +a", "merge -b", "merge -c"]);
}

#[test]
fn one_file_for_a_whole_roster() {
    for text in [
        "skills:\n- {name: merge, positive: [a]}\n- {name: split, negative: [{prompt: b, route: none}]}",
        "skills:\n  merge: {positive_triggers: [a]}\n  split: {negative_triggers: [b]}",
        "merge: {should_trigger: [a]}\nsplit: {should_not_trigger: [b]}",
        "merge: [{query: a, should_trigger: true}]\nsplit: [{query: b, should_trigger: false}]",
        "- {skill: merge, query: a, should_trigger: true}\n- {skill: split, query: b, should_trigger: false}",
        "skill: merge\nshould_trigger: [a]\n---\nskill: split\nshould_not_trigger: [b]",
        "suites:\n- {skill: merge, cases: [{prompt: a, expected: true}]}\n- {skill: split, cases: [{prompt: b, expected: false}]}",
    ] {
        println!("{text}");
        Read::file("evals/triggers.yaml", text).gives(&["merge +a", "split -b"]);
    }
    for text in
        ["- {skill: merge, queries: [a]}\n- {skill: split, queries: [b]}", "merge: [a]\nsplit: [b]"]
    {
        Read::file("evals/triggers.yaml", text).gives(&["merge +a", "split +b"]);
    }
}

#[test]
fn outcome_tests_are_positives_only_where_nothing_else_is_labelled() {
    let path = "skills/merge/evals/evals.json";
    let outcome = r#"{"id":1,"prompt":"a","expected_output":"one file"}"#;
    Read::file(path, format!(r#"{{"skill_name":"merge","evals":[{outcome}]}}"#))
        .gives(&["merge +a"]);
    Read::file(path, format!(r#"{{"evals":[{outcome},{{"prompt":"b","should_trigger":false}}]}}"#))
        .gives(&["merge +a", "merge -b"]);
    Read::file(path, format!(r#"{{"evals":[{outcome},{{"prompt":"b","should_trigger":true}}]}}"#))
        .gives_and_skips(&["merge +b"], &["1 no label"]);
    Read::file(
        path,
        format!(
            r#"{{"evals":[{outcome},{{"prompt":"b","expected_output":"Should NOT trigger."}}]}}"#
        ),
    )
    .gives_and_skips(&["merge +a"], &["1 no label"]);
    let lists = r#""trigger":{"positive":[{"prompt":"b","top_k":1}],"negative":[{"prompt":"c","owner":"split"}]}"#;
    Read::file("evals/cases/merge.json", format!(r#"{{"evals":[{outcome}],{lists}}}"#))
        .gives_and_skips(&["merge +b", "merge -c"], &["1 no label"]);
}

#[test]
fn csv_columns_are_found_by_their_headers() {
    let text = "prompt,category,id,should_trigger,deprecated\n\"a, \"\"b\"\"\nc\",x,t1,true,\nd,x,t2,false,\ne,x,t3,true,true\n";
    let read = Read::file("evals/merge.prompts.csv", text)
        .gives_and_skips(&["merge +a, \"b\"\nc", "merge -d"], &["1 switched off"]);
    assert_eq!(read.column("test_id"), ["t1", "t2"]);
}

#[test]
fn claude_plugin_eval_folders() {
    let project = two_skills();
    let grader = |rest| format!("---\ntype: tool_used\ntool: Skill\n{rest}\n---\n");
    project
        .write("evals/joins/prompt.md", "---\nruns: 3\n---\n\njoin them\n")
        .write(
            "evals/joins/graders/a.md",
            grader(r#"input_match: '"skill"\s*:\s*"(?:[\w-]+:)?merge"'"#),
        )
        .write("evals/joins/graders/b.md", grader("input_match: spl.t\nmin: 0\nmax: 0"))
        .write("evals/quiet/prompt.md", "fix wifi")
        .write("evals/quiet/graders/a.md", grader("min: 0\nmax: 0"))
        .write("evals/tone/prompt.md", "be nice")
        .write("evals/tone/graders/a.md", "---\ntype: llm\n---\nIs it: nice?\n")
        .write("evals/results/joins/prompt.md", "old")
        .write("evals/results/joins/graders/a.md", grader("input_match: merge"))
        .write("docs/prompt.md", "no case");
    let cases = [BOTH[0], BOTH[1], "split -join them", "split -fix wifi"];
    let read = Read::of(&project, &[]).gives_and_skips(&cases, &["1 no label"]);
    assert_eq!(read.column("test_id")[..2], ["joins", "quiet"]);
}

#[test]
fn promptfoo_fills_its_templates() {
    let project = two_skills();
    project.write(
        "promptfooconfig.yaml",
        "prompts: ['{{ greeting }} {{request}}']\ndefaultTest: {vars: {greeting: hi}}\ntests:\n\
         - vars: {request: a}\n  assert: [{type: skill-used, value: merge}, {type: not-skill-used, value: [split]}]\n\
         - vars: {request: b}\n  assert: [{type: contains, value: x}]\n- file://tests/more.yaml",
    );
    project.write(
        "tests/more.yaml",
        "- vars: {request: c}\n  assert: [{type: skill-used, value: {pattern: 'sp*', max: 0}}]",
    );
    Read::of(&project, &[])
        .gives_and_skips(&["merge +hi a", "split -hi a", "split -hi c"], &["1 no label"]);
}

#[test]
fn caliper_skillproof_and_waza_tasks() {
    Read::file("x.eval.yaml", "skills: [./skills/merge/SKILL.md]\ntasks:\n- {name: n, prompt: join them, activates: [merge]}\n- {prompt: fix wifi, activates: []}")
        .gives(&BOTH);
    Read::file("skills/merge/proof.yaml", "cases:\n- {name: n, prompt: join them, should_trigger: true, fixtures: [a], assert: [{contains: x}]}")
        .gives(&BOTH[..1]);
    Read::file("evals/merge/tasks/one.yaml", "id: one\nname: split\ndescription: d\ninputs: {prompt: fix wifi}\nexpected: {should_trigger: false}")
        .gives(&BOTH[1..]);
}

#[test]
fn a_label_is_never_guessed() {
    let text = "cases:\n- {prompt: a, should_trigger: true}\n- {prompt: b}\n- {prompt: c, should_trigger: null}\n\
                - {prompt: d, type: edge_case}\n- {prompt: e, should_trigger: ambiguous}\n\
                - {prompt: f, expected: The pages come out in order}\nambiguous: [{prompt: g, should_trigger: true}]";
    Read::file("skills/merge/evals/triggers.yaml", text).gives_and_skips(
        &["merge +a"],
        &["1 an edge case with no label", "2 marked ambiguous", "3 no label"],
    );
}

#[test]
fn bare_prompts_take_their_label_from_the_files_name_or_have_none() {
    let project = two_skills();
    project
        .write("skills/merge/evals/should_trigger.json", r#"["a"]"#)
        .write("skills/merge/evals/should-not-trigger.yaml", "- b")
        .write(
            "skills/merge/evals/rubric.yaml",
            "- {prompt: c, should: [keep the order], should_not: [lose pages]}",
        )
        .write("skills/merge/evals/triggers.yaml", "skill: merge\nprompts: [d, e]");
    Read::of(&project, &[])
        .gives_and_skips(&["merge -b", "merge +a"], &["1 no label", "2 no label"]);
}

#[test]
fn only_a_call_of_this_very_skill_is_explicit() {
    let prompts = r#"["use $merge.", "/merge a", " /pdf:merge", "$merge-all", "a /merge", "/merged", "/merge/a.pdf", "$split"]"#;
    let read =
        Read::file("skills/merge/tests/routing.json", format!(r#"{{"should_trigger":{prompts}}}"#));
    assert_eq!(read.column("trigger_type"), [vec!["explicit"; 3], vec!["implicit"; 5]].concat());
}

#[test]
fn ids_are_unique_across_files_and_a_repeated_prompt_counts_twice() {
    let project = two_skills();
    project
        .write(
            "skills/merge/evals/a.json",
            r#"[{"query":"a","should_trigger":true},{"query":"a","should_trigger":true}]"#,
        )
        .write(
            "skills/merge/evals/b.json",
            r#"[{"id":"test-1","query":"a","should_trigger":true}]"#,
        );
    let read = Read::of(&project, &[]).gives(&["merge +a"; 3]);
    assert_eq!(read.column("test_id"), ["test-1-2", "test-2", "test-1"]);
}

#[test]
fn a_prompt_labelled_both_ways_is_reported() {
    Read::file(
        "skills/merge/evals/x.yaml",
        "should_trigger: [Join them]\nshould_not_trigger: [join  them]",
    )
    .gives(&["merge +Join them", "merge -join  them"])
    .says("labelled both ways for merge")
    .says("x.yaml:2");
}
