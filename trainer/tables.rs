//! The two tables that are compiled into skillcue.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use skillcue::internals::training::Weights;

/// Numbers are rounded, so that a rerun on another platform writes the same bytes.
pub fn write(
    folder: &Path,
    mut weights: Weights,
    rarities: &BTreeMap<&str, f64>,
) -> Result<(), String> {
    let weights =
        weights.named().into_iter().map(|(name, weight)| format!("{name}\t{weight:.3}\n"));
    let rarities = rarities.iter().map(|(stem, rarity)| format!("{stem}\t{rarity:.3}\n"));
    write_table(&folder.join("weights.tsv"), "Each feature's weight.", weights)?;
    write_table(&folder.join("rarity.tsv"), "Each stem's rarity, from 0 to 1.", rarities)
}

fn write_table(file: &Path, title: &str, rows: impl Iterator<Item = String>) -> Result<(), String> {
    let header = format!("# Format 1. {title} Written by the trainer: see docs/prediction.md.\n");
    fs::write(file, header + &rows.collect::<String>())
        .map_err(|error| format!("cannot write {}: {error}", file.display()))
}
