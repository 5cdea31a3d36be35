use std::ops::Range;

use memchr::memmem;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::{Cue, Passage, Setting};
use crate::check::rule::MAX_FAULTS;
use crate::check::tools;
use crate::text::shorten;
use crate::transcript::split_script;

pub const RULE: Rule = Rule {
    id: "body.command",
    level: Level::Warning,
    summary: "a command that runs as the skill loads can stop the load",
    explanation: r"
Claude Code runs each `` !`command` `` and each block that opens with ```` ```! ```` before the model
sees the skill, even inside an example or a comment. If one is not approved, or fails, the skill does
not load. This reports a command in an example, one that is neither read-only nor in `allowed-tools`,
and one that reads a file that is not there. To only show the syntax, write `\!`.
",
    fixes: false,
    check,
};

/// Programs that Claude Code runs with no approval.
const READ_ONLY: &str = "[ basename cat cd cut date diff dirname du echo false file find grep head \
    hostname id ls printf pwd readlink realpath rg sed sort stat tail test tr tree true uname uniq wc \
    which whoami";
static READ_ONLY_USE: Cue = Cue::new(
    r"(?-i)^(git (-C \S+ )?(blame|branch|describe|diff|log|ls-files|merge-base|remote|rev-list|rev-parse|shortlog|show|stash list|status|tag|worktree list|config --get)|docker (ps|images)|(node|python3?) (--version|-v))\b",
);

fn check(subject: &Subject) -> Vec<Fault> {
    let faults = commands(subject).take(MAX_FAULTS).filter_map(|(span, command)| {
        let (problem, help) = trouble(subject, &span, command)?;
        let message =
            format!("Claude Code runs `{}` as it loads the skill, {problem}", shorten(command, 60));
        Some(Fault::new(message, help).at(subject.at(span)).affecting([Agent::Claude]))
    });
    faults.map(|fault| fault.noted_if(!subject.may_reach_claude())).collect()
}

/// Each command with its marks, and its text.
fn commands<'a>(subject: &'a Subject) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let (text, start) = (&*subject.skill.text, subject.skill.frontmatter.body_start);
    let bangs = memchr::memchr_iter(b'!', &text.as_bytes()[start..]).map(move |at| start + at);
    bangs.filter_map(move |at| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let (from, close) = match rest.strip_prefix('`') {
            _ if before.ends_with("```") => (at + 1, "```"),
            Some(_) if before.ends_with(char::is_whitespace) => (at + 2, "`"),
            _ => return None,
        };
        let end = from + memmem::find(&text.as_bytes()[from..], close.as_bytes())?;
        Some((at..end + close.len(), text[from..end].trim())).filter(|(_, code)| !code.is_empty())
    })
}

fn trouble(subject: &Subject, span: &Range<usize>, command: &str) -> Option<(String, String)> {
    let grants = tools::listed(subject.skill, "allowed-tools");
    let is_approved = |simple: &str| {
        let program = simple.split(' ').next().unwrap_or_default();
        let is_read_only =
            READ_ONLY.split(' ').any(|known| known == program) || READ_ONLY_USE.is_in(simple);
        let mut patterns = grants.iter().filter_map(|grant| tools::shell_pattern(grant));
        (is_read_only && !simple.contains("$(") && !simple.contains(" ~/"))
            || patterns.any(|pattern| tools::covers(pattern, simple))
    };
    let parts = split_script(command, "|;&\n").map(str::trim);
    let mut commands = parts.filter(|part| !part.is_empty() && !part.starts_with('#'));
    let Some(unapproved) = commands.find(|simple| !is_approved(simple)) else {
        let file = absent_input(subject, command)?;
        let problem = format!("and the load fails wherever `{file}` is missing");
        return Some((problem, "add a fallback such as `|| true`".into()));
    };
    let is_shown = match Passage::new(&subject.skill.text, subject.outline(), span.clone()).setting
    {
        Setting::Block(block) => block.language != "!",
        Setting::Span(_) | Setting::Comment => true,
        Setting::Prose => false,
    };
    let grant = format!("add `Bash({} *)` to `allowed-tools`", unapproved.split(' ').next()?);
    Some(match is_shown {
        true => (
            "even in an example, and the load fails unless it is approved".into(),
            format!("write `\\!` to only show it, or {grant}"),
        ),
        false => ("and the load fails unless it is approved".into(), grant),
    })
}

/// The file that a lone `cat`, or the like, reads and that neither the skill nor its project has.
fn absent_input<'a>(subject: &Subject, command: &'a str) -> Option<&'a str> {
    let (program, arguments) = command.split_once(' ').filter(|_| !command.contains(['|', ';']))?;
    let file = arguments.split(' ').rfind(|word| !word.contains('>'))?.trim_matches(['"', '\'']);
    let is_absent = !file.contains(['$', '*'])
        && !file.starts_with(['-', '/'])
        && !subject.shared.surroundings.exists_above(subject.skill, file);
    (["cat", "head", "tail", "wc"].contains(&program) && is_absent).then_some(file)
}
