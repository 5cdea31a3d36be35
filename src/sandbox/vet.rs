//! Every file on its way into a trial passes here, so that only flags approve a tool, pick a model
//! or start a program.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;

use super::install::{Content, LINK_TARGET};
use super::{Installation, Launcher};
use crate::agent::{Agent, PluginParts, RunOptions, TrialFile, Vetted};
use crate::process::is_secret;
use crate::skill::SKILL_FILE;
use crate::suite::Fixture;
use crate::text::{Decoded, shorten, show_path};

/// In a git folder. Through these, git runs programs or reads another repository.
const ACTIVE_IN_GIT: [&str; 4] =
    ["hooks/", "commondir", "config.worktree", "objects/info/alternates"];
/// By section.
const KNOWN_GIT_SETTINGS: [(&str, &str); 6] = [
    ("branch", "merge remote"),
    (
        "core",
        "autocrlf bare eol filemode ignorecase logallrefupdates precomposeunicode repositoryformatversion symlinks",
    ),
    ("extensions", "objectformat refstorage"),
    ("init", "defaultbranch"),
    ("remote", "fetch url"),
    ("user", "email name"),
];

/// Whether a fixture's file, at any depth, lies where the agent or git looks for settings.
pub fn is_settings_file(agent: Agent, path: &str) -> bool {
    // Some file systems ignore case.
    let path = format!("/{}/", path.to_lowercase());
    let in_git = ACTIVE_IN_GIT
        .iter()
        .chain(&["config"])
        .map(|name| format!(".git/{}", name.trim_end_matches('/')));
    let own = agent.spec().config_paths.iter().map(|name| name.to_lowercase());
    own.chain(in_git).any(|name| path.contains(&format!("/{name}/")))
}

/// The fixture as a trial gets it.
fn vet_fixture(agent: Agent, options: &RunOptions, fixture: &Fixture) -> Fixture {
    let paths = || fixture.keys().map(|path| format!("/{}", path.to_lowercase()));
    // Git takes any folder with a HEAD for a repository.
    let mut git_folders: Vec<_> = paths()
        .filter_map(|path| path.strip_suffix("/head").map(|dir| format!("{dir}/")))
        .collect();
    git_folders.push("/.git/".into());
    let vetted = fixture.iter().zip(paths()).filter_map(|((name, bytes), path)| {
        let in_git = || git_folders.iter().filter_map(|folder| path.strip_prefix(folder));
        let vetted = if in_git().any(|name| name == "config") {
            if options.approves_any_command() {
                Vetted::Kept
            } else {
                Vetted::Changed(git_settings(bytes))
            }
        } else if in_git().any(|name| ACTIVE_IN_GIT.iter().any(|active| name.starts_with(active))) {
            if options.approves_any_command() { Vetted::Kept } else { Vetted::Dropped }
        } else {
            (agent.spec().features.vet)(
                &TrialFile { path: &path[1..], bytes, plugin_manifest: None },
                options,
            )
        };
        let is_text = is_in_skill(&path)
            || agent
                .spec()
                .features
                .instruction_files
                .iter()
                .any(|own| Path::new(name).ends_with(own))
            || (path.ends_with(".md") && !has_frontmatter(bytes));
        let bytes = match vetted {
            Vetted::Changed(bytes) | Vetted::Renamed(bytes) => bytes.into(),
            Vetted::Unknown if is_settings_file(agent, name) && !is_text => return None,
            Vetted::Dropped => return None,
            Vetted::Unknown | Vetted::Kept => Arc::clone(bytes),
        };
        Some((name.clone(), bytes))
    });
    vetted.collect()
}

/// Whether `path` is below a folder such as `.agents/skills`.
fn is_in_skill(path: &str) -> bool {
    let mut below = path.split('/').skip_while(|name| !name.starts_with('.')).skip(1);
    below.next() == Some("skills") && below.next().is_some()
}

/// Without one, a Markdown file is only words.
fn has_frontmatter(bytes: &[u8]) -> bool {
    let text = Decoded::from_bytes(bytes.into()).map(|file| file.text);
    text.is_none_or(|text| ["---", "+++"].iter().any(|fence| text.trim_start().starts_with(fence)))
}

impl Launcher {
    /// Names the files and settings of `--fixture` that a trial does not get, if there are any.
    pub fn fixture_warning(&self, fixture: &Fixture) -> Option<String> {
        let vetted = vet_fixture(self.agent, &self.options, fixture);
        let loss = |(path, given): (&String, &Arc<[u8]>)| match vetted.get(path) {
            // Git puts these in every repository, and never runs them.
            None => (!path.ends_with(".sample")).then(|| path.clone()),
            Some(kept) if Arc::ptr_eq(kept, given) => None,
            Some(kept) => lost_parts(given, kept).map(|parts| format!("{parts} in {path}")),
        };
        let losses: Vec<_> = fixture.iter().filter_map(loss).collect();
        (!losses.is_empty()).then(|| {
            format!(
                "{} does not get these parts of --fixture, as they could approve a tool, pick a \
                 model or start a program, which only flags may do: {}",
                self.agent.title(),
                shorten(&losses.join("; "), 400)
            )
        })
    }
}

