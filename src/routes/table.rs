//! The route table: where it lies, and its routes in the order that the router tries them.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::js;
use super::score::Key;
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::skill::{Roster, Walk};
use crate::text::{
    Decoded, Entry, InputError, Lines, MIB, Node, Order, Position, ScalarKind, Value, parse_json,
    show_path,
};

const FILE_NAME: &str = "intent-routes.json";
const USUAL_PLACE: &str = "hooks/scripts/lib/intent-routes.json";
const MAX_BYTES: u64 = 64 * MIB;
const SHAPE: &str = r#"a table looks like {"routes": {"invoice/billing-report": "skill-name"}}"#;

#[derive(Clone, Debug)]
pub struct Route {
    pub key: Key,
    /// The skill or agent, as written.
    pub target: String,
    pub line: usize,
    /// Earlier lines with the same key, and the targets there that this one replaces.
    pub replaces: Vec<(usize, String)>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub file: PathBuf,
    pub source: Decoded,
    /// The `routes` object, with its spans.
    pub object: Node,
    pub routes: Vec<Route>,
}

impl Table {
    pub fn read(file: &Path) -> Result<Self, InputError> {
        Self::parse(file, read_text(file, MAX_BYTES)?)
    }

    pub fn parse(file: &Path, source: Decoded) -> Result<Self, InputError> {
        let text = &source.text;
        let fault = |offset, message: &str, help: &str| {
            InputError::new(file, message, help).at(Position::of(text, offset))
        };
        if text.trim().is_empty() {
            return Err(InputError::new(file, "is empty", SHAPE));
        }
        let strict = "fix it: the router reads strict JSON, with no comment or spare comma";
        let tree = parse_json(text).map_err(|error| fault(error.offset, &error.message, strict))?;
        if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
            let message = format!("invalid JSON: {error}");
            let message = message.split(" at line ").next().unwrap_or_default();
            let position = Position { line: error.line(), column: error.column().max(1) };
            return Err(InputError::new(file, message, strict).at(position));
        }
        let object = tree.get("routes").ok_or_else(|| fault(0, "has no `routes`", SHAPE))?;
        let entries = object
            .entries()
            .ok_or_else(|| fault(object.span.start, "`routes` is not an object", SHAPE))?;
        let routes = in_router_order(entries, &Lines::new(text)).map_err(|entry| {
            let message = format!("the route `{}` names no skill or agent", entry.key);
            fault(entry.value.span.start, &message, r#"write "name" or {"skill": "name"}"#)
        })?;
        Ok(Self { file: file.to_owned(), object: object.clone(), routes, source })
    }

    /// The table that was asked for, or else the one under `root`.
    pub fn locate(root: &Path, given: Option<&Path>) -> Result<PathBuf> {
        if let Some(file) = given {
            let in_root = root.join(file);
            return Ok(if !file.exists() && in_root.exists() { in_root } else { file.to_owned() });
        }
        if !root.is_dir() {
            let help = "give --root the folder that holds `skills` and the route table";
            return Err(InputError::new(root, "is not a folder", help).into());
        }
        if root.join(USUAL_PLACE).exists() {
            return Ok(root.join(USUAL_PLACE));
        }
        let mut found = Walk::of(root).data_files;
        found.retain(|file| file.ends_with(FILE_NAME));
        match &found[..] {
            [file] => Ok(file.clone()),
            [] => Err(Error::usage(
                format!("found no route table, {FILE_NAME}, under {}", show_path(root)),
                format!("its usual place is {USUAL_PLACE}; pass --root DIR or --table FILE"),
            )),
            several => {
                let shown: Vec<_> = several.iter().map(|file| show_path(file)).collect();
                let message = format!("found several route tables: {}", shown.join(", "));
                Err(Error::usage(message, "choose one with --table FILE"))
            }
        }
    }
}

/// The route table among the roster's files: the one in the usual place, else the highest.
pub fn find_table(roster: &Roster) -> Option<PathBuf> {
    let tables = roster.data_files.iter().filter(|file| file.ends_with(FILE_NAME));
    tables.min_by_key(|file| (!file.ends_with(USUAL_PLACE), file.components().count())).cloned()
}

/// As in a JavaScript object: a repeated key keeps its first place and its last value, and
/// array indices come first. Fails with the first entry that names no target.
fn in_router_order<'a>(entries: &'a [Entry], lines: &Lines) -> Result<Vec<Route>, &'a Entry> {
    let mut routes: Vec<Route> = Vec::with_capacity(entries.len());
    let mut places: HashMap<&str, usize> = HashMap::new();
    for entry in entries {
        let target = target_name(&entry.value).ok_or(entry)?.to_owned();
        let line = lines.line(entry.key_span.start);
        match places.entry(&entry.key) {
            Slot::Occupied(place) => {
                let route = &mut routes[*place.get()];
                route.replaces.push((route.line, std::mem::replace(&mut route.target, target)));
                route.line = line;
            }
            Slot::Vacant(place) => {
                place.insert(routes.len());
                routes.push(Route {
                    key: Key::new(&entry.key),
                    target,
                    line,
                    replaces: Vec::new(),
                });
            }
        }
    }
    routes.order_by_key(|route| js::array_index(&route.key.written).unwrap_or(u32::MAX));
    Ok(routes)
}

fn target_name(value: &Node) -> Option<&str> {
    match &value.get("skill").unwrap_or(value).value {
        Value::Scalar(name) if name.kind == ScalarKind::Text => Some(&name.text),
        _ => None,
    }
}
