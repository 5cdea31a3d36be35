//! Any bytes as a suite: the cases that come out are within the limits and safe to run.
#![no_main]

mod roster;

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use skillcue::internals::{Decoded, Roster, confine, load_text};

static ROSTER: LazyLock<Roster> = LazyLock::new(roster::roster);
const FILES: [&str; 3] =
    ["/nowhere/merge/evals/triggers.yaml", "/nowhere/evals.json", "/nowhere/merge/prompts.csv"];

fuzz_target!(|bytes: &[u8]| {
    let Some(decoded) = Decoded::from_bytes(bytes.to_vec()) else { return };
    for file in FILES {
        let suites = load_text(&ROSTER, Path::new(file), &decoded.text);
        let mut ids = HashSet::new();
        for case in &suites.cases {
            assert!(ROSTER.get(&case.skill).is_some());
            assert!(ids.insert((&case.skill, &case.id)), "the id {} is used twice", case.id);
            assert!(!case.prompt.trim().is_empty() && case.prompt.len() <= 256 * 1024);
            for path in case.fixture.keys().chain(&case.checks.files_created) {
                assert!(confine(path).is_some(), "{path} leaves the trial's folder");
            }
        }
    }
});
