//! pi.

mod driver;
mod reading;
mod trace;

use super::layout::Layout;
use super::tools::ToolNames;
pub(super) use driver::PiDriver;
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout = Layout::unlimited(&[]);

const TOOLS: ToolNames = ToolNames(&[
    ("Read", "read"),
    ("Write", "write"),
    ("Edit", "edit"),
    ("Bash", "bash"),
    ("Glob", "find"),
    ("Grep", "grep"),
]);
