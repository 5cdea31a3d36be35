use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "frontmatter.compatibility",
    level: Level::Note,
    summary: "`compatibility` is not a short text",
    explanation: r"
The specification allows 1 to 500 characters, for what the skill needs from its environment. Move
longer requirements to the body.
",
    fixes: false,
    check,
};

const MAX_LENGTH: usize = 500;

fn check(subject: &Subject) -> Vec<Fault> {
    let Some(value) = subject.skill.frontmatter.fields.get("compatibility") else {
        return Vec::new();
    };
    let message = match value.text().map(|text| text.trim().chars().count()) {
        Some(1..=MAX_LENGTH) => return Vec::new(),
        Some(length @ 1..) => {
            format!("`compatibility` has {length} characters, and the limit is {MAX_LENGTH}")
        }
        _ => "`compatibility` is empty, or is not text".into(),
    };
    vec![
        Fault::new(message, "say in a sentence or two what the skill needs")
            .at(subject.at_field("compatibility")),
    ]
}
