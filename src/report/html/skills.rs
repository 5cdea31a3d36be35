//! The skills of a run: whose each problem is, and a table of their problems, rates and losses.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::competition::Pair;
use super::text::{Text, address};
use super::{Section, about, findings, skill_link, table, verdict_bar};
use crate::check::Status;
use crate::report::Parts;
use crate::report::figures::{self, percent};
use crate::report::problem::{Group, Problem, Source, Weight};
use crate::stats::Rate;
use crate::text::{Order, count};
use crate::trigger::{GateResult, OFFLINE, SkillRates, Verdict};

const RATES: &str = " Recall is how often a skill fires when it should, and precision how often a firing is wanted.";
/// What the column of problems counts, the worst first.
const COUNTED: [(Weight, &str); 3] =
    [(Weight::Error, "error"), (Weight::Failure, "failure"), (Weight::Warning, "warning")];
/// Further skills that take a skill's prompts are counted in its row, and listed as pairs.
const NAMED_TAKERS: usize = 3;

#[derive(Default)]
pub struct Skills<'a> {
    /// The tested ones, each with its SKILL.md.
    files: BTreeMap<&'a str, String>,
    by_folder: HashMap<&'a str, &'a str>,
    /// Also of the other skills that took a prompt.
    pub descriptions: BTreeMap<&'a str, &'a str>,
    /// The rules whose one finding is about all skills, and only happens to be shown at one.
    of_all: Vec<&'a str>,
}

impl<'a> Skills<'a> {
    /// From each skill's name and folder.
    pub fn at(folders: &'a BTreeMap<String, String>) -> Self {
        let mut skills = Self::default();
        for (name, folder) in folders {
            let file = format!("{folder}/SKILL.md");
            skills.files.insert(name, file.trim_start_matches("./").into());
            skills.by_folder.insert(folder, name);
        }
        skills
    }

    pub fn of(parts: &Parts<'a>) -> Self {
        let mut skills = Self::default();
        if let Some(report) = parts.trigger {
            skills = Self::at(&report.skill_paths);
            let descriptions = report.descriptions.iter();
            skills.descriptions.extend(descriptions.map(|(name, text)| (&**name, &**text)));
        }
        if let Some(report) = parts.check {
            for skill in &report.skills {
                skills.files.insert(&skill.name, skill.skill_path.to_string());
                skills.by_folder.insert(&skill.skill_dir, &skill.name);
                skills.descriptions.insert(&skill.name, &skill.description);
            }
            let of_all = report.other_findings.iter().filter(|finding| finding.is_of_roster());
            skills.of_all.extend(of_all.map(|finding| &*finding.check));
        }
        skills
    }

    pub fn file(&self, skill: &str) -> Option<&str> {
        self.files.get(skill).map(String::as_str)
    }

    pub fn is_about_all(&self, problem: &Problem) -> bool {
        self.of_all.contains(&problem.kind.id)
    }

    /// The skill that a problem names, or else the one in whose folder its file is.
    pub fn owner<'b>(&'b self, problem: &'b Problem) -> Option<&'b str> {
        match problem.source {
            Source::Case(result) => Some(&result.skill),
            Source::Route { skill, .. } | Source::Outcome(skill) | Source::Skill(skill) => {
                Some(skill)
            }
            _ if self.is_about_all(problem) => None,
            _ => self.holder(&problem.place.as_ref()?.file),
        }
    }

    fn holder(&self, file: &str) -> Option<&'a str> {
        let folders = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        folders.chain(["."]).find_map(|folder| self.by_folder.get(folder).copied())
    }
}

/// What the table has on one skill.
#[derive(Default)]
struct Entry<'a> {
    /// One for each of [`COUNTED`].
    problems: [usize; 3],
    /// What else the page has against it, which is neither a failure nor a warning of its own.
    concerns: BTreeMap<Concern, String>,
    /// One for each runtime that measured it.
    rates: Vec<&'a SkillRates>,
    losses: Vec<&'a Pair<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Concern {
    Refused,
    Unseen,
    Alike,
    Noted,
    Old,
}

/// By skill, runtime and flag.
type Gates<'a> = HashMap<(&'a str, String, &'a str), &'a GateResult>;

/// Which columns there are, and the gates to draw in them.
struct Columns<'a> {
    runtime: bool,
    rates: bool,
    losses: bool,
    gates: Gates<'a>,
}

