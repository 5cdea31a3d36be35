//! Every agent's trace reader without the agent, for the fuzz target.

use std::ops::ControlFlow;

use clap::ValueEnum;

use super::{Bodies, Driver, EventStream, Installation, Turn, Workspace};
use crate::agent::{Agent, Trace};
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::suite::Fixture;

/// A roster as one agent would have it installed.
pub struct Replay {
    driver: &'static dyn Driver,
    installation: Installation,
    workspace: Workspace,
}

impl Replay {
    /// One for each agent.
    pub fn for_all_agents(roster: &Roster) -> Result<Vec<Self>> {
        let drivers = Agent::value_variants().iter().map(|agent| agent.driver());
        let install = |driver: &'static dyn Driver| {
            let installation =
                Installation::new(roster, driver.skills_folder(), Bodies::Stubbed, None)?;
            let workspace = Workspace::create(&installation, &Fixture::new());
            let workspace = workspace.map_err(Error::writing(&std::env::temp_dir()))?;
            Ok(Self { driver, installation, workspace })
        };
        drivers.map(install).collect()
    }

    /// Reads output that arrives in these pieces.
    pub fn read<'a>(&self, prompt: &str, pieces: impl IntoIterator<Item = &'a [u8]>) -> Trace {
        let turn = Turn { prompt, installation: &self.installation, workspace: &self.workspace };
        let (mut reader, mut trace) = (self.driver.reader(turn), Trace::default());
        let mut on_event = |event: &serde_json::Value, _: &str| {
            reader.read(event, &mut trace);
            ControlFlow::Continue(())
        };
        let mut stream = EventStream::new(&[]);
        if pieces.into_iter().all(|piece| stream.push(piece, &mut on_event).is_continue()) {
            let _ = stream.end_line(&mut on_event);
        }
        trace
    }
}
