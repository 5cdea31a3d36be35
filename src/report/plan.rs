//! What a run would cost, which is all that `--dry-run` reports.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Format, Report, figures, money};
use crate::author::WRITER;
use crate::author::optimize::{CONFIRMING_TRIALS, Plan as SearchPlan};
use crate::engine::Estimate;
use crate::eval::JUDGE;
use crate::text::{SCHEMA_VERSION, count, one_line};
use crate::trigger::live::Plan;

/// The report of `--dry-run`.
#[derive(Serialize, JsonSchema)]
pub struct PlanReport<'a> {
    schema_version: &'static str,
    /// Always `plan`.
    kind: &'static str,
    /// One for each runtime and model that costs money. For `generate` that is the `writer`, whose
    /// trials are its requests.
    plans: &'a [Plan],
    /// Only from `optimize`.
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<SearchPlan>,
    /// Only from `optimize`, if a model writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<&'a Plan>,
    #[serde(skip)]
    max_cost: Option<f64>,
}

impl<'a> PlanReport<'a> {
    pub fn new(plans: &'a [Plan], search: Option<SearchPlan>, max_cost: Option<f64>) -> Self {
        let schema_version = SCHEMA_VERSION;
        Self { schema_version, kind: "plan", plans, search, writer: None, max_cost }
    }
}

fn due(plans: &[Plan]) -> impl Iterator<Item = &Plan> {
    plans.iter().filter(|plan| plan.trials_new_at_most > 0)
}

/// What all the new trials should cost. `None` if some have no price.
pub fn total_cost(plans: &[Plan]) -> Option<Estimate> {
    due(plans).map(|plan| plan.cost_usd).sum()
}

/// The sum of several prices, and whether it may be over the cap.
pub fn totals(plans: &[Plan], max_cost: Option<f64>) -> Vec<String> {
    let Some(cost) = total_cost(plans) else { return Vec::new() };
    let sum = (due(plans).count() > 1).then(|| format!("in all, about {}", money::range(cost)));
    let cap = max_cost.filter(|&cap| cap < cost.high);
    let cap = cap.map(|cap| format!("--max-cost {cap} may stop the run early"));
    sum.into_iter().chain(cap).collect()
}

impl Report for PlanReport<'_> {
    fn console(&self, _: bool) -> String {
        let search = self.search.map(|plan| search(&plan, !self.plans.is_empty()));
        let all: Vec<_> = self.plans.iter().chain(self.writer).cloned().collect();
        let lines =
            search.into_iter().chain(all.iter().map(spend)).chain(totals(&all, self.max_cost));
        lines.map(|line| line + "\n").collect::<String>() + &last_line(Format::Console, self.plans)
    }

    fn summary(&self) -> String {
        self.console(false).lines().collect::<Vec<_>>().join("; ")
    }
}

const DRY_RUN: &str = "dry run: ";

/// Ends a dry run in every format that is not JSON, so that [`is_dry_run`] knows it again.
pub(super) fn last_line(format: Format, plans: &[Plan]) -> String {
    let cost = match plans.iter().any(|plan| plan.may_have_paid) {
        true => "no trial was run, but the preflight's one start may have been billed",
        false => "nothing was spent",
    };
    match format {
        Format::Html | Format::Junit | Format::Markdown => format!("\n<!-- {DRY_RUN}{cost} -->\n"),
        _ => format!("{DRY_RUN}{cost}\n"),
    }
}

/// Whether the text of a saved report, in any format, came from a dry run.
pub fn is_dry_run(saved: &str) -> bool {
    let Ok(json) = serde_json::from_str::<Value>(saved) else {
        let last = saved.lines().next_back().unwrap_or_default();
        return last.trim_start_matches("<!-- ").starts_with(DRY_RUN);
    };
    json["kind"] == "plan"
        || json["scope"]["dry_run"] == true
        || json["properties"]["dryRun"] == true
}

/// One line for what a runtime is about to cost.
pub fn spend(plan: &Plan) -> String {
    let is_model = [WRITER, JUDGE].contains(&plan.runtime.name.as_str());
    let noun = if is_model { "request" } else { "new trial" };
    let new = match (plan.trials_new, plan.trials_new_at_most) {
        (least, most) if least == most => count(least, noun),
        (least, most) => format!("{least} to {most} {noun}s"),
    };
    let (mut cost, mut payer) = (String::new(), String::new());
    if plan.trials_new_at_most > 0 {
        cost = format!(", {}", money::planned(plan.cost_usd, plan.tokens));
        if let Some([few, many]) = plan.turns {
            let few = if few < many { format!("{few} to ") } else { String::new() };
            cost += &format!(" if each takes {few}{}", count(many, "turn"));
        }
        let quota = "; a subscription uses its plan's quota instead of dollars";
        payer = format!("; who pays: {}{}", plan.login, if plan.uses_quota { quota } else { "" });
    }
    if let Some(model) = plan.runtime.model.as_ref().filter(|_| is_model) {
        let role = if plan.runtime.name == JUDGE { "the judge " } else { "" };
        return one_line(&format!("{new} to {role}{model}{cost}{payer}"));
    }
    let tree = plan.baseline.as_ref().map(|name| format!(" at {name}")).unwrap_or_default();
    let runtime = figures::runtime(&plan.runtime);
    let prompts = plan.prompts.filter(|prompts| *prompts < plan.cases);
    let prompts = prompts.map(|prompts| format!(" ({})", count(prompts, "distinct prompt")));
    one_line(&format!(
        "{}{}{tree} on {runtime}: {new}, {} already stored{cost}{payer}",
        count(plan.cases, "case"),
        prompts.unwrap_or_default(),
        plan.trials_cached
    ))
}

pub fn search(plan: &SearchPlan, is_live: bool) -> String {
    let mut text = format!(
        "{} to search with, {} held out to test the result, and {} of other skills",
        count(plan.training.total(), "case"),
        plan.held_out.total(),
        plan.sibling_cases
    );
    if plan.rounds > 0 {
        text += &format!("; at most {} with the writer", count(plan.rounds, "round"));
    }
    if is_live {
        text += &format!(
            "; at most {} measured. A case that may have got worse takes {} trials beyond the plan",
            count(plan.candidates, "candidate"),
            2 * CONFIRMING_TRIALS
        );
    }
    text
}
