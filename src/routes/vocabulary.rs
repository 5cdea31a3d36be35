//! Which words belong to which target, judged by the targets' own files and suites.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Cases, Catalog, Target};
use super::phrases::Wording;
use super::prose::is_occasion;
use super::report::{Source, TargetKind};
use super::words::{self, bare_words, is_common};
use crate::suite::Case;
use crate::text::Order;

/// A word that more targets than this use says little about any two, and comparing them all is slow.
const MOST_USERS: usize = 64;
const WORDS_APART: usize = 4;
const NAME_WEIGHT: f64 = 3.0;
/// Of a word that is listed by itself.
const LISTED_WEIGHT: f64 = 3.0;
/// Of a word in a listed phrase, or in a sentence that says when to use the target.
pub const OCCASION_WEIGHT: f64 = 2.0;
const CASE_WEIGHT: f64 = 0.5;
/// Agents mostly do a skill's work for it, so a word that both use is the skill's.
const AGENT_SHARE: f64 = 0.25;

/// A word in all its forms.
type Stem = usize;

pub struct Vocabulary {
    /// Each form that occurs; `None` for common words.
    forms: FxHashMap<String, Option<Stem>>,
    stems: FxHashMap<String, Stem>,
    /// By stem: its shortest form.
    labels: Vec<String>,
    /// By stem: the targets that use it, and how heavily.
    users: Vec<Vec<(usize, f64)>>,
    /// By target: its stems in order, and their weights.
    profiles: Vec<Vec<(Stem, f64)>>,
    norms: Vec<f64>,
    /// By target: its name in lower case, and its kind.
    names: Vec<(String, TargetKind)>,
    /// The pieces of all names.
    name_pieces: FxHashSet<String>,
}

/// How far a word is one target's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claim {
    /// 1 for each use in its file, and the weights above for other uses.
    pub weight: f64,
    /// The highest weight among the other targets.
    pub contested: f64,
    /// Higher for words that fewer targets use.
    pub rarity: f64,
    pub in_name: bool,
    /// Whether it is in the name of another target, and is not the whole name of this one.
    pub names_another: bool,
}

impl Vocabulary {
    pub fn new(catalog: &Catalog, cases: &Cases) -> Self {
        let mut vocabulary = Self {
            forms: FxHashMap::default(),
            stems: FxHashMap::default(),
            labels: Vec::new(),
            users: Vec::new(),
            profiles: Vec::new(),
            norms: Vec::new(),
            names: Vec::new(),
            name_pieces: FxHashSet::default(),
        };
        for target in &catalog.targets {
            vocabulary.add(target, cases.of(target));
        }
        let norm = |profile: &Vec<(Stem, f64)>| {
            let squares =
                profile.iter().map(|&(stem, weight)| weight * vocabulary.rarity(stem).powi(2));
            squares.sum::<f64>().sqrt()
        };
        vocabulary.norms = vocabulary.profiles.iter().map(norm).collect();
        vocabulary
    }

    fn add(&mut self, target: &Target, cases: &[&Case]) {
        let cases = cases.iter().filter(|case| case.should_trigger);
        let cases = cases.map(|case| (case.prompt.as_str(), CASE_WEIGHT));
        let mut uses = Vec::new();
        for (text, weight) in weighed_texts(&target.wording).chain(cases) {
            let text = text.to_lowercase();
            uses.extend(bare_words(&text).filter_map(|word| Some((self.learn(word)?, weight))));
        }
        uses.order_by_key(|&(stem, _)| stem);
        let name = target.skill.name.to_lowercase();
        let mut profile = Vec::new();
        for same in uses.chunk_by(|a, b| a.0 == b.0) {
            let stem = same[0].0;
            let in_name = is_in_name(&self.labels[stem], &name);
            let bonus = if in_name { NAME_WEIGHT } else { 0.0 };
            let weight = bonus + same.iter().map(|(_, weight)| weight).sum::<f64>();
            self.users[stem].push((self.profiles.len(), weight));
            profile.push((stem, weight));
        }
        self.profiles.push(profile);
        self.name_pieces.extend(name.split(['-', '_']).map(str::to_owned));
        self.names.push((name, target.kind));
    }

    fn learn(&mut self, word: &str) -> Option<Stem> {
        if let Some(&known) = self.forms.get(word) {
            return known;
        }
        let stem = root(word).map(|root| {
            let stem = *self.stems.entry(root).or_insert(self.labels.len());
            if stem == self.labels.len() {
                self.labels.push(word.into());
                self.users.push(Vec::new());
            } else if word.len() < self.labels[stem].len() {
                self.labels[stem] = word.into();
            }
            stem
        });
        self.forms.insert(word.into(), stem);
        stem
    }

    fn stem(&self, word: &str) -> Option<Stem> {
        self.forms.get(word).copied().unwrap_or_else(|| self.stems.get(&root(word)?).copied())
    }

    fn rarity(&self, stem: Stem) -> f64 {
        (1.0 + self.profiles.len() as f64 / self.users[stem].len() as f64).ln()
    }

    fn weight(&self, target: usize, stem: Stem) -> f64 {
        let profile = &self.profiles[target];
        profile.binary_search_by_key(&stem, |&(stem, _)| stem).map_or(0.0, |at| profile[at].1)
    }

