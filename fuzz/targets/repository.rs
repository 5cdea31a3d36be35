//! A scratch repository with one skill, in which a target puts its bytes and runs commands.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, process};

const SKILL: &str =
    "---\nname: merge\ndescription: Merges PDF files. Use when asked to.\n---\nBody.\n";

/// It is the working directory, and its `home` stands for the user's.
static TOP: LazyLock<PathBuf> = LazyLock::new(|| {
    let top = env::temp_dir().join(format!("skillcue-fuzz-{}", process::id()));
    write(&top.join(".git/HEAD"), b"");
    write(&top.join("skills/merge/SKILL.md"), SKILL.as_bytes());
    write(&top.join("skills/merge/evals/triggers.yaml"), b"should_trigger: [join my scans]");
    env::set_current_dir(&top).unwrap();
    // SAFETY: this runs before skillcue has started a thread.
    unsafe {
        env::set_var("HOME", top.join("home"));
        env::remove_var("CLAUDE_CONFIG_DIR");
        env::remove_var("CODEX_HOME");
    }
    top
});

fn write(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// Runs each of `commands` while each of `files` holds `bytes`. A refusal must say what to do next.
pub fn run(files: &[&str], bytes: &[u8], commands: &[&str]) {
    files.iter().for_each(|file| write(&TOP.join(file), bytes));
    for command in commands {
        if let Err(error) = skillcue::internals::run_with(&Vec::from_iter(command.split(' '))) {
            assert!(error.to_string().contains("help: "), "{error}");
        }
    }
}
