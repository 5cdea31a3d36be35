//! `generate`: a suite written by a model, or a starter that needs none.

mod call;
mod destination;
mod draft;
mod mix;
mod outcomes;
mod quoted;
mod report;
mod scaffold;
mod vet;
pub(super) mod yaml;

pub use destination::{Destination, IfExists};
pub use mix::DEFAULT_COUNT;
pub use outcomes::{DEFAULT_OUTCOMES, OutcomesDraft, OutcomesFile, draft_outcomes, outcomes_plan};
pub use report::{GateNeeds, GenerateReport, Generated, NewCase, Rejected};

use std::collections::BTreeSet;

use super::plan::Requests;
use super::{RIVALS_SHOWN, Subject, Writer};
use crate::agent::Agent;
use crate::engine::Stop;
use crate::engine::WriterError;
use crate::error::Result;
use crate::predict::Predictor;
use crate::provider::Failure;
use crate::suite::{Case, PromptType};
use crate::text::{Order, show_path, timestamp};
use mix::Mix;
use vet::Vetter;

/// The most cases that one command writes for a skill.
pub const MAX_COUNT: usize = 500;

/// What all the skills of one command share.
pub struct Generator<'a> {
    pub predictor: Predictor<'a>,
    /// Those of the whole roster: a skill's own are not repeated, and its rivals' are borrowed.
    pub cases: &'a [Case],
    pub count: usize,
    /// Explicit cases call the skill as this agent spells it.
    pub agent: Agent,
    /// What a gated run needs on each side.
    pub min_prompts: usize,
}

impl Generator<'_> {
    pub fn requests(&self, subject: Subject) -> Requests {
        draft::requests(subject.skill, &subject.rivals(&self.predictor, RIVALS_SHOWN), self.count)
    }

    fn gate_needs(&self, labels: impl Iterator<Item = bool>) -> Option<GateNeeds> {
        let (min_prompts, mut lacking) = (self.min_prompts, [self.min_prompts; 2]);
        for side in labels.map(|should_trigger| usize::from(!should_trigger)) {
            lacking[side] = lacking[side].saturating_sub(1);
        }
        (lacking != [0, 0] && min_prompts <= MAX_COUNT).then(|| GateNeeds {
            min_prompts,
            count: Mix::count_for(min_prompts, min_prompts),
            count_to_append: Mix::count_for(lacking[0], lacking[1]),
        })
    }
}

/// Writes the subject's cases, or a scaffold when there is no `writer`.
pub fn generate(
    generator: &Generator,
    subject: Subject,
    destination: &Destination,
    writer: Option<&mut Writer>,
) -> Result<GenerateReport> {
    let Generator { ref predictor, cases, count, agent, .. } = *generator;
    let own = cases.iter().filter(|case| case.skill == subject.skill.id);
    let (here, elsewhere): (Vec<_>, Vec<_>) = own.partition(|case| destination.is(&case.file));
    let kept =
        if destination.replaces() { elsewhere.clone() } else { [&elsewhere[..], &here].concat() };
    let vetter = Vetter::new(subject, agent, &kept);
    let mix = Mix::of(count);

    let mut report = GenerateReport::new(
        &subject.skill.id,
        show_path(&subject.skill.dir),
        show_path(destination.file()),
    );
    report.appended = destination.appends();
    let other_suites: BTreeSet<_> = elsewhere.iter().map(|case| show_path(&case.file)).collect();
    report.other_suites = other_suites.into_iter().collect();
    let comments = match writer {
        Some(writer) => {
            let rivals = subject.rivals(predictor, RIVALS_SHOWN);
            let before = writer.usage.clone();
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
            report.writer = Some(writer.usage.since(&before));
            model_written(&writer.usage.model)
        }
        None => {
            report.cases = scaffold::cases(subject, predictor, cases, mix, vetter);
            scaffold::comments(report.appended)
        }
    };
    report.cases.order_by_key(|case| case.prompt_type);
    number(&mut report.cases, kept.iter().map(|case| case.id.as_str()).chain(destination.ids()));
    let new = report.cases.iter().map(|case| case.prompt_type != PromptType::Negative);
    report.gate_needs =
        generator.gate_needs(kept.iter().map(|case| case.should_trigger).chain(new));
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
