//! The files that a SKILL.md names: which are meant to come with the skill, and which are missing.

mod mention;
mod miscased;
mod nested;
mod presence;
mod relocate;
mod resolve;
mod sure;

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::passage::Passage;
use super::rules::OF_MISSING_FILES;
use super::subject::Subject;
use crate::skill::Skill;
use crate::text::show_path;
use mention::{Mention, Root};
pub use nested::broken_links;
use relocate::{Target, relocate};
pub use resolve::Surroundings;

/// The words around a path are read for this many that are not there: ten times what is ever shown.
const MAX_WEIGHED: usize = 10 * super::rule::MAX_FAULTS;

/// One distinct path, at the mention that says most about it.
#[derive(Debug)]
pub struct Reference {
    pub path: String,
    pub span: Range<usize>,
    pub is_link: bool,
    root: Root,
    pub presence: Presence,
    /// A file that the author may have meant.
    pub target: Option<Target>,
    /// Where the file is given as a command, with no interpreter before it.
    pub run_at: Option<Range<usize>>,
}

/// Where a path is mentioned more than once, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// A placeholder, an example, or a file of the user's project.
    NotOurs,
    /// Not there, and more likely one of those than the skill's own.
    Unlikely,
    /// Not there, but it may not be meant as the skill's own.
    Doubtful,
    Missing,
    /// Only found from the plugin's folder, which the agent is not told.
    InPlugin,
    /// The skill has the agent create it.
    Output,
    Found,
}

impl Presence {
    pub fn is_skipped(self) -> bool {
        matches!(self, Self::NotOurs | Self::Output)
    }

    fn is_absent(self) -> bool {
        matches!(self, Self::Unlikely | Self::Doubtful | Self::Missing)
    }
}

impl Reference {
    fn new(Mention { path, span, root, is_link }: Mention, presence: Presence) -> Self {
        Self { path, span, is_link, root, presence, target: None, run_at: None }
    }

    /// Where the file is, or should be.
    pub fn file(&self, skill: &Skill) -> PathBuf {
        self.root.folder(skill).join(&self.path)
    }
}

pub fn find(subject: &Subject) -> Vec<Reference> {
    let mut references: Vec<Reference> = Vec::new();
    let (mut weighed, mut globs) = (0, 0);
    let mut seen: FxHashMap<(String, bool), usize> = FxHashMap::default();
    let mut mentions = mention::all(&subject.skill.text, subject.skill.frontmatter.body_start);
    if !subject.is_graded_as_pi() {
        mentions.extend(mention::by_installed_path(subject.skill));
    }
    for mention in mentions {
        if mention.is_in_common_folder() && !subject.bundle().has_folder(mention.folder()) {
            continue;
        }
        // A comment silences one mention, and not the others of that path.
        let is_silenced =
            OF_MISSING_FILES.iter().any(|rule| subject.is_silenced(rule, mention.span.start));
        let at = *seen.entry((mention.path.clone(), is_silenced)).or_insert(references.len());
        let known = references.get(at).map(|reference| reference.presence);
        let passage = || Passage::new(&subject.skill.text, subject.outline(), mention.span.clone());
        let is_glob = mention.path.contains(['*', '?', '[']);
        globs += usize::from(is_glob);
        let presence = match known {
            Some(settled @ (Presence::Output | Presence::Found)) => settled,
            _ if mention.is_placeholder() => Presence::NotOurs,
            // Each takes a walk of a folder.
            _ if is_glob && globs > super::rule::MAX_FAULTS => Presence::NotOurs,
            None if is_bundled(subject, &mention.path) => Presence::Found,
            _ if weighed == MAX_WEIGHED => Presence::Unlikely,
            _ => {
                weighed += 1;
                presence::of_absent(&mention, &passage(), subject)
            }
        };
        let is_run = presence == Presence::Found
            && mention.may_be_script()
            && presence::is_command(&mention, &passage());
        let run_at = is_run.then(|| mention.span.clone());
        match known {
            None => references.push(Reference::new(mention, presence)),
            Some(known) if presence > known => references[at] = Reference::new(mention, presence),
            Some(_) => {}
        }
        references[at].run_at = references[at].run_at.take().or(run_at);
    }
    if !subject.is_graded_as_pi() {
        let miscased = miscased::find(subject, &references);
        references.extend(miscased);
    }
    let absent = references.iter_mut().filter(|reference| reference.presence.is_absent());
    for reference in absent.take(super::rule::MAX_FAULTS) {
        reference.target = target(subject, reference);
    }
    references
}

fn is_bundled(subject: &Subject, path: &str) -> bool {
    let is_there = if subject.is_graded_as_pi() { resolve::exists } else { resolve::is_there };
    subject.bundle().may_hold(path) && is_there(&subject.skill.dir, path)
}

fn target(subject: &Subject, reference: &Reference) -> Option<Target> {
    let Reference { path, root, presence, .. } = reference;
    // A template is copied into the user's project, where the doubtful path may be right.
    let is_template = |target: &Target| {
        *presence != Presence::Missing
            && ["assets/", "examples/", "templates/"]
                .iter()
                .any(|folder| target.path.starts_with(folder) && !path.starts_with(folder))
    };
    let relocated =
        (!subject.is_graded_as_pi()).then(|| relocate(subject, root.folder(subject.skill), path));
    let weigh =
        |target: Target| Target { is_only: target.is_only && !is_template(&target), ..target };
    relocated.flatten().map(weigh).or_else(|| {
        let alike = subject.shared.surroundings.lookalike(subject.skill, subject.bundle(), path)?;
        Some(Target { path: show_path(&alike), is_only: false })
    })
}
