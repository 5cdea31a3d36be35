//! `skillcue usage`. Every run has only a scratch home to read.

mod add;
mod faults;
mod older_claude;
mod older_codex;
mod privacy;
mod recorded;
mod records;
mod samples;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Project, Run};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/history");

/// A repository, and a home with both agents' folders.
struct Home(Project);

impl Home {
    fn new() -> Self {
        Self(Project::new())
    }

    /// Sessions of the real agents against a scripted model, and the skills that they had.
    fn with_samples() -> Self {
        let home = Self::new();
        let copy =
            Command::new("cp").arg("-R").arg(format!("{SAMPLES}/.")).arg(home.0.home()).status();
        assert!(copy.unwrap().success());
        home.0
            .skill("csv-clean", "Cleans up CSV files: headers, duplicates and encodings.")
            .skill("licence-audit", "Audits the licences of dependencies.")
            .skill(
                "pdf-merge",
                "Joins several PDF files into one. Use when asked to merge or combine PDFs.",
            )
            .skill("pdf-split", "Splits a PDF or extracts pages from it.")
            .skill("release-notes", "Writes release notes from the git history.");
        home
    }

    fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.home().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// `name` is the file's, from the project's folder and without its extension.
    fn claude(&self, name: &str, records: &[Value]) -> PathBuf {
        let session = Path::new(name).iter().next().unwrap().to_str().unwrap();
        self.write(
            &format!("claude/projects/-work/{name}.jsonl"),
            records::claude_file(session, records),
        )
    }

    fn codex(&self, name: &str, records: &[Value]) -> PathBuf {
        self.write(
            &format!("codex/sessions/2026/03/01/rollout-{name}.jsonl"),
            records::codex_file(records),
        )
    }

    fn isolate(&self, command: &mut Command) {
        let home = self.0.home();
        command.env_clear().current_dir(self.0.path("")).env("HOME", &home);
        command.env("CLAUDE_CONFIG_DIR", home.join("claude")).env("CODEX_HOME", home.join("codex"));
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.0.command(&[&["usage"], args].concat());
        self.isolate(&mut command);
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    fn report(&self, args: &[&str]) -> Value {
        self.run(&[args, &["-f", "json"]].concat()).exits(0).json()
    }
}

fn each<'a>(report: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    report[list].as_array().unwrap().iter()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Each as `prompt -> how skills`.
fn turns(report: &Value) -> Vec<String> {
    let line = |turn: &Value| {
        let skills: Vec<_> = each(turn, "skills").map(text).collect();
        format!("{} -> {} {}", text(&turn["prompt"]), text(&turn["how"]), skills.join(","))
            .trim_end()
            .into()
    };
    each(report, "turns").map(line).collect()
}

#[track_caller]
fn row<'a>(report: &'a Value, agent: &str, name: &str) -> &'a Value {
    let found = each(report, "skills").find(|row| row["name"] == name && row["agent"] == agent);
    found.unwrap_or_else(|| panic!("no {name} for {agent} in {report:#}"))
}

/// Loads by the model, calls by hand, failed loads and sessions that listed it.
#[track_caller]
fn counts(report: &Value, agent: &str, name: &str) -> [u64; 4] {
    let fields = ["model_loads", "explicit_loads", "failed_loads", "sessions_listed"];
    let row = row(report, agent, name);
    fields.map(|field| row[field].as_u64().unwrap())
}

fn findings(report: &Value) -> Vec<String> {
    each(report, "findings")
        .map(|one| format!("{} {}", text(&one["kind"]), text(&one["skill"])))
        .collect()
}
