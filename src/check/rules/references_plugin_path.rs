use std::ops::Range;

use memchr::memmem;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::{Passage, Setting};
use crate::check::references::Presence;
use crate::check::rule::MAX_FAULTS;

pub const RULE: Rule = Rule {
    id: "references.plugin_path",
    level: Level::Warning,
    summary: "a plugin's path only works from its own repository",
    explanation: r"
An installed plugin is kept in a cache, and its skills run in the user's project. A path from the
plugin's or the repository's folder, such as `scripts/total.sh` or `skills/ledger/scripts/total.sh`,
then leads nowhere. Start it with `${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_SKILL_DIR}`.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    if subject.installed_plugin().is_none() {
        return Vec::new();
    }
    let in_plugin =
        subject.references().iter().filter(|found| found.presence == Presence::InPlugin);
    let in_plugin = in_plugin
        .map(|found| (found.span.clone(), format!("${{CLAUDE_PLUGIN_ROOT}}/{}", found.path)));
    let faults =
        in_plugin.chain(through_own_folder(subject)).take(MAX_FAULTS).map(|(span, instead)| {
            let path = &subject.skill.text[span.clone()];
            let message = format!("`{path}` leads nowhere once the plugin is installed");
            Fault::new(message, format!("write `{instead}`")).evidence(path).at(subject.at(span))
        });
    faults.map(|fault| fault.affecting([Agent::Claude])).collect()
}

/// Commands that reach the skill's own scripts by way of its folder's name, each path once.
fn through_own_folder(subject: &Subject) -> Vec<(Range<usize>, String)> {
    let (skill, start) = (subject.skill, subject.skill.frontmatter.body_start);
    if !subject.bundle().has_folder("scripts") {
        return Vec::new();
    }
    let (text, joint) = (&*skill.text, format!("{}/scripts/", skill.folder_name));
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
    let mut found: Vec<(Range<usize>, String)> = Vec::new();
    for at in
        memmem::find_iter(&text.as_bytes()[start..], &joint).take(MAX_FAULTS).map(|at| start + at)
    {
        let before = text[..at].trim_end_matches(is_in_name);
        let own = &text[at + skill.folder_name.len() + 1..];
        let own = own.split(|c| !is_in_name(c)).next().unwrap_or_default().trim_end_matches('.');
        let span = before.len()..at + skill.folder_name.len() + 1 + own.len();
        let path = text[span.clone()].trim_start_matches("./");
        let instead = format!("${{CLAUDE_SKILL_DIR}}/{own}");
        let passage = Passage::new(text, subject.outline(), span.clone());
        let is_command = match passage.setting {
            // A whole script is one for the user to keep, where no variable of the agent's helps.
            Setting::Block(block) => block.is_shell() && !passage.block_text().contains("#!/"),
            Setting::Span(code) => code.contains(' '),
            _ => false,
        };
        if is_command
            && !path.starts_with(['/', '.'])
            && !before.ends_with(['$', '~', ':'])
            && skill.dir.join(own).is_file()
            && found.iter().all(|(_, known)| *known != instead)
        {
            found.push((span, instead));
        }
    }
    found
}
