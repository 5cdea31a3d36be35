//! What the agent really lists of a roster, and what that means for the skills under test.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::control::{self, DONE};
use super::probe::{Probe, Started};
use super::{Memory, PreflightStatus, Record};
use crate::agent::{Cause, Fitted, Listing, ListingOptions, Placement, Scope, SentListing, State};
use crate::error::Result;
use crate::provider::Asked;
use crate::sandbox::{Bodies, Installation, Launcher};
use crate::skill::Roster;
use crate::text::count;

/// How many rosters are remembered with one preflight.
const MAX_SIGHTINGS: usize = 8;
const MAX_NAMED_SKILLS: usize = 5;

/// The ids of the skills that have cases, each with whether the model has to pick it by itself.
pub type Tested<'a> = BTreeMap<&'a str, bool>;

/// What is known before a roster's trials are paid for.
#[derive(Default)]
pub struct Inspection {
    pub warnings: Vec<String>,
    /// By id, the tested skills that no trial could measure, each with why.
    pub refusals: BTreeMap<String, String>,
    sighting: Option<Sighting>,
}

/// One listing, as the agent sent it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sighting {
    /// The fingerprint of the installation.
    roster: String,
    /// The description of each skill that was listed, by its id. `None` if the form was unknown.
    listed: Option<BTreeMap<String, String>>,
    plugin_errors: Vec<String>,
}

/// What one start with the roster showed.
struct Look {
    sent: Option<SentListing>,
    reached_stub: bool,
    plugin_errors: Vec<String>,
}

impl Look {
    fn at(probe: &Probe, installation: &Installation) -> Result<Self> {
        let (agent, mut sent) = (probe.launcher().agent, None);
        let mut model = |asked: Asked| {
            sent = sent.take().or_else(|| agent.listing_in(&asked.body));
            DONE
        };
        let Started { run, reached_stub } = probe.start(installation, &mut model, &|_| true)?;
        Ok(Self { sent, reached_stub, plugin_errors: run.transcript.plugin_errors })
    }
}

impl Launcher {
    /// Makes the [preflight](Self::preflight), and learns what the agent lists of `roster`.
    /// Without a preflight, that is worked out by the agent's rules.
    pub fn inspect(
        &self,
        roster: &Roster,
        tested: &Tested,
        memory: &dyn Memory,
        timeout: Duration,
    ) -> Result<Inspection> {
        let early = OnceLock::new();
        let look = || {
            let probe = Probe::of(self, timeout);
            let installation = probe.launcher().install(roster, Bodies::Stubbed).ok();
            // After an error, `sight` tries again and reports it.
            early.get_or_init(|| Look::at(&probe, &installation?).ok());
        };
        let preflight = thread::scope(|scope| {
            // A confined agent is slow to run its first command, which leaves time for the look.
            let is_confined = self.options.confinement.is_some();
            self.preflight_with(memory, timeout, &|| drop(is_confined.then(|| scope.spawn(look))))
        });
        let passed = preflight?.filter(|one| one.status == PreflightStatus::Passed);
        let sight = |_| self.sight(roster, early.into_inner().flatten(), memory, timeout);
        let sighting = passed.map(sight).transpose()?.flatten();
        let mut inspection = Inspection { sighting, ..Inspection::default() };
        inspection.warnings.extend(self.preflight_warning());
        let placement = Placement::of(roster, self.agent, &self.options);
        // Without its hooks and servers, a plugin may load that the agent refuses for its users.
        let is_disarmed =
            |cause: &Cause| matches!(cause, Cause::PluginRefused { .. }) && !self.options.hooks;
        let moved = placement.skills.iter().zip(&placement.survey.entries).map(|(skill, entry)| {
            skill.moved.clone().or_else(|| entry.reading.cause.clone().filter(is_disarmed))
        });
        let moved: Vec<_> = moved.collect();
        let model = passed.and_then(|preflight| preflight.model.clone());
        let listing = inspection.listing_of(self, roster, placement, model);
        // A preflight that passed has said so already.
        if passed.is_none() && listing.names_only {
            inspection.warnings.push(self.agent.names_only_note());
        }
        inspection.judge(self, roster, tested, &listing, &moved);
        Ok(inspection)
    }

    /// `None` if the agent did not get as far as a request. The trials will show why.
    fn sight(
        &self,
        roster: &Roster,
        early: Option<Look>,
        memory: &dyn Memory,
        timeout: Duration,
    ) -> Result<Option<Sighting>> {
        let Some(proof) = self.proof.get() else { return Ok(None) };
        let probe = Probe::of(self, timeout);
        let installation = probe.launcher().install(roster, Bodies::Stubbed)?;
        let fingerprint = installation.fingerprint();
        let mut record =
            Record::recall(memory, &proof.key).unwrap_or_else(|| Record::new(&proof.preflight));
        if let Some(known) = record.sightings.iter().find(|known| known.roster == fingerprint) {
            return Ok(Some(known.clone()));
        }

        let Look { sent, reached_stub, plugin_errors } =
            early.map_or_else(|| Look::at(&probe, &installation), Ok)?;
        // With nothing to list, an agent leaves the whole section out.
        let sent = sent.or_else(|| proof.preflight.has_known_listing.then(SentListing::default));
        let listed = sent.map(|sent| listed_skills(&sent, &installation));
        // The agent may have changed since the preflight, and have lost every skill.
        if !proof.is_fresh && listed.as_ref().is_some_and(BTreeMap::is_empty) {
            control::prove(&probe, &|| {})?;
        }
        if !reached_stub {
            return Ok(None);
        }
        let sighting = Sighting { roster: fingerprint, listed, plugin_errors };
        record.sightings.push(sighting.clone());
        record.sightings.drain(..record.sightings.len().saturating_sub(MAX_SIGHTINGS));
        record.remember(memory, &proof.key);
        Ok(Some(sighting))
    }
}

