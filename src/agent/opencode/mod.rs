//! opencode.

mod reading;

use super::layout::{Layout, builtin};
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout = Layout::unlimited(&[builtin("customize-opencode", 386)]);
