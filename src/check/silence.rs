//! Comments that silence a rule in one place: `<!-- skillcue: ignore RULE -->`.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use memchr::memmem;

use super::outline::Outline;
use super::passage::{Passage, Setting, line_around};
use super::rule::{Fault, MAX_FAULTS, Rule};
use super::rules::rules_named;
use crate::text::Lines;

const MARK: &str = "skillcue:";

pub struct Directive {
    pub file: Arc<str>,
    pub span: Range<usize>,
    /// Rules or families, as they were typed.
    pub names: Vec<String>,
    lines: RangeInclusive<usize>,
    /// Set when it is the first thing below the frontmatter, in which no HTML comment can stand.
    frontmatter_lines: usize,
}

impl Directive {
    /// Those in a file. `body_start` is `None` for a script.
    pub fn all(file: &Arc<str>, text: &str, body_start: Option<usize>) -> Vec<Self> {
        let mut marks = memmem::find_iter(text.as_bytes(), MARK).take(MAX_FAULTS).peekable();
        if marks.peek().is_none() {
            return Vec::new();
        }
        let outline = Outline::of(text, body_start.unwrap_or(text.len()));
        let lines = Lines::new(text);
        let read = |mark| {
            let (span, names) = comment(text, &outline, mark)?;
            let covered = covered(text, &outline, &span);
            let is_first = |start: &usize| {
                text.get(*start..span.start).is_some_and(|gap| {
                    gap.lines().all(|line| line.trim().is_empty() || line.contains(MARK))
                })
            };
            Some(Self {
                file: file.clone(),
                names,
                lines: lines.position(covered.start).line..=lines.position(covered.end).line,
                frontmatter_lines: body_start
                    .filter(is_first)
                    .map_or(0, |at| lines.position(at).line - 1),
                span,
            })
        };
        marks.filter_map(read).collect()
    }

    /// A fault of the skill as a whole has no place, so any comment in its SKILL.md will do.
    pub fn silences(&self, rule: &Rule, fault: &Fault, skill_file: &str) -> bool {
        match &fault.location {
            Some(place) => self.covers(rule, &place.file, place.position.line),
            None => *self.file == *skill_file && self.names_rule(rule),
        }
    }

    pub fn covers(&self, rule: &Rule, file: &str, line: usize) -> bool {
        let is_here = self.lines.contains(&line) || line <= self.frontmatter_lines;
        is_here && *self.file == *file && self.names_rule(rule)
    }

    fn names_rule(&self, rule: &Rule) -> bool {
        self.names.iter().flat_map(|name| rules_named(name)).any(|named| named.id == rule.id)
    }
}

/// The comment that holds the mark at `mark`, and the names in it.
fn comment(text: &str, outline: &Outline, mark: usize) -> Option<(Range<usize>, Vec<String>)> {
    let line = line_around(text, mark);
    let before = text[line.start..mark].trim_end();
    let opener = ["<!--", "#", "//", "--"].into_iter().find(|opener| before.ends_with(opener))?;
    let start = line.start + before.len() - opener.len();
    // Markdown that shows the syntax silences nothing.
    let is_comment = match Passage::new(text, outline, start..mark).setting {
        _ if mark < outline.start => true,
        Setting::Block(_) => opener != "<!--",
        Setting::Span(_) => false,
        Setting::Prose | Setting::Comment => opener == "<!--",
    };
    let rest = text.get(mark + MARK.len()..line.end).filter(|_| is_comment)?;
    let (inside, end) = match rest.find("-->") {
        Some(at) => (&rest[..at], mark + MARK.len() + at + "-->".len()),
        None => (rest, line.end),
    };
    let words = inside.trim().strip_prefix("ignore")?.split([' ', '\t', ',']);
    // What follows the rules is the author's reason.
    let is_name = |(at, word): &(usize, &str)| {
        let is_known = !rules_named(word).is_empty();
        *at == 0 || is_known || word.trim_end_matches('.').contains('.')
    };
    let words = words.filter(|word| !word.is_empty()).map(|word| word.trim_matches([':', '`']));
    let names = words.enumerate().take_while(is_name).map(|(_, word)| word.to_owned());
    Some((start..end, names.collect()))
}

/// The comment's own line if that holds more; otherwise the next line, or the code block there.
fn covered(text: &str, outline: &Outline, comment: &Range<usize>) -> Range<usize> {
    let is_filler = |line: &str| line.chars().all(|c| c.is_whitespace() || c == '>');
    let line = line_around(text, comment.start);
    if !is_filler(&text[line.start..comment.start])
        || !text.get(comment.end..line.end).is_some_and(is_filler)
    {
        return line;
    }
    let is_skipped = |line: &&str| {
        is_filler(line)
            || line
                .split_once(MARK)
                .is_some_and(|(start, _)| !start.contains(char::is_alphanumeric))
    };
    let below = text[comment.end..].split_inclusive('\n');
    let next = comment.end + below.take_while(is_skipped).map(str::len).sum::<usize>();
    match outline.block_at(next).filter(|block| block.span.start == next) {
        Some(block) => next..next + text[block.span.clone()].trim_end().len(),
        None => next..next,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]
        #[test]
        fn a_directive_lies_in_its_text_and_covers_nothing_above_it(
            text in "(<!-- |-->|skillcue: |ignore |body.size|# |é|```|`|\r?\n| ){0,24}",
        ) {
            for directive in Directive::all(&"a".into(), &text, Some(0)) {
                prop_assert!(text[directive.span.clone()].contains(MARK));
                let line = text[..directive.span.start].matches('\n').count() + 1;
                prop_assert!(*directive.lines.start() >= line);
            }
        }
    }
}
