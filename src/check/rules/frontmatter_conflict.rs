use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::tools::{self, DISALLOWED};

pub const RULE: Rule = Rule {
    id: "frontmatter.conflict",
    level: Level::Warning,
    summary: "fields contradict each other",
    explanation: r"
In Claude Code, `agent` does nothing without `context: fork`, and a tool that is both allowed and
disallowed is refused.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (skill, frontmatter) = (subject.skill, &subject.skill.frontmatter);
    let mut faults = Vec::new();
    let mut add =
        |key, fault: Fault| faults.push(fault.at(subject.at_field(key)).affecting([Agent::Claude]));
    if frontmatter.text("agent").is_some() && frontmatter.text("context") != Some("fork") {
        let message = "Claude Code ignores `agent`, as the skill does not have `context: fork`";
        add("agent", Fault::new(message, "add `context: fork`, or remove `agent`"));
    }
    for key in DISALLOWED {
        let refused = tools::listed(skill, key);
        let is_refused = |tool: &&str| {
            refused.iter().any(|other| {
                tool.strip_prefix(other)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
            })
        };
        if !refused.is_empty()
            && let Some(tool) = tools::listed(skill, "allowed-tools").into_iter().find(is_refused)
        {
            let message =
                format!("`{tool}` is both allowed and disallowed, so Claude Code refuses it");
            add(key, Fault::new(message, "take it out of one of the two lists"));
        }
    }
    faults
}
