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
    let data = &data(&html)["run"];
    assert_eq!((data["cases"].as_array().unwrap().len(), &data["shortened"]), (5000, &json!(true)));
}

#[test]
fn a_small_run_keeps_a_long_prompt_whole() {
    let prompt = "</script> word ".repeat(2000) + "end";
    let project = with_cases(&[case("long", &prompt)]);
    let html = project.run(&["trigger", "-r", "offline", "-f", "html"]).exits(0).stdout;
    assert_eq!(data(&html)["run"]["cases"][0]["prompt"], prompt);
}

#[test]
fn the_page_has_a_section_only_for_what_ran() {
    let html = live(&every_part_failing("a prompt"), "test", &["-f", "html"]).exits(1).stdout;
    assert_eq!(sections(&html), ["summary", "skills", "findings", "matrix", "cases", "listing"]);
    assert_eq!(html.matches("<div class=\"tile ").count(), 4);

    let project = Project::new();
    project.skill("pdf", "Extract text and tables from PDF files. Use when reading a PDF.");
    let html = project.run(&["test", "-f", "html"]).exits(0).stdout;
    assert_eq!(sections(&html), ["summary", "skills", "listing"]);
    assert!(html.contains("<code>skillcue generate skills/pdf --scaffold</code>"), "{html}");
}

#[test]
fn the_headline_counts_every_case_of_a_flood_of_errors() {
    let project = with_cases(&[case("a", "one crash"), case("b", "two crash")]);
    let html = live(&project, "trigger", &["-f", "html"]).exits(3).stdout;
    assert!(html.contains("it had 2 errors.</h1>") && html.contains("and 1 other case"), "{html}");
}

#[test]
fn only_a_run_that_leaves_no_doubt_is_green() {
    let answer = |run: Run| {
        let (_, rest) = run.stdout.split_once("<div class=\"answer ").unwrap();
        rest.split_once("</h1>").unwrap().0.to_owned()
    };
    let project = with_cases(&[case("good", "extract the tables of this PDF load:pdf")]);
    assert_eq!(answer(live(&project, "trigger", &["-f", "html"])), "pass\"><h1>All is well.");
    let offline = |project: &Project| answer(project.run(&["test", "-f", "html"]).exits(0));
    assert_eq!(offline(&project), "\"><h1>Nothing failed in the free tests.");
    let unmeasured = offline(&with_cases(&[case("good", "extract the tables of this PDF")]));
    assert!(unmeasured.starts_with("\"><h1>Nothing failed, but whether a skill fires"));
    let contested = offline(&with_cases(&[case("lost", "plan weekly meals and a grocery list")]));
    assert!(contested.starts_with("inconclusive") && contested.contains("1 prompt"), "{contested}");
}

#[test]
fn a_saved_report_names_its_repository_wherever_it_is_rendered() {
    let project = with_cases(&[case("good", "extract the tables")]);
    for command in ["test", "trigger"] {
        project.run(&[command, "-r", "offline", "-o", "../home/saved.json"]).exits(0);
        let mut render = project.command(&["report", "saved.json", "-f", "html"]);
        Run::of(render.current_dir(project.home())).exits(0).says("<title>repo: ");
    }
}

#[test]
fn no_name_of_the_listing_and_no_finding_is_left_out() {
    let project = Project::new();
    for number in 0..260 {
        let text = format!("---\nname: s{number}\ndescription: {}\n---\n", "Wordy. ".repeat(140));
        project.write(&format!("skills/s{number}/SKILL.md"), text + "Read [it](references/a.md).");
    }
    let mut saved = project.run(&["test", "-f", "json"]).exits(1).json();
    let losses = saved["listings"][0]["losses"].as_array().unwrap().len();
    assert!(losses > 200, "{losses}");
    let render = |saved: &Value| {
        project.write("saved.json", saved.to_string());
        project.run(&["report", "saved.json", "-f", "html"]).exits(1)
    };
    let html = render(&saved).stdout;
    let rows = |id: &str| {
        let (_, rest) = html.split_once(&format!("{id}\"><summary>")).unwrap();
        rest.split_once("</details>").unwrap().0.matches("<li data-skill").count()
    };
    assert_eq!((rows("references.exist"), rows("listing-claude-1")), (260, losses));

    // As release 0.1.0 saved it.
    saved["listings"][0]["losses"].as_array_mut().unwrap().truncate(200);
    render(&saved).says(&format!("does not name {} affected skills", losses - 200));
}

