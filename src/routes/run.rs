//! The modes: which targets get how many prompts.

use std::collections::BTreeMap;
use std::path::Path;

use super::board::Board;
use super::catalog::Address;
use super::framework::skills_under;
use super::prompts::Prompt;
use super::propose::Fixes;
use super::report::{Source, TargetKind};
use super::{Framework, Mode, Options, Report, Scoring, Table};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::skill::Roster;
use crate::suite::Suites;
use crate::text::{did_you_mean, show_path};

const QUICK_PROMPTS: usize = 2;
const FULL_PROMPTS: usize = 5;

/// Which targets to test.
#[derive(Clone, Debug)]
pub enum Scope {
    /// The skills that have a route.
    Quick,
    /// Every skill and agent.
    Full,
    Named(String),
}

/// The prompts of a run. They stay the same when the table changes.
pub struct Plan {
    pub(super) mode: Mode,
    /// Grouped by target.
    pub(super) prompts: Vec<Prompt>,
}

/// Runs the quick mode on skills and suites that are already read, and writes nothing.
///
/// The report's `errors` leave out those of `roster` and `suites`, which the caller has.
pub fn quick(
    table: &Path,
    roster: &Roster,
    suites: &Suites,
    settings: &Settings,
) -> Result<Report> {
    let scoring = Scoring::new(settings, None, None);
    let options = Options { scoring, prompts: None, protected: settings.protected()? };
    let above = || table.ancestors().skip(1);
    let mut with_skills = above().map(|root| (root, skills_under(&root.join("skills"), roster)));
    let (root, skills) = with_skills.find(|(_, skills)| !skills.is_empty()).unwrap_or_else(|| {
        let searched = above().find(|folder| roster.roots.iter().any(|root| root == folder));
        (searched.unwrap_or(Path::new(".")), roster.skills.clone())
    });
    let framework = Framework::with_skills(root, Table::read(table)?, skills, suites, options);
    Ok(framework.test(&framework.plan(&Scope::Quick)?))
}

impl Framework<'_> {
    pub fn plan(&self, scope: &Scope) -> Result<Plan> {
        let named = match scope {
            Scope::Named(name) => Some(self.named(name)?),
            _ => None,
        };
        let (mode, most) = match scope {
            Scope::Quick => (Mode::Quick, QUICK_PROMPTS),
            Scope::Full => (Mode::Full, FULL_PROMPTS),
            Scope::Named(_) => (Mode::Single, usize::MAX),
        };
        let mut prompts = Vec::new();
        for (at, target) in self.catalog.targets.iter().enumerate() {
            let is_tested = match mode {
                Mode::Quick => {
                    let is_skill = target.kind == TargetKind::Skill && target.skill.tested;
                    is_skill && self.has_route(target.address)
                }
                _ => named.is_none_or(|named| named == target.address),
            };
            // Where fixes are proposed, everyone's prompts are there to guard against a bad one.
            if is_tested || mode != Mode::Quick {
                prompts.extend(self.sample(at, is_tested.then_some(most)));
            }
        }
        Ok(Plan { mode, prompts })
    }

    /// The target with this name, or in this folder, such as `skills/group/name`.
    fn named(&self, name: &str) -> Result<Address> {
        let in_folder = || {
            let mut skills = self.catalog.targets.iter().filter(|_| name.contains('/'));
            skills.find(|target| target.skill.dir.ends_with(name)).map(|target| target.address)
        };
        self.catalog.resolve(name).or_else(in_folder).ok_or_else(|| {
            let root = show_path(&self.root);
            let message = format!("no skill or agent is named `{name}` under {root}");
            Error::usage(message, did_you_mean(name, self.catalog.names()))
        })
    }

    /// A target's prompts, of which the first `most` are reported, unless the options say otherwise.
    pub(super) fn sample(&self, target: usize, most: Option<usize>) -> Vec<Prompt> {
        let wanted = self.options.prompts;
        let derived = wanted.unwrap_or(FULL_PROMPTS);
        let mut prompts = self.prompts_for(target, derived.max(FULL_PROMPTS));
        let most = most.map_or(0, |most| wanted.unwrap_or(most));
        for (turn, prompt) in prompts.iter_mut().take(most).enumerate() {
            prompt.reported = prompt.source == Source::Suite || turn < derived;
        }
        prompts
    }

    /// Scores the plan's prompts and, in all modes but the quick one, proposes fixes.
    pub fn test(&self, plan: &Plan) -> Report {
        let board = Board::new(self, &plan.prompts);
        let mut report = self.report(plan.mode, &board);
        if plan.mode == Mode::Quick {
            for (skill, (_, prompts)) in report.skills.iter_mut().zip(board.tested_targets()) {
                if !skill.protected && skill.accuracy < 1.0 {
                    skill.suggested_keywords = self.untried_keywords(&board, prompts);
                }
            }
            return report;
        }
        let Fixes { proposals, held_against, remedies } = self.propose(board);
        let mut added: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for proposal in &proposals {
            added.entry(&proposal.skill).or_default().extend(proposal.added.iter().cloned());
        }
        for skill in &mut report.skills {
            skill.suggested_keywords = added.get(&skill.name).cloned().unwrap_or_default();
        }
        Report { proposals: Some(proposals), held_against: Some(held_against), remedies, ..report }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::routes::{RouteVerdict, find_table};
    use crate::skill::Selection;
    use crate::suite;

    #[test]
    fn the_quick_mode_finds_its_root_from_a_roster_above_it() {
        let paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")];
        let roster = Roster::discover(&Selection { paths, ..Selection::default() }).unwrap();
        let (table, suites) = (find_table(&roster).unwrap(), suite::load(&roster, &[]));
        let report = quick(&table, &roster, &suites, &Settings::default()).unwrap();

        assert!(report.failed() && report.proposals.is_none());
        let counted = report.coverage.iter().map(|row| row.registered + row.unregistered);
        assert_eq!(counted.sum::<usize>(), 6, "the example's five skills and its agent");
        let lost =
            report.results.iter().find(|result| result.verdict == RouteVerdict::Misroute).unwrap();
        let text = std::fs::read_to_string(&lost.file).unwrap();
        assert!(text.lines().nth(lost.line - 1).unwrap().contains(&lost.prompt));
    }
}
