//! Suites in Markdown and plain text, turned into the tree that a JSON suite would have.

mod blocks;
mod outline;
mod phrasing;

use blocks::{Block, Text, lines, without_marker};
use outline::{Outline, entry};
use phrasing::{Topic, topic, unquoted};

use super::owner::Owners;
use super::source::{Likelihood, Source};
use super::spelling::{Field, NO_SKILL, Polarity, field, fold, listed, value_label};
use crate::skill::Frontmatter;
use crate::text::{Node, Value};

const LABEL_KEYS: [Field; 3] = [Field::Must, Field::MustNot, Field::Winner];

pub fn markdown(source: &Source, owners: &Owners, text: &str) -> Option<Node> {
    let mut outline = Outline::new(source, owners, written_label(source));
    blocks::of_markdown(text).iter().for_each(|block| outline.add(block));
    outline.finish().or_else(|| case_in_frontmatter(text)).or_else(|| {
        let start = Frontmatter::parse(text).body_start;
        let is_prompt = source.lies_among_prompts() && !text[start..].trim_start().starts_with('#');
        is_prompt.then(|| one_prompt(source, owners, &text[start..], start))?
    })
}

/// A file for each case: the frontmatter has the label, and the prompt unless that is the body.
fn case_in_frontmatter(text: &str) -> Option<Node> {
    let Frontmatter { mut fields, body_start, .. } = Frontmatter::parse(text);
    let (is_labelled, has_prompt) =
        (has_key(&fields, &LABEL_KEYS), has_key(&fields, &[Field::Prompt]));
    let Value::Map(entries) = &mut fields.value else { return None };
    let body = text[body_start..].trim().replace("\r\n", "\n");
    if !is_labelled || (!has_prompt && body.lines().any(|line| line.starts_with('#'))) {
        return None;
    }
    if !has_prompt {
        entries.push(entry("prompt", &body, body_start));
    }
    Some(fields)
}

fn has_key(map: &Node, wanted: &[Field]) -> bool {
    let entries = map.entries().unwrap_or_default();
    entries.iter().filter_map(|entry| field(&fold(&entry.key))).any(|key| wanted.contains(&key))
}

/// Whether a heading or the frontmatter has a label.
pub fn has_labels(markdown: &str) -> bool {
    let is_labelled = |block: &Block| matches!(block, Block::Heading(_, title) if matches!(topic(&title.text, false), Topic::Labelled(_)));
    blocks::of_markdown(markdown).iter().any(is_labelled)
        || has_key(&Frontmatter::parse(markdown).fields, &LABEL_KEYS)
}

/// A prompt to a line, perhaps under headings, or one prompt in all.
pub fn plain_text(source: &Source, owners: &Owners, text: &str) -> Option<Node> {
    let is_about_triggers = source.likelihood >= Likelihood::TriggerSuite;
    let is_heading = |line: &Text| {
        (line.text.starts_with(['#', '[', '=']) || line.text.ends_with(':'))
            && matches!(topic(&line.text, is_about_triggers), Topic::Labelled(_))
    };
    let lines: Vec<_> = lines(text, 0).collect();
    let has_headings = lines.iter().any(is_heading);
    let label = written_label(source).or(implied_label(source).filter(|_| !has_headings));
    if !has_headings && label.is_none() && !source.is_named_for_prompts() {
        return None;
    }
    if !has_headings && is_one_prompt(source, text) {
        return one_prompt(source, owners, text, 0);
    }
    let mut outline = Outline::new(source, owners, label);
    let has_signs = lines.iter().any(|line| line.text.starts_with(['+', '!']));
    for line in lines {
        if is_heading(&line) {
            outline.add(&Block::Heading(1, line));
        } else if !line.text.starts_with('#') && line.text.contains(char::is_alphanumeric) {
            let (prompt, label) = match line.text.split_at_checked(1).filter(|_| has_signs) {
                Some(("+", prompt)) => (prompt, Some("trigger")),
                Some(("-" | "!", prompt)) => (prompt, Some("no_trigger")),
                _ => split_off_label(without_marker(&line.text), source, owners),
            };
            outline.add_prompt(unquoted(prompt), line.at);
            label.into_iter().for_each(|label| outline.add_key("expected", label, line.at));
        }
    }
    outline.finish()
}

/// As the settings or the path give it.
fn written_label(source: &Source) -> Option<Polarity> {
    source.declared_label().or(source.label().map(|label| label.verdict))
}

/// Among trigger tests, a file that has a skill's name and says nothing else is for that skill.
fn implied_label(source: &Source) -> Option<Polarity> {
    (source.likelihood == Likelihood::TriggerSuite && source.is_named_after_skill)
        .then_some(Polarity::Load)
}

fn one_prompt(source: &Source, owners: &Owners, text: &str, at: usize) -> Option<Node> {
    let mut outline = Outline::new(source, owners, written_label(source).or(implied_label(source)));
    let prompt = Some(text.trim()).filter(|prompt| !prompt.is_empty())?;
    outline.add_prompt(&prompt.replace("\r\n", "\n"), at);
    outline.finish()
}

/// Whether its lines belong together: as paragraphs, or as lines that run on.
fn is_one_prompt(source: &Source, text: &str) -> bool {
    let lines: Vec<_> = text.trim().lines().map(str::trim_end).collect();
    let runs_on = |line: &&str| {
        line.is_empty() || line.ends_with([':', ',']) || line.starts_with([' ', '\t'])
    };
    let is_list = source.is_named_for_a_list()
        || lines.iter().any(|line| line.starts_with("# ")) && !source.lies_among_prompts();
    !is_list && (lines.iter().any(runs_on) || (source.lies_among_prompts() && lines.len() <= 3))
}

/// The two sides of `prompt<TAB>label` or `label: prompt`, where the label is a verdict or a skill.
fn split_off_label<'t>(
    line: &'t str,
    source: &Source,
    owners: &Owners,
) -> (&'t str, Option<&'t str>) {
    let is_label = |cell: &str| {
        value_label(cell).is_some()
            || listed(NO_SKILL, cell)
            || owners.named(cell, &source.absolute).exists()
    };
    let last = line.rsplit_once(['\t', '|']);
    let first = line
        .split_once(['\t', '|'])
        .or_else(|| line.split_once(": "))
        .map(|(label, prompt)| (prompt, label));
    let mut splits = last.into_iter().chain(first).map(|(prompt, label)| (prompt, label.trim()));
    splits
        .find(|(_, label)| is_label(label))
        .map_or((line, None), |(prompt, label)| (prompt, Some(label)))
}
