//! Serves the doctor skill over the `start`/`advance` protocol.

mod skill;

use std::process::ExitCode;

use skillcue::flow::{BuildError, serve};

fn main() -> Result<ExitCode, BuildError> {
    Ok(serve(&skill::doctor()?))
}
