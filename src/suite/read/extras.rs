//! What a case may have beside its prompt and label: files, a rival, a runtime and checks.

use std::path::Path;

use super::Reader;
use super::item::Item;
use super::scope::Scope;
use crate::agent_table::AGENT_NAMES;
use crate::suite::fixture::Copier;
use crate::suite::owner::Owner;
use crate::suite::spelling::{Field, NO_SKILL, fold, listed};
use crate::suite::{Case, Fixture, RunChecks, confine};
use crate::text::{Node, shorten};

/// Where the `files` of an outcome test may be, in the skill's folder or the suite's `evals`.
const FILE_FOLDERS: [&str; 4] = ["", "evals", "fixtures", "evals/fixtures"];

/// A value that is not what its key needs.
pub struct Misfit<'n>(pub &'n Node, pub String, pub String);

impl<'n> Misfit<'n> {
    pub fn new(node: &'n Node, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(node, message.into(), help.into())
    }
}

impl Reader<'_> {
    /// A case with only these parts filled in. `None` after an error.
    pub(super) fn extras(&mut self, item: &Item, owner: &Owner, scope: &Scope) -> Option<Case> {
        let mut fixture = self.fixture(item, scope)?;
        self.attach_files(item, owner, &mut fixture);
        let rest = self.options(item, scope);
        let case = self.or_report(rest, owner)?;
        Some(Case { fixture, trace_dir: self.source.trace_dir(), ..case })
    }

    fn or_report<T>(&mut self, result: Result<T, Misfit>, owner: &Owner) -> Option<T> {
        result.map_err(|Misfit(node, message, help)| self.error(node, owner, message, help)).ok()
    }

    fn options<'n>(&mut self, item: &Item<'n>, scope: &Scope) -> Result<Case, Misfit<'n>> {
        if let Some(node) =
            item.get(Field::Confidence).filter(|_| scope.key.ends_with("triggerprompts"))
            && !node.text().is_some_and(|text| listed("high medium", &fold(text)))
        {
            return Err(Misfit::new(
                node,
                "`confidence` must be `high` or `medium`",
                "choose one, or leave it out",
            ));
        }
        let fired_when = item.get(Field::FiredWhen).map(|node| self.predicate(node)).transpose()?;
        // Other formats use these words too, for their own runners.
        let is_ours = scope.is_skill_lab || scope.key == "testcases";
        let runtime = runtime(item)
            .or_else(|misfit| if scope.is_skill_lab { Err(misfit) } else { Ok(None) })?;
        let checks = if is_ours { checks(item)? } else { RunChecks::default() };
        Ok(Case { route_to: self.route_to(item), runtime, fired_when, checks, ..Case::default() })
    }

    /// Under our own key the name stands even if no such skill is here: it may come with `--install-set`.
    fn route_to(&self, item: &Item) -> Option<String> {
        item.all(Field::RouteTo).find_map(|entry| {
            let name = entry
                .value
                .text()
                .map(str::trim)
                .filter(|name| !name.is_empty() && !listed(NO_SKILL, &fold(name)))?;
            match self.named(name) {
                Owner::Skill(index) => Some(self.owners.roster.skills[index].id.clone()),
                _ => (fold(&entry.key) == "routeto").then(|| name.to_owned()),
            }
        })
    }

    /// The scope's files with those of `item` on top. `None` after an error.
    pub(super) fn fixture(&mut self, item: &Item, scope: &Scope) -> Option<Fixture> {
        if !self.has_room_for(scope.fixture.keys().map(|path| path.len() + 16).sum()) {
            return None;
        }
        let mut fixture = Fixture::clone(&scope.fixture);
        if let Some(node) = item.get(Field::Fixture) {
            let added = add_inline(node, scope.is_skill_lab, &mut fixture);
            self.or_report(added, &scope.owner)?;
        }
        Some(fixture)
    }

    /// Copies the files that an outcome test lists. Its prompt still tests the trigger without them.
    fn attach_files(&mut self, item: &Item, owner: &Owner, fixture: &mut Fixture) {
        let Some(skill) = owner
            .skill()
            .map(|index| &self.owners.roster.skills[index])
            .filter(|skill| skill.tested)
        else {
            return;
        };
        let Some(files) = item.get(Field::Files) else { return };
        let prompt = item.text(Field::Prompt).unwrap_or_default();
        let evals =
            self.source.absolute.ancestors().take(3).find(|folder| folder.ends_with("evals"));
        let bases: Vec<_> = std::iter::once(skill.dir.as_path()).chain(evals).collect();
        for written in files.texts() {
            match copy_listed(written, prompt, &bases) {
                Ok(copied)
                    if self.has_room_for(
                        copied.values().map(|content| content.len() + 1024).sum(),
                    ) =>
                {
                    fixture.extend(copied)
                }
                Ok(_) => return,
                Err(why) => self.notice(
                    files.span.start,
                    &format!("`{}` {why}, so trials go without it", shorten(written, 80)),
                ),
            }
        }
    }
}

