//! Whether a file was a suite at all, and what to say of it as a whole.

use super::{MAX_ERRORS, MAX_EXPANDED_BYTES, Reader, Reading};
use crate::suite::document::Syntax;
use crate::suite::owner::Owner;
use crate::suite::source::{Aside, Likelihood};
use crate::suite::{Skip, prose};
use crate::text::{InputError, MIB, Node};

/// How much the words of a file show that it is a trigger suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// Such as `{text, label}`, which any data set might have.
    Slight,
    /// Prompts without labels.
    Unlabelled,
    /// Such as `positive` and `negative` lists.
    Fair,
    /// Such as `should_trigger`.
    Sure,
}

impl Reader<'_> {
    pub(super) fn is_suite(&self) -> bool {
        // An application's own tests have queries that are `positive` or `expected: true` too.
        let has_owner = self.names_a_skill
            || (!self.source.is_foreign
                && (self.owner.skill().is_some() || !self.reading.cases.is_empty()));
        let needed = match self.source.likelihood {
            Likelihood::Given | Likelihood::TriggerSuite => Evidence::None,
            Likelihood::Suite => Evidence::Unlabelled,
            Likelihood::AmongTests if has_owner => Evidence::Fair,
            Likelihood::Elsewhere if self.names_a_skill => Evidence::Fair,
            Likelihood::AmongTests | Likelihood::Elsewhere => Evidence::Sure,
        };
        self.evidence >= needed
    }

    fn gave_nothing(&self) -> bool {
        self.labelled == 0 && self.reading.skips.is_empty() && self.reading.errors.is_empty()
    }

    /// Whether it is an error for the file to hold no case.
    fn is_due(&self) -> bool {
        self.source.likelihood == Likelihood::Given || self.source.is_skill_lab()
    }

    /// Says why a file that is named and placed like a suite gave no case.
    pub(super) fn account_for(&mut self, roots: &[Node]) {
        let source = self.source;
        let is_told = self.holds_results || self.is_due() || self.reading.routing_fault.is_some();
        if !self.gave_nothing() || is_told || source.likelihood == Likelihood::Elsewhere {
            return;
        }
        let is_prose = self.syntax.is_prose();
        let has_no_header = self.syntax == Syntax::Table && roots.is_empty();
        let is_named_so = (has_no_header && source.is_named_for_prompts())
            || (source.likelihood == Likelihood::TriggerSuite
                && (is_prose || source.declared.is_some()));
        let looks_like_suite = (is_named_so || (is_prose && prose::has_labels(self.text)))
            && source.stem != "readme"
            && !self.text.trim().is_empty();
        let mut roots = roots.iter().filter(|_| source.likelihood >= Likelihood::Suite);
        let unknown = roots.find_map(|root| self.list_with_unknown_keys(root));
        if let Some((skip, count)) =
            unknown.or(looks_like_suite.then_some((Skip::UnreadForm("in an unknown layout"), 0)))
        {
            self.saw(Evidence::Fair);
            self.reading.skips.insert((self.owner.skill(), skip), count);
        }
    }

    /// Keeps the count of what looks like a suite, and none of its cases or errors.
    fn set_aside(&self, aside: Aside) -> Option<Reading> {
        let mut reading = Reading::aside(self.source, aside)?;
        let doubt = match aside {
            Aside::TestData if self.evidence == Evidence::Sure => {
                Some("it is among test data or saved copies")
            }
            Aside::Foreign if self.source.says_trigger_test() => {
                Some("it seems to be another project's")
            }
            _ => None,
        };
        if let Some(doubt) = doubt.filter(|_| self.labelled > 0) {
            reading.aside = None;
            reading.skips.insert((self.owner.skill(), Skip::Suspect(doubt)), self.labelled);
        }
        Some(reading)
    }

    pub(super) fn finish(mut self) -> Option<Reading> {
        if let Some(aside) = self.source.aside {
            return (self.evidence >= Evidence::Unlabelled).then(|| self.set_aside(aside))?;
        }
        if self.holds_results && self.gave_nothing() && !self.is_due() {
            return Reading::aside(self.source, Aside::Results);
        }
        if self.source.is_foreign && self.evidence == Evidence::Fair && !self.is_suite() {
            return self.set_aside(Aside::Foreign);
        }
        if !self.is_suite()
            || (self.owner == Owner::Outsider
                && self.reading.cases.is_empty()
                && !self.reading.is_given)
        {
            return None;
        }
        let (path, skill, gave_nothing) =
            (&self.source.path, self.owner.skill(), self.gave_nothing());
        let mut reading = std::mem::take(&mut self.reading);
        reading.skill = skill;
        let mut refuse = |message: String, help| {
            reading.errors.push((skill, InputError::new(path, message, help)))
        };
        if self.error_count > MAX_ERRORS {
            refuse(
                format!("has {} more errors", self.error_count - MAX_ERRORS),
                "fix those above first",
            );
        }
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES as u64 / MIB;
            refuse(
                format!("its cases expand past the limit of {limit} MiB"),
                "split it, or share fewer files and skills among its cases",
            );
            reading.cases = Vec::new();
        }
        if gave_nothing {
            let error =
                self.why_nothing().or(reading.routing_fault.clone().map(|(_, error)| error));
            reading.errors.extend(error.map(|error| (skill, error)));
        }
        Some(reading)
    }

    /// The error for a file that has to be a suite, and held no case.
    fn why_nothing(&self) -> Option<InputError> {
        let message =
            if self.holds_results { "holds saved results, not cases" } else { "holds no cases" };
        let help = "a suite is `test_cases: [{prompt: …, expected: trigger}]`, a list of \
                    `{query, should_trigger}`, or the lists `should_trigger` and `should_not_trigger`";
        self.is_due().then(|| InputError::new(&self.source.path, message, help))
    }
}
