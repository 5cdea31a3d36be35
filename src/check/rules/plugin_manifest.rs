use super::{Fault, Level, Rule};
use crate::agent::{Agent, ManifestFault, Package, Survey};
use crate::check::loading::Loading;
use crate::text::{folder_of, show_path};

pub const MANIFEST: Rule = Rule {
    id: "plugin.manifest",
    level: Level::Failure,
    summary: "Claude Code refuses a plugin or a marketplace",
    explanation: r#"
One bad value keeps all of a plugin's skills from loading: JSON with a comment or a trailing comma,
a name with a space, a path that does not start with `./`, a folder under `agents`, a `userConfig`
option with no `title`, an MCP server with a `url` and no `type`, or `"strict": false` in an entry
that lists parts while the plugin has a plugin.json. So does a malformed or misplaced `PreToolUse`
or `PermissionRequest` hook, inline or in `hooks/hooks.json`. A path that leads nowhere is a
warning, since the rest still loads.
"#,
    fixes: false,
    check: |_| Vec::new(),
};

pub const UNLISTED: Rule = Rule {
    id: "plugin.unlisted",
    level: Level::Warning,
    summary: "the marketplace leaves a plugin out",
    explanation: r"
A plugin is next to those that a marketplace lists, and has no entry, so nobody can install it.
",
    fixes: false,
    check: |_| Vec::new(),
};

pub fn of_roster(loading: &Loading) -> Vec<(&'static Rule, Fault)> {
    let mut found = Vec::new();
    for (agent, survey) in loading.surveys() {
        let faults = survey.manifest_faults.iter().filter(|fault| {
            loading.is_asked_for(&fault.at.file)
                || fault.plugin_dir.as_ref().is_some_and(|dir| loading.tests_a_skill_in(dir))
        });
        found.extend(faults.map(|fault| (&MANIFEST, of_manifest(agent, fault))));
        let plugins = survey.plugins.iter().filter(|_| loading.roster.site.home.is_none());
        let unlisted = plugins.filter_map(|plugin| unlisted(plugin, survey, loading));
        found.extend(unlisted.map(|fault| (&UNLISTED, fault.affecting([agent]))));
    }
    found
}

fn of_manifest(
    agent: Agent,
    ManifestFault { at, message, help, refused, .. }: &ManifestFault,
) -> Fault {
    let fault = match refused {
        Some(what) => {
            Fault::new(format!("{} refuses {what}: {message}", agent.title()), help.clone())
        }
        None => {
            Fault::new(format!("{message}: {} loads nothing from it", agent.title()), help.clone())
                .graded(Level::Warning)
        }
    };
    fault.at(at.into()).affecting([agent])
}

fn unlisted(plugin: &Package, survey: &Survey, loading: &Loading) -> Option<Fault> {
    if plugin.marketplace.is_some() || survey.remote_plugins.contains(&plugin.name) {
        return None;
    }
    let beside = survey.plugins.iter().filter(|other| other.real.parent() == plugin.real.parent());
    let (file, _) = beside.filter_map(|other| other.marketplace.as_ref()).find(|(file, _)| {
        plugin.real.starts_with(crate::skill::real_path(folder_of(folder_of(file))))
    })?;
    let message = format!("{} has no entry for the plugin `{}`", show_path(file), plugin.name);
    let fault = Fault::new(message, "add an entry, so that it can be installed");
    let is_tested =
        loading.roster.site.chosen_plugins.is_empty() && loading.tests_a_skill_in(&plugin.real);
    is_tested.then(|| fault.at((&plugin.declared).into()))
}
