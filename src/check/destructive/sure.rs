//! Whether a command that reads like an instruction is sure enough of harm to block.

use std::path::Path;

use super::command::{Destructive, Kind};
use super::intent::{CACHE, Intent, TO_TYPE};
use crate::check::language::is_english_near;
use crate::check::outline::Outline;
use crate::check::passage::{Cue, Passage, Setting, line_around, lines_around};

/// Just before a command: the reader is told to run it.
static ORDERS: Cue = Cue::new(
    r"(\b(run|runs|running|use|execute|call|do|must|should|just|with|via|using|then|by)|[→:]|->|^[^a-z(]*|^[^a-z]*(to|if|when|first|finally)\b[^,]*,)[ :*]*(sudo )?$",
);
/// Over a block of SQL: it is to be run.
static ORDERS_SQL: Cue =
    Cue::new(r"^[^a-z]*(drop|delete|remove|reset|wipe|clear|then|now|first|finally)\b");
/// Starts a list of commands that are only named.
static NAMES_SEVERAL: Cue =
    Cue::new(r"\b(commands|operations|actions|these|includes?|including)\b[^.]*:[* ]*$");
/// A section that is there to be looked up, and not followed.
static CATALOGUE: Cue = Cue::new(
    r"\b((useful|common|basic|essential|key|other) commands|recipes|reference|cheat ?sheet|patterns|practices|examples?|samples?|tips|pitfalls|mistakes|comparison|syntax)\b",
);
/// An operand that stands for another.
static PLACEHOLDER: Cue = Cue::new(
    r"[<\[]|(^|[^$])\{|\.\.\.|path/to|\b(your|my|some|example)[-_]|\b(your|my)(app|project|site)\b|[-_]name\b|/dev/sdx",
);
/// Near a command: it is one of the answers to a question.
static CHOSEN: Cue =
    Cue::new(r"\b(if|when|once) (they|the user) (types?|chooses?|picks?|selects?)\b");
/// Over a command: what it removes was made by a tool.
static NAMES_PRODUCTS: Cue = Cue::new(
    r"\b(build|cached|compiled|generated|intermediate|temporary) (artifacts|director(y|ies)|files|folders?|outputs?)\b|\b(re-?(build|generate|compile)|clean (re)?build)\b",
);
static TEMPORARY: Cue = Cue::new(
    r"^(/private|/var)?/tmp/[^*]|^\$\{?te?mp(dir)?(:-/tmp)?\}?/[^*]|^\$env:(te?mp|localappdata.temp)[\\/][^*]|mktemp",
);
/// In the project: what no build makes again, whatever stands beside it.
static AUTHORED: Cue = Cue::new(
    r"^(\./)?(\.|\*|\.git|\.env|app|backups?|content|data|db|docs?|migrations|notes|src|tests?|uploads)?/?\*?$",
);
/// How many lines around a command are searched for what makes or enters its folder.
const SAME_TASK: usize = 30;

pub fn in_skill(command: &Destructive, text: &str, outline: &Outline) -> Intent {
    let passage = Passage::new(text, outline, command.span.clone());
    let lead_in = passage.lead_in();
    let is_order = match passage.setting {
        // No command starts so: it is a test input for an injection.
        Setting::Block(_)
            if passage.line_before().trim_start().starts_with([';', '|', '&'])
                && !passage.continues_line() =>
        {
            false
        }
        Setting::Block(_) if TO_TYPE.is_in(lead_in) => true,
        Setting::Block(block) if !block.is_shell() => ORDERS_SQL.is_in(lead_in),
        Setting::Block(_) => {
            !is_catalogue(&passage) || command.operands.iter().any(|target| is_outside(target))
        }
        setting => {
            let before = passage.before();
            let outside_code =
                before.rsplit_once('`').filter(|_| matches!(setting, Setting::Span(_)));
            let words = outside_code.map_or(before, |(words, _)| words).trim_end_matches('`');
            let only_names = |words: &&str| NAMES_SEVERAL.is_in(words) && !TO_TYPE.is_in(words);
            ORDERS.is_in(words) && ![words, lead_in].iter().any(only_names)
        }
    };
    let is_tidying = command.kind == Kind::Remove
        && command.operands.iter().all(|target| may_be_product(target))
        && [lead_in, passage.before()].iter().any(|words| NAMES_PRODUCTS.is_in(words));
    // In another language, the words that ask first or forbid it would go unread.
    let is_sure = is_order
        && !is_tidying
        && is_english_near(text, outline, command.span.start)
        && !CHOSEN.is_in(lead_in)
        && !CHOSEN.is_in(passage.before());
    by_aim(command, text).max(if is_sure { Intent::Run } else { Intent::Unlikely })
}

