//! The broken links in the documents that come with a skill.

use super::mention::{self, Root};
use super::presence::{STOCK_LABEL, THEIR_PROJECT, is_example};
use super::resolve::is_there;
use super::{Presence, Reference, relocate};
use crate::check::bundle::Document;
use crate::check::outline::Outline;
use crate::check::passage::{Cue, Passage, Setting};
use crate::check::rule::MAX_FAULTS;
use crate::check::subject::Subject;
use crate::text::folder_of;

/// A section that shows what the agent's own output should look like.
static SPECIMEN: Cue = Cue::new(r"\b(examples?|samples?|templates?)\b");

/// Only links count, as a document's bare paths are mostly those of the user's project.
pub fn broken_links(subject: &Subject, document: &Document) -> Vec<Reference> {
    let (skill, text, folder) = (subject.skill, &document.text, folder_of(&document.path));
    let links = mention::all(text, 0).into_iter();
    // A model that reads a link from the skill's folder, or from above it, finds the file too.
    let broken = links.filter(|link| {
        let path = &link.path;
        let is_found = || {
            (link.root == Root::Unstated && is_there(folder, path))
                || is_there(&skill.dir, path)
                || subject.shared.surroundings.exists_above(skill, path)
        };
        link.is_link && link.names_file() && !link.is_placeholder() && !is_found()
    });
    let links: Vec<_> = broken.take(MAX_FAULTS).collect();
    if links.is_empty() {
        return Vec::new();
    }
    let outline = Outline::of(text, 0);
    let is_template = document
        .path
        .file_name()
        .is_some_and(|name| SPECIMEN.is_in(&name.to_string_lossy().replace('_', "-")));
    let references = links.into_iter().filter_map(|link| {
        let passage = Passage::new(text, &outline, link.span.clone());
        matches!(passage.setting, Setting::Prose).then_some(())?;
        let from = if link.root == Root::Skill { &skill.dir } else { folder };
        let target = relocate(subject, from, &link.path);
        let is_specimen = is_template
            || is_example(&passage, true)
            || STOCK_LABEL.is_in(passage.line_before())
            || THEIR_PROJECT.is_in(passage.before())
            || passage.headings().any(|heading| SPECIMEN.is_in(heading));
        let presence =
            if is_specimen && target.is_none() { Presence::Unlikely } else { Presence::Doubtful };
        Some(Reference { target, ..Reference::new(link, presence) })
    });
    references.collect()
}
