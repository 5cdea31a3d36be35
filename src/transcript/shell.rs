//! Which skills a shell command read, for agents that load a skill with `cat` or `sed`.

use super::{IndexedSkill, SkillIndex};
use crate::text::Order;

const READERS: [&str; 11] =
    ["bat", "cat", "gc", "get-content", "head", "less", "more", "nl", "sed", "tail", "type"];
/// These may come before a command's program, as may variables that are set for it.
const LEAD_INS: [&str; 6] = ["command", "do", "else", "env", "then", "{"];
const SHELLS: [&str; 5] = ["bash", "powershell", "pwsh", "sh", "zsh"];
const MISSING: [&str; 3] = ["No such file", "cannot find", "Cannot find path"];
/// Bounds what braces may expand to.
const MAX_WORDS: usize = 256;

/// The skills whose SKILL.md `command` read, or would have read had it been allowed to run.
///
/// The command's text shows intent, but hides the working directory and what a glob matched.
/// Its output shows those, but is empty when the sandbox fails. So both count.
pub fn skills_read<'a>(
    index: &'a SkillIndex,
    command: &str,
    output: &str,
) -> Vec<&'a IndexedSkill> {
    let paths = files_read(&unwrap_shell(command));
    let by_path = paths
        .iter()
        .filter(|path| !was_missing(path, output))
        .filter_map(|path| index.at_path(path));
    let mut skills: Vec<_> = by_path.collect();

    let mut by_content: Vec<_> = index
        .skills
        .iter()
        .filter_map(|skill| {
            let has_fields = skill.head.contains(':');
            Some((output.find(&skill.head).filter(|_| has_fields)?, skill))
        })
        .collect();
    by_content.order_by_key(|(at, _)| *at);
    skills.extend(by_content.into_iter().map(|(_, skill)| skill));

    if paths.iter().any(|path| path.ends_with("SKILL.md") && index.at_path(path).is_none()) {
        for name in names_in_frontmatter(output) {
            if !skills.iter().any(|skill| skill.name == name) {
                skills.extend(index.skills.iter().find(|skill| skill.name == name));
            }
        }
    }
    skills
}

/// Whether a command's `output` says that there is no file at `path`.
pub fn was_missing(path: &str, output: &str) -> bool {
    output
        .lines()
        .any(|line| line.contains(path) && MISSING.iter().any(|words| line.contains(words)))
}

/// The script of `bash -lc '…'`, or else the command itself.
pub fn unwrap_shell(command: &str) -> String {
    match shlex::split(command).as_deref() {
        Some([shell, .., flag, script])
            if SHELLS.contains(&program_name(shell).as_str()) && flag.starts_with('-') =>
        {
            script.clone()
        }
        _ => command.to_owned(),
    }
}

fn program_name(word: &str) -> String {
    word.rsplit(['/', '\\'])
        .next()
        .unwrap_or(word)
        .to_lowercase()
        .trim_end_matches(".exe")
        .to_owned()
}

/// The arguments of every command in `script` that prints files.
fn files_read(script: &str) -> Vec<String> {
    simple_commands(script).iter().flat_map(|words| printed_files(words)).collect()
}

/// The arguments of one command, if it prints files.
pub fn printed_files(words: &[String]) -> Vec<String> {
    let is_lead_in = |word: &&String| LEAD_INS.contains(&word.as_str()) || word.contains('=');
    let words = &words[words.iter().take_while(is_lead_in).count()..];
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    let program = program_name(program);
    let edits = program == "sed"
        && arguments.iter().any(|word| word.starts_with("-i") || word.starts_with("--in-place"));
    if !READERS.contains(&program.as_str()) || edits {
        return Vec::new();
    }
    let before_redirect =
        arguments.iter().take_while(|word| !word.starts_with('>') && !word.starts_with("<<"));
    before_redirect.flat_map(|word| expand_braces(word)).collect()
}

/// The words of each command in `script`, those in parentheses too.
pub fn simple_commands(script: &str) -> Vec<Vec<String>> {
    // In a Windows path, a backslash is no escape.
    let script = script.replace("\\SKILL.md", "/SKILL.md").replace("\\skills\\", "/skills/");
    split_script(&script, ";|&()\n").filter_map(shlex::split).collect()
}

/// Splits at each of `separators` that is not quoted, escaped, or part of a redirection like `2>&1`.
pub fn split_script<'a>(script: &'a str, separators: &'a str) -> impl Iterator<Item = &'a str> {
    let (mut quote, mut previous) = (None, ' ');
    script.split(move |c: char| {
        let separates = quote.is_none() && separators.contains(c) && !"\\>".contains(previous);
        if matches!(c, '"' | '\'') && quote.is_none_or(|open| open == c) {
            quote = quote.xor(Some(c));
        }
        previous = c;
        separates
    })
}

fn expand_braces(word: &str) -> Vec<String> {
    let (mut pending, mut done) = (vec![word.to_owned()], Vec::new());
    for _ in 0..MAX_WORDS {
        let Some(word) = pending.pop() else { break };
        let parts =
            word.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        match parts {
            Some((before, (choices, after))) if word.len() < 4096 => {
                pending.extend(
                    choices
                        .rsplit(',')
                        .take(MAX_WORDS)
                        .map(|choice| [before, choice, after].concat()),
                );
            }
            _ => done.push(word),
        }
    }
    done
}

/// The `name` of each frontmatter block in `output`, whose lines may be numbered.
fn names_in_frontmatter(output: &str) -> Vec<&str> {
    let lines = output.lines().map(|line| {
        let numbered =
            line.split_once('\t').filter(|(number, _)| number.trim().parse::<usize>().is_ok());
        numbered.map_or(line, |(_, rest)| rest).trim_start_matches('\u{feff}')
    });
    let mut inside = false;
    let names = lines.filter_map(|line| {
        inside |= line.trim_end() == "---";
        let name = line.strip_prefix("name:").filter(|_| inside)?;
        inside = false;
        Some(name.trim().trim_matches(['"', '\'']))
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_printing_a_file_is_a_read() {
        let reads = |command| {
            files_read(&unwrap_shell(command))
                .iter()
                .filter(|word| word.ends_with("SKILL.md"))
                .count()
        };
        assert_eq!(reads("/bin/zsh -lc 'cd x && nl -ba {a,b}/SKILL.md | head'"), 2);
        assert_eq!(reads("sed -n '1,9p;20p' \"my skills/a/SKILL.md\" 2>&1"), 1);
        assert_eq!(reads("cat \\\n  a/SKILL.md"), 1);
        for command in [
            "ls a/SKILL.md",
            "rg x a/SKILL.md",
            "sed -i s/a/b/ a/SKILL.md",
            "cat > a/SKILL.md",
            "echo 'x; cat a/SKILL.md'",
        ] {
            assert_eq!(reads(command), 0, "{command}");
        }
    }
}
