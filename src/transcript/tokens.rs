//! A model's usage.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a model was paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tokens {
    /// Cached tokens included.
    pub input_tokens: u64,
    /// What the model wrote.
    pub output_tokens: u64,
    /// The part of the input that came from the provider's prompt cache.
    pub cache_read_tokens: u64,
    /// The part of the input that was written to that cache, where the provider says.
    pub cache_write_tokens: u64,
    /// In US dollars: as the agent reports it, or else at the model's price.
    pub cost_usd: Option<f64>,
}

impl Tokens {
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }

    /// For a provider that counts the cache's tokens within the input.
    pub fn cached(self, read: u64, written: u64) -> Self {
        Self { cache_read_tokens: read, cache_write_tokens: written, ..self }
    }

    /// For a provider that counts them beside the input.
    pub fn plus_cached(self, read: u64, written: u64) -> Self {
        let input_tokens = self.input_tokens.saturating_add(read).saturating_add(written);
        Self { input_tokens, ..self.cached(read, written) }
    }

    pub fn total(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(other.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(other.cache_write_tokens);
        self.cost_usd = [self.cost_usd, other.cost_usd].into_iter().flatten().reduce(|a, b| a + b);
    }
}
