//! promptfoo: a test's prompt is a template filled from its `vars`.

use std::path::Path;

use super::conventions::Conventions;
use super::item::Item;
use super::label::Labels;
use super::prompt_type::Types;
use super::scope::Scope;
use super::{Evidence, Reader};
use crate::files::{lies_in, read_text};
use crate::suite::{Case, Skip, confine};
use crate::text::{MIB, Node, ScalarKind, Style, parse_yaml};

const MAX_TEMPLATES: usize = 64;
const CONFIG_FILES: [&str; 2] = ["promptfooconfig.yaml", "promptfooconfig.yml"];

impl<'a> Reader<'a> {
    /// Reads `root` if it is a promptfoo config, or a list of its tests, that asserts on skills.
    pub(super) fn promptfoo(&mut self, root: &Node, scope: &Scope) -> bool {
        let tests = root.get("tests").unwrap_or(root).items().unwrap_or_default();
        // The others name files of tests, which are read when the search comes to them.
        let tests: Vec<_> = tests.iter().filter(|test| test.entries().is_some()).collect();
        if !tests.iter().any(|test| test.get("vars").is_some()) {
            return false;
        }
        let beside = root.items().and_then(|_| self.config_above());
        let config = beside.as_ref().map_or(root, |(config, _)| config);
        let defaults = config.get("defaultTest");
        let shared = self.asserted(defaults, Labels::default());
        if tests.iter().all(|test| self.asserted(Some(test), shared.clone()).is_empty()) {
            return false;
        }
        self.saw(Evidence::Sure);
        let folder =
            beside.as_ref().map_or(self.source.absolute.parent(), |(_, folder)| Some(folder));
        let templates = templates(config, folder.unwrap_or(Path::new("")));
        for (index, test) in tests.into_iter().enumerate() {
            if self.is_full() {
                break;
            }
            let mut labels = self.asserted(Some(test), shared.clone());
            labels.verdict =
                labels.verdict.or(self.source.declared_label().filter(|_| labels.is_empty()));
            if labels.is_empty() {
                self.skip(&scope.owner, Skip::NoLabel(None));
            } else {
                self.promptfoo_test(
                    test,
                    index + 1,
                    labels,
                    prompts(test, defaults, &templates),
                    scope,
                );
            }
        }
        true
    }

    fn promptfoo_test(
        &mut self,
        test: &Node,
        number: usize,
        labels: Labels,
        prompts: impl Iterator<Item = Option<String>>,
        scope: &Scope,
    ) {
        self.labelled += 1;
        let id = format!("test-{number}");
        let name = test.get("description").and_then(Node::text).unwrap_or(&id).to_owned();
        let case = Case { id, name, line: self.lines.line(test.span.start), ..Case::default() };
        let claims = self.claims(labels, None, scope, &Conventions::default());
        for prompt in prompts {
            let Some(prompt) = prompt else {
                self.skip(&scope.owner, Skip::UnfilledTemplate);
                continue;
            };
            let is_affordable = self.has_room_for(prompt.len());
            let node = Node::scalar(prompt, ScalarKind::Text, Style::Plain, test.span.clone());
            if let Some(prompt) = self.prompt_text(&node, &scope.owner).filter(|_| is_affordable) {
                self.add_all(&claims, prompt, &case, Types::UNDECLARED, false);
            }
        }
    }

    /// `said`, with what the assertions of a test add to it.
    fn asserted(&self, test: Option<&Node>, mut labels: Labels) -> Labels {
        for assertion in test.and_then(|test| test.get("assert")?.items()).unwrap_or_default() {
            let set = assertion.get("assert").and_then(Node::items);
            for assertion in set.unwrap_or(std::slice::from_ref(assertion)) {
                self.read_assertion(assertion, &mut labels);
            }
        }
        labels
    }

    /// The config that a file of tests belongs to, and its folder.
    fn config_above(&self) -> Option<(Node, &'a Path)> {
        let folders =
            self.source.absolute.ancestors().skip(1).take(self.source.folders.len().min(2) + 1);
        folders.flat_map(|folder| CONFIG_FILES.map(|name| (folder, name))).find_map(
            |(folder, name)| {
                Some((
                    parse_yaml(&read_text(&folder.join(name), 16 * MIB).ok()?.text).ok()?,
                    folder,
                ))
            },
        )
    }
}

/// `None` for one that is a program, or a file that we cannot read.
fn templates(config: &Node, folder: &Path) -> Vec<Option<String>> {
    let Some(prompts) = config.get("prompts") else { return Vec::new() };
    let template = |node: &Node| {
        let text = node.get("raw").or(node.get("id")).unwrap_or(node).text()?;
        let Some(file) = text.strip_prefix("file://") else { return Some(text.to_owned()) };
        let path = folder
            .join(confine(file).filter(|file| file.ends_with(".txt") || file.ends_with(".md"))?);
        let read = lies_in(&path, folder).then(|| read_text(&path, MIB))?;
        Some(read.ok()?.text.trim_end().to_owned())
    };
    prompts.each().take(MAX_TEMPLATES).map(template).collect()
}

/// One for each template. With no template, the variable that plainly is the prompt.
fn prompts<'a>(
    test: &'a Node,
    defaults: Option<&'a Node>,
    templates: &'a [Option<String>],
) -> impl Iterator<Item = Option<String>> + 'a {
    let variable = move |name: &str| {
        let value =
            [Some(test), defaults].into_iter().find_map(|holder| holder?.get("vars")?.get(name))?;
        value.text().filter(|text| !text.starts_with("file://"))
    };
    let bare = templates.is_empty().then(|| {
        let vars = test.get("vars")?;
        let only =
            vars.entries().filter(|entries| entries.len() == 1).map(|entries| &entries[0].value);
        only.or_else(|| Item::of(vars).prompts()?.0.pop())?.text().map(str::to_owned)
    });
    bare.into_iter()
        .chain(templates.iter().map(move |template| fill(template.as_deref()?, variable)))
}

fn fill<'a>(template: &str, variable: impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    if template.contains("{%") {
        return None;
    }
    let mut pieces = template.split("{{");
    let mut filled = pieces.next()?.to_owned();
    // Past the limit of a prompt, more would only be refused too.
    for piece in pieces {
        let (name, rest) = piece.split_once("}}")?;
        if filled.len() < MIB as usize {
            filled.extend([variable(name.trim())?, rest]);
        }
    }
    Some(filled)
}
