//! Annotations as SARIF 2.1.0, for code scanning.

use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::annotation::{Annotation, Level, RuleHelp, repository_paths};
use crate::text::printable;

/// GitHub rejects a run with more.
const MAX_RESULTS: usize = 25_000;

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    properties: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'static str,
    results: Results<'a>,
}

/// Built one at a time while they are written: a large roster has a hundred thousand.
struct Results<'a> {
    annotations: Vec<&'a Annotation<'a>>,
    rules: Vec<RuleHelp<'a>>,
}

/// The log, to be written as JSON.
pub fn log<'a>(annotations: &'a [Annotation<'a>], is_dry_run: bool) -> impl Serialize {
    let mut rules: Vec<RuleHelp> = Vec::new();
    for annotation in annotations {
        if !rules.iter().any(|rule| rule.id == annotation.rule.id) {
            rules.push(annotation.rule);
        }
    }
    let descriptors = rules.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.help, "markdown": rule.help},
        })
    });
    let tool = json!({"driver": {
        "name": "skillcue",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": descriptors.collect::<Vec<_>>(),
    }});
    let mut placed: Vec<_> = annotations.iter().filter(|one| one.file.is_some()).collect();
    let left_out = placed.len().saturating_sub(MAX_RESULTS);
    if left_out > 0 {
        placed.sort_by_key(|one| [Level::Error, Level::Warning].map(|level| one.level != level));
        placed.truncate(MAX_RESULTS);
    }
    let invocations = [invocation(annotations, left_out)];
    let results = Results { annotations: placed, rules };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run { tool, invocations, column_kind: "unicodeCodePoints", results }],
        properties: is_dry_run.then(|| json!({"dryRun": true})),
    }
}

/// Code scanning refuses a result that has no place, so those are told as notifications.
fn invocation(annotations: &[Annotation], left_out: usize) -> Value {
    let unplaced = || annotations.iter().filter(|annotation| annotation.file.is_none());
    let notifications = unplaced().map(|annotation| {
        json!({"level": level(annotation.level), "message": {"text": text(&annotation.message)}})
    });
    let shortened = (left_out > 0).then(|| {
        let text = format!("the {left_out} least severe results are left out, as GitHub takes at most {MAX_RESULTS}; the JSON report has them all");
        json!({"level": "warning", "message": {"text": text}})
    });
    json!({
        "executionSuccessful": unplaced().all(|annotation| annotation.level != Level::Error),
        "toolExecutionNotifications": notifications.chain(shortened).collect::<Vec<_>>(),
    })
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let from_top = repository_paths();
        serializer.collect_seq(self.annotations.iter().filter_map(|annotation| {
            let mut place = json!({"artifactLocation": {"uri": uri(&from_top(annotation.file?))}});
            if let Some(line) = annotation.line {
                place["region"] =
                    json!({"startLine": line, "startColumn": annotation.column.unwrap_or(1)});
            }
            Some(json!({
                "ruleId": annotation.rule.id,
                "ruleIndex": self.rules.iter().position(|rule| rule.id == annotation.rule.id),
                "level": level(annotation.level),
                "message": {"text": text(&annotation.message)},
                "locations": [{"physicalLocation": place}],
            }))
        }))
    }
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    }
}

/// Even in a plain message, `{0}` is a placeholder and `[a](b)` is a link.
fn text(message: &str) -> String {
    let message = printable(message).replace('{', "{{").replace('}', "}}");
    match message.contains("](") {
        true => message.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]"),
        false => message,
    }
}

fn uri(file: &str) -> String {
    let is_absolute = Path::new(file).is_absolute();
    let mut uri = String::from(match (is_absolute, file.starts_with('/')) {
        (false, _) => "",
        (true, true) => "file://",
        (true, false) => "file:///",
    });
    for byte in file.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) || (byte == b':' && is_absolute)
        {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
