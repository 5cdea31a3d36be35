//! From a roster to its cases.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::declared::Declarations;
use super::document::Form;
use super::head::first_records;
use super::owner::{Owner, Owners};
use super::pool::Pools;
use super::read::{self, Reading};
use super::source::{Aside, Likelihood, Source};
use super::{Fault, Suites, merge};
use crate::files::{name_input, open, read_text};
use crate::skill::{Roster, SKILL_FILE, Walk};
use crate::text::{InputError, MIB, Order, folders_up_to_git_root, resolve_path};

/// For the message that no case was found.
pub const SEARCHED: &str = "suites are JSON, YAML, CSV or Markdown files of labelled prompts anywhere under the \
    path, such as a skill's evals/triggers.yaml, .skill-lab/tests/triggers.yaml, \
    .sklab/tests/triggers.yaml or tests/routing.json";

pub const MAX_SUITE_BYTES: u64 = 64 * MIB;
/// A file that nothing else marks as a suite is parsed only if one of these is in its first bytes.
const MARKERS: [&str; 7] =
    ["trigger", "skill", "expect", "should", "activat", "positive", "negative"];
/// A large one needs one of these as well: parsing takes many times a file's size in memory.
const PROMPT_MARKERS: [&str; 4] = ["prompt", "quer", "should", "trigger"];
/// A document or a program is looked at only if its name or a folder near it has one of these.
const PATH_MARKERS: [&str; 9] =
    ["trigger", "eval", "test", "routing", "activation", "prompt", "quer", "bench", "spec"];
const LARGE_BYTES: u64 = 4 * MIB;
const SNIFFED_BYTES: u64 = 32 * 1024;

/// Reads the suites of the roster's tested skills: `files` if there are any, else all that it finds.
pub fn load(roster: &Roster, files: &[PathBuf]) -> Suites {
    load_with(roster, files, Pools::Unfolded)
}

/// Like [`load`], but a prompt for no skill stays one case, with a `pool`, and comes last. It is
/// for a plan, whose cost would otherwise grow with such prompts times the skills.
pub fn load_folded(roster: &Roster, files: &[PathBuf]) -> Suites {
    load_with(roster, files, Pools::Folded)
}

fn load_with(roster: &Roster, files: &[PathBuf], pools: Pools) -> Suites {
    let declarations = Declarations::of_roster(roster);
    let mut suites = if files.is_empty() {
        search(roster, &declarations, pools)
    } else {
        given(roster, &declarations, files, pools)
    };
    let fault = |error: &InputError| Fault { error: error.clone(), skill: None, routing: None };
    suites.faults.extend(declarations.errors.iter().map(fault));
    suites.errors.extend(declarations.errors);
    suites
}

fn given(roster: &Roster, declarations: &Declarations, files: &[PathBuf], pools: Pools) -> Suites {
    files.iter().for_each(|file| name_input(file));
    let owners = Owners::new(roster, declarations, &[], &[]);
    let tops = tops(&owners, &roster.roots);
    let read_given = |file: &PathBuf| read_file(&Source::given(file, &owners, &tops), &owners);
    merge::merge(
        roster,
        &declarations.settings.file,
        files.par_iter().filter_map(read_given).collect(),
        pools,
    )
}

fn search(roster: &Roster, declarations: &Declarations, pools: Pools) -> Suites {
    let beyond = Beyond::search(roster, declarations);
    let Walk { skill_files, fixture_skill_files, data_files, other_files, .. } = &beyond.walk;
    let owners = Owners::new(roster, declarations, skill_files, fixture_skill_files);
    let tops = tops(&owners, &beyond.tops);
    let read_found = |file: &&PathBuf| read_file(&Source::found(file, &owners, &tops)?, &owners);
    let near = candidates(&roster.data_files, &roster.other_files, declarations);
    let mut further = candidates(data_files, other_files, declarations);
    if !further.is_empty() {
        let known: FxHashSet<_> = near.iter().map(|file| owners.absolute(file)).collect();
        further.retain(|file| !known.contains(&owners.absolute(file)));
    }
    let mut readings: Vec<_> = near.par_iter().filter_map(read_found).collect();
    readings.par_extend(further.par_iter().filter_map(read_found).map(Reading::without_strays));
    let mut suites = merge::merge(roster, &declarations.settings.file, readings, pools);
    suites.notices.extend(declarations.unused(&[near, further].concat()));
    suites
}

/// Every data file, and those of the others whose path or the settings speak for them.
fn candidates<'a>(
    data: &'a [PathBuf],
    others: &'a [PathBuf],
    declarations: &Declarations,
) -> Vec<&'a PathBuf> {
    let is_marked = |file: &Path| {
        let mut names =
            file.iter().rev().take(5).map(|name| name.to_string_lossy().to_ascii_lowercase());
        names.any(|name| PATH_MARKERS.iter().any(|marker| name.contains(marker)))
            && Form::of(file) != Form::Other
    };
    let mut others: Vec<_> = others
        .par_iter()
        .filter(|file| is_marked(file) || declarations.of(file).is_some())
        .collect();
    others.order();
    data.iter().chain(others).collect()
}

