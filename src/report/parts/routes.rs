//! The report of `routes`, alone or as a part of `test`.

use quick_junit::TestSuite;

use super::{Outline, PartReport, Parts, counts, totals};
use crate::project::Part;
use crate::report::problem::{self, Problem};
use crate::report::{Report, console, junit, markdown};
use crate::routes::Report as RoutesReport;
use crate::text::{InputError, count};

impl Report for RoutesReport {
    fn console(&self, _: bool) -> String {
        console::routes::render(self, true)
    }

    fn summary(&self) -> String {
        console::routes::summary(self)
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::routes::render(self))
    }

    fn parts(&self) -> Option<Parts<'_>> {
        Some(Parts { each: vec![self], ..Parts::default() })
    }
}

impl PartReport for RoutesReport {
    fn part(&self) -> Part {
        Part::Routes
    }

    fn outlines(&self) -> Vec<Outline> {
        let summary = self.summary;
        let counts =
            counts(summary.pass, summary.total.saturating_sub(summary.passed), summary.weak, 0);
        vec![Outline {
            part: self.part(),
            about: format!("{} in {}", count(self.routes, "route"), self.table),
            totals: totals(counts, "prompt", "weak"),
            noun: "prompt",
            doubt: "weak",
            counts,
            only_old: 0,
            predicted: false,
        }]
    }

    fn problems(&self) -> Vec<Problem<'_>> {
        problem::routes::all(self)
    }

    fn junit(&self) -> Vec<TestSuite> {
        vec![junit::routes(self)]
    }

    fn errors(&self) -> &[InputError] {
        &self.errors
    }
}
