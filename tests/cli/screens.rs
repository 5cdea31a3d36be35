//! What every screen has in common: its order, its paths, and what shows when it goes to a file.

use serde_json::json;

use crate::support::{FAKE_AGENT, Project, Run, untimed};

/// Two skills. `pdf` has a broken link, a case that passes, and one that loses to `winner`.
fn repository(winner: &str) -> Project {
    let project = Project::new();
    project.skill("notes", "Take meeting notes.");
    let skill =
        "---\nname: pdf\ndescription: Merge PDF files.\n---\n\nSee [it](references/gone.md).\n";
    project.write("skills/pdf/SKILL.md", skill);
    let cases = json!({"test_cases": [
        {"id": "lost", "type": "implicit", "prompt": format!("join on:a:load:pdf load:{winner}")},
        {"id": "quiet", "type": "negative", "prompt": "water the tulips"},
    ]});
    project.write("skills/pdf/evals/triggers.yaml", format!("{cases:#}"));
    project
}

fn run_in(project: &Project, folder: &str, args: &[&str]) -> Run {
    let mut command = project.command(args);
    command.current_dir(project.path(folder)).env("FAKE_DIR", project.home());
    Run::of(command.env("ANTHROPIC_API_KEY", "dummy-key-0123456789"))
}

fn live(project: &Project, args: &[&str]) -> Run {
    run_in(project, "", &[&["trigger", "--agent-bin", FAKE_AGENT], args].concat())
}

#[test]
fn failures_come_first_and_the_summary_last() {
    let project = repository("notes");
    let screen = live(&project, &[]).exits(1).stdout;
    assert_eq!(screen.lines().nth(2), Some("Failures"), "{screen}");
    assert!(screen.lines().last().unwrap().starts_with("2 cases: 1 passed, 1 failed"), "{screen}");
    assert!(!screen.contains("quiet"), "{screen}");
    live(&project, &["-v"]).says("quiet").says("comparing words offline gives the same answer");

    let screen = project.run(&["check"]).exits(1).stdout;
    assert!(screen.starts_with("failure[references.exist]"), "{screen}");
    assert!(screen.ends_with("Checked 2 skills: 1 failed, 1 passed (1 failure)\n"), "{screen}");
}

#[test]
fn what_does_not_apply_is_left_out() {
    let project = repository("notes");
    for format in ["console", "markdown", "html"] {
        let screen = project.run(&["test", "-f", format]).exits(1).stdout;
        assert!(
            !screen.contains("no route table") && !screen.contains("no flow cases"),
            "{screen}"
        );
    }
    let screen = project.run(&["test"]).stdout;
    assert!(screen.starts_with("Failures\n") && !screen.contains("Does it help?"), "{screen}");
    assert_eq!(project.run(&["test", "-f", "json"]).json()["not_run"]["routes"], "no route table");
}

