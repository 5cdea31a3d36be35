//! Any bytes as skillcue.toml.
#![no_main]

mod repository;

const FILES: &[&str] = &["skillcue.toml"];
const COMMANDS: &[&str] = &["test --skip-tests"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
