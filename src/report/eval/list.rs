//! `eval --list`, and the cases that `generate --outcomes` wrote.

use std::collections::{HashMap, HashSet};

use crate::author::generate::OutcomesDraft;
use crate::eval::{ListedOutcome, OutcomeList};
use crate::report::console::{BOLD, DIM, GOOD, Table, WARN, paint, skipped, writer_usage};
use crate::text::{count, one_line, shorten};

pub fn list(list: &OutcomeList, verbose: bool) -> String {
    // Formats with a file for each case are shown by their suite's folder.
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    list.cases.iter().for_each(|case| *sizes.entry(&case.file).or_default() += 1);
    let place = |case: &ListedOutcome| {
        let is_alone = sizes[case.file.as_str()] == 1;
        let folder =
            format!("/{}", case.file).find("/evals/").map(|at| &case.file[..at + "evals/".len()]);
        folder
            .filter(|_| is_alone && !case.file.ends_with(".json"))
            .unwrap_or(&case.file)
            .to_owned()
    };
    let placed: Vec<_> = list.cases.iter().map(|case| (place(case), case)).collect();
    let mut sections = Vec::new();
    for group in placed.chunk_by(|a, b| a.0 == b.0) {
        let mut table = Table::new(&[]);
        for (_, case) in group {
            table.row([
                shorten(&case.skill, 40),
                shorten(&case.id, 28),
                checks(case),
                paint(DIM, shorten(&case.prompt, 50)),
            ]);
        }
        let details: String = group.iter().map(|(_, case)| details(case, verbose)).collect();
        sections.push(format!(
            "{}: {}\n{table}{details}",
            paint(BOLD, one_line(&group[0].0)),
            count(group.len(), "case")
        ));
    }
    sections.extend(
        Some(skipped::of_command("eval", &list.left_out, true)).filter(|text| !text.is_empty()),
    );
    sections.push(paint(BOLD, totals(list)) + "\n");
    sections.join("\n")
}

pub fn totals(list: &OutcomeList) -> String {
    if list.cases.is_empty() {
        return "No outcome cases were found; `skillcue generate --outcomes` drafts some".into();
    }
    let skills: HashSet<_> = list.cases.iter().map(|case| &case.skill).collect();
    let mut totals =
        format!("{} for {}", count(list.cases.len(), "case"), count(skills.len(), "skill"));
    let assertions = || list.cases.iter().flat_map(|case| &case.assertions);
    match (assertions().count(), assertions().filter(|it| it.judged).count()) {
        (0, _) => {}
        (all, 0) => totals += &format!(", with {}", count(all, "assertion")),
        (all, judged) => {
            totals += &format!(", with {} ({judged} for a model to judge)", count(all, "assertion"))
        }
    }
    match list.cases.iter().filter(|case| case.not_run.is_some()).count() {
        0 => totals,
        blocked => format!("{totals}; {} cannot be run", count(blocked, "case")),
    }
}

fn checks(case: &ListedOutcome) -> String {
    let unchecked = case.assertions.iter().filter(|it| it.unchecked.is_some()).count();
    match (&case.not_run, case.assertions.len(), unchecked) {
        (Some(_), ..) => paint(WARN, "cannot be run"),
        (_, 0, _) => "judged as a whole".into(),
        (_, all, 0) => count(all, "assertion"),
        (_, all, unchecked) => format!(
            "{}, {}",
            count(all, "assertion"),
            paint(WARN, format!("{unchecked} unchecked"))
        ),
    }
}

fn details(case: &ListedOutcome, verbose: bool) -> String {
    if !verbose {
        return String::new();
    }
    let mut table = Table::new(&[]);
    case.not_run.iter().for_each(|why| table.row(["  not run".into(), paint(WARN, one_line(why))]));
    case.inputs.iter().for_each(|path| table.row(["  input".into(), one_line(path)]));
    for assertion in &case.assertions {
        let (kind, why) = match &assertion.unchecked {
            Some(why) => ("unchecked", paint(WARN, format!(" ({})", one_line(why)))),
            None if !assertion.scored => ("not scored", String::new()),
            None => (if assertion.judged { "judged" } else { "checked" }, String::new()),
        };
        table.row([format!("  {kind}"), shorten(&assertion.text, 110) + &why]);
    }
    format!("  {}\n{table}", paint(BOLD, format!("case {}", one_line(&case.id))))
}

pub fn draft(draft: &OutcomesDraft) -> String {
    let mut table = Table::new(&[]);
    for case in &draft.cases {
        let assertions = count(case["assertions"].as_array().map_or(0, Vec::len), "assertion");
        table.row([
            paint(BOLD, case["id"].to_string()),
            assertions,
            shorten(case["prompt"].as_str().unwrap_or_default(), 72),
        ]);
    }
    for rejected in &draft.rejected {
        table.row([
            String::new(),
            paint(WARN, "rejected"),
            format!("{}: {}", shorten(&rejected.prompt, 40), rejected.reason),
        ]);
    }
    let written = paint(
        GOOD,
        format!("Wrote {} to {}", count(draft.cases.len(), "case"), one_line(&draft.file)),
    );
    let short = match draft.missing {
        0 => String::new(),
        missing => format!(
            "That is {missing} fewer than you asked for; `--append --count {missing}` adds the rest\n"
        ),
    };
    format!(
        "{table}\n{written}\n{short}{}\nA model wrote these cases, so read them, then run `skillcue eval --list`.\n",
        writer_usage(&draft.writer)
    )
}
