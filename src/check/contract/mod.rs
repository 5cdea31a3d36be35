//! Runs a skill's own Python tests, bounded in time and output and without the caller's secrets.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use super::CheckOptions;
use super::bundle::files_under;
use super::report::TestInfo;
use crate::files::{Scratch, read_text};
use crate::process::{self, Ending, Environment, Limits, interrupt};
use crate::text::{MIB, show_path};
use crate::transcript::redact;

const RUNNER: &str = include_str!("runner.py");
/// How many characters of each stream a report keeps.
const TAIL: usize = 4000;
/// Folders of sample data, which may hold files that look like tests.
const DATA_FOLDERS: [&str; 3] = ["__fixtures__", "fixtures", "testdata"];

pub enum TestRun {
    /// The tests could not be started or were interrupted, so nothing is known of them.
    Unmeasured(String),
    Finished {
        ending: Ending,
        /// `None` when Python ended before the runner did.
        tally: Option<Tally>,
        info: TestInfo,
    },
}

/// What `runner.py` writes.
#[derive(Debug, Deserialize)]
pub struct Tally {
    pub ran: usize,
    /// How many were `unittest` cases.
    cases: usize,
    /// Tests that only pytest could run.
    pub left_out: Vec<String>,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Deserialize)]
pub struct Failure {
    pub name: String,
    /// From the skill's folder.
    pub file: Option<PathBuf>,
    pub line: usize,
    pub reason: String,
}

/// Each `test*.py` under `tests/`, from the skill's folder.
pub fn test_files(dir: &Path) -> Vec<PathBuf> {
    let is_test = |name: &str| name.starts_with("test") && name.ends_with(".py");
    let files = files_under(&dir.join("tests"), &DATA_FOLDERS);
    let tests =
        files.iter().filter(|file| file.file_name().and_then(OsStr::to_str).is_some_and(is_test));
    tests.filter_map(|file| Some(file.strip_prefix(dir).ok()?.to_owned())).collect()
}

pub fn run(dir: &Path, files: &[PathBuf], options: &CheckOptions) -> TestRun {
    if interrupt::requested() {
        return TestRun::Unmeasured("the run was interrupted".into());
    }
    let Some(python) = find_python(options.python.as_deref()) else {
        let name = options.python.as_deref().map_or("python3".into(), show_path);
        return TestRun::Unmeasured(format!("`{name}` was not found"));
    };
    match run_with(&python, dir, files, options) {
        Ok(TestRun::Finished { ending: Ending::Interrupted, .. }) => {
            TestRun::Unmeasured("the run was interrupted".into())
        }
        Ok(run) => run,
        Err(error) => TestRun::Unmeasured(format!("{} did not start: {error}", show_path(&python))),
    }
}

fn find_python(chosen: Option<&Path>) -> Option<PathBuf> {
    let found = match chosen {
        Some(program) => which::which(program),
        // Python's installer for Windows makes no `python3`, so that is a stub that opens the Store.
        None if cfg!(windows) => which::which("python").or_else(|_| which::which("py")),
        None => which::which("python3").or_else(|_| which::which("python")),
    };
    std::path::absolute(found.ok()?).ok()
}

fn run_with(
    python: &Path,
    dir: &Path,
    files: &[PathBuf],
    options: &CheckOptions,
) -> io::Result<TestRun> {
    let scratch = Scratch::new("tests")?;
    let (runner, result) = (scratch.path().join("runner.py"), scratch.path().join("result.json"));
    fs::write(&runner, RUNNER)?;
    let environment = Environment::current();
    let secrets = environment.secrets();
    let mut command = environment.without_secrets(&options.pass_env).command(python);
    command.arg(&runner).arg(&result).args(files).current_dir(dir);
    // Optimising would strip the very `assert`s that are under test.
    command.env_remove("PYTHONOPTIMIZE");
    command.envs(
        ["PYTHONUTF8", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"].map(|name| (name, "1")),
    );

    let finished = process::run(command, b"", Limits::new(options.test_timeout))?;
    let written = read_text(&result, 16 * MIB).ok();
    let mut tally: Option<Tally> = written.and_then(|file| serde_json::from_str(&file.text).ok());
    tally.iter_mut().for_each(|tally| tally.redact(&secrets));
    let only_functions = tally.as_ref().is_some_and(|tally| tally.cases == 0);
    let shown: Vec<_> = files.iter().map(|file| show_path(file)).collect();
    let info = TestInfo {
        test_command: format!("{} runner.py {}", show_path(python), shown.join(" ")),
        test_runner: if only_functions { "python-function-fallback" } else { "unittest" }.into(),
        test_exit_code: match finished.ending {
            Ending::Exited(code) => Some(code),
            _ => None,
        },
        tests_run: tally.as_ref().map_or(0, |tally| tally.ran),
        test_stdout_tail: tail(&finished.stdout, &secrets),
        test_stderr_tail: tail(&finished.stderr, &secrets),
    };
    Ok(TestRun::Finished { ending: finished.ending, tally, info })
}

impl Tally {
    fn redact(&mut self, secrets: &[String]) {
        let failures = self.failures.iter_mut().flat_map(|one| [&mut one.name, &mut one.reason]);
        for text in failures.chain(&mut self.left_out) {
            *text = redact(text, secrets).into_owned();
        }
    }
}

fn tail(bytes: &[u8], secrets: &[String]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let text = redact(&text, secrets);
    text[text.char_indices().nth_back(TAIL - 1).map_or(0, |(at, _)| at)..].to_owned()
}
