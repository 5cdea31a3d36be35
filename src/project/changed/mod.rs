//! `--changed REF`: the skills that a change touches, and the rivals that it could affect.

mod diff;
mod rivals;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Project;
use crate::error::Result;
use crate::predict::Predictor;
use crate::skill::{Roster, SKILL_FILE, Skill};
pub(super) use diff::Diff;

/// Why each skill is tested. The others stay installed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    /// The git ref, as it was given.
    pub since: String,
    /// The skills whose files or suites changed. New settings change them all.
    pub skills: BTreeSet<String>,
    /// The other skills that are tested, each with the changed or removed skill that it competes with.
    pub rivals: BTreeMap<String, String>,
    /// Skills that are gone, or have another name now.
    pub removed: BTreeSet<String>,
}

pub(super) fn narrow(project: &mut Project, since: &str) -> Result<Changes> {
    let diff = Diff::of(&project.roster.roots, since)?;
    let past = Past::recall(&project.roster, &diff)?;
    let mut skills = touched(project, &diff);
    let cases = &project.suites.cases;
    let mut rivals = rivals::of(&past.roster, &past.moved, cases);
    rivals.extend(rivals::of(&project.roster, &past.moved, cases));

    let is_tested = |id: &String| project.roster.get(id).is_some_and(|skill| skill.tested);
    skills.retain(is_tested);
    rivals.retain(|id, _| is_tested(id) && !skills.contains(id));
    let changes = Changes { since: since.into(), skills, rivals, removed: past.removed };

    let is_rerouted = |table: &&Path| diff.has(table) || !changes.removed.is_empty();
    if project.table.as_deref().filter(is_rerouted).is_some() {
        project.all_routed = Some((project.roster.clone(), project.suites.clone()));
    }
    keep_only(project, &changes, &diff);
    project.diff = Some(diff);
    Ok(changes)
}

fn touched(project: &Project, diff: &Diff) -> BTreeSet<String> {
    let Project { roster, suites, settings, .. } = project;
    if diff.has(&settings.file) {
        return roster.skills.iter().map(|skill| skill.id.clone()).collect();
    }
    let in_files = diff.skills_touched(&roster.skills).map(|skill| &skill.id);
    let holders: HashSet<_> = suites.cases.iter().map(|case| (&case.file, &case.skill)).collect();
    let in_cases = holders.into_iter().filter(|(file, _)| diff.has(file)).map(|(_, skill)| skill);
    let faults = suites.faults.iter().filter(|fault| diff.has(Path::new(&fault.error.file)));
    let in_faults = faults.filter_map(|fault| fault.skill.as_ref());
    in_files.chain(in_cases).chain(in_faults).cloned().collect()
}

/// An old fault in a file that nobody touched does not fail the change.
fn keep_only(project: &mut Project, changes: &Changes, diff: &Diff) {
    let Project { roster, suites, .. } = project;
    let is_kept = |id: &str| changes.skills.contains(id) || changes.rivals.contains_key(id);
    roster.skills.iter_mut().for_each(|skill| skill.tested = is_kept(&skill.id));
    roster.errors.retain(|error| {
        let file = Path::new(&error.file);
        diff.has(file) || !file.exists()
    });
    roster.misnamed_files.retain(|file| diff.has(file));
    suites.faults.retain(|fault| {
        let names_removed = changes.removed.iter().any(|name| fault.error.message.contains(name));
        fault.skill.is_none() || names_removed || diff.has(Path::new(&fault.error.file))
    });
    // A suite that belongs to no skill may have lost its owner just now.
    suites.retain(is_kept, |file| diff.has(file) || !changes.removed.is_empty());
}

/// The roster as it was, as far as routing goes.
struct Past {
    roster: Roster,
    /// The skills of either roster that the model is told of in other words, or only in one.
    moved: BTreeSet<String>,
    removed: BTreeSet<String>,
}

impl Past {
    fn recall(now: &Roster, diff: &Diff) -> Result<Self> {
        let (mut skills, mut moved) = (BTreeMap::new(), BTreeSet::new());
        let mut gone = Vec::new();
        for skill in &now.skills {
            let old = match diff.has(&skill.file) {
                true => diff.old_skill(&skill.file)?,
                false => Some(skill.clone()),
            };
            let (old, renamed) = match old {
                Some(old) if old.name != skill.name => (None, Some(old)),
                old => (old, None),
            };
            if old.as_ref().is_none_or(|old| Predictor::meant(old) != Predictor::meant(skill)) {
                moved.insert(skill.id.clone());
            }
            gone.extend(renamed);
            skills.extend(old.map(|old| (skill.id.clone(), Skill { id: skill.id.clone(), ..old })));
        }
        for file in diff.deleted_near(&now.roots).filter(|file| file.ends_with(SKILL_FILE)) {
            gone.extend(diff.old_skill(file)?);
        }
        let mut removed = BTreeSet::new();
        for old in gone {
            removed.extend(now.named(&old.name).is_empty().then(|| old.id.clone()));
            // A skill that is still there under this id was only a copy.
            if !skills.contains_key(&old.id) {
                moved.insert(old.id.clone());
                skills.insert(old.id.clone(), old);
            }
        }
        let roster = Roster { skills: skills.into_values().collect(), ..Roster::default() };
        Ok(Self { roster, moved, removed })
    }
}
