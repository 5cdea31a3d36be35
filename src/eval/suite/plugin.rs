//! The cases of `claude plugin eval`: a folder each, with `prompt.md`, `case.yaml` or both.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use super::inputs::Inputs;
use super::source::{Document, Faults, Source, each, text};
use crate::eval::case::{AT_LEAST_ONCE, Assertion, Call, Case, Check, Load, NEVER, Target};
use crate::files::read_text;
use crate::suite::confine;
use crate::text::{InputError, MIB, Node, Order, Pattern, did_you_mean, shorten};

pub const CASE_FILE: &str = "case.yaml";
pub const PROMPT_FILE: &str = "prompt.md";
pub const GRADERS: &str = "graders";
const ABOUT: &str = "schema_version name description tags plugins runs expected_outcome";
const EXECUTION: &str =
    "prompt max_turns timeout_seconds allowed_tools model append_system_prompt env";
const CONTEXT: &str = "scaffold_script add_dirs history_file";
const TYPES: [&str; 6] = ["regex", "tool_used", "tool_order", "file_exists", "llm", "baseline"];
const MAX_REFERENCE_CHARS: usize = 20_000;

/// Reads the case in `dir`, which lies in the folder `suite`.
pub fn read(
    dir: &Path,
    suite: &Path,
    inputs: &Inputs,
    faults: &RefCell<Faults>,
) -> Result<Case, InputError> {
    let read = |name| {
        let path = dir.join(name);
        path.symlink_metadata().is_ok().then(|| Document::read(&path)).transpose()
    };
    let (yaml, markdown) = (read(CASE_FILE)?, read(PROMPT_FILE)?);
    let folder_name = dir.file_name().unwrap_or_default().to_string_lossy();
    let mut case = Case { id: folder_name.into(), load: Load::Natural, ..Case::default() };
    // The frontmatter comes second, since it overrides the YAML.
    for (document, is_yaml) in [(&yaml, true), (&markdown, false)] {
        let Some(document) = document else { continue };
        let source = Source::new(document, faults);
        let root = source.root;
        if is_yaml {
            source.expect_keys(
                root,
                &format!("{ABOUT} {EXECUTION} {CONTEXT} execution context graders"),
            );
            if root.get("schema_version").is_none() {
                let message = "has no `schema_version`, so `claude plugin eval` does not load it";
                source.warn(root, message, "add `schema_version: \"1.1\"`");
            }
        } else {
            source.expect_keys(root, &format!("{ABOUT} {EXECUTION} {CONTEXT} context"));
        }
        case.id = text(root, "name").map_or(case.id, str::to_owned);
        let sections = [("execution", EXECUTION), ("context", CONTEXT)];
        let sections = sections.iter().filter_map(|(key, known)| {
            root.get(key).inspect(|section| source.expect_keys(section, known))
        });
        for map in [root].into_iter().chain(sections) {
            settings(&source, map, inputs, &mut case);
        }
        if !document.body().is_empty() {
            (case.prompt, case.file, case.line) = (document.body(), document.path.clone(), 1);
        }
        for (at, node) in each(root, "graders").enumerate() {
            case.assertions.push(grader(&source, node, inputs, &format!("grader {}", at + 1), ""));
        }
    }
    let entries = fs::read_dir(dir.join(GRADERS)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| {
        let is_hidden =
            file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && file.extension().is_some_and(|extension| extension == "md")
    });
    files.order();
    for file in files {
        let document = Document::read(&file)?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let source = Source::new(&document, faults);
        case.assertions.push(grader(&source, source.root, inputs, &name, &document.body()));
    }
    if case.prompt.is_empty() {
        let help = "write it in prompt.md, or under `execution` in case.yaml";
        return Err(InputError::new(dir, "the case has no prompt", help));
    }
    if [dir, suite].iter().any(|folder| folder.join("mocks").is_dir()) {
        case.block("it needs mock MCP servers", "run it with `claude plugin eval`");
    }
    Ok(case)
}

