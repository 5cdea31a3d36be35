//! Dollars and tokens, in the words that every report uses.

use crate::engine::Estimate;
use crate::text::dollars;
use crate::transcript::Tokens;

/// Such as `$0.20 to $0.35`.
pub fn range(cost: Estimate) -> String {
    let [low, high] = [cost.low, cost.high].map(dollars);
    if low == high { low } else { format!("{low} to {high}") }
}

/// What a plan says of its size: dollars, or tokens for a model that has no price.
pub fn planned(cost: Option<Estimate>, tokens: Estimate) -> String {
    match cost {
        Some(cost) => format!("about {}", range(cost)),
        None => format!(
            "about {:.0} to {:.0} tokens (no price is known; --price IN,OUT gives one)",
            tokens.low, tokens.high
        ),
    }
}

/// What was used and paid. It `is_partial` if some of it was stopped before all was counted.
pub fn spent(tokens: Tokens, is_partial: bool) -> String {
    let (at_least, about) = if is_partial { ("at least ", "about ") } else { ("", "") };
    let cache = match (tokens.cache_read_tokens, tokens.cache_write_tokens) {
        (0, 0) => String::new(),
        (read, written) => format!(" ({read} read from the cache, {written} written to it)"),
    };
    let cost = tokens.cost_usd.map(|cost| format!(", {about}{}", dollars(cost)));
    format!(
        "{at_least}{} input{cache} and {} output tokens{}",
        tokens.input_tokens,
        tokens.output_tokens,
        cost.unwrap_or_default()
    )
}
