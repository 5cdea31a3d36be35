//! What got better or worse since an earlier report.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, OFFLINE, RuntimeInfo, TriggerReport, Verdict};
use crate::error::{Error, Result};
use crate::stats::fell_beyond_noise;
use crate::suite::Case;
use crate::text::{count, show_path};

/// An earlier report, indexed by what makes two cases the same. Ids may have been renumbered.
pub struct Baseline {
    file: String,
    runtimes: Vec<RuntimeInfo>,
    results: HashMap<CaseKey, CaseResult>,
}

/// The runtime, the skill, the prompt, and whether it should fire.
type CaseKey = (String, String, String, bool);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub file: String,
    /// Whether some skill really got worse.
    pub regressed: bool,
    /// Whether offline changes are only reported, and fail nothing.
    #[serde(default)]
    pub advisory: bool,
    /// The cases that both runs have a result for.
    pub cases_compared: usize,
    /// Such as another version of the agent, another model, or cases that are new.
    pub differences: Vec<String>,
    pub skills: Vec<SkillChange>,
    pub cases: Vec<CaseChange>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Worse,
    Better,
    /// Cases changed, by no more than chance or the predictor's doubt would explain.
    WithinNoise,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillChange {
    pub skill: String,
    pub runtime: String,
    pub direction: Direction,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseChange {
    pub skill: String,
    pub runtime: String,
    pub test_id: String,
    pub prompt: String,
    pub direction: Direction,
    pub before: Verdict,
    pub after: Verdict,
    /// The skill that takes the prompt now.
    pub winner: Option<String>,
}

impl Comparison {
    /// Whether this change fails the run.
    pub fn fails_on(&self, change: &SkillChange) -> bool {
        change.direction == Direction::Worse && !(self.advisory && change.runtime == OFFLINE)
    }

    pub fn fails(&self) -> bool {
        self.skills.iter().any(|change| self.fails_on(change))
    }
}

fn key(result: &CaseResult) -> CaseKey {
    (result.runtime.clone(), result.skill.clone(), result.prompt.clone(), result.expected_trigger)
}

impl Baseline {
    pub fn new(file: &Path, report: TriggerReport) -> Self {
        let judged = report.results.into_iter().filter(|result| result.verdict != Verdict::Error);
        Self {
            file: show_path(file),
            runtimes: report.runtimes,
            results: judged.map(|result| (key(&result), result)).collect(),
        }
    }

    /// Refuses a baseline from other runtimes, against which no run could ever fail.
    pub fn require_runtime<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        if names.into_iter().any(|name| self.runtimes.iter().any(|runtime| runtime.name == name)) {
            return Ok(());
        }
        let theirs =
            self.runtimes.iter().map(|runtime| runtime.name.as_str()).collect::<Vec<_>>().join(",");
        let message = format!(
            "the baseline {} is from another runtime ({theirs}), so no case can be compared",
            self.file
        );
        Err(Error::usage(
            message,
            format!("pass `--runtime {theirs}`, or save a new baseline with `-f json -o FILE`"),
        ))
    }

    pub fn passed(&self, runtime: &str, case: &Case) -> Option<bool> {
        let key =
            (runtime.to_owned(), case.skill.clone(), case.prompt.clone(), case.should_trigger);
        self.results.get(&key).map(|result| result.passed)
    }

    pub fn compare(&self, report: &TriggerReport) -> Comparison {
        let mut by_skill: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut new = 0;
        for after in report.results.iter().filter(|result| result.verdict != Verdict::Error) {
            if let Some(before) = self.results.get(&key(after)) {
                by_skill.entry((&after.skill, &after.runtime)).or_default().push((before, after));
            } else {
                new += 1;
            }
        }
        let unmatched = (new > 0).then(|| {
            format!(
                "the baseline has no result for {}, so no change there can be seen",
                count(new, "case")
            )
        });
        let differences = report.runtimes.iter().flat_map(|now| self.differences(now));
        let mut skills: Vec<_> =
            by_skill.values().filter_map(|pairs| skill_change(pairs, by_skill.len())).collect();
        skills.sort_by_key(|change| change.direction);
        let mut cases: Vec<_> = by_skill
            .values()
            .flatten()
            .filter_map(|(before, after)| case_change(before, after))
            .collect();
        cases.sort_by_key(|change| change.direction);
        Comparison {
            file: self.file.clone(),
            regressed: skills.iter().any(|change| change.direction == Direction::Worse),
            advisory: false,
            cases_compared: by_skill.values().map(Vec::len).sum(),
            differences: differences.chain(unmatched).collect(),
            skills,
            cases,
        }
    }

    fn differences(&self, now: &RuntimeInfo) -> Vec<String> {
        let Some(then) = self.runtimes.iter().find(|then| then.name == now.name) else {
            return vec![format!("the baseline has no results from {}", now.name)];
        };
        let facts = [("version", &then.version, &now.version), ("model", &then.model, &now.model)];
        let changed = facts.into_iter().filter(|(_, then, now)| then != now).map(|(fact, was, is)| {
            let [was, is] = [was, is].map(|value| value.as_deref().unwrap_or("unknown"));
            format!("the {fact} of {} differs: it was {was} and is now {is}, which may explain a change", now.name)
        });
        changed.collect()
    }
}

