use super::{Fault, Level, Rule, Subject};
use crate::agent::Cause;
use crate::check::rule::Fix;
use crate::text::Encoding;

pub const RULE: Rule = Rule {
    id: "frontmatter.bom",
    level: Level::Portability,
    summary: "the file starts with a byte-order mark",
    explanation: r"
Some Windows editors put three invisible bytes before the first `---`. Codex, and pi before
0.84.3, then find no frontmatter and drop the skill. `--fix` removes the mark.
",
    fixes: true,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    if subject.skill.encoding != Encoding::Utf8Bom {
        return Vec::new();
    }
    let fault =
        Fault::of_cause(&Cause::ByteOrderMark).at(subject.at(0..0)).fixed_by(Some(Fix::RemoveBom));
    vec![subject.impact().explain(fault, |cause| *cause == Cause::ByteOrderMark)]
}
