use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause};
use crate::check::rule::Location;
use crate::skill::{Roster, SKILL_FILE};
use crate::text::{Encoding, show_path};
use std::path::Path;

pub const EXISTS: Rule = Rule {
    id: "skill_path.exists",
    level: Level::Failure,
    summary: "a path that was given does not exist",
    explanation: r"
One of several paths on the command line leads nowhere. The others are still checked.
",
    fixes: false,
    check: |_| Vec::new(),
};

pub const READ: Rule = Rule {
    id: "skill_path.read",
    level: Level::Failure,
    summary: "a skill cannot be read",
    explanation: r"
A SKILL.md or a folder cannot be opened, or the file is not text or is larger than 2 MiB. No other
rule runs on it.

A file in UTF-16 or Windows-1252 is read and checked, but most agents drop or garble it, so it is
graded as frontmatter that breaks the specification. Save it as UTF-8.
",
    fixes: false,
    check: encoding,
};

pub const NAME: Rule = Rule {
    id: "skill_path.name",
    level: Level::Warning,
    summary: "the file is not named SKILL.md",
    explanation: r"
Agents load only a file named exactly `SKILL.md`. A `skill.md` with a skill's frontmatter, in a
folder that has no `SKILL.md`, is a skill that no agent will see, and is a failure. Any other Markdown
file that is named on the command line is checked, with a warning: only pi loads such files, from
the top of a skills folder.
",
    fixes: false,
    check: file_name,
};

fn encoding(subject: &Subject) -> Vec<Fault> {
    let saved_as = match subject.skill.encoding {
        Encoding::Utf8 | Encoding::Utf8Bom => return Vec::new(),
        Encoding::Utf16 { .. } => "UTF-16",
        Encoding::Windows1252 => "Windows-1252",
    };
    let fault = Fault::new(
        format!("the file is saved as {saved_as}, not UTF-8"),
        "save it as UTF-8, with no byte-order mark",
    );
    vec![
        subject
            .impact()
            .explain(fault.graded(Level::Specification), |cause| *cause == Cause::NotUtf8),
    ]
}

fn file_name(subject: &Subject) -> Vec<Fault> {
    let file = &subject.skill.file;
    match file.file_name() {
        Some(name) if name == SKILL_FILE => Vec::new(),
        Some(name) if name.eq_ignore_ascii_case(SKILL_FILE) => vec![misnamed(file)],
        _ => {
            let message = "only pi loads a skill from a file that is not named SKILL.md";
            let others: Vec<_> =
                Agent::ALL.into_iter().filter(|&agent| agent != Agent::Pi).collect();
            vec![Fault::new(message, "move it to NAME/SKILL.md").affecting(others)]
        }
    }
}

fn misnamed(file: &Path) -> Fault {
    let fault = Fault::new(
        format!(
            "the file's name is not in capitals: {} ignore this skill",
            crate::agent_table::all_agents()
        ),
        "rename it to SKILL.md",
    );
    let fault = fault.at(Location::of_line(show_path(file).into(), 1)).graded(Level::Specification);
    Fault { harmed: Agent::ALL.into(), ..fault.affecting(Agent::ALL) }
}

/// What kept files out of the roster.
pub fn of_roster(roster: &Roster) -> impl Iterator<Item = (&'static Rule, Fault)> {
    let unread = roster.errors.iter().map(|error| {
        let is_there = Path::new(&error.file).symlink_metadata().is_ok();
        (if is_there { &READ } else { &EXISTS }, Fault::from(error))
    });
    unread.chain(roster.misnamed_files.iter().map(|file| (&NAME, misnamed(file))))
}
