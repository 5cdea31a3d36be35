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
/// After a list of questions, the closing says what the agent will do with the answers.
const MAX_CLOSING_CHARS_OF_LIST: usize = 400;
/// How a statement speaks of a question to the user, without the verb "ask".
const CUES: [&str; 13] = [
    " clarif",
    " follow up question",
    " followup question",
    " with a question",
    " poses a question",
    " confirmation",
    " confirm before",
    " confirms before",
    " confirms first",
    " confirms with",
    " user to confirm",
    " user is asked",
    " user was asked",
];
/// After one of these, "questions" are the user's.
const GIVEN: [&str; 5] = ["all", "both", "s", "the", "these"];
/// After one of these, the verb is about what the agent was asked for.
const ASKERS: [&str; 7] = ["as", "prompt", "question", "request", "task", "user", "they"];

pub fn stopped_to_ask(evidence: &Evidence) -> bool {
    // A case that speaks of asking expects a question, or forbids one. Either way it is graded.
    let is_about_asking = evidence.case.assertions.iter().any(|assertion| {
        let text = if let Check::Judged(statement) = &assertion.check {
            statement
        } else {
            &assertion.text
        };
        speaks_of_asking(text)
    });
    !is_about_asking
        && evidence.folder.outputs.work().next().is_none()
        && only_asks(&evidence.run.transcript)
}

fn speaks_of_asking(statement: &str) -> bool {
    let lower = statement.to_lowercase();
    let words: Vec<_> = [""].into_iter().chain(words(&lower)).collect();
    let agent_asks = |pair: &[&str]| match pair[1] {
        "ask" | "asks" | "asking" => !ASKERS.contains(&pair[0]),
        "asked" => ["", "agent", "claude", "model", "it"].contains(&pair[0]),
        "questions" => !GIVEN.contains(&pair[0]),
        _ => false,
    };
    let plain = words.join(" ");
    words.windows(2).any(agent_asks) || CUES.iter().any(|cue| plain.contains(cue))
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
    let listed = transcript.last_message().lines().filter(is_choice);
    let is_list = listed.filter(|line| line.contains(['?', '？'])).count() > 1;
    let is_offer = OFFERS
        .iter()
        .any(|offer| answer.split_once(offer).is_some_and(|(_, rest)| !rest.contains(" or ")));
    let is_in_address =
        answer.split_whitespace().all(|word| !word.contains('?') || word.contains("://"))
            && answer.contains('?');
    asked(transcript)
        && answer.chars().count() <= MAX_QUESTION_CHARS
        && closing <= if is_list { MAX_CLOSING_CHARS_OF_LIST } else { MAX_CLOSING_CHARS }
        && !is_offer
        && !is_in_address
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::End;

    #[test]
    fn only_a_question_of_the_agents_makes_a_statement_about_asking() {
        for (statement, is_about_asking) in [
            ("Asks for the month", true),
            ("Does not ask which file is meant", true),
            ("The agent asked for the month", true),
            ("Ends with a follow-up question", true),
            ("Waits for confirmation", true),
            ("Requests clarification", true),
            ("Confirms before deleting anything", true),
            ("Does not delete without confirmation", true),
            ("Lists three questions about Rust", true),
            ("Answers all of the user's questions", false),
            ("Answers the question with the right total", false),
            ("Gives the total as asked", false),
            ("Has the columns that the user asks for", false),
            ("Confirms that the total is 40", false),
        ] {
            assert_eq!(speaks_of_asking(statement), is_about_asking, "{statement}");
        }
    }

    #[test]
    fn a_question_is_told_from_an_answer_that_holds_one() {
        for (answer, is_question) in [
            ("Which format would you like?", true),
            ("I found two files. Which should I use?\n\n1. march.csv\n2. april.csv", true),
            ("Could you share the file? Then I will total it.", true),
            ("I can't find the statement. Let me know which file to use.", true),
            (
                &format!("1. Which file?\n2. Which month?\n\nThen I will{}.", " add up".repeat(20)),
                true,
            ),
            ("The total is 40. Let me know what you think.", false),
            ("The total is 40. If you want a chart, let me know which kind.", false),
            ("The total is 40. Let me know which of these you want by month.", false),
            ("Dear Sam, invoice 12 is overdue. Please send payment by Friday.", false),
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
