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

/// Holds a report to what `skillcue schema SUBJECT` prints.
#[track_caller]
pub fn assert_valid(project: &super::Project, subject: &str, report: &Value) {
    let schema = project.run(&["schema", subject]).exits(0).json();
    assert_eq!(schema_faults(schema, report), Vec::<String>::new());
}
