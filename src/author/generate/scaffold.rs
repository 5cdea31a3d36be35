//! A starter suite that needs no model.

use std::collections::HashMap;

use super::NewCase;
use super::mix::Mix;
use super::vet::Vetter;
use super::yaml::Comments;
use crate::author::Subject;
use crate::predict::Predictor;
use crate::suite::{Case, PromptType};

/// What follows `$name`. Each makes sense whatever the skill does.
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
    let borrowed = near_misses(subject, predictor, known).into_iter().map(|case| NewCase {
        route_to: Some(case.skill.clone()),
        ..NewCase::new(PromptType::Negative, &case.prompt)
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

/// The rivals' own prompts, those most likely to draw in the subject first.
fn near_misses<'a>(subject: Subject, predictor: &Predictor, known: &'a [Case]) -> Vec<&'a Case> {
    let stands_alone = |case: &&Case| case.fixture.is_empty() && case.fired_when.is_none();
    let mut drawn: Vec<_> = known
        .iter()
        .filter(|case| case.skill != subject.skill.id && case.should_trigger)
        .filter(|case| case.prompt_type != PromptType::Explicit)
        .filter(stands_alone)
        .map(|case| (predictor.predict(&case.prompt, subject.index).probability, case))
        .collect();
    drawn.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Each further prompt from one rival counts for half, so that the next rival gets a turn.
    let mut weights = HashMap::new();
    for (pull, case) in &mut drawn {
        let weight = weights.entry(&case.skill).or_insert(2.0);
        *weight /= 2.0;
        *pull *= *weight;
    }
    drawn.sort_by(|a, b| b.0.total_cmp(&a.0));
    drawn.into_iter().map(|(_, case)| case).collect()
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
        Negative cases with `route_to` are borrowed from that rival's suite.";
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
