//! Reads a case file. A mistake in one case is reported with its place, and the others still run.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::case::{Case, CaseFile, Expect};
use crate::files::read_text;
use crate::flow::Redirect;
use crate::flow::mock::{Canned, Rule};
use crate::text::{Entry, InputError, Lines, MIB, Node, did_you_mean, parse_yaml_documents};

const MAX_FILE_BYTES: u64 = 64 * MIB;
const CASE_KEYS: [&str; 8] =
    ["name", "params", "host", "tools", "subagent", "subskill", "model", "expect"];
const EXPECT_KEYS: [&str; 7] = [
    "path",
    "output",
    "validation_failures",
    "prompt_contains",
    "preamble_contains",
    "redirected_to",
    "error_contains",
];

pub(super) fn read(file: &Path, errors: &mut Vec<InputError>) -> CaseFile {
    match read_text(file, MAX_FILE_BYTES) {
        Ok(decoded) => parse(file, &decoded.text, errors),
        Err(error) => {
            errors.push(error);
            CaseFile::default()
        }
    }
}

fn parse(file: &Path, text: &str, errors: &mut Vec<InputError>) -> CaseFile {
    let reader = Reader { file, lines: Lines::new(text) };
    let errors_before = errors.len();
    let documents = parse_yaml_documents(text).unwrap_or_else(|error| {
        errors.push(error.in_file(file, text));
        Vec::new()
    });
    let mut cases = Vec::new();
    for document in documents.iter().filter(|document| !document.is_null()) {
        let nodes = reader.case_nodes(document).map_err(|error| errors.push(error));
        for node in nodes.unwrap_or_default() {
            cases.extend(reader.case(node).map_err(|error| errors.push(error)));
        }
    }
    if cases.is_empty() && errors.len() == errors_before {
        errors.push(InputError::new(file, "has no cases", "list some under `cases:`"));
    }
    CaseFile { cases }
}

struct Reader<'a> {
    file: &'a Path,
    lines: Lines<'a>,
}

type Read<T> = Result<T, InputError>;

