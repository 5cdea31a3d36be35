//! What the agents find of the roster where it lies, arranged for the rules that report on it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::report::{CheckReport, InstalledScope, Mode, Origin};
use super::rule::{Fault, Location};
use crate::agent::{
    Agent, Cause, Entry, Excerpt, Fitted, Listing, Omission, Reading, Role, Survey,
};
use crate::skill::{Roster, Skill, real_path};
use crate::text::show_path;

pub struct Loading<'a> {
    pub roster: &'a Roster,
    fitted: Vec<(Agent, Fitted)>,
    /// By skill id, the entries that a rule may have something to say about: whose, and which.
    remarkable: FxHashMap<&'a str, Vec<(usize, usize)>>,
    /// By skill id, as `remarkable` is.
    omitted: FxHashMap<&'a str, (usize, usize)>,
}

impl<'a> Loading<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        Self {
            roster,
            fitted: Vec::new(),
            remarkable: FxHashMap::default(),
            omitted: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, agent: Agent, fitted: Fitted) {
        let (whose, skills) = (self.fitted.len(), &self.roster.skills);
        for (which, entry) in fitted.survey.entries.iter().enumerate() {
            let Some(skill) = entry.role.skill().map(|index| &skills[index]) else { continue };
            if entry.reading.cause.is_some()
                || matches!(entry.role, Role::Bundled(_))
                || skill.name != skill.folder_name
                || agent.is_builtin(&entry.reading.name)
            {
                self.remarkable.entry(&skill.id).or_default().push((whose, which));
            }
        }
        for (which, omission) in fitted.survey.omissions.iter().enumerate() {
            self.omitted.insert(&skills[omission.skill].id, (whose, which));
        }
        self.fitted.push((agent, fitted));
    }

    pub fn surveys(&self) -> impl Iterator<Item = (Agent, &Survey)> {
        self.fitted.iter().map(|(agent, fitted)| (*agent, &fitted.survey))
    }

    /// The skill and its copies in each agent, unless the agent takes them just as they are.
    pub fn entries(&self, skill: &Skill) -> impl Iterator<Item = (Agent, &Entry)> {
        self.with_bundled(skill).filter(|(_, entry)| !matches!(entry.role, Role::Bundled(_)))
    }

    /// [`Self::entries`], and each SKILL.md among the skill's own files.
    pub fn with_bundled(&self, skill: &Skill) -> impl Iterator<Item = (Agent, &Entry)> {
        self.remarkable.get(&*skill.id).into_iter().flatten().map(|&(whose, which)| {
            let (agent, fitted) = &self.fitted[whose];
            (*agent, &fitted.survey.entries[which])
        })
    }

    /// Why each agent does not list the skill, or a copy of it, as it is written.
    pub fn causes(&self, skill: &Skill) -> impl Iterator<Item = (Agent, &Cause)> {
        self.entries(skill)
            .filter_map(|(agent, entry)| Some((agent, entry.reading.cause.as_ref()?)))
    }

    /// The places in manifests, as `file:line:column`, for which the skill's plugin is refused.
    pub fn refusals(&self, skill: &Skill) -> Vec<String> {
        let mut places = Vec::new();
        for &(whose, which) in self.remarkable.get(&*skill.id).into_iter().flatten() {
            let survey = &self.fitted[whose].1.survey;
            let plugin = survey.entries[which].plugin.map(|index| &survey.plugins[index]);
            let Some(plugin) = plugin.filter(|plugin| plugin.is_refused) else { continue };
            let faults = survey.manifest_faults.iter();
            let own = faults.filter(|fault| fault.plugin_dir.as_ref() == Some(&plugin.real));
            places.extend(own.map(|fault| {
                let Location { file, position, .. } = (&fault.at).into();
                format!("{file}:{}:{}", position.line, position.column)
            }));
        }
        places
    }

    /// Whether the two are one skill of two versions of a plugin.
    pub fn are_versions(&self, skill: &Skill, other: &Skill) -> bool {
        let is_old =
            |one| self.causes(one).any(|(_, why)| matches!(why, Cause::OtherVersion { .. }));
        let plugins = skill.plugin.as_ref().zip(other.plugin.as_ref());
        plugins.is_some_and(|(a, b)| a.name == b.name) && (is_old(skill) || is_old(other))
    }

    pub fn omission(&self, skill: &Skill) -> Option<(&Survey, &Omission)> {
        let &(whose, which) = self.omitted.get(&*skill.id)?;
        let survey = &self.fitted[whose].1.survey;
        Some((survey, &survey.omissions[which]))
    }

    /// What is wrong with the file, where a plugin makes the agent read it by other rules.
    pub fn reading_in_plugin(&self, agent: Agent, skill: &Skill) -> Option<Reading> {
        let mut own = self.entries(skill).filter(|(whose, entry)| {
            *whose == agent && entry.plugin.is_some() && matches!(entry.role, Role::Skill(_))
        });
        let reading = &own.next()?.1.reading;
        reading.cause.as_ref().is_none_or(|cause| !cause.is_of_place()).then(|| reading.clone())
    }

    /// Whether something that is in no skill is among what the user asked to have checked.
    pub fn is_asked_for(&self, path: &Path) -> bool {
        let Roster { skills, roots, site, .. } = self.roster;
        let real = crate::text::real_place(path);
        let is_under_root = || roots.iter().any(|root| real.starts_with(real_path(root)));
        skills.iter().all(|skill| skill.tested) && (site.home.is_some() || is_under_root())
    }

    /// Whether a tested skill lies at or below `dir`, whose links are resolved.
    pub fn tests_a_skill_in(&self, dir: &Path) -> bool {
        let mut dirs = self.roster.tested().flat_map(Skill::dirs);
        dirs.any(|own| self.roster.site.real_dir(own).starts_with(dir))
    }

    /// For the skills that an agent has installed, tells the report where each came from.
    pub fn describe(&self, report: &mut CheckReport) {
        let Some((home, (agent, fitted))) = self.roster.site.home.as_ref().zip(self.fitted.first())
        else {
            return;
        };
        report.scope.mode = Mode::All;
        report.scope.installed = Some(InstalledScope {
            cwd: show_path(&home.cwd),
            agent_dir: show_path(&home.agent_dir),
            enabled_only: home.enabled_only,
            include_settings: home.reads_settings,
            extra_roots: home.extra_roots.iter().map(|root| show_path(root)).collect(),
            discovery_warnings: self.roster.notices.clone(),
        });
        let listing = Listing::of_fitted(self.roster, *agent, fitted);
        for skill in &mut report.skills {
            skill.origin = self.roster.index_of(&skill.name).map(|index| {
                let (listed, entry) = (&listing.skills[index], &fitted.survey.entries[index]);
                let own = &self.roster.skills[index];
                let folder = || show_path(crate::text::folder_of(&own.dir));
                Origin {
                    enabled: !matches!(entry.reading.cause, Some(Cause::TurnedOff { .. })),
                    provenance: entry.scope.map_or("extra", |scope| scope.name()).into(),
                    source: own.plugin.as_ref().map_or_else(folder, |plugin| plugin.name.clone()),
                    listed_as: listed.listed_as.clone(),
                    tokens: Some(listed.tokens),
                }
            });
        }
    }
}

impl Fault {
    /// `outcome` says what the agent does, and the cause follows it.
    pub fn in_agent(agent: Agent, outcome: &str, cause: &Cause) -> Self {
        let message = format!("{} {outcome}: {cause}", agent.title());
        Self { message: message.into(), ..Self::of_cause(cause) }.affecting([agent])
    }
}

impl From<&Excerpt> for Location {
    fn from(Excerpt { file, text, span }: &Excerpt) -> Self {
        Self::of(show_path(file).into(), text, span.clone())
    }
}
