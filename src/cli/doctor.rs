//! `skillcue doctor`.

use clap::Args;

use super::exit::Exit;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use crate::error::Result;
use crate::process::Environment;
use crate::sandbox::Checkup;

#[derive(Args, Debug)]
pub struct DoctorArgs {
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

impl DoctorArgs {
    /// Most of skillcue needs no agent, so a missing one is no failure.
    pub fn run(&self) -> Result<Exit> {
        let checkup = Checkup::run(&Environment::current());
        self.output.emit(&checkup, false)?;
        Ok(Exit::Passed)
    }
}
