use super::{Fault, Level, Rule, Subject};
use crate::check::contract::TestRun;

pub const RULE: Rule = Rule {
    id: "tests.skipped",
    level: Level::Warning,
    summary: "contract tests could not be run",
    explanation: r"
The skill has contract tests, and nothing is known of them, as Python could not be started. The exit
code is 3, since a test that did not run did not pass. Tests that `--skip-tests` leaves out are no
finding.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let Some(TestRun::Unmeasured(reason)) = subject.tests else { return Vec::new() };
    let message = format!("the contract tests could not be run: {reason}");
    let help = "install Python 3, name it with --python, or pass --skip-tests";
    vec![Fault::new(message, help)]
}
