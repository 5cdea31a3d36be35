//! What a file's name and place say: how likely it is to be a suite, and whose.

mod likelihood;
mod naming;
mod words;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use likelihood::Likelihood;
use words::{EVAL_FOLDERS, LAB_FOLDERS, OUTPUT_WORDS, PATTERN_WORDS, lower_with_dashes, words};

use super::owner::{Home, Owner, Owners};
use super::spelling::{Label, fold, list_label, listed};

#[derive(Debug)]
pub struct Source<'a> {
    /// As the user would write it.
    pub path: PathBuf,
    pub absolute: PathBuf,
    /// The name without its extension, in lower case.
    pub stem: String,
    /// The folders above it, nearest first and in lower case, up to its skill's or the searched one.
    pub folders: Vec<String>,
    /// The skill's folder that it lies in.
    pub home: Option<&'a Home>,
    pub likelihood: Likelihood,
    /// Whose it is, unless its content says otherwise.
    pub owner: Owner,
    /// Whether `owner` is only the one skill there is. The file may still cover skills that are not here.
    pub is_presumed: bool,
}

impl<'a> Source<'a> {
    /// A file that a search of `tops` came across. `None` if it cannot be a suite.
    pub fn found(path: &Path, owners: &'a Owners, tops: &FxHashSet<PathBuf>) -> Option<Self> {
        let mut source = Self::place(path, owners, tops);
        let by_name = source.owner_by_name(owners);
        let says = |table| by_name.is_none() && source.name_has(table);
        let is_saved_run = by_name.is_none() && words(&source.stem).last() == Some("results");
        if is_saved_run || says(PATTERN_WORDS) || source.is_out_of_bounds(owners) {
            return None;
        }
        source.likelihood = if says(OUTPUT_WORDS) { Likelihood::Elsewhere } else { source.judge() };
        let by_config = || {
            (source.likelihood > Likelihood::Elsewhere).then(|| source.owner_by_config(owners))?
        };
        let by_path = by_name.or_else(|| source.owner_by_folder(owners)).or_else(by_config);
        source.is_presumed = by_path.is_none();
        source.owner = by_path.or_else(|| source.only_candidate(owners)).unwrap_or_else(unclear);
        Some(source)
    }

    /// A file that the user named.
    pub fn given(path: &Path, owners: &'a Owners, tops: &FxHashSet<PathBuf>) -> Self {
        let mut source = Self::place(path, owners, tops);
        let mut tested = owners.roster.skills.iter().enumerate().filter(|(_, skill)| skill.tested);
        let only_tested = tested.next().filter(|_| tested.next().is_none());
        let by_path = source.owner_by_name(owners).or_else(|| source.owner_by_folder(owners));
        let by_path = by_path.filter(|owner| *owner != Owner::Outsider);
        source.likelihood = Likelihood::Given;
        source.is_presumed = by_path.is_none();
        source.owner =
            by_path.or(only_tested.map(|(index, _)| Owner::Skill(index))).unwrap_or_else(unclear);
        source
    }

    fn place(path: &Path, owners: &'a Owners, tops: &FxHashSet<PathBuf>) -> Self {
        let absolute = owners.absolute(path);
        let (mut folders, mut home) = (Vec::new(), None);
        for folder in absolute.ancestors().skip(1) {
            home = owners.home_at(folder);
            if home.is_some() || tops.contains(folder) {
                break;
            }
            folders.push(folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
        }
        Self {
            path: path.to_owned(),
            absolute,
            stem: lower_with_dashes(&path.file_stem().unwrap_or_default().to_string_lossy()),
            folders,
            home,
            likelihood: Likelihood::Elsewhere,
            owner: Owner::Outsider,
            is_presumed: false,
        }
    }

    fn name_has(&self, table: &str) -> bool {
        words(&self.stem).any(|word| listed(table, word))
    }

    fn lies_in(&self, table: &str) -> bool {
        self.folders.iter().any(|folder| listed(table, folder))
    }

    fn lies_directly_in(&self, path: &[&str]) -> bool {
        path.len() <= self.folders.len()
            && path.iter().rev().zip(&self.folders).all(|(a, b)| a == b)
    }

    /// The verdict in `should_trigger.json`, `merge.negative.json` or `evals/negative/a.yaml`.
    pub fn label(&self) -> Option<Label> {
        let in_evals = self.folders.get(1).is_some_and(|folder| listed(EVAL_FOLDERS, folder));
        let last_part = self.stem.rsplit_once('.').map(|(_, last)| last);
        let folder = self.folders.first().filter(|_| in_evals).map(String::as_str);
        [Some(self.stem.as_str()), last_part, folder]
            .into_iter()
            .find_map(|name| list_label(&fold(name?)))
    }

    pub fn has_skill_lab_name(&self) -> bool {
        let is_yaml = self.path.extension().is_some_and(|e| e == "yaml" || e == "yml");
        is_yaml && listed("triggers scenarios", &self.stem)
    }

    /// Whether it lies where Skill Lab itself looks.
    pub fn is_skill_lab(&self) -> bool {
        let in_tests_of = |folder| self.lies_directly_in(&[folder, "tests"]);
        self.has_skill_lab_name() && LAB_FOLDERS.split(' ').any(in_tests_of)
    }

    /// For a Skill Lab suite, `traces` next to its `tests`.
    pub fn trace_dir(&self) -> Option<PathBuf> {
        let lab = self.path.parent()?.parent()?;
        self.is_skill_lab().then(|| lab.join("traces"))
    }

    /// Whether it lies where Pi's routing fixtures do, in a skill's folder or not.
    pub fn is_routing_fixture(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "json")
            && (self.lies_directly_in(&["tests", "routing"])
                || (self.lies_directly_in(&["tests"]) && self.stem == "routing")
                || (self.lies_directly_in(&["tests", "fixtures"]) && self.stem.contains("routing")))
    }
}

fn unclear() -> Owner {
    Owner::Unclear(
        "cannot tell which skill it is for; add a `skill` key, or name the file after the skill"
            .into(),
    )
}
