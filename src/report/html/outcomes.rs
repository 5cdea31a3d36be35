//! An outcome test, with each case's arms side by side. It reads as well without scripts.

use super::skills::Skills;
use super::summary::Opening;
use super::text::{Long, Text, address, prose};
use super::{Section, about, badge, findings, first, page, table};
use crate::eval::report::{
    Arm, AssertionOutcome, CaseOutcome, EvalReport, Grade, MadeFile, RunOutcome, SkillOutcome,
    Verdict,
};
use crate::report::eval::{problems, words};
use crate::report::problem;
use crate::stats::Lift;
use crate::text::{Order, count, shorten};

/// Past this, a case has its scores, and not its trials.
const MAX_BYTES: usize = 24 << 20;
/// The worst first, each with its class of `base.css` and what it says of a skill.
const VERDICTS: [(Verdict, &str, &str); 5] = [
    (Verdict::Error, "error", "could not be measured"),
    (Verdict::Hurts, "fail", "made the work worse"),
    (Verdict::Inconclusive, "inconclusive", "could not be shown to help or to hurt"),
    (Verdict::NoDifference, "inconclusive", "made no difference"),
    (Verdict::Helps, "pass", "made the work better"),
];

pub fn render(report: &EvalReport) -> String {
    let (opening, groups) = (opening(report), problem::grouped(problems::all(report)));
    let tested = Skills::at(&report.skill_paths);
    let body = opening.html() + &first::things(&groups, &tested);
    let summary = Section { id: "summary", label: "Summary", body };

    let mut skills: Vec<_> = report.skills.iter().collect();
    skills.order_by_key(|skill| rank(skill));
    let skills: String = skills.into_iter().map(|it| skill(report, it)).collect();
    let footer = list("quiet", &words::footer(report));
    let lead = "Does it help? The lift is the score with the skill, less the baseline's, in points of 100.";
    let body = format!("<div data-list=\"result\">{skills}</div>{footer}");
    let skills = Section::new("skills", "Skills", lead, &body);

    let mut cases: Vec<_> = report.results.iter().zip(1..).collect();
    cases.order_by(|a, b| gain(a.0).total_cmp(&gain(b.0)));
    let mut body = String::from("<div data-list=\"case\">");
    for (one, number) in cases {
        body += &case(report, number, one, body.len() < MAX_BYTES);
    }
    let lead = "The worst first. Open one for each trial's answer, commands and files, and the evidence for each grade.";
    let cases = Section::new("cases", "Cases", lead, &(body + "</div>"));

    let sections = [summary, skills, cases].into_iter().chain(findings::section(&groups, &tested));
    page::render(&opening.title(), &sections.collect::<Vec<_>>(), "null")
}

/// The place of its verdict in [`VERDICTS`].
fn rank(skill: &SkillOutcome) -> usize {
    VERDICTS.iter().position(|(verdict, ..)| *verdict == skill.verdict).unwrap_or_default()
}

/// A case's lift, or its score where there is no baseline. One with no score is the least.
fn gain(case: &CaseOutcome) -> f64 {
    let baseline = case.baseline.as_ref().map_or(Some(0.0), |arm| arm.score);
    case.with.score.zip(baseline).map_or(-2.0, |(with, baseline)| with - baseline)
}

