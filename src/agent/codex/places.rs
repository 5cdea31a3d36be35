//! Codex searches `.agents/skills` and `.codex/skills` six folders deep, inside skills too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::installed;
use crate::agent::reading::is_dotted;
use crate::agent::survey::{
    Finds, HomeRules, PROJECT_GROUP, Places, Project, Reach, Replica, Scope, Survey,
};
use crate::files::read_text;
use crate::skill::Roster;
use crate::text::{MIB, Node, folder_of, parse_json};

pub(super) const PLACES: Places = Places {
    folders: &[".agents", ".codex"],
    reach: Reach { depth: 6, enters_skills: true, skips: is_dotted, loads_flat_files: false },
    in_repository: |places, projects, _| {
        let mut finds = in_projects(places, projects);
        add_prefixes(&mut finds);
        finds
    },
    home: Some(HomeRules { folder: ".codex", find: installed::find }),
    read: |agent, skill, found, _| {
        let mut reading = agent.read_installed(skill);
        if let Some(plugin) = &found.prefix {
            reading.name = format!("{plugin}:{}", reading.name);
        }
        reading
    },
    replicate,
};

const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

/// All of a project's skills are listed together, by name.
pub(super) fn in_projects(places: &Places, projects: &[Project]) -> Finds {
    let mut finds = places.in_projects(projects);
    finds.files.iter_mut().for_each(|found| found.group = PROJECT_GROUP);
    finds
}

/// The nearest plugin manifest above a skill lends it a prefix, whether or not it ships the skill.
pub(super) fn add_prefixes(finds: &mut Finds) {
    let mut known: FxHashMap<PathBuf, Option<Arc<str>>> = FxHashMap::default();
    let name_at = |dir: &Path| Some(Arc::from(manifest_in(dir)?.get("name")?.text()?));
    for found in &mut finds.files {
        let mut above = found.real.ancestors().skip(1);
        let mut cached = |dir: &Path| match known.get(dir) {
            Some(name) => name.clone(),
            None => known.entry(dir.to_owned()).or_insert(name_at(dir)).clone(),
        };
        found.prefix = name_at(&found.real).or_else(|| above.find_map(&mut cached));
    }
}

/// Of a manifest, only the name counts. It must not reach the skills that are yet to be installed.
fn replicate(replica: &mut Replica, roster: &Roster, survey: &Survey) {
    if survey.entries.iter().all(|entry| entry.scope != Some(Scope::Project)) {
        return;
    }
    for dir in roster.site.manifests.iter().map(|file| folder_of(folder_of(file))) {
        if let Some(name) =
            manifest_in(dir).and_then(|manifest| manifest.get("name").map(Node::to_json))
        {
            let file = replica.mirror_folder(dir).join(MANIFESTS[0]);
            replica.write(file, serde_json::json!({"name": name}).to_string());
            replica.keeps_sources_out = true;
        }
    }
}

pub(super) fn manifest_in(dir: &Path) -> Option<Node> {
    let file = MANIFESTS.iter().map(|name| dir.join(name)).find(|file| file.is_file())?;
    parse_json(&read_text(&file, 16 * MIB).ok()?.text).ok()
}
