//! Changes to one JSON object that leave every other byte of the file as it was.

use std::ops::Range;

use crate::text::{Entry, Node, Order};

/// Collects changes to an object that was parsed from `text`.
pub struct ObjectEdit<'a> {
    text: &'a str,
    object: &'a Node,
    splices: Vec<(Range<usize>, String)>,
    appended: Vec<(&'a str, String)>,
}

impl<'a> ObjectEdit<'a> {
    pub fn new(text: &'a str, object: &'a Node) -> Self {
        Self { text, object, splices: Vec::new(), appended: Vec::new() }
    }

    /// Gives one of the object's entries another key, in place.
    pub fn rename(&mut self, entry: &Entry, key: &str) {
        self.splices.push((entry.key_span.clone(), json_quoted(key)));
    }

    /// Adds an entry after the last, laid out like it. `value` is JSON.
    pub fn append(&mut self, key: &'a str, value: String) {
        self.appended.push((key, value));
    }

    /// The whole text with the changes made.
    pub fn finish(mut self) -> String {
        if !self.appended.is_empty() {
            let entries = self.object.entries().unwrap_or_default();
            let splice = entries.last().map_or_else(|| self.fill(), |last| self.extend(last));
            self.splices.push(splice);
        }
        self.splices.order_by_key(|(span, _)| span.start);
        let (mut edited, mut done) = (String::with_capacity(self.text.len()), 0);
        for (span, replacement) in &self.splices {
            edited.extend([&self.text[done..span.start], replacement]);
            done = span.end;
        }
        edited + &self.text[done..]
    }

    fn extend(&self, last: &Entry) -> (Range<usize>, String) {
        let before = &self.text[..last.key_span.start];
        let gap = &before[before.trim_end().len()..];
        // Blank lines group entries; they are not repeated.
        let lead = match gap.rsplit_once('\n') {
            Some((_, indent)) => [self.line_end(), indent].concat(),
            None => gap.to_owned(),
        };
        let colon = &self.text[last.key_span.end..last.value.span.start];
        let colon = if colon.len() > 3 { ": " } else { colon };
        let added = self.entries(&lead, colon).map(|entry| format!(",{entry}")).collect();
        (last.value.span.end..last.value.span.end, added)
    }

    /// An empty object has no entry to copy, so its own line sets the indent.
    fn fill(&self) -> (Range<usize>, String) {
        let inside = self.object.span.start + 1..self.object.span.end - 1;
        let Some((_, line)) = self.text[..inside.start].rsplit_once('\n') else {
            return (inside, self.entries("", ": ").collect::<Vec<_>>().join(", "));
        };
        let indent = &line[..line.len() - line.trim_start().len()];
        let outer = [self.line_end(), indent].concat();
        let entries: Vec<_> = self.entries(&[&outer, indent].concat(), ": ").collect();
        (inside, entries.join(",") + &outer)
    }

    fn entries(&self, lead: &str, colon: &str) -> impl Iterator<Item = String> {
        let entries = self.appended.iter();
        entries.map(move |(key, value)| format!("{lead}{}{colon}{value}", json_quoted(key)))
    }

    fn line_end(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}

/// `text` as a JSON string.
pub fn json_quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::parse_json;

    /// Renames the first entry of `r`, if there is one, and appends one.
    fn edited(text: &str, renamed: &str, added: &str) -> String {
        let tree = parse_json(text).unwrap();
        let object = tree.get("r").unwrap();
        let mut edit = ObjectEdit::new(text, object);
        edit.append(added, "2".into());
        if let Some(first) = object.entries().unwrap().first() {
            edit.rename(first, renamed);
        }
        edit.finish()
    }

    #[test]
    fn new_entries_follow_the_files_layout() {
        for (before, after) in [
            (r#"{"r":{"a":1},"z":1.0}"#, r#"{"r":{"x":1,"y":2},"z":1.0}"#),
            (r#"{ "r": { "a" : 1 } }"#, r#"{ "r": { "x" : 1, "y" : 2 } }"#),
            (
                "{\r\n\t\"r\": {\r\n\r\n\t\t\"a\": 1\r\n\t}\r\n}",
                "{\r\n\t\"r\": {\r\n\r\n\t\t\"x\": 1,\r\n\t\t\"y\": 2\r\n\t}\r\n}",
            ),
            ("{\n  \"r\": {}\n}\n", "{\n  \"r\": {\n    \"y\": 2\n  }\n}\n"),
            (r#"{"r": { }}"#, r#"{"r": {"y": 2}}"#),
        ] {
            assert_eq!(edited(before, "x", "y"), after);
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn any_key_reads_back_in_any_layout(
            gap in "( |\t|\n|\r\n){0,3}",
            renamed in "x(.|[\"\\\\\n]){0,6}",
            added in "y(.|[\"\\\\\n]){0,6}",
        ) {
            let text = r#"~{~"r"~:~{~"a"~:~1~,~"é"~:~[]~}~}~"#.replace('~', &gap);
            let read: serde_json::Value = serde_json::from_str(&edited(&text, &renamed, &added))?;
            let expected = serde_json::json!({"r": {renamed: 1, "é": [], added: 2}});
            prop_assert_eq!(read.to_string(), expected.to_string());
        }
    }
}
