use super::{Fault, Level, Rule, Subject};
use crate::agent::State;
use crate::check::shared::{Overflow, Shared};
use crate::settings::Profile;
use crate::skill::Skill;
use crate::text::count;

pub const RULE: Rule = Rule {
    id: "roster.listing_budget",
    level: Level::Warning,
    summary: "the listing is over budget, and descriptions are lost",
    explanation: r"
Claude Code, Codex and Copilot CLI give the list of skills a fixed size. Beyond it, Codex drops
skills, and the others list some with no description. None of them tells you. This rule assumes that
all the skills found are installed together with the built-in ones, and uses `--model` or each
agent's default model. Copilot CLI is checked only if `--agent` names it. There is one finding,
placed at the longest description. `skillcue listing` has the details.
",
    fixes: false,
    check: of_skill,
};

/// Nothing unless one of the `tested` skills suffers.
pub fn of_roster(tested: &[&Skill], shared: &Shared) -> Option<Fault> {
    if shared.options.grading.profile == Profile::Pi {
        return None;
    }
    let harms_tested =
        |overflow: &&Overflow| tested.iter().any(|skill| overflow.losses.contains_key(&*skill.id));
    let overflows: Vec<_> = shared.overflows.iter().filter(harms_tested).collect();
    let first = overflows.first()?.agent.name();
    let longest = tested.iter().rev().max_by_key(|skill| skill.description.len())?;
    let clauses: Vec<_> = overflows.iter().map(|overflow| losses(overflow)).collect();
    let model = shared.options.model.as_ref().map(|model| format!(" --model {model}"));
    let help = format!(
        "shorten descriptions or install fewer skills; `skillcue listing --agent {first}{}` shows by how much",
        model.unwrap_or_default()
    );
    let fault = Fault::new(format!("the listing is over budget: {}", clauses.join("; ")), help)
        .affecting(overflows.iter().map(|overflow| overflow.agent).collect::<Vec<_>>());
    Some(fault.at(Subject::new(longest, shared, None).at_field("description")))
}

/// Such as `Codex drops 2 skills and cuts 40 descriptions (room for 8000 of 9000 bytes)`.
fn losses(overflow: &Overflow) -> String {
    let kinds = [
        (State::Dropped, "drops", "skill"),
        (State::NameOnly, "lists only the name of", "skill"),
        (State::Cut, "cuts", "description"),
    ];
    let parts = kinds.into_iter().filter_map(|(wanted, verb, noun)| {
        let number = overflow.losses.values().filter(|(state, _)| *state == wanted).count();
        (number > 0).then(|| format!("{verb} {}", count(number, noun)))
    });
    clause(overflow, &parts.collect::<Vec<_>>().join(" and "))
}

fn clause(Overflow { agent, budget, needed, .. }: &Overflow, loss: &str) -> String {
    format!("{} {loss} (room for {budget} of {needed} {})", agent.title(), agent.unit().title())
}

/// The `pi` profile warns each skill that suffers.
fn of_skill(subject: &Subject) -> Vec<Fault> {
    if !subject.is_graded_as_pi() {
        return Vec::new();
    }
    let (mut agents, mut clauses) = (Vec::new(), Vec::new());
    for overflow in &subject.shared.overflows {
        let Some(&(state, kept)) = overflow.losses.get(subject.skill.id.as_str()) else { continue };
        let loss = match state {
            State::Dropped => "drops this skill".into(),
            State::NameOnly => "lists only this skill's name".into(),
            _ => format!("cuts this description to {kept} characters"),
        };
        clauses.push(clause(overflow, &loss));
        agents.push(overflow.agent);
    }
    if agents.is_empty() {
        return Vec::new();
    }
    let message = format!("the listing is over budget: {}", clauses.join("; "));
    let help = "shorten descriptions or install fewer skills; see `skillcue listing`";
    vec![Fault::new(message, help).affecting(agents)]
}
