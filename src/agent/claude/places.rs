//! Claude Code reads `.claude/skills` and `.claude/commands`, one level deep, and its plugins.

use std::path::Path;

use super::settings::{LOCAL_FILE, Layers, SHARED_FILE};
use super::{commands, installed, plugin, reading};
use crate::agent::survey::{
    Finds, Found, HomeRules, Places, Project, Reach, Replica, Scope, Survey,
};
use crate::skill::Roster;

pub(super) const PLACES: Places = Places {
    folders: &[".claude"],
    reach: Reach::ONE_LEVEL,
    in_repository,
    home: Some(HomeRules { folder: ".claude", find: installed::find }),
    read: reading::read_found,
    replicate,
};

/// Commands are listed after the user's and the projects' skills, and lose a name to them.
const COMMAND_GROUP: usize = 1 << 19;

fn in_repository(places: &Places, projects: &[Project], roster: &Roster) -> Finds {
    let mut finds = places.in_projects(projects);
    let holds_skills = |project: &&Project| {
        let own = project.dir.join(".claude");
        !project.is_nested && finds.files.iter().any(|found| found.file.starts_with(&own))
    };
    if let Some(Project { dir, .. }) = projects.iter().find(holds_skills) {
        let files = [SHARED_FILE, LOCAL_FILE].map(|file| dir.join(file));
        finds.settings = Layers::read(files, &mut finds.notices).listing();
        finds.files.extend(commands_in(&dir.join(".claude"), Scope::Project));
    }
    plugin::add_plugins_around(&mut finds, roster);
    finds
}

fn replicate(replica: &mut Replica, _: &Roster, survey: &Survey) {
    plugin::replicate(replica, &survey.plugins);
    if !survey.settings.files.is_empty() {
        let layers = Layers::read(survey.settings.files.clone(), &mut Vec::new());
        let file = replica.in_project(".claude").join("settings.json");
        replica.write(file, layers.for_replica().to_string());
    }
}

/// The commands in a project's `.claude`, or in the user's.
pub(super) fn commands_in(own_folder: &Path, scope: Scope) -> Vec<Found> {
    let group = COMMAND_GROUP + usize::from(scope == Scope::Project);
    commands::at(&own_folder.join("commands"), scope, group)
}
