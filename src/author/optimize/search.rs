//! The search for the best description on the training cases.

use super::evaluator::{Bench, Observed, Variant};
use super::propose::{Brief, propose};
use super::screen::{self, Forecast};
use super::{Candidate, CaseShift, Figures, Goal, Loss, MEASURED_A_ROUND, Status, Task, harm};
use crate::author::{RIVALS_SHOWN, Writer};
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::suite::Case;
use crate::text::{Order, count};

pub struct Search<'a> {
    pub task: &'a Task<'a>,
    pub bench: Bench<'a>,
    pub original: Variant,
    /// The old description on the training cases.
    pub baseline: Option<Figures>,
    pub candidates: Vec<Candidate>,
    pub leader: Option<Entrant>,
    /// Whether any skill has loaded in any trial.
    pub anything_fired: bool,
    training: Vec<&'a Case>,
}

/// A candidate that passed the screen.
pub struct Entrant {
    /// Its position among the candidates.
    pub at: usize,
    pub variant: Variant,
}

impl<'a> Search<'a> {
    pub fn new(task: &'a Task, bench: Bench<'a>) -> Self {
        let subject = task.subject;
        Self {
            task,
            bench,
            original: Variant::new(subject.roster, subject.index, subject.skill.clone()),
            baseline: None,
            candidates: Vec::new(),
            leader: None,
            anything_fired: false,
            training: task.split.training.iter().collect(),
        }
    }

    pub fn run(&mut self, own: &[String], writer: Option<&mut Writer>) -> Result<()> {
        let own = self.enter(own, None);
        if own.is_empty() && writer.is_none() {
            return Ok(());
        }
        let observed = self.bench.observe(&self.original, &self.training, 0)?;
        self.baseline = Some(self.figures(&observed));
        own.iter().try_for_each(|entrant| self.compare_each_case(entrant))?;
        self.contest(own)?;
        let Some(writer) = writer else { return Ok(()) };
        for round in 1..=self.task.options.rounds {
            if self.is_unbeatable() || self.nothing_fires() {
                break;
            }
            let offered = self.ask(writer)?;
            let known = self.candidates.len();
            let entrants = self.enter(&offered, Some(round));
            // With nothing new to tell the writer, the next round would be this one again.
            if self.candidates.len() == known {
                break;
            }
            let entrants = self.most_promising(entrants);
            self.contest(entrants)?;
        }
        Ok(())
    }

    /// For the author to read. The choice of a winner never looks at it, as it has held-out cases.
    fn compare_each_case(&mut self, entrant: &Entrant) -> Result<()> {
        let mut cases: Vec<_> = self.task.split.all().collect();
        cases.order_by_key(|case| (&case.file, case.line));
        let before = self.bench.observe(&self.original, &cases, 0)?;
        let after = self.bench.observe(&entrant.variant, &cases, 0)?;
        self.note_firing(&before);
        self.note_firing(&after);
        let pairs = cases.into_iter().zip(before.into_iter().zip(after));
        self.candidates[entrant.at].cases =
            pairs.map(|(case, both)| CaseShift::of(case, both.into())).collect();
        Ok(())
    }

    /// A description can be too poor ever to fire, so this takes a second one that does no better.
    pub fn nothing_fires(&self) -> bool {
        let tried_another = self.candidates.iter().any(|candidate| candidate.training.is_some());
        tried_another && !self.anything_fired && !self.bench.predicts()
    }

    /// The accuracy that a candidate must pass to lead.
    fn bar(&self) -> Option<f64> {
        let figures = match (&self.leader, self.task.options.goal) {
            (Some(leader), _) => &self.candidates[leader.at].training,
            (None, Goal::Improve) => &self.baseline,
            (None, Goal::Shorten(_)) => return None,
        };
        figures.as_ref().map(|figures| figures.accuracy)
    }

    pub fn is_unbeatable(&self) -> bool {
        self.bar() == Some(1.0)
    }

    fn ask(&mut self, writer: &mut Writer) -> Result<Vec<String>> {
        let spent = self.bench.tokens_spent().saturating_add(writer.usage.tokens.total());
        if let Some(cap) = self.task.options.max_tokens.filter(|&cap| spent >= cap) {
            let help = "raise it and run the command again: finished trials are stored";
            return Err(Error::unmeasured(format!("stopped at --max-tokens {cap}"), help));
        }
        let subject = self.task.subject;
        let best = self.leader.as_ref().map_or(&self.original, |leader| &leader.variant);
        let observed = self.bench.observe(best, &self.training, 0)?;
        // Those that took a prompt are rivals, however unlike they look.
        let takers = observed.iter().filter_map(|seen| subject.roster.get(seen.winner.as_ref()?));
        let mut rivals = subject.rivals(&Predictor::new(subject.roster), RIVALS_SHOWN);
        for taker in takers.filter(|taker| taker.id != subject.skill.id) {
            if rivals.iter().all(|rival| rival.id != taker.id) {
                rivals.push(taker);
            }
        }
        let brief = Brief {
            skill: subject.skill,
            rivals: &rivals,
            goal: self.task.options.goal,
            best: &best.skill().description,
            results: self.training.iter().copied().zip(&observed).collect(),
            tried: &self.candidates,
        };
        propose(writer, &brief)
    }

