//! What Claude Code finds on a user's machine: personal skills, the project's and plugins'.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::places::commands_in;
use super::plugin::{self, MARKETPLACE_FILE, Manifest, Marketplace, PLUGIN_FILE, Source};
use super::settings::{LOCAL_FILE, Layers, SHARED_FILE};
use crate::agent::Cause;
use crate::agent::survey::{Finds, Places, Project, Scope};
use crate::files::read_text;
use crate::skill::Home;
use crate::text::{MIB, Node, Order, git_root};

/// The user's skills are listed first, and win a name.
const USER_GROUP: usize = 0;

/// Claude Code's records of what `claude plugin` has done.
struct Records {
    marketplaces: Map<String, Value>,
    installs: Value,
    project: PathBuf,
}

pub fn find(places: &Places, home: &Home) -> Finds {
    let projects = Project::up_from(home, true);
    let mut finds = places.in_projects(&projects);
    let personal =
        finds.scan(&home.agent_dir.join("skills"), &places.reach, Scope::User, USER_GROUP);
    finds.files.splice(..0, personal);
    finds.files.extend(commands_in(&home.agent_dir, Scope::User));
    for project in &projects {
        finds.files.extend(commands_in(&project.dir.join(".claude"), Scope::Project));
    }
    if !home.reads_settings {
        return finds;
    }

    // The shared settings count only in the very folder where the agent is started.
    let project = git_root(&home.cwd).unwrap_or_else(|| home.cwd.clone());
    let files = [
        home.agent_dir.join("settings.json"),
        home.cwd.join(SHARED_FILE),
        project.join(LOCAL_FILE),
    ];
    let layers = Layers::read(files, &mut finds.notices);
    finds.settings = layers.listing();
    finds.settings.model = layers.last("/model").and_then(Value::as_str).map(str::to_owned);

    let switches = layers.merged("enabledPlugins");
    add_enabled(&mut finds, &Records::read(home, project, &layers), &switches);
    let own_folders = projects.iter().map(|project| project.dir.join(".claude"));
    for folder in std::iter::once(home.agent_dir.clone()).chain(own_folders) {
        add_among_skills(&mut finds, &folder.join("skills"), &switches);
    }
    refuse_unmet_dependencies(&mut finds);
    finds
}

fn add_enabled(finds: &mut Finds, records: &Records, switches: &Map<String, Value>) {
    let is_on = |id: &str| switches.get(id).is_some_and(|on| *on == true || on.is_array());
    for id in switches.keys().filter(|id| is_on(id)) {
        if let Err(why) = records.add(finds, id) {
            finds.notices.push(format!("the plugin {id} is enabled, but {why}"));
        }
    }
    let installed = records.installs.as_object().into_iter().flat_map(Map::keys);
    let off: Vec<_> = installed.filter(|id| !is_on(id)).map(String::as_str).collect();
    if !off.is_empty() {
        finds.notices.push(format!("left out, as not enabled here: {}", off.join(", ")));
    }
}

/// A folder among the skills that has a manifest is loaded as a plugin too.
fn add_among_skills(finds: &mut Finds, skills: &Path, switches: &Map<String, Value>) {
    let mut dirs: Vec<_> =
        fs::read_dir(skills).into_iter().flatten().flatten().map(|one| one.path()).collect();
    dirs.order();
    for dir in dirs.iter().filter(|dir| dir.join(PLUGIN_FILE).is_file()) {
        let manifest = Manifest::read(&dir.join(PLUGIN_FILE)).ok();
        let name = manifest.as_ref().and_then(|manifest| manifest.root.get("name")?.text());
        if name.and_then(|name| switches.get(&format!("{name}@skills-dir"))) == Some(&false.into())
        {
            continue;
        }
        let known = finds.files.len();
        plugin::add_plugin(finds, dir, None, None);
        // The folder's own SKILL.md is already there, as a plain skill.
        let own = dir.join(crate::skill::SKILL_FILE);
        finds.files.extract_if(known.., |found| found.file == own).for_each(drop);
    }
}

