//! What got better or worse since the baseline.

use super::text::Text;
use super::{Section, about, badge, skill_link, table};
use crate::report::{figures, problem};
use crate::trigger::{CaseChange, Direction, OFFLINE, SkillChange, TriggerReport};

pub fn section(report: &TriggerReport) -> Option<Section> {
    let baseline = report.baseline.as_ref()?;
    let mut body: String = baseline
        .differences
        .iter()
        .chain(&figures::unprotected(baseline))
        .map(|line| format!("<p class=\"notice\">{}</p>", Text(line)))
        .collect();
    if !baseline.skills.is_empty() {
        let rows: String = baseline.skills.iter().map(skill).collect();
        body += &table("changes", &["Change", "Skill", "What moved"], Some("change"), &rows);
    }
    if !baseline.cases.is_empty() {
        let rows: String = baseline.cases.iter().map(case).collect();
        let header = ["Change", "Case", "Before and after", "Prompt"];
        body += &table("changes", &header, Some("change"), &rows);
    }
    let lead = format!("This run shows {}.", Text(figures::baseline(report)?));
    Some(Section::new("changes", "Changes", &lead, &body))
}

fn direction(direction: Direction, runtime: &str) -> String {
    let (tone, word) = match direction {
        Direction::Worse => ("fail", "worse"),
        Direction::Better => ("pass", "better"),
        Direction::WithinNoise => ("", "noise"),
    };
    let basis = if runtime == OFFLINE { "predicted" } else { "measured" };
    badge(&format!("{tone} {basis}"), word)
}

fn skill(change: &SkillChange) -> String {
    format!(
        "<tr{}><td>{}</td><td class=\"name\">{}</td><td class=\"wide\">{}</td></tr>\n",
        about(&[&change.skill]),
        direction(change.direction, &change.runtime),
        Text(problem::trigger::subject(&change.skill, &change.label())),
        Text(&change.message),
    )
}

fn case(change: &CaseChange) -> String {
    let rival = change.winner.as_ref().filter(|winner| **winner != change.skill);
    let rival =
        rival.map(|rival| format!(r#" <span class="quiet">goes to {}</span>"#, Text(rival)));
    format!(
        "<tr{}><td>{}</td><td class=\"name\">{} <span class=\"quiet\">{}</span></td><td>{}</td><td class=\"wide\">{}{}</td></tr>\n",
        about(&[&change.skill]),
        direction(change.direction, &change.runtime),
        skill_link(&change.skill),
        Text(&change.test_id),
        Text(figures::change(change)),
        Text(&change.prompt),
        rival.unwrap_or_default(),
    )
}
