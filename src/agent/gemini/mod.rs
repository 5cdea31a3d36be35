//! Gemini CLI.

mod reading;

use super::layout::{Layout, builtin};
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout =
    Layout::unlimited(&[builtin("skill-creator", 230), builtin("antigravity-support", 273)]);