pub fn section(
    skills: &Skills,
    parts: &Parts,
    groups: &[Group],
    pairs: &[Pair],
) -> Option<Section> {
    let trigger = parts.trigger.filter(|report| !report.results.is_empty());
    let entries = entries(skills, parts, groups, pairs);
    let rates = trigger.is_some_and(|report| !report.is_prediction());
    let gates = trigger.into_iter().flat_map(|report| &report.gates);
    let columns = Columns {
        runtime: rates && trigger.is_some_and(|report| report.runtimes.len() > 1),
        rates,
        losses: trigger.is_some(),
        gates: gates.map(|gate| ((&*gate.skill, gate.label(), &*gate.gate), gate)).collect(),
    };
    let mut rows = String::new();
    for (name, entry) in &entries {
        let unmeasured = entry.rates.is_empty().then_some(None);
        let each = entry.rates.iter().copied().map(Some).chain(unmeasured);
        rows.extend(each.map(|rates| row(name, entry, rates, &columns)));
    }
    let header: [(bool, &[&str]); 4] = [
        (true, &["Skill", "Problems"]),
        (columns.runtime, &["Runtime"]),
        (rates, &["Recall", "False positives", "Precision", "Cases that pass"]),
        (columns.losses, if rates { &["Lost to"] } else { &["Lost to, by words"] }),
    ];
    let header: Vec<_> = header.iter().filter(|it| it.0).flat_map(|it| it.1).copied().collect();
    let keys = [
        (rates, interval(50.0, 5.0, 95.0, None), "measured, with its 95% interval"),
        (rates && !columns.gates.is_empty(), drawing(&gate_line(50.0)), "a gate"),
    ];
    let keys = keys.iter().filter(|(shown, ..)| *shown);
    let keys: String = keys.map(|(_, sign, meaning)| format!("<li>{sign}{meaning}</li>")).collect();
    let class = if rates { "rates sortable" } else { "sortable" };
    let body =
        format!("<ul class=\"signs\">{keys}</ul>\n{}", table(class, &header, Some("row"), &rows));
    let lead = "The worst first. A name leads to all that this page has on that skill.";
    let lead = [lead, if rates { RATES } else { "" }].concat();
    (!entries.is_empty()).then(|| Section::new("skills", "Skills", &lead, &body))
}

/// Worst first.
fn entries<'a>(
    skills: &'a Skills,
    parts: &Parts<'a>,
    groups: &'a [Group],
    pairs: &'a [Pair<'a>],
) -> Vec<(&'a str, Entry<'a>)> {
    let mut entries: BTreeMap<&str, Entry> =
        skills.files.keys().map(|name| (*name, Entry::default())).collect();
    for problem in groups.iter().flat_map(|group| &group.problems) {
        let counted = COUNTED.iter().position(|(weight, _)| *weight == problem.weight);
        // One such problem stands for the cases of many skills, which are counted below.
        let is_flood = matches!(problem.source, Source::Case(it) if it.verdict == Verdict::Error);
        if let Some((at, skill)) = counted.zip(skills.owner(problem)).filter(|_| !is_flood) {
            entries.entry(skill).or_default().problems[at] += 1;
        }
    }
    let rates = parts.trigger.into_iter().flat_map(|report| &report.skills);
    for rates in rates.filter(|it| !it.predicted) {
        let entry = entries.entry(&rates.name).or_default();
        entry.problems[0] = entry.problems[0].saturating_add(rates.cases.errored);
        entry.rates.push(rates);
    }
    for pair in pairs {
        entries.entry(pair.cell.from).or_default().losses.push(pair);
    }
    concerns(skills, parts, groups, &mut |skill, concern, html| {
        if let Some(entry) = entries.get_mut(skill) {
            entry.concerns.entry(concern).or_insert(html);
        }
    });
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.order_by_key(|(_, entry)| {
        let [errors, failures, warnings] = entry.problems;
        let lost: usize = entry.losses.iter().map(|pair| pair.size()).sum();
        Reverse((failures.saturating_add(errors), warnings, lost, entry.concerns.len()))
    });
    entries
}

