//! The tables that are compiled into skillcue.

use std::fs;
use std::path::Path;

use skillcue::internals::training::Weights;

use crate::background::Counts;

/// Numbers are rounded, so that a rerun on another platform writes the same bytes.
pub fn write(folder: &Path, mut weights: Weights, counts: &Counts) -> Result<(), String> {
    let weights =
        weights.named().into_iter().map(|(name, weight)| format!("{name}\t{weight:.3}\n"));
    let rarities = counts.rarities(None).into_iter();
    let rarities = rarities.map(|(stem, rarity)| format!("{stem}\t{rarity:.3}\n"));
    let leanings = counts.votes.leanings(None).into_iter();
    let leanings = leanings.map(|(wording, leaning)| format!("{wording}\t{leaning:.2}\n"));
    fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    write_table(&folder.join("weights.tsv"), "Each feature's weight.", weights)?;
    write_table(&folder.join("rarity.tsv"), "Each stem's rarity, from 0 to 1.", rarities)?;
    write_table(&folder.join("leaning.tsv"), "Each wording's log-odds of firing.", leanings)
}

fn write_table(file: &Path, title: &str, rows: impl Iterator<Item = String>) -> Result<(), String> {
    let header = format!("# Format 1. {title} Written by the trainer: see docs/prediction.md.\n");
    fs::write(file, header + &rows.collect::<String>())
        .map_err(|error| format!("cannot write {}: {error}", file.display()))
}
