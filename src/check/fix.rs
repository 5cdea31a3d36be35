//! The safe repairs: quoting a value, and removing what stands before the frontmatter.

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::CheckOptions;
use super::rule::Fix;
use super::rules::RULES;
use super::shared::Shared;
use super::subject::Subject;
use crate::error::Result;
use crate::files::{replace_unchanged, unified_diff, yaml_quoted};
use crate::skill::{Frontmatter, Roster, SKILL_FILE, Skill};
use crate::suite::Suites;
use crate::text::{Encoding, Entry};

/// One repair can bring the next to light. No real file needs nearly this many.
const MAX_ROUNDS: usize = 64;

/// A SKILL.md with every safe repair made, not yet written.
#[derive(Debug)]
pub struct Repair {
    pub file: PathBuf,
    /// The rules whose findings it repairs.
    pub rules: Vec<&'static str>,
    before: Vec<u8>,
    after: Vec<u8>,
    /// A unified diff. A byte-order mark is part of its first line.
    pub diff: String,
}

impl Repair {
    /// Writes the file atomically, unless it has changed since it was read.
    pub fn apply(&self) -> Result<()> {
        replace_unchanged(&self.file, &self.before, &self.after)
    }
}

/// The repairs for the tested skills, and for their copies, which would otherwise drift apart.
pub fn repairs(roster: &Roster, options: &CheckOptions) -> Vec<Repair> {
    let suites = Suites::default();
    let shared = Shared::new(roster, &suites, options);
    let with_copies =
        roster.skills.par_iter().filter(|skill| skill.tested).flat_map_iter(|skill| {
            let copies =
                skill.copies.iter().filter_map(|dir| Skill::read(&dir.join(SKILL_FILE)).ok());
            let repairs = copies.filter_map(|copy| repair(&copy, &shared));
            repair(skill, &shared).into_iter().chain(repairs)
        });
    let mut repairs: Vec<_> = with_copies.collect();
    // Two skills may link to one file.
    let mut seen = HashSet::new();
    repairs.retain(|repair| {
        seen.insert(repair.file.canonicalize().unwrap_or_else(|_| repair.file.clone()))
    });
    repairs
}

fn repair(skill: &Skill, shared: &Shared) -> Option<Repair> {
    let mut repaired: Option<Skill> = None;
    let mut rules = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let current = repaired.as_ref().unwrap_or(skill);
        let Some((rule, fix)) = next_fix(current, shared) else { break };
        repaired = Some(match fix {
            Fix::RemoveBom => Skill { encoding: Encoding::Utf8, ..current.clone() },
            Fix::Replace { span, with } => current.with_text(
                [&current.text[..span.start], &with, &current.text[span.end..]].concat(),
            ),
        });
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    let repaired = repaired?;
    let shown = |skill: &Skill| match skill.encoding {
        Encoding::Utf8Bom => format!("\u{feff}{}", skill.text),
        _ => skill.text.to_string(),
    };
    Some(Repair {
        file: skill.file.clone(),
        rules,
        before: skill.encoding.encode(&skill.text),
        after: repaired.encoding.encode(&repaired.text),
        diff: unified_diff(&skill.file, &shown(skill), &shown(&repaired)),
    })
}

fn next_fix(skill: &Skill, shared: &Shared) -> Option<(&'static str, Fix)> {
    let subject = Subject::new(skill, shared, None);
    RULES.iter().filter(|rule| rule.fixes).find_map(|rule| {
        let fix = (rule.check)(&subject).into_iter().find_map(|fault| fault.fix)?;
        (!shared.options.grading.is_off(rule, &skill.file)).then_some((rule.id, fix))
    })
}

