//! Every problem that is not a single trigger case, by kind; and the skills that look alike.

use super::skills::Skills;
use super::text::{Text, prose};
use super::{Section, about, badge, skill_link, table};
use crate::check::Snippet;
use crate::predict::LookAlike;
use crate::report::figures::similarity;
use crate::report::problem::{Group, Problem, Source, Weight};

pub fn section(groups: &[Group], skills: &Skills) -> Option<Section> {
    let listed = groups.iter().filter(|group| !is_of_cases(group));
    let body: String = listed.map(|one| group(one, skills)).collect();
    let lead = "By kind, the worst first. Open one for its files, and for how to fix it.";
    (!body.is_empty()).then(|| Section::new("findings", "Problems", lead, &body))
}

/// Such a group is shown in the list of cases.
pub fn is_of_cases(group: &Group) -> bool {
    group.problems.first().is_some_and(|first| matches!(first.source, Source::Case(_)))
}

/// The same in every run, so that a link to a group outlives the report.
pub fn id(group: &Group) -> String {
    format!("{}-{}", group.weight.name(), group.kind.id)
}

/// A class of `base.css`.
pub fn tone(weight: Weight) -> &'static str {
    match weight {
        Weight::Error => "error",
        Weight::Failure => "fail",
        Weight::Predicted => "inconclusive predicted",
        Weight::Warning => "inconclusive",
        Weight::Note => "",
    }
}

pub fn weight(weight: Weight) -> String {
    badge(tone(weight), weight.name())
}

/// A rule's explanation without its examples.
pub fn explanation(group: &Group) -> String {
    prose(group.kind.help.split("\n\n").next().unwrap_or_default())
}

fn group(group: &Group, skills: &Skills) -> String {
    let help = shared_help(group);
    let items = group.problems.iter().map(|problem| item(problem, skills, help.is_none()));
    format!(
        "<details class=\"group\" id=\"{}\"><summary>{} <span class=\"title\">{}</span> <code>{}</code> <span class=\"count\">{}</span></summary><div class=\"why\"><p>{}</p>{}</div><ul data-list=\"problem\">\n{}</ul></details>\n",
        Text(id(group)),
        weight(group.weight),
        prose(group.kind.summary),
        Text(group.kind.id),
        group.size(),
        explanation(group),
        help.map(advice).unwrap_or_default(),
        items.collect::<String>(),
    )
}

/// The advice that all of a group's problems have, which is then given once.
fn shared_help<'a>(group: &'a Group) -> Option<&'a str> {
    let first = &group.problems.first()?.help;
    first.as_deref().filter(|_| group.problems.iter().all(|problem| problem.help == *first))
}

fn advice(help: &str) -> String {
    format!(r#"<p class="help"><b>Fix:</b> {}</p>"#, prose(help))
}

fn item(problem: &Problem, skills: &Skills, with_help: bool) -> String {
    let place = problem.place.as_ref().map(|at| place(&at.text()));
    let help = problem.help.as_deref().filter(|_| with_help).map(advice);
    format!(
        "<li{}>{}{}{}</li>\n",
        about(skills.owner(problem).as_slice()),
        place.unwrap_or_default(),
        cause(problem),
        help.unwrap_or_default(),
    )
}

/// One click selects it, to paste into an editor.
pub fn place(text: &str) -> String {
    format!(r#"<span class="place">{}</span>"#, Text(text))
}

/// The message, with the prompt or the source line that shows it.
pub fn cause(problem: &Problem) -> String {
    let subject = match problem.subject.as_str() {
        "" => String::new(),
        subject => format!("<b>{}</b> · ", Text(subject)),
    };
    let mut html = format!("<p>{subject}{}</p>", prose(&problem.message));
    html.extend(
        problem.prompt.map(|it| format!("<blockquote dir=\"auto\">{}</blockquote>", Text(it))),
    );
    if let Source::Finding(finding) = problem.source
        && let Some(Snippet { before, marked, after }) = finding.snippet.as_deref()
    {
        let [before, marked, after] = [before.trim_start(), marked, after].map(Text);
        html += &format!("<pre class=\"source\">{before}<mark>{marked}</mark>{after}</pre>");
    }
    html.extend(
        problem.details.iter().map(|line| format!("<p class=\"quiet\">{}</p>", prose(line))),
    );
    html
}

pub fn look_alikes(pairs: &[LookAlike]) -> Option<Section> {
    let row = |pair: &LookAlike| {
        let [first, second] = &pair.skills;
        format!(
            "<tr{}><td class=\"number\">{}</td><td class=\"name\">{}</td><td class=\"name\">{}</td><td class=\"quiet wide\">{}</td></tr>\n",
            about(&[first, second]),
            similarity(pair),
            skill_link(first),
            skill_link(second),
            Text(pair.shared_words.join(", ")),
        )
    };
    let rows: String = pairs.iter().map(row).collect();
    let header = ["Alike", "Skill", "And", "Shared words"];
    let body = table("pairs", &header, Some("pair"), &rows);
    let lead = "These descriptions say much the same, so an agent has little to choose by. Each skill is paired with its five closest at most.";
    (!pairs.is_empty()).then(|| Section::new("look-alikes", "Hard to tell apart", lead, &body))
}
