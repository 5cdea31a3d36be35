//! Reasons why a live run's rates would mean little, found before it is paid for.

use std::collections::{BTreeMap, HashSet};

use super::Stop;
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::stats::{Neighbours, close_pairs};
use crate::suite::{Case, pools_of};
use crate::text::{count, prompt_key, shorten, show_path};

pub const MIN_PROMPTS: usize = 10;
pub const MIN_DISTANCE: f64 = 0.3;
const MIN_MODEL: &str = "sonnet";
/// From the weakest.
pub const MODEL_TIERS: [&str; 3] = ["haiku", "sonnet", "opus"];
const PAIRS_SHOWN: usize = 5;

/// A guard that is `Some` was named, and refuses a run even without a gate.
#[derive(Clone, Debug, Default)]
pub struct Guards {
    pub min_prompts: Option<usize>,
    pub min_distance: Option<f64>,
    pub min_model: Option<String>,
}

/// The cases of each skill, by whether they are negatives.
type Sides<'a> = BTreeMap<(&'a str, bool), Vec<&'a Case>>;
/// The folded cases, by the skills that they are negatives for.
type Pools<'a> = [(&'a [usize], Vec<&'a Case>)];

/// What one guard found.
struct Objection {
    details: Vec<String>,
    ways_out: String,
}

impl Guards {
    /// Every guard, at its default.
    pub fn enforced() -> Self {
        Self {
            min_prompts: Some(MIN_PROMPTS),
            min_distance: Some(MIN_DISTANCE),
            min_model: Some(MIN_MODEL.into()),
        }
    }

    /// Refuses a run that is `gated`, or that names a guard, if its rates would mean too little.
    pub fn check(
        &self,
        roster: &Roster,
        cases: &[&Case],
        models: &[String],
        gated: bool,
    ) -> Result<()> {
        let mut sides: BTreeMap<_, Vec<&Case>> = BTreeMap::new();
        for case in cases.iter().filter(|case| case.pool.is_none()) {
            sides.entry((case.skill.as_str(), !case.should_trigger)).or_default().push(case);
        }
        let pools = pools_of(cases);
        let objections = [
            (gated || self.min_prompts.is_some()).then(|| self.too_few(roster, &sides, &pools)),
            (gated || self.min_distance.is_some())
                .then(|| self.too_similar(roster, &sides, &pools)),
            (gated || self.min_model.is_some()).then(|| self.too_weak(models)),
        ];
        let refusing = objections.into_iter().flatten().filter(|one| !one.details.is_empty());
        let (details, ways_out): (Vec<_>, Vec<_>) =
            refusing.map(|one| (one.details.join("\n  "), one.ways_out)).unzip();
        if details.is_empty() {
            return Ok(());
        }
        let details = details.join("\n  ");
        let message =
            format!("this run could not give reliable rates, so nothing was spent:\n  {details}");
        Err(Error::usage(message, ways_out.join("\n  help: ")))
    }

    /// The model below which a run is stopped, if it is held to one.
    pub fn enforced_model(&self, gated: bool) -> Option<String> {
        self.min_model.clone().or(gated.then(|| MIN_MODEL.into()))
    }

    fn too_few(&self, roster: &Roster, sides: &Sides, pools: &Pools) -> Objection {
        let wanted = self.min_prompts.unwrap_or(MIN_PROMPTS);
        let distinct =
            |cases: &[&Case]| cases.iter().map(|case| &case.prompt).collect::<HashSet<_>>().len();
        let mut counts: BTreeMap<_, _> =
            sides.iter().map(|(side, cases)| (*side, distinct(cases))).collect();
        for (pool, cases) in pools {
            let shared = distinct(cases);
            for &skill in *pool {
                *counts.entry((&roster.skills[skill].id, true)).or_default() += shared;
            }
        }
        let short: Vec<_> = counts
            .iter()
            .map(|(side, has)| (side, *has))
            .filter(|(_, has)| *has < wanted)
            .collect();
        let describe = |((skill, negative), has): &(&(&str, bool), usize)| {
            let (prompts, not) = (count(*has, "prompt"), if *negative { " not" } else { "" });
            format!(
                "too few prompts: {skill} has {prompts} that should{not} fire, and needs {wanted}"
            )
        };
        let folder = short
            .first()
            .and_then(|((skill, _), _)| roster.get(skill))
            .map(|skill| show_path(&skill.dir));
        let folder =
            shlex::try_quote(folder.as_deref().unwrap_or(".")).unwrap_or_default().into_owned();
        let fewest = short.iter().map(|(_, has)| has).min().unwrap_or(&0);
        Objection {
            details: short.iter().map(describe).collect(),
            // Four of every thirteen generated cases are negative.
            ways_out: format!(
                "add cases with `skillcue generate {folder} --append --count {}`, or pass `--min-prompts {fewest}`",
                wanted.saturating_mul(13).div_ceil(4)
            ),
        }
    }

