//! The skill and its rivals, as text for a writer.

use crate::skill::Skill;
use crate::text::shorten;

const BODY_CHARS: usize = 4000;
const DESCRIPTION_CHARS: usize = 1536;

/// What a writer is told of a skill and its rivals.
pub fn briefing(skill: &Skill, rivals: &[&Skill]) -> String {
    let described = |skill: &Skill| {
        let when = skill.when_to_use.as_deref().unwrap_or_default();
        shorten(&format!("{} {when}", skill.description), DESCRIPTION_CHARS)
    };
    let body: String = skill.body().trim().chars().take(BODY_CHARS).collect();
    let rivals: String =
        rivals.iter().map(|rival| format!("- {}: {}\n", rival.id, described(rival))).collect();
    format!(
        "<the_skill>\nname: {}\ndescription: {}\n\n{body}\n</the_skill>\n\n<rivals>\n{}</rivals>",
        skill.name,
        described(skill),
        if rivals.is_empty() { "There are none.\n" } else { &rivals },
    )
}
