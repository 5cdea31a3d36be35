//! JSON that is read where it lies, and only as far as it is asked for.
//!
//! Session files run to gigabytes, and a line's first fields nearly always show that the rest is
//! of no use. A full parser would read all of it.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter};
use serde_json::Value;

use crate::text::parse_output;

/// The bytes from the start of a value onwards. A value that is absent or of another type than
/// was asked for counts as empty.
#[derive(Clone, Copy, Default)]
pub struct Raw<'a>(&'a [u8]);

impl<'a> Raw<'a> {
    pub fn new(json: &'a [u8]) -> Self {
        Self(json.trim_ascii_start())
    }

    pub fn exists(self) -> bool {
        !matches!(self.0.first(), None | Some(b'n'))
    }

    pub fn is_true(self) -> bool {
        self.0.starts_with(b"true")
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with(b"\"")
    }

    pub fn is(self, word: &str) -> bool {
        self.starts_with(word) && self.0.get(word.len() + 1) == Some(&b'"')
    }

    /// `start` must have nothing that JSON escapes.
    pub fn starts_with(self, start: &str) -> bool {
        self.is_string() && self.0[1..].starts_with(start.as_bytes())
    }

    /// A string as it is written, escapes and all.
    pub fn bytes(self) -> &'a [u8] {
        split_string(self.0).map_or(&[], |(string, _)| string)
    }

    pub fn text(self) -> Cow<'a, str> {
        let written = self.bytes();
        if memchr(b'\\', written).is_none() {
            return lossy(written);
        }
        match parse_output(&lossy(&self.0[..written.len() + 2])) {
            Ok(Value::String(text)) => text.into(),
            _ => lossy(written),
        }
    }

    pub fn number(self) -> Option<u64> {
        let digits = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&self.0[..digits]).ok()?.parse().ok()
    }

    pub fn fields(self) -> Members<'a> {
        Members::new(self.0, b'{')
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        Members::new(self.0, b'[').map(|(_, item)| item)
    }

    /// Reads no further than to this field.
    #[inline(always)]
    pub fn get(self, key: &str) -> Self {
        // It is often the first, which the compiler can then test for in a few instructions.
        let first = self.0.strip_prefix(b"{\"").and_then(|rest| rest.strip_prefix(key.as_bytes()));
        first.and_then(|rest| rest.strip_prefix(b"\":")).map_or_else(|| self.search(key), Self::new)
    }

    #[inline(never)]
    fn search(self, key: &str) -> Self {
        let found = self.fields().find(|(name, _)| is_same(key, name));
        found.map_or_else(Self::default, |(_, value)| value)
    }

    /// Reads a whole line's object. False if it is cut off, or if anything follows it.
    #[inline(always)]
    pub fn read_whole(self, mut on_field: impl FnMut(&'a [u8], Self)) -> bool {
        let mut fields = self.fields();
        for (name, value) in &mut fields {
            on_field(name, value);
        }
        fields.place == Place::End && fields.rest.trim_ascii_end() == b"}"
    }

    pub fn is_whole(self) -> bool {
        self.read_whole(|_, _| {})
    }

    /// Content is a string or a list of blocks. These are its strings.
    pub fn texts(self) -> impl Iterator<Item = Self> {
        let blocks = self.items().map(|block| block.get("text"));
        std::iter::once(self).chain(blocks).filter(|text| text.is_string())
    }

    pub fn joined_text(self) -> Cow<'a, str> {
        let join = |all: Cow<'a, str>, next| [all, next].join("\n").into();
        self.texts().map(Self::text).reduce(join).unwrap_or_default()
    }
}

/// The fields of an object, or the items of a list with empty names.
pub struct Members<'a> {
    rest: &'a [u8],
    place: Place,
    has_names: bool,
}

#[derive(PartialEq)]
enum Place {
    Start,
    Value,
    End,
    Broken,
}

