//! The comment on a pull request.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::github::{Fault, TOKEN};
use super::runner::Job;
use super::*;

const DINNER: &str = "skills/dinner/SKILL.md";

fn append(project: &Project, text: &str) {
    project.write(DINNER, project.read(DINNER) + text);
}

/// A job with no baseline, on a pull request that adds a broken link.
fn failing() -> (Project, Runner, Job) {
    let add_link = |project: &Project| append(project, "\nSee [the menu](menu.md).\n");
    let (project, event) = pull_request(&origin(&[SPLIT_PROMPT]), add_link);
    let mut runner = runner_for(event);
    let job = runner.job(&project, &[("baseline", "none")]).exits(1);
    (project, runner, job)
}

#[test]
fn one_comment_has_only_what_changed_and_says_when_all_is_fixed() {
    let origin = origin(&[SPLIT_PROMPT]);
    append(&origin, "\nSee [the wines](wines.md).\n\nSee [the bread](bread.md).\n");
    commit(&origin);
    let (project, event) = pull_request(&origin, |project| {
        project.write(DINNER, project.read(DINNER).replace("See [the bread](bread.md).", ""));
        append(project, "See [the menu](menu.md).\n");
        project.skill("pdf-split", "Bake sourdough bread.").skill("pages", SPLITTING);
    });
    let mut runner = runner_for(event);
    let job = runner.job(&project, &[]).exits(1);
    assert!(job.outputs["comment-url"].ends_with("/pull/7#issuecomment-0"));
    let comment = runner.github.only();
    insta::with_settings!({filters => vec![(r"\b[0-9a-f]{12}\b", "[commit]")]}, {
        insta::assert_snapshot!(comment);
    });
    assert!(job.summary.contains("1 new finding, 1 fixed finding, 1 changed case"));

    // The author takes the change back. The old broken links fail nothing.
    let (project, event) = pull_request(&origin, |_| {});
    runner.event = event;
    runner.job(&project, &[]).exits(0);
    let comment = runner.github.only();
    let fixed = "skillcue: passed\n\nEverything that failed in the last run is now fixed.\n\nNothing changed";
    assert!(comment.contains(fixed), "{comment}");

    // Where there was never anything to say, nothing is said.
    runner.github.state().comments.clear();
    let job = runner.job(&project, &[]).exits(0);
    assert_eq!((runner.github.bodies().len(), &*job.outputs["comment-url"]), (0, ""));
    assert_eq!(job.commands(), [""; 0]);
}

#[test]
fn the_comment_is_found_on_a_later_page_and_a_copy_of_it_is_left_alone() {
    let (project, mut runner, job) = failing();
    let first = runner.github.only();
    let others = [("", "A deleted account's.".to_owned()), ("someone", first.clone())];
    runner.github.state().comments.splice(..0, others.into_iter().cycle().take(200));
    runner.comment_again(&project, &job);
    let second = runner.github.only();
    assert!(second.contains("/actions/runs/2)"), "{second}");
    assert_eq!(runner.github.state().comments[1].1, first);

    // A slow run of an earlier commit ends last.
    runner.runs = 0;
    runner.comment_again(&project, &job).says("A later run");
    assert_eq!(runner.github.only(), second);

    runner.github.state().comments.truncate(200);
    runner.comment_again(&project, &job);
    assert_eq!((runner.github.only(), runner.github.state().comments.len()), (second, 201));
}

#[test]
fn each_job_of_a_matrix_and_each_workflow_keeps_its_own_comment() {
    let (project, mut runner, _) = failing();
    let mut count = |workflow: &str, matrix: Value, with: (&str, &str)| {
        (runner.variables, runner.matrix) = (vec![("GITHUB_WORKFLOW", workflow.into())], matrix);
        runner.job(&project, &[("baseline", "none"), with]).exits(1);
        runner.github.bodies()
    };
    assert_eq!(count("Skills", Value::Null, ("args", "--strict")).len(), 1);
    let bodies = count("Skills", json!({"os": "mac`os @all"}), ("args", ""));
    assert!(bodies[1].contains("### skillcue on `mac'os @all`: failed"), "{bodies:?}");
    assert_eq!(count("Nightly", Value::Null, ("args", "")).len(), 3);
    // A name takes the place of all that.
    assert_eq!(count("Skills", Value::Null, ("comment-name", "docs")).len(), 4);
    assert_eq!(count("Nightly", json!({"os": 1}), ("comment-name", "docs")).len(), 4);
    assert_eq!(count("Weekly", Value::Null, ("comment", "false")).len(), 4);
}

