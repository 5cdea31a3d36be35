//! Tells a question to the user from an answer.

use super::{End, Transcript};

/// A reply of at most this many characters is too short to be both an answer and a question.
const SHORT_REPLY: usize = 600;
const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];
/// How agents ask for something without a question mark.
const REQUESTS: [&str; 6] = [
    "please provide",
    "please share",
    "please paste",
    "please upload",
    "please attach",
    "please tell me",
];
/// These too, where they open the reply or it speaks of a lack. After an answer they are offers.
const SOFT_REQUESTS: [&str; 6] = [
    "let me know which",
    "let me know where",
    "tell me which",
    "tell me where",
    "please clarify",
    "please specify",
];
const LACKS: [&str; 7] =
    ["n't find", "not find", "n't see", "not see", "i need", "missing", "not sure"];
/// How they close an answer that is complete.
const OFFERS: [&str; 8] = [
    "anything else",
    "want me to",
    "like me to",
    "shall i ",
    "should i also",
    "does that help",
    "make sense",
    "need more",
];
const ASKING_TOOLS: [&str; 4] = ["AskUserQuestion", "ask_user", "question", "request_user_input"];

/// Whether the agent ended its turn by asking for something that it needs.
pub fn asked(transcript: &Transcript) -> bool {
    if transcript.calls().any(|call| ASKING_TOOLS.contains(&call.name.as_str())) {
        return true;
    }
    let reply = transcript.last_message().trim().to_lowercase();
    if transcript.end != End::Finished || reply.contains("```") {
        return false;
    }
    // A long reply that asks does so at its start. Further down, a question follows an answer.
    let is_short = reply.chars().count() <= SHORT_REPLY;
    let opening = if is_short { &reply } else { reply.split("\n\n").next().unwrap_or_default() };
    let ends = |c: char| QUESTION_MARKS.contains(&c) || ".!\n。".contains(c);
    let lacks = LACKS.iter().any(|phrase| opening.contains(phrase));
    opening.split_inclusive(ends).enumerate().any(|(position, sentence)| {
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
        let is_offer = position > 0 && has(&OFFERS) && !sentence.contains(" or ");
        has(&REQUESTS)
            || (has(&SOFT_REQUESTS) && (position == 0 || lacks))
            || (sentence.ends_with(QUESTION_MARKS) && !is_offer)
    })
}
