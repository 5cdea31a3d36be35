//! The parts that a manifest spells out itself. For one bad part, Claude Code refuses the plugin.

use super::manifest::{Kind, Manifest};
use crate::agent::survey::ManifestFault;
use crate::text::{Entry, Node, did_you_mean, shorten};

const OPTION_TYPES: [&str; 5] = ["string", "number", "boolean", "directory", "file"];
/// Every key that an option may have, with its kind if it has just one.
const OPTION_KEYS: [(&str, Option<Kind>); 10] = [
    ("type", Some(Kind::Text)),
    ("title", Some(Kind::Text)),
    ("description", Some(Kind::Text)),
    ("required", Some(Kind::Flag)),
    ("sensitive", Some(Kind::Flag)),
    ("multiple", Some(Kind::Flag)),
    ("min", Some(Kind::Number)),
    ("max", Some(Kind::Number)),
    ("options", Some(Kind::List)),
    ("default", None),
];

/// The first fault of each part.
pub fn faults(manifest: &Manifest, fields: &Node) -> Vec<ManifestFault> {
    let each = |key| fields.get(key).into_iter().flat_map(Node::each);
    let objects = |key| each(key).filter(|node| Kind::Object.fits(node));
    let named = |key| objects(key).flat_map(|node| node.entries().unwrap_or_default());
    let lacks =
        |node, keys: &[&str]| keys.iter().find_map(|key| manifest.lacks(node, key, Kind::Text));

    let mut faults = Vec::new();
    let mut add = |part: &str, found: Option<ManifestFault>| {
        faults.extend(found.map(|fault| ManifestFault {
            message: format!("in `{}`, {}", shorten(part, 80), fault.message),
            ..fault
        }));
    };
    for one in named("userConfig") {
        add(&format!("userConfig.{}", one.key), option(manifest, one));
    }
    for Entry { key, value, .. } in named("mcpServers") {
        add(&format!("mcpServers.{key}"), mcp_server(manifest, value));
    }
    for Entry { key, value, .. } in named("lspServers") {
        let languages = || manifest.lacks(value, "extensionToLanguage", Kind::Object);
        add(&format!("lspServers.{key}"), lacks(value, &["command"]).or_else(languages));
    }
    for monitor in objects("monitors") {
        add("monitors", lacks(monitor, &["name", "command", "description"]));
    }
    for channel in objects("channels") {
        add("channels", lacks(channel, &["server"]));
    }
    for dependency in fields.get("dependencies").and_then(Node::items).unwrap_or_default() {
        add("dependencies", bad_dependency(manifest, dependency));
    }
    faults
}

fn option(manifest: &Manifest, Entry { key, value, .. }: &Entry) -> Option<ManifestFault> {
    let fault = |node, message: &str, help: &str| Some(manifest.fault(node, message.into(), help));
    let is_name = key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        return fault(
            value,
            "the name is not valid",
            "use letters, digits and `_`, as for a variable",
        );
    }
    for Entry { key, value: given, .. } in value.entries().unwrap_or_default() {
        let Some((_, kind)) = OPTION_KEYS.iter().find(|(known, _)| known == key) else {
            let help = did_you_mean(key, OPTION_KEYS.iter().map(|(known, _)| *known));
            return fault(given, &format!("`{}` is no key of an option", shorten(key, 64)), &help);
        };
        if let Some(mistyped) = kind.and_then(|kind| manifest.mistyped(value, key, kind)) {
            return Some(mistyped);
        }
    }
    let required = ["type", "title", "description"];
    if let Some(missing) = required.iter().find_map(|key| manifest.lacks(value, key, Kind::Text)) {
        return Some(missing);
    }
    let (kind, default) = (value.get("type")?, value.get("default"));
    let given = kind.text()?;
    if !OPTION_TYPES.contains(&given) {
        let message = format!("`{}` is no type of an option", shorten(given, 64));
        return fault(kind, &message, &did_you_mean(given, OPTION_TYPES));
    }
    if let Some(object) = default.filter(|node| Kind::Object.fits(node)) {
        return fault(
            object,
            "`default` is an object",
            "make it a plain value, or a list of strings",
        );
    }
    let is_required = value.get("required").and_then(Node::flag) == Some(true);
    let choices = value.get("options").filter(|_| default.is_none() && !is_required)?;
    fault(choices, "`options` has no default", "add `default`, or `\"required\": true`")
}

fn mcp_server(manifest: &Manifest, server: &Node) -> Option<ManifestFault> {
    let kind = server.get("type");
    match kind.and_then(Node::text) {
        None if server.get("url").is_some() && server.get("command").is_none() => {
            Some(manifest.fault(
                server,
                "`url` has no `type` beside it".into(),
                "add `\"type\": \"http\"`",
            ))
        }
        None | Some("stdio") => {
            let command = manifest.lacks(server, "command", Kind::Text);
            command.or_else(|| manifest.mistyped(server, "args", Kind::List)).or_else(|| {
                let variables = server.get("env")?;
                let mut names = variables.entries()?.iter().map(|entry| &entry.key);
                names.find_map(|name| manifest.mistyped(variables, name, Kind::Text))
            })
        }
        Some("http" | "sse" | "streamable-http" | "ws") => {
            manifest.lacks(server, "url", Kind::Text)
        }
        // These are other programs' words. Any other may be one that Claude Code has gained.
        Some(foreign @ ("local" | "remote" | "streamableHttp")) => {
            let message = format!("`{foreign}` is no type of server");
            Some(manifest.fault(kind?, message, "write `stdio` or `http`"))
        }
        Some(_) => None,
    }
}

fn bad_dependency(manifest: &Manifest, dependency: &Node) -> Option<ManifestFault> {
    let is_plugin = match dependency.text().filter(|_| Kind::Text.fits(dependency)) {
        Some(name) => names_plugin(name),
        None => Kind::Object.fits(dependency),
    };
    let help = "list only other plugins here, and no programs or packages";
    (!is_plugin).then(|| manifest.fault(dependency, "an item is no plugin's name".into(), help))
}

/// Whether a dependency is written as a plugin's name, and not as `python>=3` is.
pub fn names_plugin(dependency: &str) -> bool {
    dependency.split('@').next().is_some_and(|name| !name.contains([' ', '<', '=', '>']))
}
