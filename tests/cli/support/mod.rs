//! What the tests share.

mod generated;
mod model;
mod project;
mod schema;
mod wait;

pub use generated::{ROOT, assert_current};
pub use model::{ScriptedModel, agent_bin, oldest_agent_bin, tests_newest_agents};
pub use project::{NO_PREFLIGHT, Project, Run, untimed};
pub use schema::{assert_valid, schema_faults};
pub use wait::{wait_until, wait_until_gone};

/// Stands in for Claude Code, and obeys words in its prompt.
pub const FAKE_AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_agent");
