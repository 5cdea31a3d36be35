//! Any run as JUnit XML: `fail` is a failure, `error` an error, and `inconclusive` is skipped.
//! So is every offline case, as it was not run.

use std::collections::BTreeMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite, XmlString};

use super::eval::{problems, words};
use super::problem::{self, Problem, Weight};
use super::{Parts, figures, github};
use crate::check::{CheckReport, Finding, Status};
use crate::eval::EvalReport;
use crate::flow::cases::FlowReport;
use crate::routes::Report as RoutesReport;
use crate::text::{one_line, printable, shorten};
use crate::trigger::{CaseResult, Comparison, TriggerReport};

const PROMPT_IN_NAME: usize = 100;

pub fn render(parts: &Parts) -> String {
    let mut report = Report::new("skillcue");
    if let Some(trigger) = parts.trigger {
        report.set_time(Duration::from_millis(trigger.duration_ms));
        report.timestamp = trigger.timestamp.parse().ok();
    }
    let mut suites = vec![incomplete(parts)];
    suites.extend(parts.each.iter().flat_map(|part| part.junit()));
    let skips = parts.skipped().iter().map(|skip| {
        test(
            "skipped",
            &format!("{}: {}", skip.file, skip.reason),
            status(Some(&problem::trigger::skipped(skip))),
        )
    });
    suites.push(suite("left out", skips));
    finish(report, suites)
}

fn finish(mut report: Report, suites: Vec<TestSuite>) -> String {
    report.add_test_suites(suites.into_iter().filter(|suite| suite.tests > 0));
    // Writing valid text to memory cannot fail.
    github::inert_markup(&report.to_string().unwrap_or_default()).into_owned()
}

/// XML cannot hold control characters or these two, even escaped.
fn xml(text: &str) -> XmlString {
    let text = printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}");
    text.replace('\t', "    ").into()
}

fn suite(name: &str, tests: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(xml(name));
    suite.add_test_cases(tests);
    suite
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(xml(&one_line(name)), status);
    test.set_classname(xml(&one_line(class)));
    test
}

fn at(mut test: TestCase, file: &str, line: usize) -> TestCase {
    test.extra.insert("file".into(), xml(file));
    test.extra.insert("line".into(), line.to_string().into());
    test
}

fn status(problem: Option<&Problem>) -> TestCaseStatus {
    let Some(problem) = problem else { return TestCaseStatus::success() };
    let mut status = match problem.weight {
        Weight::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Weight::Failure => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Weight::Predicted | Weight::Warning | Weight::Note => TestCaseStatus::skipped(),
    };
    status.set_message(xml(&one_line(&problem.message))).set_type(xml(problem.kind.id));
    status.set_description(xml(&describe(problem)));
    status
}

fn describe(problem: &Problem) -> String {
    let place = problem.place.as_ref().map(|place| format!("\nat {}", place.text()));
    problem.text() + &place.unwrap_or_default()
}

/// Unreadable files, and an early end that no case shows: without these, a report looks whole.
fn incomplete(parts: &Parts) -> TestSuite {
    let files = parts.input_errors().into_iter();
    let files =
        files.map(|error| test("input", &error.place(), status(Some(&problem::input(error)))));
    let stop = parts.trigger.filter(|report| report.tests_errored == 0);
    let stop = stop.and_then(problem::trigger::stop);
    let stops = stop.into_iter().chain(parts.stops.iter().map(problem::stop));
    suite("errors", files.chain(stops.map(|stop| test("skillcue", "the run", status(Some(&stop))))))
}

/// A test for each skill. Warnings do not fail it, and go to its output.
pub fn check(report: &CheckReport) -> TestSuite {
    let judge = |name: &str, findings: Vec<&Finding>| {
        let problems = findings.into_iter().filter_map(problem::check::finding);
        let (failures, warnings): (Vec<_>, Vec<_>) =
            problems.partition(|problem| problem.weight == Weight::Failure);
        let all = |problems: &[Problem]| {
            let texts = problems.iter().map(|one| format!("[{}] {}", one.kind.id, describe(one)));
            xml(&texts.collect::<Vec<_>>().join("\n\n"))
        };
        let mut test = test("check", name, status(failures.first()));
        test.status.set_description(all(&failures));
        test.system_out = (!warnings.is_empty()).then(|| all(&warnings));
        test
    };
    let skills = report.skills.iter().map(|skill| {
        let mut test = judge(&skill.name, skill.findings().collect());
        // Its plugin is refused, which is one failure outside any skill.
        if skill.status == Status::Fail && skill.failures.is_empty() {
            test.status = TestCaseStatus::skipped();
            test.status.set_message("its plugin does not load");
        }
        at(test, &skill.skill_path, 1)
    });
    let others = (!report.other_findings.is_empty())
        .then(|| judge("outside any skill", report.other_findings.iter().collect()));
    suite("check", skills.chain(others))
}

pub fn trigger(report: &TriggerReport) -> Vec<TestSuite> {
    let changes = report.baseline.iter().map(|changes| baseline(report, changes));
    cases(report).chain([gates(report)]).chain(changes).collect()
}

