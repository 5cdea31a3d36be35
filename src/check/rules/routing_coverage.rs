use super::{Fault, Level, Rule, Subject};
use crate::check::rule::Location;
use crate::text::{count, show_path};

pub const RULE: Rule = Rule {
    id: "routing.fixture.coverage",
    level: Level::Style,
    summary: "a side has fewer than three prompts",
    explanation: r"
Across all its suites, a skill wants at least three prompts that must load it and three that must
not. Near misses make the best negatives.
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
    let faults = [(true, "should_trigger"), (false, "should_not_trigger")].into_iter().filter_map(
        |(side, name)| {
            let prompts = suites.cases.iter().filter(|case| case.should_trigger == side).count();
            (prompts < MIN_PROMPTS).then(|| {
                let message = format!(
                    "the `{name}` side has {}, and wants {MIN_PROMPTS}",
                    count(prompts, "prompt")
                );
                let location = Location::of_line(show_path(file).into(), 1);
                Fault::new(message, "add prompts, or let `skillcue generate` write some")
                    .at(location)
            })
        },
    );
    faults.collect()
}
