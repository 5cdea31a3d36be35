//! One skill as the rules see it. Each part is worked out when a rule first asks for it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::bundle::Bundle;
use super::contract::TestRun;
use super::impact::Impact;
use super::outline::Outline;
use super::references::{self, Presence, Reference};
use super::report::Info;
use super::rule::Location;
use super::shared::{OwnSuites, Shared};
use crate::agent::{Agent, Cause};
use crate::settings::Profile;
use crate::skill::Skill;
use crate::text::show_path;

pub struct Subject<'a> {
    pub skill: &'a Skill,
    pub shared: &'a Shared<'a>,
    /// The SKILL.md, as reports show it.
    pub file: Arc<str>,
    /// `None` when there are no contract tests, or they were skipped.
    pub tests: Option<&'a TestRun>,
    outline: OnceCell<Outline<'a>>,
    bundle: OnceCell<Bundle>,
    impact: OnceCell<Impact>,
    references: OnceCell<Vec<Reference>>,
}

impl<'a> Subject<'a> {
    pub fn new(skill: &'a Skill, shared: &'a Shared<'a>, tests: Option<&'a TestRun>) -> Self {
        Self {
            skill,
            shared,
            file: show_path(&skill.file).into(),
            tests,
            outline: OnceCell::new(),
            bundle: OnceCell::new(),
            impact: OnceCell::new(),
            references: OnceCell::new(),
        }
    }

    pub fn outline(&self) -> &Outline<'a> {
        self.outline
            .get_or_init(|| Outline::of(&self.skill.text, self.skill.frontmatter.body_start))
    }

    pub fn bundle(&self) -> &Bundle {
        self.bundle.get_or_init(|| Bundle::read(self.skill))
    }

    pub fn impact(&self) -> &Impact {
        self.impact.get_or_init(|| Impact::of(self.skill, self.shared))
    }

    pub fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| {
            references::find(self.skill, self.outline(), self.bundle(), &self.shared.surroundings)
        })
    }

    pub fn suites(&self) -> &'a OwnSuites<'a> {
        self.shared.suites(self.skill)
    }

    /// Whether the skill has a suite of prompts, sound or not.
    pub fn has_suite(&self) -> bool {
        !self.suites().files.is_empty() || !self.suites().faults.is_empty()
    }

    /// Whether the `pi` profile is on. A rule of that profile then finds and grades just what it
    /// always has, so it must ask this before it adds, drops or regrades a fault.
    pub fn is_graded_as_pi(&self) -> bool {
        self.shared.options.grading.profile == Profile::Pi
    }

    /// The description, unless it is empty or no model that the skill is checked for sees it.
    pub fn listed_description(&self) -> Option<&str> {
        let named = &self.shared.options.agents;
        let agents = if named.is_empty() { &Agent::ALL[..] } else { named };
        // Without `--agent`, the author's wish to hide it is enough.
        let is_hidden = |agent: &Agent| match agent {
            Agent::Codex => self.impact().causes().contains(&&Cause::NoImplicitInvocation),
            Agent::Claude | Agent::Pi => self.skill.is_manual_only(),
            _ => false,
        };
        let is_unseen = if named.is_empty() {
            agents.iter().any(is_hidden)
        } else {
            agents.iter().all(is_hidden)
        };
        self.description().filter(|_| self.is_graded_as_pi() || !is_unseen)
    }

    /// The description, if there is one to judge.
    pub fn description(&self) -> Option<&str> {
        Some(self.skill.description.as_str()).filter(|text| !text.is_empty())
    }

    /// A part of the SKILL.md.
    pub fn at(&self, span: Range<usize>) -> Location {
        Location::of(self.file.clone(), &self.skill.text, span)
    }

    /// The value of a frontmatter field; else its key; else the file's first line.
    pub fn at_field(&self, key: &str) -> Location {
        self.at(match self.skill.frontmatter.fields.entry(key) {
            Some(entry) if entry.value.is_null() => entry.key_span.clone(),
            Some(entry) => entry.value.span.clone(),
            None => 0..3,
        })
    }

    pub fn info(&self) -> Info {
        let paths = |wanted: fn(Presence) -> bool| {
            let references =
                self.references().iter().filter(|reference| wanted(reference.presence));
            references.map(|reference| reference.path.clone()).collect()
        };
        Info {
            headings: self.outline().headings.iter().map(|heading| heading.text.into()).collect(),
            referenced_paths: paths(|presence| {
                !matches!(presence, Presence::NotOurs | Presence::Output)
            }),
            skipped_reference_patterns: paths(|presence| {
                matches!(presence, Presence::NotOurs | Presence::Output)
            }),
            routing_fixtures: self.suites().files.iter().map(|file| show_path(file)).collect(),
            has_tests: self.bundle().has_folder("tests"),
            has_scripts: self.bundle().has_folder("scripts"),
            has_references: self.bundle().has_folder("references"),
            tests: match self.tests {
                Some(TestRun::Finished { info, .. }) => Some(Box::new(info.clone())),
                _ => None,
            },
        }
    }
}
