//! The skills that compete with one whose name or description changed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::predict::Predictor;
use crate::skill::Roster;
use crate::suite::Case;

/// How many of the most alike descriptions count as a skill's rivals.
const NEAREST: usize = 5;
/// A skill with this chance of taking a prompt is in the contest for it.
const CONTENDS: f64 = 0.1;

/// Each rival of the `moved` skills in this roster, with one of those that it competes with.
pub fn of(roster: &Roster, moved: &BTreeSet<String>, cases: &[Case]) -> BTreeMap<String, String> {
    let moved: Vec<_> = moved.iter().filter_map(|id| roster.index_of(id)).collect();
    if moved.is_empty() {
        return BTreeMap::new();
    }
    let predictor = Predictor::new(roster);
    let alike = moved.iter().flat_map(|&skill| {
        predictor.nearest_rivals(skill, NEAREST).into_iter().map(move |rival| (rival, skill))
    });
    let contests = cases.par_iter().filter_map(|case| contest(roster, &predictor, &moved, case));
    let id = |skill: usize| roster.skills[skill].id.clone();
    let pairs = contests.collect::<Vec<_>>().into_iter().chain(alike);
    pairs.map(|(rival, skill)| (id(rival), id(skill))).collect()
}

/// A rival and a moved skill that both have a stake in this case.
fn contest(
    roster: &Roster,
    predictor: &Predictor,
    moved: &[usize],
    case: &Case,
) -> Option<(usize, usize)> {
    let owner = roster.index_of(&case.skill)?;
    let named = case.route_to.as_ref().and_then(|rival| roster.index_of(rival));
    let contends = |skill: &usize| predictor.predict(&case.prompt, *skill).probability >= CONTENDS;
    if moved.contains(&owner) {
        let winner =
            || predictor.predict(&case.prompt, owner).winner.filter(|_| case.should_trigger);
        return named.or_else(winner).map(|rival| (rival, owner));
    }
    // A negative case passes whoever else takes its prompt, unless its own skill is close behind.
    let is_open = case.should_trigger || contends(&owner);
    let contender = || moved.iter().copied().filter(|_| is_open).find(contends);
    named.filter(|rival| moved.contains(rival)).or_else(contender).map(|skill| (owner, skill))
}
