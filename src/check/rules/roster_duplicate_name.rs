use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::text::show_path;

pub const RULE: Rule = Rule {
    id: "roster.duplicate_name",
    level: Level::Warning,
    summary: "different skills have the same name",
    explanation: r"
Installed together, one hides the other in most agents; Codex lists both, and `$name` then loads
neither. Copies of one skill in several agents' folders are not reported.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let skill = subject.skill;
    let namesakes = subject.shared.surroundings.named(&skill.name);
    let Some(other) = namesakes.iter().find(|other| other.id != skill.id) else {
        return Vec::new();
    };
    let file = show_path(&other.file);
    let more = if namesakes.len() > 2 {
        format!(" (and {} more)", namesakes.len() - 2)
    } else {
        String::new()
    };
    let message = format!("the name `{}` is a duplicate: {file}{more} has it too", skill.name);
    // Claude Code puts a plugin's name before those of its skills.
    let are_apart = |agent: &Agent| *agent == Agent::Claude && skill.plugin != other.plugin;
    let agents: Vec<_> = Agent::ALL.into_iter().filter(|agent| !are_apart(agent)).collect();
    vec![
        Fault::new(message, "rename one of them")
            .at(subject.at_field("name"))
            .evidence(file)
            .affecting(agents),
    ]
}