fn opening(report: &EvalReport) -> Opening {
    let is_compared = report.results.iter().any(|case| case.baseline.is_some());
    let has_one_runtime = report.runtimes.len() == 1;
    let clause = |&(verdict, _, said): &(Verdict, &str, &str)| {
        let skills: Vec<_> = report.skills.iter().filter(|it| it.verdict == verdict).collect();
        let who = match skills[..] {
            [] => return None,
            [only] if has_one_runtime => only.name.clone(),
            [only] => words::subject(only),
            _ if has_one_runtime => count(skills.len(), "skill"),
            _ => format!("in {} tests, the skill", skills.len()),
        };
        let said = match verdict {
            Verdict::Inconclusive if report.shard.is_some() => "had no verdict in this shard",
            Verdict::Inconclusive if !is_compared => "had no baseline, and so no lift",
            _ => said,
        };
        Some(format!("{who} {said}"))
    };
    let mut clauses: Vec<_> = VERDICTS.iter().filter_map(clause).collect();
    let gated = report.skills.iter().any(|skill| !skill.failed_gates.is_empty());
    let is_incomplete = !problems::incomplete(report).is_empty();
    clauses.extend(gated.then(|| "a gate failed".into()));
    clauses.extend(is_incomplete.then(|| "the run is incomplete".into()));
    clauses.extend(clauses.is_empty().then(|| "No case was run".into()));
    let worst = report.skills.iter().map(rank).min();
    let only = report.skills.first().filter(|_| report.skills.len() == 1);
    Opening {
        repository: report.repository.clone(),
        subject: Some(format!("outcome tests, {}", count(report.results.len(), "case"))),
        timestamp: Some(report.timestamp.clone()),
        tone: match worst {
            _ if gated => "fail",
            _ if is_incomplete => "error",
            worst => worst.map_or("", |rank| VERDICTS[rank].1),
        },
        answer: clauses.join("; ") + ".",
        remarks: only.map(|skill| words::scores(report, skill) + ".").into_iter().collect(),
    }
}

fn list(class: &str, lines: &[String]) -> String {
    let items: String = lines.iter().map(|line| format!("<li>{}</li>", prose(line))).collect();
    format!("<ul class=\"remarks {class}\">{items}</ul>\n")
}

fn skill(report: &EvalReport, skill: &SkillOutcome) -> String {
    let tone = VERDICTS[rank(skill)].1;
    let gates: String = words::failed_gates(report, skill)
        .iter()
        .map(|line| format!("<p class=\"notice\">{}</p>", Text(line)))
        .collect();
    let lists = words::assertion_lists(report, skill).into_iter().map(|(title, lines)| {
        format!(
            "<details><summary>{title} ({})</summary>{}</details>",
            lines.len(),
            list("", &lines)
        )
    });
    format!(
        "<article class=\"outcome {tone}\"{}><h3>{} <a href=\"{}\">{}</a></h3><p><b>{}</b></p>{}{gates}{}{}</article>\n",
        about(&[&skill.name]),
        badge(tone, words::status(report, skill)),
        address("cases", &[("skill", &skill.name)]),
        Text(words::subject(skill)),
        Text(words::scores(report, skill)),
        skill.lift.map(interval).unwrap_or_default(),
        list("quiet", &words::facts(report, skill)),
        lists.collect::<String>(),
    )
}

/// The lift on a line from -100 to +100 points, with the band that counts as no difference.
fn interval(lift: Lift) -> String {
    let [low, value, high] = [lift.low, lift.value, lift.high].map(|it| 50.0 + 50.0 * it);
    format!(
        r#"<svg class="lift" aria-hidden="true"><rect x="45%" width="10%" height="22"/><line x2="100%" y1="11" y2="11"/><line x1="50%" x2="50%" y2="22"/><line class="span" x1="{low:.1}%" x2="{high:.1}%" y1="11" y2="11"/><circle cx="{value:.1}%" cy="11" r="6"/><text y="36">-100</text><text x="50%" y="36" text-anchor="middle">0</text><text x="100%" y="36" text-anchor="end">+100</text></svg>"#
    )
}

