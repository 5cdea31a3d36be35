use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::Cue;

pub const RULE: Rule = Rule {
    id: "body.arguments",
    level: Level::Warning,
    summary: "a price will be taken for an argument",
    explanation: r"
Claude Code replaces `$0`, `$1` and so on with the skill's arguments, so `$1.00` can reach the model
as `report.pdf.00`. Write `\$1.00`. Only a single digit with cents or thousands is reported, once
for a skill.
",
    fixes: false,
    check,
};

static PRICE: Cue = Cue::new(r"\$[0-9][.,][0-9]{2,3}\b");

fn check(subject: &Subject) -> Vec<Fault> {
    let (body, start) = (subject.skill.body(), subject.skill.frontmatter.body_start);
    let Some(price) =
        PRICE.regex().find_iter(body).find(|price| !body[..price.start()].ends_with('\\'))
    else {
        return Vec::new();
    };
    let text = price.as_str();
    let message = format!("Claude Code takes the `{}` of `{text}` for an argument", &text[..2]);
    let fault = Fault::new(message, format!("write `\\{text}`")).affecting([Agent::Claude]);
    vec![fault.at(subject.at(start + price.start()..start + price.end()))]
}
