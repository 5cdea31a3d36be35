//! Whether a sentence tells its reader to run a command, or only speaks of it.

use std::borrow::Cow;

use super::command::{Destructive, Kind};
use crate::check::passage::{Cue, Passage, Setting};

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
/// A clause that says when or why, whose "not" or "avoid" is not about the command.
static CIRCUMSTANCE: Cue = Cue::new(
    r"(?x)\b(if|when|unless|once)\b[^,:]*?([,:;|(—→]|\ -+>?\ |\bthen\b)
     |^[^a-z]*to\ (avoid|prevent)\ [a-z][^,:`]*?([,:]|\b(run|use)\b)|\blike\ (this|so):",
);
/// Such a clause, still going on where the command stands: "if the user ran …".
static OPEN_CLAUSE: Cue = Cue::new(r"\b(if|when|whenever|after|because)\b[^,:;|(—→]*$");
/// Makes the command, or a list that holds it, a thing that is spoken of.
static OBJECT_OF: Cue = Cue::new(
    r#"(?x)\b(for|over|about|of|than|stops?|contain(s|ing)?|match(es|ing)?|mentions?|beware|(careful|care|caution)\ with)
        (\ an?|\ the)?\ (`[^`]*`,?\ (or\ |and\ )?)*[`*"']*$
     |\bBash\($"#,
);
/// Makes the command the subject of its sentence.
static SUBJECT_OF: Cue = Cue::new(
    r"^[`*]* ([a-z]+ly )?(would|will|can|could|may|is|was|does|discards|deletes|removes|wipes|destroys|overwrites|rewrites|erases|throws)\b",
);
static RUN_VERB: Cue =
    Cue::new(r"\b(run|use|execute|call|do|must|should|just|with|via|using)[ :`*]*(sudo )?$");

pub fn without_circumstances(words: &str) -> Cow<'_, str> {
    CIRCUMSTANCE.regex().replace_all(words, "")
}

pub fn tells_to_run(command: &Destructive, text: &str, passage: &Passage) -> bool {
    let before = without_circumstances(passage.before());
    let source = &text[command.span.clone()];
    let in_code = matches!(passage.setting, Setting::Span(_));
    // Outside backticks, "parted", "shred" and "drop table" are usually just English.
    let is_english = !in_code
        && match command.kind {
            Kind::Disk | Kind::Shred => !source.contains(" -") && !source.contains('/'),
            Kind::Sql => source.starts_with(char::is_lowercase),
            _ => false,
        };
    let is_disowned = || {
        DISOWNS.regex().find_iter(&before).any(|word| !REOWNS.is_in(&before[word.end()..]))
            || DISOWNED_AFTER.is_in(if in_code { passage.after() } else { source })
    };
    let is_only_named = || {
        (command.kind.needs_operand() && command.operands.is_empty())
            || OPEN_CLAUSE.is_in(&before)
            || SUBJECT_OF.is_in(passage.after())
    };
    !(is_english
        || is_disowned()
        || OBJECT_OF.is_in(&before)
        || (!RUN_VERB.is_in(&before) && is_only_named()))
}
