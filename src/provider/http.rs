//! One HTTP request, and what the official SDKs make of its failure.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Response};
use ureq::tls::{RootCerts, TlsConfig};

use super::endpoint::Endpoint;
use super::{Failure, FailureKind as Kind, proxy};
use crate::process::interrupt;
use crate::text::{MIB, shorten};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: u64 = 16 * MIB;
/// A server that asks for a longer wait than this is treated as having no quota left.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// OpenAI names this route when a model takes tools in no other.
const RESPONSES_ONLY: &str = "/v1/responses";
/// How often a waiting request asks whether it is still wanted.
const TICK: Duration = Duration::from_millis(50);

pub struct Client {
    agent: Agent,
    pub endpoint: Endpoint,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
        let crypto = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(crypto))
            .root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy::for_url(&endpoint.url).filter(|_| !endpoint.is_loopback()))
            // A redirect would carry the key to a host that the user did not choose.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIME))
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .user_agent(concat!("skillcue/", env!("CARGO_PKG_VERSION")));
        Self { agent: config.build().new_agent(), endpoint }
    }

    /// The body of a successful response. Gives up as soon as `cancel` is set.
    pub fn post(
        &self,
        headers: &[(&str, String)],
        body: &Value,
        timeout: Duration,
        cancel: &AtomicBool,
    ) -> Result<String, Failure> {
        let mut request =
            self.agent.post(self.endpoint.url_with_query()).content_type("application/json");
        for (name, value) in headers {
            request = request.header(*name, value);
        }
        let request = request.config().timeout_global(Some(timeout)).build();
        let body = body.to_string();
        let exchange = move || {
            let (head, mut body) = request.send(&body)?.into_parts();
            let bytes = body.with_config().limit(MAX_REPLY_BYTES).read_to_vec()?;
            Ok(Response::from_parts(head, String::from_utf8_lossy(&bytes).into_owned()))
        };
        let response = unless_cancelled(exchange, cancel)?
            .map_err(|error| self.unanswered(&error, timeout))?;
        if response.status().is_success() {
            Ok(response.into_body())
        } else {
            Err(self.refused(&response))
        }
    }

    fn unanswered(&self, error: &ureq::Error, timeout: Duration) -> Failure {
        let url = &self.endpoint.url;
        match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => {
                let limit = humantime::format_duration(timeout);
                Failure::new(Kind::TimedOut, format!("{url} gave no reply within {limit}"))
            }
            ureq::Error::BodyExceedsLimit(_) => {
                let limit = MAX_REPLY_BYTES / MIB;
                Failure::garbled(format!("{url} sent over the limit of {limit} MiB"))
            }
            _ => Failure::new(Kind::Crashed, format!("no answer from {url}: {error}"))
                .with_help("check the URL, and that the server is running"),
        }
    }

    fn refused(&self, response: &Response<String>) -> Failure {
        let (status, body) = (response.status().as_u16(), response.body());
        let kind = kind_of(status, body);
        let reason = match status {
            300..400 => "a redirect, which is not followed".into(),
            _ => self.quote(&reason_in(body)),
        };
        let message = format!("{} answered {status}: {reason}", self.endpoint.url);
        let mut failure = Failure::new(kind, message);
        match header(response.headers(), "x-should-retry") {
            _ if kind == Kind::Login => failure.help = self.endpoint.auth_help(),
            _ if status == 400 && kind == Kind::Setup => {
                failure.help = format!(
                    "this model needs the Responses API: give a URL that ends in {RESPONSES_ONLY}"
                );
            }
            Some("true") if kind == Kind::Rejected => failure.kind = Kind::Crashed,
            Some("false") if kind.is_transient() => failure.kind = Kind::Rejected,
            _ => {}
        }
        let wait = retry_after(response.headers(), SystemTime::now());
        match wait.filter(|_| failure.kind.is_transient()) {
            Some(wait) if wait > LONGEST_WAIT => {
                let message = format!("{} (retry in {} s)", failure.message, wait.as_secs());
                let wait = humantime::format_duration(Duration::from_secs(wait.as_secs()));
                Failure::new(Kind::Quota, message)
                    .with_help(format!("the server asks for a wait of {wait}: run it again then"))
            }
            retry_after => Failure { retry_after, ..failure },
        }
    }

    /// A server's words, fit for a message.
    pub fn quote(&self, text: &str) -> String {
        shorten(&self.endpoint.without_key(text, 4), 300)
    }
}

