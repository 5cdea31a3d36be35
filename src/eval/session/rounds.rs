//! Runs, grades, a look at the interval, and another round while the verdict is open.

use std::time::Instant;

use super::Session;
use super::contest::{Contest, of_jobs};
use crate::engine::{Spend, Stop, Writer};
use crate::error::{Error, Result};
use crate::eval::case::Load;
use crate::eval::grading::{Ungraded, grade};
use crate::eval::report::{CaseOutcome, EvalReport, Gates, RunOutcome, SkillOutcome, Verdict};
use crate::eval::runs::Job;
use crate::sandbox::Tested;
use crate::text::Order;
use crate::trigger::live::Observer;

impl Session<'_> {
    /// Proves the sandbox and the agents at no cost, and then pays for what the store lacks.
    pub fn run(
        self,
        mut judge: Option<&mut Writer>,
        observer: &dyn Observer,
    ) -> Result<EvalReport> {
        let started = Instant::now();
        let contests = self.contests()?;
        self.prove(&contests, observer)?;
        let mut unapproved = Some(self.plans_of(&contests, judge.as_deref())?);
        let mut engine = self.engine(&contests, self.options.looks.first);
        let mut spend = Spend::default();
        if let Some(judge) = &mut judge {
            judge.billing.purse = spend.purse.clone();
        }
        let mut graded = vec![Vec::new(); engine.experiment.len()];
        let results = loop {
            // A run that the store can answer in full asks for no consent.
            let has_work = engine.experiment.iter().any(|job| job.lacks(job.wanted) > 0);
            if let Some(plans) = unapproved.take_if(|_| has_work) {
                let (agents, judge) = plans.split_at(self.launchers.len());
                judge.iter().for_each(|plan| observer.mention(plan));
                observer.approve(agents)?;
            }
            engine.run(&mut spend, observer)?;
            let jobs = &mut engine.experiment;
            // In the order that they were started, which is how the store gives them back.
            for (job, graded) in jobs.iter_mut().zip(&graded) {
                job.runs[graded.len()..].order_by(|a, b| a.trace.cmp(&b.trace));
            }
            let stop =
                self.grade_new(&contests, jobs, &mut graded, judge.as_deref_mut(), observer)?;
            stop.into_iter().for_each(|stop| spend.stop(stop));
            let results = self.results(&contests, jobs, &graded, spend.stopped.is_some());
            if spend.stopped.is_some() || !self.add_round(&results, jobs) {
                break results;
            }
            engine.reuse_stored();
        };
        let report = EvalReport {
            results: results.into_iter().flatten().collect(),
            duration_ms: started.elapsed().as_millis() as u64,
            usage: spend.usage,
            judge: judge.map(|judge| judge.usage.clone()),
            stopped: spend.stopped,
            ..self.report.clone()
        };
        Ok(self.finish(&contests, report))
    }

    fn prove(&self, contests: &[Contest], observer: &dyn Observer) -> Result<()> {
        self.scripts.probe(&self.launchers.iter().map(|it| it.agent).collect::<Vec<_>>())?;
        for plugin in self.suites.subjects.iter().filter(|subject| subject.skills.len() > 1) {
            let is_run = self.cases.iter().any(|(_, case, _)| case.skill == plugin.name);
            if is_run && self.options.load == Some(Load::Force) {
                observer.warning(&format!(
                    "--load force has no effect on {}, since a whole plugin cannot be called; \
                     give a case a `tool_used` grader for the one skill that it must load",
                    plugin.name
                ));
            }
        }
        for (at, launcher) in self.launchers.iter().enumerate() {
            // For each skill, whether the agent has to pick it by itself.
            let mut tested = Tested::new();
            for contest in contests.iter().filter(|contest| contest.runtime == at) {
                let is_picked =
                    |&case: &usize| self.load_of(self.cases[case].1, contest) == Load::Natural;
                let is_picked = contest.subject.len() == 1 && contest.cases.iter().any(is_picked);
                tested.extend(contest.subject.iter().map(|skill| (skill.id.as_str(), is_picked)));
            }
            let inspection =
                launcher.inspect(self.roster, &tested, &self.store, self.options.timeout)?;
            inspection.warnings.iter().for_each(|warning| observer.warning(warning));
            launcher.fixture_warning(&self.options.fixture).inspect(|it| observer.warning(it));
            if let Some((skill, why)) = inspection.refusals.first_key_value() {
                let message = format!("{skill} cannot be tested, and nothing was spent: {why}");
                return Err(Error::unmeasured(message, "`skillcue check` says how to fix it"));
            }
        }
        Ok(())
    }

    /// Extends each job's list in `graded` to all of its runs.
    fn grade_new(
        &self,
        contests: &[Contest],
        jobs: &[Job],
        graded: &mut [Vec<RunOutcome>],
        judge: Option<&mut Writer>,
        observer: &dyn Observer,
    ) -> Result<Option<Stop>> {
        let (mut owners, mut runs) = (Vec::new(), Vec::new());
        for (at, (job, contest)) in jobs.iter().zip(of_jobs(contests)).enumerate() {
            let (setting, subject) = (&job.setting, &contest.subject[..]);
            for run in &job.runs[graded[at].len()..] {
                owners.push(at);
                runs.push(Ungraded { setting, run, subject, skills: &self.roster.skills });
            }
        }
        let (outcomes, stop) = grade(&runs, judge, self.options.policy.concurrency, observer)?;
        owners.into_iter().zip(outcomes).for_each(|(job, outcome)| graded[job].push(outcome));
        Ok(stop)
    }

    /// Asks for one more run of each job whose contest is still open. False if none is.
    fn add_round(&self, results: &[Vec<CaseOutcome>], jobs: &mut [Job]) -> bool {
        let (looks, mut jobs, mut has_added) = (self.options.looks, jobs.iter_mut(), false);
        for cases in results {
            let skill = SkillOutcome::of(&Vec::from_iter(cases), looks, Gates::default());
            let is_open =
                skill.is_some_and(|it| it.verdict == Verdict::Inconclusive && it.runs < looks.last);
            let own = jobs.by_ref().take(cases.iter().flat_map(CaseOutcome::arms).count());
            own.for_each(|job| job.wanted += usize::from(is_open));
            has_added |= is_open;
        }
        has_added
    }
}
