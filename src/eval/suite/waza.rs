//! waza's `eval.yaml`, and the task files that it names.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::inputs::Inputs;
use super::source::{Document, Faults, Source, each, text};
use crate::eval::case::{
    AT_LEAST_ONCE, Assertion, Call, Case, Check, Load, Measure, NEVER, Script, Target,
};
use crate::files::read_bytes;
use crate::skill::Walk;
use crate::suite::confine;
use crate::text::{MIB, Node, Pattern, folder_of};

const TASK_KEYS: &str =
    "id name description tags inputs expected graders enabled timeout_seconds group";
/// These evaluate the expression in their first argument, and exit with 2 if it raises an error.
const PYTHON: &str = "import re, sys
try: holds = eval(sys.argv[1], {'output': sys.stdin.buffer.read().decode(), 're': re})
except Exception as error: print(repr(error)); sys.exit(2)
sys.exit(0 if holds else 1)";
const JAVASCRIPT: &str = "const output = require('fs').readFileSync(0, 'utf8');
try { process.exit(eval(process.argv[1]) ? 0 : 1) } catch (error) { console.log(`${error}`); process.exit(2) }";

/// `config.model` and `trials_per_task` are passed over: they are for the command line to say.
pub fn read(suite: &Source, inputs: &Inputs, faults: &RefCell<Faults>) -> Vec<Case> {
    let config = suite.root.get("config").unwrap_or(suite.root);
    let shared: Vec<_> =
        each(suite.root, "graders").map(|node| grader(suite, node, inputs)).collect();
    let is_injected = config.get("inject_skill_body").and_then(Node::flag).unwrap_or(true);
    let timeout = suite.seconds(config, "timeout_seconds");
    let mut cases = Vec::new();
    for file in task_files(suite) {
        match Document::read(&file) {
            Ok(document) => cases.extend(task(&Source::new(&document, faults), inputs)),
            Err(error) => faults.borrow_mut().errors.push(error),
        }
    }
    for case in &mut cases {
        case.assertions.splice(0..0, shared.iter().cloned());
        case.timeout = case.timeout.or(timeout);
        if !is_injected {
            case.load = Load::Natural;
        }
    }
    cases
}

fn task_files(suite: &Source) -> Vec<PathBuf> {
    let folder = folder_of(suite.path);
    let all = Walk::of(folder).data_files;
    let mut files = Vec::new();
    for node in each(suite.root, "tasks") {
        let glob = node.text().and_then(confine);
        let glob =
            glob.and_then(|glob| GlobBuilder::new(&glob).literal_separator(true).build().ok());
        let glob = glob.map(|glob| glob.compile_matcher());
        let matches = |file: &&PathBuf| {
            glob.as_ref()
                .zip(file.strip_prefix(folder).ok())
                .is_some_and(|(glob, it)| glob.is_match(it))
        };
        let found: Vec<_> = all.iter().filter(matches).collect();
        if found.is_empty() {
            suite.error(
                node,
                "this names no task file",
                "write a glob from the suite's folder, such as tasks/*.yaml",
            );
        }
        for file in found {
            if !files.contains(file) {
                files.push(file.clone());
            }
        }
    }
    files
}

fn task(source: &Source, inputs: &Inputs) -> Option<Case> {
    let root = source.root;
    let given = root.get("inputs").unwrap_or(root);
    let Some(prompt) = text(given, "prompt") else {
        source.error(root, "the task has no prompt", "write it under `inputs`, as `prompt`");
        return None;
    };
    source.expect_keys(root, TASK_KEYS);
    root.get("inputs").inspect(|it| source.expect_keys(it, "prompt files follow_up_prompts"));
    let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
    let mut case = source.case(root, text(root, "id").unwrap_or(&stem), prompt);
    case.name = text(root, "name").map(str::to_owned);
    case.timeout = source.seconds(root, "timeout_seconds");
    if root.get("enabled").and_then(Node::flag) == Some(false) {
        case.block_as_switched_off();
    }
    if given.get("follow_up_prompts").is_some() {
        case.block_as_conversation();
    }
    for file in each(given, "files") {
        match (file.text().or_else(|| text(file, "path")), text(file, "content")) {
            (Some(path), Some(content)) => inputs.add_text(source, file, &mut case, path, content),
            (Some(path), None) => inputs.add_found(source, file, &mut case, path, path),
            (None, _) => inputs.refuse(source, file, &mut case, "an input has no `path`"),
        }
    }
    case.assertions.extend(each(root, "graders").map(|node| grader(source, node, inputs)));
    if let Some(node) = root.get("expected") {
        if node.get("should_trigger").and_then(Node::flag) == Some(false) {
            case.load = Load::Natural;
        }
        case.assertions.extend(expected(source, node));
    }
    Some(case)
}

