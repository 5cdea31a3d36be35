//! Flags whose values may be addressed to one runtime, as `RUNTIME=VALUE`.

use super::terminal;
use crate::error::{Error, Result};
use crate::trigger::runtime::RuntimeKind;

/// Each use of one flag, in order: whom it is for, and its values.
pub struct Addressed<'a> {
    flag: &'static str,
    uses: Vec<(Option<RuntimeKind>, Vec<&'a str>)>,
}

impl<'a> Addressed<'a> {
    pub fn single(flag: &'static str, given: &'a [String]) -> Self {
        let uses = given.iter().map(|value| addressee(value));
        Self { flag, uses: uses.map(|(kind, value)| (kind, vec![value])).collect() }
    }

    /// In `claude=sonnet,opus,codex=gpt-5.5`, an address holds until the next.
    pub fn lists(flag: &'static str, given: &'a [String]) -> Result<Self> {
        let mut uses: Vec<(_, Vec<_>)> = Vec::new();
        for list in given {
            for (at, (kind, value)) in list.split(',').map(str::trim).map(addressee).enumerate() {
                if value.is_empty() {
                    let message = format!("{flag} {list} has an empty name");
                    return Err(Error::usage(message, format!("write it as `{flag} sonnet,opus`")));
                }
                match uses.last_mut().filter(|_| at > 0 && kind.is_none()) {
                    Some((_, values)) if values.contains(&value) => {}
                    Some((_, values)) => values.push(value),
                    None => uses.push((kind, vec![value])),
                }
            }
        }
        Ok(Self { flag, uses })
    }

    /// The first value that names no runtime.
    pub fn unaddressed(&self) -> Option<&str> {
        self.uses.iter().find(|(kind, _)| kind.is_none()).map(|(_, values)| values[0])
    }

    /// Refuses a value for a runtime that is not run, and says which values a later use replaces.
    pub fn check(&self, kinds: &[RuntimeKind]) -> Result<()> {
        let flag = self.flag;
        // A URL may hold a password.
        let shown =
            |values: &[&str]| if flag == "--base-url" { "URL".into() } else { values.join(",") };
        for (at, (kind, values)) in self.uses.iter().enumerate() {
            let value = shown(values);
            if let Some(kind) = kind.filter(|kind| !kinds.contains(kind)) {
                let message = format!("{flag} {kind}={value} is for a runtime that is not run");
                let help = format!("add {kind} to --runtime, or leave it out");
                return Err(Error::usage(message, help));
            }
            let last = self.uses[at..].iter().rfind(|(other, _)| other == kind);
            if let Some(last) = last.map(|(_, last)| shown(last)).filter(|last| *last != value) {
                let compare = match flag {
                    "--model" => format!("; to compare them, write {flag} {value},{last}"),
                    _ => String::new(),
                };
                terminal::note(format!("{flag} is repeated, so {last} replaces {value}{compare}"));
            }
        }
        Ok(())
    }

    /// From the last use that is addressed to `kind`, or else the last that is for everyone.
    pub fn of(&self, kind: RuntimeKind) -> &[&'a str] {
        let last_for = |wanted| self.uses.iter().rfind(|(addressee, _)| *addressee == wanted);
        last_for(Some(kind)).or_else(|| last_for(None)).map_or(&[], |(_, values)| values)
    }
}

pub fn addressee(value: &str) -> (Option<RuntimeKind>, &str) {
    let addressed =
        value.split_once('=').and_then(|(name, value)| Some((name.parse().ok()?, value)));
    addressed.map_or((None, value), |(kind, value)| (Some(kind), value))
}
