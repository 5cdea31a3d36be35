//! All that an agent offers its model: the roster, and the agent's own skills.

use std::path::Path;

use crate::agent::{Listing, State};
use crate::skill::{Roster, Skill};
use crate::text::{Decoded, Encoding, Order};

/// What each built-in skill is for, in our own words. One that is missing competes by its name.
const SUMMARIES: &[(&str, &str)] = &[
    (
        "antigravity-support",
        "Answers questions about installing Antigravity, using it and moving to it.",
    ),
    (
        "claude-api",
        "Helps to write and debug code that calls the Claude API or the Anthropic SDK: models, prices, tool use, streaming and prompt caching.",
    ),
    (
        "code-review",
        "Reviews a diff, a branch or a pull request for bugs, and reports the findings.",
    ),
    (
        "customize-cloud-agent",
        "Sets up the environment of Copilot's cloud agent: its setup steps, tools and runners.",
    ),
    (
        "customize-opencode",
        "Edits opencode's own configuration: its agents, skills, plugins, MCP servers and permissions.",
    ),
    ("dataviz", "Designs charts, graphs, plots and dashboards that visualize data."),
    (
        "fewer-permission-prompts",
        "Adds commands that were often approved to an allowlist, so that there are fewer permission prompts.",
    ),
    ("github-pr-media", "Uploads an image or a video, to show it in a GitHub pull request."),
    (
        "imagegen",
        "Generates or edits bitmap images: photos, illustrations, textures, sprites and mockups.",
    ),
    ("init", "Writes a first CLAUDE.md file that documents the codebase."),
    ("keybindings-help", "Changes Claude Code's keyboard shortcuts and key bindings."),
    (
        "loop",
        "Repeats a prompt or command on an interval, such as every five minutes: recurring tasks, polling a status, or watching something and checking it again until it is done.",
    ),
    (
        "openai-docs",
        "Looks up OpenAI's documentation for questions about its API, its models and Codex.",
    ),
    ("plugin-authoring", "Creates or changes a Claude Code plugin, with its manifest and hooks."),
    ("run", "Launches the project's app, to see that a change works or to take a screenshot."),
    ("security-review", "Reviews the pending changes on a branch for security vulnerabilities."),
    ("simplify", "Cleans up and simplifies changed code, for reuse and efficiency."),
    ("skill-creator", "Creates a new agent skill, or updates an existing skill."),
    ("skill-installer", "Installs skills from a curated list or from a GitHub repository."),
    (
        "update-config",
        "Changes Claude Code's settings.json: hooks, permissions, environment variables and automatic behaviour.",
    ),
    ("workflow-authoring", "Writes scripts that orchestrate several agents as a workflow."),
];

/// The competitors for a prompt under one agent. The lists are in the order of `roster`.
pub struct Offered {
    /// With the built-in skills, which are rivals and have no file.
    pub roster: Roster,
    pub(super) seen: Vec<Option<String>>,
    pub(super) is_dropped: Vec<bool>,
}

impl Offered {
    /// `listing` must be that of `roster`.
    pub fn of(roster: &Roster, listing: &Listing) -> Self {
        let dropped = listing.skills.iter().map(|skill| skill.state == State::Dropped);
        let own = roster.skills.iter().cloned().zip(listing.seen().into_iter().zip(dropped));
        let builtins = listing.builtins.iter().map(|listed| {
            let skill = builtin(&listed.name, roster);
            let seen = Some(skill.description.clone());
            (skill, (seen, false))
        });
        let mut all: Vec<_> = own.chain(builtins).collect();
        all.order_by(|(a, _), (b, _)| a.id.cmp(&b.id));
        let (skills, (seen, is_dropped)) = all.into_iter().unzip();
        Self { roster: Roster { skills, ..Roster::default() }, seen, is_dropped }
    }
}

fn builtin(name: &str, roster: &Roster) -> Skill {
    let summary = SUMMARIES.iter().find(|(known, _)| *known == name).map(|(_, summary)| *summary);
    Skill {
        id: if roster.get(name).is_some() { format!("built-in:{name}") } else { name.into() },
        name: name.into(),
        description: summary.unwrap_or_default().into(),
        tested: false,
        ..Skill::parse(Path::new(""), Decoded { text: String::new(), encoding: Encoding::Utf8 })
    }
}

pub(super) fn is_builtin(skill: &Skill) -> bool {
    skill.file.as_os_str().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::{Agent, ListingOptions};

    #[test]
    fn every_built_in_skill_has_a_summary() {
        let roster = Roster::default();
        for agent in Agent::ALL {
            let offered =
                Offered::of(&roster, &Listing::of(&roster, agent, &ListingOptions::default()));
            for skill in offered.roster.skills {
                assert!(!skill.description.is_empty(), "{} has none", skill.name);
            }
        }
    }
}
