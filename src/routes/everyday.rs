//! What people say whatever their subject. A keyword among these words would take their requests.

use std::sync::LazyLock;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::words::{self, bare_words, entries, stem};

const REQUESTS: &str = include_str!("data/requests.txt");
const WORDS: &str = include_str!("data/words.txt");
/// How much of each skill's instructions is read.
const MOST_TEXT: usize = 8 * 1024;
/// A word is usual in a framework if one in this many of its files has it,
const ONE_IN: usize = 35;
/// and at least this many do.
const FEWEST_FILES: usize = 5;
/// A word with fewer letters lies within more words than any list has, as `oven` does in `proven`.
const FEWEST_LETTERS_ALONE: usize = 6;

pub fn requests() -> impl Iterator<Item = &'static str> {
    REQUESTS.lines().filter(|line| !line.starts_with('#'))
}

fn is_product(word: &str) -> bool {
    word.contains(char::is_uppercase)
}

fn listed() -> impl Iterator<Item = &'static str> {
    let requested = requests().flat_map(bare_words);
    entries(WORDS).chain(requested).filter(|word| !is_product(word)).chain(words::common())
}

/// Whether a word in lower case is an everyday one, in just this form.
pub fn is_listed(word: &str) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed().collect());
    LISTED.contains(word)
}

/// The everyday words of English and of programming, and those of one framework.
pub struct Lexicon {
    /// The listed words, in order.
    sorted: Vec<&'static str>,
    /// Products, and words that many of the framework's files have.
    topics: FxHashSet<String>,
    /// The words that a keyword could lie within, each on a line.
    hosts: String,
}

impl Lexicon {
    pub fn new(catalog: &Catalog) -> Self {
        let mut sorted: Vec<_> = listed().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let products = entries(WORDS).filter(|word| is_product(word));
        let mut topics: FxHashSet<_> = products.map(str::to_lowercase).collect();
        let usual = FEWEST_FILES.max(catalog.targets.len() / ONE_IN);
        let mut hosts = String::new();
        let known = sorted.iter().copied().chain(topics.iter().map(String::as_str));
        known.clone().for_each(|word| hosts.extend([word, "\n"]));
        known.filter(|word| !word.ends_with('s')).for_each(|word| hosts.extend([word, "s\n"]));
        for (word, files) in files_by_word(catalog).into_iter().filter(|&(_, files)| files > 1) {
            hosts.extend([&word, "\n"]);
            if files >= usual {
                topics.insert(word);
            }
        }
        Self { sorted, topics, hosts }
    }

    /// Whether a word is an everyday one in any form, or is made of such, as `package.json` is.
    pub fn is_everyday(&self, word: &str) -> bool {
        word.split(['.', '_']).all(|piece| {
            // The stemmer leaves these endings on short words.
            let base = ["er", "est"].iter().find_map(|ending| piece.strip_suffix(ending));
            is_listed(piece) || base.is_some_and(is_listed) || self.has_stem(&stem(piece))
        })
    }

    /// Stems only the words that start alike, as stemming the whole list would slow every run.
    fn has_stem(&self, wanted: &str) -> bool {
        let start = &wanted[..wanted.floor_char_boundary(wanted.len().saturating_sub(1))];
        let alike = &self.sorted[self.sorted.partition_point(|word| *word < start)..];
        alike.iter().take_while(|word| word.starts_with(start)).any(|word| stem(word) == wanted)
    }

    /// Whether people mention a word in passing, so that only a skill named for it can claim it.
    pub fn is_topic(&self, word: &str) -> bool {
        self.topics.contains(word)
    }

    /// Whether a word is safe as a keyword by itself, which also matches inside longer words.
    pub fn can_stand_alone(&self, word: &str) -> bool {
        let is_short = word.len() < FEWEST_LETTERS_ALONE
            && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        !is_short && self.host(word).is_none()
    }

    /// An unrelated word that merely contains this one, as `clean` does `lean`.
    pub fn host(&self, word: &str) -> Option<&str> {
        memmem::find_iter(self.hosts.as_bytes(), word).find_map(|at| {
            let start = self.hosts[..at].rfind('\n').map_or(0, |end| end + 1);
            let host = self.hosts[start..].lines().next()?;
            let is_related =
                start == at && (host.strip_suffix('s') == Some(word) || stem(host) == stem(word));
            (!is_related).then_some(host)
        })
    }
}

/// Each word of the targets' instructions, and how many targets use it.
fn files_by_word(catalog: &Catalog) -> Vec<(String, usize)> {
    let mut counts: FxHashMap<Box<[u8]>, (usize, usize)> = FxHashMap::default();
    for (at, target) in catalog.targets.iter().enumerate() {
        let body = target.skill.body();
        let body = body.as_bytes()[..body.floor_char_boundary(MOST_TEXT)].to_ascii_lowercase();
        let words = body.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
        for word in words.filter(|word| word.len() > 2) {
            match counts.get_mut(word) {
                Some((files, last)) => (*files, *last) = (*files + usize::from(*last != at), at),
                None => drop(counts.insert(word.into(), (1, at))),
            }
        }
    }
    let words = counts.into_iter();
    words
        .filter_map(|(word, (files, _))| Some((String::from_utf8(word.into()).ok()?, files)))
        .collect()
}
