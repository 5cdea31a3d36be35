//! What makes a case's score mean less than it seems to, and can be seen before any run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::source::Faults;
use crate::eval::case::{Case, Check, InputSource, Target};
use crate::files::read_text;
use crate::sandbox::SUITE_VARIABLE;
use crate::skill::{Skill, real_path};
use crate::text::{InputError, MIB, Position, shorten};

/// `skills` are those that the baseline lacks, and `suite_files` are real paths.
pub fn lint(
    case: &mut Case,
    skills: &[&Skill],
    suite_files: &HashSet<PathBuf>,
    faults: &mut Faults,
) {
    let fault = |file: &Path, line, message: String, help: &str| {
        InputError::new(file, message, help).at(Position { line, column: 1 })
    };
    // A folder that the suite shares with a skill or the repository is not shown to commands.
    for assertion in case.assertions.iter_mut().filter(|_| case.folder.is_none()) {
        let reads_suite = |check: &Check| matches!(check, Check::Command(it) if it.words.concat().contains(SUITE_VARIABLE));
        if assertion.check.any(&reads_suite) {
            let why = format!("${SUITE_VARIABLE} is set only for a suite in a folder of its own");
            let help = "move the suite and its scripts to evals/";
            assertion.check = Check::Unchecked(format!("{why}; {help}"));
            faults.warnings.push(fault(&assertion.file, assertion.line, why, help));
        }
    }
    for assertion in case.assertions.iter().filter(|assertion| assertion.is_scored) {
        if let Some(why) = why_certain(&assertion.check, case) {
            let message = format!("`{}` {why}", shorten(&assertion.text, 60));
            let help = "check for something that only good work brings about";
            faults.warnings.push(fault(&assertion.file, assertion.line, message, help));
        }
    }
    let prompt = without_call(case.baseline_prompt.as_ref().unwrap_or(&case.prompt), skills);
    if let Some(skill) = skills.iter().find(|skill| names_skill(prompt, &skill.name)) {
        let message =
            format!("the prompt names the skill `{}`, even in the trials without it", skill.name);
        let help = "leave the name out, or give the case a `prompt_baseline`";
        faults.warnings.push(fault(&case.file, case.line, message, help));
    }
    if prompt.is_empty() {
        case.block(
            "its prompt only calls the skill, which leaves no task for the trials without it",
            "write the task after the call, or give the case a `prompt_baseline`",
        );
    }
    let is_answer = |path: &&String| {
        let name = path.rsplit('/').next().unwrap_or_default();
        name.to_lowercase().starts_with("expected") && !case.prompt.contains(name)
    };
    if let Some(path) = case.inputs.iter().map(|input| &input.to).find(is_answer) {
        let message =
            format!("the agent is given {path}, whose name suggests that it has the answers");
        let help = "take it out of the case's files, unless the task needs it";
        faults.warnings.push(fault(&case.file, case.line, message, help));
    }
    // An input that is the suite would hand over the answers, and one that is the skill would
    // hand it to the baseline.
    let skill_files: Vec<_> = skills.iter().map(|skill| real_path(&skill.file)).collect();
    let (before, mut has_skill) = (case.inputs.len(), false);
    case.inputs.retain(|input| {
        let InputSource::File(file) = &input.source else { return true };
        let real = real_path(file);
        has_skill |= skill_files.contains(&real);
        !suite_files.contains(&real)
    });
    if case.inputs.len() < before {
        let message = "the suite itself is among the inputs, and is not given to the agent".into();
        faults.warnings.push(fault(
            &case.file,
            case.line,
            message,
            "keep inputs in a folder of their own",
        ));
    }
    if has_skill {
        case.block(
            "the skill itself is among its inputs, so no trial would be without it",
            "give it a copy of another skill to work on",
        );
    }
    if case.assertions.is_empty() {
        case.block(
            "it has no assertion and no `expected_output`",
            "add one, or run it with `skillcue trigger`",
        );
    } else if case.assertions.iter().all(|it| !it.is_scored) {
        case.block(
            "it only checks which skills load",
            "run it with `skillcue trigger`, or add an assertion about the work",
        );
    } else if case.assertions.iter().all(|it| !it.is_scored || it.unchecked().is_some()) {
        case.block(
            "none of its assertions can be checked",
            "`skillcue eval --list --verbose` gives the reasons",
        );
    }
}

/// `/name`, `$name`, "Use /name to" or "Using the name skill," at the start of a prompt.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"`?[/$]([a-z0-9_:.-]+)`?(?: skill)?|`?([a-z0-9_:.-]+)`? skill";
    let sentence = format!("(?:please )?(?:use|using|run|invoke) (?:the )?(?:{name})(?: to|[,:])");
    Regex::new(&format!(r"(?i)^(?:[/$](\S+)|{sentence})(?:\s+|$)")).expect("the pattern is valid")
});

/// `prompt` without the words at its start by which it calls one of `skills`.
pub fn without_call<'a>(prompt: &'a str, skills: &[&Skill]) -> &'a str {
    let rest = CALL.captures(prompt).and_then(|call| {
        let name = call.iter().skip(1).flatten().next()?.as_str();
        skills.iter().any(|skill| skill.answers_to(name)).then(|| &prompt[call[0].len()..])
    });
    rest.unwrap_or(prompt)
}

/// A skill called `pdf` is not named by every prompt about a PDF.
pub fn names_skill(prompt: &str, name: &str) -> bool {
    let words: Vec<_> = prompt
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| "`'\".,:;!?()*".contains(c)))
        .collect();
    let is_name = |word: &str| word.eq_ignore_ascii_case(name);
    words.iter().any(|word| word.strip_prefix(['/', '$']).is_some_and(is_name))
        || words.windows(2).any(|pair| is_name(pair[0]) && pair[1].eq_ignore_ascii_case("skill"))
}

/// Why the check passes whatever the agent does, or before it does anything.
fn why_certain(check: &Check, case: &Case) -> Option<&'static str> {
    const ALWAYS: &str = "cannot fail";
    const ALREADY: &str = "holds before the agent starts";
    match check {
        Check::Text { times, .. } | Check::Tool { times, .. } if *times == (0..=usize::MAX) => {
            Some(ALWAYS)
        }
        Check::Text { target, pattern, times } if *times == (1..=usize::MAX) => match target {
            Target::File(path) => {
                let text = match &case.inputs.iter().find(|input| input.to == *path)?.source {
                    InputSource::File(file) => read_text(file, MIB).ok()?.text,
                    InputSource::Text(text) => text.clone(),
                };
                (pattern.is_in(&text) == Ok(true)).then_some(ALREADY)
            }
            _ => pattern.is_always_found().then_some(ALWAYS),
        },
        Check::File { glob, is_new: false, exists: true } => {
            case.inputs.iter().any(|input| glob.is_match(&input.to)).then_some(ALREADY)
        }
        Check::Command(script) => {
            let line = script.words.last()?.trim().trim_end_matches(';');
            let last = line.rsplit([';', '\n']).next()?.rsplit("||").next()?.trim();
            let may_exit_early =
                line.trim_end_matches("exit 0").contains("exit") || line.contains("set -e");
            (matches!(last, "true" | ":" | "exit 0") && !may_exit_early).then_some(ALWAYS)
        }
        Check::All(checks) | Check::Share(checks) => {
            checks.iter().map(|it| why_certain(it, case)).reduce(Option::and)?
        }
        Check::Any(checks) => checks.iter().find_map(|it| why_certain(it, case)),
        _ => None,
    }
}
