//! What a skill's own file says that people will ask. The route table plays no part here.

use rustc_hash::FxHashSet;

use super::report::Source;
use super::requests::{is_saying, requests};
use super::{everyday, prose};
use crate::skill::Skill;
use crate::text::{Entry, Node, Order};

const MOST_OF_A_KIND: usize = 64;
const LONGEST: usize = 300;
/// How much of a description is read; agents cut theirs far sooner.
const MOST_PROSE: usize = 16 * 1024;
const EXAMPLE_HEADINGS: [&str; 5] = ["example", "trigger", "usage", "when to", "activat"];

#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    pub source: Source,
    /// Whether the author listed these very words as a trigger, a keyword or a quotation.
    pub listed: bool,
    /// Where in the file it comes from.
    pub offset: usize,
}

/// What a skill's file says of it.
pub struct Wording {
    /// What a person might type. Never empty. The best come first, and the sources take turns.
    pub phrases: Vec<Phrase>,
    /// The sentences of its description that say what it is for.
    pub claims: Vec<String>,
    /// Its `keywords`, of which not all make a phrase.
    pub tags: Vec<String>,
    is_latin: bool,
}

/// The phrases of a description, by how good a prompt they make.
#[derive(Default)]
struct Described {
    examples: Vec<Phrase>,
    quoted: Vec<Phrase>,
    /// From the first sentence, which says what the skill does.
    purpose: Vec<Phrase>,
    /// From sentences that say when to use it.
    occasions: Vec<Phrase>,
    claims: Vec<String>,
}

impl Described {
    fn read(&mut self, entry: &Entry) {
        let (text, offset) = (entry.value.text().unwrap_or_default(), entry.key_span.start);
        let text = flatten(&text[..text.floor_char_boundary(MOST_PROSE)]);
        let (text, dialogues) = text.split_once("<example>").unwrap_or((&text, ""));
        let said = dialogues.split("user:").skip(1).filter_map(|s| prose::quotations(s).next());
        self.examples.extend(said.filter_map(phrase(Source::Example, false, offset)));
        for (at, claim) in prose::claims(text).enumerate() {
            self.claims.push(claim.into());
            let said: Vec<_> = prose::quotations(claim).collect();
            let is_occasion = prose::is_occasion(claim);
            // A lone quotation in any other sentence is a name or a title.
            if said.len() > 1 || is_occasion || is_saying(claim) {
                let make = phrase(Source::Description, true, offset);
                self.quoted.extend(said.iter().filter_map(|text| make(text)));
            }
            if said.len() < 2 && (is_occasion || at == 0) {
                let list = if is_occasion { &mut self.occasions } else { &mut self.purpose };
                let make = phrase(Source::Description, false, offset);
                list.extend(requests(claim).iter().filter_map(|text| make(text)));
            }
        }
    }
}

impl Wording {
    pub fn of(skill: &Skill) -> Self {
        let mut described = Described::default();
        fields(skill, &["description", "when_to_use"]).for_each(|entry| described.read(entry));
        let Described { mut examples, quoted, purpose, occasions, claims } = described;
        for entry in fields(skill, &["examples"]) {
            let lines = entry.value.texts().flat_map(str::lines);
            examples.extend(lines.filter_map(phrase(Source::Example, false, entry.key_span.start)));
        }
        examples.extend(body_examples(skill));
        let triggers = listed(skill, &["triggers", "trigger"], Source::Trigger);
        let keywords = listed(skill, &["keywords"], Source::Keyword);
        let tags = keywords.iter().map(|keyword| keyword.text.clone()).collect();

        let mut phrases = in_turns([examples, triggers, quoted, occasions, purpose]);
        // A tag such as `loop` files a skill under a subject, and asks for nothing.
        let telling = keywords.into_iter().filter(|tag| !everyday::is_listed(&tag.text));
        phrases.extend(telling.take(MOST_OF_A_KIND));
        let mut seen = FxHashSet::default();
        phrases.retain(|phrase| seen.insert(phrase.text.to_lowercase()));
        // Other scripts go last: a table is written in the language of its skills.
        let is_latin = claims.first().is_none_or(|first| is_mostly_ascii(first));
        phrases.order_by_key(|phrase| is_mostly_ascii(&phrase.text) != is_latin);
        if phrases.is_empty() {
            phrases.push(last_resort(skill, claims.first().filter(|_| !is_latin)));
        }
        Self { phrases, claims, tags, is_latin }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let phrases = self.phrases.iter().map(|phrase| &phrase.text);
        phrases.chain(&self.claims).chain(&self.tags).map(String::as_str)
    }

