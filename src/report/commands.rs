//! Which formats each command's report has. Those of the parts of `test` are in `parts/`.

use std::io::{self, Write};

use super::parts::PartReport;
use super::{Json, Parts, Report, console, listing, markdown, problem, routes};
use crate::agent::Listing;
use crate::author::AddReport;
use crate::author::generate::Generated;
use crate::author::optimize::OptimizeReport;
use crate::project::{Saved, TestReport};
use crate::routes::{BatchReport, PromptReport};
use crate::sandbox::Checkup;
use crate::suite::CaseList;
use crate::text::{count, one_line};
use crate::trigger::WhichReport;
use crate::usage::UsageReport;

impl Report for TestReport {
    fn console(&self, verbose: bool) -> String {
        console::test::render(self, verbose)
    }

    fn summary(&self) -> String {
        console::test::summary(self, &problem::groups(&Parts::of(self)))
    }

    fn parts(&self) -> Option<Parts<'_>> {
        Some(Parts::of(self))
    }
}

/// Saved reports that all came from one part's own command, and so keep its console and JSON forms.
pub struct OnePart<'a>(pub &'a dyn PartReport);

impl<'a> OnePart<'a> {
    pub fn of(saved: &'a Saved) -> Option<Self> {
        let mut each = Parts::of(&saved.report).each.into_iter();
        each.find(|report| Some(report.part()) == saved.only).map(Self)
    }
}

impl Json for OnePart<'_> {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_json(out)
    }
}

impl Report for OnePart<'_> {
    fn console(&self, verbose: bool) -> String {
        self.0.console(verbose)
    }

    fn summary(&self) -> String {
        self.0.summary()
    }

    fn parts(&self) -> Option<Parts<'_>> {
        self.0.parts()
    }
}

impl Report for Listing {
    fn console(&self, verbose: bool) -> String {
        console::listing(self, verbose)
    }

    fn summary(&self) -> String {
        listing::tally(self)
    }

    fn markdown(&self, verbose: bool) -> Option<String> {
        Some(markdown::listing(self, verbose))
    }
}

impl Report for Option<PromptReport> {
    fn console(&self, _: bool) -> String {
        console::routes::prompt(self.as_ref())
    }

    fn summary(&self) -> String {
        let outcome = self.as_ref().map(|report| one_line(&routes::outcome(report).join(". ")));
        outcome.unwrap_or_else(|| routes::NO_MATCH.into())
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::routes::prompt(self.as_ref()))
    }
}

impl Report for BatchReport {
    fn console(&self, _: bool) -> String {
        markdown::routes::rows(&self.rows)
    }

    fn summary(&self) -> String {
        let passed = self.rows.iter().filter(|row| row.verdict.passes()).count();
        format!(
            "{}: {passed} passed, {} failed",
            count(self.rows.len(), "skill"),
            self.rows.len() - passed
        )
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::routes::rows(&self.rows))
    }
}

impl Report for UsageReport {
    fn console(&self, verbose: bool) -> String {
        console::usage::render(self, verbose)
    }

    fn summary(&self) -> String {
        let (prompts, sessions) = (count(self.prompts, "prompt"), count(self.sessions, "session"));
        format!("Read {prompts} in {sessions}: {}", count(self.findings.len(), "finding"))
    }
}

impl Report for WhichReport {
    fn console(&self, verbose: bool) -> String {
        console::which(self, verbose)
    }

    fn summary(&self) -> String {
        console::which_summary(self)
    }
}

impl Report for CaseList {
    fn console(&self, verbose: bool) -> String {
        console::skipped::list(self, verbose)
    }

    fn summary(&self) -> String {
        console::skipped::totals(self)
    }
}

impl Report for Checkup {
    fn console(&self, _: bool) -> String {
        console::doctor(self)
    }

    fn summary(&self) -> String {
        console::readiness(self)
    }
}

impl Report for AddReport {
    fn console(&self, _: bool) -> String {
        console::add(self)
    }

    fn summary(&self) -> String {
        format!("Added {} for {}", count(self.added.len(), "case"), one_line(&self.skill))
    }
}

impl Report for Generated {
    fn console(&self, _: bool) -> String {
        match self {
            Self::One(report) => console::generate(report),
            Self::Several { skills, writer, .. } => {
                console::generate_several(skills, writer.as_ref())
            }
        }
    }

    fn summary(&self) -> String {
        let reports = match self {
            Self::One(report) => std::slice::from_ref(&**report),
            Self::Several { skills, .. } => skills,
        };
        let cases = reports.iter().map(|report| report.cases.len()).sum();
        let missing = match reports.iter().map(|report| report.missing).sum::<usize>() {
            0 => String::new(),
            missing => format!(", which is {missing} fewer than asked for"),
        };
        format!("Wrote {} for {}{missing}", count(cases, "case"), count(reports.len(), "skill"))
    }
}

impl Report for OptimizeReport {
    fn console(&self, _: bool) -> String {
        console::optimize::render(self)
    }

    fn summary(&self) -> String {
        console::optimize::summary(self)
    }
}
