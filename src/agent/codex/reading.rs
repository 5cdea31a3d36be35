//! Codex is strict: it mends a few unquoted values, and drops any other file that it cannot parse.

use crate::agent::Cause;
use crate::agent::dialect::{Dialect, Shape};
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Cap, Rules, Taken, is_dotted};
use crate::skill::Skill;
use crate::text::{Node, parse_yaml};

pub(in crate::agent) const READING: Rules = Rules {
    places: super::places::PLACES,
    follows_linked_files: false,
    skips_folder: is_dotted,
    max_file_bytes: None,
    parser: Parser {
        skips_bom: false,
        reads_utf16: false,
        replaces_bad_bytes: false,
        reads_lone_cr: false,
        close: Close::TrimmedLine,
        dialect: Dialect {
            repeated_keys: true,
            unknown_tags: true,
            control_characters: false,
            unindented_lines: true,
            typed_fields: &[
                ("name", Shape::Scalar),
                ("description", Shape::Scalar),
                ("metadata", Shape::Map),
            ],
        },
        repair: Some(repair),
    },
    take,
    appends_when_to_use: false,
    show: str::to_owned,
    cap: Some(Cap { limit: 1024, ellipsis: "...", in_utf16: false }),
};

const MAX_NAME: usize = 64;
const PRODUCTS: [&str; 3] = ["codex", "chatgpt", "atlas"];

fn take(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let fields = document.fields()?;
    let field = |key| fields.get(key).and_then(Node::text).map(words).filter(|t| !t.is_empty());
    let name = field("name").unwrap_or_else(|| words(&skill.folder_name));
    if name.chars().count() > MAX_NAME {
        return Err(Cause::NameTooLong { limit: MAX_NAME });
    }
    let description = field("description").ok_or(Cause::NoDescription)?;
    let hidden = skill.codex_policy().and_then(|policy| withheld_by(&policy));
    Ok(Taken { name, description, hidden, ..Taken::default() })
}

/// Codex ignores the whole file if it names a product that it does not know.
fn withheld_by(policy: &Node) -> Option<Cause> {
    let products = policy.get("products").filter(|products| !products.is_null());
    let products: Vec<_> =
        products.map_or(Some(&[][..]), Node::items)?.iter().map(Node::text).collect();
    let is = |given: &Option<&str>, product: &str| {
        given.is_some_and(|given| given == product || given == product.to_uppercase())
    };
    if !products.iter().all(|given| PRODUCTS.iter().any(|product| is(given, product))) {
        return None;
    }
    if !products.is_empty() && !products.iter().any(|given| is(given, "codex")) {
        return Some(Cause::OtherProducts);
    }
    let is_manual_only = policy.get("allow_implicit_invocation")?.to_json() == false;
    is_manual_only.then_some(Cause::NoImplicitInvocation)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Quotes values at any depth that hold `: ` or start like a broken list. Blocks are left alone.
fn repair(yaml: &str) -> String {
    let mut block_indent = None;
    let lines = yaml.lines().map(|line| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block_indent.is_some_and(|above| indent > above || line.trim().is_empty()) {
            return line.to_owned();
        }
        let pair = key_and_value(line);
        block_indent = pair.filter(|(_, value)| value.starts_with(['|', '>'])).map(|_| indent);
        match pair.filter(|(_, value)| needs_quotes(value)) {
            Some((key, value)) => format!("{key}: '{}'", value.replace('\'', "''")),
            None => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The value comes without its comment, which is why quoting does not bring that text back.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let comment = rest.match_indices('#').find(|(at, _)| rest[..*at].ends_with([' ', '\t']));
    let value = &rest[..comment.map_or(rest.len(), |(at, _)| at)];
    (!key.trim().is_empty() && rest.starts_with([' ', '\t'])).then_some((key, value.trim()))
}

fn needs_quotes(value: &str) -> bool {
    let holds_colon = value.contains(": ") || value.contains(":\t");
    let is_broken = || value.starts_with(['[', '{', '@', '`']) && parse_yaml(value).is_err();
    !value.starts_with(['|', '>', '"', '\'']) && (holds_colon || is_broken())
}
