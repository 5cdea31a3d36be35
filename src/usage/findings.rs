//! What in the counts is worth acting on.

use std::cmp::Reverse;

use super::{AgentUsage, Finding, FindingKind, Focus, SkillUsage};
use crate::agent::history::bare_name;
use crate::skill::Skill;
use crate::text::Order;

/// A skill that was listed in fewer sessions has hardly had a chance to fire.
const OFTEN: usize = 3;
/// Names that are less alike than this are of different skills.
const ALIKE: f64 = 0.8;

/// By kind, then those that are still listed, and the costliest first.
/// `others` are the skills that the report leaves out.
pub fn findings(
    skills: &[SkillUsage],
    others: &[SkillUsage],
    agents: &[AgentUsage],
    focus: Focus,
) -> Vec<Finding> {
    let fired_unlisted: Vec<_> = (skills.iter().chain(others))
        .filter(|one| one.counts.sessions_listed == 0 && one.counts.model_loads > 0)
        .map(|one| (one.agent, bare_name(&one.name)))
        .collect();
    let mut found = Vec::new();
    for skill in skills.iter().filter(|skill| !skill.builtin) {
        let counts = &skill.counts;
        let has_listings =
            agents.iter().any(|one| one.agent == skill.agent && one.sessions_with_listing > 0);
        // A skill that is kept from the model is meant to be called by hand.
        let is_manual = focus.skill(&skill.name).is_some_and(Skill::is_manual_only);
        let is_offered = !is_manual && (counts.sessions_listed > 0 || !has_listings);
        // Some versions take a plugin's skill with or without its prefix, and list only one form.
        let has_fired = counts.model_loads > 0
            || fired_unlisted.contains(&(skill.agent, bare_name(&skill.name)));
        let is_unused = !has_fired && counts.uses() + counts.failed_loads == 0;
        let holds = [
            (FindingKind::NeverFired, is_unused && counts.sessions_listed >= OFTEN),
            (FindingKind::OnlyByHand, is_offered && !has_fired && counts.by_hand() > 0),
            (FindingKind::NoDescription, counts.sessions_name_only > 0),
            (FindingKind::UnknownName, counts.unknown_loads > 0),
            (FindingKind::NeverSeen, is_unused && counts.sessions_listed == 0 && !is_manual),
        ];
        found.extend(holds.into_iter().filter(|(_, holds)| *holds).map(|(kind, _)| (kind, skill)));
    }
    found.order_by_key(|&(kind, skill)| {
        let is_gone = skill.last_listed.is_some() && !skill.still_listed;
        let weight = match kind {
            FindingKind::NeverFired => skill.counts.sessions_listed * skill.tokens.unwrap_or(0),
            FindingKind::NoDescription => skill.counts.sessions_name_only,
            FindingKind::UnknownName => skill.counts.unknown_loads,
            FindingKind::OnlyByHand | FindingKind::NeverSeen => skill.counts.by_hand(),
        };
        (kind, is_gone, Reverse(weight))
    });
    let finding = |(kind, skill): (FindingKind, &SkillUsage)| Finding {
        kind,
        skill: skill.name.clone(),
        agent: skill.agent,
        did_you_mean: matches!(kind, FindingKind::UnknownName | FindingKind::NeverSeen)
            .then(|| meant(skill, skills.iter().chain(others)))
            .flatten(),
    };
    found.into_iter().map(finding).collect()
}

/// Most unknown names are real ones without their plugin's prefix.
fn meant<'a>(asked: &SkillUsage, all: impl Iterator<Item = &'a SkillUsage>) -> Option<String> {
    let exists = |one: &&SkillUsage| {
        one.agent == asked.agent
            && one.name != asked.name
            && one.counts.sessions_listed + one.counts.uses() > 0
    };
    let likeness = |one: &SkillUsage| {
        strsim::normalized_damerau_levenshtein(bare_name(&asked.name), bare_name(&one.name))
    };
    let alike =
        all.filter(exists).map(|one| (likeness(one), one)).filter(|(score, _)| *score >= ALIKE);
    let best = alike.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.name.cmp(&a.1.name)));
    best.map(|(_, one)| one.name.clone())
}
