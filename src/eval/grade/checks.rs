//! The assertions that need no model.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::Evidence;
use super::command::Bench;
use super::view::only_loads;
use crate::eval::case::{Call, Check, Measure, Target};
use crate::eval::documents::{Unread, text_of};
use crate::eval::outputs::{Change, Kind};
use crate::eval::report::Grade;
use crate::eval::suite::load_inputs;
use crate::sandbox::Scripts;
use crate::text::{Order, Pattern, count, shorten};
use crate::transcript::Event;

/// Names that agents and suites have for one tool.
const SAME_TOOLS: [&[&str]; 3] = [
    &["bash", "shell", "powershell"],
    &["read", "view", "read_file"],
    &["write", "create", "write_file"],
];

/// `Err` holds the reason why there is no answer.
type Finding = Result<Grade, String>;

pub struct Checker<'a> {
    evidence: &'a Evidence<'a>,
    bench: Bench<'a>,
}

impl<'a> Checker<'a> {
    pub fn new(evidence: &'a Evidence<'a>, scripts: &'a Scripts) -> Self {
        Self { evidence, bench: Bench::new(evidence, scripts) }
    }

    /// `None` for what is the judge's to decide. `Err` spoils the whole run.
    pub fn grade(&mut self, check: &Check) -> Result<Option<Grade>, String> {
        if matches!(check, Check::Judged(_)) {
            return Ok(None);
        }
        let grade = self.check(check).unwrap_or_else(Grade::unchecked);
        self.bench.failure.take().map_or(Ok(Some(grade)), Err)
    }

    fn check(&mut self, check: &Check) -> Finding {
        let Evidence { run, folder, .. } = self.evidence;
        match check {
            Check::Text { target, pattern, times } => self.search(target, pattern, times),
            Check::IsJson => {
                let answer = run.transcript.last_message().trim();
                let fenced = answer
                    .strip_prefix("```")
                    .and_then(|it| it.split_once('\n')?.1.strip_suffix("```"));
                Ok(match serde_json::from_str::<Value>(fenced.unwrap_or(answer)) {
                    Ok(_) => Grade::of(true, "the answer is JSON"),
                    Err(error) => Grade::of(false, format!("the answer is not JSON: {error}")),
                })
            }
            Check::File { glob, is_new, exists } => {
                let found = match is_new {
                    true => self.new_files().find(|path| glob.is_match(path)),
                    false => folder.paths().find(|path| glob.is_match(path)),
                };
                let absence = if *is_new { "was not created" } else { "does not exist" };
                let evidence = found
                    .map_or(format!("{} {absence}", glob.glob()), |path| format!("{path} exists"));
                Ok(Grade::of(found.is_some() == *exists, evidence))
            }
            Check::SameAs { path, content } => {
                let is_same =
                    folder.read(path).map_err(|why| format!("{path}: {why}"))? == Some(content);
                Ok(Grade::of(
                    is_same,
                    format!(
                        "{path} {} its snapshot",
                        if is_same { "equals" } else { "differs from" }
                    ),
                ))
            }
            Check::Tool { call, times } => {
                let calls = self.positions(call)?.len();
                Ok(Grade::of(
                    times.contains(&calls),
                    format!("{} of {}", count(calls, "matching call"), call.tool),
                ))
            }
            Check::ToolOrder { before, after } => {
                Ok(match (self.positions(before)?.first(), self.positions(after)?.first()) {
                    (Some(a), Some(b)) => Grade::of(
                        a < b,
                        format!("{} came first", if a < b { &before.tool } else { &after.tool }),
                    ),
                    (None, _) => Grade::of(false, format!("no matching call of {}", before.tool)),
                    (_, None) => Grade::of(false, format!("no matching call of {}", after.tool)),
                })
            }
            Check::Loaded { skill, is_wanted } => {
                let has_loaded = skill.as_ref().map_or(self.evidence.has_loaded(), |name| {
                    let mut named = self.evidence.skills.iter().filter(|it| it.answers_to(name));
                    named.any(|it| run.transcript.loaded(&it.id))
                });
                let subject = skill.as_ref().map_or("the skill".into(), |name| format!("`{name}`"));
                let verb = if has_loaded { "loaded" } else { "did not load" };
                Ok(Grade::of(has_loaded == *is_wanted, format!("{subject} {verb}")))
            }
            Check::AtMost(measure, limit) => {
                let (amount, unit) = match measure {
                    Measure::ToolCalls => (super::steps(self.evidence).len() as u64, "tool calls"),
                    Measure::Tokens => (run.transcript.tokens.total(), "tokens"),
                    Measure::Milliseconds => (run.duration_ms, "ms"),
                };
                Ok(Grade::of(amount <= *limit, format!("{amount} {unit}, of {limit} allowed")))
            }
            Check::Command(script) => self.bench.run(script),
            Check::All(checks) | Check::Share(checks) => {
                let grades =
                    checks.iter().map(|check| self.check(check)).collect::<Result<Vec<_>, _>>()?;
                let failed: Vec<_> = grades.iter().filter(|grade| !grade.passed()).collect();
                let shown =
                    if failed.is_empty() { grades.iter().collect() } else { failed.clone() };
                let evidence: Vec<_> = shown.iter().map(|grade| grade.evidence.as_str()).collect();
                let share = 1.0 - failed.len() as f64 / grades.len() as f64;
                let score = if matches!(check, Check::Share(_)) { share } else { share.floor() };
                Ok(Grade {
                    score: Some(score),
                    evidence: shorten(&evidence.join("; "), 600),
                    reason: None,
                })
            }
            Check::Any(checks) => {
                let mut findings: Vec<_> = checks.iter().map(|check| self.check(check)).collect();
                // One that holds settles it, and else one that is unknown might have held.
                findings.order_by_key(|it| {
                    it.as_ref().map_or(1, |grade| if grade.passed() { 0 } else { 2 })
                });
                findings
                    .into_iter()
                    .next()
                    .unwrap_or_else(|| Err("it holds nothing to check".into()))
            }
            Check::Unchecked(reason) | Check::Judged(reason) => Err(reason.clone()),
        }
    }

