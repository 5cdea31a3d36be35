//! The cases of a run, or why there are none.

use std::borrow::Cow;
use std::collections::HashSet;

use super::TriggerOptions;
use crate::error::{Error, Result};
use crate::recap::{CaseName, Pick};
use crate::skill::{Roster, Skill};
use crate::suite::{Case, SEARCHED, Skipped, Suites, are_variants, pools_of};
use crate::text::{count, printable};

pub fn chosen_cases<'a>(
    roster: &Roster,
    suites: &'a Suites,
    options: &TriggerOptions,
) -> Result<Vec<&'a Case>> {
    let cases = suites.of_types(&options.types);
    let cases: Vec<_> = cases.filter(|case| roster.get(&case.skill).is_some()).collect();
    if !cases.is_empty() {
        return Ok(cases);
    }
    if !suites.cases.is_empty() {
        let message = format!("none of the {} has that type", count(suites.cases.len(), "case"));
        return Err(Error::usage(message, "choose another --type, or leave it out"));
    }
    let describe = |skipped: &Skipped| {
        let lines = std::iter::once(format!("{}: {}", skipped.file, skipped.summary()));
        let cure = skipped
            .settings
            .iter()
            .flat_map(|table| table.lines())
            .map(|line| format!("    {line}"));
        lines
            .chain([format!("  {}", skipped.cure())])
            .chain(cure)
            .map(|line| format!("\n  {}", printable(&line)))
            .collect::<String>()
    };
    let skipped: String = suites.skipped.iter().take(10).map(describe).collect();
    let message = format!(
        "found no cases for {} under {}{skipped}\n  {SEARCHED}",
        count(roster.tested().count(), "skill"),
        roster.shown_roots()
    );
    Err(Error::usage(
        message,
        "write a suite with `skillcue generate --scaffold SKILL`, or pass --suite FILE",
    ))
}

/// Those of `--case` and `--failed`, which may be none.
pub fn picked_cases<'a>(cases: Vec<&'a Case>, pick: &Pick) -> Result<Vec<&'a Case>> {
    let name =
        |case: &&'a Case| CaseName { skill: &case.skill, id: &case.id, prompt: &case.prompt };
    let picked = pick.apply(&cases.iter().map(name).collect::<Vec<_>>())?;
    Ok(cases
        .into_iter()
        .zip(picked)
        .filter_map(|(case, is_picked)| is_picked.then_some(case))
        .collect())
}

/// Nobody installs two variants of one skill, so those without cases do not compete with the other.
pub fn without_variants<'a>(roster: &'a Roster, cases: &[&Case]) -> Cow<'a, Roster> {
    let mut with_cases: HashSet<_> = cases.iter().map(|case| case.skill.as_str()).collect();
    let pooled = pools_of(cases).into_iter().flat_map(|(pool, _)| pool);
    with_cases.extend(pooled.map(|&skill| roster.skills[skill].id.as_str()));
    // Only namesakes have ids that are not their names.
    let namesakes = roster.skills.iter().filter(|skill| skill.id != skill.name);
    let (kept, others): (Vec<_>, Vec<_>) =
        namesakes.partition(|skill| with_cases.contains(skill.id.as_str()));
    // Two plugins of a marketplace may well be installed together.
    let in_two_plugins = |one: &Skill, other: &Skill| {
        one.plugin
            .as_ref()
            .zip(other.plugin.as_ref())
            .is_some_and(|(one, other)| one.name != other.name)
    };
    let is_variant = |skill: &&Skill| {
        kept.iter().any(|kept| are_variants(kept, skill) && !in_two_plugins(kept, skill))
    };
    let variants: HashSet<_> =
        others.into_iter().filter(is_variant).map(|skill| &skill.id).collect();
    let mut roster = Cow::Borrowed(roster);
    if !variants.is_empty() {
        roster.to_mut().skills.retain(|skill| !variants.contains(&skill.id));
    }
    roster
}
