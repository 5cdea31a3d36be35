//! Prompts for no skill. In a pooled suite each is a negative for every skill around it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Case;
use super::read::{Found, Reading, weight};
use crate::skill::Roster;
use crate::text::{InputError, MIB, prompt_key};

/// Of all suites together.
const MAX_UNFOLDED_BYTES: usize = 1024 * MIB as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pools {
    /// A case for each skill.
    Unfolded,
    /// One case for all, wherever no other case has the same words.
    Folded,
}

/// Gives each skill its own case of a pooled prompt. Those that stay folded are taken out.
pub fn unfold(roster: &Roster, readings: &mut [Reading], pools: Pools) -> Vec<Case> {
    let is_pooled = |found: &Found| found.case.pool.is_some();
    // The first reading that pools each prompt; `None` once it has been seen in another role.
    let mut sources: FxHashMap<String, Option<usize>> = FxHashMap::default();
    if pools == Pools::Folded && readings.iter().flat_map(|one| &one.cases).any(is_pooled) {
        for (at, reading) in readings.iter().enumerate() {
            for found in &reading.cases {
                let source = (is_pooled(found) && !found.is_copy).then_some(at);
                let known = sources.entry(prompt_key(&found.case.prompt)).or_insert(source);
                *known = known.filter(|_| *known == source);
            }
        }
    }
    let stays = |found: &Found| {
        pools == Pools::Folded
            && sources.get(&prompt_key(&found.case.prompt)).is_some_and(Option::is_some)
    };
    let (mut folded, mut room) = (Vec::new(), MAX_UNFOLDED_BYTES);
    for reading in readings.iter_mut().filter(|reading| reading.cases.iter().any(is_pooled)) {
        let (kept, cases): (Vec<_>, Vec<_>) = reading.cases.drain(..).partition(stays);
        let bytes =
            |Found { case, .. }: &Found| (case.count() - 1) * (weight(case) + case.prompt.len());
        let Some(left) = room.checked_sub(cases.iter().map(bytes).sum()) else {
            let limit = MAX_UNFOLDED_BYTES as u64 / MIB;
            let message = format!(
                "its prompts that should fire no skill are repeated for each skill, and so expand past the limit of {limit} MiB"
            );
            let error =
                InputError::new(&reading.path, message, "test some skills at a time, with --skill");
            reading.errors.push((None, error));
            continue;
        };
        room = left;
        folded.extend(kept.into_iter().map(|found| found.case));
        for mut found in cases {
            match found.case.pool.take() {
                Some(pool) => {
                    reading.cases.extend(pool.iter().map(|&skill| for_skill(&found, skill, roster)))
                }
                None => reading.cases.push(found),
            }
        }
    }
    folded
}

fn for_skill(found: &Found, skill: usize, roster: &Roster) -> Found {
    let id = &roster.skills[skill].id;
    let mut case = found.case.clone();
    case.skill.clone_from(id);
    case.route_to.take_if(|rival| rival == id);
    Found { skill, case, ..*found }
}

/// The folded cases among `cases`, by the skills that they are negatives for.
pub fn pools_of<'a>(cases: &[&'a Case]) -> Vec<(&'a [usize], Vec<&'a Case>)> {
    let pooled: Vec<_> =
        cases.iter().filter_map(|case| Some((case.pool.as_ref()?, *case))).collect();
    let groups = pooled.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0));
    groups.map(|group| (&group[0].0[..], group.iter().map(|(_, case)| *case).collect())).collect()
}
