use super::{Fault, Level, Rule, Subject};
use crate::check::rule::Location;
use crate::text::{count, show_path};

pub const RULE: Rule = Rule {
    id: "routing.fixture.coverage",
    level: Level::Style,
    summary: "too few prompts that should fire, or that should not",
    explanation: r"
Across all its suites, a skill needs at least three prompts that should fire it and three that
should not. For the second kind, the best prompts share words with the skill but need something
else.
",
    fixes: false,
    check,
};

const MIN_PROMPTS: usize = 3;

fn check(subject: &Subject) -> Vec<Fault> {
    let suites = subject.suites();
    // A malformed suite may hold the prompts that seem to be lacking.
    let Some(file) = suites.files.first().filter(|_| suites.faults.is_empty()) else {
        return Vec::new();
    };
    let faults = [(true, "should fire"), (false, "should not fire")].into_iter().filter_map(
        |(side, name)| {
            let prompts = suites.cases.iter().filter(|case| case.should_trigger == side).count();
            (prompts < MIN_PROMPTS).then(|| {
                let message = format!(
                    "the skill has {} that {name}, and needs {MIN_PROMPTS}",
                    count(prompts, "prompt")
                );
                let location = Location::of_line(show_path(file).into(), 1);
                Fault::new(message, "add prompts, or let `skillcue generate` write some")
                    .about(name)
                    .at(location)
            })
        },
    );
    faults.collect()
}