fn case(report: &EvalReport, number: usize, case: &CaseOutcome, with_runs: bool) -> String {
    let names = words::arms(report).map(|name| Text(name).to_string());
    let row = |(at, assertion): (usize, &AssertionOutcome)| {
        let cells: String = case
            .arms()
            .zip(&names)
            .map(|(arm, name)| {
                let tone = if arm.passes(at) < arm.runs { "fail" } else { "" };
                let passes = words::passes(arm, at);
                format!("<td class=\"number {tone}\" data-label=\"{name}\">{passes}</td>")
            })
            .collect();
        let note = match &assertion.unchecked {
            Some(why) => format!("unchecked: {why}"),
            None if !assertion.scored => "outside the score".into(),
            None => String::new(),
        };
        format!(
            "<tr><td class=\"wide\">{} <small>{}</small></td>{cells}</tr>\n",
            Text(&assertion.text),
            Text(note)
        )
    };
    let rows: String = case.assertions.iter().enumerate().map(row).collect();
    let header: Vec<_> = ["Trials that pass"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .take(1 + case.arms().count())
        .collect();
    let arms: String = match with_runs {
        true => case.arms().zip(&names).map(|(it, name)| arm(case, it, name)).collect(),
        false => "<p class=\"notice\">Its trials are left out, to keep this file small, so a search misses them. The JSON report has them.</p>".into(),
    };
    let mark = match gain(case) {
        ..-1.5 => badge("error", "no score"),
        _ if case.baseline.is_none() => badge("", &words::score(case.with.score)),
        ..-0.005 => badge("fail", &words::case_lift(case)),
        0.005.. => badge("pass", &words::case_lift(case)),
        _ => badge("", &words::case_lift(case)),
    };
    let owner = report
        .skills
        .iter()
        .find(|skill| report.skills.len() > 1 && case.is_of(skill))
        .map(words::subject);
    format!(
        "<details class=\"compared\" id=\"case-{number}\"{}><summary>{mark} <span class=\"title\"><b>{}</b> {} <small>{}</small></span> <span class=\"count\">{}</span></summary>{}<blockquote class=\"task\" dir=\"auto\">{}</blockquote>{}<div class=\"versions\">{arms}</div></details>\n",
        about(&[&case.skill]),
        Text(words::case(case)),
        Text(shorten(&case.prompt, 80)),
        Text(owner.unwrap_or_default()),
        Text(words::case_scores(report, case)),
        findings::place(&format!("{}:{}", case.file, case.line)),
        Long(&case.prompt),
        table("passes", &header, None, &rows),
    )
}

fn arm(case: &CaseOutcome, arm: &Arm, name: &str) -> String {
    let runs: String =
        arm.details.iter().zip(1..).map(|(it, number)| run(case, it, number)).collect();
    format!(
        "<div class=\"version\"><h3>{name} <span>score {}</span></h3>{runs}</div>",
        words::score(arm.score)
    )
}

fn run(case: &CaseOutcome, run: &RunOutcome, number: usize) -> String {
    let grades = case.assertions.iter().zip(&run.grades).map(
        |(assertion, Grade { score, evidence, reason })| {
            let mark = match *score {
                None => badge("", "unchecked"),
                Some(1.0) => badge("pass", "pass"),
                Some(0.0) => badge("fail", "fail"),
                Some(_) => badge("inconclusive", "partly"),
            };
            let reason =
                reason.as_ref().map(|reason| format!("<p class=\"quiet\">{}</p>", Text(reason)));
            format!(
                "<li>{mark} {}<blockquote>{}</blockquote>{}</li>",
                Text(&assertion.text),
                Text(evidence),
                reason.unwrap_or_default()
            )
        },
    );
    let folded = |title: &str, text: &str| {
        format!("<details><summary>{}</summary><pre>{}</pre></details>", Text(title), Long(text))
    };
    let file = |MadeFile { path, bytes, text, .. }: &MadeFile| match (bytes, text) {
        (Some(bytes), Some(text)) => folded(&format!("{path} ({bytes} bytes)"), text),
        (Some(bytes), None) => format!("<p>{} ({bytes} bytes)</p>", Text(path)),
        (None, _) => format!("<p>{} (removed, or a link)</p>", Text(path)),
    };
    let commands = (!run.commands.is_empty())
        .then(|| folded(&count(run.commands.len(), "command"), &run.commands.join("\n")));
    let unlisted = [(run.more_commands, "more command"), (run.more_files, "more file")];
    let unlisted = unlisted.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| {
        format!("<p class=\"quiet\">This list leaves out {}.</p>", count(number, noun))
    });
    let notice = words::unscored(run).map(|why| format!("<p class=\"notice\">{}</p>", Text(why)));
    let answer = (!run.answer.is_empty()).then(|| format!("<pre>{}</pre>", Long(&run.answer)));
    format!(
        "<details class=\"run\"{}><summary>Trial {number}: score {} <small>{}{}</small></summary>{}{}{}{}<ul>{}</ul></details>",
        if number == 1 { " open" } else { "" },
        words::score(run.score),
        words::cost(run.cost),
        if run.loaded { "; the skill loaded" } else { "" },
        notice.unwrap_or_default(),
        answer.unwrap_or_default(),
        commands.unwrap_or_default(),
        run.files.iter().map(file).chain(unlisted).collect::<String>(),
        grades.collect::<String>(),
    )
}
