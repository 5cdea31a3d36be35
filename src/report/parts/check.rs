//! The report of `check`, alone or as a part of `test`.

use quick_junit::TestSuite;

use super::{Outline, PartReport, Parts, counts};
use crate::check::CheckReport;
use crate::project::Part;
use crate::report::problem::{self, Problem};
use crate::report::{Report, check, console, junit, markdown};
use crate::trigger::TypeCounts;

impl Report for CheckReport {
    fn console(&self, verbose: bool) -> String {
        console::check(self, verbose)
    }

    fn summary(&self) -> String {
        console::check_summary(self)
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
        let (passed, only_old) = check::passed_and_old(self);
        let all = counts(summary.passed, summary.failed, summary.warned, 0);
        let none = if only_old > 0 { "no new findings" } else { "no findings" };

        vec![Outline {
            part: self.part(),
            about: check::findings(summary).unwrap_or_else(|| none.into()),
            totals: check::loading(self),
            noun: "skill",
            doubt: "warn",
            counts: TypeCounts { passed, ..all },
            only_old,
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
