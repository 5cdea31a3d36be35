use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause};
use crate::text::Node;

pub const RULE: Rule = Rule {
    id: "frontmatter.description",
    level: Level::Specification,
    summary: "the description is missing or too long",
    explanation: r"
A model picks a skill by its description, which has 1 to 1,024 characters. Without one, four agents
drop the skill and Claude Code lists the first line of the body. Copilot CLI drops a skill with a
longer one, and Claude Code cuts it at 1,536, counting `when_to_use`. Under `.claude/skills`, a long
description is only a warning if Claude Code lists it in full.
",
    fixes: false,
    check,
};

const MAX_LENGTH: usize = 1024;

fn check(subject: &Subject) -> Vec<Fault> {
    let (frontmatter, impact) = (&subject.skill.frontmatter, subject.impact());
    let is_too_long = |cause: &Cause| matches!(cause, Cause::DescriptionTooLong { .. });
    let is_absent = |cause: &Cause| {
        matches!(cause, Cause::NoDescription | Cause::WrongType { key: "description", .. })
    };
    let shorten = "shorten it, and put the trigger words first";
    let fault = match subject.skill.description.chars().count() {
        0 if frontmatter.yaml.is_none() => return Vec::new(),
        0 => impact.explain(absent(frontmatter.fields.get("description")), is_absent),
        length if length > MAX_LENGTH => {
            let message =
                format!("the description has {length} characters, and the limit is {MAX_LENGTH}");
            let fault = impact.explain(Fault::new(message, shorten), is_too_long);
            let is_listed_whole =
                subject.lies_only_with_claude() && !fault.harmed.contains(&Agent::Claude);
            if is_listed_whole
                && !subject.is_graded_as_pi()
                && subject.shared.options.agents.is_empty()
            {
                let message = format!(
                    "the description has {length} characters, and the limit is {MAX_LENGTH}: Claude Code lists it in full, but other agents would cut or drop it"
                );
                Fault { message: message.into(), ..fault }.graded(Level::Warning)
            } else {
                fault
            }
        }
        _ if impact.causes().into_iter().any(is_too_long) => {
            let fault = Fault::new(
                "the description is too long once `when_to_use` and escapes are added",
                shorten,
            );
            impact.explain(fault.graded(Level::Portability), is_too_long)
        }
        _ => return Vec::new(),
    };
    vec![fault.at(subject.at_field("description"))]
}

fn absent(value: Option<&Node>) -> Fault {
    let help = "say what the skill does and when to use it";
    match value {
        None => Fault::new("the frontmatter has no `description`", help),
        Some(node) if node.is_null() || node.text().is_some() => {
            Fault::new("the description is empty", help)
        }
        Some(_) => Fault::new(
            "the description is a list or a map, not text",
            "write it as text, in quotes",
        ),
    }
}