/// `runs`, `model` and `allowed_tools` are passed over: they are for the command line to say.
fn settings(source: &Source, map: &Node, inputs: &Inputs, case: &mut Case) {
    if let Some((node, prompt)) = map.get("prompt").and_then(|node| Some((node, node.text()?))) {
        (case.prompt, case.file, case.line) =
            (prompt.trim().into(), source.path.into(), source.line(node));
    }
    case.max_turns =
        source.number(map, "max_turns").map(|turns| (turns as usize).max(1)).or(case.max_turns);
    case.timeout = source.seconds(map, "timeout_seconds").or(case.timeout);
    if let Some(words) = text(map, "append_system_prompt") {
        case.postscript = vec![words.trim().into()];
    }
    for entry in map.get("env").and_then(Node::entries).unwrap_or_default() {
        let is_plain = entry.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match entry.value.text().filter(|_| is_plain && entry.key.starts_with("EVAL_")) {
            Some(value) => case.variables.push((entry.key.clone(), value.into())),
            None => source.warn(
                &entry.value,
                &format!("`{}` is not set", entry.key),
                "only text in `EVAL_*` variables is passed on",
            ),
        }
    }
    if let Some(script) = text(map, "scaffold_script") {
        case.setup = inputs.find(source, map.get("scaffold_script").unwrap_or(map), case, script);
    }
    for (node, path) in each(map, "add_dirs").filter_map(|node| Some((node, node.text()?))) {
        let name = || Path::new(path).file_name().unwrap_or_default().to_string_lossy().into();
        inputs.add_found(source, node, case, path, &confine(path).unwrap_or_else(name));
    }
    if map.get("history_file").is_some() {
        case.block_as_conversation();
    }
}

fn grader(source: &Source, node: &Node, inputs: &Inputs, name: &str, body: &str) -> Assertion {
    let name = text(node, "name").unwrap_or(name);
    let criteria = text(node, "criteria").map_or(body, str::trim);
    let kind = text(node, "type").unwrap_or("llm").trim().to_lowercase();
    let kind = kind.as_str();
    let (check, keys) = match kind {
        "regex" => (regex(source, node, body), "pattern flags match target"),
        "tool_used" => (tool_used(source, node), "tool input_match min max"),
        "tool_order" => (tool_order(source, node), "before after"),
        "file_exists" => {
            let exists = node.get("exists").and_then(Node::flag).unwrap_or(true);
            let check = text(node, "path").map(|path| source.file_exists(node, path, true, exists));
            (check.unwrap_or_else(|| source.lacks(node, "path")), "path exists")
        }
        "llm" | "baseline" if criteria.is_empty() => {
            (source.lacks(node, "criteria"), "focus baseline_file")
        }
        "llm" => (judged(source, node, criteria), "criteria focus"),
        "baseline" => (no_worse(source, node, inputs, criteria), "criteria baseline_file"),
        _ => {
            let help = did_you_mean(kind, TYPES);
            let check = source.broken(node, &format!("the type `{kind}` is not known"), &help);
            return source.assertion(node, name, check);
        }
    };
    source.expect_keys(node, &format!("type name weight arm description {keys}"));
    let mut assertion = source.assertion(node, name, check);
    assertion.is_judged = matches!(kind, "llm" | "baseline");
    assertion.is_scored &= text(node, "arm") != Some("with-only");
    assertion
}

/// `Err` holds the check that stands for an assertion whose target cannot be had.
fn target(source: &Source, grader: &Node, key: &str) -> Result<Target, Box<Check>> {
    let Some(node) = grader.get(key) else { return Ok(Target::Answer) };
    match (node.text(), text(node, "path")) {
        (Some("last_message"), _) => Ok(Target::Answer),
        (Some("trace"), _) => Ok(Target::Trace),
        (Some("files"), _) => Ok(Target::NewFiles),
        (Some("mock_calls"), _) => {
            Err(Check::Unchecked("mock MCP servers are not run".into()).into())
        }
        (_, Some(path)) => Ok(Target::File(path.into())),
        _ => {
            let help = "write last_message, trace, files or `{source: file, path: PATH}`";
            Err(source.broken(node, &format!("`{key}` is not known"), help).into())
        }
    }
}

