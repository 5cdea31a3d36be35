//! The words around a spot in a SKILL.md, from which rules tell an instruction from a mention.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr, memrchr, memrchr_iter};
use regex::Regex;

use super::outline::{CodeBlock, Outline};

/// How far a passage reaches either way, so that a huge line costs no more than a long one.
const REACH: usize = 2000;

/// A pattern that ignores case and is compiled when first used. Its `\b` knows only ASCII, which
/// keeps the regex engine on its fast path.
pub struct Cue {
    pattern: &'static str,
    compiled: OnceLock<Regex>,
}

impl Cue {
    pub const fn new(pattern: &'static str) -> Self {
        Self { pattern, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let pattern = format!("(?i){}", self.pattern.replace(r"\b", r"(?-u:\b)"));
            Regex::new(&pattern).expect("cues are constants, and the rules' tests compile them")
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text)
    }
}

/// The line that holds `offset`, without its line end.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let from = text.ceil_char_boundary(offset.saturating_sub(REACH));
    let to = text.floor_char_boundary(offset + REACH);
    let start = memrchr(b'\n', &text.as_bytes()[from..offset]).map_or(from, |at| from + at + 1);
    let end = memchr(b'\n', &text.as_bytes()[offset..to]).map_or(to, |at| offset + at);
    start..offset + text[offset..end].trim_end_matches('\r').len()
}

/// The line at `offset`, with `count` lines before and after it.
pub fn lines_around(text: &str, offset: usize, count: usize) -> &str {
    let from = text.ceil_char_boundary(offset.saturating_sub(REACH * count));
    let to = text.floor_char_boundary(offset + REACH * count);
    let start =
        text[from..offset].rmatch_indices('\n').nth(count).map_or(from, |(at, _)| from + at);
    let end = text[offset..to].match_indices('\n').nth(count).map_or(to, |(at, _)| offset + at);
    &text[start..end]
}

#[derive(Clone, Copy, Debug)]
pub enum Setting<'a> {
    Prose,
    /// Between backticks, with all that is between them.
    Span(&'a str),
    Block(&'a CodeBlock<'a>),
    /// In an HTML comment.
    Comment,
}

pub struct Passage<'a> {
    text: &'a str,
    outline: &'a Outline<'a>,
    span: Range<usize>,
    line: Range<usize>,
    pub setting: Setting<'a>,
    // Many cues ask for these, and in a long paragraph they take a while to find.
    paragraph_start: OnceCell<usize>,
    sentence_start: OnceCell<usize>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, outline: &'a Outline<'a>, span: Range<usize>) -> Self {
        let line = line_around(text, span.start);
        let span = span.start..span.end.min(line.end).max(span.start);
        let setting = if let Some(block) = outline.block_at(span.start) {
            Setting::Block(block)
        } else if let Some(code) = code_span(&text[line.clone()], span.start - line.start) {
            Setting::Span(code)
        } else if is_between(text, span.start, "<!--", "-->") {
            Setting::Comment
        } else {
            Setting::Prose
        };
        let (paragraph_start, sentence_start) = Default::default();
        Self { text, outline, span, line, setting, paragraph_start, sentence_start }
    }

    pub fn line_before(&self) -> &'a str {
        &self.text[self.line.start..self.span.start]
    }

    /// Whether a backslash joins the spot's line to the one above.
    pub fn continues_line(&self) -> bool {
        self.text[..self.line.start].trim_end().ends_with('\\')
    }

    /// The sentence up to the spot, followed back over wrapped lines.
    pub fn before(&self) -> &'a str {
        &self.text[*self.sentence_start.get_or_init(|| self.find_sentence_start())..self.span.start]
    }

    fn find_sentence_start(&self) -> usize {
        static END: Cue = Cue::new(r"[a-z0-9)`*][.!?][*_]*[ \r\n]|。");
        let paragraph = &self.text[self.paragraph_start()..self.span.start];
        let is_abbreviation = |end: usize| {
            let head = paragraph[..end].trim_end();
            ["e.g.", "E.g.", "i.e.", "vs."].iter().any(|short| head.ends_with(short))
        };
        let ends = END.regex().find_iter(paragraph).map(|end| end.end());
        self.paragraph_start() + ends.filter(|&end| !is_abbreviation(end)).last().unwrap_or(0)
    }

    /// The rest of the sentence, as far as the line goes.
    pub fn after(&self) -> &'a str {
        let rest = &self.text[self.span.end..self.line.end];
        rest.split(". ").next().unwrap_or(rest)
    }

    /// The paragraph or list item up to the end of the spot's line.
    pub fn paragraph(&self) -> &'a str {
        &self.text[self.paragraph_start()..self.line.end]
    }

    /// The line that introduces the code block or list that holds the spot, or a table's header.
    pub fn lead_in(&self) -> &'a str {
        let start = match self.setting {
            Setting::Block(block) => block.span.start,
            _ => self.paragraph_start(),
        };
        let from = self.text.ceil_char_boundary(start.saturating_sub(REACH));
        let mut above = self.text[from..start].lines().rev().filter(|line| !line.trim().is_empty());
        let own = &self.text[start..self.line.end];
        let found = match self.setting {
            Setting::Block(_) => above.next(),
            _ if own.trim_start().starts_with('|') => {
                above.take_while(|line| line.trim_start().starts_with('|')).last()
            }
            _ if starts_item(own) => above.find(|line| {
                indent(line) < indent(own) || (indent(line) == indent(own) && !starts_item(line))
            }),
            _ => above.next().filter(|line| line.trim_end().ends_with(':')),
        };
        found.unwrap_or_default()
    }

    /// The code block around the spot, as far as a passage reaches.
    pub fn block_text(&self) -> &'a str {
        let Setting::Block(block) = self.setting else { return "" };
        let from = block
            .span
            .start
            .max(self.text.ceil_char_boundary(self.span.start.saturating_sub(REACH)));
        &self.text[from..block
            .span
            .end
            .min(self.text.floor_char_boundary(self.span.end + REACH))
            .max(from)]
    }

    /// The headings of the sections that hold the spot, nearest first.
    pub fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.outline.headings_above(self.span.start)
    }

    pub fn is_in_example_tag(&self) -> bool {
        is_between(self.text, self.span.start, "<example", "</example")
    }

    fn paragraph_start(&self) -> usize {
        *self.paragraph_start.get_or_init(|| self.find_paragraph_start())
    }

    fn find_paragraph_start(&self) -> usize {
        let mut line = self.line.clone();
        while !matches!(self.setting, Setting::Block(_))
            && self.span.start - line.start < REACH
            && self.text[..line.start].ends_with('\n')
            && !starts_item(&self.text[line.clone()])
        {
            let previous = line_around(self.text, line.start - 1);
            let words = self.text[previous.clone()].trim();
            if words.is_empty()
                || words.starts_with(['#', '|'])
                || words.ends_with("```")
                || words == "---"
            {
                break;
            }
            line = previous;
        }
        line.start
    }
}

