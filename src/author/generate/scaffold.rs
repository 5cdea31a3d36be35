//! A starter suite that needs no model.

use super::NewCase;
use super::mix::Mix;
use super::quoted;
use super::vet::Vetter;
use super::yaml::Comments;
use crate::author::Subject;
use crate::predict::Predictor;
use crate::suite::{Case, PromptType, calls};
use crate::text::Order;

/// Only the suites and descriptions of this many nearest rivals are borrowed from.
const LENDERS: usize = 12;
/// What follows the call. Each makes sense whatever the skill does.
const TASKS: [&str; 3] = [
    "get started on the files in this folder",
    "before you change anything, walk me through how you would go about it",
    "I have never used this: what do you need from me?",
];

pub fn cases(
    subject: Subject,
    predictor: &Predictor,
    known: &[Case],
    mix: Mix,
    mut vetter: Vetter,
) -> Vec<NewCase> {
    let explicit = TASKS.iter().map(|task| NewCase::new(PromptType::Explicit, *task));
    let mut cases = fill(explicit.collect(), mix.get(PromptType::Explicit), &mut vetter);
    for (phrase, should_trigger) in quoted::phrases(subject.skill) {
        let kind = if should_trigger { PromptType::Implicit } else { PromptType::Negative };
        if !calls(&phrase, subject.skill) {
            cases.extend(vetter.admit_as_it_is(NewCase::new(kind, phrase)));
        }
    }
    let borrowed = near_misses(subject, predictor, known).into_iter().map(|(rival, prompt)| {
        NewCase { route_to: Some(rival.clone()), ..NewCase::new(PromptType::Negative, prompt) }
    });
    cases.extend(fill(borrowed.collect(), mix.get(PromptType::Negative), &mut vetter));
    cases
}

/// The first candidates that are fit for the suite. One that the suite already has takes up its
/// place too, so a second scaffold adds nothing.
fn fill(candidates: Vec<NewCase>, places: usize, vetter: &mut Vetter) -> Vec<NewCase> {
    let present: Vec<_> = vetter.prompts().map(str::to_owned).collect();
    let placed = candidates.iter().filter_map(|case| match vetter.admit(case) {
        Ok(admitted) => Some(Some(admitted)),
        Err(_) => present.iter().any(|prompt| prompt.ends_with(case.prompt.trim())).then_some(None),
    });
    placed.take(places).flatten().collect()
}

/// The rivals' own prompts, each with its rival, those most likely to draw in the subject first.
fn near_misses<'a>(
    subject: Subject<'a>,
    predictor: &Predictor,
    known: &[Case],
) -> Vec<(&'a String, String)> {
    let can_be_borrowed = |case: &&Case| {
        let stands_alone = case.fixture.is_empty() && case.fired_when.is_none();
        stands_alone && case.should_trigger && case.prompt_type != PromptType::Explicit
    };
    let mut drawn = Vec::new();
    for rival in subject.rivals(predictor, LENDERS) {
        let cases = known.iter().filter(|case| case.skill == rival.id).filter(can_be_borrowed);
        let mut prompts: Vec<_> = cases.map(|case| case.prompt.clone()).collect();
        if prompts.is_empty() {
            prompts.extend(quoted::phrases(rival).into_iter().filter(|it| it.1).map(|it| it.0));
        }
        let pull = |prompt: String| (predictor.predict(&prompt, subject.index).probability, prompt);
        let mut pulls: Vec<_> = prompts.into_iter().map(pull).collect();
        pulls.order_by(|a, b| b.0.total_cmp(&a.0));
        // Each further prompt from one rival counts for half, so that the next rival gets a turn.
        let weighed = pulls
            .into_iter()
            .zip(0..)
            .map(|((pull, prompt), place)| (pull * 0.5_f64.powi(place), &rival.id, prompt));
        drawn.extend(weighed);
    }
    drawn.order_by(|a, b| b.0.total_cmp(&a.0));
    drawn.into_iter().map(|(_, rival, prompt)| (rival, prompt)).collect()
}

pub fn comments(appended: bool) -> Comments {
    if appended {
        return Comments {
            above: "From `skillcue generate --scaffold`.".into(),
            below: String::new(),
        };
    }
    let above = "A starter from `skillcue generate --scaffold`. Run it with `skillcue trigger`.\n\
        Explicit cases call the skill by name, so they show only that it is installed.\n\
        Any implicit ones are phrases that the description quotes, so they are easy.\n\
        Negative cases with `route_to` are borrowed from that skill's suite or description.";
    let below = r#"The description is tested by prompts that do not name the skill. Add ten of these:

- id: implicit-N
  type: implicit
  prompt: "The need, in a user's own words."
  expected: trigger

- id: contextual-N
  type: contextual
  prompt: "An untidy, realistic message in which the need comes up."
  expected: trigger

And ten near misses, which share words with the skill but need something else:

- id: negative-N
  type: negative
  prompt: "A request that the skill should leave alone."
  expected: no_trigger"#;
    Comments { above: above.into(), below: below.into() }
}
