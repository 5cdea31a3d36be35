use super::{Fault, Level, Rule, Subject};
use crate::check::passage::Cue;

pub const RULE: Rule = Rule {
    id: "description.vague",
    level: Level::Style,
    summary: "the description has a vague phrase",
    explanation: r#"
Phrases such as "helps with", "general purpose" and "various tasks" fit any request, so they do not
help the model to choose.
"#,
    fixes: false,
    check,
};

static VAGUE: Cue = Cue::new(
    r"\b(helps? with|useful for things|general purpose|various tasks|miscellaneous|does stuff|assistant for|helps agents?)\b",
);

fn check(subject: &Subject) -> Vec<Fault> {
    let phrase = subject.listed_description().and_then(|text| VAGUE.regex().find(text));
    let Some(phrase) = phrase else { return Vec::new() };
    let message = format!("the description has the vague phrase \"{}\"", phrase.as_str());
    vec![
        Fault::new(message, "say exactly what the skill does")
            .at(subject.at_field("description"))
            .evidence(phrase.as_str()),
    ]
}