fn listed_skills(sent: &SentListing, installation: &Installation) -> BTreeMap<String, String> {
    let index = &installation.index;
    let listed = sent.entries.iter().filter_map(|entry| {
        let mut names = entry.folder.iter().chain([&entry.label]);
        Some((names.find_map(|name| index.named(name))?.id.clone(), entry.description.clone()))
    });
    // Built-ins come last in most listings, and must not stand in for a skill of their name.
    listed.rev().collect()
}

impl Inspection {
    /// The roster as trials list it: by the agent's rules, and as it was seen where that differs.
    pub fn listing(&self, launcher: &Launcher, roster: &Roster, model: Option<String>) -> Listing {
        let placement = Placement::of(roster, launcher.agent, &launcher.options);
        self.listing_of(launcher, roster, placement, model)
    }

    fn listing_of(
        &self,
        launcher: &Launcher,
        roster: &Roster,
        placement: Placement,
        model: Option<String>,
    ) -> Listing {
        let Launcher { agent, options, version, .. } = launcher;
        let model = model.or(options.model.clone());
        let (builtins, own_version) = (options.builtins, Some(version.clone()));
        let rules = ListingOptions { model, builtins, version: own_version, budget: None };
        let fitted = Fitted::new(roster, placement.survey, *agent, &rules);
        let mut listing = Listing::of_fitted(roster, *agent, &fitted);
        let Some(listed) = self.sighting.as_ref().and_then(|sighting| sighting.listed.as_ref())
        else {
            return listing;
        };
        let names_only = launcher.proven().is_some_and(|preflight| preflight.names_only);
        listing.names_only = names_only;
        let only_names = format!("{} {version} lists only names", agent.title());
        let left_out =
            format!("{} {version} left it out, and skillcue does not know why", agent.title());
        for (row, skill) in roster.skills.iter().enumerate() {
            let has_builtin = listing.builtins.iter().any(|builtin| builtin.name == skill.name);
            // Where the rules leave a skill out, an entry of its name is the built-in.
            if has_builtin && !listing.skills[row].state.is_listed() {
                continue;
            }
            let description = listed.get(&skill.id).map(String::as_str);
            let why = match description {
                None => Some(&*left_out),
                Some(_) => names_only.then_some(&*only_names),
            };
            listing.saw(row, skill, description, why);
        }
        listing
    }

    /// Adds a warning or a refusal for each way in which a trial is not what the author may expect.
    fn judge(
        &mut self,
        launcher: &Launcher,
        roster: &Roster,
        tested: &Tested,
        listing: &Listing,
        moved: &[Option<Cause>],
    ) {
        let title = launcher.agent.title();
        let errors = self.sighting.as_ref().map_or(&[][..], |sighting| &sighting.plugin_errors);
        // The ids of the skills, by what comes before and after them in the warning.
        let mut groups: BTreeMap<(String, String), Vec<&str>> = BTreeMap::new();
        for (&id, &is_picked) in tested {
            let Some(row) = roster.index_of(id) else { continue };
            let listed = &listing.skills[row];
            let reason = listed.reason.as_deref().unwrap_or_default();
            let mut warn = |before, after| groups.entry((before, after)).or_default().push(id);
            let is_refused = match listed.cause.as_deref() {
                Some(cause) => cause == "plugin_refused" && self.sighting.is_some(),
                None => listed.state == State::Dropped && !errors.is_empty(),
            };
            if is_refused {
                let said = if errors.is_empty() { reason.into() } else { errors.join("; ") };
                self.refusals.insert(id.into(), format!("{title} did not load its plugin: {said}"));
            } else if listed.state == State::Dropped || (listed.state == State::Hidden && is_picked)
            {
                let help = listed.help.as_ref().map(|help| format!("\n  help: {help}"));
                let after = format!(
                    " ({}), because {reason}{}",
                    listed.state.title(),
                    help.unwrap_or_default()
                );
                warn(format!("{title} does not list "), after);
            } else if let Some(cause) = &moved[row] {
                let after = format!(
                    " from this repository, because {cause}; the trials install a copy anyway"
                );
                warn(format!("{title} would not list "), after);
            }
            if listed.scope == Some(Scope::Source)
                && let Some(copy) = launcher.agent.personal_copy(&roster.skills[row])
            {
                let after = format!(
                    " is not what {title} loads in your daily use: {copy} has the same name and different text, and takes precedence"
                );
                warn("the tested copy of ".into(), after);
            }
        }
        let reported =
            errors.iter().map(|error| format!("{title} reports in `plugin_errors`: {error}"));
        self.warnings.extend(reported);
        self.warnings.extend(groups.into_iter().map(|((before, after), ids)| {
            let named = ids[..ids.len().min(MAX_NAMED_SKILLS)].join(", ");
            match ids.len().saturating_sub(MAX_NAMED_SKILLS) {
                0 => format!("{before}{named}{after}"),
                more => format!("{before}{named} and {}{after}", count(more, "other skill")),
            }
        }));
    }
}
