//! How well a model agrees with the labels of rosters that it was not trained on.

use skillcue::internals::training::{Model, Prediction, Predictor};

use crate::corpus::Repository;

/// The share of sure verdicts that must be right, with a margin over the 95% that is promised.
const SURE_ACCURACY: f64 = 0.96;
/// In a smaller roster, coming first is too easy to count.
const FEWEST_TO_RANK: usize = 5;

struct Outcome {
    should_fire: bool,
    prediction: Prediction,
    skills: usize,
}

impl Outcome {
    fn is_right(&self) -> bool {
        (self.prediction.probability >= 0.5) == self.should_fire
    }

    fn is_sure(&self, threshold: f64) -> bool {
        let Prediction { probability, sure, .. } = self.prediction;
        sure && probability.max(1.0 - probability) >= threshold
    }
}

#[derive(Default)]
pub struct Outcomes {
    rosters: usize,
    cases: Vec<Outcome>,
    /// The same cases, with the skill's rivals taken away.
    alone: Vec<Outcome>,
    /// For prompts of other repositories, whether no skill fits.
    strangers: Vec<bool>,
}

impl Outcomes {
    pub fn of(repository: &Repository, others: &[&Repository], model: &Model) -> Self {
        let Repository { roster, cases, .. } = repository;
        let outcome = |predictor: &Predictor, case: &crate::corpus::Case| Outcome {
            should_fire: case.should_fire,
            prediction: predictor.predict(&case.prompt, case.skill),
            skills: roster.skills.len(),
        };
        let mut alone = Vec::new();
        for cases in cases.chunk_by(|a, b| a.skill == b.skill) {
            let mut seen = vec![None; roster.skills.len()];
            seen[cases[0].skill] = Predictor::meant(&roster.skills[cases[0].skill]);
            let predictor = Predictor::with_model(roster, seen, model);
            alone.extend(cases.iter().map(|case| outcome(&predictor, case)));
        }
        let predictor = repository.predictor(model);
        let strangers = repository.strangers(others).into_iter();
        Self {
            rosters: 1,
            cases: cases.iter().map(|case| outcome(&predictor, case)).collect(),
            alone,
            strangers: strangers
                .map(|prompt| predictor.predict(prompt, 0).winner.is_none())
                .collect(),
        }
    }

    pub fn join(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.rosters += part.rosters;
            all.cases.extend(part.cases);
            all.alone.extend(part.alone);
            all.strangers.extend(part.strangers);
        }
        all
    }

    /// The lowest probability, in hundredths, above which enough verdicts are right.
    pub fn sure_threshold(&self) -> f64 {
        let mut thresholds = (51..100).map(|hundredths| f64::from(hundredths) / 100.0);
        thresholds.find(|&threshold| self.sure_accuracy(threshold) >= SURE_ACCURACY).unwrap_or(1.0)
    }

    fn sure_accuracy(&self, threshold: f64) -> f64 {
        mean(self.cases.iter().filter(|case| case.is_sure(threshold)).map(Outcome::is_right))
    }

    pub fn report(&self, sure: f64) -> String {
        let cases = &self.cases;
        let ranked = cases.iter().filter(|case| case.should_fire && case.skills >= FEWEST_TO_RANK);
        let figures = [
            ("AUC", auc(cases)),
            ("balanced accuracy", balanced_accuracy(cases)),
            ("right skill first", mean(ranked.map(|case| case.prediction.rank == 1))),
            ("sure from probability", sure),
            ("sure verdicts", mean(cases.iter().map(|case| case.is_sure(sure)))),
            ("sure verdicts that are right", self.sure_accuracy(sure)),
            ("AUC of a skill alone", auc(&self.alone)),
            ("balanced accuracy alone", balanced_accuracy(&self.alone)),
            ("no skill fits a stranger", mean(self.strangers.iter().copied())),
        ];
        let figures: String =
            figures.map(|(name, value)| format!("  {name:<30}{value:.3}\n")).concat();
        let title =
            format!("{} cases, each of {} rosters left out in turn", cases.len(), self.rosters);
        format!("{title}\n{figures}\n{}", calibration(cases))
    }
}

/// In each fifth of the scale, the mean probability beside the share of cases that should fire.
fn calibration(cases: &[Outcome]) -> String {
    let mut table = String::from("  probability  cases  predicted  labelled\n");
    for fifth in 0..5 {
        let within = |case: &&Outcome| ((case.prediction.probability * 5.0) as u8).min(4) == fifth;
        let cases: Vec<_> = cases.iter().filter(within).collect();
        let predicted = mean(cases.iter().map(|case| case.prediction.probability));
        let labelled = mean(cases.iter().map(|case| case.should_fire));
        let (low, count) = (f64::from(fifth) / 5.0, cases.len());
        table += &format!(
            "  {low:.1} to {:.1}  {count:>6}  {predicted:>9.3}  {labelled:>8.3}\n",
            low + 0.2
        );
    }
    table
}

/// The chance that a positive case has a higher probability than a negative one. Ties count half.
fn auc(cases: &[Outcome]) -> f64 {
    let labelled = |label| {
        let cases = cases.iter().filter(move |case| case.should_fire == label);
        cases.map(|case| case.prediction.probability)
    };
    let mut negatives: Vec<_> = labelled(false).collect();
    negatives.sort_by(f64::total_cmp);
    mean(labelled(true).map(|positive| {
        let below = negatives.partition_point(|&negative| negative < positive);
        let not_above = negatives.partition_point(|&negative| negative <= positive);
        (below + not_above) as f64 / (2 * negatives.len()) as f64
    }))
}

fn balanced_accuracy(cases: &[Outcome]) -> f64 {
    let right =
        |label| mean(cases.iter().filter(|case| case.should_fire == label).map(Outcome::is_right));
    f64::midpoint(right(true), right(false))
}

/// Not a number when there are no values.
fn mean(values: impl Iterator<Item = impl Into<f64>>) -> f64 {
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), value| (sum + value.into(), count + 1.0));
    sum / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_match_a_count_on_paper() {
        let labelled = [(true, 0.9), (true, 0.4), (false, 0.4), (false, 0.1), (false, 0.6)];
        let cases = labelled.map(|(should_fire, probability)| Outcome {
            should_fire,
            prediction: Prediction { probability, rank: 1, winner: None, sure: true },
            skills: 1,
        });
        assert!((auc(&cases) - 4.5 / 6.0).abs() < 1e-9);
        assert!((balanced_accuracy(&cases) - 7.0 / 12.0).abs() < 1e-9);
        let outcomes = Outcomes { cases: cases.into(), ..Outcomes::default() };
        assert!((outcomes.sure_threshold() - 0.61).abs() < 1e-9);
    }
}
