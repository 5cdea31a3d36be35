//! The `pi` profile: the rules of Pi's skill evaluator, at the grades that its users count on.

use super::rule::{Level, Rule};
use crate::settings::Profile;

/// This list is closed, so that a new rule never changes what the profile lets pass.
const PI_RULES: [(Level, &[&str]); 5] = [
    (
        Level::Failure,
        &[
            "references.exist",
            "routing.fixture.parse",
            "routing.fixture.schema",
            "routing.fixture.should_not_trigger",
            "routing.fixture.should_trigger",
            "safety.destructive_command_confirmation",
            "skill_path.exists",
            "skill_path.read",
            "suite.malformed",
            "tests.run",
            "tests.timeout",
        ],
    ),
    (
        Level::Specification,
        &["frontmatter.description", "frontmatter.exists", "frontmatter.name", "frontmatter.yaml"],
    ),
    (Level::Portability, &["agent.loading", "frontmatter.bom", "frontmatter.cut"]),
    (
        Level::Warning,
        &[
            "body.arguments",
            "body.instructions",
            "body.section.safety",
            "body.section.triggers",
            "body.section.verification",
            "body.section.workflow",
            "body.size",
            "description.keywords",
            "description.specificity",
            "description.triggers",
            "description.vague",
            "frontmatter.compatibility",
            "frontmatter.key",
            "frontmatter.name_matches_directory",
            "frontmatter.upload",
            "frontmatter.value",
            "references.unresolved",
            "roster.duplicate_name",
            "roster.listing_budget",
            "roster.similar_description",
            "routing.fixture.coverage",
            "routing.fixture.possible_false_positive",
            "routing.fixture.weak_trigger_overlap",
            "safety.hidden_characters",
            "scripts.interactive",
            "skill_path.name",
            "suite.conflict",
            "tests.discover",
            "tests.missing",
            "tests.skipped",
        ],
    ),
    (Level::Note, &["agent.fields"]),
];

impl Rule {
    /// `None` when the profile leaves the rule out.
    pub fn level_in(&self, profile: Profile) -> Option<Level> {
        match profile {
            Profile::Default => Some(self.level),
            Profile::Pi => {
                PI_RULES.iter().find(|(_, ids)| ids.contains(&self.id)).map(|(level, _)| *level)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_of_the_pi_profile_exists() {
        for id in PI_RULES.iter().flat_map(|(_, ids)| *ids) {
            assert!(crate::check::rule(id).is_some(), "{id}");
        }
    }
}
