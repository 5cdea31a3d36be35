//! `BACKEND:MODEL`.

use std::fmt;
use std::str::FromStr;

use crate::text::did_you_mean;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// The Messages API.
    Anthropic,
    /// Any endpoint that speaks OpenAI's chat completions or its Responses API.
    OpenAi,
    Claude,
    Codex,
}

const BACKENDS: [(&str, Backend); 4] = [
    ("anthropic", Backend::Anthropic),
    ("openai", Backend::OpenAi),
    ("claude", Backend::Claude),
    ("codex", Backend::Codex),
];

/// How the ids of well-known models start, so that they need no back end.
const FAMILIES: [(&str, Backend); 6] = [
    ("claude-", Backend::Anthropic),
    ("gpt-", Backend::OpenAi),
    ("o1-", Backend::OpenAi),
    ("o3-", Backend::OpenAi),
    ("o4-", Backend::OpenAi),
    ("gemini-", Backend::OpenAi),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelSpec {
    pub backend: Backend,
    /// An agent has a default of its own; an API has none.
    pub model: Option<String>,
}

impl FromStr for ModelSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Only the first colon divides: Ollama's ids have one of their own.
        let (name, model) = text.split_once(':').unwrap_or((text, ""));
        let Some(&(_, backend)) = BACKENDS.iter().find(|(known, _)| *known == name) else {
            let family = FAMILIES.iter().find(|(prefix, _)| text.starts_with(prefix));
            let spec = family.map(|&(_, backend)| Self { backend, model: Some(text.into()) });
            return spec.ok_or_else(|| {
                let help = did_you_mean(name, BACKENDS.map(|(name, _)| name));
                format!("expected BACKEND:MODEL, and `{name}` is not a known backend; {help}")
            });
        };
        let model = Some(model.trim()).filter(|model| !model.is_empty());
        if model.is_none() && matches!(backend, Backend::Anthropic | Backend::OpenAi) {
            return Err(format!("name the model too, as `{name}:MODEL`"));
        }
        Ok(Self { backend, model: model.map(str::to_owned) })
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let backend = BACKENDS.iter().find(|(_, backend)| *backend == self.backend);
        f.write_str(backend.map_or("", |(name, _)| name))?;
        self.model.iter().try_for_each(|model| write!(f, ":{model}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<ModelSpec>().map_or_else(|error| error, |spec| spec.to_string())
    }

    #[test]
    fn a_spec_names_a_back_end_or_a_well_known_model() {
        assert_eq!(read("openai:llama3.2:3b"), "openai:llama3.2:3b");
        assert_eq!(read("codex"), "codex");
        assert_eq!(read("claude-haiku-4-5"), "anthropic:claude-haiku-4-5");
        assert_eq!(read("gemini-3.5-flash"), "openai:gemini-3.5-flash");
    }

    #[test]
    fn a_mistake_says_what_to_type() {
        assert!(read("antropic:x").ends_with("did you mean `anthropic`?"));
        assert_eq!(read("openai:"), "name the model too, as `openai:MODEL`");
    }
}