    /// `word` is in lower case.
    pub fn claim(&self, target: usize, word: &str) -> Claim {
        let (name, kind) = &self.names[target];
        let in_name = is_in_name(word, name);
        let Some(stem) = self.stem(word) else { return Claim { in_name, ..Claim::default() } };
        let mut claim = Claim {
            weight: self.weight(target, stem),
            rarity: self.rarity(stem),
            in_name: in_name || is_in_name(&self.labels[stem], name),
            ..Claim::default()
        };
        claim.names_another = !claim.in_name && self.name_pieces.contains(word);
        for &(user, weight) in &self.users[stem] {
            let (other, other_kind) = &self.names[user];
            let share = match (kind, other_kind) {
                _ if other == name => continue,
                (TargetKind::Skill, TargetKind::Agent) => AGENT_SHARE,
                (TargetKind::Agent, TargetKind::Skill) => AGENT_SHARE.recip(),
                _ => 1.0,
            };
            claim.contested = claim.contested.max(weight * share);
            claim.names_another |= share >= 1.0 && weight > NAME_WEIGHT && is_in_name(word, other);
        }
        claim.names_another &= !(in_name && name.len() <= word.len() + 1);
        claim
    }

    /// How much of `text` is in the words of `target`.
    pub fn overlap(&self, target: usize, text: &str) -> f64 {
        let text = text.to_lowercase();
        let stems = bare_words(&text).filter_map(|word| self.stem(word));
        stems.map(|stem| self.weight(target, stem).sqrt() * self.rarity(stem)).sum()
    }

    /// The nearest other target by the cosine of their words, if any shares one.
    pub fn most_similar(&self, target: usize, catalog: &Catalog) -> Option<usize> {
        let mut products: FxHashMap<usize, f64> = FxHashMap::default();
        for &(stem, own) in &self.profiles[target] {
            let (users, rarity) = (&self.users[stem], self.rarity(stem));
            for &(user, weight) in users.iter().filter(|_| users.len() <= MOST_USERS) {
                *products.entry(user).or_default() += (own * weight).sqrt() * rarity * rarity;
            }
        }
        let address = |at: usize| catalog.targets[at].address;
        let others = products.into_iter().filter(|&(user, _)| address(user) != address(target));
        let cosines = others.map(|(user, product)| (user, product / self.norms[user]));
        cosines.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(user, _)| user)
    }

    /// The words that most belong to `target` and that `rival` does not use.
    ///
    /// Each is spelled as in the target's own `texts`: `engineer` shares its stem with `engine`.
    pub fn apart_from(&self, target: usize, rival: usize, texts: &[&str]) -> Vec<String> {
        let mut own = self.profiles[target].clone();
        own.retain(|&(stem, _)| self.weight(rival, stem) == 0.0);
        let rank = |&(stem, weight): &(Stem, f64)| weight * self.rarity(stem);
        own.order_by(|a, b| rank(b).total_cmp(&rank(a)));
        let text = texts.join(" ").to_lowercase();
        let forms: Vec<_> = bare_words(&text).map(|word| (self.stem(word), word)).collect();
        let shortest = |&(stem, _): &(Stem, f64)| {
            let words = forms.iter().filter(|form| form.0 == Some(stem)).map(|form| form.1);
            words.min_by_key(|word| word.len()).map(str::to_owned)
        };
        own.iter().take(WORDS_APART).filter_map(shortest).collect()
    }
}

/// The texts of a file, each with what a use of a word in it weighs.
fn weighed_texts(wording: &Wording) -> impl Iterator<Item = (&str, f64)> {
    let listed = |text: &str| if text.contains(' ') { OCCASION_WEIGHT } else { LISTED_WEIGHT };
    let claims = wording
        .claims
        .iter()
        .map(|claim| (claim.as_str(), if is_occasion(claim) { OCCASION_WEIGHT } else { 1.0 }));
    let phrases = wording.phrases.iter().filter_map(move |phrase| match phrase.source {
        Source::Trigger => Some((phrase.text.as_str(), listed(&phrase.text))),
        // The words of these are counted where they were taken from.
        Source::Description if !phrase.listed => None,
        Source::Keyword => None,
        _ => Some((phrase.text.as_str(), 1.0)),
    });
    claims.chain(phrases).chain(wording.tags.iter().map(move |tag| (tag.as_str(), listed(tag))))
}

/// `None` for a common word in any form, a contraction, a number or a lone letter.
fn root(word: &str) -> Option<String> {
    if word.len() < 2
        || is_common(word)
        || word.contains(['\'', '’'])
        || !word.contains(char::is_alphabetic)
    {
        return None;
    }
    let root = words::stem(word).into_owned();
    (!is_common(&root) && !is_common(&format!("{root}e"))).then_some(root)
}

/// Names often carry a prefix or an ending, as `Qdebugger` does.
fn is_in_name(word: &str, name: &str) -> bool {
    if word.len() > 3 {
        return name.contains(word);
    }
    name.split(['-', '_']).any(|piece| piece.strip_suffix(word).is_some_and(|rest| rest.len() < 2))
}
