//! Takes a description apart into sentences and quotations.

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
pub fn split_at(text: &str, mut is_end: impl FnMut(usize, char) -> bool) -> Vec<&str> {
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

/// Whether a sentence says when to use the skill.
pub fn is_occasion(sentence: &str) -> bool {
    without_opening(sentence, false).len() < sentence.len()
}

/// Whether a word, in any case and with any mark after it, is in a list with spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    let word = word.trim_end_matches([':', ',', '.']);
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// A text without its "Use when the user wants to". Within a sentence, fewer words start one.
pub fn without_opening(text: &str, is_within: bool) -> &str {
    let (mut rest, mut last) = (text, "");
    while let Some((word, after)) = rest.split_once(' ') {
        let belongs = match last {
            "" if is_within => is_among("asks mentions needs wants when whenever", word),
            "" => is_among(CUES, word),
            // In "Use for user stories", the user is the subject.
            "for" if is_among("agent skill user", word) => false,
            _ => !last.ends_with(':') && (is_among(CUES, word) || is_among(OPENINGS, word)),
        };
        if !belongs {
            break;
        }
        (rest, last) = (after, word);
    }
    rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn disclaimers_and_translations_are_left_out() {
        let text = "Edits .env files, e.g. for Node.js. Use to rotate a key, not for audits. \
            Do not use for vaults. For logs, use tailer. Use lint instead for style. French: 'clé'.";
        let found: Vec<_> = claims(text).collect();
        assert_eq!(found, ["Edits .env files, e.g. for Node.js", "Use to rotate a key,"]);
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
        }
    }
}
