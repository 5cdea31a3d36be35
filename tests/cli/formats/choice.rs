//! Which command takes which format.

use super::every_part_failing;

#[test]
fn each_part_of_test_takes_every_format_alone() {
    let project = every_part_failing("plan weekly meals");
    let starts = [
        ("out.html", "<!doctype html>"),
        ("OUT.HTM", "<!doctype html>"),
        ("out.xml", "<?xml"),
        ("out.sarif", "{\n  \"$schema\""),
        ("out.json", "{\n  \"schema_version\""),
    ];
    for (command, culprit) in [("check", "bad"), ("routes", "pdf"), ("flow", "dinner")] {
        for (file, start) in starts {
            project.run(&[command, "-o", file]).exits(1);
            let written = project.read(file);
            assert!(written.starts_with(start) && written.contains(culprit), "{command} {file}");
        }
        assert!(project.run(&[command, "-f", "github"]).stdout.starts_with("::error "));
    }
}

#[test]
fn a_format_that_does_not_suit_is_refused_by_name_and_warned_of_by_extension() {
    let project = every_part_failing("plan weekly meals");
    let commands = [
        (&["which", "plan meals"][..], "console, json"),
        (&["generate", "skills/dinner", "--scaffold"], "console, json"),
        (&["listing"], "console, json, markdown"),
        (&["routes", "--prompt", "meals"], "console, json, markdown"),
    ];
    for (command, formats) in commands {
        let run = project.run(&[command, &["-o", "out.html"]].concat());
        run.says("writing console text")
            .says(&format!("has no html form; its formats are {formats}\n"));
        assert!(!project.read("out.html").contains("<html"));
        project.run(&[command, &["-f", "html"]].concat()).exits(2);
    }
    project.run(&["which", "plan meals", "-o", "out.html", "-f", "console"]).exits(0);
}
