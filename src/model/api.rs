//! A model behind an HTTP API.

use std::env;

use serde_json::Value;

use super::endpoint::Endpoint;
use super::http::Client;
use super::{
    Backend, Model, ModelError, ModelErrorKind, ModelSpec, Reply, Request, anthropic, openai,
};
use crate::error::{Error, Result};
use crate::process::interrupt;

/// Local servers take any word as a key, and striking that word from a reply would damage it.
const SHORTEST_REAL_KEY: usize = 16;

/// A wire format.
pub(super) trait Protocol: Sync {
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)>;
    fn body(&self, endpoint: &Endpoint, model: &str, request: &Request) -> Value;
    /// Reads a successful response. The error says what it held in place of a reply.
    fn reply(&self, body: &str) -> Result<Reply, (ModelErrorKind, String)>;
}

/// Makes one attempt for each request: [`Retrying`](super::Retrying) adds more.
pub struct Api {
    protocol: &'static dyn Protocol,
    client: Client,
    model: String,
}

impl Api {
    /// Fails, before anything is sent, on a bad URL or a missing key.
    pub fn new(spec: &ModelSpec, base_url: Option<&str>) -> Result<Self> {
        let (protocol, model): (&dyn Protocol, _) = match (spec.backend, &spec.model) {
            (Backend::Anthropic, Some(model)) => (&anthropic::Messages, model),
            (Backend::OpenAi, Some(model)) => (&openai::ChatCompletions, model),
            _ => {
                let help = "give anthropic:MODEL or openai:MODEL";
                return Err(Error::usage(format!("`{spec}` is an agent, not an API"), help));
            }
        };
        let endpoint =
            Endpoint::resolve(spec.backend, model, base_url, |name| env::var(name).ok())?;
        Ok(Self { protocol, client: Client::new(endpoint), model: model.clone() })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.client.endpoint
    }

    pub fn send(
        &self,
        request: &Request,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Reply, ModelError> {
        let endpoint = self.endpoint();
        let body = self.protocol.body(endpoint, &self.model, request);
        let response = self.client.post(
            &self.protocol.headers(endpoint),
            &body,
            request.timeout,
            cancelled,
        )?;
        let response = endpoint.without_key(&response, SHORTEST_REAL_KEY);
        let mut reply = self.protocol.reply(&response).map_err(|(kind, held)| {
            let held = self.client.quote(&held);
            ModelError::new(kind, format!("{} sent no whole reply: {held}", endpoint.url))
        })?;
        // A stream may have split the key across its events.
        reply.text = endpoint.without_key(&reply.text, SHORTEST_REAL_KEY);
        Ok(reply)
    }
}

impl Model for Api {
    fn reply(&self, request: &Request) -> Result<Reply, ModelError> {
        self.send(request, &interrupt::requested)
    }
}