/// A file goes to the top of the trial's folder, unless the prompt gives its whole path.
fn copy_listed(written: &str, prompt: &str, bases: &[&Path]) -> Result<Fixture, String> {
    let relative = confine(written).ok_or("leaves the skill's folder")?;
    let mut places = bases
        .iter()
        .flat_map(|base| FILE_FOLDERS.map(|folder| (base, base.join(folder).join(&relative))));
    let (base, path) = places.find(|(_, path)| path.exists()).ok_or("was not found")?;
    let name = if prompt.contains(&relative) {
        &relative
    } else {
        relative.rsplit('/').next().unwrap_or(&relative)
    };
    let mut copier = Copier::new(base).map_err(|error| error.message)?;
    copier.add(&path, name).map_err(|error| error.message)?;
    Ok(copier.files)
}

/// In other formats `fixture` may be a name or a recipe that only their own runner understands.
fn add_inline<'n>(node: &'n Node, is_ours: bool, fixture: &mut Fixture) -> Result<(), Misfit<'n>> {
    let shape = |node| {
        Misfit::new(
            node,
            "`fixture` must map each path to the file's text",
            "write it as {README.md: \"# Title\"}",
        )
    };
    let files = node.get("files").filter(|files| files.entries().is_some()).unwrap_or(node);
    let Some(entries) = files.entries() else {
        return if is_ours { Err(shape(node)) } else { Ok(()) };
    };
    for entry in entries {
        let path = inside(&entry.key, &entry.value)?;
        match entry.value.text().or(entry.value.is_null().then_some("")) {
            Some(text) => drop(fixture.insert(path, text.as_bytes().into())),
            None if is_ours => return Err(shape(&entry.value)),
            None => {}
        }
    }
    let is_file_and_folder =
        |path: &&String| path.match_indices('/').any(|(end, _)| fixture.contains_key(&path[..end]));
    match fixture.keys().find(is_file_and_folder) {
        Some(path) => Err(Misfit::new(
            node,
            format!("`{}` is under a path that is a file", shorten(path, 80)),
            "rename one of the two",
        )),
        None => Ok(()),
    }
}

fn inside<'n>(path: &str, node: &'n Node) -> Result<String, Misfit<'n>> {
    const MAX_PATH_BYTES: usize = 1024;
    if path.len() > MAX_PATH_BYTES {
        return Err(Misfit::new(
            node,
            format!("a path is longer than the limit of {MAX_PATH_BYTES} bytes"),
            "shorten it",
        ));
    }
    confine(path).ok_or_else(|| {
        let message = format!("the path `{}` leaves the trial's folder", shorten(path, 80));
        Misfit::new(node, message, "write a relative path to a file, without `..`")
    })
}

pub fn runtimes() -> Vec<&'static str> {
    [AGENT_NAMES, &["api", "offline"]].concat()
}

fn runtime<'n>(item: &Item<'n>) -> Result<Option<String>, Misfit<'n>> {
    let Some(node) = item.get(Field::Runtime) else { return Ok(None) };
    let name = fold(node.text().unwrap_or_default());
    let name = name.strip_suffix("cli").unwrap_or(&name).replace("claudecode", "claude");
    if runtimes().contains(&name.as_str()) {
        return Ok(Some(name));
    }
    Err(Misfit::new(
        node,
        format!("`runtime` must be one of {}", runtimes().join(", ")),
        "choose one, or leave it out to run the case on all",
    ))
}

fn checks<'n>(item: &Item<'n>) -> Result<RunChecks, Misfit<'n>> {
    let mut checks = RunChecks::default();
    let misfit = |node, message| Misfit::new(node, message, "correct it, or leave it out");
    if let Some(node) = item.get(Field::ExitCode) {
        let code = node.text().and_then(|text| text.trim().parse().ok());
        checks.exit_code =
            Some(code.ok_or_else(|| misfit(node, "`exit_code` must be a whole number"))?);
    }
    if let Some(node) = item.get(Field::NoLoops) {
        checks.no_loops =
            node.flag().ok_or_else(|| misfit(node, "`no_loops` must be `true` or `false`"))?;
    }
    let values = |field| {
        let nodes = item.all(field).map(|entry| &entry.value).filter(|value| !value.is_null());
        nodes.flat_map(Node::each)
    };
    for node in values(Field::CommandsInclude) {
        let text = node
            .text()
            .ok_or_else(|| misfit(node, "`commands_include` must be a list of texts"))?;
        checks.commands_include.push(text.to_owned());
    }
    for node in values(Field::FilesCreated) {
        let text =
            node.text().ok_or_else(|| misfit(node, "`files_created` must be a list of paths"))?;
        checks.files_created.push(inside(text, node)?);
    }
    Ok(checks)
}
