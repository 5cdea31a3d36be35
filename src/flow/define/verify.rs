//! The mistakes that can be found in a skill without running it.

use std::collections::HashSet;

use super::step::{Branch, Part};
use super::{Definition, Next, Parts};
use crate::text::did_you_mean;

/// A served skill's commands, which stand where a sub-skill's name does.
const COMMANDS: [&str; 5] = ["start", "advance", "topic", "topics", "help"];

pub fn problems(skill: &Parts) -> Vec<String> {
    let mut problems = Vec::new();
    problems.extend(name_problems("skill", [skill.name.as_str()], &[]));
    problems.extend(name_problems("step", skill.step_names(), &["self"]));
    problems.extend(name_problems("sub-skill", skill.subskill_names(), &COMMANDS));
    problems.extend(name_problems("topic", skill.topic_names(), &[]));
    problems.extend(schema_problems(skill));
    for subskill in skill.subskills.iter().filter(|subskill| subskill.skill.is_composite()) {
        let name = &subskill.skill.name;
        problems.push(format!("the sub-skill `{name}` cannot have sub-skills or topics itself"));
    }
    for step in &skill.steps {
        let found = step_problems(skill, step).into_iter();
        problems.extend(found.map(|problem| format!("step `{}` {problem}", step.name)));
    }
    problems.extend(reach_problems(skill));
    problems
}

fn name_problems<'a>(
    noun: &str,
    names: impl IntoIterator<Item = &'a str>,
    reserved: &[&str],
) -> Vec<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let mut seen = HashSet::new();
    let problem = |name: &'a str| {
        let flaw = if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed) {
            "must start with a letter or digit, and hold only those, `-`, `_` and `.`"
        } else if reserved.contains(&name) {
            "is reserved"
        } else if !seen.insert(name) {
            "is used twice"
        } else {
            return None;
        };
        Some(format!("the {noun} name `{name}` {flaw}"))
    };
    names.into_iter().filter_map(problem).collect()
}

fn schema_problems(skill: &Parts) -> impl Iterator<Item = String> {
    let params = skill.params.iter().map(|shape| ("the params".to_owned(), shape));
    let output = skill.final_output.iter().map(|shape| ("the final output".to_owned(), shape));
    let stores = skill.stores.iter().map(|(name, shape)| (format!("the store `{name}`"), shape));
    let answers = (skill.steps.iter())
        .filter_map(|step| Some((format!("step `{}`", step.name), step.response.as_ref()?)));
    let all = params.chain(output).chain(stores).chain(answers);
    all.filter_map(|(owner, shape)| {
        Some(format!("the schema of {owner} is invalid: {}", shape.flaw()?))
    })
}

fn step_problems(skill: &Parts, step: &Definition) -> Vec<String> {
    let earlier_branches = step.branches.split_last().map_or(&[][..], |(_, earlier)| earlier);
    let rules = [
        (step.branches.is_empty(), "leads nowhere; give it `next`, or `next(Next::End)`"),
        (
            earlier_branches.iter().any(|branch| !matches!(branch, Branch::If(..))),
            "has a transition that is never taken; `next` and `next_with` must come last",
        ),
        (step.response.is_some() && !step.has_prompt(), "expects a response, but has no prompt"),
        (step.max_visits == Some(0), "has `max_visits(0)`; the least is 1"),
        (
            step.fallback.is_some() && step.max_visits.is_none(),
            "has `on_max_visits` without `max_visits`",
        ),
    ];
    let broken = rules.into_iter().filter(|(broken, _)| *broken).map(|(_, rule)| rule.to_owned());
    let prompts = step.prompt.iter().filter_map(|part| match part {
        Part::Fixed(prompt) => prompt.render(&skill.name).err(),
        Part::Computed(_) => None,
    });
    broken
        .chain(prompts.map(|flaw| format!("has a bad prompt: {flaw}")))
        .chain(step.targets().filter_map(|target| target_problem(skill, target)))
        .collect()
}

fn target_problem(skill: &Parts, target: &Next) -> Option<String> {
    let (name, known): (_, Vec<_>) = match target {
        Next::Step(name) => (name, skill.step_names().collect()),
        Next::Subskill(name) => (name, skill.subskill_names().collect()),
        Next::Topic(name) => (name, skill.topic_names().collect()),
        Next::Repeat | Next::End => return None,
    };
    (!known.contains(&name.as_str())).then(|| {
        format!("leads to `{target}`, which does not exist; {}", did_you_mean(name, known))
    })
}

fn reach_problems(skill: &Parts) -> Vec<String> {
    let entry = skill.entry();
    if skill.steps.is_empty() {
        return vec!["it has no step".into()];
    }
    if skill.step(entry).is_none() {
        let help = did_you_mean(entry, skill.step_names());
        return vec![format!("the entry `{entry}` is not a step; {help}")];
    }
    let mut reached = HashSet::from([entry]);
    let mut frontier = vec![entry];
    while let Some(name) = frontier.pop() {
        for target in skill.step(name).into_iter().flat_map(Definition::targets) {
            if let Next::Step(name) = target
                && reached.insert(name)
            {
                frontier.push(name);
            }
        }
    }
    let unreached = skill.step_names().filter(|name| !reached.contains(name));
    unreached.map(|name| format!("step `{name}` is unreachable from `{entry}`")).collect()
}
