//! Labels that are written as assertions or graders: promptfoo's, `claude plugin eval`'s and waza's.

use globset::{Glob, GlobSet};
use regex::Regex;

use super::Reader;
use super::label::Labels;
use crate::suite::owner::Owner;
use crate::suite::spelling::{fold, value_label};
use crate::text::{Node, shorten};

impl Reader<'_> {
    /// Adds what `assertion` says about skills. Most assertions are about the answer, and say nothing.
    pub(super) fn read_assertion(&self, assertion: &Node, labels: &mut Labels) {
        let text = |key| assertion.get(key).and_then(Node::text);
        let config = |key| assertion.get("config").unwrap_or(assertion).get(key);
        let named = |node: Option<&Node>| {
            node.into_iter().flat_map(Node::texts).map(|name| self.named(name)).collect()
        };
        let (owners, should_trigger): (Vec<_>, _) = match fold(text("type").unwrap_or_default())
            .as_str()
        {
            kind @ ("skillused" | "notskillused") => {
                let Some(value) = assertion.get("value") else { return };
                let should_trigger = (kind == "skillused") != forbids(value);
                let owners = match value.get("pattern").and_then(Node::text) {
                    Some(glob) => self.matching_glob(glob),
                    None => named(value.get("name").or(Some(value))),
                };
                (one_if(should_trigger && value.get("pattern").is_some(), owners), should_trigger)
            }
            "toolused" if text("tool") == Some("Skill") => match text("input_match") {
                Some(pattern) => {
                    (one_if(!forbids(assertion), self.matching_call(pattern)), !forbids(assertion))
                }
                None => {
                    labels.nobody |= forbids(assertion);
                    labels.verdict =
                        labels.verdict.or((!forbids(assertion)).then_some(true.into()));
                    (Vec::new(), true)
                }
            },
            "skillinvocation" => {
                labels.must_not.extend(named(config("forbidden_skills")));
                (named(config("required_skills")), true)
            }
            "trigger" => {
                let Some(label) = config("mode").and_then(Node::text).and_then(value_label) else {
                    return;
                };
                labels.verdict = labels.verdict.or(Some(label.verdict));
                (Vec::new(), true)
            }
            _ => return,
        };
        labels.is_specific = true;
        labels.has_plain_names |= should_trigger;
        let list = if should_trigger { &mut labels.must } else { &mut labels.must_not };
        list.extend(owners);
    }

    fn matching_glob(&self, glob: &str) -> Vec<Owner> {
        let matcher = Glob::new(glob).and_then(|glob| GlobSet::new([glob])).ok();
        self.matching(glob, |name| matcher.as_ref().is_some_and(|matcher| matcher.is_match(name)))
    }

    /// The skills whose `Skill` call the pattern would match. One that it spells out is the one meant,
    /// although `pdf` also matches a call of `pdf-tools`.
    fn matching_call(&self, pattern: &str) -> Vec<Owner> {
        let plain = pattern.replace("\\-", "-").replace("\\b", " ");
        let words = plain.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | ':'));
        let names =
            words.filter_map(|word| word.rsplit(':').next()).filter(|word| *word != "skill");
        let mut spelled: Vec<_> =
            names.map(|name| self.named(name)).filter(Owner::exists).collect();
        spelled.dedup();
        if !spelled.is_empty() {
            return spelled;
        }
        let regex = Regex::new(pattern).ok();
        self.matching(pattern, |name| {
            let calls = [format!(r#"{{"skill":"{name}"}}"#), format!(r#"{{"skill": "{name}"}}"#)];
            regex.as_ref().is_some_and(|regex| calls.iter().any(|call| regex.is_match(call)))
        })
    }

    fn matching(&self, pattern: &str, matches: impl Fn(&str) -> bool) -> Vec<Owner> {
        let skills = self.owners.roster.skills.iter().enumerate().filter(|(_, skill)| {
            matches(&skill.name)
                || skill
                    .plugin
                    .as_ref()
                    .is_some_and(|plugin| matches(&format!("{}:{}", plugin.name, skill.name)))
        });
        let owners: Vec<_> = skills.map(|(index, _)| Owner::Skill(index)).collect();
        if owners.is_empty() { vec![Owner::Unknown(shorten(pattern, 60))] } else { owners }
    }
}

/// `max: 0` turns an assertion round.
fn forbids(bounds: &Node) -> bool {
    bounds.get("max").and_then(Node::text) == Some("0")
}

/// "One of these must load" is no claim about any single skill.
fn one_if(needs_one: bool, owners: Vec<Owner>) -> Vec<Owner> {
    if needs_one && owners.len() > 1 {
        return vec![Owner::Unclear("its pattern matches several skills".into())];
    }
    owners
}
