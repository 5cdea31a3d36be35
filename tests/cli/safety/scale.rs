//! Large inputs give the answers that small ones do. benchmarks/scaling.py has what they cost.

use super::*;

/// Each of `skills` has two prompts, and `unowned` are for no skill.
fn pooled(skills: usize, unowned: &[String]) -> Project {
    let project = Project::new();
    let mut cases: Vec<_> =
        unowned.iter().map(|prompt| json!({"prompt": prompt, "expected_skill": null})).collect();
    for name in (0..skills).map(|number| format!("s{number}")) {
        project.skill(&name, &format!("Handles {name}."));
        cases.extend(
            ["sort out", "why is it"]
                .map(|ask| json!({"prompt": format!("{ask} {name}"), "expected_skill": name})),
        );
    }
    project.write("evals/triggers.json", json!({"cases": cases}).to_string());
    project
}

#[test]
fn the_plan_for_a_pooled_suite_is_what_its_run_then_does() {
    let project = pooled(3, &["tell a joke", "load:s0", "sort out s1"].map(String::from));
    let plan = || {
        trigger(&project, &["--dry-run", "-f", "json"])
            .exits(0)
            .says("labelled both ways for s1")
            .json()["plans"][0]
            .clone()
    };
    let before = plan();
    let report = trigger(&project, &["-f", "json"]).json();
    assert_eq!((&before["cases"], &before["trials_new"]), (&json!(15), &json!(started(&project))));
    assert_eq!(report["results"].as_array().unwrap().len(), 15);
    assert_eq!((&plan()["trials_new"], &plan()["trials_cached"]), (&json!(0), &json!(8)));
}

#[test]
fn a_plan_is_held_to_the_guards_as_its_run_is() {
    let close = ["fix the failing test in parser.rs", "fix the failing test in lexer.rs"];
    let project = pooled(2, &close.map(String::from));
    for dry_run in [&["--dry-run"][..], &[]] {
        let run = trigger(
            &project,
            &[dry_run, &["--min-prompts", "3", "--min-distance", "0.3"]].concat(),
        );
        run.exits(2)
            .says("s1 has 2 prompts that should not fire")
            .says("too similar: in s0, \"fix the failing test in parser");
    }
}

#[test]
fn a_million_pooled_cases_are_planned() {
    let unowned: Vec<_> = (0..10_000).map(|number| format!("chat {number}")).collect();
    let plan = trigger(&pooled(100, &unowned), &["--dry-run", "-f", "json"]).exits(0).json();
    assert_eq!(
        (&plan["plans"][0]["cases"], &plan["plans"][0]["trials_new"]),
        (&json!(1_000_200), &json!(10_200))
    );
}

#[test]
fn a_large_file_is_judged_by_its_first_records() {
    let text = format!("which skill should é {}", "word ".repeat(20_000));
    let record = json!({"prompt": text, "completion": "a \"}], b"}).to_string();
    // Were the end read, it would be an error, or a case.
    let case = json!({"prompt": "join scans", "should_trigger": true, "skill": "pdf"}).to_string();
    let records = [vec![record; 45], vec![case]].concat();
    let project = clone_with(&["join my scans"]);
    project
        .write("data/train.jsonl", records.join("\n"))
        .write("evals/sft.json", format!("{{\"data\": [{}", records.join(",")));
    let cases =
        |project: &Project| project.run(&["trigger", "--list", "-f", "json"]).exits(0).json();
    let listed = cases(&project);
    assert_eq!(
        (listed["cases"].as_array().unwrap().len(), &listed["skipped"][0]["file"]),
        (1, &json!("evals/sft.json"))
    );

    let records: Vec<_> = records.into_iter().rev().collect();
    project.write("data/train.jsonl", records.join("\n"));
    assert_eq!(cases(&project)["cases"].as_array().unwrap().len(), 2);
}

#[test]
fn every_unquoted_value_is_fixed_however_many_there_are() {
    let project = Project::new();
    let lines =
        |value: &str| (0..450).map(|number| format!("k{number}: {value}\n")).collect::<String>();
    let skill =
        |value| format!("---\nname: a\ndescription: Use when asked.\n{}---\nBody.\n", lines(value));
    project.write("a/SKILL.md", skill("a: b")).run(&["check", "--fix"]);
    assert_eq!(project.read("a/SKILL.md"), skill("\"a: b\""));
}
