//! Assertions that name a type, and so need no model.

use std::ops::RangeInclusive;

use super::assertions::PROSE;
use super::keys::{first, flag, is_among, is_blank, is_label, is_sentence, text};
use crate::eval::case::{AT_LEAST_ONCE, Call, Check, NEVER, Target};
use crate::eval::suite::source::Source;
use crate::text::{Node, Pattern};

const OPERAND: &str =
    "pattern patterns phrase phrases value values regex substring contains terms keywords strings";
/// Beside prose, these may be more prose.
const LOOSE_OPERAND: &str = "expected content";
/// What a command is to print, which may well be a sentence.
const PRINTED: &str = "expect expected expected_output expected_stdout output stdout stderr \
    output_contains stdout_contains";
const NEGATED: &str = "negate negated invert not";
const WANTED: &str = "expected exists should_exist should_match present";
const ANY_TYPE: &str = "type kind check weight";
const SEARCH: &str = "path file scope target flags ignore_case case_insensitive case_sensitive";
const ANSWER: &str = "full output response answer final_answer text";
/// A `contains` whose `pattern` has one of these was meant as a pattern.
const PATTERN_MARKS: [&str; 7] = [r"\s", r"\d", r"\w", r"\b", ".*", ".+", "(?"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Contains,
    /// Whatever the case of its letters.
    Phrase,
    ContainsAny,
    Regex,
    FileExists,
    ToolUsed,
    Loaded,
    Command,
    Json,
}

#[derive(Clone, Copy)]
pub struct Type {
    kind: Kind,
    is_negated: bool,
    /// Its name starts with `file`.
    needs_path: bool,
}

impl Type {
    /// From a name such as `not_contains`, `output-matches` or `mustNotContain`.
    pub fn of(name: &str) -> Option<Self> {
        let (mut spaced, mut last) = (String::new(), ' ');
        for c in name.chars() {
            if last.is_lowercase() && c.is_uppercase() {
                spaced.push('_');
            }
            spaced.push(c.to_ascii_lowercase());
            last = c;
        }
        let is_negation = |word: &&str| matches!(*word, "not" | "absent" | "no");
        let is_filler =
            |word: &str| is_among(word, "output response answer does must should expected");
        let words = spaced.split(['_', '-']);
        let plain: Vec<_> = words.clone().filter(|it| !is_negation(it) && !is_filler(it)).collect();
        let is_negated = words.into_iter().any(|word| is_negation(&word) || word == "excludes");
        let kind = match plain.join("_").as_str() {
            "contains" | "contain" | "contains_all" | "substring" | "substring_all"
            | "file_contains" | "file_contain" => Kind::Contains,
            "excludes" => Kind::Contains,
            "contains_phrase" | "icontains" => Kind::Phrase,
            "contains_any" | "substring_any" => Kind::ContainsAny,
            "regex" | "pattern" | "contains_pattern" | "match" | "matches" | "regex_match"
            | "matches_regex" | "file_matches" => Kind::Regex,
            "file_exists" | "file_exist" | "files_exist" => Kind::FileExists,
            "file" if is_negated => Kind::FileExists,
            "tool_used" | "tool_called" => Kind::ToolUsed,
            "skill_used" | "skill_invoked" | "skill_loaded" | "skill_triggered" => Kind::Loaded,
            "command" => Kind::Command,
            "is_json" | "valid_json" | "json_valid" => Kind::Json,
            _ => return None,
        };
        Some(Self { kind, is_negated, needs_path: spaced.starts_with("file") })
    }

    /// For a key that is the type of each item under it, as in `"must_contain": ["Total"]`.
    pub fn of_key(key: &str) -> Option<Self> {
        Self::of(key).filter(|it| match it.kind {
            Kind::Contains | Kind::Phrase => !it.needs_path,
            Kind::Regex => !it.needs_path && !is_among(key, "match pattern expected_pattern"),
            Kind::FileExists => true,
            _ => false,
        })
    }

    /// For one item under such a key. It has no place for flags, so case is ignored in plain text.
    pub fn of_item(self, source: &Source, node: &Node, operand: &str) -> Check {
        let pattern = match self.kind {
            Kind::FileExists => return source.file_exists(node, operand, false, !self.is_negated),
            Kind::Regex => Pattern::new(operand, ""),
            _ => Pattern::literal(operand, true),
        };
        source.search(node, &Target::Answer, pattern, self.times())
    }

