//! The report of `check`, alone or as a part of `test`.

use quick_junit::TestSuite;

use super::{Outline, PartReport, Parts, counts};
use crate::check::CheckReport;
use crate::project::Part;
use crate::report::problem::{self, Problem};
use crate::report::{Report, check, console, junit, markdown};

impl Report for CheckReport {
    fn console(&self, verbose: bool) -> String {
        console::check(self, verbose)
    }

    fn summary(&self) -> String {
        console::check_summary(&self.summary)
    }

    fn markdown(&self, verbose: bool) -> Option<String> {
        Some(markdown::check(self, verbose))
    }

    fn parts(&self) -> Option<Parts<'_>> {
        Some(Parts { each: vec![self], check: Some(self), ..Parts::default() })
    }
}

impl PartReport for CheckReport {
    fn part(&self) -> Part {
        Part::Check
    }

    fn outlines(&self) -> Vec<Outline> {
        let summary = &self.summary;
        let counts = counts(summary.passed, summary.failed, summary.warned, 0);

        vec![Outline {
            part: self.part(),
            about: check::findings(summary).unwrap_or_else(|| "no findings".into()),
            totals: check::loading(self),
            noun: "skill",
            doubt: "warn",
            counts,
            predicted: false,
        }]
    }

    fn problems(&self) -> Vec<Problem<'_>> {
        problem::check::all(self)
    }

    fn junit(&self) -> Vec<TestSuite> {
        vec![junit::check(self)]
    }
}
