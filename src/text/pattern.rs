//! Patterns from users' files, with lookaround and a bound on backtracking.

use fancy_regex::{Regex, RegexBuilder};

use super::shorten;

const MAX_BACKTRACKS: usize = 5_000_000;
const WORD: &str = "0-9A-Za-z_";

#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    /// As a person would quote it: `"Total"` or `/^feat/m`.
    pub shown: String,
}

impl Pattern {
    /// Finds `text` as it stands.
    pub fn literal(text: &str, ignore_case: bool) -> Result<Self, String> {
        Self::literal_between("", text, "", ignore_case)
    }

    /// `before` and `after` are patterns, such as anchors.
    pub fn literal_between(
        before: &str,
        text: &str,
        after: &str,
        ignore_case: bool,
    ) -> Result<Self, String> {
        let source = format!("{before}{}{after}", regex::escape(text));
        let regex = compile(&source, if ignore_case { "i" } else { "" })?;
        Ok(Self { regex, shown: format!("\"{}\"", shorten(text, 120)) })
    }

    /// For a suite that does not say whose syntax it has: Python's, Go's, or failing that JavaScript's.
    pub fn new(source: &str, flags: &str) -> Result<Self, String> {
        match compile(source, flags) {
            Ok(regex) => Ok(Self { regex, shown: shown(source, flags) }),
            Err(fault) => Self::javascript(source, flags).map_err(|_| fault),
        }
    }

    pub fn javascript(source: &str, flags: &str) -> Result<Self, String> {
        let regex = compile(&from_javascript(source, flags.contains(['u', 'v'])), flags)?;
        Ok(Self { regex, shown: shown(source, flags) })
    }

    /// The first `limit` matches. `Err` says that the search was given up.
    pub fn matches<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Found<'t>>, String> {
        let found = self.regex.find_iter(text).take(limit);
        let found = found.map(|one| one.map(|one| Found { text, range: one.range() }));
        found
            .collect::<Result<_, _>>()
            .map_err(|_| format!("the pattern {} backtracks too much on this text", self.shown))
    }

    pub fn is_in(&self, text: &str) -> Result<bool, String> {
        Ok(!self.matches(text, 1)?.is_empty())
    }

    /// Whether it is found in any text at all, as far as a few unlike ones can show.
    pub fn is_always_found(&self) -> bool {
        ["x", "0", "?\n\n- É"].iter().all(|text| self.is_in(text) == Ok(true))
    }
}

pub struct Found<'t> {
    text: &'t str,
    range: std::ops::Range<usize>,
}

impl Found<'_> {
    /// The match, with a little of its line on either side.
    pub fn in_context(&self) -> String {
        const REACH: usize = 60;
        let Self { text, range } = self;
        let before =
            &text[text.floor_char_boundary(range.start.saturating_sub(REACH))..range.start];
        let after = &text[range.end..text.floor_char_boundary(range.end + REACH)];
        let start = range.start - before.rsplit('\n').next().map_or(0, str::len);
        shorten(&text[start..range.end + after.lines().next().map_or(0, str::len)], 240)
    }
}

fn shown(source: &str, flags: &str) -> String {
    format!("/{}/{flags}", shorten(source, 120))
}

fn compile(source: &str, flags: &str) -> Result<Regex, String> {
    if let Some(flag) = flags.chars().find(|flag| !"dgimsuvy".contains(*flag)) {
        return Err(format!("`{flag}` is not a flag"));
    }
    let source = if flags.contains('y') { format!(r"\A(?:{source})") } else { source.into() };
    RegexBuilder::new(&source)
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .dot_matches_new_line(flags.contains('s'))
        .backtrack_limit(MAX_BACKTRACKS)
        .build()
        .map_err(|error| shorten(&error.to_string(), 160))
}

