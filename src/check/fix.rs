//! The safe repairs: each is offered by a rule, and changes no other byte.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::CheckOptions;
use super::bundle::is_inside;
use super::rule::{Fault, Fix};
use super::rules::RULES;
use super::shared::Shared;
use super::subject::Subject;
use crate::error::Result;
use crate::files::{read_text, replace_unchanged, unified_diff, yaml_quoted};
use crate::skill::{Frontmatter, Roster, SKILL_FILE, Skill};
use crate::suite::Suites;
use crate::text::{Decoded, Encoding, Entry, MIB, Order};

/// One repair can bring the next to light. No real file needs nearly this many.
const MAX_ROUNDS: usize = 64;

/// A file with every safe repair made, not yet written.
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
            let of_skill = |skill: &Skill| {
                repair(skill, &shared).into_iter().chain(repair_bundle(skill, &shared))
            };
            let of_copies: Vec<_> = copies.flat_map(|copy| of_skill(&copy)).collect();
            of_skill(skill).chain(of_copies)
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
        let mut subject = Subject::new(current, shared, None);
        subject.is_being_fixed = true;
        let in_skill_file = |(rule, mut fixes): (_, Vec<Fix>)| {
            fixes.retain(|fix| !matches!(fix, Fix::Edit { .. }));
            (!fixes.is_empty()).then_some((rule, fixes))
        };
        let Some((rule, fixes)) = offered(&subject).find_map(in_skill_file) else { break };
        repaired = Some(match fixes.contains(&Fix::RemoveBom) {
            true => Skill { encoding: Encoding::Utf8, ..current.clone() },
            false => current.with_text(apply(&current.text, &fixes)),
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

/// The repairs of the files that come with the skill. None is made through a link that leaves it.
fn repair_bundle(skill: &Skill, shared: &Shared) -> Vec<Repair> {
    let subject = Subject::new(skill, shared, None);
    if subject.bundle().is_empty() {
        return Vec::new();
    }
    let mut by_file: BTreeMap<PathBuf, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for (rule, fixes) in offered(&subject) {
        for fix in fixes {
            if let Fix::Edit { file, .. } = &fix {
                by_file.entry(file.clone()).or_default().extend([(rule, fix)]);
            }
        }
    }
    let repairs = by_file.into_iter().filter_map(|(file, (mut rules, fixes))| {
        let Decoded { text, encoding } =
            read_text(&file, MIB).ok().filter(|_| is_inside(skill, &file))?;
        let mended = apply(&text, &fixes);
        rules.dedup();
        let diff = unified_diff(&file, &text, &mended);
        Some(Repair {
            file,
            rules,
            before: encoding.encode(&text),
            after: encoding.encode(&mended),
            diff,
        })
    });
    repairs.collect()
}

/// Each rule's fixes, but for those of findings that are off or silenced.
fn offered(subject: &Subject) -> impl Iterator<Item = (&'static str, Vec<Fix>)> {
    RULES.iter().filter(|rule| rule.fixes).map(|rule| {
        let is_wanted = |fault: &Fault| {
            let file = fault.location.as_ref().map_or(&subject.file, |place| &place.file);
            !subject.shared.options.grading.is_off(rule, Path::new(&**file))
                && !subject.silences(rule, fault)
        };
        let faults = (rule.check)(subject).into_iter().filter(is_wanted);
        (rule.id, faults.filter_map(|fault| fault.fix).collect())
    })
}

/// Of two replacements that overlap, the second is left for another round.
fn apply(text: &str, fixes: &[Fix]) -> String {
    let replacements = fixes.iter().filter_map(|fix| match fix {
        Fix::Replace { span, with } | Fix::Edit { span, with, .. } => Some((span, with)),
        Fix::RemoveBom => None,
    });
    let mut replacements: Vec<_> = replacements.collect();
    replacements.order_by_key(|(span, _)| span.start);
    let (mut mended, mut done) = (String::new(), 0);
    for (span, with) in replacements {
        if let Some(kept) = text.get(done..span.start).filter(|_| text.get(span.clone()).is_some())
        {
            mended.extend([kept, with]);
            done = span.end;
        }
    }
    mended + &text[done..]
}

/// Puts all that was typed after `key:` in quotes. `None` unless the file then reads back with
/// exactly that text, and with every other field and the body as they were.
pub(super) fn quoting(skill: &Skill, key: &str) -> Option<Fix> {
    quoting_in(&skill.text, &skill.frontmatter, key)
}

/// [`quoting`] for the entry that has a flaw of syntax at `value`. With such a flaw each entry is
/// read by itself, so the cost of proving the fix does not grow with the others.
pub(super) fn quoting_flawed(skill: &Skill, value: &Range<usize>) -> Option<Fix> {
    const FENCE: &str = "---\n";
    let entries = skill.frontmatter.fields.entries()?;
    let at = entries.partition_point(|entry| entry.key_span.start < value.start).checked_sub(1)?;
    let start = entries[at].key_span.start;
    let end = entries
        .get(at + 1)
        .map_or(skill.frontmatter.yaml.as_ref()?.end, |next| next.key_span.start);
    let alone = [FENCE, skill.text.get(start..end)?, FENCE].concat();
    let Fix::Replace { span, with } =
        quoting_in(&alone, &Frontmatter::parse(&alone), &entries[at].key)?
    else {
        return None;
    };
    let in_file = |offset: usize| offset + start - FENCE.len();
    Some(Fix::Replace { span: in_file(span.start)..in_file(span.end), with })
}

fn quoting_in(text: &str, before: &Frontmatter, key: &str) -> Option<Fix> {
    let entry = before.fields.entry(key)?;
    let rest = text.get(entry.key_span.end..before.yaml.as_ref()?.end)?.strip_prefix(':')?;
    let start = before.yaml.as_ref()?.end - rest.trim_start().len();
    let last = entry.value.span.end.max(start);
    let end = start + text[start..last + text[last..].find('\n')?].trim_end().len();
    let is_quoted =
        entry.value.text().is_some_and(|value| is_sound_quote(&text[start..end], value));
    let end = match first_comment(text, start..end).filter(|_| !is_quoted) {
        None => end,
        // The comment stays behind the quotes. Where it is less plain, nobody can tell what was meant.
        Some(hash) if is_plainly_comment(text, hash) && !text[hash..end].contains('\n') => {
            start + text[start..hash].trim_end().len()
        }
        Some(_) => return None,
    };
    let typed = &text[start..end];
    let is_structure = typed.starts_with(['|', '>']) && typed.contains('\n');
    let has_comment_line = typed.lines().skip(1).any(|line| line.trim_start().starts_with('#'));
    if typed.is_empty()
        || has_comment_line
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
        && fixed[after.body_start..] == text[before.body_start..];
    let has_comment_after_quotes = entry.value.text().is_some_and(|value| {
        end > entry.value.span.end
            && text.get(start..entry.value.span.end).is_some_and(|own| is_sound_quote(own, value))
    });
    (is_safe && !has_comment_after_quotes).then_some(Fix::Replace { span: start..end, with })
}

/// Where something in `span` starts that could be a comment, as `#general` and `#1` could not.
fn first_comment(text: &str, span: Range<usize>) -> Option<usize> {
    let hashes = text[span.clone()].match_indices('#').map(|(at, _)| span.start + at);
    hashes.filter(|&hash| text[..hash].ends_with(char::is_whitespace)).find(|&hash| {
        let after = &text[hash + 1..];
        let is_remark =
            ["TODO", "FIXME", "NOTE", "XXX", "noqa"].iter().any(|word| after.starts_with(word));
        is_remark || follows_gap(text, hash) || !after.starts_with(char::is_alphanumeric)
    })
}

/// Whether the `#` at `hash` is set off from the value, and from its own text, as comments are.
pub(super) fn is_plainly_comment(text: &str, hash: usize) -> bool {
    text[hash..].starts_with("# ") && follows_gap(text, hash)
}

fn follows_gap(text: &str, hash: usize) -> bool {
    let before = &text[..hash];
    !before.trim_end().ends_with(':') && ["  ", ". ", "\t"].iter().any(|gap| before.ends_with(gap))
}

/// Whether `typed` is `value` in quotes. A broken value is kept as it was typed, quotes and all.
fn is_sound_quote(typed: &str, value: &str) -> bool {
    typed.starts_with(['"', '\''])
        && crate::text::parse_yaml(typed).is_ok_and(|node| node.text() == Some(value))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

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
            (
                "description: Use when: asked  # too long",
                r#"description: "Use when: asked"  # too long"#,
            ),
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
            "description: Use when: asked\n  # a note\n  more text",
            "description: Merges files # keep this short",
            "description: Merges files. #TODO shorten",
            "description: Use when: asked # keep this short",
            "description: Use when: asked  # a note\n  more text",
            "description: # to be written",
            "description: x\ntags: [a, b",
            "description: x\nmetadata:\n  a: b: c",
            "description: x\ndescription: y",
        ] {
            assert_eq!(fixed_line(yaml), None, "{yaml}");
        }
    }

    proptest! {
        #![proptest_config(seeded(400))]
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
