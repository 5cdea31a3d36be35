use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "tests.missing",
    level: Level::Style,
    summary: "the skill has no tests",
    explanation: r"
It has no `tests/` folder and no suite of prompts, so nothing tells you when an edit breaks it.
`skillcue generate` writes a first suite.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    if subject.bundle().has_folder("tests") || subject.has_suite() {
        return Vec::new();
    }
    vec![Fault::new(RULE.summary, "write evals/triggers.yaml, or let `skillcue generate` do it")]
}