fn direction(before: &CaseResult, after: &CaseResult) -> Option<Direction> {
    let level = |result: &CaseResult| {
        [Verdict::Fail, Verdict::Inconclusive, Verdict::Pass]
            .iter()
            .position(|&verdict| verdict == result.verdict)
    };
    (level(before) != level(after))
        .then(|| if level(after) < level(before) { Direction::Worse } else { Direction::Better })
}

fn case_change(before: &CaseResult, after: &CaseResult) -> Option<CaseChange> {
    Some(CaseChange {
        direction: direction(before, after)?,
        skill: after.skill.clone(),
        runtime: after.runtime.clone(),
        test_id: after.test_id.clone(),
        prompt: after.prompt.clone(),
        before: before.verdict,
        after: after.verdict,
        winner: after.winner.clone(),
    })
}

/// `pairs` are one skill's cases on one runtime, of `skills` such groups in all.
fn skill_change(pairs: &[(&CaseResult, &CaseResult)], skills: usize) -> Option<SkillChange> {
    let (_, first) = pairs.first()?;
    let moved = |wanted| {
        pairs.iter().filter(move |(before, after)| direction(before, after) == Some(wanted))
    };
    let (worse, better) = (moved(Direction::Worse).count(), moved(Direction::Better).count());
    let (fell, rose) = if first.predicted {
        // Predictions have no noise, so every case that turns to `fail` counts.
        let fell = moved(Direction::Worse).any(|(_, after)| after.verdict == Verdict::Fail);
        (fell, worse == 0 && better > 0)
    } else {
        let scores: Vec<_> = pairs
            .iter()
            .filter_map(|(before, after)| {
                Some((before.measured()?.score(), after.measured()?.score()))
            })
            .collect();
        let reversed: Vec<_> = scores.iter().map(|&(before, after)| (after, before)).collect();
        (fell_beyond_noise(&scores, skills), fell_beyond_noise(&reversed, skills))
    };
    if worse + better == 0 && !fell && !rose {
        return None;
    }

    let mut taken: BTreeMap<&str, usize> = BTreeMap::new();
    for (before, after) in moved(Direction::Worse).filter(|(_, after)| after.expected_trigger) {
        if let Some(rival) = after.rival().filter(|rival| before.rival() != Some(rival)) {
            *taken.entry(rival).or_default() += 1;
        }
    }
    let takers = taken.iter().map(|(rival, prompts)| {
        let prompts = count(*prompts, "prompt");
        match first.predicted {
            true => format!("; {rival} now fits {prompts} better than {}", first.skill),
            false => format!("; {rival} takes {prompts} from {}", first.skill),
        }
    });
    let (worse, takers) = (count(worse, "case"), takers.collect::<String>());
    Some(SkillChange {
        skill: first.skill.clone(),
        runtime: first.runtime.clone(),
        direction: match (fell, rose) {
            (true, _) => Direction::Worse,
            (_, true) => Direction::Better,
            _ => Direction::WithinNoise,
        },
        message: match first.predicted {
            true => format!(
                "by their words, {worse} moved away from the label and {better} towards it{takers}"
            ),
            false => format!("{worse} worse, {better} better{takers}"),
        },
    })
}
