//! How well a model agrees with the labels of rosters that it was not trained on.

use skillcue::internals::training::{FEW_SKILLS, Model, Prediction, Predictor};

use crate::corpus::{Case, Repository};

/// The share of sure verdicts that must be right, with a margin over the 95% that is promised.
const SURE_ACCURACY: f64 = 0.965;
/// In a smaller roster, coming first is too easy to count.
const FEWEST_TO_RANK: usize = 5;

#[derive(Clone, Copy)]
struct Scored {
    should_fire: bool,
    prediction: Prediction,
    /// How many were offered.
    skills: usize,
}

impl Scored {
    fn is_right(&self) -> bool {
        (self.prediction.probability >= 0.5) == self.should_fire
    }

    fn is_sure(&self, threshold: f64) -> bool {
        let Prediction { probability, sure, .. } = self.prediction;
        sure && probability.max(1.0 - probability) >= threshold
    }

    fn is_among_few(&self) -> bool {
        self.skills <= FEW_SKILLS
    }

    fn fires_among_few(&self) -> bool {
        self.is_among_few() && self.prediction.probability >= 0.5
    }
}

/// Of one roster.
pub struct Outcomes {
    cases: Vec<Scored>,
    /// The same cases, with the skill's rivals taken away.
    alone: Vec<Scored>,
    /// For prompts of other repositories, whether no skill fits.
    strangers: Vec<bool>,
}

impl Outcomes {
    pub fn of(repository: &Repository, others: &[&Repository], model: &Model) -> Self {
        let outcomes = |cases: &[Case], predictor: &Predictor, skills| -> Vec<_> {
            let outcome = |case: &Case| Scored {
                should_fire: case.should_fire,
                prediction: predictor.predict(&case.prompt, case.skill),
                skills,
            };
            cases.iter().map(outcome).collect()
        };
        let predictor = repository.predictor(model);
        let offered = repository.roster.skills.iter().filter_map(Predictor::meant).count();
        let alone = repository.alone(model).into_iter();
        let strangers = repository.strangers(others).into_iter();
        Self {
            cases: outcomes(&repository.cases, &predictor, offered),
            alone: alone.flat_map(|(cases, predictor)| outcomes(cases, &predictor, 1)).collect(),
            strangers: strangers.map(|one| predictor.predict(one, 0).winner.is_none()).collect(),
        }
    }
}

/// The probabilities from which a verdict is sure: in general, and that one of few skills fires.
pub fn thresholds<'a>(rosters: impl Iterator<Item = &'a Outcomes>) -> [f64; 2] {
    let (mut general, mut few) = (Vec::new(), Vec::new());
    for roster in rosters {
        general.extend(roster.cases.iter().filter(|case| !case.fires_among_few()));
        few.extend(roster.alone.iter().filter(|case| case.fires_among_few()));
    }
    let general = threshold(&general);
    [general, threshold(&few).max(general)]
}

/// The lowest probability, in hundredths, above which enough verdicts are right.
fn threshold(cases: &[Scored]) -> f64 {
    let accuracy =
        |from| mean(cases.iter().filter(|case| case.is_sure(from)).map(Scored::is_right));
    let mut thresholds = (51..100).map(|hundredths| f64::from(hundredths) / 100.0);
    thresholds.find(|&from| accuracy(from) >= SURE_ACCURACY).unwrap_or(1.0)
}

pub fn report(rosters: &[Outcomes]) -> String {
    let (mut cases, mut alone) = (Vec::new(), Vec::new());
    for (at, roster) in rosters.iter().enumerate() {
        // Not even the thresholds have seen the roster.
        let thresholds = thresholds(rosters[..at].iter().chain(&rosters[at + 1..]));
        let judged = |&(mut case): &Scored| {
            case.prediction.sure = case.is_sure(thresholds[usize::from(case.fires_among_few())]);
            case
        };
        cases.extend(roster.cases.iter().map(judged));
        alone.extend(roster.alone.iter().map(judged));
    }
    let few: Vec<_> = cases.iter().copied().filter(Scored::is_among_few).collect();
    let columns = [&cases, &few, &alone].map(|cases| figures(cases));
    let mut report = format!("Each of {} rosters left out in turn\n\n", rosters.len());
    report += &format!("  {:<30}{:>8}{:>12}{:>13}\n", "", "all", "few skills", "skill alone");
    let [all, few_skills, each_alone] = [&cases, &few, &alone].map(Vec::len);
    report += &format!("  {:<30}{all:>8}{few_skills:>12}{each_alone:>13}\n", "cases");
    for (row, (name, _)) in columns[0].iter().enumerate() {
        let [all, few, alone] = columns.map(|column| column[row].1);
        report += &format!("  {name:<30}{all:>8.3}{few:>12.3}{alone:>13.3}\n");
    }
    let ranked = cases.iter().filter(|case| case.should_fire && case.skills >= FEWEST_TO_RANK);
    let strangers = rosters.iter().flat_map(|roster| &roster.strangers);
    for (name, value) in [
        ("right skill first", mean(ranked.map(|case| case.prediction.rank == 1))),
        ("no skill fits a stranger", mean(strangers.copied())),
    ] {
        report += &format!("  {name:<30}{value:>8.3}\n");
    }
    report + "\n" + &calibration(&cases)
}

fn figures(cases: &[Scored]) -> [(&'static str, f64); 4] {
    let sure = cases.iter().filter(|case| case.prediction.sure);
    [
        ("AUC", auc(cases)),
        ("balanced accuracy", balanced_accuracy(cases)),
        ("sure verdicts", mean(cases.iter().map(|case| case.prediction.sure))),
        ("sure verdicts that are right", mean(sure.map(Scored::is_right))),
    ]
}

/// In each fifth of the scale, the mean probability beside the share of cases that should fire.
fn calibration(cases: &[Scored]) -> String {
    let mut table = String::from("  probability  cases  predicted  labelled\n");
    for fifth in 0..5 {
        let within = |case: &&Scored| ((case.prediction.probability * 5.0) as u8).min(4) == fifth;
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
fn auc(cases: &[Scored]) -> f64 {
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

fn balanced_accuracy(cases: &[Scored]) -> f64 {
    let right =
        |label| mean(cases.iter().filter(|case| case.should_fire == label).map(Scored::is_right));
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
        let cases = labelled.map(|(should_fire, probability)| Scored {
            should_fire,
            prediction: Prediction { probability, rank: 1, winner: None, sure: true },
            skills: 1,
        });
        assert!((auc(&cases) - 4.5 / 6.0).abs() < 1e-9);
        assert!((balanced_accuracy(&cases) - 7.0 / 12.0).abs() < 1e-9);
        assert!((threshold(&cases) - 0.61).abs() < 1e-9);
    }
}
