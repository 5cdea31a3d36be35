use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::tools::DISALLOWED;

pub const RULE: Rule = Rule {
    id: "agent.headless",
    level: Level::Note,
    summary: "the skill needs approval to load",
    explanation: r"
Claude Code asks before the model loads a skill with `allowed-tools`, `disallowed-tools` or `hooks`.
With `claude -p` or in CI nobody can answer, so the load fails unless the run allows `Skill(NAME)`.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let skill = subject.skill;
    let mut keys = ["allowed-tools", "hooks"].into_iter().chain(DISALLOWED);
    let key =
        keys.find(|key| skill.frontmatter.fields.get(key).is_some_and(|value| !value.is_null()));
    let fault = key.filter(|_| !skill.is_manual_only()).map(|key| {
        let plugin = subject.installed_plugin().map(|plugin| format!("{}:", plugin.name));
        let name = plugin.unwrap_or_default() + &skill.folder_name;
        let message = format!(
            "`{key}` makes Claude Code ask first, so headless runs must allow `Skill({name})`"
        );
        let fault =
            Fault::new(message, format!("pass `--allowedTools 'Skill({name})'` to `claude -p`"));
        fault.at(subject.at_field(key)).affecting([Agent::Claude])
    });
    fault.into_iter().collect()
}
