//! `skillcue test`, and `report` on what it saved.

mod baseline;
pub mod changed;
mod dry_run;
mod parts;
mod saved;
mod schemas;
mod watch;

use crate::support::Project;

const MERGE: &str =
    "Merge several PDF files into one document. Use when asked to combine or join PDFs.";
const SPLIT: &str =
    "Split a PDF into several files, or extract pages. Use when asked to cut a PDF apart.";
const TAXES: &str = "Work out quarterly sales tax from invoices. Use when a VAT return is due.";

/// Three sound skills, two of them with suites.
fn repository() -> Project {
    let project = Project::new();
    project.skill("pdf-merge", MERGE).skill("pdf-split", SPLIT).skill("taxes", TAXES);
    suite(&project, "pdf-merge", "merge these PDF files into one document", "water the tulips");
    suite(&project, "taxes", "work out the quarterly sales tax on my invoices", "tune a guitar");
    project
}

fn suite(project: &Project, skill: &str, positive: &str, negative: &str) {
    let cases = serde_json::json!([
        {"query": positive, "should_trigger": true},
        {"query": negative, "should_trigger": false},
    ]);
    project.write(&format!("skills/{skill}/evals/triggers.json"), format!("{cases:#}"));
}

/// Gives `taxes` a workflow that leaves the file `ran` in the home folder, and ends with `output`.
fn with_flow(project: &Project, output: bool) {
    let reply = format!(r#"{{"kind":"done","done":true,"finalOutput":{{"ok":{output}}}}}"#);
    let script = format!("#!/bin/sh\ntouch \"$HOME/ran\"\necho '{reply}'\n");
    project.script("skills/taxes/scripts/run", &script);
    let cases = "cases:\n  - {name: ends well, expect: {output: {ok: true}}}\n";
    project.write("skills/taxes/tests/flows.yaml", cases);
}

fn with_table(project: &Project, target: &str) {
    let table = serde_json::json!({"routes": {"quarterly/sales/tax/invoices": target}});
    project.write("hooks/scripts/lib/intent-routes.json", format!("{table:#}"));
}
