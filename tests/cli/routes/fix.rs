//! Proposals and `--fix`.

use std::fs;

use serde_json::{Value, json};

use super::{TABLE, column, example, report, skill_with_cases, with_routes};
use crate::support::Project;

#[test]
fn without_a_terminal_only_yes_changes_the_table() {
    let project = example();
    let before = project.read(TABLE);
    project
        .run(&["routes", "--fix"])
        .exits(1)
        .says("pass --yes")
        .says("+    \"minutes/speech-text");
    assert_eq!(project.read(TABLE), before);

    insta::assert_snapshot!(project.run(&["routes", "--fix", "--yes"]));
    let after = project.read(TABLE);
    project.run(&["routes", "--fix", "--yes"]).says("no safe fix");
    assert_eq!(project.read(TABLE), after);
}

#[test]
fn the_file_keeps_its_encoding_layout_and_other_keys() {
    let table = |added: &str| {
        let text = format!(
            "\u{feff}{{\r\n\t\"z\": 1.50,\r\n\t\"routes\": {{\r\n\t\t\"caf\\u00e9\" : {{\"skill\": \"cafe\"}},\r\n\
             \t\t\"404\" : {{\"skill\": \"cafe\"}}{added}\r\n\t}},\r\n\t\"a\": []\r\n}}"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let project = Project::new();
    skill_with_cases(project.write(TABLE, table("")), "invoice", &["an invoice"]);
    project.run(&["routes", "--fix", "--yes"]).exits(0);
    let added = ",\r\n\t\t\"invoice\" : {\"skill\": \"invoice\"}";
    assert_eq!(fs::read(project.path(TABLE)).unwrap(), table(added));
}

#[test]
fn a_proposal_that_breaks_any_case_is_dropped_even_one_that_is_not_reported() {
    let proposals = |last_case| {
        let project = with_routes(r#""tax": "taxes""#);
        skill_with_cases(&project, "invoice", &["an invoice"]);
        skill_with_cases(
            &project,
            "taxes",
            &["tax 1", "tax 2", "tax 3", "tax 4", "tax 5", last_case],
        );
        [report(&project, &["--full"]), report(&project, &["invoice"])]
            .map(|report| column(&report["proposals"], "key").join(" "))
    };
    assert_eq!(proposals("tax 6"), ["invoice"; 2]);
    assert_eq!(proposals("tax on an invoice"), [""; 2]);
}

#[test]
fn a_name_limits_the_fix_to_what_that_skill_needs() {
    let fixed = report(&example(), &["stock-count", "--fix", "--yes"]);
    assert_eq!(column(&fixed["proposals"], "skill"), ["stock-count"]);
    assert_eq!(fixed["proposals"][0]["derived_only"], true);
}

#[test]
fn protected_skills_get_no_proposals() {
    let project = with_routes(r#""rust-to-wasm": "rust""#);
    for name in ["rust", "kotlin"] {
        let text = format!("---\nname: {name}\ndescription: Writes {name} code.\n---\n");
        project.write(&format!("skills/coding-experts/{name}/SKILL.md"), text);
    }
    project.skill("invoice", "Drafts an invoice.");
    assert_eq!(column(&report(&project, &["--full"])["proposals"], "skill"), ["invoice"]);
    project.write("skillcue.toml", "protect = ['skills/invoice']\n");
    assert_eq!(column(&report(&project, &["--full"])["proposals"], "skill"), ["rust", "kotlin"]);
}

#[test]
fn nothing_is_changed_while_a_suite_cannot_be_read() {
    let project = example();
    let before =
        project.write("skills/travel-plan/evals/triggers.yaml", "test_cases: [").read(TABLE);
    project.run(&["routes", "--fix", "--yes"]).exits(2).says("nothing was changed");
    assert_eq!(project.read(TABLE), before);
}

/// Small frameworks over one small vocabulary, so that routes collide in every way.
fn random_project(random: &mut fastrand::Rng) -> Project {
    const WORDS: [&str; 12] = [
        "to", "create", "pdf", "scan", "scanner", "invoice", "ledger", "tax", "photo", "404",
        "버그", "",
    ];
    let mut words = |most, gap| {
        let words = (0..random.usize(1..=most)).map(|_| random.choice(WORDS).unwrap());
        words.collect::<Vec<_>>().join(gap)
    };
    let names = ["scan", "invoice", "ledger", "photo"];
    let routes = ["scan", "invoice", "invoice", "gone"]
        .map(|name| format!(r#""{}/{}": "{name}""#, words(2, "-"), words(2, "/")));
    let project = with_routes(&routes.join(",\n"));
    for name in names {
        let cases = ["", "", "", "!"].map(|mark| format!("{mark}{name}x {}", words(3, " ")));
        skill_with_cases(&project, name, &cases.each_ref().map(String::as_str));
    }
    project
}

#[test]
fn on_random_tables_a_fix_breaks_nothing_and_settles() {
    let passes = |report: &Value| -> Vec<_> {
        column(&report["results"], "verdict").iter().map(|v| ["PASS", "WEAK"].contains(v)).collect()
    };
    let (mut random, mut mended) = (fastrand::Rng::with_seed(7), 0);
    for scorer in ["mtest", "hook"].repeat(12) {
        let project = random_project(&mut random);
        let run = |flags: &[&str]| report(&project, &[&["--scorer", scorer], flags].concat());
        let (before, fixed, after) = (run(&["--full"]), run(&["--fix", "-y"]), run(&["--full"]));
        let pairs: Vec<_> = passes(&before).into_iter().zip(passes(&after)).collect();
        assert!(!pairs.contains(&(true, false)), "{fixed:#}");
        assert_eq!(
            (&fixed["results"][0]["best"], passes(&fixed)),
            (&after["results"][0]["best"], passes(&after))
        );
        assert_eq!(after["proposals"], json!([]), "{fixed:#}");
        mended += pairs.iter().filter(|&&pair| pair == (false, true)).count();
    }
    assert!(mended > 24, "{mended}");
}

#[test]
fn a_phrase_of_a_skills_own_words_stays_in_its_key() {
    let project = with_routes(r#""task-queue/executor": "runner", "verify": "verify""#);
    project.skill("runner", "Executor of each task.");
    skill_with_cases(&project, "verify", &["verify the task queue"]);
    let report = report(&project, &["verify", "--scorer", "hook"]);
    assert_eq!(column(&report["results"], "actual"), ["runner"]);
    assert!(!column(&report["proposals"], "skill").contains(&"runner"), "{report:#}");
}

#[test]
fn advice_spells_a_word_as_its_skill_does() {
    let project = with_routes(r#""qa": "qa", "plans": "motors""#);
    project.skill("qa", "Engineer who drafts plans.").skill("motors", "Keeps service plans.");
    project.skill("search", "Tunes the engine.");
    let words = &report(&project, &["qa"])["advice"][0]["words"];
    assert!(words.as_array().unwrap().contains(&json!("engineer")), "{words}");
}

#[test]
fn markdown_names_a_prompt_that_nothing_takes_and_says_when_there_is_no_fix() {
    let project = with_routes(r#""invoice": "invoice""#);
    skill_with_cases(&project, "invoice", &["what do they owe"]);
    project
        .run(&["routes", "--fix", "--yes", "-f", "markdown"])
        .exits(1)
        .says("- For invoice: \"what do they owe\" (no route matches)")
        .says("## Change\n\nThere is no safe fix to make.");
}

#[test]
fn a_rivals_first_route_breaks_no_case_that_names_it() {
    let new_keys = |prompt| {
        let project = with_routes(r#""invoice": "invoice""#);
        project.skill("invoice", "Drafts an invoice.").skill("ledger", "Keeps the ledger.");
        let case =
            json!({"id": "a", "prompt": prompt, "expected": "no_trigger", "route_to": "ledger"});
        let suite = json!({"skill": "invoice", "test_cases": [case]});
        project.write("skills/invoice/evals/triggers.yaml", suite.to_string());
        let before = report(&project, &["invoice"]);
        assert_eq!(before["results"][0]["expected"], Value::Null);
        let fixed = report(&project, &["--fix", "--yes"]);
        let after = report(&project, &["invoice"]);
        let verdicts = [&before, &after].map(|report| column(&report["results"], "verdict"));
        assert_eq!(verdicts, [["PASS"]; 2], "{fixed:#}");
        column(&fixed["proposals"], "key").join(" ")
    };
    assert_eq!(["open the ledger", "balance the books"].map(new_keys), ["ledger", ""]);
}
