//! Applying what a case says to the skills that it is about.

use rustc_hash::FxHashSet;

use super::Reader;
use super::conventions::Conventions;
use super::label::Labels;
use super::scope::Scope;
use crate::suite::Predicate;
use crate::suite::case::Pool;
use crate::suite::owner::Owner;
use crate::suite::spelling::Polarity;

/// One skill's part in a case.
pub struct Claim {
    pub owner: Owner,
    pub should_trigger: bool,
    /// The rival that the label gives the prompt to.
    pub rival: Option<usize>,
    /// What counts as firing, where another skill would do as well.
    pub alternatives: Option<Predicate>,
    /// All the skills that it holds for, where it is a negative for every skill around.
    pub pool: Option<Pool>,
}

fn each(owners: impl IntoIterator<Item = Owner>, should_trigger: bool) -> Vec<Claim> {
    owners
        .into_iter()
        .map(|owner| Claim { owner, should_trigger, rival: None, alternatives: None, pool: None })
        .collect()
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
        let pool = claims.first().and_then(|claim| claim.pool.clone()).unwrap_or_default();
        let is_new =
            |owner: &Owner| owner.skill().is_none_or(|skill| pool.binary_search(&skill).is_err());
        claims.extend(each(labels.must_not.into_iter().filter(is_new), false));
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
        let owner = own.unwrap_or(&scope.owner);
        let names_no_skill = !labels.must.iter().any(Owner::exists);
        // Beside a plain label, a loose key names a route within the skill. So does any key, where
        // no name in the list is a skill's.
        let names_are_routes = if labels.has_plain_names {
            names_no_skill && !conventions.uses_names && own.is_none() && self.has_firm_owner(scope)
        } else {
            owner.skill().is_some()
                && (names_no_skill || own.is_some() || self.has_firm_owner(scope))
        };
        if labels.must.is_empty() || names_are_routes {
            each([owner.clone()], true)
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
        let refusal = || {
            vec![Claim {
                owner: owner.clone(),
                should_trigger: false,
                rival,
                alternatives: None,
                pool: None,
            }]
        };

        if has_owner && (is_negative || (goes_elsewhere && conventions.names_owner)) {
            return refusal();
        }
        if !labels.must.is_empty() {
            return if is_negative { refusal() } else { each(labels.must.clone(), true) };
        }
        // In a list that names its skills, a negative that names none is for all of them.
        // So is one in a file of negatives, or beside the cases of several skills, that has no owner.
        let is_pooled = conventions.uses_names
            || (*owner == self.source.owner
                && !has_owner
                && (!self.reading.cases.is_empty() || self.source.holds_only_negatives()));
        let is_for_all = labels.nobody || (is_negative && is_pooled && labels.must_not.is_empty());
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
            let pool = self.around.get_or_init(|| self.owners.around(&self.source.absolute).into());
            let mut claims = each(pool.first().copied().map(Owner::Skill), false);
            claims
                .iter_mut()
                .filter(|_| pool.len() > 1)
                .for_each(|claim| claim.pool = Some(pool.clone()));
            claims
        }
    }
}
