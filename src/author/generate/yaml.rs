//! New cases as YAML: a whole suite, or an addition that leaves every old byte in place.

use super::NewCase;
use crate::files::yaml_quoted;
use crate::suite::PromptType;
use crate::text::{Entry, Node, parse_yaml, printable};

const KEY: &str = "test_cases";

/// Text for comments around the new cases.
#[derive(Default)]
pub struct Comments {
    pub above: String,
    pub below: String,
}

pub fn suite(skill: &str, cases: &[NewCase], comments: &Comments) -> String {
    let (above, below) = (comment(&comments.above, ""), comment(&comments.below, "  "));
    let mut parts = block_items(cases, "  ");
    parts.extend((!below.is_empty()).then_some(below));
    format!("{above}skill: {}\n{KEY}:\n{}", yaml_quoted(skill), parts.join("\n"))
}

/// The suite with `cases` after its last one. `None` if it is not laid out so that this is safe.
pub fn append(suite: &str, cases: &[NewCase], comments: &Comments) -> Option<String> {
    let before = parse_yaml(suite).ok()?;
    let list = before.entry(KEY)?;
    let (at, addition) = if suite[list.value.span.start..].starts_with('[') {
        flow_addition(&list.value, cases, comments)?
    } else {
        block_addition(suite, &before, list, cases, comments)
    };
    let addition = if suite.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
    let after = [suite.get(..at)?, &addition, &suite[at..]].concat();
    only_adds(&before, &parse_yaml(&after).ok()?, cases.len()).then_some(after)
}

fn block_addition(
    suite: &str,
    root: &Node,
    list: &Entry,
    cases: &[NewCase],
    comments: &Comments,
) -> (usize, String) {
    let line_start = |at: usize| suite[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let keys = root.entries().unwrap_or_default().iter().map(|entry| entry.key_span.start);
    let next_key = keys.filter(|&start| start > list.key_span.start).min();
    let mut end = next_key.map_or(suite.len(), line_start);
    // Blank lines, and unindented comments, go with the key that follows them.
    for line in suite[..end].split_inclusive('\n').rev() {
        let leads_on = next_key.is_some() && line.starts_with('#');
        if !(line.trim().is_empty() || line.trim_end() == "..." || leads_on) {
            break;
        }
        end -= line.len();
    }
    let mut lines = suite.get(list.key_span.end..end).unwrap_or_default().lines().skip(1);
    let first_item = lines.find(|line| line.trim_start().starts_with('-'));
    let indent = first_item.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]);
    let line_end = if suite[..end].ends_with('\n') { "" } else { "\n" };
    let items = block_items(cases, indent).join("\n");
    let (above, below) = (comment(&comments.above, indent), comment(&comments.below, indent));
    let gap = if below.is_empty() { "" } else { "\n" };
    (end, format!("{line_end}\n{above}{items}{gap}{below}"))
}

fn flow_addition(list: &Node, cases: &[NewCase], comments: &Comments) -> Option<(usize, String)> {
    let last = list.items()?.last();
    let at = last.map_or(list.span.start + 1, |last| last.span.end);
    let item = |case| format!("    {{{}}}", fields(case).join(", "));
    let items: Vec<_> = cases.iter().map(item).collect();
    let comma = if last.is_some() { "," } else { "" };
    Some((at, format!("{comma}\n{}{}", comment(&comments.above, "    "), items.join(",\n"))))
}

/// Whether `after` means what `before` did, but for `count` more cases at the end of the list.
fn only_adds(before: &Node, after: &Node, count: usize) -> bool {
    let (mut before, mut after) = (before.to_json(), after.to_json());
    let mut lists = [&mut before, &mut after].map(|root| root[KEY].take());
    let [old, new] = lists.each_mut().map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
    before == after && new.len() == old.len() + count && new.starts_with(old)
}

fn block_items(cases: &[NewCase], indent: &str) -> Vec<String> {
    let item = |case| format!("{indent}- {}\n", fields(case).join(&format!("\n{indent}  ")));
    cases.iter().map(item).collect()
}

fn fields(case: &NewCase) -> Vec<String> {
    let is_negative = case.prompt_type == PromptType::Negative;
    let mut fields = vec![
        format!("id: {}", case.id),
        format!("type: {}", case.prompt_type.name()),
        format!("prompt: {}", yaml_quoted(&case.prompt)),
        format!("expected: {}", if is_negative { "no_trigger" } else { "trigger" }),
    ];
    fields.extend(case.route_to.iter().map(|rival| format!("route_to: {}", yaml_quoted(rival))));
    fields.extend(case.runtime.iter().map(|runtime| format!("runtime: {runtime}")));
    fields
}

fn comment(text: &str, indent: &str) -> String {
    let line = |line| format!("{indent}# {line}").trim_end().to_owned() + "\n";
    printable(text).lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn appended(suite: &str, prompt: &str) -> Option<String> {
        let case = NewCase { id: "new".into(), ..NewCase::new(PromptType::Implicit, prompt) };
        append(suite, &[case], &Comments { above: "Added.".into(), below: String::new() })
    }

    const LAYOUTS: [&str; 11] = [
        "# top\nskill: a\ntest_cases:\n  - prompt: x # why\n  # - prompt: off\n",
        "test_cases:\n- prompt: x\n\n# the skill\nskill: a\n",
        "test_cases:\r\n    -   prompt: x\r\n        id: y\r\n",
        "test_cases:\n  - prompt: |\n      x\n      # kept\n\nskill: a",
        "test_cases:\n  - {prompt: x}",
        "---\ntest_cases:\n  - prompt: x\n...\n",
        "skill: a\ntest_cases:\n",
        "test_cases: # none yet\nskill: a\n",
        "test_cases: []\n",
        "test_cases: [{prompt: x}, ] # end\n",
        "{\"test_cases\": [\n  {\"prompt\": \"x\"}\n]}",
    ];

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn a_case_is_added_to_any_layout_by_one_insertion(
            suite in proptest::sample::select(&LAYOUTS[..]),
            prompt in "(.|[\n\"#:'\\]]){0,20}",
        ) {
            let after = appended(suite, &prompt).unwrap();
            let same = suite.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
            prop_assert!(after.ends_with(&suite[same..]));
            let root = parse_yaml(&after).unwrap();
            let last = root.get(KEY).unwrap().items().unwrap().last().unwrap();
            prop_assert_eq!(last.get("prompt").unwrap().text(), Some(prompt.as_str()));
        }
    }

    #[test]
    fn a_comment_stays_with_the_key_below_it() {
        let expected = "test_cases:\n- prompt: x\n\n# Added.\n- id: new\n  type: implicit\n  \
            prompt: \"y\"\n  expected: trigger\n\n# the skill\nskill: a\n";
        assert_eq!(appended(LAYOUTS[1], "y").unwrap(), expected);
    }

    #[test]
    fn other_shapes_are_left_alone() {
        for suite in ["- prompt: x\n", "cases: []\n", "test_cases: text\n", "test_cases: [\n"] {
            assert_eq!(appended(suite, "y"), None, "{suite}");
        }
    }
}
