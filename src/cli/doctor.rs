//! `skillcue doctor`.

use clap::Args;

use super::exit::Exit;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use crate::error::Result;
use crate::process::Environment;
use crate::sandbox::Checkup;

#[derive(Args, Debug)]
pub struct DoctorArgs {
    /// Try each agent against a stub model, to prove that skillcue sees its skills load. It is free
    #[arg(long)]
    probe: bool,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

impl DoctorArgs {
    /// Most of skillcue needs no agent, so a missing one is no failure.
    pub fn run(&self) -> Result<Exit> {
        let checkup = Checkup::run(&Environment::current(), self.probe);
        self.output.emit(&checkup, false)?;
        Ok(Exit::Passed)
    }
}
