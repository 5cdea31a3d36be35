//! Words that would set a target's description apart from its rival's.

use std::collections::BTreeMap;

use crate::routes::Framework;
use crate::routes::board::Board;
use crate::routes::report::Advice;

impl Framework<'_> {
    /// For each target with a route whose prompts go elsewhere.
    pub(in crate::routes) fn advice(&self, board: &Board) -> Vec<Advice> {
        let advice = board.tested_targets().filter_map(|(at, prompts)| {
            let target = &self.catalog.targets[at];
            if target.protected || !self.has_route(target.address) {
                return None;
            }
            let mut takers: BTreeMap<_, usize> = BTreeMap::new();
            let lost = prompts.filter(|&prompt| board.needs_mending(prompt));
            for taker in lost.filter_map(|prompt| board.outcome(prompt).taken_by?.owner) {
                *takers.entry(taker).or_default() += 1;
            }
            takers.remove(&target.address);
            let (rival, _) = takers.into_iter().max_by_key(|&(_, taken)| taken)?;
            let phrases = target.wording.texts();
            let cases = self.cases.of(target).iter().filter(|case| case.should_trigger);
            let texts: Vec<_> = phrases.chain(cases.map(|case| case.prompt.as_str())).collect();
            let words = self.vocabulary.apart_from(at, self.catalog.position(rival), &texts);
            let (skill, rival) = (&target.skill, &self.catalog.at(rival).skill);
            (!words.is_empty()).then(|| Advice {
                skill: skill.name.clone(),
                rival: rival.name.clone(),
                words,
            })
        });
        advice.collect()
    }
}
