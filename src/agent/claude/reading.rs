//! Claude Code lists nearly any file. When it cannot parse one, the body's first line stands in.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::agent::dialect::Dialect;
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Cap, Rules, Taken};
use crate::agent::survey::{Found, ListingSettings, Naming};
use crate::agent::{Agent, Cause, Reading};
use crate::skill::Skill;
use crate::text::{Node, parse_yaml};

pub(in crate::agent) const READING: Rules = Rules {
    places: super::places::PLACES,
    follows_linked_files: true,
    skips_folder: |folder| folder.eq_ignore_ascii_case("synced") || folder.contains(['<', '>']),
    max_file_bytes: Some(1_000_000),
    parser: Parser {
        skips_bom: true,
        reads_utf16: false,
        replaces_bad_bytes: true,
        reads_lone_cr: false,
        close: Close::Anywhere,
        dialect: Dialect {
            repeated_keys: true,
            unknown_tags: true,
            control_characters: true,
            unindented_lines: false,
            typed_fields: &[],
        },
        repair: Some(repair),
    },
    take,
    appends_when_to_use: true,
    show,
    cap: Some(CAP),
};

pub(super) const EARLIER_READING: Rules =
    Rules { parser: Parser { repair: Some(repair_lines), ..READING.parser }, ..READING };

const CAP: Cap = Cap { limit: 1536, ellipsis: "…", in_utf16: true };
const FIRST_LINE: Cap = Cap { limit: 100, ellipsis: "...", in_utf16: true };
const MAX_ALIAS: usize = 256;

/// Commands and plugins' skills are read a little differently from other skills, and named so too.
pub(super) fn read_found(
    _: Agent,
    skill: &Skill,
    found: &Found,
    settings: &ListingSettings,
) -> Reading {
    let cap = Some(Cap { limit: settings.max_description.unwrap_or(CAP.limit), ..CAP });
    let skips_folder = |_: &str| false;
    let rules = match (&found.prefix, &found.naming) {
        (Some(_), _) => Rules { take: take_in_plugin, skips_folder, cap, ..READING },
        (None, Naming::Command { .. }) => {
            Rules { take: take_command, skips_folder, cap, ..READING }
        }
        (None, _) => return Rules { cap, ..READING }.read(skill),
    };
    let prefix = found.prefix.as_ref().map(|plugin| format!("{plugin}:")).unwrap_or_default();
    let declared =
        skill.frontmatter.text("name").map(|name| name.strip_prefix(&prefix).unwrap_or(name));
    let tidy = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let own = match &found.naming {
        Naming::Usual => tidy(&skill.folder_name),
        Naming::Declared => tidy(declared.unwrap_or(&skill.folder_name)),
        Naming::Command { name, .. } => name.clone(),
    };
    let alias = declared.filter(|name| found.prefix.is_some() && is_alias(name, &own));
    let alias = alias.map(|name| format!("{prefix}{name}"));
    Reading { name: prefix + &own, alias, ..rules.read(skill) }
}

/// `paths` holds no command back.
fn take_command(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let taken = take(skill, document)?;
    Ok(Taken { hidden: taken.hidden.filter(|cause| *cause != Cause::Paths), ..taken })
}

/// In a plugin, the body's first line is not enough to be listed.
fn take_in_plugin(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let taken = take_command(skill, document)?;
    let has_when = document.fields().is_ok_and(|fields| fields.get("when_to_use").is_some());
    match taken.stand_in {
        Some(cause) if !has_when && taken.hidden.is_none() => Err(cause),
        _ => Ok(taken),
    }
}

