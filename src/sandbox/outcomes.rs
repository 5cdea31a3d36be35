//! What outcome tests need of a launcher, beyond what a trial does.

use std::io;
use std::path::Path;

use super::{Bodies, Installation, Launcher, Workspace};
use crate::error::Result;
use crate::skill::Skill;
use crate::suite::Fixture;
use crate::transcript::redact;

impl Launcher {
    /// With these set for the agent and for its shell.
    pub fn with_variables(&self, variables: &[(String, String)]) -> Self {
        let mut launcher = self.clone();
        for (name, value) in variables {
            launcher.environment.set(name, value);
            launcher.options.pass_env.push(name.clone());
        }
        launcher
    }

    /// `text` without any key that the agent could have come by.
    pub fn hide_secrets(&self, text: &str) -> String {
        redact(text, &self.secrets).into()
    }

    /// Puts the files of `other` in the place of those of the skill `id`.
    pub fn replace_skill(
        &self,
        installation: &mut Installation,
        id: &str,
        other: &Skill,
    ) -> Result<()> {
        let folders = installation
            .index
            .skills
            .iter()
            .filter_map(|it| Some((it.id == id, it.file.parent()?.to_owned())));
        let (own, rest): (Vec<_>, Vec<_>) = folders.partition(|(is_own, _)| *is_own);
        let Some((_, dir)) = own.first().filter(|(_, dir)| dir != Path::new("")) else {
            return Ok(());
        };
        // A skill at the top of a plugin holds the manifest, and may hold other skills.
        let is_anothers = |path: &Path| {
            path.starts_with(dir.join(".claude-plugin"))
                || rest.iter().any(|(_, it)| it.starts_with(dir) && path.starts_with(it))
        };
        installation.files.retain(|path, _| !path.starts_with(dir) || is_anothers(path));
        installation.renamed.retain(|path, _| !path.starts_with(dir) || is_anothers(path));
        installation.add_skill(other, dir)?;
        for indexed in installation.index.skills.iter_mut().filter(|it| it.id == id) {
            indexed.head = other.text[..other.frontmatter.body_start].trim().into();
            (indexed.name, indexed.manual_only) = (other.name.clone(), other.is_manual_only());
        }
        installation.vet(self.agent, &self.options);
        Ok(())
    }
}

impl Workspace {
    /// The folder that `launcher` would give its agent, with no skill installed.
    pub fn without_skills(launcher: &Launcher, fixture: &Fixture) -> io::Result<Self> {
        let mut nothing = Installation::empty(launcher.agent.spec().skills_folder, Bodies::Real);
        nothing.vet(launcher.agent, &launcher.options);
        Self::create(&nothing, fixture)
    }
}
