//! How the roster fits each agent's listing budget.

use std::collections::BTreeMap;

use super::text::{Text, prose};
use super::{Section, about, bar, skill_link};
use crate::agent::ListingSummary;
use crate::report::listing as wording;
use crate::text::count;

const LEAD: &str = "The listing is the skill names and descriptions that an agent sends to its model. What does not fit cannot help a skill to fire.";

pub fn section(listings: &[ListingSummary]) -> Option<Section> {
    let rows: String = listings.iter().map(row).collect();
    let key = r#"<p class="key"><span class="builtin">the agent's own skills</span> <span class="ours">the installed skills</span> <span class="fail">over budget</span></p>"#;
    let key = if listings.iter().any(|listing| listing.budget.is_some()) { key } else { "" };
    let body = format!("<div class=\"budgets\">{rows}</div>{key}");
    (!listings.is_empty()).then(|| Section::new("listing", "Listing", LEAD, &body))
}

fn row(listing: &ListingSummary) -> String {
    let model = listing.model.as_deref().unwrap_or_default();
    format!(
        "<div class=\"budget\"><h3>{} <span>{}</span></h3><div>{}<p>{} <span class=\"quiet\">· {}</span></p>{}</div></div>\n",
        listing.agent.title(),
        Text(model),
        listing.budget.map(|budget| gauge(listing, budget)).unwrap_or_default(),
        wording::fit(listing),
        wording::states(listing),
        losses(listing),
    )
}

/// As wide as the budget, or as the need where that is more.
fn gauge(listing: &ListingSummary, budget: usize) -> String {
    let fitting = listing.needed.min(budget);
    let builtins = listing.needed_by_builtins.min(fitting);
    let shares = [("builtin", builtins), ("ours", fitting - builtins), ("fail", listing.excess())];
    bar(&shares, listing.needed.max(budget))
}

/// Each cause, with every tested skill that suffers from it.
fn losses(listing: &ListingSummary) -> String {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for loss in &listing.losses {
        by_cause.entry((loss.state, &loss.reason)).or_default().push(loss.skill.as_str());
    }
    let agent = listing.agent.name();
    let causes = by_cause.into_iter().rev().zip(1..).map(|(((state, reason), skills), number)| {
        let name = |skill: &&str| format!("<li{}>{}</li>", about(&[skill]), skill_link(skill));
        format!(
            "<details class=\"loss\" id=\"listing-{agent}-{number}\"><summary><span class=\"title\"><b>{}</b> {}</span> <span class=\"count\">{}</span></summary><ul data-list=\"name\">{}</ul></details>",
            state.title(),
            reason.as_deref().map(|it| format!("({})", prose(it))).unwrap_or_default(),
            skills.len(),
            skills.iter().map(name).collect::<String>(),
        )
    });
    let mut html: String = causes.collect();
    let unnamed = listing.lossy().saturating_sub(listing.losses.len());
    if unnamed > 0 {
        html += &format!(
            "<p class=\"quiet\">This report does not name {}. <code>skillcue listing --agent {agent}</code> shows all.</p>",
            count(unnamed, "affected skill"),
        );
    }
    html
}
