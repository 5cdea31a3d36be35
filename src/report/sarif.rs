//! Problems as SARIF 2.1.0, within the limits of GitHub's code scanning.

use std::collections::HashMap;
use std::path::Path;

use miniz_oxide::deflate::compress_to_vec;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Parts;
use super::annotation::{Annotation, Level, repository_paths};
use super::problem::{self, Problem};
use crate::text::{Order, count, printable, shorten};

/// GitHub rejects a run with more results, or with more rules. Only a result brings in a rule, and
/// each has one location.
const MAX_RESULTS: usize = 25_000;
/// GitHub rejects a file of over 10 MB after gzip. The rest is for the rules and the notifications.
const MAX_RESULT_BYTES: usize = 9_000_000;
/// More than gzip leaves of the JSON around one result's message and path.
const FRAME_BYTES: usize = 40;
/// How many results are compressed at a time, to learn their size.
const BATCH: usize = 50;
const MAX_NOTIFICATIONS: usize = 100;
/// In characters. The first is GitHub's limit.
const MAX_DESCRIPTION: usize = 1024;
const MAX_MESSAGE: usize = 4000;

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

/// Their JSON is built one at a time, while it is written.
struct Results<'a> {
    entries: Vec<Entry<'a>>,
    /// The place of each id in the list of rules.
    rules: HashMap<&'a str, usize>,
}

struct Entry<'a> {
    annotation: Annotation<'a>,
    /// Whether the baseline has it too.
    is_old: bool,
}

/// Code scanning closes the alert of any finding that an upload lacks, so these must be in the log.
pub fn old_findings<'a>(parts: &Parts<'a>) -> Vec<Problem<'a>> {
    let baseline = parts.check.and_then(|report| report.baseline.as_ref());
    let old = baseline.into_iter().flat_map(|baseline| &baseline.old_findings);
    old.filter_map(problem::check::finding).collect()
}

/// The log, to be written as JSON. At each level, the `old` problems come last.
pub fn log<'a>(
    problems: &'a [Problem<'a>],
    old: &'a [Problem<'a>],
    is_dry_run: bool,
) -> impl Serialize {
    let mut all = Vec::new();
    for (list, is_old) in [(problems, false), (old, true)] {
        all.extend(list.iter().map(|problem| Entry { annotation: problem.annotation(), is_old }));
    }
    all.order_by_key(|entry| entry.annotation.level);
    let (mut entries, unplaced): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|entry| entry.annotation.file.is_some());
    let left_out = entries.split_off(how_many_fit(&entries, MAX_RESULT_BYTES));

    let (mut rules, mut descriptors) = (HashMap::new(), Vec::new());
    for rule in entries.iter().map(|entry| entry.annotation.rule) {
        rules.entry(rule.id).or_insert_with(|| {
            let explanation = rule.help.split("\n\n").next().filter(|first| !first.is_empty());
            let [short, full] = [rule.summary, explanation.unwrap_or(rule.summary)]
                .map(|text| shorten(text, MAX_DESCRIPTION));
            descriptors.push(json!({
                "id": rule.id,
                "shortDescription": {"text": short},
                "fullDescription": {"text": full},
                "help": {"text": rule.help, "markdown": rule.help},
            }));
            descriptors.len() - 1
        });
    }
    let version = env!("CARGO_PKG_VERSION");
    let tool = json!({"driver": {"name": "skillcue", "version": version, "rules": descriptors}});
    let invocations = [invocation(&unplaced, &left_out)];
    let results = Results { entries, rules };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run { tool, invocations, column_kind: "unicodeCodePoints", results }],
        properties: is_dry_run.then(|| json!({"dryRun": true})),
    }
}

