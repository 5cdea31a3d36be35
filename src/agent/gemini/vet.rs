//! What Gemini CLI gets of a project's settings: those that only hide or restrict.

use serde_json::Value;

use crate::agent::known::{only, rewritten};
use crate::agent::{RunOptions, TrialFile, Vetted};

const KNOWN_IN_SECTIONS: [(&str, &str); 3] = [
    ("context", "fileFiltering includeDirectoryTree"),
    ("skills", "disabled enabled"),
    ("tools", "exclude"),
];

pub fn vet(file: &TrialFile, _: &RunOptions) -> Vetted {
    if file.path != ".gemini/settings.json" {
        return Vetted::Unknown;
    }
    match rewritten(file.bytes, &settings) {
        // It does not start with an empty file.
        Vetted::Changed(bytes) if bytes.is_empty() => Vetted::Dropped,
        vetted => vetted,
    }
}

fn settings(given: &Value) -> Value {
    let mut kept = only(given, "$schema ui");
    for (section, keys) in KNOWN_IN_SECTIONS {
        kept.extend(given.get(section).map(|fields| (section.into(), only(fields, keys).into())));
    }
    kept.into()
}
