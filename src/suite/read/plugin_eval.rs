//! `claude plugin eval`: a folder for each case, with a `prompt.md` and its graders.

use std::fs;
use std::path::Path;

use super::conventions::Conventions;
use super::label::Labels;
use super::prompt_type::Types;
use super::scope::Scope;
use super::{Evidence, Reader};
use crate::files::read_text;
use crate::skill::Frontmatter;
use crate::suite::owner::Owner;
use crate::suite::{Case, Skip};
use crate::text::{InputError, MIB, Node, Order, ScalarKind, Style, parse_yaml};

pub fn is_plugin_eval(path: &Path) -> bool {
    path.ends_with("prompt.md")
}

impl Reader<'_> {
    pub(super) fn plugin_eval(&mut self, text: &str) {
        let folder = self.source.path.with_file_name("");
        let graders = self.graders(&folder);
        if graders.is_empty() && self.reading.errors.is_empty() {
            return;
        }
        self.saw(Evidence::Sure);
        // Cases of one plugin may share a prompt and differ only in their graders.
        self.reading.fingerprint =
            super::Reading::new(self.source, (text, self.source.folders.first())).fingerprint;
        let mut labels = Labels::default();
        graders.iter().for_each(|grader| self.read_assertion(grader, &mut labels));
        let owner = match &self.source.owner {
            Owner::Unclear(_) => self.owners.only_one_around(&self.source.absolute),
            _ => None,
        };
        let scope = Scope::of_file(owner.unwrap_or_else(|| self.source.owner.clone()));
        labels.verdict =
            labels.verdict.or(self.source.declared_label().filter(|_| labels.is_empty()));
        if labels.is_empty() {
            return self.skip(&scope.owner, Skip::NoLabel(None));
        }
        self.labelled += 1;
        let start = Frontmatter::parse(text).body_start;
        let body = text[start..].replace("\r\n", "\n");
        let body = Node::scalar(body.trim(), ScalarKind::Text, Style::Block, start..text.len());
        let Some(prompt) = self.prompt_text(&body, &scope.owner) else { return };
        let id = self
            .source
            .absolute
            .parent()
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy();
        let case = Case {
            id: id.to_string(),
            name: id.to_string(),
            line: self.lines.line(start),
            is_outcome_test: graders
                .iter()
                .any(|grader| grader.get("tool").and_then(Node::text) != Some("Skill")),
            ..Case::default()
        };
        let claims = self.claims(labels, None, &scope, &Conventions::default());
        self.add_all(&claims, prompt, &case, Types::UNDECLARED, true);
    }

    /// The frontmatter of each `graders/*.md`, and the `graders` of `case.yaml`.
    fn graders(&mut self, folder: &Path) -> Vec<Node> {
        let entries = fs::read_dir(folder.join("graders")).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|e| e == "md"))
            .collect();
        files.order();
        files.extend(Some(folder.join("case.yaml")).filter(|file| file.is_file()));
        let mut graders = Vec::new();
        for file in files {
            match read_graders(&file) {
                Ok(found) => graders.extend(found),
                Err(error) => self.reading.errors.push((self.owner.skill(), error)),
            }
        }
        graders
    }
}

fn read_graders(file: &Path) -> Result<Vec<Node>, InputError> {
    let text = read_text(file, 2 * MIB)?.text;
    let is_case = file.ends_with("case.yaml");
    // Up to the body, a Markdown file with frontmatter is a YAML document and an empty one.
    let yaml = if is_case { &text[..] } else { &text[..Frontmatter::parse(&text).body_start] };
    let root = parse_yaml(yaml).map_err(|error| error.in_file(file, &text))?;
    Ok(if is_case {
        root.get("graders").and_then(Node::items).unwrap_or_default().to_vec()
    } else {
        vec![root]
    })
}
