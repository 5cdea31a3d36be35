//! Which words of a description say what the skill is not for, and which words of a prompt say
//! what is not wanted.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::cues::Cues;
use super::words::{Gap, Word};

/// Rule out the rest of their sentence.
static RULES_OUT: LazyLock<Cues> = LazyLock::new(|| {
    Cues::new(
        "do not, does not, should not, must not, not for, not when, not to be, not intended, \
         not meant, not suitable, never use, never for, never trigger, avoid using, avoid for, \
         avoid when, skip for, skip when, skip if, skip this, skip it, out of scope, \
         不要用, 不适用, 不適用, 不用于, 不适合, 不触发, 不应触发, 不负责, не использовать, \
         не используй, не для, nicht für, nicht verwenden, no usar, ne pas utiliser, não use",
    )
});
/// Do the same, but only as the first word of a clause.
static OPENS_RULING_OUT: LazyLock<Cues> = LazyLock::new(|| Cues::new("not, never, exclude, skip"));
/// Rule out their own phrase, which they end.
static ENDS_RULING_OUT: LazyLock<Cues> =
    LazyLock::new(|| Cues::new("使わない, 使用しない, 対象外, 사용하지"));
/// Rule out the rest of their phrase.
static CONTRASTS: LazyLock<Cues> =
    LazyLock::new(|| Cues::new("not, never, rather than, instead of, excluding, 而非, 而不是"));
/// After one of these, a negation describes the user's situation: "even if they do not ask".
static CONDITIONS: LazyLock<Cues> =
    LazyLock::new(|| Cues::new("even, if, when, whenever, whether, that, why, who, which"));
static RESUMES: LazyLock<Cues> =
    LazyLock::new(|| Cues::new("use when, use for, use this, use it, use only, trigger"));
/// Come just before the name of the skill that should be used in this one's place.
static REFERS: LazyLock<Cues> = LazyLock::new(|| {
    Cues::new("use, see, is, prefer, defer to, belongs to, distinct from, unlike, 用, 使用, 改用")
});
static DECLINES: LazyLock<Cues> = LazyLock::new(|| {
    Cues::new("not, dont, no, never, without, instead of, rather than, 不要, 不用, 不需要")
});
static ASKS_MEANING_FIRST: LazyLock<Cues> = LazyLock::new(|| {
    Cues::new("explain, what is, what's a, what's an, what are, what does, how does")
});
static ASKS_MEANING: LazyLock<Cues> =
    LazyLock::new(|| Cues::new("difference between, 是什么, 什么是, 解释"));

/// The ranges of `words` between gaps of at least this strength.
pub fn parts(words: &[Word], gap: Gap) -> impl Iterator<Item = Range<usize>> {
    words.chunk_by(move |_, next| next.gap < gap).scan(0, |start, part| {
        *start += part.len();
        Some(*start - part.len()..*start)
    })
}

/// For each word of a description, whether it says what the skill is not for. `names` are those of
/// the roster, in lower case.
pub fn ruled_out(words: &[Word], own_name: &str, names: &FxHashSet<String>) -> Vec<bool> {
    let mut out = vec![false; words.len()];
    for sentence in parts(words, Gap::Sentence) {
        mark_negations(&words[sentence.clone()], &mut out[sentence]);
    }
    let is_rival = |name: &str| names.contains(name) && !name.eq_ignore_ascii_case(own_name);
    for clause in parts(words, Gap::Clause).skip(1) {
        if refers_elsewhere(&words[clause.clone()], is_rival) {
            out[clause].fill(true);
        }
    }
    out
}

fn mark_negations(sentence: &[Word], out: &mut [bool]) {
    // The word that began to rule out the rest of the sentence.
    let mut ruling: Option<&Word> = None;
    for phrase in parts(sentence, Gap::Phrase) {
        let (words, out) = (&sentence[phrase.clone()], &mut out[phrase]);
        let first = &words[0];
        let resumes = first.gap == Gap::Clause && RESUMES.starting(words).is_some();
        ruling = ruling.filter(|cue| !resumes && (first.is_bracketed || !cue.is_bracketed));
        if ruling.is_some() || (!first.is_quoted && ENDS_RULING_OUT.within(words)) {
            out.fill(true);
        } else if let Some((at, to_the_end)) = negation(words) {
            out[at..].fill(true);
            ruling = to_the_end.then_some(first);
        }
    }
}

