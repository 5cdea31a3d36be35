use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "frontmatter.upload",
    level: Level::Note,
    summary: "claude.ai and the Claude API would refuse the skill",
    explanation: r#"
An uploaded skill may not have `<` or `>` in its description, nor "claude" or "anthropic" in its
name. The agent CLIs do not mind. Turn this rule off if you never upload.

Uploads also take only the specification's six fields. That is not reported, as a vendor's field is
valid where it is used.
"#,
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let mut faults = Vec::new();
    if subject.skill.description.contains(['<', '>']) {
        let message =
            "the description has `<` or `>`: an upload to claude.ai or the API is refused";
        faults.push(
            Fault::new(message, "write it without angle brackets")
                .at(subject.at_field("description")),
        );
    }
    let name = subject.skill.name.to_lowercase();
    if let Some(word) = ["claude", "anthropic"].into_iter().find(|word| name.contains(word)) {
        let message = format!(
            "the name has the reserved word `{word}`: an upload to claude.ai or the API is refused"
        );
        faults.push(Fault::new(message, "choose another name").at(subject.at_field("name")));
    }
    faults
}
