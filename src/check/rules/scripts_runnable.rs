use std::path::Path;

use super::{Fault, Level, Rule, Subject};
use crate::check::bundle::{Language, Script};
use crate::check::rule::{Fix, Location};
use crate::text::show_path;

pub const RUN_BIT: Rule = Rule {
    id: "scripts.run_bit",
    level: Level::Warning,
    summary: "a script is run directly, but is not executable",
    explanation: r#"
SKILL.md gives the script's path as the command, and the shell answers "Permission denied". Run
`chmod +x` on it and commit that, or put its interpreter first. This is not checked on Windows.
"#,
    fixes: false,
    check: run_bit,
};

pub const LINE_ENDINGS: Rule = Rule {
    id: "scripts.line_endings",
    level: Level::Warning,
    summary: "a script has Windows line endings",
    explanation: r"
On Linux and macOS, a shell takes the carriage return for part of each command, and a `#!` line that
ends in one names no program. `--fix` converts the file; `*.sh text eol=lf` in `.gitattributes` keeps
it so. This is not checked on Windows, where git adds them at checkout.
",
    fixes: true,
    check: line_endings,
};

/// `None` where files have no such bit.
fn is_executable(file: &Path) -> Option<bool> {
    let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0);
    #[cfg(not(unix))]
    return Some(metadata).and(None);
}

fn run_bit(subject: &Subject) -> Vec<Fault> {
    let faults = subject.references().iter().filter_map(|reference| {
        let (span, file) = (reference.run_at.clone()?, reference.file(subject.skill));
        if is_executable(&file)? || subject.skill.body().contains("chmod ") {
            return None;
        }
        let message = format!("`{}` is run directly, but is not executable", reference.path);
        let help = format!("run `chmod +x {}`, or put its interpreter before it", show_path(&file));
        Some(Fault::new(message, help).at(subject.at(span)).evidence(&reference.path))
    });
    faults.collect()
}

fn line_endings(subject: &Subject) -> Vec<Fault> {
    let is_run_directly = |script: &Script| {
        let mut run = subject.references().iter().filter(|reference| reference.run_at.is_some());
        is_executable(&script.path) == Some(true)
            || run.any(|run| run.file(subject.skill) == script.path)
    };
    let scripts = subject.bundle().scripts.iter().filter(|_| !cfg!(windows));
    let faults = scripts.filter_map(|script| {
        let text = &script.text;
        let first = memchr::memmem::find(text.as_bytes(), b"\r\n")?;
        let breaks_shebang = text.starts_with("#!") && !text[..first].contains('\n');
        (script.language == Language::Shell || (breaks_shebang && is_run_directly(script))).then(
            || {
                let message = format!(
                    "`{}` has Windows line endings, so it fails on Linux and macOS",
                    script.name
                );
                let fix = Fix::Edit {
                    file: script.path.clone(),
                    span: 0..text.len(),
                    with: text.replace("\r\n", "\n"),
                };
                let place = Location::of(script.file.clone(), text, first..first);
                Fault::new(message, "save it with LF line endings").at(place).fixed_by(Some(fix))
            },
        )
    });
    faults.collect()
}
