//! `skillcue prune`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::Exit;
use super::terminal;
use crate::engine::{Pruned, Store, state_dir};
use crate::error::Result;
use crate::recap::LastRun;
use crate::text::{MIB, count, show_from_here};

#[derive(Args)]
pub struct PruneArgs {
    /// Any path in the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Remove the trials that no run has used for this many days; 0 removes all
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    older_than: u16,
    /// The state folder [default: .skillcue at the git root]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

impl PruneArgs {
    pub fn run(self) -> Result<Exit> {
        let dir = self.state_dir.unwrap_or_else(|| state_dir(&self.path));
        let age = Duration::from_hours(24 * u64::from(self.older_than));
        let Pruned { removed, kept, bytes } = Store::at(dir.clone()).prune(age)?;
        LastRun::prune(&dir, age)?;
        let size = bytes as f64 / MIB as f64;
        terminal::note(format!(
            "removed {} ({size:.1} MiB) from {}, and kept {kept}",
            count(removed, "trial"),
            show_from_here(&dir)
        ));
        Ok(Exit::Passed)
    }
}
