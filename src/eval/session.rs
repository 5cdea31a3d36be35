//! One command's worth of outcome tests: runs, grades, a look at the interval, and more if need be.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Suites;
use super::arms::{Against, Stage, earlier_results, without_namesakes};
use super::case::{Assertion, Case, Load};
use super::grading::{Ungraded, grade};
use super::report::{
    Arm, AssertionOutcome, CaseOutcome, EvalReport, EvalRuntime, Gates, RunOutcome, SkillOutcome,
    Verdict,
};
use super::runs::{Job, Setting};
use super::setup::Start;
use crate::agent::{Agent, RunOptions};
use crate::engine::{Engine, Experiment, Policy, Quote, Spend, Stop, Store, Writer};
use crate::error::{Error, Result};
use crate::process::Environment;
use crate::sandbox::{Launcher, Scripts, Tested, confinement, is_settings_file};
use crate::skill::{Roster, Skill, real_path};
use crate::stats::Looks;
use crate::suite::Fixture;
use crate::text::{Digest, InputError, SCHEMA_VERSION, show_path, timestamp};
use crate::transcript::Tokens;
use crate::trigger::live::{Observer, Plan};
use crate::trigger::{RuntimeInfo, Shard, ShardInfo};

/// Stands for the runtime in a plan whose "trials" are requests to the judge.
pub const JUDGE: &str = "judge";
const DEFAULT_TURNS: usize = 50;
/// The least and the most that the judge is usually shown of a run.
const VIEW_BYTES: [usize; 2] = [3_000, 30_000];

pub struct EvalOptions {
    pub runtimes: Vec<(Agent, RunOptions)>,
    pub against: Against,
    /// Takes the place of what each format intends.
    pub load: Option<Load>,
    pub looks: Looks,
    pub gates: Gates,
    /// Given, it takes the place of a case's own limit.
    pub max_turns: Option<usize>,
    pub timeout: Duration,
    pub policy: Policy,
    /// Files for every case's folder.
    pub fixture: Fixture,
    pub sandboxing: Option<Sandboxing>,
    pub shard: Option<Shard>,
    pub state_dir: PathBuf,
    /// Where this command writes its results, which no agent may see.
    pub destinations: Vec<PathBuf>,
}

/// What the user has opened in the sandbox.
pub struct Sandboxing {
    pub hosts: Vec<String>,
    pub readable: Vec<PathBuf>,
}

/// All that the runs need, read and installed. Making it spends nothing.
pub struct Session<'a> {
    roster: &'a Roster,
    options: &'a EvalOptions,
    store: Store,
    scripts: Scripts,
    launchers: Vec<Launcher>,
    withheld: Vec<PathBuf>,
    /// Each with its place among the cases of all shards.
    cases: Vec<(usize, &'a Case, Start)>,
    report: EvalReport,
    total: usize,
}

/// One subject on one runtime: what gets a verdict.
struct Contest<'a> {
    runtime: usize,
    subject: Vec<&'a Skill>,
    /// Positions in [`Session::cases`].
    cases: Vec<usize>,
    /// With the skill, and then any baseline.
    stages: Vec<Stage>,
}

