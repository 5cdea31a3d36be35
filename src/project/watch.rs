//! `--watch`: waits for the next save, and is not set off by what a run writes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::Project;
use crate::error::{Error, Result};
use crate::flow::cases::case_files;
use crate::process::interrupt;
use crate::skill::{SKILL_FILE, Walk};
use crate::text::{real_place, show_path};

/// A save is over once nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(100);
/// A file that is written without a pause holds a run up no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// A change this soon after a report may be the report, on its way to a log.
const ECHO: Duration = Duration::from_millis(300);
/// How many runs in a row may be set off by changes that were made during the run before.
const MAX_FOLLOW_UPS: usize = 2;
const SCRIPTS: [&str; 9] = ["cjs", "go", "js", "mjs", "py", "rb", "rs", "sh", "ts"];
const SCRATCH_NAMES: [&str; 8] = [
    ".DS_Store",
    ".git",
    ".pytest_cache",
    ".skillcue",
    ".venv",
    "4913",
    "__pycache__",
    "node_modules",
];
const SCRATCH_STARTS: [&str; 3] = [".#", "#", ".skillcue-"];
const SCRATCH_ENDS: [&str; 7] = ["~", ".log", ".pyc", ".swo", ".swp", ".swx", ".tmp"];

/// Every path in it is absolute, with the links above it resolved.
pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    roots: Vec<PathBuf>,
    watched: HashSet<PathBuf>,
    /// The skills, suites, settings, table and flow cases that the last run read.
    inputs: HashSet<PathBuf>,
    /// The files that reports go to.
    outputs: HashSet<PathBuf>,
    /// What changed right after the last report.
    echoes: BTreeSet<PathBuf>,
    /// What was saved while the last run was under way.
    pending: BTreeSet<PathBuf>,
    follow_ups: usize,
    /// Ctrl-C ends the watch, which then gives the exit code.
    _deferral: interrupt::Deferral,
}

