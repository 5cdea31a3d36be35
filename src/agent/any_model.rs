//! Gateways and logins, for the agents that work with any model: opencode, pi and Copilot CLI.

use std::path::PathBuf;

use super::{Launch, Login, LoginKind, RunOptions};
use crate::process::Environment;
use crate::provider::{ANTHROPIC, ApiKind, GOOGLE, NATIVE, NativeApi, OPENAI, PROVIDERS, Provider};

/// The name of the provider that skillcue defines for an endpoint.
pub const OWN_PROVIDER: &str = "skillcue";
/// Hands the endpoint's key to the agent, so that it is never written to a file.
pub const KEY_VARIABLE: &str = "SKILLCUE_MODEL_KEY";

/// A local model wants no key, but the agents will not start without one.
pub const NO_KEY: &str = "none";

pub const URL_VARIABLES: [&str; 3] =
    [ANTHROPIC.url_variable, OPENAI.url_variable, GOOGLE.url_variable];

/// A model at an address that the user gave, by `--base-url` or by a provider's variable.
#[derive(Debug, PartialEq, Eq)]
pub struct Gateway<'a> {
    pub api: ApiKind,
    /// With the API's version, such as `/v1`.
    pub url: String,
    pub model: &'a str,
    pub key: &'a str,
    /// The variable that the key is from, or would be.
    key_variable: &'static str,
}

impl<'a> Gateway<'a> {
    pub fn of(launch: &Launch<'a>) -> Option<Self> {
        Self::for_run(launch.options, launch.environment)
    }

    pub fn for_run(options: &'a RunOptions, environment: &'a Environment) -> Option<Self> {
        let variable = |name: &str| environment.get(name);
        Self::choose(options.model.as_deref(), options.base_url.as_deref(), &variable)
    }

    fn choose(
        model: Option<&'a str>,
        base_url: Option<&'a str>,
        variable: &dyn Fn(&str) -> Option<&'a str>,
    ) -> Option<Self> {
        let with_key = NATIVE.into_iter().find(|native| variable(native.provider.key).is_some());
        let url_of = |native: &NativeApi| base_url.or(variable(native.url_variable));
        let (native, api, model, url) = match model.map(|model| (provider_of(model), model)) {
            Some((Some((native, model)), _)) => (native, native.kind, model, url_of(native)?),
            // Gateways and local servers name their models freely, and most speak OpenAI's chat API.
            Some((None, model)) => match with_key.filter(|native| native.kind != OPENAI.kind) {
                Some(native) => (native, native.kind, model, base_url?),
                None => (&OPENAI, ApiKind::OpenAiChat, model, base_url?),
            },
            None => {
                let native = with_key.or(base_url.map(|_| &ANTHROPIC))?;
                (native, native.kind, native.default_model, url_of(native)?)
            }
        };
        // A provider's own host gets that provider's key, whoever made the model.
        let key_variable = base_url.and_then(Provider::of_url).unwrap_or(&native.provider).key;
        let key = variable(key_variable).unwrap_or(NO_KEY);
        Some(Self { api, url: api.versioned(url), model, key, key_variable })
    }

    /// A gateway gets its key, and never a stored login.
    pub fn login(&self, environment: &Environment) -> Login {
        Login::from_variables(environment, &[(self.key_variable, "API key")])
            .unwrap_or_else(|| Login::new(LoginKind::Missing, "no key is sent"))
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

fn provider_of(model: &str) -> Option<(&'static NativeApi, &str)> {
    NATIVE.into_iter().find_map(|provider| match model.split_once('/') {
        Some((name, rest)) => (name == provider.name).then_some((provider, rest)),
        None => model.starts_with(provider.model_prefix).then_some((provider, model)),
    })
}

/// The login of a run through a gateway, if this is one. Its key is named as the payer, but the kind
/// stays that of `usual`, as trials are stored by it.
pub fn through_gateway(
    environment: &Environment,
    options: &mut RunOptions,
    usual: fn(&Environment) -> Login,
) -> Option<Login> {
    let gateway = Gateway::for_run(options, environment)?;
    let login = Login { payer: gateway.login(environment).payer, ..usual(environment) };
    // Stored trials that name no model were made on an earlier default of Google's.
    if gateway.api == GOOGLE.kind {
        options.model.get_or_insert_with(|| GOOGLE.default_model.into());
    }
    Some(login)
}

/// The agent's own store of logins, which it prefers, or else a provider's key.
pub fn login(title: &str, store: Option<PathBuf>, environment: &Environment) -> Login {
    // Both agents leave `{}` there before anyone has logged in.
    let stored = store.filter(|file| file.metadata().is_ok_and(|about| about.len() > 4));
    let keys = PROVIDERS.iter().flat_map(|provider| [Some(provider.key), provider.agent_key]);
    let keys: Vec<_> = keys.flatten().map(|key| (key, "API key")).collect();
    stored
        .and_then(|file| Login::from_file(title, &file))
        .or_else(|| Login::from_variables(environment, &keys))
        .unwrap_or_else(Login::missing)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(
        model: Option<&'static str>,
        url: Option<&'static str>,
        variables: &'static [(&str, &str)],
    ) -> Option<(ApiKind, String, &'static str, &'static str)> {
        let variable = |name: &str| variables.iter().find(|(n, _)| *n == name).map(|(_, v)| *v);
        Gateway::choose(model, url, &variable).map(|e| (e.api, e.url, e.model, e.key))
    }

    #[test]
    fn the_model_picks_the_api_and_only_that_providers_key_is_sent() {
        let (url, keys) =
            (Some("http://h"), &[("ANTHROPIC_API_KEY", "a"), ("OPENAI_API_KEY", "o")]);
        let (v1, beta) = (|| "http://h/v1".to_owned(), "http://h/v1beta".to_owned());
        assert_eq!(
            choose(Some("openai/x"), url, keys),
            Some((ApiKind::OpenAiResponses, v1(), "x", "o"))
        );
        assert_eq!(
            choose(Some("gemini-x"), url, keys),
            Some((ApiKind::Gemini, beta, "gemini-x", "none"))
        );
        assert_eq!(
            choose(Some("org/x"), url, &[]),
            Some((ApiKind::OpenAiChat, v1(), "org/x", "none"))
        );
        assert_eq!(choose(None, url, keys).unwrap().0, ApiKind::AnthropicMessages);
    }

    #[test]
    fn a_providers_host_gets_no_other_providers_key() {
        let (url, model) = (Some("https://openrouter.ai/api/v1"), Some("anthropic/claude-x"));
        assert_eq!(choose(model, url, &[("ANTHROPIC_API_KEY", "a")]).unwrap().3, "none");
        let both = &[("ANTHROPIC_API_KEY", "a"), ("OPENROUTER_API_KEY", "r")];
        assert_eq!(choose(model, url, both).unwrap().3, "r");
    }

    #[test]
    fn a_providers_url_variable_holds_only_for_its_own_models() {
        let variables = &[("ANTHROPIC_API_KEY", "a"), ("ANTHROPIC_BASE_URL", "http://h/gateway")];
        assert_eq!(choose(None, None, variables).unwrap().1, "http://h/gateway/v1");
        assert_eq!(choose(Some("openrouter/x"), None, variables), None);
        assert_eq!(choose(Some("claude-x"), None, &[("ANTHROPIC_API_KEY", "a")]), None);
    }
}
