//! Trigger rates for Rust tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::live::LiveOptions;
use super::runtime::RuntimeKind;
use super::{
    CaseResult, Gates, Guards, RunResult, SkillRates, TriggerOptions, TriggerReport, Verdict,
    add_rivals, run,
};
use crate::agent::{Agent, RunOptions};
use crate::engine::{Silent, state_dir};
use crate::error::{Error, Result};
use crate::skill::{Roster, Selection};
use crate::stats::{Rate, Trials};
use crate::suite::{Case, PromptType, Suites, confine};
use crate::transcript::Trace;

/// Estimates how often a skill fires on a real agent. Each trial costs money.
///
/// Finished trials are stored, so a test that runs again pays only for what has changed.
/// [`Self::max_runs`] is the only cap on what it spends, and it never asks for confirmation.
///
/// ```no_run
/// use skillcue::{Gates, RateTest};
///
/// # fn main() -> Result<(), skillcue::Error> {
/// let report = RateTest::skills_dir("skills")
///     .skill("pdf-merge")
///     .prompts(["staple these scans together", "I need one file from these three PDFs"])
///     .irrelevant_prompts(["pull page 3 out of this PDF", "my wifi keeps dropping"])
///     .min_prompts(2)
///     .trials(3)
///     .measure()?;
/// assert_eq!(report.failures(Gates::new().min_recall(0.8)), Vec::<String>::new());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct RateTest {
    source: PathBuf,
    skill: Option<String>,
    /// Each with whether it should fire.
    prompts: Vec<(String, bool)>,
    install_sets: Vec<PathBuf>,
    fixture: Vec<(String, Vec<u8>)>,
    agent: Agent,
    run: RunOptions,
    live: LiveOptions,
    guards: Guards,
    state_dir: Option<PathBuf>,
}

impl RateTest {
    /// Installs the loose skills under `dir`.
    pub fn skills_dir(dir: impl Into<PathBuf>) -> Self {
        Self {
            source: dir.into(),
            skill: None,
            prompts: Vec::new(),
            install_sets: Vec::new(),
            fixture: Vec::new(),
            agent: Agent::Claude,
            run: RunOptions { loose_skills: true, ..RunOptions::default() },
            live: LiveOptions::default(),
            guards: Guards::enforced(),
            state_dir: None,
        }
    }

    /// Installs the plugin at `dir` as it is, with its commands and agents.
    pub fn plugin_dir(dir: impl Into<PathBuf>) -> Self {
        let mut test = Self::skills_dir(dir);
        (test.run.plugin_dir, test.run.loose_skills) = (Some(test.source.clone()), false);
        test
    }

    /// The skill under test. Needed when there are several and [`Self::fired`] is not given.
    pub fn skill(self, name: impl Into<String>) -> Self {
        Self { skill: Some(name.into()), ..self }
    }

    /// Adds prompts that should fire the skill.
    pub fn prompts(mut self, prompts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.prompts.extend(prompts.into_iter().map(|prompt| (prompt.into(), true)));
        self
    }

    /// Adds prompts that should not fire the skill.
    pub fn irrelevant_prompts(
        mut self,
        prompts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.prompts.extend(prompts.into_iter().map(|prompt| (prompt.into(), false)));
        self
    }

    /// Decides whether a trial fired, in place of "the skill loaded". Trials then run to their end.
    pub fn fired(mut self, test: impl Fn(&Trace) -> bool + Send + Sync + 'static) -> Self {
        self.live.fired = Some(Arc::new(test));
        self
    }

    /// Installs a plugin's or a folder's skills too, so that they compete for the prompts.
    pub fn install_set(mut self, dir: impl Into<PathBuf>) -> Self {
        self.install_sets.push(dir.into());
        self
    }

    /// Adds a file to every trial's folder.
    pub fn fixture(mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        self.fixture.push((path.into(), content.into()));
        self
    }

    /// The agent; Claude Code by default.
    pub fn agent(self, agent: Agent) -> Self {
        Self { agent, ..self }
    }

    /// The agent's program, if it is not the one on `PATH`.
    pub fn agent_bin(mut self, program: impl Into<PathBuf>) -> Self {
        self.run.program = Some(program.into());
        self
    }

