//! What the console and Markdown both say about routes, as plain text.

use crate::routes::{
    Edit, HeldAgainst, KeyChange, Match, PromptReport, PromptResult, Proposal, Remedy, Report,
    Rule, Source, Summary, edits, is_muted, points,
};
use crate::text::count;

pub const NO_MATCH: &str = "No route matches this prompt.";
pub const NO_FIX: &str = "There is no safe fix to make.";
pub const ADVICE: &str =
    "Words that would set a description apart. Advice only: the router reads no description.";

const BRACKETS: &str = "A word in brackets never matches. It keeps its keyword long, which scores \
    higher, and stops the other word from matching inside longer ones.";

pub const REMEDIES: &str = "Left for you to decide";
pub const CULPRITS: &str = "Words that take the most prompts from others";
pub const CULPRIT_COLUMNS: [&str; 4] = ["Prompts", "Word", "Goes to", "Route"];

/// The worst few. One that took a single prompt is already told with that prompt.
pub fn culprits(report: &Report) -> impl Iterator<Item = [String; 4]> {
    report.culprits.iter().filter(|culprit| culprit.prompts > 1).take(10).map(|culprit| {
        let word = if culprit.word.trim().is_empty() { "(empty part)" } else { &culprit.word };
        [
            culprit.prompts.to_string(),
            word.into(),
            culprit.routed_to.clone(),
            culprit.intent.clone(),
        ]
    })
}

pub fn setup(report: &Report) -> String {
    let (scorer, threshold) = (report.scoring.scorer.name(), points(report.scoring.threshold));
    let routes = count(report.routes, "route");
    format!("{}: {routes}, scorer {scorer}, threshold {threshold}", report.table)
}

/// Where the prompts came from.
pub fn sources(report: &Report) -> String {
    let Summary { total, derived, cases_left_out, .. } = report.summary;
    let from = match (total - derived, derived) {
        (0, 0) => "There are no prompts.".into(),
        (_, 0) => "All prompts are suite cases.".into(),
        (0, _) => "All prompts are derived from the skills' own files.".into(),
        (cases, _) => {
            format!("Prompts: {cases} from suites, {derived} derived from the skills' own files.")
        }
    };
    match cases_left_out {
        0 => from,
        left => format!("{from} Not run: {}; raise --prompts for more.", count(left, "suite case")),
    }
}

pub fn source(source: Source) -> &'static str {
    match source {
        Source::Suite => "suite case",
        Source::Example => "derived from an example",
        Source::Trigger => "derived from a trigger",
        Source::Description => "derived from the description",
        Source::Keyword => "derived from a keyword",
        Source::Name => "derived from the name",
    }
}

pub fn expected(result: &PromptResult) -> String {
    result.expected.clone().unwrap_or_else(|| format!("not {}", result.skill))
}

/// What becomes of each keyword that changes.
fn key_change(old: Option<&str>, new: &str) -> String {
    let Some(old) = old else { return format!("new route `{new}`") };
    let edits = edits(old, new).into_iter().map(|edit| match edit {
        Edit::Drop(keyword) if keyword.trim().is_empty() => "drop an empty part".into(),
        Edit::Drop(keyword) => format!("drop `{keyword}`"),
        Edit::Reword { from, to, .. } => format!("change `{from}` to `{to}`"),
        Edit::Add(keyword) => format!("add `{keyword}`"),
    });
    let edits: Vec<String> = edits.collect();
    let counted = edits.chunk_by(|a, b| a == b).map(|same| match same.len() {
        1 => same[0].clone(),
        times => format!("{} {times} times", same[0]),
    });
    counted.collect::<Vec<_>>().join(", ")
}

pub fn proposal(proposal: &Proposal) -> String {
    let place = proposal.line.map(|line| format!("line {line}: ")).unwrap_or_default();
    let mut steps = vec![place + &key_change(proposal.old_key.as_deref(), &proposal.key)];
    if proposal.mends > 0 {
        steps.push(format!("fixes {}", count(proposal.mends, "prompt")));
    }
    if !proposal.derived_only {
        steps.push("verified on suite cases".into());
    }
    steps.join("; ")
}

