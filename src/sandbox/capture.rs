//! Gets a listing from the installed agent itself, at no cost.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Installation, Launcher, Request};
use crate::agent::{Agent, Fitted, Listing, ListingOptions, Replica, RunOptions, SentListing};
use crate::error::{Error, Result};
use crate::process::Environment;
use crate::provider::{Asked, Stub};
use crate::skill::Roster;
use crate::suite::Fixture;

const PROMPT: &str = "Say hello.";
const TIMEOUT: Duration = Duration::from_secs(180);

/// Runs the agent in a replica of the layout against a stub model, and
/// reads the listing from its first request. The agent
/// gets none of the user's variables or files, so it has no key or login to use.
pub fn capture_listing(
    roster: &Roster,
    agent: Agent,
    options: &ListingOptions,
    program: Option<PathBuf>,
) -> Result<Listing> {
    let stub = Stub::bind().map_err(|error| {
        let message = format!("cannot start the stub model: {error}");
        Error::unmeasured(message, "allow connections on 127.0.0.1, or leave out --capture")
    })?;
    let run_options = RunOptions {
        program,
        base_url: Some(stub.url()),
        builtins: options.builtins,
        ..RunOptions::default()
    };
    let mut launcher = Launcher::new(agent, run_options, Environment::bare())?;
    let version = options.version.clone().or_else(|| Some(launcher.version.clone()));
    let options = &ListingOptions { version, ..options.clone() };
    let fitted = Fitted::in_place(roster, agent, options);
    let mut account = Listing::of_fitted(roster, agent, &fitted);
    launcher.options.model = account.model.clone().or(launcher.options.model);
    launcher.options.listing_budget = options.budget.and(account.budget);
    let replica = Replica::of(roster, agent, &fitted.survey);
    let installation = Installation::of_replica(replica, agent.spec().skills_folder);
    let sent = match first_listing(&launcher, &installation, &stub)? {
        Some(sent) => sent,
        // With nothing to list, an agent leaves the whole section out.
        None if account.used == 0 => SentListing::default(),
        None => {
            let (title, version) = (agent.title(), &launcher.version);
            return Err(Error::unmeasured(
                format!("found no listing in the request that {title} {version} sent"),
                format!(
                    "skillcue reads the form of version {}; leave out --capture",
                    account.rules_version
                ),
            ));
        }
    };
    if let Some(budget) = account.budget.filter(|_| sent.overhead > 0) {
        let less = ListingOptions {
            budget: Some(budget.saturating_sub(sent.overhead)),
            ..options.clone()
        };
        account = Listing::in_place(roster, agent, &less);
        account.budget = Some(budget);
    }
    Ok(account.corrected(roster, &sent, launcher.version))
}

/// `None` when the agent did ask the model, but listed nothing.
fn first_listing(
    launcher: &Launcher,
    installation: &Installation,
    stub: &Stub,
) -> Result<Option<SentListing>> {
    let (mut was_asked, mut listing) = (false, None);
    let is_done = AtomicBool::new(false);
    let request = Request {
        prompt: PROMPT,
        fixture: &Fixture::default(),
        max_turns: 1,
        timeout: TIMEOUT,
        series: None,
        is_decided: &|_| false,
        cancel: &is_done,
    };
    let agent = launcher.agent;
    let on_request = |asked: Asked| {
        was_asked = true;
        listing = listing.take().or_else(|| agent.listing_in(&asked.body));
        is_done.store(listing.is_some(), Ordering::Relaxed);
        None
    };
    let run =
        stub.serve_during(on_request, || launcher.run(installation, &request, &mut |_, _| {}));
    if was_asked {
        return Ok(listing);
    }
    let why = run.failure.map_or("it finished without one".into(), |failure| failure.message);
    Err(Error::unmeasured(
        format!("{} sent no request to the stub model: {why}", agent.title()),
        "check the agent with `skillcue doctor`, or leave out --capture",
    ))
}
