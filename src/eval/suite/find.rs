//! Which files are outcome suites, and in what format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::evals_json;
use super::plugin::{CASE_FILE, GRADERS, PROMPT_FILE};
use super::source::Document;
use crate::skill::{Roster, Walk, real_path};
use crate::text::{InputError, Node, folder_of, folders_above, folders_up_to_git_root, show_path};

/// Where suites are kept apart from their skills.
const SUITE_FOLDERS: [&str; 6] = ["evals", "evaluations", "eval", "testing", "tests", "test"];
/// What lies below one of these in a suite's folder is a case's input or a run's output.
const NOT_SUITES: [&str; 6] =
    ["files", "fixtures", "outputs", "results", "resources", "skill-snapshot"];
/// From `plugins/NAME/skills/NAME` to the top: as far as we look outside a repository.
const HEIGHT: usize = 4;

pub struct Candidate {
    pub file: PathBuf,
    /// The folder that its inputs must lie in, where there is no git repository.
    pub top: PathBuf,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// `--suite` names this very file.
    Named,
    /// It lies under a PATH.
    Within,
    /// It lies around a PATH, so it may well be another skill's.
    Around,
}

pub enum Format {
    EvalsJson(Document),
    Waza(Document),
    /// The case's folder.
    Plugin(PathBuf),
    /// Another tool's, which is not run: its name, the suite's path, and how many cases it has.
    Foreign(&'static str, PathBuf, usize),
    /// An `evals.json` that only says when skills should fire.
    Triggers(usize),
    /// It has a suite's name, and no case that can be found.
    Unknown,
}

/// The files that may be suites: the `given` ones, or else all in and around the roster's folders.
pub fn candidates(roster: &Roster, given: &[PathBuf]) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut add = |path: &Path, top: &Path, origin: Origin| {
        let files = if path.is_dir() { Walk::of(path).data_files } else { vec![path.to_owned()] };
        let origin = if origin == Origin::Named && path.is_dir() { Origin::Within } else { origin };
        found.extend(files.into_iter().map(|file| Candidate { file, top: top.to_owned(), origin }));
    };
    given.iter().for_each(|path| add(path, Path::new("."), Origin::Named));
    for root in roster.roots.iter().filter(|_| given.is_empty()) {
        let harbor = roster.other_files.iter().filter(|file| file.ends_with("task.toml"));
        for file in roster.data_files.iter().chain(harbor).filter(|file| file.starts_with(root)) {
            add(file, root, Origin::Within);
        }
        let nearby = || folders_above(root).into_iter().take(HEIGHT).collect();
        for above in folders_up_to_git_root(root).unwrap_or_else(nearby) {
            let is_plugin = above.join(".claude-plugin").is_dir();
            for folder in SUITE_FOLDERS.map(|name| above.join(name)).iter().filter(|it| it.is_dir())
            {
                let mut places =
                    vec![if is_plugin { folder.clone() } else { folder.join("evals.json") }];
                for skill in roster.tested() {
                    let name = &skill.folder_name;
                    places.extend([folder.join(name), folder.join(format!("{name}.json"))]);
                }
                places
                    .iter()
                    .filter(|it| it.exists())
                    .for_each(|it| add(it, &above, Origin::Around));
            }
        }
    }
    found.retain(|it| it.origin == Origin::Named || may_be_suite(&it.file, &it.top));
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert(real_path(&it.file)));
    found
}

/// The suites under the roster's folders that have their format's usual name and can be run.
/// `test` asks on every run, so no other file is opened and no case is read.
pub fn usual_suites(roster: &Roster) -> Vec<String> {
    let suite = |file: &PathBuf| {
        ["evals.json", "eval.yaml", CASE_FILE, PROMPT_FILE]
            .iter()
            .find(|name| file.ends_with(name))?;
        let top = roster
            .roots
            .iter()
            .find(|root| file.starts_with(root))
            .filter(|root| may_be_suite(file, root))?;
        match recognise(&Candidate { file: file.clone(), top: top.clone(), origin: Origin::Within })
            .ok()??
        {
            Format::EvalsJson(suite) => {
                evals_json::has_outcomes(&suite.root).then(|| show_path(file))
            }
            Format::Waza(_) => Some(show_path(file)),
            Format::Plugin(dir) => Some(show_path(suite_of(&dir))),
            Format::Foreign(..) | Format::Triggers(_) | Format::Unknown => None,
        }
    };
    let mut suites: Vec<_> = roster.data_files.par_iter().filter_map(suite).collect();
    suites.dedup();
    suites
}

