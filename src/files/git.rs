//! What git knows of a working tree.
//!
//! The repository's own configuration is not trusted. It can name programs for git to start: a
//! file monitor, hooks, filters, diff drivers and transports. None of them runs here.

use std::ffi::{OsStr, OsString};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::process::{self, Ending, Limits};
use crate::text::{one_line, show_path};

const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Repository {
    program: PathBuf,
    /// With links resolved.
    root: PathBuf,
    /// Settings that take the place of the repository's.
    overrides: Vec<(OsString, &'static str)>,
}

/// Standard output, or what git said as it failed.
type Answer = std::result::Result<Vec<u8>, String>;

impl Repository {
    pub fn open(root: &Path) -> Result<Self> {
        let mut repository = Self::at(root)?;
        repository.require(&["rev-parse", "--git-dir"])?;
        let keys = repository.require(&["config", "--list", "--name-only", "-z"])?;
        for key in fields(&keys).filter(|key| key.starts_with(b"filter.")) {
            let off = if key.ends_with(b".required") { "false" } else { "" };
            repository.overrides.push((os_string(key), off));
        }
        Ok(repository)
    }

    /// Every path in the index of the repository at `root`, or `None` if git cannot tell.
    pub(super) fn tracked_files(root: &Path) -> Option<Vec<PathBuf>> {
        // Named outright, a repository is read even if it has another owner, as in a container.
        let names = Self::at(root).ok()?.require(&["--git-dir=.git", "ls-files", "-z"]).ok()?;
        Some(fields(&names).map(|name| root.join(os_string(name))).collect())
    }

    /// Its filters are still on, so it may only be asked what needs no file's content.
    fn at(root: &Path) -> Result<Self> {
        let program = which::which("git").map_err(|_| {
            Error::usage("a git ref needs git, which is not on PATH", "install git")
        })?;
        // A file holds no hooks.
        let no_hooks = if cfg!(windows) { "NUL" } else { "/dev/null" };
        let overrides = vec![
            ("core.fsmonitor".into(), "false"),
            ("core.hooksPath".into(), no_hooks),
            ("core.splitIndex".into(), "false"),
            ("submodule.recurse".into(), "false"),
        ];
        Ok(Self { program, root: root.to_owned(), overrides })
    }

    /// The commit at which the current branch left `name`, so that later work on that is left out.
    pub fn base(&self, name: &str) -> Result<String> {
        let commit = format!("{name}^{{commit}}");
        let found = match name.is_empty() || name.starts_with('-') {
            true => None,
            false => self.ask(&["rev-parse", "--verify", "--quiet", &commit])?.ok(),
        };
        // A range, or `^NAME`, is no commit.
        let commit =
            found.as_deref().map(line).filter(|id| id.chars().all(|c| c.is_ascii_hexdigit()));
        let Some(commit) = commit else {
            let root = show_path(&self.root);
            let message = format!("`{name}` is not a branch, tag or commit in {root}");
            let help = "give one such as main or HEAD~1; a shallow clone must fetch it first";
            return Err(Error::usage(message, help));
        };
        // A shallow clone may have no common history.
        Ok(self.ask(&["merge-base", &commit, "HEAD"])?.map_or(commit, |base| line(&base)))
    }

    /// The files that were committed since `base`, or are staged, edited or new. A rename gives both.
    pub fn changed_files(&self, base: &str) -> Result<Vec<PathBuf>> {
        // To look inside a submodule, git would obey that repository's configuration.
        let common = ["-z", "--no-renames", "--ignore-submodules=dirty"];
        let diff = [&["diff-tree", "-r", "--name-only"], &common[..], &[base, "HEAD", "--"]];
        let status = [&["status", "--porcelain", "--untracked-files=all"], &common[..]];
        let (committed, pending) = (self.require(&diff.concat())?, self.require(&status.concat())?);
        let pending = fields(&pending).filter_map(|entry| entry.get("XY ".len()..));
        let names = fields(&committed).chain(pending);
        Ok(names.map(|name| self.root.join(os_string(name))).collect())
    }

    /// The bytes that `file` held at `base`, if it was there.
    pub fn content(&self, base: &str, file: &Path) -> Result<Option<Vec<u8>>> {
        let Ok(name) = file.strip_prefix(&self.root) else { return Ok(None) };
        Ok(self.ask(&["cat-file", "blob", &format!("{base}:{}", show_path(name))])?.ok())
    }

    /// Writes the files of `commit` under `folder`, by way of a scratch `index`.
    pub fn export(&self, commit: &str, folder: &Path, index: &Path) -> Result<()> {
        let prefix = format!("--prefix={}/", show_path(folder));
        for args in [&["read-tree", commit][..], &["checkout-index", "--all", &prefix]] {
            let mut command = self.command(args);
            command.env("GIT_INDEX_FILE", index);
            self.expect(run(command, args)?)?;
        }
        Ok(())
    }

    fn require(&self, args: &[&str]) -> Result<Vec<u8>> {
        self.expect(self.ask(args)?)
    }

    fn expect(&self, answer: Answer) -> Result<Vec<u8>> {
        answer.map_err(|said| {
            let message = format!("git cannot read {}: {said}", show_path(&self.root));
            Error::usage(message, "fix that, or leave out the git ref")
        })
    }

    fn ask(&self, args: &[&str]) -> Result<Answer> {
        run(self.command(args), args)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.root).args(["--no-pager", "--work-tree=."]).args(args);
        // The index is not rewritten, and a partial clone fetches nothing.
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", "none"),
        ]);
        // Unlike `-c`, variables can name any key. The user's own, such as safe.directory, stay.
        let taken = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
        let taken: usize = taken.unwrap_or(0);
        for (at, (key, value)) in (taken..).zip(&self.overrides) {
            command.env(format!("GIT_CONFIG_KEY_{at}"), key);
            command.env(format!("GIT_CONFIG_VALUE_{at}"), value);
        }
        command.env("GIT_CONFIG_COUNT", (taken + self.overrides.len()).to_string());
        command
    }
}

fn run(command: Command, args: &[&str]) -> Result<Answer> {
    let mut output = Vec::new();
    let finished = process::stream(command, &[], Limits::new(TIME_LIMIT), |bytes| {
        output.extend_from_slice(bytes);
        ControlFlow::Continue(())
    });
    let finished = finished.map_err(|error| {
        Error::usage(format!("cannot start git: {error}"), "check that `git --version` works")
    })?;
    match finished.ending {
        Ending::Exited(0) => Ok(Ok(output)),
        Ending::Exited(_) => Ok(Err(one_line(&String::from_utf8_lossy(&finished.stderr)))),
        _ => Err(Error::unmeasured(
            format!("`git {}` was cut short", args.join(" ")),
            "run it again",
        )),
    }
}

fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim().into()
}

fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return OsStr::new(&*String::from_utf8_lossy(bytes)).into();
}
