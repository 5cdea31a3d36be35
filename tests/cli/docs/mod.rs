//! The manual: its length, its links, the commands that it names and the output that it shows.

mod links;
mod samples;
mod session;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::{Project, ROOT};

const MOST_WORDS: usize = 32_000;

/// The README and every page under docs/, by their paths in the repository.
fn pages() -> Vec<String> {
    let files = ignore::Walk::new(Path::new(ROOT).join("docs")).map(Result::unwrap);
    let paths = files.map(|file| file.path().strip_prefix(ROOT).unwrap().display().to_string());
    let mut pages: Vec<_> = paths.filter(|path| path.ends_with(".md")).collect();
    pages.sort();
    pages.insert(0, "README.md".into());
    pages
}

fn read(page: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES)
}

/// Words are counted as `wc -w` counts them. The list of rules is generated, and is left out.
#[test]
fn it_stays_short_enough_to_read() {
    let written = pages().into_iter().filter(|page| page != "docs/rules.md");
    let counts: Vec<_> =
        written.map(|page| (read(&page).split_whitespace().count(), page)).collect();
    let total: usize = counts.iter().map(|(words, _)| words).sum();
    assert!(total < MOST_WORDS, "the manual has {total} words: {counts:?}");
}

/// Each span of code, and each line of a block of code.
fn code(text: &str) -> Vec<String> {
    let (mut found, mut in_block) = (Vec::new(), false);
    for event in parse(text) {
        match event {
            Event::Start(tag) => in_block = matches!(tag, Tag::CodeBlock(_)),
            Event::End(_) => in_block = false,
            Event::Code(span) => found.push(span.to_string()),
            Event::Text(block) if in_block => found.extend(block.lines().map(str::to_owned)),
            _ => {}
        }
    }
    found
}

#[test]
fn every_command_and_flag_that_it_names_exists() {
    let call = regex::Regex::new(r"^(?:\$ )?skillcue ([a-z]+)([^#;&|]*)").unwrap();
    let flag = regex::Regex::new(r" (--?[a-z][a-z-]*)").unwrap();
    let mut named = BTreeSet::new();
    for page in pages().into_iter().chain(["skills/skillcue/SKILL.md".into()]) {
        for line in code(&read(&page)) {
            let Some(call) = call.captures(line.trim()) else { continue };
            let flags = flag.captures_iter(&call[2]).map(|flag| format!(" {}", &flag[1]));
            named.extend(flags.chain([String::new()]).map(|flag| format!("{}{flag}", &call[1])));
        }
    }
    assert!(named.contains("check --fix"), "{named:?}");

    let project = Project::new();
    let is_unknown = |call: &str| {
        let words: Vec<_> = call.split(' ').chain(["--help"]).collect();
        let error = project.run(&words).stderr;
        error.contains("unexpected argument") || error.contains("unrecognized subcommand")
    };
    assert!(is_unknown("chek") && is_unknown("check --fx"));
    named.retain(|call| is_unknown(call));
    assert_eq!(named, BTreeSet::new());
}
