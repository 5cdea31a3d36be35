//! `--runtime offline`.

use insta::assert_snapshot;

use super::*;

fn offline(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["trigger", "--runtime", "offline"], args].concat())
}

#[test]
fn predictions_say_so_write_nothing_and_fail_a_run_only_when_asked() {
    let project = roster(json!([
        positive("extract the text and tables from these PDF files"),
        positive("book me a flight to Lisbon on Friday"),
    ]));
    let report = offline(&project, &["-f", "json"]).exits(0).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail"]));
    assert_eq!(
        (column(&report, "predicted"), column(&report, "rank")),
        (json!([true, true]), json!([1, 2]))
    );
    assert_eq!(column(&report, "winner"), json!(["pdf", null]));
    offline(&project, &[]).exits(0).says("2 cases, not measured").says("Lisbon");
    offline(&project, &["--strict"]).exits(1);
    offline(&project, &["--min-recall", "0.6"]).exits(1);
    assert!(!project.path(".skillcue").exists());
}

#[test]
fn with_an_agent_it_predicts_from_what_that_agent_lists() {
    let project = roster(json!([positive("extract the text and tables from these PDF files")]));
    project
        .write("skills/pdf/SKILL.md", format!("\u{feff}{}", project.read("skills/pdf/SKILL.md")));
    assert_eq!(offline(&project, &["--agent", "claude", "-f", "json"]).json()["tests_passed"], 1);
    offline(&project, &["--agent", "codex"])
        .exits(0)
        .says("Descriptions that the model does not see in full")
        .says("in Codex");
}

#[test]
fn no_cases_is_exit_2_and_says_where_it_looked() {
    let project = Project::new();
    offline(&project, &[]).exits(2).says("found no skill under .");
    project.skill("pdf", "PDFs.");
    offline(&project, &[]).exits(2).says("evals/triggers.yaml").says("skillcue generate");
}

#[test]
fn the_examples_pass() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/skills");
    let report = offline(&Project::new(), &[examples, "-f", "json"]).exits(0).json();
    assert_eq!((&report["skill_name"], &report["errors"]), (&Value::Null, &json!([])));
    assert!(report["tests_passed"].as_u64() > report["tests_failed"].as_u64());
}

/// A prompt that fits, two that another skill fits better, a near miss, and a hidden skill's.
fn contested() -> Project {
    let project = Project::new();
    let cases = "should_trigger:\n- extract the tables from this PDF\n- plan my weekly meals and groceries\n\
                 - write the grocery list for weekly meals\nshould_not_trigger:\n- extract text and tables from PDF files\n";
    project
        .skill("pdf", "Extract text and tables from PDF files.")
        .skill("dinner", "Plan weekly meals and a grocery list.")
        .write("skills/pdf/evals/triggers.yaml", cases)
        .write(
            "skills/fax/SKILL.md",
            "---\nname: fax\ndescription: Send a fax.\ndisable-model-invocation: true\n---\nGo.\n",
        )
        .write("skills/fax/evals/triggers.yaml", "should_trigger: [send a fax to Oslo]");
    project
}

#[test]
fn it_leads_with_the_pairs_that_compete_and_ends_with_a_live_run_and_its_price() {
    assert_snapshot!(offline(&contested(), &["skills"]));
}

#[test]
fn no_format_for_people_has_a_rate_a_grade_a_pass_or_blame() {
    let project = contested();
    offline(&project, &["-o", "saved.json"]).exits(0);
    for command in [&["trigger", "-r", "offline", "-v"][..], &["report", "saved.json"]] {
        for format in ["console", "markdown", "junit", "github", "sarif", "html"] {
            let run = project.run(&[command, &["-f", format]].concat()).exits(0);
            let run = run.says("dinner").says("meals").says("disable-model-invocation");
            // The page's own style and script serve live runs too.
            let page =
                run.stdout.split_once("<main").and_then(|(_, rest)| rest.split_once("</main>"));
            let text = page.map_or(&*run.stdout, |(page, _)| page).to_lowercase();
            for word in [
                "recall",
                "precision",
                "quality",
                "too broad",
                "too narrow",
                " pass",
                "<failure",
                "::error",
            ] {
                assert!(!text.contains(word), "`{word}` in {format}:\n{text}");
            }
            assert!(!["console", "junit"].contains(&format) || !text.contains('%'), "{text}");
        }
    }
}

#[test]
fn the_page_does_not_call_an_unchanged_baseline_a_pass() {
    let project = contested();
    offline(&project, &["-o", "saved.json"]).exits(0);
    let run = offline(&project, &["--baseline", "saved.json", "-f", "html"]).says(">holds</span>");
    assert!(!run.stdout.contains(">pass</span>"));
}

#[test]
fn a_gate_shows_its_figure_whether_or_not_it_holds() {
    let project = contested();
    for format in ["console", "markdown", "junit", "html"] {
        for (bound, code) in [("0.3", 0), ("0.9", 1)] {
            for command in ["trigger", "test"] {
                let args =
                    [command, "skills/pdf", "-r", "offline", "--min-recall", bound, "-f", format];
                project.run(&args).exits(code).says("recall is 33");
            }
        }
    }
}

#[test]
fn a_case_with_run_checks_is_inconclusive() {
    let project = contested();
    let suite = "test_cases: [{prompt: extract the tables from this PDF, files_created: [a.csv]}]";
    let report = offline(
        project.write("skills/pdf/evals/triggers.yaml", suite),
        &["skills/pdf", "-f", "json"],
    )
    .json();
    assert_eq!(
        (column(&report, "verdict"), &report["overall_pass"]),
        (json!(["inconclusive"]), &json!(false))
    );
}

#[test]
fn a_named_agents_built_in_skills_compete() {
    let project = contested();
    let prompt = "poll the status every five minutes, as a recurring task";
    project.write("skills/pdf/evals/triggers.yaml", format!("should_trigger: ['{prompt}']"));
    let winner = |args: &[&str]| {
        column(&offline(&project, &[&["skills/pdf", "-f", "json"], args].concat()).json(), "winner")
    };
    assert_eq!(winner(&["--agent", "claude"]), json!(["loop"]));
    for args in [&[][..], &["--agent", "codex"], &["--agent", "claude", "--no-builtins"]] {
        assert_eq!(winner(args), json!([null]));
    }
    offline(&project, &["--agent", "claude"]).says("loop (built-in) fits 1 prompt meant for pdf");
    project.run(&["which", prompt, "--agent", "claude"]).says("loop (built-in)");
}

#[test]
fn with_an_agent_a_skill_that_it_would_not_find_is_said_to_be_unseen() {
    let project = Project::new();
    let folder = ".claude/skills/office/pdf";
    project.write(&format!("{folder}/SKILL.md"), "---\nname: pdf\ndescription: Merge PDFs.\n---\n");
    project.write(&format!("{folder}/evals/triggers.yaml"), "test_cases:\n- prompt: merge PDFs\n");
    let run = project.run(&["trigger", "--runtime", "offline", "--agent", "claude", "-f", "json"]);
    let note = &run.json()["results"][0]["listing_note"];
    assert!(note.as_str().is_some_and(|note| note.contains("never reached the model")), "{run}");
}
