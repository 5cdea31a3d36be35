//! Whether the words of an outcome test suggest that the skill should stay out.
//!
//! They never make it a negative. They only keep it from being taken for a positive.

use super::Reader;
use super::item::Item;
use crate::suite::owner::Owner;
use crate::suite::spelling::{Field, field, fold, listed};
use crate::text::{Node, Value};

const NEGATIONS: &str =
    "not no never without neither nor avoid avoids nicht kein keine ne pas não sin не";
/// How the verbs start that are said of skills and little else.
const SKILL_VERBS: &str =
    "trigger activat invok invocat fire firing aktivier ausl déclench activ dispar срабат актив";
/// How the verbs start that are about a skill only where one is mentioned.
const LOOSE_VERBS: &str =
    "use using load appl need relevant select call engag rout run match handl suit appropriate";
/// After a verb, these show that it has no object.
const NOT_OBJECTS: &str = "because since as for on here when if at in by and or but so it this";
/// How the words start that pass a request on.
const HANDOFFS: &str =
    "rout defer redirect hand delegat instead belong rather better job switch refer";
/// How many words may stand between a negation and its verb, as in "not be automatically triggered".
const REACH: usize = 4;
const PHRASES: &[&str] = &[
    "route away",
    "routes away",
    "routed away",
    "routing away",
    "elsewhere",
    "out of scope",
    "outside the scope",
    "outside its scope",
    "outside of scope",
    "off topic",
    "near miss",
    "false positive test",
    "no skill",
    "skill is skipped",
    "skill should be skipped",
    "skip the skill",
    "skips the skill",
    "wrong skill",
    "another skill",
    "other skill",
    "different skill",
    "not applicable",
    "does not apply",
    "stays out",
    "stay out",
    "stays silent",
    "stay silent",
    "inactive",
    "dormant",
    "declines",
    "should decline",
    "non trigger",
    "anti trigger",
    "negative case",
    "negative test",
    "negative control",
    "negative example",
    "negative trigger",
    "negative prompt",
];
/// In scripts that have no spaces between words, or that join endings to them.
const UNSPACED: &str = "不触发 不应触发 不该触发 不应该触发 不激活 不应激活 不应调用 不适用 不觸發 不應觸發 \
    発動しない 起動しない トリガーしない トリガーされない 트리거되지 트리거하지 발동하지";
/// As a word of a case's name, id or category.
const DENYING_NAMES: &str = "neg negative decoy distractor unrelated irrelevant offtopic oos";

impl Reader<'_> {
    pub(super) fn is_in_doubt(&self, item: &Item, owner: &Owner) -> bool {
        let names = [Field::Name, Field::Id, Field::Type, Field::Category];
        let mut names = item.among(&names).flat_map(|(_, entry)| entry.value.texts());
        let mut texts = Vec::new();
        remarks(item.node, &mut texts);
        let mut sentences = texts.iter().flat_map(|text| text.split(['.', ';', '!', '?', '\n']));
        names.any(|name| words(name).iter().any(|word| listed(DENYING_NAMES, word)))
            || sentences.any(|sentence| self.denies(sentence, owner))
    }

    fn denies(&self, sentence: &str, owner: &Owner) -> bool {
        let all = words(sentence);
        let spaced = format!(" {} ", all.join(" "));
        let named = self.skills_in(sentence);
        let mentions_skill =
            all.iter().any(|word| listed("skill skills", word)) || !named.is_empty();
        let passes_on = named.iter().any(|skill| skill != owner)
            && all.iter().any(|word| starts_like(HANDOFFS, word));
        // As in "loads pdf-split, not pdf-merge".
        let rules_out = sentence.rsplit_once(" not ").is_some_and(|(_, rest)| {
            self.named(rest.trim_matches(|c: char| !c.is_alphanumeric())) == *owner
                && named.iter().any(|skill| skill != owner)
        });
        passes_on
            || rules_out
            || sentence.trim().to_lowercase().starts_with("negative:")
            || all == ["negative"]
            || PHRASES.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))
            || UNSPACED.split_whitespace().any(|phrase| sentence.contains(phrase))
            || sentence
                .split([',', ':', '—', '('])
                .any(|clause| negates_firing(&words(clause), mentions_skill))
    }

    /// A name of one word is also an everyday word, so it counts only where it is set apart.
    fn skills_in(&self, sentence: &str) -> Vec<Owner> {
        let tokens: Vec<_> = sentence.split_whitespace().collect();
        let named = tokens.iter().enumerate().filter_map(|(at, token)| {
            let is_marked = token.contains(['-', '`', '/', '$'])
                || tokens.get(at + 1).is_some_and(|next| next.starts_with("skill"))
                || (at > 0 && tokens[at - 1] == "to" && at + 1 == tokens.len());
            is_marked.then(|| self.named(token.trim_matches(|c: char| !c.is_alphanumeric())))
        });
        named.filter(Owner::exists).collect()
    }
}

/// As in "must not activate" and "does not use the skill", but not "does not trigger a reload".
fn negates_firing(words: &[String], mentions_skill: bool) -> bool {
    let is_firing = |at: usize| {
        let has_object = words.get(at + 1).is_some_and(|next| !listed(NOT_OBJECTS, next));
        // In "the skill does not use tabs", the skill is at work.
        let is_subject = words[..at].iter().any(|word| word == "skill");
        (starts_like(SKILL_VERBS, &words[at]) && (mentions_skill || !has_object))
            || (starts_like(LOOSE_VERBS, &words[at])
                && mentions_skill
                && !(is_subject && has_object))
    };
    let mut negations = words
        .iter()
        .enumerate()
        .filter(|(_, word)| listed(NEGATIONS, word) || word.ends_with("n't"));
    negations.any(|(at, _)| (at + 1..words.len()).take(REACH).any(is_firing))
}

fn starts_like(starts: &str, word: &str) -> bool {
    starts.split_whitespace().any(|start| word.starts_with(start))
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|c: char| !c.is_alphabetic() && c != '\'');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Every text of a case but its prompt and its files.
fn remarks<'n>(node: &'n Node, texts: &mut Vec<&'n str>) {
    const INPUTS: [Field; 4] = [Field::Prompt, Field::Files, Field::Fixture, Field::Messages];
    match &node.value {
        Value::Scalar(_) => texts.extend(node.text()),
        Value::List(items) => items.iter().for_each(|item| remarks(item, texts)),
        Value::Map(entries) => {
            let is_input =
                |key: &str| field(&fold(key)).is_some_and(|field| INPUTS.contains(&field));
            entries
                .iter()
                .filter(|entry| !is_input(&entry.key))
                .for_each(|entry| remarks(&entry.value, texts));
        }
    }
}
