//! Gemini CLI.

mod driver;
mod reading;
mod trace;

use super::layout::{Layout, builtin};
use super::tools::ToolNames;
pub(super) use driver::GeminiDriver;
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout =
    Layout::unlimited(&[builtin("skill-creator", 230), builtin("antigravity-support", 273)]);

const TOOLS: ToolNames = ToolNames(&[
    ("Skill", "activate_skill"),
    ("Read", "read_file"),
    ("Write", "write_file"),
    ("Edit", "replace"),
    ("Bash", "run_shell_command"),
    ("Glob", "glob"),
    ("Grep", "grep_search"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "google_web_search"),
]);
