//! pi.

mod reading;

use super::layout::Layout;
pub(super) use reading::READING;

pub(super) const LAYOUT: Layout = Layout::unlimited(&[]);
