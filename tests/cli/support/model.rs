//! The scripted model server, and the real agents that the tests point at it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::ROOT;

/// A running `tests/scripted_model`. Its `__init__.py` describes the script and the log.
pub struct ScriptedModel {
    server: Child,
    port: u16,
    folder: TempDir,
}

impl ScriptedModel {
    pub fn start(script: Value) -> Self {
        Self::with_flags(script, &[])
    }

    /// It simulates the provider's prompt cache, and logs each request's `bill`.
    pub fn with_cache(script: Value) -> Self {
        Self::with_flags(script, &["--cache"])
    }

    fn with_flags(script: Value, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("script.json"), script.to_string()).unwrap();
        // The server ends when its input closes, so it cannot outlive a test that is killed.
        let mut server = Command::new("python3")
            .arg(Path::new(ROOT).join("tests/scripted_model"))
            .args(["script.json", "--log", "requests.jsonl"])
            .args(flags)
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the scripted model needs python3");
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let port = line.trim().parse().expect("the scripted model did not start: see its error");
        Self { server, port, folder }
    }

    /// The address, with no path. Every API is served there, with or without `/v1`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The model requests so far, oldest first, without agents' probes and token counts. Each has
    /// `path`, `bytes`, `headers`, `body`, `prompt`, `turn` and `time`.
    pub fn requests(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.folder.path().join("requests.jsonl")).unwrap();
        log.split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|request| !request["prompt"].is_null())
            .collect()
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        // Waiting closes the server's input first.
        let _ = self.server.wait();
    }
}

/// Whether `scripts/test-newest-agents` has put the newest agents in the place of the pinned ones.
pub fn tests_newest_agents() -> bool {
    std::env::var_os("TEST_NEWEST_AGENTS").is_some()
}

/// Where the current agents are installed, with the Node.js that they need.
pub fn current_agents() -> PathBuf {
    let folder = if tests_newest_agents() { "newest-agents" } else { "current-agents" };
    Path::new(ROOT).join(".tools").join(folder)
}

/// The current version of an agent CLI, by its name in `--runtime`.
pub fn agent_bin(name: &str) -> PathBuf {
    let current = current_agents().join("node_modules/.bin").join(name);
    let has_one_pin = ["gemini", "opencode"].contains(&name) && !tests_newest_agents();
    if has_one_pin { oldest_agent_bin(name) } else { installed(current) }
}

/// The oldest version that is supported.
pub fn oldest_agent_bin(name: &str) -> PathBuf {
    installed(Path::new(ROOT).join(".tools/agents/node_modules/.bin").join(name))
}

fn installed(path: PathBuf) -> PathBuf {
    assert!(path.exists(), "{} is missing: run scripts/install-agents", path.display());
    path
}
