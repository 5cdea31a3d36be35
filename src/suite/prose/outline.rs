//! The cases under a document's headings, as the labelled lists that a JSON suite would have.

use super::blocks::{Block, Text, lines, without_marker};
use super::phrasing::{
    Topic, is_description, key_and_value, plain, quoted, split_at_arrow, topic, unquoted,
};
use crate::suite::owner::Owners;
use crate::suite::source::{Likelihood, Source};
use crate::suite::spelling::{Field, Polarity, field, fold, value_label};
use crate::suite::table::column_name;
use crate::text::{Entry, Node, ScalarKind, Style, Value};

/// The level of a line that serves as a heading. An item's is this plus its depth.
const LINE_LEVEL: usize = 7;

/// What a heading and those above it say of the prompts under it.
#[derive(Clone, Default)]
struct Section {
    level: usize,
    label: Option<Polarity>,
    skill: Option<String>,
    holds_remarks: bool,
    /// Under "When it should trigger", what is not in quotes describes requests.
    needs_quotes: bool,
}

/// Cases in a row that have one label and one skill.
struct Group {
    label: Option<Polarity>,
    skill: Option<String>,
    cases: Vec<Vec<Entry>>,
}

pub struct Outline<'a> {
    source: &'a Source<'a>,
    owners: &'a Owners<'a>,
    is_about_triggers: bool,
    /// The file itself, then each open heading.
    sections: Vec<Section>,
    groups: Vec<Group>,
    /// Whether `Expected: …` would still belong to the last case.
    is_in_case: bool,
    /// A `Prompt:` has ended its line.
    awaits_prompt: bool,
    /// Nothing but blocks of prompts has come since a heading with a label.
    follows_label: bool,
}

impl<'a> Outline<'a> {
    /// `label` is that of the whole file.
    pub fn new(source: &'a Source, owners: &'a Owners, label: Option<Polarity>) -> Self {
        Self {
            source,
            owners,
            is_about_triggers: source.is_about_triggers(),
            sections: vec![Section { label, ..Section::default() }],
            groups: Vec::new(),
            is_in_case: false,
            awaits_prompt: false,
            follows_label: false,
        }
    }

    pub fn add(&mut self, block: &Block) {
        let awaits_prompt = std::mem::take(&mut self.awaits_prompt);
        let takes_bare = std::mem::take(&mut self.follows_label)
            && self.source.may_have_bare_prompts()
            && !self.section().needs_quotes;
        let is_bare = |block: &Text| {
            lines(&block.text, 0).all(|line| {
                quoted(&line.text).is_none()
                    && !line.text.starts_with(['{', '[', '*', '-'])
                    && !line.text.starts_with("$ ")
                    && !line.text.ends_with(':')
                    && !is_description(&line.text)
            })
        };
        match block {
            Block::Line(text) | Block::Quote(text) | Block::Code(_, text) if awaits_prompt => {
                self.add_prompt(unquoted(&text.text), text.at);
            }
            Block::Heading(level, title) => {
                self.is_about_triggers |= fold(&title.text).contains("trigger");
                self.is_in_case = false;
                self.open(*level, &title.text);
            }
            Block::Line(line) => self.line(LINE_LEVEL, line),
            Block::Item(depth, item) => self.line(LINE_LEVEL + depth, item),
            Block::Quote(quote) if takes_bare && is_bare(quote) => {
                for prompt in quote.text.split("\n\n").filter(|prompt| !prompt.is_empty()) {
                    self.add_prompt(prompt, quote.at);
                }
                self.follows_label = true;
            }
            Block::Code(false, code) if takes_bare && is_bare(code) => {
                for line in lines(&code.text, code.at).filter(|line| !line.text.starts_with('#')) {
                    self.add_prompt(&line.text, line.at);
                }
                self.follows_label = true;
            }
            Block::Quote(quote) | Block::Code(_, quote) if self.label().is_some() => {
                for line in lines(&quote.text, quote.at) {
                    if let Some((prompt, _)) =
                        quoted(&line.text).filter(|_| !line.text.contains("\":"))
                    {
                        self.add_prompt(prompt, line.at);
                    }
                }
            }
            Block::Quote(_) | Block::Code(..) => {}
            Block::Table(rows) => self.table(rows),
        }
    }

    pub fn add_prompt(&mut self, prompt: &str, at: usize) {
        self.add_case(self.label(), vec![entry("prompt", prompt, at)]);
    }

    /// Adds a key to the last case.
    pub fn add_key(&mut self, key: &str, value: &str, at: usize) {
        let case = self.groups.last_mut().and_then(|group| group.cases.last_mut());
        case.into_iter().for_each(|case| case.push(entry(key, value, at)));
    }

