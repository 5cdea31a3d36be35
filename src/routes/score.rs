//! The two formulas that score a prompt against a route's key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::js;
use crate::settings::Scorer;

/// Lower-cased text and its pieces between white space: a prompt, or a part of a key.
#[derive(Clone, Debug)]
pub struct Words {
    pub text: String,
    pub pieces: Vec<Box<str>>,
    pub has_cjk: bool,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        Self { pieces: js::split(&text), has_cjk: text.contains(is_cjk), text }
    }
}

/// Hangul, kana and the unified ideographs.
pub fn is_cjk(c: char) -> bool {
    matches!(
        c,
        '\u{3040}'..='\u{30ff}' | '\u{3131}'..='\u{318e}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}'
    )
}

/// One keyword of a route's key.
#[derive(Clone, Debug)]
pub struct Part {
    pub written: String,
    pub term: Words,
    length: f64,
}

/// A route's key, split at `/`.
#[derive(Clone, Debug)]
pub struct Key {
    pub written: String,
    pub parts: Vec<Part>,
}

impl Key {
    pub fn new(written: &str) -> Self {
        let parts = written.split('/').map(|part| {
            let term = Words::new(&part.replace('-', " "));
            Part { written: part.into(), length: js::length(&term.text) as f64, term }
        });
        Self { written: written.into(), parts: parts.collect() }
    }

    pub fn score(&self, prompt: &Words, scorer: Scorer) -> f64 {
        let earned = self.parts.iter().filter_map(|part| part.earn(prompt, scorer));
        let (count, weight) =
            earned.fold((0.0, 0.0), |sum, earned| (sum.0 + earned.count, sum.1 + earned.weight));
        self.total(count, weight)
    }

    pub fn total(&self, count: f64, weight: f64) -> f64 {
        5.0 * (count / self.parts.len() as f64) + weight
    }
}

/// How a part of a key matched a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// One word of the part is a word of the prompt.
    Word,
    /// The part occurs somewhere in the prompt, perhaps inside a word.
    Substring,
    /// The part's two words are next to each other in the prompt.
    Adjacent,
    /// Each word of the part occurs somewhere in the prompt.
    AllWords,
    /// One word of a Chinese, Japanese or Korean part occurs somewhere in the prompt.
    CjkWord,
}

/// What one part adds to its route's score.
pub struct Earned<'a> {
    pub rule: Rule,
    /// The text that was found in the prompt.
    pub found: &'a str,
    /// How much of a match this is, for `hook`, which also rewards the share of parts that match.
    pub count: f64,
    pub weight: f64,
}

impl Part {
    pub fn earn(&self, prompt: &Words, scorer: Scorer) -> Option<Earned<'_>> {
        match scorer {
            Scorer::Mtest => self.earn_mtest(prompt),
            Scorer::Hook if self.term.has_cjk && prompt.has_cjk => self.earn_cjk(prompt),
            Scorer::Hook => self.earn_hook(prompt),
        }
    }

    fn earn_mtest(&self, prompt: &Words) -> Option<Earned<'_>> {
        let Words { text, pieces, .. } = &self.term;
        let shared = pieces.iter().filter(|piece| prompt.pieces.contains(piece));
        // Any shared word earns the same; the longest is the fairest to name.
        let (rule, found, times) = match shared.max_by_key(|piece| piece.len()) {
            Some(word) => (Rule::Word, &**word, 2.0),
            None if prompt.text.contains(text) => (Rule::Substring, text.as_str(), 1.0),
            None => return None,
        };
        Some(Earned { rule, found, count: 0.0, weight: 3.0 + times * self.length })
    }

    fn earn_cjk(&self, prompt: &Words) -> Option<Earned<'_>> {
        if prompt.text.contains(&self.term.text) {
            return Some(self.weighed(Rule::Substring, &self.term.text, 1.0, 3.0));
        }
        let mut words = self.term.pieces.iter().filter(|piece| js::length(piece) >= 2);
        let word = words.find(|word| prompt.text.contains(&***word))?;
        Some(self.weighed(Rule::CjkWord, word, 0.7, 1.5))
    }

    fn earn_hook(&self, prompt: &Words) -> Option<Earned<'_>> {
        let Words { text, pieces, .. } = &self.term;
        if pieces.len() == 2 && prompt.pieces.windows(2).any(|pair| pair == pieces) {
            return Some(self.weighed(Rule::Adjacent, text, 1.0, 5.0));
        }
        if pieces.len() > 1 && pieces.iter().all(|piece| prompt.text.contains(&**piece)) {
            return Some(self.weighed(Rule::AllWords, text, 1.0, 4.0));
        }
        let mut words = pieces.iter().filter(|piece| js::length(piece) > 2);
        if let Some(word) = words.find(|word| prompt.pieces.contains(word)) {
            return Some(self.weighed(Rule::Word, word, 1.0, 2.0));
        }
        let share = if self.length < 6.0 { 0.3 } else { 0.7 };
        (self.length >= 4.0 && prompt.text.contains(text))
            .then(|| self.weighed(Rule::Substring, text, share, share))
    }

    fn weighed<'a>(&self, rule: Rule, found: &'a str, count: f64, times: f64) -> Earned<'a> {
        Earned { rule, found, count, weight: times * self.length }
    }
}

/// Whether two scores differ by no more than rounding.
pub fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mtest_gives_the_scores_of_the_original() {
        for (prompt, key, score) in [
            ("fix the bug", "bug/error", 9),
            ("Fix the BUG and error", "bug/error", 22),
            ("found a bug.", "bug/error", 6),
            ("debugging", "bug", 6),
            ("build it", "ui", 5),
            ("find root cause", "root-cause", 23),
            ("the root folder", "root-cause", 23),
            ("root-cause it", "root-cause", 0),
            ("go to bed", "how-to", 15),
            ("review my code", "code-review/review-code", 50),
            ("bug bug", "bug/bug", 18),
            ("a b", "a--b", 11),
            ("ship 🚀", "🚀", 7),
            ("İ", "İ", 7),
            ("버그를 고쳐", "버그", 5),
            ("hello", "pdf/", 3),
            (" hello", "-x", 7),
            ("hello", "-x", 0),
            ("a\u{feff}bug", "bug", 9),
            ("a\u{85}bug", "bug", 6),
        ] {
            let got = Key::new(key).score(&Words::new(prompt), Scorer::Mtest);
            assert_eq!(got, f64::from(score), "{prompt:?} against {key}");
        }
    }

    #[test]
    fn hook_applies_the_first_rule_that_fits() {
        for (prompt, key, score) in [
            ("버그를 고쳐", "버그", 5.0 + 6.0),
            ("버그를 고쳐", "버그-수정", 3.5 + 7.5),
            ("버 그", "버-정", 0.0),
            ("pdf please", "pdf-처리", 5.0 + 12.0),
            ("find root cause", "root-cause", 5.0 + 50.0),
            ("causes of roots", "root-cause", 5.0 + 40.0),
            ("the root folder", "root-cause/other", 2.5 + 20.0),
            ("go to bed", "how-to", 0.0),
            ("debugging", "bug", 0.0),
            ("debugging", "debug", 1.5 + 1.5),
            ("committed", "commit", 3.5 + 4.2),
            ("hello", "pdf/", 0.0),
        ] {
            let got = Key::new(key).score(&Words::new(prompt), Scorer::Hook);
            assert!(is_tie(got, score), "{prompt:?} against {key}: {got}");
        }
    }
}
