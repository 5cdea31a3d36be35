//! The one table of prices.
//!
//! The figures are the providers' list prices, as pydantic's `genai-prices` 0.4.0 (MIT) had them on
//! [`PRICES_AS_OF`]. They hold for requests of ordinary length and caches of the default lifetime.
//! Sonnet 5.6 and Opus 5.6 share their forerunners' rows: Claude Code 2.1.358 reckons the same for
//! their input and output.

use std::str::FromStr;

use crate::transcript::Tokens;

pub const PRICES_AS_OF: &str = "2026-12-25";

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
}

/// The models, then their input, output, cache read and cache write. An agent's own alias, such as
/// `sonnet`, stands beside the model that it means today.
#[rustfmt::skip]
const TABLE: &[(&str, [f64; 4])] = &[
    ("claude-haiku-5-5 haiku",                        [0.1, 0.5, 0.01, 0.125]),
    ("claude-haiku-4-5",                              [1.0, 5.0, 0.1, 1.25]),
    ("claude-sonnet-5-6 claude-sonnet-5-5 sonnet",    [2.0, 10.0, 0.1, 2.5]),
    ("claude-sonnet-5",                               [2.0, 10.0, 0.2, 2.5]),
    ("claude-sonnet-4-6 claude-sonnet-4-5 claude-sonnet-4-0 claude-sonnet-4",
                                                      [3.0, 15.0, 0.3, 3.75]),
    ("claude-opus-5-6 claude-opus-5-5 opus",          [4.0, 20.0, 0.2, 5.0]),
    ("claude-opus-5 claude-opus-4-8 claude-opus-4-7 claude-opus-4-6 claude-opus-4-5",
                                                      [5.0, 25.0, 0.5, 6.25]),
    ("claude-opus-4-1 claude-opus-4-0 claude-opus-4", [15.0, 75.0, 1.5, 18.75]),
    ("claude-fable-5-2 claude-mythos-5-2 fable",      [8.0, 40.0, 0.2, 10.0]),
    ("claude-fable-5-1",                              [10.0, 50.0, 0.25, 12.5]),
    ("claude-fable-5",                                [10.0, 50.0, 1.0, 12.5]),
    ("gpt-6.3-astra gpt-6.2-astra",                   [8.0, 40.0, 0.4, 10.0]),
    ("gpt-6.2-sol gpt-6.1-sol",                       [2.0, 10.0, 0.1, 2.5]),
    ("gpt-6.1-terra",                                 [1.0, 5.0, 0.05, 1.25]),
    ("gpt-6-astra",                                   [10.0, 50.0, 1.0, 12.5]),
    ("gpt-6-sol",                                     [2.0, 10.0, 0.2, 2.5]),
    ("gpt-6-luna",                                    [0.1, 0.5, 0.01, 0.125]),
    ("gpt-5.6-sol gpt-5.6",                           [5.0, 30.0, 0.5, 6.25]),
    ("gpt-5.6-terra",                                 [2.0, 12.0, 0.2, 2.5]),
    ("gpt-5.6-luna",                                  [0.2, 1.2, 0.02, 0.25]),
    ("gpt-5.5",                                       [5.0, 30.0, 0.5, 5.0]),
    ("gpt-5.4",                                       [2.5, 15.0, 0.25, 2.5]),
    ("gpt-5.4-mini",                                  [0.75, 4.5, 0.075, 0.75]),
    ("gpt-5.4-nano",                                  [0.2, 1.25, 0.02, 0.2]),
    ("gpt-5.3 gpt-5.3-codex gpt-5.2 gpt-5.2-codex",   [1.75, 14.0, 0.175, 1.75]),
    ("gpt-5.1 gpt-5.1-codex gpt-5.1-codex-max gpt-5 gpt-5-codex",
                                                      [1.25, 10.0, 0.125, 1.25]),
    ("gpt-5-mini gpt-5.1-codex-mini",                 [0.25, 2.0, 0.025, 0.25]),
    ("gpt-5-nano",                                    [0.05, 0.4, 0.005, 0.05]),
    ("gpt-4.1 o3",                                    [2.0, 8.0, 0.5, 2.0]),
    ("gpt-4.1-mini",                                  [0.4, 1.6, 0.1, 0.4]),
    ("gpt-4o",                                        [2.5, 10.0, 1.25, 2.5]),
    ("gpt-4o-mini",                                   [0.15, 0.6, 0.075, 0.15]),
    ("o4-mini",                                       [1.1, 4.4, 0.275, 1.1]),
    ("gemini-4-argon gemini-4-carbon",                [4.0, 20.0, 0.2, 4.0]),
    ("gemini-4-neon",                                 [3.0, 15.0, 0.15, 3.0]),
    ("gemini-4-hydrogen",                             [1.5, 7.5, 0.075, 1.5]),
    // These cost half as much until the end of 2026. A cap must not rest on that.
    ("gemini-3.8-flash gemini-3.7-flash gemini-3.6-flash gemini-2.5-pro flash",
                                                      [1.5, 7.5, 0.15, 1.5]),
    ("gemini-3.5-flash",                              [1.5, 9.0, 0.15, 1.5]),
    ("gemini-3.5-flash-lite gemini-2.5-flash",        [0.3, 2.5, 0.03, 0.3]),
    ("gemini-3.1-pro gemini-3-pro",                   [2.0, 12.0, 0.2, 2.0]),
    ("gemini-3.1-flash-lite",                         [0.25, 1.5, 0.025, 0.25]),
    ("gemini-3-flash",                                [0.5, 3.0, 0.05, 0.5]),
];

