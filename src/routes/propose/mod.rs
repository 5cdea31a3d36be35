//! Finds changes to the table that mend prompts and do no harm.
//!
//! A step drops words from keys (`narrow`), adds keywords (`keywords`), or both. It is tried on
//! top of the steps before it, against all prompts and the `guard`, so the whole set is as safe as
//! each step. What is left gets a `remedy` for a person to weigh.

mod advice;
mod guard;
mod keywords;
mod narrow;
mod remedy;
mod step;
mod strategy;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use self::guard::Guard;
use super::board::Board;
use super::catalog::Address;
use super::report::{HeldAgainst, Proposal, Remedy, Source};
use super::{Edit, Framework, edits, js};

pub struct Fixes {
    pub proposals: Vec<Proposal>,
    pub held_against: HeldAgainst,
    pub remedies: Vec<Remedy>,
}

struct Search<'a> {
    framework: &'a Framework<'a>,
    board: Board<'a>,
    guard: Guard,
    /// For each target, the route that new keywords join.
    homes: FxHashMap<Address, usize>,
    keys: FxHashSet<String>,
    /// By prompt: the keywords in it, which no change to the table alters.
    keywords: Vec<OnceCell<Vec<String>>>,
    /// Words that could not be dropped without harm in this round.
    needed: FxHashSet<String>,
    /// The routes that were changed, each with the prompts that this mended.
    mended: BTreeMap<usize, Vec<usize>>,
}

impl Framework<'_> {
    pub(super) fn propose(&self, board: Board) -> Fixes {
        let mut search = Search {
            framework: self,
            guard: Guard::new(&board.routes, self.options.scoring),
            homes: FxHashMap::default(),
            keys: board.routes.iter().map(|route| route.key.written.clone()).collect(),
            keywords: vec![OnceCell::new(); board.prompts.len()],
            needed: FxHashSet::default(),
            mended: BTreeMap::new(),
            board,
        };
        for route in 0..self.table.routes.len() {
            if let Some(owner) = search.editable(route) {
                search.homes.entry(owner).or_insert(route);
            }
        }
        let misrouted = search.misrouted();
        search.run();
        Fixes {
            proposals: search.proposals(),
            held_against: search.guard.held_against(search.board.prompts.len()),
            remedies: search.remedies(&misrouted),
        }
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

    fn proposals(&self) -> Vec<Proposal> {
        let (framework, prompts) = (self.framework, self.board.prompts);
        let with_cases: FxHashSet<_> = (prompts.iter())
            .filter(|prompt| prompt.source == Source::Suite)
            .filter_map(|prompt| prompt.expect.reach)
            .collect();
        let proposals = self.mended.iter().filter_map(|(&route, mended)| {
            let (new, old) = (&self.board.routes[route], framework.table.routes.get(route));
            let (owner, key) = (new.owner?, &new.key.written);
            let old_key = old.map(|old| old.key.written.clone());
            let (added, removed) = added_and_removed(old_key.as_deref(), key);
            let mends_a_case = mended.iter().any(|&at| prompts[at].source == Source::Suite);
            Some(Proposal {
                skill: framework.catalog.at(owner).skill.name.clone(),
                old_key,
                line: old.map(|old| old.line),
                key: key.clone(),
                added,
                removed,
                mends: mended.len(),
                derived_only: !mends_a_case && !with_cases.contains(&owner),
            })
        });
        proposals.filter(|proposal| proposal.old_key.as_ref() != Some(&proposal.key)).collect()
    }
}

fn added_and_removed(old: Option<&str>, new: &str) -> (Vec<String>, Vec<String>) {
    let Some(old) = old else { return (new.split('/').map(str::to_owned).collect(), Vec::new()) };
    let (mut added, mut all_removed) = (Vec::new(), Vec::new());
    for edit in edits(old, new) {
        match edit {
            Edit::Add(keyword) => added.push(keyword),
            Edit::Drop(keyword) => all_removed.push(keyword),
            Edit::Reword { removed, .. } => all_removed.extend(removed),
        }
    }
    all_removed.dedup();
    (added, all_removed)
}
