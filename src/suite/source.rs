//! What a file's name and place say: how likely it is to be a suite, and whose.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::owner::{Home, HomeKind, Owner, Owners};
use super::spelling::listed;

/// Words of names, and names of folders.
const TRIGGER_WORDS: &str = "trigger triggers triggering routing activation activations";
const SUITE_WORDS: &str = "eval evals evaluation evaluations queries prompts cases scenarios suite";
const TEST_WORDS: &str = "test tests testing spec specs benchmark benchmarks bench";
const EVAL_FOLDERS: &str = "eval evals evaluation evaluations .evals";
const LAB_FOLDERS: &str = ".skill-lab .sklab";
/// With the tables above, the words that say nothing about which skill a file is for.
const FILLER_WORDS: &str = "skill skills set sets case query prompt task tasks fixture fixtures data \
                            dataset description workspace config all my main default basic smoke \
                            golden train dev validation holdout positive negative should not docs misc tmp";
/// Folders of what runs have written.
const OUTPUT_FOLDERS: &str = "results runs outputs traces reports logs snapshots __snapshots__";
/// Folders of the files that tests work on, which may be broken on purpose.
const MATERIAL_FOLDERS: &str = "fixtures __fixtures__ testdata files inputs assets";
const OUTPUT_WORDS: &str = "result results report output history log summary grading timing";
const PATTERN_WORDS: &str = "template templates schema lock shrinkwrap";

