//! Model providers: who they are, how their APIs are spoken, and how a request can fail.

mod anthropic;
mod api;
mod endpoint;
mod failure;
mod http;
mod message;
mod openai;
mod prices;
mod proxy;
mod responses;
mod script;
mod spec;
mod stub;
mod table;

pub use api::Api;
pub use failure::{Failure, FailureKind};
pub use message::{FinishReason, Model, Reply, Request, Tool, ToolUse};
pub use prices::{PRICES_AS_OF, Price, parse_dollars};
pub use script::{Turn, offered_tools, tool_output};
pub use spec::{Backend, ModelSpec};
pub use stub::{Asked, Stub};
pub use table::{ANTHROPIC, ApiKind, GOOGLE, NATIVE, NativeApi, OPENAI, PROVIDERS, Provider};
