//! What each arm is given. The two differ in the skill under test, and in nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use super::case::{Case, Load, Subject};
use super::results::earlier_results;
use super::suite::without_call;
use crate::agent::Agent;
use crate::error::{Error, Result};
use crate::files::{Checkout, is_path_and_no_ref};
use crate::sandbox::{Bodies, Installation, Launcher};
use crate::skill::{Roster, Selection, Skill, real_path};
use crate::text::{Node, show_path};

/// What the skill is compared with.
pub enum Against {
    NoSkill,
    Nothing,
    /// An older version of the skills, and what the user called it.
    Version {
        name: String,
        roster: Box<Roster>,
        _checkout: Option<Checkout>,
    },
}

impl Against {
    /// `none`, a folder or a git ref. A folder that lies among the `current` skills is taken out.
    pub fn named(name: Option<&str>, current: &mut Roster) -> Result<Self> {
        let Some(name) = name else { return Ok(Self::NoSkill) };
        if name == "none" {
            return Ok(Self::Nothing);
        }
        let (paths, checkout) = if is_path_and_no_ref(name.as_ref()) {
            let old = real_path(name.as_ref());
            let is_current = |path: &Path| !real_path(path).starts_with(&old);
            if current.tested().any(|skill| is_current(&skill.dir)) {
                current.skills.retain(|skill| is_current(&skill.dir));
                current.data_files.retain(|file| is_current(file));
            }
            (vec![name.into()], None)
        } else {
            let help = "give `none`, a git ref, or a folder that holds the older skill";
            let checkout =
                Checkout::of(current.roots.first().map_or(Path::new("."), PathBuf::as_path), name)
                    .map_err(|error| match error {
                        Error::Usage { message, .. } => Error::usage(message, help),
                        other => other,
                    })?;
            (
                current.roots.iter().filter_map(|root| checkout.copy_of(root)).collect::<Vec<_>>(),
                Some(checkout),
            )
        };
        let selection = Selection { paths, isolated: true, ..Selection::default() };
        let roster = if selection.paths.is_empty() {
            Roster::default()
        } else {
            Roster::discover(&selection)?
        };
        Ok(Self::Version { name: name.into(), roster: roster.into(), _checkout: checkout })
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::NoSkill => None,
            Self::Nothing => Some("none"),
            Self::Version { name, .. } => Some(name),
        }
    }

    pub fn old_roster(&self) -> Option<&Roster> {
        if let Self::Version { roster, .. } = self { Some(roster) } else { None }
    }
}

/// The roster for both arms. A namesake of a skill under test is most often another version of it,
/// which the baseline must not have.
pub fn without_namesakes(roster: &Roster, subject: &Subject) -> Roster {
    let names: Vec<_> =
        subject.skills.iter().filter_map(|id| Some(&roster.get(id)?.name)).collect();
    let mut kept = roster.clone();
    kept.skills.retain(|skill| subject.skills.contains(&skill.id) || !names.contains(&&skill.name));
    kept
}

/// The skills of one arm, ready to be run.
pub struct Stage {
    pub launcher: Launcher,
    pub installation: Installation,
    pub fingerprint: String,
    /// The version of the skills under test that it has, if any.
    pub tested: Vec<Skill>,
}

impl Stage {
    /// With every skill. `withheld` are the suites, and whatever else no agent may see.
    pub fn with(
        launcher: &Launcher,
        roster: &Roster,
        subject: &Subject,
        withheld: &[PathBuf],
    ) -> Result<Self> {
        let tested = subject.skills.iter().filter_map(|id| roster.get(id)).cloned().collect();
        Self::new(launcher, roster, tested, withheld.to_vec())
    }

    /// `None` where there is to be no baseline.
    pub fn baseline(
        launcher: &Launcher,
        roster: &Roster,
        subject: &Subject,
        withheld: &[PathBuf],
        against: &Against,
    ) -> Result<Option<Self>> {
        let (mut others, mut withheld) = (roster.clone(), withheld.to_vec());
        let is_tested = |skill: &Skill| subject.skills.contains(&skill.id);
        let tested = match against {
            Against::Nothing => return Ok(None),
            Against::NoSkill => {
                others.skills.retain(|skill| !is_tested(skill));
                let kept: Vec<_> =
                    others.skills.iter().map(|skill| real_path(&skill.dir)).collect();
                for dir in
                    roster.skills.iter().filter(|skill| is_tested(skill)).flat_map(Skill::dirs)
                {
                    withheld.extend(all_but(&real_path(dir), &kept));
                }
                Vec::new()
            }
            Against::Version { name, roster: old, .. } => {
                let older = |skill: &Skill| {
                    let only = old.skills.first().filter(|_| {
                        old.skills.len() == 1
                            && subject.skills.len() == 1
                            && Path::new(name).exists()
                    });
                    let found = old
                        .named(&skill.id)
                        .into_iter()
                        .chain(old.named(&skill.name))
                        .next()
                        .or(only);
                    let message = || {
                        format!(
                            "there is no skill `{}` in {}",
                            skill.name,
                            show_path(name.as_ref())
                        )
                    };
                    found.cloned().ok_or_else(|| {
                        Error::usage(message(), "leave out --against, to compare it with no skill")
                    })
                };
                let tested = roster.skills.iter().filter(|skill| is_tested(skill));
                let versions = tested
                    .map(|skill| Ok((skill.id.clone(), older(skill)?)))
                    .collect::<Result<Vec<_>>>()?;
                withheld.extend(super::Suites::load(old, &[]).places);
                withheld.extend(earlier_results(old));
                return Self::older(launcher, roster, versions, withheld).map(Some);
            }
        };
        Self::new(launcher, &others, tested, withheld).map(Some)
    }

