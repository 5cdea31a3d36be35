//! What the runs and their grades would cost.

use super::Session;
use super::contest::{Contest, of_jobs};
use crate::engine::{Quote, Writer};
use crate::error::Result;
use crate::eval::runs::Job;
use crate::sandbox::Launcher;
use crate::stats::Looks;
use crate::transcript::Tokens;
use crate::trigger::RuntimeInfo;
use crate::trigger::live::Plan;

/// Stands for the runtime in a plan whose "trials" are requests to the judge.
pub const JUDGE: &str = "judge";
/// The least and the most that the judge is usually shown of a run.
const VIEW_BYTES: [usize; 2] = [10_000, 30_000];
const REPLY_TOKENS: [u64; 2] = [500, 1_500];

impl Session<'_> {
    /// One for each runtime, and then the judge's.
    pub fn plans(&self, judge: Option<&Writer>) -> Result<Vec<Plan>> {
        self.plans_of(&self.contests()?, judge)
    }

    pub(super) fn plans_of(
        &self,
        contests: &[Contest],
        judge: Option<&Writer>,
    ) -> Result<Vec<Plan>> {
        let engine = self.engine(contests, self.options.looks.last);
        engine.require_price()?;
        let mut plans = Vec::new();
        for (at, launcher) in self.launchers.iter().enumerate() {
            let jobs = of_jobs(contests).zip(&engine.experiment);
            let own: Vec<_> = jobs.filter(|(it, _)| it.runtime == at).map(|(_, job)| job).collect();
            plans.push(self.agent_plan(launcher, &own));
        }
        plans.extend(judge.map(|judge| self.judge_plan(judge, &engine.experiment)));
        Ok(plans)
    }

    fn agent_plan(&self, launcher: &Launcher, jobs: &[&Job]) -> Plan {
        let Launcher { agent, version, options, login, .. } = launcher;
        let Looks { first, last } = self.options.looks;
        let runtime = RuntimeInfo {
            name: agent.name().into(),
            version: Some(version.clone()),
            model: options.model.clone(),
            ..RuntimeInfo::default()
        };
        let items: Vec<_> = jobs
            .iter()
            .map(|job| {
                (job.setting.quote(job.setting.usual_turns()), job.lacks(first), job.lacks(last))
            })
            .collect();
        Plan {
            warning: login.warning.clone(),
            turns: jobs.iter().map(|job| job.setting.usual_turns()).max(),
            trials_cached: jobs.iter().map(|job| job.runs.len()).sum(),
            uses_quota: login.may_be_subscription(),
            ..Plan::of_quotes(runtime, &login.payer, self.cases.len(), &items, self.options.policy)
        }
    }

    fn judge_plan(&self, judge: &Writer, jobs: &[Job]) -> Plan {
        let (Looks { first, last }, billing) = (self.options.looks, &judge.billing);
        let judged = || jobs.iter().filter(|job| job.setting.case.needs_judge());
        let [least, most] = VIEW_BYTES.map(|bytes| judge.quote(bytes));
        let [short, long] = REPLY_TOKENS.map(|tokens| tokens.min(most.most.output_tokens));
        let least = Tokens { output_tokens: short, ..least.least };
        let most = Tokens { output_tokens: long, ..most.most };
        let quote = Quote::new(billing.model.as_deref(), &billing.policy, least, most);
        // Whether a stored run has a grade yet shows only when its view is made.
        let items = [(quote, judged().map(|job| job.lacks(first)).sum(), judged().count() * last)];
        let cases = self.cases.iter().filter(|(_, case, _)| case.needs_judge()).count();
        let runtime = RuntimeInfo {
            name: JUDGE.into(),
            model: Some(judge.usage.model.clone()),
            ..RuntimeInfo::default()
        };
        Plan {
            uses_quota: billing.uses_quota,
            ..Plan::of_quotes(runtime, &billing.payer, cases, &items, billing.policy)
        }
    }
}