/// A suite for each skill and runtime.
fn cases(report: &TriggerReport) -> impl Iterator<Item = TestSuite> {
    let mut by_skill: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in &report.results {
        by_skill.entry((&result.skill, result.label())).or_default().push(case(result));
    }
    report.skills.iter().map(move |skill| {
        let tests = by_skill.remove(&(&skill.name, skill.label())).unwrap_or_default();
        let mut suite = suite(&problem::trigger::subject(&skill.name, &skill.label()), tests);
        let rates = [
            ("recall", skill.recall),
            ("false_positive_rate", skill.false_positive_rate),
            ("precision", skill.precision),
        ];
        suite.add_properties(
            rates
                .into_iter()
                .filter(|_| !skill.predicted)
                .filter_map(|(name, rate)| Some((name.to_owned(), format!("{:.4}", rate?.value)))),
        );
        suite
    })
}

fn case(result: &CaseResult) -> TestCase {
    let class = format!("trigger.{}.{}", result.label(), result.skill);
    let name = format!("{}: {}", result.test_id, shorten(&result.prompt, PROMPT_IN_NAME));
    let problem = problem::trigger::case(result);
    let mut test = test(&class, &name, status(problem.as_ref()));
    if result.predicted && problem.is_none() {
        test.status = TestCaseStatus::skipped();
        test.status
            .set_message(xml(&one_line(&format!("not measured; {}", figures::outcome(result)))));
    }
    // CI systems track a test by its title, so that stays the same when a case is renamed.
    let named = figures::case_name(result).map(|name| format!("name: {name}\n"));
    let (named, outcome) = (named.unwrap_or_default(), figures::outcome(result));
    test.set_system_out(xml(&format!("{named}prompt: {}\n{outcome}", result.prompt)));
    at(test, &result.file, result.line)
}

fn gates(report: &TriggerReport) -> TestSuite {
    let tests = report.gates.iter().map(|gate| {
        let name = problem::trigger::subject(&gate.skill, &gate.label());
        let problem = problem::trigger::gate(report, gate);
        let mut test = test(&format!("gate.{}", gate.gate), &name, status(problem.as_ref()));
        test.set_system_out(xml(&gate.message));
        test
    });
    suite("gates", tests)
}

/// A test for every skill, changed or not, so that each keeps its history.
fn baseline(report: &TriggerReport, changes: &Comparison) -> TestSuite {
    let changes: BTreeMap<_, _> =
        changes.skills.iter().map(|change| ((&change.skill, change.label()), change)).collect();
    let tests = report.skills.iter().map(|skill| {
        let change = changes.get(&(&skill.name, skill.label()));
        let problem = change.and_then(|change| problem::trigger::regression(report, change));
        let name = problem::trigger::subject(&skill.name, &skill.label());
        test("baseline", &name, status(problem.as_ref()))
    });
    suite("baseline", tests)
}

/// A WEAK prompt passes.
pub fn routes(report: &RoutesReport) -> TestSuite {
    let tests = report.results.iter().map(|result| {
        let problem = problem::routes::prompt(result);
        let status = status(problem.as_ref().filter(|_| !result.verdict.passes()));
        let name = shorten(&result.prompt, PROMPT_IN_NAME);
        let mut test = test(&format!("routes.{}", result.skill), &name, status);
        test.system_out =
            problem.filter(|_| result.verdict.passes()).map(|weak| xml(&describe(&weak)));
        at(test, &result.file, result.line)
    });
    suite("routes", tests)
}

pub fn flow(report: &FlowReport) -> TestSuite {
    let tests = report.results.iter().map(|result| {
        let status = status(problem::flow::case(result).as_ref());
        let mut test = test(&format!("flow.{}", result.skill), &result.name, status);
        test.system_out = (!result.warnings.is_empty()).then(|| xml(&result.warnings.join("\n")));
        test.system_err = result.stderr.as_deref().map(xml);
        at(test, &result.file, result.line)
    });
    suite("flow", tests)
}

/// A suite for each skill, runtime and model: its verdict, and then each case with its scores.
pub fn outcomes(report: &EvalReport) -> String {
    let mut junit = Report::new("skillcue");
    junit.set_time(Duration::from_millis(report.duration_ms));
    junit.timestamp = report.timestamp.parse().ok();
    let errors = problems::incomplete(report);
    let errors = errors.iter().map(|error| test("skillcue", &error.message, status(Some(error))));
    let mut suites = vec![suite("errors", errors)];
    for skill in &report.skills {
        let (name, class) =
            (words::subject(skill), format!("eval.{}.{}", skill.runtime, skill.name));
        let mut verdict = test(&class, &name, status(problems::skill(report, skill).as_ref()));
        verdict.set_system_out(xml(&words::scores(report, skill)));
        let cases = report.results_of(skill).map(|case| {
            let name = format!("{}: {}", case.id, shorten(&case.prompt, PROMPT_IN_NAME));
            let mut test = test(&class, &name, status(problems::case(report, case).as_ref()));
            test.set_system_out(xml(&words::case_scores(report, case)));
            at(test, &case.file, case.line)
        });
        suites.push(suite(&name, [verdict].into_iter().chain(cases)));
    }
    finish(junit, suites)
}