fn how_many_fit(entries: &[Entry], bytes: usize) -> usize {
    let entries = &entries[..entries.len().min(MAX_RESULTS)];
    let own_text = |Entry { annotation, .. }: &Entry| {
        text(&annotation.message) + &uri(annotation.file.unwrap_or_default())
    };
    let mut room = bytes.saturating_sub(entries.len() * FRAME_BYTES);
    // Nearly every log would fit even if nothing in it could be compressed.
    if entries.iter().map(|entry| own_text(entry).len()).sum::<usize>() <= room {
        return entries.len();
    }
    let mut fitting = 0;
    for batch in entries.chunks(BATCH) {
        let texts: String = batch.iter().map(own_text).collect();
        let Some(left) = room.checked_sub(compress_to_vec(texts.as_bytes(), 1).len()) else {
            break;
        };
        (room, fitting) = (left, fitting + batch.len());
    }
    fitting
}

/// Code scanning refuses a result that has no place, so those are told as notifications.
fn invocation(unplaced: &[Entry], left_out: &[Entry]) -> Value {
    let (told, untold) = unplaced.split_at(unplaced.len().min(MAX_NOTIFICATIONS));
    let notifications = told.iter().map(|Entry { annotation, .. }| {
        json!({"level": level(annotation.level), "message": {"text": text(&annotation.message)}})
    });
    let missing = [Level::Error, Level::Warning, Level::Note].into_iter().filter_map(|wanted| {
        let all = left_out.iter().chain(untold);
        let number = all.filter(|entry| entry.annotation.level == wanted).count();
        (number > 0).then(|| count(number, level(wanted)))
    });
    let missing = missing.collect::<Vec<_>>().join(", ");
    let shortened = (!missing.is_empty()).then(|| {
        let text = format!(
            "The least severe results are left out ({missing}), because GitHub takes at most 25,000 results and 10 MB. The JSON report has them all."
        );
        json!({"level": "warning", "message": {"text": text}})
    });
    json!({
        "executionSuccessful": unplaced.iter().all(|entry| entry.annotation.level != Level::Error),
        "toolExecutionNotifications": notifications.chain(shortened).collect::<Vec<_>>(),
    })
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let from_top = repository_paths();
        serializer.collect_seq(self.entries.iter().filter_map(|Entry { annotation, is_old }| {
            let mut place = json!({"artifactLocation": {"uri": uri(&from_top(annotation.file?))}});
            if let Some(line) = annotation.line {
                place["region"] =
                    json!({"startLine": line, "startColumn": annotation.column.unwrap_or(1)});
            }
            let mut result = json!({
                "ruleId": annotation.rule.id,
                "ruleIndex": self.rules.get(annotation.rule.id),
                "level": level(annotation.level),
                "message": {"text": text(&annotation.message)},
                "locations": [{"physicalLocation": place}],
            });
            if *is_old {
                result["baselineState"] = "unchanged".into();
            }
            Some(result)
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
    let mut message = printable(message).into_owned();
    if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE) {
        message.replace_range(end.., "…");
    }
    let message = message.replace('{', "{{").replace('}', "}}");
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::problem::kinds;

    fn entries(mut message: impl FnMut() -> String) -> Vec<Entry<'static>> {
        let entry = |_| {
            let (rule, level, message) = (kinds::FAILED, Level::Error, message().into());
            let annotation =
                Annotation { rule, level, message, file: Some("a"), line: Some(1), column: None };
            Entry { annotation, is_old: false }
        };
        (0..1000).map(entry).collect()
    }

    #[test]
    fn the_size_that_counts_is_the_compressed_one() {
        const LIMIT: usize = 100_000;
        assert_eq!(how_many_fit(&entries(|| "again ".repeat(50)), LIMIT), 1000);

        let mut random = fastrand::Rng::with_seed(1);
        let mut entries = entries(|| (0..300).map(|_| random.alphanumeric()).collect());
        entries.truncate(how_many_fit(&entries, LIMIT));
        let json = serde_json::to_vec_pretty(&Results { entries, rules: HashMap::new() }).unwrap();
        let size = compress_to_vec(&json, 6).len();
        assert!((LIMIT / 3..LIMIT).contains(&size), "{size}");
    }
}
