//! The first screen: the repository, whether all is well, what to fix first, and each part's totals.

use super::skills::Skills;
use super::text::{Text, prose};
use super::{Section, badge, findings, first, verdict_bar};
use crate::project::{Conclusion, Part};
use crate::report::next_steps::Step;
use crate::report::parts::Outline;
use crate::report::problem::{Group, Weight};
use crate::report::{Parts, check, figures};
use crate::text::count;
use crate::trigger::{TriggerReport, Verdict};

/// The top of a page. None of it is escaped yet.
pub struct Opening {
    pub repository: Option<String>,
    /// What was tested.
    pub subject: Option<String>,
    pub timestamp: Option<String>,
    /// A class of `base.css`. Only a run that leaves no doubt is green.
    pub tone: &'static str,
    /// Whether all is well, in a sentence.
    pub answer: String,
    pub remarks: Vec<String>,
}

impl Opening {
    /// The answer follows `exit` first, and the counts only say why.
    pub fn of(
        parts: &Parts,
        exit: Conclusion,
        groups: &[Group],
        repository: Option<String>,
    ) -> Self {
        let tally = |weight| {
            groups.iter().filter(|group| group.weight == weight).map(Group::size).sum::<usize>()
        };
        let [errors, failures, warnings, hints] =
            [Weight::Error, Weight::Failure, Weight::Warning, Weight::Predicted].map(tally);
        let is_measured = parts.trigger.is_some_and(|report| !report.is_prediction());
        let unrun = parts.check.map_or(0, |report| report.summary.unmeasured);
        let has_old = parts.has_old();
        let untested = parts.test.map_or(0, |test| test.without_cases.len());
        let needs = |number, noun, verb| {
            format!("{} need{} {verb}", count(number, noun), if number == 1 { "s" } else { "" })
        };
        let to_fix = needs(failures, "failure", "fixing");
        let to_see = needs(warnings, "warning", "a look");
        let contested =
            format!("another skill fits the words of {} better", count(hints, "prompt"));
        let had = format!("had {}", count(errors, "error"));
        let (tone, answer) = match (exit, errors, failures) {
            (_, 1.., 0) => ("error", format!("This run is incomplete: it {had}.")),
            (_, 1.., _) => ("fail", format!("This run {had}, and {to_fix}.")),
            (Conclusion::Unmeasured | Conclusion::BadInput, _, 0) => {
                ("error", "This run is incomplete.".into())
            }
            (Conclusion::Unmeasured | Conclusion::BadInput, ..) => {
                ("fail", format!("This run is incomplete, and {to_fix}."))
            }
            (Conclusion::Failed, _, 1..) => ("fail", format!("{to_fix}.")),
            (Conclusion::Failed, ..) => match (warnings, parts.strict_hints().len()) {
                (1.., _) => ("fail", format!("This run fails, because {to_see}.")),
                (_, clear @ 1..) => (
                    "fail",
                    format!("This run fails, because of {}.", count(clear, "offline hint")),
                ),
                _ if hints > 0 => ("fail", format!("This run fails, because {contested}.")),
                _ => ("fail", "This run fails.".into()),
            },
            (.., 1..) => ("inconclusive", format!("This run passes, but {to_fix}.")),
            _ if warnings > 0 => ("inconclusive", format!("Nothing failed, but {to_see}.")),
            _ if hints > 0 => ("inconclusive", format!("Nothing failed, but {contested}.")),
            _ if has_old => ("", "Nothing new is wrong, but the baseline has problems.".into()),
            _ if is_measured || (parts.trigger.is_none() && parts.test.is_none()) => {
                ("pass", "All is well.".into())
            }
            _ if parts.has_live_run() => ("", "Nothing failed in the free tests.".into()),
            _ => ("", "Nothing failed, but whether a skill fires was not measured.".into()),
        };
        let is_incomplete = exit > Conclusion::Failed;
        let is_offline = parts.trigger.is_some() && !is_measured;
        let is_grave = is_incomplete || errors + failures > 0;
        let remarks = [
            (
                tone == "pass" && untested > 0,
                format!("There is no trigger case for {}.", count(untested, "skill")),
            ),
            (unrun > 0, format!("The Python tests of {} could not run.", count(unrun, "skill"))),
            (
                is_incomplete && errors + unrun == 0,
                "The command printed the reason on standard error.".into(),
            ),
            (
                exit == Conclusion::Failed && !is_grave,
                "Strict mode is on, so warnings and offline hints can fail it.".into(),
            ),
            (is_grave && warnings > 0, format!("Also, {to_see}.")),
            ((is_grave || warnings > 0) && hints > 0, format!("Offline, {contested}.")),
            (
                failures > 0 && exit == Conclusion::Passed,
                "Only its gates or its baseline can fail it.".into(),
            ),
            (
                !tone.is_empty() && is_offline && !parts.has_live_run(),
                "No agent ran, so whether a skill fires was not measured.".into(),
            ),
            (
                is_offline && parts.has_live_run(),
                format!(
                    "No agent ran this time, and {}.",
                    parts.earlier_firing().unwrap_or_default()
                ),
            ),
        ];
        let remarks = remarks.into_iter().filter_map(|(holds, text)| holds.then_some(text));
        let time = parts.trigger.map(|report| &report.timestamp);
        let time = time.or(parts.check.map(|report| &report.generated_at));
        Self {
            repository,
            subject: subject(parts),
            timestamp: time.or(parts.test.map(|report| &report.timestamp)).cloned(),
            tone,
            answer,
            remarks: remarks.collect(),
        }
    }