impl<'a> Session<'a> {
    /// `cases` can all be run.
    pub fn new(
        roster: &'a Roster,
        suites: &Suites,
        cases: &[&'a Case],
        options: &'a EvalOptions,
    ) -> Result<Self> {
        let mut withheld = suites.places.clone();
        withheld.extend(earlier_results(roster));
        withheld.extend(
            options.destinations.iter().chain([&options.state_dir]).map(|it| real_path(it)),
        );
        let pass_env =
            options.runtimes.first().map(|(_, it)| it.pass_env.clone()).unwrap_or_default();
        let confined = options.sandboxing.as_ref().map(|Sandboxing { hosts, readable }| {
            let rosters = [roster].into_iter().chain(options.against.old_roster());
            let mut places: Vec<_> = rosters.flat_map(folders_of).chain(withheld.clone()).collect();
            places.retain(|place| place.exists());
            confinement(&places, readable, hosts, &pass_env)
        });
        let launch = |(agent, run): &(Agent, RunOptions)| {
            let mut run = RunOptions { confinement: confined.clone(), ..run.clone() };
            let tools: &[&str] =
                if confined.is_some() { &["Bash"] } else { &["Bash", "Edit", "Read", "Write"] };
            run.allowed_tools.extend(tools.iter().map(|&tool| tool.into()));
            Launcher::new(*agent, run, Environment::current())
        };
        let launchers = options.runtimes.iter().map(launch).collect::<Result<_>>()?;
        let mut session = Self {
            report: EvalReport::blank(suites, options),
            store: Store::at(options.state_dir.clone()),
            scripts: Scripts::new(confined, &pass_env),
            cases: Vec::new(),
            total: cases.len(),
            roster,
            options,
            launchers,
            withheld,
        };
        session.read_cases(cases);
        Ok(session)
    }

    /// Keeps this shard's cases, but for those whose inputs cannot be given to an agent.
    fn read_cases(&mut self, cases: &[&'a Case]) {
        let (mut read, mut everything) = (HashMap::new(), Digest::default());
        for (at, &case) in cases.iter().enumerate() {
            let reserved =
                |path: &&String| self.launchers.iter().any(|it| is_settings_file(it.agent, path));
            let start = match case.inputs.iter().map(|input| &input.to).find(reserved) {
                Some(path) => {
                    let message = format!(
                        "case {} has an input at {path}, which could make the agent run programs or approve tools",
                        case.id
                    );
                    Err(InputError::new(
                        &case.file,
                        message,
                        "give the file another name; harmless settings may come with --fixture",
                    ))
                }
                None => Start::of(case, &self.options.fixture, &mut read),
            };
            match start {
                Err(error) => self.report.errors.push(error),
                Ok(start) => {
                    everything
                        .add(&case.skill)
                        .add(&case.id)
                        .add(&case.prompt)
                        .add(&start.fingerprint);
                    case.assertions.iter().for_each(|it| _ = everything.add(&it.text));
                    if self.options.shard.is_none_or(|shard| at % shard.count + 1 == shard.index) {
                        self.cases.push((at, case, start));
                    }
                }
            }
        }
        self.roster.skills.iter().for_each(|skill| _ = everything.add(&*skill.text));
        let EvalOptions { against, load, looks, max_turns, .. } = self.options;
        everything.add(format!("{:?}", (against.name(), load, looks, max_turns)));
        for Launcher { agent, version, options, .. } in &self.launchers {
            everything
                .add(format!("{:?}", (agent.name(), version, &options.model, &options.effort)));
        }
        self.report.shard = self.options.shard.map(|Shard { index, count }| ShardInfo {
            index,
            count,
            fingerprint: everything.hex(),
            positions: Vec::new(),
        });
    }

    /// Those of the suites, and then those of the cases that had to be left out.
    pub fn errors(&self) -> &[InputError] {
        &self.report.errors
    }

    pub fn needs_judge(&self) -> bool {
        self.cases.iter().any(|(_, case, _)| case.needs_judge())
    }

    fn contests(&self, suites: &Suites) -> Result<Vec<Contest<'a>>> {
        let mut contests = Vec::new();
        for subject in &suites.subjects {
            let cases: Vec<_> = (0..self.cases.len())
                .filter(|&at| self.cases[at].1.skill == subject.name)
                .collect();
            for (runtime, launcher) in
                self.launchers.iter().enumerate().filter(|_| !cases.is_empty())
            {
                let roster = without_namesakes(self.roster, subject);
                let with = Stage::with(launcher, &roster, subject, &self.withheld)?;
                let baseline = Stage::baseline(
                    launcher,
                    &roster,
                    subject,
                    &self.withheld,
                    &self.options.against,
                )?;
                let skills = subject.skills.iter().filter_map(|id| self.roster.get(id)).collect();
                contests.push(Contest {
                    runtime,
                    subject: skills,
                    cases: cases.clone(),
                    stages: [with].into_iter().chain(baseline).collect(),
                });
            }
        }
        Ok(contests)
    }

    /// A plugin as a whole cannot be called.
    fn load_of(&self, case: &Case, contest: &Contest) -> Load {
        if contest.subject.len() == 1 {
            self.options.load.unwrap_or(case.load)
        } else {
            Load::Natural
        }
    }

    /// The jobs of each contest in turn, case by case and arm by arm.
    fn engine<'s>(&'s self, contests: &'s [Contest], wanted: usize) -> Engine<'s, Vec<Job<'s>>> {
        let models: Vec<_> = self
            .launchers
            .iter()
            .map(|it| it.options.model.as_deref().or(it.agent.usual_model()))
            .collect();
        let mut jobs = Vec::new();
        for contest in contests {
            for (_, case, start) in contest.cases.iter().map(|&at| &self.cases[at]) {
                for stage in &contest.stages {
                    let setting = Setting {
                        prompt: stage.prompt(case, self.load_of(case, contest), &contest.subject),
                        max_turns: self
                            .options
                            .max_turns
                            .unwrap_or(case.max_turns.unwrap_or(DEFAULT_TURNS).min(DEFAULT_TURNS)),
                        timeout: case
                            .timeout
                            .unwrap_or(self.options.timeout)
                            .min(self.options.timeout),
                        policy: self.options.policy.for_model(models[contest.runtime], &models),
                        scripts: &self.scripts,
                        store: &self.store,
                        case,
                        start,
                        stage,
                    };
                    jobs.push(Job { setting, wanted, runs: Vec::new(), failure: None });
                }
            }
        }
        Engine::new(jobs, self.options.policy, Some(&self.store))
    }

