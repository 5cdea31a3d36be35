//! Any bytes as a route table, scored and repaired.
#![no_main]

mod repository;

const FILES: &[&str] = &["intent-routes.json"];
const COMMANDS: &[&str] = &["routes --full"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
