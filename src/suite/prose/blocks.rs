//! Markdown and plain text as one sequence of headings, items and tables.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Text as it was typed, and the offset at which it starts.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub text: String,
    pub at: usize,
}

#[derive(Debug)]
pub enum Block {
    /// With its level, from 1.
    Heading(usize, Text),
    /// One line of a paragraph.
    Line(Text),
    /// With its depth, from 1.
    Item(usize, Text),
    Quote(Text),
    /// With whether it is marked as a language other than plain text.
    Code(bool, Text),
    /// The first row is the header.
    Table(Vec<Vec<Text>>),
}

pub fn of_markdown(source: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(source, options).into_offset_iter().peekable();
    let text =
        |text: &str, range: &Range<usize>| Text { text: text.trim().into(), at: range.start };
    let (mut blocks, mut depth) = (Vec::new(), 0);
    while let Some((event, range)) = events.next() {
        let raw = source.get(range.clone()).unwrap_or_default();
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let title = raw.lines().next().unwrap_or_default().trim().trim_matches('#');
                blocks.push(Block::Heading(level as usize, text(title, &range)));
            }
            Event::Start(Tag::List(_)) => depth += 1,
            Event::End(TagEnd::List(_)) => depth -= 1,
            Event::Start(Tag::Item) => {
                // An item's own text ends where a list or another block starts inside it.
                events.next_if(|(event, _)| matches!(event, Event::Start(Tag::Paragraph)));
                let mut end = range.start;
                while let Some((_, inline)) = events.next_if(|(event, _)| is_inline(event)) {
                    end = end.max(inline.end);
                }
                let own = source.get(range.start..end).unwrap_or_default();
                let lines: Vec<_> = without_marker(own).lines().map(str::trim).collect();
                blocks.push(Block::Item(depth, text(&lines.join(" "), &range)));
            }
            Event::Start(Tag::Paragraph) => {
                blocks.extend(lines(raw, range.start).map(Block::Line));
            }
            Event::Start(Tag::BlockQuote(_)) => {
                let lines = raw.lines().map(|line| line.trim_start_matches(['>', ' ']).trim_end());
                let quoted = lines.collect::<Vec<_>>().join("\n");
                blocks.push(Block::Quote(text(&quoted, &range)));
                events.find(|(event, inner)| {
                    matches!(event, Event::End(TagEnd::BlockQuote(_))) && *inner == range
                });
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let is_program = matches!(&kind, CodeBlockKind::Fenced(language) if !matches!(&**language, "" | "text" | "txt"));
                let (mut code, mut at) = (String::new(), None);
                while let Some((Event::Text(part), inner)) = events.next() {
                    at.get_or_insert(inner.start);
                    code += &part;
                }
                blocks.push(Block::Code(
                    is_program,
                    Text { text: code.trim().into(), at: at.unwrap_or(range.start) },
                ));
            }
            Event::Start(Tag::Table(_)) => blocks.push(Block::Table(Vec::new())),
            Event::Start(tag @ (Tag::TableHead | Tag::TableRow | Tag::TableCell)) => {
                let Some(Block::Table(rows)) = blocks.last_mut() else { continue };
                match rows.last_mut().filter(|_| tag == Tag::TableCell) {
                    Some(row) => row.push(text(&raw.replace("\\|", "|"), &range)),
                    None => rows.push(Vec::new()),
                }
            }
            _ => {}
        }
    }
    blocks
}

fn is_inline(event: &Event) -> bool {
    let is_style =
        |end| matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image);
    match event {
        Event::Start(tag) => is_style(tag.to_end()),
        Event::End(end) => is_style(*end),
        Event::Html(_) | Event::Rule => false,
        _ => true,
    }
}

/// The lines that are not blank, for a `source` that starts at `start`.
pub fn lines(source: &str, mut start: usize) -> impl Iterator<Item = Text> {
    let lines = source.split_inclusive('\n').map(move |line| {
        start += line.len();
        Text { text: line.trim().into(), at: start - line.len() }
    });
    lines.filter(|line| !line.text.is_empty())
}

/// Without a leading `- `, `* `, `3. ` or `3) `, and without a check box.
pub fn without_marker(item: &str) -> &str {
    let item = item.trim_start();
    let unnumbered = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < item.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = unnumbered.strip_prefix(marks).filter(|rest| rest.starts_with(char::is_whitespace));
    let rest = rest.map_or(item, str::trim_start);
    ["[ ] ", "[x] ", "[X] "].into_iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest)
}
