//! The one table of providers: their hosts, the variables that hold their keys, and their APIs.

#[derive(Debug, PartialEq, Eq)]
pub struct Provider {
    /// A request to this host gets the provider's key and no other.
    pub host: Option<&'static str>,
    /// The variable that every client reads the key from.
    pub key: &'static str,
    /// A second variable, which the provider's own SDK reads, and so does skillcue's client.
    pub sdk_key: Option<&'static str>,
    /// A second variable, which only the agents that work with any model read.
    pub agent_key: Option<&'static str>,
}

/// A provider with an API of its own.
pub struct NativeApi {
    pub provider: Provider,
    /// As in `anthropic/MODEL`.
    pub name: &'static str,
    pub model_prefix: &'static str,
    pub default_model: &'static str,
    pub kind: ApiKind,
    /// Names a gateway that speaks `kind`.
    pub url_variable: &'static str,
    /// Where skillcue's own client sends requests, and the variable that overrides it.
    pub client_url: &'static str,
    pub client_url_variable: &'static str,
}

pub const ANTHROPIC: NativeApi = NativeApi {
    provider: Provider {
        sdk_key: Some("ANTHROPIC_AUTH_TOKEN"),
        ..at("api.anthropic.com", "ANTHROPIC_API_KEY")
    },
    name: "anthropic",
    model_prefix: "claude",
    default_model: "claude-sonnet-4-6",
    kind: ApiKind::AnthropicMessages,
    url_variable: "ANTHROPIC_BASE_URL",
    client_url: "https://api.anthropic.com",
    client_url_variable: "ANTHROPIC_BASE_URL",
};
pub const OPENAI: NativeApi = NativeApi {
    provider: at("api.openai.com", "OPENAI_API_KEY"),
    name: "openai",
    model_prefix: "gpt",
    default_model: "gpt-5.5",
    kind: ApiKind::OpenAiResponses,
    url_variable: "OPENAI_BASE_URL",
    client_url: "https://api.openai.com/v1",
    client_url_variable: "OPENAI_BASE_URL",
};
pub const GOOGLE: NativeApi = NativeApi {
    provider: Provider {
        sdk_key: Some("GOOGLE_API_KEY"),
        agent_key: Some("GOOGLE_GENERATIVE_AI_API_KEY"),
        ..at("generativelanguage.googleapis.com", "GEMINI_API_KEY")
    },
    name: "google",
    model_prefix: "gemini",
    default_model: "gemini-3.5-flash",
    kind: ApiKind::Gemini,
    url_variable: "GOOGLE_GEMINI_BASE_URL",
    // Our client speaks OpenAI's chat API to Google, so a gateway for Gemini's API is of no use.
    client_url: "https://generativelanguage.googleapis.com/v1beta/openai",
    client_url_variable: "GEMINI_BASE_URL",
};
pub const NATIVE: [&NativeApi; 3] = [&ANTHROPIC, &OPENAI, &GOOGLE];

/// In the order that their keys are looked for.
pub const PROVIDERS: [Provider; 9] = [
    ANTHROPIC.provider,
    OPENAI.provider,
    GOOGLE.provider,
    at("openrouter.ai", "OPENROUTER_API_KEY"),
    through_agents("OPENCODE_API_KEY"),
    at("api.deepseek.com", "DEEPSEEK_API_KEY"),
    at("api.groq.com", "GROQ_API_KEY"),
    at("api.mistral.ai", "MISTRAL_API_KEY"),
    through_agents("XAI_API_KEY"),
];

const fn at(host: &'static str, key: &'static str) -> Provider {
    Provider { host: Some(host), ..through_agents(key) }
}

/// To skillcue's own client, this provider's host is a gateway like any other.
const fn through_agents(key: &'static str) -> Provider {
    Provider { host: None, key, sdk_key: None, agent_key: None }
}

impl Provider {
    /// The provider whose own host `url` leads to.
    pub fn of_url(url: &str) -> Option<&'static Self> {
        let authority = url.split_once("://")?.1.split(['/', '\\', '?', '#']).next()?;
        Self::of_host(&authority.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase())
    }

    pub fn of_host(host: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.host == Some(host.trim_end_matches('.')))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiKind {
    AnthropicMessages,
    OpenAiResponses,
    OpenAiChat,
    Gemini,
}

impl ApiKind {
    /// `url` with the API's version, such as `/v1`, whether or not it was given with one.
    pub fn versioned(self, url: &str) -> String {
        let url = url.trim_end_matches('/');
        let has_path = url.matches('/').count() > 2;
        match self {
            Self::OpenAiChat | Self::OpenAiResponses if has_path => url.to_owned(),
            Self::Gemini => {
                format!("{}/v1beta", url.trim_end_matches("/v1beta").trim_end_matches("/v1"))
            }
            _ => format!("{}/v1", url.trim_end_matches("/v1")),
        }
    }
}
