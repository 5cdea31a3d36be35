//! Any bytes as a skill, a command and a manifest on their way into a trial.
#![no_main]

mod repository;

const FILES: &[&str] = &["skills/merge/SKILL.md", "commands/a.md", ".claude-plugin/plugin.json"];
const COMMANDS: &[&str] =
    &["trigger --dry-run --no-preflight --no-stub --plugin-dir . --agent-bin true"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
