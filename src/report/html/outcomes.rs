//! An outcome test, with each case's arms side by side. It reads as well without scripts.

use super::text::{Long, Text, prose};
use super::{Section, badge, findings, more, page, table};
use crate::eval::report::{
    Arm, AssertionOutcome, CaseOutcome, EvalReport, Grade, MadeFile, RunOutcome, SkillOutcome,
    Verdict,
};
use crate::report::eval::{problems, words};
use crate::report::problem;
use crate::stats::Lift;
use crate::text::{count, shorten};

/// Past this, cases are left out.
const MAX_BYTES: usize = 24 << 20;

pub fn render(report: &EvalReport) -> String {
    let title = match &report.skills[..] {
        [only] => format!("{}: {}", only.name, words::verdict(only.verdict)),
        all => format!("Outcome tests of {}", count(all.len(), "skill")),
    };
    let skills: String = report.skills.iter().map(|it| skill(report, it)).collect();
    let body =
        format!("<h1>{}</h1>\n{skills}{}", Text(&title), list("quiet", &words::footer(report)));
    let summary = Section { id: "summary", label: "Summary", body };

    let mut room = MAX_BYTES;
    let fits = |html: &String| room.checked_sub(html.len()).map(|left| room = left).is_some();
    let cases: Vec<_> = report
        .results
        .iter()
        .enumerate()
        .map(|(at, it)| case(report, at, it))
        .take_while(fits)
        .collect();
    let lead = "Each run's answer, commands and files, and the evidence for each grade.";
    let cases = Section::new(
        "arms",
        "Cases",
        lead,
        &(cases.concat() + &more(report.results.len(), cases.len())),
    );
    let findings = findings::section(&problem::grouped(problems::all(report)));
    page::render(&title, &[summary, cases].into_iter().chain(findings).collect::<Vec<_>>(), "null")
}

fn list(class: &str, lines: &[String]) -> String {
    let items: String = lines.iter().map(|line| format!("<li>{}</li>", prose(line))).collect();
    format!("<ul class=\"remarks {class}\">{items}</ul>\n")
}

fn skill(report: &EvalReport, skill: &SkillOutcome) -> String {
    let tone = match skill.verdict {
        Verdict::Helps => "pass",
        Verdict::Hurts => "fail",
        Verdict::Error => "error",
        Verdict::NoDifference | Verdict::Inconclusive => "inconclusive",
    };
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
        "<article class=\"outcome {tone}\"><h2>{} {}</h2><p><b>{}</b></p>{}{gates}{}{}</article>\n",
        badge(tone, words::verdict(skill.verdict)),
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

fn case(report: &EvalReport, number: usize, case: &CaseOutcome) -> String {
    let names = words::arms(report).map(|name| Text(name).to_string());
    let row = |(at, assertion): (usize, &AssertionOutcome)| {
        let cells: String = case
            .arms()
            .map(|arm| format!("<td class=\"number\">{}</td>", words::passes(arm, at)))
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
    let rows: Vec<_> = case.assertions.iter().enumerate().map(row).collect();
    let header: Vec<_> = ["Passed"]
        .into_iter()
        .chain(names.iter().map(String::as_str))
        .take(1 + case.arms().count())
        .collect();
    let arms: String = case.arms().zip(&names).map(|(it, name)| arm(case, it, name)).collect();
    let scores: Vec<_> = case.arms().map(|arm| words::score(arm.score)).collect();
    let owner = report
        .skills
        .iter()
        .find(|skill| report.skills.len() > 1 && case.is_of(skill))
        .map(words::subject);
    format!(
        "<details class=\"compared\"{}><summary><b>{}</b> <span class=\"title\">{}</span> <small>{}</small> <span class=\"count\">{}</span></summary><blockquote class=\"task\">{}</blockquote>{}<div class=\"arms\">{arms}</div></details>\n",
        if number == 0 { " open" } else { "" },
        Text(words::case(case)),
        Text(shorten(&case.prompt, 80)),
        Text(owner.unwrap_or_default()),
        scores.join(" against "),
        Long(&case.prompt),
        table("passes", &header, &rows, rows.len()),
    )
}

fn arm(case: &CaseOutcome, arm: &Arm, name: &str) -> String {
    let runs: String =
        arm.details.iter().zip(1..).map(|(it, number)| run(case, it, number)).collect();
    format!(
        "<div class=\"arm\"><h3>{name} <span>score {}</span></h3>{runs}</div>",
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
    let notice = words::unscored(run).map(|why| format!("<p class=\"notice\">{}</p>", Text(why)));
    let answer = (!run.answer.is_empty()).then(|| format!("<pre>{}</pre>", Long(&run.answer)));
    format!(
        "<details class=\"run\"{}><summary>Run {number}: score {} <small>{}{}</small></summary>{}{}{}{}<ul>{}</ul></details>",
        if number == 1 { " open" } else { "" },
        words::score(run.score),
        words::cost(run.cost),
        if run.loaded { "; the skill loaded" } else { "" },
        notice.unwrap_or_default(),
        answer.unwrap_or_default(),
        commands.unwrap_or_default(),
        run.files.iter().map(file).collect::<String>(),
        grades.collect::<String>(),
    )
}
