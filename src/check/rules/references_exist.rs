use super::{Fault, Level, Rule, Subject};
use crate::check::references::{Presence, Reference};
use crate::check::rule::MAX_FAULTS;
use crate::text::show_path;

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

These are not reported: placeholders, examples, files that the skill has the agent create, paths in
the user's project, files of another skill that is named beside them, and paths that lead somewhere
from the plugin's or the repository's folder. In a code block, only a command that runs or reads
one of the skill's own files counts.
",
    fixes: false,
    check: |subject| check(subject, Presence::Missing),
};

pub const UNRESOLVED: Rule = Rule {
    id: "references.unresolved",
    level: Level::Warning,
    summary: "a link or path leads nowhere, but may not be meant to",
    explanation: r#"
Like `references.exist`, where the text leaves room for doubt: a broken link into what may be the
user's project, a path in an example, or a command that runs `scripts/x` in a skill that has no
`scripts` folder. If the file is the skill's own, add it. If not, say whose it is, as in "the
project's `scripts/deploy.sh`".
"#,
    fixes: false,
    check: |subject| check(subject, Presence::Doubtful),
};

fn check(subject: &Subject, presence: Presence) -> Vec<Fault> {
    let references = subject.references().iter().filter(|reference| reference.presence == presence);
    references.take(MAX_FAULTS).map(|reference| fault(subject, reference)).collect()
}

fn fault(subject: &Subject, reference: &Reference) -> Fault {
    let path = &reference.path;
    let message = match reference.presence {
        _ if reference.is_link => format!("the link to `{path}` is broken"),
        _ if path.contains(['*', '?']) => format!("no file matches `{path}`"),
        Presence::Missing => format!("the referenced file `{path}` is missing"),
        _ => format!("`{path}` is not in the skill"),
    };
    let help = match (&reference.lookalike, reference.presence) {
        (Some(file), _) => format!("did you mean `{}`?", show_path(file)),
        (None, Presence::Missing) => {
            "add the file, or mend the path; it starts from the skill's folder".into()
        }
        (None, _) => "add the file, or say that it belongs to the user's project".into(),
    };
    Fault::new(message, help).at(subject.at(reference.span.clone())).evidence(path)
}
