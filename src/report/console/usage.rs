//! Real use: the period covered, what to act on, and then each skill's counts.

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::agent::Agent;
use crate::text::{count, one_line, shorten};
use crate::usage::{
    AgentUsage, Candidate, CandidateKind, Finding, FindingKind, SkillUsage, TurnUsage, UsageReport,
};

const LONGEST_NAME: usize = 64;
const LONGEST_PROMPT: usize = 100;
/// Of each kind of finding, and of the unreadable files, unless all are asked for.
const SHOWN: usize = 10;

pub fn render(report: &UsageReport, verbose: bool) -> String {
    let mut sections = vec![report.agents.iter().map(|agent| period(report, agent)).collect()];
    sections.push(not_understood(report));
    if let Some(all) = &report.candidates {
        sections
            .extend(all.chunk_by(|a, b| (&a.skill, a.kind) == (&b.skill, b.kind)).map(candidates));
        if all.is_empty() && report.prompts > 0 {
            sections.push("No prompt in these sessions would make a new case.\n".into());
        }
    } else {
        let kinds = report.findings.chunk_by(|a, b| a.kind == b.kind);
        sections.extend(kinds.map(|of_kind| findings(report, of_kind, verbose)));
        sections.push(skills(report, verbose));
    }
    sections.extend(report.turns.as_deref().map(|all| turns(all, verbose)));
    sections.push(passed_over(report, verbose));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn day(time: Option<&String>) -> &str {
    time.and_then(|time| time.get(..10)).unwrap_or_default()
}

fn period(report: &UsageReport, usage: &AgentUsage) -> String {
    let title = paint(BOLD, usage.agent.title());
    let project = report.project.as_deref().map(|folder| match folder {
        "." => " under this folder".into(),
        _ => format!(" under {}", one_line(folder)),
    });
    let project = project.unwrap_or_default();
    if usage.sessions == 0 {
        let since = report.since.as_ref().map(|time| format!(" since {}", day(Some(time))));
        let (since, folder) = (since.unwrap_or_default(), one_line(&usage.folder));
        return match usage.files {
            0 => format!("{title}: no session files{since} in {folder}\n"),
            files => {
                format!("{title}: no turn{project}{since}, in {}\n", count(files, "session file"))
            }
        };
    }
    let days = match (day(usage.from.as_ref()), day(usage.to.as_ref())) {
        ("", _) => "with no dates".into(),
        (from, to) if from == to => format!("on {from}"),
        (from, to) => format!("from {from} to {to}"),
    };
    let kept =
        usage.days_kept.map(|days| paint(DIM, format!(" (by default it keeps {days} days)")));
    let (prompts, sessions) = (count(usage.prompts, "prompt"), count(usage.sessions, "session"));
    format!("{title}: {prompts} in {sessions}{project}, {days}{}\n", kept.unwrap_or_default())
}

fn not_understood(report: &UsageReport) -> String {
    let mut out = String::new();
    for one in &report.not_understood {
        let version = one.version.as_deref().map_or("of an unknown version".into(), one_line);
        let (agent, files) = (one.agent.title(), count(one.files, "file"));
        let label = paint(WARN, "not understood");
        out += &format!("{label}: no prompt was found in {files} from {agent} {version}\n");
    }
    if !out.is_empty() {
        out += &help("what fired there is not known; a newer skillcue may read the format");
    }
    out
}

fn help(text: &str) -> String {
    format!("  {}: {text}\n", paint(NOTE, "help"))
}

fn more(all: usize, shown: usize) -> String {
    match all.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  {}\n", paint(DIM, format!("and {rest} more; --verbose shows all"))),
    }
}

