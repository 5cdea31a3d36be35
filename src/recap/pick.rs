//! Choosing cases by name, or by how they did last time.

use std::collections::{BTreeSet, HashSet};

use globset::Glob;

use super::CaseRecap;
use crate::error::{Error, Result};
use crate::text::{did_you_mean, prompt_key, shorten};

/// What a case of any kind is known by.
#[derive(Clone, Copy, Debug)]
pub struct CaseName<'a> {
    pub skill: &'a str,
    pub id: &'a str,
    pub prompt: &'a str,
}

impl CaseName<'_> {
    /// `SKILL:ID`.
    pub fn full(&self) -> String {
        format!("{}:{}", self.skill, self.id)
    }

    fn answers_to(&self, is_it: impl Fn(&str) -> bool) -> bool {
        is_it(self.id) || is_it(&self.full())
    }
}

/// `--case` and `--failed`. The default picks every case.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    /// Globs, each for an id or for `SKILL:ID`.
    pub patterns: Vec<String>,
    /// Only those that are among these and did not pass.
    pub last_run: Option<Vec<CaseRecap>>,
}

impl Pick {
    pub fn is_all(&self) -> bool {
        self.patterns.is_empty() && self.last_run.is_none()
    }

    /// Whether each of `cases` is picked. A pattern that fits none is an error.
    pub fn apply(&self, cases: &[CaseName]) -> Result<Vec<bool>> {
        let mut picked = vec![self.patterns.is_empty(); cases.len()];
        for pattern in &self.patterns {
            // An id may hold brackets of its own.
            let glob = Glob::new(pattern).ok().map(|glob| glob.compile_matcher());
            let fits =
                |name: &str| name == pattern || glob.as_ref().is_some_and(|it| it.is_match(name));
            let found = cases.iter().zip(&mut picked).filter(|(case, _)| case.answers_to(fits));
            if found.map(|(_, is_picked)| *is_picked = true).count() == 0 {
                return Err(unknown(&format!("--case {pattern} matches no case"), pattern, cases));
            }
        }
        if let Some(last_run) = &self.last_run {
            // Ids move when a suite has none of its own, so they count only for an edited prompt.
            let prompts: HashSet<_> = cases.iter().map(|case| (case.skill, case.prompt)).collect();
            let (mut by_prompt, mut by_id) = (HashSet::new(), HashSet::new());
            for old in last_run.iter().filter(|old| !old.passed).map(CaseRecap::name) {
                match prompts.contains(&(old.skill, old.prompt)) {
                    true => by_prompt.insert((old.skill, old.prompt)),
                    false => by_id.insert((old.skill, old.id)),
                };
            }
            for (case, is_picked) in cases.iter().zip(&mut picked) {
                *is_picked &= by_prompt.contains(&(case.skill, case.prompt))
                    || by_id.contains(&(case.skill, case.id));
            }
        }
        Ok(picked)
    }
}

/// The one case that `wanted` means, on each runtime that ran it: by its id, else by the start of
/// that, else by words of its prompt.
pub fn find(all: Vec<CaseRecap>, wanted: &str) -> Result<Vec<CaseRecap>> {
    let in_prompt = |case: &CaseName| {
        let words = wanted.strip_prefix(case.skill).and_then(|rest| rest.strip_prefix(':'));
        prompt_key(case.prompt).contains(&prompt_key(words.unwrap_or(wanted)))
    };
    let ways: [&dyn Fn(&CaseName) -> bool; 3] = [
        &|case| case.answers_to(|name| name == wanted),
        &|case| case.answers_to(|name| name.starts_with(wanted)),
        &in_prompt,
    ];
    let names: Vec<_> = all.iter().map(CaseRecap::name).collect();
    let fitting = |way: &&dyn Fn(&CaseName) -> bool| -> BTreeSet<_> {
        names.iter().filter(|case| way(case)).map(CaseName::full).collect()
    };
    let Some(found) = ways.iter().map(fitting).find(|found| !found.is_empty()) else {
        return Err(unknown(&format!("no case `{wanted}` has been run here"), wanted, &names));
    };
    if found.len() > 1 {
        let choices = shorten(&Vec::from_iter(found).join(", "), 400);
        let message = format!("`{wanted}` matches several cases");
        return Err(Error::usage(message, format!("name one of: {choices}")));
    }
    Ok(all.into_iter().filter(|case| found.contains(&case.name().full())).collect())
}

fn unknown(message: &str, typed: &str, cases: &[CaseName]) -> Error {
    let name = |case: &CaseName| if typed.contains(':') { case.full() } else { case.id.into() };
    let names: BTreeSet<_> = cases.iter().map(name).collect();
    Error::usage(message, did_you_mean(typed, names.iter().map(String::as_str)))
}