/// How strongly a file's name and place say that it is a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Elsewhere,
    AmongTests,
    /// A suite of some kind. From here up, a file that will not parse is an error.
    Suite,
    TriggerSuite,
    /// The user named it.
    Given,
}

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
    pub standing: Standing,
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
        if source.is_out_of_bounds(owners) || says(PATTERN_WORDS) {
            return None;
        }
        source.standing = if says(OUTPUT_WORDS) { Standing::Elsewhere } else { source.judge() };
        let by_path = by_name.or_else(|| source.owner_by_folder(owners));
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
        source.standing = Standing::Given;
        source.is_presumed = by_path.is_none();
        source.owner =
            by_path.or(only_tested.map(|(index, _)| Owner::Skill(index))).unwrap_or_else(unclear);
        source
    }

    fn place(path: &Path, owners: &'a Owners, tops: &FxHashSet<PathBuf>) -> Self {
        let absolute = owners.absolute(path);
        let lower = |name: Option<&std::ffi::OsStr>| {
            name.unwrap_or_default().to_string_lossy().to_lowercase()
        };
        let (mut folders, mut home) = (Vec::new(), None);
        for folder in absolute.ancestors().skip(1) {
            home = owners.home_at(folder);
            if home.is_some() || tops.contains(folder) {
                break;
            }
            folders.push(lower(folder.file_name()));
        }
        let (stem, owner) = (lower(path.file_stem()), Owner::Outsider);
        Self {
            path: path.to_owned(),
            absolute,
            stem,
            folders,
            home,
            standing: Standing::Elsewhere,
            owner,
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

    /// Test data, what runs have written, and flow cases.
    fn is_out_of_bounds(&self, owners: &Owners) -> bool {
        let is_output = |folder: &String| {
            (listed(OUTPUT_FOLDERS, folder) || folder.starts_with("iteration-"))
                && !owners.named(folder, &self.absolute).exists()
        };
        self.home.is_some_and(|home| home.kind == HomeKind::Fixture)
            || self.folders.iter().any(is_output)
            || self.lies_in("templates")
            || (self.lies_in(LAB_FOLDERS) && !self.lies_in("tests"))
            || (self.stem == "flows" && self.lies_directly_in(&["tests"]))
            || self.lies_directly_in(&["tests", "flows"])
    }

    fn judge(&self) -> Standing {
        if self.is_skill_lab() || self.is_routing_fixture() {
            return Standing::TriggerSuite;
        }
        let folders_have =
            |table| self.folders.iter().flat_map(|f| words(f)).any(|w| listed(table, w));
        let among_tests = folders_have(EVAL_FOLDERS) || folders_have(TEST_WORDS);
        let at_home = self.home.is_some() && self.folders.is_empty();
        let (says_trigger, says_suite) = (self.name_has(TRIGGER_WORDS), self.name_has(SUITE_WORDS));
        let says_both = says_trigger && (says_suite || self.name_has(TEST_WORDS));
        let in_evals =
            |depth| self.folders.get(depth).is_some_and(|f: &String| listed(EVAL_FOLDERS, f));
        if self.lies_in(MATERIAL_FOLDERS) || self.lies_directly_in(&[".github", "workflows"]) {
            if says_both { Standing::AmongTests } else { Standing::Elsewhere }
        } else if says_both
            || (says_trigger && (among_tests || at_home))
            || (among_tests && folders_have(TRIGGER_WORDS))
        {
            Standing::TriggerSuite
        } else if in_evals(0)
            || (says_suite
                && (at_home
                    || folders_have(EVAL_FOLDERS)
                    || (among_tests && (self.home.is_some() || self.name_has(EVAL_FOLDERS)))))
            || (in_evals(1) && self.lies_in("cases prompt-sets"))
        {
            Standing::Suite
        } else if among_tests {
            Standing::AmongTests
        } else {
            Standing::Elsewhere
        }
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

    fn owner_by_name(&self, owners: &Owners) -> Option<Owner> {
        // `evals/triggers/review.json` is about `review`, but a skill's own `evals/cases.json` is not
        // about a skill named `cases`.
        let is_one_of_many = self.home.is_none() && self.folders.len() > 1;
        let says_nothing = words(&self.stem).all(is_filler);
        let may_name = !says_nothing
            || (is_one_of_many && !self.name_has(TRIGGER_WORDS) && !self.name_has(SUITE_WORDS));
        may_name.then(|| self.skill_in(&self.stem, owners)).flatten()
    }

    fn owner_by_folder(&self, owners: &Owners) -> Option<Owner> {
        let telling = self.folders.iter().filter(|folder| !words(folder).all(is_filler));
        telling
            .into_iter()
            .find_map(|folder| self.skill_in(folder, owners))
            .or(self.home.map(Home::owner))
    }

    /// The skill that `name` names, once words such as `trigger` and `evals` are off its ends.
    fn skill_in(&self, name: &str, owners: &Owners) -> Option<Owner> {
        let parts: Vec<_> = words(name).collect();
        let lead = parts.iter().take_while(|word| is_filler(word)).count().min(4);
        let tail = parts.iter().rev().take_while(|word| is_filler(word)).count().min(4);
        let mut cuts: Vec<_> =
            (0..=lead).flat_map(|from| (0..=tail).map(move |off| (from, off))).collect();
        cuts.sort_by_key(|(from, off)| from + off);
        let cores = cuts.into_iter().filter_map(|(from, off)| parts.get(from..parts.len() - off));
        let names = cores
            .filter(|core| !core.iter().all(|word| is_filler(word)))
            .map(|core| core.join("-"));
        let mut found = std::iter::once(name.to_owned())
            .chain(names)
            .map(|name| owners.named(&name, &self.absolute));
        found.find(Owner::exists)
    }

    /// The only skill there is, unless the path seems to name another.
    fn only_candidate(&self, owners: &Owners) -> Option<Owner> {
        let owner = owners.only_one_around(&self.absolute)?;
        let name =
            owner.skill().map_or("", |index| &owners.roster.skills[index].name).to_lowercase();
        let is_neutral = |word: &str| is_filler(word) || words(&name).any(|own| own == word);
        let below_tests =
            self.folders.iter().take_while(|f| !listed(EVAL_FOLDERS, f) && !listed(TEST_WORDS, f));
        let telling =
            below_tests.take(usize::from(self.lies_in(EVAL_FOLDERS) || self.lies_in(TEST_WORDS)));
        telling.chain([&self.stem]).flat_map(|part| words(part)).all(is_neutral).then_some(owner)
    }
}

fn unclear() -> Owner {
    Owner::Unclear(
        "cannot tell which skill it is for; add a `skill` key, or name the file after the skill"
            .into(),
    )
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', '.', ' ']).filter(|word| !word.is_empty())
}

fn is_filler(word: &str) -> bool {
    let is_version = word.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
    is_version
        || [TRIGGER_WORDS, SUITE_WORDS, TEST_WORDS, FILLER_WORDS]
            .iter()
            .any(|table| listed(table, word))
}
