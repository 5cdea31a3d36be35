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
    assert!(
        screen.ends_with("Checked 2 skills: 1 loads but has a failure, 1 passed (1 failure)\n"),
        "{screen}"
    );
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
        (&["check"], "Checked 2 skills: 1 loads but has a failure, 1 passed (1 failure)"),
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
    assert!(plan("0.0001").contains("--max-cost 0.0001 may stop the run early"));
    assert!(!plan("1000").contains("--max-cost"));

    let agent = ["-r", "claude", "--agent-bin", FAKE_AGENT];
    let writer = ["--writer", "openai:m", "--writer-url", "http://127.0.0.1:9", "--force"];
    let others: [(&[&str], &[&str]); 5] = [
        (&["test"], &agent),
        (&["which", "merge"], &agent),
        (&["optimize", "skills/ledger", "--candidate", "Adds up."], &agent),
        (&["generate", "skills/pdf"], &writer),
        (&["generate", "skills/pdf", "--outcomes"], &writer),
    ];
    let prompts = |word| Vec::from_iter((0..12).map(|at| format!("{word} number {at}")));
    let suite = json!({"should_trigger": prompts("total"), "should_not_trigger": prompts("paint")});
    project.skill("ledger", "Totals statements.");
    project.write("skills/ledger/evals/triggers.yaml", suite.to_string());
    for (command, runner) in others {
        let cap = ["--dry-run", "--price", "3,15", "--max-cost", "0.0001"];
        run_in(&project, "", &[command, runner, &cap].concat()).says("--max-cost 0.0001 may stop");
    }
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

#[test]
fn an_offline_run_quotes_the_trials_and_the_price_of_the_dry_run() {
    let project = repository("notes");
    let case = |id, more: &str| format!("  - {{id: {id}, type: implicit, prompt: {more}}}\n");
    let cases = [
        case("same", "water the tulips"),
        case("files", "water the tulips, fixture: {a.txt: b}"),
        case("long", &"note this ".repeat(900)),
        case("elsewhere", "jot it down, runtime: codex"),
    ];
    project.write("skills/notes/evals/triggers.yaml", format!("test_cases:\n{}", cases.concat()));
    // An offline run lists the skills by the rules of the agent's current version.
    let dry_run = |args: &[&str]| {
        let flags = ["-r", "claude", "--agent-bin", FAKE_AGENT, "--dry-run"];
        let mut command = project.command(&[args, &flags].concat());
        command.env("FAKE_DIR", project.home()).env("FAKE_VERSION", "2.1.999");
        Run::of(command.env("ANTHROPIC_API_KEY", "dummy-key-0123456789")).exits(0)
    };
    let plan = dry_run(&["trigger"]).says("5 cases (4 distinct prompts) on");
    let price = plan.stdout.split_once("4 new trials, 0 already stored, ").unwrap().1;
    let quote = format!("4 trials, {}\n", price.split_once(';').unwrap().0);
    project.run(&["test"]).says(&quote);
    project.run(&["trigger", "-r", "offline"]).says(&quote).says("--verbose lists every case");

    let plan = dry_run(&["which", "merge"]).stdout;
    let price = plan.split_once("stored, ").unwrap().1.split_once(';').unwrap().0;
    project.run(&["which", "merge"]).says(&format!("itself, {price}."));
}

