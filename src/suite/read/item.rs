//! The keys of one case, sorted by what they mean.

use crate::suite::spelling::{
    ANNEXES, CASE_LISTS, Field, field, fold, list_label_among_triggers, listed,
};
use crate::text::{Entry, Node, Value};

pub struct Item<'n> {
    pub node: &'n Node,
    fields: Vec<(Field, &'n Entry)>,
    pub unknown: Vec<&'n Entry>,
}

impl<'n> Item<'n> {
    /// A scalar is a case with nothing but a prompt.
    pub fn of(node: &'n Node) -> Self {
        let mut item = Self { node, fields: Vec::new(), unknown: Vec::new() };
        for entry in node.entries().unwrap_or_default() {
            let key = fold(&entry.key);
            item.add(field(&key), entry);
            if let Some(inner) = entry.value.entries().filter(|_| listed(ANNEXES, &key)) {
                item.add_annex(inner);
            }
        }
        item
    }

    fn add(&mut self, meaning: Option<Field>, entry: &'n Entry) {
        let value = &entry.value;
        match meaning {
            Some(Field::Section) => self.add_section(entry),
            Some(Field::Expected | Field::Text) if value.entries().is_some() => {
                self.add_section(entry)
            }
            Some(Field::Text) if value.items().is_some() => {
                self.fields.push((Field::Messages, entry))
            }
            Some(field) => self.fields.push((field, entry)),
            None => self.unknown.push(entry),
        }
    }

    /// A map, or a list of maps as in Skill Lab's `given`, `when` and `then`.
    fn add_section(&mut self, section: &'n Entry) {
        let key = fold(&section.key);
        let is_expectation = key == "then" || field(&key) == Some(Field::Expected);
        self.fields.push((Field::Section, section));
        for entry in section.value.each().filter_map(Node::entries).flatten() {
            let key = fold(&entry.key);
            let meaning = match field(&key) {
                Some(Field::Observed) if is_expectation => {
                    listed("skilltriggered triggered fired activated", &key)
                        .then_some(Field::Expected)
                }
                Some(Field::Skill) if is_expectation => Some(Field::Winner),
                None if is_expectation && listed("skills primary", &key) => Some(Field::Winner),
                Some(Field::Text | Field::LooseText | Field::Type) if is_expectation => None,
                Some(Field::Id | Field::Name | Field::Section) => None,
                meaning => meaning,
            };
            self.add(meaning, entry);
        }
    }

    fn add_annex(&mut self, entries: &'n [Entry]) {
        for entry in entries {
            if let Some(field @ (Field::Must | Field::MustNot | Field::Winner | Field::Skill)) =
                field(&fold(&entry.key))
            {
                self.fields.push((field, entry));
            }
        }
    }

    /// Gives the entries under `key` this meaning in place of the one that they had.
    pub fn read_as(&mut self, key: &str, meaning: Field) {
        self.fields
            .iter_mut()
            .filter(|(_, entry)| entry.key == key)
            .for_each(|(field, _)| *field = meaning);
        let entries = self.unknown.extract_if(.., |entry| entry.key == key);
        self.fields.extend(entries.map(|entry| (meaning, entry)));
    }

    pub fn among(&self, wanted: &[Field]) -> impl Iterator<Item = (Field, &'n Entry)> {
        self.fields.iter().copied().filter(|(field, _)| wanted.contains(field))
    }

    pub fn all(&self, wanted: Field) -> impl Iterator<Item = &'n Entry> + '_ {
        self.fields.iter().filter(move |(field, _)| *field == wanted).map(|(_, entry)| *entry)
    }

    /// The first value of this kind that is not null.
    pub fn get(&self, wanted: Field) -> Option<&'n Node> {
        self.all(wanted).map(|entry| &entry.value).find(|value| !value.is_null())
    }

    pub fn text(&self, wanted: Field) -> Option<&'n str> {
        self.all(wanted).find_map(|entry| entry.value.text().filter(|text| !text.trim().is_empty()))
    }

    pub fn has(&self, wanted: Field) -> bool {
        self.all(wanted).next().is_some()
    }

    pub fn flag(&self, wanted: Field) -> Option<bool> {
        self.get(wanted)?.flag()
    }

    /// Its prompts, and whether their key means a prompt and nothing else.
    pub fn prompts(&self) -> Option<(Vec<&'n Node>, bool)> {
        if self.node.text().is_some() {
            return Some((vec![self.node], true));
        }
        if let Some(entry) = self.all(Field::Prompt).next() {
            let node = self.get(Field::Prompt).unwrap_or(&entry.value);
            return Some((vec![node.get("text").unwrap_or(node)], true));
        }
        let is_texts = |items: &&[Node]| items.iter().all(|item| item.text().is_some());
        if let Some(items) = self.get(Field::Prompts).and_then(Node::items).filter(is_texts) {
            return Some((items.iter().collect(), true));
        }
        let scalar =
            |field| self.all(field).map(|entry| &entry.value).find(|value| value.text().is_some());
        let node = scalar(Field::Text)
            .or_else(|| self.only_user_turn())
            .or_else(|| scalar(Field::LooseText))?;
        Some((vec![node], false))
    }

    fn only_user_turn(&self) -> Option<&'n Node> {
        let turns = self.get(Field::Messages)?.items()?;
        let mut from_user = turns
            .iter()
            .filter(|turn| turn.get("role").is_none_or(|role| role.text() == Some("user")));
        let turn = from_user.next().filter(|_| from_user.next().is_none())?;
        let content = turn.get("content").unwrap_or(turn);
        let content = if let Some([part]) = content.items() { part.get("text")? } else { content };
        content.text().map(|_| content)
    }

    /// Whether it is a map with no list or map in it.
    pub fn is_flat(&self) -> bool {
        let is_scalar = |entry: &Entry| matches!(entry.value.value, Value::Scalar(_));
        self.node.entries().is_some_and(|entries| entries.iter().all(is_scalar))
    }

    /// Whether it has lists of cases in it, and so is no case itself. Beside a prompt,
    /// `should_not_trigger` may list skills and `negative` may be a judge's rubric.
    pub fn holds_cases(&self) -> bool {
        let is_one_case =
            [Field::Prompt, Field::Text, Field::LooseText].into_iter().any(|field| self.has(field));
        self.node.entries().unwrap_or_default().iter().any(|entry| {
            let Some(items) = entry.value.items() else { return false };
            let key = fold(&entry.key);
            let is_labelled = list_label_among_triggers(&key)
                .is_some_and(|label| label.is_specific || !is_one_case);
            let has_maps = items.iter().any(|item| item.entries().is_some());
            let has_prose = || items.iter().filter_map(Node::text).any(|text| !is_name(text));
            let has_prompts =
                || items.first().is_some_and(|first| Item::of(first).has(Field::Prompt));
            (has_maps && (listed(CASE_LISTS, &key) || has_prompts()))
                || (is_labelled && (has_maps || has_prose()))
        })
    }
}

/// The names in `a`, `[a, b]` or `[{name: a}]`.
pub fn names_in(value: &Node) -> impl Iterator<Item = &str> {
    value.each().filter_map(|node| node.get("name").or(node.get("skill")).unwrap_or(node).text())
}

/// Whether `text` could be the name or path of a skill.
pub fn is_name(text: &str) -> bool {
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || "-_:./$@".contains(c);
    !text.trim().is_empty() && text.trim().chars().all(is_name_char)
}