    fn new_files(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let work = self.evidence.folder.outputs.work();
        work.filter(|it| it.change == Change::Created && it.kind != Kind::Removed)
            .map(|it| it.path.as_str())
    }

    fn search(&self, target: &Target, pattern: &Pattern, times: &RangeInclusive<usize>) -> Finding {
        let Evidence { run, folder, .. } = self.evidence;
        let (place, text): (&str, Cow<str>) = match target {
            Target::Answer => ("the answer", run.transcript.last_message().into()),
            Target::Trace => ("the trace", self.trace().into()),
            Target::NewFiles => {
                ("the list of new files", self.new_files().collect::<Vec<_>>().join("\n").into())
            }
            Target::File(path) => {
                let unread = |why: &str| format!("{path} could not be read: {why}");
                match folder.read(path).map_err(|why| unread(&why))?.map(text_of) {
                    // A missing file fails even a check for what it must not hold.
                    None => return Ok(Grade::of(false, format!("{path} does not exist"))),
                    Some(Ok(text)) => (path, text.replace("\r\n", "\n").into()),
                    Some(Err(Unread::Binary)) => return Err(unread("it is not text")),
                    Some(Err(Unread::Failed(why))) => return Err(unread(&why)),
                }
            }
        };
        let enough =
            if *times.end() == usize::MAX { (*times.start()).max(1) } else { times.end() + 1 };
        let found = pattern.matches(&text, enough)?;
        let evidence = match &found[..] {
            [] => format!("{} is not in {place}", pattern.shown),
            [first] if enough == 1 => format!("{place} has: {}", first.in_context()),
            all => {
                let at_least = if all.len() == enough { "at least " } else { "" };
                format!("{} is in {place} {at_least}{}", pattern.shown, count(all.len(), "time"))
            }
        };
        Ok(Grade::of(times.contains(&found.len()), evidence))
    }

    /// What the agent said and did, in one form for every agent. The skill's own text is left out:
    /// words that are only there are none of the agent's.
    fn trace(&self) -> String {
        let messages = self.evidence.run.transcript.messages();
        let calls = super::steps(self.evidence).into_iter().map(|call| {
            json!({"type": "tool_use", "name": call.name, "input": call.input, "result": call.result})
        });
        let lines = calls.chain(messages.map(|text| json!({"type": "text", "text": text})));
        lines.map(|line| line.to_string() + "\n").collect()
    }

    /// Where the matching calls come among the run's events. Failed and refused calls count,
    /// but a read of a skill counts only where it is what is looked for.
    fn positions(&self, wanted: &Call) -> Result<Vec<usize>, String> {
        let mut positions = Vec::new();
        for (at, event) in self.evidence.run.transcript.events.iter().enumerate() {
            let inputs = match event {
                Event::Load(id) if wanted.is_skill() => {
                    let skill = self.evidence.skills.iter().find(|skill| skill.id == *id);
                    skill.map_or_else(|| vec![json!({"skill": id}).to_string()], load_inputs)
                }
                Event::Call(call)
                    if !wanted.is_skill()
                        && is_call_of(&wanted.tool, &call.name, &call.input)
                        && (wanted.reads_skill || !only_loads(call, self.evidence)) =>
                {
                    vec![call.input.to_string()]
                }
                _ => continue,
            };
            for input in inputs {
                if wanted.input.as_ref().map_or(Ok(true), |pattern| pattern.is_in(&input))? {
                    positions.push(at);
                    break;
                }
            }
        }
        Ok(positions)
    }
}

fn is_call_of(wanted: &str, name: &str, input: &Value) -> bool {
    let (wanted, name) = (wanted.to_lowercase(), name.to_lowercase());
    // Codex has one tool for all changes to files.
    let adds_file =
        input["changes"].as_array().is_some_and(|all| all.iter().any(|it| it["kind"] == "add"));
    let is_same = |name: &str| {
        SAME_TOOLS.iter().any(|names| names.contains(&wanted.as_str()) && names.contains(&name))
    };
    wanted == name || is_same(&name) || (adds_file && is_same("write"))
}
