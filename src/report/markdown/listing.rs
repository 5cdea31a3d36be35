//! A listing: the budget, and then the skills from the worst off to the whole.

use super::{escape, table};
use crate::agent::{ListedSkill, Listing};
use crate::report::listing as text;

pub fn listing(listing: &Listing, verbose: bool) -> String {
    let (title, tally) = (escape(&text::title(listing)), text::tally(listing));
    let mut out = format!("## {title}\n\n**{tally}.** {}\n\n", escape(&text::source(listing)));
    out += &format!("{}.\n\n", text::budget(listing));
    if listing.budget.is_some() {
        out += &(table(["", "Used", "Needed"], text::shares(listing)) + "\n");
    }
    let remedies = text::remedies(listing);
    if !remedies.is_empty() {
        out += &format!("{}\n\n", escape(&remedies.join(" ")));
    }
    let differences = text::differences(listing);
    if !differences.is_empty() {
        let rows = differences.into_iter().map(|row| row.map(|cell| escape(&cell)));
        out += &(table(["Skill", "By the rules", "Captured"], rows) + "\n");
    }
    let groups = text::groups(listing);
    let skills = groups.iter().rev().flat_map(|group| &group.skills);
    out + &table(
        ["Skill", "State", "The model sees", "Why"],
        skills.map(|s| row(listing, s, verbose)),
    )
}

fn row(listing: &Listing, skill: &ListedSkill, verbose: bool) -> [String; 4] {
    let name = match text::other_name(skill) {
        Some(other) => format!("{} as {other}", skill.name),
        None => skill.name.clone(),
    };
    let origin = text::origin(listing, skill).map(|origin| format!(" ({origin})"));
    let name = name + &origin.unwrap_or_default();
    let seen = match text::excerpt(skill, verbose) {
        (seen, Some(lost)) => format!("{} <del>{}</del>", escape(&seen), escape(&lost)),
        (seen, None) => escape(&seen),
    };
    let why: Vec<_> = skill.reason.iter().chain(&skill.help).map(|part| escape(part)).collect();
    [escape(&name), skill.state.title().into(), seen, why.join("; ")]
}
