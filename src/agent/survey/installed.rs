//! The roster that an agent has installed: its user's skills, the project's and its plugins'.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Found, Naming, Scope};
use crate::agent::{Agent, Cause};
use crate::error::{Error, Result};
use crate::files::name_own_folder;
use crate::skill::{Home, Plugin, Roster, Selection, Skill, real_path};
use crate::text::{InputError, Order, show_path};

impl Agent {
    pub(crate) fn knows_installed(self) -> bool {
        self.places().home.is_some()
    }

    /// Where this agent would look if it were started in `cwd`, by the process's variables.
    pub(crate) fn home(self, cwd: &Path) -> Result<Home> {
        let rules = self.places().home.as_ref().ok_or_else(|| {
            let known = Self::ALL.into_iter().filter(|agent| agent.knows_installed());
            let known: Vec<_> =
                known.map(|agent| format!("--installed={}", agent.name())).collect();
            let message = format!("cannot tell which skills {} has installed", self.title());
            Error::usage(message, format!("pass {}, or its skills folder", known.join(" or ")))
        })?;
        let user_dir = env::home_dir().ok_or_else(|| {
            Error::usage("cannot tell where your home folder is", "set the variable HOME")
        })?;
        let cwd = cwd.canonicalize().map_err(|error| {
            InputError::new(cwd, format!("cannot be read: {error}"), "give a folder that exists")
        })?;
        let moved = self.spec().home_variable.and_then(env::var_os).filter(|dir| !dir.is_empty());
        let agent_dir = moved.map_or_else(|| user_dir.join(rules.folder), PathBuf::from);
        Ok(Home {
            cwd,
            user_dir,
            agent_dir,
            reads_settings: true,
            enabled_only: false,
            extra_roots: Vec::new(),
        })
    }

    /// Every skill that this agent would find from `home`, each with the name that its model sees
    /// as its id. The skills under the selection's paths join them, as if newly installed.
    pub(crate) fn installed(self, mut home: Home, selection: &Selection) -> Result<Roster> {
        let places = self.places();
        name_own_folder(&home.agent_dir);
        name_own_folder(&home.user_dir.join(".agents"));
        let mut finds =
            places.home.as_ref().map(|rules| (rules.find)(places, &home)).unwrap_or_default();
        finds.drop_repeats();
        let mut seen = HashSet::new();
        finds.files.retain(|found| {
            !matches!(found.naming, Naming::Command { .. }) && seen.insert(found.real.clone())
        });
        let read = |found: &Found| {
            let mut skill = Skill::read(&found.file)?;
            let mut reading = (places.read)(self, &skill, found, &finds.settings);
            finds.settings.apply(found, &mut reading);
            if home.enabled_only && matches!(reading.cause, Some(Cause::TurnedOff { .. })) {
                return Ok(None);
            }
            let plugin = found.plugin.map(|index| &finds.plugins[index].dir);
            skill.id = reading.name;
            skill.plugin = found.prefix.as_ref().map(|name| Plugin {
                name: name.to_string(),
                dir: plugin.unwrap_or(&skill.dir).clone(),
            });
            Ok(Some((skill, found.scope, reading.state.is_listed() && found.barred.is_none())))
        };
        let read: Vec<Result<_, InputError>> = finds.files.par_iter().map(read).collect();

        let mut roster = Roster { notices: finds.notices, ..Roster::default() };
        let mut skills = Vec::new();
        for result in read {
            skills.extend(result.map_err(|error| roster.errors.push(error)).ok().flatten());
        }
        home.extra_roots.extend(selection.paths.iter().cloned());
        if !home.extra_roots.is_empty() {
            let given = Selection {
                paths: home.extra_roots.clone(),
                isolated: true,
                ..Selection::default()
            };
            let added = Roster::discover(&given)?.require_skills()?;
            let new = added.skills.into_iter().filter(|skill| seen.insert(real_path(&skill.dir)));
            skills.extend(new.map(|skill| (skill, Scope::Source, true)));
            roster.errors.extend(added.errors);
            roster.roots = added.roots;
        }
        roster.roots.extend([home.cwd.clone(), home.agent_dir.clone()]);
        roster.skills = with_unique_ids(skills);
        if roster.skills.is_empty() && roster.errors.is_empty() && finds.strays.is_empty() {
            let (cwd, own) = (show_path(&home.cwd), show_path(&home.agent_dir));
            return Err(Error::usage(
                format!("{} has no skills installed, either for {cwd} or in {own}", self.title()),
                "run this in the project, or give the skills' folder as a PATH",
            ));
        }
        roster.site.home = Some(home);
        roster.narrow(selection)?;
        Ok(roster)
    }
}

/// The copy that wins a name keeps it. The others get their scope before it, and are then sorted.
fn with_unique_ids(mut skills: Vec<(Skill, Scope, bool)>) -> Vec<Skill> {
    skills.order_by_key(|(_, _, is_listed)| !is_listed);
    let mut taken = HashSet::new();
    let mut skills: Vec<_> = skills
        .into_iter()
        .map(|(mut skill, scope, _)| {
            let name = skill.id.clone();
            let numbered = (2..).map(|number| format!("{}-{number}:{name}", scope.name()));
            let mut ids =
                [name.clone(), format!("{}:{name}", scope.name())].into_iter().chain(numbered);
            skill.id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
            skill
        })
        .collect();
    skills.order_by(|a, b| a.id.cmp(&b.id));
    skills
}