#[test]
fn a_limit_on_the_way_to_the_page_says_that_it_was_reached() {
    let project = with_cases(&[case("busy", &"read:notes.txt ".repeat(23))]);
    let links: String = (0..201).map(|at| format!("Read [it](references/{at}.md).\n\n")).collect();
    project.write("skills/pdf/SKILL.md", project.read("skills/pdf/SKILL.md") + &links);
    live(&project, "test", &["-f", "html"]).says("… and 3 more").says("stops at 200 findings");
}

/// The first sentence of the page that `run` printed.
fn sentence(run: &Run) -> &str {
    run.stdout.split_once("<h1>").unwrap().1.split_once("</h1>").unwrap().0
}

#[test]
fn the_first_sentence_agrees_with_the_exit_code() {
    let project = with_cases(&[case("lost", "plan weekly meals and a grocery list load:dinner")]);
    project.skill("twin", "Extract text and tables from PDF files. Use when reading a PDF.");
    let routes = json!({"routes": {"weekly/meals/grocery/list": "dinner", "sail/boat": "gone"}});
    project.write("hooks/scripts/lib/intent-routes.json", routes.to_string());
    let done = r#"{"kind":"done","done":true,"finalOutput":1}"#;
    project.script("skills/dinner/scripts/run", &format!("#!/bin/sh\necho '{done}'\n"));
    let unused = "cases: [{name: a, model: {ask: {reply: 1}}, expect: {output: 1}}]";
    project.write("skills/dinner/tests/flows.yaml", unused);
    project.run(&["check", "-o", "../check.json"]).exits(0);
    let page = |words: &[&str]| project.run(&[words, &["-f", "html"]].concat());
    let offline = ["trigger", "-r", "offline"];
    for words in [&["check"][..], &offline, &["routes"], &["flow"], &["report", "../check.json"]] {
        let lenient = page(words).exits(0);
        assert!(sentence(&lenient).starts_with("Nothing failed, but"), "{}", sentence(&lenient));
        let strict = page(&[words, &["--strict"]].concat()).exits(1);
        assert!(sentence(&strict).starts_with("This run fails"), "{}", sentence(&strict));
    }

    let gated = ["-f", "html", "--min-recall", "0", "--min-prompts", "0"];
    let gated = live(&project, "trigger", &gated).exits(0);
    assert_eq!(sentence(&gated), "This run passes, but 1 failure needs fixing.");

    project.write("skills/pdf/tests/test_it.py", "def test_it():\n    pass\n");
    let unrun = page(&["check", "--python", "no-such-python"]).exits(3);
    assert_eq!(sentence(&unrun), "This run is incomplete.");
    unrun.says("The Python tests of 1 skill could not run.");
}

#[test]
fn no_tile_answers_its_question_with_a_zero() {
    let project = with_cases(&[case("a", "extract the tables of this PDF crash")]);
    let offline = project.run(&["test", "-f", "html"]).exits(0).says(">Not measured<");
    let broken = live(&project, "trigger", &["-f", "html"]).exits(3).says("<b>1</b> <span>with an");
    for html in [offline.stdout, broken.stdout] {
        let (_, rest) = html.split_once("<div class=\"tiles\">").unwrap();
        let tiles = rest.lines().next().unwrap();
        assert!(!tiles.contains("<b>0</b>"), "{tiles}");
    }
}

#[test]
fn a_skill_has_no_problem_only_if_the_page_has_nothing_against_it() {
    let project = with_cases(&[case("a", "extract the tables")]);
    project.skill("scans", "Extract tables from scanned PDF pages. Use when reading a PDF.");
    project.skill("old", "Tune a guitar by ear. Use when a string sounds flat.");
    project.write("skills/old/SKILL.md", project.read("skills/old/SKILL.md") + "\nSee [it](a.md).");
    project.run(&["check", "-o", "../old.json"]).exits(1);
    let flags = ["test", "--baseline", "../old.json", "--new-findings", "-f", "html"];
    let html = project.run(&flags).exits(0).stdout;
    let row = |skill: &str| {
        let (_, rest) = html.split_once(&format!("<tr data-skill=\"{skill}\"><th")).unwrap();
        rest.split_once("</tr>").unwrap().0
    };
    for (skill, said) in [
        ("pdf", "hard to tell from scans"),
        ("scans", "hard to tell from pdf"),
        ("old", "has old findings"),
    ] {
        assert!(row(skill).contains(said) && !row(skill).contains("no problem"), "{}", row(skill));
    }
    let html = project.run(&["test", "--agent", "claude", "-f", "html"]).stdout;
    assert_eq!(html.matches("no problem found").count(), 1, "only dinner is sound");
}