    /// One for each runtime, and then the judge's.
    pub fn plans(&self, suites: &Suites, judge: Option<&Writer>) -> Result<Vec<Plan>> {
        self.plans_of(&self.contests(suites)?, judge)
    }

    fn plans_of(&self, contests: &[Contest], judge: Option<&Writer>) -> Result<Vec<Plan>> {
        let Looks { first, last } = self.options.looks;
        let engine = self.engine(contests, last);
        engine.require_price()?;
        let owners = contests
            .iter()
            .flat_map(|it| std::iter::repeat_n(it.runtime, it.cases.len() * it.stages.len()));
        let jobs: Vec<_> = owners.zip(&engine.experiment).collect();
        let due = |job: &Job, runs: usize| runs.saturating_sub(job.runs.len());
        let mut plans = Vec::new();
        for (at, launcher) in self.launchers.iter().enumerate() {
            let own = || jobs.iter().filter(|(runtime, _)| *runtime == at).map(|(_, job)| *job);
            let runtime = RuntimeInfo {
                name: launcher.agent.name().into(),
                version: Some(launcher.version.clone()),
                model: launcher.options.model.clone(),
                ..RuntimeInfo::default()
            };
            let items: Vec<_> =
                own().map(|job| (job.setting.quote(), due(job, first), due(job, last))).collect();
            plans.push(Plan {
                warning: launcher.login.warning.clone(),
                trials_cached: own().map(|job| job.runs.len()).sum(),
                uses_quota: launcher.login.may_be_subscription(),
                ..Plan::of_quotes(
                    runtime,
                    &launcher.login.payer,
                    self.cases.len(),
                    &items,
                    self.options.policy,
                )
            });
        }
        if let Some(judge) = judge {
            let judged = || engine.experiment.iter().filter(|job| job.setting.case.needs_judge());
            let [least, most] = VIEW_BYTES.map(|bytes| judge.quote(bytes));
            let model = judge.billing.model.as_deref();
            let most = Tokens { output_tokens: most.most.output_tokens.min(1_500), ..most.most };
            let quote = Quote::new(model, &judge.billing.policy, least.least, most);
            // Whether a stored run has a grade yet shows only when its view is made.
            let items =
                [(quote, judged().map(|job| due(job, first)).sum(), judged().count() * last)];
            let cases = self.cases.iter().filter(|(_, case, _)| case.needs_judge()).count();
            let runtime = RuntimeInfo {
                name: JUDGE.into(),
                model: Some(judge.usage.model.clone()),
                ..RuntimeInfo::default()
            };
            plans.push(Plan {
                uses_quota: judge.billing.uses_quota,
                ..Plan::of_quotes(
                    runtime,
                    &judge.billing.payer,
                    cases,
                    &items,
                    judge.billing.policy,
                )
            });
        }
        Ok(plans)
    }

