//! What Codex finds on a user's machine: the project's skills, personal ones and plugins'.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::listing::{LAYOUT, TOKEN_BYTES};
use super::places::{add_prefixes, in_projects, manifest_in};
use crate::agent::Cause;
use crate::agent::survey::{
    BudgetSetting, Finds, ListingSettings, Override, PROJECT_GROUP, Places, Project, Scope,
};
use crate::files::read_text;
use crate::skill::{Home, real_path};
use crate::text::{MIB, Node, resolve_path, show_path, version_key};

/// The user's skills and the plugins' are listed together, after the project's.
const USER_GROUP: usize = PROJECT_GROUP + 1;
/// Where Codex puts the skills that it makes of a plugin's slash commands.
const MIGRATED_COMMANDS: &str = ".codex-plugin/migrated-command-skills";

pub fn find(places: &Places, home: &Home) -> Finds {
    let mut finds = in_projects(places, &Project::up_from(home, false));
    let mut folders = vec![
        (home.agent_dir.join("skills"), Scope::User),
        (home.user_dir.join(".agents/skills"), Scope::User),
    ];
    let file = home.agent_dir.join("config.toml");
    match (home.reads_settings && file.exists()).then(|| read_config(&file)) {
        Some(Ok(config)) => {
            finds.settings = settings(&config, &file);
            for dir in enabled_plugins(&config, home, &mut finds.notices) {
                folders.extend(skills_folders(&dir).into_iter().map(|one| (one, Scope::Plugin)));
            }
        }
        Some(Err(why)) => finds.notices.push(format!("skipped {}: {why}", show_path(&file))),
        None => {}
    }
    for (folder, scope) in folders {
        let files = finds.scan(&folder, &places.reach, scope, USER_GROUP);
        finds.files.extend(files);
    }
    add_prefixes(&mut finds);
    finds
}

fn read_config(file: &Path) -> Result<Table, String> {
    let text = read_text(file, 16 * MIB).map_err(|error| error.message)?.text;
    text.parse().map_err(|error: toml::de::Error| error.message().to_owned())
}

fn settings(config: &Table, file: &Path) -> ListingSettings {
    let of_skills = |key| config.get("skills")?.get(key);
    let switches = of_skills("config").and_then(Value::as_array).into_iter().flatten();
    let overrides = switches.map(|switch| {
        let text = |key| switch.get(key).and_then(Value::as_str);
        Override {
            name: text("name").map(str::to_owned),
            path: text("path").map(|path| real_path(Path::new(path))),
            cause: is_off(switch).then(|| Cause::TurnedOff { by: show_path(file) }),
        }
    });
    let tokens =
        of_skills("max_context_tokens").and_then(|n| usize::try_from(n.as_integer()?).ok());
    let are_off = of_skills("bundled").is_some_and(is_off);
    ListingSettings {
        files: vec![file.to_owned()],
        model: config.get("model").and_then(Value::as_str).map(str::to_owned),
        budget: tokens.map(|tokens| BudgetSetting::Size(tokens.saturating_mul(TOKEN_BYTES))),
        max_description: None,
        builtins_off: LAYOUT.builtins.iter().map(|one| one.name).filter(|_| are_off).collect(),
        overrides: overrides.collect(),
        overrides_plugins: true,
    }
}

fn is_off(table: &Value) -> bool {
    table.get("enabled").and_then(Value::as_bool) == Some(false)
}

/// The folder of each, in the cache.
fn enabled_plugins(config: &Table, home: &Home, notices: &mut Vec<String>) -> Vec<PathBuf> {
    let feature = config.get("features").and_then(|all| all.get("plugins")?.as_bool());
    let plugins = config.get("plugins").and_then(Value::as_table).into_iter().flatten();
    let (off, on): (Vec<_>, Vec<_>) =
        plugins.partition(|(_, plugin)| feature == Some(false) || is_off(plugin));
    if !off.is_empty() {
        let ids: Vec<_> = off.iter().map(|(id, _)| id.as_str()).collect();
        notices.push(format!("left out, as not enabled here: {}", ids.join(", ")));
    }
    let cache = home.agent_dir.join("plugins/cache");
    let found = on.into_iter().filter_map(|(id, _)| {
        let versions = id.rsplit_once('@').map(|(name, market)| cache.join(market).join(name));
        let dir = versions.and_then(|versions| version_in_use(&versions));
        if dir.is_none() {
            notices.push(format!("the plugin {id} is enabled, but it is not installed"));
        }
        dir
    });
    found.collect()
}

/// The one named `local`, else the highest.
fn version_in_use(versions: &Path) -> Option<PathBuf> {
    let dirs = fs::read_dir(versions).ok()?.flatten().filter(|entry| entry.path().is_dir());
    let newest = dirs.max_by_key(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        (name == "local", version_key(&name), name)
    });
    newest.map(|entry| entry.path())
}

/// The manifest's `skills` take the place of the usual folder, unlike in Claude Code.
fn skills_folders(plugin: &Path) -> Vec<PathBuf> {
    let Some(manifest) = manifest_in(plugin) else { return Vec::new() };
    let given = manifest.get("skills").into_iter().flat_map(Node::texts);
    let valid =
        given.filter(|path| path.starts_with("./") && !path.contains("..") && *path != "./");
    let mut folders: Vec<_> = valid.map(|path| resolve_path(plugin, Path::new(path))).collect();
    if folders.is_empty() {
        folders.push(plugin.join("skills"));
    }
    folders.push(plugin.join(MIGRATED_COMMANDS));
    folders
}
