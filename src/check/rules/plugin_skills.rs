use std::path::Path;

use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause, Gap, Package};
use crate::check::loading::Loading;
use crate::skill::{SKILL_FILE, Skill, skills_folder};
use crate::text::{count, shorten};

pub const NO_SKILLS: Rule = Rule {
    id: "plugin.no_skills",
    level: Level::Failure,
    summary: "the plugin loads no skill",
    explanation: r"
There are skills in the plugin's folder, Claude Code loads none of them, and the plugin has nothing
else. See `plugin.left_out` for where it looks.
",
    fixes: false,
    check: |_| Vec::new(),
};

pub const LEFT_OUT: Rule = Rule {
    id: "plugin.left_out",
    level: Level::Warning,
    summary: "the plugin does not ship a skill",
    explanation: r"
Claude Code loads `skills/NAME`, and the folders that `skills` in the manifest adds, one level deep.
A folder with a SKILL.md is one skill, whatever is below it. A marketplace entry whose source is
`./` and which lists `skills` loads only those. It is only a note if the skill is an example, a
variant for another agent, or a part that the skill above it tells the model to read.
",
    fixes: false,
    check: left_out,
};

pub const SHADOWED: Rule = Rule {
    id: "plugin.shadowed",
    level: Level::Warning,
    summary: "a command takes a skill's name",
    explanation: r"
In a plugin, `commands/pdf.md` wins over `skills/pdf`: the model sees only the command's description,
and `/pdf` runs the command. A skill is a slash command already, and needs no wrapper.
",
    fixes: false,
    check: shadowed,
};

/// A skill below a folder with one of these words in its name is not meant for the plugin.
const SET_ASIDE: &str = "archive archived backup contrib demo demos deprecated doc docs draft drafts \
    eval evals example examples experimental internal legacy old personal private progress sample \
    samples template templates test tests vendor wip \
    antigravity codex copilot cursor gemini hermes kiro openclaw opencode pi windsurf";

fn left_out(subject: &Subject) -> Vec<Fault> {
    let (skill, loading) = (subject.skill, &subject.shared.loading);
    let Some((survey, omission)) = loading.omission(skill) else { return Vec::new() };
    let plugin = &survey.plugins[omission.plugin];
    let below = path_in(plugin, skill, loading);
    // What lies in an agent's own folder is for the people who work on the plugin.
    if plugin.is_refused || skills_folder(&below).is_some() {
        return Vec::new();
    }
    let is_variant = subject.shared.surroundings.named(&skill.name).iter().any(|other| {
        other.id != skill.id && other.plugin == skill.plugin && loading.omission(other).is_none()
    });
    let is_inside = matches!(omission.cause, Cause::NotInPlugin { gap: Gap::InsideSkill, .. });
    let is_meant =
        is_set_aside(&below) || is_variant || (is_inside && is_read_from_above(skill, &below));
    let fault = Fault::in_agent(Agent::Claude, &format!("drops `{}`", skill.name), &omission.cause);
    vec![fault.noted_if(is_meant)]
}

fn path_in(plugin: &Package, skill: &Skill, loading: &Loading) -> std::path::PathBuf {
    let real = loading.roster.site.real_dir(&skill.dir);
    real.strip_prefix(&plugin.real).unwrap_or(&real).to_owned()
}

/// The skill's own folder counts only by its whole name: `test-runner` is a skill like any other.
fn is_set_aside(below: &Path) -> bool {
    let is_listed = |word: &str| SET_ASIDE.split_whitespace().any(|known| known == word);
    let names: Vec<_> = below.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
    let Some((own, above)) = names.split_last() else { return false };
    let is_private = |name: &String| name.starts_with(['.', '_']) && name != ".claude-plugin";
    names.iter().any(is_private)
        || own.split(['-', '_']).all(|word| word == "skill" || is_listed(word))
        || above.iter().flat_map(|name| name.split(['-', '_'])).any(is_listed)
}

/// Whether a SKILL.md above the skill, in its plugin, names the skill's file.
fn is_read_from_above(skill: &Skill, below: &Path) -> bool {
    let path = format!("{}/{SKILL_FILE}", skill.folder_name);
    let above = skill.dir.ancestors().skip(1).take(below.iter().count());
    above
        .filter_map(|dir| Skill::read(&dir.join(SKILL_FILE)).ok())
        .any(|one| one.text.contains(&path))
}

fn shadowed(subject: &Subject) -> Vec<Fault> {
    let causes = subject.shared.loading.causes(subject.skill);
    let by_commands = causes.filter(|(_, cause)| matches!(cause, Cause::Command { .. }));
    by_commands.map(|(agent, cause)| Fault::in_agent(agent, "drops this skill", cause)).collect()
}

pub fn of_roster(loading: &Loading) -> Vec<(&'static Rule, Fault)> {
    let mut found = Vec::new();
    for (agent, survey) in loading.surveys() {
        let is_empty = |plugin: &Package| {
            plugin.shipped.is_empty() && !plugin.has_other_parts && !plugin.is_refused
        };
        for (index, plugin) in survey.plugins.iter().enumerate().filter(|(_, one)| is_empty(one)) {
            let own = survey.omissions.iter().filter(|omission| omission.plugin == index);
            let skills = own.map(|omission| &loading.roster.skills[omission.skill]);
            let meant = skills.filter(|skill| skill.tested);
            let names: Vec<_> = meant.map(|skill| skill.name.as_str()).collect();
            if names.is_empty() {
                continue;
            }
            let message = format!(
                "the plugin `{}` loads no skill: {} does not look where its {} ({})",
                plugin.name,
                agent.title(),
                count(names.len(), "skill") + if names.len() == 1 { " is" } else { " are" },
                shorten(&names.join(", "), 120),
            );
            let help =
                "move each to skills/NAME, or list their folders under `skills` in the manifest";
            let fault = Fault::new(message, help).at((&plugin.declared).into());
            found.push((&NO_SKILLS, fault.affecting([agent])));
        }
    }
    found
}
