//! The skills that a change could harm without any case showing it.

use std::collections::{BTreeSet, HashSet};

use crate::predict::Predictor;
use crate::skill::Roster;
use crate::suite::{Suites, roster_suites};
use crate::trigger::{Baseline, CaseResult};

/// How many of a changed skill's nearest rivals count as competing with it.
const NEAREST: usize = 3;

/// Those with no case that should fire them, among the rivals of each skill whose description has
/// changed: the most alike, and any that took one of its prompts then or now.
pub fn unprotected(
    roster: &Roster,
    suites: &Suites,
    baseline: &Baseline,
    results: &[CaseResult],
) -> Vec<String> {
    let run: BTreeSet<_> = results.iter().filter_map(|one| roster.index_of(&one.skill)).collect();
    let changed: Vec<_> =
        run.into_iter().filter(|&at| baseline.differs_on(&roster.skills[at])).collect();
    if changed.is_empty() {
        return Vec::new();
    }
    let (predictor, mut rivals) = (Predictor::new(roster), BTreeSet::new());
    for &at in &changed {
        rivals.extend(predictor.nearest_rivals(at, NEAREST));
        let all = results.iter().chain(baseline.results());
        let takers = all.filter(|result| result.skill == roster.skills[at].id);
        rivals.extend(takers.filter_map(|result| roster.index_of(result.rival()?)));
    }
    let everyone = roster_suites(roster).cases;
    let cases = everyone.iter().chain(&suites.cases);
    let protected: HashSet<_> =
        cases.filter(|case| case.should_trigger).map(|case| &case.skill).collect();
    let rivals =
        rivals.into_iter().filter(|at| !changed.contains(at)).map(|at| &roster.skills[at].id);
    rivals.filter(|id| !protected.contains(id)).cloned().collect()
}
