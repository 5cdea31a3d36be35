//! Tests of the real binary. They are one crate, so that they link once.
#![allow(clippy::unwrap_used, clippy::panic)]

mod support;

#[cfg(unix)]
mod action;
mod author;
mod check;
mod discovery;
#[cfg(unix)]
mod docs;
mod doctor;
#[cfg(unix)]
#[cfg(target_os = "linux")]
mod eval;
mod flow;
#[cfg(unix)]
mod formats;
mod help;
mod layers;
mod listing;
#[cfg(unix)]
mod loading;
mod manuals;
#[cfg(unix)]
mod more_agents;
mod own_skill;
#[cfg(unix)]
mod project;
mod routes;
#[cfg(unix)]
mod safety;
#[cfg(unix)]
mod screens;
mod settings;
#[cfg(unix)]
mod stored;
mod suites;
#[cfg(unix)]
mod trigger;
#[cfg(unix)]
mod usage;
mod which;
mod words;
