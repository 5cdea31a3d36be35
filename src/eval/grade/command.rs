//! Assertions that are programs. They run confined, in a copy of the folder that the agent left.

use std::io;
use std::path::Path;

use super::Evidence;
use crate::eval::case::Script;
use crate::eval::report::Grade;
use crate::process::Ending;
use crate::sandbox::{ScriptCall, Scripts, Workspace};
use crate::text::{shorten, show_path};

/// What a shell exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;

pub struct Bench<'a> {
    evidence: &'a Evidence<'a>,
    scripts: &'a Scripts,
    /// Made for the first command, and shared by the rest.
    workspace: Option<Workspace>,
    /// Why the run as a whole cannot be graded.
    pub failure: Option<String>,
}

impl<'a> Bench<'a> {
    pub fn new(evidence: &'a Evidence<'a>, scripts: &'a Scripts) -> Self {
        Self { evidence, scripts, workspace: None, failure: None }
    }

    /// `Err` holds the reason why it neither passed nor failed.
    pub fn run(&mut self, script: &Script) -> Result<Grade, String> {
        let Evidence { case, folder, .. } = self.evidence;
        let is_in_suite = |path: &Path| case.folder.as_ref().is_some_and(|it| path.starts_with(it));
        let is_hidden = |path: &&Path| {
            path.is_absolute()
                && path.is_file()
                && !is_in_suite(path)
                && !self.scripts.may_read(path)
        };
        if let Some(file) = script.words.iter().map(Path::new).find(is_hidden) {
            return Err(format!(
                "the sandbox hides {}; keep it with the suite in a folder such as evals/",
                show_path(file)
            ));
        }
        let (ending, output) = self.start(script).map_err(|error| {
            self.failure
                .insert(format!("a command of the suite could not be started: {error}"))
                .clone()
        })?;
        let last_lines: Vec<_> = output.trim().lines().rev().take(3).collect();
        let words = shorten(&last_lines.into_iter().rev().collect::<Vec<_>>().join(" "), 300);
        let said = if words.is_empty() { String::new() } else { format!(": {words}") };
        // A script of the agent's that is missing has a path, and a tool that is missing has none.
        let lacks_tool = |line: &str| {
            // A shell starts the line with the script at fault. If that is the agent's, so is the fault.
            let caller = Path::new(line.split(':').next().unwrap_or_default());
            let is_agents =
                !is_in_suite(caller) && folder.outputs.work().any(|it| caller.ends_with(&it.path));
            line.contains("not found")
                && !is_agents
                && !line.rsplit(": ").take(2).any(|it| it.contains('/'))
        };
        match ending {
            Ending::Exited(0) => Ok(Grade::of(true, format!("exit code 0{said}"))),
            Ending::Exited(NOT_FOUND) if output.lines().any(lacks_tool) => {
                Err(format!("it needs a program that is not installed{said}"))
            }
            Ending::Exited(code) if script.undecided == Some(code) => {
                Err(format!("it could not be evaluated{said}"))
            }
            Ending::Exited(_) if folder.outputs.is_incomplete => {
                Err("it failed, but not all of the trial's files could be kept".into())
            }
            Ending::Exited(code) => Ok(Grade::of(false, format!("exit code {code}{said}"))),
            Ending::TimedOut => Err(self
                .failure
                .insert(format!(
                    "a command of the suite timed out after {} s",
                    script.timeout.as_secs_f64()
                ))
                .clone()),
            Ending::Interrupted => {
                Err(self.failure.insert("grading was interrupted".into()).clone())
            }
            Ending::Signalled | Ending::Flooded | Ending::Stopped => {
                Err(format!("it did not run to its end{said}"))
            }
        }
    }

    fn start(&mut self, script: &Script) -> io::Result<(Ending, String)> {
        let Evidence { case, run, folder, launcher, .. } = self.evidence;
        let workspace = match &mut self.workspace {
            Some(workspace) => workspace,
            none => {
                let workspace = Workspace::without_skills(launcher, folder.inputs)?;
                folder.restore(&workspace.folders.project)?;
                none.insert(workspace)
            }
        };
        let call = ScriptCall {
            words: &script.words,
            input: run.transcript.last_message(),
            variables: &case.variables,
            suite_folder: case.folder.as_deref(),
            timeout: script.timeout,
            cancel: None,
        };
        self.scripts.run(&call, &workspace.folders)
    }
}
