//! The steps that every agent takes from a file's bytes to its fields, with the differences as data.

use std::borrow::Cow;
use std::ops::Range;

use super::Cause;
use super::dialect::{Dialect, lines};
use crate::skill::{FlawKind, Skill};
use crate::text::{Encoding, Node};

const FENCE: &str = "---";

pub struct Parser {
    pub skips_bom: bool,
    /// Whether a byte-order mark can announce UTF-16.
    pub reads_utf16: bool,
    /// Whether bytes that are not UTF-8 become `�`. Otherwise the file is refused.
    pub replaces_bad_bytes: bool,
    /// Whether a lone carriage return ends a line.
    pub reads_lone_cr: bool,
    pub close: Close,
    pub dialect: Dialect,
    /// Rewrites YAML that did not parse, for a second try.
    pub repair: Option<fn(&str) -> String>,
}

/// Where the frontmatter ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Close {
    /// At the next `---`, even inside a value.
    Anywhere,
    /// At a line of `---`. Both fences may be indented.
    TrimmedLine,
    /// At a line of `---`.
    Line,
    /// At a line that starts with `---`.
    LineStart,
    /// At a line that starts with `---`, or else at the end of the file.
    LineStartOrEnd,
}

/// A file, as one agent has parsed it.
pub struct Document<'a> {
    text: Cow<'a, str>,
    yaml: Option<Range<usize>>,
    body_start: usize,
    /// Whether the frontmatter ended before its author meant it to.
    pub closed_early: bool,
    pub fields: Result<Cow<'a, Node>, Cause>,
}

impl Document<'_> {
    pub fn yaml(&self) -> Option<&str> {
        self.text.get(self.yaml.clone()?)
    }

    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    pub fn fields(&self) -> Result<&Node, Cause> {
        self.fields.as_deref().map_err(Clone::clone)
    }
}

impl Parser {
    pub fn parse<'a>(&self, skill: &'a Skill) -> Result<Document<'a>, Cause> {
        let text = self.decode(skill)?;
        let Some((yaml, body_start)) = self.fences(&text) else {
            let fields = Err(self.why_unfenced(skill));
            return Ok(Document { text, yaml: None, body_start: 0, closed_early: false, fields });
        };
        let own = &skill.frontmatter;
        let is_unchanged = matches!(text, Cow::Borrowed(_));
        let closed_early =
            is_unchanged && own.yaml.as_ref().is_some_and(|meant| yaml.end < meant.end);
        // Nearly every file is sound, and has been parsed already.
        // Where our own reading is one of the very same YAML, it need not be parsed again.
        let is_same = is_unchanged
            && own.flaws.iter().all(|flaw| flaw.kind == FlawKind::DuplicateKey)
            && own.yaml.as_ref() == Some(&yaml)
            && !text[yaml.clone()].contains("\n...");
        let fields = match is_same.then(|| self.dialect.accept(&own.fields, &text)) {
            Some(Ok(())) => Ok(Cow::Borrowed(&own.fields)),
            Some(Err(repeated @ Cause::DuplicateKey { .. }))
                if !self.may_repair(&text[yaml.clone()]) =>
            {
                Err(repeated)
            }
            _ => {
                let blame = |cause| if closed_early { Cause::Dashes } else { blame(skill, cause) };
                self.parse_or_repair(&text[yaml.clone()]).map(Cow::Owned).map_err(blame)
            }
        };
        Ok(Document { text, yaml: Some(yaml), body_start, closed_early, fields })
    }

    fn may_repair(&self, yaml: &str) -> bool {
        self.repair.is_some_and(|repair| !repair(yaml).lines().eq(yaml.lines()))
    }

    fn parse_or_repair(&self, yaml: &str) -> Result<Node, Cause> {
        self.dialect.parse(yaml).or_else(|cause| match self.repair {
            Some(repair) => self.dialect.parse(&repair(yaml)),
            None => Err(cause),
        })
    }

    fn decode<'a>(&self, skill: &'a Skill) -> Result<Cow<'a, str>, Cause> {
        let text = &*skill.text;
        if !self.understands(skill.encoding) {
            let bytes = skill.encoding.encode(text);
            return match String::from_utf8_lossy(&bytes) {
                Cow::Owned(_) if !self.replaces_bad_bytes => Err(Cause::NotUtf8),
                misread => Ok(Cow::Owned(misread.into_owned())),
            };
        }
        if self.reads_lone_cr && !text.contains('\n') {
            return Ok(Cow::Owned(text.replace('\r', "\n")));
        }
        Ok(Cow::Borrowed(text))
    }

    pub fn understands(&self, encoding: Encoding) -> bool {
        match encoding {
            Encoding::Utf8 => true,
            Encoding::Utf8Bom => self.skips_bom,
            Encoding::Utf16 { bom, .. } => bom && self.reads_utf16,
            Encoding::Windows1252 => false,
        }
    }

    /// The YAML, and the start of the body.
    fn fences(&self, text: &str) -> Option<(Range<usize>, usize)> {
        let is_fence = |line: &str| match self.close {
            Close::TrimmedLine => line.trim() == FENCE,
            _ => line.trim_end() == FENCE,
        };
        let start = text.find('\n').filter(|&end| is_fence(&text[..end]))? + 1;
        let rest = &text[start..];
        let end = match self.close {
            Close::Anywhere => rest.find(FENCE),
            Close::TrimmedLine | Close::Line => {
                lines(rest).find(|(_, line)| is_fence(line)).map(|(at, _)| at)
            }
            Close::LineStart | Close::LineStartOrEnd => {
                lines(rest).find(|(_, line)| line.starts_with(FENCE)).map(|(at, _)| at)
            }
        };
        let end = start + end.or((self.close == Close::LineStartOrEnd).then_some(rest.len()))?;
        Some((start..end, text.ceil_char_boundary(end + FENCE.len())))
    }

    fn why_unfenced(&self, skill: &Skill) -> Cause {
        match skill.encoding {
            Encoding::Utf8Bom if !self.skips_bom => Cause::ByteOrderMark,
            Encoding::Utf16 { .. } if !self.understands(skill.encoding) => Cause::NotUtf8,
            _ => match skill.frontmatter.flaws.first().map(|flaw| &flaw.kind) {
                Some(FlawKind::LeadingBlankLines) => Cause::LeadingBlankLines,
                Some(FlawKind::Unclosed) => Cause::UnclosedFrontmatter,
                _ => Cause::NoFrontmatter,
            },
        }
    }
}

/// An agent's repairs can break a sound value, so name the author's own mistake where there is one.
fn blame(skill: &Skill, cause: Cause) -> Cause {
    let Cause::InvalidYaml { key } = &cause else { return cause };
    let mistakes = || skill.frontmatter.flaws.iter().filter(|f| f.kind != FlawKind::DuplicateKey);
    let Some(flaw) = mistakes().find(|flaw| flaw.key == *key).or_else(|| mistakes().next()) else {
        return cause;
    };
    match flaw.kind {
        FlawKind::TabIndent => Cause::TabIndent,
        FlawKind::Unclosed => Cause::UnclosedFrontmatter,
        _ => Cause::InvalidYaml { key: flaw.key.clone() },
    }
}
