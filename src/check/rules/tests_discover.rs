use super::{Fault, Level, Rule, Subject};
use crate::check::contract::{TestRun, test_files};
use crate::text::shorten;

pub const RULE: Rule = Rule {
    id: "tests.discover",
    level: Level::Note,
    summary: "some Python tests cannot be run",
    explanation: r"
`tests/` holds neither a `test*.py` nor a suite, or its files hold no test that skillcue can run. It
runs `unittest` cases and plain functions. Functions with arguments, and classes that do not extend
`unittest.TestCase`, need pytest and are named here.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let message = match subject.tests {
        Some(TestRun::Finished { tally: Some(tally), .. }) if !tally.left_out.is_empty() => {
            format!(
                "these tests need pytest, and were not run: {}",
                shorten(&tally.left_out.join(", "), 200)
            )
        }
        Some(TestRun::Finished { tally: Some(tally), .. })
            if tally.ran == 0 && tally.failures.is_empty() =>
        {
            "the files under tests/ hold no test".into()
        }
        None if subject.bundle().has_folder("tests")
            && !subject.has_suite()
            && test_files(&subject.skill.dir).is_empty() =>
        {
            "tests/ has no test*.py and no suite".into()
        }
        _ => return Vec::new(),
    };
    vec![Fault::new(message, "write `unittest` cases, or `test_*` functions with no arguments")]
}
