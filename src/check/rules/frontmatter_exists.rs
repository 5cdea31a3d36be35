use super::{Fault, Level, Rule, Subject};
use crate::agent::Cause;
use crate::check::rule::Fix;
use crate::skill::FlawKind;

pub const RULE: Rule = Rule {
    id: "frontmatter.exists",
    level: Level::Specification,
    summary: "the file does not start with frontmatter",
    explanation: r"
A SKILL.md starts, on its very first line, with YAML between two lines of `---`. Without that,
four agents drop the skill, and Claude Code lists the file's first line as its description. One
blank line above the opening `---` is enough to cause this, and `--fix` removes it.
",
    fixes: true,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let frontmatter = &subject.skill.frontmatter;
    let faults = frontmatter.flaws.iter().filter_map(|flaw| {
        let (cause, fix) = match flaw.kind {
            FlawKind::Missing => (Cause::NoFrontmatter, None),
            FlawKind::Unclosed => (Cause::UnclosedFrontmatter, None),
            FlawKind::LeadingBlankLines => (
                Cause::LeadingBlankLines,
                Some(Fix::Replace { span: flaw.span.clone(), with: String::new() }),
            ),
            _ => return None,
        };
        let fault = Fault::of_cause(&cause).at(subject.at(flaw.span.clone())).fixed_by(fix);
        Some(subject.impact().explain(fault, |other| *other == cause))
    });
    faults.collect()
}