/// Tells `add` of each, as HTML. The first of a kind is the one that a row shows.
fn concerns(
    skills: &Skills,
    parts: &Parts,
    groups: &[Group],
    add: &mut dyn FnMut(&str, Concern, String),
) {
    let link = |section, skill: &str, text: &str| {
        format!(r#"<a href="{}">{}</a>"#, address(section, &[("skill", skill)]), Text(text))
    };
    for [first, second] in parts.look_alikes().iter().map(|pair| &pair.skills) {
        for (skill, other) in [(first, second), (second, first)] {
            let text = format!("hard to tell from {other}");
            add(skill, Concern::Alike, link("look-alikes", skill, &text));
        }
    }
    for listing in parts.listings() {
        for loss in &listing.losses {
            let text = format!("{} in {}", loss.state.title(), listing.agent.title());
            add(&loss.skill, Concern::Unseen, link("listing", &loss.skill, &text));
        }
    }
    let notes = groups.iter().filter(|group| group.weight == Weight::Note);
    for note in notes.flat_map(|group| &group.problems) {
        if let (Source::Finding(_), Some(skill)) = (note.source, skills.owner(note)) {
            add(skill, Concern::Noted, link("findings", skill, "has a note"));
        }
    }
    let Some(report) = parts.check else { return };
    for skill in report.skills.iter().filter(|it| it.status == Status::Fail) {
        if skill.failures.is_empty() {
            add(&skill.name, Concern::Refused, "its plugin is refused".into());
        }
    }
    for old in report.baseline.iter().flat_map(|since| &since.old_findings) {
        if let Some(skill) = skills.holder(&old.file).filter(|_| !old.is_of_roster()) {
            add(skill, Concern::Old, "has old findings".into());
        }
    }
}

fn row(name: &str, entry: &Entry, rates: Option<&SkillRates>, columns: &Columns) -> String {
    let runtime = rates.map_or(OFFLINE.into(), SkillRates::label);
    let mut cells = problems(entry);
    if columns.runtime {
        let shown = if rates.is_some() { &*runtime } else { "–" };
        cells += &format!(r#"<td class="runtime">{}</td>"#, Text(shown));
    }
    match rates {
        Some(rates) => cells += &rate_cells(rates, &columns.gates),
        None if columns.rates => cells += r#"<td class="quiet" colspan="4">not measured</td>"#,
        None => {}
    }
    if columns.losses {
        cells += &losses(entry.losses.iter().copied().filter(|it| it.runtime == runtime).collect());
    }
    let (about, link) = (about(&[name]), skill_link(name));
    format!("<tr{about}><th scope=\"row\" class=\"name\">{link}</th>{cells}</tr>\n")
}

fn problems(entry: &Entry) -> String {
    let tallies = COUNTED.iter().zip(entry.problems).filter(|(_, number)| *number > 0);
    let tallies = tallies.map(|(&(weight, noun), number)| {
        format!(r#"<span class="{}">{}</span>"#, findings::tone(weight), count(number, noun))
    });
    let concerns = entry.concerns.values().map(|html| format!("<small>{html}</small>"));
    let text = match tallies.chain(concerns).collect::<Vec<_>>().join(", ") {
        text if !text.is_empty() => text,
        _ if entry.losses.is_empty() => "<small>no problem found</small>".into(),
        _ => "<small>loses prompts</small>".into(),
    };
    let [errors, failures, warnings] = entry.problems.map(|number| number as f64);
    let order = errors + failures + warnings / 1e4 + entry.concerns.len() as f64 / 1e5;
    format!(r#"<td class="problems" data-sort="{order}">{text}</td>"#)
}

fn losses(pairs: Vec<&Pair>) -> String {
    let taker = |pair: &&Pair| {
        let class = if pair.runtime == OFFLINE { "predicted" } else { "measured" };
        let (address, taker, size) = (pair.address(), Text(pair.cell.to), pair.size());
        format!(r#"<a class="{class}" href="{address}">{taker} <b>{size}</b></a> "#)
    };
    let mut takers: String = pairs.iter().take(NAMED_TAKERS).map(taker).collect();
    if let Some(next) = pairs.get(NAMED_TAKERS) {
        let address = address("competition", &[("skill", next.cell.from)]);
        takers += &format!(r#"<a href="{address}">and {} more</a>"#, pairs.len() - NAMED_TAKERS);
    }
    let lost: usize = pairs.iter().map(|pair| pair.size()).sum();
    format!(r#"<td class="lost" data-label="Lost to" data-sort="{lost}">{takers}</td>"#)
}

fn rate_cells(skill: &SkillRates, gates: &Gates) -> String {
    let cell = |label, rate, flag| {
        let gate = gates.get(&(&*skill.name, skill.label(), flag)).copied();
        cell(label, rate, gate)
    };
    let cases = skill.cases;
    format!(
        r#"{}{}{}<td class="cases" data-label="Cases that pass" data-sort="{:.3}" title="{}"><div class="rate"><span><b>{}</b> <small>of {}</small></span>{}</div></td>"#,
        cell("Recall", skill.recall, "min-recall"),
        cell("False positives", skill.false_positive_rate, "max-false-positive"),
        cell("Precision", skill.precision, "min-precision"),
        cases.passed as f64 / cases.total.max(1) as f64,
        figures::totals_of(cases),
        cases.passed,
        cases.total,
        verdict_bar(cases),
    )
}

fn cell(label: &str, rate: Option<Rate>, gate: Option<&GateResult>) -> String {
    let missed = gate.filter(|gate| !gate.passed);
    let missed = missed.map(|gate| format!(r#" class="missed" title="{}""#, Text(&gate.message)));
    let missed = missed.unwrap_or_default();
    let Some(rate) = rate else {
        return format!(r#"<td data-label="{label}"{missed}><span class="quiet">–</span></td>"#);
    };
    let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| share * 100.0);
    format!(
        r#"<td data-label="{label}" data-sort="{value:.1}"{missed}><div class="rate"><span><b>{}</b> <small>{low:.0}–{high:.0}</small></span>{}</div></td>"#,
        percent(rate.value),
        interval(value, low, high, gate.map(|gate| gate.bound * 100.0)),
    )
}

/// All are percentages.
fn interval(value: f64, low: f64, high: f64, gate: Option<f64>) -> String {
    let gate = gate.map(gate_line).unwrap_or_default();
    drawing(&format!(
        r#"<line class="range" x1="{low:.1}%" x2="{high:.1}%" y1="8" y2="8"/>{gate}<circle cx="{value:.1}%" cy="8" r="4"/>"#
    ))
}

fn gate_line(at: f64) -> String {
    format!(r#"<line class="gate" x1="{at:.1}%" x2="{at:.1}%" y2="16"/>"#)
}

fn drawing(shapes: &str) -> String {
    format!(r#"<svg class="interval" aria-hidden="true">{shapes}</svg>"#)
}
