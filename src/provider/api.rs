//! A model behind an HTTP API.

use std::env;

use serde_json::Value;

use super::endpoint::Endpoint;
use super::http::Client;
use super::{Backend, Failure, Model, ModelSpec, Reply, Request, anthropic, openai, responses};
use crate::error::{Error, Result};

/// Local servers take any word as a key, and striking that word from a reply would damage it.
const SHORTEST_REAL_KEY: usize = 16;

/// A wire format.
pub(super) trait Protocol: Sync {
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)>;
    fn body(&self, endpoint: &Endpoint, model: &str, request: &Request) -> Value;
    /// Reads a successful response. The failure says what it held in place of a reply.
    fn reply(&self, body: &str) -> Result<Reply, Failure>;
}

pub struct Api {
    protocol: &'static dyn Protocol,
    client: Client,
    model: String,
}

impl Api {
    /// Fails, before anything is sent, on a bad URL or a missing key.
    pub fn new(spec: &ModelSpec, base_url: Option<&str>) -> Result<Self> {
        let (mut protocol, model): (&dyn Protocol, _) = match (spec.backend, &spec.model) {
            (Backend::Anthropic, Some(model)) => (&anthropic::Messages, model),
            (Backend::OpenAi, Some(model)) => (&openai::ChatCompletions, model),
            _ => {
                let help = "give anthropic:MODEL or openai:MODEL";
                return Err(Error::usage(format!("`{spec}` is an agent, not an API"), help));
            }
        };
        let endpoint =
            Endpoint::resolve(spec.backend, model, base_url, |name| env::var(name).ok())?;
        if endpoint.speaks_responses() {
            protocol = &responses::Responses;
        }
        Ok(Self { protocol, client: Client::new(endpoint), model: model.clone() })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.client.endpoint
    }
}

impl Model for Api {
    fn reply(&self, request: &Request) -> Result<Reply, Failure> {
        let endpoint = self.endpoint();
        let body = self.protocol.body(endpoint, &self.model, request);
        let headers = self.protocol.headers(endpoint);
        let response = self.client.post(&headers, &body, request.timeout, request.cancel)?;
        let response = endpoint.without_key(&response, SHORTEST_REAL_KEY);
        let mut reply = self.protocol.reply(&response).map_err(|failure| {
            let held = self.client.quote(&failure.message);
            Failure {
                message: format!("{} sent an incomplete reply: {held}", endpoint.url),
                ..failure
            }
        })?;
        // A stream may have split the key across its events.
        reply.text = endpoint.without_key(&reply.text, SHORTEST_REAL_KEY);
        Ok(reply)
    }
}
