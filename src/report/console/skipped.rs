//! Cases that were left out, and `trigger --list`.

use std::collections::{BTreeMap, HashSet};

use super::{BOLD, DIM, NOTE, Table, WARN, paint};
use crate::report::figures;
use crate::suite::{CaseList, ListedCase, Skipped};
use crate::text::{Order, count, one_line, printable, shorten};

const MAX_SKIPS: usize = 8;
const MAX_BRIEF_SKIPS: usize = 3;
const MAX_PASSED_OVER: usize = 10;

pub fn render(skipped: &[Skipped], verbose: bool) -> String {
    of_command("trigger", skipped, verbose)
}

pub fn of_command(command: &str, skipped: &[Skipped], verbose: bool) -> String {
    first(command, skipped, if verbose { usize::MAX } else { MAX_SKIPS })
}

/// For the one screen of `test`.
pub fn brief(skipped: &[Skipped]) -> String {
    first("trigger", skipped, MAX_BRIEF_SKIPS)
}

/// A cure that several files share is given once, for the first of them.
fn first(command: &str, skipped: &[Skipped], shown: usize) -> String {
    let Some(title) = figures::skipped(skipped) else { return String::new() };
    let mut largest_first: Vec<_> = skipped.iter().collect();
    largest_first.order_by_key(|skip| std::cmp::Reverse(skip.count));
    let mut out = paint(BOLD, format!("Left out: {title}")) + "\n";
    for (at, skip) in largest_first.iter().enumerate().take(shown) {
        out += &format!("  {}\n", one_line(&format!("{}: {}", skip.file, skip.summary())));
        if largest_first[..at].iter().all(|earlier| earlier.help != skip.help) {
            out += &cure(skip);
        }
    }
    if skipped.len() > shown {
        let rest =
            format!("and {} more; `skillcue {command} --list` shows all", skipped.len() - shown);
        out += &format!("  {}\n", paint(DIM, rest));
    }
    out
}

fn cure(skip: &Skipped) -> String {
    // A report that an earlier release saved has no help.
    let help = (!skip.help.is_empty()).then(|| format!("    {}\n", one_line(&skip.cure())));
    let table = skip.settings.iter().flat_map(|table| table.lines());
    help.into_iter()
        .chain(table.map(|line| format!("      {}\n", paint(NOTE, printable(line)))))
        .collect()
}

pub fn list(list: &CaseList, verbose: bool) -> String {
    let mut files: BTreeMap<&str, (Vec<&ListedCase>, Vec<&Skipped>)> = BTreeMap::new();
    list.cases.iter().for_each(|case| files.entry(&case.file).or_default().0.push(case));
    list.skipped.iter().for_each(|skip| files.entry(&skip.file).or_default().1.push(skip));

    let mut sections: Vec<_> =
        files.into_iter().map(|(name, (cases, skips))| file(name, cases, &skips)).collect();
    sections.extend(passed_over(list, verbose));
    sections.push(totals(list) + "\n");
    sections.join("\n")
}

pub fn totals(list: &CaseList) -> String {
    let with_cases = list.cases.iter().map(|case| &case.file).collect::<HashSet<_>>().len();
    let skipped = figures::skipped(&list.skipped).map(|skipped| format!("; {skipped}"));
    let totals = format!("{} in {}", count(list.cases.len(), "case"), count(with_cases, "file"));
    paint(BOLD, totals + &skipped.unwrap_or_default())
}

fn file(name: &str, mut cases: Vec<&ListedCase>, skips: &[&Skipped]) -> String {
    cases.order_by_key(|case| case.line);
    let mut table = Table::new(&[]);
    for case in &cases {
        let label = if case.expected_trigger { "should fire" } else { "should not fire" };
        table.row([
            shorten(&case.skill, 40),
            shorten(&case.id, 28),
            label.into(),
            shorten(&case.prompt, 70),
        ]);
    }
    let skips = skips
        .iter()
        .map(|skip| format!("  {}\n{}", paint(WARN, one_line(&skip.summary())), cure(skip)));
    format!(
        "{}: {}\n{table}{}",
        paint(BOLD, one_line(name)),
        count(cases.len(), "case"),
        skips.collect::<String>()
    )
}

fn passed_over(list: &CaseList, verbose: bool) -> Option<String> {
    list.passed_over.first()?;
    let shown = if verbose { usize::MAX } else { MAX_PASSED_OVER };
    let mut table = Table::new(&[]);
    for file in list.passed_over.iter().take(shown) {
        table.row([one_line(&file.file), paint(DIM, &file.reason)]);
    }
    let title = paint(BOLD, "Not read as suites");
    let rest = super::trigger::more(list.passed_over.len(), shown);
    Some(format!("{title} (to read one, give its `path` in a [[suites]] table)\n{table}{rest}"))
}
