//! What to do about a failed case, by the pattern of its failure.

use crate::predict::{Basis, Explanation};
use crate::suite::PromptType;
use crate::text::one_line;
use crate::trigger::{CaseResult, Verdict};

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

/// The predictor's reasons for a case that is or may be wrong, a line each. `name` shows a rival.
pub fn reasons(
    explanation: &Explanation,
    should_fire: bool,
    name: fn(&str) -> String,
) -> Vec<String> {
    let mut lines: Vec<_> = basis(explanation, name).into_iter().collect();
    if matches!(explanation.basis, Basis::NotOffered | Basis::Call) {
        return lines;
    }
    let lists = if should_fire {
        lines.extend(explanation.rival.iter().map(|rival| {
            let on = if rival.words.is_empty() { "" } else { " on: " };
            format!("{} wins{on}{}", name(&rival.skill), word_list(&rival.words))
        }));
        vec![
            ("the description rules out", explanation.words_against.clone()),
            ("in the body but not the description", missing(explanation, true)),
            ("not in the description", missing(explanation, false)),
        ]
    } else {
        vec![("drawn in by", explanation.words_for.clone())]
    };
    let lists = lists.iter().filter(|(_, words)| !words.is_empty());
    lines.extend(lists.map(|(label, words)| format!("{label}: {}", word_list(words))));
    lines
}

/// Why words do not decide this prediction, if they do not.
pub fn basis(explanation: &Explanation, name: fn(&str) -> String) -> Option<String> {
    Some(match explanation.basis {
        Basis::Words => return None,
        Basis::NotOffered => "the model is not offered this skill".into(),
        Basis::Call => {
            let called = explanation.rival.as_ref().map(|rival| name(&rival.skill));
            let called = called.unwrap_or_else(|| "this skill".into());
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
