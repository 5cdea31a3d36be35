//! Measures a trigger rate on Claude Code and holds it to a gate. This spends up to 18 trials.
//!
//! `cargo run --example trigger_rate`

use skillcue::{Error, Gates, RateTest};

fn main() -> Result<(), Error> {
    let report = RateTest::skills_dir("examples/skills")
        .prompts([
            "staple these three scans into one document",
            "the landlord wants the lease and both addenda as a single file",
            "append signature.pdf to the end of contract.pdf",
        ])
        .irrelevant_prompts([
            "pull page 3 out of this PDF",
            "merge the feature branch into main",
            "why does my wifi keep dropping?",
        ])
        .fired(|trace| trace.loaded("pdf-merge") && !trace.used_tool("Write"))
        // Three of each kind show the API. A rate worth gating on needs the default of ten.
        .min_prompts(3)
        .trials(3)
        .max_runs(18)
        .measure()?;

    for prompt in report.prompts() {
        println!("{}/{}  {}", prompt.fired, prompt.trials, prompt.prompt);
    }
    let failures = report.failures(Gates::new().min_recall(0.8).max_false_positive(0.1));
    assert!(failures.is_empty(), "{failures:#?}");
    Ok(())
}
