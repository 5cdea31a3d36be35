//! The rules. To add one, write its file, list it here, and update docs/rules.md as its test says.

mod agent_fields;
mod agent_headless;
mod agent_loading;
mod agent_openai_yaml;
mod body_arguments;
mod body_command;
mod body_instructions;
mod body_section;
mod body_size;
mod body_skill_call;
mod body_variable;
mod comment_ignore;
mod description_keywords;
mod description_specificity;
mod description_triggers;
mod description_vague;
mod frontmatter_activation;
mod frontmatter_bom;
mod frontmatter_compatibility;
mod frontmatter_conflict;
mod frontmatter_cut;
mod frontmatter_description;
mod frontmatter_exists;
mod frontmatter_key;
mod frontmatter_name;
mod frontmatter_name_matches_directory;
mod frontmatter_upload;
mod frontmatter_value;
mod frontmatter_yaml;
mod layout;
mod plugin_manifest;
mod plugin_skills;
mod references_exist;
mod references_plugin_path;
mod roster_builtin_name;
mod roster_duplicate_name;
mod roster_listing_budget;
mod roster_similar_description;
mod routing_coverage;
mod routing_overlap;
mod safety_destructive;
mod safety_grants;
mod safety_hidden_characters;
mod safety_hidden_instructions;
mod safety_remote_code;
mod scripts_interactive;
mod scripts_runnable;
mod skill_path;
mod suite_conflict;
mod suite_format;
mod tests_discover;
mod tests_missing;
mod tests_run;
mod tests_skipped;

use super::rule::{Fault, Level, Rule};
use super::shared::Shared;
use super::subject::Subject;
use crate::skill::{Roster, Skill};
use crate::suite::Suites;

/// Worst first: findings of one severity are shown in this order.
pub static RULES: &[Rule] = &[
    skill_path::EXISTS,
    skill_path::READ,
    skill_path::NAME,
    plugin_manifest::MANIFEST,
    plugin_skills::NO_SKILLS,
    layout::FLAT_FILE,
    layout::LINK,
    frontmatter_exists::RULE,
    frontmatter_cut::RULE,
    frontmatter_yaml::RULE,
    frontmatter_bom::RULE,
    frontmatter_description::RULE,
    agent_loading::RULE,
    safety_destructive::RULE,
    safety_hidden_characters::RULE,
    safety_hidden_instructions::RULE,
    safety_remote_code::RULE,
    tests_run::RUN,
    tests_run::TIMEOUT,
    references_exist::EXIST,
    frontmatter_name::RULE,
    suite_format::PARSE,
    suite_format::SCHEMA,
    suite_format::SHOULD_TRIGGER,
    suite_format::SHOULD_NOT_TRIGGER,
    suite_format::MALFORMED,
    roster_listing_budget::RULE,
    body_command::RULE,
    frontmatter_conflict::RULE,
    agent_openai_yaml::RULE,
    plugin_skills::LEFT_OUT,
    plugin_skills::SHADOWED,
    plugin_manifest::UNLISTED,
    layout::FOLDER,
    layout::EXTRA_SKILL,
    roster_builtin_name::RULE,
    roster_duplicate_name::RULE,
    roster_similar_description::RULE,
    frontmatter_key::RULE,
    frontmatter_value::RULE,
    frontmatter_name_matches_directory::RULE,
    frontmatter_compatibility::RULE,
    scripts_interactive::RULE,
    scripts_runnable::RUN_BIT,
    scripts_runnable::LINE_ENDINGS,
    references_plugin_path::RULE,
    references_exist::UNRESOLVED,
    references_exist::NESTED,
    body_variable::RULE,
    body_skill_call::RULE,
    body_arguments::RULE,
    body_size::RULE,
    suite_conflict::RULE,
    comment_ignore::RULE,
    safety_grants::HOOKS,
    safety_grants::TOOL_GRANT,
    routing_coverage::RULE,
    tests_discover::RULE,
    tests_skipped::RULE,
    description_triggers::RULE,
    description_vague::RULE,
    description_specificity::RULE,
    description_keywords::RULE,
    routing_overlap::WEAK,
    routing_overlap::FALSE_POSITIVE,
    frontmatter_upload::RULE,
    body_instructions::RULE,
    body_section::TRIGGERS,
    body_section::WORKFLOW,
    body_section::VERIFICATION,
    body_section::SAFETY,
    tests_missing::RULE,
    agent_fields::RULE,
    agent_headless::RULE,
    frontmatter_activation::RULE,
];

