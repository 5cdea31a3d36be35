//! What the writer's requests would cost, and what some of them did.

use super::{Writer, WriterUsage};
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
    let quoted = requests.iter().map(|some| (writer.quote(some.bytes), some.fewest, some.most));
    let (billing, model) = (&writer.billing, Some(writer.usage.model.clone()));
    let runtime = RuntimeInfo { name: WRITER.into(), model, ..RuntimeInfo::default() };
    let plan =
        Plan::of_quotes(runtime, &billing.payer, cases, &Vec::from_iter(quoted), billing.policy);
    Plan { uses_quota: billing.uses_quota, ..plan }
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
