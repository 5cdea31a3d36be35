//! Codex's session file, which holds what its events leave out.

use serde_json::Value;

use crate::transcript::Tokens;

#[derive(Default)]
pub struct Rollout {
    /// The SKILL.md of each skill that `$name` put into the conversation.
    pub injected: Vec<String>,
    pub model: Option<String>,
    pub tokens: Option<Tokens>,
    /// How many of the model's replies called tools, and how many calls they made.
    pub rounds: usize,
    pub calls: usize,
    in_round: bool,
    /// The first user message after the turn's context is the prompt itself.
    prompt_seen: bool,
}

impl Rollout {
    pub fn read(&mut self, entry: &Value) {
        let payload = &entry["payload"];
        let kind = payload["type"].as_str().unwrap_or_default();
        match entry["type"].as_str().unwrap_or_default() {
            "turn_context" => self.model = payload["model"].as_str().map(str::to_owned),
            "token_usage_record" => {
                *self.tokens.get_or_insert_default() += tokens(&payload["usage"])
            }
            "response_item" if kind.ends_with("_call") => {
                self.rounds += usize::from(!self.in_round);
                self.in_round = true;
                self.calls += 1;
            }
            "response_item" if kind.ends_with("_call_output") => self.in_round = false,
            "response_item" if payload["role"] == "user" && self.model.is_some() => {
                if self.prompt_seen {
                    let blocks = payload["content"].as_array().into_iter().flatten();
                    self.injected
                        .extend(blocks.filter_map(|block| injected_path(block["text"].as_str()?)));
                }
                self.prompt_seen = true;
            }
            _ => {}
        }
    }
}

fn injected_path(text: &str) -> Option<String> {
    let rest = text.strip_prefix("<skill>")?.split_once("<path>")?.1;
    Some(rest.split_once("</path>")?.0.to_owned())
}

pub fn tokens(usage: &Value) -> Tokens {
    let number = |key| usage[key].as_u64().unwrap_or(0);
    Tokens::new(number("input_tokens"), number("output_tokens"))
        .cached(number("cached_input_tokens"), number("cache_write_input_tokens"))
}
