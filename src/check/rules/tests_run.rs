use super::{Fault, Level, Rule, Subject};
use crate::check::contract::{Failure, TestRun};
use crate::check::report::TestInfo;
use crate::check::rule::Location;
use crate::files::read_text;
use crate::process::Ending;
use crate::text::{MIB, shorten, show_path};

pub const RUN: Rule = Rule {
    id: "tests.run",
    level: Level::Failure,
    summary: "Python tests fail",
    explanation: r"
Every `test*.py` under the skill's `tests/` is run in the skill's folder: `unittest` cases, and plain
`test_*` functions that take no arguments. A file that cannot be imported, a run that ends early and
output beyond 256 MiB are failures too.

This runs the skill's code with your rights, though without the keys and tokens of your environment.
For a skill that you do not trust, pass `--skip-tests`.
",
    fixes: false,
    check: run,
};

pub const TIMEOUT: Rule = Rule {
    id: "tests.timeout",
    level: Level::Failure,
    summary: "Python tests time out",
    explanation: r"
The tests of one skill get `--test-timeout` seconds in all, 60 by default. Then they are killed,
with every process that they started.
",
    fixes: false,
    check: timeout,
};

/// How many lines of the tests' output a finding shows.
const SHOWN_LINES: usize = 12;

fn run(subject: &Subject) -> Vec<Fault> {
    let Some(TestRun::Finished { ending, tally, info }) = subject.tests else { return Vec::new() };
    let message = match (ending, tally) {
        (Ending::TimedOut, _) => return Vec::new(),
        (Ending::Exited(0 | 1 | 5), Some(tally)) => {
            return tally.failures.iter().map(|failure| failed(subject, failure)).collect();
        }
        (Ending::Flooded, _) => "the Python tests printed more than the limit of 256 MiB".into(),
        (Ending::Exited(code), _) => {
            format!("Python exited with status {code} before the Python tests were done")
        }
        _ => "the Python tests were killed by a signal".into(),
    };
    vec![with_output(Fault::new(message, "run the tests by hand to see why"), info)]
}

fn failed(subject: &Subject, failure: &Failure) -> Fault {
    let help = match failure.reason.starts_with("ModuleNotFoundError") {
        true => "install the module, or name an interpreter that has it with --python",
        false => "fix the skill or the test; `--format json` has the whole output",
    };
    let mut fault =
        Fault::new(format!("the Python test `{}` failed: {}", failure.name, failure.reason), help);
    fault.location = failure.file.as_ref().and_then(|file| {
        let file = subject.skill.dir.join(file);
        let text = read_text(&file, 16 * MIB).ok()?.text;
        Some(Location::of_whole_line(show_path(&file).into(), &text, failure.line))
    });
    fault.evidence(&failure.reason)
}

fn timeout(subject: &Subject) -> Vec<Fault> {
    let Some(TestRun::Finished { ending: Ending::TimedOut, info, .. }) = subject.tests else {
        return Vec::new();
    };
    let fault = Fault::new(
        "the Python tests timed out, and were killed",
        "make them faster, or raise --test-timeout",
    );
    vec![with_output(fault, info)]
}

fn with_output(fault: Fault, info: &TestInfo) -> Fault {
    let lines: Vec<_> =
        info.test_stdout_tail.lines().chain(info.test_stderr_tail.lines()).collect();
    let shown =
        lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| shorten(line, 200));
    Fault { evidence: (!lines.is_empty()).then(|| shown.collect::<Vec<_>>().join("\n")), ..fault }
}
