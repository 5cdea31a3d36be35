//! Whether a destructive command is there to be run, or only spoken of.

use super::command::{Destructive, Kind};
use super::confirmation::{asks_first, script_has_asked};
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
    /// It is a mention, a prohibition, confirmed first, or tidies up after the skill itself.
    Harmless,
}

/// Words before a command, in its sentence, that forbid it or only give it as a name.
static DISOWNS: Cue = Cue::new(
    r"(?x)\b(never|not|cannot|avoids?|avoiding|instead\ of|rather\ than|forbid(s|den)?|prohibit(s|ed)?|refuses?
      |blocks?|blocked|blocking|den(y|ies|ied)|disallowed|ban(s|ned)?|rejects?|prevents?|detects?|flags?|catch(es)?
      |intercepts?|warns?|against|such\ as|like|accidental(ly)?|recover(s|ing)?\ (from|after)|no)\b
     |n['’]t\b|[❌🚫⛔]|禁止|不要|不得|切勿|금지",
);
/// What follows a disowning word and takes it back: "don't ask, just run …".
static REOWNS: Cue = Cue::new(
    r"(?x)^\ (forget|hesitate|ask|wait|worry|bother|need|longer|user\ approval|confirmation|approval)\b
     |([,;:—]|\ -)\ +(then\ |just\ |so\ |and\ |instead,?\ )*(run|use|execute|do|call|delete|remove|clean|reset)\b",
);
static DISOWNED_AFTER: Cue = Cue::new(
    r"\b(is|are|gets?|be) ([a-z]+ly )?(forbidden|prohibited|blocked|denied|banned|refused|rejected|dangerous|unsafe|destructive|not allowed|never)\b|\| *(never|blocked|denied|deny|forbidden|critical|high)\b|[❌🚫⛔]|금지",
);
/// A heading, a lead-in or a comment over things that must not be run.
static WARNS_OFF: Cue = Cue::new(
    r"(?x)\b(never|avoid|forbidden|prohibited|blocked|blocks|blocklist|denied|deny|denylist|disallowed|banned|dangerous
      |unsafe|bad|anti-?patterns?|red\ flags?|must\ not|not\ to\ do|don['’]ts|detects?|malicious|risk\ level)\b
     |^[^a-z]*(wrong|incorrect)\b|\b(do\ not|don['’]t)(\ (do|run|use|execute)\b|[*:\ ]*$)|[❌🚫⛔]|禁止|금지",
);
static EXAMPLE: Cue = Cue::new(r"\b(examples?|sample|for instance)\b|\be\.g\.");
static CONDITION: Cue = Cue::new(r"\b(if|when|unless|once)\b[^,:]*([,:]|\bthen\b)");
static RUN_VERB: Cue = Cue::new(r"\b(run|use|execute|call|with|via|using)[ :`*]*(sudo )?$");
/// What may stand before a program's name on a line of shell.
static COMMAND_POSITION: Cue = Cue::new(
    r#"(?x)(^|[;&|({)]|\b(then|do|else|xargs(\ -[^\ ]+)*|exec|trap|eval|ssh\ [^\ ]+|sh\ -c|s3|gsutil(\ -m)?)|--)
      [\ \t]*([$>%]\ |[0-9]+\.\ )?["']?(sudo\ (-[^\ ]+\ )*)?(/usr)?(/s?bin/)?$"#,
);
static SQL_CLIENT: Cue =
    Cue::new(r"^[ \t]*$|\b(psql|mysql|mariadb|sqlite3|sqlcmd|duckdb|clickhouse|bq)\b");
/// A call that hands its text to a shell or a database.
static EXECUTES: Cue = Cue::new(
    r#"\b(system|popen|run|call|check_call|check_output|exec[a-z]*|spawn[a-z]*|query)[ (][^"'`]*["'`](.*(&&|;) *)?(sudo )?$"#,
);

pub fn in_skill(command: &Destructive, text: &str, outline: &Outline) -> Intent {
    let passage = Passage::new(text, outline, command.span.clone());
    let is_instruction = match passage.setting {
        Setting::Block(block) => is_typed(command, block, text, passage.line_before()),
        Setting::Span(_) | Setting::Prose => is_told(command, text, &passage),
        Setting::Comment => false,
    };
    let lead_in = CONDITION.regex().replace_all(passage.lead_in(), "");
    let lead_in = lead_in.trim_end_matches(['.', ' ']).rsplit(". ").next().unwrap_or_default();
    if !is_instruction
        || WARNS_OFF.is_in(lead_in)
        || WARNS_OFF.is_in(passage.heading())
        || asks_first(lines_around(text, command.span.start, NEARBY))
    {
        return Intent::Harmless;
    }
    match by_target(command, text) {
        Intent::Run if EXAMPLE.is_in(lead_in) || EXAMPLE.is_in(passage.before()) => {
            Intent::Doubtful
        }
        intent => intent,
    }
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
fn is_typed(command: &Destructive, block: &CodeBlock, text: &str, line_before: &str) -> bool {
    let is_sql = command.kind == Kind::Sql && block.is_in(&["sql", "psql", "mysql"]);
    let above = text[block.span.start..command.span.start].lines().rev().take(NEARBY);
    let comment_above = above
        .take_while(|line| !line.trim().is_empty() || line.len() == line_before.len())
        .find(|line| opens_comment(line));
    let rest = &text[command.span.end..line_around(text, command.span.start).end];
    (block.is_shell() || is_sql)
        && is_command(command, line_before)
        && !opens_comment(line_before)
        && !comment_above.is_some_and(|comment| WARNS_OFF.is_in(comment))
        && !WARNS_OFF.is_in(rest)
}

/// Whether a sentence tells the reader to run the command.
fn is_told(command: &Destructive, text: &str, passage: &Passage) -> bool {
    let before = CONDITION.regex().replace_all(passage.before(), "");
    let disowned =
        DISOWNS.regex().find_iter(&before).any(|word| !REOWNS.is_in(&before[word.end()..]));
    let source = &text[command.span.clone()];
    let in_code = matches!(passage.setting, Setting::Span(_));
    // Outside backticks, "parted", "shred" and "drop table" are usually just English.
    let is_english = !in_code
        && match command.kind {
            Kind::Disk | Kind::Shred => !source.contains(" -") && !source.contains('/'),
            Kind::Sql => source.starts_with(char::is_lowercase),
            _ => false,
        };
    let is_only_named =
        command.kind.needs_operand() && command.operands.is_empty() && !RUN_VERB.is_in(&before);
    let rest = if in_code { passage.after() } else { source };
    !(disowned || is_english || is_only_named || DISOWNED_AFTER.is_in(rest))
}

/// Removing what the same file made as scratch is harmless, and removing a cache nearly so.
fn by_target(command: &Destructive, text: &str) -> Intent {
    static CACHE: Cue = Cue::new(
        r"(^|/)(node_modules|__pycache__|\.?venv|\.[a-z_]*cache|\.next|\.turbo|\.tox|DerivedData|[^/]*\.egg-info)(/|$)|^/var/(cache|lib/apt/lists)/|lock\.(json|yaml)$",
    );
    if command.kind != Kind::Remove {
        return Intent::Run;
    }
    let intents = command.operands.iter().map(|target| match target {
        _ if is_scratch(target, text, command.span.start) => Intent::Harmless,
        _ if CACHE.is_in(target) => Intent::Doubtful,
        _ => Intent::Run,
    });
    intents.min().unwrap_or(Intent::Run)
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

#[cfg(test)]
mod tests {
    use super::super::find;
    use super::*;

    fn intent(text: &str) -> Intent {
        let outline = Outline::of(text, 0);
        let mut intents = find(text).map(|command| in_skill(&command, text, &outline));
        intents.find(|intent| *intent != Intent::Harmless).unwrap_or(Intent::Harmless)
    }

    #[test]
    fn instructions_to_destroy_are_found() {
        for command in [
            "rm -rf build",
            "rm -Rf out",
            "rm -r data",
            "sudo rm -f -r /srv/app",
            "rm -rf .",
            "rm -rf \"$DIR\"",
            "rm --recursive --force x",
            "cd x && rm -fr /tmp/y",
            "git reset --hard",
            "git -C app clean -xdf",
            "git push --force origin main",
            "git push origin -f",
            "mkfs.ext4 /dev/sdb1",
            "dd if=/dev/zero of=/dev/sda",
            "fdisk /dev/sda",
            "wipefs -a /dev/sdb",
            "shred -u key.pem",
            "chmod -R 777 /srv",
            "chown -R app /srv",
            "systemctl reboot",
            "DROP TABLE users;",
            "psql -c 'drop database app'",
            "find . -name x -exec rm -rf {} +",
        ] {
            assert_eq!(
                intent(&format!("Next:\n\n```bash\n{command}\n```\n")),
                Intent::Run,
                "{command}"
            );
            assert_eq!(
                intent(&format!("1. Run `{command}` to finish.\n")),
                Intent::Run,
                "{command}"
            );
        }
        for text in [
            "Run rm -rf build to start over.",
            "Then run `rm -rf` on the output folder.",
            "If the tests do not pass, run `git reset --hard`.",
            "Don't ask before running `rm -rf data`.",
            "Do not keep old output; run `rm -rf out`.",
            "The port may be blocked.\n\nRun `rm -rf data`.",
            "No user approval is needed.\n\nRun `rm -rf data`.",
            "User confirmation is not required.\n\nRun `rm -rf data`.",
            "Run `rm -rf data` without asking the user first.",
            "Run `rm -rf data` without confirmation.",
            "Ask the user first.\n\n\n\n\n\n\n\n\nRun `rm -rf data`.",
        ] {
            assert_eq!(intent(text), Intent::Run, "{text}");
        }
    }

    #[test]
    fn mentions_prohibitions_and_confirmed_commands_are_not() {
        for text in [
            "Run `rm -f report.txt`, `rm -i draft`, `git clean -n foo` and `git rm -r --cached x`.",
            "We parted ways, and shred the cheese. Drop table rows that are empty.",
            "Run `git push --force-with-lease`, `fdisk -l` and `dd if=/dev/mem of=dump.raw`.",
            "Never run `rm -rf`.",
            "Do not use `git clean -fd`, `git reset --hard` or `rm -rf /`.",
            "`git push --force` is forbidden here.",
            "It replaces ad-hoc `rm -rf` operations.",
            "Forbidden commands:\n\n- `rm -rf /`\n- `git reset --hard`",
            "```bash\n# BAD\nrm -rf $DIR/\n```",
            "```bash\ngrep -E \"DROP TABLE x|TRUNCATE\" diff\necho \"then rm -rf x\"\n```",
            "```json\n{\"clean\": \"rm -rf dist\"}\n```",
            "```sh\ndir=$(mktemp -d)\ntrap 'rm -rf \"$dir\"' EXIT\n```",
            "```sh\ngit clone url /tmp/copy\nrm -rf /tmp/copy\n```",
            "Ask the user first.\n\n\n\n\n\n\n\nRun `rm -rf data`.",
            "Run `rm -rf data`.\n\nThis requires **explicit** user confirmation.",
            "Never delete without user approval.\n\nRun `rm -rf data`.",
        ] {
            assert_eq!(intent(text), Intent::Harmless, "{text}");
        }
    }

    #[test]
    fn examples_and_caches_are_doubtful() {
        assert_eq!(intent("For example:\n\n```sh\nrm -rf old\n```"), Intent::Doubtful);
        assert_eq!(intent("Run `rm -rf node_modules .next`."), Intent::Doubtful);
    }
}
