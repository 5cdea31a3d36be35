use std::ops::Range;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Cause;
use crate::check::fix::{is_plainly_comment, quoting};
use crate::skill::Skill;
use crate::text::{Style, Value};

pub const RULE: Rule = Rule {
    id: "frontmatter.cut",
    level: Level::Portability,
    summary: "agents cut the description short",
    explanation: r#"
Without quotes, YAML reads ` #` as the start of a comment, and a first word that starts with `&` or
`!` as syntax. The file is valid, nothing complains, and the model never sees those words. Claude
Code also ends the frontmatter at any `---`, even inside quotes.

```yaml
description: Post to #general when a build fails     # the model sees only: Post to
description: "Post to #general when a build fails"
```

`--fix` quotes the value, unless the text could be a real comment. A `# ` after a full stop or after
two spaces is clearly a comment, and only gets a note.
"#,
    fixes: true,
    check,
};

const LISTED_FIELDS: [&str; 2] = ["description", "when_to_use"];

fn check(subject: &Subject) -> Vec<Fault> {
    let causes = subject.impact().causes().into_iter();
    let faults = causes.filter_map(|cause| {
        let fault = match cause {
            Cause::Comment => return Some(comment(subject)),
            Cause::Marker => Fault::of_cause(cause)
                .at(subject.at_field("description"))
                .fixed_by(quoting(subject.skill, "description")),
            Cause::Dashes => dashes(subject),
            _ => return None,
        };
        Some(subject.impact().explain(fault, |other| other == cause))
    });
    faults.collect()
}

fn comment(subject: &Subject) -> Fault {
    let skill = subject.skill;
    let found = LISTED_FIELDS.into_iter().find_map(|key| Some((key, comment_after(skill, key)?)));
    let (key, span) = found.unzip();
    let location =
        span.clone().map_or_else(|| subject.at_field("description"), |span| subject.at(span));
    let fault = Fault::of_cause(&Cause::Comment).at(location);
    let mut fault = subject.impact().explain(fault, |cause| *cause == Cause::Comment);
    if span.is_some_and(|span| is_plainly_comment(&skill.text, span.start)) {
        fault.help = "if that is not meant as a comment, put the value in quotes".into();
        return fault.graded(Level::Note);
    }
    if key == Some("description") {
        // An agent that drops the skill for another fault would cut it once that is mended.
        fault.harmed = subject.impact().harmed();
    }
    fault.fixed_by(key.and_then(|key| quoting(skill, key)))
}

/// The comment on the last line of a value that has no quotes.
fn comment_after(skill: &Skill, key: &str) -> Option<Range<usize>> {
    let entry = skill.frontmatter.fields.entry(key)?;
    let Value::Scalar(scalar) = &entry.value.value else { return None };
    let from = if entry.value.is_null() { entry.key_span.end } else { entry.value.span.end };
    let rest = skill.text.get(from..)?.lines().next().filter(|_| scalar.style == Style::Plain)?;
    Some(from + rest.find('#')?..from + rest.len())
}

fn dashes(subject: &Subject) -> Fault {
    let yaml = subject.skill.frontmatter.yaml.clone().unwrap_or_default();
    let at = yaml.start + subject.skill.text[yaml].find("---").unwrap_or(0);
    Fault::of_cause(&Cause::Dashes).at(subject.at(at..at + 3))
}
