//! Whose a file is, by its name and place.

use super::Source;
use super::words::{EVAL_FOLDERS, SUITE_WORDS, TEST_WORDS, TRIGGER_WORDS, is_filler, words};
use crate::suite::owner::{Home, Owner, Owners};
use crate::suite::spelling::listed;
use crate::text::{MIB, parse_yaml, read_text};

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
        let folders = self.absolute.ancestors().skip(1).take(self.folders.len().min(2));
        folders.map(|folder| folder.join("eval.yaml")).find_map(|file| {
            let config = parse_yaml(&read_text(&file, MIB).ok()?.text).ok()?;
            Some(owners.named(config.get("skill")?.text()?, &file))
        })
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
            .flat_map(|core| [core.join("-"), core.concat()]);
        let mut found = std::iter::once(name.to_owned())
            .chain(names)
            .map(|name| owners.named(&name, &self.absolute));
        found.find(Owner::exists)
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
        telling.chain([&self.stem]).flat_map(|part| words(part)).all(is_neutral).then_some(owner)
    }
}
