use super::frontmatter_key::{KNOWN, SPECIFIED};
use super::{Fault, Level, Rule, Subject};
use crate::text::shorten;

pub const RULE: Rule = Rule {
    id: "frontmatter.upload",
    level: Level::Note,
    summary: "claude.ai and the Claude API would refuse the skill",
    explanation: r#"
An uploaded skill may have only the specification's six fields, no `<` or `>` in its description, no
"claude" or "anthropic" in its name, and at most 200 files. The agent CLIs do not mind, so these are
notes. They warn when `--rule` asks for this rule, or the settings do.
"#,
    fixes: false,
    check,
};

const MAX_FILES: usize = 200;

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
    if subject.is_graded_as_pi() {
        return faults;
    }
    faults.extend(other_fields(subject));
    let files = subject.bundled_files().len();
    if files > MAX_FILES {
        let message =
            format!("the skill has {files} files: an upload of more than {MAX_FILES} is refused");
        faults.push(Fault::new(message, "merge small files, or leave some out"));
    }
    if subject.shared.options.grading.is_asked_for(&RULE) {
        faults.iter_mut().for_each(|fault| fault.level = Some(Level::Warning));
    }
    faults
}

fn other_fields(subject: &Subject) -> Option<Fault> {
    let entries = subject.skill.frontmatter.fields.entries()?.iter();
    let others: Vec<_> =
        entries.filter(|entry| !KNOWN[..SPECIFIED].contains(&entry.key.as_str())).collect();
    let place = subject.at(others.first()?.key_span.clone());
    let keys: Vec<_> = others.iter().map(|entry| entry.key.as_str()).collect();
    let message = format!(
        "an upload to claude.ai or the API is refused for `{}`",
        shorten(&keys.join("`, `"), 120)
    );
    Some(Fault::new(message, "move what is only yours under `metadata`").at(place))
}
