//! The winner's one judgement, on cases that played no part in choosing it.

use super::search::{Entrant, Search};
use super::split::FEWEST_HELD_OUT;
use super::{Figures, Goal, Judgement};
use crate::error::Result;
use crate::stats::p_of_gain;
use crate::text::count;

/// How often a description that is no better may be accepted.
const SIGNIFICANCE: f64 = 0.05;
/// A shorter description that loses more accuracy than this is worse, even if that could be noise.
const TOLERATED_LOSS: f64 = 0.05;

pub struct Decision {
    pub judgement: Judgement,
    pub accepted: bool,
    pub reason: String,
}

pub fn decide(search: &mut Search, winner: &Entrant) -> Result<Decision> {
    let cases: Vec<_> = search.task.split.held_out.iter().collect();
    let pairs = search.bench.compare([&search.original, &winner.variant], &cases, 0)?;
    let judgement = Judgement {
        description: winner.variant.skill().description.clone(),
        before: Figures::of(&cases, &search.bench.observe(&search.original, &cases, 0)?),
        after: Figures::of(&cases, &search.bench.observe(&winner.variant, &cases, 0)?),
        better: pairs.iter().filter(|pair| pair.gain() > 0.0).count(),
        worse: pairs.iter().filter(|pair| pair.gain() < 0.0).count(),
        p_value: p_of_gain(&pairs),
    };
    let mut finding = match search.task.options.goal {
        Goal::Improve => is_better(&judgement, cases.len()),
        Goal::Shorten(_) => is_no_worse(search, winner, &judgement)?,
    };
    if finding.is_ok() && !search.spares_siblings(winner, true)? {
        finding = Err(refusal(search, winner));
    }
    Ok(Decision { judgement, accepted: finding.is_ok(), reason: finding.unwrap_or_else(|why| why) })
}

/// Either way, the reason.
type Finding = Result<String, String>;

fn is_better(judgement: &Judgement, cases: usize) -> Finding {
    if judgement.p_value <= SIGNIFICANCE {
        Ok("it does better on the held-out cases than luck would explain, and no other skill gets worse".into())
    } else if cases < FEWEST_HELD_OUT {
        Err(format!("{} cannot show whether a gain is real or luck", count(cases, "held-out case")))
    } else if judgement.after.accuracy > judgement.before.accuracy {
        Err("the best one's gain on the held-out cases could be luck".into())
    } else {
        Err("the best one gains nothing on the held-out cases".into())
    }
}

fn is_no_worse(search: &mut Search, winner: &Entrant, judgement: &Judgement) -> Result<Finding> {
    let loss = judgement.before.accuracy - judgement.after.accuracy;
    if loss > TOLERATED_LOSS + 1e-9 {
        return Ok(Err(format!(
            "the best one loses {:.0} points on the held-out cases",
            loss * 100.0
        )));
    }
    // To pass, it must hold up on all the cases: a loss in training is not excused by a lucky half.
    let cases: Vec<_> = search.task.split.all().collect();
    Ok(match search.spares(winner, &cases)? {
        true => Ok("it is shorter and no worse, and no other skill gets worse".into()),
        false => Err(refusal(search, winner)),
    })
}

fn refusal(search: &Search, winner: &Entrant) -> String {
    format!("the best was refused, as {}", search.candidates[winner.at].reason)
}
