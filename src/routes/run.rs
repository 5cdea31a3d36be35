//! The modes: which targets get how many prompts, and the report on them.

use std::collections::BTreeMap;
use std::path::Path;

use super::board::Board;
use super::cache::Stored;
use super::catalog::Target;
use super::framework::skills_under;
use super::prompts::Prompt;
use super::report::{
    Coverage, KIND, PromptResult, SCHEMA_VERSION, Source, Summary, TargetKind, TargetResult,
};
use super::{CacheUse, Framework, Match, Mode, Options, Report, Row, Scoring, Table, Verdict};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::skill::Roster;
use crate::suite::Suites;
use crate::text::{did_you_mean, show_path, timestamp};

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
            Scope::Named(name) => Some(self.catalog.resolve(name).ok_or_else(|| {
                let message =
                    format!("no skill or agent is named `{name}` under {}", show_path(&self.root));
                Error::usage(message, did_you_mean(name, self.catalog.names()))
            })?),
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

    /// A target's prompts, of which the first `most` are reported, unless the options say otherwise.
    pub(super) fn sample(&self, target: usize, most: Option<usize>) -> Vec<Prompt> {
        let wanted = self.options.prompts;
        let mut prompts = self.prompts_for(target, wanted.unwrap_or(0).max(FULL_PROMPTS));
        let most = most.map_or(0, |most| wanted.unwrap_or(most));
        prompts.iter_mut().take(most).for_each(|prompt| prompt.reported = true);
        prompts
    }

    /// Scores the plan's prompts and, in all modes but the quick one, proposes fixes.
    pub fn test(&self, plan: &Plan) -> Report {
        let board = Board::new(self, &plan.prompts);
        let mut report = self.report(plan.mode, &board);
        if plan.mode == Mode::Quick {
            for (skill, (_, prompts)) in report.skills.iter_mut().zip(board.tested_targets()) {
                if !skill.protected && !skill.verdict.passes() {
                    skill.suggested_keywords = self.untried_keywords(&board, prompts);
                }
            }
            return report;
        }
        let proposals = self.propose(board);
        let mut added: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for proposal in &proposals {
            added.entry(&proposal.skill).or_default().extend(proposal.added.iter().cloned());
        }
        for skill in &mut report.skills {
            skill.suggested_keywords = added.get(&skill.name).cloned().unwrap_or_default();
        }
        Report { proposals: Some(proposals), ..report }
    }

    pub(super) fn report(&self, mode: Mode, board: &Board) -> Report {
        let (mut skills, mut results, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let (now, mut cases_left_out) = (timestamp(), 0);
        for (target, own) in board.tested_targets() {
            let (reported, rest): (Vec<_>, Vec<_>) =
                own.partition(|&at| board.prompts[at].reported);
            cases_left_out +=
                rest.iter().filter(|&&at| board.prompts[at].source == Source::Suite).count();
            let skill = self.target_result(board, target, &reported);
            if mode == Mode::Single {
                let entry = Stored::new(skill.verdict, skill.accuracy, &now);
                let file = &self.catalog.targets[target].skill;
                rows.push(Row::new(&self.root, file, entry, CacheUse::Bypass));
            }
            skills.push(skill);
            results.extend(reported.into_iter().map(|at| self.prompt_result(board, at)));
        }
        let mut findings = self.findings();
        if mode == Mode::Single {
            let tested = skills.first().and_then(|skill| self.catalog.resolve(&skill.name));
            findings.retain(|finding| self.catalog.resolve(&finding.skill) == tested);
        }
        Report {
            schema_version: SCHEMA_VERSION.into(),
            kind: KIND.into(),
            mode,
            timestamp: now,
            table: show_path(&self.table.file),
            routes: self.table.routes.len(),
            scoring: self.options.scoring,
            summary: summarise(&results, cases_left_out),
            findings,
            skills,
            results,
            coverage: self.coverage(),
            proposals: None,
            advice: if mode == Mode::Quick { Vec::new() } else { self.advice(board) },
            fix: None,
            rows,
            errors: self.errors.clone(),
        }
    }

    fn target_result(&self, board: &Board, at: usize, prompts: &[usize]) -> TargetResult {
        let Target { skill, kind, address, category, protected, .. } = &self.catalog.targets[at];
        let (verdict, accuracy) = board.standing(prompts.iter().copied());
        TargetResult {
            name: skill.name.clone(),
            kind: *kind,
            path: show_path(&skill.file),
            category: category.clone(),
            registered: self.has_route(*address),
            protected: *protected,
            verdict,
            accuracy,
            suggested_keywords: Vec::new(),
        }
    }

    fn prompt_result(&self, board: &Board, at: usize) -> PromptResult {
        let (prompt, outcome) = (&board.prompts[at], board.outcome(at));
        let (routes, scorer) = (&self.table.routes, self.options.scoring.scorer);
        let best = Match::of(routes, board.hits(at), board.words(at), scorer);
        PromptResult {
            skill: self.catalog.targets[prompt.target].skill.name.clone(),
            prompt: prompt.text.clone(),
            kind: prompt.kind,
            source: prompt.source,
            derived: prompt.source != Source::Suite,
            file: show_path(&prompt.file),
            line: prompt.line,
            should_trigger: prompt.expect.avoid.is_none(),
            expected: prompt.expect.reach.map(|target| self.catalog.at(target).skill.name.clone()),
            rival: prompt.rival.clone(),
            verdict: outcome.verdict,
            actual: outcome.taken_by.map(|hit| routes[hit.route].target.clone()),
            cause: self.cause(board, at, best.as_ref()),
            best,
        }
    }

    fn coverage(&self) -> Vec<Coverage> {
        let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for target in &self.catalog.targets {
            let column = usize::from(self.has_route(target.address));
            counts.entry(&target.category).or_default()[column] += 1;
        }
        let rows = counts.into_iter().map(|(category, [unregistered, registered])| {
            let share = registered as f64 / (registered + unregistered) as f64;
            let percent = (share * 1000.0).round() / 10.0;
            Coverage { category: category.into(), registered, unregistered, percent }
        });
        rows.collect()
    }
}

fn summarise(results: &[PromptResult], cases_left_out: usize) -> Summary {
    let count = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
    Summary {
        total: results.len(),
        passed: count(Verdict::Pass) + count(Verdict::Weak),
        pass: count(Verdict::Pass),
        weak: count(Verdict::Weak),
        misroute: count(Verdict::Misroute),
        conflict: count(Verdict::Conflict),
        unreachable: count(Verdict::Unreachable),
        derived: results.iter().filter(|result| result.derived).count(),
        cases_left_out,
    }
}