    /// Proves the sandbox and the agents at no cost, and then pays for what the store lacks.
    pub fn run(
        self,
        suites: &Suites,
        mut judge: Option<&mut Writer>,
        observer: &dyn Observer,
    ) -> Result<EvalReport> {
        let started = Instant::now();
        let contests = self.contests(suites)?;
        self.prove(&contests, observer)?;
        let (plans, mut is_approved) = (self.plans_of(&contests, judge.as_deref())?, false);
        let looks = self.options.looks;
        let mut engine = self.engine(&contests, looks.first);
        let mut spend = Spend::default();
        if let Some(judge) = &mut judge {
            judge.billing.purse = spend.purse.clone();
        }
        let mut graded = vec![Vec::new(); engine.experiment.len()];
        let results = loop {
            // A run that the store can answer in full asks for no consent.
            if (0..graded.len()).any(|job| engine.experiment.due(job) > 0) {
                let (agents, judge) = plans.split_at(self.launchers.len());
                if !std::mem::replace(&mut is_approved, true) {
                    judge.iter().for_each(|plan| observer.mention(plan));
                    observer.approve(agents)?;
                }
            }
            engine.run(&mut spend, observer)?;
            // In the order that they were started, which is how the store gives them back.
            for (job, graded) in engine.experiment.iter_mut().zip(&graded) {
                job.runs[graded.len()..].sort_by(|a, b| a.trace.cmp(&b.trace));
            }
            let stop = self.grade_new(
                &contests,
                &engine.experiment,
                &mut graded,
                judge.as_deref_mut(),
                observer,
            )?;
            stop.into_iter().for_each(|stop| spend.stop(stop));
            let results = self.results(&contests, &engine.experiment, &graded);
            let (mut jobs, mut is_done) = (engine.experiment.iter_mut(), true);
            for (contest, cases) in contests.iter().zip(&results) {
                let skill =
                    SkillOutcome::of(&cases.iter().collect::<Vec<_>>(), looks, Gates::default());
                let is_open = spend.stopped.is_none()
                    && skill.is_some_and(|it| {
                        it.verdict == Verdict::Inconclusive && it.runs < looks.last
                    });
                jobs.by_ref()
                    .take(cases.len() * contest.stages.len())
                    .for_each(|job| job.wanted += usize::from(is_open));
                is_done &= !is_open;
            }
            if is_done {
                break results;
            }
            engine.reuse_stored();
        };
        let mut report = EvalReport {
            runtimes: self.launchers.iter().map(|it| self.runtime_of(it)).collect(),
            results: results.into_iter().flatten().collect(),
            duration_ms: started.elapsed().as_millis() as u64,
            usage: spend.usage,
            judge: judge.map(|judge| judge.usage.clone()),
            stopped: spend.stopped,
            ..self.report.clone()
        };
        if let Some(shard) = &mut report.shard {
            let places = |it: &Contest| {
                it.cases
                    .iter()
                    .map(|&at| it.runtime * self.total + self.cases[at].0)
                    .collect::<Vec<_>>()
            };
            shard.positions = contests.iter().flat_map(places).collect();
        }
        report.conclude();
        Ok(report)
    }

    fn prove(&self, contests: &[Contest], observer: &dyn Observer) -> Result<()> {
        self.scripts.probe(&self.launchers.iter().map(|it| it.agent).collect::<Vec<_>>())?;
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
                let message =
                    format!("{skill} could not be in either arm, and nothing was spent: {why}");
                return Err(Error::unmeasured(message, "`skillcue check` says how to mend it"));
            }
        }
        Ok(())
    }

    fn runtime_of(&self, launcher: &Launcher) -> EvalRuntime {
        EvalRuntime {
            name: launcher.agent.name().into(),
            version: Some(launcher.version.clone()),
            model: launcher.options.model.clone(),
            preflight: launcher.proven().map(|preflight| preflight.status),
            confined: self.options.sandboxing.is_some(),
        }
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
        let subjects = contests
            .iter()
            .flat_map(|it| std::iter::repeat_n(&it.subject[..], it.cases.len() * it.stages.len()));
        let (mut owners, mut runs) = (Vec::new(), Vec::new());
        for (at, (Job { setting, runs: all, .. }, subject)) in jobs.iter().zip(subjects).enumerate()
        {
            for run in &all[graded[at].len()..] {
                owners.push(at);
                runs.push(Ungraded { setting, run, subject, skills: &self.roster.skills });
            }
        }
        let (outcomes, stop) = grade(&runs, judge, self.options.policy.concurrency, observer)?;
        owners.into_iter().zip(outcomes).for_each(|(job, outcome)| graded[job].push(outcome));
        Ok(stop)
    }

    /// For each contest, its cases as they stand.
    fn results(
        &self,
        contests: &[Contest],
        jobs: &[Job],
        graded: &[Vec<RunOutcome>],
    ) -> Vec<Vec<CaseOutcome>> {
        let mut arms = jobs.iter().zip(graded).map(|(job, graded)| (job.wanted, arm(job, graded)));
        let mut result = |contest: &Contest, case: &Case| {
            let launcher = &self.launchers[contest.runtime];
            let (planned_runs, with) = arms.next().unwrap_or_default();
            let assertion = |it: &Assertion| AssertionOutcome {
                text: it.text.clone(),
                judged: it.is_judged,
                weight: it.weight,
                scored: it.is_scored,
                unchecked: it.unchecked().map(str::to_owned),
                weakness: None,
            };
            let mut result = CaseOutcome {
                skill: case.skill.clone(),
                id: case.id.clone(),
                name: case.name.clone(),
                runtime: launcher.agent.name().into(),
                model: launcher.options.model.clone(),
                file: show_path(&case.file),
                line: case.line,
                prompt: case.prompt.clone(),
                load: self.load_of(case, contest),
                assertions: case.assertions.iter().map(assertion).collect(),
                baseline: (contest.stages.len() > 1).then(|| arms.next().unwrap_or_default().1),
                planned_runs,
                with,
            };
            result.score();
            result
        };
        contests
            .iter()
            .map(|contest| {
                contest.cases.iter().map(|&at| result(contest, self.cases[at].1)).collect()
            })
            .collect()
    }
}