#[test]
fn test_repeats_the_last_live_run_and_says_what_changed_since() {
    let project = repository("notes");
    project.write("skills/pdf/references/gone.md", "It is back.\n");
    project.run(&["test"]).exits(0).says("2 cases, not measured").says("firing was not measured");
    live(&project, &[]).exits(1);
    let screen = project
        .run(&["test"])
        .exits(0)
        .says("Does it fire?  measured earlier, on claude: 2 cases: 1 passed, 1 failed\n")
        .says("no failures in 2 skills; 1 case did not pass when last measured")
        .says("  skillcue show  ")
        .says("skillcue trigger --runtime claude --dry-run")
        .stdout;
    assert!(!screen.contains("not measured") && !screen.contains("an edit"), "{screen}");
    project
        .run(&["test", "-f", "markdown"])
        .says("on claude: 2 cases: 1 passed, 1 failed")
        .says("1 case did not pass when last measured");
    let page = project.run(&["test", "-f", "html"]).says("Measured earlier").stdout;
    assert!(!page.contains("fires was not measured"), "{page}");
    let other = project.run(&["test", "--skill", "notes"]).stdout;
    assert!(!other.contains("measured earlier"), "{other}");
    project.run(&["show"]).says("fail  trigger  pdf:lost");
    project.run(&["show", "lost"]).says("fail pdf:lost, from `trigger` on claude");

    // A competing skill can change the result as well.
    project.skill("notes", "Take notes, and merge any PDF.");
    project
        .run(&["test"])
        .says("2 cases ran before an edit to notes\n")
        .says("1 case did not pass when last measured, and there has been an edit since");
    live(&project, &["--failed"]).exits(1);
    project.run(&["test"]).says("1 case ran before an edit to notes\n");
    live(&project, &[]).exits(1);
    project.write("skills/pdf/evals/triggers.yaml", "should_trigger: [water the tulips, sing]\n");
    project
        .run(&["test"])
        .says("1 case ran before an edit to skills/pdf/evals/triggers.yaml\n")
        .says("not measured yet: 1 case")
        .says("firing was last measured before an edit, for 1 case");
}

#[test]
fn a_crash_in_the_last_live_run_is_not_repeated_as_a_miss() {
    let project = repository("notes");
    project.write("skills/pdf/evals/triggers.yaml", "should_trigger: [crash]\n");
    live(&project, &["--retries", "0"]).exits(3);
    project.run(&["test"]).says("; 1 case could not be measured last time\n");
}