/// Puts all that was typed after `key:` in quotes. `None` unless the file then reads back with
/// exactly that text, and with every other field and the body as they were.
pub(super) fn quoting(skill: &Skill, key: &str) -> Option<Fix> {
    let (text, before) = (&*skill.text, &skill.frontmatter);
    let entry = before.fields.entry(key)?;
    let rest = text.get(entry.key_span.end..before.yaml.as_ref()?.end)?.strip_prefix(':')?;
    let start = before.yaml.as_ref()?.end - rest.trim_start().len();
    let last = entry.value.span.end.max(start);
    let end = start + text[start..last + text[last..].find('\n')?].trim_end().len();
    let typed = &text[start..end];
    let is_structure = typed.starts_with(['|', '>']) && typed.contains('\n');
    if typed.is_empty()
        || is_structure
        || (entry.value.is_null() && text[entry.key_span.end..start].contains('\n'))
    {
        return None;
    }
    let meant = match entry.value.text() {
        // Only the escaping changes, so that what the quotes already hold stays as it is.
        Some(value) if is_sound_quote(typed, value) => value.to_owned(),
        _ => typed
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
    };
    let with = yaml_quoted(&meant);
    let fixed = [&text[..start], &with, &text[end..]].concat();
    let after = Frontmatter::parse(&fixed);
    let others = |frontmatter: &Frontmatter| {
        let entries = frontmatter.fields.entries().unwrap_or_default().iter();
        let is_other = |other: &&Entry| other.key_span != entry.key_span;
        entries
            .filter(is_other)
            .map(|other| (other.key.clone(), other.value.to_json()))
            .collect::<Vec<_>>()
    };
    let is_safe = with != typed
        && after.fields.get(key)?.text() == Some(&meant)
        && !after.flaws.iter().any(|flaw| flaw.span.start == start)
        && others(&after) == others(before)
        && fixed[after.body_start..] == *skill.body();
    let has_comment_after_quotes = entry.value.text().is_some_and(|value| {
        end > entry.value.span.end
            && text.get(start..entry.value.span.end).is_some_and(|own| is_sound_quote(own, value))
    });
    (is_safe && !has_comment_after_quotes).then_some(Fix::Replace { span: start..end, with })
}

/// Whether `typed` is `value` in quotes. A broken value is kept as it was typed, quotes and all.
fn is_sound_quote(typed: &str, value: &str) -> bool {
    typed.starts_with(['"', '\''])
        && crate::text::parse_yaml(typed).is_ok_and(|node| node.text() == Some(value))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::Decoded;

    fn fixed(bytes: &[u8]) -> Option<Vec<u8>> {
        let skill = Skill::parse(Path::new("a/SKILL.md"), Decoded::from_bytes(bytes.to_vec())?);
        let (roster, suites) = (Roster::default(), Suites::default());
        let repair = repair(&skill, &Shared::new(&roster, &suites, &CheckOptions::default()))?;
        assert_eq!(repair.before, bytes);
        Some(repair.after)
    }

    fn fixed_line(yaml: &str) -> Option<String> {
        let after = fixed(format!("---\nname: a\n{yaml}\nlicense: MIT\n---\nBody\n").as_bytes())?;
        let after = String::from_utf8(after).unwrap();
        Some(
            after
                .strip_prefix("---\nname: a\n")?
                .strip_suffix("\nlicense: MIT\n---\nBody\n")?
                .into(),
        )
    }

    #[test]
    fn a_value_is_quoted_with_all_that_was_typed() {
        for (yaml, expected) in [
            ("description:  Post to #general  ", r#"description:  "Post to #general"  "#),
            ("description: #1 tool", r##"description: "#1 tool""##),
            ("description: Use when: asked\n  twice", r#"description: "Use when: asked twice""#),
            (r#"description: "Quoted" C:\dir"#, r#"description: "\"Quoted\" C:\\dir""#),
            ("description: [beta] text", r#"description: "[beta] text""#),
            ("description: x\nargument-hint: [file]", "description: x\nargument-hint: \"[file]\""),
        ] {
            assert_eq!(fixed_line(yaml).as_deref(), Some(expected));
        }
    }

    #[test]
    fn what_could_be_meant_another_way_is_left_alone() {
        for yaml in [
            "description: Merges files.  # keep this short",
            "description: \"Merges files\" # a comment",
            "description: x\ntags: [a, b",
            "description: x\nmetadata:\n  a: b: c",
            "description: x\ndescription: y",
        ] {
            assert_eq!(fixed_line(yaml), None, "{yaml}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1500))]
        #[test]
        fn a_fix_never_loses_text_and_a_second_changes_nothing(
            start in "\u{feff}?( ?\r?\n){0,2}",
            value in "(word|é|语|7|: | #|# | |\n  |\n|[\"'&*!@%>|,\\[\\]{}]){1,12}",
            end in "\r?\n",
        ) {
            let head = format!("---{end}name: a{end}description:");
            let tail = format!("{end}license: MIT{end}---{end}Body: #1 \t{end}");
            let value = value.replace('\n', &end);
            let Some(after) = fixed(format!("{start}{head} {value}{tail}").as_bytes()) else { return Ok(()) };
            prop_assert_eq!(fixed(&after), None);

            let after = String::from_utf8(after).unwrap();
            let middle = after.strip_prefix(&head).and_then(|rest| rest.strip_suffix(&tail));
            prop_assert!(middle.is_some(), "other bytes changed: {after:?}");
            let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || "\"\\".contains(c), "");
            prop_assert_eq!(ink(middle.unwrap()), ink(&value));
        }
    }
}
