//! What one trial says about one case.

use std::collections::HashMap;

use super::{FiredWhen, Trial};
use crate::suite::{Case, Pattern, Predicate, RunChecks};
use crate::transcript::{End, HookRun, Transcript};
use crate::trigger::Remark;

const MAX_REPEATS: usize = 3;

#[derive(Clone, Debug)]
pub struct Observation {
    pub fired: bool,
    /// What the case asked for, besides firing or not, that did not hold.
    pub unmet: Vec<Remark>,
}

impl Observation {
    /// `None` when the trial does not decide the case, because it was stopped too soon.
    pub fn of(trial: &Trial, case: &Case, fired: Option<&FiredWhen>) -> Option<Self> {
        let transcript = &trial.transcript;
        if transcript.end == End::Stopped {
            return Self::so_far(transcript, case, fired);
        }
        let mut observation = Self::judge(Seen { transcript, is_whole: true }, case, fired)?;
        observation.unmet.extend(unmet_checks(&case.checks, trial));
        Some(observation)
    }

    /// `Some` once nothing that the agent might still do can change it.
    pub fn so_far(transcript: &Transcript, case: &Case, fired: Option<&FiredWhen>) -> Option<Self> {
        Self::judge(Seen { transcript, is_whole: false }, case, fired)
            .filter(|_| case.checks.is_empty())
    }

    pub fn is_right(&self, case: &Case) -> bool {
        self.fired == case.should_trigger && self.unmet.is_empty()
    }

    fn judge(seen: Seen, case: &Case, own_test: Option<&FiredWhen>) -> Option<Self> {
        let fired = match (own_test, &case.fired_when) {
            (Some(test), _) => seen.is_whole.then(|| test(&seen.transcript.into())),
            (None, Some(predicate)) => seen.holds(predicate),
            (None, None) => seen.loaded(&case.skill),
        }?;
        let mut unmet = Vec::new();
        if let Some(rival) = case.route_to.as_ref().filter(|_| fired == case.should_trigger)
            && !seen.loaded(rival)?
        {
            unmet.push(Remark::RivalDidNotLoad(rival.clone()));
        }
        Some(Self { fired, unmet })
    }
}

/// A transcript, whole or not. A question about it gets `None` while later events could change
/// the answer.
#[derive(Clone, Copy)]
struct Seen<'a> {
    transcript: &'a Transcript,
    is_whole: bool,
}

impl Seen<'_> {
    /// For something that stays true once it has happened.
    fn happened(self, so_far: bool) -> Option<bool> {
        (so_far || self.is_whole).then_some(so_far)
    }

    fn loaded(self, skill: &str) -> Option<bool> {
        self.happened(self.transcript.loaded(skill))
    }

    fn holds(self, predicate: &Predicate) -> Option<bool> {
        let transcript = self.transcript;
        let is_named = |hook: &HookRun, name: &Pattern| {
            name.matches_name(&hook.label) || name.matches_name(&hook.event)
        };
        match predicate {
            Predicate::Skill(skill) => self.loaded(skill),
            Predicate::ToolUsed { tool, input, min, max } => {
                let named = transcript.calls().filter(|call| tool.matches_name(&call.name));
                let count = named
                    .filter(|call| {
                        input.as_ref().is_none_or(|wanted| is_in_input(wanted, &call.input))
                    })
                    .count();
                match max {
                    Some(max) if count > *max => Some(false),
                    Some(_) => self.is_whole.then_some(count >= *min),
                    None => self.happened(count >= *min),
                }
            }
            Predicate::ToolOrder(tools) => {
                let mut later = transcript.calls();
                self.happened(
                    tools.iter().all(|tool| later.any(|call| tool.matches_name(&call.name))),
                )
            }
            Predicate::OutputContains(text) => {
                self.is_whole.then(|| text.is_in(transcript.last_message()))
            }
            Predicate::HookFired(name) => {
                self.happened(transcript.hooks().any(|hook| is_named(hook, name)))
            }
            Predicate::HookBlocked(name) => {
                self.happened(transcript.hooks().any(|hook| hook.blocked && is_named(hook, name)))
            }
            Predicate::Not(inner) => self.holds(inner).map(|holds| !holds),
            Predicate::Any(parts) => self.any_is(true, parts),
            Predicate::All(parts) => self.any_is(false, parts).map(|one_fails| !one_fails),
        }
    }

    fn any_is(self, wanted: bool, parts: &[Predicate]) -> Option<bool> {
        let answers: Vec<_> = parts.iter().map(|part| self.holds(part)).collect();
        let found = answers.contains(&Some(wanted));
        (found || !answers.contains(&None)).then_some(found)
    }
}

