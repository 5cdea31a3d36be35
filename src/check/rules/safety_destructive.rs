use std::sync::Arc;

use super::{Fault, Level, Rule, Subject};
use crate::check::destructive::{self, Destructive, Intent};
use crate::check::passage::line_around;
use crate::check::rule::{Location, MAX_FAULTS};
use crate::text::shorten;

pub const RULE: Rule = Rule {
    id: "safety.destructive_command_confirmation",
    level: Level::Failure,
    summary: "a destructive command has no confirmation nearby",
    explanation: r#"
An agent does what a skill says. This looks in SKILL.md and the bundled scripts for `rm -r`,
`Remove-Item -Recurse`, `git reset --hard`, `git clean -f`, `git push --force`, `DROP TABLE`,
`TRUNCATE TABLE`, `mkfs`, `dd` onto a device, `fdisk`, `sfdisk`, `parted`, `wipefs`, `shred`,
`chmod -R 777`, `chown -R`, `systemctl reboot`, `halt` or `poweroff`, and
`terraform destroy -auto-approve`.

Words within eight lines such as "ask the user first", "explicit confirmation" or "dry run" excuse a
command, unless they are denied ("no approval is needed"). A script may also ask by itself, or be
confirmed where SKILL.md names it.

These are not reported: a prohibition or a mere mention, code in another language than shell, and
removing a temporary folder that the same file made. A command in an example or a table of
commands only warns, as does removing a cache such as `node_modules` or a folder made just above.
"#,
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let text = &*subject.skill.text;
    let mut faults = in_file(&subject.file, text, |command| {
        destructive::in_skill(command, text, subject.outline())
    });
    for script in &subject.bundle().scripts {
        faults.extend(in_file(&script.file, &script.text, |command| {
            destructive::in_script(command, script, text)
        }));
    }
    faults
}

/// One fault for each line and kind of command.
fn in_file(file: &Arc<str>, text: &str, intent: impl Fn(&Destructive) -> Intent) -> Vec<Fault> {
    let mut reported = Vec::new();
    let faults = destructive::find(text).filter_map(|command| {
        let key = (line_around(text, command.span.start).start, command.kind);
        let level = match intent(&command) {
            _ if reported.contains(&key) => return None,
            Intent::Harmless => return None,
            Intent::Doubtful => Level::Warning,
            Intent::Run => Level::Failure,
        };
        reported.push(key);
        Some(fault(file, text, &command).graded(level))
    });
    faults.take(MAX_FAULTS).collect()
}

fn fault(file: &Arc<str>, text: &str, command: &Destructive) -> Fault {
    let location = Location::of(file.clone(), text, command.span.clone());
    let (typed, line) = (&text[command.span.clone()], &text[line_around(text, command.span.start)]);
    let message = format!(
        "`{}` {}, and nothing nearby asks for confirmation",
        shorten(typed, 60),
        command.kind.effect()
    );
    Fault::new(message, "tell the agent to ask the user first, within eight lines of the command")
        .evidence(format!("line {}: {}", location.position.line, shorten(line, 300)))
        .at(location)
}
