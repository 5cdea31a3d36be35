//! Language models, behind one interface: two HTTP APIs, and the agent CLIs that a user is logged in to.
//! Also the stub that captures a listing.

mod anthropic;
mod api;
mod capture;
mod endpoint;
mod error;
mod http;
mod logged_in;
mod message;
mod openai;
mod retry;
mod spec;
mod stub;

pub use api::Api;
pub use capture::capture_listing;
pub use endpoint::check_agent_url;
pub use error::{ModelError, ModelErrorKind};
pub use logged_in::LoggedIn;
pub use message::{Model, Reply, Request, Stop, Tool, ToolCall};
pub use retry::{LONGEST_WAIT, Retrying};
pub use spec::{Backend, ModelSpec};
