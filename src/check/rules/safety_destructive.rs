use std::sync::Arc;

use super::{Fault, Level, Rule, Subject};
use crate::check::destructive::{self, Destructive, Intent, sure};
use crate::check::language::is_english;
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

It is a failure only when it is an instruction, in English, whose target is outside the skill's own
files. Removing build output, a cache or a temporary folder is not reported, nor is a prohibition. A
target that is a placeholder or an unknown variable warns. It is only a note in an example, in a
list of recipes or in another language, and for a folder that is recreated, used by a program nearby
or removed along with build output.
"#,
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let text = &*subject.skill.text;
    // The `pi` profile stops at the wording.
    let settle = |worded: Intent, surely: &dyn Fn() -> Intent| match worded {
        _ if subject.is_graded_as_pi() => worded,
        Intent::Run => surely(),
        Intent::Doubtful => surely().max(Intent::Unlikely),
        _ => worded,
    };
    let mut faults = in_file(&subject.file, text, |command| {
        let outline = subject.outline();
        settle(destructive::in_skill(command, text, outline), &|| {
            sure::in_skill(command, text, outline)
        })
    });
    for script in &subject.bundle().scripts {
        faults.extend(in_file(&script.file, &script.text, |command| {
            let at_most =
                || if is_english(text, subject.outline()) { Intent::Run } else { Intent::Unlikely };
            let surely = || sure::by_aim(command, &script.text).max(at_most());
            settle(destructive::in_script(command, script, text), &surely)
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
            Intent::Unlikely => Level::Note,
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