/// The folder that holds the plugin case in `dir`, and those that go with it.
pub fn suite_of(dir: &Path) -> &Path {
    dir.ancestors().find(|folder| folder.ends_with("evals")).unwrap_or(dir)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// By its name and place alone.
fn may_be_suite(file: &Path, top: &Path) -> bool {
    let folders: Vec<_> = folder_of(file.strip_prefix(top).unwrap_or(file))
        .iter()
        .map(|it| name_of(it.as_ref()))
        .collect();
    let is_for_evals = |name: &String| SUITE_FOLDERS[..3].contains(&name.as_str());
    let below = folders.iter().position(is_for_evals).map(|at| &folders[at + 1..]);
    let name = name_of(file);
    // A case of `claude plugin eval` may itself be called `files`.
    let own_folder = usize::from([CASE_FILE, PROMPT_FILE].contains(&name.as_str()));
    let is_data = below
        .unwrap_or_default()
        .iter()
        .rev()
        .skip(own_folder)
        .any(|it| NOT_SUITES.contains(&it.as_str()));
    let is_result = folders.iter().any(|name| name.starts_with("iteration-"));
    !is_data && !is_result && (below.is_some() || own_folder == 1 || name_says_suite(&name))
}

fn name_says_suite(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut words = stem.split(['.', '-', '_']);
    matches!(name, "task.toml" | "criteria.json")
        || words.any(|word| matches!(word, "eval" | "evals" | "evaluations" | "promptfooconfig"))
}

/// `None` for a file that is no outcome suite.
pub fn recognise(Candidate { file, origin, .. }: &Candidate) -> Result<Option<Format>, InputError> {
    let (name, dir) = (name_of(file), folder_of(file));
    let has = |name: &str| dir.join(name).exists();
    match name.as_str() {
        "task.toml" => {
            return Ok(has("instruction.md").then(|| Format::Foreign("Harbor", dir.into(), 1)));
        }
        "criteria.json" if has("task.md") => {
            return Ok(Some(Format::Foreign("Tessl", folder_of(dir).into(), 1)));
        }
        PROMPT_FILE if has(CASE_FILE) && *origin != Origin::Named => return Ok(None),
        PROMPT_FILE => {
            return Ok((has(GRADERS) || has(CASE_FILE)).then(|| Format::Plugin(dir.into())));
        }
        CASE_FILE if has(PROMPT_FILE) || has(GRADERS) => {
            return Ok(Some(Format::Plugin(dir.into())));
        }
        _ => {}
    }
    let is_certain =
        *origin == Origin::Named || matches!(name.as_str(), "evals.json" | "eval.yaml" | CASE_FILE);
    if !is_certain && ![".json", ".jsonc", ".yaml", ".yml"].iter().any(|end| name.ends_with(end)) {
        return Ok(None);
    }
    let document = match Document::read(file) {
        Ok(document) => document,
        Err(error) if is_certain => return Err(error),
        Err(_) => return Ok(None),
    };
    let root = &document.root;
    let size = |node: Option<&Node>| node.and_then(Node::items).map(<[_]>::len);
    let foreign = |tool, cases| Some(Format::Foreign(tool, file.clone(), cases));
    let is_yaml = !name.contains(".json");
    let lists_tasks = root.get("tasks").is_some_and(|tasks| tasks.texts().next().is_some());
    Ok(
        if name == CASE_FILE
            && ["schema_version", "execution", "graders"].iter().any(|key| root.get(key).is_some())
        {
            Some(Format::Plugin(dir.into()))
        } else if name.starts_with("promptfooconfig") {
            foreign("promptfoo", 0)
        } else if let Some(cases) = size(root.get("stimuli")) {
            foreign("Vally", cases)
        } else if let Some(cases) = size(root.get("scenarios")).filter(|_| is_yaml) {
            foreign("skill-validator", cases)
        } else if let Some(cases) = size(root.get("cases").and_then(|cases| cases.get("files"))) {
            foreign("skill-up", cases)
        } else if is_yaml && lists_tasks {
            Some(Format::Waza(document))
        } else if evals_json::has_triggers_only(root) {
            is_certain.then(|| Format::Triggers(evals_json::entries(root).len()))
        } else if evals_json::has_outcomes(root) && (is_certain || !is_results(&name, root))
            || (is_certain && !evals_json::entries(root).is_empty())
        {
            Some(Format::EvalsJson(document))
        } else if is_certain && name != CASE_FILE {
            Some(Format::Unknown)
        } else {
            None
        },
    )
}

/// Saved results repeat the prompts and the assertions of their suite.
fn is_results(name: &str, root: &Node) -> bool {
    let is_graded = |entry: &Node| {
        ["passed", "score", "pass_rate", "response", "with_skill"]
            .iter()
            .any(|key| entry.get(key).is_some())
    };
    ["result", "report", "benchmark", "grading", "metadata", "template"]
        .iter()
        .any(|word| name.contains(word))
        || evals_json::entries(root).iter().any(|entry| is_graded(entry.node))
}