fn expected(source: &Source, node: &Node) -> Vec<Assertion> {
    source.expect_keys(
        node,
        "output_contains output_not_contains output_contains_any outcomes behavior should_trigger",
    );
    let search = |item: &Node, times| {
        let words = item.text().unwrap_or_default();
        let is_pattern = words.starts_with("(?");
        if is_pattern {
            let message = "this is read as a pattern, since it could never be found as plain text";
            source.warn(item, message, "move it to a `text` grader, under `regex_match`");
        }
        let pattern =
            if is_pattern { Pattern::new(words, "") } else { Pattern::literal(words, true) };
        source.search(item, &Target::Answer, pattern, times)
    };
    let mut all = Vec::new();
    for (key, times) in [("output_contains", AT_LEAST_ONCE), ("output_not_contains", NEVER)] {
        for item in each(node, key) {
            let text = format!("{key} {}", item.text().unwrap_or_default());
            all.push(source.assertion(item, &text, search(item, times.clone())));
        }
    }
    let choices: Vec<_> =
        each(node, "output_contains_any").map(|it| search(it, AT_LEAST_ONCE)).collect();
    if !choices.is_empty() {
        all.push(source.assertion(node, "output_contains_any", Check::Any(choices)));
    }
    if let Some(limits) = node.get("behavior") {
        let checks = behavior(source, limits).into_iter();
        all.extend(checks.map(|(text, check)| source.assertion(limits, &text, check)));
    }
    all
}

/// Each limit, with its name.
fn behavior(source: &Source, config: &Node) -> Vec<(String, Check)> {
    let mut checks = Vec::new();
    for entry in config.entries().unwrap_or_default() {
        let key = entry.key.as_str();
        let tools = |times: std::ops::RangeInclusive<usize>| {
            let check = move |tool| Check::Tool { call: Call::of(tool), times: times.clone() };
            entry.value.texts().map(move |tool| (format!("{key} {tool}"), check(tool)))
        };
        let at_most = |measure| {
            // waza reads 0 as no limit.
            let limit = source.number(config, key).filter(|&limit| limit > 0.0);
            limit.map(|limit| (format!("{key} {limit}"), Check::AtMost(measure, limit as u64)))
        };
        match key {
            "max_tool_calls" => checks.extend(at_most(Measure::ToolCalls)),
            "max_tokens" => checks.extend(at_most(Measure::Tokens)),
            "max_duration_ms" | "max_response_time_ms" => {
                checks.extend(at_most(Measure::Milliseconds))
            }
            "required_tools" => checks.extend(tools(AT_LEAST_ONCE)),
            "forbidden_tools" => checks.extend(tools(NEVER)),
            _ => checks.push((key.into(), unknown(key))),
        }
    }
    checks
}

fn unknown(key: &str) -> Check {
    Check::Unchecked(format!("`{key}` is not known"))
}

fn grader(source: &Source, node: &Node, inputs: &Inputs) -> Assertion {
    let kind = text(node, "type").unwrap_or_default().trim().to_lowercase();
    let kind = kind.as_str();
    let config = node.get("config").unwrap_or(node);
    let check = match kind {
        "text" | "regex" | "keyword" => Check::share(text_checks(source, config, &Target::Answer)),
        "file" => Check::share(file_checks(source, config)),
        "code" => {
            let is_javascript = matches!(text(config, "language"), Some("javascript" | "js"));
            let [program, flag, code] =
                if is_javascript { ["node", "-e", JAVASCRIPT] } else { ["python3", "-c", PYTHON] };
            let expressions = each(config, "assertions").filter_map(Node::text);
            let script =
                |it: &str| source.script(config, &[program, flag, code, &format!("({it}\n)")]);
            Check::share(
                expressions
                    .map(|it| Check::Command(Script { undecided: Some(2), ..script(it) }))
                    .collect(),
            )
        }
        "program" => program(source, config, inputs),
        "prompt" => text(config, "prompt").map_or_else(
            || source.lacks(node, "prompt"),
            |prompt| {
                Check::Judged(format!(
                    "A grader with these instructions would pass the run: {}",
                    prompt.trim()
                ))
            },
        ),
        "behavior" => {
            Check::share(behavior(source, config).into_iter().map(|(_, check)| check).collect())
        }
        "diff" => Check::share(
            each(config, "expected_files").flat_map(|file| diff(source, file, inputs)).collect(),
        ),
        "skill_invocation" => {
            let loaded = |(key, times): (&str, std::ops::RangeInclusive<usize>)| {
                each(config, key).filter_map(Node::text).map(move |name| Check::Tool {
                    call: Call {
                        input: Pattern::literal(&format!("\"{name}\""), false).ok(),
                        ..Call::of("Skill")
                    },
                    times: times.clone(),
                })
            };
            Check::share(
                [("required_skills", AT_LEAST_ONCE), ("forbidden_skills", NEVER)]
                    .into_iter()
                    .flat_map(loaded)
                    .collect(),
            )
        }
        "" => source.lacks(node, "type"),
        _ => Check::Unchecked(format!("graders of type `{kind}` are not run")),
    };
    let mut assertion = source.assertion(node, text(node, "name").unwrap_or(kind), check);
    assertion.is_judged = kind == "prompt";
    assertion
}

