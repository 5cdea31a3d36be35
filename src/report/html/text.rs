//! Users' text, kept as text in HTML.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use serde::Serialize;

use crate::text::printable;

/// Longer text is cut, and says so. Only the list of cases, which has its own budget, shows more.
const LONGEST: usize = 2000;

/// Displays as text, in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: AsRef<str>> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Long(&bounded(self.0.as_ref())).fmt(f)
    }
}

fn bounded(text: &str) -> Cow<'_, str> {
    match text.len() > LONGEST {
        true => (clip(text, LONGEST) + " (cut here; the JSON report has the rest)").into(),
        false => text.into(),
    }
}

/// What the script reads from a [`Text`], so that a name is the same in rows, links and data.
pub fn as_shown(text: &str) -> String {
    printable(&bounded(text)).into_owned()
}

/// A link to a place on the page, under these filters. `web/address.js` reads it.
pub fn address(place: &str, filters: &[(&str, &str)]) -> String {
    let encoded = |text: &str| -> String {
        let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        as_shown(text).bytes().map(spell).collect()
    };
    let filters: Vec<_> = filters
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| format!("{key}={}", encoded(value)))
        .collect();
    format!("#{}?{}", encoded(place), filters.join("&amp;"))
}

/// Like [`Text`], for what already has a limit of its own.
pub struct Long<'a>(pub &'a str);

impl Display for Long<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            c => f.write_char(c),
        })
    }
}

/// The first `bytes` of `text`, and `…` if there was more.
pub fn clip(text: &str, bytes: usize) -> String {
    match text.len() > bytes {
        true => format!("{}…", &text[..text.floor_char_boundary(bytes)]),
        false => text.into(),
    }
}

/// A message of ours, whose `quoted` parts become code.
pub fn prose(message: &str) -> String {
    let safe = Text(message).to_string();
    if safe.matches('`').count() % 2 == 1 {
        return safe;
    }
    let parts = safe.split('`').enumerate();
    parts
        .map(|(at, part)| if at % 2 == 1 { format!("<code>{part}</code>") } else { part.into() })
        .collect()
}

/// JSON that cannot end the script element around it, open a comment, or command a job's log.
pub fn script_data(data: &impl Serialize) -> String {
    // Strings, numbers and lists always serialise.
    serde_json::to_string(data)
        .unwrap_or_default()
        .replace('<', r"\u003c")
        .replace("##[", r"##\u005b")
}
