//! `routes` as Markdown: the five tables of Mtest-skill, then warnings and fixes.

use std::collections::HashSet;

use super::{escape, table};
use crate::report::routes as wording;
use crate::routes::{
    CacheUse, FindingKind, PromptKind, PromptReport, PromptResult, Repair, Report, RouteVerdict,
    Row, Summary, TargetResult, points,
};
use crate::text::{one_line, printable};

pub fn render(report: &Report) -> String {
    let Summary { total, pass, misroute, unreachable, conflict, weak, .. } = report.summary;
    let date = escape(report.timestamp.split('T').next().unwrap_or_default());
    let mut parts = vec![
        "# Keyword route test\n".into(),
        format!(
            "**Date:** {date} | **Total:** {total} | **PASS:** {pass} | **MISROUTE:** {misroute} | \
             **UNREACHABLE:** {unreachable} | **CONFLICT:** {conflict} | **WEAK:** {weak}\n"
        ),
        format!("{}. {}\n", escape(&wording::setup(report)), escape(&wording::sources(report))),
    ];
    parts.extend(verdict_tables(report));
    let coverage = report.coverage.iter().map(|row| {
        let (registered, unregistered) = (row.registered.to_string(), row.unregistered.to_string());
        [escape(&row.category), registered, unregistered, format!("{}%", row.percent)]
    });
    parts.push(section(
        "Coverage",
        ["Category", "Registered", "Unregistered", "Coverage %"],
        coverage,
    ));
    parts.extend(untaken(report));
    parts.extend(culprits(report));
    parts.extend(warnings(report));
    parts.extend(fixes(report));
    parts.extend(report.fix.iter().map(repair));
    if !report.rows.is_empty() {
        parts.push(format!("## Result\n\n{}", rows(&report.rows)));
    }
    parts.join("\n")
}

fn section<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    format!("## {title}\n\n{}", table(header, rows))
}

fn verdict_tables(report: &Report) -> [String; 4] {
    let with = |verdict| report.results.iter().filter(move |result| result.verdict == verdict);
    let prompt = |result: &PromptResult| escape(&result.prompt);
    let cause = |result: &PromptResult| with_code(result.cause.as_deref().unwrap_or_default());
    let misroutes = with(RouteVerdict::Misroute).map(|result| {
        let actual = escape(result.actual.as_deref().unwrap_or_default());
        let expected = escape(&wording::expected(result));
        [prompt(result), expected, actual, points(result.score()), cause(result)]
    });
    let lost: HashSet<_> = with(RouteVerdict::Unreachable).map(|result| &result.skill).collect();
    let unreachable = report.skills.iter().filter(|skill| lost.contains(&skill.name));
    let unreachable = unreachable.map(|skill| [escape(&skill.name), keywords(skill)]);
    let conflicts = with(RouteVerdict::Conflict).map(|result| {
        let names = result.best.as_ref().map(|best| best.competitors().join(", "));
        [prompt(result), escape(&names.unwrap_or_default()), points(result.score())]
    });
    let weak = with(RouteVerdict::Weak).map(|result| {
        [prompt(result), escape(&result.skill), points(result.score()), cause(result)]
    });
    [
        section("MISROUTE", ["Prompt", "Expected", "Actual", "Score", "Root Cause"], misroutes),
        section("UNREACHABLE", ["Skill", "Suggested Route Keywords"], unreachable),
        section("CONFLICT", ["Prompt", "Competing Skills", "Score"], conflicts),
        section("WEAK", ["Prompt", "Skill", "Score", "Risk"], weak),
    ]
}

fn keywords(skill: &TargetResult) -> String {
    match &skill.suggested_keywords[..] {
        [] if skill.protected => "*protected*".into(),
        [] => "*none found*".into(),
        words => escape(&words.join("/")),
    }
}

/// The UNREACHABLE table names only skills, which says too little of one that has a route.
fn untaken(report: &Report) -> Option<String> {
    let results = report.results.iter().filter(|result| {
        result.verdict == RouteVerdict::Unreachable && result.kind != PromptKind::Unregistered
    });
    let items = results.map(|result| {
        let (expected, prompt) = (escape(&wording::expected(result)), escape(&result.prompt));
        let cause = with_code(result.cause.as_deref().unwrap_or_default());
        format!("- For {expected}: \"{prompt}\" ({cause})\n")
    });
    let items: String = items.collect();
    (!items.is_empty()).then(|| format!("## Prompts that no route takes\n\n{items}"))
}

fn culprits(report: &Report) -> Option<String> {
    let items = wording::culprits(report).map(|row| {
        let [prompts, word, target, route] = row.map(|cell| escape(&cell));
        format!("- **{word}** sends {prompts} prompts to {target} ({route})\n")
    });
    let items: String = items.collect();
    (!items.is_empty()).then(|| format!("## {}\n\n{items}", wording::CULPRITS))
}