/// Respells what JavaScript reads differently: its classes are ASCII, an unknown escape is the
/// letter itself, and brackets and braces are plain characters wherever they can be nothing else.
fn from_javascript(source: &str, is_unicode: bool) -> String {
    let (mut out, mut in_class, mut rest) = (String::new(), false, source);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let Some(escaped) = rest.chars().next() else { return out + "\\" };
                rest = &rest[escaped.len_utf8()..];
                out += &escape(escaped, in_class, is_unicode);
                let has_braces = is_unicode && "pPu".contains(escaped) && rest.starts_with('{');
                if let Some(end) = rest.find('}').filter(|_| has_braces) {
                    out += &rest[..=end];
                    rest = &rest[end + 1..];
                }
            }
            '[' if !in_class => match (rest.strip_prefix("^]"), rest.strip_prefix(']')) {
                (Some(after), _) => (out, rest) = (out + r"[\s\S]", after),
                (_, Some(after)) => (out, rest) = (out + r"[^\s\S]", after),
                _ => (out, in_class) = (out + "[", true),
            },
            ']' if in_class => (out, in_class) = (out + "]", false),
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            '{' if !in_class && !starts_count(rest) => out += r"\{",
            _ => out.push(c),
        }
    }
    out
}

fn escape(c: char, in_class: bool, is_unicode: bool) -> String {
    let (before, after) = (format!("(?<=[{WORD}])"), format!("(?=[{WORD}])"));
    let (not_before, not_after) = (format!("(?<![{WORD}])"), format!("(?![{WORD}])"));
    match c {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        'w' => format!("[{WORD}]"),
        'W' => format!("[^{WORD}]"),
        'b' if in_class => r"\x08".into(),
        'b' => format!("(?:{before}{not_after}|{not_before}{after})"),
        'B' if !in_class => format!("(?:{before}{after}|{not_before}{not_after})"),
        '0' => r"\x00".into(),
        'p' | 'P' if is_unicode => format!("\\{c}"),
        '1'..='9' | 's' | 'S' | 'f' | 'n' | 'r' | 't' | 'v' | 'x' | 'u' | 'k' => format!("\\{c}"),
        _ => regex::escape(c.encode_utf8(&mut [0; 4])),
    }
}

/// Whether the text after a `{` is `2}`, `2,}` or `2,5}`.
fn starts_count(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_ascii_digit())
        && rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',').starts_with('}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn javascript_patterns_match_as_they_do_in_node() {
        for (source, flags, text, is_found) in [
            (r"\bAPI\b", "", "这个API很好", true),
            (r"^\d+$", "", "٤٢", false),
            (r"^[\w-]+$", "", "a-b", true),
            (r"a[^]b", "", "a\nb", true),
            (r"a[]", "", "a]", false),
            (r"[[&&]x", "", "&x", true),
            (r#"{"a":\s*\d{2}}"#, "", r#"{"a": 42}"#, true),
            (r"(?<!not )done", "", "not done", false),
            (r"(?<q>a)\k<q>", "", "aa", true),
            (r"^feat", "m", "x\nfeat", true),
            (r"\<b\>\/\u00e9", "i", "<B>/É", true),
            (r"^\p{Lu}", "u", "É", true),
            (r"b", "y", "ab", false),
        ] {
            let pattern = Pattern::javascript(source, flags).unwrap();
            assert_eq!(pattern.is_in(text), Ok(is_found), "{source}");
        }
    }

    #[test]
    fn a_search_that_would_never_end_is_given_up() {
        let pattern = Pattern::javascript(r"^(a|a(?=a)|aa)+\1b", "").unwrap();
        let text = "a".repeat(80) + "cb";
        assert!(pattern.is_in(&text).unwrap_err().contains("backtracks too much"));
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn any_pattern_is_refused_or_can_quote_its_matches(source in r"[\\\[\]{}^é,2bpu(?)*]{0,8}") {
            if let Ok(pattern) = Pattern::javascript(&source, "u") {
                let text = "é2,b\n[p]{u}".repeat(9);
                for found in pattern.matches(&text, 50).unwrap_or_default() {
                    prop_assert!(found.in_context().chars().count() <= 240);
                }
            }
        }
    }
}
