//! What to do about a failed case, by what its trials showed.

use crate::predict::{Basis, Explanation};
use crate::suite::PromptType;
use crate::text::one_line;
use crate::trigger::{CaseResult, Miss, Verdict};

/// `None` where the case's own message says all that is known.
pub fn for_failure(result: &CaseResult) -> Option<String> {
    let skill = &result.skill;
    // Words alone lay no blame.
    if result.verdict == Verdict::Error || result.passed || result.predicted {
        return None;
    }
    if result.verdict == Verdict::Inconclusive {
        let cue = if result.names_only { "name" } else { "description" };
        return Some(format!(
            "the trials disagree on this prompt: make the {cue} more specific, or run more trials"
        ));
    }
    if let Some(note) =
        result.listing_note.as_ref().filter(|_| result.miss != Some(Miss::LoadFailed))
    {
        return Some(format!("{note}; see `skillcue listing`"));
    }
    if result.skill_triggered == result.expected_trigger {
        let rival =
            result.route_to.as_ref().filter(|rival| result.winner.as_ref() != Some(rival))?;
        return Some(format!(
            "{skill} was right not to fire, but {rival} did not fire either: add this prompt to the suite of {rival} to see why"
        ));
    }
    if !result.expected_trigger && result.names_only {
        return Some(format!(
            "the model chose {skill} by its name alone, as it sees no descriptions: give it a narrower name"
        ));
    }
    if !result.expected_trigger {
        return Some(format!(
            "the model chose {skill} for this prompt: say in its description what it is not for, or correct the case"
        ));
    }
    let advice = for_miss(result)?;
    Some(match &result.missing_file {
        Some(file) => format!(
            "the agent looked for {file}, which the trial lacks: add it under `fixture` in the case. Otherwise {advice}"
        ),
        None => advice,
    })
}

/// Whether this is a failure that another description could fix.
pub fn may_be_wording(result: &CaseResult) -> bool {
    result.verdict == Verdict::Fail
        && !result.names_only
        && !matches!(result.miss, Some(Miss::NotListed | Miss::LoadFailed))
}

/// `None` for a report that was saved before causes were told apart.
fn for_miss(result: &CaseResult) -> Option<String> {
    let loaded = result.measured().and_then(|measured| measured.loaded.first());
    let skill = &result.skill;
    let builtin = result.rival().filter(|_| result.winner_is_builtin);
    let rival = builtin.or(loaded.map(String::as_str)).or(result.rival());
    let cue = if result.names_only { "name" } else { "description" };
    let is_call = result.trigger_type == PromptType::Explicit && result.prompt.contains(['/', '$']);
    Some(match (result.miss, rival) {
        (Some(Miss::NotListed), _) => "the agent did not list the skill; see `skillcue listing`".into(),
        (Some(Miss::LoadFailed), _) => "the skill was chosen, so its description is fine: fix what kept it from loading".into(),
        (Some(Miss::Rival) | None, Some(rival)) if builtin.is_some() => format!("lost to {rival}, which is built into the agent: make the {cue} of {skill} say what it does that {rival} does not"),
        (Some(Miss::Rival), Some(rival)) if result.names_only => format!("lost to {rival}, and the model sees only names: give {skill} a name that sets it apart"),
        (Some(Miss::Rival) | None, Some(rival)) => format!("lost to {rival}: say in the description of {skill} what sets it apart from {rival}"),
        (Some(Miss::Rival) | None, None) => return None,
        _ if is_call => {
            "check the name, and the agent's syntax: a leading /name in Claude Code, $name in Codex".into()
        }
        (Some(Miss::Asked), _) => "the agent asked a question before it chose a skill: put what it asked for into the prompt or a fixture".into(),
        _ if result.names_only => "the model used no skill, and it sees only names: put the task's words into the name, or mention the skill in AGENTS.md".into(),
        (Some(Miss::Answered), _) => "the model answered by itself, as it does when a task seems easy. A new description may not help: try a prompt that needs what only the skill knows".into(),
        (Some(Miss::Worked), _) => "the model did the work without any skill. Say in the description what the skill adds; if that does not help, name the skill in CLAUDE.md or AGENTS.md".into(),
    })
}

/// Why words do not decide this prediction, if they do not.
pub fn basis(explanation: &Explanation) -> Option<String> {
    Some(match explanation.basis {
        Basis::Words => return None,
        Basis::NotOffered => "the model is not offered this skill".into(),
        Basis::Call => {
            let called = explanation.rival.as_ref().map_or("this skill", |rival| &rival.skill);
            format!("the prompt calls {called} by name, so the description does not matter")
        }
        Basis::OtherLanguage => {
            "the prompt and the description are in different languages, so comparing their words says little".into()
        }
    })
}

/// The prompt's words that the description lacks, and that the body has or has not.
pub fn missing(explanation: &Explanation, in_body: bool) -> Vec<String> {
    let missing = explanation.missing.iter().filter(|word| word.in_body == in_body);
    missing.map(|missing| missing.word.clone()).collect()
}

pub fn word_list(words: &[String]) -> String {
    one_line(&words.join(", "))
}
