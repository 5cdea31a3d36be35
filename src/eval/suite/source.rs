//! One file of a suite while it is read, and what all the readers make of its values.

use std::cell::{OnceCell, RefCell};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::GlobBuilder;

use crate::eval::case::{Assertion, Case, Check, Script, Target};
use crate::files::read_text;
use crate::skill::{FlawKind, Frontmatter};
use crate::suite::confine;
use crate::text::{
    InputError, Lines, MIB, Node, Pattern, Position, did_you_mean, parse_json,
    parse_yaml_documents, sha256_hex,
};

const MAX_BYTES: u64 = 16 * MIB;
const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);

/// What is wrong with the suites.
#[derive(Debug, Default)]
pub struct Faults {
    pub errors: Vec<InputError>,
    pub warnings: Vec<InputError>,
}

pub struct Document {
    pub path: PathBuf,
    text: String,
    digest: OnceCell<String>,
    pub root: Node,
    /// Where the text after any frontmatter starts.
    body_start: usize,
}

impl Document {
    /// Reads JSON, YAML, or Markdown with frontmatter, by the file's extension.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let mut text = read_text(path, MAX_BYTES)?.text;
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (root, body_start) = if extension == "md" {
            let Frontmatter { fields, body_start, flaws, .. } = Frontmatter::parse(&text);
            for flaw in flaws {
                // A value that is not valid YAML is kept as text, which is what its author meant.
                if let (FlawKind::InvalidYaml(why), None) = (&flaw.kind, &flaw.key) {
                    let error = InputError::new(path, why, "fix the frontmatter's syntax");
                    return Err(error.at(Position::of(&text, flaw.span.start)));
                }
            }
            (fields, body_start)
        } else {
            let parsed = if extension == "yaml" || extension == "yml" {
                parse_yaml_documents(&text).and_then(|documents| {
                    documents
                        .into_iter()
                        .find(|it| !it.is_null())
                        .map_or_else(|| parse_json(""), Ok)
                })
            } else {
                parse_json(&text)
            };
            (parsed.map_err(|error| error.in_file(path, &text))?, text.len())
        };
        Ok(Self { path: path.to_owned(), text, digest: OnceCell::new(), root, body_start })
    }

    pub fn body(&self) -> String {
        self.text[self.body_start..].trim().replace("\r\n", "\n")
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| sha256_hex(&self.text))
    }
}