    /// No tree at all if there was no case.
    pub fn finish(self) -> Option<Node> {
        let map = |entries: Vec<Entry>| {
            let span = entries.first().map_or(0..0, |entry| entry.key_span.clone());
            Node { span, value: Value::Map(entries) }
        };
        let list = |items| Node { span: 0..0, value: Value::List(items) };
        let group = |Group { label, skill, cases }| {
            let key = match label {
                Some(Polarity::Load) => "should_trigger",
                Some(Polarity::Stay) => "should_not_trigger",
                Some(Polarity::Ambiguous) => "ambiguous",
                Some(Polarity::Edge) => "edge_cases",
                None => "cases",
            };
            let cases =
                Entry { value: list(cases.into_iter().map(map).collect()), ..entry(key, "", 0) };
            map(skill.iter().map(|skill| entry("skill", skill, 0)).chain([cases]).collect())
        };
        (!self.groups.is_empty()).then(|| list(self.groups.into_iter().map(group).collect()))
    }

    fn section(&self) -> Section {
        self.sections.last().cloned().unwrap_or_default()
    }

    fn label(&self) -> Option<Polarity> {
        self.sections.last().filter(|section| !section.holds_remarks)?.label
    }

    fn open(&mut self, level: usize, title: &str) {
        self.sections.retain(|section| section.level < level);
        let mut section = Section { level, ..self.section() };
        section.needs_quotes |= fold(title).starts_with("when");
        let named = self.skill_in(title);
        let rest = named.map_or(title.into(), |name| title.replace(name, ""));
        match topic(&rest, self.is_about_triggers) {
            Topic::Labelled(Polarity::Edge) if section.label.is_some() => {}
            Topic::Labelled(label) => {
                (section.label, section.holds_remarks) = (Some(label), false);
                self.follows_label = true;
            }
            Topic::Remarks => section.holds_remarks = true,
            Topic::Neutral => {}
        }
        // Over negatives, a skill's name may as well be that of the one that should take them.
        if section.label != Some(Polarity::Stay)
            || self.source.owner.skill().is_none() && section.skill.is_none()
        {
            section.skill = named.map(str::to_owned).or(section.skill);
        }
        self.sections.push(section);
    }

