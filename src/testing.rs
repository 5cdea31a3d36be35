//! Help for unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same inputs on every run, so that CI never flickers.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
