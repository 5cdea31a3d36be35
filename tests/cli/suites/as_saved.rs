//! Files as editors and spreadsheets save them give the same cases as clean ones.

use super::Read;

const CASES: [&str; 2] = ["merge +café, please", "merge -fix wifi"];
const CLEAN: [(&str, &str); 4] = [
    (
        "json",
        "[{\"query\": \"café, please\", \"should_trigger\": true},\n{\"query\": \"fix wifi\", \"should_trigger\": false}]\n",
    ),
    (
        "jsonl",
        "{\"query\": \"café, please\", \"should_trigger\": true}\n\n{\"query\": \"fix wifi\", \"should_trigger\": false}\n",
    ),
    (
        "yaml",
        "test_cases:\n  - prompt: café, please\n  - prompt: fix wifi\n    expected: no_trigger\n",
    ),
    ("csv", "should_trigger,prompt\ntrue,\"café, please\"\nfalse,fix wifi\n"),
];

fn read(extension: &str, content: impl AsRef<[u8]>) -> Read {
    Read::file(&format!("skills/merge/evals/triggers.{extension}"), content)
}

#[test]
fn in_any_encoding_with_any_line_ends_or_pasted_in_a_fence() {
    for (extension, text) in CLEAN {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        for bytes in [
            format!("\u{feff}{text}").into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("```{extension}\n{text}```\n").into_bytes(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(|c| c as u8).collect(),
        ] {
            read(extension, bytes).gives(&CASES);
        }
    }
}

#[test]
fn json_and_yaml_as_people_type_them() {
    for (extension, text) in [
        (
            "json",
            "// mine\n[{\"Query\": \"café, please\", \"SHOULD_TRIGGER\": \"TRUE\",}, /* x */ {\"query\": \"fix wifi\", \"should-trigger\": \"false\"},]",
        ),
        ("json", CLEAN[1].1),
        (
            "json",
            "[{'query': 'café, please', 'should_trigger': True, 'note': None}, {'query': 'fix wifi', 'should_trigger': FALSE}]",
        ),
        (
            "yml",
            "Test_Cases:\n- {Prompt: 'café, please', Expected: Trigger}\n- {Prompt: fix wifi, Expected: no-trigger}",
        ),
        (
            "yaml",
            "- {query: 'café, please', should_trigger: yes}\n- {query: fix wifi, should_trigger: 0}",
        ),
    ] {
        read(extension, text).gives(&CASES);
    }
}

#[test]
fn tables_as_spreadsheets_save_them() {
    for text in [
        "Should Trigger;PROMPT\nTRUE;café, please\nFALSE;fix wifi",
        "should_trigger\tprompt\n1\tcafé, please\n0\tfix wifi\n",
        "id, should_trigger, \"prompt\"\n1, true, \"café, please\"\n2, false, \"fix wifi\"\n",
        "Prompt (English);Should trigger (Y/N);Actual\ncafé, please;Y;TBD\nfix wifi;N;-\n",
        "| prompt | should_trigger |\n|---|:-:|\n| café, please | true |\n| fix wifi | false |\n",
        "sep=;\nshould_trigger;prompt\nWAHR;café, please\nFALSCH;fix wifi\n",
        "Prompts,,\nQuery,,\n,,\nshould_trigger,prompt,\nyes,\"café, please\",\n,,\n\n# old\nno, fix wifi ,\n",
        "should_trigger,prompt\ntrue,\"café, please\"\nshould_trigger,prompt\nfalse,fix wifi\n",
    ] {
        read("csv", text).gives(&CASES);
    }
}

#[test]
fn what_is_mended_around_a_prompt_is_left_alone_in_it() {
    read("tsv", "prompt\tshould_trigger\n\"Bold\" it\ttrue\n").gives(&["merge +\"Bold\" it"]);
    read("csv", "prompt,should_trigger\n\"say \"\"a\"\", \"\"b\"\"\",true\n")
        .gives(&["merge +say \"a\", \"b\""]);
    read("json", r#"[{"query": "it's \"True\", None", "should_trigger": True}]"#)
        .gives(&["merge +it's \"True\", None"]);
}