/// Matches the input as JSON, or any one of its arguments as it was written.
fn is_in_input(pattern: &Pattern, input: &serde_json::Value) -> bool {
    let mut arguments =
        input.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
    arguments.any(|argument| pattern.is_in(argument)) || pattern.is_in(&input.to_string())
}

fn unmet_checks(checks: &RunChecks, trial: &Trial) -> Vec<Remark> {
    let mut unmet = Vec::new();
    if let Some(wanted) = checks.exit_code.filter(|&wanted| trial.exit_code != Some(wanted)) {
        unmet.push(Remark::WrongExit { actual: trial.exit_code, wanted });
    }
    let never_ran = checks
        .commands_include
        .iter()
        .filter(|text| !trial.transcript.commands().any(|command| command.contains(*text)));
    unmet.extend(never_ran.cloned().map(Remark::NoSuchCommand));
    let missing = checks.files_created.iter().filter(|path| !trial.files.contains(path));
    unmet.extend(missing.cloned().map(Remark::NoSuchFile));
    if checks.no_loops {
        let mut runs: HashMap<&str, usize> = HashMap::new();
        let repeated = trial.transcript.commands().find(|command| {
            *runs.entry(command).and_modify(|runs| *runs += 1).or_insert(1) > MAX_REPEATS
        });
        unmet.extend(
            repeated.map(|command| Remark::Loop { command: command.into(), limit: MAX_REPEATS }),
        );
    }
    unmet
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_predicate_is_decided_early_only_when_nothing_later_could_change_it() {
        let mut transcript = Transcript::default();
        transcript.start_call("Read", json!({"file_path": "a.pdf"}));
        transcript.start_call("Bash", json!({"command": "qpdf \"a.pdf\""}));
        let text = |text: &str| Pattern::Text(text.into());
        let used = |tool, input: Option<&str>, max| Predicate::ToolUsed {
            tool: text(tool),
            input: input.map(text),
            min: 1,
            max,
        };
        let not = |inner| Predicate::Not(Box::new(inner));
        for (predicate, early, at_end) in [
            (used("Bash", Some("qpdf \"a"), None), Some(true), true),
            (used("Bash", None, Some(1)), None, true),
            (used("Bash", None, Some(0)), Some(false), false),
            (not(used("Edit", None, None)), None, true),
            (Predicate::ToolOrder(vec![text("Read"), text("Bash")]), Some(true), true),
            (Predicate::ToolOrder(vec![text("Bash"), text("Read")]), None, false),
            (
                Predicate::Any(vec![used("Edit", None, None), used("Read", None, None)]),
                Some(true),
                true,
            ),
            (Predicate::All(vec![used("Edit", None, None), used("Read", None, None)]), None, false),
            (
                Predicate::All(vec![used("Edit", None, None), not(used("Read", None, None))]),
                Some(false),
                false,
            ),
        ] {
            assert_eq!(
                Seen { transcript: &transcript, is_whole: false }.holds(&predicate),
                early,
                "{predicate:?}"
            );
            assert_eq!(
                Seen { transcript: &transcript, is_whole: true }.holds(&predicate),
                Some(at_end),
                "{predicate:?}"
            );
        }
    }
}