#[test]
fn where_it_may_not_comment_it_says_why_and_the_summary_has_the_results() {
    let (project, mut runner, job) = failing();
    assert!(job.summary.contains("menu.md"), "{}", job.summary);
    runner.github.state().comments.clear();
    let fault = |on, status, body| Fault { on, status, body, ..Fault::default() };
    let read_only = fault("POST", 403, r#"{"message": "Resource not accessible by integration"}"#);
    let locked = r#"{"message": "Unable to create comment because issue is locked."}"#;
    let limited = fault("GET", 403, r#"{"message": "API rate limit exceeded"}"#);
    let down = Fault { header: Some(("Retry-After", "0")), ..fault("GET", 503, "<html>") };
    let refusals = [
        (vec![read_only], "add `pull-requests: write`"),
        (vec![fault("POST", 403, locked)], "issue is locked"),
        (vec![limited], "rate limit"),
        (vec![Fault { status: 429, header: Some(("Retry-After", "3600")), ..limited }], "429"),
        (vec![down, down], "answered 503"),
        (vec![fault("GET", 200, "<html>Sign in</html>")], "could not be understood"),
        (vec![Fault { header: Some(("Location", "/moved")), ..fault("GET", 301, "") }], "301"),
        (vec![fault("GET", 400, r#"{"message": "a\n::error::forged"}"#)], "a%0A::error"),
    ];
    for (faults, cause) in refusals {
        runner.github.state().faults = faults.into();
        runner.comment_again(&project, &job).says("::notice ").says("job summary").says(cause);
    }
    runner.event["pull_request"]["head"]["repo"]["full_name"] = "someone/skills".into();
    runner.github.state().faults = [read_only].into();
    runner.comment_again(&project, &job).says("from a fork");
    assert!(!runner.github.state().requests.iter().any(|request| request.contains("/moved")));

    runner.event = json!({});
    runner.comment_again(&project, &job).says("no pull request");
    assert_eq!(runner.github.bodies(), [""; 0]);
}

#[test]
fn a_second_try_makes_no_second_comment() {
    let (project, mut runner, job) = failing();
    runner.github.state().comments.clear();
    let lost = Fault { on: "POST", status: 502, is_carried_out: true, ..Fault::default() };
    runner.github.state().faults = [lost].into();
    assert_eq!(runner.comment_again(&project, &job).stdout, "");
    assert!(runner.github.only().contains("menu.md"));
}

#[test]
fn a_flood_fits_the_comment_and_users_text_stays_text() {
    let hostile = "@someone #12 </details><img src=x> [a](http://a.test) ##[error]x\n::error::x";
    let prompts: Vec<_> =
        (0..150).map(|at| format!("{hostile} {at} {SPLIT_PROMPT} {}", "<".repeat(150))).collect();
    let origin = origin(&prompts.iter().map(String::as_str).collect::<Vec<_>>());
    let (project, event) = pull_request(&origin, |project| {
        project.skill("pdf-split", "Bake sourdough bread.").skill("dinner", SPLITTING);
    });
    let mut runner = runner_for(event);
    runner.job(&project, &[]).exits(0);
    let comment = runner.github.only();
    assert!(comment.contains("150 changed cases") && comment.contains("Left out"), "{comment}");
    let (mut links, mut shown) = (0, String::new());
    for event in Parser::new_ext(&comment, Options::ENABLE_TABLES) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => assert!(!html.contains("<img")),
            Event::Start(Tag::Link { .. }) => links += 1,
            Event::Text(text) => shown += &text,
            _ => {}
        }
    }
    assert_eq!(links, 1, "only the link to the run");
    assert!(shown.contains("@\u{2060}someone #\u{2060}12 </details><img src=x>"), "{shown}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_token_is_in_no_process_that_a_skills_code_runs_under() {
    let origin = origin(&[SPLIT_PROMPT]);
    let test = r#"
import os, pathlib
def test_records_the_variables_up_to_the_step():
    seen, pid = b"", os.getpid()
    while b"SKILLCUE_INPUTS" not in seen:
        process = pathlib.Path(f"/proc/{pid}")
        seen += (process / "environ").read_bytes()
        pid = (process / "stat").read_text().rsplit(")", 1)[1].split()[1]
    pathlib.Path(os.environ["SEEN"]).write_text(repr(seen) + f"; can reach later steps: {'GITHUB_OUTPUT' in os.environ}")
    assert False, "so that there is a comment"
"#;
    let (project, event) = pull_request(&origin, |project| {
        project.write("skills/dinner/tests/test_variables.py", test);
    });
    let mut runner = runner_for(event);
    runner.variables = vec![("SEEN", project.path("../seen").display().to_string())];
    let job = runner.job(&project, &[]).exits(1);
    assert!(runner.github.only().contains("tests.run"));
    assert!(project.read("../seen").ends_with("can reach later steps: False"));
    assert!(!project.read("../seen").contains(TOKEN) && !job.run.to_string().contains(TOKEN));
    Run::of(Command::new("grep").args(["-rF", TOKEN]).arg(job.results().join("../.."))).exits(1);
}
