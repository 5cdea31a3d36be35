//! The table of which wordings lean towards a skill, and which towards none.

use std::collections::BTreeMap;

use skillcue::internals::training::wordings;

use crate::background::FEWEST_REPOSITORIES;
use crate::corpus::Case;

/// Every wording starts with this many votes, cast as all votes are on average.
const PRIOR_VOTES: f64 = 4.0;

/// One repository's vote on each wording: the share of its prompts with that wording that should
/// fire. It has one vote however often it repeats itself.
pub struct Votes(BTreeMap<String, f64>);

impl Votes {
    pub fn of(cases: &[Case]) -> Self {
        let mut counts = BTreeMap::<_, (f64, f64)>::new();
        for case in cases {
            for wording in wordings(&case.prompt) {
                let (firing, all) = counts.entry(wording).or_default();
                *firing += f64::from(case.should_fire);
                *all += 1.0;
            }
        }
        Self(counts.into_iter().map(|(wording, (firing, all))| (wording, firing / all)).collect())
    }
}

/// For each wording, the sum and the number of its votes.
pub struct Tally<'a>(BTreeMap<&'a str, (f64, usize)>);

impl<'a> Tally<'a> {
    pub fn of(all: impl Iterator<Item = &'a Votes>) -> Self {
        let mut tally = BTreeMap::<_, (f64, usize)>::new();
        for (wording, vote) in all.flat_map(|votes| &votes.0) {
            let sum = tally.entry(wording.as_str()).or_default();
            *sum = (sum.0 + vote, sum.1 + 1);
        }
        tally.retain(|_, sum| sum.1 >= FEWEST_REPOSITORIES);
        Self(tally)
    }

    /// Log-odds against the average, as they would be without one of the counted repositories.
    pub fn leanings(&self, without: Option<&Votes>) -> Vec<(&'a str, f64)> {
        let rest = self.0.iter().map(|(&wording, &(sum, votes))| {
            let own = without.and_then(|votes| votes.0.get(wording));
            (wording, sum - own.unwrap_or(&0.0), votes - usize::from(own.is_some()))
        });
        let rest: Vec<_> = rest.filter(|&(.., votes)| votes >= FEWEST_REPOSITORIES).collect();
        let (sum, votes) = rest.iter().fold((1.0, 2), |all, one| (all.0 + one.1, all.1 + one.2));
        let average = sum / votes as f64;
        let log_odds = |share: f64| (share / (1.0 - share)).ln();
        let leaning = |(wording, sum, votes): (_, f64, usize)| {
            let share = (sum + PRIOR_VOTES * average) / (votes as f64 + PRIOR_VOTES);
            (wording, log_odds(share) - log_odds(average))
        };
        rest.into_iter().map(leaning).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn votes(cases: &[(&str, bool)]) -> Votes {
        let case = |&(prompt, should_fire): &(&str, bool)| Case {
            prompt: prompt.into(),
            skill: 0,
            should_fire,
        };
        Votes::of(&cases.iter().map(case).collect::<Vec<_>>())
    }

    #[test]
    fn a_repository_that_is_left_out_leaves_no_trace() {
        let all = [
            votes(&[("explain git", false), ("merge it", true)]),
            votes(&[("explain tcp", false), ("merge them", true)]),
            votes(&[("explain git", true), ("merge tcp", false)]),
        ];
        let leanings = Tally::of(all[..2].iter()).leanings(None);
        assert_eq!(Tally::of(all.iter()).leanings(Some(&all[2])), leanings);
        let signs: Vec<_> =
            leanings.iter().map(|(wording, lean)| (*wording, *lean > 0.0)).collect();
        assert_eq!(
            signs,
            [("^ explain", false), ("^ merg", true), ("explain", false), ("merg", true)]
        );
    }
}
