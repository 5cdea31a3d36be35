//! `skillcue routes`.

mod batch;
mod fix;
mod harm;
mod prompts;
mod score;
mod table;
mod verdicts;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Project;

const TABLE: &str = "hooks/scripts/lib/intent-routes.json";

/// A project with only a table, whose `routes` are these entries.
fn with_routes(entries: &str) -> Project {
    let project = Project::new();
    project.write(TABLE, format!("{{\"routes\": {{{entries}}}}}\n"));
    project
}

/// A copy of `examples/routes`.
fn example() -> Project {
    let (project, source) = (Project::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let source = source.join("examples/routes");
    for entry in ignore::Walk::new(&source).flatten().filter(|entry| entry.path().is_file()) {
        let relative = entry.path().strip_prefix(&source).unwrap().to_str().unwrap();
        project.write(relative, fs::read(entry.path()).unwrap());
    }
    project
}

/// Writes a skill and its suite. A prompt that starts with `!` is a negative case.
fn skill_with_cases(project: &Project, name: &str, prompts: &[&str]) {
    let cases = prompts.iter().map(|prompt| {
        json!({"query": prompt.trim_start_matches('!'), "should_trigger": !prompt.starts_with('!')})
    });
    project.skill(name, &format!("Handles {name}."));
    project
        .write(&format!("skills/{name}/evals/triggers.json"), cases.collect::<Value>().to_string());
}

fn report(project: &Project, args: &[&str]) -> Value {
    project.run(&[&["routes", "-f", "json"], args].concat()).json()
}

/// One text field of each item in a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or("null")).collect()
}

#[test]
fn the_example_on_the_console() {
    insta::assert_snapshot!(example().run(&["routes", "--full"]));
}

#[test]
fn the_example_in_markdown() {
    let run = example().run(&["routes", "--full", "-f", "markdown"]);
    insta::with_settings!({filters => vec![(r"\d{4}-\d\d-\d\d", "DATE")]}, {
        insta::assert_snapshot!(run);
    });
}

#[test]
fn users_text_stays_text() {
    let project = with_routes(r#""x|<b>`\u001b[2J/scan": "evil\u001b", "file": "files""#);
    skill_with_cases(&project, "files", &["scan | <script>\u{1b}[31m\nnext"]);
    for format in ["console", "markdown"] {
        let run = project.run(&["routes", "--fix", "-f", format]).exits(1).says("MISROUTE");
        assert!(!run.to_string().contains('\u{1b}'), "{run}");
    }
    let markdown = project.run(&["routes", "-f", "markdown"]).stdout;
    let row = markdown.lines().find(|line| line.starts_with("| scan")).unwrap();
    assert_eq!(row.replace("\\|", "").matches('|').count(), 6, "{row}");
    assert!(!markdown.contains('<'), "{markdown}");
}
