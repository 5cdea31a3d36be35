//! Multi-step skills: build one, test every path with canned answers, and serve it to an agent.
//!
//! A workflow skill is a step machine. It gives the agent a prompt, validates the answer and picks
//! the next step.
//!
//! ```
//! use serde_json::json;
//! use skillcue::flow::{Next, Skill, Step, mock_model, run_skill};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Review {
//!     approved: bool,
//! }
//!
//! let skill = Skill::builder("review")
//!     .step(Step::new("draft").prompt("Write the release notes.").next("review"))
//!     .step(
//!         Step::new("review")
//!             .prompt("Does the user approve?")
//!             .response::<Review>()
//!             .next_if(|review, _| review.approved, Next::End)
//!             .next("draft"),
//!     )
//!     .build()?;
//!
//! let model = mock_model()
//!     .reply("draft", json!({}))
//!     .replies("review", [json!({"approved": false}), json!({"approved": true})]);
//! assert_eq!(run_skill(&skill, model)?.path, ["draft", "review", "draft", "review"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | build a skill | [`Skill::builder`], [`Step`], [`Next`] |
//! | write its prompts | [`Prompt`], [`Context`] |
//! | test it | [`run_skill`], [`run_composite`], [`mock_model`], [`Skill::coverage`] |
//! | hand it to an agent | [`serve`] |

// A module uses only those in groups above its own.
mod error;
mod host;
mod protocol;
mod store;

mod define;

mod engine;
mod mock;

mod harness;

mod child;
mod coverage;
mod run;
mod serve;

pub(crate) mod cases;

#[cfg(test)]
mod tests;

pub use coverage::Coverage;
pub use define::{
    AskUser, Checklist, Choice, Confirm, Context, ItemStatus, Next, Plan, Prompt, References,
    Skill, SkillBuilder, Step, Subagent, Survey, ValidationFailure,
};
pub use error::{BoxError, BuildError, RunErrorKind};
pub use harness::{Exchange, Redirect, Run, RunError};
pub use host::{Host, Primitive};
pub use mock::{MockModel, mock_model};
pub use protocol::Transition;
pub use run::{RunOptions, run_composite, run_skill};
pub use serve::serve;
pub use store::{Record, Store};

#[cfg(doctest)]
#[doc = include_str!("../../docs/flow.md")]
struct Manual;
