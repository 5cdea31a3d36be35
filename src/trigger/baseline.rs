//! What got better or worse since an earlier report.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, ModelTag, OFFLINE, RuntimeInfo, TriggerReport, Verdict};
use crate::error::{Error, Result};
use crate::skill::Skill;
use crate::stats::fell_beyond_noise;
use crate::suite::Case;
use crate::text::{Order, count, show_path};

/// An earlier report, indexed by what makes two cases the same. Ids may have been renumbered.
pub struct Baseline {
    file: String,
    runtimes: Vec<RuntimeInfo>,
    results: HashMap<CaseKey, CaseResult>,
    descriptions: BTreeMap<String, String>,
}

/// The runtime's label, the skill, the prompt, and whether it should fire.
type CaseKey = (String, String, String, bool);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    /// The saved report, or the git ref.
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
    /// The skills whose results moved.
    pub skills: Vec<SkillChange>,
    /// The cases whose results moved.
    pub cases: Vec<CaseChange>,
    /// Skills that compete with a changed one, and have no case that would show harm to them.
    #[serde(default)]
    pub unprotected: Vec<String>,
    /// The cases that do not pass, and that the baseline has no result for.
    #[serde(default)]
    pub new_cases: Vec<NewCase>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct NewCase {
    /// The skill's name.
    pub skill: String,
    /// With the model, where the run has several.
    pub runtime: String,
    /// The case's id in its suite.
    pub test_id: String,
}

impl NewCase {
    pub fn of(result: &CaseResult) -> Self {
        let (skill, test_id) = (result.skill.clone(), result.test_id.clone());
        Self { skill, runtime: result.label(), test_id }
    }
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
    /// The skill's name.
    pub skill: String,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    #[serde(flatten)]
    pub model: ModelTag,
    /// Whether it got better or worse, or moved no more than chance explains.
    pub direction: Direction,
    /// What moved, in words.
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseChange {
    /// The skill's name.
    pub skill: String,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    #[serde(flatten)]
    pub model: ModelTag,
    /// The case's id in its suite.
    pub test_id: String,
    /// What the user would type.
    pub prompt: String,
    /// Whether it got better or worse, or moved no more than chance explains.
    pub direction: Direction,
    /// Its verdict in the baseline.
    pub before: Verdict,
    /// Its verdict now.
    pub after: Verdict,
    /// The skill that takes the prompt now.
    pub winner: Option<String>,
    /// The trials before and after; null offline.
    #[serde(default)]
    pub trials: Option<[Firing; 2]>,
}

/// How a case's trials came out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Firing {
    /// The trials in which the skill fired.
    pub fired: usize,
    /// The trials that were measured.
    pub trials: usize,
    /// The other skill that took the prompt.
    pub rival: Option<String>,
}

impl Firing {
    fn of(result: &CaseResult) -> Option<Self> {
        let (measured, rival) = (result.measured()?, result.rival().map(str::to_owned));
        Some(Self { fired: measured.fired, trials: measured.trials, rival })
    }
}

impl SkillChange {
    pub fn label(&self) -> String {
        self.model.label(&self.runtime)
    }
}

impl CaseChange {
    pub fn label(&self) -> String {
        self.model.label(&self.runtime)
    }
}

impl Comparison {
    /// Whether this change fails the run.
    pub fn fails_on(&self, change: &SkillChange) -> bool {
        change.direction == Direction::Worse && !(self.advisory && change.runtime == OFFLINE)
    }

    pub(super) fn new_or_worse(&self) -> HashSet<NewCase> {
        let worse = self.cases.iter().filter(|change| change.direction == Direction::Worse);
        let worse = worse.map(|change| NewCase {
            skill: change.skill.clone(),
            runtime: change.label(),
            test_id: change.test_id.clone(),
        });
        worse.chain(self.new_cases.iter().cloned()).collect()
    }

    pub fn fails(&self) -> bool {
        self.skills.iter().any(|change| self.fails_on(change))
    }
}

impl Baseline {
    pub fn new(file: &Path, report: TriggerReport) -> Self {
        Self::of(show_path(file), report.runtimes, report.results, report.descriptions)
    }

    pub(super) fn of(
        file: String,
        runtimes: Vec<RuntimeInfo>,
        results: Vec<CaseResult>,
        descriptions: BTreeMap<String, String>,
    ) -> Self {
        let judged = results.into_iter().filter(|result| result.verdict != Verdict::Error);
        let key = |result: &CaseResult| {
            (result.label(), result.skill.clone(), result.prompt.clone(), result.expected_trigger)
        };
        Self { file, runtimes, results: judged.map(|it| (key(&it), it)).collect(), descriptions }
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.values()
    }

    /// Whether the skill is new, or has another description.
    pub(super) fn differs_on(&self, skill: &Skill) -> bool {
        self.descriptions.get(&skill.id) != Some(&skill.description)
    }

    /// Its label for this runtime. The model matters only if it has several there.
    fn label(&self, runtime: &str, model: &Option<String>) -> String {
        ModelTag::among(runtime, model.clone(), &self.runtimes).label(runtime)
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

    pub fn passed(&self, runtime: &RuntimeInfo, case: &Case) -> Option<bool> {
        let label = self.label(&runtime.name, &runtime.model);
        let key = (label, case.skill.clone(), case.prompt.clone(), case.should_trigger);
        self.results.get(&key).map(|result| result.passed)
    }

    pub fn compare(&self, report: &TriggerReport) -> Comparison {
        let mut by_skill: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let (mut new, mut new_cases) = (0, Vec::new());
        for after in report.results.iter().filter(|result| result.verdict != Verdict::Error) {
            let label = self.label(&after.runtime, &after.model.name);
            let key = (label, after.skill.clone(), after.prompt.clone(), after.expected_trigger);
            if let Some(before) = self.results.get(&key) {
                by_skill.entry((&after.skill, after.label())).or_default().push((before, after));
            } else {
                new += 1;
                new_cases.extend((after.verdict != Verdict::Pass).then(|| NewCase::of(after)));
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
        skills.order_by_key(|change| change.direction);
        let mut cases: Vec<_> = by_skill
            .values()
            .flatten()
            .filter_map(|(before, after)| case_change(before, after))
            .collect();
        cases.order_by_key(|change| change.direction);
        Comparison {
            file: self.file.clone(),
            regressed: skills.iter().any(|change| change.direction == Direction::Worse),
            advisory: false,
            cases_compared: by_skill.values().map(Vec::len).sum(),
            differences: differences.chain(unmatched).collect(),
            skills,
            cases,
            unprotected: Vec::new(),
            new_cases,
        }
    }

    fn differences(&self, now: &RuntimeInfo) -> Vec<String> {
        let label = self.label(&now.name, &now.model);
        let is_it = |then: &&RuntimeInfo| self.label(&then.name, &then.model) == label;
        let Some(then) = self.runtimes.iter().find(is_it) else {
            return vec![format!("the baseline has no results from {label}")];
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
        model: after.model.clone(),
        test_id: after.test_id.clone(),
        prompt: after.prompt.clone(),
        before: before.verdict,
        after: after.verdict,
        winner: after.winner.clone(),
        trials: Firing::of(before).zip(Firing::of(after)).map(Into::into),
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
        model: first.model.clone(),
        direction: match (fell, rose) {
            (true, _) => Direction::Worse,
            (_, true) => Direction::Better,
            _ => Direction::WithinNoise,
        },
        message: match first.predicted {
            true => format!(
                "by their words, {worse} moved away from the expected result and {better} towards it{takers}"
            ),
            false => format!("{worse} worse, {better} better{takers}"),
        },
    })
}
