//! Whether a new description makes a suite worse, beyond noise.

use std::collections::BTreeMap;

use super::evaluator::{Bench, CONFIRMING_TRIALS, Variant};
use crate::error::Result;
use crate::stats::{Pair, p_of_loss};
use crate::suite::Case;

/// The chance of a false alarm, which is shared among the suites.
const FALSE_ALARM: f64 = 0.05;
/// However many share it, one prompt that is lost in every trial still counts.
const STRICTEST: f64 = 0.002;

/// The cases that got worse, in the suites that did.
///
/// A suite's positives and negatives are judged apart, so that taking all of a skill's prompts
/// cannot be made up for by taking those that it fired on by mistake.
pub fn losses<'a>(
    bench: &mut Bench,
    variants: [&Variant; 2],
    cases: &[&'a Case],
) -> Result<Vec<&'a Case>> {
    let pairs = bench.compare(variants, cases, 0)?;
    let mut sides = BTreeMap::<_, Vec<_>>::new();
    for (&case, pair) in cases.iter().zip(&pairs) {
        sides.entry((&case.skill, case.should_trigger)).or_default().push((case, pair.gain()));
    }
    let threshold = STRICTEST.max(FALSE_ALARM / sides.len().max(1) as f64);
    let mut lost = Vec::new();
    for (&(skill, _), side) in &sides {
        let dropped: Vec<_> = side.iter().filter(|(_, gain)| *gain < 0.0).collect();
        if dropped.is_empty() {
            continue;
        }
        // A prediction has no noise. A skill may trade its own cases, but not a sibling's.
        if bench.predicts() {
            let is_own = *skill == variants[0].skill().id;
            if !is_own || side.iter().map(|(_, gain)| gain).sum::<f64>() < 0.0 {
                lost.extend(dropped.iter().map(|(case, _)| *case));
            }
            continue;
        }
        // Looking again at only the losses would count their bad luck as evidence.
        let changed = side.iter().filter(|(_, gain)| *gain != 0.0).map(|(case, _)| *case);
        let changed: Vec<_> = changed.collect();
        let pairs = bench.compare(variants, &changed, CONFIRMING_TRIALS)?;
        if p_of_loss(&pairs) <= threshold {
            lost.extend(worse(&changed, &pairs));
        }
    }
    Ok(lost)
}

fn worse<'a>(cases: &[&'a Case], pairs: &[Pair]) -> Vec<&'a Case> {
    cases.iter().zip(pairs).filter(|(_, pair)| pair.gain() < 0.0).map(|(case, _)| *case).collect()
}
