use std::collections::BTreeMap;

use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause, Role, Stray};
use crate::check::impact::names;
use crate::check::loading::Loading;
use crate::check::rule::Location;
use crate::skill::{Skill, link_in_text};
use crate::text::show_path;

pub const FOLDER: Rule = Rule {
    id: "layout.folder",
    level: Level::Warning,
    summary: "the skill is in a folder that the agent does not read",
    explanation: r"
The skill is only in a folder that an agent named by `--agent` does not read: Claude Code does not
read `.agents/skills`, nor Codex `.claude/skills`. A plain folder such as `skills/` is not reported.
A skill gets only a note if it is hidden until the agent works in a nested package, or if the
agent's settings turn it off.
",
    fixes: false,
    check: folder,
};

pub const FLAT_FILE: Rule = Rule {
    id: "layout.flat_file",
    level: Level::Failure,
    summary: "a skill is a file, not a folder",
    explanation: r"
`.claude/skills/pdf.md` is ignored: it must be `.claude/skills/pdf/SKILL.md`. A file that may be just
a document gets a warning, as does a `.skill` archive that was not unpacked.
",
    fixes: false,
    check: |_| Vec::new(),
};

pub const LINK: Rule = Rule {
    id: "layout.link",
    level: Level::Warning,
    summary: "a link is dead, or was checked out as text",
    explanation: r"
Where git may not make symbolic links, as by default on Windows, it writes a file that holds the
target's path. A SKILL.md of that kind is a failure, and no other rule runs on it.
",
    fixes: false,
    check: link,
};

pub const EXTRA_SKILL: Rule = Rule {
    id: "layout.extra_skill",
    level: Level::Warning,
    summary: "a bundled SKILL.md is listed as a skill",
    explanation: r"
Codex and opencode search inside skills too, so a template, a test fixture or a file under
`node_modules` is offered to the model as a skill of its own.
",
    fixes: false,
    check: extra_skill,
};

fn folder(subject: &Subject) -> Vec<Fault> {
    let (skill, shared) = (subject.skill, subject.shared);
    let own = shared.loading.entries(skill).filter(|(_, one)| matches!(one.role, Role::Skill(_)));
    let faults = own.filter_map(|(agent, entry)| {
        let cause = entry.reading.cause.as_ref()?;
        let fault = |outcome| Fault::in_agent(agent, outcome, cause);
        match cause {
            Cause::FolderNotRead { folder } if shared.options.agents.contains(&agent) => {
                let own = agent.spec().skills_folder;
                let message = format!(
                    "{} does not read {folder}, which is where this skill is",
                    agent.title()
                );
                let fault =
                    Fault::new(message, format!("link or copy the skill's folder into {own}"));
                // A namesake is most likely the skill's variant for this agent.
                let has_variant = shared.surroundings.named(&skill.name).len() > 1;
                Some(fault.affecting([agent]).noted_if(has_variant))
            }
            // `agent.loading` reports these where the skill's own path shows them.
            Cause::Nested | Cause::FolderName if agent.read(skill).cause.is_none() => {
                Some(fault("drops this skill"))
            }
            Cause::InPackage { .. } | Cause::TurnedOff { .. } | Cause::SetToNameOnly { .. } => {
                Some(fault("does not list this skill's description").graded(Level::Note))
            }
            _ => None,
        }
    });
    faults.collect()
}

pub fn is_link_as_text(skill: &Skill) -> bool {
    link_in_text(&skill.file, &skill.text).is_some()
}

fn link(subject: &Subject) -> Vec<Fault> {
    let Some(target) = link_in_text(&subject.skill.file, &subject.skill.text) else {
        return Vec::new();
    };
    let cause = Cause::LinkAsText { target: target.into() };
    let message = format!("no agent gets the skill: {cause}").into();
    let fault = Fault { message, ..Fault::of_cause(&cause) };
    vec![fault.at(subject.at(0..target.len())).affecting(Agent::ALL).graded(Level::Failure)]
}

fn extra_skill(subject: &Subject) -> Vec<Fault> {
    let mut extras: BTreeMap<_, (&str, Vec<Agent>)> = BTreeMap::new();
    for (agent, entry) in subject.shared.loading.with_bundled(subject.skill) {
        if matches!(entry.role, Role::Bundled(_)) && entry.reading.state.is_listed() {
            extras.entry(&entry.file).or_insert((&entry.reading.name, Vec::new())).1.push(agent);
        }
    }
    let faults = extras.into_iter().map(|(file, (name, agents))| {
        let message =
            format!("this bundled file is listed as a skill, `{name}`, in {}", names(&agents));
        let fault =
            Fault::new(message, "rename the file, such as to SKILL.md.template, or remove it");
        fault.at(Location::of_line(show_path(file).into(), 1)).affecting(agents)
    });
    faults.collect()
}

pub fn of_roster(loading: &Loading) -> Vec<(&'static Rule, Fault)> {
    let mut strays: BTreeMap<_, (&Stray, Vec<Agent>)> = BTreeMap::new();
    for (agent, survey) in loading.surveys() {
        for stray in survey.strays.iter().filter(|stray| loading.is_asked_for(&stray.path)) {
            strays.entry(show_path(&stray.path)).or_insert((stray, Vec::new())).1.push(agent);
        }
    }
    let faults = strays.into_iter().map(|(path, (stray, agents))| {
        let message = format!("{path} is skipped by {}: {}", names(&agents), stray.cause);
        let fault = Fault::new(message, stray.help())
            .at(Location::of_line(path.into(), 1))
            .affecting(agents);
        match stray.cause {
            Cause::FlatFile if stray.blocks() => (&FLAT_FILE, fault),
            Cause::FlatFile | Cause::Archive => (&FLAT_FILE, fault.graded(Level::Warning)),
            _ => (&LINK, fault),
        }
    });
    faults.collect()
}