    fn too_similar(&self, roster: &Roster, sides: &Sides, pools: &Pools) -> Objection {
        let limit = self.min_distance.unwrap_or(MIN_DISTANCE);
        let show = |case: &Case| format!("\"{}\" ({})", shorten(&case.prompt, 50), case.id);
        let pair = |skill: &str, a: &Case, b: &Case, distance: f64| {
            let (a, b) = (show(a), show(b));
            format!(
                "too similar: in {skill}, {a} and {b} differ by only {distance:.2}, and --min-distance is {limit}"
            )
        };
        let mut details = Vec::new();
        for (pool, shared) in pools.iter().filter(|_| limit > 0.0) {
            let mut neighbours = Neighbours::new(limit);
            let own = pool.iter().filter_map(|&skill| sides.get(&(&roster.skills[skill].id, true)));
            let pairs = shared.iter().chain(own.flatten()).flat_map(|case| {
                let close = if case.pool.is_some() {
                    neighbours.add(&case.prompt)
                } else {
                    neighbours.close_to(&case.prompt)
                };
                close
                    .into_iter()
                    .map(|(at, distance)| pair(&case.skill, shared[at], case, distance))
            });
            details.extend(pairs.take(PAIRS_SHOWN));
        }
        for (&(skill, negative), cases) in sides.iter().filter(|_| limit > 0.0) {
            let prompts: Vec<_> = cases.iter().map(|case| case.prompt.as_str()).collect();
            let pairs = close_pairs(&prompts, limit).take(PAIRS_SHOWN);
            details.extend(pairs.map(|(a, b, distance)| pair(skill, cases[a], cases[b], distance)));
            // Near misses are meant to be close to positives, so across the sides only equals count.
            let plain = |case: &Case| prompt_key(&case.prompt);
            let positives: HashSet<_> = sides
                .get(&(skill, false))
                .filter(|_| negative)
                .into_iter()
                .flatten()
                .map(|case| plain(case))
                .collect();
            let both =
                cases.iter().filter(|case| positives.contains(&plain(case))).take(PAIRS_SHOWN);
            details.extend(both.map(|case| {
                format!(
                    "too similar: in {skill}, {} is expected both to fire and not to fire",
                    show(case)
                )
            }));
        }
        Objection {
            details,
            ways_out: "reword or remove one prompt of each pair, or pass `--min-distance 0`".into(),
        }
    }

    fn too_weak(&self, models: &[String]) -> Objection {
        let floor = self.min_model.as_deref().unwrap_or(MIN_MODEL);
        let stops: Vec<_> = models.iter().filter_map(|model| weak_model(model, floor)).collect();
        Objection {
            ways_out: stops.first().map(|stop| stop.help.clone()).unwrap_or_default(),
            details: stops.into_iter().map(|stop| stop.message).collect(),
        }
    }
}

/// Why `model` will not do, if it is below `floor`. Models of other families always pass.
pub fn weak_model(model: &str, floor: &str) -> Option<Stop> {
    let tier = |id: &str| MODEL_TIERS.iter().position(|tier| id.to_lowercase().contains(tier));
    let (has, wanted) = (tier(model)?, tier(floor)?);
    (has < wanted).then(|| Stop {
        message: format!("the model {model} is weaker than {floor}"),
        help: format!(
            "pass `--model {}`, or `--min-model {}`",
            MODEL_TIERS[wanted], MODEL_TIERS[has]
        ),
        refused: true,
    })
}
