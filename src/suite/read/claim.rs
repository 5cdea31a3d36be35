//! Applying what a case says to the skills that it is about.

use rustc_hash::FxHashSet;

use super::Reader;
use super::habits::Habits;
use super::label::Said;
use super::scope::Scope;
use crate::suite::owner::Owner;
use crate::suite::spelling::Verdict;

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
        said: Said,
        own: Option<&Owner>,
        scope: &Scope,
        habits: &Habits,
    ) -> Vec<Claim> {
        let mut claims = match said.verdict {
            Some(Verdict::Load) => self.for_positive(&said, own, scope, habits),
            _ => self.for_other(&said, own, scope, habits),
        };
        claims.extend(each(said.must_not, false));
        if claims.len() > 1 {
            let mut seen = FxHashSet::default();
            claims.retain(|claim| seen.insert((claim.owner.clone(), claim.should_trigger)));
        }
        claims
    }

    fn for_positive(
        &self,
        said: &Said,
        own: Option<&Owner>,
        scope: &Scope,
        habits: &Habits,
    ) -> Vec<Claim> {
        // Names that are no skill's anywhere in the list are routes within the skill.
        let names_are_routes = !habits.uses_names
            && !said.must.iter().any(Owner::exists)
            && own.is_none()
            && self.has_firm_owner(scope);
        if said.must.is_empty() || names_are_routes {
            each([own.unwrap_or(&scope.owner).clone()], true)
        } else {
            each(said.must.clone(), true)
        }
    }

    /// For a negative, and for a case that only gives names.
    fn for_other(
        &self,
        said: &Said,
        own: Option<&Owner>,
        scope: &Scope,
        habits: &Habits,
    ) -> Vec<Claim> {
        let owner = own.unwrap_or(&scope.owner);
        let has_owner = !matches!(owner, Owner::Unclear(_));
        let is_negative = said.verdict == Some(Verdict::Stay);
        let goes_elsewhere = !said.must.is_empty() && !said.must.contains(owner);
        let rival = said
            .must
            .first()
            .and_then(Owner::skill)
            .filter(|_| goes_elsewhere && said.must.len() == 1);
        let refusal = || vec![Claim { owner: owner.clone(), should_trigger: false, rival }];

        if has_owner && (is_negative || (goes_elsewhere && habits.names_owner)) {
            return refusal();
        }
        if !said.must.is_empty() {
            return if is_negative { refusal() } else { each(said.must.clone(), true) };
        }
        // In a list that names its skills, a negative that names none is for all of them.
        let is_for_all =
            said.nobody || (is_negative && habits.uses_names && said.must_not.is_empty());
        if !is_for_all {
            return if is_negative && said.must_not.is_empty() { refusal() } else { Vec::new() };
        }
        let is_about_owner =
            own.is_some() || scope.is_declared || habits.names_owner || !habits.uses_names;
        if own.is_none() && scope.cast.len() > 1 {
            each(scope.cast.iter().cloned(), false)
        } else if has_owner && is_about_owner {
            refusal()
        } else {
            each(self.owners.around(&self.source.absolute).into_iter().map(Owner::Skill), false)
        }
    }
}
