//! How likely a file is to be a suite, by its name and place.

use super::Source;
use super::words::{
    EVAL_FOLDERS, MATERIAL_FOLDERS, SUITE_WORDS, TEST_WORDS, TOOL_FILES, TRIGGER_WORDS, is_filler,
    words,
};
use crate::skill::{Skill, agent_folder};
use crate::suite::owner::Owners;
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
    /// Whether it is among the tests of something else in the repository: a package with no skill in
    /// it, or an application whose only skills are those installed for its developers' agents.
    pub(super) fn is_anothers(&self, owners: &Owners) -> bool {
        let is_tests = |name: &String| listed(EVAL_FOLDERS, name) || listed(TEST_WORDS, name);
        let tests = self.folders.iter().rposition(is_tests).map_or(0, |at| at + 1);
        let mut above = self.folders.iter().zip(self.absolute.ancestors().skip(1)).skip(tests);
        let speaks_of_skills = self.name_has("skill skills") || self.folders_have("skill skills");
        let says_trigger = self.name_has(TRIGGER_WORDS) || self.folders_have(TRIGGER_WORDS);
        let is_installed = |skill: &Skill| agent_folder(&skill.dir).is_some();
        !speaks_of_skills
            && agent_folder(&self.path).is_none()
            && (above
                .any(|(name, folder)| !words(name).all(is_filler) && !owners.has_skill_in(folder))
                || (!says_trigger && owners.roster.skills.iter().all(is_installed)))
    }

    pub fn says_trigger_test(&self) -> bool {
        self.name_has(TRIGGER_WORDS) && (self.name_has(SUITE_WORDS) || self.name_has(TEST_WORDS))
    }

    /// Whether a list in it may hold prompts that are not in quotes. Elsewhere, the same headings
    /// stand over kinds of request.
    pub fn may_have_bare_prompts(&self) -> bool {
        let is_test = self.likelihood == Likelihood::AmongTests || self.name_has(TEST_WORDS);
        self.likelihood >= Likelihood::Suite || (is_test && !self.is_presumed)
    }

    /// Whether a heading such as "Negative" can only be about triggering.
    pub fn is_about_triggers(&self) -> bool {
        let is_own_suite = self.likelihood == Likelihood::Suite && !self.is_presumed;
        self.likelihood >= Likelihood::TriggerSuite
            || (is_own_suite && self.name_has("prompts queries phrases"))
    }

    /// Whether a document or a program is worth opening. Most are neither suites nor about them.
    pub(super) fn may_hold_tests(&self) -> bool {
        self.likelihood > Likelihood::Elsewhere
            || self.name_has(TEST_WORDS)
            || self.name_has(SUITE_WORDS)
    }

    pub(super) fn judge(&self) -> Likelihood {
        if self.is_skill_lab() || self.is_routing_fixture() {
            return Likelihood::TriggerSuite;
        }
        let folders_have = |table| self.folders_have(table);
        let among_tests = folders_have(EVAL_FOLDERS) || folders_have(TEST_WORDS);
        // Beside a SKILL.md, a `routing.md` is more of the skill's instructions.
        let at_home = self.home.is_some()
            && self.folders.is_empty()
            && (!self.is_prose() || self.name_has(EVAL_FOLDERS));
        let (says_trigger, says_suite) = (self.name_has(TRIGGER_WORDS), self.name_has(SUITE_WORDS));
        let says_both = self.says_trigger_test();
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
            || (among_tests && folders_have("skill") && self.lies_directly_in(&["prompts"]))
            || (in_evals(1) && self.lies_in("cases prompt-sets prompts"))
            || self.label().is_some_and(|label| in_evals(1) || (among_tests && label.is_specific))
        {
            Likelihood::Suite
        } else if among_tests {
            Likelihood::AmongTests
        } else {
            Likelihood::Elsewhere
        }
    }
}