impl Watch {
    /// Starts to watch under `paths`. A change to `output` is no save.
    pub fn start(paths: &[PathBuf], output: Option<&Path>) -> Result<Self> {
        let folder = |path: &PathBuf| {
            let real = path.canonicalize().unwrap_or_else(|_| real_place(path));
            real.parent().filter(|_| real.is_file()).map(Path::to_owned).unwrap_or(real)
        };
        let here = [PathBuf::from(".")];
        let (sender, events) = mpsc::channel();
        // Reading a file is an event too, and a run reads many.
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                // The receiver is gone only when the watch is over.
                let _ = sender.send(event);
            }
        });
        let mut watch = Self {
            watcher: watcher.map_err(cannot_watch)?,
            events,
            roots: if paths.is_empty() { &here } else { paths }.iter().map(folder).collect(),
            watched: HashSet::new(),
            inputs: HashSet::new(),
            outputs: output.map(real_place).into_iter().collect(),
            echoes: BTreeSet::new(),
            pending: BTreeSet::new(),
            follow_ups: 0,
            _deferral: interrupt::Deferral::begin(),
        };
        watch.cover_roots()?;
        Ok(watch)
    }

    /// Watches the files of `project` too. Rivals, suites and settings may lie outside the paths.
    pub fn follow(&mut self, project: &Project) -> Result<()> {
        let Project { roster, suites, settings, table, .. } = project;
        let mut files: HashSet<_> = suites.cases.iter().map(|case| case.file.clone()).collect();
        files.extend(roster.skills.iter().map(|skill| skill.file.clone()));
        files.extend(roster.tested().filter_map(case_files).flat_map(|(_, files)| files));
        files.extend(suites.errors.iter().map(|error| error.file.clone().into()));
        files
            .extend(table.iter().chain(settings.file.is_file().then_some(&settings.file)).cloned());
        let places = |file: &PathBuf| file.canonicalize().into_iter().chain([real_place(file)]);
        self.inputs = files.iter().flat_map(places).collect();
        let folders = self.inputs.iter().filter_map(|file| file.parent().map(Path::to_owned));
        self.cover(folders.collect())
    }

    /// Sorts what changed during a run into saves and the traces of the skills' own code.
    ///
    /// Returns a file that keeps changing, if it is given up on.
    pub fn end_run(&mut self) -> Option<String> {
        let mut saved = self.gather();
        saved.retain(|file| self.is_input(file) || is_script(file));
        self.follow_ups = if saved.is_empty() { 0 } else { self.follow_ups + 1 };
        if self.follow_ups > MAX_FOLLOW_UPS {
            return saved.first().map(|file| shown(file));
        }
        self.pending = saved;
        None
    }

    /// Whether the user has asked for the watch to end.
    pub fn is_over(&self) -> bool {
        interrupt::requested()
    }

    /// Waits for a save, and names what changed. `None` after an interrupt.
    pub fn next_save(&mut self) -> Result<Option<Vec<String>>> {
        let reported = Instant::now();
        let mut saved = std::mem::take(&mut self.pending);
        while saved.is_empty() && !interrupt::requested() {
            let is_early = reported.elapsed() < ECHO;
            saved = self.gather();
            if !saved.is_empty() {
                self.drop_echoes(&mut saved, is_early);
            }
        }
        self.cover_roots()?;
        Ok((!interrupt::requested()).then(|| saved.iter().map(|file| shown(file)).collect()))
    }

    /// A file that follows two reports in a row is where they are piped to.
    fn drop_echoes(&mut self, saved: &mut BTreeSet<PathBuf>, is_early: bool) {
        let suspects = saved.iter().filter(|file| is_early && !self.is_input(file));
        let suspects: BTreeSet<_> = suspects.cloned().collect();
        self.outputs.extend(suspects.intersection(&self.echoes).cloned());
        saved.retain(|file| !self.outputs.contains(file));
        self.echoes = suspects;
    }

    /// The files that matter and change from now until all is quiet.
    fn gather(&mut self) -> BTreeSet<PathBuf> {
        let (mut changed, started) = (BTreeSet::new(), Instant::now());
        let mut quiet_at = started + QUIET;
        while let Ok(event) =
            self.events.recv_timeout(quiet_at.saturating_duration_since(Instant::now()))
        {
            let paths = match event {
                Ok(event) if !event.need_rescan() => event.paths,
                // Events were lost, so anything may have changed.
                _ => self.roots.clone(),
            };
            for path in paths {
                // A folder that was replaced must be watched anew.
                self.watched.remove(&path);
                if self.matters(&path) {
                    changed.insert(path);
                    quiet_at = (Instant::now() + QUIET).min(started + LONGEST_WAIT);
                }
            }
        }
        changed
    }

    fn matters(&self, path: &Path) -> bool {
        // The first report may have to make its folder.
        if self.outputs.iter().any(|output| output.starts_with(path)) {
            return false;
        }
        let mut below_roots = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
        self.is_input(path) || below_roots.any(|rest| !rest.iter().any(is_scratch))
    }

    fn is_input(&self, file: &Path) -> bool {
        self.inputs.contains(file) || file.ends_with(SKILL_FILE) || file.ends_with("skillcue.toml")
    }

    /// Folder by folder, as discovery goes: a recursive watch would enter every build folder.
    fn cover_roots(&mut self) -> Result<()> {
        self.cover(self.roots.iter().flat_map(|root| Walk::of(root).folders).collect())
    }

    fn cover(&mut self, mut folders: HashSet<PathBuf>) -> Result<()> {
        folders.retain(|folder| !self.watched.contains(folder));
        for folder in folders {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watched.insert(folder)),
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(cannot_watch(error));
                }
                // It is gone already, or cannot be read, which the run reports.
                Err(_) => {}
            }
        }
        Ok(())
    }
}

fn cannot_watch(error: notify::Error) -> Error {
    let help = "give a narrower path, or raise the system's limit on watched files";
    Error::usage(format!("cannot watch for changes: {error}"), help)
}

/// What editors, interpreters and skillcue itself leave about.
fn is_scratch(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    SCRATCH_NAMES.contains(&&*name)
        || SCRATCH_STARTS.iter().any(|start| name.starts_with(start))
        || SCRATCH_ENDS.iter().any(|end| name.ends_with(end))
}

fn is_script(file: &Path) -> bool {
    file.is_file() && file.extension().is_some_and(|end| SCRIPTS.iter().any(|known| end == *known))
}

fn shown(file: &Path) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    show_path(file.strip_prefix(here).unwrap_or(file))
}
