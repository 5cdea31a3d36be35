//! `check` on a project, with the findings that are not new set aside.

use std::path::Path;

use serde_json::Value;

use super::Project;
use super::failures::Failures;
use super::saved::typed;
use crate::check::{self, Baseline, CheckOptions, CheckReport, Finding};
use crate::error::Result;
use crate::files::is_path_and_no_ref;
use crate::text::{InputError, require_version, show_path};

/// What findings are compared with.
#[derive(Clone, Debug)]
pub enum Past {
    Report(Baseline, Failures),
    Ref(String),
}

impl Past {
    /// `None` for what is meant as a file: one that exists and is no ref, or is named like a report.
    pub fn git_ref(given: &Path) -> Option<Self> {
        let is_file = (!given.is_dir() && is_path_and_no_ref(given))
            || given.extension().is_some_and(|end| end == "json");
        (!is_file).then(|| Self::Ref(given.to_string_lossy().into_owned()))
    }

    /// From what `check` or `test` saved in `file`.
    pub fn report(file: &Path, mut json: Value) -> Result<Self, InputError> {
        let mut failures = Failures::default();
        if json["kind"] == "test" {
            require_version(file, &json)?;
            let routes: Option<_> = typed(file, json["routes"].take())?;
            let flow: Option<_> = typed(file, json["flow"].take())?;
            failures = Failures::of(routes.as_ref(), flow.as_ref());
            failures.add(typed::<Option<_>>(file, json["set_aside"].take())?.unwrap_or_default());
            json = json["check"].take();
        }
        if json["kind"] != "check" {
            let help = "give a report that `check` or `test` wrote with `--format json`";
            return Err(InputError::new(file, "holds no findings to compare with", help));
        }
        require_version(file, &json)?;
        Ok(Self::Report(Baseline::of(show_path(file), &typed(file, json)?), failures))
    }
}

impl Project {
    /// With no `past`, `--changed` still sets aside the old findings in untouched files.
    pub fn check(&self, options: &CheckOptions, past: Option<&Past>) -> Result<CheckReport> {
        let mut report = check::run(&self.own_changes(), &self.suites, options);
        let grading = &options.grading;
        match (past, self.changes.as_ref().zip(self.diff.as_ref())) {
            (Some(Past::Report(baseline, _)), _) => baseline.apply(&mut report, grading, |_| true),
            (Some(Past::Ref(name)), _) => {
                self.findings_at(name, options, &report)?.apply(&mut report, grading, |_| true);
            }
            (None, Some((changes, diff))) => {
                let is_untouched =
                    |found: &Finding| found.is_of_roster() || !diff.has(Path::new(&*found.file));
                if report.faults().into_iter().any(is_untouched) {
                    self.findings_at(&changes.since, options, &report)?.apply(
                        &mut report,
                        grading,
                        is_untouched,
                    );
                }
            }
            (None, None) => {}
        }
        Ok(report)
    }

    /// Today's rules and settings, on the files of a git ref.
    fn findings_at(
        &self,
        name: &str,
        options: &CheckOptions,
        now: &CheckReport,
    ) -> Result<Baseline> {
        let Some(Self { mut roster, suites, .. }) = self.at(name)? else {
            return Ok(Baseline { source: name.into(), findings: Vec::new() });
        };
        let checkout = self.checkout(name)?;
        let without_tests = CheckOptions { skip_tests: true, ..options.clone() };
        let mut baseline = Baseline::of(name.into(), &check::run(&roster, &suites, &without_tests));

        // Old code runs only where that can excuse a test that fails now.
        let is_of_tests = |found: &Finding| ["tests.run", "tests.timeout"].contains(&&*found.check);
        let failing = now.skills.iter().filter(|skill| skill.findings().any(is_of_tests));
        let failing: Vec<_> =
            failing.filter_map(|skill| checkout.copy_of(Path::new(&skill.skill_dir))).collect();
        if !failing.is_empty() {
            roster.skills.iter_mut().for_each(|skill| skill.tested = failing.contains(&skill.dir));
            let tested = check::run(&roster, &suites, options);
            baseline.findings.extend(tested.findings().filter(|found| is_of_tests(found)).cloned());
        }
        // Paths are spelled as the user gave them.
        let roots: Vec<_> = self
            .roster
            .roots
            .iter()
            .filter_map(|root| {
                Some((show_path(&checkout.copy_of(root)?) + "/", show_path(&root.join("_"))))
            })
            .collect();
        let respell = |text: &str| {
            roots.iter().fold(text.to_owned(), |text, (copy, root)| {
                text.replace(copy, root.trim_end_matches('_'))
            })
        };
        for finding in &mut baseline.findings {
            finding.file = checkout.restore(&respell(&finding.file)).into();
            finding.message = respell(&finding.message).into();
            finding.evidence = finding.evidence.as_deref().map(respell);
        }
        Ok(baseline)
    }
}
