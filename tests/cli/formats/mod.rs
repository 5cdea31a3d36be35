//! The formats that `test`, `trigger` and `report` share, each read back by a parser of its own.
//! tests/html has what needs a browser.

mod annotations;
mod choice;
mod html;
mod junit;
mod markdown;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const FAKE_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_agent");
const FORMATS: [&str; 5] = ["html", "junit", "markdown", "sarif", "github"];

/// Something that would end or escape each format, and then what drives a terminal.
const HOSTILE: &str = "</script></details><!-- | ]]> &amp; %0A {0} [a](http://a.test/_b_) **c** `d\n::error::e\r\u{1b}[2J\u{202e}\u{1}";
/// [`HOSTILE`] as a report shows it on one line.
const HOSTILE_LINE: &str = r"</script></details><!-- | ]]> &amp; %0A {0} [a](http://a.test/_b_) **c** `d ::error::e \u{1b}[2J\u{202e}\u{1}";

fn case(id: &str, prompt: &str) -> Value {
    json!({"id": id, "prompt": prompt, "type": "implicit", "expected": "trigger"})
}

/// The suite has one case a line, from line 2.
fn with_cases(cases: &[Value]) -> Project {
    let project = Project::new();
    project.skill("pdf", "Extract text and tables from PDF files. Use when reading a PDF.");
    project.skill("dinner", "Plan weekly meals and a grocery list. Use when cooking.");
    let cases: String = cases.iter().map(|case| format!("- {case}\n")).collect();
    project.write("skills/pdf/evals/triggers.yaml", format!("test_cases:\n{cases}"));
    project
}

/// On the fake agent, these pass, fail, are inconclusive and cannot be measured.
fn every_verdict() -> Project {
    with_cases(&[
        case("good", "extract the tables load:pdf"),
        case("lost", "plan weekly meals and a grocery list load:dinner"),
        case("torn", "read this cycle:pdf,-"),
        case("broken", "read that crash"),
    ])
}

/// A failure in each part of `test`, with `text` as the prompt, the name or the output.
fn every_part_failing(text: &str) -> Project {
    let project = with_cases(&[case("lost", text)]);
    let name = json!(format!("Bad {text}"));
    project.write("skills/bad/SKILL.md", format!("---\nname: {name}\ndescription: Files.\n---\n"));
    let routes = json!({"routes": {"grocery/meals": "dinner", "tables/extract": "pdf"}});
    project.write("hooks/scripts/lib/intent-routes.json", routes.to_string());
    let flows = json!({"cases": [{"name": text, "expect": {"path": ["start"]}}]});
    project.write("skills/dinner/tests/flows.yaml", flows.to_string());
    project.write("skills/dinner/scripts/words", text);
    let script = "#!/bin/sh\ncat \"$(dirname \"$0\")/words\" >&2\nexit 3\n";
    project.script("skills/dinner/scripts/run", script);
    project
}

/// `test` or `trigger` on the fake agent, with two trials a case, one after the other.
fn live(project: &Project, command: &str, args: &[&str]) -> Run {
    let mut command = project.command(&[command, "-r", "claude", "--agent-bin", FAKE_AGENT]);
    command.args(["--yes", "--trials", "2", "--retries", "0", "-j", "1"]).args(args);
    Run::of(command.env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", "dummy-key"))
}

/// Saves a run of 150 skills as `large.json`. Its 5,000 cases fail, with long prompts and steps.
fn large_run() -> Project {
    let project = with_cases(&[case("lost", "load:dinner")]);
    let mut report = live(&project, "trigger", &["-f", "json"]).exits(1).json();
    let skill = |number: usize| format!("a-skill-with-quite-a-long-name-{}", number % 150);
    let results = (0..5000).map(|number| {
        let mut result = report["results"][0].clone();
        let step = |step| format!("Bash: cat {number}/{step}/{}", "deep/".repeat(20));
        result["skill"] = skill(number).into();
        result["test_id"] = format!("case-{number}").into();
        result["prompt"] = format!("prompt {number}: {}", "a <long> 請求 ".repeat(70)).into();
        result["steps"] = (0..6).map(step).collect();
        result
    });
    report["results"] = results.collect();
    for number in 0..150 {
        report["skill_paths"][skill(number)] = format!("skills/{}", skill(number)).into();
        report["descriptions"][skill(number)] = "Wordy. ".repeat(500).into();
    }
    project.write("large.json", report.to_string());
    project
}

#[test]
fn no_format_passes_on_a_control_character() {
    let project = every_part_failing(HOSTILE);
    for format in FORMATS.into_iter().chain(["console"]) {
        let out = live(&project, "test", &["-f", format]).exits(1).stdout;
        assert!(out.replace("{{", "{").contains("u{202e}"), "{out}");
        let is_raw = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
        assert_eq!(out.chars().find(|&c| is_raw(c)), None, "in {format}");
    }
}

#[test]
fn no_line_of_a_report_in_a_job_log_is_a_workflow_command() {
    let project = every_part_failing("::error::a ##[error]a\n  ::error::b");
    for command in ["test", "trigger"] {
        for format in ["console", "html", "junit"] {
            let out = live(&project, command, &["-f", format, "--verbose"]).exits(1).stdout;
            assert!(out.contains("::error::b"), "{out}");
            let is_command = |line: &&str| line.trim().starts_with("::") || line.contains("##[");
            assert_eq!(out.lines().find(is_command), None, "in {format}");
        }
    }
}

#[test]
fn report_renders_a_saved_run_as_the_run_itself_would() {
    let project = every_part_failing("a prompt");
    live(&project, "test", &["-o", "saved.json"]).exits(1);
    for format in ["sarif", "github"] {
        let again = project.run(&["report", "saved.json", "-f", format]).exits(1);
        assert_eq!(again.stdout, live(&project, "test", &["-f", format]).stdout);
    }
}

#[test]
fn a_cases_name_and_the_runs_duration_are_in_every_report() {
    let mut named = case("lost", "plan weekly meals load:dinner");
    named["name"] = json!("Asks for a menu");
    let project = with_cases(&[named]);
    let mut saved = live(&project, "trigger", &["-f", "json"]).exits(1).json();
    saved["duration_ms"] = json!(125_400);
    project.write("saved.json", saved.to_string());
    let render = |format| project.run(&["report", "saved.json", "-f", format]);
    for format in FORMATS.into_iter().chain(["console"]) {
        render(format).says("Asks for a menu");
    }
    for format in ["console", "markdown", "html"] {
        render(format).says("the run took 2 min 5 s");
    }
    render("junit").says(r#"time="125.400""#);
}

#[test]
fn the_extension_of_the_output_picks_the_format() {
    let project = every_verdict();
    let starts = [("html", "<!doctype"), ("xml", "<?xml"), ("md", "## skillcue"), ("sarif", "{")];
    for (extension, start) in starts {
        let file = format!("report.{extension}");
        assert_eq!(live(&project, "trigger", &["-o", &file]).exits(3).stdout, "");
        assert!(project.read(&file).starts_with(start), "{file}");
    }
}
