use super::{Fault, Level, Rule, Subject};
use crate::text::show_path;

pub const RULE: Rule = Rule {
    id: "roster.similar_description",
    level: Level::Warning,
    summary: "two skills have the same or nearly the same description",
    explanation: r"
A model cannot choose between them, so which one loads is a matter of chance. Say in each what sets
it apart, or merge them. Nearly the same means that both have 70% of the words that either has;
under 90% it is a note. Each skill is reported once, with the skill that is most like it.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let Some((other, twin)) = subject.shared.twins.get(subject.skill.id.as_str()) else {
        return Vec::new();
    };
    if subject.listed_description().is_none()
        || subject.shared.loading.are_versions(subject.skill, other)
    {
        return Vec::new();
    }
    let how = if twin.is_identical { "identical" } else { "near-identical" };
    let message = format!("the description is {how} to that of `{}`", other.id);
    let fault = Fault::new(message, "say in each description what sets it apart");
    let fault = fault.noted_if(!twin.is_alike_throughout && !subject.is_graded_as_pi());
    vec![fault.at(subject.at_field("description")).evidence(show_path(&other.file))]
}
