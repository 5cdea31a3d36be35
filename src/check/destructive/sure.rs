//! Whether a command that reads like an instruction is sure enough of harm to block.

use super::command::{Destructive, Kind};
use super::intent::{CACHE, Intent, TO_TYPE};
use crate::check::language::is_english_near;
use crate::check::outline::Outline;
use crate::check::passage::{Cue, Passage, Setting, line_around};

/// Just before a command: the reader is told to run it.
static ORDERS: Cue = Cue::new(
    r"(\b(run|runs|running|use|execute|call|do|must|should|just|with|via|using|then|by)|[→:]|->|^[^a-z(]*)[ :`*]*([^`]*(&&|;) *)?(sudo )?$",
);
/// A section that is there to be looked up, and not followed.
static CATALOGUE: Cue = Cue::new(
    r"\b(commands|recipes|reference|cheat ?sheet|patterns|practices|examples?|samples?|tips|pitfalls|mistakes|comparison|syntax)\b",
);
/// An operand that stands for another.
static PLACEHOLDER: Cue =
    Cue::new(r"[<\[]|(^|[^$])\{|\.\.\.|path/to|\b(your|my|some|example)[-_]|[-_]name\b|/dev/sdx");

pub fn in_skill(command: &Destructive, text: &str, outline: &Outline) -> Intent {
    let passage = Passage::new(text, outline, command.span.clone());
    let is_order = match passage.setting {
        Setting::Block(block) if !block.is_shell() => TO_TYPE.is_in(passage.lead_in()),
        Setting::Block(_) => TO_TYPE.is_in(passage.lead_in()) || !is_catalogue(&passage),
        _ => ORDERS.is_in(passage.before()),
    };
    // In another language, the words that ask first or forbid it would go unread.
    let is_sure = is_order && is_english_near(text, outline, command.span.start);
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
    let is_placeholder = command.operands.iter().any(|operand| PLACEHOLDER.is_in(operand));
    let own = |target: &&str| of_target(target, text);
    match command.kind {
        Kind::Remove => command.operands.iter().map(own).min().unwrap_or(Intent::Doubtful),
        Kind::ChangeOwner => Intent::Doubtful,
        Kind::Reset | Kind::ForcePush | Kind::Clean => Intent::Run,
        _ if is_placeholder => Intent::Doubtful,
        _ => Intent::Run,
    }
}

fn of_target(target: &str, text: &str) -> Intent {
    static BUILT: Cue = Cue::new(
        r"(?x)(^|[/._$<{-])(build|dist|out|outputs?|target|obj|coverage|htmlcov|generated|gen|artifacts|site|cache|caches
          |te?mp|te?mpdir|scratch|staging|work|workdir|unpacked|extracted|pods|gradle|nuxt|terraform)([/._>}-]|$)|\.(lock|log|pyc|zip)$",
    );
    static TEMPORARY: Cue =
        Cue::new(r"^(/private|/var)?/tmp/[^*]|^\$\{?te?mp(dir)?(:-/tmp)?\}?/[^*]");
    static SKILLS_OWN: Cue = Cue::new(r"skill_dir|plugin_data|basedir\}|script_dir");
    static USERS_OWN: Cue =
        Cue::new(r"^\$\{?([0-9@*]|home\b|pwd\b|[a-z_]*(project|repo|user|data))");
    let value = assigned(target, text).unwrap_or_default();
    let is_outside =
        target.starts_with(['/', '~']) || target.starts_with("..") || target.starts_with("$HOME");
    if TEMPORARY.is_in(target)
        || CACHE.is_in(target)
        || value.contains("mktemp")
        || BUILT.is_in(value)
    {
        Intent::Harmless
    } else if BUILT.is_in(target)
        && !["/tmp", "/tmp/", "/tmp/*"].contains(&target)
        && !target.contains("/../")
    {
        if is_outside { Intent::Doubtful } else { Intent::Harmless }
    } else if SKILLS_OWN.is_in(target) || SKILLS_OWN.is_in(value) {
        Intent::Unlikely
    } else if PLACEHOLDER.is_in(target)
        || (target.starts_with('$')
            && !USERS_OWN.is_in(target)
            && !value.starts_with(['/', '~'])
            && !USERS_OWN.is_in(value))
    {
        Intent::Doubtful
    } else {
        Intent::Run
    }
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