/// Whether `open` stands above `offset`, with no `close` after it.
fn is_between(text: &str, offset: usize, open: &str, close: &str) -> bool {
    let above = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
    let mut tags = memrchr_iter(b'<', above.as_bytes()).map(|at| &above[at..]);
    tags.find(|rest| rest.starts_with(open)).is_some_and(|rest| !rest.contains(close))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a line starts a list item or a table row.
fn starts_item(line: &str) -> bool {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", "|"].iter().any(|marker| line.starts_with(marker))
        || (unnumbered.len() < line.len() && unnumbered.starts_with(['.', ')']))
}

/// The inside of the code span of `line` that holds `offset`.
fn code_span(line: &str, offset: usize) -> Option<&str> {
    let mut from = 0;
    loop {
        let open = from + line[from..].find('`').filter(|at| from + at < offset)?;
        let inside = line.len() - line[open..].trim_start_matches('`').len();
        let close = inside + line[inside..].find(&line[open..inside])?;
        if offset < close {
            return Some(&line[inside..close]);
        }
        from = close + (inside - open);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around<T>(text: &str, look: impl Fn(&Passage) -> T) -> T {
        let at = text.find("HERE").unwrap();
        look(&Passage::new(text, &Outline::of(text, 0), at..at + 4))
    }

    #[test]
    fn a_sentence_runs_over_wrapped_lines_and_abbreviations() {
        let before = around("Old. Use one, e.g. the\nfile HERE. More.", |p| p.before().to_owned());
        assert_eq!(before, "Use one, e.g. the\nfile ");
    }

    #[test]
    fn lists_tables_and_blocks_have_a_lead_in() {
        for text in [
            "Lead:\n\n- a\n  wrapped\n- HERE",
            "- x\n- Lead:\n  - a\n  - HERE",
            "text\n| Lead: |\n|---|\n| a |\n| HERE |",
            "Lead:\n\n```\na\nHERE\n```",
        ] {
            assert!(around(text, |passage| passage.lead_in().contains("Lead:")), "{text}");
        }
    }

    #[test]
    fn backticks_pair_up() {
        assert_eq!(code_span("`a` b ``c ` d`` e", 12), Some("c ` d"));
        assert_eq!(code_span("`a` b `c`", 4), None);
    }
}
