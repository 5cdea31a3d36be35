//! Where requests go, and which key may go with them.

use std::net::IpAddr;

use ureq::http::Uri;

use super::openai::generation;
use super::{ANTHROPIC, Backend, GOOGLE, OPENAI, Provider};
use crate::error::{Error, Result};

/// The key for an endpoint that belongs to no known provider.
const CUSTOM_KEY: &str = "SKILLCUE_API_KEY";

const CHAT: &str = "/chat/completions";
const RESPONSES: &str = "/responses";
/// From this generation on, OpenAI's models take function tools only in the Responses API.
const RESPONSES_SINCE: [u64; 2] = [5, 6];

/// It has no `Debug`, so that it cannot be printed by accident.
#[derive(Clone)]
pub struct Key {
    pub variable: &'static str,
    pub secret: String,
}

#[derive(Clone)]
pub struct Endpoint {
    /// Where requests are posted, without the query, which may hold a secret.
    pub url: String,
    query: Option<String>,
    pub host: String,
    pub key: Option<Key>,
    /// The variable that a key for this endpoint is read from first.
    key_variable: &'static str,
}

impl Endpoint {
    /// `base` is the user's choice of URL, and `variable` reads the environment.
    pub fn resolve(
        backend: Backend,
        model: &str,
        base: Option<&str>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let variable = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let api = match backend {
            Backend::Anthropic => ANTHROPIC,
            _ if model.starts_with("gemini-") => GOOGLE,
            _ => OPENAI,
        };
        let configured = variable(api.client_url_variable);
        let base = parse(base.or(configured.as_deref()).unwrap_or(api.client_url))?;
        let host = base.host().unwrap_or_default().to_ascii_lowercase();

        let path = base.path().trim_end_matches('/');
        let route = match [CHAT, RESPONSES].into_iter().find(|route| path.ends_with(route)) {
            _ if backend == Backend::Anthropic => "/messages",
            Some(given) => given,
            None if *generation(model) >= RESPONSES_SINCE[..] => RESPONSES,
            None => CHAT,
        };

        let hosted = Provider::of_host(&host);
        // Whoever sets a provider's URL variable means its key to go there, as the SDKs do.
        let is_configured = configured.and_then(|url| parse(&url).ok()).is_some_and(|url| {
            url.scheme() == base.scheme() && url.authority() == base.authority()
        });
        let variables = match hosted {
            Some(provider) => vec![Some(provider.key), provider.sdk_key],
            None if is_configured || is_loopback(&host) => {
                vec![Some(CUSTOM_KEY), Some(api.provider.key), api.provider.sdk_key]
            }
            None => vec![Some(CUSTOM_KEY)],
        };
        let key = variables
            .into_iter()
            .flatten()
            .find_map(|name| Some(Key { variable: name, secret: variable(name)?.trim().into() }));
        let endpoint = Self {
            url: with_route(&base, backend, route),
            query: base.query().map(str::to_owned),
            key_variable: hosted.map_or(CUSTOM_KEY, |provider| provider.key),
            host,
            key,
        };
        endpoint.checked(hosted.is_some())
    }

    fn checked(self, hosted: bool) -> Result<Self> {
        let (host, variable) = (&self.host, self.key_variable);
        match &self.key {
            None if hosted => Err(Error::usage(
                format!("{host} needs a key, and {variable} is not set"),
                format!("set {variable}, or use an agent that you are logged in to"),
            )),
            Some(_) if hosted && !self.url.starts_with("https:") => Err(Error::usage(
                format!("the key for {host} would be sent unencrypted"),
                "start the URL with https://",
            )),
            Some(key) if !key.secret.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(Error::usage(
                    format!("{} has characters that are not valid in a key", key.variable),
                    "set it to the key alone, with no spaces or line ends",
                ))
            }
            _ => Ok(self),
        }
    }

    pub fn speaks_responses(&self) -> bool {
        self.url.ends_with(RESPONSES)
    }

    pub fn url_with_query(&self) -> String {
        self.query.as_ref().map_or(self.url.clone(), |query| format!("{}?{query}", self.url))
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.host)
    }

    /// What to do when the server refuses us.
    pub fn auth_help(&self) -> String {
        match &self.key {
            Some(key) => format!("check the key in {}", key.variable),
            None => format!("set {} to this server's key; none was sent", self.key_variable),
        }
    }

    /// Some servers repeat the key that they were sent.
    pub fn without_key(&self, text: &str, shortest: usize) -> String {
        match &self.key {
            Some(key) if key.secret.len() >= shortest => {
                text.replace(&key.secret, &format!("[{}]", key.variable))
            }
            _ => text.into(),
        }
    }
}

