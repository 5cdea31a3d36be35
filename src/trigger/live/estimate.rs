//! How many tokens a trial should take, from the size of its first request.

use crate::agent::Agent;
use crate::engine::{Estimate, Policy, Quote};
use crate::transcript::Tokens;

/// A token is from three to four bytes of such a request, by the model's tokenizer.
const BYTES_IN_A_TOKEN: [u64; 2] = [3, 4];
/// A reply is a tool call or a few sentences.
const REPLY_TOKENS: [u64; 2] = [40, 250];
/// What a tool call and its result add to the next request.
const TURN_TOKENS: u64 = 500;
/// One skill's entry in a listing, where only the number of skills is known.
const USUAL_ENTRY_BYTES: usize = 330;
const USUAL_BUILTINS_BYTES: usize = 6_000;
const USUAL_LISTING_BUDGET: usize = 30_000;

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
    pub fn with_warm_cache(self, mut quote: Quote, is_repeat: bool) -> Quote {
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

/// What one trial each of so many prompts costs on the agent's default model, with no agent to ask.
pub fn usual_cost(agent: Agent, roster_size: usize, prompts: usize) -> Option<Estimate> {
    let listing = USUAL_BUILTINS_BYTES + roster_size * USUAL_ENTRY_BYTES;
    let size = RequestSize::usual(agent, listing.min(USUAL_LISTING_BUDGET));
    let turns = super::job::USUAL_TURNS;
    let quote = size.quote("", turns, false, agent.usual_model(), &Policy::default());
    let (first, later) = (prompts.min(1), prompts.saturating_sub(1));
    let cold = quote.cost()?.times(first, first);
    Some(cold + size.with_warm_cache(quote, false).cost()?.times(later, later))
}