fn regex(source: &Source, node: &Node, body: &str) -> Check {
    let Some(pattern) = text(node, "pattern").or(Some(body).filter(|body| !body.is_empty())) else {
        return source.lacks(node, "pattern");
    };
    let mode = text(node, "match").unwrap_or("contains");
    let times = match (mode, mode.strip_prefix("count:").and_then(|it| it.trim().parse().ok())) {
        ("contains", _) => AT_LEAST_ONCE,
        ("not_contains", _) => NEVER,
        (_, Some(count)) => count..=count,
        _ => {
            return source.broken(
                node,
                &format!("`match: {mode}` is not known"),
                "write contains, not_contains or count:N",
            );
        }
    };
    let pattern = Pattern::javascript(pattern, text(node, "flags").unwrap_or_default());
    let at = node.get("pattern").unwrap_or(node);
    target(source, node, "target")
        .map_or_else(|check| *check, |it| source.search(at, &it, pattern, times))
}

/// A tool's name, or `{tool, input_match}`.
fn call(source: &Source, node: &Node) -> Result<Call, Box<Check>> {
    let tool =
        node.text().or_else(|| text(node, "tool")).ok_or_else(|| source.lacks(node, "tool"))?;
    let input =
        text(node, "input_match").map(|pattern| Pattern::javascript(pattern, "")).transpose();
    Ok(Call { input: input.map_err(|fault| source.bad_pattern(node, &fault))?, ..Call::of(tool) })
}

fn tool_used(source: &Source, node: &Node) -> Check {
    let [min, max] = ["min", "max"].map(|key| source.number(node, key).map(|it| it as usize));
    if (min, max) == (None, Some(0)) {
        let message = "`max: 0` is read as \"never\", but `claude plugin eval` can never pass it";
        source.warn(node, message, "add `min: 0`");
    }
    let max = max.unwrap_or(usize::MAX);
    let times = min.unwrap_or(max.min(1))..=max;
    if times.is_empty() {
        return source.broken(node, "`min` is more than `max`", "correct one of them");
    }
    call(source, node).map_or_else(|check| *check, |call| Check::Tool { call, times })
}

fn tool_order(source: &Source, node: &Node) -> Check {
    let side = |key| call(source, node.get(key).ok_or_else(|| source.lacks(node, key))?);
    let both = || Ok(Check::ToolOrder { before: side("before")?, after: side("after")? });
    both().unwrap_or_else(|check: Box<Check>| *check)
}

fn judged(source: &Source, node: &Node, criteria: &str) -> Check {
    let focus = match target(source, node, "focus") {
        Ok(Target::Answer) => "the answer".into(),
        Ok(Target::Trace) => "the whole run".into(),
        Ok(Target::NewFiles) => "the files".into(),
        Ok(Target::File(path)) => format!("the file {path}"),
        Err(check) => return *check,
    };
    Check::Judged(format!("Of {focus}: {criteria}"))
}

fn no_worse(source: &Source, node: &Node, inputs: &Inputs, criteria: &str) -> Check {
    let Some(path) = text(node, "baseline_file") else {
        return source.lacks(node, "baseline_file");
    };
    let read = |file: &Path| read_text(file, 16 * MIB).map_err(|error| error.message);
    match inputs.locate(path).map_err(str::to_owned).and_then(|file| read(&file)) {
        Ok(reference) => Check::Judged(format!(
            "The run is no worse than the reference in this respect: {criteria}\nThe reference: {}",
            shorten(&reference.text, MAX_REFERENCE_CHARS)
        )),
        Err(fault) => {
            source.broken(node, &format!("`{path}` {fault}"), "name a file in the case's folder")
        }
    }
}
