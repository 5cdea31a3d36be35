//! A set of cases on one runtime: planned, run, and turned into results.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::estimate::Batch;
use super::job::{Job, Setting, TriggerTrials, bodies_for, fixture_fingerprint};
use super::tally::Tally;
use super::{LiveOptions, Observer, traces};
use crate::agent::Listing;
use crate::engine::{Engine, Estimate, Experiment, Policy, Quote, Spend, Store};
use crate::error::{Error, Result};
use crate::process::interrupt;
use crate::provider::PRICES_AS_OF;
use crate::sandbox::{Inspection, Launcher, Tested, outside_import};
use crate::skill::Roster;
use crate::suite::{Case, PromptType};
use crate::text::{Order, count, show_path};
use crate::trigger::runtime::{Runtime, Stage};
use crate::trigger::{CaseResult, RuntimeInfo};

pub struct Measurement<'a> {
    engine: Engine<'a, TriggerTrials<'a>>,
    inspection: Inspection,
}

/// What a measurement would cost.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub runtime: RuntimeInfo,
    /// The login that pays.
    pub login: String,
    #[serde(skip)]
    pub warning: Option<String>,
    /// The preflight never reached its stub, so the agent's own endpoint may have billed it.
    #[serde(skip)]
    pub may_have_paid: bool,
    pub cases: usize,
    /// How many different prompts they have. Cases with the same prompt and files share their trials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompts: Option<usize>,
    /// For `eval`, the turns a trial that the low and the high end of the cost assume.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turns: Option<[usize; 2]>,
    /// Trials that the store already has.
    pub trials_cached: usize,
    /// New trials, at the least and at the most. Retries come on top.
    pub trials_new: usize,
    pub trials_new_at_most: usize,
    /// What the new trials should cost, in US dollars. Null for a model with no price.
    #[serde(default)]
    pub cost_usd: Option<Estimate>,
    /// Their input and output tokens together.
    #[serde(default)]
    pub tokens: Estimate,
    /// The date of the list prices; null with no price, or with `--price`.
    #[serde(default)]
    pub prices_as_of: Option<String>,
    /// The login may be a subscription, which pays from its plan's quota and not in dollars.
    #[serde(default)]
    pub uses_quota: bool,
    /// The git ref, where these trials are of the tree at `--baseline REF`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
}

impl Plan {
    /// With nothing stored. `items` are quotes, each with the fewest and the most that are needed.
    pub fn of_quotes(
        runtime: RuntimeInfo,
        payer: &str,
        cases: usize,
        items: &[(Quote, usize, usize)],
        policy: Policy,
    ) -> Self {
        let costs =
            items.iter().map(|(quote, fewest, most)| Some(quote.cost()?.times(*fewest, *most)));
        let cost_usd: Option<Estimate> = costs.sum();
        Self {
            runtime,
            login: payer.into(),
            warning: None,
            may_have_paid: false,
            cases,
            prompts: None,
            turns: None,
            trials_cached: 0,
            trials_new: items.iter().map(|(_, fewest, _)| fewest).sum(),
            trials_new_at_most: items.iter().map(|(.., most)| most).sum(),
            tokens: items
                .iter()
                .map(|(quote, fewest, most)| quote.tokens().times(*fewest, *most))
                .sum(),
            prices_as_of: (cost_usd.is_some() && policy.price.is_none())
                .then(|| PRICES_AS_OF.into()),
            cost_usd,
            uses_quota: false,
            baseline: None,
        }
    }

    /// For another number of trials, each like `unit`.
    pub fn resized(&self, fewest: usize, most: usize, unit: &Quote) -> Self {
        Self {
            trials_new: fewest,
            trials_new_at_most: most,
            cost_usd: unit.cost().map(|cost| cost.times(fewest, most)),
            tokens: unit.tokens().times(fewest, most),
            ..self.clone()
        }
    }
}

