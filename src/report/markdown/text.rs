//! Users' text, kept as text in Markdown.

use crate::text::one_line;

/// Invisible, and keeps a pull request comment from linking to a person or an issue.
const WORD_JOINER: &str = "&#8288;";

/// `text` on one line, with no markup, HTML, link, table break or mention left active.
pub fn escape(text: &str) -> String {
    escape_line(&one_line(text))
}

fn escape_line(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, rest) = line.split_at(at);
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '@' => safe.extend(["@", WORD_JOINER]),
            '#' if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => {
                safe.extend([r"\#", WORD_JOINER]);
            }
            // Within a bare address, which becomes a link, the other escapes would show.
            ':' if rest.starts_with("://") => safe.push_str(r"\:"),
            '.' if before.ends_with("www") => safe.push_str(r"\."),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// Like [`escape`], but its `quoted` parts stay code. Not for a table, where `|` ends even code.
pub fn prose(message: &str) -> String {
    let line = one_line(message);
    let parts: Vec<_> = line.split('`').collect();
    if parts.len() % 2 == 0 || line.contains("``") {
        return escape(&line);
    }
    let part = |(at, part): (usize, &&str)| match at % 2 {
        0 => escape_line(part),
        _ => format!("`{part}`"),
    };
    parts.iter().enumerate().map(part).collect()
}

/// A table of cells that are already Markdown.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut out = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(N));
    for row in rows {
        out.push_str(&format!("| {} |\n", row.join(" | ")));
    }
    out
}
