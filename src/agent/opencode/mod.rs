//! opencode.

mod driver;
mod reading;
mod trace;

use super::layout::{Layout, builtin};
use super::tools::ToolNames;
pub(super) use driver::OpencodeDriver;
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout = Layout::unlimited(&[builtin("customize-opencode", 386)]);

const TOOLS: ToolNames = ToolNames(&[
    ("Skill", "skill"),
    ("Read", "read"),
    ("Write", "write"),
    ("Edit", "edit"),
    ("Bash", "bash"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("WebFetch", "webfetch"),
    ("WebSearch", "websearch"),
]);
