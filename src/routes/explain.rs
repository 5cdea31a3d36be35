//! Why a prompt went where it did.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::board::Board;
use super::report::KIND;
use super::score::{Key, Rule, Words, is_tie};
use super::table::{Route, Table};
use super::verdict::{Hit, RouteVerdict, best};
use super::words::{bare_words, is_common};
use super::{Framework, Scoring};
use crate::error::{Error, Result};
use crate::settings::Scorer;
use crate::text::{Order, SCHEMA_VERSION};

const MAX_PROMPT_BYTES: usize = 256 * 1024;

/// The route with the highest score for a prompt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Match {
    /// The route's key.
    pub intent: String,
    pub routed_to: String,
    #[serde(serialize_with = "whole_if_possible")]
    pub score: f64,
    /// The routes to other targets that have the same score, and lose only by coming later.
    pub ties: Vec<Tie>,
    /// Each part of the key. Their points add up to the score.
    pub parts: Vec<Share>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tie {
    pub intent: String,
    pub routed_to: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub part: String,
    #[serde(serialize_with = "whole_if_possible")]
    pub points: f64,
    /// Null for a part that earned nothing.
    pub rule: Option<Rule>,
    /// The text that was found in the prompt.
    pub matched: Option<String>,
}

/// The result of `skillcue routes --prompt`, where any route matches.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PromptReport {
    pub schema_version: String,
    pub kind: String,
    #[serde(flatten)]
    pub best: Match,
    #[serde(flatten)]
    pub scoring: Scoring,
    /// Whether the router would act on this match.
    pub reaches_threshold: bool,
}

/// Scores one prompt. The second value warns of quirks in the formula that decided the result.
pub fn route_prompt(
    table: &Table,
    prompt: &str,
    scoring: Scoring,
) -> Result<(Option<PromptReport>, Vec<String>)> {
    if prompt.len() > MAX_PROMPT_BYTES {
        return Err(Error::usage("the prompt is larger than the limit of 256 KiB", "shorten it"));
    }
    let top = |words: &Words| {
        let scores = table.routes.iter().map(|route| route.key.score(words, scoring.scorer));
        let hits = scores.enumerate().map(|(route, score)| Hit { route, owner: None, score });
        let hits: Vec<_> = hits.filter(|hit| hit.score > 0.0).collect();
        Match::of(&table.routes, hits.into_iter(), words, scoring.scorer)
    };
    let found = top(&Words::new(prompt));
    let mut warnings: Vec<_> = found.iter().flat_map(Match::quirks).collect();
    if let Some(plain) = top(&without_punctuation(prompt))
        && found.as_ref().is_none_or(|found| plain.score > found.score)
    {
        let (score, target) = (points(plain.score), plain.routed_to);
        warnings
            .push(format!("without its punctuation, the prompt would score {score} for {target}"));
    }
    let report = found.map(|best| PromptReport {
        schema_version: SCHEMA_VERSION.into(),
        kind: KIND.into(),
        reaches_threshold: best.score >= scoring.threshold,
        best,
        scoring,
    });
    Ok((report, warnings))
}

impl Match {
    pub(super) fn of(
        routes: &[Route],
        hits: impl Iterator<Item = Hit> + Clone,
        prompt: &Words,
        scorer: Scorer,
    ) -> Option<Self> {
        let winner = best(hits.clone())?;
        let route = &routes[winner.route];
        let is_rival = |hit: &Hit| {
            routes[hit.route].target != route.target
                && (hit.owner.is_none() || hit.owner != winner.owner)
        };
        let ties = hits.filter(|hit| is_tie(hit.score, winner.score)).filter(is_rival).map(|hit| {
            let Route { key, target, .. } = &routes[hit.route];
            Tie { intent: key.written.clone(), routed_to: target.clone() }
        });
        Some(Self {
            intent: route.key.written.clone(),
            routed_to: route.target.clone(),
            score: winner.score,
            ties: ties.collect(),
            parts: shares(&route.key, prompt, scorer),
        })
    }

    /// The winner's target, then those that tie with it, each once.
    pub fn competitors(&self) -> Vec<&str> {
        let mut names = vec![self.routed_to.as_str()];
        for tie in &self.ties {
            if !names.contains(&tie.routed_to.as_str()) {
                names.push(&tie.routed_to);
            }
        }
        names
    }

    /// The text in the prompt that earned the most.
    pub(super) fn decisive_word(&self) -> Option<&str> {
        self.parts.iter().min_by(|a, b| b.points.total_cmp(&a.points))?.matched.as_deref()
    }

