//! `optimize`: a search for a better description, and a fair test of what it finds.

mod decision;
mod description;
mod evaluator;
mod harm;
mod proof;
mod propose;
mod report;
mod runtimes;
mod screen;
mod search;
mod siblings;
#[cfg(test)]
mod simulation;
mod split;
mod task;

pub use evaluator::CONFIRMING_TRIALS;
pub use proof::require_description;
pub use report::{
    Candidate, CaseScore, CaseShift, Figures, Judgement, Loss, OptimizeReport, SearchEnd, Status,
};
pub use runtimes::{Live, Offline};
pub use split::Sides;
pub use task::{Goal, Options, Plan, Shortfall, Task};

use super::Writer;
use crate::error::{Error, Result};
use crate::files::{replace_unchanged, unified_diff};
use crate::skill::Skill;
use crate::text::{SCHEMA_VERSION, show_path};
use evaluator::{Bench, Evaluator};
use search::Search;

/// How many of a round's candidates get live trials.
const MEASURED_A_ROUND: usize = 2;

/// Tries the author's own candidates, then the writer's. It changes no file: see [`apply`].
pub fn optimize(
    task: &Task,
    judge: &mut dyn Evaluator,
    mut writer: Option<&mut Writer>,
) -> Result<OptimizeReport> {
    let mut report = blank_report(task, judge);
    if task.is_short_enough() {
        let reason =
            format!("the description is already within {} characters", task.options.goal.limit());
        return Ok(OptimizeReport { outcome: SearchEnd::AlreadyShort, reason, ..report });
    }
    let mut search = Search::new(task, Bench::new(judge));
    let ending = search
        .run(&task.options.candidates, writer.as_deref_mut())
        .and_then(|()| conclude(&mut search, &mut report));
    (report.outcome, report.reason) = match ending {
        Ok(ending) => ending,
        // What was learnt before the run stopped is still worth showing.
        Err(Error::Unmeasured { message, help }) => {
            report.help = Some(help);
            (SearchEnd::CutShort, message)
        }
        Err(error) => return Err(error),
    };
    report.baseline = search.baseline;
    report.candidates = search.candidates;
    report.usage = judge.usage();
    report.writer = writer.map(|writer| writer.usage.clone());
    Ok(report)
}

fn conclude(search: &mut Search, report: &mut OptimizeReport) -> Result<(SearchEnd, String)> {
    if search.nothing_fires() {
        report.help = Some(
            "check that the model can call tools, and that `skillcue listing` shows the skill"
                .into(),
        );
        return Ok((
            SearchEnd::NothingFires,
            "no skill loaded in any trial, with any description".into(),
        ));
    }
    let Some(winner) = search.leader.take() else {
        return Ok((SearchEnd::NoBetter, why_no_winner(search).into()));
    };
    let verdict = decision::decide(search, &winner)?;
    report.judgement = Some(verdict.judgement);
    if !verdict.accepted {
        return Ok((SearchEnd::NoBetter, verdict.reason));
    }
    let (old, new) = (search.original.skill(), winner.variant.skill());
    report.diff = Some(unified_diff(&old.file, &old.text, &new.text));
    Ok((SearchEnd::Accepted, verdict.reason))
}

fn why_no_winner(search: &Search) -> &'static str {
    let is_refused = |candidate: &Candidate| candidate.status == Status::Refused;
    if !search.candidates.is_empty() && search.candidates.iter().all(is_refused) {
        "every candidate was refused"
    } else if search.task.shortfall().is_some_and(|shortfall| shortfall.is_hopeless) {
        "the suite is too small for any candidate to be accepted"
    } else if search.is_unbeatable() {
        "the description already gets every training case right"
    } else if search.candidates.iter().any(|candidate| !candidate.losses.is_empty()) {
        "no candidate did better without harming another skill"
    } else {
        "no candidate did better on the training cases"
    }
}

fn blank_report(task: &Task, judge: &dyn Evaluator) -> OptimizeReport {
    let skill = task.subject.skill;
    OptimizeReport {
        schema_version: SCHEMA_VERSION.into(),
        kind: "optimize".into(),
        skill: skill.id.clone(),
        file: show_path(&skill.file),
        description: skill.description.clone(),
        runtime: judge.runtime(),
        predicted: judge.usage().is_none(),
        outcome: SearchEnd::NoBetter,
        reason: String::new(),
        help: None,
        shorten: (task.options.goal != Goal::Improve).then(|| task.options.goal.limit()),
        seed: task.options.seed,
        training: Sides::of(&task.split.training),
        held_out: Sides::of(&task.split.held_out),
        baseline: None,
        candidates: Vec::new(),
        judgement: None,
        diff: None,
        written: false,
        usage: None,
        writer: None,
    }
}

/// Writes the accepted description, if there is one, unless the file has changed since it was read.
pub fn apply(skill: &Skill, report: &mut OptimizeReport) -> Result<()> {
    let accepted = report.judgement.as_ref().filter(|_| report.outcome == SearchEnd::Accepted);
    if let Some(Judgement { description, .. }) = accepted {
        let edited = description::with_description(skill, description)?;
        let [before, after] = [&skill.text, &edited.text].map(|text| skill.encoding.encode(text));
        replace_unchanged(&skill.file, &before, &after)?;
        report.written = true;
    }
    Ok(())
}
