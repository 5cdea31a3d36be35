//! Any bytes as a saved report, and as the record of the last run.
#![no_main]

mod repository;

const FILES: &[&str] = &["report.json", ".skillcue/runs/trigger.json"];
const COMMANDS: &[&str] = &["report report.json -f html", "report report.json", "show"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| repository::run(FILES, bytes, COMMANDS));
