//! What becomes of one prompt, given the routes that match it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::Address;
use super::score::is_tie;

/// What became of a prompt, from best to worst.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum RouteVerdict {
    /// It went where it should.
    Pass,
    /// It passed, with under twice the threshold.
    Weak,
    /// It went to another target.
    Misroute,
    /// Its target tied with another for the top score.
    Conflict,
    /// Its target has no route, or no route reached the threshold.
    Unreachable,
}

impl RouteVerdict {
    pub fn passes(self) -> bool {
        self <= Self::Weak
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Weak => "WEAK",
            Self::Misroute => "MISROUTE",
            Self::Conflict => "CONFLICT",
            Self::Unreachable => "UNREACHABLE",
        }
    }
}

/// Where a prompt must go, and where it must not.
#[derive(Clone, Copy, Debug)]
pub struct Expect {
    pub reach: Option<Address>,
    pub avoid: Option<Address>,
}

/// A route that scores above zero for a prompt.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Its place in the router's order.
    pub route: usize,
    /// `None` for a route to nothing.
    pub owner: Option<Address>,
    pub score: f64,
}

/// The first route with the highest score.
pub fn best(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.max_by(|a, b| a.score.total_cmp(&b.score).then(b.route.cmp(&a.route)))
}

/// A verdict, and the route that took the prompt.
#[derive(Clone, Copy, Debug)]
pub struct Routing {
    pub verdict: RouteVerdict,
    pub taken_by: Option<Hit>,
}

impl Expect {
    /// The target that must take the prompt. A negative case's rival must only if it has a route.
    pub fn due(self, has_route: bool) -> Option<Address> {
        self.reach.filter(|_| has_route || self.avoid.is_none())
    }

    /// `has_route` tells whether the target to reach has any route at all.
    pub fn judge(
        self,
        hits: impl Iterator<Item = Hit> + Clone,
        has_route: bool,
        threshold: f64,
    ) -> Routing {
        let taken_by = best(hits.clone()).filter(|hit| hit.score >= threshold);
        let verdict = match (taken_by, self.due(has_route)) {
            (Some(winner), _) if self.avoid.is_some() && winner.owner == self.avoid => {
                RouteVerdict::Misroute
            }
            (_, None) => RouteVerdict::Pass,
            (Some(winner), Some(_)) if has_route => {
                let mut top = hits.filter(|hit| is_tie(hit.score, winner.score));
                if top.clone().all(|hit| hit.owner != self.reach) {
                    RouteVerdict::Misroute
                } else if top.any(|hit| hit.owner != self.reach) {
                    RouteVerdict::Conflict
                } else if winner.score < 2.0 * threshold {
                    RouteVerdict::Weak
                } else {
                    RouteVerdict::Pass
                }
            }
            _ => RouteVerdict::Unreachable,
        };
        Routing { verdict, taken_by }
    }
}
