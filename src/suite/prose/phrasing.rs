//! What a heading says, and where in a line its prompt is.

use crate::suite::spelling::{Polarity, fold, list_label, list_label_among_triggers, listed};

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('„', '“'), ('«', '»'), ('「', '」'), ('`', '`'), ('\'', '\'')];
const ARROWS: [&str; 4] = ["→", "⇒", " -> ", " => "];
/// A heading with one of these is followed by remarks.
const REMARK_WORDS: &str = "why how if whether note notes result results rationale criteria setup \
    steps behavior behaviour output summary checklist";
/// So is one with one of these, unless it has a label.
const CHECK_WORDS: &str = "check verify confirm ensure expected";
/// These turn a label round, as in "should trigger another skill". Only a plain denial still holds.
const TURNING_WORDS: &str = "instead other another false";
const LONGEST_HEADING: usize = 16;

/// What a heading makes of the prompts under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Labelled(Polarity),
    /// There are none: it is about something else.
    Remarks,
    /// They keep the label of the heading above.
    Neutral,
}

/// Words such as "Negative cases" are a label only in a file that `is_about_triggers`.
pub fn topic(heading: &str, is_about_triggers: bool) -> Topic {
    let clauses = heading.split(['(', '（', '—', '–', ':']);
    let mut topics = clauses.map(|clause| topic_of_clause(clause, is_about_triggers));
    match topics.find(|topic| *topic != Topic::Neutral) {
        Some(Topic::Labelled(Polarity::Load)) if heading.contains("instead") => Topic::Remarks,
        topic => topic.unwrap_or(Topic::Neutral),
    }
}

fn topic_of_clause(clause: &str, is_about_triggers: bool) -> Topic {
    // Chinese has no spaces: these are "should" and "not" before "trigger".
    if let Some((before, _)) =
        clause.split_once("触发").filter(|(before, _)| before.contains(['应', '不']))
    {
        return Topic::Labelled((!before.contains('不')).into());
    }
    let main = clause.replace('’', "'").to_lowercase();
    let words = main.split(|c: char| !c.is_alphabetic() && c != '\'');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.len() > LONGEST_HEADING {
        return Topic::Neutral;
    }
    let has = |table| words.iter().any(|word| listed(table, word));
    if has(REMARK_WORDS) {
        return Topic::Remarks;
    }
    let is_turned = has(TURNING_WORDS);
    let is_about_triggers = is_about_triggers && !is_turned;
    // At each word, the longest label that starts there: "should not trigger" holds "not trigger".
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let label_to = |end: usize| {
            let key = fold(&words[at..end].concat());
            let is_whole = at == 0 && end == words.len();
            let label = if is_whole && is_about_triggers {
                list_label_among_triggers(&key)
            } else {
                list_label(&key)
            }?;
            (label.is_specific || is_about_triggers).then_some((end, label.verdict))
        };
        let longest = (at + 1..=words.len().min(at + 5)).rev().find_map(label_to);
        found.extend(longest.map(|(_, polarity)| polarity));
        at = longest.map_or(at + 1, |(end, _)| end);
    }
    // "Edge cases that should trigger" has a label.
    if found.iter().any(|polarity| *polarity != Polarity::Edge) {
        found.retain(|polarity| *polarity != Polarity::Edge);
    }
    found.dedup();
    match found[..] {
        _ if is_turned && found != [Polarity::Stay] => Topic::Remarks,
        [] if has(CHECK_WORDS) => Topic::Remarks,
        [] => Topic::Neutral,
        [polarity] => Topic::Labelled(polarity),
        _ => Topic::Labelled(Polarity::Edge),
    }
}

/// Without the marks for bold, italics and code around it.
pub fn plain(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '_' | '`'))
}

/// The quoted prompt that `line` starts with, perhaps after an id or a mark, and what follows it.
pub fn quoted(line: &str) -> Option<(&str, &str)> {
    let opening = |(at, c)| Some((at, *QUOTES.iter().find(|(open, _)| *open == c)?));
    let (at, (open, close)) = line.char_indices().take(40).find_map(opening)?;
    let lead = line[..at].trim_end();
    let is_id = lead.split(' ').count() <= 3 && lead.ends_with([':', '.', ')', ']', '*', '-', '—']);
    if !is_id && lead.contains(char::is_alphabetic) {
        return None;
    }
    let inner = &line[at + open.len_utf8()..];
    let splits = || {
        inner.match_indices(close).map(|(end, mark)| (&inner[..end], &inner[end + mark.len()..]))
    };
    // A quote inside the prompt is followed by more of its words.
    let is_end = |(prompt, rest): &(&str, &str)| {
        !rest.trim_start().starts_with(char::is_alphanumeric)
            && (open != '"' || prompt.matches('"').count() % 2 == 0)
    };
    let is_sentence = |(prompt, _): &(&str, &str)| open != '\'' && prompt.split(' ').count() > 2;
    let (prompt, rest) =
        splits().take(64).find(is_end).or_else(|| splits().next().filter(is_sentence))?;
    Some((unquoted(prompt), rest)).filter(|(prompt, _)| !prompt.is_empty())
}

/// Without one pair of quotes around the whole of it.
pub fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |(open, close)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner: &&str| !inner.contains(close))
    };
    QUOTES.into_iter().find_map(inside).unwrap_or(text)
}

/// What stands before an arrow, and what it points at.
pub fn split_at_arrow(line: &str) -> (&str, Option<&str>) {
    let split = ARROWS.into_iter().find_map(|arrow| line.rsplit_once(arrow));
    split.map_or((line, None), |(before, after)| (before.trim(), Some(plain(after))))
}

/// The two sides of `**Key:** value`.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let value =
        if key.starts_with("**") { value.strip_prefix("**").unwrap_or(value) } else { value };
    Some((plain(key), value.trim()))
}

/// Whether it tells of a kind of request, as in "The user asks about tides", and is not one.
pub fn is_description(item: &str) -> bool {
    let item = item.to_lowercase();
    [
        "user ",
        "users ",
        "the user",
        "a user",
        "when the user",
        "when a user",
        "any request",
        "requests ",
    ]
    .iter()
    .any(|start| item.starts_with(start))
}
