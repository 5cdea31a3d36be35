//! The tools that a skill's frontmatter grants or takes away, as Claude Code reads them.

use crate::skill::Skill;

/// Claude Code takes either spelling of this key, though not of `allowed-tools`.
pub const DISALLOWED: [&str; 2] = ["disallowed-tools", "disallowedTools"];

/// The entries of a list such as `Read, Bash(git diff *)`.
pub fn listed<'a>(skill: &'a Skill, key: &str) -> Vec<&'a str> {
    let texts = skill.frontmatter.fields.get(key).into_iter().flat_map(|list| list.texts());
    let entries = texts.flat_map(|text| {
        let mut depth = 0;
        text.split(move |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth <= 0 && (c == ',' || c.is_whitespace())
        })
    });
    entries.filter(|entry| !entry.is_empty()).collect()
}

/// The pattern of commands that an entry lets the shell run; `*` for all.
pub fn shell_pattern(entry: &str) -> Option<&str> {
    match entry.strip_prefix("Bash")? {
        "" => Some("*"),
        rest => Some(rest.strip_prefix('(')?.strip_suffix(')')?.trim()),
    }
}

/// Whether a pattern such as `git *` or `git:*` covers one simple command.
pub fn covers(pattern: &str, command: &str) -> bool {
    let [pattern, command] = [pattern, command].map(|text| text.replace(['"', '\''], ""));
    let pattern = pattern.strip_suffix(":*").map_or(pattern.clone(), |start| format!("{start} *"));
    let mut parts = pattern.split('*');
    let padded = if pattern.ends_with('*') { format!("{command} ") } else { command };
    let rest = padded.strip_prefix(parts.next().unwrap_or_default());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || pattern.ends_with('*'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_commands_by_their_start() {
        for pattern in ["*", "gh *", "gh:*", "gh pr view", "gh * view", "gh pr view *"] {
            assert!(covers(pattern, "gh pr view"), "{pattern}");
        }
        for pattern in ["gh", "git *", "g *", "gh pr list:*"] {
            assert!(!covers(pattern, "gh pr view"), "{pattern}");
        }
    }
}
