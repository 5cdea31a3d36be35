//! Reading `fired_when`.

use regex::RegexBuilder;

use super::Reader;
use super::extras::Misfit;
use crate::suite::owner::Owner;
use crate::suite::spelling::{fold, listed};
use crate::suite::{Pattern, Predicate};
use crate::text::{Entry, Node, did_you_mean, shorten};

const CONDITIONS: [&str; 11] = [
    "skill",
    "tool_used",
    "tool_not_used",
    "tool_order",
    "output_contains",
    "output_matches",
    "hook_fired",
    "hook_blocked",
    "all",
    "any",
    "not",
];
/// The folded keys that narrow a `tool_used`.
const TOOL_OPTIONS: &str = "inputmatches inputmatch inputcontains min max exactly";
const TOOL_KEYS: &str = "toolused usedtool toolusedwith toolcount toolnotused";
/// A pattern is charged the first of these sizes that it compiles within. With all of Unicode's
/// letters, each repeat of `\w` takes about 50 KiB.
const REGEX_SIZES: [usize; 7] =
    [16 << 10, 128 << 10, 1 << 20, 2 << 20, 6 << 20, 16 << 20, 64 << 20];

impl Reader<'_> {
    /// Several conditions in one map, or in a list, must all hold.
    pub(super) fn predicate<'n>(&mut self, node: &'n Node) -> Result<Predicate, Misfit<'n>> {
        let mut parts = match node.entries() {
            Some(entries) => {
                let has_tool = entries.iter().any(|entry| listed(TOOL_KEYS, &fold(&entry.key)));
                let conditions = entries
                    .iter()
                    .filter(|entry| !(has_tool && listed(TOOL_OPTIONS, &fold(&entry.key))));
                conditions.map(|entry| self.condition(entry, entries)).collect::<Result<_, _>>()?
            }
            None => self.predicates(node)?,
        };
        match parts.len() {
            0 => Err(no_condition(node)),
            1 => Ok(parts.remove(0)),
            _ => Ok(Predicate::All(parts)),
        }
    }

    fn predicates<'n>(&mut self, node: &'n Node) -> Result<Vec<Predicate>, Misfit<'n>> {
        let items =
            node.items().filter(|items| !items.is_empty()).ok_or_else(|| no_condition(node))?;
        items.iter().map(|item| self.predicate(item)).collect()
    }

    fn condition<'n>(
        &mut self,
        entry: &'n Entry,
        beside: &'n [Entry],
    ) -> Result<Predicate, Misfit<'n>> {
        let value = &entry.value;
        Ok(match fold(&entry.key).as_str() {
            "skill" | "skillresolved" | "skillloaded" => {
                let name = text(value)?;
                Predicate::Skill(match self.named(name) {
                    Owner::Skill(index) => self.owners.roster.skills[index].id.clone(),
                    _ => name.to_owned(),
                })
            }
            "toolnotused" => Predicate::Not(Box::new(self.tool_used(value, beside)?)),
            key if listed(TOOL_KEYS, key) => self.tool_used(value, beside)?,
            "toolorder" | "toolsinorder" => {
                let tools = value.items().filter(|items| !items.is_empty());
                let tools = tools.ok_or_else(|| {
                    Misfit::new(
                        value,
                        "`tool_order` must be a list of tools",
                        "write it as [Read, Bash]",
                    )
                })?;
                Predicate::ToolOrder(
                    tools.iter().map(|tool| self.pattern(tool)).collect::<Result<_, _>>()?,
                )
            }
            "outputcontains" => Predicate::OutputContains(self.pattern(value)?),
            "outputmatches" => Predicate::OutputContains(self.regex(value)?),
            "hookfired" => Predicate::HookFired(self.pattern(value)?),
            "hookblocked" => Predicate::HookBlocked(self.pattern(value)?),
            "all" => Predicate::All(self.predicates(value)?),
            "any" => Predicate::Any(self.predicates(value)?),
            "not" => Predicate::Not(Box::new(self.predicate(value)?)),
            "requestcontains" => {
                let message = "`request_contains` is not supported: an agent's trace does not show its requests";
                return Err(Misfit::new(
                    value,
                    message,
                    "use `skillcue listing` to see what the model is sent",
                ));
            }
            key if listed(TOOL_OPTIONS, key) => {
                return Err(Misfit::new(
                    value,
                    format!("`{}` needs a `tool_used` beside it", entry.key),
                    "add one, such as `tool_used: Bash`",
                ));
            }
            _ => {
                let message = format!(
                    "unknown condition `{}`; the conditions are {}",
                    shorten(&entry.key, 40),
                    CONDITIONS.join(", ")
                );
                let known = CONDITIONS.into_iter().chain(["input_matches", "input_contains"]);
                return Err(Misfit::new(
                    value,
                    message,
                    did_you_mean(&shorten(&entry.key, 40), known),
                ));
            }
        })
    }

    fn tool_used<'n>(
        &mut self,
        tool: &'n Node,
        beside: &'n [Entry],
    ) -> Result<Predicate, Misfit<'n>> {
        let option = |keys| {
            beside.iter().find(|entry| listed(keys, &fold(&entry.key))).map(|entry| &entry.value)
        };
        let count = |keys| option(keys).map(whole_number).transpose();
        let input = match (option("inputmatches inputmatch"), option("inputcontains")) {
            (Some(_), Some(node)) => {
                return Err(Misfit::new(
                    node,
                    "give `input_matches` or `input_contains`, not both",
                    "put two conditions under `all`",
                ));
            }
            (Some(node), None) => Some(self.regex(node)?),
            (None, node) => node.map(|node| self.pattern(node)).transpose()?,
        };
        let max = count("max exactly")?;
        // A bare `max` is an upper bound, which no calls at all meet too.
        let min = count("min exactly")?.unwrap_or(usize::from(max.is_none()));
        if max.is_some_and(|max| max < min) {
            return Err(Misfit::new(
                tool,
                "`min` is greater than `max`, so this can never hold",
                "correct one of them",
            ));
        }
        Ok(Predicate::ToolUsed { tool: self.pattern(tool)?, input, min, max })
    }

    /// Plain text, or `{regex: …}`.
    fn pattern<'n>(&mut self, node: &'n Node) -> Result<Pattern, Misfit<'n>> {
        if node.get("regex").is_some() {
            self.regex(node)
        } else {
            Ok(Pattern::Text(text(node)?.to_owned()))
        }
    }

    fn regex<'n>(&mut self, node: &'n Node) -> Result<Pattern, Misfit<'n>> {
        let source = text(node.get("regex").unwrap_or(node))?;
        if let Some(regex) = self.regexes.get(source) {
            return Ok(Pattern::Regex(regex.clone()));
        }
        let mut cause = String::new();
        for size in REGEX_SIZES {
            match RegexBuilder::new(source).size_limit(size).build() {
                Ok(regex) if self.has_room_for(size) => {
                    self.regexes.insert(source.into(), regex.clone());
                    return Ok(Pattern::Regex(regex));
                }
                Ok(_) => cause = "the file has too many of them".into(),
                Err(error) => cause = error.to_string(),
            }
        }
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let help = "put `\\` before punctuation that stands for itself";
        Err(Misfit::new(node, format!("invalid regular expression: {cause}"), help))
    }
}

fn no_condition(node: &Node) -> Misfit<'_> {
    let message = format!("a condition is needed here: one of {}", CONDITIONS.join(", "));
    Misfit::new(
        node,
        message,
        "write one such as {tool_used: Bash, input_matches: qpdf}; `all` and `any` take a list",
    )
}

fn text(node: &Node) -> Result<&str, Misfit<'_>> {
    node.text().filter(|text| !text.is_empty()).ok_or_else(|| {
        Misfit::new(node, "text is needed here", "write a name, some text or {regex: …}")
    })
}

fn whole_number(node: &Node) -> Result<usize, Misfit<'_>> {
    node.text()
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| Misfit::new(node, "a count must be a whole number", "write 0 or more"))
}
