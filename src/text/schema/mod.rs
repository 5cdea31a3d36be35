//! Checking a JSON value against a JSON Schema.

mod patterns;

use boon::{CompileError, Compiler, ErrorKind, SchemaIndex, Schemas, ValidationError};
use serde_json::Value;

use super::{count, shorten};

/// A schema needs an address, against which its references are resolved.
const ADDRESS: &str = "json-schema:///schema";

pub struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
    /// The schema, if it has patterns that must be replaced for each value.
    with_lookaround: Option<Value>,
}

/// One way in which a value does not fit a schema.
#[derive(Debug)]
pub struct Mismatch {
    pub kind: MismatchKind,
    /// With the place in the value.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    MissingKey,
    /// No branch of an `anyOf` or `oneOf` fits.
    NoAlternative,
    Other,
}

impl Validator {
    /// Fails with the reason why this is no JSON Schema.
    pub fn new(schema: &Value) -> Result<Self, String> {
        let (plain, replaced) = patterns::replace_for(schema, &Value::Null);
        let with_lookaround = (!replaced.is_empty()).then(|| schema.clone());
        Ok(Self { with_lookaround, ..Self::compile(&plain)? })
    }

    fn compile(schema: &Value) -> Result<Self, String> {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // The default loader would follow a `$ref` to any file.
        compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
        compiler.add_resource(ADDRESS, schema.clone()).map_err(|error| error.to_string())?;
        match compiler.compile(ADDRESS, &mut schemas) {
            Ok(root) => Ok(Self { schemas, root, with_lookaround: None }),
            Err(CompileError::ValidationError { src, .. }) => {
                let first = mismatches(&src, schema).into_iter().next();
                Err(first.map_or_else(|| src.to_string(), |mismatch| mismatch.message))
            }
            Err(error) => Err(format!("{error:#}").replace(ADDRESS, "")),
        }
    }

    pub fn mismatches(&self, value: &Value) -> Vec<Mismatch> {
        let Some(schema) = &self.with_lookaround else {
            let error = self.schemas.validate(value, self.root).err();
            return error.map(|error| mismatches(&error, value)).unwrap_or_default();
        };
        let (plain, replaced) = patterns::replace_for(schema, value);
        let Ok(validator) = Self::compile(&plain) else {
            let message = "the text is too long to be checked against the schema's patterns".into();
            return vec![Mismatch { kind: MismatchKind::Other, message }];
        };
        let mut found = validator.mismatches(value);
        for Mismatch { message, .. } in &mut found {
            for (stand_in, pattern) in &replaced {
                *message = message.replace(stand_in, pattern);
            }
        }
        found
    }
}

fn mismatches(error: &ValidationError, whole: &Value) -> Vec<Mismatch> {
    use ErrorKind::{AllOf, AnyOf, Group, OneOf, Reference, Required, Schema};

    let kind = match error.kind {
        Schema { .. } | Group | Reference { .. } | AllOf => {
            return error.causes.iter().flat_map(|cause| mismatches(cause, whole)).collect();
        }
        Required { .. } => MismatchKind::MissingKey,
        AnyOf | OneOf(None) => MismatchKind::NoAlternative,
        _ => MismatchKind::Other,
    };
    let pointer = error.instance_location.to_string();
    let place = pointer.strip_prefix('/').map_or(String::new(), |place| format!("{place}: "));
    let value = shorten(&whole.pointer(&pointer).unwrap_or(whole).to_string(), 80);
    let causes = match &error.kind {
        Required { want } => {
            want.iter().map(|key| format!("{key:?} is a required property")).collect()
        }
        kind => vec![cause(kind, &value)],
    };
    causes.into_iter().map(|cause| Mismatch { kind, message: place.clone() + &cause }).collect()
}