    /// A gateway or a local model.
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.run.base_url = Some(url.into());
        self
    }

    /// The model; `sonnet` by default on Claude Code.
    pub fn model(mut self, model: impl Into<String>) -> Self {
        self.run.model = Some(model.into());
        self
    }

    /// The model's reasoning effort, such as `low`.
    pub fn effort(mut self, effort: impl Into<String>) -> Self {
        self.run.effort = Some(effort.into());
        self
    }

    /// Approves tools besides loading a skill and reading, such as `Write` or `Bash(git *)`.
    pub fn allowed_tools(mut self, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.run.allowed_tools.extend(tools.into_iter().map(Into::into));
        self
    }

    /// Whether the plugin's hooks run; by default they do not.
    pub fn hooks(mut self, run: bool) -> Self {
        self.run.hooks = run;
        self
    }

    /// Whether skills' bodies are replaced by a stub; by default they are.
    pub fn stub_bodies(mut self, stub: bool) -> Self {
        self.live.stub = stub;
        self
    }

    /// Runs each prompt this many times; once by default.
    pub fn trials(mut self, trials: usize) -> Self {
        self.live.trials = Trials::Fixed(trials.max(1));
        self
    }

    /// Runs each prompt until one outcome leads by three, and at most `max` times.
    pub fn auto_trials(mut self, max: usize) -> Self {
        self.live.trials = Trials::Auto { max: max.max(1) };
        self
    }

    /// How many turns the model gets in a trial; 3 by default.
    pub fn max_turns(mut self, turns: usize) -> Self {
        self.live.max_turns = Some(turns.max(1));
        self
    }

    /// The time limit of one trial; 240 seconds by default.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.live.timeout = timeout;
        self
    }

    /// How many trials run at once; 4 by default.
    pub fn concurrency(mut self, trials: usize) -> Self {
        self.live.policy.concurrency = trials;
        self
    }

    /// A pause after each trial; none by default.
    pub fn spacing(mut self, pause: Duration) -> Self {
        self.live.policy.spacing = pause;
        self
    }

    /// Starts no more trials than this, retries included. With 0, only stored trials are used.
    pub fn max_runs(mut self, trials: usize) -> Self {
        self.live.policy.max_runs = Some(trials);
        self
    }

    /// Whether the agent is first tried against a stub model, at no cost; by default it is.
    pub fn preflight(mut self, run: bool) -> Self {
        self.run.preflight = run;
        self
    }

    /// Whether stored trials are reused; by default they are.
    pub fn cache(mut self, reuse: bool) -> Self {
        self.live.policy.reuse = reuse;
        self
    }

    /// Where trials are stored, if not in `.skillcue` at the git root.
    pub fn state_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { state_dir: Some(dir.into()), ..self }
    }

    /// Refuses to run with fewer prompts than this of a kind that has any; 10 by default.
    pub fn min_prompts(mut self, prompts: usize) -> Self {
        self.guards.min_prompts = Some(prompts);
        self
    }

    /// Refuses to run with two prompts closer than this; 0.3 by default.
    pub fn min_distance(mut self, distance: f64) -> Self {
        self.guards.min_distance = Some(distance);
        self
    }

    /// Refuses to run on a weaker model than this; `sonnet` by default.
    pub fn min_model(mut self, model: impl Into<String>) -> Self {
        self.guards.min_model = Some(model.into());
        self
    }

    /// Runs the trials that are not stored yet.
    ///
    /// # Errors
    ///
    /// When the skills cannot be read, a guard refuses the run, or some prompt cannot be measured.
    pub fn measure(mut self) -> Result<RateReport, Error> {
        let roster = self.roster()?;
        let suites = Suites { cases: self.cases(&roster)?, ..Suites::default() };
        for (path, content) in self.fixture {
            let leaves = || {
                Error::usage(
                    format!("the fixture path `{path}` leaves the trial's folder"),
                    "give a relative path without `..`",
                )
            };
            self.live.fixture.insert(confine(&path).ok_or_else(leaves)?, content.into());
        }
        self.run.preflight &= self.live.policy.max_runs != Some(0);
        let options = TriggerOptions {
            runtimes: vec![(RuntimeKind::Agent(self.agent), self.run)],
            live: self.live,
            guards: self.guards,
            state_dir: self.state_dir.unwrap_or_else(|| state_dir(&self.source)),
            ..TriggerOptions::default()
        };
        match run(&roster, &suites, &options, &Silent)? {
            RunResult::Finished(report) => RateReport::new(*report),
            RunResult::Planned(_) => {
                Err(Error::unmeasured("no trial was run", "this is a bug in skillcue"))
            }
        }
    }

    fn roster(&self) -> Result<Roster> {
        let selection = Selection {
            paths: vec![self.source.clone()],
            skills: self.skill.iter().cloned().collect(),
            ..Selection::default()
        };
        let mut roster = Roster::discover(&selection)?.require_skills()?;
        add_rivals(&mut roster, &self.install_sets)?;
        roster.errors.pop().map_or(Ok(roster), |error| Err(error.into()))
    }

    fn cases(&self, roster: &Roster) -> Result<Vec<Case>> {
        let skill = match roster.tested().collect::<Vec<_>>()[..] {
            [only] => only,
            [first, ..] if self.live.fired.is_some() => first,
            _ => {
                return Err(Error::usage(
                    "several skills were found",
                    "choose one with `.skill(NAME)`, or give `.fired(…)`",
                ));
            }
        };
        if self.prompts.is_empty()
            || self.prompts.iter().any(|(prompt, _)| prompt.trim().is_empty())
        {
            return Err(Error::usage(
                "there is no prompt, or an empty one",
                "give some with `.prompts([…])`",
            ));
        }
        let cases = self.prompts.iter().zip(1..).map(|((prompt, should_trigger), number)| Case {
            id: format!("prompt-{number}"),
            skill: skill.id.clone(),
            prompt: prompt.clone(),
            prompt_type: if *should_trigger { PromptType::Implicit } else { PromptType::Negative },
            should_trigger: *should_trigger,
            file: Path::new("prompts").into(),
            line: number,
            ..Case::default()
        });
        Ok(cases.collect())
    }
}

