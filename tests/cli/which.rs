//! `skillcue which`.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Project;

fn project() -> Project {
    let project = Project::new();
    project
        .skill("pdf-merge", "Merge several PDF files into one. Do not use for splitting pages.")
        .skill("pdf-split", "Split a PDF into single pages or chapters.")
        .skill("sales-chart", "Plot monthly revenue from a spreadsheet.");
    project
}

#[test]
fn shows_the_best_skills_with_the_words_for_and_against() {
    assert_snapshot!(project().run(&["which", "split this PDF into its chapters"]));
}

#[test]
fn says_when_no_skill_fits() {
    let project = project();
    assert_snapshot!(project.run(&["which", "what is the weather in Oslo?"]));
    let report = project.run(&["which", "what is the weather in Oslo?", "-f", "json"]).json();
    assert_eq!(report["winner"], json!(null));
}

#[test]
fn json_ranks_the_skills_and_writes_nothing() {
    let project = project();
    let run = project.run(&["which", "split this PDF into its chapters", "skills", "-f", "json"]);
    let report = run.exits(0).json();
    assert_eq!([&report["kind"], &report["winner"]], ["which", "pdf-split"]);
    assert_eq!(report["predicted"], true);
    assert_eq!([&report["skills"][0]["rank"], &report["skills"][1]["rank"]], [1, 2]);
    assert_eq!(report["skills"][1]["words_against"], json!(["split"]));
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn a_skill_that_is_asked_for_gets_advice() {
    let project = project();
    let text = "---\ndescription: Plot monthly revenue.\n---\nReads invoices.\n";
    project.write("skills/sales-chart/SKILL.md", text);
    let prompt = "merge the PDF invoices from Lisbon";
    assert_snapshot!(project.run(&["which", prompt, "--top", "1", "--skill", "sales-chart"]));
}

#[test]
fn twins_tie_and_are_shown_as_hard_to_tell_apart() {
    let project = Project::new();
    for name in ["alpha", "beta"] {
        project.skill(name, "Rotate, crop and resize holiday photos for printing.");
    }
    assert_snapshot!(project.run(&["which", "crop and resize my holiday photos"]));
}

#[test]
fn another_language_is_unsure() {
    project()
        .run(&["which", "帮我把这些文件合并成一个"])
        .says("no clear winner")
        .says("another language");
}

#[test]
fn an_agent_predicts_from_the_text_that_it_keeps() {
    let project = project();
    let padding = "Follows the house style in every respect. ".repeat(30);
    project.skill("notify", &format!("{padding}Announces a deploy in the Slack channel."));
    let prompt = "announce the deploy in our Slack channel";
    project.run(&["which", prompt]).says("notify fits this prompt's words best");
    assert_snapshot!(project.run(&[
        "which",
        prompt,
        "--agent",
        "codex",
        "--agent-version",
        "0.169"
    ]));
}

#[test]
fn a_skill_that_the_agent_drops_cannot_be_called() {
    let project = project();
    project.write(
        "skills/fax/SKILL.md",
        "\u{feff}---\nname: fax\ndescription: Send a fax.\n---\nGo.\n",
    );
    let winner = |agent| {
        project.run(&["which", "use $fax", "--agent", agent, "-f", "json"]).json()["winner"].clone()
    };
    assert_eq!([winner("claude"), winner("codex")], [json!("fax"), json!(null)]);
}

#[test]
fn control_characters_in_a_name_stay_text() {
    let project = Project::new();
    project.write("x/SKILL.md", "---\nname: \"fax\\e[2J\"\ndescription: Send a fax.\n---\n");
    project.run(&["which", "send a fax"]).exits(0).says("fax\\u{1b}[2J");
}

#[test]
fn bad_input_exits_2_and_the_rest_is_still_predicted() {
    let project = project();
    project.run(&["which", " "]).exits(2).says("the prompt is empty");
    project.run(&["which", "merge PDFs", "nowhere"]).exits(2).says("nowhere");
    project.run(&["which", "merge PDFs", "skills", "nowhere"]).exits(2).says("pdf-merge");
}
