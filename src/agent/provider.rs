//! Providers and endpoints, for the agents that work with any model: opencode and pi.

use std::path::PathBuf;

use super::live::{Environment, Launch, Login, LoginKind};
use crate::text::show_path;

/// The name of the provider that skillcue defines for an endpoint.
pub const OWN_PROVIDER: &str = "skillcue";
/// Hands the endpoint's key to the agent, so that it is never written to a file.
pub const KEY_VARIABLE: &str = "SKILLCUE_MODEL_KEY";

const KEY_VARIABLES: [(&str, &str); 10] = [
    ("ANTHROPIC_API_KEY", "API key"),
    ("OPENAI_API_KEY", "API key"),
    ("GEMINI_API_KEY", "API key"),
    ("GOOGLE_GENERATIVE_AI_API_KEY", "API key"),
    ("OPENROUTER_API_KEY", "API key"),
    ("OPENCODE_API_KEY", "API key"),
    ("DEEPSEEK_API_KEY", "API key"),
    ("GROQ_API_KEY", "API key"),
    ("MISTRAL_API_KEY", "API key"),
    ("XAI_API_KEY", "API key"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    AnthropicMessages,
    OpenAiResponses,
    OpenAiChat,
    Gemini,
}

struct Provider {
    name: &'static str,
    model_prefix: &'static str,
    api: Api,
    key_variable: &'static str,
    url_variable: &'static str,
    default_model: &'static str,
}

const ANTHROPIC: Provider = Provider {
    name: "anthropic",
    model_prefix: "claude",
    api: Api::AnthropicMessages,
    key_variable: "ANTHROPIC_API_KEY",
    url_variable: "ANTHROPIC_BASE_URL",
    default_model: "claude-sonnet-4-6",
};
const OPENAI: Provider = Provider {
    name: "openai",
    model_prefix: "gpt",
    api: Api::OpenAiResponses,
    key_variable: "OPENAI_API_KEY",
    url_variable: "OPENAI_BASE_URL",
    default_model: "gpt-5.5",
};
const GOOGLE: Provider = Provider {
    name: "google",
    model_prefix: "gemini",
    api: Api::Gemini,
    key_variable: "GEMINI_API_KEY",
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    default_model: "gemini-2.5-pro",
};
const PROVIDERS: [&Provider; 3] = [&ANTHROPIC, &OPENAI, &GOOGLE];

pub const URL_VARIABLES: [&str; 3] =
    [ANTHROPIC.url_variable, OPENAI.url_variable, GOOGLE.url_variable];

/// A model at an address that the user gave, by `--base-url` or by a provider's variable.
#[derive(Debug, PartialEq, Eq)]
pub struct Endpoint<'a> {
    pub api: Api,
    /// With the API's version, such as `/v1`.
    pub url: String,
    pub model: &'a str,
    pub key: &'a str,
}

impl<'a> Endpoint<'a> {
    pub fn of(launch: &Launch<'a>) -> Option<Self> {
        let (options, environment) = (launch.options, launch.environment);
        let variable = |name: &str| environment.get(name);
        Self::choose(options.model.as_deref(), options.base_url.as_deref(), &variable)
    }

    fn choose(
        model: Option<&'a str>,
        base_url: Option<&'a str>,
        variable: &dyn Fn(&str) -> Option<&'a str>,
    ) -> Option<Self> {
        let with_key = PROVIDERS.into_iter().find(|one| variable(one.key_variable).is_some());
        let (provider, api, model, url) = match model.map(|model| (provider_of(model), model)) {
            Some((Some((provider, model)), _)) => {
                (provider, provider.api, model, base_url.or(variable(provider.url_variable))?)
            }
            // Gateways and local servers name their models freely, and most speak OpenAI's chat API.
            Some((None, model)) => match with_key.filter(|one| one.api != OPENAI.api) {
                Some(provider) => (provider, provider.api, model, base_url?),
                None => (&OPENAI, Api::OpenAiChat, model, base_url?),
            },
            None => {
                let provider = with_key.or(base_url.and(Some(&ANTHROPIC)))?;
                let url = base_url.or(variable(provider.url_variable))?;
                (provider, provider.api, provider.default_model, url)
            }
        };
        // A local model wants no key, but the agents will not start without one.
        let key = variable(provider.key_variable).unwrap_or("none");
        Some(Self { api, url: versioned(url, api), model, key })
    }