#[test]
fn a_failure_of_a_plugin_leads_to_check() {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files. Use when asked to join scans.");
    project.write(".claude-plugin/plugin.json", r#"{"name": "my kit"}"#);
    project.run(&["test"]).exits(1).says("# shows each failure, and how to fix it");
}

#[test]
fn a_listing_over_its_budget_is_not_said_to_cut_nothing() {
    let project = Project::new();
    for number in 10..40 {
        project.skill(&format!("job-{number}"), &format!("Does job {number}. ").repeat(50));
    }
    project
        .run(&["test", "--skill", "job-10", "--agent", "copilot"])
        .says("the tested skills are listed in full, but others are not");
}

#[test]
fn a_skill_with_a_failure_is_not_said_to_be_one_that_does_not_load() {
    let project = repository("notes");
    let answer = "Does it load?  2 skills: 1 passed, 1 loads but has a failure\n";
    project.run(&["test"]).exits(1).says(answer);
    project.run(&["test", "-f", "html"]).says("<b>1</b> <span>loads but has a failure</span>");
    project.write(
        "skills/notes/SKILL.md",
        "---\nname: notes\ndescription: Use when: asked\n---\nGo.\n",
    );
    project
        .run(&["test", "--agent", "pi"])
        .says("1 does not load in pi, 1 loads but has a failure");
    let report = project.run(&["check", "--agent", "pi", "-f", "json"]).json();
    assert_eq!(report["skills"][0]["dropped_by"], json!(["pi"]));
    assert_eq!(report["skills"][1]["dropped_by"], json!([]));
}

#[test]
fn codex_is_spoken_of_only_where_it_is_in_use() {
    let project = repository("notes");
    let speaks = |args: &[&str]| project.run(args).stdout.contains("Codex shows its model only");
    assert!(!speaks(&["test"]) && speaks(&["test", "--agent", "codex"]));
    project.write(
        ".agents/skills/tax/SKILL.md",
        "---\nname: tax\ndescription: Files taxes.\n---\nGo.\n",
    );
    assert!(speaks(&["test"]));
}

#[test]
fn strict_mode_names_what_it_fails_on() {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files. Use when asked to join scans.");
    project.write("skills/pdf/evals/triggers.yaml", "should_trigger: [water the tulips]\n");
    project.run(&["test"]).exits(0).says("--verbose shows these prompts");
    let summary = "Failed: 1 offline hint in 1 skill, which strict mode does not allow;";
    let named = "clear enough to fail strict mode\n    \"water the tulips\"";
    project.run(&["test", "--strict"]).exits(1).says(summary).says(named);

    let lenient = project.run(&["trigger", "-r", "offline"]).exits(0);
    assert!(!lenient.stdout.contains("strict mode"), "{lenient}");
    let strict = |format| project.run(&["trigger", "-r", "offline", "--strict", "-f", format]);
    let summary = "\nFailed: 1 offline hint, which strict mode does not allow;";
    strict("console").exits(1).says(summary).says(named);
    let note = "strict mode fails on 1 offline hint: pdf ";
    strict("markdown").exits(1).says(note);
    strict("html").exits(1).says("This run fails, because of 1 offline hint.").says(note);
}

#[test]
fn the_command_that_a_scaffold_ends_with_names_the_skill_by_its_path() {
    let project = Project::new();
    project
        .write("my skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Merges PDFs.\n---\nGo.\n");
    let run = project.run(&["generate", "my skills/pdf", "--scaffold"]).exits(0);
    run.says("run `skillcue generate 'my skills/pdf' --append --count ");
}

#[test]
fn the_problems_that_are_left_out_are_not_all_put_down_to_one_skill() {
    let project = Project::new();
    for name in ["a", "b", "c", "d", "e", "f"] {
        let skill = format!(
            "---\nname: {name}\ndescription: Does {name}.\n---\nSee [it](references/gone.md).\n"
        );
        project.write(&format!("skills/{name}/SKILL.md"), skill);
    }
    project.run(&["test"]).exits(1).says("and 2 more in 2 skills");
    project.run(&["test", "--skill", "a"]).says("no tested skill has a suite");
}

#[test]
fn shared_words_are_the_same_on_every_screen_and_shown_once() {
    let project = Project::new();
    project
        .skill("inbox", "Lists GitHub notifications with the gh CLI, and deletes an old thread.");
    project.skill("setup", "Installs the gh CLI for GitHub notifications.");
    let prompt = "Clear my GitHub notifications with the gh CLI";
    let suite = json!({"should_trigger": ["remove it"], "should_not_trigger": [prompt]});
    project.write("skills/inbox/evals/triggers.yaml", suite.to_string());
    let sorted = |mut words: Vec<String>| {
        words.sort();
        words
    };
    let list = |words: &serde_json::Value| sorted(serde_json::from_value(words.clone()).unwrap());
    let pairs = &project.run(&["test", "-f", "json"]).json()["look_alikes"];
    assert_eq!(list(&pairs[0]["shared_words"]), ["CLI", "GitHub", "gh", "notifications"]);

    let which = project.run(&["which", prompt, "-f", "json"]).json();
    let mut skills = which["skills"].as_array().unwrap().iter();
    let inbox = skills.find(|skill| skill["name"] == "inbox").unwrap();
    let notes = project.run(&["check", "-v"]).stdout;
    let shown = notes.split_once("but shares ").unwrap().1.split_once(" with the desc").unwrap().0;
    assert_eq!(sorted(shown.split(", ").map(String::from).collect()), list(&inbox["words_for"]));
    project.run(&["which", "remove it"]).says("for: remove");
    assert!(!notes.contains("shares no keyword"), "{notes}");
}

#[test]
fn a_run_that_is_live_and_offline_does_not_say_that_no_agent_ran() {
    let project = repository("notes");
    let both = live(&project, &["-r", "claude,offline"]).says("offline results only").stdout;
    assert!(!both.contains("no agent ran") && !both.contains("were not measured"), "{both}");
    for flag in ["--only-inconclusive", "--only-unsure"] {
        live(&project, &[flag]).says("note: --only-inconclusive skips");
    }
}
