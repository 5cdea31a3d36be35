//! Reading a listing back out of the request that an agent sent.

use serde_json::Value;

use super::Agent;
use super::wording::unescape;

/// A listing, as it was sent.
#[derive(Clone, Debug, Default)]
pub struct SentListing {
    pub entries: Vec<Sent>,
    /// What the agent took from the budget for its paths, which the rules take to be short.
    pub overhead: usize,
}

/// One entry of a listing, as it was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    pub label: String,
    /// The folder in the project that it came from, if that can be told.
    pub folder: Option<String>,
    pub description: String,
    /// By the agent's own measure.
    pub size: usize,
}

impl Agent {
    /// The listing in a request's body, wherever the API puts it.
    pub(crate) fn listing_in(self, body: &Value) -> Option<SentListing> {
        match body {
            Value::String(text) => (self.layout().parse)(text),
            Value::Array(items) => items.iter().find_map(|item| self.listing_in(item)),
            Value::Object(fields) => fields.values().find_map(|field| self.listing_in(field)),
            _ => None,
        }
    }
}

/// Whether `path` is in a skills folder of a sandbox's project. Built-in skills lie elsewhere.
pub fn is_in_project(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let in_project = path.rsplit_once("/project/").map(|(_, rest)| rest);
    path.contains("/.agents/skills") || in_project.is_some_and(|rest| rest.contains("skills"))
}

/// The `<available_skills>` that Gemini CLI, opencode and pi all send.
pub fn parse_xml(text: &str) -> Option<SentListing> {
    let (_, block) = text.split_once("<available_skills>\n")?;
    // Two of the three escape nothing, so a tag counts only with the layout around it.
    let entries = block.split("  <skill>\n    <name>").skip(1).filter_map(|entry| {
        let (label, rest) = entry.split_once("</name>\n    <description>")?;
        let (description, rest) = rest.split_once("</description>\n    <location>")?;
        let location = unescape(rest.split_once("</location>")?.0).replace('\\', "/");
        let folder = location.rsplit('/').nth(1).filter(|_| is_in_project(&location));
        let (label, description) = (unescape(label), description.trim().to_owned());
        let size = label.chars().count() + description.chars().count();
        Some(Sent { label, folder: folder.map(str::to_owned), description, size })
    });
    Some(SentListing { entries: entries.collect(), overhead: 0 })
}
