use super::{Fault, Level, Rule, Subject};
use crate::check::rule::Location;
use crate::text::{shorten, show_path};

pub const RULE: Rule = Rule {
    id: "suite.conflict",
    level: Level::Warning,
    summary: "a prompt is labelled both ways",
    explanation: r"
One case says that the prompt should fire the skill, and another that it should not. One of them will
always fail.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let faults = subject.suites().conflicts.iter().map(|conflict| {
        let ((file, line), (other_file, other_line)) = (&conflict.negative, &conflict.positive);
        let (prompt, other) = (shorten(&conflict.prompt, 60), show_path(other_file));
        let message =
            format!("\"{prompt}\" should not fire here, but should at {other}:{other_line}");
        Fault::new(message, "remove one of the two")
            .about(&prompt)
            .at(Location::of_line(show_path(file).into(), *line))
    });
    faults.collect()
}
