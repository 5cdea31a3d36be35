//! Text as a YAML value.

/// `text` as a one-line, double-quoted scalar that every agent reads back unchanged.
pub fn yaml_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // Claude Code ends the frontmatter at `---`, even inside quotes.
            '-' if quoted.ends_with("--") => quoted.push_str("\\u002D"),
            _ if c.is_control()
                || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
            {
                quoted.push_str(&format!("\\u{:04X}", u32::from(c)));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::text::parse_yaml;

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn quoted_text_reads_back_unchanged(text in "(.|[-\"\\\\#: \n\r\t\u{85}\u{2028}]){0,40}") {
            let quoted = yaml_quoted(&text);
            prop_assert!(!quoted.contains("---"));
            let node = parse_yaml(&format!("key: {quoted}\n")).unwrap();
            prop_assert_eq!(node.get("key").unwrap().text(), Some(text.as_str()));
        }
    }
}