    /// The model as the agent's `--model` takes it.
    pub fn qualified_model(&self) -> String {
        format!("{OWN_PROVIDER}/{}", self.model)
    }
}

/// `provider/model`, where the model's name shows whose it is.
pub fn qualified(model: &str) -> String {
    match provider_of(model) {
        Some((provider, model)) => format!("{}/{model}", provider.name),
        None => model.to_owned(),
    }
}

fn provider_of(model: &str) -> Option<(&'static Provider, &str)> {
    PROVIDERS.into_iter().find_map(|provider| match model.split_once('/') {
        Some((name, rest)) => (name == provider.name).then_some((provider, rest)),
        None => model.starts_with(provider.model_prefix).then_some((provider, model)),
    })
}

fn versioned(url: &str, api: Api) -> String {
    let url = url.trim_end_matches('/');
    let has_path = url.matches('/').count() > 2;
    match api {
        Api::OpenAiChat | Api::OpenAiResponses if has_path => url.to_owned(),
        Api::Gemini => {
            format!("{}/v1beta", url.trim_end_matches("/v1beta").trim_end_matches("/v1"))
        }
        _ => format!("{}/v1", url.trim_end_matches("/v1")),
    }
}

/// The agent's own store of logins, which it prefers, or else a provider's key.
pub fn login(title: &str, store: Option<PathBuf>, environment: &Environment) -> Login {
    // Both agents leave `{}` there before anyone has logged in.
    let holds_login = |file: &PathBuf| file.metadata().is_ok_and(|about| about.len() > 4);
    let stored = store.and_then(|file| std::path::absolute(file).ok()).filter(holds_login);
    let stored = stored.map(|file| Login {
        payer: format!("your {title} login in {}", show_path(&file)),
        kind: LoginKind::File(file),
        warning: None,
    });
    stored
        .or_else(|| Login::from_variables(environment, &KEY_VARIABLES))
        .unwrap_or_else(Login::missing)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(
        model: Option<&'static str>,
        url: Option<&'static str>,
        variables: &'static [(&str, &str)],
    ) -> Option<(Api, String, &'static str, &'static str)> {
        let variable = |name: &str| variables.iter().find(|(n, _)| *n == name).map(|(_, v)| *v);
        Endpoint::choose(model, url, &variable).map(|e| (e.api, e.url, e.model, e.key))
    }

    #[test]
    fn the_model_picks_the_api_and_only_that_providers_key_is_sent() {
        let (url, keys) =
            (Some("http://h"), &[("ANTHROPIC_API_KEY", "a"), ("OPENAI_API_KEY", "o")]);
        let (v1, beta) = (|| "http://h/v1".to_owned(), "http://h/v1beta".to_owned());
        assert_eq!(
            choose(Some("openai/x"), url, keys),
            Some((Api::OpenAiResponses, v1(), "x", "o"))
        );
        assert_eq!(
            choose(Some("gemini-x"), url, keys),
            Some((Api::Gemini, beta, "gemini-x", "none"))
        );
        assert_eq!(choose(Some("org/x"), url, &[]), Some((Api::OpenAiChat, v1(), "org/x", "none")));
        assert_eq!(choose(None, url, keys).unwrap().0, Api::AnthropicMessages);
    }

    #[test]
    fn a_providers_url_variable_holds_only_for_its_own_models() {
        let variables = &[("ANTHROPIC_API_KEY", "a"), ("ANTHROPIC_BASE_URL", "http://h/gateway")];
        assert_eq!(choose(None, None, variables).unwrap().1, "http://h/gateway/v1");
        assert_eq!(choose(Some("openrouter/x"), None, variables), None);
        assert_eq!(choose(Some("claude-x"), None, &[("ANTHROPIC_API_KEY", "a")]), None);
    }
}
