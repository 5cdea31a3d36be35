//! Takes a description apart into sentences, quotations and clauses.

/// From one of these on, a sentence says what the skill is not for.
const DISCLAIMERS: [&str; 17] = [
    "avoid using",
    "distinct from",
    "do not ",
    "does not ",
    "don't ",
    "except ",
    "instead of",
    "never ",
    "not for ",
    "not intended",
    "not to be",
    "not when",
    "prefer over",
    "rather than",
    "should not",
    "skip when",
    "unlike ",
];
/// A sentence that starts with one of these may open with words addressed to the model.
const CUES: &str = "activate activates also always call invoke must should this trigger triggered \
    triggers use used useful when whenever";
/// What those openings are made of, besides.
const OPENINGS: &str = "about agent any are as ask asked asks be for if include includes is it \
    keywords like mention mentions need needs on or phrases proactively request requests says \
    skill someone such terms the to user users want wants with you";
const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", " vs", " incl"];
/// A sentence that one of these labels is a translation of the rest.
const LANGUAGES: &str = "Arabic Chinese Dutch French German Hebrew Hindi Indonesian Italian \
    Japanese Korean Polish Portuguese Russian Spanish Thai Turkish Ukrainian Vietnamese";
/// Clauses are joined up to this many words, so that a prompt keeps its subject.
const ENOUGH_WORDS: usize = 5;
/// The same, where a sentence lists occasions, each of which stands alone.
const ENOUGH_FOR_OCCASION: usize = 2;

/// The length of the quotation that starts `text`, marks included, and what it says.
fn quotation(text: &str) -> Option<(usize, &str)> {
    const LONGEST: usize = 600;
    let open = text.chars().next()?;
    let close = match open {
        '"' | '\'' => open,
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        '«' => '»',
        _ => return None,
    };
    let rest = &text[open.len_utf8()..];
    let mut ends = rest[..rest.floor_char_boundary(LONGEST)].match_indices(close);
    // An apostrophe inside a word closes nothing.
    let (end, _) = ends.find(|(at, mark)| {
        !rest[at + mark.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
    })?;
    Some((open.len_utf8() + end + close.len_utf8(), &rest[..end]))
}

enum Token<'a> {
    Plain(char),
    Quoted(&'a str),
}

/// Each quotation, and each character outside them, with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let (mut at, mut in_word) = (0, false);
    std::iter::from_fn(move || {
        let (start, c) = (at, text[at..].chars().next()?);
        let quoted = if in_word { None } else { quotation(&text[at..]) };
        in_word = c.is_ascii_alphanumeric();
        at += quoted.map_or(c.len_utf8(), |(length, _)| length);
        Some((start, quoted.map_or(Token::Plain(c), |(_, said)| Token::Quoted(said))))
    })
}

pub fn quotations(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter_map(|(_, token)| match token {
        Token::Quoted(said) => Some(said),
        Token::Plain(_) => None,
    })
}

