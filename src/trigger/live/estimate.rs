//! How many tokens a trial should take, from the size of its first request.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LiveOptions;
use super::job::{bodies_for, max_turns_for};
use crate::agent::{Agent, Listing, ListingOptions};
use crate::engine::{Estimate, Policy, Quote};
use crate::skill::Roster;
use crate::suite::Case;
use crate::transcript::Tokens;

/// A token is from three to four bytes of such a request, by the model's tokenizer.
const BYTES_IN_A_TOKEN: [u64; 2] = [3, 4];
/// A reply is a tool call or a few sentences.
const REPLY_TOKENS: [u64; 2] = [40, 250];
/// What a tool call and its result add to the next request.
const TURN_TOKENS: u64 = 500;

/// The first request of a trial, without its prompt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RequestSize {
    pub bytes: usize,
    /// How much of it one prompt's trial can read from the cache that another's wrote.
    pub shared_bytes: usize,
}

impl RequestSize {
    /// From the agent's usual instructions and tools, and a listing of this size.
    pub fn usual(agent: Agent, listing_bytes: usize) -> Self {
        let (own, shared_bytes) = match agent {
            Agent::Claude => (21_000, 18_500),
            // Each of its threads has a cache key of its own.
            Agent::Codex => (43_000, 0),
            Agent::Pi => (6_000, 0),
            _ => (36_000, 0),
        };
        Self { bytes: own + listing_bytes, shared_bytes }
    }

    /// For a trial of `prompt`, which `is_repeat` if one just like it has come before.
    ///
    /// At the least, the model answers at once and the cache has all that it can have. At the most,
    /// nothing is cached beforehand and every turn is used.
    pub fn quote(
        self,
        prompt: &str,
        max_turns: usize,
        is_repeat: bool,
        model: Option<&str>,
        policy: &Policy,
    ) -> Quote {
        let bytes = (self.bytes + prompt.len()) as u64;
        let [most, least] = BYTES_IN_A_TOKEN.map(|size| bytes / size);
        let cached = if is_repeat { least } else { self.shared_tokens() };
        let least = Tokens::new(least, REPLY_TOKENS[0]).cached(cached, 0);
        // Each further request repeats the one before it, which the cache then has, and adds a turn.
        let turns = max_turns.clamp(1, u16::MAX.into()) as u64;
        let input = turns * most + TURN_TOKENS * turns * (turns - 1) / 2;
        let written = most + TURN_TOKENS * (turns - 1);
        let most = Tokens::new(input, turns * REPLY_TOKENS[1]).cached(input - written, written);
        Quote::new(model, policy, least, most)
    }

    /// `quote`, where an earlier trial has cached what all requests share, or for a repeat the whole
    /// request. A plan counts on this where the agent is known to use the cache; a cap never does.
    fn with_warm_cache(self, mut quote: Quote, is_repeat: bool) -> Quote {
        if self.shared_bytes > 0 {
            let bytes = if is_repeat { self.bytes } else { self.shared_bytes };
            let Tokens { cache_read_tokens: read, cache_write_tokens: written, .. } = quote.most;
            let known = written.min(bytes as u64 / BYTES_IN_A_TOKEN[0]);
            quote.most = quote.most.cached(read + known, written - known);
        }
        quote
    }

    pub fn shared_tokens(self) -> u64 {
        self.shared_bytes as u64 / BYTES_IN_A_TOKEN[1]
    }
}

/// The new trials of one prompt in one setting.
pub struct Batch<'a> {
    pub size: RequestSize,
    pub prompt: &'a str,
    /// `None` on an API, which gets one request and may find it too short to cache.
    pub max_turns: Option<usize>,
    pub fewest: usize,
    pub most: usize,
}

impl Batch<'_> {
    pub fn quote(&self, is_repeat: bool, model: Option<&str>, policy: &Policy) -> Quote {
        self.size.quote(self.prompt, self.max_turns.unwrap_or(1), is_repeat, model, policy)
    }

    /// The sum of `measure` over the trials, of which all but a batch's first are repeats. Only the
    /// very first finds the cache empty.
    pub fn total(
        batches: &[Self],
        model: Option<&str>,
        policy: &Policy,
        measure: fn(&Quote) -> Option<Estimate>,
    ) -> Option<Estimate> {
        let leader = batches.iter().position(|batch| batch.fewest > 0);
        let of_batch = |(at, batch): (usize, &Self)| {
            let one = |is_repeat: bool| {
                let quote = batch.quote(is_repeat, model, policy);
                match batch.max_turns.is_some() && (is_repeat || leader != Some(at)) {
                    true => measure(&batch.size.with_warm_cache(quote, is_repeat)),
                    false => measure(&quote),
                }
            };
            let Self { fewest, most, .. } = *batch;
            let repeats = one(true)?.times(fewest.saturating_sub(1), most.saturating_sub(1));
            Some(one(false)?.times(fewest.min(1), most.min(1)) + repeats)
        };
        batches.iter().enumerate().map(of_batch).sum()
    }
}

/// What a first live run with the default options would take, worked out with no agent to ask.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UsualPlan {
    /// One for each distinct prompt with its files.
    pub trials: usize,
    /// In US dollars. Null for an agent whose model is not known beforehand.
    pub cost_usd: Option<Estimate>,
}

impl UsualPlan {
    /// `agent` is Claude Code unless another is named.
    pub fn of(agent: Option<Agent>, roster: &Roster, cases: &[&Case]) -> Self {
        let (agent, options) = (agent.unwrap_or(Agent::Claude), LiveOptions::default());
        let listing = Listing::of(roster, agent, &ListingOptions::default());
        let size = RequestSize::usual(agent, listing.used);
        let (mut settings, mut batches) = (FxHashSet::default(), Vec::new());
        for case in cases {
            let (prompt, turns) = (case.prompt.as_str(), max_turns_for(case, &options));
            if case.runtime.as_ref().is_none_or(|wanted| wanted == agent.name())
                && settings.insert((prompt, turns, bodies_for(case, &options), &case.fixture))
            {
                batches.push(Batch { size, prompt, max_turns: Some(turns), fewest: 1, most: 1 });
            }
        }
        let cost_usd = Batch::total(&batches, agent.usual_model(), &options.policy, Quote::cost);
        Self { trials: batches.len(), cost_usd }
    }
}
