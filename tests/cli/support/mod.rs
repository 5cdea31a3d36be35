//! What the tests share.

mod model;
mod project;

pub use model::{ScriptedModel, agent_bin};
pub use project::{Project, Run};