/// Splits at the characters outside quotations that `is_end` picks, and drops those.
fn split_at(text: &str, mut is_end: impl FnMut(usize, char) -> bool) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, token) in tokens(text) {
        if let Token::Plain(c) = token
            && is_end(at, c)
        {
            pieces.push(text[start..at].trim());
            start = at + c.len_utf8();
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The sentences of a one-line text, without translations and what the skill is not for.
pub fn claims(text: &str) -> impl Iterator<Item = &str> {
    let sentences = split_at(text, |at, c| match c {
        '.' | '!' | '?' => {
            text[at + 1..].chars().next().is_none_or(char::is_whitespace)
                && !ABBREVIATIONS.iter().any(|short| text[..at].ends_with(short))
        }
        _ => c == '。',
    });
    let is_translation = |sentence: &str| {
        sentence.split_once(':').is_some_and(|(label, _)| LANGUAGES.split(' ').any(|l| l == label))
    };
    sentences
        .into_iter()
        .filter(move |sentence| !is_translation(sentence))
        .map(claim)
        .filter(|claim| !claim.is_empty())
}

fn claim(sentence: &str) -> &str {
    // Quotations are blanked: "it does not work" is a request, not a disclaimer.
    let mut plain = " ".repeat(sentence.len()).into_bytes();
    for (at, token) in tokens(sentence) {
        if let Token::Plain(c) = token {
            plain[at] = u8::try_from(c).ok().filter(u8::is_ascii).unwrap_or(b' ');
        }
    }
    let plain = String::from_utf8_lossy(&plain).to_ascii_lowercase();
    let starts_word = |at: &usize| !plain[..*at].ends_with(|c: char| c.is_ascii_alphabetic());
    let found = DISCLAIMERS.iter().filter_map(|words| plain.find(words).filter(starts_word));
    let end = found.min().unwrap_or(sentence.len());
    let refers = plain[..end].contains(" instead")
        || (plain.starts_with("for ") && plain.contains(", use "));
    if refers { "" } else { sentence.get(..end).unwrap_or_default().trim() }
}

/// A sentence as one or more requests: no "Use when the user wants to", and a long list in parts.
pub fn requests(sentence: &str) -> Vec<String> {
    let text = without_opening(sentence);
    let mut depth = 0_usize;
    let clauses = split_at(text, |at, c| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        let spaced = text[at + c.len_utf8()..].starts_with(' ');
        let is_dash = matches!(c, '-' | '—' | '–') && text[..at].ends_with(' ');
        depth == 0 && spaced && (is_dash || matches!(c, ',' | ';'))
    });
    let enough = if is_occasion(sentence) { ENOUGH_FOR_OCCASION } else { ENOUGH_WORDS };
    let is_short = |text: &str| without_conjunction(text).split(' ').nth(enough - 1).is_none();
    let mut requests: Vec<String> = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        let is_short_tail = clauses.len() - at <= 2 && is_short(&clauses[at..].join(" "));
        match requests.last_mut() {
            Some(last) if is_short_tail || is_short(last) => last.extend([", ", clause]),
            _ => requests.push(without_opening(without_conjunction(clause)).into()),
        }
    }
    requests
}

/// Whether a sentence says when to use the skill.
pub fn is_occasion(sentence: &str) -> bool {
    without_opening(sentence).len() < sentence.len()
}

fn without_conjunction(clause: &str) -> &str {
    ["or ", "and "].iter().find_map(|word| clause.strip_prefix(word)).unwrap_or(clause)
}

fn without_opening(sentence: &str) -> &str {
    let is_in = |list: &str, word: &str| {
        let word = word.trim_end_matches([':', ',']);
        list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
    };
    let mut rest = sentence;
    while let Some((word, after)) = rest.split_once(' ')
        && (is_in(CUES, word) || (rest.len() < sentence.len() && is_in(OPENINGS, word)))
    {
        rest = after;
    }
    rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn all_requests(text: &str) -> Vec<String> {
        claims(text).flat_map(requests).collect()
    }

    #[test]
    fn openings_and_disclaimers_are_left_out() {
        let text = "Edits .env files, e.g. for Node.js. Use when the user wants to rotate a key, \
            not for audits. Do not use for vaults. For logs, use tailer. Use lint instead for style. French: 'clé'.";
        assert_eq!(all_requests(text), ["Edits .env files, e.g. for Node.js", "rotate a key,"]);
    }

    #[test]
    fn a_long_list_is_cut_between_clauses_but_not_inside_brackets() {
        let text = "Merges, splits, or rotates scans (A4, A5), fills in a tax form, or OCR. Use for forms, old scans, or tax returns";
        assert_eq!(
            all_requests(text),
            [
                "Merges, splits, or rotates scans (A4, A5)",
                "fills in a tax form, or OCR",
                "forms, old scans",
                "tax returns"
            ]
        );
    }

    #[test]
    fn apostrophes_and_disclaimers_inside_quotations_are_text() {
        let text = "The user's words: 'it's broken. Help', \"it does not work\" or 「壊れた」.";
        let found: Vec<_> = claims(text).flat_map(quotations).collect();
        assert_eq!(found, ["it's broken. Help", "it does not work", "壊れた"]);
    }

    proptest! {
        #![proptest_config(seeded(1000))]
        #[test]
        fn quotations_come_from_the_text(text in "(use |do not |é|한|e.g|a|[ .,;—。'\"“”「」()]){0,24}") {
            prop_assert!(claims(&text).flat_map(quotations).all(|said| text.contains(said)));
            prop_assert!(all_requests(&text).iter().all(|request| request.len() <= 2 * text.len()));
        }
    }
}
