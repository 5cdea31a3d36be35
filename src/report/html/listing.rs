//! How the roster fits each agent's listing budget.

use std::collections::BTreeMap;

use super::text::{Text, prose};
use super::{Section, bar};
use crate::agent::ListingSummary;
use crate::report::listing as wording;

const LEAD: &str =
    "An agent shows its model only so much about its skills. What does not fit cannot trigger.";

pub fn section(listings: &[ListingSummary]) -> Option<Section> {
    let rows: String = listings.iter().map(row).collect();
    let key = r#"<p class="key"><span class="builtin">the agent's own skills</span> <span class="ours">this roster</span> <span class="fail">over budget</span></p>"#;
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

fn losses(listing: &ListingSummary) -> String {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for loss in &listing.losses {
        by_cause.entry((loss.state, &loss.reason)).or_default().push(Text(&loss.skill).to_string());
    }
    if by_cause.is_empty() {
        return String::new();
    }
    let items = by_cause.into_iter().rev().map(|((state, reason), skills)| {
        let reason = reason.as_deref().map(prose).unwrap_or_default();
        let (state, skills) = (state.title(), skills.join(", "));
        format!("<li><p><b>{state}</b> {reason}</p><p class=\"place\">{skills}</p></li>")
    });
    format!(
        "<details><summary>Skills that the model does not see whole</summary><ul>{}</ul><p class=\"quiet\"><code>skillcue listing --agent {}</code> shows every skill and what it loses.</p></details>",
        items.collect::<String>(),
        listing.agent.name(),
    )
}
