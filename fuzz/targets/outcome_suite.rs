//! Any bytes as a suite of outcome tests.
#![no_main]

mod repository;

const FILES: &[&str] = &["skills/merge/evals/evals.json", "skills/merge/evals/eval.yaml"];
const COMMANDS: &[&str] = &["eval --list"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