fn refuse_unmet_dependencies(finds: &mut Finds) {
    let is_loaded = |name: &str| {
        let mut sound = finds.plugins.iter().filter(|plugin| !plugin.is_refused);
        sound.any(|one| {
            one.name == name || one.marketplace.as_ref().is_some_and(|(_, own)| own == name)
        })
    };
    let unmet = finds.plugins.iter().map(|plugin| {
        let manifest = Manifest::read(&plugin.dir.join(PLUGIN_FILE)).ok()?;
        let needs = manifest.root.get("dependencies")?.each();
        let mut names = needs
            .filter_map(|need: &Node| need.get("name").unwrap_or(need).text()?.split('@').next());
        let why = format!(
            "it depends on `{}`, which is not enabled",
            names.find(|name| !is_loaded(name))?
        );
        Some(Cause::PluginRefused { plugin: plugin.name.clone(), why })
    });
    let unmet: Vec<_> = unmet.collect();
    for found in finds.files.iter_mut().filter(|found| found.barred.is_none()) {
        found.barred = found.plugin.and_then(|plugin| unmet[plugin].clone());
    }
}

impl Records {
    fn read(home: &Home, project: PathBuf, layers: &Layers) -> Self {
        let json = |name: &str| {
            let text = read_text(&home.agent_dir.join("plugins").join(name), 16 * MIB).ok()?.text;
            serde_json::from_str::<Value>(&text).ok()
        };
        let mut marketplaces = layers.merged("extraKnownMarketplaces");
        if let Some(Value::Object(known)) = json("known_marketplaces.json") {
            marketplaces.extend(known);
        }
        let installs = json("installed_plugins.json").and_then(|all| all.get("plugins").cloned());
        Self { marketplaces, installs: installs.unwrap_or_default(), project }
    }

    /// `id` is `PLUGIN@MARKETPLACE`. The error says why it is not loaded.
    fn add(&self, finds: &mut Finds, id: &str) -> Result<(), &'static str> {
        let Some((name, market)) = id.rsplit_once('@') else {
            return Err("it names no marketplace");
        };
        if ["skills-dir", "builtin"].contains(&market) {
            return Ok(());
        }
        let known = self.marketplaces.get(market).ok_or("its marketplace has not been added")?;
        let is_local = matches!(known["source"]["source"].as_str(), Some("directory" | "file"));
        let place = known["installLocation"]
            .as_str()
            .or(known["source"]["path"].as_str().filter(|_| is_local));
        let place = self.project.join(place.ok_or("its marketplace has not been fetched")?);
        let file = if place.is_file() { place } else { place.join(MARKETPLACE_FILE) };
        let marketplace = Marketplace::read(&file).map_err(|_| "its marketplace cannot be read")?;
        let entry = marketplace.entries().find(|entry| entry.name == name);
        let entry = entry.ok_or("its marketplace does not list it")?;
        // A marketplace in a local folder is read in place, and any other from the cache.
        let (dir, refusal) = match entry.source() {
            Source::Folder(dir) if is_local => (Some(dir), None),
            Source::Folder(dir) => (self.install_of(id).or(Some(dir)), None),
            Source::Remote => (self.install_of(id), None),
            Source::Refused(fault, meant) => (self.install_of(id).or(meant), Some(*fault)),
        };
        let dir = dir.filter(|dir| dir.is_dir()).ok_or("it is not installed")?;
        plugin::add_plugin(finds, &dir, Some(entry), refusal);
        Ok(())
    }

    /// The copy that was installed for this project, else the user's, else any.
    fn install_of(&self, id: &str) -> Option<PathBuf> {
        let record = &self.installs[id];
        let installs = record.as_array().map_or(std::slice::from_ref(record), Vec::as_slice);
        let best = installs.iter().min_by_key(|install| match install["projectPath"].as_str() {
            Some(project) if self.project.starts_with(project) => 0,
            None => 1,
            Some(_) => 2,
        });
        best?["installPath"].as_str().map(PathBuf::from).filter(|dir| dir.is_dir())
    }
}
