//! A placeholder answer for a schema, to paste into a case.

use serde_json::{Value, json};

use crate::files::yaml_quoted;

/// The schema comes from the skill, and may be recursive or ask for huge values.
const MAX_VALUES: usize = 200;
const MAX_DEPTH: usize = 12;
const MAX_LENGTH: u64 = 1000;

/// A line for a case's `model` that answers `step`.
pub(super) fn suggestion(step: &str, schema: &Value) -> String {
    let answer = Sampler { root: schema, left: MAX_VALUES }.sample(schema, 0);
    format!("{}: {{reply: {}}}", yaml_key(step), yaml(&answer))
}

struct Sampler<'a> {
    root: &'a Value,
    left: usize,
}

impl Sampler<'_> {
    fn sample(&mut self, schema: &Value, depth: usize) -> Value {
        if self.left == 0 || depth > MAX_DEPTH {
            return Value::Null;
        }
        self.left -= 1;
        let first = |key| schema.get(key)?.get(0);
        let given = [schema.get("const"), first("enum"), schema.get("default"), first("examples")];
        if let Some(value) = given.into_iter().flatten().next() {
            return value.clone();
        }
        let target =
            schema["$ref"].as_str().and_then(|to| self.root.pointer(to.strip_prefix('#')?));
        let choice = first("anyOf").or(first("oneOf"));
        let all = schema["allOf"].as_array().into_iter().flatten();
        let parts = target.into_iter().chain(choice).chain(all);
        let mut value = self.of_type(schema, depth);
        for part in parts {
            match (&mut value, self.sample(part, depth + 1)) {
                (Value::Object(fields), Value::Object(more)) => fields.extend(more),
                (value, other) if schema.get("type").is_none() => *value = other,
                _ => {}
            }
        }
        value
    }

    fn of_type(&mut self, schema: &Value, depth: usize) -> Value {
        match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
            Some("null") => Value::Null,
            Some("boolean") => true.into(),
            Some("number" | "integer") => number(schema),
            Some("string") => text(schema).into(),
            Some("array") => self.list(schema, depth + 1),
            _ => {
                let required = schema["required"].as_array().into_iter().flatten();
                let field = |key| (key, self.sample(&schema["properties"][key], depth + 1));
                required.filter_map(Value::as_str).map(field).collect()
            }
        }
    }

    fn list(&mut self, schema: &Value, depth: usize) -> Value {
        if let Some(places) = schema["prefixItems"].as_array() {
            return places.iter().map(|place| self.sample(place, depth)).collect();
        }
        // One item shows the shape, but near the top only: a tree must end somewhere.
        let least = schema["minItems"].as_u64().unwrap_or(0).max((depth <= 2).into());
        let length = least.min(schema["maxItems"].as_u64().unwrap_or(MAX_LENGTH)).min(MAX_LENGTH);
        (0..length).map(|_| self.sample(&schema["items"], depth)).collect()
    }
}

fn number(schema: &Value) -> Value {
    let bound = |key: &str| schema[key].as_f64();
    let (above, below) = (bound("exclusiveMinimum"), bound("exclusiveMaximum"));
    let low = bound("minimum").or(above.map(|above| above + 1.0)).unwrap_or(f64::MIN);
    let high = bound("maximum").or(below.map(|below| below - 1.0)).unwrap_or(f64::MAX);
    let number = match (above.or(bound("minimum")), below.or(bound("maximum"))) {
        (Some(start), Some(end)) if low > high => start.midpoint(end),
        _ => 1.0_f64.max(low).min(high),
    };
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

fn text(schema: &Value) -> String {
    let word = match schema["format"].as_str() {
        Some("email") => "user@example.com",
        Some("uri" | "url") => "https://example.com",
        Some("date") => "2000-01-01",
        Some("date-time") => "2000-01-01T00:00:00Z",
        _ => "text",
    };
    let length = |key: &str| schema[key].as_u64().map(|length| length.min(MAX_LENGTH) as usize);
    let least = word.len().max(length("minLength").unwrap_or(0));
    word.chars().cycle().take(least.min(length("maxLength").unwrap_or(least))).collect()
}

fn yaml(value: &Value) -> String {
    match value {
        Value::String(text) => yaml_quoted(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(yaml).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let fields =
                fields.iter().map(|(key, value)| format!("{}: {}", yaml_key(key), yaml(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn yaml_key(key: &str) -> String {
    let is_plain = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if is_plain { key.to_owned() } else { yaml_quoted(key) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Validator, parse_yaml};

    #[test]
    fn a_pasted_suggestion_fits_its_schema() {
        let fields = [
            json!({"type": "string", "minLength": 9}),
            json!({"type": "string", "maxLength": 2}),
            json!({"enum": ["a: \"b\"", "c"]}),
            json!({"type": "integer", "exclusiveMinimum": 5}),
            json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}),
            json!({"type": "number", "maximum": -2.5}),
            json!({"type": ["boolean", "null"]}),
            json!({"type": "array", "items": {"type": "string"}, "minItems": 3}),
            json!({"type": "array", "prefixItems": [{"const": 1}, {"type": "null"}]}),
            json!({"anyOf": [{"type": "string"}, {"type": "null"}]}),
            json!({"type": "array", "items": {"$ref": "#"}}),
            json!({"required": ["a"], "allOf": [{"required": ["b"]}, {"required": ["c"]}]}),
        ];
        for field in fields {
            let schema =
                json!({"type": "object", "properties": {"x y": field}, "required": ["x y"]});
            let line = suggestion("doc/#1", &schema);
            let answer = &parse_yaml(&line).unwrap().to_json()["doc/#1"]["reply"];
            assert!(
                Validator::new(&schema).unwrap().mismatches(answer).is_empty(),
                "{line} for {schema}"
            );
        }
    }

    #[test]
    fn no_schema_and_endless_schemas_still_give_a_line() {
        assert_eq!(suggestion("a", &Value::Null), "a: {reply: {}}");
        assert_eq!(suggestion("a", &json!({"$ref": "#"})), "a: {reply: null}");
    }
}
