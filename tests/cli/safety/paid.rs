//! Nothing is paid for that would be lost, or that another run has paid for.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::*;
use crate::support::{wait_until, wait_until_gone};

fn files_in(folder: PathBuf) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn agents_die_with_skillcue_and_the_next_run_removes_their_folders() {
    for signal in ["KILL", "QUIT"] {
        let project = clone_with(&["first:hang load:pdf"]);
        agent_that(
            &project,
            r#"mkdir -p kept/deep; chmod 500 kept; setsid sleep 600 & echo $! >"$FAKE_DIR/daemon""#,
        );
        // A test that a shell runs in the background would pass on that SIGQUIT is ignored.
        let mut command = started_by(
            &[
                "python3",
                "-c",
                "import os, signal, sys; signal.signal(3, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])",
            ],
            &trigger_command(&project, &OWN_AGENT),
        );
        let mut child =
            command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let read = |name| fs::read_to_string(project.home().join(name)).unwrap_or_default();
        wait_until("the agent hangs", || read("hanging").ends_with('\n'));
        let kill = format!("kill -s {signal} -- -{}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        child.wait().unwrap();
        (read("hanging") + &read("daemon")).split_whitespace().for_each(wait_until_gone);
        assert!(!files_in(project.tmp()).is_empty());
        trigger(&project, &OWN_AGENT).exits(0);
        assert_eq!(files_in(project.tmp()), [] as [PathBuf; 0]);
    }
}

#[test]
fn the_output_and_the_store_are_checked_before_the_first_trial() {
    let project = clone_with(&["load:pdf"]);
    project.write("file", "");
    for output in ["file/report.json", "skills"] {
        trigger(&project, &["-o", output]).exits(2).says("cannot write");
    }
    trigger(&project, &["--state-dir", "file"]).exits(3).says("cannot write to the store");
    assert_eq!(started(&project), 0);
}

#[test]
fn no_trial_starts_once_the_store_cannot_be_written() {
    let project = clone_with(&["load:pdf a", "load:pdf b", "load:pdf c"]);
    let trials = project.path(".skillcue/trials");
    agent_that(&project, &format!("rm -r '{0}'; touch '{0}'", trials.display()));
    let run = trigger(&project, &[&OWN_AGENT[..], &["-j", "1", "-f", "json"]].concat());
    let report = run.exits(3).says("cannot write to the store").json();
    assert_eq!((started(&project), &report["results"][0]["verdict"]), (1, &json!("pass")));
}

#[test]
fn a_flood_is_not_retried_and_only_its_tail_is_kept() {
    let event = r#"printf '{"type":"system","pad":"%099999d"}\n' 0"#;
    for flood in ["yes >&2", "yes | tr -d '\\n'"] {
        let project = clone_with(&["load:pdf"]);
        let script =
            format!("echo >>\"$FAKE_DIR/started\"; for n in $(seq 30); do {event}; done; {flood}");
        agent_that(&project, &script);
        trigger(&project, &OWN_AGENT).exits(3).says("limit of");
        let sizes = files_in(project.path(".skillcue/traces/v1"))
            .into_iter()
            .map(|file| file.metadata().unwrap().len());
        assert!((1 << 19..1 << 21).contains(&sizes.sum::<u64>()));
        assert_eq!(started(&project), 1);
    }
}

#[test]
fn two_runs_on_one_store_pay_once_and_others_do_not_wait() {
    let project = clone_with(&["load:pdf a", "load:pdf b", "load:pdf c"]);
    let gate = r#"echo >>"$FAKE_DIR/waiting"; until [ -e "$FAKE_DIR/go" ]; do sleep 0.02; done"#;
    agent_that(&project, gate);
    let start = |log: &str| {
        let mut command =
            trigger_command(&project, &[&OWN_AGENT[..], &["--trials", "2", "-f", "json"]].concat());
        let log = fs::File::create(project.home().join(log)).unwrap();
        command.stdout(Stdio::piped()).stderr(log).spawn().unwrap()
    };
    let first = start("first");
    wait_until("the first run pays", || project.home().join("waiting").exists());
    let second = start("second");
    wait_until("the second run waits", || {
        project.read("../home/second").contains("another skillcue process")
    });
    trigger(&project, &["--max-turns", "4"]).exits(0);

    project.write("../home/go", "");
    let usage = [first, second].map(|run| {
        let usage = &Run::from(run.wait_with_output().unwrap()).exits(0).json()["usage"];
        [usage["trials_run"].clone(), usage["trials_cached"].clone()]
    });
    assert_eq!((json!(usage), started(&project)), (json!([[6, 0], [0, 6]]), 9));
}

#[test]
fn a_store_that_git_tracks_is_not_believed() {
    let project = clone_with(&["first:load:pdf"]);
    track(&project);
    trigger(&project, &[]).exits(0);
    // As a CI cache would restore it.
    trigger(&project, &[]).exits(0);
    assert_eq!(started(&project), 1);

    track(&project);
    trigger(&project, &[]).exits(1).says("git tracks");
    trigger(&project, &[]).exits(1);
    assert_eq!(started(&project), 2);
    project.run(&["show"]).exits(2).says("is tracked by git");
    trigger(&project, &["--failed"]).exits(2).says("is tracked by git");
}

#[test]
fn an_agent_that_may_run_commands_starts_with_known_variables_only() {
    let project = clone_with(&["load:pdf"]);
    agent_that(&project, r#"env >"$FAKE_DIR/agent"; bash -c env >"$FAKE_DIR/shell""#);
    let given = |args: &[&str]| {
        let mut command = trigger_command(&project, &[&OWN_AGENT[..], args].concat());
        command.envs(["OPENAI_API_KEY", "APP_MODE", "LANG", "NPM_TOKEN"].map(|name| (name, "C")));
        Run::of(&mut command).exits(0);
        ["agent", "shell"].map(|who| {
            let variables = project.read(&format!("../home/{who}"));
            let names = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "APP_MODE", "LANG", "NPM_TOKEN"];
            Vec::from_iter(names.into_iter().filter(|name| variables.contains(&format!("{name}="))))
                .join(" ")
        })
    };
    let approved = given(&["--allowed-tools", "Bash", "--pass-env", "FAKE_DIR,NPM_TOKEN"]);
    assert_eq!(approved, ["ANTHROPIC_API_KEY LANG NPM_TOKEN", "LANG NPM_TOKEN"]);
    assert_eq!(given(&[])[1], "LANG");
}