fn take(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let fields = document.fields();
    let field = |key| fields.as_ref().ok()?.get(key).filter(|node| !node.is_null());
    let given = field("description").and_then(Node::text).map(str::trim).filter(|t| !t.is_empty());
    let stand_in = given.is_none().then(|| match (&fields, field("description")) {
        (Err(cause), _) => cause.clone(),
        (_, Some(node)) if node.text().is_none() => {
            Cause::WrongType { key: "description", wanted: "text" }
        }
        _ => Cause::NoDescription,
    });
    let mut description = given.map_or_else(|| first_line(document.body()), str::to_owned);
    if let Some(when) = field("when_to_use").map(joined).filter(|when| !when.is_empty()) {
        description = format!("{description} - {when}");
    }
    let hidden = if field("disable-model-invocation").and_then(Node::flag) == Some(true) {
        Some(Cause::ManualOnly)
    } else {
        field("paths").is_some_and(narrows).then_some(Cause::Paths)
    };
    let alias = field("name").map(joined).filter(|name| is_alias(name, &skill.folder_name));
    Ok(Taken { name: skill.folder_name.clone(), alias, description, stand_in, hidden })
}

/// A list as JavaScript turns it into text.
fn joined(node: &Node) -> String {
    node.texts().collect::<Vec<_>>().join(",")
}

fn is_alias(name: &str, folder: &str) -> bool {
    let is_word = name.chars().all(|c| c.is_alphanumeric() || "_:.-".contains(c));
    let is_evident = name == folder || folder.ends_with(&format!(":{name}"));
    is_word && !is_evident && (1..=MAX_ALIAS).contains(&name.len())
}

/// Whether `paths` holds any pattern but one that matches everything.
fn narrows(paths: &Node) -> bool {
    let patterns = paths.texts().flat_map(|text| text.split(',')).map(str::trim);
    patterns
        .map(|pattern| pattern.strip_suffix("/**").unwrap_or(pattern))
        .any(|pattern| !matches!(pattern, "" | "**"))
}

fn first_line(body: &str) -> String {
    let line = body.split('\n').map(str::trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    let title = line.trim_start_matches('#');
    let line = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    FIRST_LINE.cut(line).unwrap_or_else(|| line.to_owned())
}

fn repair(yaml: &str) -> String {
    repair_lines(&yaml.replace("\r\n", "\n"))
}

/// Quotes each top-level value that holds YAML's punctuation, and indents with spaces for tabs.
/// That also quotes the `>` or `|` of a sound block, and skips every line that ends in CRLF.
fn repair_lines(yaml: &str) -> String {
    let lines = yaml.split('\n').map(|line| {
        let rest = line.trim_start_matches('\t');
        quoted(line).unwrap_or_else(|| "  ".repeat(line.len() - rest.len()) + rest)
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn quoted(line: &str) -> Option<String> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.strip_prefix(char::is_whitespace)?.trim_start();
    let is_key =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_within = |open, close| value.starts_with(open) && value.ends_with(close);
    let is_list = || is_within('[', ']') && parse_yaml(value).is_ok_and(|n| n.items().is_some());
    let is_risky = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    let is_left = value.contains('\r') || is_within('"', '"') || is_within('\'', '\'');
    (is_key && is_risky && !is_left && !is_list())
        .then(|| format!("{key}: \"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Terminal escapes go, each run of invisible characters becomes a space, and `<` and `>` are escaped.
fn show(description: &str) -> String {
    static INVISIBLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let escape = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[0-~])";
        let needed = r"\p{Emoji}[\u{fe0e}\u{fe0f}]|[[\p{L}\p{M}]--\p{Latin}--\p{Default_Ignorable_Code_Point}][\u{200c}\u{200d}]";
        let run = r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u{2800}--\x1b]+|\x1b";
        Regex::new(&format!("({escape})|({needed})|{run}")).ok()
    });
    let replace = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(_), _) => String::new(),
        (_, Some(needed)) => needed.as_str().to_owned(),
        _ => " ".to_owned(),
    };
    let is_plain = description.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_control());
    let visible = match if is_plain { None } else { INVISIBLE.as_ref() } {
        Some(invisible) => invisible.replace_all(description, replace),
        None => description.into(),
    };
    visible.replace('<', "&lt;").replace('>', "&gt;")
}