/// The keys that a file of JSON has lost, or else the first word of each line that has changed.
fn lost_parts(given: &[u8], kept: &[u8]) -> Option<String> {
    let [given, kept] = [given, kept]
        .map(|bytes| Decoded::from_bytes(bytes.into()).map(|file| file.text).unwrap_or_default());
    if kept.is_empty() {
        return Some("everything".into());
    }
    let mut lost = Vec::new();
    if let [Ok(given), Ok(kept)] = [&given, &kept].map(|text| serde_json::from_str::<Value>(text)) {
        add_lost_keys(&given, &kept, "", &mut lost);
    } else {
        let kept: HashSet<_> = kept.lines().map(str::trim).collect();
        let lines = given.lines().map(str::trim).filter(|line| !kept.contains(line));
        let words = lines.filter_map(|line| line.split([':', '=', ' ']).next());
        lost.extend(words.filter(|word| word.starts_with(char::is_alphabetic)).map(str::to_owned));
    }
    (!lost.is_empty()).then(|| lost.join(", "))
}

fn add_lost_keys(given: &Value, kept: &Value, above: &str, lost: &mut Vec<String>) {
    for (key, value) in given.as_object().into_iter().flatten() {
        match kept.get(key) {
            Some(kept) => add_lost_keys(value, kept, &format!("{above}{key}."), lost),
            None => lost.push(format!("{above}{key}")),
        }
    }
}

/// The lines of a git config that are plain, and set something known.
pub fn git_settings(config: &[u8]) -> Vec<u8> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let line = r#"^(?:\[([A-Za-z]+)(?: "[^"\\\r]*")?\]|([A-Za-z]+) *= *[^\\\r]*)$"#;
        Regex::new(line).expect("the pattern is valid")
    });
    let (mut kept, mut keys) = (String::new(), "");
    for line in String::from_utf8_lossy(config).lines().map(str::trim) {
        let parts = LINE.captures(line);
        let part = |number| Some(parts.as_ref()?.get(number)?.as_str().to_lowercase());
        if line.starts_with('[') {
            let section =
                KNOWN_GIT_SETTINGS.iter().find(|(name, _)| part(1).is_some_and(|own| own == *name));
            keys = section.map_or("", |(_, keys)| keys);
        }
        let is_known = part(2).is_none_or(|key| keys.split(' ').any(|known| known == key));
        if parts.is_some() && !keys.is_empty() && is_known && !is_secret("", line.as_bytes()) {
            kept.extend([line, "\n"]);
        }
    }
    kept.into()
}

impl Installation {
    /// Comes once all files are in.
    pub(super) fn vet(&mut self, agent: Agent, options: &RunOptions) {
        let vet = |path: &Path, bytes: &[u8], plugin_manifest: Option<&Value>| {
            let path =
                if path.ends_with(LINK_TARGET) { &path.with_file_name(SKILL_FILE) } else { path };
            let path = &show_path(path).to_lowercase();
            (agent.spec().features.vet)(&TrialFile { path, bytes, plugin_manifest }, options)
        };
        let manifests: Vec<_> =
            self.plugins.iter().map(|root| (root, self.manifest_of(root))).collect();
        let renamed = &mut self.renamed;
        self.files.retain(|path, content| {
            let Content::File { bytes, .. } = content else { return true };
            let in_plugin = manifests
                .iter()
                .find_map(|(root, manifest)| Some((path.strip_prefix(root).ok()?, Some(manifest))));
            let (within, manifest) = in_plugin.unwrap_or((path, None));
            match vet(within, bytes, manifest) {
                Vetted::Dropped => return false,
                Vetted::Changed(changed) => *bytes = changed.into(),
                Vetted::Renamed(changed) => {
                    drop(renamed.insert(path.clone(), std::mem::replace(bytes, changed.into())))
                }
                Vetted::Unknown | Vetted::Kept => {}
            }
            true
        });
        // A load is told from the frontmatter in what the agent read.
        for skill in &mut self.index.skills {
            if let Vetted::Changed(head) | Vetted::Renamed(head) =
                vet(Path::new(SKILL_FILE), skill.head.as_bytes(), Some(&Value::Null))
            {
                skill.head = String::from_utf8_lossy(&head).into();
            }
        }
        self.vetted_for = Some((agent, options.clone()));
    }

    fn manifest_of(&self, plugin: &Path) -> Value {
        let file = self.files.get(&plugin.join(PluginParts::MANIFEST_FOLDER).join("plugin.json"));
        let Some(Content::File { bytes, .. }) = file else { return Value::Null };
        let text = Decoded::from_bytes(bytes.to_vec()).map(|file| file.text).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// A replica comes with no fixture.
    pub(super) fn vetted(&self, fixture: &Fixture) -> Fixture {
        let vetted =
            self.vetted_for.as_ref().map(|(agent, options)| vet_fixture(*agent, options, fixture));
        vetted.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_keeps_only_plain_and_known_settings_in_any_folder() {
        let config = "[core]\n\tbare = false\n\tfsMonitor = run\n[core] pager = run\n\tbare = true\n\
            [remote \"origin\"]\n\turl = https://me:token@example.test\n\tfetch = a\\\n[include]\npath = b\n";
        let files = [
            (".git/config", config),
            (".git/hooks/a", ""),
            ("g/HEAD", ""),
            ("g/Config", config),
            ("config", config),
        ];
        let fixture = files.map(|(path, text)| (path.to_owned(), text.as_bytes().into())).into();
        let vetted = vet_fixture(Agent::Codex, &RunOptions::default(), &fixture);
        let kept = "[core]\nbare = false\n[remote \"origin\"]\n";
        let files = [(".git/config", kept), ("g/HEAD", ""), ("g/Config", kept), ("config", config)];
        assert_eq!(
            vetted,
            files.map(|(path, text)| (path.to_owned(), text.as_bytes().into())).into()
        );
    }
}
