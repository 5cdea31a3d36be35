//! Gemini CLI falls back from YAML to scanning for the two lines that it needs.

use crate::agent::Cause;
use crate::agent::dialect::JS_YAML;
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Rules, Taken, is_dotted, string};
use crate::agent::survey::{Places, Reach};
use crate::skill::Skill;

pub(in crate::agent) const READING: Rules = Rules {
    places: Places::plain(&[".agents", ".gemini"], Reach::ONE_LEVEL),
    follows_linked_files: true,
    skips_folder: is_dotted,
    max_file_bytes: None,
    parser: Parser {
        skips_bom: true,
        reads_utf16: true,
        replaces_bad_bytes: true,
        reads_lone_cr: false,
        close: Close::Line,
        dialect: JS_YAML,
        repair: None,
    },
    take,
    appends_when_to_use: false,
    show: |description| description.trim().to_owned(),
    cap: None,
};

fn take(_: &Skill, document: &Document) -> Result<Taken, Cause> {
    let parsed = |key| string(document.fields().ok()?, key).ok().flatten().map(str::to_owned);
    let (name, description) = match (parsed("name"), parsed("description"), document.yaml()) {
        (Some(name), Some(description), _) => (name, description),
        (_, _, Some(yaml)) => scan(yaml)?,
        (_, _, None) => return Err(document.fields().err().unwrap_or(Cause::NoFrontmatter)),
    };
    let name = name.replace(|c| r#":\/<>*?"|"#.contains(c), "-");
    Ok(Taken { name, description, ..Taken::default() })
}

/// The last `name:` and `description:`, at any depth and in any case.
fn scan(yaml: &str) -> Result<(String, String), Cause> {
    let (mut name, mut description) = (None, None);
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = value_of(line, "name") {
            name = Some(unquoted(value).to_owned());
        } else if let Some(value) = value_of(line, "description") {
            let is_block = matches!(value, ">" | ">-" | ">+" | "|" | "|-" | "|+");
            let mut parts = if is_block || value.is_empty() { Vec::new() } else { vec![value] };
            while let Some(next) = lines.next_if(|next| goes_on(next, indent(line))) {
                parts.push(next.trim());
            }
            description = Some(unquoted(&parts.join(" ")).to_owned());
        }
    }
    Ok((name.ok_or(Cause::NoName)?, description.ok_or(Cause::NoDescription)?))
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = line.split_once(':')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim())
}

/// A blank line, a comment or the next key ends a description.
fn goes_on(line: &str, description_indent: usize) -> bool {
    let is_word = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let key = line.split_once(':').map(|(key, _)| key.trim());
    let is_next_key = key.is_some_and(|key| !key.is_empty() && is_word(key))
        && indent(line) <= description_indent;
    let is_wanted_key = value_of(line, "name").or(value_of(line, "description")).is_some();
    let text = line.trim_start();
    !(text.is_empty() || text.starts_with('#') || is_next_key || is_wanted_key)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn unquoted(value: &str) -> &str {
    let within = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(value)
}
