//! The HTML file, as far as it can be judged with no browser.

use super::*;

/// The JSON that the page's script reads. Like a browser, this stops at the first `</script`.
fn data(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"<script type="application/json" id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script").unwrap().0).unwrap()
}

fn sections(html: &str) -> Vec<&str> {
    html.split("<section id=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn five_thousand_long_cases_stay_under_five_megabytes_and_none_is_lost() {
    let html = large_run().run(&["report", "large.json", "-f", "html"]).exits(1).stdout;
    assert!(html.len() < 5_000_000, "{} bytes", html.len());
    let data = data(&html);
    assert_eq!((data["cases"].as_array().unwrap().len(), &data["shortened"]), (5000, &json!(true)));
}

#[test]
fn a_small_run_keeps_a_long_prompt_whole() {
    let prompt = "</script> word ".repeat(2000) + "end";
    let project = with_cases(&[case("long", &prompt)]);
    let html = project.run(&["trigger", "-r", "offline", "-f", "html"]).exits(0).stdout;
    assert_eq!(data(&html)["cases"][0]["prompt"], prompt);
}

#[test]
fn the_page_has_a_section_only_for_what_ran() {
    let html = live(&every_part_failing("a prompt"), "test", &["-f", "html"]).exits(1).stdout;
    assert_eq!(sections(&html), ["summary", "skills", "confusion", "cases", "findings", "listing"]);
    assert_eq!(html.matches("<div class=\"tile ").count(), 4);

    let project = Project::new();
    project.skill("pdf", "Extract text and tables from PDF files. Use when reading a PDF.");
    let html = project.run(&["test", "-f", "html"]).exits(0).stdout;
    assert_eq!(sections(&html), ["summary", "listing"]);
    assert!(html.contains("<code>skillcue generate skills/pdf --scaffold</code>"), "{html}");
}

#[test]
fn the_headline_counts_every_case_of_a_flood_of_errors() {
    let project = with_cases(&[case("a", "one crash"), case("b", "two crash")]);
    let html = live(&project, "trigger", &["-f", "html"]).exits(3).stdout;
    assert!(html.contains("<h1>2 errors</h1>") && html.contains("and 1 other case"), "{html}");
}