/// Where a phrase begins to rule things out, and whether that lasts for the whole sentence.
fn negation(phrase: &[Word]) -> Option<(usize, bool)> {
    for (at, word) in phrase.iter().enumerate() {
        let rest = &phrase[at..];
        if word.is_quoted || CONDITIONS.starting(rest).is_some() {
            return None;
        }
        let is_compound = rest.get(1).is_some_and(|next| next.gap == Gap::Joined);
        let opens = word.gap >= Gap::Clause && !is_compound;
        if RULES_OUT.starting(rest).is_some()
            || (opens && OPENS_RULING_OUT.starting(rest).is_some())
        {
            return Some((at, true));
        }
        if CONTRASTS.starting(rest).is_some() {
            return Some((at, false));
        }
    }
    None
}

/// Whether a clause sends the reader to another skill, as in "to split a file, use pdf-split".
fn refers_elsewhere(clause: &[Word], is_rival: impl Fn(&str) -> bool) -> bool {
    let sends_to = |name: Range<usize>| {
        let mut before = &clause[..name.start];
        if let [rest @ .., last] = before
            && last.text == "the"
        {
            before = rest;
        }
        let is_cued = (1..=before.len().min(2))
            .any(|length| REFERS.starting(&before[before.len() - length..]) == Some(length));
        // A one-word name may be an ordinary word: "use docs to learn".
        let stands_alone = name.len() > 1
            || clause.get(name.end).is_none_or(|next| {
                next.gap >= Gap::Phrase || matches!(next.text.as_str(), "skill" | "for")
            });
        let spelled = || clause[name].iter().map(|word| word.text.as_str()).collect::<Vec<_>>();
        is_cued && stands_alone && is_rival(&spelled().join("-"))
    };
    let ends_instead = clause.last().is_some_and(|word| word.text == "instead" && !word.is_quoted);
    ends_instead || parts(clause, Gap::Space).any(sends_to)
}

/// For each word of a prompt, whether it says what is not wanted.
pub fn declined(words: &[Word]) -> Vec<bool> {
    let mut out = vec![false; words.len()];
    for Range { start, end } in parts(words, Gap::Phrase) {
        if let Some(cue) = (start..end).find(|&at| DECLINES.starting(&words[at..end]).is_some()) {
            out[cue..end].fill(true);
        }
    }
    out
}

/// Whether a prompt asks what something is, which a model tends to answer by itself.
pub fn asks_for_meaning(words: &[Word]) -> bool {
    ASKS_MEANING_FIRST.starting(words).is_some() || ASKS_MEANING.within(words)
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::*;

    fn marked(words: &[Word], marks: Vec<bool>) -> String {
        let marked = words.iter().zip(marks).filter(|(_, is_marked)| *is_marked);
        marked.map(|(word, _)| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn out(description: &str) -> String {
        let names = ["pdf-merge", "pdf-split", "docs"].map(String::from).into_iter().collect();
        let words = words(description);
        marked(&words, ruled_out(&words, "pdf-merge", &names))
    }

    #[test]
    fn finds_what_a_description_rules_out() {
        for (description, expected) in [
            ("Join files. Don't use for scans, or forms. Fast.", "do not use for scans or forms"),
            ("Join files (not for scans) and sort them", "not for scans"),
            ("Join files, not scans, and sort them", "not scans"),
            ("NOT for scans; use when joining files", "not for scans"),
            (
                "Join files. To cut one, use the pdf-split skill.",
                "to cut one use the pdf split skill",
            ),
            ("Join files; for manuals see docs", "for manuals see docs"),
            ("合并文件。不适用于扫描", "不适 适用 用于 于扫 扫描"),
            ("結合する、分割には使わない", "分割 割に には は使 使わ わな ない"),
        ] {
            assert_eq!(out(description), expected, "{description}");
        }
    }

    #[test]
    fn a_negation_that_describes_the_need_rules_nothing_out() {
        for description in [
            "Join files, even if the user does not say PDF",
            "Use when a file will not open",
            "Triggers: \"do not lose my pages\", 'it isn't joined'",
            "Join files. Use pdf-merge often. Use docs to learn. Pairs with pdf-split.",
            "Skip-list helpers",
        ] {
            assert_eq!(out(description), "", "{description}");
        }
    }

    #[test]
    fn a_prompt_declines_to_the_end_of_the_phrase() {
        let words = words("Sum it up without editing it, then stop");
        assert_eq!(marked(&words, declined(&words)), "without editing it");
    }
}
