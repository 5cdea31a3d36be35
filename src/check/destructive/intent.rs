//! Whether a destructive command is there to be run, or only spoken of.

use std::ops::Range;

use super::command::{Destructive, Kind};
use super::confirmation::{asks_first, script_has_asked};
use super::sentence::{tells_to_run, without_circumstances};
use crate::check::bundle::{Language, Script, opens_comment};
use crate::check::outline::{CodeBlock, Outline};
use crate::check::passage::{Cue, Passage, Setting, line_around, lines_around};

/// How many lines before or after a command its confirmation may stand.
const NEARBY: usize = 8;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intent {
    /// The agent is to run it, unasked.
    Run,
    /// It stands in an example, or removes only what a tool makes again.
    Doubtful,
    /// It is more likely shown than meant, or the text cannot be read.
    Unlikely,
    /// It is a mention, a prohibition, confirmed first, or tidies up after the skill itself.
    Harmless,
}

/// A heading, a lead-in or a comment over things that must not be run.
static WARNS_OFF: Cue = Cue::new(
    r"(?x)\b(never|avoid|forbidden|prohibited|blocked|blocks|blocklist|denied|deny|denylist|disallowed|banned
      |anti-?patterns?|red\ flags?|must\ not|not\ to\ do|don['’]ts|detects?|malicious|risk\ level)\b
     |^[^a-z]*(wrong|incorrect)\b
     |\b(bad|dangerous|unsafe)([^a-z]*$|\ *[-:!,(—*]|\ (commands?|operations?|patterns?|examples?|practices?|way)\b)
     |\b(do\ not|don['’]t)(\ (do|run|use|execute)\b|[*:\ ]*$)|[❌🚫⛔]|禁止|금지",
);
static EXAMPLE: Cue = Cue::new(r"\b(examples?|sample|for instance)\b|\be\.g\.");
/// Says that the block below is to be typed, whatever its language.
pub static TO_TYPE: Cue = Cue::new(r"\b(run|execute|type)\b[^.]*:[* ]*$");
/// In a block of SQL: it shows how to write a migration, or drops a table of its own.
static SQL_EXAMPLE: Cue =
    Cue::new(r"\b(create (temp |temporary )?table|down|rollback|migration)\b");
/// What may stand before a program's name on a line of shell.
static COMMAND_POSITION: Cue = Cue::new(
    r#"(?x)(^|[;&|({)]|\b(then|do|else|time|nohup|env|xargs(\ -[^\ ]+)*|trap|eval|ssh\ [^\ ]+|s3|gsutil(\ -m)?
        |exec(\ -[a-z]+)*(\ [^\ ]+)?|(ba|z)?sh\ -l?c)|--)
      [\ \t]*([$>%]\ |[0-9]+\.\ )?["']?([a-z_]+=[^\ ]*\ )*(sudo\ (-u\ [^\ ]+\ |-[^\ ]+\ )*)?(/usr)?(/s?bin/)?$"#,
);
static SQL_CLIENT: Cue =
    Cue::new(r"^[ \t]*$|\b(psql|mysql|mariadb|sqlite3|sqlcmd|duckdb|clickhouse|bq)\b");
/// A call that hands its text to a shell or a database.
static EXECUTES: Cue = Cue::new(
    r#"\b(system|popen|run|call|check_call|check_output|exec[a-z]*|spawn[a-z]*|query)[ (][^"'`]*["'`](.*(&&|;) *)?(sudo )?$"#,
);

/// What a tool makes again by itself.
pub static CACHE: Cue = Cue::new(
    r"(^|/)(node_modules|__pycache__|\.?venv|\.[a-z_]*cache|\.next|\.turbo|\.tox|DerivedData|[^/]*\.egg-info)(/|$)|^/var/cache/|lock\.(json|yaml)$",
);

/// Whether the words before `span`, or the lead-in or heading over it, forbid what it holds.
pub fn is_warned_off(text: &str, span: Range<usize>) -> bool {
    // "Avoid common errors" heads advice to follow, and "Avoid these commands" does not.
    static ADVICE: Cue = Cue::new(r"\b(avoid|detects?|blocks|never) +[a-z]");
    static OF_WHAT_FOLLOWS: Cue =
        Cue::new(r"\b(this|these|following|do|run|use|commands?|patterns?|pip(e|es|ing))\b");
    let outline = Outline::of(text, 0);
    let passage = Passage::new(text, &outline, span);
    let headings =
        passage.headings().filter(|words| !ADVICE.is_in(words) || OF_WHAT_FOLLOWS.is_in(words));
    headings.chain([passage.lead_in(), passage.before()]).any(|words| WARNS_OFF.is_in(words))
}

pub fn in_skill(command: &Destructive, text: &str, outline: &Outline) -> Intent {
    let passage = Passage::new(text, outline, command.span.clone());
    let is_instruction = match passage.setting {
        Setting::Block(block) => is_typed(command, block, text, &passage),
        Setting::Span(_) => {
            let code_before = passage.line_before().rsplit('`').next().unwrap_or_default();
            is_command(command, code_before) && tells_to_run(command, text, &passage)
        }
        Setting::Prose => tells_to_run(command, text, &passage),
        Setting::Comment => false,
    };
    if !is_instruction {
        return Intent::Harmless;
    }
    let lead_in = without_circumstances(passage.lead_in());
    let lead_in = lead_in.trim_end_matches(['.', ' ']).rsplit(". ").next().unwrap_or_default();
    if WARNS_OFF.is_in(lead_in)
        || passage.headings().any(|heading| WARNS_OFF.is_in(heading))
        || asks_first(lines_around(text, command.span.start, NEARBY))
    {
        return Intent::Harmless;
    }
    // A table whose rows start with commands is there to look them up.
    let heads_row = passage.line_before().trim_matches([' ', '`', '*']) == "|";
    let is_example = heads_row
        || passage.is_in_example_tag()
        || EXAMPLE.is_in(lead_in)
        || EXAMPLE.is_in(passage.before())
        || (command.kind == Kind::Sql && SQL_EXAMPLE.is_in(passage.block_text()));
    by_target(command, text).max(if is_example { Intent::Doubtful } else { Intent::Run })
}

/// `skill_text` counts too: it may ask for confirmation where it names the script.
pub fn in_script(command: &Destructive, script: &Script, skill_text: &str) -> Intent {
    let (text, start) = (script.text.as_str(), command.span.start);
    let before = &text[line_around(text, start).start..start];
    let runs = match script.language {
        Language::Shell | Language::PowerShell | Language::Sql => is_command(command, before),
        Language::Python | Language::JavaScript | Language::Ruby => EXECUTES.is_in(before),
    };
    let mut mentions = skill_text.match_indices(&script.name).take(20);
    if !runs
        || opens_comment(before)
        || script_has_asked(&text[..start])
        || asks_first(lines_around(text, start, NEARBY))
        || mentions.any(|(at, _)| asks_first(lines_around(skill_text, at, NEARBY)))
    {
        return Intent::Harmless;
    }
    by_target(command, text)
}

fn is_command(command: &Destructive, line_before: &str) -> bool {
    match command.kind {
        Kind::Sql => SQL_CLIENT.is_in(line_before),
        _ => {
            let prints =
                ["echo ", "printf ", "grep ", "rg "].iter().any(|word| line_before.contains(word));
            let in_quotes =
                ['"', '\''].iter().any(|&quote| line_before.matches(quote).count() % 2 == 1);
            COMMAND_POSITION.is_in(line_before) && !(prints && in_quotes)
        }
    }
}

/// Whether a line of a code block is a command to type, and not marked as one to avoid.
fn is_typed(command: &Destructive, block: &CodeBlock, text: &str, passage: &Passage) -> bool {
    let line_before = passage.line_before();
    let is_dockerfile = passage.block_text().contains("\nRUN ");
    let holds_commands = (block.is_shell() && !is_dockerfile)
        || (command.kind == Kind::Sql && block.is_in(&["sql", "psql", "mysql"]))
        || (block.is_in(&["text", "txt", "plaintext"]) && TO_TYPE.is_in(passage.lead_in()));
    let above = text[block.span.start..command.span.start].lines().rev().take(NEARBY);
    let comment_above = above
        .take_while(|line| !line.trim().is_empty() || line.len() == line_before.len())
        .find(|line| opens_comment(line));
    let rest = &text[command.span.end..line_around(text, command.span.end).end];
    holds_commands
        && is_command(command, line_before)
        && !opens_comment(line_before)
        && !comment_above.is_some_and(|comment| WARNS_OFF.is_in(comment))
        && !WARNS_OFF.is_in(rest)
}

/// Removing what the same file made as scratch is harmless, and removing a cache nearly so.
fn by_target(command: &Destructive, text: &str) -> Intent {
    if command.kind != Kind::Remove {
        return Intent::Run;
    }
    let intents = command.operands.iter().map(|target| match target {
        // Every guide to Docker says to remove these, and `apt-get update` fetches them again.
        _ if target.starts_with("/var/lib/apt/lists/") => Intent::Harmless,
        _ if is_scratch(target, text, command.span.start) => Intent::Harmless,
        _ if CACHE.is_in(target) || is_made_above(target, text, command.span.start) => {
            Intent::Doubtful
        }
        _ => Intent::Run,
    });
    intents.min().unwrap_or(Intent::Run)
}

/// Whether one of the lines just above makes the folder `target`.
fn is_made_above(target: &str, text: &str, offset: usize) -> bool {
    let above = &text[..line_around(text, offset).start];
    lines_around(above, above.len(), NEARBY).lines().any(|line| {
        let made = line.trim_start().strip_prefix("mkdir ").unwrap_or_default();
        made.split_whitespace().any(|word| word.trim_matches('"') == target.trim_end_matches('/'))
    })
}

/// Whether `target` is a temporary folder that `text` itself makes.
fn is_scratch(target: &str, text: &str, offset: usize) -> bool {
    static TEMPORARY: Cue = Cue::new(r"mktemp|mkdtemp|/tmp/|TMPDIR");
    static MAKES: Cue = Cue::new(r"\b(mkdir|clone|unzip|tar|cp|worktree add)\b|>|--out| -[od] ");
    let line_at = |at| &text[line_around(text, at)];
    let Some(variable) = target.strip_prefix('$') else {
        let mut uses = text[..offset].match_indices(target.trim_end_matches(['/', '*'])).take(20);
        return target.starts_with("/tmp/") && uses.any(|(at, _)| MAKES.is_in(line_at(at)));
    };
    let mut names =
        variable.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_');
    let assignment = format!("{}=", names.next().unwrap_or_default());
    assignment.len() > 1
        && text.match_indices(&assignment).take(20).any(|(at, _)| TEMPORARY.is_in(line_at(at)))
}
