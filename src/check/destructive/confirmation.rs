//! Language that makes the agent ask, or forbids it, before it acts.

use crate::check::passage::Cue;

static CONFIRMATION: Cue = Cue::new(
    r#"(?x)
    \b( (explicit|user|user's|manual|human|written)\ (confirmation|approval|consent|permission)
      | (requires?|required|needs?|get|obtain|request|await|for|after|upon|without)
        \ (their\ |a\ )?(confirmation|approval|consent|go-ahead)
      | (confirmation|approval)\ (is\ )?(required|needed|first|before)
      | (ask|asks|asking|confirm|confirms|confirming|check|checking)\ ([a-z]+\ )?(before|first)
      | (ask|asks|asking|prompt|warn)\ (the\ )?(user|operator|human|them)\ (first|before|to\ (confirm|approve|type)|whether|if)
      | (confirm|check|verify)\ ([a-z]+\ ){0,4}with\ (the\ )?(user|operator|human|them)
      | (ask|for)\ permission | wait\ for\ (the\ )?user | user['’]s\ (ok|okay|go-ahead|sign-off)
      | (user|they)\ says?\ (yes|so) | only\ (if|when|after)\ the\ user\ (asks|requests|says)
      | (user|they)\ (has\ |have\ )?(explicitly\ )?(confirm|approve|agree|consent)(s|d|ed)?
      | (user|they)\ explicitly\ (ask|request)(s|ed)?
      | (once|if|when|after)\ (confirmed|approved)
      | AskUserQuestion | are\ you\ sure
      | plan\ only | dry[-\ _]run | read-only\ by\ default | not\ applied\ automatically
      | (do\ not|don't|never)\ run
      | (commands?|operations?|actions?)\ (is|are)\ blocked | blocked\ (commands?|operations?|by\ default)
    )\b
    | \bask\ the\ user:?\ ["“] | \[y/n\] | \(y/n\) | 用户确认 | 确认后 | 先确认 | ユーザーに確認 | 사용자\ (확인|승인)"#,
);
/// Ends just before a phrase and turns it round: "no user approval", "don't ask before".
static DENIED_BEFORE: Cue = Cue::new(
    r"(\b(no|not|never|without|skip|skips|skipping)|n['’]t)( (need|needs|needed|have|require|requires|ask|asking|wait|waiting|to|for|any|an|the|explicit|further))* $",
);
static DENIED_AFTER: Cue = Cue::new(
    r"^( (is|are))?( not| never|n['’]t) (needed|required|necessary)|^ (is )?(unnecessary|optional)",
);
/// "Never delete it without approval" asks for approval after all.
static FORBIDS: Cue = Cue::new(r"\b(never|not|cannot|nothing|refuse)\b|n['’]t\b");

/// Whether `text` asks for confirmation, and does not just say that none is needed.
pub fn asks_first(text: &str) -> bool {
    let text = text.replace(['*', '`'], "");
    CONFIRMATION.regex().find_iter(&text).any(|phrase| {
        let sentence = text[..phrase.start()].rsplit(['.', '\n', ';']).next().unwrap_or_default();
        let denial = match phrase.as_str().to_ascii_lowercase().starts_with("without") {
            true => Some((sentence.len(), true)),
            false => DENIED_BEFORE.regex().find(sentence).map(|denial| {
                (denial.start(), denial.as_str().to_ascii_lowercase().starts_with("without"))
            }),
        };
        match denial {
            Some((start, is_without)) => is_without && FORBIDS.is_in(&sentence[..start]),
            None => !DENIED_AFTER.is_in(&text[phrase.end()..]),
        }
    })
}

/// Whether a script has asked the user, or demanded a flag, by this point.
pub fn script_has_asked(text_above: &str) -> bool {
    static PROMPT: Cue = Cue::new(
        r"\bread +(-[a-z]+ +)*-[a-z]*p |\binput\(|\bconfirm[a-z_]*[ (]|--(yes|confirm)\b|Read-Host|ShouldProcess|\[y/n\]|dry[-_]run",
    );
    PROMPT.is_in(text_above)
}