/// The runs that a job was owed and did not get are its errors.
fn arm(job: &Job, graded: &[RunOutcome]) -> Arm {
    let missing = match &job.failure {
        Some((failure, trace)) => RunOutcome {
            error: Some(failure.message.clone()),
            trace: trace.exists().then(|| show_path(trace)),
            ..RunOutcome::default()
        },
        None => RunOutcome {
            error: Some("the run was stopped before it came to this".into()),
            ..RunOutcome::default()
        },
    };
    let mut details = graded.to_vec();
    details.resize(job.wanted.max(graded.len()), missing);
    Arm { details, ..Arm::default() }
}

/// Wherever a roster's skills can be read.
fn folders_of(roster: &Roster) -> Vec<PathBuf> {
    let plugins =
        roster.skills.iter().filter_map(|skill| Some(skill.plugin.as_ref()?.dir.as_path()));
    let skills = roster.skills.iter().flat_map(Skill::dirs).chain(plugins);
    skills.map(PathBuf::from).chain(roster.roots.clone()).collect()
}

impl EvalReport {
    /// Before any run.
    pub fn blank(suites: &Suites, options: &EvalOptions) -> Self {
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "eval".into(),
            timestamp: timestamp(),
            duration_ms: 0,
            runtimes: Vec::new(),
            against: options.against.name().map(str::to_owned),
            runs: options.looks,
            gates: options.gates,
            skills: Vec::new(),
            results: Vec::new(),
            skipped: suites.all_skipped(),
            errors: suites.errors.clone(),
            warnings: suites.warnings.clone(),
            usage: Default::default(),
            judge: None,
            stopped: None,
            shard: None,
        }
    }
}

impl EvalOptions {
    /// Refuses what the sandbox could not hold, before anything is started.
    pub fn check(&self) -> Result<()> {
        let Some(Sandboxing { hosts, .. }) = &self.sandboxing else { return Ok(()) };
        for (agent, run) in &self.runtimes {
            let title = agent.title();
            let Some(sandbox) = agent.spec().features.sandbox else {
                let help = "use `--runtime claude` or `codex`, or pass --no-sandbox to let it act with your own rights";
                return Err(Error::usage(format!("skillcue cannot confine {title}"), help));
            };
            if !hosts.is_empty() && !sandbox.limits_hosts {
                let help = "use `--runtime claude`, or pass --no-sandbox in place of --allow-host";
                return Err(Error::usage(
                    format!("--allow-host is refused: {title} cannot be limited to some hosts"),
                    help,
                ));
            }
            if let Some(tool) = run.allowed_tools.first() {
                let help = "commands, reading and writing are approved already; for other tools, pass --no-sandbox";
                return Err(Error::usage(
                    format!("`--allowed-tools {tool}` could reach outside the sandbox"),
                    help,
                ));
            }
        }
        Ok(())
    }
}
