use serde::de::IgnoredAny;

use super::{Fault, Level, Rule, Subject};
use crate::check::rule::Location;
use crate::files::read_text;
use crate::suite::{self, RoutingFault, Suites};
use crate::text::{MIB, show_path};

pub const PARSE: Rule = Rule {
    id: "routing.fixture.parse",
    level: Level::Failure,
    summary: "a routing fixture is not valid JSON",
    explanation: r"
Routing fixtures are `tests/routing.json`, `tests/routing/*.json` and
`tests/fixtures/*routing*.json`. Only the first problem in each file is reported. One with a
comment, a trailing comma or single quotes is still read; it warns, as other tools refuse it, and
fails under `--profile pi`.
",
    fixes: false,
    check: |subject| [check(subject, Some(RoutingFault::Parse)), loose_json(subject)].concat(),
};

pub const SCHEMA: Rule = Rule {
    id: "routing.fixture.schema",
    level: Level::Failure,
    summary: "a routing fixture is not a JSON object",
    explanation: r#"
It holds two lists of prompts. Other keys, such as `notes` and `ambiguous`, are accepted.

```json
{"skill": "ledger", "should_trigger": ["…"], "should_not_trigger": ["…"]}
```
"#,
    fixes: false,
    check: |subject| check(subject, Some(RoutingFault::Schema)),
};

pub const SHOULD_TRIGGER: Rule = Rule {
    id: "routing.fixture.should_trigger",
    level: Level::Failure,
    summary: "`should_trigger` is missing, or is not a list of strings",
    explanation: r"
A routing fixture lists the prompts that should fire the skill under this key.
",
    fixes: false,
    check: |subject| check(subject, Some(RoutingFault::ShouldTrigger)),
};

pub const SHOULD_NOT_TRIGGER: Rule = Rule {
    id: "routing.fixture.should_not_trigger",
    level: Level::Failure,
    summary: "`should_not_trigger` is missing, or is not a list of strings",
    explanation: r"
A routing fixture lists the prompts that should not fire the skill under this key.
",
    fixes: false,
    check: |subject| check(subject, Some(RoutingFault::ShouldNotTrigger)),
};

pub const MALFORMED: Rule = Rule {
    id: "suite.malformed",
    level: Level::Failure,
    summary: "a suite of prompts is malformed",
    explanation: r"
A suite that `skillcue trigger` would run cannot be parsed, has a case with no prompt or no readable
label, or names a skill that is not there. Its cases would test nothing.
",
    fixes: false,
    check: |subject| check(subject, None),
};

fn check(subject: &Subject, kind: Option<RoutingFault>) -> Vec<Fault> {
    let faults = subject.suites().faults.iter().filter(|fault| fault.routing == kind);
    faults.map(|fault| Fault::from(&fault.error)).collect()
}

/// The fixtures that skillcue reads and a strict parser does not.
fn loose_json(subject: &Subject) -> Vec<Fault> {
    let suites = subject.suites();
    let faults = suites.routing_fixtures.iter().filter_map(|path| {
        let file = show_path(path);
        let is_reported = |fault: &&suite::Fault| {
            fault.error.file == file && fault.routing == Some(RoutingFault::Parse)
        };
        let text =
            read_text(path, 64 * MIB).ok().filter(|_| !suites.faults.iter().any(is_reported))?.text;
        let error = serde_json::from_str::<IgnoredAny>(&text).err()?;
        let reason = error.to_string();
        let reason = reason.split(" at line ").next().unwrap_or_default();
        let message = format!(
            "this is not strict JSON ({reason}): skillcue reads it, but other tools will refuse it"
        );
        let fault =
            Fault::new(message, "use double quotes, and remove comments and trailing commas");
        let fault = fault.at(Location::of_whole_line(file.into(), &text, error.line()));
        Some(if subject.is_graded_as_pi() { fault } else { fault.graded(Level::Warning) })
    });
    faults.collect()
}

/// The faults of suites that belong to no skill of the roster.
pub fn of_no_skill(suites: &Suites) -> impl Iterator<Item = (&'static Rule, Fault)> {
    suites.faults.iter().filter(|fault| fault.skill.is_none()).map(
        |suite::Fault { error, routing, .. }| {
            let rule = match routing {
                Some(RoutingFault::Parse) => &PARSE,
                Some(RoutingFault::Schema) => &SCHEMA,
                Some(RoutingFault::ShouldTrigger) => &SHOULD_TRIGGER,
                Some(RoutingFault::ShouldNotTrigger) => &SHOULD_NOT_TRIGGER,
                None => &MALFORMED,
            };
            (rule, Fault::from(error))
        },
    )
}
