//! `generate`, `optimize` and the model clients, against the scripted model.

mod add;
mod api_runtime;
mod generate;
mod optimize;
mod writers;

use serde_json::{Value, json};

use crate::support::{Project, Run, ScriptedModel};

const SUITE: &str = "skills/pdf-merge/evals/triggers.yaml";
const MERGE: &str = "Merge several PDF files into one document, keeping their bookmarks.";
const SPLIT: &str = "Split a PDF file, or extract pages from it.";

fn project() -> Project {
    let project = Project::new();
    project.skill("pdf-merge", MERGE).skill("pdf-split", SPLIT);
    project
}

/// Runs `generate` for pdf-merge, with `model` as an OpenAI-compatible writer.
fn generate(project: &Project, model: &ScriptedModel, more: &[&str]) -> Run {
    let args =
        ["generate", "skills/pdf-merge", "--writer", "openai:m", "--writer-url", &model.url()];
    project.run(&[&args, more].concat())
}

/// A step that answers with these types and prompts.
fn cases(cases: &[(&str, &str)]) -> Value {
    let cases = cases.iter().map(|(kind, prompt)| json!({"type": kind, "prompt": prompt}));
    json!({"say": {"test_cases": cases.collect::<Vec<_>>()}})
}

/// A good answer to `--count 2`.
fn two_cases() -> Value {
    cases(&[
        ("contextual", "The scanner saved every page by itself and my accountant wants one file"),
        ("negative", "How do I rotate page 4?"),
    ])
}
