//! Every problem that is not a single trigger case, by kind; and the skills that look alike.

use std::collections::BTreeMap;

use super::text::{Text, prose};
use super::{Section, badge, more, table};
use crate::predict::LookAlike;
use crate::report::figures::similarity;
use crate::report::problem::{self, Group, Problem, Weight};

/// Shared among the kinds.
const MAX_BYTES: usize = 600_000;
const MAX_PAIRS: usize = 100;
/// A longer list starts folded.
const MAX_OPEN: usize = 8;

pub fn section(groups: &[Group]) -> Option<Section> {
    let listed = groups.iter().enumerate();
    let mut listed: Vec<_> =
        listed.filter(|(_, group)| problem::trigger::status_of(group).is_none()).collect();
    // The shortest lists come first, so that the room they leave goes to the longer ones.
    listed.sort_by_key(|(_, group)| group.problems.len());
    let (mut room, mut drawn) = (MAX_BYTES, BTreeMap::new());
    for &(index, one) in &listed {
        let html = group(index, one, room / (listed.len() - drawn.len()));
        room = room.saturating_sub(html.len());
        drawn.insert(index, html);
    }
    let body: String = drawn.into_values().collect();
    let lead = "By kind, the worst first.";
    (!listed.is_empty()).then(|| Section::new("findings", "Findings", lead, &body))
}

pub fn weight(weight: Weight) -> String {
    let tone = match weight {
        Weight::Error => "error",
        Weight::Failure => "fail",
        Weight::Predicted => "inconclusive predicted",
        Weight::Warning => "inconclusive",
        Weight::Note => "",
    };
    badge(tone, weight.name())
}

fn group(index: usize, group: &Group, mut room: usize) -> String {
    let help = shared_help(group);
    let fits = |item: &String| room.checked_sub(item.len()).map(|left| room = left).is_some();
    let items = group.problems.iter().map(|problem| item(problem, help.is_none()));
    let items: Vec<_> = items.take_while(fits).collect();
    let total = group.problems.len();
    let open = if group.weight <= Weight::Failure && total <= MAX_OPEN { " open" } else { "" };
    // A rule's explanation goes on with examples.
    let why = group.kind.help.split("\n\n").next().unwrap_or_default();
    format!(
        "<details class=\"group\" id=\"finding-{index}\"{open}><summary>{} <span class=\"title\">{}</span> <code>{}</code> <span class=\"count\">{}</span></summary><div class=\"why\"><p>{}</p>{}</div><ul>\n{}</ul>{}</details>\n",
        weight(group.weight),
        prose(group.kind.summary),
        Text(group.kind.id),
        group.size(),
        prose(why),
        help.map(advice).unwrap_or_default(),
        items.concat(),
        more(total, items.len()),
    )
}

/// The advice that all of a group's problems have, which is then given once.
fn shared_help<'a>(group: &'a Group) -> Option<&'a str> {
    let first = &group.problems.first()?.help;
    first.as_deref().filter(|_| group.problems.iter().all(|problem| problem.help == *first))
}

fn advice(help: &str) -> String {
    format!(r#"<p class="help"><b>help:</b> {}</p>"#, prose(help))
}

fn item(problem: &Problem, with_help: bool) -> String {
    let subject = match problem.subject.as_str() {
        "" => String::new(),
        subject => format!("<b>{}</b> ", Text(subject)),
    };
    let place = problem.place.as_ref().map(|place| place.text());
    let place = place.map(|place| format!(r#"<span class="place">{}</span>"#, Text(place)));
    let prompt = problem.prompt.map(|prompt| format!("<blockquote>{}</blockquote>", Text(prompt)));
    let details =
        problem.details.iter().map(|line| format!(r#"<p class="quiet">{}</p>"#, prose(line)));
    let help = problem.help.as_deref().filter(|_| with_help).map(advice);
    format!(
        "<li><p>{subject}{} {}</p>{}{}</li>\n",
        prose(&problem.message),
        place.unwrap_or_default(),
        prompt.unwrap_or_default(),
        details.chain(help).collect::<String>(),
    )
}

pub fn look_alikes(pairs: &[LookAlike]) -> Option<Section> {
    let row = |pair: &LookAlike| {
        let [first, second] = pair.skills.each_ref().map(Text);
        format!(
            "<tr><td class=\"number\">{}</td><td class=\"name\">{first}</td><td class=\"name\">{second}</td><td class=\"quiet wide\">{}</td></tr>\n",
            similarity(pair),
            Text(pair.shared_words.join(", ")),
        )
    };
    let rows: Vec<_> = pairs.iter().take(MAX_PAIRS).map(row).collect();
    let body = table("pairs", &["Alike", "Skill", "And", "Shared words"], &rows, pairs.len());
    let lead = "These descriptions say much the same, so an agent has little to choose by.";
    (!pairs.is_empty()).then(|| Section::new("look-alikes", "Look-alikes", lead, &body))
}