    /// The skill that a heading names: by all of its words, or by one that is set apart.
    fn skill_in<'t>(&self, title: &'t str) -> Option<&'t str> {
        let words = title.split(' ').map(|word| word.trim_matches(['(', ')', ':', ',', '*']));
        let marked = words.filter(|word| word.contains(['-', '`', '/']));
        let parts = title.split([':', '—', '–', '(', ')']).map(without_marker);
        let mut names = parts.chain(marked).map(plain).filter(|name| !name.is_empty());
        names.find(|name| self.owners.named(name, &self.source.absolute).exists())
    }

    /// A line of a paragraph or an item of a list: a key of a case, a heading, or a prompt.
    fn line(&mut self, level: usize, Text { text, at }: &Text) {
        let is_item = level > LINE_LEVEL;
        if is_item {
            self.sections.retain(|section| section.level < level);
        }
        let (key, value) = key_and_value(text).unwrap_or((text, text));
        let is_title = value.is_empty()
            || (text.starts_with("**")
                && plain(text).len() + 4 == text.len()
                && quoted(text).is_none());
        let is_label = matches!(topic(key, false), Topic::Labelled(_));
        let meaning = field(&fold(key)).filter(|_| key.len() < text.len());
        if meaning == Some(Field::Prompt) {
            // The next case ends the remarks on the one before.
            self.sections.retain(|section| section.level < LINE_LEVEL || !section.holds_remarks);
        }
        match meaning {
            Some(Field::Prompt | Field::Text) if value.is_empty() => self.awaits_prompt = true,
            Some(Field::Prompt | Field::Text) => {
                self.add_prompt(quoted(value).map_or(value, |(prompt, _)| prompt), *at);
            }
            _ if is_title => self.open(level, text),
            _ if is_label && key.len() < text.len() && quoted(value).is_some() => {
                self.open(level, key);
                let mut rest = value;
                while let Some((prompt, after)) = quoted(rest) {
                    self.add_prompt(prompt, *at);
                    rest = after;
                }
            }
            Some(Field::Skill) if !self.is_in_case => {
                self.sections
                    .iter_mut()
                    .rev()
                    .take(2)
                    .for_each(|open| open.skill = Some(plain(value).into()));
            }
            Some(_) if self.is_in_case => self.add_key(key, plain(value), *at),
            Some(_) => {}
            None => self.prompt_line(level, text, *at),
        }
    }

    fn prompt_line(&mut self, level: usize, line: &str, at: usize) {
        let is_item = level > LINE_LEVEL;
        let (before, target) = split_at_arrow(line);
        let may_be_bare = is_item
            && self.source.may_have_bare_prompts()
            && self.label().is_some()
            && !self.section().needs_quotes
            && !is_description(line);
        let prompt = match quoted(line) {
            Some((prompt, rest)) => Some((prompt, split_at_arrow(rest).1)),
            None => may_be_bare.then_some((before, target)),
        };
        // Under "Should trigger", "Setup" may be a kind of prompt. Its quotes are counted as skipped.
        let section = self.section();
        let is_remark =
            section.holds_remarks && (section.level >= LINE_LEVEL || section.label.is_none());
        let Some((prompt, target)) = prompt.filter(|_| !is_remark) else {
            return;
        };
        if self.label().is_none() && !(is_item && self.is_about_triggers) {
            return;
        }
        self.add_prompt(prompt, at);
        target.into_iter().for_each(|target| self.add_key("expected", target, at));
        if is_item {
            // What is indented under a prompt explains it.
            self.sections.push(Section { level, holds_remarks: true, ..self.section() });
        }
    }

    fn table(&mut self, rows: &[Vec<Text>]) {
        let Some((header, rows)) = rows.split_first() else { return };
        let titles: Vec<_> = header.iter().map(|title| column_name(plain(&title.text))).collect();
        let holds_prompts = |title: &&str| {
            matches!(field(&fold(title)), Some(Field::Prompt | Field::Text | Field::LooseText))
                || self
                    .source
                    .declared
                    .as_ref()
                    .is_some_and(|declared| declared.is_prompt_key(title))
        };
        let is_quoted = |column: &usize| {
            rows.iter().all(|row| row.get(*column).is_some_and(|cell| quoted(&cell.text).is_some()))
        };
        let label_of = |title: &&str| match topic(title, self.is_about_triggers) {
            Topic::Labelled(label) => Some(label),
            _ => None,
        };
        let named = titles.iter().position(holds_prompts);
        let labels: Vec<_> = titles.iter().map(label_of).collect();
        if named.is_none()
            && labels.contains(&Some(Polarity::Load))
            && labels.contains(&Some(Polarity::Stay))
        {
            return self.columns_of_prompts(&labels, rows);
        }
        let unnamed =
            (0..titles.len()).find(is_quoted).filter(|_| named.is_none() && self.label().is_some());
        if named.or(unnamed).is_none() || self.section().holds_remarks {
            return;
        }
        for row in rows {
            let cells =
                row.iter().zip(&titles).enumerate().filter(|(_, (cell, _))| !cell.text.is_empty());
            let entries = cells.map(|(column, (cell, title))| {
                let key = if unnamed == Some(column) { "prompt" } else { title };
                let is_prompt = named.or(unnamed) == Some(column);
                entry(key, if is_prompt { cell_prompt(cell) } else { cell_value(cell) }, cell.at)
            });
            self.add_case(self.label(), entries.collect());
        }
        self.is_in_case = false;
    }

    /// A table with a column for each label, and perhaps one for the skill.
    fn columns_of_prompts(&mut self, labels: &[Option<Polarity>], rows: &[Vec<Text>]) {
        for row in rows {
            let mut others = row.iter().zip(labels).filter(|(_, label)| label.is_none());
            let skill = others.find_map(|(cell, _)| self.skill_in(&cell.text)).map(str::to_owned);
            let section = self.section();
            self.sections.push(Section { skill: skill.or(section.skill.clone()), ..section });
            for (cell, label) in row.iter().zip(labels).filter(|(_, label)| label.is_some()) {
                let is_bare_prompt = self.source.likelihood >= Likelihood::Suite
                    && cell.text.contains(char::is_alphabetic);
                if quoted(&cell.text).is_some() || is_bare_prompt {
                    self.add_case(*label, vec![entry("prompt", cell_prompt(cell), cell.at)]);
                }
            }
            self.sections.pop();
        }
    }

    fn add_case(&mut self, label: Option<Polarity>, case: Vec<Entry>) {
        let skill = self.section().skill;
        match self.groups.last_mut().filter(|group| group.label == label && group.skill == skill) {
            Some(group) => group.cases.push(case),
            None => self.groups.push(Group { label, skill, cases: vec![case] }),
        }
        self.is_in_case = true;
    }
}

fn cell_prompt(cell: &Text) -> &str {
    quoted(&cell.text).map_or(&cell.text, |(prompt, _)| prompt)
}

/// Without a remark in brackets after it, or after a verdict and a dash.
fn cell_value(cell: &Text) -> &str {
    let value =
        Some(column_name(&cell.text)).filter(|value| !value.is_empty()).unwrap_or(&cell.text);
    let before_dash = [" — ", " – ", " - "].into_iter().find_map(|dash| value.split_once(dash));
    let verdict = before_dash.map(|(verdict, _)| plain(verdict));
    verdict.filter(|verdict| value_label(verdict).is_some()).unwrap_or(plain(value))
}

pub fn entry(key: &str, value: &str, at: usize) -> Entry {
    let value = Node::scalar(value, ScalarKind::Text, Style::Quoted, at..at);
    Entry { key: key.into(), key_span: at..at, value }
}
