//! Which steps and transitions some runs covered.

use std::collections::HashSet;
use std::hash::Hash;

use super::define::Skill;
use super::harness::{Redirect, Run};
use super::protocol::{Graph, Transition};

/// The steps and transitions that some runs covered, and those that they missed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The steps that were visited.
    pub steps: Vec<String>,
    /// The transitions that were taken.
    pub transitions: Vec<Transition>,
    /// The steps that were never visited.
    pub missed_steps: Vec<String>,
    /// The transitions that were never taken.
    pub missed_transitions: Vec<Transition>,
}

impl Coverage {
    /// Whether nothing was missed.
    pub fn is_complete(&self) -> bool {
        self.missed_steps.is_empty() && self.missed_transitions.is_empty()
    }

    pub(super) fn of<'a>(graph: Graph, runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let runs: Vec<_> = runs.into_iter().collect();
        let visited = runs.iter().flat_map(|run| run.path.iter().cloned());
        let (steps, missed_steps) = split(visited, graph.steps);
        let (transitions, missed_transitions) =
            split(runs.into_iter().flat_map(transitions), graph.transitions);
        Self { steps, transitions, missed_steps, missed_transitions }
    }
}

impl Skill {
    /// What `runs` covered of this skill and its sub-skills.
    pub fn coverage<'a>(&self, runs: impl IntoIterator<Item = &'a Run>) -> Coverage {
        Coverage::of(self.0.graph(), runs)
    }
}

fn transitions(run: &Run) -> impl Iterator<Item = Transition> {
    let end = match &run.redirected_to {
        Some(topic @ Redirect::Topic(_)) => topic.to_string(),
        _ => Transition::END.into(),
    };
    let targets = run.path.iter().skip(1).cloned().chain(run.finished.then_some(end));
    run.path.iter().zip(targets).map(|(from, to)| Transition::new(from, to))
}

/// What was `met`, once each and in order, and what is left of `all`.
fn split<T: Clone + Eq + Hash>(met: impl Iterator<Item = T>, mut all: Vec<T>) -> (Vec<T>, Vec<T>) {
    let mut seen = HashSet::new();
    let covered = met.filter(|item| seen.insert(item.clone())).collect();
    all.retain(|item| !seen.contains(item));
    (covered, all)
}