/// What a [`RateTest`] measured. Trials that ended in an error count in no rate.
#[derive(Clone, Debug)]
pub struct RateReport {
    rates: SkillRates,
    prompts: Vec<PromptRate>,
    usage: super::Usage,
}

/// How one prompt did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PromptRate {
    /// The prompt.
    pub prompt: String,
    /// Whether it should fire the skill.
    pub relevant: bool,
    /// The trials that were measured.
    pub trials: usize,
    /// How many of them fired.
    pub fired: usize,
    /// Attempts that could not be measured.
    pub errors: usize,
    /// How often it fires.
    pub rate: Rate,
}

impl RateReport {
    fn new(mut report: TriggerReport) -> Result<Self> {
        if let Some(stop) = report.stopped {
            return Err(if stop.refused {
                Error::usage(stop.message, stop.help)
            } else {
                Error::unmeasured(stop.message, stop.help)
            });
        }
        let unmeasured = |why: &str| {
            Error::unmeasured(
                format!("a prompt could not be measured: {why}"),
                "run again: the other trials are stored",
            )
        };
        if let Some(result) = report.results.iter().find(|result| result.verdict == Verdict::Error)
        {
            return Err(unmeasured(&result.message));
        }
        let prompt_rate = |result: &CaseResult| {
            let measured = result.measured()?;
            let (trials, fired, errors) = (measured.trials, measured.fired, measured.errors);
            Some(PromptRate {
                prompt: result.prompt.clone(),
                relevant: result.expected_trigger,
                trials,
                fired,
                errors,
                rate: measured.rate?,
            })
        };
        let rates = report.skills.pop().ok_or_else(|| unmeasured("there was none"))?;
        Ok(Self {
            rates,
            prompts: report.results.iter().filter_map(prompt_rate).collect(),
            usage: report.usage,
        })
    }

    /// How often the relevant prompts fired; `None` if there were none.
    pub fn recall(&self) -> Option<Rate> {
        self.rates.recall
    }

    /// How often the irrelevant prompts fired; `None` if there were none.
    pub fn false_positive_rate(&self) -> Option<Rate> {
        self.rates.false_positive_rate
    }

    /// How often a firing was wanted; `None` with no irrelevant prompts, or if nothing fired.
    pub fn precision(&self) -> Option<Rate> {
        self.rates.precision
    }

    /// Every prompt, in the order given.
    pub fn prompts(&self) -> &[PromptRate] {
        &self.prompts
    }

    /// How many other skills were installed. With none, the real recall may be lower.
    pub fn competitors(&self) -> usize {
        self.rates.competitors
    }

    /// How many trials were paid for, retries included.
    pub fn trials_run(&self) -> usize {
        self.usage.trials_run
    }

    /// How many trials came from the store.
    pub fn trials_cached(&self) -> usize {
        self.usage.trials_cached
    }

    /// The input and output tokens that were paid for. Trials that stop early report too few.
    pub fn tokens(&self) -> u64 {
        self.usage.tokens.total()
    }

    /// A sentence for each gate that fails, so that a test can assert that there are none.
    pub fn failures(&self, gates: Gates) -> Vec<String> {
        gates
            .judge(&self.rates)
            .into_iter()
            .filter(|gate| !gate.passed)
            .map(|gate| gate.message)
            .collect()
    }
}
