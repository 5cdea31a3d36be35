//! What a fix must leave alone, and what it says of the rest.

use serde_json::{Value, json};

use super::{TABLE, column, report, skill_with_cases, with_routes};
use crate::support::Project;

fn destination(project: &Project, prompt: &str) -> String {
    let found = report(project, &["--prompt", prompt]);
    let is_taken = found["reaches_threshold"] == true;
    found["routed_to"].as_str().filter(|_| is_taken).unwrap_or("nowhere").into()
}

fn fix(project: &Project) -> Value {
    report(project, &["--fix", "--yes"])
}

fn office() -> Project {
    let project = with_routes(
        r#""presentation/create-presentation": "decks",
           "spreadsheet/create-spreadsheet": "sheets",
           "jira/jira-ticket": "jira""#,
    );
    project
        .skill("decks", "Use for 'presentation'.")
        .skill("sheets", "Use for 'spreadsheet'.")
        .skill("jira", "Use for 'jira ticket'.");
    project
}

#[test]
fn a_common_word_leaves_all_routes_at_once_and_their_phrases_still_arrive() {
    let project = office();
    let prompts =
        ["create a presentation", "create a spreadsheet", "Create a jira issue", "create a class"];
    let go = || prompts.map(|prompt| destination(&project, prompt));
    assert_eq!(go(), ["decks", "sheets", "decks", "decks"]);
    fix(&project);
    assert_eq!(go(), ["decks", "sheets", "jira", "nowhere"]);
}

#[test]
fn a_word_that_one_route_must_keep_is_not_dropped_into_its_lap() {
    let project = office();
    project.write("skillcue.toml", "protect = ['skills/sheets']\n");
    fix(&project);
    assert_eq!(destination(&project, "create a presentation"), "decks");
    assert_eq!(destination(&project, "create a class"), "decks");
}

