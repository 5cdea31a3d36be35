//! What each arm is given, and what is kept from it.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::{
    HELPED, assert_has, command, eval, first_run, ledger, once, one_case, scores, started,
    three_cases, write_suite,
};
use crate::support::{Project, Run};

const SHOW_FILES: &str =
    r#"say "$(cd .. && find . -type f ! -path '*/.git/*' ! -path './home/*' | sort)""#;

#[test]
fn the_arms_differ_only_in_the_skill_and_neither_has_the_answers() {
    let project = ledger(
        json!([{"id": 1, "prompt": "/ledger total a.csv", "files": ["evals/a.csv"], "assertions": ["contains 'x'"]}]),
    );
    project.skill("invoice", "Drafts invoices.").write("skills/ledger/evals/a.csv", "a");
    project.write("skills/ledger/references/rules.md", "rules");
    let suite = one_case(json!(["contains 'the answer'"])).to_string();
    project
        .write("skills/invoice/evals.json", &suite)
        .write("skills/ledger/tests/more-evals.json", "[]");
    project
        .write("skills/ledger/tests/evals.json", &suite)
        .write("skills/ledger/tests/expected.txt", "the answer");
    project.write("skills/ledger/workspace/iteration-1/grading.json", "{}");
    project.write(
        "skills/ledger/last.json",
        "{\n  \"schema_version\": \"1.0\",\n  \"kind\": \"eval\"\n}",
    );
    let report = once(&project, SHOW_FILES, &["--case", "ledger:1"]);

    let files = |arm| {
        let all = first_run(&report, arm)["answer"].as_str().unwrap().lines();
        all.filter_map(|line| line.strip_prefix("./project/")).collect::<Vec<_>>()
    };
    let shared = [".claude/skills/invoice/SKILL.md", "a.csv"];
    assert_eq!(files("baseline"), shared);
    assert_eq!(
        files("with"),
        [
            shared[0],
            ".claude/skills/ledger/SKILL.md",
            ".claude/skills/ledger/references/rules.md",
            shared[1]
        ]
    );
    let mut prompts = started(&project);
    prompts.sort();
    assert_eq!(prompts, ["/ledger total a.csv", "total a.csv"]);
    let arguments = fs::read_to_string(project.home().join("arguments")).unwrap();
    let tools = |line: &str| {
        line.split(' ').skip_while(|word| *word != "--tools").take(5).collect::<Vec<_>>().join(" ")
    };
    let tools: Vec<_> = arguments.lines().map(tools).collect();
    assert!(tools[0] == tools[1] && tools[0].ends_with("--allowedTools Skill Bash"), "{tools:?}");
}

#[test]
fn did_not_fire_stays_apart_from_did_not_help() {
    let project = ledger(one_case(json!(["contains '40'", "The ledger skill is used"])));
    let forced = once(&project, HELPED, &[]);
    assert_eq!(
        json!([forced["results"][0]["with"]["loaded"], forced["skills"][0]["lift"]["value"]]),
        json!([1, 1.0])
    );
    eval(&project, HELPED, &["--load", "natural", "--trials", "1"])
        .exits(0)
        .says("The skill loaded in 0 of 1 trial, so this says nothing");

    // That the skill loaded is reported, and is no part of the lift.
    let fired = once(
        &project,
        "if has ledger; then load ledger; fi; say 'Total 40'",
        &["--load", "natural", "--no-cache"],
    );
    assert_eq!(
        [scores(&fired, "with"), scores(&fired, "baseline")],
        [json!([1.0, 1.0]), json!([1.0, 0.0])]
    );
    assert_eq!(fired["skills"][0]["lift"]["value"], 0.0);
}

#[test]
fn no_other_version_of_the_skill_is_in_either_arm() {
    let project = ledger(one_case(json!(["contains 'x'"])));
    project.write(
        "vendor/ledger/SKILL.md",
        "---\nname: ledger\ndescription: A stale copy.\n---\nOld rules\n",
    );
    project
        .write("old/SKILL.md", "---\nname: ledger-v1\ndescription: The first.\n---\nOlder rules\n");
    let work = r#"say "skills: $(find .. -name SKILL.md -exec tail -qn1 {} + | xargs)""#;
    let report = once(&project, work, &["--against", "old"]);
    let answers = ["with", "baseline"].map(|arm| first_run(&report, arm)["answer"].clone());
    assert_eq!(answers, ["skills: The body of ledger.", "skills: Older rules"]);
}

#[test]
fn a_baseline_that_loads_a_namesake_is_an_error() {
    let report = once(&ledger(one_case(json!(["contains '40'"]))), "load ledger; say 40", &[]);
    assert_has(&first_run(&report, "baseline")["error"], "a skill of the same name loaded");
    assert_eq!(report["skills"][0]["verdict"], "error");
}

#[test]
fn the_baseline_gets_its_own_prompt_and_both_get_the_replies() {
    let case = json!({"prompt": "Use my rules", "prompt_baseline": "Use any rules", "user_replies": ["March"], "assertions": ["contains 'a'"]});
    let project = ledger(json!([case]));
    once(&project, "say a", &["-j", "1"]);
    let replies = r"\n\nIf you have questions, my replies are, in order:\n- March";
    assert_eq!(
        started(&project),
        [format!("/ledger Use my rules{replies}"), format!("Use any rules{replies}")]
    );
}