fn findings(report: &UsageReport, all: &[Finding], verbose: bool) -> String {
    let row = |finding: &Finding| {
        report.skills.iter().find(|one| one.name == finding.skill && one.agent == finding.agent)
    };
    let mut table = Table::new(&[]);
    let mut rest: Vec<_> = all.iter().collect();
    if all[0].kind == FindingKind::NoDescription && !verbose {
        for AgentUsage { agent, .. } in &report.agents {
            let Some(figures) = names_only(report, *agent) else { continue };
            table.row(["every skill".into(), agent.name().into(), figures, String::new()]);
            rest.retain(|finding| finding.agent != *agent);
        }
    }
    let shown = if verbose { rest.len() } else { SHOWN };
    for (finding, skill) in rest.iter().take(shown).filter_map(|one| Some((one, row(one)?))) {
        let meant =
            finding.did_you_mean.as_ref().map(|name| format!("did you mean {}?", one_line(name)));
        let gone = skill.last_listed.as_ref().filter(|_| !skill.still_listed);
        let gone = gone.map(|time| paint(DIM, format!("last listed on {}", day(Some(time)))));
        let (name, agent) = (shorten(&skill.name, LONGEST_NAME), skill.agent.name().into());
        table.row([name, agent, figures(finding.kind, skill), meant.or(gone).unwrap_or_default()]);
    }
    let (title, advice) = match all[0].kind {
        FindingKind::NeverFired => (
            "Listed often and never fired",
            "`skillcue which PROMPT` shows why a prompt misses one; turn off those that you do not need",
        ),
        FindingKind::OnlyByHand => (
            "Only ever called by hand",
            "`skillcue usage --add SKILL_FOLDER` finds the prompts that it may have missed",
        ),
        FindingKind::NoDescription => (
            "Listed with no description",
            "the model had only the name to go by; `skillcue listing --installed=AGENT` says why",
        ),
        FindingKind::UnknownName => (
            "Called by a name that does not exist",
            "look for the name in your instructions and skills, and give it in full",
        ),
        FindingKind::NeverSeen => (
            "In no listing and never loaded",
            "`skillcue listing --installed=AGENT` shows whether the agent finds it",
        ),
    };
    format!(
        "{} ({})\n{table}{}{}",
        paint(WARN, title),
        all.len(),
        more(rest.len(), shown),
        help(advice)
    )
}

/// An agent that gives its model no description at all does so by design, and one row says that.
fn names_only(report: &UsageReport, agent: Agent) -> Option<String> {
    let listed = report.skills.iter().filter(|skill| skill.agent == agent && skill.still_listed);
    let sessions: Vec<_> = listed.map(|skill| skill.counts.sessions_name_only).collect();
    let most = *sessions.iter().max()?;
    (sessions.len() > 1 && !sessions.contains(&0))
        .then(|| format!("in up to {}", count(most, "session")))
}

fn figures(kind: FindingKind, skill: &SkillUsage) -> String {
    let (counts, listed) = (&skill.counts, count(skill.counts.sessions_listed, "session"));
    match kind {
        FindingKind::NeverFired => {
            let tokens = count(skill.tokens.unwrap_or(0), "token");
            format!("listed in {listed}, at about {tokens} in every request")
        }
        FindingKind::OnlyByHand if counts.sessions_listed == 0 => count(counts.by_hand(), "call"),
        FindingKind::OnlyByHand => {
            format!("{}, and listed in {listed}", count(counts.by_hand(), "call"))
        }
        FindingKind::NoDescription => format!("in {} of {listed}", counts.sessions_name_only),
        FindingKind::UnknownName => count(counts.unknown_loads, "failed load"),
        FindingKind::NeverSeen => String::new(),
    }
}

fn skills(report: &UsageReport, verbose: bool) -> String {
    let is_idle = |skill: &&SkillUsage| skill.counts.uses() + skill.counts.failed_loads == 0;
    let has_own = report.skills.iter().any(|skill| !skill.builtin);
    let (hidden, shown): (Vec<_>, Vec<_>) = report
        .skills
        .iter()
        .partition(|skill| skill.builtin && is_idle(skill) && has_own && !verbose);
    if shown.is_empty() {
        let none = "No skill was listed or loaded in these sessions.\n";
        return if report.prompts > 0 && report.not_understood.is_empty() {
            none.into()
        } else {
            String::new()
        };
    }
    let header =
        ["skill", "agent", "by model", "by hand", "failed", "last used", "sessions listed"];
    let mut table = Table::new(&header);
    for skill in shown {
        let counts = &skill.counts;
        let number = |number: usize, style, column: usize| {
            paint(
                if number == 0 { DIM } else { style },
                format!("{number:>0$}", header[column].len()),
            )
        };
        let remarks =
            [(counts.sessions_cut, "cut in"), (counts.sessions_name_only, "name only in")];
        let remarks = remarks.iter().filter(|(sessions, _)| *sessions > 0);
        let remarks = remarks.map(|(sessions, what)| paint(WARN, format!(", {what} {sessions}")));
        let reads = if skill.agent.has_skill_tool() { counts.read_loads } else { 0 };
        let ways = [(reads, "read as a file"), (counts.preloads, "preloaded")];
        let ways = ways.iter().filter(|(turns, _)| *turns > 0);
        let ways: Vec<_> =
            ways.map(|(turns, how)| format!("{how} in {}", count(*turns, "turn"))).collect();
        table.row([
            shorten(&skill.name, LONGEST_NAME),
            skill.agent.name().into(),
            number(counts.model_loads, GOOD, 2),
            number(counts.by_hand(), NOTE, 3),
            number(counts.failed_loads, BAD, 4),
            day(skill.last_used.as_ref()).into(),
            counts.sessions_listed.to_string() + &remarks.collect::<String>(),
            paint(DIM, ways.join(", ")),
        ]);
    }
    let mut notes = Vec::new();
    if !hidden.is_empty() {
        notes.push(format!("--verbose adds {}.", count(hidden.len(), "unused built-in skill")));
    }
    for usage in report.agents.iter().filter(|one| one.sessions_with_listing < one.sessions) {
        let (recorded, all) = (usage.sessions_with_listing, count(usage.sessions, "session"));
        notes.push(format!("{} recorded its listing in {recorded} of {all}.", usage.agent.title()));
    }
    table.to_string()
        + &notes.iter().map(|note| format!("  {}\n", paint(DIM, note))).collect::<String>()
}

