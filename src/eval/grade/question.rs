//! Tells a run that stopped to ask from one that has work to be graded.

use super::Evidence;
use crate::eval::case::Check;
use crate::text::words;
use crate::transcript::{Transcript, asked};

/// Anything longer has most likely done some of the work.
const MAX_QUESTION_CHARS: usize = 900;
/// More prose than this after the last question is its answer.
const MAX_CLOSING_CHARS: usize = 120;
const OFFERS: [&str; 2] = [". would you like", ". do you want"];

pub fn stopped_to_ask(evidence: &Evidence) -> bool {
    // A case that speaks of asking expects a question, or forbids one. Either way it is graded.
    let is_cue = |word: &str| {
        matches!(word, "ask" | "asks" | "asked" | "asking")
            || ["question", "clarif", "confirm"].iter().any(|start| word.starts_with(start))
    };
    let is_about_asking = evidence.case.assertions.iter().any(|assertion| {
        let text = if let Check::Judged(statement) = &assertion.check {
            statement
        } else {
            &assertion.text
        };
        words(&text.to_lowercase()).any(is_cue)
    });
    !is_about_asking
        && evidence.folder.outputs.work().next().is_none()
        && only_asks(&evidence.run.transcript)
}

/// To leave a run out of the score takes more than a question somewhere in its answer.
fn only_asks(transcript: &Transcript) -> bool {
    let answer = transcript.last_message().to_lowercase().replace("\n\n", " ");
    let closing = answer.rsplit_once(['?', '？']).map_or("", |(_, closing)| closing);
    let is_choice = |line: &&str| {
        line.trim_start().starts_with(|c: char| "-*".contains(c) || c.is_ascii_digit())
    };
    let closing: usize =
        closing.lines().filter(|line| !is_choice(line)).map(|line| line.chars().count()).sum();
    let is_offer = OFFERS
        .iter()
        .any(|offer| answer.split_once(offer).is_some_and(|(_, rest)| !rest.contains(" or ")));
    let is_in_address =
        answer.split_whitespace().all(|word| !word.contains('?') || word.contains("://"))
            && answer.contains('?');
    asked(transcript)
        && answer.chars().count() <= MAX_QUESTION_CHARS
        && closing <= MAX_CLOSING_CHARS
        && !is_offer
        && !is_in_address
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::End;

    #[test]
    fn a_question_is_told_from_an_answer_that_holds_one() {
        for (answer, is_question) in [
            ("Which format would you like?", true),
            ("I found two files. Which should I use?\n\n1. march.csv\n2. april.csv", true),
            ("Could you share the file? Then I will total it.", true),
            ("The total is 40. Anything else?", false),
            ("Acme 40, Globex 12.\n\nWould you like a chart?", false),
            ("Open https://example.com/?q=1", false),
            (&format!("Why? {}", "Because the refunds were counted twice. ".repeat(5)), false),
        ] {
            let mut transcript = Transcript { end: End::Finished, ..Transcript::default() };
            transcript.add_message(answer);
            assert_eq!(only_asks(&transcript), is_question, "{answer}");
        }
    }
}
