//! The JSON Schema of our own format, for editors. The reader accepts much more than this.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::read::{VERSION, runtimes};

pub fn schema() -> Schema {
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "skillcue trigger suite",
        "description": "Prompts, and whether a skill should fire for each. Usually <skill>/evals/triggers.yaml.",
        "type": "object",
        "required": ["test_cases"],
        "additionalProperties": false,
        "properties": {
            "version": {"description": "The version of this format.", "const": VERSION},
            "skill": {"description": "The skill under test. Defaults to the one whose folder this is in.", "type": "string"},
            "fixture": {"description": "Files for every case's trials.", "$ref": "#/$defs/fixture"},
            "test_cases": {"description": "The prompts, and what is expected of each.", "type": "array", "items": {"$ref": "#/$defs/case"}},
        },
        "$defs": {
            "case": case(),
            "condition": condition(),
            "fixture": {
                "description": "Files for the trial's folder: each relative path, with its text.",
                "type": "object",
                "additionalProperties": {"type": "string"},
            },
            "pattern": {
                "description": "Text, which matches a name exactly and other text as a substring, or a regular expression.",
                "anyOf": [
                    {"type": "string", "minLength": 1},
                    {
                        "type": "object",
                        "required": ["regex"],
                        "additionalProperties": false,
                        "properties": {"regex": {"description": "A regular expression.", "type": "string"}},
                    },
                ],
            },
        },
    })
}

fn case() -> Value {
    let text = |description| json!({"description": description, "type": "string"});
    let texts = |description| json!({"description": description, "type": "array", "items": {"type": "string"}});
    json!({
        "type": "object",
        "required": ["prompt"],
        "additionalProperties": false,
        "properties": {
            "id": {"description": "Unique in this file. Defaults to test-N.", "type": ["string", "integer"]},
            "name": text("Shown in reports. Defaults to the id."),
            "type": {
                "description": "Whether the prompt names the skill (explicit), describes the task (implicit), has it among other details (contextual), or should not fire it (negative).",
                "enum": ["explicit", "implicit", "contextual", "negative"],
                "default": "implicit",
            },
            "prompt": {"description": "What the user would type.", "type": "string", "minLength": 1},
            "expected": {
                "description": "Defaults to trigger, and for the type negative to no_trigger.",
                "enum": ["trigger", "no_trigger"],
            },
            "skill": text("The skill that this case is about, if not the file's."),
            "route_to": text("With no_trigger: the other skill that should fire instead."),
            "runtime": {"description": "Run this case on this runtime only.", "enum": runtimes()},
            "fixture": {"description": "Files for this case's trials.", "$ref": "#/$defs/fixture"},
            "fired_when": {"description": "What counts as firing, in place of the skill being loaded.", "$ref": "#/$defs/condition"},
            "exit_code": {"description": "The agent's exit code.", "type": "integer"},
            "commands_include": texts("Each is a substring of some command that ran."),
            "files_created": texts("Paths that exist in the trial's folder afterwards."),
            "no_loops": {"description": "No command runs more than three times.", "type": "boolean"},
        },
    })
}

fn condition() -> Value {
    let pattern = |description| json!({"description": description, "$ref": "#/$defs/pattern"});
    let list = |description, of| json!({"description": description, "type": "array", "minItems": 1, "items": {"$ref": of}});
    let count = |description| json!({"description": description, "type": "integer", "minimum": 0});
    json!({
        "description": "What counts as firing, in place of the skill being loaded. All of its keys must hold.",
        "type": "object",
        "minProperties": 1,
        "additionalProperties": false,
        "properties": {
            "skill": {"description": "This skill loaded.", "type": "string"},
            "tool_used": pattern("This tool was called."),
            "tool_not_used": pattern("This tool was not called."),
            "input_matches": {"description": "A regular expression over the tool's input.", "type": "string"},
            "input_contains": pattern("Only the calls whose input has this count."),
            "min": count("The fewest such calls."),
            "max": count("The most such calls."),
            "exactly": count("The number of such calls."),
            "tool_order": list("These tools were called in this order, perhaps with others between.", "#/$defs/pattern"),
            "output_contains": pattern("The final answer has this."),
            "output_matches": {"description": "A regular expression over the final answer.", "type": "string"},
            "hook_fired": pattern("A hook with this label or event ran."),
            "hook_blocked": pattern("A hook with this label or event blocked the action."),
            "all": list("Each of these holds.", "#/$defs/condition"),
            "any": list("At least one of these holds.", "#/$defs/condition"),
            "not": {"description": "This does not hold.", "$ref": "#/$defs/condition"},
        },
    })
}
