//! Whether a prompt and a description share a language. If not, shared words say little.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{Gap, Word};

/// A set of languages. Those that have a script to themselves are known by it; those in Latin
/// letters by their commonest words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Languages(u32);

/// Words that are common in one language and rare in the others and in code. English is first.
const COMMON_WORDS: [&str; 8] = [
    "the and of for with this that when what how is are you my it to from these",
    "der das und ist nicht ein eine einen mit für ich wenn bitte diese oder zu von auf mir meine",
    "le les des et est une pour avec dans je ce cette ces du au sur quand vous mon mes moi",
    "el los las una para con por cuando este esta estos estas y mi cómo qué quiero necesito",
    "uma não com você meu minha os em ao são usuário preciso quero esse essa estes",
    "il gli che di della delle questo questa questi sono mio una nel degli vuole",
    "het een en niet voor deze dit ik wanneer mijn naar zijn wil",
    "się nie jest że dla oraz lub jak gdy czy proszę",
];
/// Latin letters with many accents, and none of those words.
const OTHER_LATIN: usize = COMMON_WORDS.len();

/// A word or two of another script is a borrowed term, not a second language.
const FEWEST_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    Han,
    Kana,
    Hangul,
    Cyrillic,
    Greek,
    Hebrew,
    Arabic,
    Indic,
    Thai,
    Other,
}

impl Script {
    const COUNT: usize = Self::Other as usize + 1;

    fn of(word: &Word) -> Option<Self> {
        Some(match word.text.chars().find(|c| c.is_alphabetic())? {
            '\0'..='\u{036f}' | '\u{1e00}'..='\u{1eff}' => Self::Latin,
            '\u{0370}'..='\u{03ff}' => Self::Greek,
            '\u{0400}'..='\u{052f}' => Self::Cyrillic,
            '\u{0590}'..='\u{05ff}' => Self::Hebrew,
            '\u{0600}'..='\u{06ff}' => Self::Arabic,
            '\u{0900}'..='\u{0dff}' => Self::Indic,
            '\u{0e00}'..='\u{0eff}' => Self::Thai,
            '\u{3040}'..='\u{30ff}' => Self::Kana,
            '\u{3400}'..='\u{9fff}' => Self::Han,
            '\u{ac00}'..='\u{d7af}' => Self::Hangul,
            _ => Self::Other,
        })
    }
}

impl Languages {
    /// The one that a prompt is written in. Prompts in other scripts are full of English terms, so
    /// a quarter of the words is enough for such a script.
    pub fn of_prompt(words: &[Word]) -> Self {
        let counts = script_counts(words);
        let latin = counts[Script::Latin as usize];
        match counts.into_iter().enumerate().skip(1).max_by_key(|&(_, count)| count) {
            Some((script, count)) if count > 0 && count * 3 >= latin => Self::of_script(script),
            _ if latin == 0 => Self::default(),
            _ => Self(1 << main_latin(words, &common_word_counts(words))),
        }
    }

    /// All that a description has more than a few words of.
    pub fn of_description(words: &[Word]) -> Self {
        let counts = script_counts(words);
        let all: usize = counts.iter().sum();
        let is_main = |count: usize| count > 0 && count * 2 >= all;
        let scripts =
            (1..Script::COUNT).filter(|&at| counts[at] >= FEWEST_WORDS || is_main(counts[at]));
        let common = common_word_counts(words);
        let latin = (0..common.len()).filter(|&language| common[language] >= 3);
        let main = is_main(counts[Script::Latin as usize]).then(|| main_latin(words, &common));
        let latin = latin.chain(main).map(|language| 1 << language);
        Self(
            scripts
                .map(|script| Self::of_script(script).0)
                .chain(latin)
                .fold(0, |set, one| set | one),
        )
    }

    /// False when either text has no words to tell by.
    pub fn differ(self, other: Self) -> bool {
        self.0 != 0 && other.0 != 0 && self.0 & other.0 == 0
    }

    fn of_script(script: usize) -> Self {
        Self(1 << (OTHER_LATIN + script))
    }
}

fn script_counts(words: &[Word]) -> [usize; Script::COUNT] {
    let mut counts = [0; Script::COUNT];
    words.iter().filter_map(Script::of).for_each(|script| counts[script as usize] += 1);
    // Japanese writes Han characters among its kana.
    let (han, kana) = (Script::Han as usize, Script::Kana as usize);
    if counts[kana] * 4 >= counts[han] {
        counts[kana] += std::mem::take(&mut counts[han]);
    }
    counts
}

fn common_word_counts(words: &[Word]) -> [usize; COMMON_WORDS.len()] {
    static LANGUAGES_OF: LazyLock<FxHashMap<&str, Vec<usize>>> = LazyLock::new(|| {
        let mut languages = FxHashMap::<_, Vec<_>>::default();
        for (language, list) in COMMON_WORDS.iter().enumerate() {
            list.split(' ').for_each(|word| languages.entry(word).or_default().push(language));
        }
        languages
    });
    let mut counts = [0; COMMON_WORDS.len()];
    // After a hyphen they are parts of names.
    let free = words.iter().filter(|word| word.gap != Gap::Joined);
    for &language in free.filter_map(|word| LANGUAGES_OF.get(word.text.as_str())).flatten() {
        counts[language] += 1;
    }
    counts
}

/// English, unless the words show otherwise.
fn main_latin(words: &[Word], common: &[usize; COMMON_WORDS.len()]) -> usize {
    let is_accented =
        |word: &&Word| Script::of(word) == Some(Script::Latin) && !word.text.is_ascii();
    let accented = words.iter().filter(is_accented).count();
    let likeliest = (0..common.len()).rev().max_by_key(|&language| common[language]).unwrap_or(0);
    match common[likeliest] {
        0 if accented * 4 >= words.len() => OTHER_LATIN,
        // One foreign word may be an acronym or a name.
        1 if accented == 0 => 0,
        _ => likeliest,
    }
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::*;

    fn differ(prompt: &str, description: &str) -> bool {
        Languages::of_prompt(&words(prompt)).differ(Languages::of_description(&words(description)))
    }

    #[test]
    fn other_scripts_and_other_latin_languages_differ() {
        for prompt in [
            "帮我合并这些 PDF files",
            "これらのPDFを結合して",
            "Объедини эти PDF",
            "Bitte füge diese PDF-Dateien zusammen",
            "Fusionne ces deux fichiers PDF pour moi",
            "Necesito unir estos archivos PDF",
            "Hãy gộp các tệp PDF này",
        ] {
            assert!(differ(prompt, "Merge PDF files."), "{prompt}");
            assert!(differ("merge the PDF files", prompt), "{prompt}");
            assert!(!differ(prompt, prompt), "{prompt}");
        }
        assert!(differ("これらの文書を結合して", "把多个文件合并成一个"));
    }

    #[test]
    fn borrowed_words_and_bilingual_descriptions_do_not() {
        assert!(!differ("merge my résumé with the file named 报告", "Merge PDF files."));
        assert!(!differ("merge example.com PDFs", "Merge PDF files."));
        assert!(!differ("合并这些文件", "Merge PDF files into one. Triggers: 合并文件, 拼接文档"));
        assert!(!differ("42 🙂", "Merge PDF files."));
    }
}
