//! The cases of a run, or why there are none.

use super::TriggerOptions;
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::suite::{Case, SEARCHED, Suites};
use crate::text::count;

pub fn chosen_cases<'a>(
    roster: &Roster,
    suites: &'a Suites,
    options: &TriggerOptions,
) -> Result<Vec<&'a Case>> {
    let is_wanted =
        |case: &&Case| options.types.is_empty() || options.types.contains(&case.prompt_type);
    let cases: Vec<_> = suites
        .cases
        .iter()
        .filter(is_wanted)
        .filter(|case| roster.get(&case.skill).is_some())
        .collect();
    if !cases.is_empty() {
        return Ok(cases);
    }
    if !suites.cases.is_empty() {
        let message = format!("none of the {} is of that type", count(suites.cases.len(), "case"));
        return Err(Error::usage(message, "choose another --type, or leave it out"));
    }
    let skipped: String = suites
        .skipped
        .iter()
        .take(10)
        .map(|skipped| {
            format!(
                "\n  {}: skipped {}: {}",
                skipped.file,
                count(skipped.count, "case"),
                skipped.reason
            )
        })
        .collect();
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
