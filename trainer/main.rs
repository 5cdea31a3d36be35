//! Fits the offline predictor to the labelled prompts in a folder of skill repositories, and
//! measures it on each roster with that roster left out of training.
//!
//! ```text
//! cargo run --release --features internals --example trainer -- REPOSITORIES --out src/predict/data
//! ```

mod background;
mod corpus;
mod figures;
mod fit;
mod leaning;
mod newton;
mod tables;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;
use skillcue::internals::training::{Model, Weights};

use background::Counts;
use corpus::Repository;
use figures::Outcomes;

/// Fit skillcue's offline predictor, and measure it on rosters left out of training
#[derive(Parser)]
struct Args {
    /// A folder with one skill repository in each subfolder
    repositories: PathBuf,
    /// Write weights.tsv, rarity.tsv and leaning.tsv here [default: only print the figures]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Hold a feature at zero to see what it is worth, such as relevance.synonyms (repeatable)
    #[arg(long, value_name = "FEATURE", conflicts_with = "out")]
    without: Vec<String>,
}

fn main() -> ExitCode {
    match train(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn train(args: &Args) -> Result<(), Box<dyn Error>> {
    let free = free_features(&args.without)?;
    let repositories = corpus::read(&args.repositories)?;
    let all: Vec<_> = repositories.iter().collect();
    let labelled = all.par_iter().filter(|repository| !repository.cases.is_empty());
    let outcomes: Vec<_> = labelled.map(|left_out| measure(left_out, &all, &free)).collect();
    print!("{}", figures::report(&outcomes));
    if let Some(folder) = &args.out {
        let [sure, sure_among_few] = figures::thresholds(outcomes.iter());
        let weights = Weights { sure, sure_among_few, ..fit::weights(&all, &free) };
        tables::write(folder, weights, &Counts::of(&all))?;
    }
    Ok(())
}

/// Predicts one repository's cases with weights and word tables that have never seen it.
fn measure(left_out: &Repository, all: &[&Repository], free: &Weights) -> Outcomes {
    let others: Vec<_> = all.iter().copied().filter(|other| other.name != left_out.name).collect();
    // With the lowest threshold, `sure` shows which predictions may be sure at all.
    let weights = Weights { sure: 0.5, sure_among_few: 0.5, ..fit::weights(&others, free) };
    let model = Model { background: Counts::of(&others).background(None), weights };
    Outcomes::of(left_out, &others, &model)
}

/// 1 for each feature that is fitted, and 0 for each that is held at zero.
fn free_features(without: &[String]) -> Result<Weights, String> {
    let mut free = Weights::default();
    let mut features = free.named();
    if let Some(unknown) = without.iter().find(|name| features.iter().all(|row| row.0 != **name)) {
        return Err(format!("no feature is named `{unknown}`; weights.tsv lists them"));
    }
    for (name, factor) in &mut features {
        **factor = (!without.contains(name)).into();
    }
    Ok(free)
}
