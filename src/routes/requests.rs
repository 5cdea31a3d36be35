//! Turns the sentences of a description into what a person might type.
//!
//! "Use when merging scans" gives "merge scans". A clause that asks for nothing, such as a
//! condition or a verb without its object, gives nothing.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::prose::{is_among, split_at, without_opening};
use super::words::{entries, is_grammar};

const VERBS: &str = include_str!("data/verbs.txt");
const MOST_WORDS: usize = 12;
const MOST_TOPIC_WORDS: usize = 5;
/// An opening with one of these goes on to list the very words that people say.
const SAYING: &str = "keywords like mention mentions phrases says terms trigger triggers";
/// An opening that ends in one of these goes on to list subjects.
const BEFORE_TOPICS: &str = "about for need needs on request requests want wants with";
/// These make a clause a statement.
const FINITE: &str = "are can does has have is must needs should was were will";
/// These make a clause a description of the skill, though it may start like a verb.
const ROLES: &str = "assistant coach converter engineer expert framework guide helper manager \
    specialist supervisor tool toolkit wrapper";
/// From one of these on, a clause says how the work is done, which nobody asks for.
const MANNER: &str = "based before by following including such through using via whenever while";
/// A clause with one of these leans on what came before it, or speaks of the user.
const DANGLING: &str = "any encountering etc not one ones other similar them they";
const DETERMINERS: &str = "a all an any each every the your";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// `merges`
    Finite,
    /// `merging`
    Gerund,
}

/// What the clauses after an opening are.
#[derive(Clone, Copy, PartialEq)]
enum List {
    /// No opening: what the skill does.
    Deeds,
    /// "Use when"
    Occasions,
    /// "Use when the user wants to"
    Wishes,
    /// "Use for"
    Topics,
    /// "Trigger terms:"
    Sayings,
}

impl List {
    fn after(opening: &str) -> Option<Self> {
        let last = opening.split_whitespace().next_back()?;
        Some(match last {
            "to" => Self::Wishes,
            _ if is_saying(opening) => Self::Sayings,
            _ if is_among(BEFORE_TOPICS, last) => Self::Topics,
            _ if is_among("agent skill", last) && !opening.contains("when") => Self::Deeds,
            _ => Self::Occasions,
        })
    }
}

/// Whether a text announces words that people say.
pub fn is_saying(text: &str) -> bool {
    text.split(' ').any(|word| is_among(SAYING, word))
}

/// The requests in one sentence of a description.
pub fn requests(sentence: &str) -> Vec<String> {
    let plain = without_brackets(sentence);
    let mentioned =
        [" is mentioned", " are mentioned"].iter().find_map(|end| plain.strip_suffix(end));
    let clauses = clauses(mentioned.unwrap_or(&plain));
    let (mut list, mut requests) = (List::Deeds, Vec::new());
    for (at, clause) in clauses.iter().enumerate() {
        let rest = without_opening(clause, at > 0);
        let opened = List::after(&clause[..clause.len() - rest.len()]);
        list = if mentioned.is_some() { List::Sayings } else { opened.unwrap_or(list) };
        let words: Vec<_> = rest.split_whitespace().collect();
        let next = clauses.get(at + 1).and_then(|next| next.split(' ').next());
        let goes_on = next.is_some_and(|next| verb(next).is_none());
        match action(&words, list, at == 0 || opened.is_some()) {
            Some((form, words)) => {
                // The nouns that follow are this verb's further objects, and no subjects.
                if form == Form::Gerund && list == List::Topics {
                    list = List::Occasions;
                }
                requests.extend(command(words, form, goes_on));
            }
            None => requests.extend(topic(&words, list)),
        }
    }
    requests
}

fn without_brackets(text: &str) -> String {
    let mut depth = 0_usize;
    let outside = text.chars().filter(|&c| {
        let was_inside = depth > 0;
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        !was_inside && depth == 0
    });
    outside.collect()
}