    pub fn title(&self) -> String {
        let name = self.repository.as_ref().or(self.subject.as_ref());
        name.map_or(self.answer.clone(), |name| format!("{name}: {}", self.answer))
    }

    pub fn html(&self) -> String {
        let time = self.timestamp.as_ref().map(|time| time.replace('T', " ").replace('Z', " UTC"));
        let name = self.repository.iter().map(|name| format!("<b>{}</b>", Text(name)));
        let facts =
            self.subject.iter().chain(&time).map(|fact| format!("<span>{}</span>", Text(fact)));
        format!(
            "<p class=\"facts\">{}</p>\n<div class=\"answer {}\"><h1>{}</h1><p>{}</p></div>\n",
            name.chain(facts).collect::<Vec<_>>().join(" · "),
            self.tone,
            Text(&self.answer),
            Text(self.remarks.join(" ")),
        )
    }
}

fn subject(parts: &Parts) -> Option<String> {
    let tested = |report: &TriggerReport| match parts.check {
        Some(check) => check.skills.len(),
        None => report.skill_paths.len(),
    };
    let with_others = parts.trigger.filter(|report| report.roster_size > tested(report));
    let installed = with_others.map(|report| format!(", of {} installed", report.roster_size));
    Some(parts.subject()? + &installed.unwrap_or_default())
}

pub fn section(parts: &Parts, opening: &Opening, groups: &[Group], skills: &Skills) -> Section {
    let tiles: String = parts.outlines().iter().map(|outline| tile(outline, parts)).collect();
    let news: String = parts.trigger.into_iter().flat_map(good_news).collect();
    let notes: String = notes(parts).iter().map(|it| format!("<li>{}</li>", prose(it))).collect();
    let mut body = format!(
        "{}{}{}<div class=\"tiles\">{tiles}</div>\n{news}<ul class=\"notes\">{notes}</ul>\n",
        opening.html(),
        first::things(groups, skills),
        kinds(groups),
    );
    let steps: String = parts.next_steps().iter().map(step).collect();
    if !steps.is_empty() {
        body += &format!("<h2>Next</h2>\n<ul class=\"next\">\n{steps}</ul>\n");
    }
    Section { id: "summary", label: "Summary", body }
}

/// Those of the run, and what `check` found and the page does not list.
fn notes(parts: &Parts) -> Vec<String> {
    let mut notes: Vec<_> = parts.check.into_iter().flat_map(check::asides).collect();
    notes.extend(parts.check.and_then(|report| {
        let listed = report.for_installers().filter(|it| it.silenced_by.is_none()).count();
        let left_out = report.summary.notes.checked_sub(listed).filter(|&number| number > 0)?;
        let left_out = count(left_out, "note");
        Some(format!("this page leaves out {left_out}, which `skillcue check --verbose` shows"))
    }));
    notes.extend(parts.notes());
    notes
}

