use super::{Fault, Level, Rule, Subject};
use crate::check::keywords::keywords;
use crate::text::count;

pub const RULE: Rule = Rule {
    id: "description.keywords",
    level: Level::Style,
    summary: "the description has few distinctive words",
    explanation: r#"
A model matches a request against the description's words. This counts the distinct words of four or
more letters, leaving out common ones such as "skill", "user" and "when", and reports a description
with fewer than six.
"#,
    fixes: false,
    check,
};

const MIN_KEYWORDS: usize = 6;

fn check(subject: &Subject) -> Vec<Fault> {
    let Some(description) = subject.listed_description() else { return Vec::new() };
    let mut distinct = Vec::new();
    for word in keywords(description, 4) {
        if !distinct.contains(&word) {
            distinct.push(word);
        }
        if distinct.len() == MIN_KEYWORDS {
            return Vec::new();
        }
    }
    let message = format!("the description has only {}", count(distinct.len(), "keyword"));
    let fault = Fault::new(message, "add the words that people use when they ask for this");
    vec![fault.at(subject.at_field("description")).evidence(distinct.join(", "))]
}