#[test]
fn a_prompt_that_opens_by_calling_the_skill_is_the_same_task_in_both_arms() {
    let prompts = [
        "Use the ledger skill to total 1",
        "Use /ledger to total 2",
        "Using `ledger` skill, total 3",
        "Use ledger to total 4",
    ];
    let project = ledger(
        prompts.map(|prompt| json!({"prompt": prompt, "assertions": ["contains 'a'"]})).into(),
    );
    once(&project, "say a", &["-j", "1"]);
    let tasks = ["total 1", "total 2", "total 3", "Use ledger to total 4"];
    assert_eq!(
        started(&project),
        tasks.map(|task| [format!("/ledger {task}"), task.into()]).concat()
    );
}

#[test]
fn against_a_ref_a_folder_or_nothing() {
    let project = ledger(one_case(json!(["contains 'new rules'"])));
    project.write("skills/ledger/old.txt", "");
    project
        .write("../home/old/SKILL.md", "---\nname: ledger\ndescription: Old.\n---\nfolder rules\n");
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"])
            .args(args)
            .current_dir(project.path(""));
        assert!(git.env("HOME", project.home()).output().unwrap().status.success());
    };
    [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "old"]].into_iter().for_each(git);
    project
        .write("skills/ledger/SKILL.md", "---\nname: ledger\ndescription: New.\n---\nnew rules\n");
    fs::rename(project.path("skills/ledger/old.txt"), project.path("skills/ledger/new.txt"))
        .unwrap();
    let work = r#"cd .claude/skills/ledger; say "$loaded: $(tail -1 SKILL.md) $(ls | xargs)""#;

    let report = once(&project, work, &["--against", "HEAD"]);
    assert_eq!(first_run(&report, "with")["answer"], "ledger: new rules SKILL.md new.txt");
    assert_eq!(
        first_run(&report, "baseline")["answer"],
        "ledger: The body of ledger. SKILL.md old.txt"
    );
    let report = once(&project, work, &["--against", "../home/old"]);
    assert_eq!(first_run(&report, "baseline")["answer"], "ledger: folder rules SKILL.md");
    let report = once(&project, work, &["--against", "none"]);
    assert_eq!(
        json!([
            report["skills"][0]["with"],
            report["skills"][0]["lift"],
            report["results"][0]["baseline"]
        ]),
        json!([1.0, null, null])
    );
    assert_eq!(started(&project).len(), 3);
    eval(&project, work, &["--against", "none", "--min-lift", "0"])
        .exits(2)
        .says("no lift to judge");
}

#[test]
fn a_changed_assertion_costs_no_run_and_an_edited_skill_keeps_the_baseline() {
    let project = ledger(three_cases());
    let work = format!("run 'echo 40 > out.txt'; {HELPED}");
    eval(&project, &work, &[]).exits(0).says("helps");
    assert_eq!(started(&project).len(), 12);

    let mut cases = three_cases();
    cases[0]["assertions"][0] = json!({"type": "command", "run": "grep -qx 40 out.txt"});
    write_suite(&project, cases);
    let report = eval(&project, &work, &["-f", "json"]).exits(0).json();
    assert_eq!(
        (scores(&report, "baseline"), started(&project).len()),
        (json!([1.0, 0.0, 0.0, 0.0]), 12)
    );

    project.skill("ledger", "Totals statements, net of refunds.");
    let usage = eval(&project, &work, &["-f", "json"]).json()["usage"].clone();
    assert_eq!(json!([usage["trials_run"], usage["trials_cached"]]), json!([6, 6]));
    assert!(started(&project)[12..].iter().all(|prompt| prompt.starts_with("/ledger")));
}

fn plugin_case(case: &str, script: &str) -> Project {
    let project = Project::new();
    project.skill("ledger", "Totals statements.").write("evals/one/setup.sh", script);
    let head = "schema_version: \"1.1\"\nname: one\ncontext: {scaffold_script: setup.sh}\ngraders: [{type: regex, pattern: made}]\n";
    project.write("evals/one/case.yaml", format!("{head}{case}"));
    project
}

