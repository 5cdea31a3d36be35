use memchr::memchr_iter;

use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "body.size",
    level: Level::Style,
    summary: "the body is over its size budget",
    explanation: r"
The whole body enters the context each time that the skill loads. The specification advises under
500 lines and 5,000 tokens, counted here as four characters each. Move details to files under
`references/`, which the agent reads only when it needs them.
",
    fixes: false,
    check,
};

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;

fn check(subject: &Subject) -> Vec<Fault> {
    let body = subject.skill.body().trim();
    let count = |byte| memchr_iter(byte, body.as_bytes()).count();
    // Windows line ends do not make a body longer.
    let (lines, tokens) = (count(b'\n') + 1, (body.chars().count() - count(b'\r')) / 4);
    let message = match (lines > MAX_LINES, tokens > MAX_TOKENS) {
        (false, false) => return Vec::new(),
        (true, false) => format!("the body has {lines} lines, and the budget is {MAX_LINES}"),
        (false, true) => {
            format!("the body has about {tokens} tokens, and the budget is {MAX_TOKENS}")
        }
        (true, true) => format!(
            "the body has {lines} lines and about {tokens} tokens, and the budgets are {MAX_LINES} and {MAX_TOKENS}"
        ),
    };
    vec![Fault::new(message, "move details to files under references/, and link to them")]
}