/// With both of these off, a skill's code has no reason to run.
pub(super) const OF_TEST_RUNS: [&Rule; 2] = [&tests_run::RUN, &tests_run::TIMEOUT];

/// What someone should know before they install a stranger's skill. No repository can hide these.
const OF_STRANGERS: [&Rule; 5] = [
    &safety_hidden_characters::RULE,
    &safety_hidden_instructions::RULE,
    &safety_remote_code::RULE,
    &safety_grants::HOOKS,
    &safety_grants::TOOL_GRANT,
];

pub(super) fn is_of_strangers(id: &str) -> bool {
    OF_STRANGERS.iter().any(|rule| rule.id == id)
}

pub(super) const OF_MISSING_FILES: [&Rule; 2] =
    [&references_exist::EXIST, &references_exist::UNRESOLVED];

pub(super) const OF_WHOLE_ROSTER: &Rule = &roster_listing_budget::RULE;

pub(super) const OF_FLAT_FILES: &Rule = &layout::FLAT_FILE;

pub fn rule(id: &str) -> Option<&'static Rule> {
    RULES.get(rank(id))
}

/// The rule with this id, or the rules of a family such as `body.section` or `body.*`.
pub fn rules_named(name: &str) -> Vec<&'static Rule> {
    RULES.iter().filter(|rule| name == "*" || is_in_family(rule.id, name)).collect()
}

pub fn is_in_family(id: &str, name: &str) -> bool {
    let family = name.trim_end_matches('*').trim_end_matches('.');
    id.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A rule's place in the table. An unknown one, from a newer version's report, comes last.
pub(super) fn rank(id: &str) -> usize {
    RULES.iter().position(|rule| rule.id == id).unwrap_or(RULES.len())
}

/// The faults that no [`Subject`] can show, as they lie in no skill that could be read.
pub(super) fn outside_skills(
    roster: &Roster,
    suites: &Suites,
) -> impl Iterator<Item = (&'static Rule, Fault)> {
    skill_path::of_roster(roster).chain(suite_format::of_no_skill(suites))
}

/// The faults that the skills have only together. Each is one finding, however many skills suffer.
pub(super) fn of_whole_roster(
    tested: &[&Skill],
    shared: &Shared,
) -> impl Iterator<Item = (&'static Rule, Fault)> {
    roster_listing_budget::of_roster(tested, shared)
        .map(|fault| (OF_WHOLE_ROSTER, fault))
        .into_iter()
        .chain(plugin_manifest::of_roster(&shared.loading))
        .chain(plugin_skills::of_roster(&shared.loading))
        .chain(layout::of_roster(&shared.loading))
}

/// Those of the `selected` rules that have something to say about the skill. A file that only
/// stands for a link would fail most of them, each with advice that does not help.
pub(super) fn for_skill<'a>(skill: &Skill, selected: &'a [&'static Rule]) -> &'a [&'static Rule] {
    let link = || selected.iter().find(|rule| rule.id == layout::LINK.id);
    layout::is_link_as_text(skill).then(link).flatten().map_or(selected, std::slice::from_ref)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_names_one_explained_rule() {
        for rule in RULES {
            assert_eq!(rules_named(rule.id).len(), 1, "{}", rule.id);
            assert!(rule.explanation.len() > rule.summary.len(), "{}", rule.id);
        }
        assert_eq!(rules_named("body.section.*").len(), 4);
        assert!(rules_named("body.sect").is_empty());
    }
}