    pub fn operand_key(self) -> &'static str {
        match self.kind {
            Kind::Regex => "pattern",
            Kind::FileExists => "path",
            Kind::ToolUsed => "tool",
            Kind::Command => "run",
            _ => "value",
        }
    }

    fn times(self) -> RangeInclusive<usize> {
        if self.is_negated { NEVER } else { AT_LEAST_ONCE }
    }

    /// `None` where it has no operand, which leaves any prose to the judge.
    pub fn check(mut self, source: &Source, node: &Node, has_prose: bool) -> Option<Check> {
        self.is_negated |= is_turned_around(node);
        let (check, own_keys): (_, &[&str]) = match self.kind {
            Kind::FileExists => {
                const PATH: &str = "path file value pattern target";
                (source.file_exists(node, text(node, PATH)?, false, !self.is_negated), &[PATH])
            }
            Kind::ToolUsed => {
                const TOOL: &str = "tool tool_name value";
                (Check::Tool { call: Call::of(text(node, TOOL)?), times: self.times() }, &[TOOL])
            }
            Kind::Loaded => {
                const SKILL: &str = "skill value";
                let skill = text(node, SKILL).filter(|it| !is_among(it, "true false"));
                let skill = skill.map(str::to_owned);
                (Check::Loaded { skill, is_wanted: !self.is_negated }, &[SKILL])
            }
            Kind::Command | Kind::Json if self.is_negated => {
                (Check::Unchecked("its type cannot be turned around".into()), &["run command"])
            }
            Kind::Command => {
                let script = source.script(node, &["sh", "-c", text(node, "run command")?]);
                (Check::Command(script), &["run command timeout"])
            }
            Kind::Json => (Check::IsJson, &[]),
            Kind::Contains | Kind::Phrase | Kind::ContainsAny | Kind::Regex => {
                (self.search(source, node, has_prose)?, &[OPERAND, LOOSE_OPERAND, SEARCH])
            }
        };
        // To pass over a key such as `min_count` would be to check something else.
        let unknown = node.entries().unwrap_or_default().iter().find(|field| {
            let (key, words) = (field.key.as_str(), field.value.text().unwrap_or_default());
            let is_known =
                own_keys.iter().chain(&[ANY_TYPE, PROSE, NEGATED]).any(|it| is_among(key, it))
                    || (is_among(key, WANTED) && matches!(words, "true" | "false"));
            let is_output = self.kind == Kind::Command && is_among(key, PRINTED);
            let is_remark = is_sentence(words) && !is_among(key, OPERAND) && !is_output;
            !(is_known || is_remark || is_label(key) || is_blank(&field.value))
        });
        Some(unknown.map_or(check, |field| {
            Check::Unchecked(format!("`{}` is not known, and may change what it checks", field.key))
        }))
    }

    fn search(self, source: &Source, node: &Node, has_prose: bool) -> Option<Check> {
        let operand = operand(node, has_prose)?;
        let scope = text(node, "scope target").filter(|scope| !is_among(scope, ANSWER));
        let target = match (text(node, "path file").or(scope.filter(|it| it.contains('.'))), scope)
        {
            (Some(path), _) if path.contains('*') => {
                return Some(Check::Unchecked(format!("`{path}` is not the path of one file")));
            }
            (Some(path), _) => Target::File(path.into()),
            _ if self.needs_path => return Some(source.lacks(node, "path")),
            (None, None) => Target::Answer,
            (None, Some(scope)) => {
                return Some(Check::Unchecked(format!("its scope `{scope}` is not known")));
            }
        };
        let mut flags = text(node, "flags").unwrap_or_default().to_owned();
        let is_sensitive = flag(node, "case_sensitive");
        let ignores_case =
            flag(node, "ignore_case case_insensitive").or(is_sensitive.map(|it| !it));
        if ignores_case.unwrap_or(self.kind == Kind::Phrase) {
            flags.push('i');
        }
        let may_be_pattern = first(node, "pattern patterns").is_some();
        let checks = operand.texts().map(|value| {
            let pattern = if self.kind == Kind::Regex || (may_be_pattern && is_pattern(value)) {
                Pattern::new(value, &flags)
            } else {
                Pattern::literal(value, flags.contains('i'))
            };
            source.search(operand, &target, pattern, self.times())
        });
        Some(match Check::all(checks.collect()) {
            Check::All(checks) if self.kind == Kind::ContainsAny && !self.is_negated => {
                Check::Any(checks)
            }
            check => check,
        })
    }
}

fn is_turned_around(node: &Node) -> bool {
    flag(node, NEGATED) == Some(true) || text(node, WANTED) == Some("false")
}

fn operand(node: &Node, has_prose: bool) -> Option<&Node> {
    let is_flag = |it: &Node| matches!(it.text(), Some("true" | "false"));
    let loose = || first(node, LOOSE_OPERAND).filter(|it| !has_prose && !is_flag(it));
    first(node, OPERAND).or_else(loose)
}

/// `net|gross` offers a choice, and `| net | gross |` is a row of a table.
fn is_pattern(text: &str) -> bool {
    let is_choice = |it: &str| !it.is_empty() && it.trim() == it;
    PATTERN_MARKS.iter().any(|mark| text.contains(mark))
        || (text.contains('|') && text.split('|').all(is_choice))
}

/// Such as `file_contains totals.csv Acme,40`, for an object with no words of its own.
pub fn describe(node: &Node, kind: Option<&str>) -> String {
    let parts = [first(node, "path file tool"), first(node, "run command"), operand(node, false)];
    let values = parts.into_iter().flatten().flat_map(Node::texts);
    let negation = is_turned_around(node).then_some("not");
    negation.into_iter().chain(kind).chain(values).collect::<Vec<_>>().join(" ")
}
