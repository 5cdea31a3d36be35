//! From a fault to a severity: the settings first, then the rule's level and the named agents.

use std::path::Path;

use super::report::Severity;
use super::rule::{Fault, Level, Rule};
use super::rules::{RULES, rules_named};
use crate::agent::Agent;
use crate::settings::{Grade, Grades, PathGlobs, Settings};
use crate::text::InputError;

/// The grades that the user chose.
#[derive(Default)]
pub struct Grading {
    /// A later layer wins.
    layers: Vec<Layer>,
    /// When not empty, every other rule is off.
    only: Vec<&'static str>,
}

struct Layer {
    /// `None` for every path.
    paths: Option<PathGlobs>,
    /// A later entry wins.
    grades: Vec<(&'static str, Grade)>,
}

impl Grading {
    pub fn from_settings(settings: &Settings) -> Result<Self, InputError> {
        let mut layers =
            vec![Layer { paths: None, grades: expand(&settings.check.rules, settings)? }];
        for entry in &settings.check.overrides {
            let paths = Some(settings.globs(&entry.paths)?);
            layers.push(Layer { paths, grades: expand(&entry.rules, settings)? });
        }
        Ok(Self { layers, only: Vec::new() })
    }

    /// Turns off every rule but those given here.
    pub fn keep_only(&mut self, rules: impl IntoIterator<Item = &'static Rule>) {
        self.only.extend(rules.into_iter().map(|rule| rule.id));
    }

    pub(super) fn selects(&self, rule: &Rule) -> bool {
        self.only.is_empty() || self.only.contains(&rule.id)
    }

    pub(super) fn is_off(&self, rule: &Rule, file: &Path) -> bool {
        self.chosen(rule, file) == Some(Grade::Off)
    }

    /// `None` when the rule is off for `file`.
    pub(super) fn severity(
        &self,
        rule: &Rule,
        fault: &Fault,
        file: &Path,
        named: &[Agent],
    ) -> Option<Severity> {
        match self.chosen(rule, file) {
            Some(Grade::Off) => None,
            Some(Grade::Note) => Some(Severity::Note),
            Some(Grade::Warn) => Some(Severity::Warning),
            Some(Grade::Fail) => Some(Severity::Failure),
            None => Some(by_level(fault.level.unwrap_or(rule.level), &fault.harmed, named)),
        }
    }

    fn chosen(&self, rule: &Rule, file: &Path) -> Option<Grade> {
        if !self.selects(rule) {
            return Some(Grade::Off);
        }
        self.layers.iter().rev().find_map(|layer| {
            let (_, grade) = layer.grades.iter().rfind(|(id, _)| *id == rule.id)?;
            layer.paths.as_ref().is_none_or(|paths| paths.matches(file)).then_some(*grade)
        })
    }
}

/// A family sorts before its members, so a member's own grade comes later and wins.
fn expand(grades: &Grades, settings: &Settings) -> Result<Vec<(&'static str, Grade)>, InputError> {
    let mut expanded = Vec::new();
    for (name, &grade) in &grades.0 {
        let rules = rules_named(name);
        if rules.is_empty() {
            return Err(settings.unknown_word("rule", name, RULES.iter().map(|rule| rule.id)));
        }
        expanded.extend(rules.into_iter().map(|rule| (rule.id, grade)));
    }
    Ok(expanded)
}

fn by_level(level: Level, harmed: &[Agent], named: &[Agent]) -> Severity {
    let blocks = match level {
        Level::Failure => true,
        Level::Specification | Level::Portability if !named.is_empty() => {
            named.iter().any(|agent| harmed.contains(agent))
        }
        Level::Specification => true,
        Level::Portability => harmed.len() == Agent::ALL.len(),
        Level::Warning | Level::Style => false,
        Level::Note => return Severity::Note,
    };
    if blocks { Severity::Failure } else { Severity::Warning }
}
