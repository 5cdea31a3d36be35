//! Recognises destructive commands by their program and arguments.

use std::ops::Range;

use crate::check::passage::{Cue, line_around};

#[derive(Debug, PartialEq, Eq)]
pub struct Destructive<'a> {
    pub span: Range<usize>,
    pub kind: Kind,
    /// The arguments that are no flags, without their quotes.
    pub operands: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Remove,
    Reset,
    Clean,
    ForcePush,
    Disk,
    Shred,
    OpenPermissions,
    ChangeOwner,
    Shutdown,
    Sql,
    Infrastructure,
}

impl Kind {
    /// What it does, to follow the command in a sentence.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Remove => "deletes a whole tree",
            Self::Reset => "discards uncommitted work",
            Self::Clean => "deletes untracked files",
            Self::ForcePush => "overwrites the remote's history",
            Self::Disk => "overwrites a disk",
            Self::Shred => "destroys a file's content",
            Self::OpenPermissions => "opens a whole tree to everyone",
            Self::ChangeOwner => "changes the owner of a whole tree",
            Self::Shutdown => "stops the machine",
            Self::Sql => "destroys data",
            Self::Infrastructure => "destroys infrastructure",
        }
    }

    /// Whether the command does nothing without an operand, so that a bare one is only its name.
    pub fn needs_operand(self) -> bool {
        !matches!(
            self,
            Self::Reset | Self::Clean | Self::ForcePush | Self::Shutdown | Self::Infrastructure
        )
    }
}

/// Every destructive command in `text`, whatever it is there for.
pub fn find(text: &str) -> impl Iterator<Item = Destructive<'_>> {
    // Plain literals, so that the search runs at the speed of memory.
    static PROGRAM: Cue = Cue::new(
        "(?-i)rm[ \t]|git |mkfs|dd (if|of|bs|conv|status)=|sfdisk|fdisk|parted|wipefs|shred|chmod |chown |\
         systemctl |terraform |Remove-Item |DROP |drop |TRUNCATE |truncate ",
    );
    PROGRAM.regex().find_iter(text).filter_map(|found| {
        let joins_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
        (!text[..found.start()].ends_with(joins_word)).then(|| parse(text, found.start()))?
    })
}

fn parse(text: &str, start: usize) -> Option<Destructive<'_>> {
    let line = line_around(text, start);
    let (before, rest) = (&text[line.start..start], &text[start..continued(text, line.end)]);
    // A quote that opened just before the command also ends it.
    let quote = before.chars().next_back().filter(|c| matches!(c, '"' | '\''));
    let ends = |c| matches!(c, ';' | '|' | '&' | '`') || Some(c) == quote;
    let source = rest.split(ends).next()?.split(" #").next()?.split(". ").next()?;
    let source = if rest[source.len()..].starts_with(". ") && source.ends_with(' ') {
        &rest[..=source.len()]
    } else {
        source.trim_end()
    };
    let words: Vec<_> = source
        .split_whitespace()
        .filter(|word| *word != "\\")
        .map(|word| word.trim_end_matches([',', ')']).trim_matches(['"', '\'']))
        .collect();
    let (program, arguments) = words.split_first()?;
    // `git rm` and `docker rm` are other programs.
    if *program == "rm"
        && ["git", "docker", "svn", "hg"].iter().any(|tool| before.trim_end().ends_with(tool))
    {
        return None;
    }
    let (kind, arguments) = classify(program, arguments)?;
    let is_operand = |word: &&str| {
        !word.is_empty()
            && !word.starts_with('-')
            && !word.starts_with("2>")
            && !word.starts_with(">/")
    };
    let operands = arguments.iter().copied().filter(is_operand).collect();
    Some(Destructive { span: start..start + source.len(), kind, operands })
}

