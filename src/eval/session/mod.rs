//! One command's worth of outcome tests: what is read and installed before anything is spent.
//!
//! `contest` turns that into jobs, `plan` prices them, `rounds` runs and grades them until there is
//! a verdict, and `results` makes the report.

mod contest;
mod options;
mod plan;
mod results;
mod rounds;

use std::collections::HashMap;
use std::path::PathBuf;

pub use options::{EvalOptions, Sandboxing};
pub use plan::JUDGE;

use super::Suites;
use super::case::Case;
use super::report::EvalReport;
use super::results::earlier_results;
use super::setup::Start;
use crate::agent::{Agent, RunOptions};
use crate::engine::Store;
use crate::error::Result;
use crate::process::Environment;
use crate::sandbox::{Launcher, Scripts, confinement, is_settings_file};
use crate::skill::{Roster, Skill, real_path};
use crate::text::{Digest, InputError, show_path};
use crate::trigger::{Shard, ShardInfo};

/// All that the runs need, read and installed. Making it spends nothing.
pub struct Session<'a> {
    roster: &'a Roster,
    suites: &'a Suites,
    options: &'a EvalOptions,
    store: Store,
    scripts: Scripts,
    launchers: Vec<Launcher>,
    withheld: Vec<PathBuf>,
    /// Each with its place among the cases of all shards.
    cases: Vec<(usize, &'a Case, Start)>,
    /// As it stands before any run.
    report: EvalReport,
    /// How many cases all shards have.
    total: usize,
}

impl<'a> Session<'a> {
    /// `cases` can all be run.
    pub fn new(
        roster: &'a Roster,
        suites: &'a Suites,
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
        let tested = cases.iter().filter_map(|case| roster.get(&case.skill));
        let report = EvalReport {
            repository: roster.repository(),
            skill_paths: tested.map(|it| (it.id.clone(), show_path(&it.dir))).collect(),
            ..EvalReport::blank(suites, options)
        };
        let mut session = Self {
            report,
            store: Store::at(options.state_dir.clone()),
            scripts: Scripts::new(confined, &pass_env),
            cases: Vec::new(),
            total: cases.len(),
            roster,
            suites,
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
                None => Start::of(case, &self.options.fixture, &self.suites.definitions, &mut read),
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
}

/// Wherever a roster's skills can be read.
fn folders_of(roster: &Roster) -> Vec<PathBuf> {
    let plugins =
        roster.skills.iter().filter_map(|skill| Some(skill.plugin.as_ref()?.dir.as_path()));
    let skills = roster.skills.iter().flat_map(Skill::dirs).chain(plugins);
    skills.map(PathBuf::from).chain(roster.roots.clone()).collect()
}
