//! Finds changes to the table that mend prompts and break none.
//!
//! Each step is tried against all prompts on top of the steps before it, so the whole set is as
//! safe as each of them. Steps are taken until none is left, so a second run proposes nothing.

mod keywords;
mod narrow;
mod widen;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Board, Change, Effect};
use super::catalog::Address;
use super::report::{Proposal, Source};
use super::{Framework, js};

/// What has been done to one route.
#[derive(Default)]
struct Edits {
    added: Vec<String>,
    removed: Vec<String>,
    mended: Vec<usize>,
}

struct Search<'a> {
    framework: &'a Framework<'a>,
    board: Board<'a>,
    /// For each target, the route that new keywords join.
    homes: FxHashMap<Address, usize>,
    keys: FxHashSet<String>,
    edits: BTreeMap<usize, Edits>,
}

impl Framework<'_> {
    pub(super) fn propose(&self, board: Board) -> Vec<Proposal> {
        let mut search = Search {
            framework: self,
            homes: FxHashMap::default(),
            keys: board.routes.iter().map(|route| route.key.written.clone()).collect(),
            edits: BTreeMap::new(),
            board,
        };
        for route in 0..self.table.routes.len() {
            if let Some(owner) = search.editable(route) {
                search.homes.entry(owner).or_insert(route);
            }
        }
        // A step mends a prompt, shortens a key or fills a new one, and undoes no mend, so this ends.
        while search.drop_filler() + search.narrow_rivals() + search.add_keywords() > 0 {}
        search.proposals()
    }
}

impl Search<'_> {
    /// The route's target, if its key may be changed.
    fn editable(&self, route: usize) -> Option<Address> {
        let written = self.framework.table.routes.get(route);
        // Another key would bring a replaced route back, or move an index in the router's order.
        let is_fixed = written.is_some_and(|route| {
            !route.replaces.is_empty() || js::array_index(&route.key.written).is_some()
        });
        let owner = self.board.routes[route].owner;
        owner.filter(|&owner| !is_fixed && !self.framework.catalog.at(owner).protected)
    }

    /// Makes a change if it breaks nothing and is worth making.
    fn take(&mut self, change: Change, is_worth: impl Fn(&Effect) -> bool) -> Option<&mut Edits> {
        let key = &change.key.written;
        if self.keys.contains(key) || js::array_index(key).is_some() {
            return None;
        }
        let effect = self.board.try_out(&change).filter(is_worth)?;
        if let Some(old) = self.board.routes.get(change.route) {
            self.keys.remove(&old.key.written);
        }
        self.keys.insert(key.clone());
        let edits = self.edits.entry(change.route).or_default();
        edits.mended.extend(effect.mended);
        self.board.apply(change);
        Some(edits)
    }

    fn proposals(self) -> Vec<Proposal> {
        let (framework, prompts) = (self.framework, self.board.prompts);
        let with_cases: FxHashSet<_> = (prompts.iter())
            .filter(|prompt| prompt.source == Source::Suite)
            .filter_map(|prompt| prompt.expect.reach)
            .collect();
        let proposals = self.edits.into_iter().filter_map(|(route, edits)| {
            let (placed, old) = (&self.board.routes[route], framework.table.routes.get(route));
            let owner = placed.owner?;
            let mends_a_case = edits.mended.iter().any(|&at| prompts[at].source == Source::Suite);
            Some(Proposal {
                skill: framework.catalog.at(owner).skill.name.clone(),
                old_key: old.map(|old| old.key.written.clone()),
                line: old.map(|old| old.line),
                key: placed.key.written.clone(),
                added: edits.added,
                removed: edits.removed,
                mends: edits.mended.len(),
                derived_only: !mends_a_case && !with_cases.contains(&owner),
            })
        });
        proposals.filter(|proposal| proposal.old_key.as_ref() != Some(&proposal.key)).collect()
    }
}
