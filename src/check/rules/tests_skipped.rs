use super::{Fault, Level, Rule, Subject};
use crate::check::contract::TestRun;

pub const RULE: Rule = Rule {
    id: "tests.skipped",
    level: Level::Warning,
    summary: "Python tests could not be run",
    explanation: r"
The skill has Python tests, and they were not run, because Python could not be started. The exit
code is 3, since a test that did not run did not pass. Tests that `--skip-tests` leaves out are not
reported.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let Some(TestRun::Unmeasured(reason)) = subject.tests else { return Vec::new() };
    let message = format!("the Python tests could not be run: {reason}");
    let help = "install Python 3, name it with --python, or pass --skip-tests";
    vec![Fault::new(message, help)]
}
