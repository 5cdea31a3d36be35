//! opencode mends unquoted colons, and wants both a name and a description that are strings.

use crate::agent::Cause;
use crate::agent::dialect::JS_YAML;
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Rules, Taken, string};
use crate::agent::survey::{Places, Reach, Replica, Survey};
use crate::skill::{Roster, Skill};
use crate::text::{Node, Style, Value};

pub(in crate::agent) const READING: Rules = Rules {
    places: Places {
        replicate,
        ..Places::plain(
            &[".opencode", ".agents", ".claude"],
            Reach { depth: Reach::ANY_DEPTH, enters_skills: true, ..Reach::ONE_LEVEL },
        )
    },
    follows_linked_files: true,
    skips_folder: |_| false,
    max_file_bytes: None,
    parser: Parser {
        skips_bom: true,
        reads_utf16: false,
        replaces_bad_bytes: true,
        reads_lone_cr: false,
        close: Close::LineStartOrEnd,
        dialect: JS_YAML,
        repair: Some(repair),
    },
    take,
    appends_when_to_use: false,
    show: |description| description.trim().to_owned(),
    cap: None,
};

/// opencode is started with a project's configuration off, which also hides these two folders.
/// They are linked into the one that it still searches.
fn replicate(replica: &mut Replica, _: &Roster, survey: &Survey) {
    let searched = replica.in_project(".agents/skills");
    for name in ["opencode", "claude"] {
        let folder = format!(".{name}/skills");
        let mut files = survey.entries.iter().map(|entry| &entry.file);
        let is_used = files.any(|file| file.ancestors().any(|dir| dir.ends_with(&folder)));
        let hidden = replica.in_project(&folder);
        if is_used && hidden != searched {
            replica.link(searched.join(format!("from-{name}")), &hidden);
        }
    }
}

fn take(_: &Skill, document: &Document) -> Result<Taken, Cause> {
    let fields = document.fields()?;
    let field = |key, missing| match fields.get(key) {
        Some(node) if is_date(node) => Err(Cause::WrongType { key, wanted: "text" }),
        _ => string(fields, key)?.map(str::to_owned).ok_or(missing),
    };
    let name = field("name", Cause::NoName)?;
    Ok(Taken { name, description: field("description", Cause::NoDescription)?, ..Taken::default() })
}

/// Its YAML library turns an unquoted `2026-01-02` into a date.
fn is_date(node: &Node) -> bool {
    let Value::Scalar(scalar) = &node.value else { return false };
    let shape = scalar.text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    scalar.style == Style::Plain && shape.eq(*b"0000-00-00")
}

/// Turns each top-level value that holds a colon into a block. A key with a hyphen is passed over.
/// Leading tabs go too, as its YAML library counts them as no indentation at all.
fn repair(yaml: &str) -> String {
    let lines = yaml.lines().map(|line| match (two_pairs(line), needs_block(line)) {
        (Some((first, second)), _) => format!("{first}\n{second}\n"),
        (_, Some((key, value))) => format!("{key}: |-\n  {value}\n"),
        _ => format!("{}\n", line.trim_start_matches('\t')),
    });
    lines.collect()
}

/// The library reads `a: "b" c: d` and `a: [b] c: d` as two pairs, where YAML sees an error.
fn two_pairs(line: &str) -> Option<(&str, &str)> {
    let value = line.split_once(": ")?.1.trim_start();
    let (_, closer) = [('"', '"'), ('\'', '\''), ('[', ']')]
        .into_iter()
        .find(|(opener, _)| value.starts_with(*opener))?;
    let (_, rest) = value[1..].split_once(closer)?;
    let first = &line[..line.len() - rest.len()];
    (rest.starts_with(' ') && rest.matches(": ").count() == 1).then_some((first, rest.trim_start()))
}

fn needs_block(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let (key, value) = (key.trim_end(), value.trim());
    let is_key = key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_key && value.contains(':') && !value.starts_with(['"', '\''])).then_some((key, value))
}
