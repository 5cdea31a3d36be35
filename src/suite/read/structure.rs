//! The walk from a document's root down to its cases, noting owners and labels on the way.

use rustc_hash::FxHashMap;

use super::branch::{Branch, IMPLIED_POSITIVE};
use super::conventions::Conventions;
use super::item::Item;
use super::scope::Scope;
use super::{Evidence, Reader};
use crate::suite::document::Syntax;
use crate::suite::owner::Owner;
use crate::suite::spelling::{
    Field, Label, SKILL_LISTS, fold, is_list_noun, list_label_among_triggers, listed,
};
use crate::text::{Entry, Node, Value};

/// Cases deeper than this are somebody's data, not a suite.
const MAX_DEPTH: usize = 6;

impl Reader<'_> {
    pub(super) fn document(&mut self, root: &Node, syntax: Syntax) {
        let mut scope = Scope::of_file(self.source.owner.clone());
        let item = Item::of(root);
        if self.promptfoo(root, &scope) {
            return;
        }
        let is_lone_case =
            !item.holds_cases() && root.entries().is_some() && item.prompts().is_some();
        if is_lone_case || root.items().is_some() {
            scope.label = self.source.label();
        }
        match &root.value {
            Value::List(items) => {
                // JSON Lines has nowhere but its first line to name the skill.
                let is_header = |first: &Item| first.prompts().is_none() && first.is_flat();
                if let Some(header) = items.first().map(Item::of).filter(is_header) {
                    self.declare_file_owner(&header, &mut scope);
                }
                self.list(items, &scope);
            }
            Value::Map(_) if is_lone_case => self.cases(vec![item], &scope),
            Value::Map(_) => {
                self.declare_file_owner(&item, &mut scope);
                scope.is_skill_lab = self.is_skill_lab(root, syntax);
                if !scope.is_skill_lab || self.accepts_skill_lab(root) {
                    self.container(&item, scope);
                }
            }
            Value::Scalar(_) => {}
        }
    }

    fn declare_file_owner(&mut self, root: &Item, scope: &mut Scope) {
        let listed_skills = root.unknown.iter().find(|entry| fold(&entry.key) == "skills");
        scope.cast = listed_skills
            .iter()
            .flat_map(|entry| entry.value.texts())
            .map(|name| self.named(name))
            .collect();
        let only_listed = scope.cast.first().filter(|_| scope.cast.len() == 1).cloned();
        if self.source.declared_skill().is_some() {
            return;
        }
        let Some(mut owner) = self.declared_owner(root, false).or(only_listed) else { return };
        // A skill's own suite outlives a renaming.
        if let Owner::Unknown(name) = &owner
            && let Some(index) = self.source.home.and_then(|home| home.owner().skill())
            && self.source.owner == Owner::Skill(index)
            && !self.source.is_material()
        {
            let id = &self.owners.roster.skills[index].id;
            let node = root.get(Field::Skill).unwrap_or(root.node);
            self.notice(node.span.start, &format!("no skill is named `{name}`, so this is read as a suite of `{id}`, whose folder it is in"));
            owner = Owner::Skill(index);
        }
        self.owner = owner.clone();
        *scope = scope.clone().owned_by(owner);
    }

    /// The skill that a map names. Its `name` or `id` counts if that is a skill's, or `is_skill` says it must be.
    pub(super) fn declared_owner(&mut self, item: &Item, is_skill: bool) -> Option<Owner> {
        let names = item.all(Field::Skill).filter_map(|entry| {
            let value = &entry.value;
            value
                .get("name")
                .or(value.get("id"))
                .or(value.get("path"))
                .unwrap_or(value)
                .text()
                .filter(|name| !name.trim().is_empty())
        });
        let owners = names.map(|name| self.named(name));
        // Where the settings name the skill, a name that is no skill's means nothing.
        let owners =
            owners.filter(|owner| owner.exists() || self.source.declared_skill().is_none());
        let declared = owners.min_by_key(|owner| owner.skill().is_none());
        self.names_a_skill |= declared.as_ref().is_some_and(Owner::exists);
        declared.or_else(|| self.titled(item).filter(|owner| is_skill || owner.exists()))
    }

    fn titled(&self, item: &Item) -> Option<Owner> {
        let titles = [Field::Name, Field::Id].into_iter().filter_map(|field| item.text(field));
        let target = item.node.get("target").and_then(Node::text);
        titles.chain(target).map(|name| self.named(name)).min_by_key(|owner| !owner.exists())
    }

    /// A map that is no case, but may hold some.
    fn container(&mut self, item: &Item, mut scope: Scope) {
        if scope.depth > MAX_DEPTH {
            return;
        }
        if item.has(Field::Fixture) {
            let Some(fixture) = self.fixture(item, &scope) else { return };
            scope.fixture = fixture.into();
        }
        let mut lone_cases = Vec::new();
        for branch in self.branches(item.node, &scope) {
            let Branch { entry, key, label, is_skill, .. } = &branch;
            let mut inner = scope.below(if *is_skill { "" } else { key });
            inner.is_skill_lab &= listed("testcases scenarios", key);
            inner.label = label.or(scope.label);
            if *is_skill {
                inner = inner.owned_by(self.named(&entry.key));
            }
            match &entry.value.value {
                Value::List(items) => self.branch_list(&branch, items, &scope, inner),
                Value::Map(_) => {
                    let child = Item::of(&entry.value);
                    if child.holds_cases() || child.prompts().is_none() {
                        let owner = self
                            .declared_owner(&child, false)
                            .filter(|owner| !is_skill || owner.exists());
                        self.container(&child, owner.into_iter().fold(inner, Scope::owned_by));
                    } else if *is_skill || label.is_some() {
                        self.cases(vec![child], &inner);
                    } else {
                        lone_cases.push(child);
                    }
                }
                Value::Scalar(_) => self.refuse_scalar_list(entry, *label, &scope),
            }
        }
        self.cases(lone_cases, &scope);
    }

    /// A list of bare strings holds prompts only where its key, or the key above, says so.
    fn branch_list(&mut self, branch: &Branch, items: &[Node], outer: &Scope, inner: Scope) {
        let is_bare = items.iter().all(|item| item.text().is_some());
        let is_group = outer.label.is_some()
            && (is_list_noun(&branch.key) || list_label_among_triggers(&outer.key).is_some());
        if is_bare && branch.is_skill && inner.label.is_none() {
            self.catalogue(items, inner);
        } else if !is_bare || is_group || inner.is_skill_lab || branch.has_prompts {
            self.list(items, &inner);
        }
    }

    /// `should_trigger: "a prompt"`, where a list belongs. Counts and flags are settings.
    fn refuse_scalar_list(&mut self, entry: &Entry, label: Option<Label>, scope: &Scope) {
        let is_prose = entry.value.text().is_some_and(|text| text.contains(' '));
        if is_prose
            && scope.depth <= 1
            && scope.key.is_empty()
            && label.is_some_and(|label| label.is_specific)
        {
            self.saw(Evidence::Unlabelled);
            let message = format!("`{}` must be a list of prompts", entry.key);
            self.error(&entry.value, &scope.owner, message, "put the prompt in a list: [\"…\"]");
        }
    }

    /// `{skill: [prompts]}`: each prompt is for the skill that it is listed under.
    fn catalogue(&mut self, prompts: &[Node], scope: Scope) {
        let before = self.evidence;
        self.list(prompts, &Scope { label: Some(IMPLIED_POSITIVE), ..scope });
        // Indexes of keywords and of files look just the same.
        self.evidence = before.max(Evidence::Slight);
    }

    fn list(&mut self, nodes: &[Node], scope: &Scope) {
        if scope.depth > MAX_DEPTH {
            return;
        }
        let is_case = |item: &Item| {
            let is_labelled = item.all(Field::Must).any(|entry| entry.value.flag().is_some());
            let is_leaf =
                item.node.entries().is_none() || (item.is_flat() && !item.has(Field::Skill));
            let must_be_case = scope.is_skill_lab || (scope.label.is_some() && is_leaf);
            item.has(Field::Prompt)
                || (!item.holds_cases()
                    && (must_be_case || is_labelled || item.prompts().is_some()))
        };
        let (cases, groups): (Vec<_>, Vec<_>) = nodes.iter().map(Item::of).partition(is_case);
        self.cases(cases, &Scope { is_listed: true, ..scope.clone() });

        let are_skills = listed(SKILL_LISTS, &scope.key)
            || (!scope.is_declared
                && groups
                    .iter()
                    .any(|group| self.titled(group).is_some_and(|owner| owner.exists())));
        for group in &groups {
            let mut inner = scope.below("");
            let names_owner = are_skills || group.has(Field::Skill);
            if let Some(owner) = self.declared_owner(group, are_skills).filter(|_| names_owner) {
                inner = inner.owned_by(owner);
            }
            inner.label = super::label::group_label(group).or(inner.label);
            self.container(group, inner);
        }
    }

    /// The cases of one list.
    pub(super) fn cases(&mut self, mut items: Vec<Item>, scope: &Scope) {
        if !scope.is_skill_lab && self.source.declared.is_none() && self.are_results(&items, scope)
        {
            return;
        }
        // A `description` is a remark on a case, unless no case has anything else to send.
        let lacks_prompt = |item: &Item| item.has(Field::Must) && item.prompts().is_none();
        if !scope.is_skill_lab && items.iter().all(lacks_prompt) {
            items.iter_mut().for_each(|item| item.read_as("description", Field::LooseText));
        }
        let is_among_strings = items.iter().any(|item| item.node.text().is_some());
        self.take_hints(&mut items, scope);
        let conventions = Conventions::of(self, &items, scope);
        let mut ids = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            if self.is_full() {
                return;
            }
            if scope.label.is_some()
                && scope.is_listed
                && self.is_cut_at_colon(item, is_among_strings)
            {
                self.saw(Evidence::Unlabelled);
                let help = "quote one that holds `: `, as in - \"Note: join them\"";
                self.error(
                    item.node,
                    &scope.owner,
                    "`: ` has cut this prompt into a key and a value",
                    help,
                );
            } else {
                self.case(item, index + 1, scope, &conventions, &mut ids);
            }
        }
    }
}
