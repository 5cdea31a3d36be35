//! The parts that a manifest spells out itself. For one bad part, Claude Code refuses the plugin.

use super::hooks;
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
        let fault = lacks(value, &["command"]).or_else(languages);
        add(
            &format!("lspServers.{key}"),
            fault.or_else(|| not_texts(manifest, value, "args", Kind::List)),
        );
    }
    for events in objects("hooks") {
        add("hooks", hooks::of_events(manifest, events));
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

/// An entry is held to more than a plugin.json. A field of the wrong kind is reported elsewhere.
pub fn of_entry(manifest: &Manifest, entry: &Node) -> Option<ManifestFault> {
    let field = |key, kind: Kind| entry.get(key).filter(|node| kind.fits(node));
    let author = field("author", Kind::Object).and_then(|author| {
        let fault = manifest.lacks(author, "name", Kind::Text)?;
        Some(ManifestFault { message: format!("in `author`, {}", fault.message), ..fault })
    });
    let homepage = field("homepage", Kind::Text)
        .filter(|node| node.text().is_some_and(|url| !url.contains(':')))
        .map(|node| {
            manifest.fault(node, "`homepage` is not a URL".into(), "start it with `https://`")
        });
    let keywords = field("keywords", Kind::List)
        .and_then(|_| not_texts(manifest, entry, "keywords", Kind::List));
    author.or(homepage).or(keywords)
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
            return fault(
                given,
                &format!("`{}` is not a key that an option can have", shorten(key, 64)),
                &help,
            );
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
        let message = format!("`{}` is not a type that an option can have", shorten(given, 64));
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
            let command = command.or_else(|| not_texts(manifest, server, "args", Kind::List));
            command.or_else(|| not_texts(manifest, server, "env", Kind::Object))
        }
        Some("http" | "sse" | "streamable-http" | "ws") => manifest
            .lacks(server, "url", Kind::Text)
            .or_else(|| not_texts(manifest, server, "headers", Kind::Object)),
        // These are other programs' words. Any other may be one that Claude Code has gained.
        Some(foreign @ ("local" | "remote" | "streamableHttp")) => {
            let message = format!("`{foreign}` is not a type of server");
            Some(manifest.fault(kind?, message, "write `stdio` or `http`"))
        }
        Some(_) => None,
    }
}

/// The fault, if `key` is there and is not a list or an object, as `kind` says, of strings.
fn not_texts(manifest: &Manifest, fields: &Node, key: &str, kind: Kind) -> Option<ManifestFault> {
    manifest.mistyped(fields, key, kind).or_else(|| {
        let node = fields.get(key)?;
        let values = node.entries().unwrap_or_default().iter().map(|entry| &entry.value);
        let mut all = values.chain(node.items().unwrap_or_default());
        let other = all.find(|value| !Kind::Text.fits(value))?;
        Some(manifest.fault(
            other,
            format!("a value in `{key}` is not a string"),
            "put it in quotes",
        ))
    })
}

fn bad_dependency(manifest: &Manifest, dependency: &Node) -> Option<ManifestFault> {
    let is_plugin = match dependency.text().filter(|_| Kind::Text.fits(dependency)) {
        Some(name) => names_plugin(name),
        None => Kind::Object.fits(dependency),
    };
    let help = "list only other plugins here, and no programs or packages";
    (!is_plugin)
        .then(|| manifest.fault(dependency, "an item is not the name of a plugin".into(), help))
}

/// Whether a dependency is written as a plugin's name, and not as `python>=3` is.
pub fn names_plugin(dependency: &str) -> bool {
    dependency.split('@').next().is_some_and(|name| !name.contains([' ', '<', '=', '>']))
}