#[test]
fn a_report_that_goes_to_a_file_leaves_its_outcome_on_standard_error() {
    let project = repository("notes");
    project.write("hooks/scripts/lib/intent-routes.json", r#"{"routes": {"join": "pdf"}}"#);
    project.script("skills/notes/scripts/run", "#!/bin/sh\nexit 1\n");
    project.write("skills/notes/tests/flows.yaml", "cases: [{name: a, expect: {path: [b]}}]\n");
    let outcomes: [(&[&str], &str); 18] = [
        (&["test", "--skill", "pdf", "--skip-tests"], "Failed: 1 failure"),
        (&["report", "0.json"], "Failed: 1 failure"),
        (&["check"], "Checked 2 skills: 1 failed, 1 passed (1 failure)"),
        (&["trigger", "-r", "offline"], "2 cases, not measured"),
        (&["trigger", "--list"], "2 cases in 1 file"),
        (
            &["which", "merge", "-r", "claude", "--agent-bin", FAKE_AGENT, "--dry-run"],
            "1 case on claude",
        ),
        (&["trigger", "--agent-bin", FAKE_AGENT], "2 cases: 1 passed, 1 failed"),
        (&["show"], "1 of 2 cases did not pass last time"),
        (&["which", "merge PDF files"], "pdf fits this prompt's words best"),
        (&["listing"], "2 skills: 2 in full"),
        (&["usage"], "Read 0 prompts in 0 sessions"),
        (&["flow"], "1 case: 0 passed, 1 failed"),
        (&["routes"], "2 prompts: 1 PASS, 1 WEAK"),
        (&["routes", "--prompt", "join"], "pdf scores "),
        (&["routes", "--batch", "skills/*"], "2 skills: 1 passed, 1 failed"),
        (&["add", "staple my scans", "--skill", "pdf"], "Added 1 case for pdf"),
        (&["generate", "skills/notes", "--scaffold"], "Wrote 5 cases for 1 skill"),
        (
            &["optimize", "skills/pdf", "-r", "offline", "--candidate", "Join.", "--shorten", "99"],
            "Nothing to do",
        ),
    ];
    // The reports are left in the repository, where none may be taken for a suite.
    for (at, (command, outcome)) in outcomes.into_iter().enumerate() {
        let file = format!("{at}.json");
        let run = run_in(&project, "", &[command, &["-o", &file]].concat());
        assert!(
            run.stderr.contains(&format!("note: wrote {file}\n{outcome}")),
            "{command:?}: {run}"
        );
        assert_eq!(run.stdout, "", "{command:?}");
    }
    project.run(&["trigger", "--list"]).exits(0).says(" cases in 2 files\n");
}

#[test]
fn paths_start_from_where_the_user_stands() {
    let project = repository("notes");
    let root = project.path("").canonicalize().unwrap();
    let skills = root.join("skills").to_str().unwrap().to_owned();
    let screen = |path| untimed(&project.run(&["test", path]).exits(1).stdout);
    assert_eq!(screen(&skills), screen("skills"));
    // Scripts get back the paths that they gave.
    let report = project.run(&["check", &skills, "-f", "json"]).json();
    assert_eq!(report["skills"][1]["skill_path"], format!("{skills}/pdf/SKILL.md"));

    run_in(&project, "skills", &["show"]).exits(2).says("no live run in ../.skillcue");
    live(&project, &["skills"]).exits(1);
    run_in(&project, "skills/pdf", &["show", "lost", "-v"])
        .says("  evals/triggers.yaml:")
        .says("trace   ../../.skillcue/traces/")
        .says("then    cd ../.. && skillcue trigger skills ");
    run_in(&project, "skills", &["prune"]).says("from ../.skillcue,");
    let again = ["trigger", "--agent-bin", FAKE_AGENT, "-f", "json"];
    run_in(&project, "skills", &again).says(&format!("\"{}/.skillcue/traces/", root.display()));
}

#[test]
fn a_dry_run_gives_one_total_and_holds_it_against_the_cap() {
    let project = repository("notes");
    let plan = |cap| {
        let flags = ["--dry-run", "--model", "a,b", "--price", "3,15", "--max-cost", cap];
        live(&project, &flags).exits(0).says("in all, about $").stdout
    };
    assert!(plan("0.0001").contains("--max-cost may stop the run early"));
    assert!(!plan("1000").contains("--max-cost"));
}

#[test]
fn a_finding_stays_old_and_paths_are_short_however_a_baseline_has_them() {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files. Use when asked to join scans.");
    let both_ways = "should_trigger: [zzz qqq]\nshould_not_trigger: [zzz qqq]\n";
    project.write("skills/pdf/evals/triggers.yaml", both_ways);
    let root = project.path("").canonicalize().unwrap();
    let check = ["check", root.to_str().unwrap(), "--strict"];
    let saved = project.run(&[&check[..], &["-f", "json"]].concat()).exits(1).stdout;
    assert!(saved.contains("suite.conflict"), "{saved}");
    project.write("../old.json", saved);
    let compare = [&check[..], &["--baseline", "../old.json"]].concat();
    project.run(&compare).exits(0);
    project.skill("more", "Merges PDF files. Use when asked to join scans.");
    let screen = project.run(&compare).exits(1).stdout;
    assert!(screen.contains(" skills/") && !screen.contains(root.to_str().unwrap()), "{screen}");

    // The message of this one has the file's path.
    project.write("skills/bad/SKILL.md", [0xff, 0, 0xc0, 0x80, 0]);
    project.run(&[&check[..], &["-o", "../old.json"]].concat()).exits(1);
    project.run(&compare).exits(0);
}

#[test]
fn a_loss_to_a_built_in_skill_is_for_ones_own_description_to_fix() {
    let advice =
        "help: lost to code-review, which is built into the agent: make the description of pdf";
    live(&repository("code-review"), &[]).exits(1).says(advice);
    let advice = "help: lost to notes: say in the description of pdf what sets it apart";
    live(&repository("notes"), &[]).exits(1).says(advice);
}

#[test]
fn pass_rates_by_type_keep_models_apart() {
    let screen = live(&repository("notes"), &["--model", "a,b"]).exits(1).stdout;
    let rows = screen.lines().filter(|line| line.starts_with("  implicit"));
    let rows: Vec<_> = rows.map(|row| row.split_whitespace().take(3).collect::<Vec<_>>()).collect();
    assert_eq!(
        rows,
        [["implicit", "claude/a", "100%"], ["implicit", "claude/b", "0%"]],
        "{screen}"
    );
}
