//! Drafts for suites in JSON, JSON Lines, YAML and TOML.

use super::words::Imitation;
use super::{Insertion, below, line_at, line_end};
use crate::files::{json_quoted, yaml_quoted};
use crate::suite::document::Syntax;
use crate::suite::spelling::{Field, field, fold, hint};
use crate::text::{Entry, Node, Value};

/// A case in the file, and the list that holds it. A lone line of JSON Lines is its own list.
#[derive(Clone, Copy)]
struct Place<'n> {
    list: &'n Node,
    item: &'n Node,
}

struct Drafter<'a> {
    text: &'a str,
    syntax: Syntax,
    imitation: &'a Imitation<'a>,
    /// Also keep what looks like a label under an unknown key, as the settings may declare one.
    keeps_unknown: bool,
}

pub fn drafts(text: &str, syntax: Syntax, roots: &[Node], imitation: &Imitation) -> Vec<Insertion> {
    let (mut places, mut empty_lists) = (Vec::new(), Vec::new());
    for root in roots {
        search(root, Place { list: root, item: root }, imitation, &mut places, &mut empty_lists);
    }
    let mut drafts = Vec::new();
    for keeps_unknown in [false, true] {
        let drafter = Drafter { text, syntax, imitation, keeps_unknown };
        drafts.extend(places.iter().filter_map(|&place| drafter.after_last(place)));
        // The list for the other label may be there, with nothing in it yet.
        let item = places.first().and_then(|place| drafter.inline(place.item));
        drafts.extend(empty_lists.iter().filter_map(|&at| Some((at + 1, item.clone()?))));
    }
    drafts.dedup();
    drafts
}

/// Collects each place of the model's prompt, and the start of the first few empty lists.
fn search<'n>(
    node: &'n Node,
    place: Place<'n>,
    imitation: &Imitation,
    places: &mut Vec<Place<'n>>,
    empty_lists: &mut Vec<usize>,
) {
    const MOST: usize = 8;
    match &node.value {
        Value::Scalar(scalar) if imitation.is_prompt(&scalar.text) && places.len() < MOST => {
            places.push(place);
        }
        Value::Scalar(_) => {}
        Value::List(items) if items.is_empty() && empty_lists.len() < MOST => {
            empty_lists.push(node.span.start);
        }
        Value::List(items) => items.iter().for_each(|item| {
            search(item, Place { list: node, item }, imitation, places, empty_lists);
        }),
        Value::Map(entries) => entries.iter().for_each(|entry| {
            search(&entry.value, place, imitation, places, empty_lists);
        }),
    }
}

/// A YAML block ends only where the next thing starts, so this goes by its last value.
fn end_of(node: &Node, text: &str) -> usize {
    let last = node
        .items()
        .and_then(<[_]>::last)
        .or(node.entries().and_then(|it| Some(&it.last()?.value)));
    let rest = text.get(node.span.start..).unwrap_or_default();
    let is_bracketed = rest.starts_with(['{', '[']) && !rest.starts_with("[[");
    last.filter(|_| !is_bracketed).map_or(node.span.end, |last| end_of(last, text))
}

