use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "body.instructions",
    level: Level::Style,
    summary: "the body is nearly empty",
    explanation: r"
The body is all that the agent learns by loading the skill, and this one has under 120 characters.
",
    fixes: false,
    check,
};

const MIN_LENGTH: usize = 120;

fn check(subject: &Subject) -> Vec<Fault> {
    let length = subject.skill.body().trim().chars().take(MIN_LENGTH).count();
    let fault = || {
        Fault::new(
            format!("the body has only {length} characters"),
            "write the steps that the agent should take",
        )
    };
    (length < MIN_LENGTH).then(fault).into_iter().collect()
}
