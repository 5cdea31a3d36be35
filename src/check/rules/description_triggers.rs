use super::{Fault, Level, Rule, Subject};
use crate::check::keywords::is_mostly_latin;
use crate::check::passage::Cue;

pub const RULE: Rule = Rule {
    id: "description.triggers",
    level: Level::Style,
    summary: "the description does not say when to use the skill",
    explanation: r#"
It has no phrase such as "use when", "use for" or "when the user", and no verb of a request such as
"review", "deploy" or "troubleshoot". A `when_to_use` field is enough. Descriptions that are not in
the Latin alphabet are not checked.
"#,
    fixes: false,
    check,
};

static HINT: Cue = Cue::new(
    r"(?x)\b(used?\ (this\ skill\ |this\ |it\ )?(only\ |proactively\ )?(when|whenever|for|if|to|before|after)
      |when(ever)?\ (to\ use|the\ user|a\ user|users?|you|asked)|invoke|triggers?|asks?\ for|mentions?
      |troubleshoot|review|validate|evaluate|audit|generate|deploy|refactor|research|diagnos[a-z]*|security|test|quality)\b",
);

fn check(subject: &Subject) -> Vec<Fault> {
    let lacks_hint = |text: &str| !HINT.is_in(text) && is_mostly_latin(text);
    if subject.skill.when_to_use.is_some() || !subject.listed_description().is_some_and(lacks_hint)
    {
        return Vec::new();
    }
    vec![
        Fault::new(RULE.summary, "add a sentence that starts with \"Use when\"")
            .at(subject.at_field("description")),
    ]
}
