//! Whether a run passes: by its gates and baseline, or else by its verdicts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Baseline, CaseResult, Comparison, ModelTag, NewCase, SkillRates, TriggerReport, Verdict,
};
use crate::stats::Rate;

/// A mean of thirds must not miss its bound by a rounding error.
const TOLERANCE: f64 = 1e-9;

/// Bounds on a skill's rates. They are inclusive, and one with no case behind it never passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gates {
    pub(crate) min_recall: Option<f64>,
    pub(crate) max_false_positive: Option<f64>,
    pub(crate) min_precision: Option<f64>,
    pub(crate) confident: bool,
}

/// One gate on one skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GateResult {
    /// The flag's name, such as `min-recall`.
    pub gate: String,
    /// The skill's name.
    pub skill: String,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    #[serde(flatten)]
    pub model: ModelTag,
    /// The limit that was asked for, from 0 to 1.
    pub bound: f64,
    /// The estimate, or with `--confident` the worse end of its interval.
    pub value: Option<f64>,
    /// Whether the gate holds.
    pub passed: bool,
    /// The figure and its limit, in words.
    pub message: String,
}

impl GateResult {
    pub fn label(&self) -> String {
        self.model.label(&self.runtime)
    }
}

impl Gates {
    /// No bounds yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The least share of relevant prompts that must fire the skill.
    #[must_use]
    pub fn min_recall(self, bound: f64) -> Self {
        Self { min_recall: Some(bound), ..self }
    }

    /// The greatest share of irrelevant prompts that may fire it.
    #[must_use]
    pub fn max_false_positive(self, bound: f64) -> Self {
        Self { max_false_positive: Some(bound), ..self }
    }

    /// The least share of firings that must be wanted.
    #[must_use]
    pub fn min_precision(self, bound: f64) -> Self {
        Self { min_precision: Some(bound), ..self }
    }

    /// Judge the worse end of each interval, and not the estimate.
    #[must_use]
    pub fn confident(self, confident: bool) -> Self {
        Self { confident, ..self }
    }

    pub(crate) fn any(self) -> bool {
        self.min_recall.or(self.max_false_positive).or(self.min_precision).is_some()
    }

    pub(crate) fn judge(self, skill: &SkillRates) -> Vec<GateResult> {
        let gates = [
            ("min-recall", "recall", self.min_recall, skill.recall),
            (
                "max-false-positive",
                "false-positive rate",
                self.max_false_positive,
                skill.false_positive_rate,
            ),
            ("min-precision", "precision", self.min_precision, skill.precision),
        ];
        let set = gates.into_iter().filter_map(|(gate, noun, bound, rate)| {
            Some(self.judge_one(skill, gate, noun, bound?, rate))
        });
        set.collect()
    }

    fn judge_one(
        self,
        skill: &SkillRates,
        gate: &str,
        noun: &str,
        bound: f64,
        rate: Option<Rate>,
    ) -> GateResult {
        let is_floor = gate.starts_with("min");
        let value = rate.map(|rate| match (self.confident, is_floor) {
            (false, _) => rate.value,
            (true, true) => rate.low,
            (true, false) => rate.high,
        });
        let passed = value.is_some_and(|value| {
            if is_floor { value >= bound - TOLERANCE } else { value <= bound + TOLERANCE }
        });
        let message = match value {
            Some(value) => {
                let is = if self.confident { "could be" } else { "is" };
                let limit = if is_floor { "at least" } else { "at most" };
                format!(
                    "{noun} {is} {:.1}%, and must be {limit} {:.1}%",
                    value * 100.0,
                    bound * 100.0
                )
            }
            None => format!("there is no case from which to work out its {noun}"),
        };
        GateResult {
            gate: gate.into(),
            skill: skill.name.clone(),
            runtime: skill.runtime.clone(),
            model: skill.model.clone(),
            bound,
            value,
            passed,
            message,
        }
    }
}

/// What a run is held to.
#[derive(Default)]
pub struct Criteria {
    pub gates: Gates,
    pub baseline: Option<Baseline>,
    /// Report offline changes since the baseline, and fail on none.
    pub advisory: bool,
    /// Fail on a warning, a measured `inconclusive` or a predicted `fail`.
    pub strict: bool,
}

impl Criteria {
    /// Adds the gates' and the baseline's findings to a whole report, in place of any that it had.
    pub fn apply(&self, report: &mut TriggerReport) {
        report.strict = self.strict;
        if self.gates.any() && report.shard.is_none() {
            report.gates = report.skills.iter().flat_map(|skill| self.gates.judge(skill)).collect();
        }
        if let Some(baseline) = self.baseline.as_ref().filter(|_| report.shard.is_none()) {
            self.compare(baseline, report);
        }
    }

    pub(super) fn compare(&self, baseline: &Baseline, report: &mut TriggerReport) {
        report.baseline = Some(Comparison { advisory: self.advisory, ..baseline.compare(report) });
    }

    pub fn fails(&self, report: &TriggerReport) -> bool {
        let is_gated = self.gates.any()
            || self.baseline.is_some()
            || !report.gates.is_empty()
            || report.baseline.is_some();
        let fails = if is_gated {
            report.gates.iter().any(|gate| !gate.passed)
                || report.baseline.as_ref().is_some_and(Comparison::fails)
        } else {
            report.measured().any(|result| result.verdict == Verdict::Fail)
        };
        fails || (self.strict && !(report.warnings.is_empty() && report.doubtful().is_empty()))
    }
}

impl TriggerReport {
    /// The cases that only strict mode fails on: a measured `inconclusive` or a predicted `fail`.
    /// Against a baseline, those that were no better there are left out.
    pub fn doubtful(&self) -> Vec<&CaseResult> {
        let new = self.baseline.as_ref().map(Comparison::new_or_worse);
        let is_doubtful = |result: &&CaseResult| {
            result.verdict == if result.predicted { Verdict::Fail } else { Verdict::Inconclusive }
                && new.as_ref().is_none_or(|new| new.contains(&NewCase::of(result)))
        };
        self.results.iter().filter(is_doubtful).collect()
    }
}
