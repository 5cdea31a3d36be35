//! The first screen: the outcome, each part's totals, and what to look at first.

use super::text::{Text, prose};
use super::{Section, badge, findings, verdict_bar};
use crate::project::{Conclusion, TestReport};
use crate::report::next_steps::Step;
use crate::report::parts::Outline;
use crate::report::problem::{self, Group, Problem, Weight};
use crate::report::{Parts, figures, listing};
use crate::text::count;
use crate::trigger::TriggerReport;

const MAX_POINTERS: usize = 6;

pub fn section(parts: &Parts, headline: &str, groups: &[Group]) -> Section {
    let tiles: String = parts.outlines().iter().map(tile).collect();
    let notes: String =
        parts.notes().iter().map(|note| format!("<li>{}</li>", prose(note))).collect();
    let mut body = format!(
        "<p class=\"facts\">{}{}</p>\n<h1>{headline}</h1>\n<div class=\"tiles\">{tiles}</div>\n<ul class=\"notes\">{notes}</ul>\n",
        parts.test.map(conclusion).unwrap_or_default(),
        Text(facts(parts)),
    );
    let pointers = pointers(parts, groups);
    if !pointers.is_empty() {
        body += &format!("<h2>Look at first</h2>\n<ul class=\"pointers\">\n{pointers}</ul>\n");
    }
    let steps: String = parts.next_steps().iter().map(step).collect();
    if !steps.is_empty() {
        body += &format!("<h2>Next</h2>\n<ul class=\"next\">\n{steps}</ul>\n");
    }
    Section { id: "summary", label: "Summary", body }
}

fn conclusion(report: &TestReport) -> String {
    let tone = if report.outcome == Conclusion::Passed { "pass" } else { "fail" };
    badge(tone, figures::conclusion(report.outcome))
}

fn step(Step { command, reason }: &Step) -> String {
    format!("<li><code>{}</code> <span>{}</span></li>\n", Text(command), Text(reason))
}

fn facts(parts: &Parts) -> String {
    let tested = |report: &TriggerReport| match parts.check {
        Some(check) => check.skills.len(),
        None => report.skill_paths.len(),
    };
    let with_rivals = parts.trigger.filter(|report| report.roster_size > tested(report));
    let roster = with_rivals.map(|report| format!(" in a roster of {}", report.roster_size));
    let subject = parts.subject().map(|subject| subject + &roster.unwrap_or_default());
    let time = parts.trigger.map(|report| &report.timestamp);
    let time = time.or(parts.check.map(|report| &report.generated_at));
    let time = time.map(|time| time.replace('T', " ").replace('Z', " UTC"));
    subject.into_iter().chain(time).collect::<Vec<_>>().join(" · ")
}

fn tile(outline: &Outline) -> String {
    let Outline { part, about, noun, doubt, counts, predicted, .. } = outline;
    let command = part.name();
    // Words neither pass nor fail a case, so an offline run has no bar.
    let (class, bar) =
        if *predicted { ("predicted", String::new()) } else { ("measured", verdict_bar(*counts)) };
    let always_shown = if *predicted { "inconclusive" } else { "pass" };
    let shares = [
        ("pass", counts.passed, "pass"),
        ("inconclusive", counts.inconclusive, doubt),
        ("fail", counts.failed, "fail"),
        ("error", counts.errored, "not measured"),
    ];
    let shares = shares.iter().filter(|(tone, number, _)| *number > 0 || *tone == always_shown);
    let shares: String = shares
        .map(|(tone, number, word)| {
            format!(r#"<li class="{tone}"><b>{number}</b> <span>{word}</span></li>"#)
        })
        .collect();
    format!(
        r#"<div class="tile {class}"><p><b>{command}</b> <span class="count">{}</span></p><p class="about">{}</p><ul>{shares}</ul>{bar}</div>"#,
        count(counts.total, noun),
        Text(about),
    )
}

/// The worst kinds of problem, what harms the whole roster, and the good news that was asked for.
fn pointers(parts: &Parts, groups: &[Group]) -> String {
    let mut items: Vec<_> = groups.iter().enumerate().take(MAX_POINTERS).map(to_group).collect();
    items.extend(to_listings(parts));
    items.extend(to_look_alikes(parts));
    items.extend(parts.trigger.into_iter().flat_map(good_news));
    if let rest @ 1.. = groups.len().saturating_sub(MAX_POINTERS) {
        let rest = count(rest, "more kind");
        items.push(format!("<li class=\"quiet\">and {rest} of problem below</li>\n"));
    }
    items.concat()
}

/// All are HTML. `link` is the link's attributes.
fn pointer(badge: &str, link: &str, title: &str, example: &str, number: usize) -> String {
    format!(
        "<li>{badge}<div><a {link}>{title}</a><p>{example}</p></div><span class=\"count\">{number}</span></li>\n"
    )
}

fn to_group((index, group): (usize, &Group)) -> String {
    let link = match problem::trigger::status_of(group) {
        Some(_) if group.weight == Weight::Predicted => r##"href="#competition""##.into(),
        Some(status) => format!(r##"href="#cases" data-status="{status}""##),
        None => format!(r##"href="#finding-{index}""##),
    };
    let example = group.problems.first().map(example).unwrap_or_default();
    let title = prose(group.kind.summary);
    pointer(&findings::weight(group.weight), &link, &title, &example, group.size())
}

fn example(problem: &Problem) -> String {
    let place = problem.place.as_ref().map(|place| place.text());
    let subject = Some(problem.subject.clone()).filter(|subject| !subject.is_empty()).or(place);
    let subject = subject.map(|subject| format!("{}: ", Text(subject)));
    let what = match problem.prompt {
        Some(prompt) if problem.weight != Weight::Error => format!("“{}”", Text(prompt)),
        _ => prose(&problem.message),
    };
    subject.unwrap_or_default() + &what
}

fn to_listings(parts: &Parts) -> Option<String> {
    let mut over = parts.listings();
    over.retain(|listing| listing.excess() > 0);
    let first = over.first()?;
    let example = format!("{} {}", first.agent.title(), listing::fit(first));
    let title = "the roster overflows an agent's listing";
    Some(pointer(&badge("", "note"), r##"href="#listing""##, title, &example, over.len()))
}

fn to_look_alikes(parts: &Parts) -> Option<String> {
    let pairs = parts.look_alikes();
    let [first, second] = pairs.first()?.skills.each_ref().map(Text);
    let (title, example) = ("two skills are hard to tell apart", format!("{first} and {second}"));
    Some(pointer(&badge("", "note"), r##"href="#look-alikes""##, title, &example, pairs.len()))
}

fn good_news(report: &TriggerReport) -> impl Iterator<Item = String> {
    let gates_hold = report.gates.iter().all(|gate| gate.passed);
    let baseline_holds = report.baseline.as_ref().is_some_and(|changes| !changes.regressed);
    let gates = figures::gates(report).filter(|_| gates_hold);
    let news = gates.into_iter().chain(figures::baseline(report).filter(|_| baseline_holds));
    let is_measured = report.measured().next().is_some();
    let badge = if is_measured { badge("pass", "pass") } else { badge("pass predicted", "holds") };
    news.map(move |text| format!("<li>{badge}<div>{}</div></li>\n", Text(text)))
}