impl<'a> Measurement<'a> {
    /// Reads the roster's files and the store. Spends and writes nothing.
    pub fn prepare(
        runtime: &'a dyn Runtime,
        roster: &Roster,
        cases: &[&'a Case],
        options: &'a LiveOptions,
        store: &'a Store,
    ) -> Result<Self> {
        refuse_objections(runtime, cases)?;
        if let Some((file, import)) =
            outside_import(&options.fixture).filter(|_| runtime.agent().is_some())
        {
            let message = format!("the fixture's {file} imports @{import}, from outside the trial");
            return Err(Error::usage(message, "put the imported text into the fixture"));
        }
        let shared_fixture = fixture_fingerprint(&options.fixture);
        let mut stages: BTreeMap<_, Arc<dyn Stage>> = BTreeMap::new();
        let (mut jobs, mut by_key) = (Vec::new(), HashMap::new());
        for (position, &case) in cases.iter().enumerate() {
            let stage = match stages.entry(bodies_for(case, options)) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => {
                    let stage = runtime.stage(roster, *new.key())?;
                    Arc::clone(new.insert(stage.into()))
                }
            };
            let setting = Setting::new(stage, case, options, &shared_fixture);
            let index = *by_key.entry(setting.key.clone()).or_insert(jobs.len());
            if index == jobs.len() {
                jobs.push(Job { setting, tallies: Vec::new() });
            }
            jobs[index].tallies.push((position, Tally::new(case, options.trials)));
        }
        let has_replied = Arc::default();
        let jobs = TriggerTrials { jobs, model: None, runtime, options, store, has_replied };
        let engine = Engine::new(jobs, options.policy, Some(store));
        Ok(Self { engine, inspection: Inspection::default() })
    }

    /// For one trial of the first case.
    pub fn quote(&self) -> Quote {
        let trials = &self.engine.experiment;
        trials.jobs.first().map(|job| trials.quote_of(job)).unwrap_or_default()
    }

    fn estimate(&self, measure: fn(&Quote) -> Option<Estimate>) -> Option<Estimate> {
        let trials = &self.engine.experiment;
        let batches: Vec<_> = trials.jobs.iter().map(|job| trials.batch_of(job)).collect();
        Batch::total(&batches, trials.priced_model().as_deref(), &trials.options.policy, measure)
    }

    /// Makes the agent's preflight, and tells what it lists of the tested skills. Spends nothing.
    pub fn prove(&mut self, roster: &Roster, observer: &dyn Observer) -> Result<()> {
        let TriggerTrials { jobs, runtime, options, store, .. } = &mut self.engine.experiment;
        let Some(launcher) = runtime.launcher() else { return Ok(()) };
        let mut tested = Tested::new();
        for (_, Tally { case, .. }) in jobs.iter().flat_map(|job| &job.tallies) {
            let is_picked = case.should_trigger && case.prompt_type != PromptType::Explicit;
            *tested.entry(&case.skill).or_default() |= is_picked;
        }
        self.inspection = launcher.inspect(roster, &tested, *store, options.timeout)?;
        self.inspection.warnings.extend(launcher.fixture_warning(&options.fixture));
        self.inspection.warnings.iter().for_each(|warning| observer.warning(warning));
        for (_, tally) in jobs.iter_mut().flat_map(|job| &mut job.tallies) {
            if let Some(why) = self.inspection.refusals.get(&tally.case.skill) {
                tally.refuse(why);
            }
        }
        Ok(())
    }

    /// Only the proof, for a roster that is measured whatever the agent lists of it.
    pub fn preflight(&self) -> Result<()> {
        let TriggerTrials { runtime, options, store, .. } = &self.engine.experiment;
        runtime.launcher().map_or(Ok(()), |it| it.preflight(*store, options.timeout).map(drop))
    }

    /// Ask after the preflight, which may find out the model.
    pub fn require_price(&self) -> Result<()> {
        self.engine.require_price()
    }

    /// The roster as the trials listed it. `None` where no agent ran.
    pub fn listing(&self, roster: &Roster) -> Option<Listing> {
        let launcher = self.engine.experiment.runtime.launcher()?;
        Some(self.inspection.listing(launcher, roster, self.runtime_info().model))
    }

    pub fn plan(&self) -> Plan {
        let TriggerTrials { jobs, runtime, options, .. } = &self.engine.experiment;
        let login = runtime.login();
        let cost_usd = self.estimate(Quote::cost);
        let is_listed = cost_usd.is_some() && options.policy.price.is_none();
        Plan {
            runtime: RuntimeInfo { warnings: self.inspection.warnings.clone(), ..runtime.info() },
            login: login.payer.clone(),
            warning: login.warning.clone(),
            may_have_paid: runtime.launcher().is_some_and(Launcher::may_have_paid),
            cases: jobs
                .iter()
                .flat_map(|job| &job.tallies)
                .map(|(_, tally)| tally.case.count())
                .sum(),
            prompts: Some(jobs.len()),
            turns: None,
            trials_cached: self.engine.reused(),
            trials_new: jobs.iter().map(Job::due).sum(),
            trials_new_at_most: jobs.iter().map(Job::most_due).sum(),
            cost_usd,
            tokens: self.estimate(|quote| Some(quote.tokens())).unwrap_or_default(),
            prices_as_of: is_listed.then(|| PRICES_AS_OF.into()),
            baseline: None,
            uses_quota: login.may_be_subscription(),
        }
    }

