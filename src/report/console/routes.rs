//! `routes` on a terminal. What matters most comes last, where the reader's eye is.

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, Table, WARN, diff, paint};
use crate::report::{markdown, routes as wording};
use crate::routes::{
    Finding, FindingKind, Mode, PromptKind, PromptReport, PromptResult, Repair, Report,
    RouteVerdict, Row, Summary,
};
use crate::text::{Order, count, one_line, shorten};

const WIDTH: usize = 100;
/// With more prompts than this to show, a report is long.
const MOST_PROMPTS: usize = 50;

/// `with_diff` is false where the user has just been shown the diff of `--fix`.
pub fn render(report: &Report, with_diff: bool) -> String {
    let mut parts = vec![paint(BOLD, one_line(&wording::setup(report))) + "\n"];
    // After a fix, what changed is the news; what is left is one run away.
    if !report.fix.as_ref().is_some_and(|fix| fix.applied) {
        parts.extend(prompts(report));
        parts.extend(warnings(report));
        parts.extend((report.mode == Mode::Full).then(|| coverage(report)));
        parts.extend(advice(report));
        parts.extend(culprits(report));
    }
    parts.extend(remedies(report));
    parts.extend(proposals(report));
    parts.extend(report.fix.iter().map(|fix| repair(fix, report, with_diff)));
    parts.extend((!report.rows.is_empty()).then(|| markdown::routes::rows(&report.rows)));
    parts.push(ending(report));
    parts.join("\n")
}

/// The batch table's columns are fixed, and do not tell a missing route from one that misses prompts.
pub fn unreachable_with_a_route(rows: &[Row]) -> Option<String> {
    let unreachable = rows.iter().filter(|row| row.verdict == RouteVerdict::Unreachable);
    let routed = unreachable.filter(|row| row.registered == Some(true));
    let names: Vec<_> = routed.map(|row| row.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!("UNREACHABLE despite a route, which misses some prompts: {}", names.join(", "))
    })
}

fn style(verdict: RouteVerdict) -> Style {
    match verdict {
        RouteVerdict::Pass => GOOD,
        RouteVerdict::Weak => WARN,
        _ => BAD,
    }
}

/// One block a target. In a long report each shows only its most telling prompt, and the
/// warnings speak for those without a route, which all fail alike.
fn prompts(report: &Report) -> Vec<String> {
    let is_single = report.mode == Mode::Single;
    let is_long = !is_single && report.summary.total - report.summary.pass > MOST_PROMPTS;
    let targets = report.results.chunk_by(|a, b| a.skill == b.skill);
    let blocks = targets.filter_map(|results| {
        let mut shown: Vec<_> = results.iter().collect();
        shown.retain(|result| is_single || result.verdict != RouteVerdict::Pass);
        if is_long {
            shown.retain(|result| result.kind != PromptKind::Unregistered);
            shown.order_by_key(|result| (result.verdict.passes(), result.actual.is_none()));
            shown.truncate(1);
        }
        let lines: String = shown.into_iter().map(prompt_lines).collect();
        let passed = results.iter().filter(|result| result.verdict.passes()).count();
        let tally = paint(DIM, format!("{passed} of {} pass", results.len()));
        let name = paint(BOLD, one_line(&results.first()?.skill));
        (!lines.is_empty()).then(|| format!("{name}  {tally}\n{lines}"))
    });
    let more = "One prompt is shown for each; `skillcue routes NAME` and `-f markdown` show all.\n";
    blocks.chain(is_long.then(|| more.into())).collect()
}

fn culprits(report: &Report) -> Option<String> {
    let mut table = Table::new(&wording::CULPRIT_COLUMNS);
    let mut rows = wording::culprits(report).peekable();
    rows.peek()?;
    rows.for_each(|row| table.row(row.map(|cell| one_line(&cell))));
    Some(format!("{}\n{table}", paint(BOLD, wording::CULPRITS)))
}

