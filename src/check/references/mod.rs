//! The files that a SKILL.md names: which are meant to come with the skill, and which are missing.

mod mention;
mod presence;
mod resolve;

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::bundle::Bundle;
use super::outline::Outline;
use super::passage::Passage;
use crate::skill::Skill;
pub use resolve::Surroundings;

/// One distinct path, at the mention that says most about it.
#[derive(Debug)]
pub struct Reference {
    pub path: String,
    pub span: Range<usize>,
    pub is_link: bool,
    pub presence: Presence,
    /// A file that the author may have meant.
    pub lookalike: Option<PathBuf>,
}

/// Where a path is mentioned more than once, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// A placeholder, an example, or a file of the user's project.
    NotOurs,
    /// Not there, but it may not be meant as the skill's own.
    Doubtful,
    Missing,
    /// The skill has the agent create it.
    Output,
    Found,
}

pub fn find(
    skill: &Skill,
    outline: &Outline,
    bundle: &Bundle,
    around: &Surroundings,
) -> Vec<Reference> {
    let mut references: Vec<Reference> = Vec::new();
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    for mention in mention::all(&skill.text, skill.frontmatter.body_start) {
        if mention.is_in_common_folder() && !bundle.has_folder(mention.folder()) {
            continue;
        }
        let known = seen.get(&mention.path).copied();
        if known.is_some_and(|at| references[at].presence >= Presence::Output) {
            continue;
        }
        let presence = if mention.is_placeholder() {
            Presence::NotOurs
        } else if known.is_none()
            && bundle.may_hold(&mention.path)
            && resolve::exists(&skill.dir, &mention.path)
        {
            Presence::Found
        } else {
            let passage = Passage::new(&skill.text, outline, mention.span.clone());
            presence::of_absent(&mention, &passage, skill, bundle, around)
        };
        let is_link = mention.is_link;
        let reference = Reference {
            path: mention.path,
            span: mention.span,
            is_link,
            presence,
            lookalike: None,
        };
        match known {
            Some(at) if presence > references[at].presence => references[at] = reference,
            Some(_) => {}
            None => {
                seen.insert(reference.path.clone(), references.len());
                references.push(reference);
            }
        }
    }
    let absent = references
        .iter_mut()
        .filter(|r| matches!(r.presence, Presence::Missing | Presence::Doubtful));
    for reference in absent.take(super::rule::MAX_FAULTS) {
        reference.lookalike = around.lookalike(skill, bundle, &reference.path);
    }
    references
}
