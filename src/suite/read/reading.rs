//! What one file gave.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use crate::suite::owner::{HomeKind, Owner};
use crate::suite::source::{Aside, Likelihood, Source};
use crate::suite::{Case, RoutingFault, Skip};
use crate::text::InputError;

/// A `usize` is a skill's position in the roster.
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
    pub skips: BTreeMap<(Option<usize>, Skip), usize>,
    /// What the file was taken for, if not a suite.
    pub aside: Option<Aside>,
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
    pub(super) fn new(source: &Source, content: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        let place = source.owner.skill().ok_or(&source.absolute);
        (place, content).hash(&mut hasher);
        Self {
            path: source.path.clone(),
            skill: source.owner.skill(),
            fingerprint: hasher.finish(),
            is_copy: source.home.is_some_and(|home| matches!(home.kind, HomeKind::Copy(_))),
            is_given: source.likelihood == Likelihood::Given,
            is_routing_fixture: source.is_routing_fixture(),
            ..Self::default()
        }
    }

    /// For a file that is taken for something else.
    pub fn aside(source: &Source, aside: Aside) -> Option<Self> {
        let reading = Self { aside: Some(aside), ..Self::new(source, &source.absolute) };
        (source.owner != Owner::Outsider).then_some(reading)
    }

    /// For a suite in a `form` whose cases cannot even be counted.
    pub fn unread(source: &Source, form: &'static str) -> Option<Self> {
        let mut reading = Self::new(source, source.path.file_name());
        reading.skips.insert((reading.skill, Skip::UnreadForm(form)), 0);
        (source.owner != Owner::Outsider && source.aside.is_none()).then_some(reading)
    }

    /// A file that cannot be read or parsed is an error only if its name or place says that it is a suite.
    pub fn unreadable(source: &Source, error: InputError) -> Option<Self> {
        let mut reading = Self::new(source, (&source.stem, &error.message, error.line));
        reading.routing_fault =
            reading.is_routing_fixture.then(|| (RoutingFault::Parse, error.clone()));
        reading.errors.push((reading.skill, error));
        let is_named = source.likelihood == Likelihood::Given || source.declared.is_some();
        let is_claimed =
            source.likelihood >= Likelihood::Suite && source.aside.is_none() && !source.is_prose();
        ((is_named || is_claimed) && source.owner != Owner::Outsider).then_some(reading)
    }

    /// For a file outside the searched path, which matters only as far as it is about the roster.
    pub fn without_strays(mut self) -> Self {
        self.skips.retain(|(skill, _), _| skill.is_some());
        self.errors.retain(|(skill, _)| skill.is_some());
        if self.skill.is_none() {
            self.routing_fault = None;
            self.aside = None;
            self.notices.clear();
        }
        self
    }
}
