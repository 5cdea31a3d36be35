//! TOML, as the tree that YAML and JSON are read into.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, Order, ScalarKind, Style, SyntaxError, Value};

pub fn parse_toml(text: &str) -> Result<Node, SyntaxError> {
    let root = DeTable::parse(text).map_err(|error| SyntaxError {
        offset: error.span().map_or(0, |span| span.start),
        message: format!("invalid TOML: {}", error.message().trim()),
    })?;
    Ok(Node { span: 0..text.len(), value: map(root.get_ref(), text) })
}

fn map(table: &DeTable, text: &str) -> Value {
    let entries = table.iter().map(|(key, value)| Entry {
        key: key.get_ref().to_string(),
        key_span: key.span(),
        value: node(value, text),
    });
    let mut entries: Vec<_> = entries.collect();
    entries.order_by_key(|entry| entry.key_span.start);
    Value::Map(entries)
}

fn node(value: &Spanned<DeValue>, text: &str) -> Node {
    let span = value.span();
    let written = |kind| {
        Node::scalar(text.get(value.span()).unwrap_or_default(), kind, Style::Plain, value.span())
    };
    match value.get_ref() {
        DeValue::String(string) => Node::scalar(&**string, ScalarKind::Text, Style::Quoted, span),
        DeValue::Integer(_) | DeValue::Float(_) => written(ScalarKind::Number),
        DeValue::Boolean(_) => written(ScalarKind::Bool),
        DeValue::Datetime(_) => written(ScalarKind::Text),
        DeValue::Array(items) => {
            Node { span, value: Value::List(items.iter().map(|item| node(item, text)).collect()) }
        }
        DeValue::Table(table) => Node { span, value: map(table, text) },
    }
}
