//! What the last live runs found, which `test` repeats and never judges by.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Project;
use crate::recap::DatedCase;
use crate::text::real_place;
use crate::trigger::{TypeCounts, Verdict};

/// The stored results of one command, each case as it came out the last time that it ran.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EarlierRun {
    /// The runtimes that gave them, each with its model if there were several.
    pub runtimes: BTreeSet<String>,
    /// A case counts once for each runtime and model.
    pub cases: TypeCounts,
    /// How many trigger cases, or outcome suites, have no stored result.
    pub not_run: usize,
    /// What `eval` last concluded of each skill, on each runtime and model.
    pub conclusions: Vec<String>,
    /// The skills and suites that were edited after a case ran.
    pub edited: BTreeSet<String>,
    /// How many of `cases` ran before such an edit.
    pub outdated: usize,
    /// The words that `skillcue show` needs to find the results.
    pub show_arguments: Vec<String>,
}

impl Project {
    /// `None` if no case that is in today's suites is among the `stored` ones.
    pub fn earlier_trigger_run(&self, mut stored: Vec<DatedCase>) -> Option<EarlierRun> {
        stored.first()?;
        let today = || self.suites.cases.iter().map(|case| (&case.skill, &case.prompt));
        let known: HashSet<_> = today().collect();
        stored.retain(|DatedCase { case, .. }| known.contains(&(&case.skill, &case.prompt)));
        let measured: HashSet<_> =
            stored.iter().map(|it| (&it.case.skill, &it.case.prompt)).collect();
        let not_run = today().filter(|case| !measured.contains(case)).count();
        Some(EarlierRun { not_run, ..self.earlier_run(&stored)? })
    }

    /// `suites` are today's outcome suites, each a file or a folder of cases.
    pub fn earlier_eval(&self, stored: &[DatedCase], suites: &[String]) -> Option<EarlierRun> {
        let run = self.earlier_run(stored)?;
        let files: BTreeSet<_> = stored.iter().map(|it| &it.case.file).collect();
        let files = Vec::from_iter(files.iter().map(|file| real_place(Path::new(file))));
        // A suite's cases are in it, or in files below its folder.
        let places: HashSet<_> = files.iter().flat_map(|file| file.ancestors()).collect();
        let has_run = |suite: &String| {
            let suite = real_place(Path::new(suite));
            let folder = suite.parent().filter(|_| suite.ends_with("eval.yaml"));
            places.contains(folder.unwrap_or(&suite))
        };
        Some(EarlierRun { not_run: suites.iter().filter(|suite| !has_run(suite)).count(), ..run })
    }

    /// `stored` has the latest first. `None` if none of them is of a tested skill.
    fn earlier_run(&self, stored: &[DatedCase]) -> Option<EarlierRun> {
        let by_skill = stored.chunk_by(|a, b| a.case.skill == b.case.skill);
        let stored = Vec::from_iter(by_skill.filter(|it| self.tests(&it[0].case.skill)).flatten());
        let model = &stored.first()?.case.model;
        let has_one_model = stored.iter().all(|it| it.case.model == *model);
        let (mut run, mut concluded, mut named) =
            (EarlierRun::default(), HashSet::new(), HashSet::new());
        for DatedCase { case, edited_skills, is_suite_edited } in stored {
            let verdicts = [Verdict::Pass, Verdict::Fail, Verdict::Inconclusive];
            let verdict = verdicts.into_iter().find(|known| known.name() == case.verdict);
            run.cases.add(verdict.unwrap_or(Verdict::Error));
            run.runtimes.insert(match case.model.as_ref().filter(|_| !has_one_model) {
                Some(model) => format!("{} ({model})", case.runtime),
                None => case.runtime.clone(),
            });
            // The cases of one run share their list.
            if named.insert(Rc::as_ptr(edited_skills)) {
                run.edited.extend(edited_skills.iter().cloned());
            }
            run.edited.extend(is_suite_edited.then(|| case.file.clone()));
            run.outdated += usize::from(*is_suite_edited || !edited_skills.is_empty());
            if concluded.insert((&case.skill, &case.runtime, &case.model)) {
                run.conclusions.extend(case.conclusion.clone());
            }
        }
        Some(run)
    }

    /// Whether the skill of this name is tested, or for `PLUGIN:*` any skill of that plugin.
    fn tests(&self, name: &str) -> bool {
        let Some(plugin) = name.strip_suffix(":*") else {
            return self.roster.get(name).is_some_and(|skill| skill.tested);
        };
        let tested = self.roster.skills.iter().filter(|skill| skill.tested);
        tested.filter_map(|skill| skill.plugin.as_ref()).any(|own| own.name == plugin)
    }
}
