//! Copilot CLI mends nothing, and drops a skill for a field of the wrong type or length.

use super::listing::length;
use crate::agent::Cause;
use crate::agent::dialect::Dialect;
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Rules, Taken, string};
use crate::agent::survey::{Places, Reach};
use crate::agent::wording::escape;
use crate::skill::Skill;
use crate::text::Node;

pub(super) const READING: Rules = Rules {
    places: Places::plain(
        &[".github", ".agents", ".claude"],
        Reach { depth: Reach::ANY_DEPTH, ..Reach::ONE_LEVEL },
    ),
    follows_linked_files: true,
    skips_folder: |_| false,
    max_file_bytes: None,
    parser: Parser {
        skips_bom: true,
        reads_utf16: false,
        replaces_bad_bytes: true,
        reads_lone_cr: false,
        close: Close::Line,
        dialect: Dialect {
            repeated_keys: false,
            unknown_tags: true,
            control_characters: false,
            unindented_lines: true,
            typed_fields: &[],
        },
        repair: None,
    },
    take,
    appends_when_to_use: false,
    show: escape,
    cap: None,
};

const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
const MANUAL_ONLY: &str = "disable-model-invocation";

fn take(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let fields = document.fields()?;
    // A key with no value is an error, where a missing key is not.
    let text = |key, blank| fields.get(key).map(|_| string(fields, key)?.ok_or(blank)).transpose();
    let name = text("name", Cause::NoName)?.unwrap_or(&skill.folder_name);
    let description = text("description", Cause::NoDescription)?;
    check_name(name)?;
    if description.is_some_and(|text| length(text) > MAX_DESCRIPTION) {
        return Err(Cause::DescriptionTooLong { limit: MAX_DESCRIPTION });
    }
    check_other_fields(fields)?;

    // The line end before the closing fence is not part of the frontmatter.
    let is_last =
        fields.entries().and_then(<[_]>::last).is_some_and(|last| last.key == "description");
    let description =
        description.map(|text| text.strip_suffix('\n').filter(|_| is_last).unwrap_or(text));
    Ok(Taken {
        name: name.split_whitespace().collect::<Vec<_>>().join("-"),
        description: description.map_or_else(|| opening(document.body()), str::to_owned),
        stand_in: description.is_none().then_some(Cause::NoDescription),
        hidden: fields
            .get(MANUAL_ONLY)
            .filter(|flag| flag.to_json() == true)
            .map(|_| Cause::ManualOnly),
        ..Taken::default()
    })
}

fn check_name(name: &str) -> Result<(), Cause> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c));
    match name.len() {
        0 => Err(Cause::NoName),
        _ if !is_plain => Err(Cause::NameCharacters),
        1..=MAX_NAME => Ok(()),
        _ => Err(Cause::NameTooLong { limit: MAX_NAME }),
    }
}

fn check_other_fields(fields: &Node) -> Result<(), Cause> {
    string(fields, "argument-hint")?;
    if fields.get("allowed-tools").is_some_and(|tools| tools.items().is_none()) {
        string(fields, "allowed-tools")?;
    }
    let is_no_flag = |key: &&str| fields.get(key).is_some_and(|flag| !flag.to_json().is_boolean());
    match [MANUAL_ONLY, "user-invocable"].into_iter().find(is_no_flag) {
        Some(key) => Err(Cause::WrongType { key, wanted: "true or false" }),
        None => Ok(()),
    }
}

/// Up to three lines of the first paragraph that is no heading.
fn opening(body: &str) -> String {
    let is_text = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let lines = body.lines().map(str::trim).skip_while(|line| !is_text(line));
    let text = lines.take_while(is_text).take(3).collect::<Vec<_>>().join(" ");
    text.chars().take(MAX_DESCRIPTION).collect()
}
