use std::ops::Range;

use super::{Fault, Level, Rule, Subject};
use crate::check::references::{Presence, Reference, broken_links};
use crate::check::rule::{Fix, Location, MAX_FAULTS};

pub const EXIST: Rule = Rule {
    id: "references.exist",
    level: Level::Failure,
    summary: "a file that the skill refers to is missing",
    explanation: r"
The agent is sent to a file that is not there, and guesses instead. A reference is a Markdown link,
a path under `scripts/`, `references/`, `assets/` or `tests/`, or a path after `{baseDir}`,
`${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`. So is a path under `examples/`, `reference/`,
`resources/`, `rules/`, `templates/` or `workflows/`, if the skill has that folder. A glob needs one
match.

These are not reported: placeholders, examples, outputs, what git ignores, paths in the user's project,
files of another skill that is named beside them, and paths that lead somewhere from the repository's
folder. In a code block, only a command that runs or reads one of the skill's own files counts. A
name in the wrong case is missing on every system. `--fix` corrects a path that can mean only one file.
",
    fixes: true,
    check: |subject| check(subject, &[Presence::Missing]),
};

pub const UNRESOLVED: Rule = Rule {
    id: "references.unresolved",
    level: Level::Warning,
    summary: "a path leads nowhere, but may not be meant as one of the skill's files",
    explanation: r#"
This is like `references.exist`, but for paths that the text leaves in doubt, such as a command that
runs `scripts/x` in a skill with no `scripts` folder. A path that is more likely an example or the
user's is a note. A bare name in the wrong case, such as FORMS.md for forms.md, warns too. If the
file is not the skill's own, say whose it is, as in "the project's `scripts/deploy.sh`".
"#,
    fixes: true,
    check: |subject| check(subject, &[Presence::Doubtful, Presence::Unlikely]),
};

pub const NESTED: Rule = Rule {
    id: "references.nested",
    level: Level::Warning,
    summary: "a link inside a reference file is broken",
    explanation: r"
This reads the Markdown under `references/`, and any other that SKILL.md names. A link is broken if it
leads nowhere from its own file or from the skill's folder. One in an example or a template is a note.
",
    fixes: true,
    check: nested,
};

fn check(subject: &Subject, presences: &[Presence]) -> Vec<Fault> {
    let references =
        subject.references().iter().filter(|reference| presences.contains(&reference.presence));
    let faults = references.take(MAX_FAULTS).map(|reference| {
        let fix =
            repair(&subject.skill.text, reference).map(|(span, with)| Fix::Replace { span, with });
        fault(reference).at(subject.at(reference.span.clone())).fixed_by(fix)
    });
    faults.collect()
}

fn nested(subject: &Subject) -> Vec<Fault> {
    let faults = subject.documents().iter().flat_map(|document| {
        broken_links(subject, document).into_iter().map(|link| {
            let edit = |(span, with)| Fix::Edit { file: document.path.clone(), span, with };
            let place = Location::of(document.file.clone(), &document.text, link.span.clone());
            let mut fault =
                fault(&link).at(place).fixed_by(repair(&document.text, &link).map(edit));
            if link.target.is_none() {
                fault.help = "add the file, or fix the link".into();
            }
            fault
        })
    });
    faults.take(MAX_FAULTS).collect()
}

fn fault(reference: &Reference) -> Fault {
    let path = &reference.path;
    let is_other_case = reference
        .target
        .as_ref()
        .is_some_and(|target| target.is_only && target.path.eq_ignore_ascii_case(path));
    let message = match reference.presence {
        _ if is_other_case => format!("`{path}` is in the wrong case, so Linux does not find it"),
        _ if reference.is_link => format!("the link to `{path}` is broken"),
        _ if path.contains(['*', '?']) => format!("no file matches `{path}`"),
        Presence::Missing => format!("the referenced file `{path}` is missing"),
        _ => format!("`{path}` is not in the skill"),
    };
    let help = match (&reference.target, reference.presence) {
        (Some(target), _) => format!("did you mean `{}`?", target.path),
        (None, Presence::Missing) => {
            "add the file, or fix the path; it starts from the skill's folder".into()
        }
        (None, _) => "add the file, or say that it belongs to the user's project".into(),
    };
    Fault::new(message, help).evidence(path).noted_if(reference.presence == Presence::Unlikely)
}

/// The part of `text` to replace, and its replacement, if only one file can be meant.
fn repair(text: &str, reference: &Reference) -> Option<(Range<usize>, String)> {
    let Reference { path, span, presence, .. } = reference;
    let target = reference
        .target
        .as_ref()
        .filter(|target| target.is_only && *presence != Presence::Unlikely)?;
    let start = span.start + text[span.clone()].find(path.as_str())?;
    let is_plain = target.path.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    // A label that repeats the path must not go stale.
    let label = format!("{path}](");
    let is_repeated =
        text[..start].strip_suffix(&label).is_some_and(|before| before.ends_with('['));
    is_plain.then(|| match is_repeated {
        true => (start - label.len()..start + path.len(), format!("{0}]({0}", target.path)),
        false => (start..start + path.len(), target.path.clone()),
    })
}
