use super::{Fault, Level, RULES, Rule, Subject, rules_named};
use crate::check::rule::Location;
use crate::text::did_you_mean;

pub const RULE: Rule = Rule {
    id: "comment.ignore",
    level: Level::Warning,
    summary: "a `skillcue: ignore` comment names no known rule",
    explanation: r"
It silences nothing. Give a rule's id or a family, as in `<!-- skillcue: ignore references.exist -->`.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let faults = subject.directives().filter_map(|directive| {
        let fault = match directive.names.iter().find(|name| rules_named(name).is_empty()) {
            Some(name) => {
                let help = did_you_mean(name, RULES.iter().map(|rule| rule.id));
                Fault::new(format!("there is no rule `{name}` to ignore"), help)
            }
            None if directive.names.is_empty() => Fault::new(
                "this comment names no rule to ignore",
                "add the id that the finding shows",
            ),
            None => return None,
        };
        let (file, text) = subject.texts().find(|(file, _)| **file == directive.file)?;
        Some(fault.at(Location::of(file.clone(), text, directive.span.clone())))
    });
    faults.collect()
}
