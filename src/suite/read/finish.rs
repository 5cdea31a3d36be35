//! Whether a file was a suite at all, and what to say of it as a whole.

use super::{MAX_ERRORS, MAX_EXPANDED_BYTES, Reader, Reading};
use crate::suite::owner::Owner;
use crate::suite::source::Likelihood;
use crate::text::{InputError, MIB};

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
    fn is_suite(&self) -> bool {
        // An application's own tests have queries that are `positive` or `expected: true` too.
        let has_owner =
            self.names_a_skill || self.owner.skill().is_some() || !self.reading.cases.is_empty();
        let needed = match self.source.likelihood {
            Likelihood::Given | Likelihood::TriggerSuite => Evidence::None,
            Likelihood::Suite => Evidence::Unlabelled,
            Likelihood::AmongTests if has_owner => Evidence::Fair,
            Likelihood::Elsewhere if self.names_a_skill => Evidence::Fair,
            Likelihood::AmongTests | Likelihood::Elsewhere => Evidence::Sure,
        };
        self.evidence >= needed
    }

    pub(super) fn finish(mut self) -> Option<Reading> {
        if !self.is_suite()
            || (self.owner == Owner::Outsider
                && self.reading.cases.is_empty()
                && !self.reading.is_given)
        {
            return None;
        }
        let (path, skill) = (&self.source.path, self.owner.skill());
        let mut reading = std::mem::take(&mut self.reading);
        reading.skill = skill;
        let mut refuse = |message: String, help| {
            reading.errors.push((skill, InputError::new(path, message, help)))
        };
        if self.error_count > MAX_ERRORS {
            refuse(
                format!("has {} more errors", self.error_count - MAX_ERRORS),
                "mend those above first",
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
        let gave_nothing =
            self.labelled == 0 && reading.skips.is_empty() && reading.errors.is_empty();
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
        let is_due = self.source.likelihood == Likelihood::Given || self.source.is_skill_lab();
        is_due.then(|| InputError::new(&self.source.path, message, help))
    }
}
