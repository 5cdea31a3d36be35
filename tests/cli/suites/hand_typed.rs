//! Slips that YAML accepts.

use super::Read;

const OURS: &str = "skills/merge/evals/triggers.yaml";
const CUT: &str = "1 YAML has cut the prompt short";

#[test]
fn a_cut_prompt_is_named_with_its_line_and_not_run() {
    for (case, how) in [
        (
            "prompt: merge the PDFs from issue #42 into one",
            "\"merge the PDFs from issue\", as ` #`",
        ),
        ("prompt: count the # of pages", "\"count the\", as ` #`"),
        ("{prompt: thanks, now merge these, expected: trigger}", "\"thanks\", as a comma"),
        ("{prompt: merge these, please}", "\"merge these\", as a comma"),
    ] {
        Read::file(OURS, format!("test_cases:\n- prompt: a\n- {case}\n"))
            .gives_and_skips(&["merge +a"], &[CUT])
            .says(&format!("triggers.yaml:3: the prompt is cut to {how}"));
    }
    Read::file(OURS, "should_trigger: [thanks, now merge these]")
        .says("triggers.yaml:1: the prompt is cut");
    let read = Read::file(OURS, "should_trigger:\n- a\n- Task: merge these\n")
        .refuses(&["triggers.yaml:3:", "`: ` has cut"]);
    assert_eq!(read.cases(), ["merge +a"]);
}

#[test]
fn comments_quotes_and_short_cases_are_no_slips() {
    let text = "should_trigger:\n- join them  # a paraphrase\n- \"see #42\" #quoted\n- in C#\n- {prompt: b, note: }\nshould_not_trigger:\n- text: c\n";
    let read = Read::file(OURS, text).gives(&[
        "merge +join them",
        "merge +see #42",
        "merge +in C#",
        "merge +b",
        "merge -c",
    ]);
    assert_eq!(read.run.stderr, "");
}

#[test]
fn a_key_one_slip_from_a_known_one_is_named_with_its_line() {
    let text = "test_cases:\n- prompt: a\n  expected: no_trigger\n  rout_to: split\n  file_created: [x]\n  notes: fine\n";
    let read = Read::file(OURS, text)
        .gives(&["merge -a"])
        .says("triggers.yaml:4: unknown key `rout_to` is ignored; did you mean `route_to`?")
        .says(
            "triggers.yaml:5: unknown key `file_created` is ignored; did you mean `files_created`?",
        );
    assert_eq!(read.list("warnings").len(), 2);
    Read::file(OURS, "should_trigger: [a]\nshould_not_triger: [b]")
        .gives_and_skips(&["merge +a"], &["1 no label"])
        .says("triggers.yaml:2: unknown key `should_not_triger`");
}

#[test]
fn ordinary_regular_expressions_compile() {
    let case =
        |pattern: &str| format!("- {{prompt: a, fired_when: {{output_matches: '{pattern}'}}}}\n");
    let cases = case(r"\w{1,30}").repeat(200) + &case(r"(?i)^[\w.-]{1,100}@\w{2,20}\b");
    assert_eq!(
        Read::file(OURS, format!("test_cases:\n{cases}")).gives(&["merge +a"; 201]).run.stderr,
        ""
    );
}
