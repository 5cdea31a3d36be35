//! A scratch repository, and the real binary run in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use tempfile::TempDir;

pub const NO_PREFLIGHT: &str = "SKILLCUE_NO_PREFLIGHT";

/// A repository with its own home and temporary folder beside it.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        for folder in ["repo/.git", "home", "tmp"] {
            fs::create_dir_all(scratch.path().join(folder)).unwrap();
        }
        Self(scratch)
    }

    /// A path in the repository.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("repo").join(relative)
    }

    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn tmp(&self) -> PathBuf {
        self.0.path().join("tmp")
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes a file that can be run.
    #[cfg(unix)]
    pub fn script(&self, relative: &str, content: &str) -> &Self {
        // Written by a child: a file that this process holds open while another test forks is "busy".
        let script = r#"mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1" && chmod +x "$1""#;
        let status = Command::new("sh")
            .args(["-c", script, "sh"])
            .arg(self.path(relative))
            .arg(content)
            .status();
        assert!(status.unwrap().success());
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Writes `skills/NAME/SKILL.md`.
    pub fn skill(&self, name: &str, description: &str) -> &Self {
        let description = serde_json::to_string(description).unwrap();
        let text =
            format!("---\nname: {name}\ndescription: {description}\n---\n\nThe body of {name}.\n");
        self.write(&format!("skills/{name}/SKILL.md"), text)
    }

    /// The binary in the repository, with none of the caller's variables but `PATH`.
    ///
    /// It makes no preflight, which would start an agent three more times in every test.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillcue"));
        command.args(args).current_dir(self.path("")).stdin(Stdio::null()).env_clear();
        let (agents, path) =
            (super::model::current_agents(), env::var_os("PATH").unwrap_or_default());
        let folders =
            [agents.join("node_modules/node/bin")].into_iter().chain(env::split_paths(&path));
        command
            .env("PATH", env::join_paths(folders).unwrap())
            .env("COPILOT_PKG_CACHE_HOME", agents.join("copilot-cache"))
            .env("SKILLCUE_PASS_ENV", "FAKE_*")
            .env("HOME", self.home())
            .env("TMPDIR", self.tmp())
            .env(NO_PREFLIGHT, "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }
}

/// A finished run.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts that standard output or standard error has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{self}"))
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// The form for snapshots and failure messages.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = self.code.map_or("a signal".into(), |code| code.to_string());
        write!(f, "exit: {code}\n--- stdout\n{}--- stderr\n{}", untimed(&self.stdout), self.stderr)
    }
}

/// A report without the line that says how long its run took.
pub fn untimed(report: &str) -> String {
    report.split_inclusive('\n').filter(|line| !line.contains("the run took ")).collect()
}
