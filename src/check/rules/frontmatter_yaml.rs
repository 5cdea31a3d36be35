use std::ops::Range;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Cause;
use crate::check::fix::quoting_flawed;
use crate::check::rule::{Fix, MAX_FAULTS};
use crate::skill::{Flaw, FlawKind, Skill};

pub const RULE: Rule = Rule {
    id: "frontmatter.yaml",
    level: Level::Specification,
    summary: "the frontmatter is not valid YAML",
    explanation: r#"
Each agent forgives different mistakes, so a skill that works in one vanishes from the next. The usual
ones are `: ` in a value without quotes, text after a closing quote or bracket, tabs for
indentation, and a key that is given twice. `--fix` quotes a value that is plainly text.

```yaml
description: Use when: the user asks     # pi drops the skill
description: "Use when: the user asks"
```
"#,
    fixes: true,
    check,
};

/// Fields whose value is text, whatever it looks like.
const TEXT_FIELDS: [&str; 6] =
    ["argument-hint", "compatibility", "description", "license", "name", "when_to_use"];

fn check(subject: &Subject) -> Vec<Fault> {
    let flaws = &subject.skill.frontmatter.flaws;
    let most = if subject.is_being_fixed { usize::MAX } else { MAX_FAULTS };
    let mut faults: Vec<_> =
        flaws.iter().take(MAX_FAULTS).filter_map(|flaw| fault(subject, flaw)).collect();
    // The rest are never shown, so they need no words and no place.
    let further =
        flaws.iter().take(most).skip(MAX_FAULTS).filter_map(|flaw| fix(subject.skill, flaw));
    faults.extend(further.map(|fix| Fault::new("", "").fixed_by(Some(fix))));
    faults
}

fn fault(subject: &Subject, flaw: &Flaw) -> Option<Fault> {
    let cause = match &flaw.kind {
        FlawKind::TabIndent => Cause::TabIndent,
        FlawKind::DuplicateKey => Cause::DuplicateKey { key: flaw.key.clone()? },
        FlawKind::InvalidYaml(_) => Cause::InvalidYaml { key: flaw.key.clone() },
        FlawKind::Missing | FlawKind::Unclosed | FlawKind::LeadingBlankLines => return None,
    };
    let colon = stray_colon(subject.skill, flaw);
    let mut fault =
        Fault::of_cause(&cause).at(subject.at(colon.clone().unwrap_or(flaw.span.clone())));
    if let FlawKind::InvalidYaml(reason) = &flaw.kind {
        fault = fault.evidence(reason).fixed_by(fix(subject.skill, flaw));
        if fault.fix.is_none() {
            fault.help = format!("fix the syntax ({reason})").into();
        } else if colon.is_some() {
            fault.help = "put the value in quotes, as it holds `: `".into();
        }
    }
    Some(subject.impact().explain(fault, |other| *other == cause))
}

/// In a long value without quotes, the word whose `: ` breaks it is hard to spot.
fn stray_colon(skill: &Skill, flaw: &Flaw) -> Option<Range<usize>> {
    let value = &skill.text[flaw.span.clone()];
    let is_plain_text =
        matches!(flaw.kind, FlawKind::InvalidYaml(_)) && value.starts_with(char::is_alphanumeric);
    let colon = value.find(": ").filter(|_| is_plain_text)?;
    let word = value[..colon].rfind([' ', '\n']).map_or(0, |gap| gap + 1);
    Some(flaw.span.start + word..flaw.span.start + colon + 1)
}

/// A broken list or map is not made good by turning it into text.
fn fix(skill: &Skill, flaw: &Flaw) -> Option<Fix> {
    let key = flaw.key.as_deref()?;
    if !matches!(flaw.kind, FlawKind::InvalidYaml(_)) {
        return None;
    }
    let before = &skill.text[..flaw.span.start];
    let typed = &skill.text[before.trim_end().len()..flaw.span.end];
    let is_text = !typed.contains('\n') && !skill.text[flaw.span.clone()].starts_with(['[', '{']);
    (is_text || TEXT_FIELDS.contains(&key)).then(|| quoting_flawed(skill, &flaw.span))?
}
