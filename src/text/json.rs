//! JSON, with the comments and trailing commas that people leave in it.

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};

use super::tree::{MAX_DEPTH, MAX_VALUES};
use super::{Entry, Node, ScalarKind, Style, SyntaxError, Value};

/// Parses one JSON value. An empty text is null.
pub fn parse_json(text: &str) -> Result<Node, SyntaxError> {
    refuse_too_many(text)?;
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        match error.kind() {
            jsonc_parser::errors::ParseErrorKind::NestingDepthExceeded => {
                SyntaxError::too_deep(error.range().start)
            }
            kind => SyntaxError {
                offset: error.range().start,
                message: format!("invalid JSON: {kind}"),
            },
        }
    })?;
    match parsed.value {
        Some(value) => convert(value, 0),
        None => Ok(Node::scalar("", ScalarKind::Null, Style::Plain, 0..0)),
    }
}

/// Parses the JSON that a program printed.
///
/// JavaScript cuts text in the middle of a surrogate pair, which serde_json refuses.
pub fn parse_output(json: &str) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(json).or_else(|_| {
        let mend = |json: String, digit| json.replace(&format!("\\ud{digit}"), "\\uff");
        serde_json::from_str(&"89abcdef".chars().fold(json.to_owned(), mend))
    })
}

/// Counts without building anything. A syntax error is left for the parser to report.
fn refuse_too_many(text: &str) -> Result<(), SyntaxError> {
    // A value and its comma take two bytes at the least.
    if text.len() < 2 * MAX_VALUES {
        return Ok(());
    }
    let (mut scanner, mut values) = (Scanner::new(text, &ScannerOptions::default()), 0);
    while let Ok(Some(token)) = scanner.scan() {
        values +=
            usize::from(matches!(token, Token::Comma | Token::OpenBracket | Token::OpenBrace));
        if values > MAX_VALUES {
            return Err(SyntaxError::too_many(scanner.token_start()));
        }
    }
    Ok(())
}

fn convert(value: ast::Value, depth: usize) -> Result<Node, SyntaxError> {
    let span = value.start()..value.end();
    if depth >= MAX_DEPTH && matches!(value, ast::Value::Array(_) | ast::Value::Object(_)) {
        return Err(SyntaxError::too_deep(span.start));
    }
    let plain = |text: &str, kind| Node::scalar(text, kind, Style::Plain, span.clone());
    Ok(match value {
        ast::Value::StringLit(text) => {
            Node::scalar(text.value, ScalarKind::Text, Style::Quoted, span)
        }
        ast::Value::NumberLit(number) => plain(number.value, ScalarKind::Number),
        ast::Value::BooleanLit(flag) => {
            plain(if flag.value { "true" } else { "false" }, ScalarKind::Bool)
        }
        ast::Value::NullKeyword(_) => plain("null", ScalarKind::Null),
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| convert(item, depth + 1));
            Node { span, value: Value::List(items.collect::<Result<_, _>>()?) }
        }
        ast::Value::Object(object) => {
            let entries = object.properties.into_iter().map(|property| {
                Ok(Entry {
                    key_span: property.name.start()..property.name.end(),
                    key: property.name.into_string(),
                    value: convert(property.value, depth + 1)?,
                })
            });
            Node { span, value: Value::Map(entries.collect::<Result<_, _>>()?) }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_values_names_its_limit_and_commas_in_text_do_not_count() {
        let flood = "0,".repeat(MAX_VALUES);
        let error = parse_json(&format!("[{flood}0]")).unwrap_err();
        assert!(error.message.contains("limit of 4 million"));
        assert!(parse_json(&format!("[\"{flood}\"]")).is_ok());
    }
}