    /// Whether a word is in the script of the description, or in the one that names and terms have.
    pub fn is_in_its_script(&self, word: &str) -> bool {
        !self.is_latin || is_mostly_ascii(word)
    }
}

/// The name, or else a first sentence in a script whose grammar cannot be read here.
fn last_resort(skill: &Skill, sentence: Option<&String>) -> Phrase {
    let offset = fields(skill, &["description"]).next().map_or(0, |entry| entry.key_span.start);
    sentence.and_then(|text| phrase(Source::Description, false, offset)(text)).unwrap_or_else(
        || {
            let text = flatten(&skill.name.replace(['-', '_'], " "));
            Phrase { text, source: Source::Name, listed: false, offset: 0 }
        },
    )
}

/// The entries with these keys, at the top or under `metadata`.
fn fields<'a>(skill: &'a Skill, keys: &'a [&str]) -> impl Iterator<Item = &'a Entry> {
    let top = &skill.frontmatter.fields;
    let maps = [Some(top), top.get("metadata")].into_iter().flatten();
    maps.flat_map(|map: &Node| keys.iter().filter_map(|key| map.entry(key)))
}

/// The items of a YAML list, or of one text with commas.
fn listed(skill: &Skill, keys: &[&str], source: Source) -> Vec<Phrase> {
    let items = fields(skill, keys).flat_map(|entry| {
        let marks: &[char] = if entry.value.items().is_some() { &[] } else { &[',', '\n', '、'] };
        let items = entry.value.texts().flat_map(move |text| text.split(marks));
        items.filter_map(phrase(source, true, entry.key_span.start))
    });
    items.collect()
}

/// `User: …` lines and quoted list items, under headings such as "Examples" or "When to use".
fn body_examples(skill: &Skill) -> Vec<Phrase> {
    let mut examples = Vec::new();
    let (mut next, mut in_code, mut in_section) = (skill.frontmatter.body_start, false, false);
    for line in skill.body().split_inclusive('\n') {
        let make = phrase(Source::Example, false, next);
        next += line.len();
        let line = line.trim_start();
        if line.starts_with("```") || line.starts_with("~~~") {
            in_code = !in_code;
        } else if line.starts_with('#') && !in_code {
            let heading = line.to_ascii_lowercase();
            in_section = EXAMPLE_HEADINGS.iter().any(|words| heading.contains(words))
                && !["not ", "n't ", "bad ", "negative"].iter().any(|word| heading.contains(word));
        } else if in_section {
            let item = line.trim_start_matches(['-', '*', '>', ' ']);
            if let Some(said) = item.strip_prefix("User:") {
                let said = said.trim_start_matches(['*', ' ']);
                let is_quoted = said.starts_with(['"', '“']);
                let quoted = prose::quotations(said).next().filter(|_| is_quoted);
                examples.extend(make(quoted.unwrap_or(said)));
            } else if !in_code && item.starts_with(['"', '“']) {
                // What follows an arrow is the answer.
                let asked = item.split(['→', '⇒']).next().unwrap_or(item);
                examples.extend(prose::quotations(asked).filter_map(make));
            }
        }
    }
    examples
}

/// Makes phrases of texts that have a word in them.
fn phrase(source: Source, listed: bool, offset: usize) -> impl Fn(&str) -> Option<Phrase> {
    move |text| {
        let text = flatten(text);
        let text =
            text[..text.floor_char_boundary(LONGEST)].trim_matches([' ', ',', ';', ':', '(', '—']);
        let bare = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = bare.filter(|bare| !bare.contains('"')).unwrap_or(text);
        text.contains(char::is_alphanumeric).then(|| Phrase {
            text: text.into(),
            source,
            listed,
            offset,
        })
    }
}

fn flatten(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_mostly_ascii(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().filter(|c| !c.is_ascii()).count() * 5 <= letters.count()
}

/// The first of each list, then the second of each, and so on.
fn in_turns<const N: usize>(lists: [Vec<Phrase>; N]) -> Vec<Phrase> {
    let numbered = lists.into_iter().flat_map(|list| (0..MOST_OF_A_KIND).zip(list));
    let mut numbered: Vec<_> = numbered.collect();
    numbered.order_by_key(|&(turn, _)| turn);
    numbered.into_iter().map(|(_, phrase)| phrase).collect()
}
