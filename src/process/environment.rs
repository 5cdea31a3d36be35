//! The variables that a child starts from.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// This process's variables.
    pub fn current() -> Self {
        // Windows ignores the case of names, and spells one of them `Path`.
        let spelled = |name: OsString| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        Self(std::env::vars_os().map(|(name, value)| (spelled(name), value)).collect())
    }

    /// Only what a program needs to start: no key, no home and no proxy.
    pub fn bare() -> Self {
        const NEEDED: [&str; 6] =
            ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LANG", "LD_LIBRARY_PATH"];
        let mut environment = Self::current();
        environment.0.retain(|name, _| NEEDED.iter().any(|needed| name == needed));
        environment
    }

    /// A variable's value, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(OsStr::new(name))?.to_str().filter(|value| !value.is_empty())
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").or_else(|| self.get("USERPROFILE")).map(PathBuf::from)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(OsStr::new(name));
    }

    pub fn all(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    /// The variables whose names start with one of `prefixes`.
    pub fn starting_with<'a>(
        &'a self,
        prefixes: &'a [&str],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.texts().filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)))
    }
}
