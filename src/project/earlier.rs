//! What the last live runs found, which `test` repeats and never judges by.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Project;
use crate::recap::{CaseRecap, skill_digest, skills_named};
use crate::trigger::{TypeCounts, Verdict};

/// The stored results of one command, each case as it came out the last time that it ran.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EarlierRun {
    /// The runtimes that gave them.
    pub runtimes: BTreeSet<String>,
    pub cases: TypeCounts,
    /// The trigger cases that have no stored result.
    pub cases_not_run: usize,
    /// What `eval` last concluded of each skill, on each runtime and model.
    pub conclusions: Vec<String>,
    /// The skills whose SKILL.md has been edited since.
    pub changed: BTreeSet<String>,
    /// The words that `skillcue show` needs to find the results.
    pub show_arguments: Vec<String>,
}

impl Project {
    /// `None` if no case that is in today's suites is among the `stored` ones.
    pub fn earlier_trigger_run(&self, mut stored: Vec<CaseRecap>) -> Option<EarlierRun> {
        stored.first()?;
        let today = || self.suites.cases.iter().map(|case| (&case.skill, &case.prompt));
        let known: HashSet<_> = today().collect();
        stored.retain(|case| known.contains(&(&case.skill, &case.prompt)));
        let measured: HashSet<_> = stored.iter().map(|case| (&case.skill, &case.prompt)).collect();
        let cases_not_run = today().filter(|case| !measured.contains(case)).count();
        Some(EarlierRun { cases_not_run, ..self.earlier_run(&stored)? })
    }

    /// `stored` has the latest first. `None` if none of them is of a tested skill.
    pub fn earlier_run(&self, stored: &[CaseRecap]) -> Option<EarlierRun> {
        let (mut run, mut concluded) = (EarlierRun::default(), HashSet::new());
        for cases in stored.chunk_by(|a, b| a.skill == b.skill) {
            let skill = &cases[0].skill;
            if !skills_named(&self.roster, skill).iter().any(|skill| skill.tested) {
                continue;
            }
            let now = skill_digest(&self.roster, skill);
            for case in cases {
                let verdicts = [Verdict::Pass, Verdict::Fail, Verdict::Inconclusive];
                let verdict = verdicts.into_iter().find(|known| known.name() == case.verdict);
                run.cases.add(verdict.unwrap_or(Verdict::Error));
                run.runtimes.insert(case.runtime.clone());
                if case.skill_digest.as_ref().is_some_and(|then| *then != now) {
                    run.changed.insert(skill.clone());
                }
                if concluded.insert((skill, &case.runtime, &case.model)) {
                    run.conclusions.extend(case.conclusion.clone());
                }
            }
        }
        (run.cases.total > 0).then_some(run)
    }
}
