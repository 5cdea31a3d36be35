//! A SKILL.md with another description, and every other byte as it was.

use std::ops::Range;

use crate::files::yaml_quoted;
use crate::skill::{Frontmatter, Skill};
use crate::text::{Entry, InputError};

const KEY: &str = "description";

/// The skill as it would be with `description`.
pub fn with_description(skill: &Skill, description: &str) -> Result<Skill, InputError> {
    let unsafe_to_edit = |why: &str| {
        InputError::new(&skill.file, why, "fix the frontmatter first; `skillcue check` shows how")
    };
    let (text, quoted) = (&*skill.text, yaml_quoted(description));
    let yaml =
        skill.frontmatter.yaml.clone().ok_or_else(|| unsafe_to_edit("has no frontmatter"))?;
    let (span, new) = match skill.frontmatter.fields.entry(KEY) {
        Some(entry) => replacement(text, entry, &quoted),
        None => {
            let line_end = if text[..yaml.end].ends_with("\r\n") { "\r\n" } else { "\n" };
            (yaml.end..yaml.end, format!("{KEY}: {quoted}{line_end}"))
        }
    };
    let edited = skill.with_text([&text[..span.start], &new, &text[span.end..]].concat());
    let is_exact = edited.description == description.trim()
        && other_fields(&edited.frontmatter) == other_fields(&skill.frontmatter)
        && edited.frontmatter.flaws.len() <= skill.frontmatter.flaws.len()
        && edited.body() == skill.body();
    let edited = is_exact.then_some(edited);
    edited.ok_or_else(|| {
        unsafe_to_edit("has a description that cannot be replaced without changing other fields")
    })
}

/// The bytes of the old value, and what takes their place.
fn replacement(text: &str, entry: &Entry, quoted: &str) -> (Range<usize>, String) {
    let after_key = &text[entry.key_span.end..];
    let after_colon = entry.key_span.end + after_key.find(':').map_or(0, |colon| colon + 1);
    if entry.value.is_null() && entry.value.span.is_empty() {
        return (after_colon..after_colon, format!(" {quoted}"));
    }
    // A block's `>` or `|` comes before its span, and its last line end is inside it.
    let old = text.get(after_colon..entry.value.span.end).unwrap_or_default().trim_end();
    let end = after_colon + old.len();
    let is_block = old.trim_start().starts_with(['>', '|']);
    let start = if is_block { end - old.trim_start().len() } else { entry.value.span.start };
    (start.min(end)..end, quoted.into())
}

fn other_fields(frontmatter: &Frontmatter) -> Vec<(&str, serde_json::Value)> {
    let entries = frontmatter.fields.entries().unwrap_or_default().iter();
    let others = entries.filter(|entry| entry.key != KEY);
    others.map(|entry| (entry.key.as_str(), entry.value.to_json())).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::{Decoded, Encoding};

    fn edited(yaml: &str, description: &str) -> Result<String, InputError> {
        let text = format!("---\n{yaml}---\ndescription: in the body\n");
        let skill =
            Skill::parse(Path::new("a/SKILL.md"), Decoded { text, encoding: Encoding::Utf8 });
        let skill = with_description(&skill, description)?;
        Ok(skill.text[skill.frontmatter.yaml.clone().unwrap()].into())
    }

    const LAYOUTS: [(&str, &str); 12] = [
        ("description: old # why\nname: a\n", "description: NEW # why\nname: a\n"),
        ("description:   'old'\r\nname: a\r\n", "description:   NEW\r\nname: a\r\n"),
        ("description: one\n  two\n\n# name\nname: a\n", "description: NEW\n\n# name\nname: a\n"),
        ("description:\n  old\nname: a\n", "description:\n  NEW\nname: a\n"),
        ("description: >-\n  one\n\n  two\n\nname: a\n", "description: NEW\n\nname: a\n"),
        ("name: a\r\ndescription: |\r\n  é\r\n", "name: a\r\ndescription: NEW\r\n"),
        ("description: |\n  old\n# name\nname: a\n", "description: NEW\n# name\nname: a\n"),
        ("description: Use when: asked\nname: a\n", "description: NEW\nname: a\n"),
        ("\"description\": [a, b]\n", "\"description\": NEW\n"),
        ("description:\nname: a\n", "description: NEW\nname: a\n"),
        ("name: a\n", "name: a\ndescription: NEW\n"),
        ("{name: a, description: old}\n", "{name: a, description: NEW}\n"),
    ];

    #[test]
    fn only_the_value_changes() {
        for (before, after) in LAYOUTS {
            assert_eq!(edited(before, "x"), Ok(after.replace("NEW", "\"x\"")), "{before}");
        }
    }

    #[test]
    fn a_value_that_another_field_shares_is_left_alone() {
        let error = edited("description: &d old\nsummary: *d\n", "x").unwrap_err();
        assert_eq!(
            error.message,
            "has a description that cannot be replaced without changing other fields"
        );
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn any_text_fits_any_layout(
            (before, after) in proptest::sample::select(&LAYOUTS[..]),
            text in "a(.|[-\"\\\\#: ']|---){0,30}z",
        ) {
            prop_assert_eq!(edited(before, &text), Ok(after.replace("NEW", &yaml_quoted(&text))));
        }
    }
}
