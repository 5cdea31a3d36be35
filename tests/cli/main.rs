//! Tests of the real binary. They are one crate, so that they link once.
#![allow(clippy::unwrap_used, clippy::panic)]

mod support;

mod author;
#[cfg(unix)]
mod flow;
mod help;
mod routes;
