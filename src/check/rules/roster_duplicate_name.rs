use super::layout::is_link_as_text;
use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause, Role};
use crate::skill::Skill;
use crate::text::show_path;

pub const RULE: Rule = Rule {
    id: "roster.duplicate_name",
    level: Level::Warning,
    summary: "different skills have the same name",
    explanation: r"
Installed together, one hides the other in most agents; Codex lists both, and `$name` then loads
neither. Copies of one skill in several agents' folders are not reported, and skills of different
plugins get a note. Under `--installed=claude`, the finding is on the copy that loses.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let skill = subject.skill;
    let namesakes = subject.shared.surroundings.named(&skill.name);
    let as_pi = subject.is_graded_as_pi();
    let mut others = namesakes.iter().filter(|other| other.id != skill.id);
    let Some(other) = others.find(|other| as_pi || is_rival(subject, other)) else {
        return if as_pi { Vec::new() } else { lost_name(subject).into_iter().collect() };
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
            .affecting(agents)
            .graded(if as_pi || skill.plugin == other.plugin {
                Level::Warning
            } else {
                Level::IfNamed
            }),
    ]
}

/// False where it is known which of the two wins, or they are not two skills at all.
fn is_rival(subject: &Subject, other: &Skill) -> bool {
    let (skill, loading) = (subject.skill, &subject.shared.loading);
    let plugin = |skill: &Skill| skill.plugin.as_ref().map(|plugin| plugin.name.clone());
    if loading.roster.site.home.is_some() {
        return subject.shared.options.agents == [Agent::Codex] && plugin(skill) == plugin(other);
    }
    !is_link_as_text(other) && !loading.are_versions(skill, other)
}

/// Claude Code goes by folders, so a skill can also lose to one with another `name`.
fn lost_name(subject: &Subject) -> Option<Fault> {
    let (skill, shared) = (subject.skill, subject.shared);
    if shared.surroundings.named(&skill.name).iter().any(|other| is_link_as_text(other)) {
        return None;
    }
    let (agent, entry) = shared.loading.entries(skill).find(|(_, entry)| {
        matches!(entry.role, Role::Skill(_))
            && matches!(
                entry.reading.cause,
                Some(Cause::NameTaken { .. } | Cause::OtherVersion { .. })
            )
    })?;
    let fault = Fault::in_agent(agent, "drops this skill", entry.reading.cause.as_ref()?);
    Some(fault.at(subject.at_field("name")))
}
