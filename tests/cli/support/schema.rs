//! Checks a document against a JSON Schema.

use serde_json::Value;

/// Formats such as `uri` are checked too.
pub fn schema_faults(schema: Value, document: &Value) -> Vec<String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:schema", schema).unwrap();
    let root = compiler.compile("urn:schema", &mut schemas).unwrap();
    let causes = schemas.validate(document, root).err().map(|error| error.causes);
    causes.iter().flatten().map(|cause| format!("{cause:#}")).collect()
}
