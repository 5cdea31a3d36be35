//! Finding the cases in one file.
//!
//! `structure` walks the tree down to single cases, `item` and `hints` sort a case's keys, `label`
//! decides who must load, `claim` turns that into skills, and `build` makes the cases. Whether the
//! file was a suite at all is decided last, in `finish`, by weighing its words against its name and place.

mod assertion;
mod branch;
mod build;
mod claim;
mod conventions;
mod doubt;
mod extras;
mod finish;
mod fired_when;
mod hints;
mod item;
mod label;
mod plugin_eval;
mod prompt_type;
mod promptfoo;
mod reading;
mod results;
mod scope;
mod shorthand;
mod skill_lab;
mod slips;
mod structure;
mod unread;

pub use build::MAX_PROMPT_BYTES;
pub use build::weight;
pub use extras::runtimes;
use finish::Evidence;
pub use plugin_eval::is_plugin_eval;
pub use prompt_type::{calls, prompt_type};
pub use reading::{Found, Reading};
pub use skill_lab::VERSION;
pub use unread::is_test_code;

use std::cell::OnceCell;
use std::ops::ControlFlow;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Skip;
use super::case::Pool;
use super::document::{self, Syntax};
use super::fault::routing_fault;
use super::owner::{Owner, Owners};
use super::source::{Likelihood, Source};
use crate::text::{InputError, Lines, MIB, Node, show_path};

/// One broken file should not bury the report.
const MAX_ERRORS: usize = 20;
/// A prompt or a fixture is repeated for every case that shares it, so a small file could fill memory.
const MAX_EXPANDED_BYTES: usize = 256 * MIB as usize;

/// `None` for a file that is no suite.
pub fn read(source: &Source, owners: &Owners, text: &str) -> Option<Reading> {
    if is_plugin_eval(&source.path) {
        let mut reader = Reader::new(source, owners, text);
        reader.plugin_eval(text);
        return reader.finish();
    }
    let mut text = document::tidy(text);
    // Pasted from a page, a no-break space after `##` or `-` looks right and ends the structure.
    if source.is_prose() && text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    let text = &*text;
    match walk(source, owners, text) {
        Ok(reader) => reader.finish(),
        // With nothing to tie it to a skill, a file in `evals/` may be any tool's.
        Err(_)
            if source.is_presumed
                && source.likelihood == Likelihood::Suite
                && !speaks_of_skills(text) =>
        {
            None
        }
        Err(error) => Reading::unreadable(source, error),
    }
}

/// Judges a large file by its first records. `Break` has all that there is to say of it.
pub fn judge_head(source: &Source, owners: &Owners, head: &str) -> ControlFlow<Option<Reading>> {
    // What does not parse may only have been cut in the wrong place.
    let Ok(reader) = walk(source, owners, head) else { return ControlFlow::Continue(()) };
    if reader.labelled > 0 && reader.is_suite() {
        return ControlFlow::Continue(());
    }
    ControlFlow::Break(reader.finish().and_then(|reading| match reading.aside {
        Some(_) => Some(reading),
        None if reading.skips.is_empty() && reading.errors.is_empty() => None,
        None => {
            Reading::unread(source, "a large file whose first records are not labelled prompts")
        }
    }))
}

fn walk<'a>(
    source: &'a Source,
    owners: &'a Owners,
    text: &'a str,
) -> Result<Reader<'a>, InputError> {
    let mut reader = Reader::new(source, owners, text);
    let syntax = Syntax::of(&source.path, text);
    reader.syntax = syntax;
    let mut documents = document::parse(source, owners, text, syntax)?;
    if let ([root], None) = (&documents.roots[..], &source.declared) {
        if source.likelihood != Likelihood::Given && is_own_report(root) {
            reader.holds_results = true;
            return Ok(reader);
        }
        reader.hold_to_routing_format(root, text);
    }
    for root in &mut documents.roots {
        source.declared.iter().for_each(|declared| declared.respell(root));
        if source.likelihood >= Likelihood::TriggerSuite {
            shorthand::spell_out(root);
        }
        reader.document(root, syntax);
        let may_be_suite =
            reader.evidence > Evidence::Slight || source.likelihood >= Likelihood::Suite;
        if may_be_suite && !syntax.is_prose() && syntax != Syntax::Table {
            reader.warn_of_misspelt_keys(root);
        }
    }
    for row in documents.bad_rows {
        reader.error_at(row.offset, None, row.message, row.help);
    }
    if syntax == Syntax::Table
        && documents.roots.is_empty()
        && source.likelihood >= Likelihood::TriggerSuite
        && (!source.is_presumed
            || source.likelihood == Likelihood::Given
            || source.declared.is_some())
        && !text.trim().is_empty()
    {
        let help = "start the table with a header such as `id,should_trigger,prompt`, or set `prompt_key` under [[suites]]";
        reader.error_at(0, None, "no column is headed `prompt` or `query`", help);
    }
    reader.account_for(&documents.roots);
    Ok(reader)
}