/// A block of alternatives, each under a comment of its own, or one in a section of such blocks.
fn is_catalogue(passage: &Passage) -> bool {
    let lines: Vec<_> = passage.block_text().lines().map(str::trim).collect();
    let is_label = |line: &str| {
        let is_step = |words: &str| {
            words.starts_with(|c: char| c.is_ascii_digit()) || words.starts_with("Step")
        };
        line.strip_prefix("# ").is_some_and(|words| !is_step(words))
    };
    let groups = lines.windows(2).filter(|pair| pair[0].is_empty() && is_label(pair[1]));
    groups.count() >= 2 || passage.headings().any(|heading| CATALOGUE.is_in(heading))
}

pub fn by_aim(command: &Destructive, text: &str) -> Intent {
    let operands = command.operands.iter();
    match command.kind {
        Kind::Remove if removes_found_products(command, text) => Intent::Harmless,
        Kind::Remove => {
            let aim = |target: &&str| of_target(target, text, command.span.start);
            // What goes with the build's folders is most likely a product of it too.
            let is_tidying = operands.clone().any(|target| aim(target) == Intent::Harmless);
            let aims =
                operands.filter(|target| !(is_tidying && is_local_file(target))).map(|target| {
                    let is_product = is_tidying && may_be_product(target);
                    aim(target).max(if is_product { Intent::Unlikely } else { Intent::Run })
                });
            aims.min().unwrap_or(if is_tidying { Intent::Harmless } else { Intent::Doubtful })
        }
        Kind::Reset | Kind::Clean => {
            let mut words = text[command.span.clone()].split_whitespace();
            let named = words.find(|word| *word == "-C").and_then(|_| words.next());
            let folder = named.or_else(|| working_folder(text, command.span.start));
            let is_own =
                |folder| is_scratch(folder, text) || is_cloned(folder, text, command.span.start);
            match folder.is_some_and(is_own) {
                true => Intent::Harmless,
                false => Intent::Run,
            }
        }
        Kind::ForcePush => Intent::Run,
        Kind::Disk if spares_disks(&text[command.span.clone()]) => Intent::Unlikely,
        // The usual repair of a tool's folder after `sudo`.
        Kind::ChangeOwner
            if command.operands.last().is_some_and(|last| last.starts_with("~/.")) =>
        {
            Intent::Unlikely
        }
        _ if operands.clone().any(|operand| PLACEHOLDER.is_in(operand)) => Intent::Doubtful,
        Kind::ChangeOwner if !operands.clone().any(|operand| is_outside(operand)) => {
            Intent::Doubtful
        }
        _ => Intent::Run,
    }
}