fn warnings(report: &Report) -> Option<String> {
    let (unrouted, others): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.kind == FindingKind::NoRoute);
    let mut items: Vec<_> = (others.iter())
        .map(|found| {
            format!(
                "- Line {}: {} ({})\n",
                found.line,
                with_code(&found.message),
                with_code(&found.help)
            )
        })
        .collect();
    if !unrouted.is_empty() {
        let names: Vec<_> = unrouted.iter().map(|finding| escape(&finding.skill)).collect();
        items.push(format!("- No route leads to {}\n", names.join(", ")));
    }
    (!items.is_empty()).then(|| format!("## Warnings\n\n{}", items.concat()))
}

fn fixes(report: &Report) -> Vec<String> {
    let mut parts = Vec::new();
    let proposals = report.proposals.as_deref().unwrap_or_default();
    if !proposals.is_empty() {
        let items = proposals.iter().map(|proposal| {
            format!("- {}: {}\n", escape(&proposal.skill), with_code(&wording::proposal(proposal)))
        });
        let (items, basis) =
            (items.collect::<String>(), with_code(&wording::basis(report).join(" ")));
        parts.push(format!("## Fixes\n\n{items}\n{basis}\n"));
    }
    if !report.remedies.is_empty() {
        let items = report.remedies.iter().map(|remedy| {
            let lines = wording::remedy(remedy).into_iter();
            let lines = lines.map(|(label, text)| format!("  - *{label}* {}\n", with_code(&text)));
            let (skill, prompt) = (escape(&remedy.skill), escape(&remedy.prompt));
            format!("- {skill}: \"{prompt}\"\n{}", lines.collect::<String>())
        });
        parts.push(format!("## {}\n\n{}", wording::REMEDIES, items.collect::<String>()));
    }
    if !report.advice.is_empty() {
        let items = report.advice.iter().map(|advice| {
            format!(
                "- {} from {}: {}\n",
                escape(&advice.skill),
                escape(&advice.rival),
                escape(&advice.words.join(", "))
            )
        });
        parts.push(format!("## Advice\n\n{}\n\n{}", wording::ADVICE, items.collect::<String>()));
    }
    parts
}

fn repair(fix: &Repair) -> String {
    if fix.diff.is_empty() {
        return format!("## Change\n\n{}\n", wording::NO_FIX);
    }
    // An indented block has no fence that the table's text could close.
    let diff: String = printable(&fix.diff).lines().map(|line| format!("    {line}\n")).collect();
    let Some(after) = fix.after else { return format!("## Change (not made)\n\n{diff}") };
    let counts = wording::before_and_after(fix.before, after);
    format!("## Change\n\n{diff}\n{}", table(["Verdict", "Before", "After"], counts))
}

/// The table of `--batch`. The console shows it in this form too.
pub fn rows(rows: &[Row]) -> String {
    let cells = rows.iter().map(|row| {
        let cache = match row.cache {
            CacheUse::Hit => "HIT",
            CacheUse::Miss => "MISS",
            CacheUse::Bypass => "BYPASS",
        };
        [
            path(&row.skill),
            escape(&row.content_hash.chars().take("sha256:".len() + 8).collect::<String>()),
            row.verdict.name().into(),
            format!("{:.3}", row.accuracy),
            cache.into(),
            escape(&row.timestamp),
        ]
    });
    table(["Skill", "Hash", "Verdict", "Accuracy", "Cache", "Timestamp"], cells)
}

/// Scripts read this cell, so an underscore inside a word, which is no markup, stays bare.
fn path(path: &str) -> String {
    let mut cell = String::new();
    for (at, piece) in escape(path).split("\\_").enumerate() {
        let in_word =
            cell.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric);
        cell.extend([
            if at == 0 {
                ""
            } else if in_word {
                "_"
            } else {
                "\\_"
            },
            piece,
        ]);
    }
    cell
}

pub fn prompt(report: Option<&PromptReport>) -> String {
    let Some(report) = report else { return format!("{}\n", wording::NO_MATCH) };
    let lines: String =
        wording::outcome(report).iter().map(|line| with_code(line) + "\n\n").collect();
    let shares = wording::shares(&report.best).map(|cells| cells.map(|cell| with_code(&cell)));
    lines + &table(["Part", "Points", "Match"], shares)
}

/// A message whose `code spans` stay such, where their text is safe in one.
fn with_code(message: &str) -> String {
    let pieces: Vec<_> = message.split('`').collect();
    let is_safe = |code: &&str| !code.trim().is_empty() && !code.contains(['|', '\\', '<']);
    if pieces.len() % 2 == 0
        || message.contains("``")
        || !pieces.iter().skip(1).step_by(2).all(is_safe)
    {
        return escape(message);
    }
    let shown = pieces.iter().enumerate().map(|(at, piece)| {
        if at % 2 == 1 {
            return format!("`{}`", one_line(piece));
        }
        // `escape` trims, and the spaces beside a span must stay.
        let pad = |has_space| if has_space { " " } else { "" };
        [pad(piece.starts_with(' ')), &escape(piece), pad(piece.ends_with(' '))].concat()
    });
    shown.collect()
}
