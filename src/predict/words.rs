//! Text as words: folded, stemmed, and with the punctuation between them remembered.
//!
//! The model is fitted to these terms and weighs the gaps, so `text::words` would not do.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::is_unspaced;

/// The hash of a stem, of a pair of stems or of a few letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

impl Term {
    /// FNV-1a, which is the same on every platform.
    pub fn of(text: &str) -> Self {
        text.bytes().fold(Self(0xcbf2_9ce4_8422_2325), |term, byte| term.mix(byte.into()))
    }

    /// This term followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self(self.0.rotate_left(29)).mix(next.0)
    }

    fn of_letters(letters: &[char]) -> Self {
        letters.iter().fold(Self::of(""), |term, &letter| term.mix(letter.into()))
    }

    fn mix(self, value: u64) -> Self {
        Self((self.0 ^ value).wrapping_mul(0x0100_0000_01b3))
    }
}

/// The strongest punctuation between a word and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Nothing, or a hyphen: both belong to one name or compound.
    Joined,
    Space,
    Phrase,
    Clause,
    Sentence,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// In lower case and compatibility form.
    pub text: String,
    pub term: Term,
    /// Where it is spelled. Pairs of unspaced characters overlap, as do `camelCase` and its parts.
    pub span: Range<usize>,
    pub gap: Gap,
    pub is_quoted: bool,
    pub is_bracketed: bool,
    /// Such as `the`, which counts only as half of a word pair.
    pub is_filler: bool,
}

impl Word {
    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }

    /// Whether it would tell a reader nothing in a list of words, though it counts for a little.
    #[rustfmt::skip]
    pub fn is_dull(&self) -> bool {
        self.is_filler || matches!(self.text.as_str(),
            "what" | "when" | "whenever" | "where" | "which" | "who" | "why" | "how" | "whether"
            | "not" | "no" | "but" | "then" | "than" | "just" | "only" | "also" | "even" | "about"
            | "any" | "all" | "some" | "each" | "every" | "up" | "out" | "over" | "via" | "here"
            | "now" | "very" | "really" | "too" | "yet" | "still" | "because" | "while" | "such"
            | "use" | "used" | "uses" | "using" | "want" | "wants" | "need" | "needs" | "let"
            | "asks" | "says" | "like" | "hey" | "hi" | "thanks" | "e" | "g" | "etc"
            | "someone" | "somebody" | "something" | "anyone" | "anything" | "everyone"
            | "everybody" | "everything" | "nobody" | "nothing" | "thing" | "things" | "stuff"
            | "know" | "think" | "said" | "got" | "keeps" | "maybe" | "actually" | "basically"
            | "honestly" | "already" | "again" | "ok" | "okay" | "yesterday" | "today" | "tomorrow"
            | "two" | "three" | "four" | "five" | "much" | "many" | "both" | "other" | "another")
    }

    /// Its first four letters, which survive most typos and most endings that stemming misses.
    pub fn prefix(&self) -> Option<Term> {
        let (at, last) = self.text.char_indices().nth(3)?;
        Some(Term::of(&self.text[..at + last.len_utf8()]))
    }

    /// Adds every run of four letters, counting the word's two edges; or each unspaced character.
    pub fn push_letter_runs(&self, runs: &mut Vec<Term>) {
        const RUN: usize = 4;
        if self.is_unspaced() {
            return runs.extend(self.text.chars().map(|c| Term::of_letters(&[c])));
        }
        let mut window = [' '; RUN];
        let letters = self.text.chars().count();
        for (at, letter) in self.text.chars().chain([' ']).enumerate() {
            window = [window[1], window[2], window[3], letter];
            if at + 2 >= RUN || at == letters {
                runs.push(Term::of_letters(&window));
            }
        }
    }
}

/// English and Russian words lose their endings. `word` is in lower case.
pub fn stem(word: &str) -> Cow<'_, str> {
    const LONGEST_WORD: usize = 64;
    match word.chars().next() {
        _ if word.len() > LONGEST_WORD => Cow::Borrowed(word),
        // The stemmer leaves a word with no vowel alone, such as "pdfs".
        Some('a'..='z') if !word.contains(['a', 'e', 'i', 'o', 'u', 'y']) => {
            let singular = word.strip_suffix('s').filter(|rest| rest.len() > 1);
            Cow::Borrowed(singular.filter(|rest| !rest.ends_with('s')).unwrap_or(word))
        }
        Some('a'..='z') => Stemmer::create(Algorithm::English).stem(word),
        Some('а'..='я') => Stemmer::create(Algorithm::Russian).stem(word),
        _ => Cow::Borrowed(word),
    }
}

