use super::{Fault, Level, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "frontmatter.key",
    level: Level::Warning,
    summary: "a key is a near miss for a real one",
    explanation: r"
Agents ignore keys that they do not know, so `disable_model_invocation` or `allowed_tools` does
nothing at all. Keys of your own are fine; only a slip of case, separator or one letter is reported.
",
    fixes: false,
    check,
};

/// The specification's fields, then the vendors'.
const KNOWN: [&str; 20] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "user-invocable",
    "disallowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
];

fn check(subject: &Subject) -> Vec<Fault> {
    let fields = &subject.skill.frontmatter.fields;
    let unknown = fields
        .entries()
        .unwrap_or_default()
        .iter()
        .filter(|entry| !KNOWN.contains(&entry.key.as_str()));
    let faults = unknown.filter_map(|entry| {
        let meant = KNOWN
            .into_iter()
            .find(|known| is_slip(&entry.key, known) && fields.get(known).is_none())?;
        let fault = Fault::new(
            format!("no agent reads the key `{}`", entry.key),
            format!("did you mean `{meant}`?"),
        );
        Some(fault.at(subject.at(entry.key_span.clone())))
    });
    faults.take(KNOWN.len()).collect()
}

fn is_slip(typed: &str, known: &str) -> bool {
    if typed.len().abs_diff(known.len()) > 2 {
        return false;
    }
    let [typed, known] = [typed, known].map(|key| key.replace(['-', '_'], "").to_lowercase());
    // Among short words, one letter makes another word: `agents`, `models`.
    typed == known || (known.len() > 9 && strsim::osa_distance(&typed, &known) == 1)
}
