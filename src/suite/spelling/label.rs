//! The words for a verdict: as a value, as a type of case, and as the key of a list.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::phrase::Phrase;
use super::{Field, MAX_KEY_BYTES, field, fold, index, listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    Load,
    Stay,
    /// The author says that either way is fine.
    Ambiguous,
    /// No verdict in itself, though such a case may carry one.
    Edge,
}

impl From<bool> for Polarity {
    fn from(should_trigger: bool) -> Self {
        if should_trigger { Self::Load } else { Self::Stay }
    }
}

impl Polarity {
    /// What a key such as `should_not_trigger` makes of it.
    pub fn opposite(self) -> Self {
        match self {
            Self::Load => Self::Stay,
            Self::Stay => Self::Load,
            neither => neither,
        }
    }
}

/// A verdict, and whether the word for it speaks of skills and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub verdict: Polarity,
    pub is_specific: bool,
}

const fn specific(verdict: Polarity) -> Label {
    Label { verdict, is_specific: true }
}

const fn general(verdict: Polarity) -> Label {
    Label { verdict, is_specific: false }
}

/// As values and as the keys of lists, beside the spellings of [`Field::Must`] and its opposite.
pub(super) const LABELS: &[(Label, &str)] = &[
    (specific(Polarity::Stay), "negativetrigger 不触发 不应触发"),
    (specific(Polarity::Load), "positivetrigger 触发 应触发"),
    (
        general(Polarity::Load),
        "positive pos truepositive should shouldmatch shoulduse inscope 正例",
    ),
    (
        general(Polarity::Stay),
        "negative neg truenegative hardnegative easynegative negativecontrol shouldnot shouldnt \
         shouldnotmatch shouldnotuse shouldskip nearmiss nearmisses nearneighbor nearneighbour \
         nearnegative nearmissnegative adjacentnegative outofscope decoy distractor 反例",
    ),
    (
        general(Polarity::Ambiguous),
        "ambiguous borderline either eitherway unclear uncertain optional conditional acceptable \
         maytrigger mayfire dontcare",
    ),
    (general(Polarity::Edge), "edge edgecase boundary"),
];

/// As values only. A list named `triggers` or `no` could hold anything.
pub(super) const VALUES: &[(Label, &str)] = &[
    (
        general(Polarity::Load),
        "true yes y t on 1 1.0 accept hit tp ✓ ✔ ✅ wahr vrai verdadero verdadeiro vero ja oui sí 是",
    ),
    (
        general(Polarity::Stay),
        "false no n f off 0 0.0 skip ignore silent quiet abstain reject miss never tn \
         ✗ ✘ ❌ falsch faux falso nein non 否",
    ),
];

/// What a list's key may end in: `should_trigger_prompts`, `positive_test_cases`.
const PROMPT_NOUNS: &str = "prompts queries examples cases triggers phrases samples utterances";
const OTHER_ENDINGS: &str = "test tests evals inputs requests scenarios set on for when";
/// What a list's key may start with: `trigger_positive`.
const LIST_TOPICS: &str = "triggers trigger routing activation promptsthat queriesthat";
/// What the key of a list of something other than prompts ends in.
const OTHER_NOUNS: &str = "skills keywords patterns concepts words terms tools reasons notes";
/// Types of prompt that must load the skill.
const POSITIVE_TYPES: &str = "explicit implicit contextual";
/// Lists that are a judge's rubric or other data, unless something says that they are about triggers.
const RUBRIC_LISTS: &str = "should shouldnot shouldnt";
const LOOSE_NEGATIVE_LISTS: &str = "no misses reject silent counterexamples";
const LOOSE_POSITIVE_LISTS: &str = "yes hits accept";

fn listed_label(folded: &str) -> Option<Label> {
    static INDEX: LazyLock<FxHashMap<&str, Label>> = LazyLock::new(|| index(LABELS));
    match field(folded) {
        Some(Field::Must) => Some(specific(Polarity::Load)),
        Some(Field::MustNot) => Some(specific(Polarity::Stay)),
        _ => INDEX.get(folded).copied(),
    }
}

fn phrase_label(folded: &str) -> Option<Label> {
    Phrase::parse(folded).filter(|phrase| !phrase.is_bare()).map(|phrase| phrase.label())
}

fn label(folded: &str) -> Option<Label> {
    listed_label(folded).or_else(|| phrase_label(folded).filter(|label| label.is_specific))
}

