use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::fix::quoting;
use crate::text::{Entry, Node};

pub const RULE: Rule = Rule {
    id: "frontmatter.value",
    level: Level::Warning,
    summary: "an optional field has a value that it cannot take",
    explanation: r"
Agents silently ignore such a value.

| Field | Takes |
|---|---|
| `license`, `agent`, `argument-hint` | text; Copilot refuses `argument-hint: [file]`, which YAML reads as a list, and `--fix` quotes it |
| `allowed-tools`, `disallowed-tools`, `paths`, `arguments` | text or a list |
| `metadata`, `hooks` | a map |
| `disable-model-invocation`, `user-invocable`, `background` | true or false, also as yes, no, on, off, 1 or 0 |
| `effort` | low, medium, high, xhigh, max or a whole number |
| `context` | fork or inline |
| `model` | a model's id or alias; a typo such as `sonet` is sent to the API as it is |
| `shell` | bash or powershell |
",
    fixes: true,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let entries = subject.skill.frontmatter.fields.entries().unwrap_or_default();
    entries
        .iter()
        .filter(|entry| !entry.value.is_null())
        .filter_map(|entry| fault(subject, entry))
        .collect()
}

fn fault(subject: &Subject, Entry { key, value, .. }: &Entry) -> Option<Fault> {
    let is_one_of = |words: &[&str]| value.text().is_some_and(|text| words.contains(&text.trim()));
    let is_broken =
        || subject.skill.frontmatter.flaws.iter().any(|flaw| flaw.key.as_ref() == Some(key));
    let is_pi = subject.is_graded_as_pi();
    let (is_valid, wanted) = match key.as_str() {
        "model" if !is_pi && value.text().is_some() => return misspelt_model(subject, value),
        "effort" if !is_pi && value.text().is_some_and(|text| text.parse::<u32>().is_ok()) => {
            return None;
        }
        "context" if !is_pi => (is_one_of(&["fork", "inline"]), "fork or inline"),
        "argument-hint" if value.items().is_some() => return Some(hint_as_list(subject, value)),
        "agent" | "argument-hint" | "license" | "model" => (value.text().is_some(), "text"),
        "allowed-tools" | "arguments" | "disallowed-tools" | "paths" => {
            (value.entries().is_none(), "text or a list")
        }
        "hooks" | "metadata" => (value.entries().is_some(), "a map of `key: value` lines"),
        "background" | "disable-model-invocation" | "user-invocable" => {
            (value.flag().is_some(), "true or false")
        }
        "effort" => (
            is_one_of(&["low", "medium", "high", "xhigh", "max"]),
            "low, medium, high, xhigh or max",
        ),
        "context" => (is_one_of(&["fork"]), "fork"),
        "shell" => (is_one_of(&["bash", "powershell"]), "bash or powershell"),
        _ => return None,
    };
    (!is_valid && !is_broken()).then(|| {
        let fault =
            Fault::new(format!("`{key}` takes {wanted}"), "change the value, or remove the field");
        fault.at(subject.at(value.span.clone())).noted_if(!is_pi && key == "license")
    })
}

fn misspelt_model(subject: &Subject, value: &Node) -> Option<Fault> {
    const ALIASES: [&str; 7] = ["sonnet", "opus", "haiku", "fable", "best", "opusplan", "inherit"];
    let typed = value.text()?.trim().trim_end_matches("[1m]").to_lowercase();
    // `sonnet-4.5` is neither an alias nor an id.
    let family = typed.trim_end_matches(|c: char| c.is_ascii_digit() || "-. ".contains(c));
    let family = family.strip_prefix("claude-").filter(|_| family == typed).unwrap_or(family);
    let is_near = |alias: &&str| strsim::osa_distance(alias, family) <= 1 + alias.len() / 6;
    let meant = ALIASES.into_iter().find(is_near).filter(|_| !ALIASES.contains(&&*typed))?;
    let message =
        format!("Claude Code knows no model `{typed}`, and sends the name to the API anyway");
    let fault = Fault::new(message, format!("did you mean `{meant}`?")).affecting([Agent::Claude]);
    Some(fault.at(subject.at(value.span.clone())))
}

fn hint_as_list(subject: &Subject, value: &Node) -> Fault {
    let typed =
        subject.skill.text[value.span.start..].lines().next().unwrap_or_default().trim_end();
    let is_inline = typed.starts_with('[') && typed.ends_with(']');
    Fault::new(
        "YAML reads `argument-hint` as a list: Copilot and VS Code refuse this skill",
        "put the value in quotes",
    )
    .at(subject.at(value.span.start..value.span.start + typed.len()))
    // Claude Code, which installs plugins, takes the list.
    .noted_if(!subject.is_graded_as_pi() && subject.installed_plugin().is_some())
    .fixed_by(is_inline.then(|| quoting(subject.skill, "argument-hint")).flatten())
}