    fn quirks(&self) -> impl Iterator<Item = String> {
        self.parts.iter().filter_map(|share| {
            let (found, earned) = (share.matched.as_deref()?, points(share.points));
            if found.trim().is_empty() {
                return Some(format!("an empty part of `{}` earns {earned}", self.intent));
            }
            is_common(found)
                .then(|| format!("the common word `{found}` earns {earned} for `{}`", share.part))
        })
    }

    /// Which words of which route earned the score.
    pub fn reason(&self) -> String {
        let mut matches: Vec<_> = self.parts.iter().filter(|share| share.rule.is_some()).collect();
        matches.order_by(|a, b| a.matched.cmp(&b.matched));
        let found = matches.chunk_by(|a, b| a.matched == b.matched).map(|same| {
            let Share { part, matched, rule, .. } = same[0];
            match (matched.as_deref().unwrap_or_default(), rule) {
                (word, _) if word.trim().is_empty() => "an empty part".into(),
                (word, _) if same.len() > 1 => format!("`{word}` ({} times)", same.len()),
                (word, Some(Rule::Substring)) => format!("`{word}` (as a substring)"),
                (word, _) if word.len() < part.len() => format!("`{word}` (of `{part}`)"),
                (word, _) => format!("`{word}`"),
            }
        });
        let found: Vec<String> = found.collect();
        format!(
            "{} in the route `{}` scored {}",
            found.join(" and "),
            self.intent,
            points(self.score)
        )
    }
}

pub(super) fn shares(key: &Key, prompt: &Words, scorer: Scorer) -> Vec<Share> {
    let shares = key.parts.iter().map(|part| {
        let earned = part.earn(prompt, scorer);
        Share {
            part: part.written.clone(),
            points: earned.as_ref().map_or(0.0, |earned| key.total(earned.count, earned.weight)),
            rule: earned.as_ref().map(|earned| earned.rule),
            matched: earned.map(|earned| earned.found.into()),
        }
    });
    shares.collect()
}

impl Framework<'_> {
    /// Why a prompt is not PASS.
    pub(super) fn cause(&self, board: &Board, at: usize, top: Option<&Match>) -> Option<String> {
        let verdict = board.outcome(at).verdict;
        if verdict == RouteVerdict::Pass {
            return None;
        }
        let (prompt, threshold) = (&board.prompts[at], self.options.scoring.threshold);
        let reason = top.map_or_else(|| "no route matches".into(), Match::reason);
        let Some(expected) = board.expected(at) else { return Some(reason) };
        let name = &self.catalog.at(expected).skill.name;
        if !self.has_route(expected) {
            let taken = top.filter(|top| top.score >= threshold);
            let instead = taken.map(|top| format!("; it goes to {}: {reason}", top.routed_to));
            return Some(format!("{name} has no route{}", instead.unwrap_or_default()));
        }
        let own = best(board.hits(at).filter(|hit| hit.owner == Some(expected)));
        let own = own.map_or(0.0, |hit| hit.score);
        let detail = match (verdict, top) {
            (_, None) => String::new(),
            (RouteVerdict::Weak, _) => {
                format!(", under twice the threshold of {}", points(threshold))
            }
            (RouteVerdict::Unreachable, _) => {
                format!(", under the threshold of {}", points(threshold))
            }
            (RouteVerdict::Conflict, Some(top)) => {
                let keys: Vec<_> = top.ties.iter().map(|tie| tie.intent.as_str()).collect();
                format!(", and so did `{}`", keys.join("` and `"))
            }
            _ => format!("; {name} scored {}", points(own)),
        };
        let plain = without_punctuation(&prompt.text);
        let own_routes = board.routes.iter().filter(|route| route.owner == Some(expected));
        let scores = own_routes.map(|route| route.key.score(&plain, self.options.scoring.scorer));
        let unhidden = scores.fold(own, f64::max);
        let quirk = (unhidden > own)
            .then(|| format!("; without punctuation, {name} would score {}", points(unhidden)));
        Some([reason, detail, quirk.unwrap_or_default()].concat())
    }
}

fn without_punctuation(prompt: &str) -> Words {
    Words::new(&bare_words(prompt).collect::<Vec<_>>().join(" "))
}

/// A score as text, with at most two decimals.
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}

/// Writes `9`, as JavaScript does, and not `9.0`.
pub fn whole_if_possible<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    let whole = *number as u32;
    if f64::from(whole) == *number { to.serialize_u32(whole) } else { to.serialize_f64(*number) }
}
