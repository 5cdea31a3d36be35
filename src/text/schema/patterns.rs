//! Patterns with lookaround or backreferences, which JSON Schema allows and the validator cannot
//! compile. For one value, such a pattern is as good as a list of the value's strings that it matches.

use serde_json::Value;

use crate::text::Pattern;

/// A copy of `schema` that holds for `value` alone, and each stand-in with the pattern that it replaces.
pub fn replace_for(schema: &Value, value: &Value) -> (Value, Vec<(String, String)>) {
    let strings = strings_in(value);
    let (mut schema, mut replaced) = (schema.clone(), Vec::new());
    for_each_pattern(&mut schema, &mut |pattern| {
        if regex::Regex::new(pattern).is_ok() {
            return;
        }
        let Ok(original) = Pattern::javascript(pattern, "u") else { return };
        let matching = strings.iter().filter(|text| original.is_in(text) == Ok(true));
        let choices: String = matching.map(|text| format!("|^{}$", regex::escape(text))).collect();
        // The first choice matches nothing. Its number keeps the stand-ins apart.
        let stand_in = format!("${}^{choices}", replaced.len());
        replaced.push((stand_in.clone(), std::mem::replace(pattern, stand_in)));
    });
    (schema, replaced)
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => {
            fields.keys().map(String::as_str).chain(fields.values().flat_map(strings_in)).collect()
        }
        _ => Vec::new(),
    }
}

fn for_each_pattern(schema: &mut Value, edit: &mut dyn FnMut(&mut String)) {
    if let Value::Array(items) = schema {
        items.iter_mut().for_each(|item| for_each_pattern(item, edit));
    }
    for (key, field) in schema.as_object_mut().into_iter().flatten() {
        match (key.as_str(), field) {
            ("pattern", Value::String(pattern)) => edit(pattern),
            // These hold data, and no schema.
            ("const", _) | ("enum", Value::Array(_)) => {}
            ("patternProperties", Value::Object(by_pattern)) => {
                for (mut pattern, mut inner) in std::mem::take(by_pattern) {
                    edit(&mut pattern);
                    for_each_pattern(&mut inner, edit);
                    by_pattern.insert(pattern, inner);
                }
            }
            (_, field) => for_each_pattern(field, edit),
        }
    }
}
