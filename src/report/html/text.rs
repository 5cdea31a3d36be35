//! Users' text, kept as text in HTML.

use std::fmt::{self, Display, Write};

use serde::Serialize;

use crate::text::printable;

/// Longer text is cut. Only the list of cases, which has its own budget, shows more.
const LONGEST: usize = 600;

/// Displays as text, in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: AsRef<str>> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Long(&clip(self.0.as_ref(), LONGEST)).fmt(f)
    }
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
