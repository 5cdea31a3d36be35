//! Grades a batch of runs: first all that needs no model, and then the rest by the judge.

use rayon::prelude::*;

use super::case::Check;
use super::documents::text_of;
use super::grade::{Checker, Evidence, View, judge, steps, stopped_to_ask};
use super::outputs::{Folder, Kind, Output, kept_content};
use super::report::{Cost, Grade, MadeFile, RunOutcome, Status, WholeRun};
use super::runs::{Run, Setting};
use crate::engine::{Asking, Monitor, Stop, Writer, WriterError};
use crate::error::Result;
use crate::provider::FailureKind;
use crate::recap::TrialRecap;
use crate::skill::Skill;
use crate::text::{shorten, show_path};
use crate::transcript::End;

// How much of a run a report holds. The trace and `--workspace` have all.
const ANSWER_BYTES: usize = 16_000;
const PREVIEW_BYTES: usize = 4_000;
const MAX_PREVIEWS: usize = 12;
const MAX_LISTED: usize = 200;

/// One run to grade.
pub struct Ungraded<'a> {
    pub setting: &'a Setting<'a>,
    pub run: &'a Run,
    /// The skills under test as they are now, and the whole roster.
    pub subject: &'a [&'a Skill],
    pub skills: &'a [Skill],
}

/// An outcome for each run, and why the judge was given up on, if it was.
pub fn grade(
    runs: &[Ungraded],
    writer: Option<&mut Writer>,
    concurrency: usize,
    monitor: &dyn Monitor,
) -> Result<(Vec<RunOutcome>, Option<Stop>)> {
    let (mut outcomes, views): (Vec<_>, Vec<_>) = runs.par_iter().map(without_judge).unzip();
    let waiting: Vec<_> =
        views.iter().enumerate().filter_map(|(at, view)| Some((at, view.as_ref()?))).collect();
    let Some(writer) = writer.filter(|_| !waiting.is_empty()) else { return Ok((outcomes, None)) };
    let judged = |at: usize| {
        let assertions = runs[at].setting.case.assertions.iter().enumerate();
        assertions.filter_map(|(place, it)| {
            if let Check::Judged(statement) = &it.check {
                Some((place, statement.as_str()))
            } else {
                None
            }
        })
    };
    let askings = waiting.iter().map(|&(at, view)| {
        let statements: Vec<_> = judged(at).map(|(_, statement)| statement).collect();
        Asking {
            question: judge::question(view, &statements),
            // The judge's own noise is a part of each run's, so equal runs do not share a grade.
            about: runs[at].run.trace.file_name().map(|name| name.to_string_lossy().into()),
            read: Box::new(move |reply| judge::read(reply, view, &statements)),
        }
    });
    let (answers, stop) =
        writer.ask_each(judge::SYSTEM, &askings.collect::<Vec<_>>(), true, concurrency, monitor)?;
    for (&(at, _), answer) in waiting.iter().zip(answers) {
        let outcome = &mut outcomes[at];
        match answer {
            Ok(grades) => {
                judged(at).zip(grades).for_each(|((place, _), grade)| outcome.grades[place] = grade)
            }
            Err(error) => {
                outcome.awaits_judge = match &error {
                    WriterError::Failed(failure) => failure.kind == FailureKind::Interrupted,
                    other => matches!(other, WriterError::Capped(_)),
                };
                let why = match error {
                    WriterError::Capped(stop) => stop.message,
                    WriterError::Failed(failure) => failure.message,
                    WriterError::NotAsked(error) => error.to_string(),
                    WriterError::Unusable(message) | WriterError::CutOff(message) => message,
                };
                outcome.spoil(format!("the judge gave no grade: {why}"));
            }
        }
    }
    let stop = stop
        .map(|stop| Stop { message: format!("the judge was stopped: {}", stop.message), ..stop });
    Ok((outcomes, stop))
}

impl RunOutcome {
    fn spoil(&mut self, why: String) {
        (self.status, self.error, self.grades) = (Status::Error, Some(why), Vec::new());
    }
}

/// With the view that the judge is to get, if any assertion is left for it.
fn without_judge(
    Ungraded { setting, run, subject, skills }: &Ungraded,
) -> (RunOutcome, Option<View>) {
    let Setting { case, start, scripts, stage, .. } = setting;
    let kept = kept_content(&run.trace);
    let folder = Folder { inputs: &start.inputs, outputs: &run.outputs, kept };
    let task = super::arms::task(case, subject);
    let own: Vec<_> = stage.tested.iter().collect();
    let tested = if own.is_empty() { *subject } else { &own[..] };
    let evidence =
        Evidence { case, task: &task, run, launcher: &stage.launcher, folder, tested, skills };
    let mut outcome = describe(&evidence);
    let mut grade = || {
        if run.transcript.end == End::TurnLimit {
            return Err(format!(
                "the agent had not finished after {} turns; --max-turns allows more",
                setting.max_turns
            ));
        }
        if outcome.loaded && own.is_empty() {
            return Err(
                "a skill of the same name loaded, so this was not a trial without the skill".into(),
            );
        }
        if stopped_to_ask(&evidence) {
            outcome.status = Status::Asked;
            return Ok(None);
        }
        let mut checker = Checker::new(&evidence, scripts);
        for assertion in &case.assertions {
            let grade = checker.grade(&assertion.check)?;
            outcome
                .grades
                .push(grade.unwrap_or_else(|| Grade::unchecked("there is no judge".into())));
        }
        case.needs_judge().then(|| View::of(&evidence)).transpose()
    };
    let view = grade().unwrap_or_else(|why| {
        outcome.spoil(why);
        None
    });
    (outcome, view)
}

fn describe(evidence: &Evidence) -> RunOutcome {
    let Evidence { run, folder, .. } = evidence;
    let clip = |text: &str, bytes| {
        let kept = &text[..text.floor_char_boundary(bytes)];
        [kept, if kept.len() < text.len() { "…" } else { "" }].concat()
    };
    let file = |(at, output): (usize, &Output)| {
        let bytes = if let Kind::File { length, .. } = output.kind { Some(length) } else { None };
        let content = folder.content(output).ok().flatten().filter(|_| at < MAX_PREVIEWS);
        let text =
            content.and_then(|bytes| text_of(bytes).ok()).map(|text| clip(&text, PREVIEW_BYTES));
        MadeFile { path: output.path.clone(), bytes, text }
    };
    let trace = Some(show_path(&run.trace));
    let kept = folder.outputs.work().filter_map(|it| Some((it.path.clone(), it.range()?)));
    RunOutcome {
        status: Status::Scored,
        loaded: evidence.has_loaded(),
        answer: clip(run.transcript.last_message(), ANSWER_BYTES),
        commands: run.transcript.commands().take(MAX_LISTED).map(|it| shorten(it, 300)).collect(),
        files: folder.outputs.work().take(MAX_LISTED).enumerate().map(file).collect(),
        more_commands: run.transcript.commands().skip(MAX_LISTED).count(),
        more_files: folder.outputs.work().skip(MAX_LISTED).count(),
        whole: WholeRun { answer: run.transcript.last_message().into(), files: kept.collect() },
        cost: Cost {
            tokens: run.transcript.tokens.total() as f64,
            seconds: run.duration_ms as f64 / 1000.0,
            turns: run.turns as f64,
        },
        tool_calls: steps(evidence).len(),
        recap: TrialRecap {
            cached: run.is_cached,
            trace: trace.clone(),
            ..TrialRecap::of(&run.transcript)
        },
        trace,
        ..RunOutcome::default()
    }
}
