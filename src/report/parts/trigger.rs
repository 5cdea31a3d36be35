//! The report of `trigger`, alone or as a part of `test`.

use quick_junit::TestSuite;

use super::{Outline, PartReport, Parts};
use crate::project::Part;
use crate::report::competition::{self, Fit};
use crate::report::problem::{self, Problem};
use crate::report::{Report, console, figures, junit};
use crate::text::InputError;
use crate::trigger::{TriggerReport, TypeCounts};

impl Report for TriggerReport {
    fn console(&self, verbose: bool) -> String {
        console::trigger::render(self, verbose)
    }

    fn summary(&self) -> String {
        console::trigger::summary(self)
    }

    fn parts(&self) -> Option<Parts<'_>> {
        Some(Parts { each: vec![self], trigger: Some(self), ..Parts::default() })
    }
}

impl PartReport for TriggerReport {
    fn part(&self) -> Part {
        Part::Trigger
    }

    /// One for each runtime, so that predictions are never added to measurements.
    fn outlines(&self) -> Vec<Outline> {
        let outlines = self.runtimes.iter().map(|runtime| {
            let label = self.label(runtime);
            let results = || self.results.iter().filter(|result| result.label() == label);
            let counts = TypeCounts::of(results());
            let predicted = runtime.is_offline();
            let outmatched =
                results().filter(|result| Fit::of(result) == Some(Fit::Outmatched)).count();
            Outline {
                part: self.part(),
                about: match predicted {
                    true => figures::PREDICTED.into(),
                    false => format!("measured on {}", figures::runtime(runtime)),
                },
                totals: if predicted {
                    competition::totals(results())
                } else {
                    figures::totals_of(counts)
                },
                noun: "case",
                doubt: "inconclusive",
                counts: if predicted {
                    TypeCounts {
                        total: counts.total,
                        inconclusive: outmatched,
                        ..TypeCounts::default()
                    }
                } else {
                    counts
                },
                only_old: 0,
                predicted,
            }
        });
        outlines.collect()
    }

    fn problems(&self) -> Vec<Problem<'_>> {
        problem::trigger::all(self)
    }

    fn junit(&self) -> Vec<TestSuite> {
        junit::trigger(self)
    }

    fn errors(&self) -> &[InputError] {
        &self.errors
    }
}