/// Each without its `and` or `or`. A colon that ends an opening stays with it.
fn clauses(text: &str) -> Vec<&str> {
    let opening = text.len() - without_opening(text, false).len();
    let clauses = split_at(text, |at, c| {
        let is_spaced = text[at + c.len_utf8()..].starts_with(' ');
        let is_dash = matches!(c, '-' | '—' | '–') && text[..at].ends_with(' ');
        at >= opening && is_spaced && (is_dash || matches!(c, ',' | ';' | ':'))
    });
    let bare = clauses.into_iter().map(|clause| {
        ["or ", "and "].iter().find_map(|word| clause.strip_prefix(word)).unwrap_or(clause)
    });
    bare.collect()
}

/// The plain form of a known verb, and the form that it has here. Of `merge/split`, the first.
fn verb(word: &str) -> Option<(String, Form)> {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| entries(VERBS).collect());
    let word = word.split('/').next()?.to_lowercase();
    let (form, guesses) = if KNOWN.contains(word.as_str()) {
        (Form::Plain, vec![word])
    } else if let Some(start) = word.strip_suffix("ing") {
        let undoubled = &start[..start.floor_char_boundary(start.len().saturating_sub(1))];
        (Form::Gerund, vec![format!("{start}e"), start.into(), undoubled.into()])
    } else {
        let start = word.strip_suffix('s')?;
        let short = start.strip_suffix('e').unwrap_or(start);
        let with_y = short.strip_suffix('i').map(|short| format!("{short}y"));
        (Form::Finite, [start.into(), short.into()].into_iter().chain(with_y).collect())
    };
    Some((guesses.into_iter().find(|guess| KNOWN.contains(guess.as_str()))?, form))
}

