//! `generate`: a suite written by a model, or a starter that needs none.

mod destination;
mod draft;
mod mix;
mod report;
mod scaffold;
mod vet;
pub(super) mod yaml;

pub use destination::{Destination, IfExists};
pub use mix::DEFAULT_COUNT;
pub use report::{GenerateReport, NewCase, Rejected};

use std::collections::BTreeSet;

use super::{RIVALS_SHOWN, Subject, Writer};
use crate::engine::Stop;
use crate::engine::WriterError;
use crate::error::Result;
use crate::predict::Predictor;
use crate::provider::Failure;
use crate::suite::{Case, PromptType};
use crate::text::{show_path, timestamp};
use mix::Mix;
use vet::Vetter;

/// Writes `count` cases for the subject, or a scaffold when there is no `writer`.
///
/// `cases` are those of the whole roster: the subject's are not repeated, and its rivals' are borrowed.
pub fn generate(
    subject: Subject,
    cases: &[Case],
    destination: &Destination,
    count: usize,
    writer: Option<&mut Writer>,
) -> Result<GenerateReport> {
    let own = cases.iter().filter(|case| case.skill == subject.skill.id);
    let (here, elsewhere): (Vec<_>, Vec<_>) = own.partition(|case| destination.is(&case.file));
    let kept =
        if destination.replaces() { elsewhere.clone() } else { [&elsewhere[..], &here].concat() };
    let vetter = Vetter::new(subject, &kept);
    let predictor = Predictor::new(subject.roster);
    let mix = Mix::of(count);

    let mut report = GenerateReport::new(&subject.skill.id, show_path(destination.file()));
    report.appended = destination.appends();
    let other_suites: BTreeSet<_> = elsewhere.iter().map(|case| show_path(&case.file)).collect();
    report.other_suites = other_suites.into_iter().collect();
    let comments = match writer {
        Some(writer) => {
            let rivals = subject.rivals(&predictor, RIVALS_SHOWN);
            match draft::draft(subject.skill, &rivals, mix, vetter, writer, &mut report) {
                // What has been paid for is kept, unless it would take the place of a whole suite.
                Err(
                    WriterError::Failed(Failure { message, .. })
                    | WriterError::Capped(Stop { message, .. }),
                ) if !report.cases.is_empty() && !destination.replaces() => {
                    report.error = Some(message);
                }
                drafted => drafted?,
            }
            report.missing = count - report.cases.len();
            report.writer = Some(writer.usage.clone());
            model_written(&writer.usage.model)
        }
        None => {
            report.cases = scaffold::cases(subject, &predictor, cases, mix, vetter);
            scaffold::comments(report.appended)
        }
    };
    report.cases.sort_by_key(|case| case.prompt_type);
    number(&mut report.cases, kept.iter().map(|case| case.id.as_str()).chain(destination.ids()));
    if !report.cases.is_empty() {
        destination.write(&subject.skill.name, &report.cases, &comments)?;
    }
    Ok(report)
}

fn model_written(model: &str) -> yaml::Comments {
    let now = timestamp();
    let date = now.split('T').next().unwrap_or_default();
    let above = format!(
        "These cases are model-written: `skillcue generate` asked {model} on {date}.\n\
         Read them before you trust them, and add prompts that real users have typed."
    );
    yaml::Comments { above, below: String::new() }
}

/// Gives each case the id `TYPE-N`, counting on from the highest that is taken.
fn number<'a>(cases: &mut [NewCase], taken: impl Iterator<Item = &'a str> + Clone) {
    let highest = |kind: PromptType| {
        let numbers =
            taken.clone().filter_map(|id| id.strip_prefix(kind.name())?.strip_prefix('-'));
        numbers.filter_map(|number| number.parse::<u32>().ok()).max().map_or(0, u64::from)
    };
    for group in cases.chunk_by_mut(|a, b| a.prompt_type == b.prompt_type) {
        let kind = group[0].prompt_type;
        for (case, number) in group.iter_mut().zip(highest(kind) + 1..) {
            case.id = format!("{}-{number}", kind.name());
        }
    }
}
