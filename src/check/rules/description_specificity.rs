use super::{Fault, Level, Rule, Subject};
use crate::text::is_unspaced;

pub const RULE: Rule = Rule {
    id: "description.specificity",
    level: Level::Style,
    summary: "the description is short",
    explanation: r"
Under 80 characters there is seldom room for both what the skill does and when to use it. A
character of Chinese, Japanese, Korean or Thai counts twice.
",
    fixes: false,
    check,
};

const MIN_LENGTH: usize = 80;

fn check(subject: &Subject) -> Vec<Fault> {
    let Some(description) = subject.listed_description() else { return Vec::new() };
    let weight: usize =
        description.chars().take(MIN_LENGTH).map(|c| 1 + usize::from(is_unspaced(c))).sum();
    if weight >= MIN_LENGTH {
        return Vec::new();
    }
    let message =
        format!("the description is short, at {} characters", description.chars().count());
    vec![
        Fault::new(message, "name the tasks, files and tools that it is for")
            .at(subject.at_field("description")),
    ]
}
