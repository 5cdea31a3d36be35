//! Verdicts, and the order in which they apply.

use super::{column, report, skill_with_cases, with_routes};

const ROUTES: &str = r#""tax": "other", "pdf": "own", "doc": "other", "fax": "own", "ui": "own", "ux": "other", "spreadsheet": "other""#;

#[test]
fn the_first_verdict_that_fits_applies() {
    for (prompt, verdict, exit) in [
        ("hello", "UNREACHABLE", 1),
        ("a quick flux", "UNREACHABLE", 1), // a tie, but under the threshold
        ("pdf doc", "CONFLICT", 1),
        ("pdf tax", "CONFLICT", 1), // the other wins by order
        ("tax doc", "MISROUTE", 1),
        ("pdf spreadsheet", "MISROUTE", 1),
        ("pdf fax", "WEAK", 0), // a tie between its own routes
        ("pdf.", "WEAK", 0),    // exactly the threshold
        ("!pdf", "MISROUTE", 1),
        ("!pdf doc", "MISROUTE", 1),
        ("!pdf tax", "PASS", 0),
        ("!quick", "PASS", 0),
    ] {
        let project = with_routes(ROUTES);
        skill_with_cases(&project, "own", &[prompt]);
        let run =
            project.skill("other", "Other.").run(&["routes", "own", "-f", "json"]).exits(exit);
        assert_eq!(column(&run.json()["results"], "verdict"), [verdict], "{prompt}");
    }
}

#[test]
fn twice_the_threshold_is_a_full_pass() {
    let project = with_routes(ROUTES);
    skill_with_cases(&project, "own", &["pdf"]);
    let verdict =
        |threshold| report(&project, &["--threshold", threshold])["results"][0]["verdict"].clone();
    assert_eq!(["4.5", "4.6", "9", "9.1"].map(verdict), ["PASS", "WEAK", "WEAK", "UNREACHABLE"]);
}

#[test]
fn a_skill_with_no_route_is_unreachable_wherever_its_prompt_goes() {
    let project = with_routes(ROUTES);
    skill_with_cases(&project, "lonely", &["a spreadsheet"]);
    let result = &report(&project, &["lonely"])["results"][0];
    let fields = ["verdict", "kind", "actual"].map(|field| result[field].as_str().unwrap());
    assert_eq!(fields, ["UNREACHABLE", "unregistered", "other"]);
}

#[test]
fn a_negative_case_with_a_rival_must_reach_that_rival() {
    let project = with_routes(ROUTES);
    project.skill("own", "Own.").skill("other", "Other.").write(
        "skills/own/evals/triggers.yaml",
        "skill: own\ntest_cases:\n\
         - {id: a, prompt: a spreadsheet, expected: no_trigger, route_to: other}\n\
         - {id: b, prompt: hello, expected: no_trigger, route_to: other}\n",
    );
    assert_eq!(column(&report(&project, &["own"])["results"], "verdict"), ["PASS", "UNREACHABLE"]);
}
