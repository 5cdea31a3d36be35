//! Compares a run with what its case expects.

use serde_json::Value;

use super::case::{Case, Expect};
use super::report::{CaseResult, CaseVerdict, Divergence, Unanswered};
use super::sample::suggestion;
use crate::flow::error::Fault;
use crate::flow::protocol::{Graph, Question};
use crate::flow::{Exchange, Redirect, Run, RunErrorKind};
use crate::text::{count, shorten};

/// All that one run of a case left behind.
pub(super) struct CaseRun {
    pub run: Run,
    pub fault: Option<Fault>,
    pub unanswered: Option<Question>,
    pub stderr: String,
    pub graph: Option<Graph>,
    pub interrupted: bool,
}

pub(super) fn judge(skill: &str, file: &str, case: &Case, case_run: &CaseRun) -> CaseResult {
    let CaseRun { run, .. } = case_run;
    let mut result = CaseResult {
        name: case.name.clone(),
        skill: skill.into(),
        file: file.into(),
        line: case.line,
        verdict: CaseVerdict::Pass,
        path: run.path.clone(),
        output: run.output.clone(),
        redirected_to: run.redirected_to.clone(),
        validation_failures: run.validation_failures(),
        message: None,
        help: None,
        stderr: None,
        divergence: None,
        exchange: None,
        unanswered: None,
        warnings: Vec::new(),
    };
    if case_run.interrupted {
        let message = Some("the run was interrupted".into());
        return CaseResult { verdict: CaseVerdict::Error, message, ..result };
    }
    let fault = case_run.fault.as_ref().filter(|fault| !is_expected(fault, case, case_run));
    if fault.is_none() {
        // After a surprise, answers go unused as a matter of course.
        result.warnings.clone_from(&run.warnings);
    }
    let mut judge = Comparison { expect: &case.expect, case_run, result };
    judge.path(fault.is_some());
    match fault {
        Some(fault) => judge.fault(fault),
        None => judge.expectations(),
    }
    judge.result
}

/// A skill that hangs, floods or prints no JSON has reported no error, so no case can expect that.
fn is_expected(fault: &Fault, case: &Case, case_run: &CaseRun) -> bool {
    let holds = |text: &String| {
        fault.message.contains(text)
            || (fault.kind == RunErrorKind::Skill && case_run.stderr.contains(text))
    };
    fault.kind != RunErrorKind::Protocol && case.expect.error_contains.as_ref().is_some_and(holds)
}

struct Comparison<'a> {
    expect: &'a Expect,
    case_run: &'a CaseRun,
    result: CaseResult,
}

