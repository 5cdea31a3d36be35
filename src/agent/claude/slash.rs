//! Keeps a prompt from running one of Claude Code's own commands. `/config model=opus` would change
//! the user's settings, and `/insights` would send their sessions to the model.

use std::borrow::Cow;
use std::fs;

use crate::agent::{Agent, Launch};
use crate::files::read_text;
use crate::skill::SKILL_FILE;

/// Claude Code loads no larger skill.
const MAX_BYTES: u64 = 1_000_000;
/// Commands and aliases that have no bearing on a listing, which knows the rest.
const OTHER_COMMANDS: &str = "__remote-workflow advisor auto-mode-setup autocompact checkup cost \
    deep-research extra-usage heapdump import list-agents name new peers proactive reload-plugins \
    reload-skills reset review routines run-skill-generator schedule settings stats team-onboarding \
    ultraplan ultrareview usage-credits workflow-launch-exec";

/// The prompt, with a space in front if it starts with a slash and calls nothing that the trial has
/// installed. Claude Code then takes it for plain text.
pub fn only_installed<'a>(launch: &Launch<'a>) -> Cow<'a, str> {
    let prompt = launch.prompt;
    let name = prompt.strip_prefix('/').map(|rest| rest.split(char::is_whitespace).next());
    match name.flatten() {
        Some(name) if !is_installed(name, launch) => format!(" {prompt}").into(),
        _ => prompt.into(),
    }
}

fn is_installed(name: &str, Launch { folders, skills, .. }: &Launch) -> bool {
    if !name.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c)) {
        return false;
    }
    // A project's skill or command takes the place of a built-in one, provided that it is loaded.
    let is_loaded = |folder: &str, entry: &str, below: &[&str]| {
        // Some file systems ignore case, and Claude Code does not.
        let entries = fs::read_dir(folders.project.join(folder)).into_iter().flatten().flatten();
        let mut files = entries.filter(|one| one.file_name() == entry).map(|one| one.path());
        files.any(|mut file| {
            file.extend(below);
            read_text(&file, MAX_BYTES).is_ok_and(|file| !may_wait_for_paths(&file.text))
        })
    };
    let is_built_in =
        Agent::Claude.is_builtin(name) || OTHER_COMMANDS.split(' ').any(|own| own == name);
    let in_plugin = |full: &String| full.split_once(':').is_some_and(|(_, own)| own == name);
    // No built-in command has a plugin's prefix.
    name.contains(':')
        || (!is_built_in
            && (skills.named(name).is_some() || skills.plugin_names.keys().any(in_plugin)))
        || is_loaded(".claude/skills", name, &[SKILL_FILE])
        || is_loaded(".claude/commands", &format!("{name}.md"), &[])
}

/// In a trial, each key of the frontmatter is a plain word at the start of a line.
fn may_wait_for_paths(text: &str) -> bool {
    text.split(|c: char| c.is_whitespace() && c != ' ').any(|line| line.starts_with("paths"))
}
