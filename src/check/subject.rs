//! One skill as the rules see it. Each part is worked out when a rule first asks for it.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::{Bundle, Document, files_under};
use super::contract::TestRun;
use super::impact::Impact;
use super::outline::Outline;
use super::references::{self, Presence, Reference};
use super::report::Info;
use super::rule::{Fault, Location, Rule};
use super::shared::{OwnSuites, Shared};
use super::silence::Directive;
use crate::agent::{Agent, Cause};
use crate::settings::Profile;
use crate::skill::{Plugin, Skill, agent_folder};
use crate::text::{Position, show_path};

pub struct Subject<'a> {
    pub skill: &'a Skill,
    pub shared: &'a Shared<'a>,
    /// The SKILL.md, as reports show it.
    pub file: Arc<str>,
    /// `None` when there are no Python tests, or they were skipped.
    pub tests: Option<&'a TestRun>,
    /// Set where only the fixes are wanted, and all of them at once.
    pub is_being_fixed: bool,
    outline: OnceCell<Outline<'a>>,
    heading_lines: OnceCell<String>,
    bundle: OnceCell<Bundle>,
    impact: OnceCell<Impact>,
    references: OnceCell<Vec<Reference>>,
    files: OnceCell<Vec<PathBuf>>,
    documents: OnceCell<Vec<Document>>,
    own_directives: OnceCell<Vec<Directive>>,
    bundled_directives: OnceCell<Vec<Directive>>,
}

impl<'a> Subject<'a> {
    pub fn new(skill: &'a Skill, shared: &'a Shared<'a>, tests: Option<&'a TestRun>) -> Self {
        Self {
            skill,
            shared,
            file: show_path(&skill.file).into(),
            tests,
            is_being_fixed: false,
            outline: OnceCell::new(),
            heading_lines: OnceCell::new(),
            bundle: OnceCell::new(),
            impact: OnceCell::new(),
            references: OnceCell::new(),
            files: OnceCell::new(),
            documents: OnceCell::new(),
            own_directives: OnceCell::new(),
            bundled_directives: OnceCell::new(),
        }
    }

    pub fn outline(&self) -> &Outline<'a> {
        self.outline
            .get_or_init(|| Outline::of(&self.skill.text, self.skill.frontmatter.body_start))
    }

    /// The headings, a line each: one search of them all is much cheaper than one of each.
    pub fn heading_lines(&self) -> &str {
        self.heading_lines.get_or_init(|| {
            let headings: Vec<_> = self.outline().headings.iter().map(|one| one.text).collect();
            headings.join("\n")
        })
    }

    pub fn bundle(&self) -> &Bundle {
        self.bundle.get_or_init(|| Bundle::read(self.skill))
    }

    pub fn impact(&self) -> &Impact {
        self.impact.get_or_init(|| Impact::of(self.skill, self.shared))
    }

    pub fn references(&self) -> &[Reference] {
        self.references.get_or_init(|| references::find(self))
    }

    /// Every file in the skill's folder, at any depth.
    pub fn bundled_files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| match self.bundle().is_empty() {
            true => Vec::new(),
            false => files_under(&self.skill.dir, &[]),
        })
    }

    /// The Markdown under `references/`, and any other that SKILL.md names, but for templates.
    pub fn documents(&self) -> &[Document] {
        self.documents.get_or_init(|| {
            let is_read = |file: &&PathBuf| {
                let Ok(path) = file.strip_prefix(&self.skill.dir) else { return false };
                let is_under = |folders: &[&str]| folders.iter().any(|name| path.starts_with(name));
                let is_named =
                    || self.references().iter().any(|found| path == Path::new(&found.path));
                **file != self.skill.file
                    && path.extension().is_some_and(|end| end == "md")
                    && !is_under(&["assets", "examples", "templates"])
                    && (is_under(&["reference", "references"]) || is_named())
            };
            let files = self.bundled_files().iter().filter(is_read);
            files.filter_map(|file| Document::read(self.skill, file)).collect()
        })
    }

    /// The SKILL.md, its documents and its scripts, each with its name as reports show it.
    pub fn texts(&self) -> impl Iterator<Item = (&Arc<str>, &str)> {
        let documents = self.documents().iter().map(|document| (&document.file, &*document.text));
        let scripts = self.bundle().scripts.iter().map(|script| (&script.file, &*script.text));
        [(&self.file, &*self.skill.text)].into_iter().chain(documents).chain(scripts)
    }

    /// The `skillcue: ignore` comments in all of [`Self::texts`].
    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        let bundled = self.bundled_directives.get_or_init(|| {
            let texts = self.texts().skip(1);
            texts
                .flat_map(|(file, text)| {
                    Directive::all(file, text, file.ends_with(".md").then_some(0))
                })
                .collect()
        });
        self.own_directives().iter().chain(bundled)
    }

    fn own_directives(&self) -> &[Directive] {
        let Skill { text, frontmatter, .. } = self.skill;
        self.own_directives
            .get_or_init(|| Directive::all(&self.file, text, Some(frontmatter.body_start)))
    }

    pub fn silences(&self, rule: &Rule, fault: &Fault) -> bool {
        self.directives().any(|directive| directive.silences(rule, fault, &self.file))
    }

    /// For a rule that reports only the first of its kind, which must not be a silenced one.
    pub fn is_silenced(&self, rule: &Rule, offset: usize) -> bool {
        let line = || Position::of(&self.skill.text, offset).line;
        self.own_directives().iter().any(|directive| directive.covers(rule, &self.file, line()))
    }

    /// The plugin that ships the skill. One in a project's own skills folder is not shipped.
    pub fn installed_plugin(&self) -> Option<&Plugin> {
        let is_shipped = |plugin: &&Plugin| {
            let within = self.skill.dir.strip_prefix(&plugin.dir).unwrap_or(&self.skill.dir);
            agent_folder(within).is_none()
        };
        self.skill.plugin.as_ref().filter(is_shipped)
    }

    /// For the skill's folder and each copy: whether it is in Claude Code's folder, if in any agent's.
    fn in_claudes_folder(&self) -> impl Iterator<Item = Option<bool>> {
        let dirs = [&self.skill.dir].into_iter().chain(&self.skill.copies);
        dirs.map(|dir| agent_folder(dir).map(|folder| folder.ends_with(".claude")))
    }

    /// False when the skill lies only in other agents' folders, and `--agent` does not say otherwise.
    pub fn may_reach_claude(&self) -> bool {
        self.shared.options.agents.contains(&Agent::Claude)
            || self.in_claudes_folder().any(|is_in| is_in != Some(false))
    }

    pub fn lies_only_with_claude(&self) -> bool {
        self.in_claudes_folder().all(|is_in| is_in == Some(true))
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
            Agent::Claude | Agent::Pi | Agent::Copilot => self.skill.is_manual_only(),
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
            referenced_paths: paths(|presence| !presence.is_skipped()),
            skipped_reference_patterns: paths(Presence::is_skipped),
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
