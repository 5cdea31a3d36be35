//! The headings and fenced code of a SKILL.md.
//!
//! A model reads the source, not the rendered page, so this follows what the author plainly meant
//! where CommonMark would not: fences count inside `<example>` tags and at any indentation, and a
//! `markdown` block may hold other blocks.

use std::ops::Range;

use memchr::memchr_iter;

#[derive(Debug, Default)]
pub struct Outline<'a> {
    /// Where the Markdown starts, below any frontmatter.
    pub start: usize,
    pub headings: Vec<Heading<'a>>,
    blocks: Vec<CodeBlock<'a>>,
}

#[derive(Debug)]
pub struct Heading<'a> {
    pub start: usize,
    level: usize,
    pub text: &'a str,
}

#[derive(Debug)]
pub struct CodeBlock<'a> {
    /// With both fences.
    pub span: Range<usize>,
    /// The first word after the opening fence, or nothing.
    pub language: &'a str,
}

impl CodeBlock<'_> {
    pub fn is_in(&self, languages: &[&str]) -> bool {
        languages.iter().any(|language| self.language.eq_ignore_ascii_case(language))
    }

    /// Whether its lines may be commands to type, and not code or data to write.
    pub fn is_shell(&self) -> bool {
        self.is_in(&[
            "",
            "!",
            "bash",
            "bat",
            "cmd",
            "console",
            "fish",
            "powershell",
            "ps1",
            "pwsh",
            "sh",
            "shell",
            "shell-session",
            "terminal",
            "zsh",
        ])
    }
}

/// The marks of a fence line, and its language.
fn fence(line: &str) -> Option<(&str, &str)> {
    let is_margin = |byte| matches!(byte, b'0'..=b'9' | b' ' | b'\t' | b'>' | b'-' | b'*' | b'.');
    let line = &line[line.bytes().position(|byte| !is_margin(byte))?..];
    let mark = line.get(..3).filter(|mark| matches!(*mark, "```" | "~~~"))?;
    let info = line.trim_start_matches(&mark[..1]);
    let language = info.trim().split([' ', '\t', ',', ':', '{']).next().unwrap_or_default();
    (!info.contains('`')).then(|| (&line[..line.len() - info.len()], language))
}

fn heading<'a>(line: &'a str, previous: &'a str) -> Option<(usize, &'a str)> {
    let line = Some(line.trim_ascii()).filter(|line| line.starts_with(['#', '=', '-']))?;
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    if (1..=6).contains(&level) && text.starts_with([' ', '\t']) {
        return Some((level, text.trim_end_matches('#').trim()));
    }
    let is_underline = line.len() >= 3 && b"=-".iter().any(|mark| line.bytes().all(|b| b == *mark));
    (is_underline && previous.starts_with(char::is_alphabetic))
        .then(|| (if line.starts_with('=') { 1 } else { 2 }, previous.trim()))
}

impl<'a> Outline<'a> {
    /// Reads `text` from `start` on. Offsets count from the start of `text`.
    pub fn of(text: &'a str, mut start: usize) -> Self {
        let mut outline = Self { start, ..Self::default() };
        let mut open: Option<(CodeBlock, &str)> = None;
        let (mut depth, mut previous) = (0, "");
        let first = start;
        let ends = memchr_iter(b'\n', &text.as_bytes()[first..]).map(|at| first + at + 1);
        for end in ends.chain([text.len()]) {
            let line = &text[start..end];
            match (&mut open, fence(line)) {
                (None, Some((marks, language))) => {
                    open = Some((CodeBlock { span: start..text.len(), language }, marks));
                }
                (None, None) => {
                    outline.headings.extend(heading(line, previous).map(|(level, text)| Heading {
                        start,
                        level,
                        text,
                    }))
                }
                (Some((block, opening)), Some((marks, language)))
                    if marks.starts_with(*opening) =>
                {
                    if !language.is_empty() {
                        depth += usize::from(block.is_in(&["markdown", "md"]));
                    } else if depth > 0 {
                        depth -= 1;
                    } else {
                        block.span.end = end;
                        outline.blocks.extend(open.take().map(|(block, _)| block));
                    }
                }
                (Some(_), _) => {}
            }
            (start, previous) = (end, line);
        }
        outline.blocks.extend(open.map(|(block, _)| block));
        outline
    }

    pub fn block_at(&self, offset: usize) -> Option<&CodeBlock<'a>> {
        let next = self.blocks.partition_point(|block| block.span.end <= offset);
        self.blocks.get(next).filter(|block| block.span.contains(&offset))
    }

    /// The nearest heading above, then those of the sections around it, short of the title.
    pub fn headings_above(&self, offset: usize) -> impl Iterator<Item = &'a str> {
        const MAX_SEARCHED: usize = 100;
        let above = self.headings.partition_point(|heading| heading.start <= offset);
        let mut inner = None;
        self.headings[..above].iter().rev().take(MAX_SEARCHED).filter_map(move |heading| {
            let encloses = inner.is_none_or(|inner| (2..inner).contains(&heading.level));
            encloses.then(|| {
                inner = Some(heading.level);
                heading.text
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(text: &str) -> Vec<&str> {
        Outline::of(text, 0).headings.iter().map(|heading| heading.text).collect()
    }

    #[test]
    fn a_comment_in_code_is_no_heading() {
        let text =
            "# One #\r\n1. ```sh\n   # not\n   ```\nTwo\n===\n#tag\n~~~\n```\n# not\n~~~\n## Three";
        assert_eq!(headings(text), ["One", "Two", "Three"]);
    }

    #[test]
    fn a_markdown_block_may_hold_other_blocks() {
        assert_eq!(headings("```markdown\n```sh\nls\n```\n# not\n```\n# Real\n"), ["Real"]);
    }
}
