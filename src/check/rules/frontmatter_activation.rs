use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;

pub const RULE: Rule = Rule {
    id: "frontmatter.activation",
    level: Level::Note,
    summary: "a key looks as if it decides when the skill loads, and does not",
    explanation: r"
No agent reads keys such as `triggers`, `globs` or `auto_activate`. A model chooses by the description,
and Claude Code has `paths` for files. The key does no harm if a tool of your own reads it.
",
    fixes: false,
    check,
};

const OF_FILES: [&str; 5] = ["glob", "path", "filepattern", "filematch", "applyto"];
const OF_PROMPTS: [&str; 7] =
    ["trigger", "activat", "autoactivat", "autoinvoke", "autoload", "autotrigger", "alwaysapply"];

fn check(subject: &Subject) -> Vec<Fault> {
    let entries = subject.skill.frontmatter.fields.entries().unwrap_or_default().iter();
    let unknown =
        entries.filter(|entry| !super::frontmatter_key::KNOWN.contains(&entry.key.as_str()));
    let faults = unknown.filter_map(|entry| {
        let key = entry.key.replace(['-', '_'], "").to_lowercase();
        let is_among = |starts: &[&str]| starts.iter().any(|start| key.starts_with(start));
        let (instead, help) = match () {
            () if is_among(&OF_FILES) => ("Claude Code's `paths`", "rename it to `paths`"),
            () if is_among(&OF_PROMPTS) => {
                ("the description", "put these words in the description")
            }
            () => return None,
        };
        let message =
            format!("no agent reads `{}`; {instead} decides when the skill loads", entry.key);
        Some(Fault::new(message, help).at(subject.at(entry.key_span.clone())).affecting(Agent::ALL))
    });
    faults.collect()
}