pub struct Source<'a> {
    pub path: &'a Path,
    pub root: &'a Node,
    lines: Lines<'a>,
    faults: &'a RefCell<Faults>,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, faults: &'a RefCell<Faults>) -> Self {
        let Document { path, root, text, .. } = document;
        Self { path, root, lines: Lines::new(text), faults }
    }

    pub fn line(&self, node: &Node) -> usize {
        self.lines.line(node.span.start)
    }

    fn fault(&self, offset: usize, message: &str, help: &str) -> InputError {
        InputError::new(self.path, message, help).at(self.lines.position(offset))
    }

    pub fn error(&self, node: &Node, message: &str, help: &str) {
        self.faults.borrow_mut().errors.push(self.fault(node.span.start, message, help));
    }

    pub fn warn(&self, node: &Node, message: &str, help: &str) {
        self.faults.borrow_mut().warnings.push(self.fault(node.span.start, message, help));
    }

    /// Warns of each key of `map` that is not among the space-separated `known`.
    pub fn expect_keys(&self, map: &Node, known: &str) {
        let entries = map.entries().unwrap_or_default().iter();
        for entry in entries.filter(|entry| !known.split_whitespace().any(|key| key == entry.key)) {
            let message = format!("`{}` is not known here, and has no effect", entry.key);
            let help = did_you_mean(&entry.key, known.split_whitespace());
            self.faults.borrow_mut().warnings.push(self.fault(
                entry.key_span.start,
                &message,
                &help,
            ));
        }
    }

    /// The number under `key`, which may not be negative.
    pub fn number(&self, map: &Node, key: &str) -> Option<f64> {
        let node = map.get(key).filter(|node| !node.is_null())?;
        let number = node.text().and_then(|text| text.trim().parse().ok());
        let number = number.filter(|number| (0.0..1e12).contains(number));
        if number.is_none() {
            self.error(node, &format!("`{key}` is not a number"), "write 0 or more, such as 2");
        }
        number
    }

    pub fn seconds(&self, map: &Node, key: &str) -> Option<Duration> {
        self.number(map, key).filter(|&seconds| seconds > 0.0).map(Duration::from_secs_f64)
    }

    pub fn case(&self, node: &Node, id: &str, prompt: &str) -> Case {
        let (file, line) = (self.path.to_owned(), self.line(node));
        Case { id: id.into(), file, line, prompt: prompt.trim().into(), ..Case::default() }
    }

    /// With the `weight` that `node` gives it.
    pub fn assertion(&self, node: &Node, text: &str, check: Check) -> Assertion {
        let word = node
            .get("weight")
            .filter(|it| it.text().is_some_and(|it| it.starts_with(char::is_alphabetic)));
        if let Some(word) = word {
            self.warn(word, "`weight` is not a number, so it counts as 1", "write one, such as 2");
        }
        let weight = word.map_or_else(|| self.number(node, "weight"), |_| None).unwrap_or(1.0);
        Assertion {
            text: text.trim().into(),
            weight,
            is_judged: matches!(check, Check::Judged(_)),
            is_scored: weight > 0.0 && !check.is_about_loading(),
            check,
            file: self.path.to_owned(),
            line: self.line(node),
        }
    }

    /// Reports a mistake in an assertion, which then cannot be checked.
    pub fn broken(&self, node: &Node, message: &str, help: &str) -> Check {
        self.error(node, message, help);
        Check::Unchecked(message.into())
    }

    pub fn lacks(&self, node: &Node, key: &str) -> Check {
        self.broken(node, &format!("the assertion has no `{key}`"), "add it")
    }

    pub fn bad_pattern(&self, node: &Node, fault: &str) -> Check {
        let help = "escape the characters that are meant as they stand, as in `\\(`";
        self.broken(node, &format!("the pattern is not valid: {fault}"), help)
    }

    pub fn search(
        &self,
        node: &Node,
        target: &Target,
        pattern: Result<Pattern, String>,
        times: RangeInclusive<usize>,
    ) -> Check {
        let target = match target {
            Target::File(path) => confine(path).map(Target::File),
            other => Some(other.clone()),
        };
        match (target, pattern) {
            (None, _) => self.outside(node),
            (_, Err(fault)) => self.bad_pattern(node, &fault),
            (Some(target), Ok(pattern)) => Check::Text { target, pattern, times },
        }
    }

    /// `*` stays in one folder, `**` crosses folders, and braces and brackets stand for themselves.
    pub fn file_exists(&self, node: &Node, path: &str, is_new: bool, exists: bool) -> Check {
        let Some(path) = confine(path) else { return self.outside(node) };
        let plain = |c: char| if "[]{}".contains(c) { format!("[{c}]") } else { c.into() };
        let source: String = path.chars().map(plain).collect();
        match GlobBuilder::new(&source).literal_separator(true).build() {
            Ok(glob) => Check::File { glob: glob.compile_matcher(), is_new, exists },
            Err(fault) => self.broken(node, &fault.to_string(), "write a path, with `*` or `**`"),
        }
    }

    pub fn outside(&self, node: &Node) -> Check {
        let help = "write a path from the folder that the agent works in";
        self.broken(node, "the path leads out of the agent's folder", help)
    }

    /// A suite can only shorten the time limit, which it gives under `timeout`.
    pub fn script(&self, node: &Node, words: &[&str]) -> Script {
        let timeout = self.seconds(node, "timeout").unwrap_or(COMMAND_TIMEOUT).min(COMMAND_TIMEOUT);
        Script { words: words.iter().map(|&word| word.into()).collect(), timeout, undecided: None }
    }
}

/// The value under `key`, if it is text and not blank.
pub fn text<'a>(map: &'a Node, key: &str) -> Option<&'a str> {
    map.get(key)?.text().filter(|text| !text.trim().is_empty())
}

/// The items of the list under `key`, or its lone value.
pub fn each<'a>(map: &'a Node, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
    map.get(key).into_iter().flat_map(Node::each).filter(|node| !node.is_null())
}