/// The verdict that a value spells.
pub fn value_label(value: &str) -> Option<Label> {
    static INDEX: LazyLock<FxHashMap<&str, Label>> = LazyLock::new(|| index(VALUES));
    // Folding would turn -1 into 1.
    if value.len() > MAX_KEY_BYTES || value.trim_start().starts_with('-') {
        return None;
    }
    if let Some((mark @ ("✓" | "✔" | "✅" | "✗" | "✘" | "❌"), words)) = value.split_once(' ')
    {
        let agrees =
            |label: &Label| value_label(mark).is_some_and(|mark| mark.verdict == label.verdict);
        return value_label(words).filter(agrees);
    }
    let folded = fold(value.strip_suffix('.').unwrap_or(value));
    let listed = INDEX.get(folded.as_str()).copied().or_else(|| listed_label(&folded));
    listed.or_else(|| Some(Phrase::parse(&folded)?.label()))
}

fn endings() -> impl Iterator<Item = &'static str> {
    PROMPT_NOUNS.split(' ').chain(OTHER_ENDINGS.split(' '))
}

/// A list's folded key, then what is left of it without the words that any list could have.
fn stems(key: &str) -> impl Iterator<Item = &str> {
    let key = Some(key).filter(|key| !OTHER_NOUNS.split(' ').any(|noun| key.ends_with(noun)));
    key.into_iter().flat_map(|key| {
        let shorter = std::iter::successors(Some(key), |key| {
            endings().find_map(|noun| key.strip_suffix(noun))
        });
        let unprefixed = LIST_TOPICS.split(' ').filter_map(|topic| key.strip_prefix(topic));
        let extended = ["shouldtrigger", "shouldnottrigger"]
            .into_iter()
            .filter(|start| key.starts_with(start));
        let negatives = key.strip_suffix("negatives").filter(|kind| *kind != "false");
        shorter
            .chain(key.strip_suffix('s'))
            .chain(unprefixed)
            .chain(extended)
            .chain(negatives.map(|_| "negative"))
    })
}

/// The verdict of the list under this folded key.
pub fn list_label(key: &str) -> Option<Label> {
    stems(key).find_map(label).filter(|_| !listed(RUBRIC_LISTS, key))
}

/// The same where the file or an outer key is about triggers, so that more words can only mean a label.
pub fn list_label_among_triggers(key: &str) -> Option<Label> {
    let loose = |stem| listed(LOOSE_NEGATIVE_LISTS, stem).then_some(general(Polarity::Stay));
    stems(key).find_map(|stem| label(stem).or_else(|| phrase_label(stem)).or_else(|| loose(stem)))
}

/// Whether the list under this folded key is positive when a negative list stands beside it.
pub fn is_paired_list(key: &str) -> bool {
    stems(key).any(|stem| {
        listed(POSITIVE_TYPES, stem)
            || listed(LOOSE_POSITIVE_LISTS, stem)
            || Phrase::parse(stem).is_some_and(|phrase| phrase.is_bare())
    })
}

/// Whether a list of strings under this folded key, inside a labelled group, is a list of prompts.
pub fn is_list_noun(key: &str) -> bool {
    endings().any(|noun| noun == key) || listed(POSITIVE_TYPES, key)
}

/// Whether this folded key ends in a word for prompts.
pub fn names_prompts(key: &str) -> bool {
    PROMPT_NOUNS.split(' ').any(|noun| key.ends_with(noun))
}

/// Tags are about anything, so only a whole label counts: `negative-numbers` is none.
pub fn tag_label(tag: &str) -> Option<Label> {
    label(&fold(tag)).filter(|label| matches!(label.verdict, Polarity::Load | Polarity::Stay))
}

/// The verdict that a type or category implies, as in `hard_negative` or `positive-explicit`.
pub fn category_label(value: &str) -> Option<Label> {
    let folded = fold(value);
    let has = |word| folded.starts_with(word) || folded.ends_with(word);
    match label(&folded) {
        Some(label) => Some(label),
        None if folded == "trigger" => Some(specific(Polarity::Load)),
        // A "false positive" may be the prompt or the fault that it guards against.
        None if has("false") => None,
        None if has("negative") => Some(general(Polarity::Stay)),
        None if has("positive") || listed(POSITIVE_TYPES, &folded) => Some(general(Polarity::Load)),
        None => None,
    }
}
