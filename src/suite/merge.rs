//! Joining what each file gave: copies count once, ids are unique, and contradictions are found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pool::{Pools, unfold};
use super::read::{Found, Reading};
use super::{Case, Conflict, Fault, PassedOver, Skip, Skipped, Suites};
use crate::skill::Roster;
use crate::text::{Order, nearest, prompt_key, shorten, show_path};

/// `settings` is the file in which a skip could be cured.
pub fn merge(roster: &Roster, settings: &Path, mut readings: Vec<Reading>, pools: Pools) -> Suites {
    readings.order_by_key(|reading| {
        // Skill Lab reads a folder's scenarios first.
        let is_later = reading.path.file_stem().is_none_or(|stem| stem != "scenarios");
        (reading.is_copy, reading.path.parent().map(ToOwned::to_owned), is_later)
    });
    let mut seen = FxHashSet::default();
    readings.retain(|reading| seen.insert(reading.fingerprint));

    let mut suites = Suites::default();
    let folded = unfold(roster, &mut readings, pools);
    let mut by_skill: Vec<Vec<Found>> = roster.skills.iter().map(|_| Vec::new()).collect();
    for mut reading in readings {
        for found in reading.cases.drain(..) {
            by_skill[found.skill].push(found);
        }
        add_remarks(&mut suites, reading, roster, settings);
    }
    suites.cases.reserve(by_skill.iter().map(Vec::len).sum());
    for (skill, mut found) in roster.skills.iter().zip(by_skill) {
        if skill.description.is_empty() && !found.is_empty() {
            let file = show_path(&skill.file);
            suites.notices.push(format!(
                "{file} has no description for an agent to choose it by; `skillcue check` says why"
            ));
        }
        drop_copies(&mut found);
        make_ids_unique(&mut found);
        let first = suites.cases.len();
        suites.cases.extend(found.into_iter().map(|found| found.case));
        suites.conflicts.extend(conflicts(&suites.cases[first..]));
    }
    suites.cases.extend(folded);
    suites.notices.extend(suites.conflicts.iter().map(describe));
    suites
}

/// Takes over everything but the cases, as far as it concerns a tested skill.
fn add_remarks(suites: &mut Suites, reading: Reading, roster: &Roster, settings: &Path) {
    let id = |skill: Option<usize>| skill.map(|index| roster.skills[index].id.clone());
    let is_shown = |skill: Option<usize>| {
        reading.is_given || skill.is_none_or(|index| roster.skills[index].tested)
    };
    let mut counts: BTreeMap<Skip, usize> = BTreeMap::new();
    for ((_, reason), count) in reading.skips.into_iter().filter(|((skill, _), _)| is_shown(*skill))
    {
        *counts.entry(reason).or_default() += count;
    }
    let first = suites.skipped.len();
    suites.skipped.extend(counts.into_iter().map(|(skip, count)| Skipped {
        settings:
            skip.table(&reading.path, settings, || likely_skill(roster, &skip, &reading.path)),
        ..skip.of_file(&reading.path, count)
    }));
    suites.skipped[first..].order_by(|a, b| a.reason.cmp(&b.reason));
    let errors = reading.errors.into_iter().filter(|(skill, _)| is_shown(*skill));
    for (skill, error) in errors {
        if reading.routing_fault.is_none() {
            suites.faults.push(Fault { error: error.clone(), skill: id(skill), routing: None });
        }
        suites.errors.push(error);
    }
    if !is_shown(reading.skill) {
        return;
    }
    let passed_over =
        |reason: &str| PassedOver { file: show_path(&reading.path), reason: reason.into() };
    suites.passed_over.extend(reading.aside.map(|aside| passed_over(aside.reason())));
    suites.notices.extend(reading.notices);
    if let Some((kind, error)) = reading.routing_fault {
        suites.faults.push(Fault { error, skill: id(reading.skill), routing: Some(kind) });
    }
    if reading.is_routing_fixture {
        suites.routing_fixtures.extend(id(reading.skill).map(|id| (id, reading.path)));
    }
}

/// What to offer as the `skill` of a file whose owner is not known.
fn likely_skill(roster: &Roster, skip: &Skip, file: &Path) -> String {
    let ids = || roster.skills.iter().map(|skill| skill.id.as_str());
    let path = show_path(file);
    let likely = match skip {
        _ if roster.skills.len() == 1 => ids().next(),
        Skip::UnknownOwner(name) => nearest(name, ids()),
        _ => ids().filter(|id| path.contains(id)).max_by_key(|id| id.len()),
    };
    likely.unwrap_or("NAME").into()
}

/// A copy of a skill adds only the cases that no earlier folder has.
fn drop_copies(found: &mut Vec<Found>) {
    if found.iter().any(|found| found.is_copy) {
        let mut seen = FxHashSet::default();
        found.retain(|Found { case, is_copy, .. }| {
            seen.insert((case.prompt.clone(), case.should_trigger)) || !is_copy
        });
    }
}

/// An id that the author wrote is kept before one that we made up. The rest get `-2`, `-3`, ….
fn make_ids_unique(found: &mut [Found]) {
    let mut taken = FxHashSet::default();
    let (own, made_up): (Vec<_>, Vec<_>) = found.iter_mut().partition(|found| found.has_own_id);
    let cases = own.into_iter().chain(made_up).map(|found| &mut found.case);
    let clashing: Vec<_> = cases.filter(|case| !taken.insert(case.id.clone())).collect();
    let mut last_suffix: FxHashMap<String, usize> = FxHashMap::default();
    for case in clashing {
        let suffix = last_suffix.entry(case.id.clone()).or_insert(1);
        let id = loop {
            *suffix += 1;
            let id = format!("{}-{suffix}", case.id);
            if taken.insert(id.clone()) {
                break id;
            }
        };
        if case.name == case.id {
            case.name.clone_from(&id);
        }
        case.id = id;
    }
}

/// Among the cases of one skill. Other files, another runtime or another test of firing may
/// rightly turn a verdict round.
fn conflicts(cases: &[Case]) -> Vec<Conflict> {
    let key = |case: &Case| {
        let sizes: Vec<_> = case.fixture.values().map(|content| content.len()).collect();
        (prompt_key(&case.prompt), case.runtime.clone(), sizes)
    };
    let side = |wanted| {
        cases.iter().filter(move |case| case.should_trigger == wanted && case.fired_when.is_none())
    };
    let mut positives: FxHashMap<_, _> = side(true).rev().map(|case| (key(case), case)).collect();
    let pairs = side(false).filter_map(|case| Some((positives.remove(&key(case))?, case)));
    let place = |case: &Case| (case.file.clone(), case.line);
    pairs
        .filter(|(positive, negative)| positive.fixture == negative.fixture)
        .map(|(positive, negative)| Conflict {
            skill: positive.skill.clone(),
            prompt: positive.prompt.clone(),
            positive: place(positive),
            negative: place(negative),
        })
        .collect()
}

fn describe(conflict: &Conflict) -> String {
    let place = |(file, line): &(PathBuf, usize)| format!("{}:{line}", show_path(file));
    format!(
        "\"{}\" is labelled both ways for {}: it should fire at {} and should not at {}; remove one",
        shorten(&conflict.prompt, 80),
        conflict.skill,
        place(&conflict.positive),
        place(&conflict.negative),
    )
}