/// The term of a word's stem. Stemming is slow and most words recur, so the results are kept.
fn stem_term(word: &str) -> Term {
    const MOST_KEPT: usize = 1 << 16;
    thread_local!(static KEPT: RefCell<FxHashMap<Term, Term>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        *kept.entry(Term::of(word)).or_insert_with(|| Term::of(&stem(word)))
    })
}

#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "the" | "and" | "or" | "of" | "to" | "in" | "on" | "for" | "with" | "as" | "at"
        | "by" | "from" | "into" | "so" | "if" | "is" | "are" | "was" | "were" | "be" | "been"
        | "am" | "do" | "does" | "did" | "have" | "has" | "had" | "can" | "could" | "would"
        | "should" | "will" | "it" | "its" | "this" | "that" | "these" | "those" | "there" | "i"
        | "me" | "my" | "we" | "our" | "us" | "you" | "your" | "they" | "them" | "their" | "please"
        | "s" | "m" | "d" | "ve" | "ll" | "re" | "ca" | "wo"
        | "и" | "или" | "а" | "в" | "на" | "с" | "по" | "для" | "у" | "к" | "о" | "из" | "что"
        | "как" | "это" | "я" | "мне" | "мой")
}

pub fn words(text: &str) -> Vec<Word> {
    let mut reader = Reader {
        text,
        words: Vec::with_capacity(text.len() / 5),
        gap: Gap::Sentence,
        quote: None,
        brackets: 0,
    };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        at = if !c.is_alphanumeric() {
            reader.punctuation(at, c);
            at + c.len_utf8()
        } else if is_unspaced(c) {
            reader.character_pairs(at)
        } else {
            reader.spaced_word(at)
        };
    }
    reader.words
}

struct Reader<'a> {
    text: &'a str,
    words: Vec<Word>,
    gap: Gap,
    /// The mark that will close the open quotation.
    quote: Option<char>,
    brackets: usize,
}

impl Reader<'_> {
    fn punctuation(&mut self, at: usize, c: char) {
        let (before, after) = (&self.text[..at], &self.text[at + c.len_utf8()..]);
        let gap = match c {
            '-' if !after.starts_with(' ') => Gap::Joined,
            '.' if self.after_abbreviation() => Gap::Space,
            '.' | '!' | '?' if after.starts_with(char::is_whitespace) => Gap::Sentence,
            '。' | '！' | '？' => Gap::Sentence,
            '\n' if after.starts_with('\n') || after.starts_with("\r\n") => Gap::Sentence,
            ';' | '；' => Gap::Clause,
            '(' | '（' => {
                self.brackets += 1;
                Gap::Clause
            }
            ')' | '）' => {
                self.brackets = self.brackets.saturating_sub(1);
                Gap::Clause
            }
            '\'' | '’' if before.ends_with(is_letter) && after.starts_with(is_letter) => {
                Gap::Space
            }
            _ if self.quote == Some(c) => {
                self.quote = None;
                Gap::Phrase
            }
            '"' | '\'' | '“' | '‘' | '«' | '「' => {
                let opens = c != '\'' || !before.ends_with(is_letter);
                self.quote = self.quote.or(opens.then(|| closing_mark(c)));
                Gap::Phrase
            }
            ',' | ':' | '-' | '—' | '–' | '→' | '、' | '，' | '：' => Gap::Phrase,
            _ => Gap::Space,
        };
        if gap == Gap::Sentence {
            // So that a stray mark cannot swallow the rest of the text.
            (self.quote, self.brackets) = (None, 0);
        }
        self.gap = self.gap.max(gap);
    }

    /// After `e.g`, `i.e` or `vs`.
    fn after_abbreviation(&self) -> bool {
        match self.words.as_slice() {
            [.., first, second] if first.text.len() == 1 && second.text.len() == 1 => {
                self.text.get(first.span.end..second.span.start) == Some(".")
            }
            [.., last] => last.text == "vs",
            [] => false,
        }
    }

    /// Reads the word at `start`, and returns its end.
    fn spaced_word(&mut self, start: usize) -> usize {
        let end = self.run_end(start, is_letter);
        let (word, rest) = (&self.text[start..end], &self.text[end..]);
        let negation = ["'t", "’t", "'T", "’T"].into_iter().find(|tail| rest.starts_with(tail));
        if let Some(tail) = negation.filter(|_| word.len() > 1 && word.ends_with(['n', 'N'])) {
            self.push(start..end - 1);
            self.gap = Gap::Space;
            self.push_as("not".into(), end - 1..end + tail.len());
            return end + tail.len();
        }
        // C++ and C# are not C.
        let sign = ["++", "#"].into_iter().find(|sign| word.len() == 1 && rest.starts_with(sign));
        let end = end + sign.map_or(0, str::len);
        self.push(start..end);
        for part in camel_case_parts(word) {
            self.push(start + part.start..start + part.end);
        }
        end
    }

    /// Reads the unspaced run at `start` as overlapping pairs, and returns its end.
    fn character_pairs(&mut self, start: usize) -> usize {
        let end = self.run_end(start, |c| is_unspaced(c) && (c.is_alphanumeric() || is_mark(c)));
        let starts = self.text[start..end].char_indices().filter(|&(_, c)| !is_mark(c));
        let edges: Vec<_> = starts.map(|(at, _)| start + at).chain([end]).collect();
        if edges.len() < 3 {
            self.push(start..end);
        }
        edges.windows(3).for_each(|pair| self.push(pair[0]..pair[2]));
        end
    }

    fn run_end(&self, start: usize, belongs: impl Fn(char) -> bool) -> usize {
        self.text[start..].find(|c| !belongs(c)).map_or(self.text.len(), |length| start + length)
    }

    fn push(&mut self, span: Range<usize>) {
        let spelled = &self.text[span.clone()];
        // The stemmer would not find the plural in "CLIs" or "GPUs".
        let is_acronym =
            |rest: &&str| rest.len() > 2 && rest.bytes().all(|c| c.is_ascii_uppercase());
        let spelled = spelled.strip_suffix('s').filter(is_acronym).unwrap_or(spelled);
        let text = if spelled.is_ascii() {
            spelled.to_ascii_lowercase()
        } else {
            spelled.nfkc().flat_map(char::to_lowercase).collect()
        };
        self.push_as(text, span);
    }

    fn push_as(&mut self, text: String, span: Range<usize>) {
        let is_filler = is_filler(&text);
        self.words.push(Word {
            term: if is_filler { Term::of(&text) } else { stem_term(&text) },
            text,
            span,
            gap: std::mem::replace(&mut self.gap, Gap::Joined),
            is_quoted: self.quote.is_some(),
            is_bracketed: self.brackets > 0,
            is_filler,
        });
    }
}