/// Flow cases match on these words, and a model reads them to mend its answer.
fn cause(kind: &ErrorKind, value: &str) -> String {
    let fits_none = |keyword| {
        format!("is not valid under any of the schemas listed in the '{keyword}' keyword")
    };
    let fault = match kind {
        ErrorKind::Type { want, .. } => {
            let types: Vec<_> = want.iter().map(|name| format!("\"{name}\"")).collect();
            format!("is not of type {}", types.join(" or "))
        }
        ErrorKind::Enum { want } => {
            let choices: Vec<_> = want.iter().map(Value::to_string).collect();
            format!("is not one of {}", shorten(&choices.join(", "), 400))
        }
        ErrorKind::Const { want } => return format!("{want} was expected"),
        ErrorKind::AdditionalProperties { got } => {
            let (keys, verb) = (got.join("', '"), if got.len() == 1 { "was" } else { "were" });
            return format!("Additional properties are not allowed ('{keys}' {verb} unexpected)");
        }
        ErrorKind::Minimum { want, .. } => format!("is less than the minimum of {want}"),
        ErrorKind::Maximum { want, .. } => format!("is greater than the maximum of {want}"),
        ErrorKind::MinLength { want, .. } => {
            format!("is shorter than {}", count(*want, "character"))
        }
        ErrorKind::MaxLength { want, .. } => {
            format!("is longer than {}", count(*want, "character"))
        }
        ErrorKind::MinItems { want, .. } => format!("has less than {}", count(*want, "item")),
        ErrorKind::MaxItems { want, .. } => format!("has more than {}", count(*want, "item")),
        ErrorKind::Pattern { want, .. } => format!("does not match \"{want}\""),
        ErrorKind::AnyOf => fits_none("anyOf"),
        ErrorKind::OneOf(None) => fits_none("oneOf"),
        ErrorKind::FalseSchema | ErrorKind::Not => "is not allowed here".into(),
        other => format!("is not valid: {}", shorten(&other.to_string(), 200)),
    };
    format!("{value} {fault}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_mismatch_names_its_place_and_its_cause() {
        let validator = Validator::new(&json!({
            "required": ["x", "y"],
            "properties": {"a": {"items": {"$ref": "#/$defs/size"}}, "b": {"enum": ["on", 1]}},
            "$defs": {"size": {"minimum": 2}},
        }));
        let mismatches = validator.unwrap().mismatches(&json!({"a": [3, 1], "b": "off"}));
        let expected = [
            r#""x" is a required property"#,
            r#""y" is a required property"#,
            "a/1: 1 is less than the minimum of 2",
            r#"b: "off" is not one of "on", 1"#,
        ];
        assert_eq!(mismatches.iter().map(|it| &it.message).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_pattern_may_use_lookaround_and_backreferences() {
        let validator = Validator::new(&json!({
            "properties": {"a": {"items": {"pattern": "^(?!tmp)"}}},
            "patternProperties": {r"^(.)\1$": {"type": "integer"}},
        }));
        let value = json!({"a": ["x (1).d\n", "tmp", "", 3], "bb": "no", "bc": "free"});
        let found = validator.unwrap().mismatches(&value);
        let mut messages: Vec<_> = found.iter().map(|it| it.message.as_str()).collect();
        messages.sort_unstable();
        let expected =
            [r#"a/1: "tmp" does not match "^(?!tmp)""#, r#"bb: "no" is not of type "integer""#];
        assert_eq!(messages, expected);
        assert!(Validator::new(&json!({"pattern": "(?!"})).is_err());

        let after_any_run = Validator::new(&json!({"pattern": "(?<=xa+)b"})).unwrap();
        let counts = ["xaab", "aab"].map(|text| after_any_run.mismatches(&json!(text)).len());
        assert_eq!(counts, [0, 1]);
    }

    #[test]
    fn a_schema_cannot_refer_to_a_file() {
        let file = concat!("file://", env!("CARGO_MANIFEST_DIR"), "/schemas/suite.schema.json");
        assert!(Validator::new(&json!({"$ref": file})).is_err());
    }
}
