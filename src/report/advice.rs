//! What to do about a failed case, by the pattern of its failure.

use crate::predict::{Basis, Explanation};
use crate::suite::PromptType;
use crate::text::one_line;
use crate::trigger::{CaseResult, Verdict};

/// `None` where the case's own message says all that is known.
pub fn for_failure(result: &CaseResult) -> Option<String> {
    let skill = &result.skill;
    // Words alone lay no blame.
    if result.verdict == Verdict::Error || result.passed || result.predicted {
        return None;
    }
    if result.verdict == Verdict::Inconclusive {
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

/// Why words do not decide this prediction, if they do not.
pub fn basis(explanation: &Explanation) -> Option<String> {
    Some(match explanation.basis {
        Basis::Words => return None,
        Basis::NotOffered => "the model is not offered this skill".into(),
        Basis::Call => {
            let called = explanation.rival.as_ref().map_or("this skill", |rival| &rival.skill);
            format!("the prompt calls {called} by name, which skips routing")
        }
        Basis::OtherLanguage => {
            "the prompt and the description are in different languages, so words say little".into()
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
