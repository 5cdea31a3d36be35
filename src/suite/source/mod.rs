//! What a file's name and place say: how likely it is to be a suite, and whose.

mod aside;
mod likelihood;
mod naming;
mod words;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use aside::Aside;
pub use likelihood::Likelihood;
use words::{
    EVAL_FOLDERS, LAB_FOLDERS, MATERIAL_FOLDERS, OUTPUT_WORDS, TEST_WORDS, is_filler, words,
};

use super::declared::Declared;
use super::document::Form;
use super::owner::{Home, Owner, Owners};
use super::spelling::{Label, Polarity, fold, list_label, listed, lower_with_dashes};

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
    /// Whether `owner` is only the likeliest skill. The file may still cover others.
    pub is_presumed: bool,
    pub is_named_after_skill: bool,
    /// It seems to belong to something else in the repository.
    pub is_foreign: bool,
    /// What it is taken for, if not a suite.
    pub aside: Option<Aside>,
    pub declared: Option<Declared>,
}

impl<'a> Source<'a> {
    /// A file that a search of `tops` came across. `None` if it cannot be a suite.
    pub fn found(path: &Path, owners: &'a Owners, tops: &FxHashSet<PathBuf>) -> Option<Self> {
        let mut source = Self::place(path, owners, tops);
        let by_name = source.owner_by_name(owners);
        source.is_named_after_skill = by_name.is_some();
        let is_output = by_name.is_none() && source.name_has(OUTPUT_WORDS);
        source.likelihood = if is_output { Likelihood::Elsewhere } else { source.judge() };
        let is_declared = source.declared.is_some();
        if is_declared {
            source.likelihood = Likelihood::TriggerSuite;
        } else if source.is_out_of_bounds()
            || (Form::of(path) != Form::Data && !source.may_hold_tests())
        {
            return None;
        }
        let is_among_tests = source.likelihood > Likelihood::Elsewhere;
        let by_config = || is_among_tests.then(|| source.owner_by_config(owners))?;
        let by_path = by_name.or_else(|| source.owner_by_folder(owners)).or_else(by_config);
        source.is_presumed = by_path.is_none();
        let named = by_path.or_else(|| is_among_tests.then(|| source.likely_owner(owners))?);
        if !is_declared {
            source.aside = source.aside(
                owners,
                named.is_some() && named != source.home.map(Home::owner)
                    || source.is_named_after_skill,
            );
            source.is_foreign = named.is_none() && source.is_anothers(owners);
            if source.is_foreign {
                source.likelihood = source.likelihood.min(Likelihood::AmongTests);
            }
        }
        source.owner = named.or_else(|| source.only_candidate(owners)).unwrap_or_else(unclear);
        Some(source.with_declared_owner(owners))
    }

    fn with_declared_owner(mut self, owners: &Owners) -> Self {
        if let Some(name) = self.declared_skill() {
            (self.owner, self.is_presumed) = (owners.named(name, &self.absolute), false);
        } else if self.declared.is_some() && matches!(self.owner, Owner::Unclear(_)) {
            self.owner = owners.only_one_around(&self.absolute).unwrap_or(self.owner);
        }
        self
    }

    pub fn declared_skill(&self) -> Option<&str> {
        self.declared.as_ref()?.skill.as_deref()
    }

    pub fn declared_label(&self) -> Option<Polarity> {
        self.declared.as_ref()?.label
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
        source.with_declared_owner(owners)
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
            is_named_after_skill: false,
            is_foreign: false,
            aside: None,
            declared: owners.declarations.of(path),
        }
    }

    fn name_has(&self, table: &str) -> bool {
        words(&self.stem).any(|word| listed(table, word))
    }

    fn folders_have(&self, table: &str) -> bool {
        self.folders.iter().flat_map(|folder| words(folder)).any(|word| listed(table, word))
    }

    pub fn is_prose(&self) -> bool {
        Form::of(&self.path) == Form::Prose
    }

    /// Whether it lies among the files that tests work on.
    pub fn is_material(&self) -> bool {
        self.declared.is_none()
            && self.likelihood < Likelihood::Given
            && self.lies_in(MATERIAL_FOLDERS)
    }

    /// Whether its folder has a file for each prompt.
    pub fn lies_among_prompts(&self) -> bool {
        self.stem != "readme"
            && self.likelihood >= Likelihood::Suite
            && (self.lies_directly_in(&["prompts"]) || self.folder_label().is_some())
    }

    /// As `should-trigger.txt` and `queries.txt` are.
    pub fn is_named_for_a_list(&self) -> bool {
        self.name_has("prompts queries phrases cases triggers") || self.name_label().is_some()
    }

    pub fn is_named_for_prompts(&self) -> bool {
        self.likelihood >= Likelihood::TriggerSuite
            || (self.likelihood == Likelihood::Suite && self.is_named_for_a_list())
            || (self.lies_among_prompts() && self.folders_have("skill"))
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
        self.name_label().or_else(|| self.folder_label())
    }

    /// Whether its name or folder says so, and does not seem to name a skill.
    pub fn holds_only_negatives(&self) -> bool {
        let is_neutral = |name: &String| {
            words(name).all(|word| is_filler(word) || listed("global shared common", word))
        };
        let says_no = self.declared_label().or(self.label().map(|label| label.verdict))
            == Some(Polarity::Stay);
        let names = self
            .folders
            .iter()
            .take_while(|name| !listed(EVAL_FOLDERS, name) && !listed(TEST_WORDS, name));
        let stem = self.folder_label().is_none().then_some(&self.stem);
        says_no
            && self.is_presumed
            && (self.declared.is_some() || names.chain(stem).all(is_neutral))
    }

    fn name_label(&self) -> Option<Label> {
        // Among other tests, a name may end in `negative` for any reason.
        let breaks: &[char] =
            if self.likelihood >= Likelihood::Suite { &['.', '-', '_'] } else { &['.'] };
        let ends = self.stem.match_indices(breaks).map(|(at, _)| &self.stem[at + 1..]);
        std::iter::once(self.stem.as_str()).chain(ends).find_map(|name| list_label(&fold(name)))
    }

    fn folder_label(&self) -> Option<Label> {
        let in_evals = self.folders.get(1).is_some_and(|folder| listed(EVAL_FOLDERS, folder));
        let label = list_label(&fold(self.folders.first()?))?;
        (in_evals || label.is_specific || self.likelihood >= Likelihood::Suite).then_some(label)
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