fn turns(all: &[TurnUsage], verbose: bool) -> String {
    let mut table = Table::new(&["day", "agent", "skill", "prompt"]);
    let mut shown = 0;
    for turn in all.iter().filter(|turn| verbose || turn.skills.len() + turn.failed.len() > 0) {
        let by_hand = if turn.how == "explicit" { " by hand" } else { "" };
        let loaded = (!turn.skills.is_empty()).then(|| one_line(&turn.skills.join(", ")) + by_hand);
        let failed =
            turn.failed.iter().map(|name| paint(BAD, format!("{} failed", one_line(name))));
        table.row([
            day(turn.time.as_ref()).into(),
            turn.agent.name().into(),
            loaded.into_iter().chain(failed).collect::<Vec<_>>().join(", "),
            shorten(&turn.prompt, if verbose { usize::MAX } else { LONGEST_PROMPT }),
        ]);
        shown += 1;
    }
    let rest = (shown < all.len()).then(|| {
        let rest =
            format!("--verbose adds {} that loaded nothing.", count(all.len() - shown, "prompt"));
        format!("  {}\n", paint(DIM, rest))
    });
    format!("{}\n{table}{}", paint(BOLD, "Prompts"), rest.unwrap_or_default())
}

/// What accepting candidates like this one would mean.
pub fn heading(candidate: &Candidate) -> String {
    let skill = one_line(&candidate.skill);
    paint(
        BOLD,
        match candidate.kind {
            CandidateKind::Fired => format!("{skill} fired, and should keep firing"),
            CandidateKind::LikelyMiss => {
                format!("{skill} may have missed these: you called it next")
            }
            CandidateKind::Negative => {
                format!("{skill} should not fire: a similar skill took these")
            }
        },
    )
}

/// The whole prompt, as that is what would be written.
pub fn candidate(candidate: &Candidate) -> String {
    let rival = candidate.rival.as_ref().map(|rival| format!(", taken by {rival}"));
    let (agent, day) = (candidate.agent.name(), day(candidate.time.as_ref()));
    let source = paint(DIM, format!("({agent}, {day}{})", rival.unwrap_or_default()));
    let added = if candidate.added { paint(GOOD, "added ") } else { String::new() };
    format!("  {added}{} {source}\n", one_line(&candidate.prompt))
}

fn candidates(of_kind: &[Candidate]) -> String {
    let lines: String = of_kind.iter().map(candidate).collect();
    format!("{} ({})\n{lines}", heading(&of_kind[0]), of_kind.len())
}

fn passed_over(report: &UsageReport, verbose: bool) -> String {
    let (passed, files) = (&report.passed_over, &report.passed_over.unreadable_files);
    let kinds = [
        (passed.unknown_records, "unknown record", ""),
        (passed.broken_lines, "broken line", ""),
        (passed.long_lines, "line", " over the limit of 64 MiB"),
        (files.len(), "unreadable file", ""),
    ];
    let kinds = kinds.iter().filter(|(number, ..)| *number > 0);
    let kinds: Vec<_> = kinds.map(|&(number, noun, rest)| count(number, noun) + rest).collect();
    if kinds.is_empty() {
        return String::new();
    }
    let shown = if verbose { files.len() } else { SHOWN };
    let named = files.iter().take(shown);
    let named: String = named
        .map(|one| format!("  {}: {}\n", one_line(&one.file), one_line(&one.reason)))
        .collect();
    format!("Skipped: {}.\n{named}{}", kinds.join(", "), more(files.len(), shown))
}
