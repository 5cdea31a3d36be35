//! Holds the order of the modules in ARCHITECTURE.md.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A module uses only those before it.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "testing", "agent_table", "text", "error", "stats", "process",
    "files", "settings",
    "skill", "suite",
    "transcript",
    "provider",
    "agent",
    "sandbox",
    "engine", "recap",
    "predict", "check", "routes", "flow",
    "trigger", "eval", "usage",
    "author", "project",
    "report", "cli",
];

/// What `code` names at the top of the crate, from a module that is `depth` levels below it.
fn imports(code: &str, depth: usize) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let inline = r"(?ms)^(?:pub[()a-z]* )?mod [a-z_]+ \{$.*?^\}";
        [r"(?m)^ *//.*", r"(?-u)\b(?:crate::|(?:super::)+)", inline]
            .map(|it| Regex::new(it).unwrap())
    });
    let [comment, start, inline] = &*PATTERNS;
    let code = comment.replace_all(code, "");
    let inline: Vec<_> = inline.find_iter(&code).map(|module| module.range()).collect();
    let leads_to_top = |found: &regex::Match| {
        let depth = depth + usize::from(inline.iter().any(|it| it.contains(&found.start())));
        found.as_str() == "crate::" || found.as_str().matches("super").count() >= depth
    };
    let paths = start.find_iter(&code).filter(leads_to_top);
    paths.flat_map(|found| first_names(&code[found.end()..])).collect()
}

/// `a` of `a::b`, or `a` and `d` of `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<String> {
    let name = |text: &str| -> String {
        text.trim_start().chars().take_while(|c| c.is_alphanumeric() || "_*".contains(*c)).collect()
    };
    let (mut names, mut open) = (vec![name(path)], 0);
    for (at, c) in path.char_indices() {
        open += i32::from(c == '{') - i32::from(c == '}');
        match (open, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(&path[at + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// `file` is relative to `src`. A name that is not in [`ORDER`], such as a re-export, is refused.
fn upward_imports(file: &Path, code: &str) -> Vec<String> {
    let module = file.with_extension("");
    let path: Vec<_> = module.iter().filter(|name| *name != "mod").collect();
    let rank = ORDER.iter().position(|name| path[0] == *name);
    let allowed = &ORDER[..=rank.unwrap_or_else(|| panic!("add {:?} to ORDER", path[0]))];
    let mut names = imports(code, path.len());
    names.retain(|name| !allowed.contains(&name.as_str()));
    names
}

#[test]
fn no_module_uses_one_that_comes_after_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for entry in ignore::Walk::new(&src) {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(&src).unwrap();
        let is_root = file == Path::new("lib.rs") || file == Path::new("main.rs");
        if !is_root && file.extension().is_some_and(|extension| extension == "rs") {
            let names = upward_imports(file, &fs::read_to_string(&path).unwrap());
            faults.extend(names.iter().map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let cases = [
        ("skill/a.rs", "use crate::cli::Exit;"),
        ("skill/a.rs", "fn f() { crate::cli::run() }"),
        ("skill/a.rs", "use crate::{\n    text::{a, b},\n    cli,\n};"),
        ("skill/a.rs", "use super::super::cli;"),
        ("skill/mod.rs", "use super::cli;"),
    ];
    for (file, code) in cases {
        assert_eq!(upward_imports(Path::new(file), code), ["cli"], "{code}");
    }
    assert_eq!(upward_imports(Path::new("skill/a.rs"), "use super::cli;"), [""; 0]);
}

/// None of these opens a file that came with a repository.
#[rustfmt::skip]
const BEHIND_THE_DOOR: &[&str] = &[
    "files",
    // The system's files, the user's own, and an agent's program.
    "process/unix.rs", "agent/claude/launch.rs", "sandbox/loan.rs", "sandbox/secrets.rs",
    "sandbox/preflight/probe.rs", "usage/stream.rs",
    // Scratch folders.
    "check/contract/mod.rs", "sandbox/preflight/escape.rs", "sandbox/session.rs",
    "sandbox/workspace.rs", "eval/outputs.rs", "eval/setup.rs",
    // New files in a folder that the door has checked, under names that nobody can foresee.
    "engine/claim.rs", "engine/store.rs", "engine/trace.rs", "eval/runs.rs",
    // It makes only new files, which follows no link.
    "trigger/live/traces.rs",
];

#[test]
fn a_repositorys_files_are_opened_only_through_the_door() {
    let opens =
        Regex::new(r"\b(fs::(read|read_to_string|write|copy|rename)|File::(open|create|create_new|options)|OpenOptions::new|Gitignore::new)\b")
            .unwrap();
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for path in ignore::Walk::new(&src)
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
    {
        let file = path.strip_prefix(&src).unwrap();
        let is_test = file.with_extension("").iter().any(|name| name == "tests");
        let code = fs::read_to_string(&path).unwrap_or_default();
        let code = code.split("mod tests {").next().unwrap();
        if !is_test
            && !BEHIND_THE_DOOR.iter().any(|own| file.starts_with(own))
            && opens.is_match(code)
        {
            faults.push(file.to_owned());
        }
    }
    assert!(faults.is_empty(), "use the functions of files/ in {faults:?}");
}
