//! Bare names, such as `FORMS.md`, that send the reader to a file which is spelled `forms.md`.

use super::mention::Root;
use super::presence::{POINTS, PROJECT_FILES};
use super::{Presence, Reference};
use crate::check::passage::{Passage, Setting};
use crate::check::rule::MAX_FAULTS;
use crate::check::subject::Subject;
use crate::skill::SKILL_FILE;

/// A body that spells the file's name rightly anywhere means another file by the other spelling.
pub fn find(subject: &Subject, known: &[Reference]) -> Vec<Reference> {
    let (text, start) = (&*subject.skill.text, subject.skill.frontmatter.body_start);
    let children = subject.skill.children();
    let names = || children.iter().filter_map(|(name, _)| name.to_str());
    let is_unnamed = |name: &&str| {
        let mut stock = PROJECT_FILES.iter().chain([&SKILL_FILE]);
        name.ends_with(".md")
            && !stock.any(|stock| stock.eq_ignore_ascii_case(name))
            && !text[start..].contains(*name)
    };
    let joins = |c: char| c.is_ascii_alphanumeric() || "/_-".contains(c);
    let passage = |span| Passage::new(text, subject.outline(), span);
    let mut found = Vec::new();
    for name in names().filter(is_unnamed) {
        let lowered = text[start..].to_ascii_lowercase();
        let spans: Vec<_> = lowered
            .match_indices(name.to_ascii_lowercase().as_str())
            .take(MAX_FAULTS)
            .map(|(at, _)| start + at..start + at + name.len())
            .filter(|span| {
                let written = &text[span.clone()];
                !text[..span.start].ends_with(joins)
                    && !text[span.end..].starts_with(joins)
                    && !names().any(|other| other == written)
                    && !known.iter().any(|other| other.path == written)
                    && matches!(passage(span.clone()).setting, Setting::Prose | Setting::Span(_))
            })
            .collect();
        if spans.iter().any(|span| POINTS.is_in(passage(span.clone()).before())) {
            found.extend(spans.into_iter().map(|span| Reference {
                path: text[span.clone()].into(),
                span,
                is_link: false,
                root: Root::Unstated,
                presence: Presence::Doubtful,
                target: None,
                run_at: None,
            }));
        }
    }
    found
}
