//! From one entry of a suite to its cases: one for each skill that it speaks of.

use rustc_hash::FxHashMap;

use super::claim::Claim;
use super::conventions::Conventions;
use super::item::Item;
use super::label::Labels;
use super::prompt_type::{Types, calls};
use super::scope::Scope;
use super::{Evidence, Found, Reader};
use crate::suite::owner::Owner;
use crate::suite::spelling::{Field, Polarity};
use crate::suite::{Case, Predicate, PromptType, Skip};
use crate::text::{Node, shorten};

pub const MAX_PROMPT_BYTES: usize = 256 * 1024;

/// The line on which each id of a list was first used for each owner.
pub type Ids<'n> = FxHashMap<(&'n str, Owner), usize>;

impl Reader<'_> {
    /// `number` is the entry's place in its list, from 1.
    pub(super) fn case<'n>(
        &mut self,
        item: &Item<'n>,
        number: usize,
        scope: &Scope,
        conventions: &Conventions,
        ids: &mut Ids<'n>,
    ) {
        // In one skill's list of negatives, a `skill` is the one that the prompt belongs to instead.
        let names_rival = scope.label.is_some_and(|label| label.verdict == Polarity::Stay)
            && self.has_firm_owner(scope);
        let own = (item.has(Field::Skill) && !names_rival)
            .then(|| self.declared_owner(item, false))
            .flatten();
        let owner = own.as_ref().unwrap_or(&scope.owner);
        let Some((prompts, has_prompt_key)) =
            item.prompts().filter(|_| item.node.entries().is_some() || !scope.is_skill_lab)
        else {
            return self.refuse_promptless(item, owner, scope);
        };
        let mut labels = match self.read_labels(item, scope, conventions) {
            Ok(labels) => labels,
            // In a document, a column such as `Expected` may hold any words.
            Err(_) if self.syntax.is_prose() => return self.skip(owner, Skip::NoLabel(None)),
            Err(bad) => {
                self.saw(if item.has(Field::Must) || scope.is_skill_lab {
                    Evidence::Sure
                } else {
                    Evidence::Slight
                });
                return self.error(bad.node, owner, bad.message, bad.help);
            }
        };
        let is_bare = item.node.text().is_some();
        self.saw(labels.evidence(has_prompt_key && !(is_bare && labels.is_empty())));
        let reason = match labels.verdict {
            _ if item.flag(Field::Disabled) == Some(true)
                || item.flag(Field::Enabled) == Some(false) =>
            {
                Some(Skip::SwitchedOff)
            }
            Some(Polarity::Ambiguous) => Some(Skip::Ambiguous),
            Some(Polarity::Edge) => Some(Skip::Edge),
            _ if labels.is_doubtful => Some(Skip::Doubtful),
            _ => labels
                .is_empty()
                .then(|| Skip::NoLabel(self.likely_label_key(item.unknown.iter().copied()))),
        };
        if let Some(reason) = reason {
            // Outside a list of cases, a map with a `text` or an `input` is most likely a setting.
            if has_prompt_key || !labels.is_empty() || scope.is_listed {
                prompts.iter().for_each(|_| self.skip(owner, reason.clone()));
            }
            return;
        }
        self.labelled += 1;
        let alternatives = self.alternatives(&mut labels, owner);
        let mut claims = self.claims(labels, own.as_ref(), scope, conventions);
        if let Some(claim) = claims.iter_mut().find(|claim| claim.should_trigger) {
            claim.alternatives = alternatives;
        }
        let Some(mut case) = self.extras(item, owner, scope) else { return };
        case.is_outcome_test =
            conventions.implies_positive || item.has(Field::Outcome) || item.has(Field::Assertions);
        if !self.is_id_usable(item, owner, scope, ids) {
            return;
        }
        let is_misrouted = |claim: &Claim| {
            let id = claim.owner.skill().map(|index| &self.owners.roster.skills[index].id);
            claim.should_trigger && case.route_to.as_ref().is_some_and(|rival| Some(rival) != id)
        };
        if scope.is_skill_lab && claims.iter().any(is_misrouted) {
            let node = item.get(Field::RouteTo).unwrap_or(item.node);
            let help = "it names the other skill that should fire, when this one should not";
            return self.error(node, owner, "`route_to` needs `expected: no_trigger`", help);
        }
        let own_id = item.text(Field::Id).map(str::trim);
        case.id = own_id.map_or_else(|| format!("{}-{number}", id_prefix(scope)), str::to_owned);
        case.name = item.text(Field::Name).unwrap_or(&case.id).to_owned();
        let types = Types::declared(item, scope);
        for prompt in &prompts {
            if let Some(how) = self.cut(prompt, item) {
                self.notice(prompt.span.start, &how);
                self.skip(owner, Skip::CutPrompt);
                continue;
            }
            let Some(text) = self.prompt_text(prompt, owner) else { continue };
            case.line =
                self.lines.line(if prompts.len() > 1 { prompt } else { item.node }.span.start);
            self.add_all(&claims, text, &case, types, own_id.is_some());
        }
    }

    /// Where any of several skills will do, the case is one skill's, and each of them counts as firing.
    fn alternatives(&self, labels: &mut Labels, owner: &Owner) -> Option<Predicate> {
        let skills: Vec<_> = labels.must.iter().filter_map(Owner::skill).collect();
        let first = Owner::Skill(*skills.first().filter(|_| labels.is_any_of)?);
        if labels.verdict == Some(Polarity::Stay) {
            return None;
        }
        labels.must = vec![if labels.must.contains(owner) { owner.clone() } else { first }];
        let loaded = |&index: &usize| Predicate::Skill(self.owners.roster.skills[index].id.clone());
        (skills.len() > 1).then(|| Predicate::Any(skills.iter().map(loaded).collect()))
    }

    fn refuse_promptless(&mut self, item: &Item, owner: &Owner, scope: &Scope) {
        if item.has(Field::Must) {
            self.saw(Evidence::Unlabelled);
        }
        if item.get(Field::Messages).and_then(Node::items).is_some_and(|turns| turns.len() > 1) {
            return self.skip(owner, Skip::Conversation);
        }
        let is_map = item.node.entries().is_some();
        let is_loose =
            !item.has(Field::Must) && scope.label.is_some_and(|label| !label.is_specific);
        if self.syntax.is_prose() || (is_map && is_loose) {
            return self.skip(owner, Skip::NoPrompt);
        }
        let (message, help) = if is_map || scope.is_skill_lab {
            (
                "this case has no `prompt`",
                "give it a `prompt` (or `query`) with what the user would type, or set `prompt_key` under [[suites]]; quote one that holds `: `",
            )
        } else {
            ("a prompt must be text", "write each prompt as a string, or remove this entry")
        };
        self.error(item.node, owner, message, help);
    }

    pub(super) fn prompt_text<'n>(&mut self, node: &'n Node, owner: &Owner) -> Option<&'n str> {
        let write = "write what the user would type, or remove the case";
        let (message, help) = match node.text() {
            Some(text) if text.len() > MAX_PROMPT_BYTES => (
                format!("the prompt is longer than the limit of {} KiB", MAX_PROMPT_BYTES / 1024),
                "shorten it, or move its bulk to a `fixture` file",
            ),
            Some(text) if text.contains('\0') => {
                ("the prompt holds a NUL character".into(), "remove it: no agent can be given one")
            }
            Some(text) if !text.trim().is_empty() => return Some(text),
            None if !node.is_null() => ("the prompt must be text".into(), "put it in quotes"),
            _ => ("the prompt is empty".into(), write),
        };
        self.error(node, owner, message, help);
        None
    }

    /// Skill Lab names traces by id, so there a repeat is an error. Other formats only get a notice.
    fn is_id_usable<'n>(
        &mut self,
        item: &Item<'n>,
        owner: &Owner,
        scope: &Scope,
        ids: &mut Ids<'n>,
    ) -> bool {
        let Some((node, id)) = item.get(Field::Id).zip(item.text(Field::Id)) else { return true };
        let Some(first) = ids.get(&(id, owner.clone())) else {
            ids.insert((id, owner.clone()), self.lines.line(node.span.start));
            return true;
        };
        let message = format!("duplicate id `{}`, first used on line {first}", shorten(id, 60));
        if scope.is_skill_lab {
            self.error(node, owner, message, "give each case its own id, or none");
        } else if owner.skill().is_some() {
            self.notice(node.span.start, &format!("{message}; this case gets a suffix"));
        }
        !scope.is_skill_lab
    }

    /// Adds `shared` as a case of each claim's skill, or counts it as skipped.
    pub(super) fn add_all(
        &mut self,
        claims: &[Claim],
        prompt: &str,
        shared: &Case,
        types: Types,
        has_own_id: bool,
    ) {
        if !self.is_full()
            && self.has_room_for(claims.len().saturating_mul(prompt.len() + weight(shared)))
        {
            for claim in claims {
                let prompt_type =
                    if claim.should_trigger { types.positive } else { types.negative };
                self.add(claim, prompt, shared, prompt_type, has_own_id);
            }
        }
    }

    fn add(
        &mut self,
        claim: &Claim,
        prompt: &str,
        shared: &Case,
        prompt_type: PromptType,
        has_own_id: bool,
    ) {
        let skills = &self.owners.roster.skills;
        let index = match &claim.owner {
            Owner::Skill(index) if skills[*index].tested => *index,
            Owner::Skill(_) | Owner::Outsider if !self.reading.is_given => return,
            Owner::Skill(_) | Owner::Outsider => {
                return self.skip(&claim.owner, Skip::NotUnderTest);
            }
            Owner::Unknown(name) if claim.owner == self.owner => {
                return self.skip(&claim.owner, Skip::UnknownOwner(name.clone()));
            }
            Owner::Unknown(name) => {
                return self.skip(&claim.owner, Skip::UnknownSkill(name.clone()));
            }
            Owner::Unclear(why) => {
                return self.skip(&claim.owner, Skip::UnclearOwner(why.clone()));
            }
        };

        let skill = &skills[index];
        let is_call = claim.should_trigger && calls(prompt, skill);
        let route_to =
            shared.route_to.clone().or(claim.rival.map(|rival| skills[rival].id.clone()));
        let case = Case {
            skill: skill.id.clone(),
            prompt: prompt.to_owned(),
            prompt_type: if is_call { PromptType::Explicit } else { prompt_type },
            should_trigger: claim.should_trigger,
            route_to: route_to.filter(|rival| {
                !claim.should_trigger && (claim.pool.is_some() || *rival != skill.id)
            }),
            pool: claim.pool.clone(),
            fired_when: shared.fired_when.clone().or(claim.alternatives.clone()),
            file: self.source.path.clone(),
            ..shared.clone()
        };
        self.reading.cases.push(Found {
            skill: index,
            case,
            has_own_id,
            is_copy: self.reading.is_copy,
        });
    }
}

/// About how many bytes a clone of `case` takes.
pub fn weight(case: &Case) -> usize {
    let checks = case.checks.commands_include.iter().chain(&case.checks.files_created);
    let texts =
        case.fixture.keys().chain(checks).chain([&case.id, &case.name]).chain(&case.route_to);
    size_of::<Case>()
        + texts.map(|text| text.len() + 64).sum::<usize>()
        + case.fired_when.as_ref().map_or(0, |predicate| format!("{predicate:?}").len() * 4)
}

fn id_prefix(scope: &Scope) -> &'static str {
    match scope.label.map(|label| label.verdict) {
        Some(Polarity::Load) => "positive",
        Some(Polarity::Stay) if scope.key.starts_with("near") => "near-miss",
        Some(Polarity::Stay) => "negative",
        _ if scope.key == "scenarios" => "scenario",
        _ => "test",
    }
}
