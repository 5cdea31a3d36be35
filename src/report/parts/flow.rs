//! The report of `flow`, alone or as a part of `test`.

use quick_junit::TestSuite;

use super::{Outline, PartReport, Parts, counts};
use crate::flow::cases::FlowReport;
use crate::project::Part;
use crate::report::problem::{self, Problem};
use crate::report::{Report, console, flow, junit, markdown};
use crate::text::{InputError, count};

impl Report for FlowReport {
    fn console(&self, _: bool) -> String {
        console::flow(self)
    }

    fn summary(&self) -> String {
        flow::totals(self)
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::flow(self))
    }

    fn parts(&self) -> Option<Parts<'_>> {
        Some(Parts { each: vec![self], ..Parts::default() })
    }
}

impl PartReport for FlowReport {
    fn part(&self) -> Part {
        Part::Flow
    }

    fn outlines(&self) -> Vec<Outline> {
        let summary = self.summary;
        vec![Outline {
            part: self.part(),
            about: count(self.coverage.len(), "workflow skill"),
            totals: flow::totals(self),
            noun: "case",
            doubt: "inconclusive",
            counts: counts(summary.passed, summary.failed, 0, summary.errored),
            only_old: 0,
            predicted: false,
        }]
    }

    fn problems(&self) -> Vec<Problem<'_>> {
        problem::flow::all(self)
    }

    fn junit(&self) -> Vec<TestSuite> {
        vec![junit::flow(self)]
    }

    fn errors(&self) -> &[InputError] {
        &self.errors
    }
}
