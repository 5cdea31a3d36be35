//! The words that users read. The code may say `roster` and `rival`; a message may not.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::help::commands;
use crate::support::Project;

/// Each pattern, and what to say in its place.
const BANNED: [(&str, &str); 14] = [
    ("rosters?", "the installed skills"),
    ("rivals?|siblings?", "another skill, or competing skills"),
    ("arms?", "with the skill, or without it"),
    ("positives|negatives|(positive|negative) prompts?", "prompts that should fire, or should not"),
    ("on (a|each) side", "that should fire, and that should not"),
    ("mend(s|ed|ing)?|cures?", "fix"),
    ("faults?", "problem"),
    ("contract tests?", "Python tests"),
    ("hard failures?", "failures"),
    ("unsure|sure of", "inconclusive"),
    ("(seen|sees? [a-z ]+|lists? it) whole", "in full"),
    ("pass(ed|es|ing) (it )?over", "skipped"),
    ("lies|afresh|amiss|astray", "is, again, or wrong"),
    ("lower bounds?", "at least"),
];

/// What is sent to a model is part of a stored answer's key, so rewording it would cost money.
const FOR_MODELS: [&str; 5] = [
    "<rivals>",
    "You write tests for",
    "You write tests that",
    "You improve the description",
    "These were rejected. Avoid",
];

/// These hold the words by which users' own files are recognised.
const VOCABULARIES: [&str; 3] = ["suite/spelling", "suite/source/words.rs", "suite/read/doubt.rs"];

/// A line for each banned word in `text`. Code, flags, ids, placeholders and the keys of file
/// formats are not prose.
fn objections(text: &str) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let groups = BANNED.iter().enumerate().map(|(at, (words, _))| format!("(?<w{at}>{words})"));
        let banned = format!(r"(?i-u)\b(?:{})\b", groups.collect::<Vec<_>>().join("|"));
        let code = r#"`[^`]*`|\{[^{}]*\}|class=\\?"[^"]*"|--[a-z-]+|[a-z]+([._][a-z_]+)+"#;
        let terms = "(?i-u:false positives)|type: negative|weight arm";
        [banned, format!("{code}|{terms}")].map(|pattern| Regex::new(&pattern).unwrap())
    });
    let [banned, code] = &*PATTERNS;
    let text = text.split_whitespace().filter(|word| *word != "\\").collect::<Vec<_>>().join(" ");
    let prose = code.replace_all(&text, "…");
    let objections = banned.captures_iter(&prose).map(|found| {
        let at = (0..BANNED.len()).find(|at| found.name(&format!("w{at}")).is_some()).unwrap();
        let place = found.get(0).unwrap().start();
        let near: String =
            prose[prose.floor_char_boundary(place.saturating_sub(30))..].chars().take(70).collect();
        format!("for {:?}, say {:?}: {near}", &found[0], BANNED[at].1)
    });
    objections.collect()
}

/// The string literals of a Rust or JavaScript file that have several words, without its tests'.
fn sentences(code: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = r"//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])'";
        let literals = r##"r#"(.*?)"#|(?-u:\b)r"([^"]*)"|"((?:\\.|[^"\\])*)"|`([^`]*)`"##;
        Regex::new(&format!("(?s){skipped}|{literals}")).unwrap()
    });
    let code = code.split("mod tests {").next().unwrap();
    let literals =
        TOKEN.captures_iter(code).filter_map(|found| found.iter().skip(1).flatten().next());
    literals.map(|literal| literal.as_str()).filter(|text| text.contains(' ')).collect()
}

#[test]
fn no_message_has_a_banned_word() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut read) = (Vec::new(), 0);
    for path in ignore::Walk::new(&src).map(|entry| entry.unwrap().into_path()) {
        let file = path.strip_prefix(&src).unwrap();
        let is_test =
            file.with_extension("").iter().any(|name| name == "tests" || name == "simulation");
        let is_vocabulary = VOCABULARIES.iter().any(|place| file.starts_with(place));
        if is_test
            || is_vocabulary
            || file.extension().is_none_or(|extension| extension != "rs" && extension != "js")
        {
            continue;
        }
        let code = fs::read_to_string(&path).unwrap();
        let is_for_users = |text: &&str| !FOR_MODELS.iter().any(|words| text.contains(words));
        for text in sentences(&code).into_iter().filter(is_for_users) {
            read += 1;
            found.extend(objections(text).iter().map(|line| format!("{}: {line}", file.display())));
        }
    }
    assert!(read > 1000, "only {read} messages were read");
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

fn descriptions(schema: &Value) -> Vec<&str> {
    match schema {
        Value::Object(fields) => {
            let own = fields.get("description").and_then(Value::as_str);
            own.into_iter().chain(fields.values().flat_map(descriptions)).collect()
        }
        Value::Array(items) => items.iter().flat_map(descriptions).collect(),
        _ => Vec::new(),
    }
}

/// Their text comes from doc comments, which the test above does not read.
#[test]
fn no_help_and_no_schema_has_a_banned_word() {
    let project = Project::new();
    let mut found = Vec::new();
    for command in commands() {
        let help = project.run(&[&command, "--help"]).exits(0).stdout;
        found.extend(objections(&help).iter().map(|line| format!("{command} --help: {line}")));
    }
    let refusal = project.run(&["schema", "?"]).exits(2).stderr;
    let names = refusal.split_once("possible values:").unwrap().1.split(']').next().unwrap();
    for name in names.split(',').map(str::trim) {
        let schema = project.run(&["schema", name]).exits(0).json();
        let objections = descriptions(&schema).into_iter().flat_map(objections);
        found.extend(objections.map(|line| format!("schema {name}: {line}")));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_banned_word_is_found_in_prose_and_not_in_code() {
    let code = r##"
        // a "rival in a comment"
        let quote = '"';
        f("{rival} has `roster`, roster.size, --only-unsure and false positives", "roster");
        g("see the \"Roster\" now", r#"a "hard
            failure""#);
    "##;
    let found: Vec<_> = sentences(code).into_iter().flat_map(objections).collect();
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with(r#"for "Roster", say "the installed skills""#), "{found:?}");
}
