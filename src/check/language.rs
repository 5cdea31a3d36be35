//! Whether a text is in English, the one language whose cues the rules read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::passage::lines_around;
use crate::text::is_unspaced;

type Words = LazyLock<FxHashSet<u64>>;

/// Words that English instructions can hardly do without, and that other languages lack.
static COMMON: Words = LazyLock::new(|| {
    keys(
        "add after all and any are at be before by can check clean create delete \
    each first for from have how if into is it must never new not of old on only or out read \
    remove run see should start step that the then this to up use used user when will with you your",
    )
});
/// Common in other languages that are written in Latin letters.
static FOREIGN: Words = LazyLock::new(|| {
    keys(
        "antes avant bevor che con dan de del der des di du el en et het il ist la le \
    les los mit nicht niet non para per por pour prima que und une untuk van voor yang",
    )
});
/// With fewer words than this, a text says nothing of its language.
const FEWEST_WORDS: usize = 4;
/// Terse English can go this far with no common word, so such a text must also look foreign.
const TERSE: usize = 30;
const NEARBY: usize = 8;

/// Judges by the prose around `offset`, or by all of it where there is too little.
pub fn is_english_near(text: &str, outline: &Outline, offset: usize) -> bool {
    let near = lines_around(text, offset, NEARBY);
    let start = near.as_ptr().addr() - text.as_ptr().addr();
    let start = start.max(outline.start);
    judge(text, outline, start, (start + near.len()).min(text.len()))
        .unwrap_or_else(|| is_english(text, outline))
}

pub fn is_english(text: &str, outline: &Outline) -> bool {
    const ENOUGH: usize = 8000;
    judge(text, outline, outline.start, outline.start + ENOUGH).unwrap_or(true)
}

fn judge(text: &str, outline: &Outline, start: usize, end: usize) -> Option<bool> {
    let (mut offset, mut words, mut common, mut looks_foreign) = (start, 0, 0, false);
    for line in text[start..text.floor_char_boundary(end)].split_inclusive('\n') {
        let is_prose = outline.block_at(offset).is_none();
        offset += line.len();
        let outside_code = line.split('`').step_by(2).filter(|_| is_prose);
        for word in outside_code.flat_map(|part| part.split(|c: char| !c.is_alphabetic())) {
            if word.is_empty() {
                continue;
            }
            let unspaced = word.chars().filter(|c| !c.is_ascii() && is_unspaced(*c)).count();
            words += if unspaced > 0 { unspaced.div_ceil(2) } else { usize::from(word.len() > 1) };
            common += usize::from(is_in(&COMMON, word));
            looks_foreign = looks_foreign || !word.is_ascii() || is_in(&FOREIGN, word);
        }
    }
    let is_english = common * 16 >= words;
    (words >= FEWEST_WORDS && (is_english || looks_foreign || words > TERSE)).then_some(is_english)
}

fn is_in(list: &Words, word: &str) -> bool {
    word.len() <= size_of::<u64>() && list.contains(&key(word))
}

fn keys(list: &str) -> FxHashSet<u64> {
    list.split(' ').map(key).collect()
}

/// A short word as one number, whatever its case, so that looking it up allocates nothing.
fn key(word: &str) -> u64 {
    word.bytes().fold(0, |key, byte| key << 8 | u64::from(byte.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_is_that_of_the_prose() {
        for (text, expected) in [
            ("Wipe stale data before each nightly import starts.", true),
            ("Run `x`.", true),
            ("Safety: change no entry. Useful commands follow.", true),
            ("Chiedi conferma prima di rimuovere le tabelle con `run the cleanup`.", false),
            (
                "Frage zuerst nach, bevor du die Tabellen entfernst.\n```\nrun it and see\n```",
                false,
            ),
            ("删除旧的表格之前必须先询问用户是否同意。", false),
        ] {
            assert_eq!(is_english_near(text, &Outline::of(text, 0), 0), expected, "{text}");
        }
    }
}
