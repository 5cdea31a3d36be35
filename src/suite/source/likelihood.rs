//! How likely a file is to be a suite, by its name and place.

use super::Source;
use super::words::{
    EVAL_FOLDERS, LAB_FOLDERS, MATERIAL_FOLDERS, OUTPUT_FOLDERS, SUITE_WORDS, TEST_WORDS,
    TOOL_FILES, TRIGGER_WORDS, words,
};
use crate::suite::owner::{HomeKind, Owners};
use crate::suite::spelling::listed;

/// How strongly a file's name and place say that it is a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    Elsewhere,
    AmongTests,
    /// A suite of some kind. From here up, a file that will not parse is an error.
    Suite,
    TriggerSuite,
    /// The user named it.
    Given,
}

impl Source<'_> {
    /// Test data, what runs have written, and flow cases.
    pub(super) fn is_out_of_bounds(&self, owners: &Owners) -> bool {
        // A skill or a plugin may well be named `reports`.
        let is_output = |(name, folder): (&String, _)| {
            let is_suspect = listed(OUTPUT_FOLDERS, name) || name == "templates";
            name.starts_with("iteration-")
                || (is_suspect
                    && !owners.has_skill_in(folder)
                    && !owners.named(name, &self.absolute).exists())
        };
        self.home.is_some_and(|home| home.kind == HomeKind::Fixture)
            || self.folders.iter().zip(self.absolute.ancestors().skip(1)).any(is_output)
            || (self.lies_in(LAB_FOLDERS) && !self.lies_in("tests"))
            || (self.stem == "flows" && self.lies_directly_in(&["tests"]))
            || self.lies_directly_in(&["tests", "flows"])
    }

    pub(super) fn judge(&self) -> Likelihood {
        if self.is_skill_lab() || self.is_routing_fixture() {
            return Likelihood::TriggerSuite;
        }
        let folders_have =
            |table| self.folders.iter().flat_map(|f| words(f)).any(|w| listed(table, w));
        let among_tests = folders_have(EVAL_FOLDERS) || folders_have(TEST_WORDS);
        let at_home = self.home.is_some() && self.folders.is_empty();
        let (says_trigger, says_suite) = (self.name_has(TRIGGER_WORDS), self.name_has(SUITE_WORDS));
        let says_both = says_trigger && (says_suite || self.name_has(TEST_WORDS));
        let in_evals =
            |depth| self.folders.get(depth).is_some_and(|f: &String| listed(EVAL_FOLDERS, f));
        if listed(TOOL_FILES, &self.stem) {
            Likelihood::Elsewhere
        } else if self.lies_in(MATERIAL_FOLDERS) || self.lies_directly_in(&[".github", "workflows"])
        {
            if says_both { Likelihood::AmongTests } else { Likelihood::Elsewhere }
        } else if says_both
            || (says_trigger && (among_tests || at_home))
            || (among_tests && folders_have(TRIGGER_WORDS))
        {
            Likelihood::TriggerSuite
        } else if in_evals(0)
            || (says_suite
                && (at_home
                    || folders_have(EVAL_FOLDERS)
                    || (among_tests && (self.home.is_some() || self.name_has(EVAL_FOLDERS)))))
            || (in_evals(1) && (self.lies_in("cases prompt-sets") || self.label().is_some()))
        {
            Likelihood::Suite
        } else if among_tests {
            Likelihood::AmongTests
        } else {
            Likelihood::Elsewhere
        }
    }
}
