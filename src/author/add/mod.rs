//! `add`: prompts kept as cases, in the suite that the skill already has.

mod report;

pub use report::{AddReport, AddedCase};

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::generate::{Destination, IfExists, NewCase, Rejected};
use super::{Subject, roster_suites};
use crate::error::Result;
use crate::files::{edit_text, is_ignored, read_text};
use crate::suite::{self, Case, MAX_PROMPT_BYTES, MAX_SUITE_BYTES, PromptType};
use crate::text::{Order, prompt_key, show_path, words};

/// An id is made of this many of the prompt's first words.
const ID_WORDS: usize = 3;
const MAX_ID_CHARS: usize = 28;

/// A prompt to keep.
#[derive(Clone, Debug, Default)]
pub struct Addition {
    pub prompt: String,
    pub should_trigger: bool,
    /// The id of the rival that must take a negative prompt.
    pub route_to: Option<String>,
}

/// Adds each prompt that is no duplicate or contradiction. `known` are the whole roster's cases.
pub fn add(subject: Subject, known: &[Case], additions: &[Addition]) -> Result<AddReport> {
    let mut report = AddReport::new(&subject.skill.id);
    let (mut known, first_new) = (known.to_vec(), known.len());
    for addition in additions {
        let mut case = new_case(subject, &known, addition);
        match objection(&case, &known) {
            Some(reason) => report.refused.push(Rejected { prompt: case.prompt, reason }),
            None => {
                case.file = write(subject, &known, &case)?;
                known.push(case);
            }
        }
    }
    describe(subject, &known[first_new..], &mut report);
    Ok(report)
}

fn new_case(subject: Subject, known: &[Case], addition: &Addition) -> Case {
    let Addition { prompt, should_trigger, route_to } = addition.clone();
    let prompt_type = match should_trigger {
        false => PromptType::Negative,
        true if suite::calls(&prompt, subject.skill) => PromptType::Explicit,
        true => PromptType::Implicit,
    };
    let skill = subject.skill.id.clone();
    let first_words: Vec<_> = words(&prompt).take(ID_WORDS).collect();
    let stem: String = first_words.join("-").to_lowercase().chars().take(MAX_ID_CHARS).collect();
    // A lone word such as `no` or `007` would not read back as text.
    let stem = if first_words.len() > 1 { stem } else { format!("case-{stem}") };
    let stem = stem.trim_end_matches('-');
    let ids =
        std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
    let mut free = ids.filter(|id| !known.iter().any(|old| old.skill == skill && old.id == *id));
    let id = free.next().unwrap_or_default();
    Case { id, skill, prompt, prompt_type, should_trigger, route_to, ..Case::default() }
}

/// Why the case cannot be added. It continues "the prompt …".
fn objection(new: &Case, known: &[Case]) -> Option<String> {
    if new.prompt.trim().is_empty() || new.prompt.contains('\0') {
        return Some("is empty, or holds a NUL character".into());
    } else if new.prompt.len() > MAX_PROMPT_BYTES {
        return Some(format!("is longer than the limit of {} KiB", MAX_PROMPT_BYTES / 1024));
    } else if new.route_to.as_ref() == Some(&new.skill) {
        return Some("cannot be routed to the same skill that it should not fire".into());
    }
    let key = prompt_key(&new.prompt);
    let says_fires = |case: &Case, skill: &String| match case.route_to.as_ref() {
        _ if case.skill == *skill => Some(case.should_trigger),
        rival => (rival == Some(skill)).then_some(true),
    };
    known.iter().filter(|old| prompt_key(&old.prompt) == key).find_map(|old| {
        let line = if old.line > 0 { format!(":{}", old.line) } else { String::new() };
        let place = format!("{}:{} ({}{line})", old.skill, old.id, show_path(&old.file));
        let contrary = std::iter::once(&new.skill).chain(&new.route_to).find_map(|skill| {
            let fires = says_fires(old, skill).filter(|&it| says_fires(new, skill) != Some(it))?;
            let should = if fires { "should" } else { "should not" };
            Some(format!("contradicts {place}, which says that it {should} fire {skill}"))
        });
        contrary
            .or_else(|| (old.skill == new.skill).then(|| format!("is already the case {place}")))
    })
}

/// Tries the skill's suites, the one with most of its cases first. Returns the file that took it.
fn write(subject: Subject, known: &[Case], new: &Case) -> Result<PathBuf> {
    let mut sizes: BTreeMap<&Path, usize> = BTreeMap::new();
    for case in known.iter().filter(|case| case.skill == new.skill && !case.is_outcome_test) {
        *sizes.entry(&case.file).or_default() += 1;
    }
    let mut files: Vec<_> = sizes.into_iter().collect();
    files.order_by_key(|&(_, cases)| std::cmp::Reverse(cases));
    // A pooled suite must keep its meaning for every skill in it.
    let mut everyone = subject.roster.clone();
    everyone.skills.iter_mut().for_each(|skill| skill.tested = true);
    for (file, _) in files {
        let old = read_text(file, MAX_SUITE_BYTES)?;
        if let Some(text) = suite::with_case(&everyone, file, &old.text, new) {
            return edit_text(file, &old, &text).map(|()| file.to_owned());
        }
    }
    let Case { id, prompt_type, prompt, route_to, .. } = new.clone();
    let destination = Destination::choose(subject.skill, IfExists::Append)?;
    let case = NewCase { id, prompt_type, prompt, route_to, runtime: None };
    destination.write(&subject.skill.name, &[case], &Default::default())?;
    Ok(destination.file().to_owned())
}

/// Reads the suites again, so that the report has the ids and lines that a run will see.
fn describe(subject: Subject, written: &[Case], report: &mut AddReport) {
    let files: BTreeSet<_> = written.iter().map(|case| &case.file).collect();
    if files.is_empty() {
        return;
    }
    let mut roster = subject.roster.clone();
    for &file in &files {
        if !roster.data_files.contains(file) && !roster.other_files.contains(file) {
            roster.data_files.push(file.clone());
        }
        if is_ignored(file) {
            let file = show_path(file);
            report.warnings.push(format!("git ignores {file}, so CI will not have its cases"));
        }
    }
    let now = roster_suites(&roster).cases;
    for case in written {
        let is_it = |read: &&Case| (&read.skill, &read.prompt) == (&case.skill, &case.prompt);
        let read = now.iter().find(is_it);
        if read.is_none() {
            report.warnings.push(format!(
                "a run does not find the new case in {}; `skillcue trigger --list` says why",
                show_path(&case.file)
            ));
        }
        report.added.push(AddedCase::of(read.unwrap_or(case)));
    }
}
