//! What `optimize` plans, and what it found.

use super::generate::writer_usage;
use super::{BAD, BOLD, DIM, GOOD, Table, WARN, diff, paint};
use crate::author::optimize::{
    Candidate, CaseScore, CaseShift, Figures, Judgement, OptimizeReport, SearchEnd, Shortfall,
    Sides, Status,
};
use crate::report::figures::{self, percent, rate};
use crate::text::{count, one_line, shorten};

const DESCRIPTION_WIDTH: usize = 80;
const LOSSES_SHOWN: usize = 10;

pub fn too_small(shortfall: &Shortfall) -> String {
    let effect = if shortfall.is_hopeless {
        "a real gain would look the same as luck"
    } else {
        "only a very large change will show"
    };
    format!(
        "the suite is too small: apart from calls by name, it has {}, so {effect}",
        sides(shortfall.sides)
    )
}

fn sides(Sides { positives, negatives }: Sides) -> String {
    format!("{} that should fire and {negatives} that should not", count(positives, "prompt"))
}

pub fn render(report: &OptimizeReport) -> String {
    if report.outcome == SearchEnd::AlreadyShort {
        return conclusion(report);
    }
    let how = match report.predicted {
        true => format!("{}; not measured", figures::PREDICTED),
        false => format!("measured on {}", figures::runtime(&report.runtime)),
    };
    let spent =
        report.usage.iter().map(figures::usage).chain(report.writer.iter().map(writer_usage));
    let parts = [
        format!("{}: {}\n", paint(BOLD, one_line(&report.skill)), one_line(&how)),
        each_case(report),
        training(report),
        report.judgement.as_ref().map(|judgement| held_out(report, judgement)).unwrap_or_default(),
        report.diff.as_deref().map(diff).unwrap_or_default(),
        conclusion(report) + &spent.map(|line| paint(DIM, line) + "\n").collect::<String>(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A table for each of the author's own candidates.
fn each_case(report: &OptimizeReport) -> String {
    let cell = |CaseScore { right, trials, winner }: &CaseScore| {
        let verdict = match (*right, *trials) {
            (1, 1) => paint(GOOD, "right"),
            (0, 1) => paint(BAD, "wrong"),
            _ => paint(
                if right * 2 > *trials { GOOD } else { BAD },
                format!("{right}/{trials} right"),
            ),
        };
        let rival = winner.as_ref().filter(|winner| **winner != report.skill);
        verdict + &rival.map(|rival| format!(" ({})", shorten(rival, 30))).unwrap_or_default()
    };
    let tables = report.candidates.iter().filter(|it| !it.cases.is_empty()).map(|candidate| {
        let mut table = Table::new(&["case", "should fire", "before", "after", "prompt"]);
        for CaseShift { id, prompt, should_trigger, before, after } in &candidate.cases {
            let should_fire = if *should_trigger { "yes" } else { "no" }.into();
            table.row([
                shorten(id, 28),
                should_fire,
                cell(before),
                cell(after),
                shorten(prompt, 50),
            ]);
        }
        let description = shorten(&candidate.description, DESCRIPTION_WIDTH);
        format!("{} \"{description}\"\n{table}", paint(BOLD, "Each case with"))
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn training(report: &OptimizeReport) -> String {
    let right = |figures: &Option<Figures>| {
        format!("{:>5}", figures.as_ref().map_or("–".into(), |figures| percent(figures.accuracy)))
    };
    let mut table = Table::new(&["right", "", "description"]);
    table.row([
        right(&report.baseline),
        "current".into(),
        shorten(&report.description, DESCRIPTION_WIDTH),
    ]);
    for candidate in &report.candidates {
        let status = match candidate.status {
            Status::Winner => paint(GOOD, "best"),
            Status::Refused => paint(BAD, "refused"),
            Status::Beaten => "beaten".into(),
            Status::Unmeasured => paint(DIM, "skipped"),
        };
        table.row([
            right(&candidate.training),
            status,
            shorten(&candidate.description, DESCRIPTION_WIDTH),
        ]);
        for line in objections(candidate) {
            table.row([String::new(), String::new(), line]);
        }
    }
    format!("{} ({})\n{table}", paint(BOLD, "Training cases"), sides(report.training))
}

fn objections(candidate: &Candidate) -> Vec<String> {
    if candidate.status != Status::Refused {
        return Vec::new();
    }
    let losses = candidate.losses.iter().take(LOSSES_SHOWN);
    let losses = losses.map(|loss| {
        format!("  {}: {}", one_line(&loss.skill), shorten(&loss.prompt, DESCRIPTION_WIDTH))
    });
    let rest = candidate.losses.len().saturating_sub(LOSSES_SHOWN);
    let rest = (rest > 0).then(|| format!("  and {rest} more; `--format json` lists all"));
    [paint(WARN, one_line(&candidate.reason))].into_iter().chain(losses).chain(rest).collect()
}

fn held_out(report: &OptimizeReport, judgement: &Judgement) -> String {
    let mut table = Table::new(&["", "right", "recall", "false positives", "characters"]);
    for (label, figures, description) in [
        ("before", &judgement.before, &report.description),
        ("after", &judgement.after, &judgement.description),
    ] {
        let length = description.chars().count().to_string();
        table.row([
            label.into(),
            percent(figures.accuracy),
            rate(figures.recall),
            rate(figures.false_positive_rate),
            length,
        ]);
    }
    let luck = match judgement.p_value {
        _ if report.shorten.is_some() => String::new(),
        _ if judgement.better <= judgement.worse => "; that is no sign of a real gain".into(),
        ..0.01 => "; luck alone would do this well less than 1% of the time".into(),
        p => format!("; luck alone would do this well {} of the time", percent(p)),
    };
    format!(
        "{} ({})\n{table}  {} better, {} worse{luck}\n",
        paint(BOLD, "Held-out cases"),
        sides(report.held_out),
        count(judgement.better, "case"),
        judgement.worse
    )
}

fn conclusion(report: &OptimizeReport) -> String {
    let help = report.help.as_ref().map(|help| format!("  help: {}\n", one_line(help)));
    format!("{}\n{}", summary(report), help.unwrap_or_default())
}

pub fn summary(report: &OptimizeReport) -> String {
    let (style, headline) = match report.outcome {
        SearchEnd::Accepted if report.predicted => (GOOD, "Accepted offline, and not measured"),
        SearchEnd::Accepted => (GOOD, "Accepted"),
        SearchEnd::NoBetter => (BOLD, "No better description found"),
        SearchEnd::AlreadyShort => (BOLD, "Nothing to do"),
        SearchEnd::NothingFires | SearchEnd::CutShort => (BAD, "Stopped"),
    };
    format!("{}: {}", paint(style, headline), one_line(&report.reason))
}