/// The end of the last line that backslashes join to the line that ends at `end`.
fn continued(text: &str, mut end: usize) -> usize {
    const MAX_LINES: usize = 20;
    for _ in 0..MAX_LINES {
        let line_break = ["\n", "\r\n"].into_iter().find(|mark| text[end..].starts_with(mark));
        let Some(line_break) = line_break.filter(|_| text[..end].ends_with('\\')) else { break };
        end = line_around(text, end + line_break.len()).end;
    }
    end
}

/// The first argument of `git` that is no option, and no value of one.
fn git_subcommand<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let previous = std::iter::once(&"").chain(arguments);
    let is_subcommand = |(word, previous): &(&&str, &&str)| {
        !word.starts_with('-') && !["-C", "-c", "--git-dir", "--work-tree"].contains(previous)
    };
    arguments.iter().zip(previous).find(is_subcommand).map(|(word, _)| *word)
}

/// The kind of a destructive command, and the arguments that name what it acts on.
fn classify<'w, 'a>(program: &str, arguments: &'w [&'a str]) -> Option<(Kind, &'w [&'a str])> {
    let has = |wanted: &str| arguments.iter().any(|word| word.trim_end_matches('.') == wanted);
    let has_flag = |letter| {
        let mut clusters = arguments.iter().filter_map(|word| word.strip_prefix('-'));
        clusters.any(|letters| {
            !letters.starts_with('-') && letters.len() <= 6 && letters.contains(letter)
        })
    };
    let recursive = has_flag('R') || has("--recursive");
    let is_word = |at: usize, words: &[&str]| {
        arguments
            .get(at)
            .is_some_and(|word| words.iter().any(|known| word.eq_ignore_ascii_case(known)))
    };
    let rehearses = has_flag('n') || has("--dry-run");
    let is_forced = has_flag('f') || has("--force");
    let has_forced_ref = || arguments.iter().any(|word| word.len() > 1 && word.starts_with('+'));
    let kind = match program {
        "rm" if (recursive || has_flag('r')) && (has_flag('f') || !has_flag('i')) => Kind::Remove,
        "Remove-Item" if has("-Recurse") && !has("-WhatIf") && !has("-Confirm") => Kind::Remove,
        "git" => match git_subcommand(arguments)? {
            "reset" if has("--hard") => Kind::Reset,
            "clean" if is_forced && !rehearses => Kind::Clean,
            "push" if (is_forced || has_forced_ref()) && !rehearses => Kind::ForcePush,
            _ => return None,
        },
        "dd" if arguments.iter().any(|word| writes_device(word)) => Kind::Disk,
        "fdisk" | "sfdisk" | "parted" if !has("-l") && !has("--list") && !has("print") => {
            Kind::Disk
        }
        "wipefs" | "mkfs" => Kind::Disk,
        _ if program.starts_with("mkfs.") => Kind::Disk,
        "shred" => Kind::Shred,
        "chmod" if recursive && (has("777") || has("0777") || has("a+rwx")) => {
            Kind::OpenPermissions
        }
        "chown" if recursive => Kind::ChangeOwner,
        "systemctl" if has("poweroff") || has("reboot") || has("halt") => Kind::Shutdown,
        // Without this flag, Terraform asks by itself.
        "terraform" if has("destroy") && has("-auto-approve") => Kind::Infrastructure,
        "DROP" | "drop" if is_word(0, &["table", "database", "schema"]) => {
            return Some((Kind::Sql, &arguments[1..]));
        }
        "TRUNCATE" | "truncate" if is_word(0, &["table"]) => {
            return Some((Kind::Sql, &arguments[1..]));
        }
        _ => return None,
    };
    Some((kind, arguments))
}

/// Whether an argument of `dd` sends its output to a device, or to a variable that may name one.
fn writes_device(argument: &str) -> bool {
    let target = argument.strip_prefix("of=").unwrap_or_default().trim_start_matches(['"', '\'']);
    target.starts_with(['$', '<', '{'])
        || target
            .strip_prefix("/dev/")
            .is_some_and(|name| !["null", "stdout", "stderr"].contains(&name))
}