fn prompt_lines(result: &PromptResult) -> String {
    let verdict = paint(style(result.verdict), format!("{:11}", result.verdict.name()));
    let went = one_line(result.actual.as_deref().unwrap_or("nowhere"));
    let mut about = vec![wording::source(result.source).to_owned()];
    if !result.should_trigger {
        about.push(format!("expected: {}", wording::expected(result)));
    } else if let Some(rival) = &result.rival {
        about.push(format!("close to {rival}"));
    }
    let about =
        paint(DIM, one_line(&format!("{}:{}, {}", result.file, result.line, about.join(", "))));
    let cause = result.cause.iter().map(|cause| format!("{:14}{}\n", "", one_line(cause)));
    let (prompt, cause) = (shorten(&result.prompt, WIDTH), cause.collect::<String>());
    format!("  {verdict} \"{prompt}\" → {went}\n{cause}{:14}{about}\n", "")
}

fn warnings(report: &Report) -> Vec<String> {
    let kinds = report.findings.chunk_by(|a, b| a.kind == b.kind);
    let mut blocks: Vec<_> = kinds.filter_map(warnings_of_a_kind).collect();
    let protected = report.skills.iter().filter(|skill| skill.protected && !skill.registered);
    let names: Vec<_> = protected.map(|skill| skill.name.as_str()).collect();
    if !names.is_empty() {
        let title = format!("Protected, with no route and no proposal: {}", names.len());
        blocks.push(format!("{}\n{}", paint(BOLD, title), name_list(&names)));
    }
    blocks
}

fn warnings_of_a_kind(findings: &[Finding]) -> Option<String> {
    let first = findings.first()?;
    let title = paint(WARN, format!("warning[{}]", first.kind.name()));
    let help = |finding: &Finding| {
        format!("  {}\n", paint(DIM, format!("help: {}", one_line(&finding.help))))
    };
    if first.kind == FindingKind::NoRoute {
        let names: Vec<_> = findings.iter().map(|finding| finding.skill.as_str()).collect();
        return Some(format!(
            "{title}: {} with no route\n{}{}",
            names.len(),
            name_list(&names),
            help(first)
        ));
    }
    let groups = findings.chunk_by(|a, b| a.help == b.help).map(|group| {
        let lines = group
            .iter()
            .map(|found| format!("  line {}: {}\n", found.line, one_line(&found.message)));
        lines.chain(group.first().map(help)).collect::<String>()
    });
    Some(format!("{title}: {}\n{}", one_line(&first.file), groups.collect::<String>()))
}

/// Names in indented lines of about [`WIDTH`].
fn name_list(names: &[&str]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().map(|name| one_line(name)) {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 2 < WIDTH => line.extend([", ", &name]),
            _ => lines.push(format!("  {name}")),
        }
    }
    lines.join(",\n") + "\n"
}

fn coverage(report: &Report) -> String {
    let mut table = Table::new(&["Category", "Registered", "Unregistered", "Coverage"]);
    for row in &report.coverage {
        let (registered, unregistered) = (row.registered.to_string(), row.unregistered.to_string());
        table.row([one_line(&row.category), registered, unregistered, format!("{}%", row.percent)]);
    }
    format!("{}\n{table}", paint(BOLD, "Coverage"))
}

fn advice(report: &Report) -> Option<String> {
    let mut table = Table::new(&["Skill", "Apart from", "Words"]);
    for advice in &report.advice {
        table.row(
            [&advice.skill, &advice.rival, &advice.words.join(", ")].map(|cell| one_line(cell)),
        );
    }
    (!report.advice.is_empty()).then(|| format!("{}\n{table}", paint(BOLD, wording::ADVICE)))
}

fn proposals(report: &Report) -> Option<String> {
    let proposals = report.proposals.as_ref().filter(|proposals| !proposals.is_empty())?;
    let mut table = Table::new(&[]);
    for proposal in proposals {
        table.row([one_line(&proposal.skill), one_line(&wording::proposal(proposal))]);
    }
    Some(format!("{}\n{table}  {}\n", paint(BOLD, "Fixes"), wording::basis(report).join("\n  ")))
}

