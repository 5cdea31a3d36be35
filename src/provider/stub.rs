//! A model server on loopback that answers nothing, and only shows what it was asked.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use serde_json::Value;
use tiny_http::{Response, Server};

use crate::text::MIB;

const MAX_REQUEST_BYTES: u64 = 256 * MIB;
/// An error in every API's eyes, and one that no agent retries.
const REFUSAL: &str = r#"{"type":"error","error":{"type":"invalid_request_error","code":400,"message":"this is a stub"}}"#;

pub struct Stub {
    server: Server,
    port: u16,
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

    /// Hands the body of each JSON request to `on_request`, for as long as `client` runs.
    pub fn serve_during<T>(
        &self,
        mut on_request: impl FnMut(Value) + Send,
        client: impl FnOnce() -> T,
    ) -> T {
        thread::scope(|scope| {
            scope.spawn(move || {
                for mut request in self.server.incoming_requests() {
                    let body = io::BufReader::new(request.as_reader().take(MAX_REQUEST_BYTES));
                    if let Ok(body) = serde_json::from_reader(body) {
                        on_request(body);
                    }
                    // The agent may be gone by now, and nothing hangs on its getting an answer.
                    let _ = request.respond(Response::from_string(REFUSAL).with_status_code(400));
                }
            });
            let outcome = client();
            self.server.unblock();
            outcome
        })
    }
}
