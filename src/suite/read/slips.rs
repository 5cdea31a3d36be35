//! Slips of the hand that a parser accepts: a prompt that YAML has cut, and a misspelt key.

use super::Reader;
use super::item::Item;
use crate::suite::document::Syntax;
use crate::suite::spelling::{Field, field, fold, hint, list_label, listed};
use crate::text::{Entry, Node, Style, Value, shorten};

/// The keys that lose cases or checks when they are misspelt.
const KEYS: &str = "prompt query expected type skill skill_name expected_skill should_trigger \
    should_not_trigger should_fire should_not_fire should_trigger_prompts should_not_trigger_prompts \
    positive negative test_cases route_to runtime fixture fired_when exit_code commands_include \
    files_created no_loops";
/// No prompt ends in one of these, so a `#` after it was meant as text.
const DANGLING: &str = "the a an of to in for from with and or issue pr ticket bug number";
/// No prompt is one of these alone, so a comma after it was meant as text.
const OPENERS: &str = "hi hey hello thanks ok okay please yes no so well now also sorry";
/// No prompt starts with one of these, so the comma before it was meant as text.
const CONTINUATIONS: &str = "and but then or which";

/// The key that an unknown one is one slip away from.
pub fn meant_key(key: &str) -> Option<&'static str> {
    let typed = fold(key);
    let is_known =
        || field(&typed).is_some() || hint(&typed).is_some() || list_label(&typed).is_some();
    let is_near = |known: &&str| {
        let known = known.replace('_', "");
        // A plural is another key, and so is a short word with one letter changed.
        typed.len().abs_diff(known.len()) <= 1
            && typed.strip_suffix('s') != Some(&known)
            && strsim::damerau_levenshtein(&typed, &known) == 1
            && (known.len() > 5 || strsim::hamming(&typed, &known) != Ok(1))
    };
    (!is_known()).then(|| KEYS.split_whitespace().find(is_near))?
}

impl Reader<'_> {
    pub(super) fn warn_of_misspelt_keys(&mut self, node: &Node) {
        node.items().into_iter().flatten().for_each(|item| self.warn_of_misspelt_keys(item));
        for Entry { key, key_span, value } in node.entries().unwrap_or_default() {
            let meaning = field(&fold(key));
            if let Some(meant) = meaning.is_none().then(|| meant_key(key)).flatten()
                && !self.named(key).exists()
            {
                let message = format!("unknown key `{key}` is ignored; did you mean `{meant}`?");
                self.notice(key_span.start, &message);
            }
            if !matches!(meaning, Some(Field::Fixture | Field::FiredWhen | Field::Assertions)) {
                self.warn_of_misspelt_keys(value);
            }
        }
    }

    /// Whether `- Task: merge these` has made a map of what was meant as one prompt.
    pub(super) fn is_cut_at_colon(&self, item: &Item, is_among_strings: bool) -> bool {
        let Some([entry]) = item.node.entries().filter(|_| self.syntax == Syntax::Yaml) else {
            return false;
        };
        let is_prose = entry.key.starts_with(char::is_uppercase) || entry.key.contains(' ');
        entry.value.text().is_some() && !item.has(Field::Prompt) && (is_prose || is_among_strings)
    }

    /// How YAML has cut an unquoted `prompt` of `item`, if it has.
    pub(super) fn cut(&self, prompt: &Node, item: &Item) -> Option<String> {
        let Value::Scalar(scalar) = &prompt.value else { return None };
        if self.syntax != Syntax::Yaml || scalar.style != Style::Plain {
            return None;
        }
        let kept = scalar.text.to_lowercase();
        let rest = self.text.get(prompt.span.end..)?.lines().next().unwrap_or_default();
        let how = if let Some(comment) = rest.trim_start().strip_prefix('#') {
            let is_dangling = listed(DANGLING, kept.rsplit(' ').next()?) && kept.contains(' ');
            let is_remark = comment.is_empty() || comment.starts_with([' ', '#']) && !is_dangling;
            (!is_remark).then_some("` #` starts a comment")?
        } else if item.has(Field::Prompt) || item.has(Field::Text) {
            let next = item
                .node
                .entries()?
                .iter()
                .find(|entry| entry.key_span.start >= prompt.span.end)?;
            let is_stray =
                next.key.contains(' ') || (next.value.is_null() && !self.has_colon(next));
            (rest.trim_start().starts_with(',') && is_stray)
                .then_some("a comma ends it inside `{…}`")?
        } else {
            let before = self.text.get(..prompt.span.start)?.trim_end();
            let is_piece = (rest.starts_with(',') && listed(OPENERS, &kept))
                || (before.ends_with(',') && listed(CONTINUATIONS, kept.split(' ').next()?));
            is_piece.then_some("a comma splits it inside `[…]`")?
        };
        Some(format!(
            "the prompt is cut to \"{}\", as {how}; put it in quotes",
            shorten(&scalar.text, 60)
        ))
    }

    fn has_colon(&self, entry: &Entry) -> bool {
        self.text.get(entry.key_span.end..).is_some_and(|rest| rest.trim_start().starts_with(':'))
    }
}
