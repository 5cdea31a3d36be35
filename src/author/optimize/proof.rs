//! Whether a description can make any difference on an agent.

use std::time::Duration;

use crate::agent::Placement;
use crate::author::Subject;
use crate::engine::Store;
use crate::error::{Error, Result};
use crate::sandbox::{Launcher, Tested};

/// Makes the agent's preflight, and returns its warnings. Refuses a search whose wordings the
/// model would never see.
pub fn require_description(
    launcher: &Launcher,
    Subject { roster, skill, index }: Subject,
    store: &Store,
    timeout: Duration,
) -> Result<Vec<String>> {
    let inspection =
        launcher.inspect(roster, &Tested::from([(&*skill.id, true)]), store, timeout)?;
    let title = launcher.agent.title();
    if inspection.listing(launcher, roster, None).names_only {
        return Err(Error::usage(
            format!(
                "{title} {} shows its model no descriptions, so only names count and no wording could help",
                launcher.version
            ),
            "optimize the description on another --runtime, or give the skill a name that says what it does",
        ));
    }
    // A new description may mend a file that the agent drops, but not the place where it lies.
    let placement = Placement::of(roster, launcher.agent, &launcher.options);
    let cause = placement.survey.entries[index].reading.cause.as_ref();
    match cause.filter(|cause| cause.is_misplacement()) {
        Some(cause) => Err(Error::usage(
            format!(
                "{title} does not list {}, because {cause}, so no wording could help",
                skill.id
            ),
            cause.help().unwrap_or("see `skillcue listing`"),
        )),
        None => Ok(inspection.warnings),
    }
}
