//! What the author wrote, and how much of it an agent passes on.

use std::borrow::Cow;

use crate::skill::Skill;
use crate::text::{Style, Value};

/// A field as its author typed it, with the words that YAML takes for a comment or for markup.
pub fn written<'a>(skill: &'a Skill, key: &str) -> Option<Cow<'a, str>> {
    let entry = skill.frontmatter.fields.entry(key)?;
    let Value::Scalar(scalar) = &entry.value.value else { return None };
    if scalar.style != Style::Plain {
        return Some(Cow::Borrowed(scalar.text.trim()));
    }
    let yaml = &skill.text[..skill.frontmatter.yaml.as_ref()?.end];
    let after_key = yaml.get(entry.key_span.end..)?.trim_start().strip_prefix(':')?;
    let (before, after) = match entry.value.text() {
        Some(_) => (
            yaml.get(yaml.len() - after_key.len()..entry.value.span.start).unwrap_or_default(),
            yaml.get(entry.value.span.end..).unwrap_or_default(),
        ),
        None => ("", after_key),
    };
    let parts = [marker(before, yaml), entry.value.text().unwrap_or_default(), comment(after)];
    Some(match parts {
        ["", text, ""] => Cow::Borrowed(text.trim()),
        _ => Cow::Owned(parts.join(" ").trim().to_owned()),
    })
}

/// An anchor that nothing refers to, or a tag that YAML does not define, was meant as a word.
fn marker<'a>(before: &'a str, yaml: &str) -> &'a str {
    let word = before.trim();
    let is_word = match word.split_at_checked(1) {
        Some(("&", anchor)) => !yaml.contains(&format!("*{anchor}")),
        Some(("!", tag)) => !tag.starts_with('!'),
        _ => false,
    };
    if is_word { word } else { "" }
}

/// The comment that ends a value's last line, or an indented `#word` that carries the text on.
fn comment(after: &str) -> &str {
    let mut lines = after.lines();
    let same_line = lines.next().map(str::trim).filter(|rest| rest.starts_with('#'));
    let goes_on = |line: &&str| {
        let word = line.trim_start().strip_prefix('#');
        line.starts_with(' ') && word.is_some_and(|word| word.starts_with(char::is_alphanumeric))
    };
    same_line.or_else(|| lines.next().filter(goes_on).map(str::trim)).unwrap_or_default()
}

fn letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|(_, c)| c.is_alphanumeric())
}

/// Whether every letter and digit of `written` is in `seen`, in order. Quoting and layout may differ.
pub fn survives(written: &str, seen: &str) -> bool {
    let mut seen_letters = letters(seen);
    written == seen || letters(written).all(|(_, c)| seen_letters.any(|(_, other)| other == c))
}

/// `written` from the place where `seen` stops or goes another way.
pub fn unseen<'a>(written: &'a str, seen: &str) -> &'a str {
    let mut seen_letters = letters(seen).map(|(_, c)| c).peekable();
    let shared = letters(written).take_while(|(_, c)| seen_letters.next_if_eq(c).is_some());
    let end = shared.last().map_or(0, |(at, c)| at + c.len_utf8());
    let start = match seen_letters.peek() {
        Some(_) => written[..end].rfind(' ').unwrap_or(0),
        None => end,
    };
    written[start..].trim()
}

/// `text` with XML's five named entities.
pub fn escape(text: &str) -> String {
    let entities =
        [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    entities.iter().fold(text.to_owned(), |text, (plain, entity)| text.replace(*plain, entity))
}

/// The characters that XML's five named entities stand for.
pub fn unescape(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    entities.iter().fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_and_layout_are_no_loss() {
        assert!(survives("\"Quoted\" then\n  more", "Quoted then more"));
        assert!(!survives("Post to #general", "Post to"));
    }

    #[test]
    fn the_unseen_part_starts_where_the_text_stops() {
        assert_eq!(unseen("Post to #general now", "Post to"), "#general now");
        assert_eq!(unseen("Merges données", "Merges donn..."), "ées");
        assert_eq!(unseen("Merges files", "Meeting notes"), "Merges files");
        assert_eq!(unseen("Merges files", ""), "Merges files");
    }
}
