//! Finding the cases in one file.
//!
//! `structure` walks the tree down to single cases, `item` sorts a case's keys, `label` decides who
//! must load, `claim` turns that into skills, and `build` makes the [`Case`]s. Whether the file was a suite at all is decided last,
//! by weighing the words that it used against its name and place.

mod assertion;
mod build;
mod claim;
mod extras;
mod fired_when;
mod item;
mod label;
mod plugin_eval;
mod promptfoo;
mod skill_lab;
mod structure;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

pub use extras::RUNTIMES;
pub use plugin_eval::is_plugin_eval;
pub use skill_lab::VERSION;

use super::document::{self, Syntax};
use super::fault::routing_fault;
use super::owner::{HomeKind, Owner, Owners};
use super::source::{Source, Standing};
use super::{Case, RoutingFault};
use crate::text::{InputError, Lines, MIB, Node, show_path};

/// One broken file should not bury the report.
const MAX_ERRORS: usize = 20;
/// A prompt or a fixture is repeated for every case that shares it, so a small file could fill memory.
const MAX_EXPANDED_BYTES: usize = 256 * MIB as usize;

/// What one file gave. A `usize` is a skill's position in the roster.
#[derive(Default)]
pub struct Reading {
    pub path: PathBuf,
    /// The owner of the file as a whole.
    pub skill: Option<usize>,
    /// The same for the same text about the same skill.
    pub fingerprint: u64,
    pub is_copy: bool,
    pub is_given: bool,
    pub is_routing_fixture: bool,
    pub cases: Vec<Found>,
    /// How many cases were left out, by skill and reason.
    pub skips: BTreeMap<(Option<usize>, String), usize>,
    pub errors: Vec<(Option<usize>, InputError)>,
    pub routing_fault: Option<(RoutingFault, InputError)>,
    pub notices: Vec<String>,
}

pub struct Found {
    pub skill: usize,
    pub case: Case,
    pub has_own_id: bool,
    pub is_copy: bool,
}

impl Reading {
    fn new(source: &Source, content: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        let place = source.owner.skill().ok_or(&source.absolute);
        (place, content).hash(&mut hasher);
        Self {
            path: source.path.clone(),
            skill: source.owner.skill(),
            fingerprint: hasher.finish(),
            is_copy: source.home.is_some_and(|home| matches!(home.kind, HomeKind::Copy(_))),
            is_given: source.standing == Standing::Given,
            is_routing_fixture: source.is_routing_fixture(),
            ..Self::default()
        }
    }

    /// A file that cannot be read or parsed is an error only if its name or place says that it is a suite.
    pub fn unreadable(source: &Source, error: InputError) -> Option<Self> {
        let mut reading = Self::new(source, (&source.stem, &error.message, error.line));
        reading.routing_fault =
            reading.is_routing_fixture.then(|| (RoutingFault::Parse, error.clone()));
        reading.errors.push((reading.skill, error));
        (source.standing >= Standing::Suite && source.owner != Owner::Outsider).then_some(reading)
    }

    /// For a file outside the searched path, which matters only as far as it is about the roster.
    pub fn without_strays(mut self) -> Self {
        self.skips.retain(|(skill, _), _| skill.is_some());
        self.errors.retain(|(skill, _)| skill.is_some());
        if self.skill.is_none() {
            self.routing_fault = None;
            self.notices.clear();
        }
        self
    }
}

/// `None` for a file that is no suite.
pub fn read(source: &Source, owners: &Owners, text: &str) -> Option<Reading> {
    if is_plugin_eval(&source.path) {
        let mut reader = Reader::new(source, owners, text);
        reader.plugin_eval(text);
        return reader.finish();
    }
    let text = &*document::tidy(text);
    let mut reader = Reader::new(source, owners, text);
    let syntax = Syntax::of(&source.path, text);
    let documents = match document::parse(&source.path, text, syntax) {
        Ok(documents) => documents,
        Err(error) => return Reading::unreadable(source, error),
    };
    for root in &documents.roots {
        reader.document(root, syntax);
    }
    for row in documents.bad_rows {
        reader.error_at(row.offset, None, row.message, row.help);
    }
    if syntax == Syntax::Table
        && documents.roots.is_empty()
        && source.standing >= Standing::TriggerSuite
        && !text.trim().is_empty()
    {
        let help = "start the table with a header such as `id,should_trigger,prompt`";
        reader.error_at(0, None, "no column is headed `prompt` or `query`", help);
    }
    if let [root] = &documents.roots[..] {
        reader.hold_to_routing_format(root, text);
    }
    reader.finish()
}