/// These reports of skillcue's own hold copies of the suites' cases, which would then run twice, or
/// findings that look like cases.
fn is_own_report(root: &Node) -> bool {
    const KINDS: [&str; 8] =
        ["cases", "add", "generate", "optimize", "show", "usage", "check", "test"];
    let kind = root.get("kind").and_then(Node::text);
    root.get("schema_version").is_some() && kind.is_some_and(|kind| KINDS.contains(&kind))
}

fn speaks_of_skills(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("skill") || text.contains("trigger")
}

struct Reader<'a> {
    source: &'a Source<'a>,
    owners: &'a Owners<'a>,
    text: &'a str,
    syntax: Syntax,
    lines: Lines<'a>,
    reading: Reading,
    evidence: Evidence,
    /// Whether the file has a key such as `skill` with the name of a real skill.
    names_a_skill: bool,
    /// The owner of the file as a whole.
    owner: Owner,
    /// How many cases had a label, whatever became of them.
    labelled: usize,
    holds_results: bool,
    error_count: usize,
    expanded_bytes: usize,
    /// Each is compiled, and charged for, once.
    regexes: FxHashMap<String, Regex>,
    /// The tested skills around the file, for which its prompts for no skill are negatives.
    around: OnceCell<Pool>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, owners: &'a Owners, text: &'a str) -> Self {
        Self {
            source,
            owners,
            text,
            syntax: Syntax::Text,
            lines: Lines::new(text),
            reading: Reading::new(source, text),
            evidence: Evidence::None,
            names_a_skill: false,
            owner: source.owner.clone(),
            labelled: 0,
            holds_results: false,
            error_count: 0,
            expanded_bytes: 0,
            regexes: FxHashMap::default(),
            around: OnceCell::new(),
        }
    }

    fn named(&self, name: &str) -> Owner {
        self.owners.named(name, &self.source.absolute)
    }

    fn saw(&mut self, evidence: Evidence) {
        self.evidence = self.evidence.max(evidence);
    }

    fn skip(&mut self, owner: &Owner, reason: Skip) {
        if *owner != Owner::Outsider || self.reading.is_given {
            let skill = owner.skill().or(self.owner.skill());
            *self.reading.skips.entry((skill, reason)).or_default() += 1;
        }
    }

    fn error(
        &mut self,
        node: &Node,
        owner: &Owner,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        if *owner != Owner::Outsider {
            self.error_at(node.span.start, owner.skill(), message, help);
        }
    }

    fn error_at(
        &mut self,
        offset: usize,
        skill: Option<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.error_count += 1;
        if self.error_count <= MAX_ERRORS {
            let error =
                InputError::new(&self.source.path, message, help).at(self.lines.position(offset));
            self.reading.errors.push((skill.or(self.owner.skill()), error));
        }
    }

    fn notice(&mut self, offset: usize, message: &str) {
        let message = match self.reading.notices.len() {
            ..MAX_ERRORS => Some(message),
            MAX_ERRORS => Some("this file has more warnings; fix those above to see them"),
            _ => None,
        };
        if let Some(message) = message {
            let (file, line) = (show_path(&self.source.path), self.lines.line(offset));
            self.reading.notices.push(format!("{file}:{line}: {message}"));
        }
    }

    /// Whether there is room for this much more. Once there is not, the file is refused.
    fn has_room_for(&mut self, bytes: usize) -> bool {
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes);
        !self.is_full()
    }

    fn is_full(&self) -> bool {
        self.expanded_bytes > MAX_EXPANDED_BYTES
    }

    /// Pi's format binds a skill's own fixtures. Elsewhere, other shapes may share the folder.
    fn hold_to_routing_format(&mut self, root: &Node, text: &str) {
        let is_pi_shape = root.get("should_trigger").or(root.get("should_not_trigger")).is_some();
        let in_own_tests =
            self.source.home.is_some() && self.source.folders.last().is_some_and(|f| f == "tests");
        self.reading.is_routing_fixture &= in_own_tests || is_pi_shape;
        if self.reading.is_routing_fixture {
            self.reading.routing_fault = routing_fault(&self.source.path, text, root);
        }
    }
}
