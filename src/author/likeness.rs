//! Whether one text copies another.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::text::{self, is_unspaced};

/// This many words in a row are a copy, not a shared turn of phrase.
const PASTED_WORDS: usize = 6;
/// A source shorter than this cannot be told from ordinary wording.
const FEWEST_WORDS: usize = 4;

/// Lower-case words. In scripts without spaces, each character is taken as half of one.
fn words(text: &str) -> Vec<String> {
    let text = text.nfkc().collect::<String>().to_lowercase();
    text::words_with(&text, is_half_a_word).map(str::to_owned).collect()
}

/// Korean puts spaces between its words, and their syllables are far less than half of one.
fn is_half_a_word(c: char) -> bool {
    is_unspaced(c) && !('\u{ac00}'..='\u{d7af}').contains(&c)
}

/// A length in half words.
fn length(words: &[String]) -> usize {
    words.iter().map(|word| if word.starts_with(is_half_a_word) { 1 } else { 2 }).sum()
}

/// Whether `text` has a long run of the words of `source`, or the whole of a short one.
pub fn pastes(text: &str, source: &str) -> bool {
    let (text, source) = (words(text), words(source));
    let needed = length(&source).clamp(2 * FEWEST_WORDS, 2 * PASTED_WORDS);
    // `runs[j]` is the length of the common run that ends before `source[j]`.
    let mut runs = vec![0; source.len() + 1];
    text.iter().any(|word| {
        for (j, other) in source.iter().enumerate().rev() {
            runs[j + 1] = if word == other { runs[j] + length(&source[j..=j]) } else { 0 };
        }
        runs.iter().any(|&run| run >= needed)
    })
}

/// Whether one prompt is the other with at most its case, spacing and punctuation changed.
pub fn same_words_in_order(a: &str, b: &str) -> bool {
    words(a) == words(b)
}

/// Whether two prompts are nearly the same words, in any order.
pub fn same_words(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| words(text).into_iter().collect::<HashSet<_>>());
    a.intersection(&b).count() * 5 >= a.union(&b).count() * 4
}

/// Whether a prompt names a skill, as against using a plain word that is also its name.
pub fn names(prompt: &str, name: &str) -> bool {
    let (prompt, name) = (prompt.to_lowercase(), name.to_lowercase());
    let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let spelled = prompt.match_indices(&name).any(|(at, _)| {
        let (before, after) = (&prompt[..at], &prompt[at + name.len()..]);
        let is_call = before.ends_with('$') || before.trim_start() == "/";
        !before.ends_with(in_name)
            && !after.starts_with(in_name)
            && (is_call || name.contains(['-', '_']))
    });
    let mut phrase = words(&name);
    phrase.push("skill".into());
    spelled || words(&prompt).windows(phrase.len()).any(|window| window == phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_korean_words_in_a_row_are_no_copy() {
        let description = "여러 개의 문서 파일을 하나로 병합합니다.";
        assert!(!pastes("여러 개의 문서 파일을 하나로 합쳐줘 내일 회의에 필요해", description));
        assert!(pastes("여러 개의 문서 파일을 하나로 병합합니다 지금", description));
    }

    #[test]
    fn a_paste_is_a_long_run_of_words_whatever_its_case_and_punctuation() {
        let description = "Merge several PDF files into one document, keeping bookmarks.";
        assert!(pastes("pls merge several pdf files -- into ONE for me", description));
        assert!(!pastes("merge several PDF files for the board", description));
        assert!(pastes("Use for 'staple these scans together'.", "Staple these scans together!"));
        assert!(!pastes("Use to merge PDFs.", "merge PDFs"));
        assert!(pastes(
            "请把多个文件合并成一个文档并保留书签吧",
            "把多个文件合并成一个文档并保留书签"
        ));
        assert!(!pastes("请合并成一个文档", "把多个文件合并成一个文档并保留书签"));
    }

    #[test]
    fn reordered_words_are_the_same_prompt() {
        assert!(same_words("Please join a.pdf and b.pdf", "join b.pdf and a.pdf, please"));
        assert!(!same_words("join a.pdf and b.pdf", "split a.pdf at page 3"));
    }

    #[test]
    fn a_plain_word_names_a_skill_only_as_a_call_or_as_a_skill() {
        for (prompt, name, expected) in [
            ("turn this into a pdf", "pdf", false),
            ("look in docs/pdf", "pdf", false),
            ("use $pdf here", "pdf", true),
            ("/pdf now", "pdf", true),
            ("use the PDF skill", "pdf", true),
            ("run PDF-Merge on these", "pdf-merge", true),
            ("try the pdf merge skill", "pdf-merge", true),
            ("my pdf merge failed", "pdf-merge", false),
            ("run pdf-merger", "pdf-merge", false),
        ] {
            assert_eq!(names(prompt, name), expected, "{prompt}");
        }
    }
}
