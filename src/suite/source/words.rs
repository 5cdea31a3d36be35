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
    dataset description workspace config all my main default basic smoke golden train dev validation \
    holdout positive positives negative negatives should not no docs misc tmp scripts tools qa e2e \
    desc opt optimization optimisation extra extended full copy readme matrix corpus regression \
    phrases examples manual en de es fr ja ko pt ru zh";
/// Words in the names of folders of what runs have written.
pub const OUTPUT_FOLDERS: &str =
    "result results runs output outputs traces transcripts reports logs snapshots";
pub const PATTERN_FOLDERS: &str = "template templates";
pub const ARCHIVE_FOLDERS: &str = "archive archived backup backups old";
pub const FIXTURE_FOLDERS: &str =
    "fixture fixtures __fixtures__ test-fixtures test_fixtures testdata test-data __mocks__";
/// Inside a skill, folders of what its instructions refer to.
pub const DOC_FOLDERS: &str = "references reference examples samples docs resources";
pub const SAMPLE_WORDS: &str =
    "example sample mock dummy fake valid invalid malformed broken snapshot frozen bak orig";
/// Folders of the files that tests work on, which may be broken on purpose.
pub const MATERIAL_FOLDERS: &str = "fixtures __fixtures__ testdata files inputs assets";
pub const OUTPUT_WORDS: &str =
    "result results report output history log summary grading timing metadata";
pub const PATTERN_WORDS: &str = "template templates schema";

/// Files of the tools that run a folder of evals.
pub const TOOL_FILES: &str = "package package-lock pnpm-lock npm-shrinkwrap pyproject cargo requirements tsconfig jsconfig docker-compose compose environment";

pub fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', '.', ' ', '(', ')']).filter(|word| !word.is_empty())
}

pub fn is_version(word: &str) -> bool {
    word.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a name holds a day, as `2026-02-25` and `run_20260225-2327` do.
pub fn is_date(name: &str) -> bool {
    let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit()).replace(['-', '_'], "");
    digits.starts_with("20") && digits.bytes().take_while(u8::is_ascii_digit).count() >= 8
}

pub fn is_filler(word: &str) -> bool {
    is_version(word)
        || [TRIGGER_WORDS, SUITE_WORDS, TEST_WORDS, FILLER_WORDS]
            .iter()
            .any(|table| listed(table, word))
}
