//! Codex's session file, which holds what its events leave out.

use std::fs::{self, File};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agent::Tokens;
use crate::agent::live::EventStream;

/// Follows the file as it grows.
pub struct Rollout {
    sessions: PathBuf,
    file: Option<File>,
    events: EventStream<'static>,
    pub facts: Facts,
}

#[derive(Default)]
pub struct Facts {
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
    pub fn new(codex_home: &Path) -> Self {
        Self {
            sessions: codex_home.join("sessions"),
            file: None,
            events: EventStream::new(&[]),
            facts: Facts::default(),
        }
    }

    /// Reads what was added. Returns whether there is a session file at all.
    pub fn catch_up(&mut self) -> bool {
        if self.file.is_none() {
            self.file = first_file(&self.sessions).and_then(|path| File::open(path).ok());
        }
        let Some(file) = &mut self.file else { return false };
        let mut buffer = [0; 32 << 10];
        while let Ok(length @ 1..) = file.read(&mut buffer) {
            let _ = self.events.push(&buffer[..length], |entry, _| {
                self.facts.read(entry);
                ControlFlow::Continue(())
            });
        }
        true
    }
}

/// The home is new for each trial, so it holds one session, under `YEAR/MONTH/DAY`.
fn first_file(folder: &Path) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| match entry.file_type().ok()? {
        kind if kind.is_dir() => first_file(&entry.path()),
        _ => Some(entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "jsonl")),
    })
}

impl Facts {
    fn read(&mut self, entry: &Value) {
        let payload = &entry["payload"];
        let kind = payload["type"].as_str().unwrap_or_default();
        match entry["type"].as_str().unwrap_or_default() {
            "turn_context" => self.model = payload["model"].as_str().map(str::to_owned),
            "token_usage_record" => {
                *self.tokens.get_or_insert_default() += tokens(&payload["usage"])
            }
            "response_item" if kind.ends_with("_call") => {
                self.rounds += usize::from(!std::mem::replace(&mut self.in_round, true));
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
    Tokens {
        input_tokens: number("input_tokens"),
        output_tokens: number("output_tokens"),
        cost_usd: None,
    }
}