/// A blocking call cannot be stopped, so it runs on a thread that is left to end by itself.
fn unless_cancelled<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    cancel: &AtomicBool,
) -> Result<T, Failure> {
    let (sender, receiver) = mpsc::channel();
    // If the thread cannot start, its sender is dropped, and that is reported below.
    let _ = thread::Builder::new().spawn(move || drop(sender.send(work())));
    loop {
        match receiver.recv_timeout(TICK) {
            Ok(result) => return Ok(result),
            Err(_) if interrupt::requested() || cancel.load(Ordering::SeqCst) => {
                return Err(Failure::interrupted());
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Failure::new(Kind::Crashed, "the request could not be sent"));
            }
        }
    }
}

/// The status decides, and not the words as in an agent's error: a body may quote the request.
fn kind_of(status: u16, body: &str) -> Kind {
    // Anthropic reports an empty account as a 400 and OpenAI as a 429, which no waiting cures.
    let no_credit = [
        "credit balance is too low",
        "insufficient_quota",
        "reached your specified API usage limits",
        "enforced_spend_limit_reached",
    ];
    // Google reports a wrong key as a 400.
    let wrong_key = ["API_KEY_INVALID", "API key not valid", "pass a valid API key"];
    match status {
        402 => Kind::Quota,
        400 | 429 if no_credit.iter().any(|sign| body.contains(sign)) => Kind::Quota,
        400 if wrong_key.iter().any(|sign| body.contains(sign)) => Kind::Login,
        400 if body.contains(RESPONSES_ONLY) => Kind::Setup,
        401 | 403 => Kind::Login,
        300..400 | 404 | 405 => Kind::Setup,
        429 | 503 | 529 => Kind::Throttled,
        408 | 409 | 500.. => Kind::Crashed,
        _ => Kind::Rejected,
    }
}

/// The message of an error body, in any of the shapes that servers use.
pub fn reason_in(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"];
    let reason = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
    if reason.trim().is_empty() { "no reason given" } else { reason }.into()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = || {
        httpdate::parse_http_date(header(headers, "retry-after")?).ok()?.duration_since(now).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_milliseconds_seconds_or_as_a_date() {
        let now = httpdate::parse_http_date("Wed, 21 Oct 2026 07:28:00 GMT").unwrap();
        let wait = |pairs: &[(&'static str, &str)]| {
            let headers = pairs.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap()));
            retry_after(&headers.collect(), now).map(|wait| wait.as_millis())
        };
        assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "250")]), Some(250));
        assert_eq!(wait(&[("retry-after", "1.5")]), Some(1500));
        assert_eq!(wait(&[("retry-after", "Wed, 21 Oct 2026 07:28:07 GMT")]), Some(7000));
        for nonsense in ["-1", "NaN", "1e300", "soon", "Wed, 21 Oct 2026 07:00:00 GMT"] {
            assert_eq!(wait(&[("retry-after", nonsense)]), None, "{nonsense}");
        }
    }

    #[test]
    fn words_that_a_body_quotes_do_not_end_the_run() {
        assert_eq!(kind_of(422, "bad input: rotates an API key for billing"), Kind::Rejected);
        assert_eq!(kind_of(429, "Quota exceeded for requests_per_minute"), Kind::Throttled);
    }

    #[test]
    fn the_reason_is_found_in_each_servers_error() {
        for body in [
            r#"{"error": {"message": "why"}}"#,
            r#"[{"error": {"message": "why"}}]"#,
            r#"{"error": "why"}"#,
            r#"{"detail": "why"}"#,
            "why",
        ] {
            assert_eq!(reason_in(body), "why");
        }
    }
}
