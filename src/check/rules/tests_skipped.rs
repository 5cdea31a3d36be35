use super::{Fault, Level, Rule, Subject};
use crate::check::contract::{TestRun, test_files};

pub const RULE: Rule = Rule {
    id: "tests.skipped",
    level: Level::Note,
    summary: "contract tests were not run",
    explanation: r"
The skill has contract tests, and nothing is known of them: `--skip-tests` was given, or Python could
not be started. In the second case the exit code is 3, since a test that did not run did not pass.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let fault = match subject.tests {
        Some(TestRun::Unmeasured(reason)) => Fault::new(
            format!("the contract tests could not be run: {reason}"),
            "install Python 3, name it with --python, or pass --skip-tests",
        )
        .graded(Level::Warning),
        None if subject.bundle().has_folder("tests")
            && !test_files(&subject.skill.dir).is_empty() =>
        {
            Fault::new(
                "the contract tests were skipped",
                "if you trust the skill's code, run without --skip-tests",
            )
        }
        _ => return Vec::new(),
    };
    vec![fault]
}