impl Drafter<'_> {
    fn after_last(&self, Place { list, item }: Place) -> Option<Insertion> {
        let (text, eol) = (self.text, line_end(self.text));
        let last = list.each().next_back()?;
        let (opening, end) = (text.get(list.span.start..)?, end_of(last, text));
        let item_line = line_at(text, item.span.start);
        if self.syntax == Syntax::Toml && opening.starts_with("[[") {
            let lines = [text[item_line].to_owned()].into_iter().chain(self.fields(item, true));
            return Some(below(
                text,
                end,
                &(eol.to_owned() + &lines.collect::<Vec<_>>().join(eol)),
            ));
        }
        if opening.starts_with('[') {
            let gap = self.space_before(last.span.start);
            let gap = if gap.is_empty() { " " } else { &gap };
            return Some((end, format!(",{gap}{}", self.inline(item)?)));
        }
        if self.syntax == Syntax::Json {
            return Some(below(text, end, &self.inline(item)?));
        }
        let dash = text.get(item_line.start..item.span.start)?;
        let is_block = item.entries().is_some() && !text[item.span.start..].starts_with('{');
        let new = match is_block {
            true => self.fields(item, true).join(&[eol, &" ".repeat(dash.len())].concat()),
            false => self.inline(item)?,
        };
        let above_last = &text[..line_at(text, last.span.start).start];
        let is_spaced = above_last[above_last.trim_end().len()..].matches('\n').count() > 1;
        Some(below(text, end, &[if is_spaced { eol } else { "" }, dash, &new].concat()))
    }

    /// The white space before `at`, without any blank lines.
    fn space_before(&self, at: usize) -> String {
        let before = self.text.get(..at).unwrap_or_default();
        let gap = &before[before.trim_end().len()..];
        gap.rsplit_once('\n')
            .map_or(gap.into(), |(_, indent)| [line_end(self.text), indent].concat())
    }

    /// The new case as a string, or as a map in braces that is spaced as `item` is.
    fn inline(&self, item: &Node) -> Option<String> {
        match item.text() {
            Some(_) => Some(self.quoted(&self.imitation.wanted.prompt)),
            None => self.braced(item, true),
        }
    }

    fn braced(&self, map: &Node, is_case: bool) -> Option<String> {
        let (entries, fields) = (map.entries()?, self.fields(map, is_case));
        let places =
            [entries.first()?.key_span.start, entries.last()?.key_span.start, map.span.end - 1];
        let [first, next, closing] = match self.text.get(map.span.start..)?.starts_with('{') {
            true => places.map(|at| self.space_before(at)),
            false => ["", " ", ""].map(str::to_owned),
        };
        (!fields.is_empty())
            .then(|| format!("{{{first}{}{closing}}}", fields.join(&format!(",{next}"))))
    }

    /// Each as `key: value`, with the key and the colon as they were written.
    fn fields(&self, map: &Node, is_case: bool) -> Vec<String> {
        let entries = map.entries().unwrap_or_default();
        let written = |entry: &Entry| {
            let key = self.text.get(entry.key_span.clone())?;
            let colon = self.text.get(entry.key_span.end..entry.value.span.start);
            let colon = colon.filter(|colon| colon.len() <= 3 && !colon.contains(['\n', '|', '>']));
            Some([key, colon.unwrap_or(self.colon()), &self.value(entry)?].concat())
        };
        let mut fields: Vec<_> = entries.iter().filter_map(written).collect();
        let has_place = entries
            .iter()
            .any(|entry| matches!(field(&fold(&entry.key)), Some(Field::RouteTo | Field::Winner)));
        if let Some(rival) =
            self.imitation.wanted.route_to.as_ref().filter(|_| is_case && !has_place)
        {
            let key = if self.syntax == Syntax::Json { "\"route_to\"" } else { "route_to" };
            fields.push([key, self.colon(), &self.quoted(rival)].concat());
        }
        fields
    }

    /// `None` for an entry that the new case does without.
    fn value(&self, Entry { key, value, .. }: &Entry) -> Option<String> {
        use Field::*;
        let (imitation, key) = (self.imitation, fold(key));
        let is_label = match field(&key) {
            Some(Must | MustNot | Winner | Expected | Type | Category | Skill) => true,
            Some(Id) => return Some(self.word(&imitation.id(), value)),
            Some(RouteTo) => return Some(self.quoted(imitation.wanted.route_to.as_ref()?)),
            Some(Fixture | Files | FiredWhen | NoLoops | Disabled) => return None,
            Some(_) => false,
            None => self.keeps_unknown || hint(&key).is_some(),
        };
        match &value.value {
            Value::Scalar(old) if imitation.is_prompt(&old.text) => {
                Some(self.quoted(&imitation.wanted.prompt))
            }
            Value::Map(_) => self.braced(value, false),
            _ if !is_label => None,
            Value::Scalar(_) if value.is_null() => Some(
                imitation
                    .label("null")
                    .filter(|new| new != "null")
                    .map_or("null".into(), |new| self.quoted(&new)),
            ),
            Value::Scalar(old) => Some(self.word(&imitation.label(&old.text)?, value)),
            Value::List(items) if field(&key) == Some(MustNot) => {
                let skill = &imitation.wanted.skill;
                (!imitation.wanted.should_trigger && !items.is_empty())
                    .then(|| format!("[{}]", self.quoted(skill)))
            }
            Value::List(items) => {
                let new = imitation.label(items.first().map_or(Some("none"), Node::text)?);
                let new = new.filter(|new| new != "none").map(|new| self.quoted(&new));
                Some(format!("[{}]", new.unwrap_or_default()))
            }
        }
    }

    /// Without quotes, where the `old` value had none and this one needs none.
    fn word(&self, word: &str, old: &Node) -> String {
        let was_quoted =
            self.text.get(old.span.start..).is_some_and(|it| it.starts_with(['"', '\'']));
        let is_simple = word.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if is_simple && !was_quoted { word.into() } else { self.quoted(word) }
    }

    fn quoted(&self, text: &str) -> String {
        if self.syntax == Syntax::Yaml { yaml_quoted(text) } else { json_quoted(text) }
    }

    fn colon(&self) -> &'static str {
        if self.syntax == Syntax::Toml { " = " } else { ": " }
    }
}