impl Price {
    /// The list price of a model, as a user, an agent or a gateway names it.
    pub fn of(model: &str) -> Option<Self> {
        let id = plain_id(model);
        let is_it = |known: &str| known.replace('.', "-") == id;
        let (_, prices) = TABLE.iter().find(|(ids, _)| ids.split(' ').any(is_it))?;
        let [input, output, cache_read, cache_write] = *prices;
        Some(Self { input, output, cache_read, cache_write })
    }

    /// In US dollars.
    pub fn cost(self, tokens: Tokens) -> f64 {
        let Tokens { cache_read_tokens: read, cache_write_tokens: written, .. } = tokens;
        let uncached = tokens.input_tokens.saturating_sub(read.saturating_add(written));
        let parts = [
            (uncached, self.input),
            (read, self.cache_read),
            (written, self.cache_write),
            (tokens.output_tokens, self.output),
        ];
        parts.iter().map(|&(tokens, price)| tokens as f64 * price).sum::<f64>() / 1e6
    }
}

/// Without its provider, region, date or context size, and with dashes for dots. Any other ending,
/// such as `-pro`, makes another model with another price.
fn plain_id(model: &str) -> String {
    let model = model.to_lowercase();
    let name = model.split(['[', '@']).next().unwrap_or_default().trim_end_matches("-v1:0");
    let name = name.rsplit(['/', ':']).next().unwrap_or_default();
    let name = name.rsplit("anthropic.").next().unwrap_or_default().replace('.', "-");
    let is_ending = |part: &&str| {
        matches!(*part, "latest" | "preview")
            || (part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    name.split('-').take_while(|part| !is_ending(part)).collect::<Vec<_>>().join("-")
}

/// `IN,OUT`. Nothing is known of such a model's cache, so all its input costs the same.
impl FromStr for Price {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (input, output) = text.split_once(',')?;
            let (input, output) = (parse_dollars(input)?, parse_dollars(output)?);
            Some(Self { input, output, cache_read: input, cache_write: input })
        };
        parse().ok_or("expected the dollars for a million input and output tokens, such as 3,15")
    }
}

/// An amount such as `0.5` or `$2`.
pub fn parse_dollars(text: &str) -> Option<f64> {
    let amount: f64 = text.trim().trim_start_matches('$').parse().ok()?;
    (0.0..=1e6).contains(&amount).then_some(amount.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_known_however_it_is_named_and_a_relative_is_not() {
        for (model, input) in [
            ("sonnet", Some(2.0)),
            ("claude:Opus[1m]", Some(4.0)),
            ("anthropic:claude-haiku-4-5-20251001", Some(1.0)),
            ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", Some(3.0)),
            ("claude-opus-4-1@20250805", Some(15.0)),
            ("openrouter/anthropic/claude-sonnet-4.6", Some(3.0)),
            ("openai/gpt-5.4-mini-2026-03-17", Some(0.75)),
            ("gemini-3-pro-preview", Some(2.0)),
            ("gpt-5.5-pro", None),
            ("claude-sonnet-5-9", None),
            ("openai:qwen3:8b", None),
            ("", None),
        ] {
            assert_eq!(Price::of(model).map(|price| price.input), input, "{model}");
        }
    }

    #[test]
    fn cached_tokens_are_part_of_the_input_and_have_their_own_prices() {
        let tokens = Tokens::new(1_000_000, 100_000).cached(600_000, 300_000);
        let cost = |price: Price| (price.cost(tokens) * 100.0).round();
        assert_eq!(cost(Price::of("sonnet").unwrap()), 20.0 + 6.0 + 75.0 + 100.0);
        assert_eq!(cost("3,15".parse().unwrap()), 300.0 + 150.0);
    }
}