/// What `--suite FILE` would give if `file` held `text`.
#[cfg(any(test, feature = "internals"))]
pub fn load_text(roster: &Roster, file: &Path, text: &str) -> Suites {
    let declarations = Declarations::default();
    let owners = Owners::new(roster, &declarations, &[], &[]);
    let source = Source::given(file, &owners, &tops(&owners, &roster.roots));
    read_as_given(&source, &owners, text)
}

pub(super) fn read_as_given(source: &Source, owners: &Owners, text: &str) -> Suites {
    let reading = read::read(source, owners, text);
    merge::merge(
        owners.roster,
        &owners.declarations.settings.file,
        reading.into_iter().collect(),
        Pools::Unfolded,
    )
}

pub(super) fn tops(owners: &Owners, folders: &[PathBuf]) -> FxHashSet<PathBuf> {
    folders.iter().map(|folder| owners.absolute(folder)).collect()
}

fn read_file(source: &Source, owners: &Owners) -> Option<Reading> {
    if let (Some(name), Owner::Unknown(_)) = (source.declared_skill(), &source.owner) {
        let ids = owners.roster.skills.iter().map(|skill| skill.id.as_str());
        return Reading::unreadable(
            source,
            owners.declarations.settings.unknown_word("skill", name, ids),
        );
    }
    let form = Form::of(&source.path);
    let is_claimed = source.likelihood >= Likelihood::Suite;
    match source.aside {
        Some(aside @ (Aside::Results | Aside::Template)) => {
            let is_telling = form == Form::Data && source.likelihood > Likelihood::Elsewhere;
            return is_telling.then(|| Reading::aside(source, aside))?;
        }
        _ if form == Form::Spreadsheet && source.likelihood != Likelihood::Given => {
            let is_suite = source.likelihood >= Likelihood::TriggerSuite;
            return is_suite.then(|| Reading::unread(source, "a spreadsheet"))?;
        }
        _ if !is_claimed && !read::is_plugin_eval(&source.path) && !has_marker(&source.path) => {
            return None;
        }
        _ => {}
    }
    let may_be_data = form == Form::Data
        && source.likelihood < Likelihood::TriggerSuite
        && source.declared.is_none();
    if let Some(head) = may_be_data.then(|| first_records(&source.path, LARGE_BYTES)).flatten()
        && let ControlFlow::Break(reading) = read::judge_head(source, owners, &head)
    {
        return reading;
    }
    match read_text(&source.path, MAX_SUITE_BYTES) {
        Ok(decoded) if form == Form::Code && source.likelihood != Likelihood::Given => {
            read::is_test_code(source, owners, &decoded.text)
                .then(|| Reading::unread(source, "test code"))?
        }
        Ok(decoded) => read::read(source, owners, &decoded.text),
        Err(_) if form == Form::Code && source.likelihood != Likelihood::Given => None,
        Err(error) => Reading::unreadable(source, error),
    }
}

fn has_marker(path: &Path) -> bool {
    let mut head = Vec::with_capacity(SNIFFED_BYTES as usize);
    let Ok((file, length)) = open(path) else { return false };
    if file.take(SNIFFED_BYTES).read_to_end(&mut head).is_err() {
        return false;
    }
    // Without its zero bytes, ASCII in UTF-16 is ASCII.
    head.retain(|byte| (1..0x80).contains(byte));
    head.make_ascii_lowercase();
    let head = String::from_utf8_lossy(&head);
    let has = |markers: &[&str]| markers.iter().any(|marker| head.contains(marker));
    has(&MARKERS) && (length < LARGE_BYTES || has(&PROMPT_MARKERS))
}

/// The rest of the repository, when a path is a skill or a `skills` folder: suites often lie beside those.
/// `[[suites]]` may name files there too.
#[derive(Default)]
struct Beyond {
    tops: Vec<PathBuf>,
    walk: Walk,
}

impl Beyond {
    fn search(roster: &Roster, declarations: &Declarations) -> Self {
        let working_dir = std::env::current_dir().unwrap_or_default();
        let absolute = |path: &PathBuf| resolve_path(&working_dir, path);
        let mut beyond = Self::default();
        let mut searched: FxHashSet<_> = roster.roots.iter().map(absolute).collect();
        for root in &roster.roots {
            let is_part = absolute(root).ends_with("skills") || root.join(SKILL_FILE).is_file();
            let Some(top) = is_part.then(|| folders_up_to_git_root(root)?.pop()).flatten() else {
                beyond.tops.push(root.clone());
                continue;
            };
            if searched.insert(absolute(&top)) {
                beyond.walk.absorb(Walk::of(&top));
                beyond.tops.push(top);
            }
        }
        let is_covered =
            |folder: &Path| searched.iter().any(|top| absolute(&folder.into()).starts_with(top));
        if let Some(folder) = declarations.folder().filter(|folder| !is_covered(folder)) {
            let mut walk = Walk::of(folder);
            walk.data_files.retain(|file| declarations.of(file).is_some());
            walk.other_files.retain(|file| declarations.of(file).is_some());
            beyond.walk.absorb(walk);
        }
        beyond
    }
}
