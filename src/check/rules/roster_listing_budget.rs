use super::{Fault, Level, Rule, Subject};
use crate::agent::State;

pub const RULE: Rule = Rule {
    id: "roster.listing_budget",
    level: Level::Warning,
    summary: "the listing is over budget, and descriptions are lost",
    explanation: r"
Claude Code and Codex give the list of skills a fixed share of the context. Beyond it, Claude Code
lists some skills with no description, and Codex cuts all descriptions and then drops skills. Neither
says so. This takes all skills found as installed together, with each agent's default model and
built-in skills, and reports the skills that suffer. `skillcue listing` shows the details.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (mut agents, mut clauses) = (Vec::new(), Vec::new());
    for overflow in &subject.shared.overflows {
        let Some(&(state, kept)) = overflow.losses.get(subject.skill.id.as_str()) else { continue };
        let loss = match state {
            State::Dropped => "drops this skill".into(),
            State::NameOnly => "lists only this skill's name".into(),
            _ => format!("cuts this description to {kept} characters"),
        };
        let (title, unit) = (overflow.agent.title(), overflow.agent.unit().title());
        clauses.push(format!(
            "{title} {loss} (room for {} of {} {unit})",
            overflow.budget, overflow.needed
        ));
        agents.push(overflow.agent);
    }
    if agents.is_empty() {
        return Vec::new();
    }
    let message = format!("the listing is over budget: {}", clauses.join("; "));
    let help = "shorten descriptions or install fewer skills; see `skillcue listing`";
    vec![Fault::new(message, help).affecting(agents)]
}
