//! Whose a file is, by its name and place.

use std::path::Path;

use super::Source;
use super::words::{EVAL_FOLDERS, SUITE_WORDS, TEST_WORDS, TRIGGER_WORDS, is_filler, words};
use crate::files::read_text;
use crate::suite::owner::{Home, Owner, Owners};
use crate::suite::spelling::listed;
use crate::text::{MIB, Node, Order, SyntaxError, parse_json, parse_yaml};

impl Source<'_> {
    pub(super) fn owner_by_name(&self, owners: &Owners) -> Option<Owner> {
        // `evals/triggers/review.json` is about `review`, but a skill's own `evals/cases.json` is not
        // about a skill named `cases`.
        let is_one_of_many = self.home.is_none() && self.folders.len() > 1;
        let says_nothing = words(&self.stem).all(is_filler);
        let may_name = !says_nothing
            || (is_one_of_many && !self.name_has(TRIGGER_WORDS) && !self.name_has(SUITE_WORDS));
        may_name.then(|| self.skill_in(&self.stem, owners)).flatten()
    }

    pub(super) fn owner_by_folder(&self, owners: &Owners) -> Option<Owner> {
        let telling = self.folders.iter().filter(|folder| !words(folder).all(is_filler));
        telling
            .into_iter()
            .find_map(|folder| self.skill_in(folder, owners))
            .or(self.home.map(Home::owner))
    }

    /// waza names the skill once, in an `eval.yaml` beside its trigger tests and above its tasks.
    pub(super) fn owner_by_config(&self, owners: &Owners) -> Option<Owner> {
        let mut folders = self.absolute.ancestors().skip(1).take(self.folders.len().min(2));
        folders.find_map(|folder| named_in(&folder.join("eval.yaml"), "skill", parse_yaml, owners))
    }

    /// Weaker signs: skill-creator names the skill only in the `evals.json` beside its queries, and a
    /// path may leave out the prefix that the skills' names have.
    pub(super) fn likely_owner(&self, owners: &Owners) -> Option<Owner> {
        let beside = self.absolute.with_file_name("evals.json");
        let by_neighbour = (words(&self.stem).all(is_filler) && beside != self.absolute)
            .then(|| named_in(&beside, "skill_name", parse_json, owners));
        by_neighbour.flatten().filter(Owner::exists).or_else(|| {
            let names = std::iter::once(&self.stem).chain(self.folders.first());
            names
                .flat_map(|name| cores(name))
                .find_map(|name| owners.named_without_prefix(&name, &self.absolute))
        })
    }

    /// The skill that `name` names, once words such as `trigger` and `evals` are off its ends.
    pub(super) fn skill_in(&self, name: &str, owners: &Owners) -> Option<Owner> {
        let names = std::iter::once(name.to_owned()).chain(cores(name));
        names.map(|name| owners.named(&name, &self.absolute)).find(Owner::exists)
    }

    /// The only skill there is, unless the path seems to name another.
    pub(super) fn only_candidate(&self, owners: &Owners) -> Option<Owner> {
        let owner = owners.only_one_around(&self.absolute)?;
        let name =
            owner.skill().map_or("", |index| &owners.roster.skills[index].name).to_lowercase();
        let is_neutral = |word: &str| is_filler(word) || words(&name).any(|own| own == word);
        let below_tests =
            self.folders.iter().take_while(|f| !listed(EVAL_FOLDERS, f) && !listed(TEST_WORDS, f));
        let telling =
            below_tests.take(usize::from(self.lies_in(EVAL_FOLDERS) || self.lies_in(TEST_WORDS)));
        // In a folder named for its label, a file is named for its case.
        let stem = self.folder_label().is_none().then_some(&self.stem);
        telling.chain(stem).flat_map(|part| words(part)).all(is_neutral).then_some(owner)
    }
}

/// What is left of `name` as more and more words such as `trigger` come off its ends.
fn cores(name: &str) -> Vec<String> {
    let parts: Vec<_> = words(name).collect();
    let lead = parts.iter().take_while(|word| is_filler(word)).count().min(4);
    let tail = parts.iter().rev().take_while(|word| is_filler(word)).count().min(4);
    let mut cuts: Vec<_> =
        (0..=lead).flat_map(|from| (0..=tail).map(move |off| (from, off))).collect();
    cuts.order_by_key(|(from, off)| from + off);
    let cores = cuts.into_iter().filter_map(|(from, off)| parts.get(from..parts.len() - off));
    let telling = cores.filter(|core| !core.iter().all(|word| is_filler(word)));
    telling.flat_map(|core| [core.join("-"), core.concat()]).collect()
}

/// The skill that another file names under `key`.
fn named_in(
    file: &Path,
    key: &str,
    parse: fn(&str) -> Result<Node, SyntaxError>,
    owners: &Owners,
) -> Option<Owner> {
    let root = parse(&read_text(file, MIB).ok()?.text).ok()?;
    Some(owners.named(root.get(key)?.text()?, file))
}
