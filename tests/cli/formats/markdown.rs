//! Markdown for a pull request comment.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

fn events(markdown: &str) -> Parser<'_> {
    let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    Parser::new_ext(markdown, github)
}

/// What a reader sees, with `¦` before each cell of a table.
fn shown(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::Start(Tag::TableCell) => "¦".into(),
        _ => String::new(),
    };
    events(markdown).map(text).collect()
}

#[test]
fn a_comment_on_every_verdict() {
    let out = live(&every_verdict(), "trigger", &["-f", "markdown"]).exits(3).stdout;
    insta::with_settings!({filters => vec![
        (r"traces/\S+\.jsonl", "traces/[trace]"),
        // An agent may finish before it is stopped, or not.
        (r"store; .*", "store; [tokens]"),
        // The sizes follow the length of the scratch folder's path.
        (r"[\d,]+( of [\d,]+)? (characters|bytes)", "[size]"),
    ]}, {
        insta::assert_snapshot!(crate::support::untimed(&out));
    });
}

#[test]
fn a_comment_on_test_has_every_part_and_the_next_steps() {
    let out = live(&every_part_failing("a prompt"), "test", &["-f", "markdown", "--profile", "pi"])
        .exits(1)
        .stdout;
    let shown = shown(&out);
    for text in ["¦check¦", "¦trigger¦", "¦routes¦", "¦flow¦", "¦Times¦What¦", "Nextskillcue "]
    {
        assert!(shown.contains(text), "no {text} in {out}");
    }
}

#[test]
fn beside_a_live_run_the_offline_one_has_no_rates() {
    let project = every_verdict();
    let out = live(&project, "trigger", &["-r", "offline", "-f", "markdown"]).exits(3).stdout;
    let (head, rates) = out.split_once("Measured rates").unwrap();
    assert!(shown(rates).contains("¦pdf on claude¦") && !rates.contains("offline"), "{out}");
    assert!(shown(head).contains("dinner fits 1 prompt meant for pdf"), "{out}");
}

#[test]
fn users_text_stays_text() {
    let out = live(&every_part_failing(HOSTILE), "test", &["-f", "markdown"]).exits(1).stdout;
    assert!(shown(&out).contains(&format!("“{HOSTILE_LINE}”")), "{out}");
    for event in events(&out) {
        match event {
            Event::InlineHtml(html) => assert_eq!(&*html, "<br>"),
            Event::Html(html) => assert!(!html.contains("</script") && !html.contains("<!--")),
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => {
                panic!("{out}")
            }
            _ => {}
        }
    }
}

#[test]
fn a_cell_keeps_its_pipes_and_nobody_is_notified() {
    let prompt = r"a | b \| c @octocat #12 www.a.test https://a.test/x_y";
    let project = with_cases(&[case("a", prompt)]);
    let mut before = live(&project, "trigger", &["-f", "json"]).exits(1).json();
    for (field, value) in
        [("verdict", json!("pass")), ("passed", json!(true)), ("trials_passed", json!(2))]
    {
        before["results"][0][field] = value;
    }
    project.write("base.json", before.to_string());
    let out = live(&project, "trigger", &["--baseline", "base.json", "-f", "markdown"]).stdout;
    let row = "¦pass (fired 0/2) → fail (fired 0/9)¦a | b \\| c @\u{2060}octocat #\u{2060}12 www.a.test https://a.test/x_y¦";
    assert!(shown(&out).contains(row), "{out}");
    assert!(!out.contains("www.") && !out.contains("https://"), "a bare address would be a link");
}

#[test]
fn five_thousand_failures_fit_a_comment_which_says_what_it_left_out() {
    let out = large_run().run(&["report", "large.json", "-f", "markdown"]).exits(1).stdout;
    assert!(out.len() <= 65_536, "{} bytes", out.len());
    assert!(out.starts_with("## skillcue on 151 skills: 5000 failures"), "{}", &out[..200]);
    assert_eq!(out.matches("<details").count(), out.matches("</details>").count());
    for text in ["Measured rates", "Listing budgets", "Left out to fit a pull request comment"] {
        assert!(out.contains(text), "no {text}");
    }
}