/// How much the words of a file show that it is a trigger suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    /// Such as `{text, label}`, which any data set might have.
    Slight,
    /// Prompts without labels.
    Unlabelled,
    /// Such as `positive` and `negative` lists.
    Fair,
    /// Such as `should_trigger`.
    Sure,
}

struct Reader<'a> {
    source: &'a Source<'a>,
    owners: &'a Owners<'a>,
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
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, owners: &'a Owners, text: &'a str) -> Self {
        Self {
            source,
            owners,
            lines: Lines::new(text),
            reading: Reading::new(source, text),
            evidence: Evidence::None,
            names_a_skill: false,
            owner: source.owner.clone(),
            labelled: 0,
            holds_results: false,
            error_count: 0,
            expanded_bytes: 0,
        }
    }

    fn named(&self, name: &str) -> Owner {
        self.owners.named(name, &self.source.absolute)
    }

    fn saw(&mut self, evidence: Evidence) {
        self.evidence = self.evidence.max(evidence);
    }

    fn skip(&mut self, owner: &Owner, reason: impl Into<String>) {
        if *owner != Owner::Outsider || self.reading.is_given {
            let skill = owner.skill().or(self.owner.skill());
            *self.reading.skips.entry((skill, reason.into())).or_default() += 1;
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

    fn notice(&mut self, node: &Node, message: &str) {
        if self.reading.notices.len() < MAX_ERRORS {
            let (file, line) = (show_path(&self.source.path), self.lines.line(node.span.start));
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

    fn is_suite(&self) -> bool {
        let needed = match self.source.standing {
            Standing::Given | Standing::TriggerSuite => Evidence::None,
            Standing::Suite => Evidence::Unlabelled,
            Standing::AmongTests => Evidence::Fair,
            Standing::Elsewhere if self.names_a_skill => Evidence::Fair,
            Standing::Elsewhere => Evidence::Sure,
        };
        self.evidence >= needed
    }

    fn finish(mut self) -> Option<Reading> {
        if !self.is_suite()
            || (self.owner == Owner::Outsider
                && self.reading.cases.is_empty()
                && !self.reading.is_given)
        {
            return None;
        }
        let (path, skill) = (&self.source.path, self.owner.skill());
        let mut reading = std::mem::take(&mut self.reading);
        reading.skill = skill;
        let mut refuse = |message: String, help| {
            reading.errors.push((skill, InputError::new(path, message, help)))
        };
        if self.error_count > MAX_ERRORS {
            refuse(
                format!("has {} more errors", self.error_count - MAX_ERRORS),
                "mend those above first",
            );
        }
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES as u64 / MIB;
            refuse(
                format!("its cases expand past the limit of {limit} MiB"),
                "split it, or share fewer files and skills among its cases",
            );
            reading.cases = Vec::new();
        }
        let gave_nothing =
            self.labelled == 0 && reading.skips.is_empty() && reading.errors.is_empty();
        if gave_nothing {
            let error =
                self.why_nothing().or(reading.routing_fault.clone().map(|(_, error)| error));
            reading.errors.extend(error.map(|error| (skill, error)));
        }
        Some(reading)
    }

    /// The error for a file that has to be a suite, and held no case.
    fn why_nothing(&self) -> Option<InputError> {
        let message =
            if self.holds_results { "holds saved results, not cases" } else { "holds no cases" };
        let help = "a suite is `test_cases: [{prompt: …, expected: trigger}]`, a list of \
                    `{query, should_trigger}`, or the lists `should_trigger` and `should_not_trigger`";
        let is_due = self.source.standing == Standing::Given || self.source.is_skill_lab();
        is_due.then(|| InputError::new(&self.source.path, message, help))
    }
}
