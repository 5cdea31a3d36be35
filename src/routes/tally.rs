//! From a scored board to its report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::board::Board;
use super::cache::Stored;
use super::catalog::Target;
use super::report::{Coverage, Culprit, KIND, PromptResult, Source, Summary, TargetResult};
use super::{CacheUse, Framework, Match, Mode, Report, RouteVerdict};
use crate::text::{Order, SCHEMA_VERSION, show_path, timestamp};

impl Framework<'_> {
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
                rows.push(self.row(target, entry, CacheUse::Bypass));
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
            root: show_path(&self.root),
            table: show_path(&self.table.file),
            routes: self.table.routes.len(),
            scoring: self.options.scoring,
            summary: summarise(&results, cases_left_out),
            findings,
            culprits: culprits(&results),
            skills,
            results,
            coverage: self.coverage(),
            proposals: None,
            held_against: None,
            remedies: Vec::new(),
            advice: if mode == Mode::Quick { Vec::new() } else { self.advice(board) },
            fix: None,
            rows,
            errors: self.errors.clone(),
        }
    }

    fn target_result(&self, board: &Board, at: usize, prompts: &[usize]) -> TargetResult {
        let Target { skill, kind, address, category, protected, .. } = &self.catalog.targets[at];
        let (verdict, accuracy) = board.verdict_and_accuracy(prompts);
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
            expected: board.expected(at).map(|target| self.catalog.at(target).skill.name.clone()),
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

fn culprits(results: &[PromptResult]) -> Vec<Culprit> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    let taken = results.iter().filter(|result| {
        result.actual.is_some()
            && matches!(result.verdict, RouteVerdict::Misroute | RouteVerdict::Unreachable)
    });
    for best in taken.filter_map(|result| result.best.as_ref()) {
        let word = best.decisive_word().unwrap_or_default();
        *counts.entry((&best.intent, &best.routed_to, word)).or_default() += 1;
    }
    let culprits = counts.into_iter().map(|((intent, routed_to, word), prompts)| Culprit {
        word: word.into(),
        intent: intent.clone(),
        routed_to: routed_to.clone(),
        prompts,
    });
    let mut culprits: Vec<_> = culprits.collect();
    culprits.order_by_key(|culprit| Reverse(culprit.prompts));
    culprits
}

fn summarise(results: &[PromptResult], cases_left_out: usize) -> Summary {
    let count = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
    Summary {
        total: results.len(),
        passed: count(RouteVerdict::Pass) + count(RouteVerdict::Weak),
        pass: count(RouteVerdict::Pass),
        weak: count(RouteVerdict::Weak),
        misroute: count(RouteVerdict::Misroute),
        conflict: count(RouteVerdict::Conflict),
        unreachable: count(RouteVerdict::Unreachable),
        derived: results.iter().filter(|result| result.derived).count(),
        cases_left_out,
    }
}
