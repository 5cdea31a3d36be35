//! The bare command, `-h` and `--help`.

use crate::support::{Project, Run};

/// The commands that `--help` lists.
pub fn commands() -> Vec<String> {
    let help = Project::new().run(&["--help"]).exits(0).stdout;
    let rows = help.lines().skip_while(|line| !line.starts_with("Start here"));
    let rows = rows.take_while(|row| !row.is_empty());
    let names: Vec<_> = rows.map(|row| row[15..].split(' ').next().unwrap().to_owned()).collect();
    assert!(names.len() > 15, "{help}");
    names
}

/// On a terminal so wide that nothing wraps.
fn unwrapped(project: &Project, args: &[&str]) -> String {
    Run::of(project.command(args).env("COLUMNS", "100")).exits(0).stdout
}

fn assert_fits_a_screen(help: &str) {
    assert!(help.lines().count() <= 24, "too long:\n{help}");
    assert!(help.lines().all(|line| line.chars().count() <= 80), "too wide:\n{help}");
}

/// Each as its arguments, without what is for the shell.
fn examples(help: &str) -> Vec<Vec<String>> {
    let lines = help.lines().filter_map(|line| line.strip_prefix("  skillcue "));
    lines.map(|line| shlex::split(line.split(['>', '|']).next().unwrap()).unwrap()).collect()
}

#[test]
fn the_bare_command_asks_the_four_questions_and_names_every_command() {
    let project = Project::new();
    let help = unwrapped(&project, &[]);
    assert_fits_a_screen(&help);
    assert_eq!(help, unwrapped(&project, &["-h"]));
    assert!(commands().iter().all(|command| help.contains(command)), "{help}");
    insta::assert_snapshot!(help);
}

#[test]
fn every_commands_short_help_fits_a_screen_and_has_two_examples_that_parse() {
    let project = Project::new();
    for command in commands() {
        let help = unwrapped(&project, &[&command, "-h"]);
        assert_fits_a_screen(&help);
        let examples = examples(&help);
        assert_eq!(examples.len(), 2, "{help}");
        for example in examples {
            assert_eq!(example[0], command);
            // A wrong flag or value is refused before `-h` is reached.
            let words: Vec<_> = example.iter().map(String::as_str).chain(["-h"]).collect();
            project.run(&words).exits(0);
        }
    }
}

#[test]
fn short_help_has_the_everyday_flags() {
    let project = Project::new();
    let all = commands().into_iter().map(|command| unwrapped(&project, &[&command, "-h"]));
    insta::assert_snapshot!(all.collect::<Vec<_>>().join("\n---\n"));
}

#[test]
fn long_help_has_every_flag_in_groups_and_those_of_other_tools_last() {
    let project = Project::new();
    let help = project.run(&["trigger", "--help"]).exits(0).stdout;
    let order = [
        "\nWhat to test:",
        "  --install-set",
        "\nOutput:",
        "\nGates:",
        "  --min-recall",
        "\nLive runs:",
        "\nSpending:",
        "\nFor scripts that were written for other tools:",
        "  --provider",
        "\nExamples:",
    ];
    let places = order.map(|text| help.find(text).unwrap_or_else(|| panic!("no {text} in {help}")));
    assert!(places.is_sorted(), "{help}");
}

#[test]
fn a_value_that_looks_like_the_short_flag_hides_nothing_from_the_parser() {
    let project = Project::new();
    project.skill("pdf", "Merge PDF files.");
    project.write("hooks/scripts/lib/intent-routes.json", r#"{"routes": {"merge": "pdf"}}"#);
    project
        .run(&["routes", "--scorer", "hook", "--prompt", "-h"])
        .exits(0)
        .says("No route matches");
}
