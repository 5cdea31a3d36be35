//! Copilot CLI lists skills as XML. From the first that does not fit its budget, all are name only.

use crate::agent::layout::{Budget, Layout, Line, builtin};
use crate::agent::{Sent, SentListing};
use crate::text::Order;

pub(super) const LAYOUT: Layout = Layout {
    budget: Some(Budget {
        default_model: None,
        of_model: |_| 15_000,
        granted: |asked| asked,
        token_size: |_| 4,
    }),
    fit,
    parse,
    ..Layout::unlimited(&[builtin("customize-cloud-agent", 329), builtin("github-pr-media", 216)])
};

/// The tags around the name and the description, with the skill's location.
const FRAME: usize = 94;
const REST: &str = "Additional skills available (invoke by name): ";
const SEPARATOR: &str = ", ";

fn fit(lines: &mut [Line], budget: usize) {
    lines.order_by(|a, b| (a.skill.is_none(), &a.name).cmp(&(b.skill.is_none(), &b.name)));
    let mut room = Some(budget);
    for line in lines {
        line.bare_size = FRAME + length(&line.name);
        line.keep_all(line.bare_size + length(&line.description));
        room = room.and_then(|room| room.checked_sub(line.size));
        if room.is_none() {
            (line.kept, line.size) = (Some(0), SEPARATOR.len() + length(&line.name));
        }
    }
}

/// As JavaScript counts.
pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn parse(text: &str) -> Option<SentListing> {
    let (_, rest) = text.split_once("<available_skills>\n")?;
    let block = rest.split_once("</available_skills>")?.0;
    let whole = block.split("<skill>\n  <name>").skip(1).filter_map(|entry| {
        let (label, rest) = entry.split_once("</name>\n  <description>")?;
        let (description, location) = rest.split_once("</description>\n  <location>")?;
        Some(Sent {
            label: label.into(),
            folder: (!location.starts_with("builtin")).then(|| label.into()),
            description: description.into(),
            size: FRAME + length(label) + length(description),
        })
    });
    let names = block.rsplit("</skill>\n").next().and_then(|last| last.strip_prefix(REST));
    let bare =
        names.into_iter().flat_map(|names| names.trim_end().split(SEPARATOR)).map(|name| Sent {
            label: name.into(),
            folder: Some(name.into()),
            description: String::new(),
            size: SEPARATOR.len() + length(name),
        });
    Some(SentListing { entries: whole.chain(bare).collect(), overhead: 0 })
}