/// The error does not repeat the URL, which may hold a password.
fn parse(url: &str) -> Result<Uri> {
    let uri = url.trim().parse::<Uri>().ok();
    let uri =
        uri.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https"))).ok_or_else(|| {
            let help = "give one such as http://localhost:11434/v1";
            Error::usage("the model's endpoint is not an http or https URL", help)
        })?;
    if uri.authority().is_some_and(|authority| authority.as_str().contains('@')) {
        let help = format!("leave it out, and put the key in {CUSTOM_KEY}");
        return Err(Error::usage("the model's endpoint has a login in its URL", help));
    }
    Ok(uri)
}

/// People give a base with or without `/v1`, or the whole URL.
fn with_route(base: &Uri, backend: Backend, route: &str) -> String {
    let scheme = base.scheme_str().unwrap_or_default();
    let authority = base.authority().map_or("", |authority| authority.as_str());
    let path = base.path().trim_end_matches('/').trim_end_matches(route);
    let lacks_version =
        path.is_empty() || (backend == Backend::Anthropic && !path.ends_with("/v1"));
    format!("{scheme}://{authority}{path}{}{route}", if lacks_version { "/v1" } else { "" })
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::ModelSpec;

    const KEYS: [(&str, &str); 3] =
        [("ANTHROPIC_API_KEY", "a"), ("OPENAI_API_KEY", "o"), ("GEMINI_API_KEY", "g")];

    fn resolve(spec: &str, base: Option<&str>, more: &[(&str, &str)]) -> Result<Endpoint> {
        let spec: ModelSpec = spec.parse().unwrap();
        Endpoint::resolve(spec.backend, &spec.model.unwrap(), base, |name| {
            let found = more.iter().chain(&KEYS).find(|(known, _)| *known == name);
            found.map(|(_, value)| (*value).to_owned())
        })
    }

    fn key(spec: &str, base: Option<&str>, more: &[(&str, &str)]) -> Option<&'static str> {
        resolve(spec, base, more).unwrap().key.map(|key| key.variable)
    }

    #[test]
    fn a_providers_host_gets_only_its_own_key() {
        assert_eq!(key("anthropic:m", None, &[]), Some("ANTHROPIC_API_KEY"));
        assert_eq!(key("openai:gemini-2.5-pro", None, &[]), Some("GEMINI_API_KEY"));
        assert_eq!(key("openai:m", Some(GOOGLE.client_url), &[]), Some("GEMINI_API_KEY"));
        assert_eq!(
            key("anthropic:m", Some("https://API.openai.com."), &[]),
            Some("OPENAI_API_KEY")
        );
        let error = resolve("openai:m", Some("https://api.groq.com/openai/v1"), &[]).err().unwrap();
        assert!(error.to_string().contains("GROQ_API_KEY is not set"));
    }

    #[test]
    fn another_host_gets_a_providers_key_only_on_loopback_or_by_its_url_variable() {
        let url = "https://llm.example.com/v1";
        assert_eq!(key("openai:m", Some(url), &[]), None);
        assert_eq!(key("openai:m", Some("https://api.openai.com.example.com"), &[]), None);
        assert_eq!(key("openai:m", Some(url), &[(CUSTOM_KEY, "c")]), Some(CUSTOM_KEY));
        assert_eq!(key("openai:m", None, &[("OPENAI_BASE_URL", url)]), Some("OPENAI_API_KEY"));
        assert_eq!(key("anthropic:m", Some(url), &[("OPENAI_BASE_URL", url)]), None);
        assert_eq!(key("openai:m", Some("http://[::1]:8080"), &[]), Some("OPENAI_API_KEY"));
    }

    #[test]
    fn a_base_is_completed_however_much_of_it_was_given() {
        for (spec, base, url) in [
            ("openai:m", "http://localhost:1", "http://localhost:1/v1/chat/completions"),
            ("openai:m", "http://h/v4/?token=t", "http://h/v4/chat/completions"),
            ("openai:m", "http://h/v1/chat/completions", "http://h/v1/chat/completions"),
            ("gpt-5.5", "http://h", "http://h/v1/chat/completions"),
            ("gpt-5.6-sol", "http://h", "http://h/v1/responses"),
            ("gpt-6-astra", "http://h/v1", "http://h/v1/responses"),
            ("gpt-6-astra", "http://h/v1/chat/completions", "http://h/v1/chat/completions"),
            ("openai:m", "http://h/v1/responses/", "http://h/v1/responses"),
            ("anthropic:m", "http://h/proxy", "http://h/proxy/v1/messages"),
            ("anthropic:m", "http://h/v1/", "http://h/v1/messages"),
        ] {
            assert_eq!(resolve(spec, Some(base), &[]).unwrap().url, url);
        }
    }

    #[test]
    fn unsafe_urls_and_keys_are_refused_without_being_shown() {
        for (base, key) in [
            ("https://me:hunter2@example.com", "k"),
            ("localhost:8080/hunter2", "k"),
            ("http://api.openai.com/v1", "hunter2"),
            ("http://localhost", "hunter2\nmore"),
        ] {
            let error = resolve("openai:m", Some(base), &[("OPENAI_API_KEY", key)]).err().unwrap();
            assert!(!error.to_string().contains("hunter2"), "{error}");
        }
    }
}
