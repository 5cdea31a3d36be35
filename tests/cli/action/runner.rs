//! As much of GitHub's runner as it takes to run action.yml's own steps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use granit_parser::{Event, Parser};
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::github::{GitHub, REPOSITORY, TOKEN};
use crate::support::{Project, Run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// With Python's own folder first, as a version manager's wrapper takes longer than most steps.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let ask = ["-c", "import os, sys; print(os.path.dirname(sys.executable))"];
    let python = Run::of(Command::new("python3").args(ask)).exits(0).stdout;
    format!("{}:{}", python.trim(), env::var("PATH").unwrap())
});

pub fn action() -> Value {
    let text = fs::read_to_string(Path::new(ROOT).join("action.yml")).unwrap();
    let mut open = vec![Vec::new()];
    let mut parser = Parser::new_from_str(&text);
    while let Some(event) = parser.next_event() {
        let value = match event.unwrap().0 {
            Event::Scalar { value, .. } => json!(value),
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd { .. } => Value::Array(open.pop().unwrap()),
            Event::MappingEnd { .. } => {
                let entry =
                    |pair: &[Value]| (pair[0].as_str().unwrap().to_owned(), pair[1].clone());
                open.pop().unwrap().chunks(2).map(entry).collect()
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(value);
    }
    open[0].remove(0)
}

/// Runs jobs that share nothing but the cache and the pull request.
#[derive(Default)]
pub struct Runner {
    pub event: Value,
    pub matrix: Value,
    pub github: GitHub,
    /// The job's `env`.
    pub variables: Vec<(&'static str, String)>,
    /// The oldest first.
    cache: Vec<(String, TempDir)>,
    /// The id of the last run.
    pub runs: usize,
}

pub struct Job {
    /// The log of all the steps, and the exit code of the one that failed.
    pub run: Run,
    pub summary: String,
    pub outputs: HashMap<String, String>,
    context: Context,
    temp: TempDir,
}

/// The values of expressions, such as `steps.plan.outputs.store-key`.
#[derive(Default)]
struct Context(HashMap<String, String>);

impl Context {
    fn get(&self, expression: &str) -> &str {
        self.0.get(expression).map_or("", String::as_str)
    }

    fn fill(&self, template: &Value) -> String {
        let expression = Regex::new(r"\$\{\{ (.+?) \}\}").unwrap();
        let value = |found: &Captures| self.get(&found[1]).to_owned();
        expression.replace_all(template.as_str().unwrap_or_default(), value).into()
    }

    fn allows(&self, condition: &str, has_failed: bool) -> bool {
        // No job is ever cancelled here.
        let condition = condition.trim_start_matches("${{ ").trim_end_matches(" }}");
        let condition = condition.replace("!cancelled()", "always()");
        let holds = |term: &str| match term.split_once(" != ") {
            Some((name, text)) => self.get(name) != text.trim_matches('\''),
            None if ["always()", "success()"].contains(&term) => true,
            None => panic!("cannot evaluate {term}"),
        };
        (!has_failed || condition.contains("always()")) && condition.split(" && ").all(holds)
    }
}

impl Runner {
    /// Runs the action in `project`. `program` is the binary under test, unless it is in `with`.
    pub fn job(&mut self, project: &Project, with: &[(&str, &str)]) -> Job {
        self.runs += 1;
        let (action, temp) = (action(), TempDir::new().unwrap());
        let mut context = Context::default();
        context.0.insert("github.token".into(), TOKEN.into());
        let defaults = action["inputs"].as_object().unwrap().iter();
        let mut inputs: Map<String, Value> = defaults
            .map(|(name, input)| (name.clone(), context.fill(&input["default"]).into()))
            .collect();
        for &(name, value) in [("program", env!("CARGO_BIN_EXE_skillcue"))].iter().chain(with) {
            assert!(inputs.insert(name.into(), value.into()).is_some(), "no input {name}");
        }
        for (name, value) in &inputs {
            context.0.insert(format!("inputs.{name}"), value.as_str().unwrap().into());
        }
        context.0.insert("toJSON(inputs)".into(), format!("{:#}", Value::Object(inputs)));
        context.0.insert("toJSON(matrix)".into(), format!("{:#}", self.matrix));

        let mut run = Run { code: Some(0), stdout: String::new(), stderr: String::new() };
        for step in action["runs"]["steps"].as_array().unwrap() {
            if !context.allows(step["if"].as_str().unwrap_or("success()"), run.code != Some(0)) {
                continue;
            }
            let outputs = match step["uses"].as_str() {
                Some(uses) => self.use_cache(uses, |name| context.fill(&step["with"][name])),
                None => {
                    let done = self.script(step, &context, project, temp.path());
                    let (stdout, stderr) = (run.stdout + &done.stdout, run.stderr + &done.stderr);
                    let code = if done.code == Some(0) { run.code } else { done.code };
                    run = Run { code, stdout, stderr };
                    take_outputs(&temp.path().join("output"))
                }
            };
            let id = step["id"].as_str().unwrap_or_default();
            let named = |(name, value)| (format!("steps.{id}.outputs.{name}"), value);
            context.0.extend(outputs.into_iter().map(named));
        }
        let outputs = action["outputs"].as_object().unwrap().iter();
        Job {
            run,
            summary: fs::read_to_string(temp.path().join("summary")).unwrap_or_default(),
            outputs: outputs.map(|(name, it)| (name.clone(), context.fill(&it["value"]))).collect(),
            context,
            temp,
        }
    }

    /// A new run whose tests came out as in `job`. Only the last step, which comments, is run.
    pub fn comment_again(&mut self, project: &Project, job: &Job) -> Run {
        self.runs += 1;
        let action = action();
        let step = action["runs"]["steps"].as_array().unwrap().last().unwrap();
        self.script(step, &job.context, project, job.temp.path()).exits(0)
    }

    fn script(&self, step: &Value, context: &Context, project: &Project, temp: &Path) -> Run {
        let event = json!(self.event.as_object().unwrap_or(&Map::new()));
        fs::write(temp.join("event"), event.to_string()).unwrap();
        let mut shell = self.shell(project, temp);
        for (name, value) in step["env"].as_object().into_iter().flatten() {
            shell.env(name, context.fill(value));
        }
        Run::of(shell.arg(context.fill(&step["run"])))
    }

    fn shell(&self, project: &Project, temp: &Path) -> Command {
        let mut shell = Command::new("bash");
        shell.args(["-eo", "pipefail", "-c"]).current_dir(project.path("")).env_clear();
        shell
            .env("PATH", PATH.as_str())
            .env("HOME", project.home())
            .env("TMPDIR", project.tmp())
            .envs([("GITHUB_ACTION_PATH", ROOT), ("GITHUB_JOB", "test"), ("RUNNER_OS", "Linux")])
            .envs([("GITHUB_RUN_ID", self.runs.to_string()), ("GITHUB_RUN_ATTEMPT", "1".into())])
            .envs([("GITHUB_WORKFLOW", "Skills"), ("GITHUB_REPOSITORY", REPOSITORY)])
            .envs(self.github.addresses())
            .env("RUNNER_TEMP", temp)
            .env("GITHUB_EVENT_PATH", temp.join("event"))
            .env("GITHUB_OUTPUT", temp.join("output"))
            .env("GITHUB_STEP_SUMMARY", temp.join("summary"))
            .envs(self.variables.clone());
        shell
    }

    fn use_cache(&mut self, uses: &str, with: impl Fn(&str) -> String) -> Vec<(String, String)> {
        let (key, path) = (with("key"), PathBuf::from(with("path")));
        assert!(key.len() <= 512 && !key.contains(','), "GitHub refuses the key {key}");
        if uses.starts_with("actions/cache/save@") {
            if path.exists() {
                let entry = TempDir::new().unwrap();
                copy(&path, entry.path());
                self.cache.push((key, entry));
            }
            return Vec::new();
        }
        assert!(uses.starts_with("actions/cache/restore@"), "cannot run {uses}");
        let prefixes = format!("{key}\n{}", with("restore-keys"));
        let newest = |prefix| self.cache.iter().rfind(|(saved, _)| saved.starts_with(prefix));
        let Some((found, entry)) = prefixes.lines().find_map(newest) else { return Vec::new() };
        copy(entry.path(), &path);
        vec![("cache-hit".into(), (*found == key).to_string())]
    }
}

impl Job {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        Self { run: self.run.exits(code), ..self }
    }

    pub fn results(&self) -> &Path {
        Path::new(&self.outputs["results"])
    }

    pub fn report(&self) -> Value {
        serde_json::from_slice(&fs::read(self.results().join("report.json")).unwrap()).unwrap()
    }

    /// The lines of the log that the runner would obey.
    pub fn commands(&self) -> Vec<&str> {
        let mut lines = self.run.stdout.lines().chain(self.run.stderr.lines()).map(str::trim_start);
        let mut commands = Vec::new();
        while let Some(line) = lines.next() {
            if let Some(token) = line.strip_prefix("::stop-commands::") {
                assert!(lines.any(|line| line == format!("::{token}::")), "{}", self.run);
            } else if line.starts_with("::") {
                commands.push(line);
            }
        }
        commands
    }

    /// Asserts that one command has all of `parts`.
    #[track_caller]
    pub fn annotates(self, parts: &[&str]) -> Self {
        let has_all = |command: &&str| parts.iter().all(|part| command.contains(part));
        assert!(self.commands().iter().any(has_all), "no {parts:?} in:\n{}", self.run);
        self
    }
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    assert!(Command::new("cp").arg("-pR").arg(from.join(".")).arg(to).status().unwrap().success());
}

/// Reads the `NAME<<END` blocks that a step wrote.
fn take_outputs(file: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(file).unwrap_or_default();
    fs::write(file, "").unwrap();
    let (mut lines, mut outputs) = (text.lines(), Vec::new());
    while let Some(line) = lines.next() {
        let (name, end) = line.split_once("<<").unwrap();
        let value: Vec<_> = lines.by_ref().take_while(|line| *line != end).collect();
        outputs.push((name.into(), value.join("\n")));
    }
    outputs
}
