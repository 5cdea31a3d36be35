//! What the writer's requests would cost, and what some of them did.

use super::{Writer, WriterUsage};
use crate::provider::PRICES_AS_OF;
use crate::transcript::Tokens;
use crate::trigger::RuntimeInfo;
use crate::trigger::live::Plan;

/// Stands for the runtime in a plan whose "trials" are requests to the writer.
pub const WRITER: &str = "writer";

/// Some requests that are alike.
#[derive(Clone, Copy)]
pub struct Requests {
    pub bytes: usize,
    pub fewest: usize,
    pub most: usize,
}

/// For `requests` that should bring this many `cases`.
pub fn writer_plan(writer: &Writer, cases: usize, requests: &[Requests]) -> Plan {
    let quoted = || requests.iter().map(|some| (writer.quote(some.bytes), some.fewest, some.most));
    let costs = quoted().map(|(quote, fewest, most)| Some(quote.cost()?.times(fewest, most)));
    let (cost_usd, billing): (Option<_>, _) = (costs.sum(), &writer.billing);
    let model = Some(writer.usage.model.clone());
    Plan {
        runtime: RuntimeInfo { name: WRITER.into(), model, ..RuntimeInfo::default() },
        login: billing.payer.clone(),
        warning: None,
        cases,
        trials_cached: 0,
        trials_new: requests.iter().map(|some| some.fewest).sum(),
        trials_new_at_most: requests.iter().map(|some| some.most).sum(),
        cost_usd,
        tokens: quoted().map(|(quote, fewest, most)| quote.tokens().times(fewest, most)).sum(),
        prices_as_of: (cost_usd.is_some() && billing.policy.price.is_none())
            .then(|| PRICES_AS_OF.into()),
        uses_quota: billing.uses_quota,
        baseline: None,
    }
}

impl WriterUsage {
    /// What has been added since it was `before`.
    pub(super) fn since(&self, before: &Self) -> Self {
        let (now, then) = (self.tokens, before.tokens);
        let tokens = Tokens {
            input_tokens: now.input_tokens - then.input_tokens,
            output_tokens: now.output_tokens - then.output_tokens,
            cache_read_tokens: now.cache_read_tokens - then.cache_read_tokens,
            cache_write_tokens: now.cache_write_tokens - then.cache_write_tokens,
            cost_usd: now.cost_usd.map(|cost| cost - then.cost_usd.unwrap_or(0.0)),
        };
        let (requests, reused) = (self.requests - before.requests, self.reused - before.reused);
        Self { model: self.model.clone(), requests, reused, tokens }
    }
}
