//! `completions` and `man`.

use crate::help::commands;
use crate::support::Project;

#[test]
fn every_shell_gets_every_command() {
    let (project, commands) = (Project::new(), commands());
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = project.run(&["completions", shell]).exits(0).stdout;
        for word in commands.iter().map(String::as_str).chain(["min-recall"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    project.run(&["completions", "tcsh"]).exits(2).says("possible values: bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_values() {
    let project = Project::new();
    project.write("script", project.run(&["completions", "bash"]).stdout);
    let complete = |line: &str| {
        let script = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _skillcue "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
            printf %s "${COMPREPLY[*]}""#;
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(project.path("")).args(["-c", script, "bash"]).args(line.split(' '));
        crate::support::Run::of(&mut bash).exits(0).stdout
    };
    assert_eq!(complete("skillcue tri"), "trigger");
    assert_eq!(complete("skillcue trigger --min-r"), "--min-recall");
    assert_eq!(complete("skillcue trigger --runtime o"), "opencode offline");
}

#[test]
fn each_page_that_the_manual_names_is_written() {
    let project = Project::new();
    project.run(&["man", "--dir", "share/man1"]).exits(0).says("pages to share/man1");
    let manual = project.run(&["man"]).exits(0).says("EXIT STATUS").stdout;
    assert_eq!(manual, project.read("share/man1/skillcue.1"));
    for command in commands() {
        assert!(manual.contains(&format!("skillcue\\-{command}(1)")), "{command}");
        let page = project.read(&format!("share/man1/skillcue-{command}.1"));
        assert!(page.contains(&format!(".TH skillcue-{command} 1")), "{page}");
    }
}

#[test]
fn one_commands_page_is_printed() {
    let project = Project::new();
    project.run(&["man", "trigger"]).exits(0).says(r"\-\-min\-recall");
    project.run(&["man", "triger"]).exits(2).says("did you mean `trigger`?");
    project.write("file", "").run(&["man", "--dir", "file"]).exits(2).says("cannot write file/");
}
