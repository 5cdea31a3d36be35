//! JUnit XML.

use roxmltree::{Document, Node};

use super::*;

fn named<'a>(xml: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    xml.descendants().filter(move |node| node.has_tag_name(tag))
}

/// Each test that did not pass, as its class, its state and its kind.
fn faults(xml: &Document) -> Vec<String> {
    let states = ["failure", "error", "skipped"];
    let states = xml.descendants().filter(|node| states.contains(&node.tag_name().name()));
    let describe = |state: Node| {
        let class = state.parent().unwrap().attribute("classname").unwrap();
        format!("{class} {} {}", state.tag_name().name(), state.attribute("type").unwrap_or("-"))
    };
    states.map(describe).collect()
}

#[test]
fn errors_are_apart_from_failures_and_inconclusive_is_skipped() {
    let out = live(&every_verdict(), "trigger", &["-f", "junit"]).exits(3).stdout;
    let xml = Document::parse(&out).unwrap();
    assert_eq!(
        faults(&xml),
        [
            "trigger.claude.pdf failure trigger.fail",
            "trigger.claude.pdf skipped trigger.inconclusive",
            "trigger.claude.pdf error trigger.error",
        ]
    );
    let suite = named(&xml, "testsuite").next().unwrap();
    let totals = ["tests", "failures", "errors", "skipped"].map(|name| suite.attribute(name));
    assert_eq!(totals, ["4", "1", "1", "1"].map(Some), "{out}");
    let lost = named(&xml, "failure").next().unwrap().parent().unwrap();
    let place = ["file", "line"].map(|name| lost.attribute(name).unwrap());
    assert_eq!(place, ["skills/pdf/evals/triggers.yaml", "3"]);
}

#[test]
fn an_offline_case_is_skipped_and_has_no_rate() {
    let out = every_verdict().run(&["trigger", "-r", "offline", "-f", "junit"]).exits(0).stdout;
    let xml = Document::parse(&out).unwrap();
    let attribute = |tag| named(&xml, tag).next().unwrap().attribute("name").unwrap();
    assert_eq!(attribute("testsuite"), "pdf (compared offline, by words)");
    assert_eq!([named(&xml, "skipped").count(), named(&xml, "property").count()], [4, 0]);
    assert!(faults(&xml).contains(&"trigger.offline.pdf skipped trigger.predicted-fail".into()));
}

#[test]
fn gates_and_the_baseline_are_tests() {
    let project = with_cases(&[case("a", "extract text and tables from PDF files")]);
    project.run(&["trigger", "-r", "offline", "-o", "base.json"]).exits(0);
    project.skill("dinner", "Extract text and tables from PDF files.").skill("pdf", "Bake bread.");
    let judging = ["--baseline", "base.json", "--min-recall", "0.5", "-f", "junit"];
    let out = project.run(&[&["trigger", "-r", "offline"][..], &judging].concat()).exits(1).stdout;
    assert_eq!(
        faults(&Document::parse(&out).unwrap())[1..],
        ["gate.min-recall failure trigger.gate", "baseline failure trigger.regression"]
    );
}

#[test]
fn an_unreadable_suite_is_an_error_and_the_rest_still_runs() {
    let project = with_cases(&[case("good", "load:pdf")]);
    project.write("skills/dinner/evals/triggers.yaml", "test_cases: [");
    let out = live(&project, "trigger", &["-f", "junit"]).exits(2).stdout;
    let xml = Document::parse(&out).unwrap();
    assert_eq!(faults(&xml), ["input error input.unreadable"]);
    assert_eq!(named(&xml, "testcase").count(), 2);
}

#[test]
fn every_part_is_a_suite_and_users_text_stays_text() {
    let project = every_part_failing(HOSTILE);
    project.write("skills/dinner/scripts/words", "]]>\n::error::\0\u{ffff}");
    let out = live(&project, "test", &["-f", "junit"]).exits(1).stdout;
    let xml = Document::parse(&out).unwrap();
    let suites: Vec<_> = named(&xml, "testsuite").collect();
    let names: Vec<_> = suites.iter().map(|suite| suite.attribute("name").unwrap()).collect();
    assert_eq!(names, ["check", "pdf (measured on claude)", "routes", "flow"]);
    assert!(suites.iter().all(|suite| suite.attribute("failures") != Some("0")), "{out}");
    let prompt = format!("prompt: {HOSTILE_LINE}");
    assert!(named(&xml, "failure").any(|failure| failure.text().unwrap().contains(&prompt)));
    let stderr = named(&xml, "system-err").next().unwrap().text().unwrap();
    assert_eq!(stderr.trim_end(), "]]>\n::error::\\u{0}\\u{ffff}");
}