    /// Whether both would make the very same trials.
    pub fn is_same(&self, other: &Self) -> bool {
        self.engine.experiment.keys() == other.engine.experiment.keys()
    }

    /// Takes in what has been stored since this was prepared.
    pub fn reuse_stored(&mut self) {
        self.engine.reuse_stored();
    }

    /// Runs the trials that are missing. What cuts the run short is recorded in `spend`.
    pub fn run(&mut self, spend: &mut Spend, observer: &dyn Observer) -> Result<()> {
        if let Some(refusal) = self.engine.experiment.model_refusal() {
            spend.stop(refusal);
        }
        // After Ctrl-C, the trials that had finished are still reported.
        let _deferral = interrupt::Deferral::begin();
        self.engine.run(spend, observer)
    }

    /// Plans further trials for the cases that flipped. `passed_before` gives a baseline's verdict.
    pub fn recheck_flips(&mut self, passed_before: impl Fn(&Case) -> Option<bool>) {
        let TriggerTrials { jobs, options, .. } = &mut self.engine.experiment;
        for (_, tally) in jobs.iter_mut().flat_map(|job| &mut job.tallies) {
            tally.recheck(passed_before(tally.case), options.max_trials);
        }
        self.engine.reuse_stored();
    }

    /// Copies traces to the suites that keep their own. `label` sets several runtimes' apart.
    pub fn publish_traces(&mut self, label: Option<&str>, observer: &dyn Observer) {
        let mut samples = Vec::new();
        for (_, tally) in self.engine.experiment.jobs.iter_mut().flat_map(|job| &mut job.tallies) {
            let Some(folder) = &tally.case.trace_dir else { continue };
            let failed = tally
                .last_error
                .as_mut()
                .map(|(_, sample)| sample)
                .filter(|_| tally.samples.is_empty());
            let numbered = tally.samples.iter_mut().chain(failed).zip(1..);
            let id = &tally.case.id;
            samples.extend(numbered.map(|(sample, number)| (number, folder, id, sample)));
        }
        // The case `1.2` keeps its file, and the second trial of the case `1` takes the next name.
        samples.order_by_key(|(number, ..)| *number);
        let (mut taken, mut failure) = (HashSet::new(), None);
        for (number, folder, id, sample) in samples {
            let mut names =
                (number..).map(|number| folder.join(traces::file_name(id, label, number)));
            let Some(copy) = names.find(|name| taken.insert(name.clone())) else { continue };
            match traces::copy(&sample.trace_file, &copy) {
                Ok(()) => sample.trace_file = copy,
                Err(error) => failure = Some(format!("a trace was not copied: {error}")),
            }
        }
        failure.iter().for_each(|failure| observer.notice(failure));
    }

    /// With the model that the runtime reported, once it has.
    pub fn runtime_info(&self) -> RuntimeInfo {
        let info = self.engine.experiment.runtime.info();
        let model = self.engine.experiment.model.clone().or(info.model.clone());
        RuntimeInfo { model, warnings: self.inspection.warnings.clone(), ..info }
    }

    /// One result for each case, in the order that they were given.
    pub fn results(&self, spend: &Spend) -> Vec<CaseResult> {
        let runtime = self.engine.experiment.runtime.info().name;
        let not_run = spend
            .stopped
            .as_ref()
            .map_or("not run".into(), |stop| format!("not run: {}", stop.message));
        let mut tallies: Vec<_> =
            self.engine.experiment.jobs.iter().flat_map(|job| &job.tallies).collect();
        tallies.order_by_key(|(position, _)| position);
        tallies.into_iter().map(|(_, tally)| tally.result(&runtime, &not_run)).collect()
    }
}

fn refuse_objections(runtime: &dyn Runtime, cases: &[&Case]) -> Result<()> {
    const SHOWN: usize = 5;
    let objections: Vec<_> =
        cases.iter().filter_map(|case| Some((case, runtime.objection(case)?))).collect();
    if objections.is_empty() {
        return Ok(());
    }
    let mut message =
        format!("{} cannot run as asked, so nothing was spent", count(objections.len(), "case"));
    let mut helps = Vec::new();
    for (case, objection) in objections.iter().take(SHOWN) {
        message += &format!(
            "\n  {}:{}: `{}` {}",
            show_path(&case.file),
            case.line,
            case.id,
            objection.reason
        );
        if !helps.contains(&objection.help) {
            helps.push(objection.help.clone());
        }
    }
    Err(Error::usage(message, helps.join("; ")))
}
