//! From a fault to a severity: the settings first, then the profile and the named agents.

use std::path::Path;
use std::sync::Arc;

use super::report::{Finding, Severity, Silencer};
use super::rule::{Fault, Level, Rule};
use super::rules::{RULES, is_of_strangers, rule, rules_named};
use crate::agent::Agent;
use crate::settings::{Grade, Grades, PathGlobs, Profile, Settings};
use crate::text::InputError;

/// The grades that the user chose.
#[derive(Clone, Default)]
pub struct Grading {
    pub profile: Profile,
    /// Whether the user chose the profile, and not the repository.
    is_own_profile: bool,
    /// A later layer wins.
    layers: Arc<Vec<Layer>>,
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
        let mut own = settings.check.rules.clone();
        own.0.retain(|name, _| !is_of_another_part(name));
        let mut layers = vec![Layer { paths: None, grades: expand(&own, settings)? }];
        for entry in &settings.check.overrides {
            let paths = Some(settings.globs(&entry.paths)?);
            layers.push(Layer { paths, grades: expand(&entry.rules, settings)? });
        }
        Ok(Self { profile: settings.check.profile, layers: layers.into(), ..Self::default() })
    }

    pub fn choose_profile(&mut self, profile: Profile) {
        (self.profile, self.is_own_profile) = (profile, true);
    }

    /// Whether `--rule` names it.
    pub(super) fn is_asked_for(&self, rule: &Rule) -> bool {
        self.only.contains(&rule.id)
    }

    /// Turns off every rule but those given here.
    pub fn keep_only(&mut self, rules: impl IntoIterator<Item = &'static Rule>) {
        self.only.extend(rules.into_iter().map(|rule| rule.id));
    }

    /// A rule that the profile leaves out runs only where `--rule` or the settings name it.
    pub(super) fn selects(&self, rule: &Rule) -> bool {
        if !self.only.is_empty() {
            return self.only.contains(&rule.id);
        }
        let mut grades = self.layers.iter().flat_map(|layer| &layer.grades);
        rule.level_in(self.profile).is_some()
            || grades.any(|(id, _)| *id == rule.id)
            || (is_of_strangers(rule.id) && !self.is_own_profile)
    }

    pub(super) fn is_off(&self, rule: &Rule, file: &Path) -> bool {
        self.chosen(rule, file).map_or_else(|| !self.selects(rule), |grade| grade == Grade::Off)
    }

    /// `None` when the finding is not to be reported at all.
    pub(super) fn grade(
        &self,
        rule: &Rule,
        fault: &Fault,
        file: &Path,
        named: &[Agent],
    ) -> Option<(Severity, Option<Silencer>)> {
        if let Some(severity) = self.severity(rule, fault, file, named) {
            return Some((severity, None));
        }
        let is_left_out = self.is_own_profile && rule.level_in(self.profile).is_none();
        let is_shown = is_of_strangers(rule.id) && !is_left_out && self.selects(rule);
        let severity = || self.by_level(fault.level.unwrap_or(rule.level), fault, named);
        is_shown.then(|| (severity(), Some(Silencer::Settings)))
    }

    /// `None` when the rule is off for `file`.
    fn severity(
        &self,
        rule: &Rule,
        fault: &Fault,
        file: &Path,
        named: &[Agent],
    ) -> Option<Severity> {
        match self.chosen(rule, file) {
            Some(grade) => severity_of(grade),
            None => {
                let level = rule.level_in(self.profile);
                let level = level.or((!self.only.is_empty()).then_some(rule.level))?;
                Some(self.by_level(fault.level.unwrap_or(level), fault, named))
            }
        }
    }

    /// The severity that a finding of an earlier run has under these settings.
    pub(super) fn regrade(&self, finding: &Finding) -> Option<Severity> {
        let chosen = self.chosen(rule(&finding.check)?, Path::new(&*finding.file));
        chosen.map_or(Some(finding.severity), severity_of)
    }

    fn by_level(&self, level: Level, fault: &Fault, named: &[Agent]) -> Severity {
        let names_any = |agents: &[Agent]| named.iter().any(|agent| agents.contains(agent));
        let blocks_if = |blocks| if blocks { Severity::Failure } else { Severity::Warning };
        let warns_if = |warns| if warns { Severity::Warning } else { Severity::Note };
        match level {
            Level::Failure => Severity::Failure,
            Level::Specification | Level::Portability if !named.is_empty() => {
                blocks_if(names_any(&fault.harmed))
            }
            Level::Specification => Severity::Failure,
            Level::Portability => blocks_if(Agent::ALL.iter().all(|agent| {
                // A description that every other agent loses is of no use to one that lists none.
                fault.harmed.contains(agent) || agent.edition(None).lists_names_only()
            })),
            Level::Warning if self.profile == Profile::Pi => Severity::Warning,
            Level::Warning => {
                warns_if(named.is_empty() || fault.agents.is_empty() || names_any(&fault.agents))
            }
            Level::IfNamed => warns_if(names_any(&fault.agents)),
            Level::Style | Level::Note => Severity::Note,
        }
    }

    fn chosen(&self, rule: &Rule, file: &Path) -> Option<Grade> {
        if !self.only.is_empty() && !self.only.contains(&rule.id) {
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

fn severity_of(grade: Grade) -> Option<Severity> {
    match grade {
        Grade::Off => None,
        Grade::Note => Some(Severity::Note),
        Grade::Warn => Some(Severity::Warning),
        Grade::Fail => Some(Severity::Failure),
    }
}

/// Whether an id in the settings is one that another part of `test` prints, and grades.
pub fn is_of_another_part(name: &str) -> bool {
    ["flow", "input", "routes", "test", "trigger"].contains(&name.split('.').next().unwrap_or(name))
}
