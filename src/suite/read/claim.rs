//! Applying what a case says to the skills that it is about.

use rustc_hash::FxHashSet;

use super::Reader;
use super::conventions::Conventions;
use super::label::Labels;
use super::scope::Scope;
use crate::suite::owner::Owner;
use crate::suite::spelling::Polarity;

/// One skill's part in a case.
pub struct Claim {
    pub owner: Owner,
    pub should_trigger: bool,
    /// The rival that the label gives the prompt to.
    pub rival: Option<usize>,
}

fn each(owners: impl IntoIterator<Item = Owner>, should_trigger: bool) -> Vec<Claim> {
    owners.into_iter().map(|owner| Claim { owner, should_trigger, rival: None }).collect()
}

impl Reader<'_> {
    /// `own` is the skill that the case itself names as its owner.
    pub(super) fn claims(
        &self,
        labels: Labels,
        own: Option<&Owner>,
        scope: &Scope,
        conventions: &Conventions,
    ) -> Vec<Claim> {
        let mut claims = match labels.verdict {
            Some(Polarity::Load) => self.for_positive(&labels, own, scope, conventions),
            _ => self.for_other(&labels, own, scope, conventions),
        };
        claims.extend(each(labels.must_not, false));
        if claims.len() > 1 {
            let mut seen = FxHashSet::default();
            claims.retain(|claim| seen.insert((claim.owner.clone(), claim.should_trigger)));
        }
        claims
    }

    fn for_positive(
        &self,
        labels: &Labels,
        own: Option<&Owner>,
        scope: &Scope,
        conventions: &Conventions,
    ) -> Vec<Claim> {
        // Names that are no skill's anywhere in the list are routes within the skill.
        let names_are_routes = !conventions.uses_names
            && !labels.must.iter().any(Owner::exists)
            && own.is_none()
            && self.has_firm_owner(scope);
        if labels.must.is_empty() || names_are_routes {
            each([own.unwrap_or(&scope.owner).clone()], true)
        } else {
            each(labels.must.clone(), true)
        }
    }

    /// For a negative, and for a case that only gives names.
    fn for_other(
        &self,
        labels: &Labels,
        own: Option<&Owner>,
        scope: &Scope,
        conventions: &Conventions,
    ) -> Vec<Claim> {
        let owner = own.unwrap_or(&scope.owner);
        let has_owner = !matches!(owner, Owner::Unclear(_));
        let is_negative = labels.verdict == Some(Polarity::Stay);
        let goes_elsewhere = !labels.must.is_empty() && !labels.must.contains(owner);
        let rival = labels
            .must
            .first()
            .and_then(Owner::skill)
            .filter(|_| goes_elsewhere && labels.must.len() == 1);
        let refusal = || vec![Claim { owner: owner.clone(), should_trigger: false, rival }];

        if has_owner && (is_negative || (goes_elsewhere && conventions.names_owner)) {
            return refusal();
        }
        if !labels.must.is_empty() {
            return if is_negative { refusal() } else { each(labels.must.clone(), true) };
        }
        // In a list that names its skills, a negative that names none is for all of them.
        let is_for_all =
            labels.nobody || (is_negative && conventions.uses_names && labels.must_not.is_empty());
        if !is_for_all {
            return if is_negative && labels.must_not.is_empty() { refusal() } else { Vec::new() };
        }
        let is_about_owner = own.is_some()
            || scope.is_declared
            || conventions.names_owner
            || !conventions.uses_names;
        if own.is_none() && scope.cast.len() > 1 {
            each(scope.cast.iter().cloned(), false)
        } else if has_owner && is_about_owner {
            refusal()
        } else {
            each(self.owners.around(&self.source.absolute).into_iter().map(Owner::Skill), false)
        }
    }
}
