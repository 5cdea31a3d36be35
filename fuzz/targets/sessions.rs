//! Any bytes as a session file of Claude Code's and of Codex's.
#![no_main]

mod repository;

const FILES: &[&str] = &[
    "home/.claude/projects/a/a.jsonl",
    "home/.codex/sessions/2026/01/01/rollout-a.jsonl",
    "home/.codex/archived_sessions/rollout-b.jsonl.zst",
];
const COMMANDS: &[&str] = &["usage --prompts"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
