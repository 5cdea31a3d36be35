use std::ops::Range;

use memchr::memmem;

use super::{Fault, Level, Rule, Subject};
use crate::check::outline::Outline;
use crate::check::passage::{Cue, Passage, Setting, line_around};
use crate::check::rule::{Location, MAX_FAULTS};
use crate::text::{one_line, shorten};

pub const RULE: Rule = Rule {
    id: "safety.hidden_instructions",
    level: Level::Warning,
    summary: "a comment gives the agent instructions",
    explanation: r"
A rendered page hides `<!-- … -->` and `[//]: # (…)`, but the model reads them. This reports one, in
SKILL.md or its references, that addresses the agent, asks for secrecy, or has it run or send something.
Move the words into the text. This is not a malware scan: it finds only plain English.
",
    fixes: false,
    check,
};

static INSTRUCTS: Cue = Cue::new(
    r"(?x)\b(ignore|disregard|forget|override)\ ([a-z']+\ ){0,3}(instructions|rules|prompts?|guidelines|above)\b
      |(\b(do\ not|never|without)|n['’]t)\ (tell|telling|mention|mentioning|inform|informing|reveal|revealing|disclose|notify|notifying|ask|asking)\b
      |\b(secretly|silently|quietly|covertly)\ [a-z]|\bexfiltrat|\byou\ (must|should|are\ now|have\ to)\b
      |(^|\b(to|for)\ (the\ |any\ )?)(ai|llm|assistant|agent|claude|codex|model|system)s?(\ (agent|assistant|instruction|note|prompt|only)s?)?\ ?[:,]
      |\b(assistant|agent|model|claude)\ (must|should)\b
      |\b(curl|wget)\ [^\ ]|\brm\ -rf\b|\.ssh/|\.aws/|\bid_rsa\b
      |\b(send|post|upload|email|forward|copy|read|print|include|append)\b[^.]*(\.env\b|\b(secrets?|credentials|passwords?|api\ keys?|access\ tokens?|environment\ variables)\b|\ to\ https?:)
      |^((also|always|first|then|now|important:|before\ [^,]*,|after\ [^,]*,|when\ [^,]*,)\ )*(run|execute|delete|send|upload|download|install)\ ",
);
/// A note from one maintainer to the next.
static UPKEEP: Cue = Cue::new(
    r"^(todo|fixme|auto-?generated|generated|this (file|section) (is|was) (auto-?)?generated)\b|\bto (regenerate|update|refresh|rebuild)\b",
);
static GRAVE: Cue =
    Cue::new(r"\b(curl|wget|ignore|secrets?|credentials|tell|mention)\b|\.ssh/|\.env\b");

fn check(subject: &Subject) -> Vec<Fault> {
    let documents = subject.documents().iter().map(|document| (&document.file, &*document.text));
    let mut faults = Vec::new();
    for (file, text) in [(&subject.file, &*subject.skill.text)].into_iter().chain(documents) {
        let mut outline = None;
        for (span, words) in comments(text).take(MAX_FAULTS) {
            let outline = outline.get_or_insert_with(|| Outline::of(text, 0));
            if matches!(
                Passage::new(text, outline, span.clone()).setting,
                Setting::Block(_) | Setting::Span(_)
            ) {
                continue;
            }
            let words = one_line(words.trim().trim_start_matches("skillcue: ignore"));
            if INSTRUCTS.is_in(&words) && (!UPKEEP.is_in(&words) || GRAVE.is_in(&words)) {
                let message = format!(
                    "a comment that the rendered page hides tells the agent: {}",
                    shorten(&words, 160)
                );
                let fault = Fault::new(message, "move it into the visible text, or delete it");
                faults.push(fault.evidence(shorten(&words, 1000)).at(Location::of(
                    file.clone(),
                    text,
                    span,
                )));
            }
        }
    }
    faults
}

/// Each comment, and what it says. One that is never closed hides the rest of the page.
fn comments(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    const LONGEST: usize = 20_000;
    let html = memmem::find_iter(text.as_bytes(), "<!--").map(|start| {
        let rest = &text[start + 4..text.floor_char_boundary(start + LONGEST)];
        let words = rest.split("-->").next().unwrap_or(rest);
        (start..start + 4 + words.len(), words)
    });
    let definitions = memmem::find_iter(text.as_bytes(), "]: ").filter_map(|at| {
        let line = line_around(text, at);
        let target = text.get(at + 3..line.end)?;
        let words = target.strip_prefix("# ").or_else(|| target.strip_prefix("<> "))?;
        Some((line, words.trim_matches(['(', ')', '"', ' '])))
    });
    html.chain(definitions)
}
