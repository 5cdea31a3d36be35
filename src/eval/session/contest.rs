//! What is compared with what, and the engine's jobs for it.

use super::Session;
use crate::engine::Engine;
use crate::error::Result;
use crate::eval::arms::{Stage, without_namesakes};
use crate::eval::case::{Case, Load};
use crate::eval::runs::{Job, Setting};
use crate::skill::Skill;

const DEFAULT_TURNS: usize = 50;

/// One subject on one runtime: what gets a verdict.
pub struct Contest<'a> {
    pub runtime: usize,
    pub subject: Vec<&'a Skill>,
    /// Positions in [`Session::cases`].
    pub cases: Vec<usize>,
    /// With the skill, and then any baseline.
    pub stages: Vec<Stage>,
}

/// The contest of each job, in the order of [`Session::engine`].
pub fn of_jobs<'c, 'a>(contests: &'c [Contest<'a>]) -> impl Iterator<Item = &'c Contest<'a>> {
    contests.iter().flat_map(|it| std::iter::repeat_n(it, it.cases.len() * it.stages.len()))
}

impl<'a> Session<'a> {
    pub(super) fn contests(&self) -> Result<Vec<Contest<'a>>> {
        let mut contests = Vec::new();
        for subject in &self.suites.subjects {
            let is_own = |&at: &usize| self.cases[at].1.skill == subject.name;
            let cases: Vec<_> = (0..self.cases.len()).filter(is_own).collect();
            if cases.is_empty() {
                continue;
            }
            let (roster, against) =
                (without_namesakes(self.roster, subject), &self.options.against);
            for (runtime, launcher) in self.launchers.iter().enumerate() {
                let with = Stage::with(launcher, &roster, subject, &self.withheld)?;
                let baseline =
                    Stage::baseline(launcher, &roster, subject, &self.withheld, against)?;
                contests.push(Contest {
                    runtime,
                    subject: subject.skills.iter().filter_map(|id| self.roster.get(id)).collect(),
                    cases: cases.clone(),
                    stages: [with].into_iter().chain(baseline).collect(),
                });
            }
        }
        Ok(contests)
    }

    /// A plugin as a whole cannot be called.
    pub(super) fn load_of(&self, case: &Case, contest: &Contest) -> Load {
        if contest.subject.len() == 1 {
            self.options.load.unwrap_or(case.load)
        } else {
            Load::Natural
        }
    }

    /// The jobs of each contest in turn, case by case and arm by arm.
    pub(super) fn engine<'s>(
        &'s self,
        contests: &'s [Contest],
        wanted: usize,
    ) -> Engine<'s, Vec<Job<'s>>> {
        let (options, launchers) = (self.options, self.launchers.iter());
        let models: Vec<_> =
            launchers.map(|it| it.options.model.as_deref().or(it.agent.usual_model())).collect();
        let mut jobs = Vec::new();
        for contest in contests {
            for (_, case, start) in contest.cases.iter().map(|&at| &self.cases[at]) {
                let own_turns = case.max_turns.unwrap_or(DEFAULT_TURNS).min(DEFAULT_TURNS);
                for stage in &contest.stages {
                    let setting = Setting {
                        prompt: stage.prompt(case, options.load, &contest.subject),
                        max_turns: options.max_turns.unwrap_or(own_turns),
                        timeout: case.timeout.unwrap_or(options.timeout).min(options.timeout),
                        policy: options.policy.for_model(models[contest.runtime], &models),
                        scripts: &self.scripts,
                        store: &self.store,
                        case,
                        start,
                        stage,
                    };
                    jobs.push(Job { setting, wanted, runs: Vec::new(), failures: Vec::new() });
                }
            }
        }
        Engine::new(jobs, options.policy, Some(&self.store))
    }
}