    /// Records the descriptions that are new, and returns those that pass the screen.
    fn enter(&mut self, descriptions: &[String], round: Option<usize>) -> Vec<Entrant> {
        let mut entrants = Vec::new();
        for description in descriptions.iter().map(|description| description.trim()) {
            if self.candidates.iter().any(|candidate| candidate.description == description) {
                continue;
            }
            let (status, reason) = match screen::admit(self.task, description) {
                Ok(variant) => {
                    entrants.push(Entrant { at: self.candidates.len(), variant });
                    (Status::Unmeasured, "it was not measured".into())
                }
                Err(fault) => (Status::Refused, fault),
            };
            let description = description.into();
            let (training, losses) = (None, Vec::new());
            self.candidates.push(Candidate {
                description,
                round,
                status,
                reason,
                training,
                losses,
                cases: Vec::new(),
            });
        }
        entrants
    }

    /// Trials cost money, so the predictor chooses which candidates get them.
    fn most_promising(&mut self, mut entrants: Vec<Entrant>) -> Vec<Entrant> {
        if self.bench.predicts() || entrants.len() <= MEASURED_A_ROUND {
            return entrants;
        }
        let cases: Vec<_> =
            self.training.iter().copied().chain(self.task.siblings.open()).collect();
        let promise = |entrant: &Entrant| Forecast::of(&entrant.variant).promise(&cases);
        entrants.order_by_key(|entrant| -(promise(entrant) * 1e6) as i64);
        for entrant in entrants.drain(MEASURED_A_ROUND..) {
            self.candidates[entrant.at].reason = "others were predicted to do better".into();
        }
        entrants
    }

    /// Measures the entrants. The best that harms no sibling leads, if it passes the bar.
    fn contest(&mut self, entrants: Vec<Entrant>) -> Result<()> {
        let mut ranked = Vec::new();
        for entrant in entrants {
            let observed = self.bench.observe(&entrant.variant, &self.training, 0)?;
            let figures = self.figures(&observed);
            let accuracy = figures.accuracy;
            self.candidates[entrant.at].training = Some(figures);
            self.mark(entrant.at, Status::Beaten, "it is no better on the training cases".into());
            ranked.push((accuracy, entrant));
        }
        ranked.order_by(|a, b| b.0.total_cmp(&a.0));
        for (accuracy, entrant) in ranked {
            // Sums of thirds and fifths differ in their last digits.
            if self.bar().is_some_and(|bar| accuracy <= bar + 1e-9) {
                break;
            }
            self.mark(
                entrant.at,
                Status::Unmeasured,
                "it was not tested for harm to other skills".into(),
            );
            if self.spares_siblings(&entrant, false)? {
                self.mark(
                    entrant.at,
                    Status::Winner,
                    "it is the best on the training cases".into(),
                );
                if let Some(former) = self.leader.replace(entrant) {
                    self.mark(former.at, Status::Beaten, "a later one did better".into());
                }
            }
        }
        Ok(())
    }

    /// Refuses the entrant if a sibling's suite gets worse.
    pub fn spares_siblings(&mut self, entrant: &Entrant, held_out: bool) -> Result<bool> {
        let variants = [&self.original, &entrant.variant];
        let cases = self.task.siblings.at_risk(variants, held_out);
        self.spares(entrant, &cases)
    }

    /// Refuses the entrant if it does worse on `cases`, beyond noise.
    pub fn spares(&mut self, entrant: &Entrant, cases: &[&Case]) -> Result<bool> {
        let lost = harm::losses(&mut self.bench, [&self.original, &entrant.variant], cases)?;
        if !lost.is_empty() {
            self.mark(entrant.at, Status::Refused, harm_done(&self.task.subject.skill.id, &lost));
            self.candidates[entrant.at].losses = lost.iter().copied().map(Loss::from).collect();
        }
        Ok(lost.is_empty())
    }

    fn mark(&mut self, at: usize, status: Status, reason: String) {
        self.candidates[at].status = status;
        self.candidates[at].reason = reason;
    }

    fn note_firing(&mut self, observed: &[Observed]) {
        self.anything_fired |=
            observed.iter().any(|seen| seen.winner.is_some() || seen.firing_rate > 0.0);
    }

    fn figures(&mut self, observed: &[Observed]) -> Figures {
        self.note_firing(observed);
        Figures::of(&self.training, observed)
    }
}

fn harm_done(subject: &str, lost: &[&Case]) -> String {
    let by_skill = lost.chunk_by(|a, b| a.skill == b.skill).map(|cases| {
        let (skill, number) = (&cases[0].skill, cases.len());
        if skill == subject {
            format!("does worse on {}", count(number, "case"))
        } else if cases.iter().all(|case| case.should_trigger) {
            format!("takes {} from {skill}", count(number, "prompt"))
        } else {
            format!("breaks {} of {skill}", count(number, "case"))
        }
    });
    format!("it {}", by_skill.collect::<Vec<_>>().join(", and "))
}