#[test]
fn a_change_is_described_keyword_by_keyword() {
    let project = office();
    project
        .run(&["routes", "--full"])
        .says("line 1: change `create-presentation` to `(create)-presentation`");
    let proposal = &report(&project, &["--full"])["proposals"][0];
    assert_eq!(proposal["removed"], json!(["create"]));

    let project = with_routes(r#""slides/to-slides": "decks""#);
    project.skill("decks", "Use for 'slides'.").run(&["routes", "--full"]).says("drop `to-slides`");
    assert_eq!(report(&project, &["--full"])["proposals"][0]["removed"], json!(["to-slides"]));
}

#[test]
fn a_keyword_of_the_table_stays_with_its_route() {
    let project = with_routes(r#""vault/rekey": "vault""#);
    project.skill("vault", "Use for 'vault'.").skill("rekey-disks", "Use for 'rekey' or 'luks'.");
    assert_eq!(column(&fix(&project)["proposals"], "key"), ["(the)-luks"]);
    assert_eq!(destination(&project, "rekey"), "vault");
}

#[test]
fn no_everyday_word_is_added_nor_one_that_lies_within_such() {
    for (name, phrases, key) in [
        ("strategy", "'lean' or 'swot analysis'", "swot-(analysis)"),
        ("strategy", "'lean canvas' or 'bcg'", "(the)-bcg"),
        ("branch", "'branch', 'branching' or 'gitflow'", "gitflow"),
        ("tidy", "'clean up' or 'package.json'", ""),
        ("bundler", "'webpack' or 'esbuild'", "esbuild"),
        ("webpack", "'webpack' or 'loader'", "webpack"),
    ] {
        let project = with_routes(r#""commit/push": "commit""#);
        project.skill("commit", "Use for 'commit'.").skill(name, &format!("Use for {phrases}."));
        let fixed = fix(&project);
        let keys = column(&fixed["proposals"], "key").concat();
        assert_eq!(keys.trim_end_matches("/bundler"), key, "{phrases}");
        let prompts = ["clean up the boolean logic", "push this branch"];
        assert_eq!(prompts.map(|prompt| destination(&project, prompt)), ["nowhere", "commit"]);
    }
}

#[test]
fn an_added_word_matches_inside_no_other_listed_or_not() {
    for (word, host) in [
        ("tempo", "temporary"),
        ("grams", "programs"),
        ("helm", "overwhelmed"),
        ("oven", "proven"),
        ("consul", "consult"),
        ("lectors", "collectors"),
    ] {
        let project = with_routes("");
        project.skill("hobby", &format!("Use for '{word}'."));
        fix(&project);
        assert_eq!([word, host].map(|text| destination(&project, text)), ["hobby", "nowhere"]);
    }
}

#[test]
fn a_keyword_gains_weight_from_its_prompt_and_not_by_saying_a_word_twice() {
    let project = with_routes(r#""terrarium": "plants", "lighting-design": "lamps""#);
    project.skill("lamps", "Use for 'lighting' or 'lighting design'.");
    skill_with_cases(&project, "plants", &["terrarium lighting"]);
    assert_eq!(column(&fix(&project)["proposals"], "key"), ["terrarium/terrarium-(lighting)"]);
    let prompts = ["terrarium lighting", "lighting"];
    assert_eq!(prompts.map(|text| destination(&project, text)), ["plants", "lamps"]);
}

#[test]
fn an_agent_gets_no_route_that_mends_none_of_its_prompts() {
    let keys = |phrase: &str| {
        let project = with_routes(r#""report/report-card": "cards""#);
        let text = format!("---\nname: sommelier\ndescription: Use for '{phrase}'.\n---\n");
        project.skill("cards", "Use for 'report'.").write("agents/sommelier.md", text);
        column(&report(&project, &["--full"])["proposals"], "key").concat()
    };
    assert_eq!(["ask the sommelier", "report card"].map(keys), ["sommelier", ""]);
}

#[test]
fn a_word_that_many_of_the_frameworks_files_use_is_not_added() {
    let keys = |users: usize| {
        let project = with_routes("");
        project.skill("helper", "Use for 'widgetron' or 'gizmotron'.");
        for at in 0..users {
            let text = format!("---\nname: s{at}\n---\nStart the Widgetron first.\n");
            project.write(&format!("skills/s{at}/SKILL.md"), text);
        }
        column(&report(&project, &["helper"])["proposals"], "key").concat()
    };
    assert_eq!([1, 5].map(keys), ["widgetron/gizmotron", "gizmotron"]);
}

#[test]
fn a_shortened_keyword_does_not_start_to_match_inside_other_words() {
    let project = with_routes(r#""fact-check": "facts""#);
    project.skill("facts", "Use for 'fact check'.");
    assert_eq!(column(&fix(&project)["proposals"], "key"), ["fact-(check)"]);
    let prompts = ["fact check this", "check the logs", "refactor the factory"];
    assert_eq!(prompts.map(|text| destination(&project, text)), ["facts", "nowhere", "nowhere"]);
}

#[test]
fn a_misroute_that_is_left_names_its_keyword_and_an_edit_that_works() {
    let project = with_routes(r#""review/code-review": "code-review", "literature": "papers""#);
    project.skill("code-review", "Use for 'review'.");
    skill_with_cases(&project, "papers", &["review the paper"]);
    project
        .run(&["routes", "--fix", "--yes"])
        .says("taken by code-review: `review` (2 times) in the route `review/code-review`")
        .says("risk ");

    let remedy = &report(&project, &["--full"])["remedies"][0];
    assert_eq!(remedy["prompt"], "review the paper");
    let mut table = project.read(TABLE);
    for change in remedy["changes"].as_array().unwrap() {
        table = table.replacen(&change["old_key"].to_string(), &change["key"].to_string(), 1);
    }
    assert_eq!(destination(project.write(TABLE, table), "review the paper"), "papers");
}

#[test]
fn a_skill_with_no_safe_route_is_told_what_one_would_cost() {
    let project = with_routes(r#""push": "commit""#);
    project.skill("commit", "Use for 'push'.").skill("branch", "Use for 'branch'.");
    let full = report(&project, &["--full"]);
    assert_eq!(full["proposals"], json!([]));
    let remedy = &full["remedies"][0];
    assert_eq!(remedy["changes"], json!([{"skill": "branch", "old_key": null, "key": "branch"}]));
    let risk = remedy["risk"].as_str().unwrap();
    assert!(risk.starts_with("\"push this branch\" would go to branch, not commit"), "{risk}");
}
