//! The words in the names of files and folders.

use crate::suite::spelling::listed;

/// Words of names, and names of folders.
pub const TRIGGER_WORDS: &str = "trigger triggers triggering routing activation activations";
pub const SUITE_WORDS: &str =
    "eval evals evaluation evaluations queries prompts cases scenarios suite";
pub const TEST_WORDS: &str = "test tests testing spec specs benchmark benchmarks bench";
pub const EVAL_FOLDERS: &str = "eval evals evaluation evaluations .evals";
pub const LAB_FOLDERS: &str = ".skill-lab .sklab";
/// With the tables above, the words that say nothing about which skill a file is for.
const FILLER_WORDS: &str = "skill skills set sets case query prompt task tasks fixture fixtures data \
                            dataset description workspace config all my main default basic smoke \
                            golden train dev validation holdout positive negative should not docs misc tmp \
 desc opt optimization optimisation extra extended full copy en de es fr ja ko pt ru zh";
/// Folders of what runs have written.
pub const OUTPUT_FOLDERS: &str = "results runs outputs traces reports logs snapshots __snapshots__";
/// Folders of the files that tests work on, which may be broken on purpose.
pub const MATERIAL_FOLDERS: &str = "fixtures __fixtures__ testdata files inputs assets";
pub const OUTPUT_WORDS: &str =
    "result results report output history log summary grading timing metadata";
pub const PATTERN_WORDS: &str = "template templates schema lock shrinkwrap";

/// Files of the tools that run a folder of evals.
pub const TOOL_FILES: &str = "package tsconfig jsconfig docker-compose compose environment";

/// `mergeTriggers` becomes `merge-triggers`.
pub fn lower_with_dashes(name: &str) -> String {
    let before = std::iter::once(' ').chain(name.chars());
    let dash = |before: char, c: char| (before.is_lowercase() && c.is_uppercase()).then_some('-');
    before
        .zip(name.chars())
        .flat_map(|(before, c)| dash(before, c).into_iter().chain(c.to_lowercase()))
        .collect()
}

pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', '.', ' ', '(', ')']).filter(|word| !word.is_empty())
}

pub fn is_filler(word: &str) -> bool {
    let is_version = word.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
    is_version
        || [TRIGGER_WORDS, SUITE_WORDS, TEST_WORDS, FILLER_WORDS]
            .iter()
            .any(|table| listed(table, word))
}