fn remedies(report: &Report) -> Option<String> {
    let blocks = report.remedies.iter().map(|remedy| {
        let lines = wording::remedy(remedy).into_iter().map(|(label, text)| {
            format!("    {} {}\n", paint(DIM, format!("{label:8}")), one_line(&text))
        });
        let (skill, prompt) = (one_line(&remedy.skill), shorten(&remedy.prompt, WIDTH));
        format!("  {skill}: \"{prompt}\"\n{}", lines.collect::<String>())
    });
    let blocks: String = blocks.collect();
    (!blocks.is_empty()).then(|| format!("{}\n{blocks}", paint(BOLD, wording::REMEDIES)))
}

fn repair(fix: &Repair, report: &Report, with_diff: bool) -> String {
    if fix.diff.is_empty() {
        return format!("{}\n", wording::NO_FIX);
    }
    let shown = if with_diff { diff(&fix.diff) + "\n" } else { String::new() };
    let file = one_line(&report.table);
    let Some(after) = fix.after else { return format!("{shown}{file} was not changed.\n") };
    let mut table = Table::new(&["", "Before", "After"]);
    wording::before_and_after(fix.before, after).for_each(|row| table.row(row));
    let moved = fix
        .changed
        .iter()
        .filter(|changed| changed.before == RouteVerdict::Unreachable && !changed.after.passes());
    let moved = match moved.count() {
        0 => String::new(),
        n => format!("Of those that were UNREACHABLE, {n} still fail under another verdict.\n"),
    };
    let broke =
        fix.changed.iter().filter(|changed| changed.before.passes() && !changed.after.passes());
    format!(
        "{shown}Wrote {file}, and ran the same prompts again: {} passed before, {} after, {} broke.\n{table}{moved}",
        fix.before.passed,
        after.passed,
        broke.count()
    )
}

pub fn summary(report: &Report) -> String {
    let Summary { total, pass, weak, misroute, conflict, unreachable, .. } = report.summary;
    let counts = [
        (RouteVerdict::Pass, pass),
        (RouteVerdict::Weak, weak),
        (RouteVerdict::Misroute, misroute),
        (RouteVerdict::Conflict, conflict),
        (RouteVerdict::Unreachable, unreachable),
    ];
    let counts = counts.into_iter().filter(|&(verdict, n)| n > 0 || verdict == RouteVerdict::Pass);
    let mut counts: Vec<_> = counts
        .map(|(verdict, n)| paint(style(verdict), format!("{n} {}", verdict.name())))
        .collect();
    if !report.findings.is_empty() {
        counts.push(paint(WARN, count(report.findings.len(), "warning")));
    }
    format!("{}: {}", count(total, "prompt"), counts.join(", "))
}

fn ending(report: &Report) -> String {
    let has_proposals = report.proposals.as_ref().is_some_and(|proposals| !proposals.is_empty());
    let next = match report.mode {
        Mode::Quick if report.failed() => "`skillcue routes --full` proposes fixes.\n",
        _ if has_proposals && report.fix.is_none() => "Add --fix to see the diff and apply it.\n",
        _ => "",
    };
    format!("{}\n{}\n{next}", paint(DIM, wording::sources(report)), summary(report))
}

/// The result of `--prompt`.
pub fn prompt(report: Option<&PromptReport>) -> String {
    let Some(report) = report else { return format!("{}\n", wording::NO_MATCH) };
    let mut table = Table::new(&["Part", "Points", "Match"]);
    wording::shares(&report.best).for_each(|row| table.row(row.map(|cell| one_line(&cell))));
    let lines: String = wording::outcome(report).iter().map(|line| one_line(line) + "\n").collect();
    format!("{lines}{table}")
}
