//! Strings and objects as JavaScript treats them. Scores depend on these details.

/// JavaScript's `\s`.
pub fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}'
}

/// `text.split(/\s+/)`, which keeps an empty piece at either end.
pub fn split(text: &str) -> Vec<Box<str>> {
    let mut pieces = text.split(is_space).peekable();
    let mut kept = Vec::new();
    while let Some(piece) = pieces.next() {
        if !piece.is_empty() || kept.is_empty() || pieces.peek().is_none() {
            kept.push(piece.into());
        }
    }
    kept
}

/// `text.length`.
pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The number that a key stands for, if an object would list it before its other keys.
pub fn array_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|&index: &u32| index != u32::MAX && index.to_string() == key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_keeps_empty_ends_only() {
        for (text, pieces) in [("", 1), (" ", 2), ("  a \t b  ", 4), ("a\u{85}b", 1)] {
            assert_eq!(split(text).len(), pieces, "{text:?}");
        }
    }

    #[test]
    fn only_canonical_numbers_are_indices() {
        assert_eq!(["0", "4294967294"].map(array_index), [Some(0), Some(u32::MAX - 1)]);
        assert_eq!(["007", "+7", "-1", "4294967295", ""].map(array_index), [None; 5]);
    }
}
