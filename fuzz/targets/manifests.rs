//! Any bytes as a plugin's and a marketplace's manifest, and as `agents/openai.yaml`.
#![no_main]

mod repository;

const FILES: &[&str] = &[
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    ".codex-plugin/plugin.json",
    "skills/merge/agents/openai.yaml",
];
const COMMANDS: &[&str] = &["test --skip-tests"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
