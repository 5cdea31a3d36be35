//! What `[[suites]]` says of a file. It outranks all that the file's name, place and keys suggest.

use std::path::{Path, PathBuf};

use super::spelling::{Field, Polarity, field, fold, value_label};
use crate::settings::{DefaultLabel, PathGlobs, Settings, SuiteSettings};
use crate::skill::Roster;
use crate::text::{Entry, InputError, Node, Value, folder_of};

#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub skill: Option<String>,
    pub prompt_key: Option<String>,
    pub label_key: Option<String>,
    pub label: Option<Polarity>,
}

#[derive(Default)]
pub struct Declarations {
    pub settings: Settings,
    tables: Vec<(PathGlobs, String, Declared)>,
    /// Of the tables that could not be understood.
    pub errors: Vec<InputError>,
}

impl Declarations {
    /// Those that hold for `path`. Whoever searched it has already reported unreadable settings.
    pub fn of_roster(roster: &Roster) -> Self {
        let path = roster.roots.first().map_or(Path::new("."), PathBuf::as_path);
        let mut settings = Settings::find(path).unwrap_or_default();
        // With no settings and no repository, the place for new settings is the searched folder.
        if !settings.file.is_file() && !folder_of(&settings.file).join(".git").exists() {
            settings.file = path.join(settings.file.file_name().unwrap_or_default());
        }
        let (mut tables, mut errors) = (Vec::new(), Vec::new());
        for table in &settings.suites {
            let globs = settings.globs(std::slice::from_ref(&table.path));
            match globs.and_then(|globs| Ok((globs, Declared::of(table, &settings)?))) {
                Ok((globs, declared)) => tables.push((globs, table.path.clone(), declared)),
                Err(error) => errors.push(error),
            }
        }
        Self { settings, tables, errors }
    }

    /// The folder that the tables' paths start from, if there are any tables.
    pub fn folder(&self) -> Option<&Path> {
        (!self.tables.is_empty()).then(|| folder_of(&self.settings.file))
    }

    /// Where several tables match, a later one's keys replace an earlier one's.
    pub fn of(&self, file: &Path) -> Option<Declared> {
        let matching = self.tables.iter().filter(|(globs, ..)| globs.matches(file));
        matching.map(|(.., declared)| declared.clone()).reduce(|earlier, later| Declared {
            skill: later.skill.or(earlier.skill),
            prompt_key: later.prompt_key.or(earlier.prompt_key),
            label_key: later.label_key.or(earlier.label_key),
            label: later.label.or(earlier.label),
        })
    }

    /// A warning for each table that matches none of `files`.
    pub fn unused(&self, files: &[&PathBuf]) -> Vec<String> {
        let is_unused =
            |(globs, ..): &&(PathGlobs, _, _)| !files.iter().any(|file| globs.matches(file));
        let describe = |(_, path, _): &(_, String, _)| {
            let file = crate::text::show_path(&self.settings.file);
            format!(
                "{file}: the [[suites]] path `{path}` matches no file that is searched; correct it, or see that neither `exclude` nor .gitignore hides it"
            )
        };
        self.tables.iter().filter(is_unused).map(describe).collect()
    }
}

impl Declared {
    fn of(table: &SuiteSettings, settings: &Settings) -> Result<Self, InputError> {
        let polarity = |label: &DefaultLabel| match label {
            DefaultLabel::Flag(flag) => Ok(Polarity::from(*flag)),
            DefaultLabel::Word(word) => value_label(word)
                .map(|label| label.verdict)
                .ok_or_else(|| settings.unknown_word("label", word, ["trigger", "no_trigger"])),
        };
        Ok(Self {
            skill: table.skill.clone(),
            prompt_key: table.prompt_key.clone(),
            label_key: table.label_key.clone(),
            label: table.label.as_ref().map(polarity).transpose()?,
        })
    }

    /// Whether a key or a column's title is the one that was named for prompts.
    pub fn is_prompt_key(&self, key: &str) -> bool {
        self.prompt_key.as_deref().is_some_and(|wanted| fold(wanted) == fold(key))
    }

    /// Gives the named keys the spellings that the reader knows, and removes their rivals.
    pub fn respell(&self, node: &mut Node) {
        const PROMPTS: &[Field] = &[Field::Prompt, Field::Prompts, Field::Text, Field::LooseText];
        const LABELS: &[Field] =
            &[Field::Must, Field::MustNot, Field::Winner, Field::AnyOf, Field::Expected];
        let find = |key: &Option<String>| entry_at(node, key.as_deref()?).cloned();
        let (prompt, label) = (find(&self.prompt_key), find(&self.label_key));
        match &mut node.value {
            Value::Map(entries) if prompt.is_some() || label.is_some() => {
                let is_list = prompt.as_ref().is_some_and(|entry| entry.value.items().is_some());
                let prompt = prompt
                    .map(|entry| (entry, if is_list { "prompts" } else { "prompt" }, PROMPTS));
                let named: Vec<_> =
                    prompt.into_iter().chain(label.map(|entry| (entry, "label", LABELS))).collect();
                for (found, _, rivals) in &named {
                    let is_rival =
                        |key: &str| field(&fold(key)).is_some_and(|field| rivals.contains(&field));
                    entries.retain(|entry| entry.key != found.key && !is_rival(&entry.key));
                }
                entries.extend(
                    named.into_iter().map(|(entry, key, _)| Entry { key: key.into(), ..entry }),
                );
            }
            Value::Map(entries) => {
                entries.iter_mut().for_each(|entry| self.respell(&mut entry.value))
            }
            Value::List(items) => items.iter_mut().for_each(|item| self.respell(item)),
            Value::Scalar(_) => {}
        }
    }
}

/// The entry of `map` under `key`, where `a.b` is `b` inside `a`.
fn entry_at<'n>(map: &'n Node, key: &str) -> Option<&'n Entry> {
    let named = |key| map.entries()?.iter().find(|entry| fold(&entry.key) == fold(key));
    named(key).or_else(|| {
        let (outer, inner) = key.split_once('.')?;
        entry_at(&named(outer)?.value, inner)
    })
}
