//! Links between the pages, and to the repository's files.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{pages, parse, read};
use crate::support::ROOT;

fn links(text: &str) -> Vec<String> {
    let targets = parse(text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    targets.filter(|target| !target.contains("://")).map(|target| target.to_string()).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(text: &str) -> Vec<String> {
    let (mut anchors, mut words) = (Vec::new(), String::new());
    for event in parse(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(words.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &str, link: &str) -> bool {
    let page = Path::new(ROOT).join(page);
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page } else { page.parent().unwrap().join(file) };
    let has_anchor = |text: String| anchors(&text).iter().any(|known| known == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

#[test]
fn every_link_and_anchor_resolves() {
    assert!(!resolves("README.md", "docs/none.md") && !resolves("README.md", "#none"));
    let others = ["ARCHITECTURE.md", "fuzz/README.md", "src/predict/data/README.md"];
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(others.map(String::from)) {
        let dead = links(&read(&page)).into_iter().filter(|link| !resolves(&page, link));
        broken.extend(dead.map(|link| format!("{page}: {link}")));
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_leads_to_every_page() {
    let linked = links(&read("README.md"));
    let unlisted: Vec<_> =
        pages().into_iter().filter(|page| page != "README.md" && !linked.contains(page)).collect();
    assert_eq!(unlisted, [""; 0]);
}
