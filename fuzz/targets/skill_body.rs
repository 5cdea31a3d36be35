//! Any bytes as a SKILL.md, a reference and a script, under every rule and fix.
#![no_main]

mod repository;

const FILES: &[&str] =
    &["skills/merge/SKILL.md", "skills/merge/references/a.md", "skills/merge/scripts/a.sh"];
const COMMANDS: &[&str] = &["test --skip-tests", "check --diff"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
