//! Retries, on the schedule of the official SDKs.

use std::time::Duration;

use super::{Model, ModelError, Reply, Request};
use crate::process::interrupt;

const RETRIES: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more than this would only refuse an earlier try.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A model whose transient failures are tried again.
pub struct Retrying<M>(pub M);

impl<M: Model> Model for Retrying<M> {
    fn reply(&self, request: &Request) -> Result<Reply, ModelError> {
        let mut retries = 0;
        loop {
            let mut error = match self.0.reply(request) {
                Err(error) if error.transient => error,
                result => return result,
            };
            let wait = error.retry_after.unwrap_or_else(|| backoff(retries));
            if wait > LONGEST_WAIT {
                let wait = humantime::format_duration(Duration::from_secs(wait.as_secs()));
                error.help = format!("the server asks for a wait of {wait}: run it again then");
                return Err(error);
            }
            if retries == RETRIES {
                error.message += &format!(" (tried {} times)", RETRIES + 1);
                return Err(error);
            }
            if !interrupt::sleep(wait) {
                return Err(ModelError::interrupted());
            }
            retries += 1;
        }
    }
}

/// Doubles each time, less up to a quarter so that clients do not return in step.
fn backoff(retries: u32) -> Duration {
    (FIRST_WAIT * (1 << retries)).mul_f64(1.0 - fastrand::f64() / 4.0)
}
