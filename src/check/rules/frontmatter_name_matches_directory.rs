use super::{Fault, Level, Rule, Subject};
use unicode_normalization::UnicodeNormalization;

use super::frontmatter_name::flaw;
use crate::agent::Agent;
use crate::skill::SKILL_FILE;

pub const RULE: Rule = Rule {
    id: "frontmatter.name_matches_directory",
    level: Level::Warning,
    summary: "the name differs from the folder's",
    explanation: r"
The specification wants the two to be the same. Every agent loads the skill anyway, but Claude
Code calls it by its folder and the others by its name, so one command does not work in all.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (name, folder) = (&subject.skill.name, &subject.skill.folder_name);
    let is_invalid = || flaw(name).is_some_and(|fault| fault.level.is_none());
    if name == folder
        || name.nfkc().eq(folder.nfkc())
        || !subject.skill.file.ends_with(SKILL_FILE)
        || is_invalid()
        || goes_by_its_name(subject)
    {
        return Vec::new();
    }
    let message = format!(
        "the name `{name}` differs from the folder's: Claude Code calls this skill `{folder}`"
    );
    let fault = Fault::new(message, "rename the folder or the skill, so that they agree");
    vec![fault.at(subject.at_field("name")).affecting([Agent::Claude])]
}

/// Claude Code takes the frontmatter's name where a plugin's manifest points at the skill's folder.
fn goes_by_its_name(subject: &Subject) -> bool {
    subject.shared.loading.entries(subject.skill).any(|(agent, entry)| {
        let own = entry.reading.name.split_once(':').map(|(_, own)| own);
        agent == Agent::Claude && entry.plugin.is_some() && own == Some(&subject.skill.name)
    })
}