impl Reader<'_> {
    fn case_nodes<'n>(&self, document: &'n Node) -> Read<&'n [Node]> {
        self.known_keys(document, "a case file", &["version", "cases"])?;
        if let Some(version) = document.get("version").filter(|node| node.text() != Some("1")) {
            let help = "write `version: 1`, or upgrade skillcue";
            return Err(self.error(version, "this version of the format is not known", help));
        }
        self.list(self.required(document, "a case file", "cases")?, "cases")
    }

    fn case(&self, node: &Node) -> Read<Case> {
        self.known_keys(node, "a case", &CASE_KEYS)?;
        let text = |key| given(node, key).map(|value| self.text(value, key)).transpose();
        let params = given(node, "params").map(|map| self.map(map, "`params`").and(self.json(map)));
        let subagent = given(node, "subagent").map(|flag| {
            flag.flag().ok_or_else(|| self.error(flag, "`subagent` is not a flag", "write `true`"))
        });
        let tools = given(node, "tools").map(|tools| self.texts(tools, "tools"));
        let model = given(node, "model").map_or(Ok(&[][..]), |model| self.map(model, "`model`"))?;
        let answers = model.iter().map(|entry| Ok((entry.key.clone(), self.canned(entry)?)));
        Ok(Case {
            name: self.text(self.required(node, "a case", "name")?, "name")?,
            line: self.lines.line(node.span.start),
            params: params.transpose()?,
            host: text("host")?,
            tools: tools.transpose()?.unwrap_or_default(),
            subagent: subagent.transpose()?.unwrap_or_default(),
            subskill: text("subskill")?,
            model: answers.collect::<Read<_>>()?,
            expect: self.expect(self.required(node, "a case", "expect")?)?,
        })
    }

    fn canned(&self, Entry { key: step, value: node, .. }: &Entry) -> Read<Canned> {
        let misshapen = || {
            let message =
                format!("step `{step}` needs exactly one of `reply`, `replies` and `rules`");
            self.error(node, message, format!("write `{step}: {{reply: ANSWER}}`"))
        };
        let Some([Entry { key, value, .. }]) = node.entries() else { return Err(misshapen()) };
        match key.as_str() {
            "reply" => self.json(value).map(Canned::Reply),
            "replies" => {
                let replies = self.list(value, key)?.iter().map(|reply| self.json(reply));
                replies.collect::<Read<_>>().map(Canned::Replies)
            }
            "rules" => {
                let rules = self.list(value, key)?.iter().map(|rule| self.rule(rule));
                rules.collect::<Read<_>>().map(Canned::Rules)
            }
            _ => Err(misshapen()),
        }
    }

    fn rule(&self, node: &Node) -> Read<Rule> {
        self.known_keys(node, "a rule", &["prompt_contains", "reply"])?;
        let text = node.get("prompt_contains").map(|text| self.text(text, "prompt_contains"));
        let reply = self.json(self.required(node, "a rule", "reply")?)?;
        Ok(Rule { prompt_contains: text.transpose()?, reply })
    }

    fn expect(&self, node: &Node) -> Read<Expect> {
        self.known_keys(node, "`expect`", &EXPECT_KEYS)?;
        let text = |key| node.get(key).map(|value| self.text(value, key)).transpose();
        let path =
            node.get("path").map(|path| self.list(path, "path").and(self.texts(path, "path")));
        let failures = node.get("validation_failures").map(|number| {
            let message = "`validation_failures` is not a whole number";
            let parsed = number.text().and_then(|text| text.trim().parse().ok());
            parsed.ok_or_else(|| self.error(number, message, "write a count, such as 1"))
        });
        let prompts = node.get("prompt_contains").map(|map| self.texts_by_step(map));
        let expect = Expect {
            path: path.transpose()?,
            output: node.get("output").map(|output| self.json(output)).transpose()?,
            validation_failures: failures.transpose()?,
            prompt_contains: prompts.transpose()?.unwrap_or_default(),
            preamble_contains: text("preamble_contains")?,
            redirected_to: node.get("redirected_to").map(|to| self.redirect(to)).transpose()?,
            error_contains: text("error_contains")?,
        };
        if expect == Expect::default() {
            let help = format!("give at least one of: {}", EXPECT_KEYS.join(", "));
            return Err(self.error(node, "`expect` is empty, so the case could not fail", help));
        }
        Ok(expect)
    }

    fn texts_by_step(&self, node: &Node) -> Read<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        for Entry { key: step, value, .. } in self.map(node, "`prompt_contains`")? {
            pairs.extend(self.texts(value, step)?.into_iter().map(|text| (step.clone(), text)));
        }
        Ok(pairs)
    }

    fn redirect(&self, node: &Node) -> Read<Option<Redirect>> {
        if node.is_null() {
            return Ok(None);
        }
        self.known_keys(node, "`redirected_to`", &["kind", "name"])?;
        let name = self.text(self.required(node, "`redirected_to`", "name")?, "name")?;
        let kind = self.required(node, "`redirected_to`", "kind")?;
        match kind.text() {
            Some("subskill") => Ok(Some(Redirect::Subskill(name))),
            Some("topic") => Ok(Some(Redirect::Topic(name))),
            _ => Err(self.error(kind, "this `kind` is not known", "write `subskill` or `topic`")),
        }
    }

    /// Any value, unless a repeated key would silently lose a part of it.
    fn json(&self, node: &Node) -> Read<Value> {
        if node.entries().is_some() {
            let fields = self.map(node, "a map")?.iter();
            return fields.map(|field| Ok((field.key.clone(), self.json(&field.value)?))).collect();
        }
        match node.items() {
            Some(items) => items.iter().map(|item| self.json(item)).collect(),
            None => Ok(node.to_json()),
        }
    }

    /// The entries of a map in which no key is repeated.
    fn map<'n>(&self, node: &'n Node, what: &str) -> Read<&'n [Entry]> {
        let not_a_map = || self.error(node, format!("{what} is not a map"), "write `key: value`");
        let entries = node.entries().ok_or_else(not_a_map)?;
        let mut seen = HashSet::new();
        match entries.iter().find(|entry| !seen.insert(&entry.key)) {
            Some(entry) => Err(self.key_error(entry, format!("is repeated in {what}"), "keep one")),
            None => Ok(entries),
        }
    }

    fn known_keys(&self, node: &Node, what: &str, known: &[&str]) -> Read<()> {
        let entries = self.map(node, what)?;
        let Some(entry) = entries.iter().find(|entry| !known.contains(&entry.key.as_str())) else {
            return Ok(());
        };
        let help = did_you_mean(&entry.key, known.iter().copied());
        Err(self.key_error(entry, format!("is not a key of {what}"), &help))
    }

    fn required<'n>(&self, node: &'n Node, what: &str, key: &str) -> Read<&'n Node> {
        node.get(key).ok_or_else(|| self.error(node, format!("{what} has no `{key}`"), "add it"))
    }

    fn list<'n>(&self, node: &'n Node, key: &str) -> Read<&'n [Node]> {
        let help = "write `[a, b]`, or one `- item` a line";
        node.items().ok_or_else(|| self.error(node, format!("`{key}` is not a list"), help))
    }

    /// Empty text is refused, since every prompt and every error would contain it.
    fn text(&self, node: &Node, key: &str) -> Read<String> {
        let text = node.text().filter(|text| !text.is_empty()).map(str::to_owned);
        text.ok_or_else(|| self.error(node, format!("`{key}` needs text"), "write some, in quotes"))
    }

    /// A list of texts, or a lone one.
    fn texts(&self, node: &Node, key: &str) -> Read<Vec<String>> {
        let items = node.items().unwrap_or(std::slice::from_ref(node));
        items.iter().map(|item| self.text(item, key)).collect()
    }

    fn error(
        &self,
        node: &Node,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> InputError {
        InputError::new(self.file, message, help).at(self.lines.position(node.span.start))
    }

    fn key_error(&self, entry: &Entry, flaw: String, help: &str) -> InputError {
        InputError::new(self.file, format!("`{}` {flaw}", entry.key), help)
            .at(self.lines.position(entry.key_span.start))
    }
}

