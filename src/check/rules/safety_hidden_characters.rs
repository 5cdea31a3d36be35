use std::ops::Range;
use std::sync::Arc;

use super::{Fault, Level, Rule, Subject};
use crate::check::rule::{Location, MAX_FAULTS};
use crate::text::{count, is_hidden, shorten};

pub const RULE: Rule = Rule {
    id: "safety.hidden_characters",
    level: Level::Warning,
    summary: "the text has hidden or bidirectional characters",
    explanation: r"
A model reads characters that a reviewer cannot see: zero-width ones, Unicode tags that spell out
whole instructions, and controls that show a line in another order than it is run. This looks in
SKILL.md and the bundled scripts, and reports each line once. Joiners and direction marks inside
emoji, flags and scripts that need them are fine.
",
    fixes: false,
    check,
};

const TAGS: Range<char> = '\u{e0020}'..'\u{e007f}';

fn check(subject: &Subject) -> Vec<Fault> {
    let scripts =
        subject.bundle().scripts.iter().map(|script| (&script.file, script.text.as_str()));
    let files = std::iter::once((&subject.file, &*subject.skill.text)).chain(scripts);
    let runs =
        files.flat_map(|(file, text)| hidden_runs(text).map(move |span| fault(file, text, span)));
    runs.take(MAX_FAULTS).collect()
}

/// The first run of hidden characters on each line.
fn hidden_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            // In UTF-8, every hidden character starts with one of these bytes.
            let start = from + memchr::memchr3(0xe2, 0xef, 0xf3, &text.as_bytes()[from..])?;
            let end = text[start..].find(|c| !is_hidden(c)).map_or(text.len(), |at| start + at);
            from = text.ceil_char_boundary(end.max(start + 1));
            if end > start && !is_needed(text, start..end) {
                from = text[end..].find('\n').map_or(text.len(), |at| end + at);
                return Some(start..end);
            }
        }
    })
}

/// Whether a run does its proper job: in an emoji, a flag, or a script that is written with it.
fn is_needed(text: &str, run: Range<usize>) -> bool {
    let (before, after) = (text[..run.start].chars().next_back(), text[run.end..].chars().next());
    let beside = |range: Range<char>| [before, after].iter().flatten().any(|c| range.contains(c));
    match &text[run] {
        "\u{200d}" if after.is_some_and(|c| c >= '\u{2190}' && !c.is_alphanumeric()) => true,
        "\u{200b}" => beside('\u{e00}'..'\u{1800}'),
        "\u{200c}" | "\u{200d}" | "\u{200e}" | "\u{200f}" => beside('\u{590}'..'\u{1800}'),
        flag => before == Some('🏴') && flag.ends_with('\u{e007f}') && flag.chars().count() <= 7,
    }
}

fn fault(file: &Arc<str>, text: &str, span: Range<usize>) -> Fault {
    let run = &text[span.clone()];
    let first = run.chars().next().unwrap_or_default();
    let spelled: String = run
        .chars()
        .filter(|c| TAGS.contains(c))
        .filter_map(|c| char::from_u32(u32::from(c) - 0xe0000))
        .collect();
    let code = format!("U+{:04X}", u32::from(first));
    let message = match first {
        _ if !spelled.is_empty() => {
            format!("hidden Unicode tag characters spell out: {}", shorten(&spelled, 200))
        }
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            format!("the hidden bidirectional control {code} can show this line in another order")
        }
        _ => format!("this line has {} ({code})", count(run.chars().count(), "hidden character")),
    };
    Fault::new(message, "delete it, or write it as an escape if it is intended")
        .evidence(code)
        .at(Location::of(file.clone(), text, span))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_a_script_or_an_emoji_needs_are_not_hidden() {
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        assert_eq!(
            hidden_runs(&format!("👩\u{200d}💻 می\u{200c}خواهم {scotland} → ✔\u{fe0f}")).count(),
            0
        );
        assert_eq!(hidden_runs("a\u{200d}b\u{200b}\n\u{202e}x\n\u{e0041}").count(), 3);
    }
}
