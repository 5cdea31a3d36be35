//! A skill's definition, and the builders that make one.

mod builder;
mod context;
mod next;
mod primitives;
mod prompt;
mod references;
mod shape;
mod skill;
mod step;
mod verify;

pub use builder::SkillBuilder;
pub use context::Context;
pub use next::Next;
pub use primitives::{AskUser, Checklist, Choice, Confirm, ItemStatus, Plan, Subagent, Survey};
pub use prompt::Prompt;
pub use references::References;
pub(super) use skill::Parts;
pub use skill::{Skill, ValidationFailure};
pub(super) use step::Definition;
pub use step::Step;
