//! `skillcue doctor`.

use clap::Args;

use super::args::{Format, OutputArgs, formats};
use super::exit::Exit;
use crate::agent::Checkup;
use crate::agent::live::Environment;
use crate::error::Result;
use crate::report::{console, json};

#[derive(Args, Debug)]
pub struct DoctorArgs {
    #[command(flatten)]
    output: OutputArgs<{ formats::CONSOLE_AND_JSON }>,
}

impl DoctorArgs {
    /// Most of skillcue needs no agent, so a missing one is no failure.
    pub fn run(&self) -> Result<Exit> {
        let checkup = Checkup::run(&Environment::current());
        self.output.emit(&match self.output.format() {
            Format::Json => json::render(&checkup),
            _ => console::doctor(&checkup),
        })?;
        Ok(Exit::Passed)
    }
}