impl Comparison<'_> {
    /// Adds a reason. The first that is about an exchange decides which one is shown.
    fn fail(&mut self, reason: &str, about: Option<&Exchange>) {
        let earlier = self.result.message.take().map(|message| message + "\n");
        self.result.message = Some(earlier.unwrap_or_default() + reason);
        self.result.verdict = CaseVerdict::Fail;
        self.result.exchange = self.result.exchange.take().or_else(|| about.cloned());
    }

    fn path(&mut self, stopped_short: bool) {
        let run = &self.case_run.run;
        let Some(expected) = self.expect.path.as_ref().filter(|path| **path != run.path) else {
            return;
        };
        let shared = expected.iter().zip(&run.path).take_while(|(a, b)| a == b).count();
        let (expected_path, stopped) = (expected.clone(), !run.finished);
        self.result.divergence = Some(Divergence { expected_path, shared, stopped });
        if stopped_short && shared == run.path.len() {
            // It took no wrong turn, so what stopped it is the only reason.
            return;
        }
        let name =
            |step: Option<&String>| step.map_or("the end".into(), |step| format!("`{step}`"));
        let place = match run.path[..shared].last() {
            Some(step) => format!("after step `{step}`"),
            None => "at the start".into(),
        };
        let (wanted, got) = (name(expected.get(shared)), name(run.path.get(shared)));
        let deciding = run.exchanges.iter().rfind(|exchange| exchange.visit < shared);
        let reason = format!("the paths diverge {place}: expected {wanted}, got {got}");
        self.fail(&reason, deciding.or(run.exchanges.first().filter(|_| shared == 0)));
    }

    fn fault(&mut self, fault: &Fault) {
        let CaseRun { run, unanswered, stderr, .. } = self.case_run;
        let from_call = matches!(fault.kind, RunErrorKind::Skill | RunErrorKind::Protocol);
        self.result.stderr = (!stderr.is_empty()).then(|| stderr.clone());
        let reason = match gist(stderr).filter(|_| from_call) {
            Some(gist) => format!("{}: {gist}", fault.message),
            None => fault.message.clone(),
        };
        self.fail(&reason, run.exchanges.last().filter(|_| unanswered.is_none()));
        self.result.help = Some(fault.help.clone());
        self.result.unanswered =
            unanswered.as_ref().map(|Question { step, prompt, schema, .. }| {
                let schema = schema.as_deref().cloned().unwrap_or_default();
                let suggestion = suggestion(step, &schema);
                Unanswered { step: step.clone(), prompt: prompt.clone(), schema, suggestion }
            });
        if let Some(text) = &self.expect.error_contains {
            self.fail(&format!("that is not the expected error, which contains {text:?}"), None);
        }
        if let Some(name) = self.subskill_that_lost_params(fault) {
            let reason = format!(
                "skill-kit lost the params of the sub-skill `{name}` after the redirect: it passes \
                 them to the first prompt only; test it directly, with `subskill: {name}`"
            );
            self.fail(&reason, None);
            self.result.help = Some(format!(
                "write a case with `subskill: {name}` and the sub-skill's own `params`, which \
                 skips the dispatcher"
            ));
        }
    }

    /// The sub-skill gave its first prompt, so its params were sound until the next call.
    fn subskill_that_lost_params(&self, fault: &Fault) -> Option<String> {
        let CaseRun { run, stderr, graph, .. } = self.case_run;
        let Some(Redirect::Subskill(name)) = &run.redirected_to else { return None };
        let blames_params = stderr.to_lowercase().contains("invalid params");
        (fault.kind == RunErrorKind::Skill && graph.is_none() && blames_params)
            .then(|| name.clone())
    }

    fn expectations(&mut self) {
        let (expect, CaseRun { run, fault, .. }) = (self.expect, self.case_run);
        if let (Some(text), None) = (&expect.error_contains, fault) {
            self.fail(
                &format!("expected an error that contains {text:?}, but there was none"),
                None,
            );
        }
        if let Some(expected) = expect.redirected_to.as_ref().filter(|to| **to != run.redirected_to)
        {
            let name = |to: &Option<Redirect>| {
                to.as_ref().map_or("no redirect".into(), |to| format!("a redirect to `{to}`"))
            };
            self.fail(
                &format!("expected {}, got {}", name(expected), name(&run.redirected_to)),
                None,
            );
        }
        let differs = |expected| difference("output", Some(expected), Some(&run.output));
        if let Some(reason) = expect.output.as_ref().and_then(differs) {
            self.fail(&reason, run.exchanges.last());
        }
        let refused = run.validation_failures();
        if let Some(expected) = expect.validation_failures.filter(|&expected| expected != refused) {
            let reason =
                format!("expected {}, got {refused}", count(expected, "validation failure"));
            let first = run.exchanges.iter().find(|exchange| exchange.validation_error.is_some());
            self.fail(&reason, first);
        }
        for (step, text) in &expect.prompt_contains {
            self.prompt(step, text);
        }
        if let Some(text) =
            expect.preamble_contains.as_ref().filter(|text| !run.preamble.contains(*text))
        {
            self.fail(&format!("the preamble does not contain {text:?}"), None);
        }
    }

    fn prompt(&mut self, step: &str, text: &str) {
        let CaseRun { run, unanswered, .. } = self.case_run;
        let last = unanswered.iter().filter(|question| question.step == step);
        let mut prompts = run.prompts(step).chain(last.map(|question| question.prompt.as_str()));
        if prompts.any(|prompt| prompt.contains(text)) {
            return;
        }
        let asked = run.exchanges.iter().rfind(|exchange| exchange.step == step);
        let note = if asked.is_some() { "" } else { ": it was never answered" };
        self.fail(&format!("no prompt of step `{step}` contains {text:?}{note}"), asked);
        if run.preamble.contains(text) {
            self.result.help = Some("that text is in the preamble: use `preamble_contains`".into());
        }
    }
}

/// The line of standard error that most likely says what went wrong.
fn gist(stderr: &str) -> Option<String> {
    let is_error = |line: &&str| line.to_lowercase().contains("error:");
    let line = stderr.lines().find(is_error).or(stderr.lines().last())?;
    Some(shorten(line.trim_start_matches("error: "), 300))
}

/// The first place at which two values differ. As in JavaScript, 1 equals 1.0.
fn difference(place: &str, expected: Option<&Value>, actual: Option<&Value>) -> Option<String> {
    match (expected, actual) {
        (Some(Value::Object(a)), Some(Value::Object(b))) => (a.keys().chain(b.keys()))
            .find_map(|key| difference(&format!("{place}.{key}"), a.get(key), b.get(key))),
        (Some(Value::Array(a)), Some(Value::Array(b))) => (0..a.len().max(b.len()))
            .find_map(|index| difference(&format!("{place}[{index}]"), a.get(index), b.get(index))),
        (Some(Value::Number(a)), Some(Value::Number(b)))
            if a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64() =>
        {
            None
        }
        _ if expected == actual => None,
        _ => {
            let show = |value: Option<&Value>| {
                value.map_or("nothing".into(), |value| shorten(&value.to_string(), 300))
            };
            Some(format!("{place} differs: expected {}, got {}", show(expected), show(actual)))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_difference_names_its_place() {
        let between = |a: Value, b: Value| difference("output", Some(&a), Some(&b));
        assert_eq!(between(json!({"a": 1.0, "b": [2]}), json!({"b": [2], "a": 1})), None);
        assert_eq!(
            between(json!({"a": [1, {"b": "x"}]}), json!({"a": [1, {"b": "y"}]})).unwrap(),
            r#"output.a[1].b differs: expected "x", got "y""#
        );
        assert_eq!(
            between(json!({}), json!({"extra": null})).unwrap(),
            "output.extra differs: expected nothing, got null"
        );
        assert!(between(json!(u64::MAX), json!(u64::MAX - 1)).is_some());
    }
}
