//! The wording that every format of the flow report shares. None of it is escaped yet.

use crate::flow::cases::{CaseResult, FlowReport, SkillCoverage, Unanswered};
use crate::text::count;

/// A block of the skill's or the case's own text, under a title.
pub struct Detail {
    pub title: String,
    pub text: String,
}

/// What a reader needs beside a failure's message.
pub fn details(result: &CaseResult) -> Vec<Detail> {
    let mut details = Vec::new();
    let mut add = |title: &str, text: &str| {
        details.push(Detail { title: title.into(), text: text.into() });
    };
    if let Some(exchange) = &result.exchange {
        add(&format!("prompt of {}", exchange.step), &exchange.prompt);
        add("answer given", &exchange.answer.to_string());
    }
    if let Some(stderr) = &result.stderr {
        add("standard error", stderr);
    }
    if let Some(Unanswered { step, prompt, schema, suggestion }) = &result.unanswered {
        add(&format!("prompt of {step}"), prompt);
        if !schema.is_null() {
            add("schema", &schema.to_string());
        }
        add("a reply to paste under `model:` and edit", suggestion);
    }
    details
}

/// `a → b → c`, without the middle of a long path.
pub fn short_path(path: &[String]) -> String {
    const END: usize = 10;
    match path.len().checked_sub(2 * END) {
        Some(middle @ 1..) => {
            let (start, end) = (path[..END].join(" → "), path[END + middle..].join(" → "));
            format!("{start} → ({middle} more) → {end}")
        }
        _ => path.join(" → "),
    }
}

/// `3 cases: 2 passed, 1 failed, 1 warning`
pub fn totals(FlowReport { summary, errors, .. }: &FlowReport) -> String {
    let mut text = format!("{}: {} passed", count(summary.cases, "case"), summary.passed);
    let extras = [
        (summary.failed, format!("{} failed", summary.failed)),
        (summary.errored, format!("{} interrupted", summary.errored)),
        (summary.warnings, count(summary.warnings, "warning")),
        (errors.len(), count(errors.len(), "input error")),
    ];
    text.extend(
        extras.iter().filter(|(number, _)| *number > 0).map(|(_, part)| format!(", {part}")),
    );
    text
}

/// `3 of 4 steps and 4 of 6 transitions`, without the totals where they are not known.
pub fn coverage_totals(coverage: &SkillCoverage) -> String {
    let share = |covered: usize, missed: Option<usize>, noun| match missed {
        Some(missed) => format!("{covered} of {}", count(covered + missed, noun)),
        None => count(covered, noun),
    };
    let steps = share(coverage.steps.len(), coverage.missed_steps.as_ref().map(Vec::len), "step");
    let missed = coverage.missed_transitions.as_ref().map(Vec::len);
    format!("{steps} and {}", share(coverage.transitions.len(), missed, "transition"))
}

/// What was covered and what was missed, each as a title and a list. Empty lists are left out.
pub fn coverage_lists(coverage: &SkillCoverage) -> impl Iterator<Item = (&'static str, String)> {
    fn list(items: &[impl ToString]) -> String {
        items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }
    let lists = [
        ("steps", list(&coverage.steps)),
        ("transitions", list(&coverage.transitions)),
        ("missed steps", list(coverage.missed_steps.as_deref().unwrap_or_default())),
        ("missed transitions", list(coverage.missed_transitions.as_deref().unwrap_or_default())),
    ];
    lists.into_iter().filter(|(_, items)| !items.is_empty())
}