/// The part of a clause that starts with a verb of doing, and that verb's form.
fn action<'a>(words: &'a [&'a str], list: List, is_first: bool) -> Option<(Form, &'a [&'a str])> {
    let form_at = |at: usize| Some(verb(words.get(at)?)?.1);
    let names_role = words.iter().take(4).any(|word| is_among(ROLES, word));
    let takes_object = words.get(1).is_some_and(|word| is_among(DETERMINERS, word));
    let form = match (list, form_at(0)) {
        (List::Deeds, Some(Form::Finite)) => Some(Form::Finite),
        (List::Deeds, Some(form)) => Some(form).filter(|_| takes_object || !names_role),
        (List::Deeds, None) => {
            let is_finite = is_first && takes_object && words[0].ends_with('s');
            is_finite.then_some(Form::Finite)
        }
        (List::Occasions | List::Topics, Some(Form::Gerund)) => Some(Form::Gerund),
        (List::Occasions, None) => {
            (is_first && words.first()?.ends_with("ing")).then_some(Form::Gerund)
        }
        (List::Wishes, Some(Form::Plain)) => Some(Form::Plain),
        (List::Wishes, None) => is_first.then_some(Form::Plain),
        _ => None,
    };
    if form.is_some() || list != List::Deeds {
        return Some((form?, words));
    }
    // "A guide for merging scans", "An agent that merges scans"
    (1..words.len()).find_map(|at| match (words[at - 1], form_at(at)?) {
        ("for", form @ Form::Gerund) | ("that" | "which" | "who", form @ Form::Finite) => {
            Some((form, &words[at..]))
        }
        _ => None,
    })
}

/// An action as a person would order it. `goes_on` is true where a comma may have cut it short.
fn command(words: &[&str], form: Form, goes_on: bool) -> Option<String> {
    let manner = words.iter().skip(2).position(|word| is_among(MANNER, word));
    let words = &words[..manner.map_or(words.len(), |at| at + 2)];
    let (first, object) = words.split_first()?;
    let telling: Vec<_> = object.iter().filter(|word| is_telling(word, form)).collect();
    let is_cut_short = goes_on && manner.is_none() && telling.len() == 1;
    // "reports for the board" is no verb with its object.
    let is_noun = form == Form::Finite
        && object.first().is_some_and(|word| is_among("for from in of on to via with", word));
    if telling.is_empty()
        || (is_cut_short && !telling[0].ends_with('s'))
        || is_noun
        || words.len() > MOST_WORDS
        || !stands_alone(words)
    {
        return None;
    }
    let unknown = || first.strip_suffix('s').filter(|_| form == Form::Finite).unwrap_or(first);
    let mut command = verb(first).map_or_else(|| unknown().to_lowercase(), |(plain, _)| plain);
    for (at, word) in object.iter().enumerate() {
        let is_joined = matches!(words[at], "and" | "or")
            && object.get(at + 1).is_some_and(|next| at == 1 || !is_among("for in of", next));
        let second = verb(word).filter(|(_, own)| is_joined && *own == form);
        command.extend([" ", second.as_ref().map_or(*word, |(plain, _)| plain)]);
    }
    Some(command)
}

/// Whether a word after a verb says what it is done to.
fn is_telling(word: &str, form: Form) -> bool {
    let is_second_verb = form == Form::Gerund && verb(word).is_some_and(|(_, own)| own == form);
    !is_grammar(&word.to_lowercase()) && !word.ends_with("ly") && !is_second_verb
}

/// A subject that people would name as it stands, such as "schema design".
fn topic(words: &[&str], list: List) -> Option<String> {
    let fewest = match list {
        List::Sayings => 1,
        List::Topics => 2,
        _ => return None,
    };
    let is_request = (fewest..=MOST_TOPIC_WORDS).contains(&words.len())
        && stands_alone(words)
        && !words.contains(&"tasks");
    is_request.then(|| words.join(" "))
}

fn stands_alone(words: &[&str]) -> bool {
    let is_unfit = |word: &&str| {
        is_among(FINITE, word)
            || is_among(DANGLING, word)
            || word.starts_with(['\'', '‘'])
            || word.contains(['"', '“', '→'])
    };
    let is_open_ended = words.last().is_none_or(|last| *last != "this" && is_grammar(last));
    !is_open_ended && !words.iter().any(is_unfit)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn clauses_become_requests() {
        for (sentence, expected) in [
            ("Merges scans (A4, A5) and rotates pages", "merge scans and rotate pages"),
            ("Laminates a menu", "laminate a menu"),
            ("A guide for debugging queries using traces", "debug queries"),
            ("An agent that classifies receipts", "classify receipts"),
            ("Use when opening, reading, or creating ledgers, formulas", "create ledgers"),
            ("Use when splitting/joining scans", "split scans"),
            (
                "Use when the user wants to rekey a vault, or rotate keys",
                "rekey a vault|rotate keys",
            ),
            ("Use when scans are skewed, or when asked to crop a page", "crop a page"),
            ("Use for user flows, clicking, or schema design", "user flows|schema design"),
            ("Use when a deck, slides are mentioned", "a deck|slides"),
            ("Trigger terms: collate, staple pages", "collate|staple pages"),
        ] {
            assert_eq!(requests(sentence).join("|"), expected, "{sentence}");
        }
    }

    #[test]
    fn what_nobody_would_type_gives_nothing() {
        for sentence in [
            "When invoked manually, generates a summary",
            "Use when opening, reading",
            "Use when the design is unclear",
            "Use when editing an existing one",
            "Document format converter with many modes",
            "Creates original, striking posters",
            "no sign-off, no emoji",
            "Runs automatically",
        ] {
            assert_eq!(requests(sentence), [""; 0], "{sentence}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]
        #[test]
        fn any_text_gives_short_requests(
            text in "(Use |when |to |for |that |and |merg|ing|es|é|한|a|[ ,;:—/'\"()]){0,24}",
        ) {
            for request in requests(&text) {
                prop_assert!(request.split(' ').count() <= MOST_WORDS);
            }
        }
    }
}