/// How far the proposals can be trusted, a sentence at a time.
pub fn basis(report: &Report) -> Vec<String> {
    let mut sentences = vec![match report.held_against {
        None => "None breaks a prompt that passed.".into(),
        Some(HeldAgainst { prompts, keywords, everyday_requests }) => format!(
            "Together, they were tested against {}, the table's {} and {}.",
            count(prompts, "prompt"),
            count(keywords, "keyword"),
            count(everyday_requests, "everyday request"),
        ),
    }];
    let proposals = report.proposals.as_deref().unwrap_or_default();
    let mut words = proposals.iter().flat_map(|proposal| proposal.key.split(['/', '-']));
    if words.any(is_muted) {
        sentences.push(BRACKETS.into());
    }
    let which = match proposals.iter().filter(|proposal| proposal.derived_only).count() {
        0 => return sentences,
        derived if derived == proposals.len() => "any of them".into(),
        derived => format!("{derived} of the {}", proposals.len()),
    };
    sentences.push(format!("No suite case covers {which}, so read them first."));
    sentences
}

/// What takes a prompt, the edit that would mend it, and that edit's risk, each with its label.
pub fn remedy(remedy: &Remedy) -> Vec<(&'static str, String)> {
    let cause = remedy
        .taken_by
        .as_ref()
        .map(|taker| ("taken by", format!("{}: {}", taker.routed_to, taker.reason())));
    let changes = remedy.changes.iter().map(|KeyChange { skill, old_key, key }| {
        format!("for {skill}, {}", key_change(old_key.as_deref(), key))
    });
    let edit = match changes.collect::<Vec<_>>() {
        none if none.is_empty() => {
            "no small change would fix it; reword the prompt or the skill".into()
        }
        changes => changes.join("; "),
    };
    let risk = remedy.risk.clone().map(|risk| ("risk", risk));
    cause.into_iter().chain([("edit", edit)]).chain(risk).collect()
}

pub fn before_and_after(before: Summary, after: Summary) -> impl Iterator<Item = [String; 3]> {
    let counts = |of: Summary| [of.pass, of.weak, of.misroute, of.conflict, of.unreachable];
    let names = ["PASS", "WEAK", "MISROUTE", "CONFLICT", "UNREACHABLE"].into_iter();
    let rows = names.zip(counts(before)).zip(counts(after));
    rows.map(|((name, before), after)| [name.into(), before.to_string(), after.to_string()])
}

/// Where one prompt goes, and what stands against that.
pub fn outcome(report: &PromptReport) -> Vec<String> {
    let Match { routed_to, intent, score, ties, .. } = &report.best;
    let mut lines = vec![format!("{routed_to} scores {} by the route `{intent}`", points(*score))];
    if !report.reaches_threshold {
        let threshold = points(report.scoring.threshold);
        lines.push(format!("That is under the threshold of {threshold}, so no route is taken."));
    }
    lines.extend(ties.iter().map(|tie| {
        format!("It ties with {} (`{}`), and wins by coming first.", tie.routed_to, tie.intent)
    }));
    lines
}

/// Each part, its points, and how it matched.
pub fn shares(best: &Match) -> impl Iterator<Item = [String; 3]> {
    best.parts.iter().map(|share| {
        let found = share.matched.as_deref().unwrap_or_default();
        let how = match share.rule {
            None => String::new(),
            Some(_) if found.trim().is_empty() => "empty".into(),
            Some(Rule::Word) => format!("the word `{found}`"),
            Some(Rule::Substring | Rule::CjkWord) => format!("the substring `{found}`"),
            Some(Rule::Adjacent) => "both words, side by side".into(),
            Some(Rule::AllWords) => "every word, somewhere".into(),
        };
        [share.part.clone(), points(share.points), how]
    })
}
