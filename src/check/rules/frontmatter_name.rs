use super::{Fault, Level, Rule, Subject};
use unicode_normalization::UnicodeNormalization;

use crate::agent::Cause;

pub const RULE: Rule = Rule {
    id: "frontmatter.name",
    level: Level::Specification,
    summary: "the name is missing, or is not lower-case letters, digits and hyphens",
    explanation: r"
A name has 1 to 64 lower-case letters, digits and single inner hyphens. Gemini CLI and opencode
drop a skill that has none, and Codex one whose name is too long. Other agents, such as Copilot,
silently refuse an invalid name.

Lower-case letters of other scripts, as in `café` or `数据分析`, only warn: the specification's own
validator accepts them, but Anthropic's packager does not. Capital letters in a plugin's skill are a
note, as the agents that install plugins accept them.
",
    fixes: false,
    check,
};

const MAX_LENGTH: usize = 64;

fn check(subject: &Subject) -> Vec<Fault> {
    let frontmatter = &subject.skill.frontmatter;
    if frontmatter.yaml.is_none() {
        return Vec::new();
    }
    let fault = match frontmatter.text("name") {
        Some(name) => flaw(name).map(|fault| {
            let is_only_case = fault.level.is_none() && flaw(&name.to_lowercase()).is_none();
            fault.noted_if(
                is_only_case && subject.installed_plugin().is_some() && !subject.is_graded_as_pi(),
            )
        }),
        None => Some(Fault::new(
            "the frontmatter has no `name`",
            format!("add `name: {}`", valid_form(&subject.skill.folder_name)),
        )),
    };
    let is_cause = |cause: &Cause| {
        matches!(
            cause,
            Cause::NoName | Cause::NameTooLong { .. } | Cause::WrongType { key: "name", .. }
        )
    };
    fault
        .map(|fault| subject.impact().explain(fault.at(subject.at_field("name")), is_cause))
        .into_iter()
        .collect()
}

/// What is wrong with a name, if anything.
pub fn flaw(name: &str) -> Option<Fault> {
    let normal: String = if name.is_ascii() { name.into() } else { name.nfkc().collect() };
    let length = normal.chars().count();
    if length > MAX_LENGTH {
        let message = format!("the name has {length} characters, and the limit is {MAX_LENGTH}");
        return Some(Fault::new(message, "shorten it, and the folder's name with it"));
    }
    let problem = if normal.chars().any(char::is_uppercase) {
        "has capital letters".into()
    } else if let Some(other) = normal.chars().find(|&c| !is_letter_or_digit(c) && c != '-') {
        format!("has `{other}`, which is not a letter, digit or hyphen")
    } else if normal.split('-').any(str::is_empty) {
        "has a hyphen at one end, or two in a row".into()
    } else if !name.is_ascii() {
        let message = format!("the name `{name}` is not ASCII, which Anthropic's packager refuses");
        return Some(
            Fault::new(message, "use a-z, 0-9 and hyphens to load everywhere")
                .graded(Level::Warning),
        );
    } else {
        return None;
    };
    let help = format!("use `{}`, for the folder too", valid_form(name));
    Some(Fault::new(format!("the name `{name}` {problem}"), help).evidence(name))
}

/// The vowel signs of many scripts are marks, not letters.
fn is_letter_or_digit(c: char) -> bool {
    c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c)
}

fn valid_form(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c| !is_letter_or_digit(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "my-skill".into() } else { words.join("-").to_lowercase() }
}
