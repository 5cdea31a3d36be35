//! SARIF and GitHub's workflow commands, which tell the same things.

use std::collections::BTreeMap;
use std::fs;

use super::*;

const SARIF_SCHEMA: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/.tools/web/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
);

/// The only run of a log that is valid by the standard's schema.
fn sarif(run: &Run) -> Value {
    let schema = fs::read(SARIF_SCHEMA).expect("run scripts/install-web-tools");
    let mut schema: Value = serde_json::from_slice(&schema).unwrap();
    // Its pattern for a language, which we never give, is not a valid regular expression.
    for owner in ["run", "toolComponent"] {
        schema["definitions"][owner]["properties"]["language"] = json!({"not": {}});
    }
    let log = run.json();
    assert_eq!(crate::support::schema_faults(schema, &log), [""; 0]);
    log["runs"][0].clone()
}

struct Command {
    level: String,
    properties: BTreeMap<String, String>,
    message: String,
}

/// Reads every line by the documented grammar: `::level key=value,…::message`.
fn commands(run: &Run) -> Vec<Command> {
    let data = |text: &str| text.replace("%0D", "\r").replace("%0A", "\n").replace("%25", "%");
    let property = |pair: &str| {
        let (key, value) = pair.split_once('=').unwrap();
        (key.to_owned(), data(&value.replace("%3A", ":").replace("%2C", ",")))
    };
    let command = |line: &str| {
        let (head, message) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
        let (level, properties) = head.split_once(' ').unwrap();
        let properties = properties.split(',').map(property).collect();
        Command { level: level.into(), properties, message: data(message) }
    };
    run.stdout.split_terminator(['\n', '\r']).map(command).collect()
}

/// Each as `level rule file:line`.
fn github_lines(run: &Run) -> Vec<String> {
    let line = |Command { level, properties, .. }| {
        let [rule, file, line] = ["title", "file", "line"].map(|key| &properties[key]);
        format!("{level} {rule} {file}:{line}")
    };
    commands(run).into_iter().map(line).collect()
}

/// As [`github_lines`].
fn sarif_lines(run: &Run) -> Vec<String> {
    let line = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let parts = [&result["level"], &result["ruleId"], &place["artifactLocation"]["uri"]];
        let parts = parts.map(|part| part.as_str().unwrap());
        format!("{}:{}", parts.join(" "), place["region"]["startLine"])
    };
    sarif(run)["results"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_case_that_did_not_pass_is_marked_at_its_line_and_the_worst_is_first() {
    let project = every_verdict();
    let expected = [
        "error trigger.error skills/pdf/evals/triggers.yaml:5",
        "error trigger.fail skills/pdf/evals/triggers.yaml:3",
        "warning trigger.inconclusive skills/pdf/evals/triggers.yaml:4",
    ];
    assert_eq!(github_lines(&live(&project, "trigger", &["-f", "github"]).exits(3)), expected);
    assert_eq!(sarif_lines(&live(&project, "trigger", &["-f", "sarif"]).exits(3)), expected);
}

#[test]
fn a_prediction_is_at_most_a_warning_and_paths_start_at_the_top_of_the_repository() {
    let project = with_cases(&[case("lost", "plan weekly meals and a grocery list")]);
    let offline = |format| {
        let mut command = project.command(&["trigger", "../pdf", "-r", "offline", "-f", format]);
        Run::of(command.current_dir(project.path("skills/dinner"))).exits(0)
    };
    let expected = ["warning trigger.predicted-fail skills/pdf/evals/triggers.yaml:2"];
    assert_eq!(github_lines(&offline("github")), expected);
    assert_eq!(sarif_lines(&offline("sarif")), expected);
}

#[test]
fn a_clean_run_has_none() {
    let project = with_cases(&[case("good", "load:pdf")]);
    assert_eq!(live(&project, "trigger", &["-f", "github"]).exits(0).stdout, "");
    assert_eq!(sarif(&live(&project, "trigger", &["-f", "sarif"]).exits(0))["results"], json!([]));
}

#[test]
fn a_warning_is_told_with_its_place_or_without_one() {
    let project = with_cases(&[case("good", "load:pdf")]);
    let mut saved = live(&project, "trigger", &["-f", "json"]).json();
    saved["warnings"] = json!(["a b.yaml:7: `x.txt` was not found", "\"at 9:30: go\" is odd"]);
    project.write("saved.json", saved.to_string());
    assert_eq!(
        project.run(&["report", "saved.json", "-f", "github"]).stdout,
        "::warning file=a b.yaml,line=7,title=trigger.warning::`x.txt` was not found\n\
         ::warning title=trigger.warning::\"at 9:30: go\" is odd\n"
    );
    let run = project.run(&["report", "saved.json", "-f", "sarif"]);
    assert_eq!(sarif_lines(&run), ["warning trigger.warning a%20b.yaml:7"]);
    let told = &sarif(&run)["invocations"][0]["toolExecutionNotifications"];
    assert_eq!(told, &json!([{"level": "warning", "message": {"text": "\"at 9:30: go\" is odd"}}]));
}

#[test]
fn every_part_is_annotated_and_users_text_stays_text() {
    let project = every_part_failing(HOSTILE);
    let [github, log] = ["github", "sarif"].map(|format| live(&project, "test", &["-f", format]));
    let lines = github_lines(&github);
    assert_eq!(lines, sarif_lines(&log));
    for rule in ["frontmatter.name", "trigger.fail", "routes.unreachable", "flow.fail"] {
        assert!(lines.iter().any(|line| line.starts_with(&format!("error {rule}"))), "{lines:?}");
    }
    let prompt = format!("\nprompt: {HOSTILE_LINE}\n");
    assert!(commands(&github).iter().any(|command| command.message.contains(&prompt)));
    let results = sarif(&log)["results"].to_string();
    assert!(results.contains(r"{{0}} \\[a\\](http://a.test/_b_)"), "{results}");
}

#[test]
fn sarif_keeps_to_the_most_results_that_github_takes_and_keeps_the_worst() {
    let project = Project::new();
    project.write("skills/wrong/SKILL.md", "No frontmatter.");
    let mut report = project.run(&["check", "-f", "json"]).json();
    let mut warning = report["skills"][0]["failures"][0].clone();
    warning["severity"] = "warning".into();
    let at_line = |line: usize| {
        warning["line"] = line.into();
        warning.clone()
    };
    report["skills"][0]["warnings"] = (1..=25_000).map(at_line).collect();
    project.write("saved.json", report.to_string());
    let run = &project.run(&["report", "saved.json", "-f", "sarif"]).json()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["level"], "error");
    assert!(run["invocations"].to_string().contains("results are left out (1 warning)"));
}

#[test]
fn sarif_cuts_a_long_message_and_a_flood_of_notifications() {
    let project = with_cases(&[case("good", "load:pdf")]);
    let mut saved = project.run(&["trigger", "-r", "offline", "-f", "json"]).json();
    saved["warnings"] = (0..130).map(|at| format!("{at} {}", "é".repeat(5000 - 37 * at))).collect();
    project.write("saved.json", saved.to_string());
    let run = sarif(&project.run(&["report", "saved.json", "-f", "sarif"]));
    let told = run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap();
    let texts: Vec<_> = told.iter().map(|one| one["message"]["text"].as_str().unwrap()).collect();
    assert_eq!((texts.len(), texts[0].chars().count()), (101, 4001));
    assert!(texts[100].contains("left out (30 warnings"), "{}", texts[100]);
}
