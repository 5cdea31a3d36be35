use super::{Fault, Level, Rule, Subject};
use crate::agent::{Role, Scope};

pub const RULE: Rule = Rule {
    id: "roster.builtin_name",
    level: Level::Warning,
    summary: "the skill replaces one of the agent's own",
    explanation: r"
In Claude Code, a skill named `code-review` or `help` takes the place of the built-in skill or command.
A plugin's prefix keeps them apart. For a skill in a plain source folder it is a note, as
that may be installed either way.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let entries = subject.shared.loading.entries(subject.skill);
    let replacing = entries.filter(|(agent, entry)| {
        matches!(entry.role, Role::Skill(_))
            && entry.reading.state.is_listed()
            && agent.is_builtin(&entry.reading.name)
    });
    let faults = replacing.map(|(agent, entry)| {
        let message = format!(
            "this skill replaces the built-in `{}` of {}",
            entry.reading.name,
            agent.title()
        );
        let level = if entry.scope == Some(Scope::Source) { Level::Note } else { Level::Warning };
        let fault = Fault::new(message, "rename the skill and its folder, unless that is intended");
        fault.at(subject.at_field("name")).affecting([agent]).graded(level)
    });
    faults.collect()
}
