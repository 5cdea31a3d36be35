//! Faults of the table that show without any prompt.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::explain::points;
use super::index::PromptIndex;
use super::report::TargetKind;
use super::score::Words;
use super::table::Route;
use super::{Framework, words};
use crate::text::{Order, nearest, show_path};

/// Each suggestion compares a name with every target's, so only the first few get one.
const MOST_SUGGESTIONS: usize = 50;

/// A warning about the table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: FindingKind,
    pub file: String,
    pub line: usize,
    /// The route's key, where it is about a route.
    pub intent: Option<String>,
    /// The skill or agent that it concerns.
    pub skill: String,
    pub message: String,
    pub help: String,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// The route names no skill or agent on disk.
    UnknownTarget,
    /// The key is there twice, or in two spellings that score alike.
    DuplicateKey,
    /// A part of the key, or a word of a part, is empty.
    EmptyPart,
    /// One common word sets the route off.
    CommonWord,
    /// No route leads to a skill or agent that is not protected.
    NoRoute,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownTarget => "unknown-target",
            Self::DuplicateKey => "duplicate-key",
            Self::EmptyPart => "empty-part",
            Self::CommonWord => "common-word",
            Self::NoRoute => "no-route",
        }
    }
}

impl Framework<'_> {
    /// By kind, and within a kind the worst or the earliest first.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = self.unknown_targets();
        findings.extend(self.duplicate_keys());
        findings.extend(self.table.routes.iter().filter_map(|route| self.empty_part(route)));
        findings.extend(self.common_words());
        findings.extend(self.unrouted());
        findings
    }

    fn finding(&self, kind: FindingKind, route: &Route, message: String, help: &str) -> Finding {
        Finding {
            kind,
            file: show_path(&self.table.file),
            line: route.line,
            intent: Some(route.key.written.clone()),
            skill: route.target.clone(),
            message,
            help: help.into(),
        }
    }

    fn unknown_targets(&self) -> Vec<Finding> {
        let routes = self.table.routes.iter();
        let unknown = routes.filter(|route| self.catalog.resolve(&route.target).is_none());
        let findings = unknown.enumerate().map(|(at, route)| {
            let (key, target) = (&route.key.written, &route.target);
            let near = (at < MOST_SUGGESTIONS).then(|| nearest(target, self.catalog.names()));
            let help = near.flatten().map_or_else(
                || "remove the route, or add its skill".into(),
                |name| format!("did you mean `{name}`?"),
            );
            let message =
                format!("`{key}` leads to `{target}`, and no skill or agent has that name");
            self.finding(FindingKind::UnknownTarget, route, message, &help)
        });
        findings.collect()
    }

    fn duplicate_keys(&self) -> Vec<Finding> {
        let mut messages = Vec::new();
        let mut firsts: FxHashMap<Vec<&str>, &Route> = FxHashMap::default();
        for route in &self.table.routes {
            let key = &route.key.written;
            for (line, lost) in &route.replaces {
                let message =
                    format!("the duplicate key `{key}` replaces line {line}, a route to {lost}");
                messages.push((route, message));
            }
            let mut terms: Vec<_> = route.key.parts.iter().map(|p| p.term.text.as_str()).collect();
            terms.sort_unstable();
            let first = *firsts.entry(terms).or_insert(route);
            if first.key.written != *key {
                let (other, line) = (&first.key.written, first.line);
                let message =
                    format!("`{key}` is a duplicate of `{other}` on line {line}, and never wins");
                messages.push((route, message));
            }
        }
        let help = "keep one, or give each its own keywords";
        let findings = messages.into_iter();
        findings
            .map(|(route, text)| self.finding(FindingKind::DuplicateKey, route, text, help))
            .collect()
    }

    fn empty_part(&self, route: &Route) -> Option<Finding> {
        let (key, parts) = (&route.key.written, &route.key.parts);
        let message = if parts.iter().any(|part| part.term.text.trim().is_empty()) {
            format!("`{key}` has an empty part, which can match any prompt")
        } else {
            let has_gap = |pieces: &[Box<str>]| pieces.iter().any(|piece| piece.is_empty());
            let part = &parts.iter().find(|part| has_gap(&part.term.pieces))?.written;
            format!("`{part}` has an empty word, which matches a space at either end of a prompt")
        };
        Some(self.finding(
            FindingKind::EmptyPart,
            route,
            message,
            "remove the spare `/`, `-` or space",
        ))
    }

    /// Scores each common word as a prompt of its own, so that this follows the scorer in use.
    fn common_words(&self) -> Vec<Finding> {
        let scoring = self.options.scoring;
        let common: Vec<_> = words::common().collect();
        let index = PromptIndex::new(common.iter().copied());
        let mut found = Vec::new();
        for route in &self.table.routes {
            // What an empty part gives every prompt is not the word's doing.
            let floor = route.key.score(&Words::new("\0"), scoring.scorer);
            let mut scores = index.scores(&route.key, scoring.scorer);
            scores.retain(|&(_, score)| score >= scoring.threshold && score > floor);
            let rank = |&(at, score): &(usize, f64)| (words::is_grammar(common[at]), score as u64);
            scores.order_by_key(|scored| std::cmp::Reverse(rank(scored)));
            let Some(worst) = scores.first().map(rank) else { continue };
            let listed: Vec<_> = (scores.iter().take(4))
                .map(|&(at, score)| format!("`{}` alone scores {}", common[at], points(score)))
                .collect();
            let (key, target) = (&route.key.written, &route.target);
            let message = format!(
                "one common word is enough to match `{key}` ({target}): {}",
                listed.join(", ")
            );
            let help = "any one word of a keyword can match, so leave the common ones out";
            found.push((worst, self.finding(FindingKind::CommonWord, route, message, help)));
        }
        found.order_by_key(|&(worst, _)| std::cmp::Reverse(worst));
        found.into_iter().map(|(_, finding)| finding).collect()
    }

    fn unrouted(&self) -> impl Iterator<Item = Finding> {
        let targets = self.catalog.targets.iter();
        let unrouted = targets.filter(|t| !t.protected && !self.has_route(t.address));
        unrouted.map(|target| {
            let noun = if target.kind == TargetKind::Agent { "agent" } else { "skill" };
            Finding {
                kind: FindingKind::NoRoute,
                file: show_path(&target.skill.file),
                line: 1,
                intent: None,
                skill: target.skill.name.clone(),
                message: format!("the {noun} {} has no route", target.skill.name),
                help: "`skillcue routes --fix` proposes routes; list under `protect` those that need none".into(),
            }
        })
    }
}
