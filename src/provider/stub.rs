//! A model server on loopback that shows what it was asked, and answers as it is told to.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

use super::script::{Turn, api_at, reply};
use crate::text::MIB;

const MAX_REQUEST_BYTES: u64 = 256 * MIB;
/// An error in every API's eyes, and one that no agent retries.
const REFUSAL: &str = r#"{"type":"error","error":{"type":"invalid_request_error","code":400,"message":"this is a stub"}}"#;

pub struct Stub {
    server: Server,
    port: u16,
}

/// One request for a model's reply.
pub struct Asked {
    pub body: Value,
    /// The size of the body, as it was sent.
    pub bytes: usize,
    pub model: Option<String>,
}

impl Stub {
    pub fn bind() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        Ok(Self { server: Server::from_listener(listener, None).map_err(io::Error::other)?, port })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Lets `model` answer each request for a reply, for as long as `client` runs. A request that
    /// it gives no turn for is refused.
    pub fn serve_during<T>(
        &self,
        mut model: impl FnMut(Asked) -> Option<Turn> + Send,
        client: impl FnOnce() -> T,
    ) -> T {
        thread::scope(|scope| {
            scope.spawn(move || self.serve(&mut model));
            let outcome = client();
            self.server.unblock();
            outcome
        })
    }

    fn serve(&self, model: &mut dyn FnMut(Asked) -> Option<Turn>) {
        for (number, mut request) in self.server.incoming_requests().enumerate() {
            let (status, (kind, body)) = match answer(&mut request, number, model) {
                Some(answer) => (200, answer),
                None => (400, ("application/json", REFUSAL.to_owned())),
            };
            let mut response = Response::from_data(body).with_status_code(status);
            if let Ok(header) = Header::from_bytes("Content-Type", kind) {
                response.add_header(header);
            }
            // The agent may be gone by now, and nothing hangs on its getting an answer.
            let _ = request.respond(response);
        }
    }
}

/// The content type and the body of the response.
fn answer(
    request: &mut Request,
    number: usize,
    model: &mut dyn FnMut(Asked) -> Option<Turn>,
) -> Option<(&'static str, String)> {
    let path = request.url().split('?').next()?.to_owned();
    let api = api_at(&path)?;
    let mut bytes = Vec::new();
    request.as_reader().take(MAX_REQUEST_BYTES).read_to_end(&mut bytes).ok()?;
    let body: Value = serde_json::from_slice(&bytes).ok()?;
    let is_streamed = body["stream"] == true || path.contains(":stream");
    // Google's API names the model in the path.
    let in_path = || Some(path.rsplit_once("/models/")?.1.split_once(':')?.0);
    let name = body["model"].as_str().or_else(in_path).map(str::to_owned);
    let turn = model(Asked { body, bytes: bytes.len(), model: name.clone() })?;
    let kind = if is_streamed { "text/event-stream" } else { "application/json" };
    Some((kind, reply(api, &turn, number, &name.unwrap_or_default(), is_streamed)))
}