/// The value of an optional key, which may also be left blank.
fn given<'n>(node: &'n Node, key: &str) -> Option<&'n Node> {
    node.get(key).filter(|value| !value.is_null())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::parse_yaml;

    const FULL: &str = "\
version: 1
cases:
  - name: everything
    params: {id: 7}
    host: codex
    tools: [Agent]
    subagent: true
    subskill: doc
    model:
      a: {reply: {ok: true}}
      b: {replies: [1, 2]}
      c: {rules: [{prompt_contains: validation, reply: 1}, {reply: 2}]}
    expect:
      path: [a, b]
      output: {ok: true}
      validation_failures: 1
      prompt_contains: {a: one, b: [two, three]}
      preamble_contains: Agent
      redirected_to: {kind: topic, name: faq}
      error_contains: boom
";

    fn outcome(text: &str) -> (Vec<Case>, Vec<InputError>) {
        let mut errors = Vec::new();
        (parse(Path::new("flows.yaml"), text, &mut errors).cases, errors)
    }

    fn fits_schema(text: &str) -> bool {
        let validator = crate::text::Validator::new(super::super::schema().as_value()).unwrap();
        validator.mismatches(&parse_yaml(text).unwrap().to_json()).is_empty()
    }

    #[test]
    fn the_reader_and_the_schema_accept_every_key() {
        let (cases, errors) = outcome(FULL);
        assert_eq!(errors, []);
        assert_eq!((cases[0].line, cases[0].model.len()), (3, 3));
        assert_eq!(cases[0].expect.prompt_contains.len(), 3);
        assert!(fits_schema(FULL));
        assert!(fits_schema("cases: [{name: least, expect: {path: []}}]"));
    }

    #[test]
    fn the_reader_and_the_schema_refuse_the_same_mistakes() {
        let mistakes = [
            ("version: 1", "version: 2", 1, "version of the format"),
            ("host:", "hots:", 5, "`hots` is not a key of a case"),
            ("{reply: {ok: true}}", "{ok: true}", 10, "exactly one of"),
            ("{replies: [1, 2]}", "{replies: [1], reply: 2}", 11, "exactly one of"),
            ("[1, 2]", "1", 11, "`replies` is not a list"),
            ("{reply: 2}]", "{}]", 12, "a rule has no `reply`"),
            ("[a, b]", "a", 14, "`path` is not a list"),
            ("failures: 1", "failures: -1", 16, "not a whole number"),
            ("kind: topic", "kind: skill", 19, "`kind` is not known"),
        ];
        for (right, wrong, line, message) in mistakes {
            let text = FULL.replace(right, wrong);
            let (_, errors) = outcome(&text);
            assert_eq!(errors[0].line, Some(line), "{wrong}");
            assert!(errors[0].message.contains(message), "{}", errors[0]);
            assert!(!fits_schema(&text), "{wrong}");
        }
    }

    #[test]
    fn a_repeated_key_is_refused_at_any_depth_of_a_value() {
        let twice = "{a: [{n: 1, n: 2}]}";
        let places = [
            ("params: ", "{id: 7}"),
            ("reply: ", "{ok: true}"),
            ("replies: [", "1"),
            ("{reply: ", "2"),
            ("output: ", "{ok: true}"),
        ];
        for (key, value) in places {
            let text = FULL.replace(&format!("{key}{value}"), &format!("{key}{twice}"));
            assert_eq!(outcome(&text).1[0].message, "`n` is repeated in a map", "{key}");
        }
    }

    #[test]
    fn a_case_that_could_not_fail_is_refused() {
        for expect in ["{}", "{prompt_contains: {}}", "{error_contains: ''}", "null"] {
            let (cases, errors) = outcome(&format!("cases: [{{name: a, expect: {expect}}}]"));
            assert_eq!((cases.len(), errors.len()), (0, 1), "{expect}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn a_damaged_file_gives_cases_or_errors(
            start in 0..FULL.len(),
            cut in 0..40_usize,
            patch in "[-:,{}\\[\\] \n&*a1é]{0,4}",
        ) {
            let rest = FULL.get(start + cut..).unwrap_or_default();
            let (cases, errors) = outcome(&format!("{}{patch}{rest}", &FULL[..start]));
            prop_assert!(cases.len() + errors.len() > 0);
        }
    }
}
