//! The reports of `eval`. The words are all in `words`, so that every format says the same.

mod console;
mod list;
mod markdown;
pub(super) mod problems;
mod recap;
pub(super) mod words;

pub use recap::recaps;

use super::problem::Problem;
use super::{Format, Report, html, junit};
use crate::author::generate::OutcomesDraft;
use crate::eval::{EvalReport, OutcomeList};
use crate::text::{count, one_line};

impl Report for EvalReport {
    fn console(&self, verbose: bool) -> String {
        console::report(self, verbose)
    }

    fn summary(&self) -> String {
        let each = self
            .skills
            .iter()
            .map(|skill| format!("{}: {}", words::subject(skill), words::verdict(skill.verdict)));
        one_line(&each.collect::<Vec<_>>().join("; "))
    }

    fn markdown(&self, verbose: bool) -> Option<String> {
        Some(markdown::report(self, verbose))
    }

    fn own_form(&self, format: Format) -> Option<String> {
        match format {
            Format::Html => Some(html::outcomes(self)),
            Format::Changes => Some(super::markdown::outcome_changes(self)),
            Format::Junit => Some(junit::outcomes(self)),
            _ => None,
        }
    }

    fn own_problems(&self) -> Option<Vec<Problem<'_>>> {
        Some(problems::all(self))
    }
}

impl Report for OutcomeList {
    fn console(&self, verbose: bool) -> String {
        list::list(self, verbose)
    }

    fn summary(&self) -> String {
        list::totals(self)
    }
}

impl Report for OutcomesDraft {
    fn console(&self, _: bool) -> String {
        list::draft(self)
    }

    fn summary(&self) -> String {
        format!("Wrote {} to {}", count(self.cases.len(), "case"), one_line(&self.file))
    }
}