/// Every kind of problem, so that the figures of the opening can be traced.
fn kinds(groups: &[Group]) -> String {
    let kind = |group: &Group| {
        format!(
            "<li>{} <a href=\"{}\">{}</a> <span class=\"count\">{}</span></li>\n",
            findings::weight(group.weight),
            first::group_address(group),
            prose(group.kind.summary),
            group.size(),
        )
    };
    if groups.is_empty() {
        return String::new();
    }
    format!(
        "<details class=\"kinds\" id=\"kinds\"><summary>All that was found, by kind</summary><ul>\n{}</ul></details>\n",
        groups.iter().map(kind).collect::<String>()
    )
}

fn step(Step { command, reason }: &Step) -> String {
    format!("<li><code>{}</code> <span>{}</span></li>\n", Text(command), Text(reason))
}

fn tile(outline: &Outline, parts: &Parts) -> String {
    let Outline { part, about, noun, doubt, counts, predicted, .. } = outline;
    let question = match part {
        Part::Check => "Does it load?",
        Part::Trigger => "Does it fire?",
        Part::Routes => "Do its keywords reach it?",
        Part::Flow => "Does its workflow run?",
    };
    // A large figure is read as the answer to the question, so it is never a zero or a count of
    // matching words.
    let (class, body) = if *predicted {
        let taken = match counts.inconclusive {
            0 => format!(
                "In {}, no other skill clearly fits the words better.",
                count(counts.total, noun)
            ),
            taken => format!(
                "In <b>{taken}</b> of {}, another skill fits the words better.",
                count(counts.total, noun)
            ),
        };
        let verdict = if parts.has_live_run() { "Measured earlier" } else { "Not measured" };
        ("predicted", format!(r#"<p class="verdict">{verdict}</p><p class="taken">{taken}</p>"#))
    } else {
        let failed = match parts.check.filter(|_| *part == Part::Check) {
            Some(report) => check::failed_skills(report),
            None => vec![(counts.failed, Verdict::Fail.name().into())],
        };
        let mut shares = vec![
            ("pass", counts.passed, Verdict::Pass.name()),
            ("inconclusive", counts.inconclusive, doubt),
        ];
        shares.extend(failed.iter().map(|(number, words)| ("fail", *number, words.as_str())));
        shares.push(("error", counts.errored, "with an error"));
        let shares: String = shares
            .iter()
            .filter(|(_, number, _)| *number > 0)
            .map(|(tone, number, word)| {
                format!(r#"<li class="{tone}"><b>{number}</b> <span>{word}</span></li>"#)
            })
            .collect();
        let shares = match outline.only_old {
            0 => shares,
            old => format!("{shares}<li><b>{old}</b> <span>{}</span></li>", check::only_old(old)),
        };
        let (whole, bar) = (count(counts.total, noun), verdict_bar(*counts));
        match counts.total {
            0 => ("measured", r#"<p class="verdict">Nothing to count</p>"#.into()),
            _ => ("measured", format!(r#"<p class="whole">Of {whole}:</p><ul>{shares}</ul>{bar}"#)),
        }
    };
    format!(
        r#"<div class="tile {class}"><p><b>{question}</b> <code class="count">{}</code></p><p class="about">{}</p>{body}</div>"#,
        part.name(),
        Text(about),
    )
}

/// Of the gates and the baseline, which were asked for.
fn good_news(report: &TriggerReport) -> impl Iterator<Item = String> {
    let gates_hold = report.gates.iter().all(|gate| gate.passed);
    let baseline_holds = report.baseline.as_ref().is_some_and(|changes| !changes.regressed);
    let gates = figures::gates(report).filter(|_| gates_hold);
    let news = gates.into_iter().chain(figures::baseline(report).filter(|_| baseline_holds));
    let is_measured = report.measured().next().is_some();
    let badge = if is_measured { badge("pass", "pass") } else { badge("pass predicted", "holds") };
    news.map(move |text| format!("<p class=\"news\">{badge} {}</p>\n", Text(text)))
}