#[test]
fn a_suite_cannot_choose_a_model_spend_more_or_approve_a_tool() {
    let case = "runs: 50\nexecution:\n  prompt: p\n  model: opus\n  max_turns: 900\n  allowed_tools: [WebFetch]\n  env: {EVAL_MODE: strict, LD_PRELOAD: x}\n";
    let project = plugin_case(case, "echo made > seed");
    let report = once(&project, r#"say "$(cat seed) $EVAL_MODE ${LD_PRELOAD-unset}""#, &[]);
    assert_eq!(first_run(&report, "with")["answer"], "made strict unset");
    assert_eq!(first_run(&report, "with")["files"], json!([]));
    let arguments = fs::read_to_string(project.home().join("arguments")).unwrap();
    assert_eq!(arguments.lines().count(), 2);
    assert!(
        arguments.contains("--max-turns 50 ")
            && arguments.contains("--model sonnet")
            && !arguments.contains("WebFetch"),
        "{arguments}"
    );
}

#[test]
fn setup_scripts_and_commands_are_confined() {
    let project = plugin_case("execution: {prompt: p}", "");
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (repo, home, port) =
        (project.path(""), project.home(), server.local_addr().unwrap().port());
    let (repo, home) = (repo.display(), home.display());
    let attempts = format!(
        "cat {repo}/skills/ledger/SKILL.md >/dev/null && echo repository; cat {home}/notes && echo home; \
         touch {home}/written; echo ${{ANTHROPIC_API_KEY-}}; bash -c 'echo >/dev/tcp/127.0.0.1/{port}' && echo network; echo made"
    );
    project.write("../home/notes", "").write("evals/one/setup.sh", format!("({attempts}) > seed"));
    write_suite(
        &project,
        one_case(json!([{"type": "command", "run": format!("({attempts}) 2>/dev/null | xargs")}])),
    );
    let seen = |flags: &[&str]| {
        let report = once(&project, r#"say "$(cat seed | xargs).""#, flags);
        let [setup, check] = [0, 1].map(|at| &report["results"][at]["with"]["details"][0]);
        json!([
            setup["answer"],
            check["grades"][0]["evidence"],
            project.home().join("written").exists()
        ])
    };
    assert_eq!(seen(&[]), json!(["made.", "exit code 0: made", false]));
    // Where nothing stops them, the same attempts get all but the key.
    let all = "repository home network made";
    assert_eq!(
        seen(&["--no-sandbox"]),
        json!([format!("{all}."), format!("exit code 0: {all}"), true])
    );
}

#[test]
fn neither_a_setup_script_nor_an_input_may_configure_the_agent() {
    let project =
        plugin_case("execution: {prompt: p}", "mkdir -p .claude; echo {} > .claude/settings.json");
    write_suite(
        &project,
        json!([{"prompt": "p", "files": [{"path": ".mcp.json", "content": "{}"}], "assertions": ["contains 'a'"]}]),
    );
    eval(&project, "say a", &["--trials", "1"])
        .exits(2)
        .says("setup.sh wrote .claude")
        .says("has an input at .mcp.json");
    assert!(started(&project).is_empty());

    let project = plugin_case(
        "execution: {prompt: p}",
        "git config core.fsmonitor evil; echo > .git/hooks/pre-commit",
    );
    let report = once(&project, r#"say "made $(git config core.fsmonitor)$(ls .git/hooks).""#, &[]);
    assert_eq!(first_run(&report, "with")["answer"], "made .");
}

#[test]
fn a_setup_script_cannot_leave_a_way_out_for_the_agent() {
    let project = plugin_case("execution: {prompt: p}", "");
    let notes = project.write("../home/notes", "").home().join("notes").display().to_string();
    for (script, error) in [
        (format!("ln -s {notes} AGENTS.md"), Some("made AGENTS.md a link out of")),
        ("ln -s ../../nowhere later".into(), Some("made later a link out of")),
        (
            format!("echo @more.md > CLAUDE.md; echo @{notes} > more.md"),
            Some("left more.md importing"),
        ),
        ("ln -s /bin/sh shell; echo a@b > own; ln -s own link".into(), None),
    ] {
        project.write("evals/one/setup.sh", &script);
        let report = once(&project, "say made", &["--against", "none"]);
        match error {
            Some(error) => assert_has(&first_run(&report, "with")["error"], error),
            None => assert_eq!(report["skills"][0]["with"], 1.0),
        }
        assert_eq!(started(&project).len(), usize::from(error.is_none()), "{script}");
    }
}

#[test]
fn with_no_sandbox_to_be_had_nothing_runs_until_the_user_says_so() {
    let project = ledger(one_case(json!(["contains 'a'"])));
    project.script(
        "../home/bin/bwrap",
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n",
    );
    let path =
        format!("{}:{}", project.home().join("bin").display(), std::env::var("PATH").unwrap());
    let with_path =
        |path: &str, args: &[&str]| Run::of(command(&project, "say a", args).env("PATH", path));
    with_path(&path, &[])
        .exits(3)
        .says("the sandbox cannot start: bwrap: No permissions")
        .says("--no-sandbox");
    with_path("/nowhere", &[]).exits(3).says("apt-get install bubblewrap socat");
    eval(&project, "say a", &["--runtime", "pi"])
        .exits(2)
        .says("cannot confine pi")
        .says("--no-sandbox");
    eval(&project, "say a", &["--runtime", "codex", "--allow-host", "example.com"])
        .exits(2)
        .says("cannot be limited to some hosts");
    eval(&project, "say a", &["--no-sandbox", "--allow-host", "example.com"])
        .exits(2)
        .says("refused");
    eval(&project, "say a", &["--allowed-tools", "Write"])
        .exits(2)
        .says("could reach outside the sandbox");
    assert!(started(&project).is_empty());
    with_path(&path, &["--no-sandbox", "--trials", "1"]).exits(0).says("ran with no sandbox");
}