fn text_checks(source: &Source, config: &Node, target: &Target) -> Vec<Check> {
    let mut checks = Vec::new();
    for entry in config.entries().unwrap_or_default() {
        let key = entry.key.as_str();
        let pattern = |words| match key {
            "contains" | "not_contains" | "must_contain" | "must_not_contain" => {
                Some(Pattern::literal(words, true))
            }
            "contains_cs" | "not_contains_cs" => Some(Pattern::literal(words, false)),
            "regex_match" | "regex_not_match" | "must_match" | "must_not_match" => {
                Some(Pattern::new(words, ""))
            }
            _ => None,
        };
        let times = if key.contains("not_") { NEVER } else { AT_LEAST_ONCE };
        let items =
            entry.value.each().filter(|_| !matches!(key, "path" | "type" | "name" | "weight"));
        for (item, words) in items.filter_map(|item| Some((item, item.text()?))) {
            checks.push(
                pattern(words).map_or_else(
                    || unknown(key),
                    |it| source.search(item, target, it, times.clone()),
                ),
            );
        }
    }
    checks
}

fn file_checks(source: &Source, config: &Node) -> Vec<Check> {
    let mut checks = Vec::new();
    for (key, exists) in [("must_exist", true), ("must_not_exist", false)] {
        let paths = each(config, key).filter_map(|node| Some((node, node.text()?)));
        checks.extend(paths.map(|(node, path)| source.file_exists(node, path, false, exists)));
    }
    for node in each(config, "content_patterns") {
        match text(node, "path") {
            Some(path) => checks.extend(text_checks(source, node, &Target::File(path.into()))),
            None => checks.push(source.lacks(node, "path")),
        }
    }
    checks
}

/// Words that name a file of the suite become its full path, since the program starts elsewhere.
fn program(source: &Source, config: &Node, inputs: &Inputs) -> Check {
    let Some(command) = text(config, "command") else { return source.lacks(config, "command") };
    let resolved = |word: &str| {
        let file = inputs.locate(word).ok().filter(|file| file.is_file() && !is_fixture(file));
        file.and_then(|file| file.canonicalize().ok())
            .map_or(word.into(), |it| it.to_string_lossy().into())
    };
    let words = [command].into_iter().chain(each(config, "args").filter_map(Node::text));
    Check::Command(Script { words: words.map(resolved).collect(), ..source.script(config, &[]) })
}

fn is_fixture(file: &Path) -> bool {
    folder_of(file).ends_with("fixtures")
}

fn diff(source: &Source, node: &Node, inputs: &Inputs) -> Vec<Check> {
    let Some(path) = text(node, "path") else { return vec![source.lacks(node, "path")] };
    let Some(path) = confine(path) else { return vec![source.outside(node)] };
    let snapshot = text(node, "snapshot").map(|name| {
        let read = |file: PathBuf| read_bytes(&file, 64 * MIB).map_err(|error| error.message);
        match inputs.locate(name).map_err(str::to_owned).and_then(read) {
            Ok(content) => Check::SameAs { path: path.clone(), content },
            Err(fault) => {
                source.broken(node, &format!("`{name}` {fault}"), "name a file of the repository")
            }
        }
    });
    // A fragment that starts with `-` must be gone.
    let fragments = each(node, "contains").filter_map(Node::text).map(|fragment| {
        let times = if fragment.starts_with('-') { NEVER } else { AT_LEAST_ONCE };
        let words = fragment.strip_prefix(['+', '-']).unwrap_or(fragment).trim();
        source.search(node, &Target::File(path.clone()), Pattern::literal(words, false), times)
    });
    snapshot.into_iter().chain(fragments).collect()
}
