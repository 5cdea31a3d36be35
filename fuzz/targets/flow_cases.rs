//! Any bytes as a file of flow cases, of which none is run.
#![no_main]

mod repository;

const FILES: &[&str] = &["skills/merge/tests/flows.yaml"];
const COMMANDS: &[&str] = &["flow"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