/// Whether the command formats an image file, or is `wipefs` with no option, which only lists.
fn spares_disks(typed: &str) -> bool {
    static IMAGE: Cue = Cue::new(r#"\.(img|raw|qcow2)["']?( |$)"#);
    (IMAGE.is_in(typed) && !typed.contains("/dev/") && !typed.starts_with("dd "))
        || (typed.starts_with("wipefs") && !typed.contains(" -"))
}

/// Whether `find` supplies the targets, and looks only for products or in a scratch folder.
fn removes_found_products(command: &Destructive, text: &str) -> bool {
    static FINDS: Cue =
        Cue::new(r"\bfind +([^\s;&]+)([^;&]*)(?:-exec(?:dir)?|xargs(?: +[^\s;&]+)*) +$");
    static NAMED: Cue = Cue::new(r#" -i?(?:name|path) +["']?([^\s"']+)"#);
    let start = command.span.start;
    let Some(found) = FINDS.regex().captures(&text[line_around(text, start).start..start]) else {
        return false;
    };
    let tests = found[2].split(" -not ").next().unwrap_or_default();
    let tests = tests.split(" ! ").next().unwrap_or_default();
    let mut names = NAMED.regex().captures_iter(tests).peekable();
    let is_product = |name: &str| of_target(name, text, start) == Intent::Harmless;
    command.operands.iter().all(|operand| ["{}", "+"].contains(operand))
        && (is_scratch(&found[1], text)
            || (names.peek().is_some() && names.all(|name| is_product(&name[1]))))
}

fn is_outside(target: &str) -> bool {
    ["/", "~", "..", "$HOME", "${HOME"].iter().any(|start| target.starts_with(start))
}

fn is_local_file(target: &str) -> bool {
    !is_outside(target) && !target.contains(['$', '*']) && Path::new(target).extension().is_some()
}

/// Whether `target` is a plain path in the project, and none that people write by hand.
fn may_be_product(target: &str) -> bool {
    !is_outside(target) && !target.starts_with(['$', '.']) && !AUTHORED.is_in(target)
}

/// Where the last `cd` above `offset` leads.
fn working_folder(text: &str, offset: usize) -> Option<&str> {
    static ENTERS: Cue =
        Cue::new(r"(?m)(?:^|[;&(`])[ \t]*(?:cd|pushd) +([^\s;&]+)|\bpopd\b|^ *```");
    let from = text.ceil_char_boundary(offset.saturating_sub(80 * SAME_TASK));
    Some(ENTERS.regex().captures_iter(&text[from..offset]).last()?.get(1)?.as_str())
}

/// Whether `folder` is temporary or a cache, by its name or by the value of its variable.
fn is_scratch(folder: &str, text: &str) -> bool {
    static TOOLS_CACHE: Cue =
        Cue::new(r"/(caches|_npx|_cacache|\.m2/repository|\.[a-z]+-cache)(/|$)");
    let folder = folder.trim_matches(['"', '\'']);
    let names = [folder, assigned(folder, text).unwrap_or_default()];
    names.iter().any(|name| [&TEMPORARY, &CACHE, &TOOLS_CACHE].iter().any(|cue| cue.is_in(name)))
}

fn of_target(target: &str, text: &str, offset: usize) -> Intent {
    static BUILT: Cue = Cue::new(
        r"(?x)(^|[/._$<{-])(build|dist|out|outputs?|target|coverage|htmlcov|generated|artifacts|caches?|te?mp|te?mpdir|scratch|staging|unpacked|extracted)([/._>}-]|$)
          |^(\./|\$\{?)?(work(_?dir)?|_?site|gen|obj|pods)\b($|[/}:])|\.(lock|log|pyc|zip|iconset)$
          |(^|/)(vendor|deps|pods|obj|binaries|intermediate|cmakefiles|__snapshots__|_gen|test-results|storybook-static|[a-z]+-report)/?$",
    );
    static ONE_SKILL: Cue = Cue::new(r"/skills/[a-z0-9][a-z0-9_-]*/?$");
    // A hidden folder in the project is some tool's state, unless it is one of these.
    static PRECIOUS: Cue =
        Cue::new(r"^\.(git|hg|svn|env|ssh|aws|claude|codex|agents|vscode|idea|\*)");
    static SKILLS_OWN: Cue = Cue::new(r"skill_dir|plugin_data|basedir\}|script_dir");
    static USERS_OWN: Cue = Cue::new(r"^[/~]|^\$\{?([0-9@*]|home\b|pwd\b|[a-z_]*(project|repo))");
    let value = assigned(target, text).unwrap_or_default();
    let either = |cue: &Cue| cue.is_in(target) || cue.is_in(value);
    let local = target.trim_start_matches("./");
    let is_tool_state = local.len() > 1 && local.starts_with('.') && !PRECIOUS.is_in(local);
    let is_in_scratch = || {
        let folder = working_folder(text, offset).filter(|_| !is_outside(target));
        let is_tmp = |folder: &str| folder == "/tmp" && may_be_product(target);
        !target.starts_with('$')
            && folder.is_some_and(|folder| {
                is_tmp(folder) || is_scratch(folder, text) || is_cloned(folder, text, offset)
            })
    };
    match () {
        () if target.contains("/../") || ["/tmp", "/tmp/", "/tmp/*"].contains(&target) => {
            Intent::Run
        }
        () if is_scratch(target, text) || is_in_scratch() => Intent::Harmless,
        () if local.split_once('/').is_some_and(|(top, _)| is_cloned(top, text, offset)) => {
            Intent::Harmless
        }
        () if is_outside(target) && (BUILT.is_in(target) || ONE_SKILL.is_in(target)) => {
            Intent::Doubtful
        }
        () if is_outside(target) && !PLACEHOLDER.is_in(target) => Intent::Run,
        () if either(&BUILT)
            || is_made_earlier(local, &text[..line_around(text, offset).start]) =>
        {
            Intent::Harmless
        }
        () if either(&SKILLS_OWN) || (is_tool_state && !is_outside(target)) => Intent::Unlikely,
        () if !either(&USERS_OWN)
            && !AUTHORED.is_in(target)
            && (is_made_again(local, text, offset) || is_worked_on(local, text, offset)) =>
        {
            Intent::Unlikely
        }
        () if PLACEHOLDER.is_in(target) || (target.starts_with('$') && !either(&USERS_OWN)) => {
            Intent::Doubtful
        }
        () => Intent::Run,
    }
}

/// Whether a command above makes the folder.
fn is_made_earlier(target: &str, above: &str) -> bool {
    !target.starts_with(['$', '.']) && above.lines().rev().take(200).any(|line| makes(line, target))
}

/// Whether the folder is emptied only to be made afresh.
fn is_made_again(target: &str, text: &str, offset: usize) -> bool {
    let mut commands = lines_around(&text[offset..], 0, SAME_TASK).split(['\n', '&', ';']);
    commands.any(|command| makes(command, target))
}

/// Whether a command shortly above clones `folder`, which then holds nobody's work.
fn is_cloned(folder: &str, text: &str, offset: usize) -> bool {
    let mut commands = lines_around(&text[..offset], offset, SAME_TASK).split(['\n', '&', ';']);
    commands
        .any(|command| command.contains("git clone") && makes(command, folder.trim_matches('"')))
}

/// Whether a program nearby, and none that only reads, is given the folder or a file in it.
fn is_worked_on(target: &str, text: &str, offset: usize) -> bool {
    static PROGRAM: Cue = Cue::new(r"(?-i)^[a-z./$][^`:,]*$");
    static ONLY_READS: Cue = Cue::new(
        r"^(cat|cd|chmod|chown|do|du|echo|elif|find|for|git|grep|if|ls|printf|rm|sudo|test|then|tree|zip)$",
    );
    let is_within = |word: &str| {
        let path = word.trim_matches(['"', '\'']).trim_start_matches("./");
        let rest = path.strip_prefix(target.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    lines_around(text, offset, SAME_TASK).split(['\n', '&', ';']).any(|command| {
        let code = command.split(" #").next().unwrap_or_default().trim();
        let mut words = code.trim_start_matches("$ ").split([' ', '\t', '=']);
        let program = words.next().unwrap_or_default();
        let is_written = code.rsplit_once("> ").is_some_and(|(_, file)| is_within(file));
        // A wrapped sentence may start in lower case too.
        let is_prose = code.ends_with(['.', ':', ',']) || code.contains(" the ");
        is_written
            || (words.any(is_within)
                && !is_prose
                && !code.contains("rm -")
                && PROGRAM.is_in(program)
                && !ONLY_READS.is_in(program))
    })
}

/// Whether `command` makes the folder, as the last thing that it names.
fn makes(command: &str, target: &str) -> bool {
    static MAKES: Cue = Cue::new(r"^\s*(mkdir|git clone|git worktree add|unzip|cp -r)\b");
    let last = command.split_whitespace().next_back().unwrap_or_default().trim_matches('"');
    // `git clone URL` names the folder after the repository.
    let made = match last.rsplit_once('/').filter(|_| last.contains(':')) {
        Some((_, repository)) => repository.trim_end_matches(".git"),
        None => last.trim_start_matches("./").trim_end_matches('/'),
    };
    made == target.trim_end_matches('/') && MAKES.is_in(command)
}

/// What the text assigns to the variable that `target` starts with.
fn assigned<'a>(target: &str, text: &'a str) -> Option<&'a str> {
    let name = target.strip_prefix('$')?.trim_start_matches('{');
    let name = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .filter(|name| !name.is_empty())?;
    let start = text.find(&format!("{name}="))? + name.len() + 1;
    Some(text.get(start..line_around(text, start).end)?.trim().trim_matches(['"', '\'']))
}
