//! What to do about a failed case, by the pattern of its failure.

use crate::suite::PromptType;
use crate::trial::{CaseResult, Verdict};

/// `None` where the case's own message says all that is known.
pub fn for_failure(result: &CaseResult) -> Option<String> {
    let skill = &result.skill;
    if result.verdict == Verdict::Error || result.passed {
        return None;
    }
    if result.verdict == Verdict::Inconclusive && !result.predicted {
        return Some(
            "the model is torn on this prompt: sharpen the description, or run more trials".into(),
        );
    }
    if let Some(note) = &result.listing_note {
        return Some(format!("{note}; see `skillcue listing`"));
    }
    if result.skill_triggered == result.expected_trigger {
        let rival =
            result.route_to.as_ref().filter(|rival| result.winner.as_ref() != Some(rival))?;
        return Some(format!("the description of {rival} is too narrow for this prompt"));
    }
    Some(match (result.expected_trigger, result.rival(), result.trigger_type) {
        (false, ..) => format!("the description is too broad: say what {skill} is not for"),
        (true, Some(rival), _) => format!("lost to {rival}: say in both descriptions which of the two is for what"),
        (true, None, PromptType::Explicit) => {
            "check the name, and the agent's syntax: a leading /name in Claude Code, $name in Codex".into()
        }
        (true, None, PromptType::Contextual) => "domain words are missing: name the files, tools and situations in which the need comes up".into(),
        (true, None, _) => "the description is too narrow: add the words that people use for this need".into(),
    })
}
