//! A case's input files: where they lie, and where they land.

use std::fs;
use std::path::{Path, PathBuf};

use super::source::Source;
use crate::eval::case::{Case, Input, InputSource};
use crate::files::{for_reading, lies_in};
use crate::suite::confine;
use crate::text::{MIB, Node, show_path};

pub const MAX_INPUT_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 32;

pub struct Inputs {
    /// The folders that a path may be relative to, in the order that they are tried.
    pub bases: Vec<PathBuf>,
    /// No input lies outside this folder. Its links are resolved.
    pub top: PathBuf,
}

impl Inputs {
    /// Reports a fault that keeps `case` from being run.
    pub fn refuse(&self, source: &Source, node: &Node, case: &mut Case, message: &str) {
        let help =
            "name a file or folder of the repository, from the skill's folder or the suite's";
        source.error(node, message, help);
        case.block("a file that it needs cannot be used", "fix the error that names the file");
    }

    /// Where the file or folder that the suite calls `path` lies.
    pub fn find(
        &self,
        source: &Source,
        node: &Node,
        case: &mut Case,
        path: &str,
    ) -> Option<PathBuf> {
        let located = self.locate(path);
        located.map_err(|fault| self.refuse(source, node, case, &format!("`{path}` {fault}"))).ok()
    }

    pub fn locate(&self, path: &str) -> Result<PathBuf, &'static str> {
        let relative = PathBuf::from(path.trim().replace('\\', "/"));
        if relative.has_root() || relative.starts_with("~") {
            return Err("is not a path in the repository");
        }
        let mut places = self.bases.iter().map(|base| base.join(&relative));
        let found = places.find(|place| place.exists()).ok_or("was not found")?;
        if self.holds(&found) { Ok(found) } else { Err("is outside the repository") }
    }

    fn holds(&self, path: &Path) -> bool {
        for_reading(path).is_ok_and(|real| real.exists() && lies_in(&real, &self.top))
    }

    pub fn add_text(&self, source: &Source, node: &Node, case: &mut Case, to: &str, text: &str) {
        match confine(to) {
            Some(to) => case.inputs.push(Input { to, source: InputSource::Text(text.into()) }),
            None => {
                self.refuse(source, node, case, &format!("`{to}` leads out of the agent's folder"))
            }
        }
    }

    /// Adds the file or folder that the suite calls `path`.
    pub fn add_found(&self, source: &Source, node: &Node, case: &mut Case, path: &str, to: &str) {
        if let Some(found) = self.find(source, node, case, path) {
            self.add(source, node, case, &found, to);
        }
    }

    /// Adds the file or folder at `from`. A folder whose `to` is empty becomes the agent's own.
    pub fn add(&self, source: &Source, node: &Node, case: &mut Case, from: &Path, to: &str) {
        if let Err(fault) = self.gather(case, from, to) {
            self.refuse(source, node, case, &fault);
        }
    }

    fn gather(&self, case: &mut Case, from: &Path, to: &str) -> Result<(), String> {
        let size = |input: &Input| match &input.source {
            InputSource::File(file) => file.metadata().map_or(0, |metadata| metadata.len()),
            InputSource::Text(text) => text.len() as u64,
        };
        let (mut pending, mut seen) =
            (vec![(from.to_owned(), to.to_owned(), 0)], case.inputs.len());
        while let Some((from, to, depth)) = pending.pop() {
            let fault = |what: &str| format!("the input {} {what}", show_path(&from));
            seen += 1;
            if seen > MAX_FILES || depth > MAX_DEPTH {
                return Err(fault(&format!(
                    "is past the limit of {MAX_FILES} files, {MAX_DEPTH} folders deep"
                )));
            }
            if from.is_symlink() && !self.holds(&from) {
                return Err(fault("is a link that leads nowhere, or out of the repository"));
            }
            if from.is_dir() {
                let entries = fs::read_dir(&from)
                    .map_err(|error| fault(&format!("cannot be read: {error}")))?;
                for entry in entries.flatten() {
                    let inner = format!("./{to}/{}", entry.file_name().to_string_lossy());
                    pending.push((entry.path(), inner, depth + 1));
                }
            } else if from.is_file() {
                let to =
                    confine(&to).ok_or_else(|| fault("would land outside the agent's folder"))?;
                case.inputs.push(Input { to, source: InputSource::File(from) });
            }
        }
        if case.inputs.iter().map(size).sum::<u64>() > MAX_INPUT_BYTES {
            case.inputs.clear();
            return Err(format!(
                "the inputs are larger than the limit of {} MiB",
                MAX_INPUT_BYTES / MIB
            ));
        }
        Ok(())
    }
}

/// Where each of the `listed` inputs lands: where the prompt expects it, else where it is from one
/// that the prompt names, else as near the top as the inputs' own layout allows. The agent is told
/// of those that the prompt does not name.
pub fn place_as_prompted(case: &mut Case, listed: &[(&str, PathBuf)]) -> Vec<String> {
    let is_path_char = |c: char| c.is_ascii_alphanumeric() || "._-/@+".contains(c);
    let words = case.prompt.split(|c| !is_path_char(c)).map(|word| word.trim_end_matches('.'));
    let mentions: Vec<_> = words.filter_map(confine).collect();
    let parts: Vec<Vec<&str>> = listed
        .iter()
        .map(|(path, _)| {
            path.trim()
                .split(['/', '\\'])
                .filter(|part| !matches!(*part, "" | "." | ".."))
                .collect()
        })
        .collect();
    let folders = parts.iter().map(|parts| &parts[..parts.len().saturating_sub(1)]);
    let shared = folders.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
    let shared = shared.map_or(0, <[_]>::len);

    let mut named = Vec::new();
    for (own, (_, found)) in parts.iter().zip(listed) {
        let name = own.last().copied().unwrap_or_default();
        let is_only = parts.iter().filter(|other| other.last() == own.last()).count() == 1;
        // The longest end of its path whose file, or some folder, the prompt names.
        let by_path = (0..own.len()).map(|start| own[start..].join("/")).find(|end| {
            let is_named = |mention: &String| Path::new(end).starts_with(mention);
            mentions.iter().any(|mention| mention.contains('/') && is_named(mention))
        });
        let by_name = || {
            mentions.iter().find(|mention| is_only && Path::new(mention).ends_with(name)).cloned()
        };
        let as_written =
            || (is_only && found.is_file() && case.prompt.contains(name)).then(|| name.into());
        named.push(by_path.or_else(by_name).or_else(as_written));
    }
    // The folders that became the agent's own.
    let top = |(own, place): (&'_ Vec<&str>, &Option<String>)| {
        (0..own.len()).find(|&start| Some(own[start..].join("/")) == *place)
    };
    let tops: Vec<_> = parts.iter().zip(&named).filter_map(|it| Some(&it.0[..top(it)?])).collect();
    let (mut places, mut unnamed) = (Vec::new(), Vec::new());
    for ((own, (_, found)), named) in parts.iter().zip(listed).zip(&named) {
        places.push(named.clone().unwrap_or_else(|| {
            if found.is_dir() && listed.len() == 1 {
                return String::new();
            }
            let top = tops.iter().find(|top| own.starts_with(top));
            let place = own[top.map_or(shared, |top| top.len())..].join("/");
            unnamed.extend(Some(place.clone()).filter(|place| !place.is_empty()));
            place
        }));
    }
    if !unnamed.is_empty() {
        case.postscript.push(format!("Input files: {}", unnamed.join(", ")));
    }
    places
}
