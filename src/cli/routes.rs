//! `skillcue routes`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::exit::Exit;
use super::output::{ALL_FORMATS, OutputArgs};
use super::terminal;
use crate::error::{Error, Result};
use crate::files::{name_input, write_atomic};
use crate::report::{Format, console, markdown};
use crate::routes::{
    Batch, Framework, Options, Report, RouteVerdict, Row, Scope, Scoring, Table, route_prompt,
};
use crate::settings::{RoutesSettings, Scorer, Settings};
use crate::skill::{Roster, Selection};
use crate::suite::{self, Suites};

#[derive(Args)]
pub struct RoutesArgs {
    /// Test this skill or agent alone, with all its suite cases and no cache
    #[arg(groups = ["mode", "rows"])]
    name: Option<String>,
    /// Test all skills and agents with 5 prompts each, and propose fixes [default: routed skills, 2 each]
    #[arg(long, group = "mode")]
    full: bool,
    /// Give one cached row for each skill under the folders that match, such as 'skills/*'
    #[arg(long, value_name = "GLOB", groups = ["mode", "rows"])]
    batch: Option<String>,
    /// Score this one prompt, and show each keyword's share
    #[arg(long, value_name = "TEXT", group = "mode", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// The folder that holds `skills`, `agents` and the table
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// The route table [default: intent-routes.json under the root]
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// The formula that scores a prompt [default: mtest]
    #[arg(long)]
    scorer: Option<Scorer>,
    /// The least score at which a route takes a prompt [default: 6, or 3 for hook]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| RoutesSettings::valid_threshold(text.parse().ok()))]
    threshold: Option<f64>,
    /// Give each skill up to this many prompts
    #[arg(long, value_name = "N", conflicts_with = "prompt")]
    prompts: Option<NonZeroUsize>,
    /// Show the proposed change to the table, and ask before making it; without NAME, implies --full
    #[arg(long, conflicts_with_all = ["batch", "prompt"])]
    fix: bool,
    /// Make the change without asking
    #[arg(short, long)]
    yes: bool,
    /// Fail on warnings too: WEAK prompts and problems in the table
    #[arg(long)]
    strict: bool,
    /// With --batch or NAME, also write the table of rows to this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["full", "prompt"], requires = "rows")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
}

impl RoutesArgs {
    pub fn run(self) -> Result<Exit> {
        let batch = self.batch.as_deref().map(|glob| Batch::new(&self.root, glob)).transpose()?;
        self.table.iter().chain([&self.root]).for_each(|path| name_input(path));
        let table = Table::read(&Table::locate(&self.root, self.table.as_deref())?)?;
        let settings = Settings::find(&self.root)?;
        let scoring = Scoring::new(&settings, self.scorer, self.threshold);
        if let Some(prompt) = &self.prompt {
            return self.score(&table, prompt, scoring);
        }
        let prompts = self.prompts.map(NonZeroUsize::get);
        let options = Options { scoring, prompts, protected: settings.protected()? };
        let paths = vec![self.root.clone()];
        let roster =
            Roster::discover(&Selection { paths, isolated: true, ..Selection::default() })?;
        let suites = suite::load(&roster, &[]);
        suites.notices.iter().for_each(terminal::note);
        match batch {
            Some(batch) => self.batch(&batch, table, &roster, &suites, options),
            None => self.test(Framework::read(&self.root, table, &roster, &suites, options)?),
        }
    }

    fn score(&self, table: &Table, prompt: &str, scoring: Scoring) -> Result<Exit> {
        let (report, warnings) = route_prompt(table, prompt, scoring)?;
        self.output.emit(&report, false)?;
        warnings.iter().for_each(terminal::warning);
        Ok(Exit::Failed.when(self.strict && !warnings.is_empty()))
    }

    fn batch(
        &self,
        batch: &Batch,
        table: Table,
        roster: &Roster,
        suites: &Suites,
        options: Options,
    ) -> Result<Exit> {
        let report = batch.run(table, roster, suites, options)?;
        self.output.emit(&report, false)?;
        self.write_rows(&report.rows)?;
        report.notices.iter().for_each(terminal::warning);
        console::routes::unreachable_with_a_route(&report.rows).iter().for_each(terminal::note);
        let worst = report.rows.iter().map(|row| row.verdict).max().unwrap_or(RouteVerdict::Pass);
        report.errors.iter().for_each(terminal::error);
        let has_failed = !worst.passes() || (self.strict && worst == RouteVerdict::Weak);
        Ok(Exit::of(has_failed, false, !report.errors.is_empty()))
    }

    fn test(&self, mut framework: Framework) -> Result<Exit> {
        let plan = framework.plan(&match &self.name {
            Some(name) => Scope::Named(name.clone()),
            None if self.full || self.fix => Scope::Full,
            None => Scope::Quick,
        })?;
        let mut report = framework.test(&plan);
        let mut asked = false;
        if self.fix {
            let is_whole = report.errors.is_empty();
            report =
                framework.repair(&plan, report, |diff| self.agree(diff, is_whole, &mut asked))?;
        }
        let exit = Exit::of_routes(&report, self.strict);
        self.emit(&report, asked, exit.max(Exit::BadInput.when(report.results.is_empty())))?;
        report.errors.iter().for_each(terminal::error);
        if report.results.is_empty() {
            let help = "`skillcue routes --full` tests agents and unrouted skills too";
            return Err(Error::usage("no skill has a route, so nothing was tested", help));
        }
        Ok(exit)
    }

    fn agree(&self, diff: &str, is_whole: bool, asked: &mut bool) -> bool {
        if !is_whole {
            terminal::note("nothing was changed: a fix is not safe while a file cannot be read");
            return false;
        }
        if self.yes {
            return true;
        }
        if !terminal::can_ask() {
            terminal::note("nothing was changed, as there is no terminal to ask on; pass --yes");
            return false;
        }
        *asked = true;
        terminal::aside(&console::diff(diff));
        terminal::confirm("Make this change?") == Some(true)
    }

    fn emit(&self, report: &Report, diff_was_shown: bool, exit: Exit) -> Result<()> {
        if diff_was_shown && self.output.format() == Format::Console {
            self.output.emit_text(console::routes::render(report, false))?;
            self.output.tell_outcome(report);
        } else {
            self.output.conclude(report, false, exit)?;
        }
        self.write_rows(&report.rows)
    }

    fn write_rows(&self, rows: &[Row]) -> Result<()> {
        let Some(file) = &self.out else { return Ok(()) };
        write_atomic(file, markdown::routes::rows(rows).as_bytes())
    }
}
