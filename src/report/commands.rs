//! Which formats each command's report has. Those of the parts of `test` are in `parts/`.

use std::io::{self, Write};

use super::parts::PartReport;
use super::{Json, Parts, Report, console, markdown};
use crate::agent::Listing;
use crate::author::AddReport;
use crate::author::generate::Generated;
use crate::author::optimize::OptimizeReport;
use crate::project::{Saved, TestReport};
use crate::routes::{BatchReport, PromptReport};
use crate::sandbox::Checkup;
use crate::suite::CaseList;
use crate::trigger::WhichReport;
use crate::usage::UsageReport;

impl Report for TestReport {
    fn console(&self, verbose: bool) -> String {
        console::test::render(self, verbose)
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

    fn parts(&self) -> Option<Parts<'_>> {
        self.0.parts()
    }
}

impl Report for Listing {
    fn console(&self, verbose: bool) -> String {
        console::listing(self, verbose)
    }

    fn markdown(&self, verbose: bool) -> Option<String> {
        Some(markdown::listing(self, verbose))
    }
}

impl Report for Option<PromptReport> {
    fn console(&self, _: bool) -> String {
        console::routes::prompt(self.as_ref())
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::routes::prompt(self.as_ref()))
    }
}

impl Report for BatchReport {
    fn console(&self, _: bool) -> String {
        markdown::routes::rows(&self.rows)
    }

    fn markdown(&self, _: bool) -> Option<String> {
        Some(markdown::routes::rows(&self.rows))
    }
}

impl Report for UsageReport {
    fn console(&self, verbose: bool) -> String {
        console::usage::render(self, verbose)
    }
}

impl Report for WhichReport {
    fn console(&self, verbose: bool) -> String {
        console::which(self, verbose)
    }
}

impl Report for CaseList {
    fn console(&self, verbose: bool) -> String {
        console::skipped::list(self, verbose)
    }
}

impl Report for Checkup {
    fn console(&self, _: bool) -> String {
        console::doctor(self)
    }
}

impl Report for AddReport {
    fn console(&self, _: bool) -> String {
        console::add(self)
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
}

impl Report for OptimizeReport {
    fn console(&self, _: bool) -> String {
        console::optimize::render(self)
    }
}