    /// The roster as it is, with the files of each older version where those of the current one go.
    fn older(
        launcher: &Launcher,
        roster: &Roster,
        versions: Vec<(String, Skill)>,
        withheld: Vec<PathBuf>,
    ) -> Result<Self> {
        let mut stage = Self::new(launcher, roster, Vec::new(), withheld)?;
        for (id, old) in versions {
            stage.launcher.replace_skill(&mut stage.installation, &id, &old)?;
            let current = roster.get(&id).cloned().unwrap_or_else(|| old.clone());
            stage.tested.push(Skill {
                id,
                folder_name: current.folder_name,
                plugin: current.plugin,
                ..old
            });
        }
        stage.fingerprint = stage.launcher.fingerprint() + &stage.installation.fingerprint();
        Ok(stage)
    }

    fn new(
        launcher: &Launcher,
        roster: &Roster,
        tested: Vec<Skill>,
        withheld: Vec<PathBuf>,
    ) -> Result<Self> {
        let mut launcher = launcher.clone();
        launcher.options.suites = withheld;
        let installation = launcher.install(roster, Bodies::Real)?;
        let fingerprint = launcher.fingerprint() + &installation.fingerprint();
        Ok(Self { launcher, installation, fingerprint, tested })
    }

    /// What this arm's agent is asked. `load` is what the user chose, if anything, and `subject` are
    /// the skills under test, as they are now.
    pub fn prompt(&self, case: &Case, load: Option<Load>, subject: &[&Skill]) -> String {
        let uncalled = without_call(&case.prompt, subject);
        let prompt = match (&self.tested[..], load) {
            ([], _) => return task(case, subject),
            (_, Some(Load::Natural)) if uncalled.is_empty() => return task(case, subject),
            (_, Some(Load::Natural)) => uncalled.into(),
            ([skill], _) if load.unwrap_or(case.load) == Load::Force => {
                self.calling(skill, uncalled).trim_end().into()
            }
            _ => case.prompt.clone(),
        };
        with_postscript(prompt, case)
    }

    /// `prompt`, after the words by which a user of this agent calls a skill.
    fn calling(&self, skill: &Skill, prompt: &str) -> String {
        let index = &self.installation.index;
        let installed = index.skills.iter().find(|it| it.id == skill.id);
        let in_plugin = index
            .plugin_names
            .iter()
            .filter(|(_, id)| **id == skill.id)
            .map(|(name, _)| name)
            .min();
        let can_be_called =
            skill.frontmatter.fields.get("user-invocable").and_then(Node::flag) != Some(false);
        if self.launcher.agent == Agent::Claude && !can_be_called {
            return format!("Use the {} skill: {prompt}", skill.name);
        }
        let folder = in_plugin.or(installed.map(|it| &it.folder)).unwrap_or(&skill.name);
        format!("{} {prompt}", self.launcher.agent.call_of_skill(&skill.name, folder))
    }
}

/// The case's prompt for an agent that lacks the skill, which is also what the judge is shown.
pub fn task(case: &Case, subject: &[&Skill]) -> String {
    let prompt = without_call(case.baseline_prompt.as_ref().unwrap_or(&case.prompt), subject);
    // A command of the plugin is unknown without it, and the agent would not ask its model.
    let prompt = prompt.strip_prefix('/').filter(|_| subject.len() > 1).unwrap_or(prompt);
    with_postscript(prompt.into(), case)
}

fn with_postscript(prompt: String, case: &Case) -> String {
    case.postscript.iter().fold(prompt, |prompt, more| format!("{prompt}\n\n{more}"))
}

/// The fewest paths that cover all in `dir`, but for the folders in `kept`.
fn all_but(dir: &Path, kept: &[PathBuf]) -> Vec<PathBuf> {
    if kept.iter().all(|folder| !folder.starts_with(dir)) {
        return vec![dir.to_owned()];
    }
    let entries = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let others = entries.filter(|path| !kept.contains(path) && !path.ends_with(".claude-plugin"));
    others.flat_map(|path| all_but(&path, kept)).collect()
}