/// Whether `c` continues a spaced word.
fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!is_unspaced(c) && (c.is_alphanumeric() || is_mark(c)))
}

fn is_mark(c: char) -> bool {
    !c.is_ascii() && is_combining_mark(c)
}

fn closing_mark(opening: char) -> char {
    match opening {
        '“' => '”',
        '‘' => '’',
        '«' => '»',
        '「' => '」',
        same => same,
    }
}

/// Nothing for a word of one part.
fn camel_case_parts(word: &str) -> Vec<Range<usize>> {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let humps = word.as_bytes().windows(2).enumerate().filter(|(_, pair)| is_hump(pair));
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, _) in humps {
        parts.push(start..at + 1);
        start = at + 1;
    }
    if start > 0 {
        parts.push(start..word.len());
    }
    parts.retain(|part| part.len() > 1);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<String> {
        words(text).into_iter().map(|word| word.text).collect()
    }

    fn terms(text: &str) -> Vec<Term> {
        words(text).iter().map(|word| word.term).collect()
    }

    #[test]
    fn splits_compounds_contractions_and_unspaced_scripts() {
        let expected = ["do", "not", "readfile", "read", "file", "in", "c++"];
        assert_eq!(texts("Don’t readFile in C++"), expected);
        assert_eq!(texts("合并PDF文件夹，好"), ["合并", "pdf", "文件", "件夹", "好"]);
    }

    #[test]
    fn case_endings_width_and_composition_make_no_difference() {
        assert_eq!(
            terms("Merging ＰＤＦs cafe\u{301} Сообщения"),
            terms("merge pdf café сообщение")
        );
        assert_eq!(terms("PRs GPUs CLIs APIs"), terms("pr gpu cli api"));
        assert_eq!(terms("テ\u{3099}ータ"), terms("データ"));
    }

    #[test]
    fn an_abbreviation_or_a_file_name_ends_no_sentence() {
        let words = words("Read e.g. a.txt first. Then stop");
        let starts = words.iter().filter(|word| word.gap == Gap::Sentence);
        assert_eq!(starts.map(|word| &word.text).collect::<Vec<_>>(), ["read", "then"]);
    }
}
