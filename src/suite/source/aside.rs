//! Files that lie among suites and are none: what runs wrote, templates, and test data.

use super::Source;
use super::words::{
    ARCHIVE_FOLDERS, DOC_FOLDERS, EVAL_FOLDERS, FIXTURE_FOLDERS, LAB_FOLDERS, MATERIAL_FOLDERS,
    OUTPUT_FOLDERS, PATTERN_FOLDERS, PATTERN_WORDS, SAMPLE_WORDS, TEST_WORDS, TRIGGER_WORDS,
    is_date, is_filler, is_version, words,
};
use crate::suite::owner::{HomeKind, Owners};
use crate::suite::spelling::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aside {
    Results,
    Template,
    Example,
    TestData,
    Foreign,
}

impl Aside {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Results => "saved results",
            Self::Template => "a template or a schema",
            Self::Example => "an example",
            Self::TestData => "test data",
            Self::Foreign => "another project's",
        }
    }
}

impl Source<'_> {
    /// The files of a skill that is test data, Skill Lab's own files, and flow cases.
    pub(super) fn is_out_of_bounds(&self) -> bool {
        self.home.is_some_and(|home| home.kind == HomeKind::Fixture)
            || (self.lies_in(LAB_FOLDERS) && !self.lies_in("tests"))
            || (self.stem == "flows" && self.lies_directly_in(&["tests"]))
            || self.lies_directly_in(&["tests", "flows"])
    }

    /// `has_skills_name` is whether the file or a folder of its tests is named after a skill.
    pub(super) fn aside(&self, owners: &Owners, has_skills_name: bool) -> Option<Aside> {
        // A skill or a plugin may well be named `reports`, and a skill `search-results`.
        let in_folder = |is_suspect: &dyn Fn(&str) -> bool| {
            self.folders.iter().zip(self.absolute.ancestors().skip(1)).any(|(name, folder)| {
                is_suspect(name)
                    && !owners.has_skill_in(folder)
                    && self.skill_in(name, owners).is_none()
            })
        };
        let has_word = |table| move |name: &str| words(name).any(|word| listed(table, word));
        // `eval-outputs` and `results-v2` say what they hold, but `structured-output` may be a topic.
        let is_kind = |table| {
            move |name: &str| {
                let is_telling = |word: &&str| listed(table, word) || !is_filler(word);
                words(name).find(is_telling).is_some_and(|word| listed(table, word))
            }
        };
        let is_named = |table| !self.is_named_after_skill && self.is_called(table);
        let last_word = words(&self.stem).last().filter(|_| !self.is_named_after_skill);
        let is_sample = self.name_has(SAMPLE_WORDS) && !self.is_named_after_skill;
        let in_docs =
            self.lies_in(MATERIAL_FOLDERS) || (self.home.is_some() && self.lies_in(DOC_FOLDERS));
        if last_word == Some("results")
            || in_folder(&is_kind(OUTPUT_FOLDERS))
            || self.folders.iter().any(|name| name.starts_with("iteration-"))
        {
            Some(Aside::Results)
        } else if is_named(PATTERN_WORDS) || in_folder(&is_kind(PATTERN_FOLDERS)) {
            Some(Aside::Template)
        } else if in_folder(&is_date)
            || [ARCHIVE_FOLDERS, OUTPUT_FOLDERS, PATTERN_FOLDERS]
                .into_iter()
                .any(|table| in_folder(&has_word(table)))
            || self.is_fixture(has_skills_name)
        {
            Some(Aside::TestData)
        } else if (in_docs && (is_sample || (self.is_prose() && !self.says_trigger_test())))
            || (last_word.is_some_and(|word| listed(SAMPLE_WORDS, word)) && self.stem.contains('.'))
        {
            Some(Aside::Example)
        } else {
            None
        }
    }

    /// Whether the name is one of `table`, and otherwise says nothing or has it as an extension.
    fn is_called(&self, table: &str) -> bool {
        let is_extension = self.stem.rsplit_once('.').is_some_and(|(_, last)| listed(table, last));
        is_extension
            || (self.name_has(table)
                && words(&self.stem).all(|word| listed(table, word) || is_filler(word)))
    }

    /// What a project's own tests work on. Some keep their trigger tests there too, and name them so.
    fn is_fixture(&self, has_skills_name: bool) -> bool {
        let Some(at) = self.folders.iter().position(|name| listed(FIXTURE_FOLDERS, name)) else {
            return false;
        };
        let (inside, outside) = self.folders.split_at(at);
        let is_project =
            inside.iter().any(|name| listed(EVAL_FOLDERS, name) || listed(TEST_WORDS, name));
        let is_frozen = words(&self.stem)
            .any(|word| listed(SAMPLE_WORDS, word) || is_version(word) && word.starts_with('v'));
        let is_named_as_suite = has_skills_name
            || self.name_has(TRIGGER_WORDS)
            || self.folders_have(TRIGGER_WORDS)
            || outside.iter().any(|name| listed(EVAL_FOLDERS, name));
        is_project || is_frozen || !is_named_as_suite
    }
}