impl<'a> Members<'a> {
    fn new(json: &'a [u8], bracket: u8) -> Self {
        let place = if json.first() == Some(&bracket) { Place::Start } else { Place::Broken };
        Self { rest: json, place, has_names: bracket == b'{' }
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a [u8], Raw<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = match self.place {
            Place::Start => self.rest[1..].trim_ascii_start(),
            Place::Value => after_value(self.rest).unwrap_or_default().trim_ascii_start(),
            Place::End | Place::Broken => return None,
        };
        if let Some(b'}' | b']') = rest.first() {
            (self.rest, self.place) = (rest, Place::End);
            return None;
        }
        if std::mem::replace(&mut self.place, Place::Broken) == Place::Value {
            rest = rest.strip_prefix(b",")?.trim_ascii_start();
        }
        let mut name = &[][..];
        if self.has_names {
            (name, rest) = split_string(rest)?;
            rest = rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        }
        (self.rest, self.place) = (rest, Place::Value);
        Some((name, Raw(rest)))
    }
}

/// Names of one length nearly always differ at the start, which saves the call to compare them.
fn is_same(key: &str, name: &[u8]) -> bool {
    key.as_bytes().first() == name.first() && key.as_bytes() == name
}

/// Checking is much faster than mending, and nearly always enough.
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// What is between the quotes of the string that `json` starts with, and what follows it.
#[inline(always)]
fn split_string(json: &[u8]) -> Option<(&[u8], &[u8])> {
    let inside = json.strip_prefix(b"\"")?;
    let end = match near_quote(inside) {
        Some(end) if json[end] != b'\\' => end,
        _ => closing_quote(inside)?,
    };
    Some((&inside[..end], &inside[end + 1..]))
}

/// Most strings are names and ids, whose end is found sooner eight bytes at a time than by a call.
#[inline(always)]
fn near_quote(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    for (at, word) in bytes.first_chunk::<48>()?.as_chunks::<8>().0.iter().enumerate() {
        // A quote becomes a zero byte, and the lowest zero byte is the first to borrow.
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'"'));
        let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zeros != 0 {
            return Some(at * 8 + zeros.trailing_zeros() as usize / 8);
        }
    }
    None
}

#[inline(never)]
fn closing_quote(inside: &[u8]) -> Option<usize> {
    let backslashes =
        |end: usize| inside[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    memchr_iter(b'"', inside).find(|&end| backslashes(end) % 2 == 0)
}

#[inline(always)]
fn after_value(mut json: &[u8]) -> Option<&[u8]> {
    let mut depth = 0_usize;
    loop {
        match json.first()? {
            b'"' => {
                json = split_string(json)?.1;
                if depth == 0 {
                    return Some(json);
                }
                continue;
            }
            b',' | b'}' | b']' if depth == 0 => return Some(json),
            b'}' | b']' if depth == 1 => return Some(&json[1..]),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        json = &json[1..];
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn half_a_surrogate_pair_and_a_stray_byte_spoil_only_themselves() {
        let text = Raw::new(b"\"cut \\ud83d \xff\\n\"").text();
        assert!(text.starts_with("cut ") && text.ends_with(" \u{fffd}\n"), "{text:?}");
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn it_agrees_with_a_full_parser_and_refuses_every_cut(
            noise in r#"[a"\\{}\[\],: é\n]{0,40}"#,
            text in r#"[a"\\{}é😀\n]{0,40}"#,
            number: u64,
            is_pretty: bool,
            cut: prop::sample::Index,
        ) {
            let value = json!({
                "before": [{"text": noise}, null, [], -1.5], "text": text, "inner": {"n": number},
            });
            let line = if is_pretty { format!("{value:#}") } else { value.to_string() };
            let raw = Raw::new(line.as_bytes());
            prop_assert!(raw.is_whole());
            prop_assert_eq!(raw.get("text").text(), text);
            prop_assert_eq!(raw.get("inner").get("n").number(), Some(number));
            prop_assert_eq!(raw.get("before").joined_text(), noise);
            let start = Raw::new(&line.as_bytes()[..cut.index(line.len())]);
            prop_assert!(!start.is_whole());
        }
    }
}
