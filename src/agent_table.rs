//! The one list of agents. It stands above `agent/`, since suites and settings name agents too.

/// Hands the list to the macro `$then`. A row is the variant of `Agent`, then the name of the
/// program and of its folder in `agent/`, then the name in sentences.
macro_rules! with_agents {
    ($then:ident) => {
        $then! {
            Claude claude "Claude Code",
            Codex codex "Codex",
            Gemini gemini "Gemini CLI",
            Opencode opencode "opencode",
            Pi pi "pi",
            Copilot copilot "Copilot CLI",
        }
    };
}
pub(crate) use with_agents;

macro_rules! define_names {
    ($($variant:ident $name:ident $title:literal,)*) => {
        /// As flags, files and JSON spell them.
        pub const AGENT_NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}
with_agents!(define_names);

/// Such as "all six agents".
pub fn all_agents() -> String {
    let word =
        "zero one two three four five six seven eight nine".split(' ').nth(AGENT_NAMES.len());
    format!("all {} agents", word.map_or(AGENT_NAMES.len().to_string(), str::to_owned))
}
